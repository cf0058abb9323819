// The presenter's right to act: a PIN, from a link or typed, which this tab keeps so that it can unlock again.

import { request } from "/static/live.js";

const PATIENCE_MS = 2500; // the demo is on this computer or close by, and a request can safely be sent again
const TRIES = 3;
const [OFFERED, PIN, TOKEN] = ["demo-offered", "demo-pin", "demo-token"];
const REFUSED = {
  [OFFERED]: "That is not this demo's PIN. Each run prints a new one.",
  [PIN]: "The demo has restarted, with a new PIN.",
};
const kept = (key) => sessionStorage.getItem(key);
const forget = (key, value) => kept(key) === value && sessionStorage.removeItem(key); // but not a newer one

/** The PIN that last worked, or null while the page is locked. */
export const pin = () => kept(PIN);

/** Take a PIN, or a link that carries one. It is tried only if the next call needs it, so an old link does no harm. */
export function offer(text) {
  sessionStorage.setItem(OFFERED, (text.match(/#pin=(\w*)/)?.[1] ?? text).trim());
}

const nullIfRefused = (error) => (error.status === 401 ? null : Promise.reject(error));

/** A PIN that is refused is forgotten, since a few more tries would shut this computer out. */
async function unlockWith(key) {
  const tried = kept(key);
  const answer = await request("/api/unlock", { pin: tried }, {}, PATIENCE_MS * TRIES).catch(nullIfRefused);
  forget(key, tried);
  if (!answer) return;
  sessionStorage.setItem(PIN, tried);
  sessionStorage.setItem(TOKEN, answer.token);
}

async function unlock() {
  let why = "";
  while (!kept(TOKEN)) {
    const key = [OFFERED, PIN].find((key) => kept(key) !== null);
    if (!key) throw Object.assign(new Error(why), { status: 401 });
    await unlockWith(key);
    why ||= REFUSED[key];
  }
}

let unlocking = null;

/** Like `request`, but it unlocks first if it must, and tries again if no answer comes. */
export async function call(path, body) {
  for (let left = TRIES - 1; ; left--) {
    let token = null;
    try {
      await (unlocking ??= unlock().finally(() => (unlocking = null)));
      token = kept(TOKEN);
      const needless = kept(OFFERED);
      const answer = await request(path, body, { Authorization: `Bearer ${token}` }, PATIENCE_MS);
      forget(OFFERED, needless);
      return answer;
    } catch (error) {
      const lapsed = error.status === 401 && token;
      if (lapsed) forget(TOKEN, token);
      if (!left || !(lapsed || error.status === 0)) throw error;
    }
  }
}
