// Times, numbers and Cikada's own terms in plain words.

import { h } from "./dom.js";

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/**
 * Sets apart what Cikada's sentences have in backticks, which is whatever came from an agent.
 * @param {string} sentence
 */
const quoting = (sentence) => sentence.split("`").map((part, i) => (i % 2 ? h("bdi.quoted", null, part) : part));

/** @param {string} sentence */
export const said = (sentence) => quoting(capital(sentence));

const numbers = new Intl.NumberFormat();

/** @param {number} n */
export const number = (n) => numbers.format(n);

/**
 * @param {number} n
 * @param {string} one
 * @param {string} [many]
 */
export const count = (n, one, many = `${one}s`) => `${number(n)} ${n === 1 ? one : many}`;

const clocks = new Intl.DateTimeFormat(undefined, { timeStyle: "short" });
const days = new Intl.DateTimeFormat(undefined, { dateStyle: "medium" });

/** @param {string} time */
export function day(time) {
  const [then, yesterday] = [new Date(time), new Date()];
  yesterday.setDate(yesterday.getDate() - 1);
  return { [new Date().toDateString()]: "Today", [yesterday.toDateString()]: "Yesterday" }[then.toDateString()] ?? days.format(then);
}

/** @param {string} time */
export const clock = (time) => h("time", { datetime: time }, clocks.format(new Date(time)));

/** @param {string} time */
export const when = (time) => (day(time) === "Today" ? clock(time) : h("time", { datetime: time }, day(time)));

/** @type {Record<Origin, string>} */
export const origins = {
  owner: "By you",
  turn: "In your chat",
  exposed: "After reading outside content",
  guest: "In a guest's chat",
  unattended: "In an unattended run",
  outside: "Changed on disk",
};

/** @param {Entry} entry */
export const originOf = (entry) =>
  ({ adopted: "There at set-up", template: "From the host's template" })[entry.standing ?? ""] ?? origins[entry.origin];

/** @type {Record<string, string>} */
const steps = {
  hold: "Held", effect: "Went ahead", expected: "Started", observed: "Observed", allowed: "Allowed", approved: "Approved", rejected: "Rejected",
  change: "Change", stored: "Change", undo: "Undo", revoke: "Grant", forget: "Forgotten", adopt: "Set-up", resume: "Pause",
};

/** @type {Record<string, string>} */
const wordless = {
  approved: "you approved a hold", rejected: "you rejected a hold", expired: "a hold expired",
  revoke: "you revoked a grant", pause: "you paused the agent", resume: "you let the agent act again",
};

/** @param {Moment} moment */
export const stepOf = (moment) => steps[moment.type] ?? capital(moment.type);

/** @param {Moment} moment */
export function storyOf({ type, file, summary = wordless[type] ?? type }) {
  if (type === "adopt") return ["Began to guard ", h("bdi.quoted", null, summary)];
  if (type === "change" || type === "undo") return [type === "undo" ? `Took back: ${summary}` : capital(summary)];
  if (!file) return said(summary);
  return type === "hold" ? ["A write to ", h("bdi.quoted", null, file), ", since ", quoting(summary)] : [said(summary), " in ", h("bdi.quoted", null, file)];
}
