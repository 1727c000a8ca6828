// The page. All that comes from a code or receipt is set as text, never as HTML.

const STEP_MS = 900;
const $ = (id) => document.getElementById(id);

let outcome = null; // The checked order, a Problem, or null.
let checking = 0; // Counts checks, so that a newer one stops an older.
let lastInput = "";
let player = 0;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function fill(id, children) {
  $(id).textContent = "";
  $(id).append(...children);
}

function fillList(id, texts) {
  fill(id, texts.filter(Boolean).map((text) => element("li", {}, text)));
}

function svgAddress(svg) {
  return `data:image/svg+xml,${encodeURIComponent(svg)}`;
}

function turtleImage(colour) {
  return element("img", { src: svgAddress(turtleSvg(colour)), alt: "" });
}

function colourOf(id) {
  return outcome.rules.colours.find((colour) => colour.id === id);
}

function seat(colour) {
  const held = colour ? [turtleImage(colour), element("small", {}, colourName(colour))] : [];
  return element("span", { className: "seat" }, ...held);
}

/** `tone` is "good", "bad" or "". */
function say(id, text, tone) {
  Object.assign($(id), { textContent: text, className: tone, hidden: !text });
}

function awardText({ kind, packs, capped }) {
  return `${tr(kind)} +${packs}${capped ? tr("cappedAward") : ""}`;
}

// Step 2: the replay

function showStep(position) {
  const { steps, game, start } = outcome;
  const step = steps[position - 1] || { turtles: start, awards: [], cell: -1 };
  const paired = !game.onTable && step.awards.some((award) => award.kind === "pair");
  const won = step.awards.flatMap((award) => award.cells);
  const seats = game.onTable ? ALL_CELLS.length : 5 * Math.ceil(Math.max(step.turtles.length, 10) / 5);
  $("table").className = game.onTable ? "table" : "table loose";
  fill("table", Array.from({ length: seats }, (_, cell) => {
    const colour = colourOf(step.turtles[cell]);
    const place = seat(colour);
    place.classList.toggle("won", won.includes(cell) || (paired && colour === step.colour));
    place.classList.toggle("new", cell === step.cell);
    return place;
  }));
  $("step").textContent = position === 0 ? tr("beforeFirst") : [
    tr("step", { n: position, colour: colourName(step.colour) }),
    step.awards.map(awardText).join(" · "),
    tr("left", { n: step.packsLeft }),
  ].filter(Boolean).join("\n");
  Object.assign($("position"), { max: steps.length, value: position });
  $("back").disabled = position === 0;
  $("forward").disabled = position === steps.length;
  if (position === steps.length) setPlaying(false);
}

function move(packs) {
  showStep($("position").valueAsNumber + packs);
}

function setPlaying(playing) {
  clearInterval(player);
  player = playing ? setInterval(move, STEP_MS, 1) : 0;
  $("play").textContent = tr(playing ? "pause" : "play");
}

// Step 3: the haul, and what the check proves

function showHaul({ game, rules, phrase }) {
  $("turtles").textContent = game.opened;
  $("turtles-unit").textContent = tr("turtles", { n: game.opened });
  $("sum").textContent = [
    tr("sum", game),
    !game.finished && tr("unfinished", { n: game.packsLeft }),
    game.awards.some((award) => award.capped) && tr("capped"),
    isNumber(phrase) && tr("drawnWith", { phrase }),
  ].filter(Boolean).join("\n");
  fill("haul", rules.colours.filter((colour) => game.turtles.has(colour.id)).map((colour) =>
    element("li", {}, turtleImage(colour), `${colourName(colour)} × ${game.turtles.get(colour.id)}`)));
  const prizes = game.prizes.map(([name, count]) => `${name} × ${count}`);
  $("prizes").textContent = prizes.length ? tr("prizes", { list: prizes.join(" · ") }) : "";
}

function claims({ seed, phrase }) {
  if (!seed) return ["claimCounted"];
  return [isNumber(phrase) ? "claimSealed" : phrase ? "claimPhrase" : "claimNoNumber", "claimVoid", "claimHost"];
}

