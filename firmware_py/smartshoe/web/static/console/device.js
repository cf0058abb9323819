// The console's dealings with the device: its token, its view, and actions.

import { $ } from "../dom.js";
import { request } from "../live.js";
import { inTerms, t } from "../words.js";

const DOUBLE_TAP_MS = 400;

/** `view` is null while locked. The page sets `onChange`, and `askSupervisor`, which resolves to a yes or no. */
export const device = { view: null, onChange() {}, askSupervisor: async () => false };

export async function call(path, body, patienceMs) {
  const token = sessionStorage.getItem("token");
  return request(path, body, token ? { Authorization: `Bearer ${token}` } : {}, patienceMs);
}

/** Resolves to the PIN's `role`, and to its holder's `name` if it is not a shared one. */
export async function unlock(pin) {
  // Unlocking ends the old token, so a fetch of the view that overlapped it would lock the console again.
  const unlocking = fetching.then(async () => {
    const { token, ...holder } = await call("/api/unlock", { pin });
    sessionStorage.setItem("token", token);
    return holder;
  });
  fetching = unlocking.catch(() => {});
  const holder = await unlocking;
  await refresh();
  return holder;
}

export async function lock() {
  await call("/api/lock", {}).catch(() => {});
  sessionStorage.removeItem("token");
  await refresh();
}

export async function stepDown() {
  await call("/api/supervisor/leave", {}).catch(() => {});
  await refresh();
}

let fetching = Promise.resolve();
let queued, again;

/** Fetch the view. One fetch runs at a time, so that an old view never replaces a newer. */
export function refresh() {
  queued ??= fetching = fetching.then(async () => {
    queued = null;
    clearTimeout(again);
    let failed = false;
    try {
      device.view = sessionStorage.getItem("token") ? await call("/api/console") : null;
    } catch (error) {
      failed = error.status !== 401;
      if (!failed) {
        sessionStorage.removeItem("token");
        device.view = null;
      }
    }
    document.body.classList.toggle("stale", failed);
    // Rights lapse with no word from the device, so ask again when they are due to.
    again = setTimeout(refresh, failed ? 1000 : 1000 * Math.min(device.view?.supervisor_left || 30, 30) + 100);
    device.onChange();
  });
  return fetching;
}

let toastTimer;

export function toast(text) {
  const box = $("#toast");
  box.textContent = inTerms(t(text));
  box.hidden = false;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.hidden = true), 5000);
}

let lastTap = { at: -Infinity };
let guarded = lastTap;

/** The second half of a double tap must not press whatever has just appeared under the finger. */
export const guardAgainstDoubleTap = () => (guarded = lastTap);

addEventListener(
  "click",
  (event) => {
    if (event.detail === 0 && event.target.form) return; // Enter in a field is no tap
    const near = Math.hypot(event.clientX - guarded.x, event.clientY - guarded.y) < 40;
    if (near && event.timeStamp - guarded.at < DOUBLE_TAP_MS) {
      event.stopPropagation();
      event.preventDefault();
    } else lastTap = { at: event.timeStamp, x: event.clientX, y: event.clientY };
  },
  true,
);

/**
 * Send an action, as an answer to the view `seen`. If it needs the supervisor, ask for that PIN and
 * give the rights up again afterwards. Resolves to whether the table took it; `tell` hears why not.
 */
export async function act(action, seen = device.view.seen, supervised = false, tell = toast) {
  const page = document.body.classList;
  if (page.contains("busy")) return false;
  guardAgainstDoubleTap();
  $("#toast").hidden = true;
  const borrowing = supervised && !device.view.supervisor_left;
  if (borrowing && !(await device.askSupervisor())) return false;
  page.add("busy");
  const refusal = await call("/api/act", { ...action, seen }).then(() => null, (error) => error);
  await (borrowing ? stepDown() : refresh());
  page.remove("busy");
  if (refusal?.body.needs === "supervisor" && !supervised) return act(action, seen, true, tell);
  if (refusal) tell(refusal.message);
  return !refusal;
}
