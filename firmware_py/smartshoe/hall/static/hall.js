// The floor: every table's tile, in the order that the hall gives.

import { $, h, put, redraw } from "/static/dom.js";
import { connect, request } from "/static/live.js";
import { figure, needy, number, Tile } from "./tile.js";

const tiles = new Map();
const floor = $("#tables");
const dialog = $("#close-up");
let hall, closeUp;
let ahead = 0; // seconds by which the hall's clock leads this browser's

const watcher = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) {
      const tile = tiles.get(target.dataset.table);
      if (!tile) continue;
      tile.inView = isIntersecting;
      tile.drawRoads();
    }
  },
  { rootMargin: "300px" },
);

function open(table) {
  closeUp = new Tile(true);
  put(dialog, closeUp.element, h("button", { onclick: () => dialog.close() }, "Close"));
  dialog.showModal();
  closeUp.show(table);
  tick();
}

function tileOf(name) {
  if (!tiles.has(name)) {
    const tile = new Tile();
    tile.element.tabIndex = 0;
    tile.element.addEventListener("click", () => open(tile.table));
    tile.element.addEventListener("keyup", ({ key }) => key === " " && open(tile.table));
    tile.element.addEventListener("keydown", (event) => {
      if (event.key === " " || event.key === "Enter") event.preventDefault();
      if (event.key === "Enter") open(tile.table);
    });
    tiles.set(name, tile);
    watcher.observe(tile.element);
  }
  return tiles.get(name);
}

function move(element, next) {
  const scrolled = [...element.querySelectorAll(".road")].map((road) => [road, road.scrollLeft]);
  floor.insertBefore(element, next);
  for (const [road, left] of scrolled) if (left) road.scrollLeft = left;
}

function drawSummary({ tables, broker, refused }) {
  const sum = (value) => tables.reduce((total, table) => total + value(table), 0);
  const [waiting, online, pace, coups] = [needy, (t) => t.online, (t) => t.pace, (t) => t.coups].map(sum);
  redraw($("#summary"), [waiting, online, tables.length, pace, coups], () => [
    figure(waiting === 1 ? "needs someone" : "need someone", waiting, waiting > 0 && "urgent"),
    figure("online", `${online} of ${tables.length}`),
    figure("coups an hour", number(pace)),
    figure("coups counted", number(coups)),
  ]);
  document.title = waiting ? `(${waiting}) Hall` : "Hall";
  document.body.classList.toggle("cut-off", !broker.connected);
  $("#simulated").hidden = !tables.some((table) => table.simulated);
  $("#broker").hidden = broker.connected;
  $("#broker").textContent = `Waiting for the broker at ${broker.address}${broker.text && `: ${broker.text}`}. What follows may be out of date.`;
  $("#foot").textContent = `Broker ${broker.address}${refused ? ` · ${number(refused)} unusable messages ignored` : ""}`;
}

function draw() {
  const sought = $("#find").value.trim().toLowerCase();
  const found = hall.tables.filter((table) =>
    [table.table, table.dealer, table.training?.trainee].some((name) => name?.toLowerCase().includes(sought)),
  );
  const wanted = new Set(found.map((table) => table.table));
  for (const [name, tile] of tiles) {
    if (wanted.has(name)) continue;
    watcher.unobserve(tile.element);
    tile.element.remove();
    tiles.delete(name);
  }
  // Only a tile that is out of place is moved, since moving one loses its focus.
  const order = found.map((table) => tileOf(table.table).element);
  let next = floor.firstElementChild;
  for (const element of order) {
    if (element === next) next = next.nextElementSibling;
    else move(element, next);
  }
  for (const table of found) tiles.get(table.table).show(table);
  const watched = dialog.open && hall.tables.find((table) => table.table === closeUp.table.table);
  if (watched) closeUp.show(watched);
  else dialog.close();
  $("#empty").hidden = found.length > 0;
  $("#empty").textContent = hall.tables.length
    ? "Nothing has that name."
    : "No table has been heard yet. Start each with: smartshoe run --table NAME --mqtt URL";
  drawSummary(hall);
  tick();
}

function tick() {
  const now = Date.now() / 1000 + ahead;
  for (const tile of [...tiles.values(), closeUp]) tile?.tick(now);
}

$("#find").addEventListener("input", () => hall && draw());
dialog.addEventListener("click", ({ target }) => target === dialog && dialog.close());
setInterval(tick, 1000);
request("/api/hall").then(({ time }) => (ahead = time - Date.now() / 1000), console.warn);
connect("/api/live", (state) => {
  hall = state;
  draw();
});
