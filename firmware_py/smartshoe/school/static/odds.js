// The exact odds, and a simulated run closing in on them.

import { $, h, put, svg } from "/static/dom.js";
import { attempt, openPage, pause, persist } from "./common.js";

const SIDES = ["banker", "player", "tie"];
const [WIDTH, HEIGHT, TOP_PERCENT, FRAME_MS] = [900, 280, 70, 40];
const [FIRST, LAST] = [10, 100_000];
let runs = 0;

function draw(odds, run) {
  const x = (coups) => (WIDTH * Math.log(coups / FIRST)) / Math.log(LAST / FIRST);
  const y = (percent) => HEIGHT * (1 - Math.min(percent, TOP_PERCENT) / TOP_PERCENT);
  const across = (percent, kind) => svg("line", { class: kind, x1: 0, x2: WIDTH, y1: y(percent), y2: y(percent) });
  put(
    $("#run"),
    svg(
      "svg",
      { viewBox: `-50 -10 ${WIDTH + 90} ${HEIGHT + 40}`, role: "img", "aria-label": "The shares of wins as coups are dealt" },
      [0, 20, 40, 60].map((percent) => [across(percent, "grid"), svg("text", { x: -28, y: y(percent) + 5 }, `${percent}%`)]),
      [10, 100, 1000, 10_000, 100_000].map((coups) => svg("text", { x: x(coups), y: HEIGHT + 24 }, coups.toLocaleString("en"))),
      SIDES.map((side) => [
        across(odds.percent[side], `exact ${side}`),
        svg("polyline", { class: side, points: run.map((at) => `${x(at.coups)},${y(at.percent[side])}`).join(" ") }),
      ]),
    ),
  );
  const now = run.at(-1);
  put($("#dealt"), `${now.coups.toLocaleString("en")} coups from ${odds.decks} decks`);
  const share = (side) =>
    h(
      "section",
      { class: `panel ${side}` },
      h("h2", {}, odds.names[side]),
      h("strong", {}, `${odds.percent[side].toFixed(2)}%`),
      h("span", { class: "muted" }, `exact; ${now.percent[side].toFixed(2)}% in this run`),
    );
  put($("#shares"), SIDES.map(share));
}

/** The device deals; the page counts, and plots a point each time the run has grown by a twentieth. */
async function deal() {
  const mine = ++runs;
  const odds = await persist("/api/school/odds");
  put($("#why"), h("h2", {}, odds.heading), odds.why.map((line) => h("p", {}, line)));
  const wins = { b: 0, p: 0, t: 0 };
  const run = [];
  let [coups, next] = [0, FIRST];
  while (coups < LAST) {
    for (const letter of (await persist("/api/school/run")).results) {
      wins[letter] += 1;
      if (++coups !== next) continue;
      if (mine !== runs) return;
      next = Math.min(LAST, Math.ceil(coups * 1.05));
      run.push({ coups, percent: Object.fromEntries(SIDES.map((side) => [side, (100 * wins[side[0]]) / coups])) });
      draw(odds, run);
      await pause(FRAME_MS);
    }
  }
}

$("#again").onclick = () => attempt(deal);
await attempt(openPage);
attempt(deal);
