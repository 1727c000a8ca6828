// Draws a state. It knows no rule of the game, and sets users' text only as text.
import WORDS from "./words.js";

const QUEUE_ROWS = 4;
const BEST_ROWS = 3;
const MAX_PRIZES = 2;
const MAX_KEPT = 12;
const LONG_WAIT_HOURS = 6;
const NOTICE_TURN_MS = 3000;
const LEAVE_MS = 450;
const MIN_BANNER_SECONDS = 1.4;

const options = new URLSearchParams(location.search);
const byId = (id) => document.getElementById(id);
const drawn = new Map();
const calls = new Map(); // The banners that are up.
const isPortrait = () => innerHeight >= innerWidth;

let state = null;
let language = options.get("lang") || (navigator.language.startsWith("zh") ? "zh" : "en");
let words = WORDS[language];

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

function turtle(colour) {
  const query = new URLSearchParams({ colour, art: state.overlay.art, token: options.get("token") });
  const picture = make("img", "turtle");
  picture.onerror = () => picture.remove();
  picture.src = `/overlay/turtle?${query}`;
  picture.alt = "";
  picture.dataset.colour = colour;
  return picture;
}

function colourName(id) {
  const name = state.colours.find((colour) => colour.id === id)?.name ?? id;
  const builtIn = Object.values(WORDS).some((each) => each.colours[id] === name);
  return builtIn ? words.colours[id] : name;
}

function personName(text) {
  const name = make("span", "name", text);
  name.dir = "auto";
  return name;
}

// States come often and mostly repeat themselves. What has not changed is left alone.
function redraw(key, data, paint) {
  const now = JSON.stringify([data, language, state.overlay.art, state.overlay.colour_names, state.goods]);
  if (drawn.get(key) !== now) paint();
  drawn.set(key, now);
}

function restart(element, animation) {
  element.classList.remove(animation);
  void element.offsetWidth;
  element.classList.add(animation);
}

function setFigure(id, text) {
  const element = byId(id);
  if (element.textContent === text) return;
  element.textContent = text;
  element.dataset.length = text.length;
  restart(element, "bump");
}

function drawOrder(order) {
  byId("buyer").textContent = order.buyer;
  byId("buyer").classList.toggle("long", order.buyer.length > 9);
  byId("number").textContent = `#${order.number}`;
  setFigure("left", `${order.packs_left}`);
  setFigure("opened", `${order.opened}`);
  setFigure("won", `+${order.bonus}`);
  const over = order.status === "void" || order.status === "finished";
  const marks = [state.replay ? words.replay : over && words[order.status], order.capped && words.capped];
  byId("mark").textContent = marks.filter(Boolean).join(" · ");
  byId("so-far").hidden = order.earlier_turtles === null;
  setFigure("all", `${order.earlier_turtles + order.opened}`);
  byId("wish").hidden = order.wishes.length === 0;
  redraw("wish", order.wishes, () => {
    const [only, ...more] = order.wishes;
    const name = only && !more.length ? [make("b", "", colourName(only))] : [];
    const caption = make("div", "", make("span", "", words.wish), ...name);
    byId("wish").classList.toggle("several", more.length > 0);
    byId("wish").replaceChildren(make("div", "wished", ...order.wishes.map(turtle)), caption);
  });
  redraw("prizes", order.prizes, () => {
    const chip = ([name, count]) => make("li", "", personName(name), make("b", "", `×${count}`));
    const won = Object.entries(order.prizes);
    const more = won.length > MAX_PRIZES ? [make("li", "", make("b", "", `+${won.length - MAX_PRIZES}`))] : [];
    byId("prizes").replaceChildren(...won.slice(-MAX_PRIZES).map(chip), ...more);
  });
}

function drawCell(cell, key, colour, order) {
  cell.classList.toggle("taken", colour !== null);
  cell.classList.toggle("lucky", order.wishes.includes(colour));
  redraw(key, [colour, order.number], () => {
    for (const piece of cell.querySelectorAll(".piece")) {
      piece.className = "leaving";
      setTimeout(() => piece.remove(), LEAVE_MS);
    }
    if (colour === null) return;
    const caption = state.overlay.colour_names ? [make("small", "", colourName(colour))] : [];
    cell.append(make("div", "piece", turtle(colour), ...caption));
  });
}

function drawTable(order) {
  const table = byId("table");
  state.table.forEach((colour, index) => {
    const cell = table.children[index] ?? table.appendChild(make("div", "cell well"));
    cell.dataset.number = index + 1;
    drawCell(cell, `cell ${index}`, colour, order);
  });
}

