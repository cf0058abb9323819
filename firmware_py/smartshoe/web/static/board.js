// The scoreboard, drawn in any box. Its sizes are in ems, so it scales with the box.

import { drawCard } from "./cards.js";
import { badges, createHand, sideOf } from "./coup.js";
import { h, put, redraw } from "./dom.js";
import { drawMark, drawRoad } from "./roads.js";
import { follow, inTerms, language, money, named, t } from "./words.js";

const DERIVED = ["big_eye_boy", "small_road", "cockroach_pig"];
const ROADS = ["bead_plate", "big_road", ...DERIVED];

function heading(view) {
  const figure = (label, value) => h("span", { class: "figure" }, h("small", {}, t(label)), value);
  return [
    h("h1", {}, language === "punto" ? "Punto Banco" : t("Baccarat")),
    h("span", { class: "badges" }, badges(view)),
    h("span", { class: "name" }, view.table),
    figure("Shoe", view.shoe),
    figure("Coup", view.number),
  ];
}

function verdict(view) {
  const burning = view.burn_card && view.step.includes("burn");
  // These steps are the croupier's business; the players are told what they mean for them.
  const forPlayers = {
    "player-card": view.betting_open && !view.no_bet && "Place your bets",
    "burn-card": "New shoe",
    "end-burn": "New shoe",
    show: "Cards are dealt",
    stopped: "One moment, please",
  }[view.step];
  let lines = language === "zh" ? [] : view.reasons.map(inTerms);
  if (view.stopped) lines = [view.headlines[language]];
  return h(
    "div",
    { class: `words ${forPlayers ? "" : sideOf(view.step)} ${view.winner ? "result" : ""} ${view.step}` },
    burning && drawCard(view.burn_card),
    h("strong", {}, forPlayers ? t(forPlayers) : view.headlines[language].replace(/ (\d)-(\d)$/, "")),
    view.winner && !view.stopped && h("span", { class: "score" }, view.headlines[language].slice(-3).replace("-", " – ")),
    h("p", {}, lines.map((line) => h("span", {}, line))),
  );
}

function counts({ counts }) {
  const row = (mark, name) =>
    h("div", { "data-count": name }, mark, h("span", {}, named(name)), h("b", {}, counts[name]));
  const bead = (winner) => drawMark("bead_plate", { winner }, language);
  const pair = (side) => h("span", { class: `pair-key ${side}` });
  return [
    ["banker", "player", "tie"].map((winner) => row(bead(winner), winner)),
    row(pair("banker"), "banker_pair"),
    row(pair("player"), "player_pair"),
    row(h("span", { class: "natural-key" }, "8·9"), "natural"),
  ];
}

const ask = ({ ask }) => [
  h("h3", { class: "label" }, t("If next")),
  ["banker", "player"].map((side) =>
    h(
      "div",
      { "data-ask": side },
      drawMark("bead_plate", { winner: side }, language),
      [...ask[side]].map((colour, i) => drawMark(DERIVED[i], colour !== "-" && { colour })),
    ),
  ),
];

function limits({ minimum, maximum, side_minimum, side_maximum }) {
  const range = (label, least, most) =>
    (least || most) &&
    h(
      "span",
      {},
      h("small", {}, t(label)),
      least && most ? `${money(least)} – ${money(most)}` : t(least ? "from {}" : "up to {}", money(least ?? most)),
    );
  return [range("Table limits", minimum, maximum), range("Side bets", side_minimum, side_maximum)];
}

/** Fill `box` with a scoreboard. Returns the function that shows a view on it. */
export function createBoard(box) {
  const top = h("header", { class: "top" });
  const hands = [createHand("player"), createHand("banker")];
  const centre = h("div", { class: "verdict", "aria-live": "polite" });
  const tally = h("div", { class: "counts" });
  const asks = h("div", { class: "ask" });
  const foot = h("footer", { class: "limits" });
  const roads = ROADS.map((kind) => ({ kind, road: h("div", { class: "road" }), label: h("figcaption") }));
  const board = h(
    "div",
    { class: "board" },
    top,
    h("div", { class: "coup felt" }, hands[0].element, centre, hands[1].element),
    roads.map(({ kind, road, label }) => h("figure", { class: kind }, road, label)),
    h("div", { class: "summary" }, tally, asks),
    foot,
  );
  put(box, board);
  new ResizeObserver(() => {
    const [width, height] = [box.clientWidth, box.clientHeight];
    board.classList.toggle("tall", height > width);
    const [across, down] = height > width ? [45, 80] : [80, 45];
    board.style.fontSize = `${Math.min(width / across, height / down)}px`;
  }).observe(box);

  return (view) => {
    follow(view.language);
    put(top, heading(view));
    hands.forEach((hand) => hand.update(view));
    const told = [view.step, view.headlines, view.reasons, view.betting_open, view.no_bet, view.burn_card];
    redraw(centre, [told, language], () => verdict(view));
    for (const { kind, road, label } of roads) {
      label.textContent = named(kind);
      drawRoad(road, kind, view.roads, language);
    }
    redraw(tally, [view.roads.counts, language], () => counts(view.roads));
    redraw(asks, [view.roads.ask, language], () => ask(view.roads));
    put(foot, limits(view.limits));
  };
}
