import { ask, messageOf } from "../api.js";
import { h } from "../dom.js";
import { act, dialog, screen, toast } from "../feedback.js";
import { badge, button, callout, empty, facts, field, heading, input, opener, pager, pageSize, select } from "../widgets.js";
import { capital, said } from "../words.js";
import { openHold } from "./inbox.js";

/** @typedef {{ all: Skill[], opened?: { folder: string, hash: string, findings: Finding[], fault?: string } }} Skills */

/** @type {Record<Permission, string>} */
const permissions = { read: "Read", write: "Read and change", hosts: "Connect to", credentials: "Use the key or login" };

/** @type {Record<string, string>} */
const tones = { critical: "bad", high: "bad", medium: "warn" };

const byName = new Intl.Collator(undefined, { numeric: true }).compare;

let [current, skip] = ["", 0];
/** @type {Skills["opened"]} An audit is repeated only when the skill has changed. */
let audited;

/**
 * @param {"skill/pin" | "skill/revoke"} name
 * @param {Skill} skill
 * @param {string} done
 * @param {Skill["permissions"]} [permissions]
 */
const change = (name, { folder, hash }, done, permissions) =>
  act(name, async () => {
    await ask(name, { folder, hash, permissions });
    toast([done]);
  });

/** @param {Skill} skill */
const allow = ({ name, folder }) =>
  act("skill/allow", () => dialog({
    title: "Allow more",
    confirm: "Allow",
    body: () => [
      h("p", null, "The scripts of ", h("bdi.quoted", null, name), " may also:"),
      field("Permission", select("kind", permissions)),
      field("For", input("target", { required: true }), "A path such as ~/tables, a host such as api.example.com, or a key's variable."),
    ],
    async work(typed) {
      await ask("skill/allow", { folder, permissions: { [String(typed.get("kind"))]: [String(typed.get("target")).trim()] } });
      toast(["The skill has the new permission."]);
    },
  }));

/** @param {Skill} skill */
const permitted = (skill) =>
  h("ul.listing", null,
    h("li.quiet", null, said(skill.may[0])),
    /** @type {[Permission, string[]][]} */ (Object.entries(skill.permissions)).map(([kind, targets]) => targets.map((target) =>
      h("li.spread", { key: kind + target },
        h("span", null, kind === "hosts" && target === "*" ? "Fetch from any host" : [permissions[kind], " ", h("bdi.quoted", null, target)]),
        button("Revoke", () => change("skill/revoke", skill, "The permission is revoked.", { [kind]: [target] }), { class: "link", "aria-label": `Revoke: ${permissions[kind]} ${target}` })))));

/** @param {Finding} found */
const finding = ({ severity, title, file, line, excerpt, analysis, remediation }) =>
  h("li.finding", null,
    h("p", null, badge(capital(severity), tones[severity]), " ", h("b", null, title)),
    h("p.quiet", null, h("bdi", null, file), `, line ${line}. `, said(analysis)),
    excerpt && h("pre.code.block", null, excerpt),
    remediation && h("p.quiet", null, said(remediation.join(" "))));

/**
 * @param {Skill} skill
 * @param {NonNullable<Skills["opened"]>} opened
 */
const details = (skill, { findings, fault }) =>
  h("div.detail", null,
    h("section", null, h("h2.label", null, "Its scripts may"), permitted(skill),
      skill.wants && h("p", null, said(`Pinning would also let them ${skill.wants.join("; ")}.`))),
    h("section", null, h("h2.label", null, "Findings"),
      fault ? callout("bad", said(fault)) : findings.length > 0 ? h("ul.listing", null, findings.map(finding)) : h("p.quiet", null, "The audit found nothing in the version on disk.")),
    h("div.actions", null,
      skill.hold && h("a.button.primary", { href: "#inbox", onclick: () => openHold(skill.hold ?? "") }, "Decide in the inbox"),
      !skill.hold && skill.status !== "pinned" && button("Pin this version", () => change("skill/pin", skill, "This version is pinned."), { key: "pin" }),
      skill.status === "pinned" && [
        button("Allow more…", () => allow(skill), { key: "allow" }),
        button("Unpin", () => change("skill/revoke", skill, "The skill is unpinned, and has no extra permissions."), { key: "unpin" }),
      ]),
    h("p.quiet.small", null, h("bdi", null, skill.folder), ` · version ${skill.hash.slice(0, 12)}`));

/**
 * @param {Skill} skill
 * @param {Skills["opened"]} opened
 */
function row(skill, opened) {
  const isOpen = opened?.folder === skill.folder;
  return h("li", { key: skill.folder, class: isOpen && "open" },
    opener(encodeURIComponent(skill.folder), isOpen, () => ((current = isOpen ? "" : skill.folder), screen.reload()),
      h("span.what", null, h("bdi.title", null, skill.name), facts(skill.may.length > 1 ? said(`May ${skill.may.slice(1).join("; ")}`) : "No extra permissions")),
      h("span.badges", null,
        skill.risk && tones[skill.risk] && badge(`${capital(skill.risk)} risk`, tones[skill.risk]),
        skill.hold ? badge("Waiting", "warn") : badge(capital(skill.status), skill.status === "pinned" ? "" : "warn"))),
    isOpen && details(skill, opened));
}

/** @param {Skill} skill */
const needsLook = (skill) => Number(skill.status !== "pinned" || Boolean(skill.hold || tones[skill.risk ?? ""]));

/** @type {View<Skills>} */
export const skills = {
  title: "Skills",
  async load() {
    const all = (await ask("skills")).sort((a, b) => needsLook(b) - needsLook(a) || byName(a.name, b.name));
    if (skip >= all.length) skip = 0;
    const skill = all.find(({ folder }) => folder === current);
    if (!skill) return { all };
    const { folder, hash } = skill;
    if (audited?.folder !== folder || audited.hash !== hash || audited.fault) {
      audited = await ask("skill/findings", { folder }).then(
        (findings) => ({ folder, hash, findings: findings ?? [] }), (error) => ({ folder, hash, findings: [], fault: messageOf(error) }));
    }
    return { all, opened: audited };
  },
  draw: ({ all, opened }) => [
    heading("Skills", "What each skill's scripts may do, and what the audit found in it."),
    all.length > 0
      ? h("ul.card.rows", null, all.slice(skip, skip + pageSize).map((skill) => row(skill, opened)))
      : h("div.card", null, empty("skills", "No skills are installed", "Each new skill is audited, and gets only the permissions that you accept.")),
    pager({ skip, total: all.length }, (to) => ((skip = to), screen.redraw())),
  ],
};
