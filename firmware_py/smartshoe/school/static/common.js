// What the school's pages share: the menu of pages, hands of cards, and telling of a problem.

import { drawCard } from "/static/cards.js";
import { $, h, put } from "/static/dom.js";
import { request } from "/static/live.js";

export const tell = (problem) => put($("#problem"), problem);

/** Run a request, showing the device's words if it fails. */
export async function attempt(work) {
  try {
    await work();
    tell("");
  } catch (error) {
    if (error.status === undefined) throw error;
    tell(error.message);
  }
}

export async function openPage() {
  const menu = await request("/api/school");
  const pages = { "/school": "Drills", "/school/deal": menu.dealing && "Dealing", "/school/odds": "Odds", "/school/chart": "Chart" };
  const link = ([href, name]) => name && h("a", { href, "aria-current": href === location.pathname && "page" }, name);
  put($("nav"), Object.entries(pages).map(link));
  return menu;
}

const SIDES = { Player: "player", Punto: "player", Banker: "banker", Banco: "banker", tie: "tie" };
export const sideOf = (name) => SIDES[name] ?? "";

export const drawHand = (name, cards, total = null) =>
  h(
    "div",
    { class: `hand ${sideOf(name)}` },
    h("h3", {}, name, total !== null && h("b", {}, String(total))),
    h("div", { class: "cards" }, cards.map(drawCard)),
  );

/** A key pressed as a command: not while typing, nor held down, nor part of a browser's shortcut. */
export function onKey(handle) {
  document.addEventListener("keydown", (event) => {
    if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
    if (handle(event.key.toLowerCase())) event.preventDefault();
  });
}
