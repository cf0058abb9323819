// Seats: their bets, commission, and who holds the shoe.

import { $, h, redraw } from "../dom.js";
import { inTerms, language, money, named, t } from "../words.js";
import { act, device } from "./device.js";
import { balance, payList } from "./pay_list.js";
import { ask, button, numberPad } from "./sheets.js";

function settleInPart(seat, owed) {
  ask(`${t("Seat {}", seat)}: ${balance(owed)}`, (done) => {
    const problem = h("p", { class: "problem", role: "alert" });
    const onEnter = (amount) => submit({ action: "settle", seat, amount }, problem, done);
    return [numberPad({ label: t("Amount"), enter: t("Record the payment"), onEnter }), problem];
  });
}

/** The sheet stays open if the table refuses, so that the entry need only be mended. */
async function submit(action, problem, done) {
  problem.textContent = "";
  if (await act(action, device.view.seen, false, (text) => (problem.textContent = inTerms(t(text))))) done(null);
}

async function editSeat(seat) {
  const { seats } = device.view;
  const owed = seats.commission.find((line) => line.seat === seat)?.owed;
  const bets = seats.bets.filter((wager) => wager.seat === seat);
  let bet = bets[0]?.bet ?? (seat === seats.holder ? "banker" : null);
  const action = await ask(t("Seat {}", seat), (done) => {
    const problem = h("p", { class: "problem", role: "alert" });
    const kinds = seats.offered.map((name) =>
      button(
        named(name),
        ({ currentTarget }) => {
          bet = name;
          kinds.forEach((kind) => kind.setAttribute("aria-pressed", kind === currentTarget));
        },
        { "aria-pressed": String(name === bet) },
      ),
    );
    const onEnter = (amount) =>
      bet ? submit({ action: "bet", seat, bet, amount }, problem, done) : (problem.textContent = t("Choose the bet first."));
    return h(
      "div",
      { class: "seat-sheet" },
      h(
        "div",
        { class: "choices" },
        h("div", { class: "kinds" }, kinds),
        bets.map((wager) =>
          button(t("Take down {}", `${named(wager.bet)} ${money(wager.stake)}`), () => done({ action: "bet", bet: wager.bet, amount: "0" })),
        ),
        owed && button(t("Commission of {} is settled", money(owed)), () => done({ action: "settle" })),
        owed && button(t("Part of it is settled"), () => settleInPart(seat, owed)),
        seats.holder && seats.holder !== seat && button(t("Give the shoe to this seat"), () => done({ action: "pass" })),
        seats.seated.includes(seat) && button(t("The player leaves"), () => done({ action: "leave" })),
        problem,
      ),
      numberPad({ label: t("Stake"), enter: t("Place the bet"), onEnter }),
    );
  });
  if (action) act({ ...action, seat });
}

function seatTile(seats, seat) {
  const owed = seats.commission.find((line) => line.seat === seat)?.owed;
  return button(
    [
      h("b", {}, seat),
      seats.bets
        .filter((wager) => wager.seat === seat)
        .map(({ bet, stake }) => h("span", { class: `wager ${bet}` }, `${named(bet)} ${money(stake)}`)),
      seats.later_bets
        .filter((wager) => wager.seat === seat)
        .map(({ bet, stake }) => h("small", {}, t("Next coup: {}", `${named(bet)} ${money(stake)}`))),
      owed && h("small", {}, balance(owed)),
      seat === seats.holder && h("small", { class: "label" }, t("Holds the shoe")),
      seat === seats.player_cards_to && h("small", { class: "label" }, t("Player's cards")),
    ],
    () => editSeat(seat),
    { class: "seat", "data-seat": seat },
  );
}

/** Under round control, the call that is due. */
export function betsButton(view, more = {}) {
  if (!view.round_control) return null;
  return view.betting_open
    ? button(t("No more bets"), () => act({ action: "close-bets" }), { class: "primary", ...more })
    : button(t("Open the bets"), () => act({ action: "open-bets" }), more);
}

function heading(view) {
  if (view.betting_open) return "Tap a seat to enter its bet";
  if (view.no_bet && !view.winner) return "No bets";
  if (view.next_is_no_bet) return "No bets on the next coup";
  return view.round_control && !view.no_more_bets && view.phase !== "dealing" ? "Bets are not open" : "No more bets";
}

export function showSeats(view) {
  const { seats } = view;
  redraw($("#seats"), [seats, heading(view), language], () => [
    h(
      "header",
      {},
      h("h2", {}, t(heading(view))),
      betsButton(view),
      seats.holder && button(t("Pass the shoe"), () => act({ action: "pass" })),
    ),
    h("div", { class: "seat-grid" }, Array.from({ length: seats.seats }, (_, i) => seatTile(seats, i + 1))),
    seats.plain.length > 0 && [h("p", { class: "label" }, t("The last settlement")), payList(seats)],
  ]);
}
