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
  const now = JSON.stringify([data, language, state.overlay.art, state.overlay.colour_names]);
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
  byId("wish").hidden = !order.lucky;
  if (order.lucky) {
    redraw("wish", order.lucky, () => {
      const caption = make("div", "", make("span", "", words.wish), make("b", "", colourName(order.lucky)));
      byId("wish").replaceChildren(turtle(order.lucky), caption);
    });
  }
}

function drawTable(order) {
  const table = byId("table");
  state.table.forEach((colour, index) => {
    const cell = table.children[index] ?? table.appendChild(make("div", "cell well"));
    cell.dataset.number = index + 1;
    cell.classList.toggle("taken", colour !== null);
    cell.classList.toggle("lucky", colour !== null && colour === order.lucky);
    redraw(`cell ${index}`, [colour, order.number], () => {
      for (const piece of cell.querySelectorAll(".piece")) {
        piece.className = "leaving";
        setTimeout(() => piece.remove(), LEAVE_MS);
      }
      if (colour === null) return;
      const caption = state.overlay.colour_names ? [make("small", "", colourName(colour))] : [];
      cell.append(make("div", "piece", turtle(colour), ...caption));
    });
  });
}

function drawHaul(order) {
  byId("total").textContent = words.turtles(order.opened);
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
  drawList("queue", queue, ({ number, buyer, packs, lucky }) => {
    const wish = make("span", "icon", ...(lucky ? [turtle(lucky)] : []));
    const ticket = make("span", "ticket", `#${number}`);
    return make("li", "", ticket, personName(buyer), wish, make("b", "", words.packs(packs)));
  });
  const more = state.waiting - queue.length;
  byId("more").textContent = more > 0 ? words.more(more) : "";
  drawList("best", state.best.slice(0, BEST_ROWS), ({ buyer, turtles }, index) => {
    const medal = make("span", "medal", `${index + 1}`);
    return make("li", "", medal, personName(buyer), make("b", "", words.turtles(turtles)));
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
    drawTable(order);
    if (order.finished) drawHaul(order);
  }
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
  shown.style.setProperty("--lasts", `${lasts}s`);
  byId("banners").replaceChildren(shown);
  setTimeout(() => shown.remove(), lasts * 1000);
}

export const banners = {
  award({ kind, packs, colours, seconds, replay }) {
    const detail = [replay && words.replay, packs && `+${words.packs(packs)}`].filter(Boolean);
    banner(kind, words.awards[kind], detail.join(" · "), colours, seconds);
  },
  topUp: ({ packs, seconds }) => banner("top-up", words.topUp, `+${words.packs(packs)}`, [], seconds),
  test: () => banner("test", words.test, words.connected, ["green"], 3),
  clear: () => byId("banners").replaceChildren(),
};
