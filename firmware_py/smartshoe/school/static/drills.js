// The drills. The device sets and marks every question, so the page never holds an answer beforehand.

import { confirm } from "/static/console/sheets.js";
import { $, h, put, redraw } from "/static/dom.js";
import { speak, speechSwitch } from "/static/speech.js";
import { DOUBLE_TAP_MS, attempt, drawHand, onKey, openPage, pause, persist, sideOf, tell } from "./common.js";
import { offerNames, signIn } from "./who.js";

const PRAISE_MS = 600;
const GLANCE_MS = 250; // nobody has read a question sooner
const WATCH_MS = 3000;
const form = $("#menu form");
// Kept for this tab only: a reload goes on with the drill, and the next trainee starts afresh.
let open = JSON.parse(sessionStorage.getItem("sitting"));
let keys = {};
let busy = false;
let pressed = -Infinity;
let timer;

const call = (name, more) => persist(`/api/school/${name}`, { sitting: open.sitting, ...more });
const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** One thing at a time. If the device is elsewhere in the drill than the page, the page follows it. */
async function act(work) {
  if (busy) return;
  busy = true;
  clearTimeout(timer);
  await attempt(async () => {
    try {
      await work();
    } catch (error) {
      if (error.status === 409 && open) return next();
      if (error.status === 404) showMenu();
      throw error;
    }
  });
  busy = false;
}

const press = (work) => () => {
  if (!busy) pressed = performance.now();
  act(work);
  return true;
};

/** What has just appeared takes no press that was meant for what was there before. */
function settle(controls, then = () => {}) {
  const idle = [...controls.querySelectorAll("button")];
  for (const button of idle) button.disabled = true;
  controls.classList.add("settling");
  pause(Math.max(GLANCE_MS, pressed + DOUBLE_TAP_MS - performance.now())).then(() => {
    for (const button of idle) button.disabled = false;
    controls.classList.remove("settling");
    if (controls.isConnected) then();
  });
}

function showMenu() {
  open = null;
  keys = {};
  clearTimeout(timer);
  sessionStorage.removeItem("sitting");
  document.body.classList.remove("exam", "sitting");
  $("#menu").hidden = false;
  $("#sitting").hidden = true;
  offerNames(form).catch((error) => tell(error.message));
}

/** The menu follows the instructor, who may set an exam for the room at any time. */
async function watchRoom() {
  const { room } = open ? {} : await persist("/api/school").catch(() => ({}));
  if (room !== undefined) {
    $("#menu").classList.toggle("set", !!room);
    $("#room").hidden = !room;
    redraw($("#room"), room, () => room && [
      h("h2", {}, room.title),
      h("p", {}, `The instructor has set an exam of ${room.questions} questions${room.class && ` for ${room.class}`}.`),
      h("button", { class: "primary", onclick: press(() => begin({ room: true, exam: true })) }, "Join the exam"),
    ]);
  }
  setTimeout(watchRoom, WATCH_MS);
}

function start(drill) {
  const { how, seed } = Object.fromEntries(new FormData(form));
  if (!/^\d*$/.test(seed.trim())) return tell("A seed is a whole number, such as 7.");
  const every = how.includes("every") && drill !== "exam";
  return begin({ drill, every, exam: how.includes("exam") || drill === "exam", seed: seed.trim() ? Number(seed) : null });
}

async function begin(asked) {
  const who = await signIn(form, asked);
  if (!who) return;
  sessionStorage.setItem("trainee", form.elements.trainee.value);
  open = { ...(await persist("/api/school/start", { ...asked, ...who })), asked };
  sessionStorage.setItem("sitting", JSON.stringify(open));
  enter();
  put($("#place"));
  $("progress").value = open.answered / open.questions;
  // The clock starts with the first question, so the lesson can be read in peace.
  const go = h("button", { class: "primary", onclick: press(next) }, open.answered ? `Go on with question ${open.answered + 1}` : "Begin");
  const note = open.new && !open.room && h("p", { class: "slip" }, `“${open.trainee}” starts a new record. If that is a slip, press Stop.`);
  const opening = h("section", { class: "panel opening" }, h("p", {}, open.lesson), note, go);
  stage(opening);
  settle(opening, () => go.focus());
}

function enter() {
  $("#menu").hidden = true;
  $("#sitting").hidden = $("#stop").hidden = false;
  document.body.classList.add("sitting");
  document.body.classList.toggle("exam", open.exam);
  put($("#title"), `${open.title} · ${open.trainee}`);
}

function stage(...children) {
  keys = {};
  put($("#lesson"));
  put($("#stage"), children);
  scrollTo(0, 0);
}

async function next() {
  const line = await call("next");
  (line.event === "score" ? showScore : showQuestion)(line);
}

const drawHands = ({ hands }) =>
  Object.keys(hands).length > 0 &&
  h("div", { class: "hands" }, Object.entries(hands).map(([name, cards]) => drawHand(name, cards)));

