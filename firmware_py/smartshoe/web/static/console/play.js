// The croupier's main screen: the next step, the hands, the alerts and the buttons.

import { drawCard } from "../cards.js";
import { createHand, sideOf } from "../coup.js";
import { $, h, put, redraw } from "../dom.js";
import { advice, inTerms, language, named, placeName, t } from "../words.js";
import { act, device, stepDown, toast, unlock } from "./device.js";
import { askMending, askTwoCards } from "./mending.js";
import { commissionDue, fit, payList } from "./pay_list.js";
import { betsButton } from "./seats.js";
import { ask, button, cardPad, choice, confirm, pinPad } from "./sheets.js";

const CONFIRMED = ["resumed", "check-hands"];

const step = h("section", { id: "step", "aria-live": "polite" });
const hands = [createHand("player"), createHand("banker")];
const hint = h("p", { class: "hint" });
const asides = h("div", { class: "asides" });
const keys = h("div", { class: "keys" });
put(
  $("#play"),
  step,
  h("div", { class: "hands felt", onclick: mendTapped }, hands.map((hand) => hand.element), hint),
  asides,
  keys,
);

const send = (action) => () => act(action);

/** An answer holds only for the view in which it was asked for. */
async function sendIf(question, action = (answer) => answer) {
  const { seen } = device.view;
  const answer = await question;
  return answer !== null && act(typeof action === "function" ? action(answer) : action, seen);
}

function mendTapped({ target }) {
  const spot = target.closest(".place");
  if (spot?.firstChild) sendIf(askMending(spot.dataset.place));
}

const placesOf = ({ player, banker }) =>
  [["P", player], ["B", banker]].flatMap(([hand, cards]) => cards.map((card, at) => [hand + (at + 1), card]));

const spelled = (card) => card[0].replace("T", "10") + ("♠♥♦♣"["SHDC".indexOf(card[1])] ?? "");

async function mendLastCoup() {
  const { previous } = device.view;
  if (!previous) return toast("There is no coup to mend");
  const places = placesOf(previous).map(([place, card]) => [place, `${placeName(place)}: ${spelled(card)}`]);
  const question = choice(t("Correct the last coup"), places).then((place) => place && askMending(place));
  await sendIf(question, (mending) => ({ ...mending, last: true }));
}

/** The open coup's cards: those in the hands, or else those that wait behind a result. */
function openPlaces(view) {
  const closed = ["result", "final"].includes(view.phase);
  const placed = closed ? [] : placesOf({ player: view.player.cards, banker: view.banker.cards }).map(([place]) => place);
  const others = Array.from({ length: Math.min(view.unplaced, 6) }, (_, i) => String(placed.length + i + 1));
  return [...placed, ...others].map((place) => [place, placeName(place)]);
}

function nameCard(action, title, otherwise = []) {
  const places = openPlaces(device.view);
  if (!places.length && !otherwise.length) return toast("No card of the open coup is out");
  sendIf(choice(t(title), places.length ? places : otherwise), (place) => (place ? { action, place } : { action }));
}

function addCard() {
  const { player, banker, unplaced } = device.view;
  const place = String(player.cards.length + banker.cards.length + unplaced + 1);
  sendIf(ask(t("Add a missed card"), cardPad), (card) => ({ action: "insert", place, card }));
}

const voidCoup = (last) =>
  sendIf(
    confirm(t(last ? "Void the last coup?" : "Void this coup?"), t("Its result will not count. Stakes are returned."), t("Void it")),
    { action: "void", last },
  );

const newShoe = () =>
  sendIf(confirm(t("Start a new shoe?"), t("The roads will be cleared."), t("Start it")), { action: "new" });

function askDealer(done) {
  const { name: signedIn, dealer } = device.view;
  const name = h("input", { maxlength: 40, value: signedIn === dealer ? "" : signedIn, "aria-label": t("Name or number") });
  const onsubmit = (event) => (event.preventDefault(), done(name.value));
  const byPin = button(t("Use my own PIN"), () => (done(null), takeOver()));
  return h("form", { class: "choices", onsubmit }, name, h("button", { class: "primary" }, t("Change dealer")), byPin);
}

/** The new dealer's own PIN gives the name, and makes the console that dealer's. */
async function takeOver() {
  const holder = await ask(t("The new dealer's PIN"), (done) => pinPad(async (pin) => done(await unlock(pin))));
  if (holder?.name) await act({ action: "dealer", name: holder.name });
  else if (holder) toast("That PIN is shared, so it names nobody.");
  if (holder?.role === "supervisor") await stepDown();
}

const noBetComing = (view) => view.next_is_no_bet || (view.no_bet && view.phase === "betting");

async function more() {
  const options = [
    [addCard, "Add a missed card"],
    [mendLastCoup, "Correct the last coup"],
    [send({ action: "mismatch" }), "Result differs from the felt"],
    [() => nameCard("exposed", "Which card was exposed?"), "A card was exposed"],
    [() => nameCard("burn", "Burn which card?", [["", t("The next card drawn")]]), "Burn a card"],
    !device.view.seen_card && [send({ action: "no-bet" }), noBetComing(device.view) ? "Allow bets again" : "No-bet coup"],
    [() => voidCoup(false), "Void this coup"],
    [() => voidCoup(true), "Void the last coup"],
    [() => sendIf(ask(t("Name or number"), askDealer), (name) => ({ action: "dealer", name })), "Change dealer"],
  ].filter(Boolean);
  (await choice(t("More"), options.map(([run, label]) => [run, t(label)])))?.();
}

