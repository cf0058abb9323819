// The instructor's page: setting one exam for the room, watching it, printing its results, and the class's names.

import { ask, button, confirm } from "/static/console/sheets.js";
import { $, h, put, redraw } from "/static/dom.js";
import { request } from "/static/live.js";
import { attempt, openPage, pause, persist, tell } from "./common.js";

const WATCH_MS = 2000;
const REPORT_MS = 60_000;
const form = $("#set");
let state, chosen = null, asked = 0;

async function call(name, body, patienceMs) {
  try {
    return await persist(`/api/school/instructor/${name}`, body, { Authorization: `Bearer ${sessionStorage.getItem("instructor")}` }, patienceMs);
  } catch (error) {
    if (error.status === 401 || error.status === 403) lock();
    throw error;
  }
}

function lock() {
  sessionStorage.removeItem("instructor");
  for (const part of [$("#results"), $("#class")]) redraw(part, null, () => []);
  $("#locked").hidden = false;
  $("#desk").hidden = $("#leave").hidden = true;
}

async function refresh() {
  const mine = ++asked;
  const answer = await call("watch", { room: chosen });
  if (mine === asked && sessionStorage.getItem("instructor")) show(answer);
}

/** A refusal of a request that had to be sent again may be of the second try, so the page just catches up. */
const change = (name, body) =>
  attempt(async () => {
    await call(name, body).catch((error) => error.repeated || Promise.reject(error));
    await refresh();
  });

const when = ({ started }) => new Date(started * 1000).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
const option = (value, label, selected = false) => h("option", { value, selected }, label);
const row = (tag, ...cells) => h("tr", {}, cells.map((cell) => h(tag, {}, cell)));

function drawResult(room, each) {
  const joined = "verdict" in each;
  const again = async () =>
    (await confirm(`Let ${each.name} sit it again?`, "This attempt stays in the record.", "Allow another try")) &&
    change("again", { room: room.id, trainee: each.name });
  return row(
    "td",
    [each.name, each.number && !each.name.includes(each.number) && h("small", {}, ` ${each.number}`)],
    joined && (each.sitting ? [h("progress", { value: each.asked, max: room.questions }), `${each.asked} answered`] : `${each.right} of ${room.questions}`),
    h("b", { class: { pass: "right", fail: "wrong" }[each.result] ?? "muted" }, !joined ? (room.open ? "Not begun" : "Did not sit") : each.sitting ? "Sitting" : each.verdict),
    joined && room.open && button("Again…", again, { "aria-label": `Let ${each.name} sit it again` }),
  );
}

// On the serving computer, the page's own address is of no use to a phone.
function howToJoin(served) {
  const address = [location.origin, served].find((each) => !/^(localhost|127\.[\d.]+|\[::1\])$/.test(new URL(each).hostname));
  if (!address) return ["Only this computer can open these pages. For the room, serve them with ", h("code", {}, `--web 0.0.0.0:${location.port}`), "."];
  return ["Trainees open ", h("b", {}, `${address}/school`), ", pick their names and join."];
}

function drawResults(room, { url, rooms, results, pass_percent: mark }) {
  const count = (test) => results.filter(test).length;
  const sitting = count((each) => each.sitting);
  const end = async () =>
    (await confirm("End the exam?", sitting ? `${sitting} still sitting it will be on record as not finished.` : "Nobody is sitting it now.", "End it")) &&
    change("end", { room: room.id });
  const pick = ({ target }) => ((chosen = Number(target.value)), attempt(refresh));
  return [
    h(
      "div",
      { class: "bar" },
      h("h2", {}, room.title, room.class && ` · ${room.class}`),
      room.open ? button("End the exam", end) : button("Print the results", () => print(), { class: "primary" }),
    ),
    h("p", { class: "muted" }, `${when(room)} · ${room.questions} questions · pass mark ${mark}% · ${count((each) => each.result === "pass")} passed, ${count((each) => each.result === "fail")} failed`),
    room.open && h("p", {}, ...howToJoin(url), " Practice and the chart are shut until you end it."),
    h("table", {}, h("thead", {}, row("th", "Trainee", "Right", "Result", "")), h("tbody", {}, results.map((each) => drawResult(room, each)))),
    h("p", { class: "signed" }, "Instructor's signature"),
    !rooms[0].open && rooms.length > 1 && h("select", { "aria-label": "Earlier exams", onchange: pick }, rooms.map((one) => option(one.id, `${when(one)} · ${one.title}`, one.id === room.id))),
  ];
}

