// Reads the page's options, and follows the app's events for as long as the page is open.
import { banners, clearCache, draw, showConnection } from "./parts.js";

const RETRY_MS = 1000;

const options = new URLSearchParams(location.search);
const token = encodeURIComponent(options.get("token"));
const parts = options.get("parts")?.split(",").map((part) => part.trim());
const wanted = (part) => !options.get("parts") || parts.includes(part);

for (const element of document.querySelectorAll("[data-part]")) {
  element.classList.toggle("unwanted", !wanted(element.dataset.part));
}
document.documentElement.style.setProperty("--size", (Number(options.get("size")) || 100) / 100);
document.body.classList.toggle("mirrored", options.get("side") === "right");

function connect() {
  const events = new EventSource(`/api/events?skipped=false&token=${token}`);
  const on = (name, handle) =>
    events.addEventListener(name, (event) => handle(JSON.parse(event.data)));

  events.onopen = clearCache;
  on("state", (state) => {
    draw(state);
    showConnection(null);
  });
  on("test", banners.test);
  if (wanted("awards")) {
    on("award", banners.award);
    on("prize", banners.prize);
    on("topped_up", banners.topUp);
    on("undone", banners.clear);
    on("entered", banners.clear);
  }
  // A browser gives up for good on some failures, so the page does its own retrying.
  events.onerror = async () => {
    events.close();
    setTimeout(connect, RETRY_MS);
    if (document.body.classList.contains("disconnected")) {
      const answer = await fetch(`/api/state?token=${token}`).catch(() => null);
      if (!document.body.classList.contains("disconnected")) return;
      showConnection(answer?.status === 401 ? "expired" : "offline");
    } else {
      showConnection("offline");
    }
  };
}

connect();
