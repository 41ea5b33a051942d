import { ask, messageOf } from "../api.js";
import { h } from "../dom.js";
import { act, dialog, screen, toast, undoChange } from "../feedback.js";
import { badge, button, callout, diff, empty, field, heading, historyPager, input, opener } from "../widgets.js";
import { clock, count, day, origins, said, stepOf, storyOf } from "../words.js";

/** @typedef {{ page: Moments, opened?: { id: string, diffs: Diff[], fault?: string } }} Timeline */

/** @type {Record<string, string[]>} */
const filters = {
  All: [],
  Changes: ["change", "stored", "undo", "forget"],
  Actions: ["effect", "expected", "observed", "allowed"],
  Holds: ["hold", "approved", "rejected", "expired"],
};

let filter = "All";
/** @type {number[]} */
const trail = [];
let current = "";

/** @param {{ id: string } | { time: string }} point */
async function restore(point) {
  const diffs = await ask("restore/preview", point);
  if (diffs.length === 0) return toast(["Nothing has changed since then."]);
  await dialog({
    title: `Restore ${count(diffs.length, "file")}?`,
    confirm: "Restore",
    body: () => [h("p.quiet", null, "These later changes are taken back. You can undo the restore."), diffs.map(diff)],
    async work() {
      const { id, files } = await ask("restore", point);
      toast([`Restored ${count(files.length, "file")}.`], { undo: id });
    },
  });
}

async function restoreToTime() {
  let time = "";
  await dialog({
    title: "Restore to a time",
    confirm: "Preview",
    body: () => field("Put the agent's files back as they were at", input("time", { type: "datetime-local", required: true })),
    work: async (typed) => (time = new Date(String(typed.get("time"))).toISOString()),
  });
  if (time) await restore({ time });
}

/**
 * @param {Moment} moment
 * @param {Timeline["opened"]} opened
 */
function row(moment, opened) {
  const { id = "", type, by, undone } = moment;
  const content = [
    h("span.quiet.time", null, clock(moment.time)),
    h("span.step", null, badge(undone ? "Undone" : stepOf(moment), { hold: "warn", approved: "good", allowed: "good" }[type])),
    h("span.what", { class: undone && "quiet" }, storyOf(moment)),
    h("span.quiet.who", null, by && origins[by.origin]),
  ];
  if (type !== "change" || !id) return h("li", { key: moment.seq }, h("div.line.moment", null, content));
  const isOpen = opened?.id === id;
  return h("li.change", { key: moment.seq, class: isOpen && "open" },
    opener(id, isOpen, () => ((current = isOpen ? "" : id), screen.reload()), content),
    isOpen && h("div.detail", null,
      opened.fault ? callout("bad", said(opened.fault)) : opened.diffs.map(diff),
      !opened.fault && opened.diffs.length === 0 && h("p.quiet", null, "It changed none of the agent's memory files."),
      h("div.actions", null,
        moment.undoable && button("Undo this change", () => undoChange(id), { key: "undo", "data-act": "undo" }),
        button("Restore to just after it", () => act("restore", () => restore({ id })), { "data-act": "restore" }))));
}

/** @type {View<Timeline>} */
export const timeline = {
  title: "Timeline",
  async load() {
    const [id, page] = [current, await ask("timeline", { before: trail.at(-1), types: filters[filter] })];
    if (!id || !page.items?.some((moment) => moment.id === id)) return { page };
    return { page, opened: await ask("diff", { id }).then((diffs) => ({ id, diffs }), (error) => ({ id, diffs: [], fault: messageOf(error) })) };
  },
  draw: ({ page, opened }) => [
    heading("Timeline", "All that has happened, newest first. Open a change to undo it.", button("Restore to a time…", () => act("restore", restoreToTime))),
    h("div.segments", { role: "group", "aria-label": "Show" }, Object.keys(filters).map((name) =>
      button(name, () => (([filter, trail.length] = [name, 0]), screen.reload()), { "aria-pressed": name === filter }))),
    page.items
      ? [...Map.groupBy(page.items, ({ time }) => day(time))].map(([name, moments]) =>
        h("section", { key: name }, h("div.subheading", null, h("h2", null, name)), h("ul.card.rows", null, moments.map((moment) => row(moment, opened)))))
      : h("div.card", null, empty("timeline", "Nothing here yet", "Each change, action and decision is recorded as it happens.")),
    historyPager(trail, page.older, screen.reload),
  ],
};
