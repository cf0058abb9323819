// What the school's pages share: the menu of pages, hands of cards, and requests that outlast a lost connection.

import { drawCard } from "/static/cards.js";
import { $, h, put } from "/static/dom.js";
import { request } from "/static/live.js";

export const DOUBLE_TAP_MS = 500; // the longest that a system takes two clicks for one
const TYPED_IN = "input:not([type=checkbox]), select";
const RETRY_MS = 1000;
const PATIENCE_MS = 4000;

export const pause = (ms) => new Promise((resume) => setTimeout(resume, ms));
export const tell = (problem) => put($("#problem"), problem);

/** Run a request, showing the device's words if it fails. */
export async function attempt(work) {
  try {
    tell("");
    await work();
  } catch (error) {
    if (error.status === undefined) throw error;
    tell(error.message);
  }
}

const unanswered = new Set();

function note(sending, lost) {
  unanswered[lost ? "add" : "delete"](sending);
  document.body.classList.toggle("offline", unanswered.size > 0);
}

/** Send a request until the device answers. A refusal is `repeated` if an earlier try may have been taken. */
export async function persist(path, body, headers, patienceMs = PATIENCE_MS) {
  const sending = Symbol();
  try {
    for (;;) {
      try {
        return await request(path, body, headers, patienceMs);
      } catch (error) {
        if (error.status !== 0) throw Object.assign(error, { repeated: unanswered.has(sending) });
        note(sending, true);
        await pause(RETRY_MS);
      }
    }
  } finally {
    note(sending, false);
  }
}

export async function openPage() {
  const menu = await persist("/api/school");
  const pages = { "/school": "Drills", "/school/deal": menu.dealing && "Dealing", "/school/odds": "Odds", "/school/chart": "Chart" };
  const link = ([href, name]) => name && h("a", { href, "aria-current": href === location.pathname && "page" }, name);
  put($("nav"), Object.entries(pages).map(link));
  return menu;
}

const SIDES = { Player: "player", Punto: "player", Banker: "banker", Banco: "banker", tie: "tie" };
export const sideOf = (name) => SIDES[name] ?? "";

export const drawHand = (name, cards, total = null, draw = (card) => drawCard(card)) =>
  h(
    "div",
    { class: `hand ${sideOf(name)}` },
    h("h3", {}, name, total !== null && h("b", {}, String(total))),
    h("div", { class: "cards" }, cards.map(draw)),
  );

/** A key pressed as a command: not while typing or being asked, nor held down, nor a browser's shortcut. */
export function onKey(handle) {
  document.addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches(TYPED_IN)) return;
    if (!$("dialog[open]") && handle(event.key.toLowerCase())) event.preventDefault();
  });
}
