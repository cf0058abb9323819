// The exact odds, and a simulated run closing in on them.

import { $, h, put, svg } from "/static/dom.js";
import { request } from "/static/live.js";
import { attempt, openPage } from "./common.js";

const SIDES = ["banker", "player", "tie"];
const [WIDTH, HEIGHT, TOP_PERCENT, FRAME_MS] = [900, 280, 70, 40];
let timer;

function draw(odds, shown) {
  const [first, last] = [odds.run[0].coups, odds.run.at(-1).coups];
  const x = (coups) => (WIDTH * Math.log(coups / first)) / Math.log(last / first);
  const y = (percent) => HEIGHT * (1 - Math.min(percent, TOP_PERCENT) / TOP_PERCENT);
  const across = (percent, kind) => svg("line", { class: kind, x1: 0, x2: WIDTH, y1: y(percent), y2: y(percent) });
  const run = odds.run.slice(0, shown);
  const tens = odds.run.map(({ coups }) => coups).filter((coups) => /^10+$/.test(coups));
  put(
    $("#run"),
    svg(
      "svg",
      { viewBox: `-50 -10 ${WIDTH + 90} ${HEIGHT + 40}`, role: "img", "aria-label": "The shares of wins as coups are dealt" },
      [0, 20, 40, 60].map((percent) => [across(percent, "grid"), svg("text", { x: -28, y: y(percent) + 5 }, `${percent}%`)]),
      tens.map((coups) => svg("text", { x: x(coups), y: HEIGHT + 24 }, coups.toLocaleString("en"))),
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
  if (shown < odds.run.length) timer = setTimeout(draw, FRAME_MS, odds, shown + 1);
}

async function deal() {
  $("#again").disabled = true;
  await attempt(async () => {
    const odds = await request("/api/school/odds");
    clearTimeout(timer);
    put($("#why"), h("h2", {}, `Why ${odds.names.banker} pays commission`), odds.why.map((line) => h("p", {}, line)));
    draw(odds, matchMedia("(prefers-reduced-motion)").matches ? odds.run.length : 1);
  });
  $("#again").disabled = false;
}

$("#again").onclick = deal;
await attempt(openPage);
deal();
