// Reads a JSON receipt, and compares what it claims with the replay.

const RECEIPT_FORMAT = 2;

function expect(holds) {
  if (!holds) throw new Problem("damagedReceipt");
}

function whole(value, least, most) {
  expect(Number.isInteger(value) && least <= value && value <= most);
  return value;
}

function listOf(value, most) {
  expect(Array.isArray(value) && value.length <= most);
  return value;
}

/** `keys` with the `defaults` filled in. A key that has no default is a newer version's. */
function withDefaults(keys, defaults) {
  expect(keys && typeof keys === "object" && !Array.isArray(keys));
  if (Object.keys(keys).some((key) => !Object.keys(defaults).includes(key))) throw new Problem("newer");
  return { ...defaults, ...keys };
}

function readRules(keys) {
  const rules = withDefaults(keys, {
    format: 1, name: "", table: "grid", crossing_lines: "first", family_pays_clear: false, rewards: {},
    colours: [...BUILT_IN.keys()].map((id) => ({ id })), deals: [], prizes: [],
  });
  expect(["grid", "none"].includes(rules.table));
  expect(["first", "all"].includes(rules.crossing_lines));
  expect(typeof rules.family_pays_clear === "boolean");
  rules.rewards = withDefaults(rules.rewards, CLASSIC_REWARDS);
  for (const kind in rules.rewards) whole(rules.rewards[kind], 0, 100);
  rules.colours = listOf(rules.colours, 24).map((each) => {
    const colour = withDefaults(each, { id: "", name: "", hex: "", weight: 1, hidden: false, bonus: 1 });
    const hex = colour.hex || (BUILT_IN.get(colour.id) || [])[2];
    expect(colour.id && typeof colour.id === "string" && /^#[0-9a-f]{6}$/i.test(hex));
    expect(typeof colour.hidden === "boolean");
    whole(colour.weight, 1, 10000);
    whole(colour.bonus, 0, 100);
    const name = String(colour.name || colour.id);
    return { ...colour, hex, name, builtIn: name === colour.id && name };
  });
  expect(new Set(rules.colours.map((colour) => colour.id)).size === rules.colours.length);
  rules.deals = listOf(rules.deals, 20).map((each) => {
    const deal = withDefaults(each, { packs: 0, ...NO_DEAL });
    whole(deal.packs, 1, MAX_PACKS);
    whole(deal.free, 0, 100);
    whole(deal.wishes, 1, 3);
    whole(deal.minimum, 0, 10000);
    if (deal.max_bonus !== null) whole(deal.max_bonus, 0, 10000);
    if (deal.maximum !== null) whole(deal.maximum, 1, MAX_MAXIMUM);
    expect(leavesRoom(deal));
    return deal;
  });
  rules.prizes = listOf(rules.prizes, 20).map((each) => {
    const prize = withDefaults(each, { name: "", award: null, turtles: null });
    expect(typeof prize.name === "string" && (prize.award ? AWARDS.includes(prize.award) : prize.turtles > 0));
    return prize;
  });
  return rules;
}

async function readReceipt(text) {
  let receipt;
  try {
    // A message from a chat has the sender's name before it, and often words after it.
    receipt = JSON.parse(text.slice(text.indexOf("{"), text.lastIndexOf("}") + 1));
  } catch (error) {
    throw new Problem("damagedReceipt");
  }
  if (whole(receipt.format, 1, Infinity) > RECEIPT_FORMAT) throw new Problem("newer");
  const rules = readRules(receipt.rules);
  const topUps = listOf(receipt.top_ups, MAX_PACKS).map((topUp) => ({
    after: whole(topUp.after, 0, MAX_DRAWS),
    packs: whole(topUp.packs, 1, MAX_PACKS),
  }));
  const firstPacks = topUps.reduce((packs, topUp) => packs - topUp.packs, whole(receipt.packs, 1, MAX_PACKS));
  const wishes = listOf(receipt.wishes || (receipt.lucky === null ? [] : [receipt.lucky]), 3);
  expect((wishes[0] || null) === receipt.lucky);
  return {
    ...await readSeal(receipt),
    receipt, rules, topUps, wishes,
    firstPacks: whole(firstPacks, 1, MAX_PACKS),
    start: listOf(receipt.start || [], 24),
    stopAt: listOf(receipt.draws, MAX_DRAWS).length,
    voided: receipt.void === true,
  };
}

async function readSeal({ mode, seal, seed, phrase, finished, void: voided }) {
  const isDigest = (value) => typeof value === "string" && /^[0-9a-f]{64}$/i.test(value);
  expect(mode === "sealed" || (mode === "manual" && !seal && !seed));
  if (mode === "manual") return { seal: null, seed: null, phrase: "" };
  expect(isDigest(seal));
  expect(seed === null || isDigest(seed));
  expect(typeof phrase === "string" && phrase.length <= 512);
  if (Boolean(seed) !== Boolean(finished || voided)) throw new Problem("wrongSeal");
  if (seed && toHex(await sha256(fromHex(seed))) !== seal.toLowerCase()) throw new Problem("wrongSeal");
  return { seal: seal.toLowerCase(), seed, phrase };
}

function compareReceipt(receipt, game, steps) {
  const awards = (list) => list.map(({ kind, after, cells, packs }) => [kind, after, cells, packs]);
  const pairs = {
    draws: [receipt.draws, steps.map((step) => step.colour.id)],
    awards: [awards(listOf(receipt.awards, Infinity)), awards(game.awards)],
    opened: [receipt.opened, game.opened],
    bonus: [receipt.bonus, game.bonus],
    packs_left: [receipt.packs_left, game.packsLeft],
    table: [receipt.table, game.table],
    loose: [receipt.loose || [], game.loose],
    turtles: [Object.entries(receipt.turtles || {}).sort(), [...game.turtles].sort()],
    prizes: [Object.entries(receipt.prizes || {}).sort(), game.prizes.sort()],
    finished: [receipt.finished, game.finished],
  };
  for (const [key, [claimed, found]] of Object.entries(pairs)) {
    if (JSON.stringify(claimed) === JSON.stringify(found)) continue;
    throw new Problem(key === "draws" ? "wrongDraws" : "wrongCount");
  }
}
