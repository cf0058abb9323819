// Drawing the roads that the device has laid out. Every colour also has its own letter or shape.

import { put, svg } from "./dom.js";

const ROWS = 6;
const CELL = 20;
const LETTERS = { player: "P", banker: "B", tie: "T" };
const CHINESE = { player: "闲", banker: "庄", tie: "和" };

const letter = (winner, language) => svg("text", { y: 0.4 }, (language === "zh" ? CHINESE : LETTERS)[winner]);

const pairDots = (cell) => [
  cell.banker_pair && svg("circle", { class: "pair banker", cx: -6.3, cy: -6.3, r: 2.8 }),
  cell.player_pair && svg("circle", { class: "pair player", cx: 6.3, cy: 6.3, r: 2.8 }),
];

const tieStroke = (ties) => [
  ties > 0 && svg("path", { class: "tie-stroke", d: "M-8 8L-3.6 3.6M3.6-3.6L8-8" }),
  ties > 1 && svg("g", { class: "ties", transform: "translate(5.8 -5.8)" }, svg("circle", { r: 4 }), svg("text", {}, ties)),
];

const derived = (red, blue) => (cell) =>
  svg("g", { class: cell.colour === "r" ? "banker" : "player" }, cell.colour === "r" ? red() : blue());

const MARKS = {
  bead_plate: (cell, language) =>
    svg("g", { class: `bead ${cell.winner}` }, svg("circle", { r: 8.8 }), letter(cell.winner, language), pairDots(cell)),
  big_road: (cell, language) =>
    svg(
      "g",
      { class: `win ${cell.winner ?? "tie"}` },
      cell.winner && [svg("circle", { class: "ring", r: 7.3 }), letter(cell.winner, language)],
      cell.winner ? tieStroke(cell.ties) : [tieStroke(1), svg("text", {}, cell.ties)],
      pairDots(cell),
    ),
  big_eye_boy: derived(
    () => svg("circle", { class: "hollow", r: 6.6 }),
    () => svg("rect", { class: "hollow", x: -6, y: -6, width: 12, height: 12, rx: 1 }),
  ),
  small_road: derived(
    () => svg("circle", { class: "solid", r: 8 }),
    () => svg("rect", { class: "solid", x: -7, y: -7, width: 14, height: 14, rx: 1 }),
  ),
  cockroach_pig: derived(
    () => svg("path", { class: "hollow", d: "M-6 6L6-6" }),
    () => svg("path", { class: "hollow", d: "M-6-6L6 6" }),
  ),
};

/** One mark by itself, for a legend or an ask road; an empty space if there is no `cell`. */
export const drawMark = (kind, cell, language) =>
  svg("svg", { class: "mark", viewBox: "-10 -10 20 20" }, cell && MARKS[kind](cell, language));

function cellsOf(kind, roads) {
  if (kind === "big_road" && roads.leading_ties) {
    const [banker_pair, player_pair] = ["banker_pair", "player_pair"].map((pair) => roads.bead_plate.some((tie) => tie[pair]));
    return [{ column: 0, row: 0, ties: roads.leading_ties, banker_pair, player_pair }];
  }
  return roads.cells?.[kind] ?? roads[kind];
}

const shown = new WeakMap();
const resized = new ResizeObserver((entries) => entries.forEach(({ target }) => paint(target)));

function paint(box) {
  const { kind, cells, language } = shown.get(box);
  if (!box.clientHeight) return;
  const fit = Math.max(1, Math.round((box.clientWidth / box.clientHeight) * ROWS));
  const columns = Math.max(fit, ...cells.map((cell) => cell.column + 2));
  const [width, height] = [columns * CELL, ROWS * CELL];
  let lines = "";
  for (let x = CELL; x < width; x += CELL) lines += `M${x} 0V${height}`;
  for (let y = CELL; y < height; y += CELL) lines += `M0 ${y}H${width}`;
  const marks = cells.map((cell) => {
    const mark = MARKS[kind](cell, language);
    mark.setAttribute("transform", `translate(${(cell.column + 0.5) * CELL} ${(cell.row + 0.5) * CELL})`);
    mark.dataset.at = `${cell.column},${cell.row}`;
    return mark;
  });
  const size = { width: `${(100 * columns) / fit}%`, viewBox: `0 0 ${width} ${height}`, preserveAspectRatio: "none" };
  put(box, svg("svg", size, svg("path", { class: "grid", d: lines }), marks));
  // A long shoe scrolls, but never so far after a dragon's tail that the newest mark is lost.
  const newest = cells[cells.length - 1]?.column ?? 0;
  const first = Math.min(columns - fit, Math.max(0, newest - 1));
  const cellWidth = box.clientWidth / fit;
  box.scrollLeft = first * cellWidth;
  // A caption in the bottom right corner gives way to the marks.
  const caption = box.nextElementSibling;
  if (caption?.tagName !== "FIGCAPTION") return;
  const clear = first + fit - caption.offsetWidth / cellWidth - 1.5;
  caption.classList.toggle("covered", cells.some((cell) => cell.row === ROWS - 1 && cell.column > clear));
}

/**
 * Draw a road in `box`, an element of class "road" with a height. `kind` is bead_plate, big_road,
 * big_eye_boy, small_road or cockroach_pig; `roads` is the view's.
 */
export function drawRoad(box, kind, roads, language = "en") {
  const road = { kind, cells: cellsOf(kind, roads), language };
  if (JSON.stringify(road) === JSON.stringify(shown.get(box))) return;
  shown.set(box, road);
  resized.observe(box);
  paint(box);
}
