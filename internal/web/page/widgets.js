// The parts that several views share.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { count, number } from "./words.js";

/** @import { Child, Props } from "./dom.js" */

export const pageSize = 50;

/**
 * @param {string} title
 * @param {Child} lead
 * @param {Child} [tools]
 */
export const heading = (title, lead, tools) =>
  h("header.heading", null, h("div", null, h("h1", { id: "title", tabindex: -1 }, title), h("p.quiet", null, lead)), tools);

/**
 * @param {Child} label
 * @param {(click: MouseEvent) => unknown} onclick
 * @param {Props} [props]
 */
export const button = (label, onclick, props) => h("button.button", { type: "button", onclick, ...props }, label);

/**
 * @param {string} label
 * @param {string} [tone] "good", "warn" or "bad".
 */
export const badge = (label, tone) => h("span.badge", { class: tone }, label);

/** @param {...Child} facts */
export const facts = (...facts) => h("span.facts", null, facts.filter(Boolean).map((fact) => h("span", null, fact, " ")));

/**
 * @param {string} picture
 * @param {string} title
 * @param {Child} text
 */
export const empty = (picture, title, text) => h("div.empty", null, icon(picture), h("p.title", null, title), h("p.quiet", null, text));

/**
 * @param {string} tone
 * @param {Child} text
 * @param {Props} [props]
 */
export const callout = (tone, text, props) => h("div.callout", { class: tone, ...props }, icon("warning"), h("div", null, text));

/**
 * The head of a row that opens.
 * @param {string} id
 * @param {boolean} isOpen
 * @param {() => unknown} onclick
 * @param {...Child} content
 */
export const opener = (id, isOpen, onclick, ...content) =>
  h("button.line", { id: `open-${id}`, type: "button", "aria-expanded": isOpen, onclick }, content, icon("chevron"));

/**
 * @param {string} label
 * @param {Child} control
 * @param {string} [hint]
 */
export const field = (label, control, hint) => h("label.field", { key: label }, h("span", null, label), control, hint && h("small.quiet", null, hint));

/**
 * A browser would keep what is typed in a file, or send it away to check its spelling.
 * @param {string} name
 * @param {Props} [props]
 */
export const input = (name, props) => h("input", { name, autocomplete: "off", spellcheck: "false", autocapitalize: "off", ...props });

/**
 * @param {string} name
 * @param {Record<string, string>} options Labels by value.
 * @param {Props} [props]
 */
export const select = (name, options, props) =>
  h("select", { name, ...props }, Object.entries(options).map(([value, label]) => h("option", { value, key: value }, label)));

/**
 * @param {string} label
 * @param {Child} position
 * @param {Record<string, (() => unknown) | false>} turns
 */
function pages(label, position, turns) {
  if (!Object.values(turns).some(Boolean)) return null;
  const turner = (/** @type {() => unknown} */ turn) => async () => {
    await turn();
    scrollTo(0, 0);
  };
  return h("nav.pager", { "aria-label": label }, h("span.quiet", null, position),
    Object.entries(turns).map(([name, turn]) => button(name, turn ? turner(turn) : () => {}, { key: name, "aria-disabled": !turn })));
}

/**
 * @param {{ skip: number, total: number }} page
 * @param {(skip: number) => unknown} turn
 */
export const pager = ({ skip, total }, turn, size = pageSize) =>
  pages("Pages", `${number(Math.min(skip + 1, total))}–${number(Math.min(skip + size, total))} of ${number(total)}`, {
    Previous: skip > 0 && (() => turn(Math.max(skip - size, 0))),
    Next: skip + size < total && (() => turn(skip + size)),
  });

/**
 * @param {number[]} trail Where each page so far began. It is changed in place.
 * @param {number} older
 * @param {() => unknown} reload
 */
export const historyPager = (trail, older, reload) =>
  pages("Pages", `Page ${trail.length + 1}`, {
    Newer: trail.length > 0 && (() => (trail.pop(), reload())),
    Older: older > 0 && (() => trail.at(-1) !== older && (trail.push(older), reload())),
  });

/** @param {string} line */
function diffLine(line) {
  if (line.startsWith("@@")) return h("div.hunk", null, `Line ${/\+(\d+)/.exec(line)?.[1]}`);
  const [tag, label] = { "+": ["ins", "Added: "], "-": ["del", "Removed: "] }[line[0]] ?? ["div"];
  return h(`${tag}.code`, null, label && h("span.unseen", null, label), line.slice(1).replace(/\r$/, "") || " ");
}

/** @param {Diff} change */
export function diff({ file, diff }) {
  const most = 200;
  const all = diff.split("\n");
  const lines = all.slice(all[2]?.startsWith("@@") ? 2 : 0).filter((line) => line && !line.startsWith("\\"));
  const sum = (/** @type {string} */ sign) => lines.filter((line) => line[0] === sign).length;
  const rest = lines.slice(most);
  return h("figure.diff", null,
    h("figcaption", null, h("bdi", null, file), h("span.quiet", null, [sum("+") && `${number(sum("+"))} added`, sum("-") && `${number(sum("-"))} removed`].filter(Boolean).join(", "))),
    lines.slice(0, most).map(diffLine),
    rest.length > 0 && h("details", null, h("summary", null, count(rest.length, "more line")), h("pre.code", null, rest.join("\n"))));
}
