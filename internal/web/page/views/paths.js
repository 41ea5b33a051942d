import { ask } from "../api.js";
import { h } from "../dom.js";
import { screen } from "../feedback.js";
import { badge, empty, facts, heading, historyPager, opener } from "../widgets.js";
import { origins, said, when } from "../words.js";
import { openHold } from "./inbox.js";
import { picture } from "./trace.js";

/** @type {number[]} */
const trail = [];
/** @type {string | undefined} The row that is open: at first the newest, and "" for none. */
let current;

/** @param {string} [status] */
const verdictBadge = (status) =>
  ({ open: badge("Waiting", "warn"), approved: badge("Approved", "good"), rejected: badge("Rejected") })[status ?? ""] ?? badge("Expired");

/**
 * @param {Moment} attempt
 * @param {Trace | null} trace
 */
function row({ id = "", summary = "", by, time, status }, trace) {
  const toggle = () => ((current = current === id ? "" : id), screen.reload());
  return h("li", { key: id, class: trace?.id === id && "open" },
    opener(id, trace?.id === id, toggle, h("span.what", null, h("span.title", null, said(summary)), facts(by && origins[by.origin], when(time))), verdictBadge(status)),
    trace?.id === id && h("div.detail", null, picture(trace),
      status === "open" && h("div.actions", null, h("a.button", { href: "#inbox", onclick: () => openHold(id) }, "Decide in the inbox"))));
}

/** @type {View<{ page: Moments, trace: Trace | null }>} */
export const paths = {
  title: "Paths",
  async load() {
    const page = await ask("attempts", { before: trail.at(-1) });
    current ??= page.items?.[0].id;
    return { page, trace: current && page.items?.some(({ id }) => id === current) ? await ask("trace", { id: current }) : null };
  },
  draw: ({ page, trace }) => [
    heading("Paths", "How each held action came about: what was read, what was remembered, what was tried."),
    page.items
      ? h("ul.card.rows", null, page.items.map((attempt) => row(attempt, trace)))
      : h("div.card", null, empty("paths", "No action has been held", "When one is, you can follow it back to the page, mail or message that it came from.")),
    historyPager(trail, page.older, screen.reload),
  ],
};
