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

function namedTurtles(ids) {
  return ids.map(colourOf).flatMap((colour) => [turtleImage(colour), `${colourName(colour)} `]);
}

// Step 1: what the buyer compares

function comparisons(order) {
  const topUps = order.topUps.map((topUp) => tr(topUp.after ? "topUp" : "topUpFirst", topUp));
  const start = order.start.filter(Boolean);
  const phraseKind = order.phrase && !isNumber(order.phrase) ? "phrase" : "number";
  return [
    order.seal && ["seal", tr("sealCheck")],
    ["wishes", ...(order.wishes.length ? namedTurtles(order.wishes) : [tr("none")])],
    order.seal && [phraseKind, revealUnseen(order.phrase) || tr("none")],
    ["packs", tr("packCount", { n: order.firstPacks })],
    topUps.length && ["topUps", topUps.join("\n")],
    start.length && ["start", ...namedTurtles(start)],
    order.voided && ["stopped", tr("stoppedAfter", { n: order.game.opened })],
    ["rules", tr("rulesCheck")],
  ].filter(Boolean);
}

function ruleTexts({ rules, game: { deal, onTable } }) {
  const total = rules.colours.reduce((sum, colour) => sum + colour.weight, 0);
  const chance = (colour) => `${colourName(colour)} ${Number((100 * colour.weight / total).toPrecision(3))}%`
    + (colour.hidden ? ` (${tr("hidden")} +${colour.bonus})` : "");
  const kinds = onTable ? Object.keys(rules.rewards) : ["lucky", "pair"];
  return [
    !onTable && tr("noTable"),
    kinds.map((kind) => `${tr(kind)} +${rules.rewards[kind]}`).join(" · "),
    onTable && rules.crossing_lines === "all" && tr("crossing"),
    onTable && rules.family_pays_clear && tr("familyClears"),
    deal.free && tr("dealFree", { n: deal.free }),
    deal.wishes > 1 && tr("dealWishes", { n: deal.wishes }),
    deal.minimum && tr("dealMinimum", { n: deal.minimum }),
    deal.max_bonus !== null && tr("dealCap", { n: deal.max_bonus }),
    ...rules.prizes.map(({ name, award, turtles }) =>
      award ? tr("prizeAward", { name, award: tr(award) }) : tr("prizeTurtles", { name, n: turtles })),
    tr("chances", { list: rules.colours.map(chance).join(" · ") }),
  ];
}

function showComparisons(order) {
  $("wax-row").hidden = !order.seal;
  if (order.seal) {
    $("wax").src = svgAddress(sealSvg(order.seal));
    fill("seal", order.seal.match(/..../g).map((digits) => element("span", {}, digits)));
  }
  fill("checks", comparisons(order).map(([key, ...value]) => {
    const box = element("input", { type: "checkbox", checked: order.ticked.has(key) });
    box.onchange = () => {
      order.ticked[box.checked ? "add" : "delete"](key);
      showVerdict(order);
    };
    const words = element("span", {}, element("small", {}, tr(key)), element("strong", {}, ...value));
    return element("li", {}, element("label", {}, box, words));
  }));
  fillList("rules", ruleTexts(order));
  showVerdict(order);
}

function showVerdict(order) {
  const done = order.ticked.size === $("checks").children.length;
  const verdict = order.seed && order.game.finished ? "verdictSealed" : "verdictCounted";
  $("verdict").textContent = tr(done ? verdict : "verdictOpen", { n: order.game.opened });
  $("verdict").classList.toggle("done", done);
}

// Step 2: the replay

function showStep(position) {
  const { steps, game, start } = outcome;
  const step = steps[position - 1] || { turtles: start, awards: [], cell: -1 };
  const paired = !game.onTable && step.awards.some((award) => award.kind === "pair");
  const won = step.awards.flatMap((award) => award.cells);
  const seats = game.onTable ? ALL_CELLS.length : 5 * Math.ceil(Math.max(step.turtles.length, 10) / 5);
  $("table").className = game.onTable ? "" : "loose";
  fill("table", Array.from({ length: seats }, (_, cell) => {
    const colour = colourOf(step.turtles[cell]);
    const seat = element("div", {}, ...(colour ? [turtleImage(colour), element("small", {}, colourName(colour))] : []));
    seat.classList.toggle("won", won.includes(cell) || (paired && colour === step.colour));
    seat.classList.toggle("new", cell === step.cell);
    return seat;
  }));
  $("step").textContent = position === 0 ? tr("beforeFirst") : [
    tr("step", { n: position, colour: colourName(step.colour) }),
    step.awards.map((award) => `${tr(award.kind)} +${award.packs}`).join(" · "),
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

function showHaul({ game, rules, voided }) {
  $("turtles").textContent = game.opened;
  $("turtles-unit").textContent = tr("turtles", { n: game.opened });
  $("sum").textContent = [
    tr("sum", game),
    !game.finished && tr("unfinished", { n: game.packsLeft }),
    voided && tr("voided"),
  ].filter(Boolean).join(" · ");
  fill("haul", rules.colours.filter((colour) => game.turtles.has(colour.id)).map((colour) =>
    element("li", {}, turtleImage(colour), `${colourName(colour)} × ${game.turtles.get(colour.id)}`)));
  const prizes = game.prizes.map(([name, count]) => `${name} × ${count}`);
  $("prizes").textContent = prizes.length ? tr("prizes", { list: prizes.join(" · ") }) : "";
}

function claims({ seed, phrase, topUps }) {
  if (!seed) return ["claimCounted", "claimHost"];
  const own = isNumber(phrase) ? ["claimSealed", "claimGuessable"] : [phrase ? "claimPhrase" : "claimNoNumber"];
  return [...own, ...(topUps.length ? ["claimTopUps"] : []), "claimVoid", "claimDigits", "claimHost"];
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
  $("keep-going").hidden = !(problem && problem.key === "endless" && problem.values.n < MAX_DRAWS);
  $("working").hidden = true;
  $("result").hidden = !order;
  $("seal").textContent = $("turtles").textContent = "";
  setPlaying(false);
  if (order) {
    $("intro").textContent = tr(order.seed ? "introSealed" : order.seal ? "introPending" : "introManual");
    showComparisons(order);
    showStep(Math.min(1, order.steps.length));
    showHaul(order);
    fillList("claims", claims(order).map((key) => tr(key)));
  }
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
    if (input.trim()) found = { ...await replayOrder(await readOrder(input), patient, progress), ticked: new Set() };
  } catch (error) {
    found = error instanceof Problem ? error : new Problem("damaged");
  }
  if (turn === checking) {
    outcome = found;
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
  check($("input").value);
};
$("keep-going").onclick = () => check(lastInput, true);
$("position").oninput = () => move(0);
$("back").onclick = () => move(-1);
$("forward").onclick = () => move(1);
$("play").onclick = () => {
  if (!player && $("forward").disabled) showStep(0);
  setPlaying(!player && outcome.steps.length > 0);
};
onhashchange = () => check(location.hash.slice(1));
onhashchange();
