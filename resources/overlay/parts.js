// Draws a state. It knows no rule of the game, and sets users' text only as text.
import WORDS from "./words.js";

const QUEUE_ROWS = 4;
const BEST_ROWS = 3;
const LEAVE_MS = 450;
const MIN_BANNER_SECONDS = 1.4;

const options = new URLSearchParams(location.search);
const byId = (id) => document.getElementById(id);
const drawn = new Map();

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
  byId("mark").textContent = state.replay ? words.replay : over ? words[order.status] : "";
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
    byId("prizes").replaceChildren(...Object.entries(order.prizes).map(chip));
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
    const across = Math.max(2, Math.ceil(Math.sqrt(kept.length * 1.3)));
    byId("kept").style.setProperty("--across", across);
    byId("kept").replaceChildren(
      ...kept.map(([colour, count]) => make("div", "", turtle(colour), make("b", "", `×${count}`))),
    );
  });
}

function drawList(id, entries, row) {
  byId(id).hidden = entries.length === 0;
  redraw(id, entries, () => byId(id).querySelector("ol").replaceChildren(...entries.map(row)));
}

function drawLists() {
  const queue = state.queue.slice(0, QUEUE_ROWS);
  drawList("queue", queue, ({ number, buyer, packs, wishes }) => {
    const wish = make("span", "icon", ...wishes.map(turtle));
    const ticket = make("span", "ticket", `#${number}`);
    return make("li", "", ticket, personName(buyer), wish, make("b", "", words.packs(packs)));
  });
  const more = state.waiting - queue.length;
  const minutes = Math.round(state.wait / 60);
  const notes = [more > 0 && words.more(more), minutes > 0 && words.wait(minutes)];
  byId("more").textContent = notes.filter(Boolean).join(" · ");
  // Until a haul has beaten its median, the largest ones are shown.
  const lucky = state.luckiest.length > 0;
  byId("best").querySelector("h2").textContent = lucky ? words.luckiest : words.best;
  drawList("best", (lucky ? state.luckiest : state.best).slice(0, BEST_ROWS), ({ buyer, turtles, luck }, index) => {
    const medal = make("span", "medal", `${index + 1}`);
    const figure = lucky ? words.top(Math.ceil(100 - 100 * luck - 1e-6)) : words.haul(turtles, state.goods);
    return make("li", "", medal, personName(buyer), make("b", "", figure));
  });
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
  drawLists();
  const isDefault = Object.values(WORDS).some((each) => each.notice === state.notice);
  byId("notice").textContent = isDefault ? words.notice : state.notice;
  document.querySelector("main").hidden = false;
}

// After a reconnection everything is drawn anew: a picture may have been lost meanwhile.
export function clearCache() {
  drawn.clear();
}

export function showConnection(problem) {
  document.body.classList.toggle("disconnected", problem !== null);
  byId("link").hidden = problem === null;
  byId("link").textContent = problem === null ? "" : words[problem];
}

// A new banner replaces the last at once, so banners never fall behind the stage.
function banner(kind, title, detail, colours, seconds) {
  const shown = make(
    "div",
    `banner ${kind}`,
    make("div", "rays"),
    make("div", "turtles", ...colours.map(turtle)),
    make("div", "ribbon", make("strong", "outlined", title)),
    make("div", "tag outlined", detail),
  );
  const lasts = Math.max(seconds, MIN_BANNER_SECONDS) + 0.3;
  if (words.banners[kind]) shown.style.setProperty("--cloth", words.banners[kind]);
  shown.style.setProperty("--lasts", `${lasts}s`);
  byId("banners").replaceChildren(shown);
  setTimeout(() => shown.remove(), lasts * 1000);
}

export const banners = {
  award({ kind, packs, colours, seconds, replay }) {
    const detail = [replay && words.replay, packs && `+${words.packs(packs)}`].filter(Boolean);
    banner(kind, words.awards[kind], detail.join(" · "), colours, seconds);
  },
  prize: ({ name, seconds }) => banner("prize", words.prize, name, [], seconds),
  topUp: ({ packs, seconds }) => banner("top_up", words.topUp, `+${words.packs(packs)}`, [], seconds),
  test: () => banner("test", words.test, words.connected, ["green"], 3),
  clear: () => byId("banners").replaceChildren(),
};
