// The drills. The device sets and marks every question, so the page never holds an answer beforehand.

import { $, h, put } from "/static/dom.js";
import { request } from "/static/live.js";
import { attempt, drawHand, onKey, openPage, sideOf, tell } from "./common.js";

const PRAISE_MS = 600;
const form = $("#menu form");
// Kept for this tab only: a reload goes on with the drill, and the next trainee starts afresh.
let open = JSON.parse(sessionStorage.getItem("sitting"));
let keys = {};
let busy = false;
let timer;

const call = (name, more) => request(`/api/school/${name}`, { sitting: open.sitting, ...more });
const capital = (text) => text[0].toUpperCase() + text.slice(1);

/** One request at a time, so that a double press does not answer the next question too. */
async function act(work) {
  if (busy) return;
  busy = true;
  clearTimeout(timer);
  await attempt(async () => {
    try {
      await work();
    } catch (error) {
      if (error.status === 404) showMenu();
      throw error;
    }
  });
  busy = false;
}

function showMenu() {
  open = null;
  keys = {};
  sessionStorage.removeItem("sitting");
  $("#menu").hidden = false;
  $("#sitting").hidden = true;
}

function start(drill) {
  const { trainee, how, seed } = Object.fromEntries(new FormData(form));
  if (!/^\d*$/.test(seed.trim())) return tell("A seed is a whole number, such as 7.");
  sessionStorage.setItem("trainee", trainee);
  const every = how.includes("every") && drill !== "exam";
  return begin({ drill, trainee, every, exam: how.includes("exam"), seed: seed.trim() ? Number(seed) : null });
}

const begin = (asked) =>
  act(async () => {
    open = { ...(await request("/api/school/start", asked)), asked };
    sessionStorage.setItem("sitting", JSON.stringify(open));
    enter();
    put($("#place"));
    $("progress").value = 0;
    // The clock starts with the first question, so the lesson can be read in peace.
    const go = h("button", { class: "primary", onclick: () => act(next) }, "Begin");
    const note = open.new && h("p", { class: "slip" }, `“${open.trainee}” starts a new record. If that is a slip, press Stop.`);
    stage(h("section", { class: "panel opening" }, h("p", {}, open.lesson), note, go));
    go.focus();
  });

function enter() {
  $("#menu").hidden = true;
  $("#sitting").hidden = $("#stop").hidden = false;
  put($("#title"), `${open.title} · ${open.trainee}`);
}

function stage(...children) {
  keys = {};
  put($("#lesson"));
  put($("#stage"), children);
}

async function next() {
  const line = await call("next");
  (line.event === "score" ? showScore : showQuestion)(line);
}

const drawHands = ({ hands }) =>
  Object.keys(hands).length > 0 &&
  h("div", { class: "hands" }, Object.entries(hands).map(([name, cards]) => drawHand(name, cards)));

function showQuestion(question) {
  const answer = (typed) => act(async () => showReply(await call("answer", { typed })));
  const field = h("input", { inputmode: "decimal", autocomplete: "off", "aria-label": question.number, placeholder: capital(question.number || " ") });
  const submit = (event) => (event.preventDefault(), answer(field.value));
  const button = ({ key, label }) =>
    h("button", { type: "button", class: sideOf(label), onclick: () => answer(key) }, capital(label), key !== label && h("kbd", {}, key));
  stage(
    h("section", { class: "felt" }, drawHands(question), h("p", { class: "prompt" }, question.prompt)),
    h(
      "form",
      { class: `choices ${question.listed ? "listed" : ""} ${question.topic}`, onsubmit: submit },
      question.number !== "" && [field, h("button", { class: "primary" }, "Answer")],
      question.choices.map(button),
    ),
    h("div", { id: "reply", "aria-live": "polite" }),
  );
  keys = Object.fromEntries(question.choices.map(({ key }) => [key, () => answer(key)]));
  put($("#place"), `${question.round} of ${question.rounds}`);
  put($("#lesson"), open.exam && open.lesson);
  $("progress").value = (question.round - 1) / question.rounds;
  if (question.number) field.focus();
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
  if (reply.correct) {
    put($("#reply"), h("section", { class: "panel right" }, h("strong", {}, reply.slow ? `Right, but slow: ${reply.seconds.toFixed(1)} s.` : "Right.")));
    timer = setTimeout(() => act(next), PRAISE_MS * (reply.slow ? 2 : 1));
    keys = { enter: () => act(next) };
  } else {
    const go = h("button", { class: "primary", onclick: () => act(next) }, "Next", h("kbd", {}, "Enter"));
    put($("#reply"), h("section", { class: "panel wrong" }, h("div", {}, correction(reply)), go));
    go.focus();
  }
}

function showScore(score) {
  if (!score.asked) return showMenu();
  const { asked } = open;
  sessionStorage.removeItem("sitting");
  $("#stop").hidden = true;
  if (score.finished) $("progress").value = 1;
  const missed = (each) =>
    h("section", { class: "panel missed wrong" }, drawHands(each), h("div", {}, h("p", { class: "muted" }, each.prompt), correction(each)));
  stage(
    h(
      "section",
      { class: "felt score" },
      h("strong", {}, `${score.right} of ${score.asked}`),
      h("p", {}, `${score.percent}% right, about ${score.seconds.toFixed(1)} s each`),
      score.verdict !== "" && h("p", { class: `verdict ${score.passed ? "right" : "wrong"}` }, score.verdict),
    ),
    h("div", { class: "choices" }, h("button", { class: "primary", onclick: () => begin(asked) }, "Again"), h("button", { onclick: showMenu }, "Another drill")),
    score.missed.map(missed),
  );
}

onKey((key) => Object.hasOwn(keys, key) && keys[key]());
form.onsubmit = (event) => event.preventDefault();
$("#stop").onclick = () => act(async () => showScore(await call("stop")));

await attempt(async () => {
  const menu = await openPage();
  form.trainee.placeholder = menu.trainee;
  form.trainee.value = sessionStorage.getItem("trainee") ?? "";
  const tile = ({ drill, title, about }) =>
    h("button", { "data-drill": drill, onclick: () => start(drill) }, h("h2", {}, title), h("span", { class: "muted" }, about));
  put($("#drills"), menu.drills.map(tile));
  if (!open) showMenu();
});
if (open) {
  enter();
  act(next);
}
