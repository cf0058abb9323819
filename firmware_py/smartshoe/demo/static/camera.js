// The simulated camera's panel: the last pass replayed, and what the reader made of it.

import { cardName, drawCard } from "/static/cards.js";
import { $, h, put } from "/static/dom.js";

const STILLS = 5;
const source = (frame) => `data:image/jpeg;base64,${frame}`;
let playing = 0;

export const namesOf = (cards) => cards.map((card) => `the ${cardName(card)}`).join(", then ");

function reading({ secret, trouble, dealt, read, reason, outcome }) {
  const say = (card, headline, detail) => [drawCard(card), h("p", {}, h("b", { class: outcome }, headline), detail)];
  const blanked = "The table may not see its face, so it is shown blank.";
  if (trouble === "pushback" && outcome === "right") return say(null, "Pushed back", blanked);
  if (secret) return say(null, "Kept secret", blanked);
  if (!dealt.length) return say(null, "The cut card", "It takes no place in a hand.");
  const truth = `${dealt.length > 1 ? "They were" : "It was"} ${namesOf(dealt)}.`;
  if (outcome === "unsure") return say("?", "Not sure", `${reason ? `${reason[0].toUpperCase()}${reason.slice(1)}. ` : ""}${truth}`);
  if (outcome === "wrong") return say(read ?? "?", "Misread", truth);
  return say(dealt[0], `Read: ${cardName(read ?? dealt[0])}`, "Matches the card dealt.");
}

/** Show no pass, but these words. */
export function blankCamera(words) {
  playing++;
  $("#film").hidden = true;
  $("#blank").textContent = words;
  for (const part of ["#stills", "#reading", "#tally"]) put($(part));
}

export async function replay(pass) {
  const { film, best, seconds, tally } = pass;
  if (!film.length) return blankCamera("No card has been drawn yet");
  const mine = ++playing;
  $("#film").hidden = false;
  for (const part of ["#blank", "#reading"]) put($(part));
  for (const frame of film) {
    $("#film").src = source(frame);
    await new Promise((resolve) => setTimeout(resolve, (1000 * seconds) / film.length));
    if (mine !== playing) return;
  }
  $("#film").src = source(best);
  const still = (_, n) => h("img", { src: source(film[Math.floor(((n + 0.5) * film.length) / STILLS)]), alt: "" });
  put($("#stills"), Array.from({ length: STILLS }, still));
  put($("#reading"), reading(pass));
  $("#tally").textContent = `So far: ${tally.right} right, ${tally.unsure} unsure, ${tally.wrong} wrong`;
}
