// The presenter's right to act: a PIN, from a link or typed, which this tab keeps so that it can unlock again.

import { request } from "/static/live.js";

const PATIENCE_MS = 2500; // the demo is on this computer or close by, and a request can safely be sent again
const TRIES = 3;
const [OFFERED, PIN, TOKEN] = ["demo-offered", "demo-pin", "demo-token"];
const kept = (key) => sessionStorage.getItem(key);

/** The PIN that last worked, or null while the page is locked. */
export const pin = () => kept(PIN);

/** Take a PIN, or a link that carries one. The next call tries it. */
export function offer(text) {
  sessionStorage.setItem(OFFERED, (text.match(/#pin=(\w*)/)?.[1] ?? text).trim());
}

const locked = (text) => Object.assign(new Error(text), { status: 401 });
const nullIfRefused = (error) => (error.status === 401 ? null : Promise.reject(error));

/** A PIN that is refused is forgotten, since a few more tries would shut this computer out. */
async function unlockWith(key) {
  const tried = kept(key);
  const answer = await request("/api/unlock", { pin: tried }, {}, PATIENCE_MS * TRIES).catch(nullIfRefused);
  if (kept(key) === tried) sessionStorage.removeItem(key);
  if (!answer) return false;
  sessionStorage.setItem(PIN, tried);
  sessionStorage.setItem(TOKEN, answer.token);
  return true;
}

async function unlock() {
  // An old link must not lock a page that works.
  const wrong = kept(OFFERED) !== null && !(await unlockWith(OFFERED));
  if (kept(TOKEN)) return;
  const restarted = pin() && !(await unlockWith(PIN));
  if (pin()) return;
  if (wrong) throw locked("That is not this demo's PIN. Each run prints a new one.");
  throw locked(restarted ? "The demo has restarted, with a new PIN." : "");
}

let unlocking = null;

/** Like `request`, but it unlocks first if it must, and tries again if no answer comes. */
export async function call(path, body) {
  for (let left = TRIES - 1; ; left--) {
    let token = null;
    try {
      do await (unlocking ??= unlock().finally(() => (unlocking = null)));
      while (kept(OFFERED) !== null); // another was offered meanwhile
      token = kept(TOKEN);
      return await request(path, body, { Authorization: `Bearer ${token}` }, PATIENCE_MS);
    } catch (error) {
      const lapsed = error.status === 401 && token;
      if (lapsed && token === kept(TOKEN)) sessionStorage.removeItem(TOKEN);
      if (!left || !(lapsed || error.status === 0)) throw error;
    }
  }
}
