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

function betsCall(view) {
  if (view.betting_open) return "Place your bets";
  if (view.next_is_no_bet) return "No bets on the next coup";
  if (view.no_bet && view.phase === "betting") return "No bets";
  return view.no_more_bets ? "No more bets" : "";
}

/** Under a result, what comes next. With no result on show the headline says it, and this only counts down. */
function comingUp(view) {
  if (view.stopped) return [];
  const closed = ["result", "final"].includes(view.phase);
  const call = (closed || view.step.includes("burn")) && betsCall(view);
  const counting = view.seconds_left !== null;
  return [
    (call || counting) &&
      h("p", { class: `bets ${view.betting_open ? "open" : ""}` }, call && t(call), counting && h("b", {}, view.seconds_left)),
    closed && view.unplaced > 0 && h("p", { class: "waiting" }, t("Cards waiting: {}", view.unplaced)),
  ];
}

const seats = ({ holder, player_cards_to }) =>
  [["Holds the shoe", holder], ["Player's cards", player_cards_to]].map(
    ([label, seat]) => seat && h("span", { class: "seat-role" }, h("small", {}, t(label)), t("Seat {}", seat)),
  );

function verdict(view) {
  const burning = view.burn_card && view.step.includes("burn");
  // These steps are the croupier's business; the players are told what they mean for them.
  const forPlayers = {
    "player-card": view.phase === "betting" || view.no_more_bets ? betsCall(view) : "",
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
  const [centre, next] = [h("div", { "aria-live": "polite" }), h("div", { class: "coming" })];
  const tally = h("div", { class: "counts" });
  const asks = h("div", { class: "ask" });
  const foot = h("footer", { class: "limits" });
  const roads = ROADS.map((kind) => ({ kind, road: h("div", { class: "road" }), label: h("figcaption") }));
  const board = h(
    "div",
    { class: "board" },
    top,
    h("div", { class: "coup felt" }, hands[0].element, h("div", { class: "verdict" }, centre, next), hands[1].element),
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
    const told = [view.step, view.headlines, view.reasons, betsCall(view), view.burn_card];
    redraw(centre, [told, language], () => verdict(view));
    put(next, comingUp(view));
    for (const { kind, road, label } of roads) {
      label.textContent = named(kind);
      drawRoad(road, kind, view.roads, language);
    }
    redraw(tally, [view.roads.counts, language], () => counts(view.roads));
    redraw(asks, [view.roads.ask, language], () => ask(view.roads));
    put(foot, seats(view), limits(view.limits));
  };
}
