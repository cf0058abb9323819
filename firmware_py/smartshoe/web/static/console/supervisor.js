// The supervisor's screen: past shoes with their pictures, health, and the camera between shoes.

import { cardName, drawCard } from "../cards.js";
import { $, h, put } from "../dom.js";
import { inTerms, named, placeName, t } from "../words.js";
import { call, device, refresh, toast } from "./device.js";
import { ask, button } from "./sheets.js";

const AIMING_MS = 10 * 60_000; // aiming takes both hands, so it keeps the rights alive for this long

const body = h("div", { class: "panel" });
const parts = { "Past shoes": pastShoes, Health: health, Camera: camera };
let opened = null; // replaced whenever the supervisor moves on, which ends the old part's polling

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const stay = () => call("/api/supervisor/stay", {}).catch(refresh);
const note = (text) => h("p", { class: "muted empty" }, t(text));
const clock = (time) => new Date(time * 1000).toLocaleTimeString([], { hour12: false });
const when = (time) => `${new Date(time * 1000).toLocaleDateString()} ${clock(time)}`;

const table = (headings, rows) => h("table", {}, h("tr", {}, headings.map((text) => h("th", {}, text && t(text)))), rows);
const row = (cells, more = {}) => h("tr", more, cells.map((cell) => h("td", {}, cell)));

function showPicture(image, blob) {
  URL.revokeObjectURL(image.src);
  image.src = URL.createObjectURL(blob);
  return image.decode().then(() => URL.revokeObjectURL(image.src), () => {});
}

async function open(part, ...values) {
  const mine = (opened = { part });
  const show = (...children) => opened === mine && put(body, children);
  try {
    await part({ show, current: () => opened === mine }, ...values);
  } catch (error) {
    show(note(error.message));
    refresh();
  }
}

async function pastShoes({ show }, before = "") {
  const { shoes } = await call(`/api/shoes?before=${before}`);
  const oldest = shoes[shoes.length - 1]?.shoe;
  show(
    table(
      ["Shoe", "Began", "Coups", "Banker", "Player", "Tie", "Corrections", "Overrides", ""],
      shoes.map((s) =>
        row([s.shoe, when(s.began), s.coups, s.banker, s.player, s.tie, s.corrections, s.overrides, button(t("Open"), () => open(oneShoe, s.shoe))]),
      ),
    ),
    oldest > 1 && button(t("Earlier shoes"), () => open(pastShoes, oldest)),
  );
}

function noted(event) {
  if (event.event === "alert") return event.title;
  if (event.event === "void") return t(event.announced ? "Result withdrawn" : "Void, then undone");
  return [named(event.event), event.action, event.kind, event.place && placeName(event.place), event.via && `(${event.via})`].filter(Boolean).join(" ");
}

async function oneShoe({ show }, number) {
  const { coups, corrected, voided, notes } = await call(`/api/shoes/${number}`);
  const hand = (cards, total) => h("span", { class: "small-hand" }, cards.map(drawCard), h("b", {}, total));
  const outcome = (coup) =>
    coup.winner
      ? [h("b", { class: `winner ${coup.winner}` }, named(coup.winner)), corrected.includes(coup.number) && h("span", { class: "badge" }, t("Corrected"))]
      : h("b", { class: "void-mark" }, t("Void"));
  const line = (event) =>
    event.entries
      ? row(
          [
            event.number,
            clock(event.time),
            hand(event.player, event.player_total),
            hand(event.banker, event.banker_total),
            outcome(event),
            button(t("Pictures"), () => pictures(event)),
          ],
          { "data-coup": event.number, class: !event.winner && "voided" },
        )
      : h("tr", { class: "noted" }, h("td", {}, event.number), h("td", {}, clock(event.time)), h("td", { colspan: 4 }, noted(event)));
  const others = notes.filter((note) => !voided.some((coup) => coup.seq === note.seq));
  const events = [...coups, ...voided, ...others].sort((a, b) => b.seq - a.seq);
  show(h("h2", {}, `${t("Shoe")} ${number}`), table(["Coup", "Time", "Player", "Banker", "Result", ""], events.map(line)));
}

