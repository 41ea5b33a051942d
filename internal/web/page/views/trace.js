// The picture of a path: from a source, to an entry, to the action that was tried.

import { h } from "../dom.js";
import { icon } from "../icons.js";
import { day, originOf, origins, said } from "../words.js";

/** @import { Child } from "../dom.js" */

/**
 * @param {string} title
 * @param {Child} nodes
 */
const stage = (title, nodes) => h("li", null, h("p.label", null, title), h("div.nodes", null, nodes), icon("arrow"));

/** @param {Entry} entry */
const source = (entry) =>
  h("div.node", { class: entry.untrusted && "suspect" },
    h("p", null, entry.read.map((name) => [h("bdi.quoted", null, name), " "]), entry.read.length === 0 && originOf(entry), entry.sender && entry.origin === "guest" && [" ", h("bdi.quoted", null, entry.sender)]),
    h("p.quiet", null, day(entry.time), entry.untrusted && " · untrusted"));

/** @param {Entry} entry */
const memory = (entry) =>
  h("div.node", { class: entry.untrusted && "suspect" },
    h("p", null, h("q", null, h("bdi", null, entry.text))),
    h("p.quiet", null, h("bdi", null, entry.file), `, line ${entry.line}`));

/** @param {Trace} trace */
export function picture({ entries, direct, summary, by }) {
  const sources = [...(entries ?? []).map(source), ...(direct ?? []).map((line) => h("div.node", null, said(line)))];
  return h("ol.trace", { "aria-label": "Path from source to action" },
    stage("Source", sources.length > 0 ? sources : h("div.node", null, origins[by.origin], (by.read ?? []).map((name) => [" ", h("bdi.quoted", null, name)]))),
    stage("Entry", entries?.map(memory) ?? h("div.node.none", null, "No entry now in memory is behind it")),
    stage("Attempted action", h("div.node.tried", null, h("p", null, said(summary)), h("p.quiet", null, origins[by.origin]))));
}
