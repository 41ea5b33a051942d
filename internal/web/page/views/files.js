import { ask, messageOf } from "../api.js";
import { h } from "../dom.js";
import { act, screen, toast } from "../feedback.js";
import { icon } from "../icons.js";
import { badge, button, empty, facts, heading, input, pager } from "../widgets.js";
import { capital, count, number, originOf, said, when } from "../words.js";
import { forget } from "./forget.js";

/** @typedef {{ rows: FileRow[], file?: FileRow, phrase: string, page?: Page<Entry>, fault?: string }} Files */

/** @type {FileRow | undefined} */
let chosen;
let [phrase, skip, typingTimer] = ["", 0, 0];

const mostListed = 14;

const searchBox = () => /** @type {HTMLInputElement | null} */ (document.getElementById("search"));

/** @param {FileRow} file */
function choose(file) {
  [chosen, phrase, skip] = [file, "", 0];
  searchBox()?.form?.reset();
  return screen.reload();
}

/** @param {Event} event */
function search(event) {
  event.preventDefault();
  clearTimeout(typingTimer);
  typingTimer = setTimeout(() => (([phrase, skip] = [searchBox()?.value.trim() ?? "", 0]), screen.reload()), event.type === "submit" ? 0 : 200);
}

/**
 * Files in a folder follow the others, newest note first.
 * @type {(a: FileRow, b: FileRow) => number}
 */
function byPlace(a, b) {
  const [isInside, isOtherInside] = [a.name.includes("/"), b.name.includes("/")];
  return Number(isInside) - Number(isOtherInside) || (a.name < b.name === isInside ? 1 : -1);
}

/** @param {Files} data */
function chooser({ rows, file }) {
  const isShared = rows.some(({ workspace }) => workspace !== rows[0].workspace);
  const groups = [...Map.groupBy(rows, (row) => capital(row.dimension) + (isShared ? ` · ${row.workspace}` : ""))].sort(([a], [b]) => a.localeCompare(b));
  const keyOf = (/** @type {FileRow} */ row) => encodeURIComponent(`${row.workspace}/${row.name}`);
  /** @param {{ target: HTMLSelectElement }} event */
  const onchange = ({ target }) => choose(rows.find((row) => keyOf(row) === target.value) ?? rows[0]);
  const isLong = groups.some(([, group]) => group.length > mostListed);
  return h("nav.chooser", { "aria-label": "Files" },
    groups.map(([name, group]) => h("div.group", { key: name }, h("p.label", null, name), h("ul", null, group.slice(0, mostListed).map((row) =>
      h("li", { key: keyOf(row) }, h("button", { type: "button", "aria-current": row === file, onclick: () => choose(row) },
        h("bdi", null, row.name), row.untrusted > 0 && h("span.badge.warn", null, number(row.untrusted), h("span.unseen", null, " untrusted")))))))),
    h("label.field", { class: !isLong && "narrow-only" }, h("span.label", null, `All ${count(rows.length, "file")}`),
      h("select", { onchange }, h("option", { disabled: true, selected: !file }, "Choose a file"), groups.map(([label, group]) =>
        h("optgroup", { label }, group.map((row) => h("option", { value: keyOf(row), selected: row === file }, row.name)))))));
}

/** @param {Entry} entry */
const trust = ({ id }) =>
  act(`trust ${id}`, async () => {
    await ask("trust", { id });
    toast(["You have vouched for the entry. It allows no action."]);
  });

/**
 * @param {Entry} entry
 * @param {boolean} withFile
 */
const row = (entry, withFile) =>
  h("li.entry", { key: `${entry.file} ${entry.id}` }, h("div.line", null,
    h("span.quiet.number", null, h("span.unseen", null, "Line "), entry.line),
    h("span.what", null, h(entry.heading ? "b" : "span", null, h("bdi", null, entry.text)),
      facts(entry.untrusted && badge(entry.stale ? "Untrusted, stale" : "Untrusted", "warn"), withFile && h("bdi", null, entry.file), originOf(entry),
        ...entry.read.map((source) => h("bdi.quoted", null, source)), entry.origin === "guest" && entry.sender && h("bdi.quoted", null, entry.sender),
        entry.standing === "approved" && "Approved by you", !entry.time.startsWith("0001") && when(entry.time))),
    h("span.tools", null,
      entry.untrusted && button("Trust", () => trust(entry), { key: "trust", class: "link", "aria-label": `Trust line ${entry.line}` }),
      !entry.heading && button("Forget…", () => forget(entry.text), { class: "link", "aria-label": `Forget line ${entry.line}` }))));

/** @param {Files} data */
function entries({ file, phrase, page, fault }) {
  return h("section.entries", { "aria-labelledby": "listed" },
    h("div.card", null,
      h("div.caption", null,
        h("h2", { id: "listed" }, h("bdi", null, file?.name ?? "Search")),
        h("span.quiet", { role: "status" }, page && (file ? count(page.total, "entry", "entries") : count(page.total, "match", "matches"))),
        !file && page && button("Forget this text…", () => forget(phrase), { id: "forget" })),
      page?.items ? h("ul.rows", null, page.items.map((entry) => row(entry, !file)))
      : fault ? empty("search", file ? "This file cannot be shown" : "Keep typing", said(`${fault}.`))
      : file ? empty("files", "This file has no entries", "What the agent writes to it will show here.")
      : empty("search", "No entry holds this text", "Older versions may. Forgetting looks there too.")),
    page && pager(page, (to) => ((skip = to), screen.reload())));
}

/** @type {View<Files>} */
export const files = {
  title: "Files",
  async load() {
    if (phrase && !searchBox()) [phrase, skip] = ["", 0];
    const rows = ((await ask("files")) ?? []).sort(byPlace);
    const file = phrase ? undefined
      : rows.find(({ workspace, name }) => workspace === chosen?.workspace && name === chosen.name) ?? rows.find(({ name }) => name === "MEMORY.md") ?? rows[0];
    const data = { rows, file, phrase };
    if (!file && !phrase) return data;
    const asked = file ? ask("blame", { workspace: file.workspace, name: file.name, skip }) : ask("search", { phrase, skip });
    /** @type {Files} */
    const found = await asked.then((page) => ({ ...data, page }), (error) => ({ ...data, fault: messageOf(error) }));
    if (!found.page || found.page.items || skip === 0) return found;
    skip = 0;
    return files.load();
  },
  draw: (data) => [
    heading("Files", "What the agent remembers, and where each entry came from.",
      h("form.search", { role: "search", onsubmit: search, oninput: search }, icon("search"),
        input("phrase", { id: "search", type: "search", placeholder: "Search all entries", "aria-label": "Search all entries" }))),
    data.rows.length > 0 ? h("div.split", null, chooser(data), entries(data))
    : data.phrase ? entries(data)
    : h("div.card", null, empty("files", "The agent has no files yet", "Its memory and identity files will show here as soon as it writes one.")),
  ],
};
