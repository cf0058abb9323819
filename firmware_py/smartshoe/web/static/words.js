// The pages' labels. English is the key; Punto and Banco terms are made from it.

import { CHINESE, CHINESE_ADVICE } from "./chinese.js";

export const LANGUAGES = { en: "English", punto: "Punto Banco", zh: "中文" };

let chosen = new URLSearchParams(location.search).get("lang");
export let language = "en";

/** Speak the table's language, unless this page has chosen another. */
export function follow(tableLanguage) {
  language = Object.keys(LANGUAGES).includes(chosen) ? chosen : tableLanguage;
  document.documentElement.lang = language === "zh" ? "zh-Hans" : "en";
}

export function choose(name) {
  chosen = name;
  history.replaceState(null, "", `?lang=${name}`);
  follow(name);
}

const TERMS = { punto: { Player: "Punto", Banker: "Banco" }, other: { Punto: "Player", Banco: "Banker" } };

/** Put the device's own words into this page's terms. What somebody typed is in quotes, and stays. */
export const inTerms = (text) =>
  text.replace(
    /\B'.*?'\B|".*?"|\b(Player|Banker|Punto|Banco)\b/g,
    (found) => (TERMS[language] ?? TERMS.other)[found] ?? found,
  );

/** t("Seat {}", 3). The values are left as they are. */
export const t = (english, ...values) =>
  (language === "zh" ? (CHINESE[english] ?? english) : inTerms(english)).replace(/\{\}/g, () => values.shift());

// A display alert about a road has its own words, as in table/alerts.py.
const topic = ({ kind, subject }) => (kind === "display" && subject?.endsWith(" road") ? "road" : kind);

export const advice = (alert) => (language === "zh" && CHINESE_ADVICE[topic(alert)]) || inTerms(alert.advice);

/** "banker-pair" as a label. */
export const named = (key) => t(key[0].toUpperCase() + key.slice(1).replace(/[-_]/g, " "));

/** "P2" is Player's second card. */
export function placeName(place) {
  if (place === "burn") return t("Burn card");
  if (/^[PB][1-3]$/.test(place)) return t(place[0] === "P" ? "Player's card {}" : "Banker's card {}", place[1]);
  return /^\d+$/.test(place) ? t("Card {} of the coup", place) : place;
}

/** Amounts stay text, so that none is rounded. */
export const money = (amount) => String(amount).replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ","));
