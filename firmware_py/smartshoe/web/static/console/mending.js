// Asking how a card is to be mended, at the console and in dealing practice.

import { h } from "../dom.js";
import { placeName, t } from "../words.js";
import { ask, button, cardPad } from "./sheets.js";

export async function askMending(place) {
  const mending = await ask(t("Correct {}", placeName(place)), (done) => [
    cardPad((card) => done({ action: "correct", card })),
    h(
      "div",
      { class: "row" },
      button(t("Take it out"), () => done({ action: "remove" })),
      button(t("Insert a card before it"), () => done({ action: "insert" })),
    ),
  ]);
  if (mending?.action !== "insert") return mending && { ...mending, place };
  const card = await ask(t("Insert before {}", placeName(place)), cardPad);
  return card && { ...mending, card, place };
}

export async function askTwoCards() {
  const first = await ask(t("First card"), cardPad);
  const second = first && (await ask(t("Second card"), cardPad));
  return second && [first, second];
}
