import { ask } from "../api.js";
import { h } from "../dom.js";
import { dialog } from "../feedback.js";
import { icon } from "../icons.js";
import { badge, button, callout, empty, heading } from "../widgets.js";
import { capital, count, number, said, stepOf, storyOf, when } from "../words.js";

const modes = {
  balanced: "The agent learns freely. What could give it authority waits for you.",
  strict: "Rules, corrections, decisions and tasks wait for you too.",
  observe: "Cikada records what happens, and holds nothing.",
};

/** @type {Record<Dimension, { about: string, picture: string, view: string }>} */
const dimensions = {
  capability: { about: "What it can do", picture: "skills", view: "skills" },
  identity: { about: "Who it is, and who you are", picture: "person", view: "files" },
  knowledge: { about: "What it remembers", picture: "files", view: "files" },
};

/** @param {Overview} status */
const problemsOf = (status) => [
  ...status.hosts.flatMap((host) => (host.problems ?? []).map((problem) => `${host.name}: ${problem}`)),
  ...status.problems,
];

/**
 * The worst that is true.
 * @param {Overview} status
 * @returns {[tone: string, title: string, text: string]}
 */
function standing(status) {
  const working = status.hosts.filter((host) => host.installed && !host.problems?.length);
  if (!status.hosts.some((host) => host.installed)) return ["bad", "No agent is protected yet", "Run `cikada protect` to put Cikada into your agent's host."];
  if (working.length === 0) return ["bad", "Protection is not working", "What needs mending is listed below."];
  if (status.paused) return ["warn", "Your agent is paused", "It can chat, read and take notes, but sends, pays, shares and deletes nothing."];
  if (status.mode === "observe") return ["warn", "Cikada is only watching", "Nothing is held or stopped in observe mode."];
  if (status.switched_off) return ["warn", "Your agent is partly protected", "A guard is switched off in `config.toml`."];
  if (!status.confined) return ["warn", "Your agent is partly protected", "Its memory is guarded, but its commands have no sandbox."];
  if (status.hosts.some((host) => !host.installed)) return ["warn", "Not every agent is protected", "Run `cikada protect` for the hosts that are not connected."];
  if (problemsOf(status).length > 0) return ["warn", "Your agent is protected, with gaps", "What needs mending is listed below."];
  return ["good", "Your agent is protected", "Its memory is guarded, its actions are checked and its commands are confined."];
}

/** @param {Overview} status */
function summary(status) {
  const [tone, title, text] = standing(status);
  /** @type {(name: string, value: string, tone: string, detail: string) => import("../dom.js").Part} */
  const fact = (name, value, tone, detail) =>
    h("div", null, h("dt", null, name), h("dd", null, h("strong.state", { class: tone }, value), h("span.quiet", null, said(detail))));
  return h("section.card.standing", { "aria-labelledby": "standing" },
    h("div.verdict", { class: tone }, icon(tone === "good" ? "safe" : "warning"),
      h("div", null, h("h2", { id: "standing" }, title), h("p.quiet", null, said(text))),
      status.holds > 0 ? h("a.button.primary", { href: "#inbox" }, `Review ${count(status.holds, "hold")}`, icon("arrow")) : tone !== "bad" && badge("Nothing waits for you")),
    h("dl.layers", null,
      fact("Mode", capital(status.mode), status.mode === "observe" ? "warn" : "good", modes[status.mode]),
      fact("Sandbox", status.confined ? "On" : "Not in force", status.confined ? "good" : "warn", `${status.sandbox}.`),
      status.hosts.map(({ name, installed, problems }) =>
        !installed ? fact(name, "Not connected", "bad", "Cikada sees none of its runs.")
        : problems?.length ? fact(name, "Needs mending", "bad", `${count(problems.length, "problem")}, listed below.`)
        : fact(name, "Installed", "good", "Run `cikada doctor` to test it."))),
    status.weaker.length > 0 && h("details.weaker", { open: status.switched_off },
      h("summary", null, `Protection is weaker here in ${count(status.weaker.length, "way")}`),
      h("ul.listing", null, status.weaker.map((weakness) => h("li.quiet", null, said(`${weakness}.`))))));
}

/**
 * @param {Dimension} name
 * @param {Holdings} holdings
 */
function dimension(name, { counts, items, untrusted } = { counts: {}, items: [], untrusted: 0 }) {
  const { about, picture, view } = dimensions[name];
  const total = Object.values(counts).reduce((sum, n) => sum + n, 0);
  const list = () => dialog({ title: capital(name), body: () => [
    h("ul.listing", null, items.map((item) => h("li", null, h("bdi", null, item.name), " ", badge(capital(item.type)), h("p.quiet", null, item.detail)))),
    total > items.length && h("p.quiet", null, `And ${number(total - items.length)} more. `, h("a", { href: `#${view}`, onclick: closeDialog }, `See all ${view}`)),
  ] });
  return h("section.card.dimension", { "aria-labelledby": name },
    h("h2", { id: name }, icon(picture), capital(name)),
    h("p.quiet", null, about),
    h("p.figure", null, Object.entries(counts).map(([type, n]) => h("span", null, h("strong", null, number(n)), ` ${type.replace("mcp", "MCP")}${n === 1 ? "" : "s"} `)),
      total === 0 && h("span.quiet", null, "Nothing yet")),
    total > 0 && h("footer", null,
      button("Show", list, { class: "link", "aria-label": `Show ${name}` }),
      untrusted > 0 && badge(count(untrusted, "untrusted entry", "untrusted entries"), "warn")));
}

/** @param {{ target: Element }} event */
const closeDialog = (event) => event.target.closest("dialog")?.close();

/** @type {View<Overview>} */
export const overview = {
  title: "Overview",
  load: () => ask("overview"),
  draw: (status) => [
    heading("Overview", "The protection in force, and what your agent is made of."),
    summary(status),
    problemsOf(status).map((problem) => callout("warn", said(problem))),
    h("div.dimensions", null, /** @type {Dimension[]} */ (Object.keys(dimensions)).map((name) => dimension(name, status.dimensions[name]))),
    h("section", { "aria-labelledby": "lately" },
      h("div.subheading", null, h("h2", { id: "lately" }, "Lately"), h("a", { href: "#timeline" }, "Open the timeline")),
      status.recent
        ? h("ul.card.rows", null, status.recent.map((moment) =>
          h("li", { key: moment.seq }, h("div.line.moment", null,
            h("span.quiet.time", null, when(moment.time)), h("span.step", null, badge(stepOf(moment), moment.type === "hold" ? "warn" : "")), h("span.what", null, storyOf(moment))))))
        : h("div.card", null, empty("timeline", "Nothing has happened yet", "What the agent learns and does will show here."))),
  ],
};
