// Spoken calls, in the browser's own voice. Off until someone at this browser turns them on.

import { h } from "./dom.js";

const KEY = "speak-the-calls";
const voice = window.speechSynthesis;

const hint = h("small", { hidden: true }, " (tap the page to hear them)");

const isOn = () => localStorage.getItem(KEY) === "on";

addEventListener("click", () => (hint.hidden = true));

/** The checkbox that turns speech on, with its label. Empty and hidden where the browser cannot speak. */
export function speechSwitch() {
  if (!voice) return h("span", { hidden: true });
  function turn({ target }) {
    localStorage.setItem(KEY, target.checked ? "on" : "off");
    voice.cancel();
    speak("Calls on."); // a test of the volume; and Safari speaks only once a tap has made it speak
  }
  const box = h("input", { type: "checkbox", checked: isOn(), onchange: turn });
  return h("label", { class: "speech" }, box, " Speak the calls", hint);
}

/** Say this, if speech is on, in place of whatever is being said. */
export function speak(text, lang = "en") {
  if (!voice || !isOn()) return;
  voice.cancel();
  // After a reload, a browser may keep the page silent until it has been touched.
  const onerror = ({ error }) => (hint.hidden = error !== "not-allowed");
  voice.speak(Object.assign(new SpeechSynthesisUtterance(text), { lang, onerror }));
}
