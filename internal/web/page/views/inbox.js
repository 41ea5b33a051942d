import { ask, messageOf } from "../api.js";
import { h } from "../dom.js";
import { act, screen } from "../feedback.js";
import { badge, button, callout, diff, empty, facts, heading, opener, pager } from "../widgets.js";
import { count, number, origins, said, when } from "../words.js";
import { approveAndBind, approveAs, decide, extrasOf, verdicts } from "./decide.js";
import { picture } from "./trace.js";

/** @typedef {{ page: Page<Hold>, holds: Hold[], detail?: HoldDetail, fault?: string }} Inbox */

let skip = 0;
/** @type {string | undefined} The hold that is open: at first the oldest, and "" for none. Only the owner moves it on. */
let current;
// Another view has asked for a hold, which may be on any page.
let isSought = false;
/** @type {Set<string>} */
const selected = new Set();

/** @type {Record<string, Verdict>} */
const keys = { a: "approve", g: "always", r: "reject", d: "remove" };

/** @param {string} id */
export function openHold(id) {
  current = id;
  isSought = true;
}

/** @param {string} id */
async function open(id) {
  current = id;
  await screen.reload();
  focusCurrent();
}

function focusCurrent() {
  const head = document.getElementById(`open-${current}`);
  head?.focus({ preventScroll: true });
  head?.closest("li")?.scrollIntoView({ block: "nearest" });
}

/** @param {string} id */
function toggleSelected(id) {
  if (!selected.delete(id)) selected.add(id);
  screen.redraw();
}

/**
 * @param {Verdict} verdict
 * @param {Hold[]} holds All on the page.
 * @param {string} [only] The one to decide, in place of those selected.
 */
async function give(verdict, holds, only) {
  let hasMoved = false;
  await act(`decide ${only}`, async () => {
    const decided = await decide(verdict, holds.filter(({ id }) => (only ? id === only : selected.has(id))), !only);
    const place = holds.findIndex(({ id }) => id === current);
    if ((hasMoved = decided.includes(current ?? ""))) {
      current = [...holds.slice(place), ...holds.slice(0, place).reverse()].find(({ id }) => !decided.includes(id))?.id;
    }
  });
  if (hasMoved) focusCurrent();
}

/**
 * @param {(verdict: Verdict) => unknown} choose
 * @param {(verdict: Verdict) => boolean} applies
 */
const choices = (choose, applies) =>
  Object.entries(keys).filter(([, verdict]) => applies(verdict)).map(([key, verdict]) =>
    // The second half of a double click would land on the next hold.
    button([verdicts[verdict], h("kbd", { "aria-hidden": true }, key.toUpperCase())], (click) => click.detail < 2 && choose(verdict),
      { key, "data-verdict": verdict, class: verdict === "approve" && "primary", "aria-keyshortcuts": key }));

/** @type {(verdict: Verdict, detail: HoldDetail) => boolean} */
const applies = (verdict, detail) => verdict === "approve" || verdict === "reject" || extrasOf(verdict, detail).length > 0;

/** @param {string} line */
const isReason = (line) => /^(Why: |It wants |Look at this|• )/.test(line);

/**
 * @param {HoldDetail} detail
 * @param {Hold[]} holds
 */
const details = (detail, holds) =>
  h("div.detail", null,
    detail.lines?.some(isReason) && h("div.why", null, detail.lines.filter(isReason).map((line) => h("p", null, said(line)))),
    detail.diffs?.map(diff),
    detail.trace && picture(detail.trace),
    detail.actions?.map((action) => h("pre.code.block", null, action)),
    h("div.notes", null, detail.lines?.filter((line) => !isReason(line)).map((line) => h("p.quiet", null, said(line)))),
    selected.size === 0 && h("div.actions", null, choices((verdict) => give(verdict, holds, detail.id), (verdict) => applies(verdict, detail)),
      detail.key_host && button("Approve and bind…", () => act(`decide ${detail.id}`, () => approveAndBind(detail)), { key: "bind", id: "approve-bind" }),
      detail.recipient && button("Approve as…", () => act(`decide ${detail.id}`, () => approveAs(detail)), { key: "as", id: "approve-as" })));

/**
 * @param {Hold} hold
 * @param {Inbox} inbox
 */
