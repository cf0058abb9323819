// Dealing practice with real cards: the hands, the lesson's words, the trainee's calls and the camera's preview.

import { RANKS, drawCard, rankName } from "/static/cards.js";
import { askMending, askTwoCards } from "/static/console/mending.js";
import { ask, button, cardPad, choice, confirm } from "/static/console/sheets.js";
import { $, h, put, redraw } from "/static/dom.js";
import { connect, request } from "/static/live.js";
import { speak, speechSwitch } from "/static/speech.js";
import { follow, inTerms, placeName } from "/static/words.js";
import { DOUBLE_TAP_MS, attempt, drawHand, onKey, openPage, pause, persist, tell } from "./common.js";
import { offerNames, signIn } from "./who.js";

const PREVIEW_MS = 120;
const NO_CAMERA_MS = 2000;
const READING_MS = 6000; // a refusal stays for so long, though the lesson moves on
const OPENING = ["P1", "B1", "P2", "B2"];
const KEYS = { s: '[data-act="stand"]', p: '[data-winner="player"]', b: '[data-winner="banker"]', t: '[data-winner="tie"]', u: '[data-act="undo"]' };
const form = $("#lesson-form");
let view, spoken;
let seen = 0; // the newest state that the page knows of, by a push or by a reply
let sending = null; // the last press on its way, which resolves to the state that it left, or null if it failed
let failedAt = -Infinity;
const resting = new Set(); // presses that would be the second half of a double one

async function withPin(send, path, body) {
  const token = sessionStorage.getItem("dealing");
  try {
    return await send(`/api/school/${path}`, body, token ? { Authorization: `Bearer ${token}` } : {});
  } catch (error) {
    if (error.status === 401) $("#unlock").hidden = false;
    throw error;
  }
}

/** One after another, so that a quick "stand, Banker" arrives in that order. A failure drops those behind it. */
function send(path, body, answering) {
  const press = JSON.stringify(body);
  if (resting.has(press)) return;
  resting.add(press);
  const rested = pause(DOUBLE_TAP_MS);
  const work = async (before) => {
    if (before === null) return null;
    let after = null;
    await attempt(async () => {
      after = (await withPin(persist, path, { ...body, seen: answering ?? before, id: String(Math.random()) })).seen;
      seen = Math.max(seen, after);
    });
    if (after === null) failedAt = performance.now();
    return after;
  };
  const mine = (sending = (sending ?? Promise.resolve(seen)).then(work));
  document.body.classList.add("busy");
  mine.finally(() => {
    if (sending !== mine) return;
    sending = null;
    document.body.classList.remove("busy");
  });
  Promise.all([mine, rested]).then(() => resting.delete(press));
}

const act = (action, more) => send("act", { action, ...more });

/** An answer holds only for the state in which it was asked for. */
async function actIf(question, action = (answer) => answer) {
  const before = seen;
  const answer = await question;
  if (answer) send("act", action(answer), before);
}

function drawAlert({ kind, title, advice, detail }) {
  const answer = (label, ...action) => button(label, () => act(...action));
  const noCard = answer("No card", "key", { cards: [] });
  const twoCards = button("Two cards", () => actIf(askTwoCards(), (cards) => ({ action: "key", cards })));
  const answers = {
    unreadable: [RANKS.map((rank) => answer(rankName(rank), "key", { cards: [rank] })), noCard, twoCards],
    unclear: [answer("It was dealt", "clear", { kind }), noCard],
  };
  return [
    h("strong", {}, title),
    h("p", {}, kind === "unreadable" ? "Press its rank here. Do not show it again." : `${detail} ${advice}`),
    h("div", { class: "keying" }, answers[kind] ?? answer("Clear", "clear", { kind })),
  ];
}

const mendable = (letter) => (card, at) =>
  button(drawCard(card), () => actIf(askMending(letter + (at + 1))), { "aria-label": `Correct ${placeName(letter + (at + 1))}` });