// Without a table each colour has a seat, where its turtle waits for a pair.
function drawSeats(order) {
  const colours = state.colours.filter((colour) => !colour.hidden);
  const seats = byId("seats");
  redraw("seats", colours, () => {
    seats.style.setProperty("--across", Math.max(3, Math.ceil(Math.sqrt(colours.length))));
    seats.replaceChildren();
    for (const { id, hex } of colours) {
      seats.appendChild(make("div", "cell well")).style.setProperty("--colour", hex);
      drawn.delete(`seat ${id}`);
    }
  });
  colours.forEach(({ id }, index) => {
    drawCell(seats.children[index], `seat ${id}`, state.loose.includes(id) ? id : null, order);
  });
}

function drawOuts() {
  byId("outs").hidden = state.outs.length === 0;
  redraw("outs", state.outs, () => {
    const rows = state.outs.map(({ kind, colours, chance }) => {
      const [title, detail] = kind === "alive" ? [words.alive, words.goesOn] : [words.oneAway, words.awards[kind]];
      // Three figures, so that a small chance is not rounded to none or a large one to all.
      const percent = Number((100 * chance).toPrecision(chance < 0.999 ? 3 : 6));
      const heading = make("p", "", make("strong", "", title), make("span", "", detail), make("b", "", `${percent}%`));
      return make("li", "", heading, make("div", "well", ...colours.map(turtle)));
    });
    byId("outs").replaceChildren(...rows);
  });
}

function drawHaul(order) {
  byId("total").textContent = words.haul(order.opened, state.goods);
  redraw("haul", order.turtles, () => {
    const kept = Object.entries(order.turtles).sort((one, other) => other[1] - one[1]);
    const count = (n) => make("b", "", n < 1000 ? `×${n}` : `${n}`);
    const places = kept.map(([colour, n]) => make("div", "", turtle(colour), count(n)));
    if (kept.length > MAX_KEPT) {
      const rest = kept.slice(MAX_KEPT - 1).reduce((sum, [, n]) => sum + n, 0);
      places.splice(MAX_KEPT - 1, Infinity, make("div", "", make("span", "", words.others), count(rest)));
    }
    byId("kept").style.setProperty("--across", Math.min(places.length, Math.ceil(Math.sqrt(places.length * 1.3))));
    byId("kept").replaceChildren(...places);
  });
}

function drawList(id, entries, row) {
  byId(id).hidden = entries.length === 0;
  redraw(id, entries, () => byId(id).querySelector("ol").replaceChildren(...entries.map(row)));
}

// Rounded as on the stage.
function waitText(seconds) {
  const minutes = Math.round(seconds / 60);
  const hours = Math.round(minutes / 60);
  if (minutes < 120) return minutes > 0 && words.minutes(minutes < 20 ? minutes : 5 * Math.round(minutes / 5));
  return hours > LONG_WAIT_HOURS ? words.longWait(LONG_WAIT_HOURS) : words.hours(hours);
}

// A list gives up its last rows, and then itself, rather than run into the game or the margins.
function fitList(list, shown = () => {}) {
  const rows = [...list.querySelectorAll("li")];
  const tooHigh = () => isPortrait() && list.offsetTop < list.querySelector("h2").offsetHeight / 2;
  list.classList.remove("crowded");
  for (let count = rows.length; count > 0; count -= 1) {
    rows.forEach((row, index) => (row.hidden = index >= count));
    shown(count);
    if (!tooHigh()) return;
  }
  list.classList.add("crowded");
}

function drawLists() {
  const queue = state.queue.slice(0, QUEUE_ROWS);
  drawList("queue", queue, ({ number, buyer, packs, wishes }) => {
    const wish = make("span", "icon", ...wishes.map(turtle));
    const ticket = make("span", "ticket", `#${number}`);
    return make("li", "", ticket, personName(buyer), wish, make("b", "", words.packs(packs)));
  });
  fitList(byId("queue"), (rows) => {
    const more = state.waiting - rows;
    byId("more").textContent = [more > 0 && words.more(more), waitText(state.wait)].filter(Boolean).join(" · ");
  });
  // Until a haul has beaten its median, the largest ones are shown.
  const lucky = state.luckiest.length > 0;
  byId("best").querySelector("h2").textContent = lucky ? words.luckiest : words.best;
  drawList("best", (lucky ? state.luckiest : state.best).slice(0, BEST_ROWS), ({ buyer, turtles, luck }, index) => {
    const medal = make("span", "medal", `${index + 1}`);
    const figure = lucky ? words.top(Math.ceil(100 - 100 * luck - 1e-6)) : words.haul(turtles, state.goods);
    return make("li", "", medal, personName(buyer), make("b", "", figure));
  });
  fitList(byId("best"));
}