function row(hold, { holds, detail, fault }) {
  const isOpen = hold.id === detail?.id;
  const kind = hold.files ? h("bdi", null, hold.files[0]) : hold.type === "skill" ? "Skill" : "Action";
  return h("li.hold", { key: hold.id, "data-hold": hold.id, class: isOpen && "open" },
    h("div.head", null,
      h("label.tick", null, h("input", { type: "checkbox", checked: selected.has(hold.id), onchange: () => toggleSelected(hold.id), "aria-label": `Select ${hold.summary}` })),
      opener(hold.id, isOpen, () => open(isOpen ? "" : hold.id),
        h("span.what", null,
          h("span.title", null, hold.text ? h("q", null, h("bdi", null, hold.text)) : said(hold.summary)),
          facts(h("b", null, kind), !isOpen && hold.reasons && said(hold.reasons[0]), (isOpen || !hold.reasons) && origins[hold.origin], when(hold.created))),
        hold.unconfined && badge("Unconfined", "bad"))),
    isOpen && details(detail, holds),
    hold.id === current && fault && h("div.detail", null, callout("bad", said(fault))));
}

/** @param {Hold[]} holds */
function toolbar(holds) {
  const selectAll = () => {
    if (selected.size > 0) selected.clear();
    else for (const { id } of holds) selected.add(id);
    screen.redraw();
  };
  const hint = (/** @type {string[]} */ keys, /** @type {string} */ does) => h("span", null, keys.map((key) => h("kbd", null, key)), ` ${does} `);
  return h("div.toolbar", { role: "group", "aria-label": "Selection", class: selected.size > 0 && "active" },
    h("label.all", null,
      h("span.tick", null, h("input", { id: "select-all", type: "checkbox", onchange: selectAll, checked: selected.size > 0, indeterminate: selected.size > 0 && selected.size < holds.length })),
      h("span", { "aria-live": "polite" }, selected.size > 0 ? `${number(selected.size)} selected` : "Select all")),
    selected.size > 0
      ? h("div.actions", null, choices((verdict) => give(verdict, holds),
        (verdict) => verdict === "approve" || verdict === "reject" || holds.some(({ id, type }) => selected.has(id) && type === "effect")))
      : h("p.hints.quiet", null, hint(["J", "K"], "move"), hint(["X"], "select")));
}

/** @type {View<Inbox>} */
export const inbox = {
  title: "Inbox",
  async load() {
    let page = await ask("holds", { skip: isSought ? 0 : skip });
    const has = (/** @type {string | undefined} */ wanted) => page.items?.some(({ id }) => id === wanted);
    while (isSought && !has(current) && page.items && page.skip + page.items.length < page.total) page = await ask("holds", { skip: page.skip + page.items.length });
    [skip, isSought] = [page.skip, false];
    for (const id of selected) if (!has(id)) selected.delete(id);
    const holds = page.items ?? [];
    if (!has(current) && !document.querySelector("[data-view=inbox]")) current = undefined;
    current ??= holds.length > 0 ? holds[0].id : "";
    if (!has(current)) return { page, holds };
    return ask("hold", { id: current }).then((detail) => ({ page, holds, detail }), (error) => ({ page, holds, fault: messageOf(error) }));
  },
  draw: (data) => [
    heading("Inbox", data.page.total > 0 ? `${count(data.page.total, "hold waits", "holds wait")} for you, oldest first.` : "What needs your word waits here."),
    data.holds.length > 0
      ? h("div.card", { key: "holds" }, toolbar(data.holds), h("ul.rows", null, data.holds.map((hold) => row(hold, data))))
      : h("div.card", null, empty("check", "Nothing waits for you", "Cikada asks when the agent tries to send, pay or delete unasked, or to remember something that would give it authority.")),
    pager(data.page, (to) => (([skip, current] = [to, undefined]), screen.reload())),
  ],
  onKey(event, { holds, detail }) {
    const key = event.key.toLowerCase();
    const place = holds.findIndex(({ id }) => id === current);
    const next = { j: holds[place + 1], k: holds[Math.max(place - 1, 0)] }[key];
    // A key that is held down, or comes before the next hold is drawn, must not decide what nobody has seen.
    const seen = !event.repeat && detail?.id === current ? detail : undefined;
    const verdict = Object.hasOwn(keys, key) && !event.repeat && keys[key];
    if (next) open(next.id);
    else if (key === "x" && place >= 0) toggleSelected(holds[place].id);
    else if (verdict && selected.size > 0) give(verdict, holds);
    else if (verdict && seen && applies(verdict, seen)) give(verdict, holds, seen.id);
    else return false;
    return true;
  },
};
