// The presenter's page.

import { createBoard } from "/static/board.js";
import { cardName, drawCard } from "/static/cards.js";
import { $, h, put, redraw } from "/static/dom.js";
import { connect, request } from "/static/live.js";

const FRAME_MS = 32;
const DOUBLE_TAP_MS = 250;
const LAMPS = {
  player_draws: "Player draws",
  player_wins: "Player wins",
  tie: "Tie",
  banker_wins: "Banker wins",
  banker_draws: "Banker draws",
  error: "Error",
};
const COMING = {
  smudge: "The next card will be smudged.",
  overdraw: "The croupier will draw one card too many, once this coup is complete.",
  unshuffled: "The next cards will come in the maker's order.",
};
const ANSWERS = {
  unreadable: "The reader is not sure, so it does not guess: play stops until the card is keyed in.",
  overdraw: "One card too many. No result is given until a supervisor clears it; the card then opens the next coup.",
  unshuffled: "The cards are coming in sequence, so the next could be foretold. The coup is voided and the shoe ends.",
};

const showBoard = createBoard($("#screen"));
let token = sessionStorage.getItem("token");
let passes = null;
let playing = 0;

async function call(path, body) {
  try {
    return await request(path, body, { Authorization: `Bearer ${token}` });
  } catch (error) {
    if (error.status === 401) $("#unlock").hidden = false;
    else $("#story").textContent = error.message;
    return null;
  }
}

async function unlock(pin) {
  try {
    ({ token } = await request("/api/unlock", { pin }));
  } catch (error) {
    $("#unlock").hidden = false;
    $("#unlock label").firstChild.textContent = `${error.message} `;
    return;
  }
  sessionStorage.setItem("token", token);
  $("#unlock").hidden = true;
  $("#console-link").hash = `pin=${pin}`;
  showPass();
}

function reading({ secret, dealt, read, reason, outcome, frames }) {
  const say = (card, headline, detail) => [drawCard(card), h("p", {}, h("b", { class: outcome }, headline), detail)];
  if (secret) return say(null, "Kept secret", "The table may not see this card.");
  if (!outcome) return [];
  if (!dealt) return say(null, "The cut card", "It takes no place in a hand.");
  if (outcome === "unsure") return say("?", "Not sure", reason || "It will not guess.");
  if (outcome === "wrong") return say(read ?? "?", "Misread", `The card dealt was the ${cardName(dealt)}.`);
  return say(read, `Read: ${cardName(read)}`, `Matches the card dealt · ${frames} frames`);
}

async function showPass() {
  const mine = ++playing;
  const pass = await call("/api/demo/pass");
  if (!pass || mine !== playing) return;
  $("#film").hidden = !pass.film.length;
  $("#blank").textContent = pass.secret ? "Picture withheld" : "";
  put($("#reading"));
  for (const frame of pass.film) {
    $("#film").src = `data:image/jpeg;base64,${frame}`;
    await new Promise((resolve) => setTimeout(resolve, FRAME_MS));
    if (mine !== playing) return;
  }
  put($("#reading"), reading(pass));
  const { right, unsure, wrong } = pass.tally;
  $("#tally").textContent = `So far: ${right} right, ${unsure} unsure, ${wrong} wrong`;
}

function story({ view, staged, paused }) {
  if (!view.stopped) return staged.map((mishap) => COMING[mishap]).join(" ");
  const next = paused ? "Answer it on the console, or press Answer it." : "The simulated croupier will see to it.";
  return `${ANSWERS[view.alerts[0].kind] ?? view.alerts[0].advice} ${next}`;
}

function show(state) {
  const { view, lamps, display, paused, pace, staged } = state;
  showBoard(view);
  redraw($("#lamps"), lamps, () =>
    Object.entries(LAMPS).map(([name, label]) =>
      h("span", { class: `lamp ${name.split("_")[0]} ${lamps[name] ? "lit" : ""}`, "data-lamp": name }, label),
    ),
  );
  put($("#display"), display.map((line) => h("div", {}, line.padEnd(20))));
  for (const button of document.querySelectorAll("footer .label ~ button")) {
    button.setAttribute("aria-pressed", [pace, ...staged].includes(button.dataset.control));
  }
  $("#pause").dataset.control = paused ? "play" : "pause";
  $("#pause").textContent = paused ? "Play" : "Pause";
  const move = view.shoe_ended ? "New shoe" : view.step === "show" ? "Show" : "Next card";
  $("#step").textContent = view.stopped ? "Answer it" : move;
  $("#story").textContent = story(state);
  if (state.passes !== passes && $("#unlock").hidden) showPass();
  passes = state.passes;
}

let lastTap = {};
$("#demo > footer").addEventListener("click", ({ target, timeStamp }) => {
  if (target === lastTap.target && timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS) return;
  lastTap = { target, timeStamp };
  if (target.dataset.control) call("/api/demo/control", { control: target.dataset.control });
});
$("#unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  unlock($("#unlock input").value);
  event.target.reset();
});

const offered = new URLSearchParams(location.hash.slice(1)).get("pin");
history.replaceState(null, "", location.pathname + location.search);
(offered ? unlock(offered) : Promise.resolve()).then(() => connect("/api/demo/live", show));
