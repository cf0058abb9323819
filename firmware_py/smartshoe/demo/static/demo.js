// The presenter's page.

import { createBoard } from "/static/board.js";
import { $, h, put, redraw } from "/static/dom.js";
import { connect } from "/static/live.js";
import { speak, speechSwitch } from "/static/speech.js";
import { inTerms } from "/static/words.js";
import { blankCamera, namesOf, replay } from "./camera.js";
import { call, offer, pin } from "./presenter.js";
import { alertToAnswer, callOf, story } from "./story.js";

const DOUBLE_TAP_MS = 400;
const RETRY_MS = 1000;
const LAMPS = {
  player_draws: "Player draws",
  player_wins: "Player wins",
  tie: "Tie",
  banker_wins: "Banker wins",
  banker_draws: "Banker draws",
  error: "Error",
};

const showBoard = createBoard($("#screen"));
let state = null;

function showLock(error) {
  const locked = !pin();
  if (locked !== !$("#unlock").hidden) put($("#notice"));
  $("#unlock").hidden = !locked;
  $("#console-link").hash = locked ? "" : `pin=${pin()}`;
  if (!locked) return;
  blankCamera("Unlock the page to see the camera");
  put($("#felt"));
  if (error?.message) $("#notice").textContent = error.message;
}

/**
 * Keep a part of the page that is behind the PIN up to date. The function that this returns takes what
 * that part depends on, and fetches it whenever that changes, until it gets an answer.
 */
function behindThePin(path, show) {
  let wanted, asked = 0;
  async function ask(mine) {
    if (mine !== asked) return;
    try {
      const answer = await call(path);
      showLock();
      if (mine === asked) show(answer);
    } catch (error) {
      showLock(error);
      if (error.status !== 401 || pin()) setTimeout(ask, RETRY_MS, mine);
    }
  }
  return (...now) => {
    if (wanted !== (wanted = JSON.stringify(now))) ask(++asked);
  };
}

const followPass = behindThePin("/api/demo/pass", replay);
const followFelt = behindThePin("/api/demo/felt", ({ cards }) => {
  const truth = cards?.length ? `Key in ${namesOf(cards)}.` : "Key in no card.";
  $("#felt").textContent = cards ? truth : "";
});

let offers = 0;

function catchUp() {
  if (!state) return;
  followPass(offers, state.run, state.passes);
  followFelt(offers, state.run, state.view.alerts);
}

function unlock(text) {
  offer(text);
  offers++;
  catchUp();
}

let said; // the last call; until the page has shown a state, undefined

/** A call that was on show before the page opened, or that an alert hid for a while, is not made again. */
function announce({ run, view, pace }) {
  const words = callOf(view, pace === "fast");
  const key = words && JSON.stringify([run, view.shoe, view.number, view.call]);
  if (words && said !== undefined && key !== said) speak(...words);
  said = key ?? said ?? null;
}

function showControls({ view, paused, pace, staged }) {
  for (const button of document.querySelectorAll("#pace button")) {
    button.setAttribute("aria-pressed", button.dataset.control === pace);
  }
  for (const button of document.querySelectorAll("#stage button")) {
    const { trouble } = button.dataset;
    button.setAttribute("aria-pressed", trouble in staged);
    button.dataset.control = trouble in staged ? `cancel-${trouble}` : trouble;
  }
  $("#pause").dataset.control = paused ? "play" : "pause";
  $("#pause").textContent = paused ? "Play" : "Pause";
  const move = view.shoe_ended ? "New shoe" : view.step === "show" && staged.overdraw !== "" ? "Show" : "Next card";
  $("#step").textContent = alertToAnswer(view) ? "Answer it" : move;
}

function show(newest) {
  const { view, lamps, display } = (state = newest);
  showBoard(view);
  redraw($("#lamps"), [lamps, view.language], () =>
    Object.entries(LAMPS).map(([name, label]) =>
      h("span", { class: `lamp ${name.split("_")[0]} ${lamps[name] ? "lit" : ""}`, "data-lamp": name }, inTerms(label)),
    ),
  );
  put($("#display"), display.map((line) => h("div", {}, line.padEnd(20))));
  showControls(state);
  $("#story").textContent = story(state);
  announce(state);
  catchUp();
}

// Presses go one at a time, so that one which is sent again cannot overtake a later one.
let pressing = Promise.resolve();

async function press(control, label) {
  try {
    await call("/api/demo/control", { control, id: String(Math.random()) });
    put($("#notice"));
  } catch (error) {
    if (error.status === 401) showLock(error);
    else $("#notice").textContent = `${error.message} If "${label}" has had no effect, press it again.`;
  }
}

let lastTap = {};
$("#demo > footer").addEventListener("click", ({ target, timeStamp }) => {
  const [{ control }, label] = [target.dataset, target.textContent];
  if (!control || (target === lastTap.target && timeStamp - lastTap.timeStamp < DOUBLE_TAP_MS)) return;
  lastTap = { target, timeStamp };
  pressing = pressing.then(() => press(control, label));
});

$("#unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  put($("#notice"));
  unlock($("#unlock input").value);
  event.target.reset();
});

// A link that is pasted into this tab changes only the fragment, and does not load the page again.
function takeLink() {
  if (location.hash.startsWith("#pin=")) unlock(location.hash);
  history.replaceState(null, "", location.pathname + location.search);
}
addEventListener("hashchange", takeLink);

$("#pace").after(speechSwitch());
takeLink();
connect("/api/demo/live", show);