function askFor(title, note, fields, yes) {
  return ask(title, (done) =>
    h(
      "form",
      { class: "fields", onsubmit: (event) => (event.preventDefault(), done(Object.fromEntries(new FormData(event.target)))) },
      h("p", {}, note),
      Object.entries(fields).map(([label, field]) => h("label", {}, h("span", { class: "label" }, label), field)),
      h("button", { class: "primary" }, yes),
    ),
  );
}

async function rename(person) {
  const field = (name) => h("input", { name, value: person[name], maxlength: 100, required: name === "name" });
  const now = await askFor(`Rename ${person.label}`, "The record stays, and the old name still finds it.", { Name: field("name"), ID: field("number"), Class: field("group") }, "Save");
  if (now) change("rename", { trainee: person.label, ...now });
}

async function merge(person) {
  const others = state.people.filter(({ label }) => label !== person.label);
  const into = h("select", { name: "into", required: true }, option("", "Choose…"), others.map(({ label, group }) => option(label, group ? `${label} · ${group}` : label)));
  const answer = await askFor(`Merge ${person.label}`, "All of this record's sittings go to the other, for good.", { Into: into }, "Merge");
  if (answer) change("merge", { trainee: person.label, ...answer });
}

const save = (route, name) => () =>
  attempt(async () => {
    const href = URL.createObjectURL(await call(route, { group: form.elements.group.value || null }, REPORT_MS));
    h("a", { href, download: name }).click();
    pause(REPORT_MS).then(() => URL.revokeObjectURL(href));
  });

const drawClass = (group, people) => [
  h("div", { class: "bar" }, h("h2", {}, group || "All trainees"), button("Save the report", save("report", "training-report.html")), button("Save as CSV", save("csv", "training-results.csv"))),
  people.length
    ? h("table", {}, people.map((person) => row("td", person.label, [person.number, person.group].filter(Boolean).join(" · "), [button("Rename", () => rename(person)), button("Merge", () => merge(person))])))
    : h("p", { class: "muted" }, "Nobody yet. A trainee who joins under a new name starts a record."),
];

function show(answer) {
  state = answer;
  $("#locked").hidden = true;
  $("#desk").hidden = $("#leave").hidden = false;
  const classes = [...new Set(state.people.map(({ group }) => group).filter(Boolean))];
  const before = form.elements.group.value;
  redraw(form.elements.group, classes, () => [classes.map((name) => option(name, name, name === before)), option("", "Anyone")]);
  form.hidden = state.rooms.some((room) => room.open);
  const room = state.rooms.find(({ id }) => id === state.room);
  $("#results").hidden = !room;
  if (room) redraw($("#results"), [state.room, state.rooms, state.results], () => drawResults(room, state));
  const group = form.elements.group.value;
  const people = state.people.filter((person) => !group || [group, ""].includes(person.group));
  redraw($("#class"), [group, people], () => drawClass(group, people));
}

form.onchange = () => {
  form.elements.count.disabled = form.elements.drill.value === "exam";
  if (state) show(state);
};
form.onsubmit = (event) => {
  event.preventDefault();
  const { group, drill, count } = Object.fromEntries(new FormData(form));
  chosen = null;
  change("begin", { group, drill, count: count ? Number(count) : null, after: state.rooms[0]?.id ?? 0 });
};
$("#locked form").onsubmit = (event) => {
  event.preventDefault();
  const pin = event.target.pin.value;
  event.target.reset();
  attempt(async () => {
    sessionStorage.setItem("instructor", (await request("/api/school/instructor/unlock", { pin })).token);
    await refresh();
  });
};
$("#leave").onclick = () => (call("lock", {}).catch(() => {}), lock());

await attempt(async () => put(form.elements.drill, (await openPage()).drills.reverse().map(({ drill, title }) => option(drill, title))));
form.onchange();
if (!sessionStorage.getItem("instructor")) lock();
for (;;) {
  if (sessionStorage.getItem("instructor")) await refresh().catch((error) => tell(error.message));
  await pause(WATCH_MS);
}
