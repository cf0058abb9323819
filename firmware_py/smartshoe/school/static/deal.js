// Dealing practice with real cards: the hands, the lesson's words, the trainee's calls and the camera's preview.

import { RANKS, rankName } from "/static/cards.js";
import { $, h, put, redraw } from "/static/dom.js";
import { connect, request } from "/static/live.js";
import { attempt, drawHand, onKey, openPage } from "./common.js";

const PREVIEW_MS = 120;
const NO_CAMERA_MS = 2000;
const KEYS = { s: '[data-act="stand"]', p: '[data-winner="player"]', b: '[data-winner="banker"]', t: '[data-winner="tie"]', u: '[data-act="undo"]' };
let view, token;
let sending = Promise.resolve();

async function ask(path, body) {
  try {
    return await request(path, body, token ? { Authorization: `Bearer ${token}` } : {});
  } catch (error) {
    if (error.status === 401) $("#unlock").hidden = false;
    throw error;
  }
}

// One after another, so that a quick "stand, Banker" arrives in that order.
const send = (path, body) => (sending = sending.then(() => attempt(() => ask(`/api/school/${path}`, body))));
const act = (action, more) => send("act", { action, ...more });

function drawAlert({ kind, title, advice }) {
  const button = (label, ...action) => h("button", { onclick: () => act(...action) }, label);
  const noCard = button("No card", "key", { cards: [] });
  const answers = {
    unreadable: [RANKS.map((rank) => button(rankName(rank), "key", { cards: [rank] })), noCard],
    unclear: [button("It was dealt", "clear", { kind }), noCard],
  };
  return [
    h("strong", {}, title),
    h("p", {}, kind === "unreadable" ? "Press its rank here. Do not show it again." : advice),
    h("div", { class: "ranks" }, answers[kind] ?? button("Clear", "clear", { kind })),
  ];
}

function show(state) {
  const { training: lesson } = (view = state);
  const names = state.language === "punto" ? { player: "Punto", banker: "Banco" } : { player: "Player", banker: "Banker" };
  for (const [side, name] of Object.entries(names)) put($(`[data-winner="${side}"] span`), name);
  put($("#who"), `${lesson.trainee} · ${lesson.style}`);
  const dealt = lesson.right === null ? `${lesson.coups} of ${lesson.planned} coups dealt` : `${lesson.right} of ${lesson.coups} coups right`;
  put($("#score"), (lesson.coups > 0 || lesson.planned !== null) && dealt);
  put($("#end"), lesson.finished ? "Next lesson" : "End lesson");
  redraw($("#table"), [state.player, state.banker, state.headline], () => [
    h("div", { class: "hands" }, Object.entries(names).map(([side, name]) => drawHand(name, state[side].cards, state[side].total))),
    h("p", { class: `prompt ${state.winner ?? ""}` }, lesson.finished ? "END OF LESSON" : state.headline),
  ]);
  redraw($("#words"), lesson.text, () => lesson.text.split("\n").map((line) => h("p", {}, line)));
  $("#words").classList.toggle("wrong", lesson.mistake);
  const [alert] = state.alerts;
  $("#alert").hidden = !alert;
  $("#words").hidden = state.stopped && !lesson.text;
  if (alert) redraw($("#alert"), alert, () => drawAlert(alert));
  const form = $("#lesson-form");
  if (form.dataset.lesson !== String(state.shoe)) {
    form.dataset.lesson = state.shoe;
    form.elements.trainee.value = lesson.trainee;
    form.elements.style.value = lesson.style;
  }
}

/** The cue speaks of the camera alone. Whether a third card is due is for the trainee to decide. */
function cue({ in_view: inView, read }) {
  if (view?.stopped) return ["wrong", inView ? "Take the card away" : "Answer the alert"];
  if (read) return ["right", inView ? "Read. Take it away" : "Read"];
  if (inView) return ["waiting", "Hold it still…"];
  return ["", view?.training.turn === "deal" ? "Show a card" : "Ready, if you draw a card"];
}

async function preview() {
  const seen = await ask("/api/school/preview").catch(() => ({}));
  $("#camera").hidden = !seen.picture;
  if (seen.picture) {
    const [kind, words] = cue(seen);
    $("#camera img").src = seen.picture;
    $("#camera").className = `panel ${kind}`;
    redraw($("#cue"), words, () => words);
  }
  setTimeout(preview, seen.picture && !document.hidden ? PREVIEW_MS : NO_CAMERA_MS);
}

for (const button of document.querySelectorAll("[data-act], [data-winner]")) {
  const { act: action = "call", winner } = button.dataset;
  button.onclick = () => act(action, { winner });
}
onKey((key) => Object.hasOwn(KEYS, key) && ($(KEYS[key]).click(), true));
$("#lesson-form").onsubmit = (event) => {
  event.preventDefault();
  document.activeElement.blur();
  send("lesson", Object.fromEntries(new FormData(event.target)));
};
$("#unlock").onsubmit = (event) => {
  event.preventDefault();
  attempt(async () => {
    ({ token } = await request("/api/unlock", { pin: event.target.pin.value }));
    event.target.reset();
    event.target.hidden = true;
  });
};

connect("/api/live", show);
attempt(openPage);
preview();
