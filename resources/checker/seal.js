// The wax seal. A test holds it, byte for byte, to turtlebox/stage/graphics/seal.py.

const WAXES = [
  ["#d42a35", "#8a101c", "#ffb3a8"],
  ["#e8741a", "#9a4208", "#ffdcae"],
  ["#c99a12", "#7d5a05", "#fff2b0"],
  ["#2f9e57", "#135c2e", "#c4f5c8"],
  ["#14999e", "#08585e", "#baf5f0"],
  ["#2f62d8", "#15338a", "#c2dcff"],
  ["#8442cc", "#4a1c80", "#e6ccff"],
  ["#e0508f", "#92204f", "#ffd6e8"],
];
const PETALS = [
  "M0-10C-19-24-10-44 0-44C10-44 19-24 0-10Z",
  "M0-11L-10-28L0-46L10-28Z",
  "M0-15C-24-34-9-50 0-38C9-50 24-34 0-15Z",
  "M-4-13V-44H4V-13Z",
  "M0-44A10 10 0 1 0 0-24A10 10 0 1 0 0-44Z",
  "M0-12L-13-41H13Z",
  "M-2-12Q-22-34 8-45Q-4-30 8-14Z",
  "M0-46L12-28H4V-13H-4V-28H-12Z",
];

function sealSvg(seal) {
  const digits = Array.from(seal.slice(0, 24), (digit) => parseInt(digit, 16));
  const [wax, dark, light] = WAXES[digits[0] % 8];
  const petals = 3 + (digits[1] % 4);
  const ring = (radii) => radii.map((radius, index) =>
    `<circle cy="-56" r="${radius}" transform="rotate(${(360 / radii.length) * index})"/>`).join("");
  const edge = ring(digits.slice(3, 12).map((digit) => 32 + (digit >> 1)));
  const emblem = '<circle r="6"/>'
    + Array.from({ length: petals }, (_, index) =>
      `<path d="${PETALS[digits[2] % 8]}" transform="rotate(${(360 / petals) * index})"/>`).join("")
    + ring(digits.slice(12).map((digit) => (digit > 7 ? 5 : 2)));
  return '<svg xmlns="http://www.w3.org/2000/svg" viewBox="-100 -100 200 200">'
    + `<g fill="${dark}" transform="translate(0 4)">${edge}</g>`
    + `<g fill="${wax}">${edge}<circle r="70"/></g>`
    + `<circle cy="2" r="69" fill="none" stroke="${light}" stroke-opacity=".5" stroke-width="4"/>`
    + `<circle r="68" fill="${dark}" fill-opacity=".3" stroke="${dark}" stroke-width="4"/>`
    + `<g fill="${dark}" transform="translate(0 3)">${emblem}</g>`
    + `<g fill="${light}">${emblem}</g></svg>`;
}
