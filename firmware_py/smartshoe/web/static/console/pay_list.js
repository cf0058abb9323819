// What to collect and pay, and the commission that is due.

import { h } from "../dom.js";
import { inTerms, money, named, t } from "../words.js";

const ACTIONS = { collect: "Collect", pay: "Pay", "stand-off": "Stand-off", return: "Return the stake", "by-hand": "Settle by hand" };
const SMALLEST = 0.6; // of the usual size of type; a list that is longer still scrolls

function commission({ deducted, marked }) {
  if (Number(deducted) > 0) return t("{} commission deducted", money(deducted));
  if (Number(marked) > 0) return t("mark {} commission", money(marked));
  return Number(marked) < 0 && t("take off {} commission", money(marked.slice(1)));
}

const move = ({ action, amount }) => t(ACTIONS[action]) + (["collect", "pay"].includes(action) ? ` ${money(amount)}` : "");

const result = (name) => inTerms(name.replace(/Player|Banker|Tie/, (winner) => t(winner)));

const ifPaid = (line) =>
  h(
    "p",
    { class: "if-paid" },
    t("If {} was paid:", result(line.result)),
    " ",
    h("b", {}, line.action === "stand-off" ? t("Nothing more") : move(line)),
    Number(line.marked) !== 0 && `, ${commission({ marked: line.marked })}`,
  );

/** The plain settlement of the result that stands, in the order of doing it. */
export const payList = ({ plain, corrects }) =>
  h(
    "div",
    { class: "call-list" },
    corrects && h("p", { class: "problem" }, t("Corrected. If no chips have moved yet, go by the large figures.")),
    plain.map((line) =>
      h(
        "div",
        { class: `line ${line.action}` },
        h("div", {}, h("span", {}, t("Seat {}", line.seat)), h("b", {}, move(line))),
        h("div", {}, h("small", {}, `${named(line.bet)} ${money(line.stake)}`), h("small", {}, commission(line))),
        line.if_paid.map(ifPaid),
      ),
    ),
  );

export const balance = (owed) => t(owed.startsWith("-") ? "Refund {}" : "Owes {}", money(owed.replace("-", "")));

export const commissionDue = (lines) =>
  h(
    "p",
    { class: "commission-due" },
    h("b", {}, t("Commission to settle")),
    lines.map(({ seat, owed }) => h("span", {}, `${t("Seat {}", seat)}: ${balance(owed)}`)),
  );

/** Make the type in `box` smaller until nothing is out of sight. */
export function fit(box) {
  for (let size = 1; size > SMALLEST - 0.01; size -= 0.04) {
    box.style.setProperty("--fit", size);
    if (box.scrollHeight <= box.clientHeight) return;
  }
}
