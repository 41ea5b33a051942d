import { ask, messageOf } from "../api.js";
import { h } from "../dom.js";
import { act, dialog, screen, toast } from "../feedback.js";
import { badge, button, empty, facts, field, heading, input, pager, select } from "../widgets.js";
import { said } from "../words.js";

/** @type {Record<string, { label: string, example: string, isCounted?: boolean }>} */
const effects = {
  send: { label: "Send messages", example: "anna@example.com, *@example.org", isCounted: true },
  pay: { label: "Pay or refund", example: "stripe", isCounted: true },
  delete: { label: "Delete", example: "~/Downloads", isCounted: true },
  share: { label: "Upload", example: "files.example.com, s3://backups", isCounted: true },
  schedule: { label: "Schedule jobs", example: "anna@example.com", isCounted: true },
  reach: { label: "Reach a private address", example: "192.168.1.0/24" },
  use: { label: "Use a kind of tool", example: "browser" },
  access: { label: "Access a folder", example: "~/reports" },
  unconfined: { label: "Run a program unconfined", example: "docker" },
};

// Few enough that the contacts stay in sight.
const mostListed = 8;
let skip = 0;

const runs = { owner: "Your own turns", unattended: "Unattended runs", child: "Subagents", guest: "Guests" };

/** @type {Record<string, string>} Errors name the command line's flags. */
const fieldsOfFlags = { "--to": "a target", "--amount": "an amount", "--count": "a number of times", "--per": "period", "--expires": "expiry", "--who": "at least one kind of run" };

/** @param {FormDataEntryValue | null} typed */
const listOf = (typed) => String(typed).split(",").map((part) => part.trim()).filter(Boolean);

function grantForm() {
  const effect = /** @type {HTMLSelectElement | null} */ (document.getElementById("effect"))?.value ?? "send";
  const { example, isCounted } = effects[effect];
  return [
    field("The agent may", select("effect", Object.fromEntries(Object.entries(effects).map(([name, { label }]) => [name, label])), { id: "effect" })),
    field("Targets", input("targets", { required: true }), `Such as ${example}`),
    effect === "pay" && h("div.fields", { key: "pay" },
      field("Most to pay", input("amount"), "Such as 50 EUR"), field("Only this act", input("verb"), "Optional, such as refund")),
    h("div.fields", null,
      isCounted && field("Most times", input("count", { type: "number", min: 1, placeholder: "Usual limits" })),
      isCounted && field("Per", select("per", { day: "Day", hour: "Hour", week: "Week", month: "Month" })),
      field("Ends", select("expires", { "90d": "In 90 days", "30d": "In 30 days", "7d": "In a week", "1d": "In a day", "": "Never" }))),
    h("fieldset", null, h("legend", null, "Who may use it"), Object.entries(runs).map(([value, label]) =>
      h("label", null, h("input", { type: "checkbox", name: "who", value, defaultChecked: value !== "guest" }), label))),
  ];
}

const addGrant = () =>
  act("grant/add", () => dialog({
    title: "Add a grant",
    confirm: "Add grant",
    body: grantForm,
    async work(typed) {
      const [amount, count] = [typed.get("amount"), Number(typed.get("count"))];
      const { summary } = await ask("grant/add", {
        effect: typed.get("effect"), targets: listOf(typed.get("targets")), who: typed.getAll("who"), verb: typed.get("verb"),
        amount, count, per: amount || count ? typed.get("per") : "", expires: typed.get("expires"),
      }).catch((error) => {
        throw new Error(messageOf(error).replace(/--[a-z]+/g, (flag) => fieldsOfFlags[flag] ?? flag));
      });
      toast(["The grant is in force.", `${summary}.`]);
    },
  }));

const addContact = () =>
  act("contact/add", () => dialog({
    title: "Add a contact",
    confirm: "Add contact",
    body: () => [
      field("Name", input("name", { required: true }), "The word that you call the person by, such as Anna"),
      field("Addresses", input("addresses", { required: true }), "Mail addresses, numbers or chat ids, with commas between"),
    ],
    async work(typed) {
      await ask("contact/add", { name: typed.get("name"), addresses: listOf(typed.get("addresses")) });
      toast(["The contact is saved."]);
    },
  }));

/** @param {Grant} grant */
function grantRow({ id, summary, expired, use }) {
  const revoke = () => act(`revoke ${id}`, () => ask("grant/revoke", { id }).then(() => toast(["The grant is revoked."])));
  return h("li", { key: id }, h("div.line", null,
    h("span.what", { class: expired && "quiet" }, h("span", null, said(summary)), use && facts(said(use.slice(2, -1)))),
    expired && badge("Expired"),
    button("Revoke", revoke, { class: "link", "data-act": "revoke", "aria-label": `Revoke: ${summary}` })));
}

/** @param {Contact} contact */
function contactRow({ name, addresses }) {
  const remove = () => act(`remove ${name}`, () => ask("contact/remove", { name }).then(() => toast(["The contact is removed."])));
  return h("li", { key: name }, h("div.line", null,
    h("span.what", null, h("bdi.title", null, name), facts(...addresses.map((address) => h("bdi", null, address)))),
    button("Remove", remove, { class: "link", "data-act": "remove", "aria-label": `Remove ${name}` })));
}

/** @type {View<[List<Grant>, Contact[]]>} */
export const grants = {
  title: "Grants",
  async load() {
    const [all, contacts] = await Promise.all([ask("grants"), ask("contacts")]);
    if (skip >= (all?.length ?? 0)) skip = 0;
    return [all, contacts];
  },
  draw: ([all, contacts]) => [
    heading("Grants", "What the agent may do unasked. Only you can give this; nothing it remembers can."),
    h("section", { "aria-labelledby": "standing" },
      h("div.subheading", null, h("h2", { id: "standing" }, "Standing permissions"), button("Add a grant…", addGrant, { id: "add-grant" })),
      all ? h("ul.card.rows", null, all.toReversed().slice(skip, skip + mostListed).map(grantRow))
      : h("div.card", null, empty("grants", "No grants", "The agent asks before it pays, or sends to anyone that you did not name."))),
    pager({ skip, total: all?.length ?? 0 }, (to) => ((skip = to), screen.redraw()), mostListed),
    h("section", { "aria-labelledby": "contacts" },
      h("div.subheading", null, h("h2", { id: "contacts" }, "Contacts"), button("Add a contact…", addContact, { id: "add-contact" })),
      contacts.length > 0 ? h("ul.card.rows", null, contacts.map(contactRow))
      : h("div.card", null, empty("person", "No contacts", "With a contact, “mail it to Anna” counts as naming her address."))),
  ],
};
