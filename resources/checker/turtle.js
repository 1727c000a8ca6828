// A turtle in any colour, from the stage's own drawing. The app fills in TURTLE_TEMPLATE.

const FACE = '<g fill="#2b1420"><ellipse cx="82" cy="152" rx="8" ry="9.5"/><ellipse cx="118" cy="152" rx="8" ry="9.5"/></g>'
  + '<g fill="#fff"><circle cx="79.5" cy="148" r="3.4"/><circle cx="115.5" cy="148" r="3.4"/></g>'
  + '<path d="M92 166Q100 175 108 166" fill="none" stroke="#2b1420" stroke-width="3.2"/>';

function turtleSvg({ hex }) {
  const toward = (target, share) => `#${toHex(fromHex(hex.slice(1)).map((part) => part + (target - part) * share))}`;
  const parts = {
    paint: hex,
    light: toward(255, 0.3),
    skin: toward(255, 0.36),
    pale: toward(255, 0.72),
    deep: toward(0, 0.22),
    line: toward(0, 0.68),
    rim: `<stop stop-color="${toward(0, 0.1)}"/>`,
    rim_x: "0",
    face: FACE,
  };
  return TURTLE_TEMPLATE.replace(/\$(\w+)/g, (_, name) => parts[name] || "");
}
