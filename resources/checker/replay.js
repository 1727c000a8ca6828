// Plays an order again from a code or a receipt.

const PACKS_PER_REPORT = 2048;

function readOrder(text) {
  return text.includes("{") ? readReceipt(text) : readCode(text);
}

/** The key of the first input that the game would refuse, if any. */
function unplayable({ rules, wishes, start }, game) {
  const matching = rules.colours.filter((colour) => !colour.hidden).map((colour) => colour.id);
  const turtles = start.filter((id) => id !== null);
  const known = (ids) => ids.every((id) => matching.includes(id));
  const distinct = (ids) => new Set(ids).size === ids.length;
  const fits = game.onTable ? start.length <= 9 && turtles.length < 9 : distinct(start) && known(start);
  return (matching.length < 2 && "colours")
    || (!(known(wishes) && distinct(wishes)) && "wishes")
    || (!(known(turtles) && fits) && "start");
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
  const refuse = (key) => {
    throw receipt ? new Problem("wrong", { key }) : new Problem("damaged");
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
  if (unplayable(order, game)) refuse(unplayable(order, game));
  if (stopAt !== 0 && order.wishes.length > game.deal.wishes) refuse("wishes");
  while (!game.finished && game.opened !== stopAt) {
    if (game.opened === limit) throw new Problem("endless", { n: limit });
    if (game.opened % PACKS_PER_REPORT === PACKS_PER_REPORT - 1) await progress(game.opened + 1);
    steps.push(game.open((await draws.next()).value || refuse("draws")));
    if (!game.finished) game.bought += takeTopUps(game.opened);
  }
  if (topUps.length || game.bought > MAX_PACKS) refuse("top_ups");
  if (stopAt !== null && game.opened < stopAt) refuse("draws");
  if (receipt) compareReceipt(receipt, game, steps);
  return { ...order, game, steps };
}
