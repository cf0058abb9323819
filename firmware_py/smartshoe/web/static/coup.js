// The coup as the scoreboard and the console both show it.

import { drawCard } from "./cards.js";
import { h, redraw } from "./dom.js";
import { language, named, t } from "./words.js";

/** The side that a step concerns, as a class name. */
export const sideOf = (step) => step.match(/^(player|banker|tie)/)?.[1] ?? "";

export const badges = (view) =>
  [
    view.mode === "training" && ["Training", "loud"],
    view.simulated && ["Simulated", ""],
    view.no_bet && ["No bets", "loud"],
    view.next_is_no_bet && ["No bets on the next coup", "loud"],
    view.next_is_last && ["Next coup is the last", "loud"],
    view.shoe_ended && ["End of shoe", "loud"],
    !view.shoe_ended && (view.last_coup ? ["Last coup", "loud"] : view.cut_card_out && !view.next_is_last && ["Cut card out", ""]),
  ]
    .filter(Boolean)
    .map(([text, kind]) => h("span", { class: `badge ${kind}` }, t(text)));

/** One hand, with three places for cards. Returns its element and the function that updates it. */
export function createHand(side) {
  const title = h("header");
  const places = [1, 2, 3].map((n) => h("div", { class: "place", "data-place": side[0].toUpperCase() + n }));
  const element = h("section", {}, title, h("div", { class: "places" }, places));

  function update(view) {
    const { cards, total } = view[side];
    const won = view.winner === side;
    const mood = won ? "won" : view.winner && view.winner !== "tie" ? "beaten" : "";
    element.className = `hand ${side} ${mood}`;
    const natural = cards.length === 2 && total >= 8;
    redraw(title, [total, cards.length, won, language], () => [
      h("h2", {}, named(side)),
      h("span", { class: "marks" }, won && h("b", {}, t("Wins")), natural && h("i", {}, t("Natural"))),
      h("span", { class: "total" }, cards.length && total !== null ? total : ""),
    ]);
    const due = view.step === `${side}-card` || view.step === `${side}-draws`;
    places.forEach((place, i) => {
      place.classList.toggle("due", due && i === cards.length);
      redraw(place, cards.slice(i, i + 1), () => i < cards.length && drawCard(cards[i]));
    });
  }
  return { element, update };
}