function showChoices(orders) {
  fill("choices", orders.map((order) => {
    const facts = tr("choice", { seal: order.seal.slice(0, 8), packs: tr("packCount", { n: order.firstPacks }) });
    const wax = element("img", { src: svgAddress(sealSvg(order.seal)), alt: "" });
    return element("button", { type: "button", onclick: () => check(order.code) }, wax, facts);
  }));
}

function render() {
  const problem = outcome instanceof Problem ? outcome : null;
  const order = problem ? null : outcome;
  document.documentElement.lang = chinese ? "zh" : "en";
  document.title = tr("title");
  for (const each of document.querySelectorAll("[data-text]")) each.textContent = tr(each.dataset.text);
  $("language").textContent = tr("otherLanguage");
  $("form-title").textContent = tr(order ? "pasteAnother" : "pasteFirst");
  $("position").setAttribute("aria-label", tr("position"));
  $("problem").hidden = !problem;
  $("problem").textContent = problem ? tr(problem.key, problem.values) : "";
  showChoices(problem && problem.key === "several" ? problem.values.orders : []);
  $("keep-going").hidden = !(problem && problem.key === "endless" && problem.values.n < MAX_DRAWS);
  $("working").hidden = true;
  $("result").hidden = !order;
  $("seal").textContent = $("turtles").textContent = "";
  setPlaying(false);
  if (order) {
    showComparisons(order);
    showStep(Math.min(1, order.steps.length));
    showHaul(order);
    fillList("claims", claims(order).map((key) => tr(key)));
  }
}

/** What follows the # of the page's address. */
function linked() {
  try {
    return decodeURIComponent(location.hash.slice(1));
  } catch (error) {
    return location.hash.slice(1);
  }
}

/** Puts a code in the address, so that a reload shows what was checked last and nothing older. */
function remember(order) {
  history.replaceState(null, "", `#${(order && order.code) || ""}`);
}

async function check(input, patient = false) {
  const turn = ++checking;
  const progress = async (opened) => {
    if (turn !== checking) throw new Error("replaced by a newer check");
    Object.assign($("working"), { hidden: false, textContent: tr("working", { n: opened }) });
    await new Promise((resume) => setTimeout(resume)); // Lets the browser paint and take taps.
  };
  let found = null;
  lastInput = input;
  outcome = null;
  render();
  try {
    if (!crypto.subtle) throw new Problem("insecure");
    const orders = input.trim() ? await readOrders(input) : [];
    if (orders.length > 1) throw new Problem("several", { n: orders.length, orders });
    if (orders.length) {
      found = { ...await replayOrder(orders[0], patient, progress), ticked: new Set(), typed: null, differs: false };
    }
  } catch (error) {
    found = error instanceof Problem ? error : new Problem("damaged");
  }
  if (turn === checking) {
    outcome = found;
    if (input !== linked()) remember(found);
    render();
    scrollTo(0, 0);
  }
}

$("language").onclick = () => {
  chinese = !chinese;
  render();
};
$("form").onsubmit = (event) => {
  event.preventDefault();
  const pasted = $("input").value.trim();
  $("nothing-pasted").hidden = Boolean(pasted);
  if (pasted) check(pasted);
  else $("input").focus();
};
$("number").oninput = () => {
  // Until she has typed as many digits, or left the field, a number is not yet different.
  const typed = tidy($("number").value);
  takeNumber(typed && typed.length >= outcome.phrase.length ? typed : null);
};
$("number").onchange = () => takeNumber(tidy($("number").value) || null);
$("no-number").onclick = () => {
  $("number").value = "";
  takeNumber("");
};
$("differs").onclick = () => {
  outcome.differs = !outcome.differs;
  showVerdict(outcome);
};
$("keep-going").onclick = () => check(lastInput, true);
$("position").oninput = () => move(0);
$("back").onclick = () => move(-1);
$("forward").onclick = () => move(1);
$("play").onclick = () => {
  if (!player && $("forward").disabled) showStep(0);
  setPlaying(!player && outcome.steps.length > 0);
};

// An older browser keeps the page's first message, as one does that cannot read this script at all.
if (Object.fromEntries && [].flatMap && "".normalize && document.body.append && window.TextEncoder && window.TextDecoder) {
  $("language").hidden = $("form").hidden = false;
  onhashchange = () => check(linked());
  onhashchange();
}
