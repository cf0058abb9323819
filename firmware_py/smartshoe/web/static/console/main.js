// The console: the lock, the tabs, and the view handed to each.

import { badges } from "../coup.js";
import { $, h, put, redraw } from "../dom.js";
import { connect } from "../live.js";
import { LANGUAGES, choose, follow, language, t } from "../words.js";
import { call, device, lock, refresh, stepDown, toast, unlock } from "./device.js";
import { showPlay } from "./play.js";
import { showSeats } from "./seats.js";
import { ask, button, choice, closeSheet, pinPad } from "./sheets.js";
import { closeSupervisor, openSupervisor, showSupervisor } from "./supervisor.js";

let tab = "play";
let table = null; // the public view
let pins = null; // the roles that have one
let wasStopped = false;

device.askSupervisor = async () => {
  await readPins();
  if (!pins.includes("supervisor")) return toast("No supervisor's PIN is set. On the device, run: smartshoe pin");
  return ask(t("Supervisor's PIN"), (done) =>
    pinPad(async (pin) => {
      if ((await unlock(pin)).role !== "supervisor") throw new Error("That is not the supervisor's PIN.");
      done(true);
    }),
  );
};

async function readPins() {
  pins = await call("/api/pins").then((answer) => answer.set, (error) => (toast(error.message), pins ?? []));
}

function turnTo(name) {
  if (tab === "supervisor") {
    closeSupervisor();
    closeSheet();
    stepDown();
  }
  tab = name;
  if (tab === "supervisor") openSupervisor(() => go("play"));
}

async function go(name) {
  if (name === tab) return;
  if (name === "supervisor" && !device.view.supervisor_left && !(await device.askSupervisor())) return;
  turnTo(name);
  render();
}

async function chooseLanguage() {
  const name = await choice(t("Language"), Object.entries(LANGUAGES));
  if (name) choose(name);
  render();
}

function lockScreen() {
  const noPin = [
    h("h2", {}, t("No PIN is set")),
    h("p", {}, t("The console stays off until one is. On the device, run:")),
    h("code", {}, "smartshoe pin"),
  ];
  return h(
    "div",
    { class: "panel" },
    h("h1", {}, table.table),
    h("p", { class: "badges" }, badges(table)),
    pins.length ? [h("h2", {}, t("Enter your PIN.")), pinPad(unlock)] : noPin,
  );
}

function render() {
  const { view } = device;
  if (!table || !pins) return;
  follow(table.language);
  if (!view && $("#lock").hidden) closeSheet();
  $("#lock").hidden = !!view;
  $("#console").hidden = !view;
  if (tab === "supervisor" && !view?.supervisor_left) turnTo("play");
  if (!view) {
    if (redraw($("#lock"), [pins, table.table, table.mode, language], lockScreen)) $("#lock input")?.focus();
    return;
  }
  redraw($("#lock"), null, () => []);
  if (tab === "seats" && (!view.seats || (view.stopped && !wasStopped))) turnTo("play");
  wasStopped = view.stopped;
  put(
    $("#where"),
    h("h1", {}, view.table),
    h("span", {}, `${t("Shoe")} ${view.shoe} · ${t("Coup")} ${view.number}`, view.dealer && ` · ${view.dealer}`),
    badges(view),
    view.supervisor_left > 0 && h("span", { class: "badge loud" }, t("Supervisor")),
    view.name && view.name !== view.dealer ? h("span", { class: "muted" }, t("Signed in: {}", view.name)) : null,
  );
  const tabs = { play: "Table", ...(view.seats && { seats: "Seats" }), supervisor: "Supervisor" };
  redraw($("#tabs"), [tabs, tab, view.stopped, language], () => [
    Object.entries(tabs).map(([name, label]) =>
      button(t(label), () => go(name), { "aria-pressed": String(name === tab), class: name === "play" && view.stopped && "urgent" }),
    ),
    tab !== "supervisor" && button("A/文", chooseLanguage, { "aria-label": t("Language") }),
    button(t("Lock"), lock),
  ]);
  for (const name of ["play", "seats", "supervisor"]) $(`#${name}`).hidden = name !== tab;
  showPlay(view);
  if (view.seats) showSeats(view);
  showSupervisor(view);
}

device.onChange = render;

let offering;

function offer(pin) {
  clearTimeout(offering);
  unlock(pin).catch((error) => {
    if (error.status) toast(error.message);
    else offering = setTimeout(offer, 1000, pin); // no answer came, and the link is gone from the address
  });
}

// The demo's link carries its PIN. A fragment is never sent, and is wiped from the address here.
function takeLink() {
  const pin = new URLSearchParams(location.hash.slice(1)).get("pin");
  if (!pin) return;
  history.replaceState(null, "", location.pathname + location.search);
  offer(pin);
}
addEventListener("hashchange", takeLink); // a link that is pasted into this tab does not load the page again
takeLink();

connect(
  "/api/live",
  (view) => {
    table = view;
    if (pins) refresh();
    else readPins().then(refresh);
  },
  () => {
    closeSheet();
    document.body.classList.add("stale");
  },
);
setInterval(() => table && !device.view && !document.body.classList.contains("lost") && readPins().then(render), 3000);