export function draw(next) {
  const { order, overlay } = next;
  if (order?.number !== state?.order?.number) restart(byId("order"), "arrive");
  state = next;
  language = options.get("lang") || state.language;
  words = WORDS[language];
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
  for (const [name, paint] of Object.entries(overlay.paints)) {
    document.documentElement.style.setProperty(`--${name}`, paint);
  }
  for (const [side, percent] of Object.entries(overlay.margins)) {
    document.documentElement.style.setProperty(`--margin-${side}`, `${percent}vh`);
  }
  document.body.classList.toggle("reduced-motion", overlay.reduced_motion);
  for (const element of document.querySelectorAll("[data-word]")) {
    element.textContent = words[element.dataset.word];
  }
  byId("order").hidden = byId("board").hidden = !order;
  if (order) {
    byId("board").classList.toggle("finished", order.finished);
    drawOrder(order);
    byId("table").hidden = !state.has_table;
    byId("seats").hidden = state.has_table;
    (state.has_table ? drawTable : drawSeats)(order);
    if (order.finished) drawHaul(order);
  }
  drawOuts();
  const isDefault = Object.values(WORDS).some((each) => each.notice === state.notice);
  redraw("notice", state.notice, () => (byId("notice").textContent = isDefault ? words.notice : state.notice));
  document.querySelector("main").hidden = false;
  drawLists();
  fitBanners();
}

// A long notice is shown two lines at a time.
setInterval(() => {
  const notice = byId("notice");
  const atEnd = notice.scrollTop + notice.clientHeight >= notice.scrollHeight - 2;
  notice.scrollTop = atEnd ? 0 : notice.scrollTop + notice.clientHeight;
}, NOTICE_TURN_MS);

// After a reconnection everything is drawn anew: a picture may have been lost meanwhile.
export function clearCache() {
  drawn.clear();
}

export function showConnection(problem) {
  document.body.classList.toggle("disconnected", problem !== null);
  byId("link").hidden = problem === null;
  byId("link").textContent = problem === null ? "" : words[problem];
}

// Banners take less room, in two steps, rather than reach up to the outs.
function fitBanners() {
  const all = byId("banners");
  document.body.classList.toggle("calling", calls.size > 0);
  for (const size of ["large", "medium", "small"]) {
    all.className = size;
    if (!isPortrait() || all.offsetTop >= 0) return;
  }
}

function dropBanner(key) {
  clearTimeout(calls.get(key)?.timer);
  calls.get(key)?.element.remove();
  calls.delete(key);
  fitBanners();
}

// Each banner stays long enough to be read, beside any that follow. One with the same `key` replaces it.
function banner(kind, title, detail, { colours = [], seconds, key = kind, ...tally }) {
  const element = make(
    "div",
    `banner ${kind}`,
    make("div", "rays"),
    make("div", "turtles", ...colours.map(turtle)),
    make("div", "ribbon", make("strong", "outlined", title)),
    make("div", "tag outlined", detail),
  );
  const lasts = Math.max(seconds, MIN_BANNER_SECONDS) + 0.3;
  if (words.banners[kind]) element.style.setProperty("--cloth", words.banners[kind]);
  element.style.setProperty("--lasts", `${lasts}s`);
  element.classList.toggle("again", calls.has(key));
  dropBanner(key);
  calls.set(key, { ...tally, element, timer: setTimeout(dropBanner, lasts * 1000, key) });
  byId("banners").append(element);
  fitBanners();
}

export const banners = {
  // An award that repeats is counted on its banner: the matches of one judging, or wishes in a row.
  award({ kind, packs, colours, seconds, replay, capped, opened }) {
    const last = calls.get(kind);
    const repeats = last && (last.opened === opened || colours.length < 2);
    const [times, paid] = repeats ? [last.times + 1, last.paid + packs] : [1, packs];
    const detail = [replay && words.replay, paid && `+${words.packs(paid)}`, capped && words.capped];
    const title = words.awards[kind] + (times > 1 ? ` ×${times}` : "");
    banner(kind, title, detail.filter(Boolean).join(" · "), { colours, seconds, opened, times, paid });
  },
  prize: ({ name, seconds }) => banner("prize", words.prize, name, { seconds, key: `prize ${name}` }),
  topUp: ({ packs, seconds }) => banner("top_up", words.topUp, `+${words.packs(packs)}`, { seconds }),
  test: () => banner("test", words.test, words.connected, { colours: ["green"], seconds: 3 }),
  clear: () => [...calls.keys()].forEach(dropBanner),
};