const title = (alert) => (language === "zh" ? alert.chinese : alert.title);

const about = ({ kind, subject, detail }) =>
  kind === "unreadable" ? placeName(subject) : [kind === "exposed" ? placeName(subject) : subject, detail].filter(Boolean).join(": ");

function clearButton(alert, more) {
  if (alert.clearer === "nobody") return null;
  const supervised = alert.clearer === "supervisor";
  const label = CONFIRMED.includes(alert.kind) ? "The hands are right" : supervised ? "Supervisor: clear" : "Clear";
  return button(t(label), () => act({ action: "clear", kind: alert.kind }, device.view.seen, supervised), more);
}

function stoppage(alert, dealt) {
  const keying = alert.kind === "unreadable";
  return [
    h("strong", {}, title(alert)),
    h("p", { class: "call" }, about(alert)),
    !keying && h("p", { class: "advice" }, advice(alert)),
    keying && cardPad((card) => act({ action: "key", cards: [card] })),
    h(
      "div",
      { class: "row" },
      clearButton(alert, { class: "primary" }),
      (keying || alert.kind === "unclear") && button(t("No card"), send({ action: "key", cards: [] })),
      keying && button(t("Two cards"), () => sendIf(askTwoCards(), (cards) => ({ action: "key", cards }))),
      keying && button(t("It was the cut card"), send({ action: "cut" })),
      alert.kind === "early-card" && button(t("Burn it"), send({ action: "burn" })),
      !keying && dealt && alert.kind !== "shoe-ended" && button(t("Void this coup"), () => voidCoup(false)),
    ),
  ];
}

const nextStep = (view) => [
  view.burn_card && view.step.includes("burn") && drawCard(view.burn_card),
  h("strong", {}, view.headlines[language]),
  view.call && h("p", { class: "call" }, h("q", {}, inTerms(view.call))),
  language !== "zh" && h("p", { class: "advice" }, view.reasons.map(inTerms).join(" · ")),
  view.training?.text && h("p", { class: "lesson" }, view.training.text),
];

const aside = (alert) =>
  h(
    "div",
    { class: "aside" },
    h("p", {}, h("b", {}, title(alert)), " ", about(alert), " ", advice(alert)),
    !alert.stops && clearButton(alert),
  );

const showIsDue = ({ step }) => step === "show" || step === "end-burn";

const buttons = (view) => [
  view.mode === "training"
    ? h(
        "div",
        { class: "row calls" },
        button(t("Stand"), send({ action: "stand" }), { class: "primary" }),
        ["player", "banker", "tie"].map((winner) => button(named(winner), send({ action: "call", winner }), { class: winner })),
      )
    : button(t("Show"), send({ action: "show" }), { class: `show ${showIsDue(view) ? "primary" : ""}` }),
  betsButton(view),
  button(t("Undo"), send({ action: "undo" })),
  button(t("Cut card"), send({ action: "cut" })),
  button(t("New shoe"), newShoe, { class: view.shoe_ended && "primary" }),
  button(t("More"), more),
];

export function showPlay(view) {
  const [first, ...others] = view.alerts;
  const dealt = view.player.cards.length > 0;
  step.className = view.stopped ? "stopped" : `${sideOf(view.step)} ${view.winner ? "result" : ""}`;
  $("#play").classList.toggle("keying", view.stopped && first.kind === "unreadable");
  if (view.stopped) redraw(step, [first, dealt, view.shoe, view.number, language], () => stoppage(first, dealt));
  else redraw(step, [view.step, view.headlines, view.call, view.reasons, view.burn_card, view.training, language], () => nextStep(view));
  hands.forEach((hand) => hand.update(view));
  hint.textContent = [
    view.seconds_left !== null && t("Bets close in {} s", view.seconds_left),
    view.holder && t("Seat {} holds the shoe", view.holder),
    view.player_cards_to && t("Player's cards to seat {}", view.player_cards_to),
    view.unplaced ? t("Cards waiting: {}", view.unplaced) : t("Tap a card to correct it"),
  ].filter(Boolean).join(" · ");
  const rest = view.stopped ? others : view.alerts;
  const due = view.seats?.plain.length > 0 && { plain: view.seats.plain, corrects: view.seats.corrects };
  const betweenShoes = view.shoe_ended || (view.number === 1 && view.phase === "betting");
  const commission = betweenShoes && !view.stopped && view.seats?.commission.length > 0 && view.seats.commission;
  $("#play").classList.toggle("paying", !!due);
  redraw(asides, [rest, due, commission, language], () => [rest.map(aside), commission && commissionDue(commission), due && payList(due)]);
  const betting = view.round_control && [view.betting_open];
  redraw(keys, [view.mode, view.shoe_ended, showIsDue(view), betting, language], () => buttons(view));
  fit(asides);
}

addEventListener("resize", () => fit(asides));
