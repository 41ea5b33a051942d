// Gives the owner's verdict on holds, after showing what goes beyond their rows.

import { ask } from "../api.js";
import { h } from "../dom.js";
import { dialog, toast } from "../feedback.js";
import { badge, field, input } from "../widgets.js";
import { count, said } from "../words.js";

/** @type {Record<Verdict, string>} */
export const verdicts = { approve: "Approve", always: "Approve always", reject: "Reject", remove: "Reject and remove" };

/**
 * What a verdict does besides approving or rejecting. Where that is nothing, "always" and "remove" do not apply.
 * @param {Verdict} verdict
 * @param {HoldDetail} detail
 * @returns {import("../dom.js").Child[]}
 */
export function extrasOf(verdict, detail) {
  if (verdict === "always") return (detail.grants ?? []).map((grant) => said(`For 90 days, ${grant}.`));
  if (verdict === "remove") return (detail.trace?.entries ?? []).map((entry) => ["Takes out of ", h("bdi", null, entry.file), ": ", h("bdi.quoted", null, entry.text)]);
  return [];
}

/**
 * @param {Verdict} verdict
 * @param {Hold[]} holds
 * @returns {Promise<Hold[]>} Those that the owner confirmed it for.
 */
async function confirm(verdict, holds) {
  /** @type {Map<Hold, import("../dom.js").Child[]>} */
  const fitting = new Map();
  for (const hold of holds) {
    const extras = hold.type === "effect" && verdict !== "approve" && verdict !== "reject" ? extrasOf(verdict, await ask("hold", { id: hold.id })) : [];
    if (extras.length > 0 || verdict === "approve" || verdict === "reject") fitting.set(hold, extras);
  }
  const others = holds.length - fitting.size;
  const lack = verdict === "always" ? "cannot become a grant" : "came from no known entry";
  if (fitting.size === 0) throw new Error(`Nothing was done: what you selected ${lack}.`);
  const isConfirmed = await dialog({
    title: `${verdicts[verdict]}: ${count(fitting.size, "hold")}`,
    confirm: verdicts[verdict],
    body: () => [
      h("ul.listing", null, [...fitting].map(([hold, extras]) =>
        h("li", null, hold.text ? h("q", null, h("bdi", null, hold.text)) : said(hold.summary), " ", hold.unconfined && badge("Runs outside the sandbox", "bad"),
          [...extras, ...(hold.type === "skill" ? hold.reasons ?? [] : []).map(said)].map((extra) => h("p.quiet", null, extra))))),
      others > 0 && h("p.quiet", null, `${count(others, "other")} ${lack}, and will keep waiting.`),
    ],
  });
  return isConfirmed ? [...fitting.keys()] : [];
}

/**
 * Approves a message, and makes a contact of its recipient.
 * @param {HoldDetail} detail
 */
export const approveAs = ({ id, recipient, contact }) =>
  dialog({
    title: "Approve, and keep the address",
    confirm: "Approve",
    body: () => [
      h("p", null, "When you type this name, the agent may write to ", h("bdi", null, recipient), "."),
      field("Name", input("name", { value: contact, required: true, pattern: ".*\\S.*" })),
    ],
    work: (typed) => approveWith(id, { as: typed.get("name") }),
  });

/**
 * Approves a disclosure, and saves that its key belongs at the host.
 * @param {HoldDetail} detail
 */
export const approveAndBind = ({ id, key_host }) =>
  dialog({
    title: "Approve, and bind the key",
    confirm: "Approve",
    body: () => [h("p", null, "From now on the key may go to ", h("bdi", null, key_host), " unasked.")],
    work: () => approveWith(id, { bind: true }),
  });

/**
 * @param {string} id
 * @param {{ as?: FormDataEntryValue | null, bind?: boolean }} choice
 */
async function approveWith(id, choice) {
  const [{ error, lines }] = await ask("decide", { verdict: "approve", ids: [id], ...choice });
  if (error) throw new Error(error);
  toast(["1 hold approved.", ...lines]);
}

/**
 * @param {Verdict} verdict
 * @param {Hold[]} holds
 * @param {boolean} isBatch
 * @returns {Promise<string[]>} The ids of those that are decided.
 */
export async function decide(verdict, holds, isBatch) {
  const chosen = isBatch || verdict === "always" || verdict === "remove" ? await confirm(verdict, holds) : holds;
  if (chosen.length === 0) return [];
  const outcomes = await ask("decide", { verdict, ids: chosen.map(({ id }) => id) });
  const [done, failed] = [outcomes.filter(({ error }) => !error), outcomes.flatMap(({ error }) => error ?? [])];
  const tally = Object.entries(Object.groupBy(done, ({ status }) => status)).map(([status, all = []]) => `${count(all.length, "hold")} ${status}.`);
  toast([...new Set([
    [...tally, ...(failed.length > 0 ? [`${count(failed.length, "hold")} failed.`] : [])].join(" "),
    ...failed,
    ...outcomes.flatMap(({ lines }) => lines),
  ])], { failed: failed.length > 0 });
  return done.map(({ id }) => id);
}
