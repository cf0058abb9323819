// What the presenter is told is happening, and what is said aloud.

import { inTerms, language } from "/static/words.js";

const COMING = {
  smudge: ["The smudged card", "The next card will be smudged."],
  pushback: ["The push-back", "The next card will be pushed back into the shoe."],
  pair: ["The double draw", "The next two cards will come out together."],
  overdraw: ["The overdraw", "The croupier will now draw one card too many."],
  unshuffled: ["The unshuffled pack", "The next cards will come in the maker's order."],
};
const ALERTS = {
  unreadable: "The reader does not guess: play stops until what left the shoe is keyed in.",
  pushback: "A card went back into the shoe. It is not dealt, the croupier is warned, and play need not stop.",
  overdraw: "One card too many. No result is given until a supervisor clears it; the card then opens a no-bet coup.",
  unshuffled: "The cards are coming in sequence, so the next could be foretold. The coup is voided and the shoe ends.",
};
const SUPERVISED = ["overdraw", "unshuffled"];
const IN_ORDER = "The cards are now in the maker's order. The table needs six of them to be sure.";

/** The alert that the simulated croupier will answer next. */
export const alertToAnswer = ({ alerts }) => alerts.find(({ stops, kind }) => stops || kind === "pushback");

function happening({ view, paused, in_order }) {
  const alert = alertToAnswer(view);
  if (!alert) return in_order && !view.shoe_ended && !view.step.includes("burn") ? [IN_ORDER] : [];
  const pin = SUPERVISED.includes(alert.kind) ? " with the supervisor's PIN that the demo printed" : "";
  const next = paused ? `Answer it on the console${pin}, or press Answer it.` : "The simulated croupier will see to it.";
  return [ALERTS[alert.kind] ?? inTerms(alert.advice), next];
}

function coming({ staged, paused }) {
  const lines = Object.entries(staged).map(([trouble, wait]) =>
    wait ? `${COMING[trouble][0]} is waiting for ${wait}.` : COMING[trouble][1],
  );
  if (!lines.length) return [];
  return [...lines, ...(paused ? ["Dealing is paused."] : []), "To cancel, press its button again."];
}

export const story = (state) => [...happening(state), ...coming(state)].join(" ");

/** The words for the hit or the result on show, and their language; else null. A view holds no hidden card. */
export function callOf(view, briefly) {
  if (!view.call && view.step !== "void") return null;
  if (language === "zh") return [view.headlines.zh.replace("-", "比"), "zh-CN"];
  const call = inTerms(view.call || "The coup is void.");
  return [briefly ? call.split(". ").at(-1) : call, "en"];
}
