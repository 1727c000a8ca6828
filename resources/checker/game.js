// Turtle match, as docs/reference/rules.md describes it. Tests hold this to turtlebox/game.

const LINES = [[0, 1, 2], [3, 4, 5], [6, 7, 8], [0, 3, 6], [1, 4, 7], [2, 5, 8], [0, 4, 8], [2, 4, 6]];
const ALL_CELLS = [0, 1, 2, 3, 4, 5, 6, 7, 8];
const MAX_PACKS = 9999;
const MAX_DRAWS = 1000000;
const MAX_MAXIMUM = 100000;
const CLASSIC_REWARDS = { lucky: 1, pair: 1, line: 5, family: 5, clear: 5 };
const NO_DEAL = { free: 0, wishes: 1, minimum: 0, max_bonus: null, maximum: null };

/** The deal with the largest `packs` that an order reaches. */
function dealFor(rules, packs) {
  return rules.deals.filter((deal) => deal.packs <= packs).sort((a, b) => b.packs - a.packs)[0] || NO_DEAL;
}

/** Whether a deal's maximum allows all that the deal itself gives. */
function leavesRoom({ packs, free, minimum, maximum }) {
  return maximum === null || maximum >= Math.max(minimum, packs + free);
}

class Game {
  /** `packs` are those bought before the first opens; `start` is nine cells, or the loose turtles. */
  constructor(rules, wishes, packs, start) {
    this.rules = rules;
    this.wishes = wishes;
    this.bought = packs;
    this.deal = dealFor(rules, packs);
    this.onTable = rules.table === "grid";
    this.table = ALL_CELLS.map((cell) => (this.onTable && start[cell]) || null);
    this.loose = this.onTable ? [] : [...start];
    this.opened = 0;
    this.bonus = 0;
    this.won = 0; // The packs won that count toward max_bonus.
    this.turtles = new Map();
    this.awards = [];
  }

  get packsLeft() {
    return this.bought + this.bonus - this.opened;
  }

  get finished() {
    return this.packsLeft === 0;
  }

  /** Name and count of each prize that was won. */
  get prizes() {
    const count = (prize) => prize.award
      ? this.awards.filter((award) => award.kind === prize.award).length
      : Number(this.opened >= prize.turtles);
    return this.rules.prizes.map((prize) => [prize.name, count(prize)]).filter(([, won]) => won);
  }

  /** Opens a pack that holds `colour`, and returns the step for the replay. */
  open(colour) {
    const earlier = this.awards.length;
    if (!this.opened && this.deal.free) this.add("free", [], this.deal.free);
    this.opened += 1;
    this.turtles.set(colour.id, (this.turtles.get(colour.id) || 0) + 1);
    const step = this.onTable ? this.place(colour) : this.addLoose(colour);
    if (this.finished && this.opened < this.deal.minimum) {
      this.add("minimum", [], this.deal.minimum - this.opened);
    }
    return { colour, ...step, awards: this.awards.slice(earlier), packsLeft: this.packsLeft };
  }

  place(colour) {
    const cell = colour.hidden ? -1 : this.table.indexOf(null);
    if (colour.hidden) this.pay("hidden", [], colour.bonus);
    else this.table[cell] = colour.id;
    if (this.wishes.includes(colour.id)) this.pay("lucky", [cell]);
    const turtles = [...this.table];
    if (this.finished || !this.table.includes(null)) this.judge();
    return { cell, turtles };
  }

  addLoose(colour) {
    const waiting = this.loose.indexOf(colour.id);
    const turtles = colour.hidden ? [...this.loose] : [...this.loose, colour.id];
    if (this.wishes.includes(colour.id)) this.pay("lucky", []);
    if (colour.hidden) {
      this.pay("hidden", [], colour.bonus);
    } else if (waiting < 0) {
      this.loose.push(colour.id);
    } else {
      this.loose.splice(waiting, 1);
      this.pay("pair", []);
    }
    return { cell: colour.hidden ? -1 : turtles.length - 1, turtles };
  }

  judge() {
    const table = this.table;
    const take = (kind, cells) => {
      for (const cell of cells) table[cell] = null;
      this.pay(kind, cells);
    };
    if (!table.some(Boolean)) return;
    if (new Set(table.filter(Boolean)).size === table.length) {
      take("family", ALL_CELLS);
      if (this.rules.family_pays_clear) this.pay("clear", []);
      return;
    }
    const isLine = ([a, b, c]) => table[a] && table[a] === table[b] && table[b] === table[c];
    for (const line of LINES.filter(isLine)) {
      if (this.rules.crossing_lines === "all" || isLine(line)) take("line", line);
    }
    for (const cell of ALL_CELLS) {
      const first = table.indexOf(table[cell]);
      if (table[cell] && first < cell) take("pair", [first, cell]);
    }
    if (!table.some(Boolean)) this.pay("clear", []);
  }

  /** Pays an award of play, which both of a deal's caps limit. */
  pay(kind, cells, reward = this.rules.rewards[kind]) {
    const limit = this.deal.max_bonus;
    this.won += this.add(kind, cells, reward, limit === null ? Infinity : limit - this.won);
  }

  /** Pays as much of `reward` as `room` and the deal's maximum allow, and returns that. */
  add(kind, cells, reward, room = Infinity) {
    const { maximum, packs: size } = this.deal;
    const packs = Math.min(reward, room, maximum === null ? Infinity : maximum - size - this.bonus);
    this.bonus += packs;
    this.awards.push({ kind, after: this.opened, cells, packs, capped: packs < reward });
    return packs;
  }
}
