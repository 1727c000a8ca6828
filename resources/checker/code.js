// Reads an order's code. docs/reference/receipts.md has the format.

const CODE_VERSION = 2;
const MAX_CODE = 4096;
const MAX_TRIES = 100;
const CHECKSUM_BYTES = 4;
const AWARDS = ["lucky", "hidden", "pair", "line", "family", "clear", "free", "minimum"];
const REWARDS = ["lucky", "pair", "line", "family", "clear"];

class FieldReader {
  constructor(bytes) {
    this.rest = bytes;
  }

  bytes(count) {
    if (count > this.rest.length) throw new Problem("damaged");
    const taken = this.rest.subarray(0, count);
    this.rest = this.rest.subarray(count);
    return taken;
  }

  number(least, most) {
    let value = 0;
    for (let place = 0; place < 4; place += 1) {
      const [byte] = this.bytes(1);
      value += (byte & 127) << (7 * place);
      if (byte < 128 && least <= value && value <= most) return value;
      if (byte < 128) break;
    }
    throw new Problem("damaged");
  }

  optional(most) {
    const value = this.number(0, most + 1);
    return value ? value - 1 : null;
  }

  text() {
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(this.bytes(this.number(0, 256)));
  }

  list(most, item) {
    return Array.from({ length: this.number(0, most) }, (_, place) => item(place));
  }
}

/** `text` without what keyboards and chat apps do to a code. */
function tidy(text) {
  return text.normalize("NFKC").replace(/[\u2010-\u2015\u2212]/g, "-").replace(/[\s\p{Cf}]/gu, "");
}

/** The order of each different whole code in `text`. Throws a Problem if there is none. */
async function readCodes(text) {
  const tidied = tidy(text);
  const starts = /TB(\d\d?)-/g;
  const orders = new Map();
  let cause = "noCode";
  for (let tries = 0, start; tries < MAX_TRIES && (start = starts.exec(tidied)); tries += 1) {
    const version = Number(start[1]);
    const [data] = tidied.slice(starts.lastIndex, start.index + MAX_CODE).match(/^[\w-]*/);
    const order = await readCode(version, data).catch(() => null);
    if (order) orders.set(order.code, order);
    else if (cause !== "damaged") cause = version > CODE_VERSION ? "newer" : "damaged";
  }
  if (!orders.size) throw new Problem(cause);
  return [...orders.values()];
}

/** Words may follow the code in `data`. Its fields say where it ends, and its checksum confirms it. */
async function readCode(version, data) {
  if (version < 1 || version > CODE_VERSION) return null;
  const base64 = data.replace(/-/g, "+").replace(/_/g, "/");
  const binary = atob(base64.length % 4 === 1 ? base64.slice(0, -1) : base64);
  const bytes = Uint8Array.from(binary, (char) => char.charCodeAt(0));
  const fields = new FieldReader(bytes);
  const order = readFields(fields, version);
  const body = bytes.slice(0, bytes.length - fields.rest.length);
  const checksum = (await sha256(body)).slice(0, CHECKSUM_BYTES);
  const written = btoa(String.fromCharCode(...body, ...checksum)).replace(/=/g, "");
  if (!base64.startsWith(written)) return null;
  const code = `TB${version}-${data.slice(0, written.length)}`;
  return { ...order, code, seal: toHex(await sha256(fromHex(order.seed))) };
}

function readFields(fields, version) {
  const seed = toHex(fields.bytes(32));
  const phrase = fields.text();
  const rules = {
    table: fields.number(0, 1) ? "none" : "grid",
    crossing_lines: fields.number(0, 1) ? "all" : "first",
    family_pays_clear: fields.number(0, 1) === 1,
    rewards: Object.fromEntries(REWARDS.map((kind) => [kind, fields.number(0, 100)])),
    colours: fields.list(24, (place) => readColour(fields, place)),
    deals: [{
      packs: fields.number(1, MAX_PACKS),
      free: fields.number(0, 100),
      wishes: fields.number(1, 3),
      minimum: fields.number(0, 10000),
      max_bonus: fields.optional(10000),
      maximum: version > 1 ? fields.optional(MAX_MAXIMUM) : null,
    }],
    prizes: fields.list(20, () => {
      const name = fields.text();
      const award = AWARDS[fields.number(0, AWARDS.length) - 1];
      return award ? { name, award } : { name, turtles: fields.number(1, 100000) };
    }),
  };
  if (!leavesRoom(rules.deals[0])) throw new Problem("damaged");
  const idAt = (place) => (place ? rules.colours[place - 1].id : null);
  const firstPacks = fields.number(1, MAX_PACKS);
  const topUps = fields.list(MAX_PACKS, () => ({ after: fields.number(0, MAX_DRAWS), packs: fields.number(1, MAX_PACKS) }));
  const wishes = fields.list(3, () => idAt(fields.number(1, rules.colours.length)));
  const start = fields.list(24, () => idAt(fields.number(0, rules.colours.length)));
  const stopAt = fields.optional(MAX_DRAWS);
  return { seed, phrase, rules, firstPacks, topUps, wishes, start, stopAt, voided: stopAt !== null };
}

function readColour(fields, place) {
  const builtIn = [...BUILT_IN][fields.number(0, BUILT_IN.size) - 1];
  const name = builtIn ? builtIn[0] : fields.text();
  const hex = builtIn ? builtIn[1][2] : `#${fields.number(0, 0xffffff).toString(16).padStart(6, "0")}`;
  const weight = fields.number(1, 10000);
  const bonus = fields.optional(100);
  // Names that were cut short can be the same, so a colour's place is its id.
  return { id: `#${place}`, name, builtIn: name, hex, weight, hidden: bonus !== null, bonus };
}
