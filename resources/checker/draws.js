// Sealed draws, as docs/reference/receipts.md describes them.

const DRAWS_AT_ONCE = 32;

function toHex(bytes) {
  return Array.from(new Uint8Array(bytes), (byte) => byte.toString(16).padStart(2, "0")).join("");
}

function fromHex(hex) {
  return Uint8Array.from(hex.match(/../g), (pair) => parseInt(pair, 16));
}

async function sha256(bytes) {
  return new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
}

/** Yields the colour in each pack, without end. */
async function* sealedDraws(rules, seed, phrase) {
  const hmac = { name: "HMAC", hash: "SHA-256" };
  const key = await crypto.subtle.importKey("raw", fromHex(seed), hmac, false, ["sign"]);
  const total = rules.colours.reduce((sum, colour) => sum + colour.weight, 0);
  const draw = async (pack) => {
    const message = new TextEncoder().encode(`${phrase.normalize("NFC")}:${pack}`);
    const digest = new Uint8Array(await crypto.subtle.sign("HMAC", key, message));
    let value = digest.reduce((rest, byte) => (rest * 256 + byte) % total, 0);
    return rules.colours.find((colour) => (value -= colour.weight) < 0);
  };
  for (let first = 0; ; first += DRAWS_AT_ONCE) {
    yield* await Promise.all(Array.from({ length: DRAWS_AT_ONCE }, (_, n) => draw(first + n)));
  }
}

/** Plain digits have no look-alikes for a streamer to choose among. */
function isNumber(phrase) {
  return /^[0-9]+$/.test(phrase);
}

/** `phrase` with each character that cannot be seen written as <U+200B> and the like. */
function revealUnseen(phrase) {
  const unseen = /^ | $| (?= )|(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffc\u{16fe4}\u{1d159}]/gu;
  return phrase.replace(unseen, (char) => `<U+${char.codePointAt(0).toString(16).toUpperCase().padStart(4, "0")}>`);
}