function show(state) {
  const { training: lesson } = state;
  if (view && lesson.seen !== view.training.seen && !state.notice && performance.now() > failedAt + READING_MS) tell("");
  if (state.notice.includes("not being saved")) tell(state.notice);
  [view, seen] = [state, lesson.seen];
  follow(state.language === "punto" ? "punto" : "en");
  const names = { player: inTerms("Player"), banker: inTerms("Banker") };
  for (const [side, name] of Object.entries(names)) put($(`[data-winner="${side}"] span`), name);
  document.body.classList.toggle("exam", lesson.style === "exam" && !lesson.finished);
  put($("#who"), `${lesson.trainee} · ${lesson.style}`);
  const dealt = lesson.right === null ? `${lesson.coups} of ${lesson.planned} coups dealt` : `${lesson.right} of ${lesson.coups} coups right`;
  put($("#score"), (lesson.coups > 0 || lesson.planned !== null) && dealt);
  put($("#end"), lesson.finished ? "Next lesson" : "End lesson");
  $("#calls").hidden = $("#mends").hidden = lesson.finished;
  redraw($("#table"), [state.player, state.banker, state.headline], () => [
    !lesson.finished &&
      h("div", { class: "hands" }, Object.entries(names).map(([side, name]) => drawHand(name, state[side].cards, state[side].total, mendable(side[0].toUpperCase())))),
    h("p", { class: `prompt ${state.winner ?? ""}` }, state.headline),
    state.player.cards.length > 0 && h("small", {}, "Tap a misread card to correct it"),
  ]);
  redraw($("#words"), lesson.text, () => lesson.text.split("\n").map((line) => h("p", {}, line)));
  $("#words").classList.toggle("wrong", lesson.mistake);
  const [alert] = state.alerts;
  $("#alert").hidden = !alert;
  $("#words").hidden = state.stopped && !lesson.text;
  if (alert) redraw($("#alert"), alert, () => drawAlert(alert));
  const call = state.call && `${state.shoe} ${state.number} ${state.call}`;
  if (call && spoken !== undefined && call !== spoken) speak(inTerms(state.call));
  spoken = call || (spoken ?? "");
  if (form.dataset.lesson !== String(state.shoe)) {
    form.dataset.lesson = state.shoe;
    form.elements.trainee.value = lesson.trainee;
    form.elements.style.value = lesson.style;
    offerNames(form).catch((error) => tell(error.message));
  }
}

async function mayEnd() {
  const { style, finished, coups, trainee } = view.training;
  if (style !== "exam" || finished || !(coups || view.player.cards.length)) return true;
  return confirm(`End ${trainee}'s exam?`, "It will be on record as not finished, and cannot be resumed.", "End it");
}

/** With the name and style that the form shows, whichever button asks for it. */
async function nextLesson() {
  const before = seen;
  const style = form.elements.style.value;
  const who = (await mayEnd()) && (await signIn(form, { drill: "dealing", exam: style === "exam" }));
  if (who) send("lesson", { ...who, style }, before);
}

/** A third card may be either hand's, and after a call it may be the next coup's first. */
async function askMissedCard() {
  const out = view.player.cards.length + view.banker.cards.length + view.unplaced;
  const places = ["P3", "B3"].map((place) => [place, placeName(place)]);
  if (view.training.turn === "deal") places.push([String(out + 1), "The next coup's first card"]);
  const place = OPENING[out] ?? (await choice("Which card was missed?", places));
  const card = place && (await ask("Add a missed card", cardPad));
  return card && { action: "insert", place, card };
}

/** The cue speaks of the camera alone. Whether a third card is due is for the trainee to decide. */
function cue({ in_view: inView, read }) {
  if (view?.stopped) return ["wrong", inView ? "Take the card away" : "Answer the alert"];
  if (read) return ["right", inView ? "Read. Take it away" : "Read"];
  if (inView) return ["waiting", "Hold it still…"];
  return ["", view?.training.turn === "deal" ? "Show a card" : "Ready, if you draw a card"];
}

async function preview() {
  const glimpse = await withPin(request, "preview").catch(() => ({}));
  $("#camera").hidden = !glimpse.picture;
  if (glimpse.picture) {
    const [kind, words] = cue(glimpse);
    $("#camera img").src = glimpse.picture;
    $("#camera").className = `panel ${kind}`;
    redraw($("#cue"), words, () => words);
  }
  setTimeout(preview, glimpse.picture && !document.hidden ? PREVIEW_MS : NO_CAMERA_MS);
}

for (const control of document.querySelectorAll("[data-act], [data-winner]")) {
  const { act: action = "call", winner } = control.dataset;
  control.onclick = () => act(action, { winner });
}
$("#missed").onclick = () => actIf(askMissedCard());
$("#void").onclick = () => actIf(confirm("Void this coup?", "The report will show that it was voided.", "Void it"), () => ({ action: "void" }));
$("#end").onclick = () => {
  if (resting.has('{"action":"end"}')) return;
  view.training.finished ? attempt(nextLesson) : actIf(mayEnd(), () => ({ action: "end" }));
};
$("footer").append(speechSwitch());
onKey((key) => Object.hasOwn(KEYS, key) && ($(KEYS[key]).click(), true));
form.onsubmit = (event) => {
  event.preventDefault();
  document.activeElement.blur();
  attempt(nextLesson);
};
$("#unlock").onsubmit = (event) => {
  event.preventDefault();
  attempt(async () => {
    const { token } = await request("/api/unlock", { pin: event.target.pin.value });
    sessionStorage.setItem("dealing", token);
    event.target.reset();
    event.target.hidden = true;
  });
};

connect("/api/live", show);
attempt(openPage);
preview();
