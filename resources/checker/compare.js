// Step 1 of the page: the buyer compares every input that decides her haul with what she saw.

function namedTurtles(ids) {
  return ids.map(colourOf).flatMap((colour) => [turtleImage(colour), `${colourName(colour)} `]);
}

/** The cells matter: the same turtles in other cells give another haul. */
function startOf({ start, game }) {
  if (!start.some(Boolean)) return [tr(game.onTable ? "emptyTable" : "none")];
  if (!game.onTable) return namedTurtles(start);
  return [element("span", { className: "table small" }, ...ALL_CELLS.map((cell) => seat(colourOf(start[cell]))))];
}

function packsText({ firstPacks, topUps }) {
  const added = topUps.map((topUp) => tr(topUp.after ? "topUp" : "topUpFirst", topUp));
  return [tr("packCount", { n: firstPacks }), ...added].join("\n");
}

function rewardsText({ rules, game: { onTable } }) {
  const kinds = onTable ? REWARDS : ["lucky", "pair"];
  const rewards = kinds.map((kind) => `${tr(kind)}\u00a0+${rules.rewards[kind]}`).join(" · ");
  if (!onTable) return `${rewards}\n${tr("noTable")}`;
  const crossing = tr(rules.crossing_lines === "all" ? "crossingAll" : "crossingFirst");
  return [rewards, crossing, tr(rules.family_pays_clear ? "familyClears" : "familyAlone")].join("\n");
}

function dealText({ rules, game: { deal } }) {
  const terms = [
    deal.free && tr("dealFree", { n: deal.free }),
    deal.wishes > 1 && tr("dealWishes", { n: deal.wishes }),
    deal.minimum && tr("dealMinimum", { n: deal.minimum }),
    deal.maximum !== null && tr("dealMaximum", { n: deal.maximum, packs: deal.packs, extra: deal.maximum - deal.packs }),
    deal.max_bonus !== null && tr("dealCap", { n: deal.max_bonus }),
    ...rules.prizes.map(({ name, award, turtles }) =>
      award ? tr("prizeAward", { name, award: tr(award) }) : tr("prizeTurtles", { name, n: turtles })),
  ];
  return terms.filter(Boolean).join("\n") || tr("none");
}

function chancesText({ rules }) {
  const total = rules.colours.reduce((sum, colour) => sum + colour.weight, 0);
  const chance = (colour) => `${colourName(colour)}\u00a0${Number((100 * colour.weight / total).toPrecision(4))}%`
    + (colour.hidden ? ` (${tr("hidden")} +${colour.bonus})` : "");
  return rules.colours.map(chance).join(" · ");
}

/** A phrase cannot be typed again letter for letter, so it is a line to tick. */
function asksForNumber({ seal, phrase }) {
  return Boolean(seal) && (!phrase || isNumber(phrase));
}

/** Each line to tick after the seal: its text's key, and then what it shows. */
function comparisons(order) {
  return [
    order.seal && !asksForNumber(order) && ["phrase", revealUnseen(order.phrase)],
    ["wishes", ...(order.wishes.length ? namedTurtles(order.wishes) : [tr("none")])],
    ["packs", packsText(order)],
    ["start", ...startOf(order)],
    order.voided && ["stopped", tr("stoppedAfter", { n: order.game.opened })],
    ["rewards", rewardsText(order)],
    ["deal", dealText(order)],
    ["chances", chancesText(order)],
  ].filter(Boolean);
}

function tickBox(box, key) {
  box.checked = outcome.ticked.has(key);
  box.onchange = () => {
    outcome.ticked[box.checked ? "add" : "delete"](key);
    showVerdict(outcome);
  };
  return box;
}

function showComparisons(order) {
  $("number-row").hidden = !asksForNumber(order);
  $("number").value = order.typed || "";
  $("seal-row").hidden = !order.seal;
  tickBox($("seal-box"), "seal");
  if (order.seal) {
    $("wax").src = svgAddress(sealSvg(order.seal));
    fill("seal", order.seal.match(/..../g).map((digits) => element("span", {}, digits)));
  }
  fill("checks", comparisons(order).map(([key, ...value]) => {
    const box = tickBox(element("input", { type: "checkbox" }), key);
    const words = element("span", {}, element("small", {}, tr(key)), element("strong", {}, ...value));
    return element("label", { className: `check ${key}` }, box, words);
  }));
  showVerdict(order);
}

/** `typed` is her number, "" if she gave none, or null until she has said. */
function takeNumber(typed) {
  outcome.typed = typed;
  showVerdict(outcome);
}

/** "differs", "open" while something is not compared, or else "same". */
function standingOf(order) {
  const asked = asksForNumber(order);
  if (order.differs || (asked && order.typed !== null && order.typed !== order.phrase)) return "differs";
  const lines = comparisons(order).length + (order.seal ? 1 : 0);
  return order.ticked.size < lines || (asked && order.typed === null) ? "open" : "same";
}

function showVerdict(order) {
  const { game, phrase, typed, voided } = order;
  const standing = standingOf(order);
  const kind = voided ? "Voided" : order.seed ? "Sealed" : order.seal ? "Pending" : "Manual";
  const owed = standing === "same" && !voided && game.finished;
  const verdict = tr({ differs: "verdictDiffers", open: "verdictOpen", same: `verdict${kind}` }[standing], { n: game.opened });
  const number = typed === phrase ? "numberSame" : phrase ? "numberDiffers" : "numberMissing";
  say("number-verdict", typed === null ? "" : tr(number, { phrase }), typed === phrase ? "good" : "bad");
  say("verdict", verdict, standing === "differs" ? "bad" : owed ? "good" : "");
  $("differs").textContent = tr(order.differs ? "compareAgain" : "differs");

  const title = voided ? "titleVoided" : { differs: "titleDiffers", open: "titleOpen", same: "titleSame" }[standing];
  $("intro-title").textContent = tr(title);
  $("intro-text").textContent = standing === "open" ? tr(`intro${kind}`, { n: game.opened }) : verdict;
  $("intro").className = `card ${voided || standing === "differs" ? "bad" : owed ? "good" : ""}`;

  $("haul-title").textContent = tr(voided ? "haulVoided" : owed ? "haulOwed" : "haulOpen");
  $("outcome").classList.toggle("owed", owed);
  const note = voided ? "voided" : { differs: "notYours", open: "unconfirmed" }[standing];
  say("standing", note ? tr(note) : "", "bad");
}
