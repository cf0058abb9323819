// Seats: their bets, what to collect and pay, commission, and who holds the shoe.

import { $, h, redraw } from "../dom.js";
import { language, money, named, t } from "../words.js";
import { act, device } from "./device.js";
import { ask, button, numberPad } from "./sheets.js";

const ACTIONS = { collect: "Collect", pay: "Pay", "stand-off": "Stand-off", return: "Return the stake", "by-hand": "Settle by hand" };

function commission({ deducted, marked }) {
  if (Number(deducted) > 0) return t("{} commission deducted", money(deducted));
  if (Number(marked) > 0) return t("mark {} commission", money(marked));
  return Number(marked) < 0 && t("take off {} commission", money(marked.slice(1)));
}

/** What to collect and then pay, in the order of doing it. */
export const callList = ({ call, corrects }) =>
  h(
    "div",
    { class: "call-list" },
    corrects && h("p", { class: "problem" }, t("Correction: these amounts mend the last settlement.")),
    call.map((line) =>
      h(
        "div",
        { class: `line ${line.action}` },
        h("span", {}, t("Seat {}", line.seat), h("small", {}, `${named(line.bet)} ${money(line.stake)}`)),
        h(
          "b",
          {},
          t(corrects && line.action === "stand-off" ? "No chips move" : ACTIONS[line.action]),
          ["collect", "pay"].includes(line.action) && ` ${money(line.amount)}`,
          h("small", {}, commission(line)),
        ),
      ),
    ),
  );

async function editSeat(seat) {
  const { seats } = device.view;
  const owed = seats.commission.find((line) => line.seat === seat)?.owed;
  const bets = seats.bets.filter((wager) => wager.seat === seat);
  let bet = bets[0]?.bet ?? (seat === seats.holder ? "banker" : null);
  const action = await ask(t("Seat {}", seat), (done) => {
    const problem = h("p", { class: "problem" });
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
    const onEnter = (amount) => (bet ? done({ action: "bet", bet, amount }) : (problem.textContent = t("Choose the bet first.")));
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
      owed && h("small", {}, t(owed.startsWith("-") ? "Refund {}" : "Owes {}", money(owed.replace("-", "")))),
      seat === seats.holder && h("small", { class: "label" }, t("Holds the shoe")),
      seat === seats.player_cards_to && h("small", { class: "label" }, t("Player's cards")),
    ],
    () => editSeat(seat),
    { class: "seat", "data-seat": seat },
  );
}

export function showSeats({ seats, betting_open }) {
  redraw($("#seats"), [seats, betting_open, language], () => [
    h(
      "header",
      {},
      h("h2", {}, t(betting_open ? "Tap a seat to enter its bet" : "No more bets")),
      seats.holder && button(t("Pass the shoe"), () => act({ action: "pass" })),
    ),
    h("div", { class: "seat-grid" }, Array.from({ length: seats.seats }, (_, i) => seatTile(seats, i + 1))),
    seats.call.length > 0 && [h("p", { class: "label" }, t("The last settlement")), callList(seats)],
  ]);
}
