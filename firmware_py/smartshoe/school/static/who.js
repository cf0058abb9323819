// Whose record it is: picking a name from the class, and asking before a new record or a guest's exam starts.

import { choice, confirm } from "/static/console/sheets.js";
import { h, redraw } from "/static/dom.js";
import { persist } from "./common.js";

/** Fill a form's `listed` with the classes. Picking from it fills in `trainee`. */
export async function offerNames(form) {
  const { listed, trainee } = form.elements;
  const people = await persist("/api/school/names");
  const classes = new Map();
  for (const { name, class: group } of people) {
    if (!classes.has(group)) classes.set(group, h("optgroup", { label: group || "No class" }));
    classes.get(group).append(h("option", {}, name));
  }
  redraw(listed, people, () => [h("option", { value: "" }, "Choose…"), [...classes.values()]]);
  listed.closest("label").hidden = !people.length;
  listed.onchange = () => (trainee.value = listed.value);
  trainee.oninput = () => (listed.value = people.some(({ name }) => name === trainee.value) ? trainee.value : "");
  trainee.oninput();
}

function askWhich({ trainee, near, shared }) {
  const people = near.map(({ name, class: group }) => [name, group && !name.includes(group) ? `${name} · ${group}` : name]);
  if (shared) return choice(`Which ${trainee} are you?`, people);
  return choice("Is this you?", [...people, [trainee, `No: start a record for ${trainee}`]], `${trainee} has no record.`);
}

/** Resolves to `trainee` and `resume`, or to null if the person thinks better of it. */
export async function signIn(form, { drill, exam, room = false }) {
  const lookUp = (trainee) => persist("/api/school/who", { trainee, drill, room });
  let who = await lookUp(form.elements.trainee.value);
  if (who.guest && room) {
    form.elements.trainee.focus();
    throw Object.assign(new Error("Give your name for this exam."), { status: 400 });
  }
  if (who.guest) {
    const agreed = !exam || (await confirm("No name has been given", "The result will be in nobody's record.", "Sit the exam as Guest"));
    return agreed && { trainee: who.trainee, resume: false };
  }
  if (who.near.length) {
    const name = await askWhich(who);
    if (name === null) return null;
    who = await lookUp(name);
  }
  form.elements.trainee.value = who.trainee;
  form.elements.trainee.oninput?.();
  if (!exam || !who.resumable) return { trainee: who.trainee, resume: false };
  const ways = [[true, "Go on with it"], !room && [false, "Start again"]].filter(Boolean);
  const resume = await choice(`${who.trainee} has begun this exam`, ways, !room && "One that is left stays on record as not finished.");
  return resume === null ? null : { trainee: who.trainee, resume };
}