async function saveReport({ shoe, number }) {
  const href = URL.createObjectURL(await call(`/api/shoes/${shoe}/${number}/report`));
  h("a", { href, download: `shoe-${shoe}-coup-${number}.html` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function pictures(coup) {
  const places = ["P1", "B1", "P2", "B2", "P3", "B3"];
  const cardAt = (place) => coup[place[0] === "P" ? "player" : "banker"][place[1] - 1];
  const figures = places.filter((place) => cardAt(place) !== undefined).map((place, drawn) => {
    const frame = h("div", { class: "frame" });
    const image = h("img", { alt: cardName(cardAt(place)) });
    call(`/api/pictures/${coup.entries[drawn]}`).then(
      (blob) => showPicture(image, blob).then(() => put(frame, image)),
      () => put(frame, t(cardAt(place) ? "No picture" : "Not disclosed")),
    );
    const caption = h("figcaption", {}, drawCard(cardAt(place)), placeName(place), coup.keyed?.[drawn] && h("span", { class: "badge" }, t("Keyed in")));
    return h("figure", { class: place }, frame, caption);
  });
  const told = h("p", { class: "problem", role: "alert" });
  const save = () =>
    saveReport(coup).then(
      () => (told.textContent = t("Saved among this browser's downloads.")),
      (error) => (told.textContent = t("Not saved: {}", t(error.message))),
    );
  ask(`${t("Shoe")} ${coup.shoe} · ${t("Coup")} ${coup.number}${coup.winner ? "" : ` · ${t("Void")}`}`, () => [
    h("div", { class: "saving" }, button(t("Save a report"), save, { class: "primary" }), told),
    h("div", { class: "pictures" }, figures),
    coup.winner && h("p", { class: "muted" }, coup.reasons.map(inTerms).join(" · ")),
  ]);
}

async function health({ show, current }) {
  while (current()) {
    const figures = Object.entries((await call("/api/health")).health);
    const alerts = device.view?.alerts.map((alert) => alert.title).join(", ") || t("None");
    show(h("table", {}, [[t("Open alerts"), alerts], ...figures].map(([label, figure]) => row([t(label), figure]))));
    await pause(2000);
  }
}

/** How much fine detail a picture has. Only its rise and fall mean anything. */
function sharpness(image) {
  const { naturalWidth: width, naturalHeight: height } = image;
  const context = h("canvas", { width, height }).getContext("2d");
  context.drawImage(image, 0, 0);
  const { data } = context.getImageData(0, 0, width, height);
  let sum = 0;
  for (let i = 9; i < data.length; i += 4) sum += (data[i] - data[i - 8]) ** 2;
  return Math.round(sum / (width * height));
}

async function camera({ show, current }) {
  const image = h("img", { id: "camera", alt: t("Camera") });
  const figure = h("p");
  const began = Date.now();
  for (let frame = 0; current(); frame++) {
    await showPicture(image, await call("/api/camera"));
    if (!frame) show(h("div", { class: "aiming" }, image, figure, note("Lay a card on the window, with its corner in view. Focus for the highest figure.")));
    if (image.naturalWidth) figure.textContent = t("Sharpness {}", sharpness(image));
    if (frame % 20 === 0 && Date.now() - began < AIMING_MS) stay();
    await pause(150);
  }
}

export function openSupervisor(onDone) {
  const tabs = Object.entries(parts).map(([name, part]) =>
    button(t(name), ({ currentTarget }) => {
      tabs.forEach((tab) => tab.setAttribute("aria-pressed", tab === currentTarget));
      open(part);
    }, { "aria-pressed": String(part === pastShoes) }),
  );
  put($("#supervisor"), h("header", {}, tabs, button(t("Done"), onDone, { class: "primary" })), body);
  open(pastShoes);
}

export function closeSupervisor() {
  opened = null;
  put(body);
}

/** The camera's view ends with the very view in which a shoe begins. */
export function showSupervisor(view) {
  if (opened?.part !== camera || view.between_shoes) return;
  opened = {};
  put(body, note("The camera's view is shown only between shoes."));
}

let stayed = 0;
addEventListener("pointerdown", () => {
  if (!opened || Date.now() - stayed < 2000) return;
  stayed = Date.now();
  stay();
});