function showQuestion(question) {
  const shown = performance.now();
  const answer = (typed) =>
    press(async () => showReply(await call("answer", { typed, question: question.question, seconds: (pressed - shown) / 1000 })))();
  const field = h("input", { inputmode: "decimal", autocomplete: "off", "aria-label": question.number, placeholder: capital(question.number || " ") });
  const submit = (event) => (event.preventDefault(), answer(field.value));
  const button = ({ key, label }) =>
    h("button", { type: "button", class: sideOf(label), onclick: () => answer(key) }, capital(label), key !== label && h("kbd", {}, key));
  const choices = h(
    "form",
    { class: `answers ${question.listed ? "listed" : ""} ${question.topic}`, onsubmit: submit },
    question.number !== "" && [field, h("button", { class: "primary" }, "Answer")],
    question.choices.map(button),
  );
  stage(h("section", { class: "felt" }, drawHands(question), h("p", { class: "prompt" }, question.prompt)), choices, h("div", { id: "reply", "aria-live": "polite" }));
  settle(choices, () => (keys = Object.fromEntries(question.choices.map(({ key }) => [key, () => answer(key)]))));
  put($("#place"), `${question.question} of ${question.questions}`);
  put($("#lesson"), open.exam && open.lesson);
  $("progress").value = (question.question - 1) / question.questions;
  if (question.number) field.focus({ preventScroll: true });
}

const correction = (reply) => [h("strong", {}, reply.correction), reply.method.map((step) => h("p", {}, `${step}.`))];

async function showReply(reply) {
  if (reply.event === "noted") return next();
  if (reply.event === "slip") {
    put($("#reply"), h("p", { class: "slip" }, `That is not an answer, and is not marked. ${reply.text}`));
    return $("#stage input")?.select();
  }
  keys = {};
  for (const control of $("#stage form").elements) control.disabled = true;
  if (reply.call) speak(reply.call);
  if (reply.correct) {
    put($("#reply"), h("section", { class: "panel right" }, h("strong", {}, reply.slow ? `Right, but slow: ${reply.seconds.toFixed(1)} s.` : "Right.")));
    timer = setTimeout(() => act(next), PRAISE_MS * (reply.slow ? 2 : 1));
    keys = { enter: press(next) };
  } else {
    const go = h("button", { class: "primary", onclick: press(next) }, "Next", h("kbd", {}, "Enter"));
    put($("#reply"), h("section", { class: "panel wrong" }, h("div", {}, correction(reply)), go));
    go.scrollIntoView({ block: "nearest" });
    settle($("#reply"), () => go.focus());
  }
}

function showScore(score) {
  if (!score.asked) return showMenu();
  const { asked, room } = open;
  document.body.classList.remove("exam", "sitting");
  $("#stop").hidden = true;
  if (score.finished) $("progress").value = 1;
  put($("#place"));
  const missed = (each) =>
    h("section", { class: "panel missed wrong" }, drawHands(each), h("div", {}, h("p", { class: "muted" }, each.prompt), correction(each)));
  const again = async () => {
    form.elements.trainee.value = open.trainee;
    if (!open.exam || (await confirm("Sit the exam again?", `It goes on record as a new exam of ${open.trainee}'s.`, "Start again"))) await begin(asked);
  };
  const ways = h("div", { class: "answers" }, !room && h("button", { class: "primary", onclick: press(again) }, "Again"), h("button", { onclick: showMenu }, "Another drill"));
  stage(
    h(
      "section",
      { class: "felt score" },
      h("strong", {}, `${score.right} of ${score.asked}`),
      h("p", {}, `${score.percent}% right, about ${score.seconds.toFixed(1)} s each`),
      score.verdict !== "" && h("p", { class: `verdict ${score.passed ? "right" : "wrong"}` }, score.verdict),
    ),
    ways,
    score.withheld && score.right < score.asked && h("p", { class: "muted" }, "What you missed will be shown here when the instructor ends the exam."),
    score.missed.map(missed),
  );
  settle(ways);
  if (score.withheld) awaitAnswers(open);
}

async function awaitAnswers(sat) {
  await pause(WATCH_MS);
  if (open !== sat) return;
  const score = await call("next").catch(() => null);
  if (open === sat && score) (score.withheld ? awaitAnswers(sat) : showScore(score));
}

async function stop() {
  const sure = !open.exam || (await confirm("End the exam?", "It will be on record as not finished, and cannot be resumed.", "End it"));
  if (sure) showScore(await call("stop"));
}

onKey((key) => Object.hasOwn(keys, key) && keys[key]());
form.onsubmit = (event) => event.preventDefault();
$("#stop").onclick = press(stop);
$("footer").prepend(speechSwitch());

await attempt(async () => {
  const menu = await openPage();
  form.elements.trainee.placeholder = menu.trainee;
  form.elements.trainee.value = sessionStorage.getItem("trainee") ?? "";
  const tile = ({ drill, title, about }) =>
    h("button", { "data-drill": drill, onclick: press(() => start(drill)) }, h("h2", {}, title), h("span", { class: "muted" }, about));
  put($("#drills"), menu.drills.map(tile));
  if (!open) showMenu();
});
if (open) {
  enter();
  act(next);
}
watchRoom();
