// Playing cards as SVG. Suits are paths, because fonts draw their signs unevenly or as emoji.

import { svg } from "./dom.js";

export const RANKS = [..."A23456789TJQK"];
export const SUITS = { S: "spades", H: "hearts", D: "diamonds", C: "clubs" };

// Each fills a box from -10 to 10.
const STEM = "M-.8 3Q-1 8-4 10H4Q1 8 .8 3Z";
const SHAPES = {
  S: `M0-10C3-5.5 9-2.5 9 2.5C9 7.5 2.5 8.5 0 4C-2.5 8.5-9 7.5-9 2.5C-9-2.5-3-5.5 0-10Z${STEM}`,
  H: "M0 10C-3 5-9.5 1-9.5-4.5C-9.5-10.5-1.5-11 0-5C1.5-11 9.5-10.5 9.5-4.5C9.5 1 3 5 0 10Z",
  D: "M0-10Q3.5-4.5 8 0Q3.5 4.5 0 10Q-3.5 4.5-8 0Q-3.5-4.5 0-10Z",
  C: `M-2.5-1.5A4.6 4.6 0 1 1 2.5-1.5A4.6 4.6 0 1 1 .8 4H-.8A4.6 4.6 0 1 1-2.5-1.5Z${STEM}`,
};
const CROWNS = {
  J: "M-7 5L-8-3L-3 1L0-5L3 1L8-3L7 5Z",
  Q: "M-7 5L-9-4L-5 0L-4-6L-1.5-1L0-7L1.5-1L4-6L5 0L9-4L7 5Z",
  K: "M-7 5L-9-4L-4 0L-1-4V-6H-2.5V-7.5H-1V-9H1V-7.5H2.5V-6H1V-4L4 0L9-4L7 5Z",
};

export const rankName = (rank) => (rank === "T" ? "10" : rank);
export const isRed = (suit) => suit === "H" || suit === "D";

const shape = (d, x, y, size, more = {}) =>
  svg("path", { d, transform: `translate(${x} ${y}) scale(${size / 20})`, ...more });
const pip = (suit, x, y, size) => suit in SHAPES && shape(SHAPES[suit], x, y, size);

export const suitSign = (suit) =>
  svg("svg", { class: `suit ${isRed(suit) ? "red" : ""}`, viewBox: "-11 -11 22 22" }, pip(suit, 0, 0, 20));

export function cardName(code) {
  if (code === null) return "face down";
  if (code === "?") return "not read";
  return code[1] in SUITS ? `${rankName(code[0])} of ${SUITS[code[1]]}` : rankName(code[0]);
}

// One large rank and one large suit: from across a table, pips and a second index only confuse.
const face = ([rank, suit]) => [
  svg("rect", { class: "rule", x: 3, y: 3, width: 57, height: 82, rx: 2.5 }),
  svg("text", { x: 7, y: 36, "letter-spacing": -2 }, rankName(rank)),
  rank in CROWNS && shape(CROWNS[rank], 47, 19, 19, { class: "crown" }),
  pip(suit, 38, 62, 35),
];

const back = () => [
  svg("rect", { class: "field", x: 3.5, y: 3.5, width: 56, height: 81, rx: 2.5 }),
  svg("rect", { class: "trim", x: 7, y: 7, width: 49, height: 74, rx: 1.5 }),
  [60, 42, 24].map((size) => shape(SHAPES.D, 31.5, 44, size, { class: "trim" })),
];

/** A card: "7D", "7?" (suit unknown), "?" (not read) or null (face down). Size it by its CSS width. */
export function drawCard(code) {
  const kind = code === null ? "back" : code === "?" ? "unread" : isRed(code[1]) ? "red" : "black";
  return svg(
    "svg",
    { class: `card ${kind}`, viewBox: "0 0 63 88", role: "img", "aria-label": cardName(code), "data-card": code },
    svg("rect", { class: "stock", width: 63, height: 88, rx: 4.5 }),
    code === null ? back() : code === "?" ? svg("text", { x: 31.5, y: 61 }, "?") : face(code),
  );
}
