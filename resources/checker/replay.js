// Plays an order again from a code or a receipt.

const PACKS_PER_REPORT = 2048;
const MAX_PASTED = 16 << 20;

/** The orders in a pasted message: one receipt's, or those of its codes. Throws a Problem. */
async function readOrders(text) {
  if (text.length > MAX_PASTED) throw new Problem("tooLarge");
  return /\{\s*["“]/.test(text) ? [await readReceipt(text)] : readCodes(text);
}

/** Whether the game would take these wishes and starting turtles. */
function canStart({ rules, wishes, start }, game) {
  const matching = rules.colours.filter((colour) => !colour.hidden).map((colour) => colour.id);
  const turtles = start.filter((id) => id !== null);
  const known = (ids) => ids.every((id) => matching.includes(id));
  const distinct = (ids) => new Set(ids).size === ids.length;
  const fits = game.onTable ? start.length <= 9 && turtles.length < 9 : distinct(start) && known(start);
  return matching.length >= 2 && known(wishes) && distinct(wishes) && known(turtles) && fits;
}

async function* listedDraws({ rules, receipt }) {
  for (const id of receipt.draws) yield rules.colours.find((colour) => colour.id === id);
}

/**
 * The order with its `game` and `steps`. Throws a Problem.
 * Rules may never end, so unless `patient` it stops well past any usual order's length.
 */
async function replayOrder(order, patient, progress) {
  const { rules, receipt, stopAt } = order;
  const refuse = () => {
    throw new Problem(receipt ? "wrongCount" : "damaged");
  };
  const topUps = [...order.topUps];
  const takeTopUps = (opened) => {
    let packs = 0;
    while (topUps.length && topUps[0].after === opened) packs += topUps.shift().packs;
    return packs;
  };
  const game = new Game(rules, order.wishes, order.firstPacks + takeTopUps(0), order.start);
  const limit = patient || receipt ? MAX_DRAWS : 25000 + 10 * game.bought;
  const draws = order.seed ? sealedDraws(rules, order.seed, order.phrase) : listedDraws(order);
  const steps = [];
  if (!canStart(order, game)) refuse();
  if (stopAt !== 0 && order.wishes.length > game.deal.wishes) refuse();
  while (!game.finished && game.opened !== stopAt) {
    if (game.opened === limit) throw new Problem("endless", { n: limit });
    if (game.opened % PACKS_PER_REPORT === PACKS_PER_REPORT - 1) await progress(game.opened + 1);
    steps.push(game.open((await draws.next()).value || refuse()));
    if (!game.finished) game.bought += takeTopUps(game.opened);
  }
  if (topUps.length || game.bought > MAX_PACKS) refuse();
  if (stopAt !== null && game.opened < stopAt) refuse();
  if (receipt) compareReceipt(receipt, game, steps);
  return { ...order, game, steps };
}
