// The shell: the login, the navigation, and keeping the view up to date.

import { ask, isLoggedIn, logIn, messageOf } from "./api.js";
import { byId, h, render } from "./dom.js";
import { act, screen, toast } from "./feedback.js";
import { icon } from "./icons.js";
import { files } from "./views/files.js";
import { grants } from "./views/grants.js";
import { inbox } from "./views/inbox.js";
import { overview } from "./views/overview.js";
import { paths } from "./views/paths.js";
import { skills } from "./views/skills.js";
import { timeline } from "./views/timeline.js";
import { button, callout } from "./widgets.js";
import { count, number, said } from "./words.js";

/** @type {Record<string, View<any>>} */
const views = { overview, inbox, timeline, files, skills, grants, paths };

const pollEvery = 1000;
// Settings, hosts and files change without a record.
const reloadEvery = 15_000;

/** @type {{ name: string, data?: unknown }} */
let shown = { name: "" };
/** @type {Pulse} */
let pulse = { seq: 0, holds: 0, paused: false };
let [fault, loginFault, loadedAt, loads] = ["", "", 0, 0];
let latest = Promise.resolve();

const wanted = () => (Object.hasOwn(views, location.hash.slice(1)) ? location.hash.slice(1) : "overview");

const brand = () => h("div.brand", null, h("img", { src: "icon.svg", alt: "", width: 26, height: 26 }), "Cikada");

const loggedOut = () =>
  h("main.gate", { "data-view": "login" }, brand(),
    h("h1", { id: "title", tabindex: -1 }, "Open the link from your terminal"),
    loginFault && callout("warn", said(`${loginFault}.`)),
    h("p", null, said("Press Enter where `cikada ui` is running, and paste the new link here.")),
    h("p.quiet", null, "A link works once. The login stays in this tab's memory, out of the agent's reach, so a reload ends it."));

const switchPause = () =>
  act("pause", async () => {
    const wasPaused = pulse.paused;
    await ask(wasPaused ? "resume" : "pause");
    toast([wasPaused ? "The agent may act again." : "The agent is paused."]);
  });

const shell = () => [
  h("button.skip", { onclick: () => byId("title")?.focus() }, "Skip to the content"),
  h("header.side", null, brand(),
    h("nav", { "aria-label": "Views" }, Object.entries(views).map(([name, { title }]) =>
      h("a", { href: `#${name}`, "aria-current": name === shown.name ? "page" : null }, icon(name), h("span", null, title),
        name === "inbox" && pulse.holds > 0 && h("span.count", null, pulse.holds > 99 ? "99+" : pulse.holds, h("span.unseen", null, " waiting"))))),
    button([icon(pulse.paused ? "play" : "pause"), pulse.paused ? "Resume agent" : "Pause agent"], switchPause, { id: "pause" })),
  h("main", { key: shown.name, "data-view": shown.name },
    fault && callout("bad", said(fault), { key: "fault", role: "alert" }),
    pulse.paused && shown.name !== "overview" && callout("warn", "The agent is paused. It sends, pays, shares and deletes nothing until you resume."),
    shown.data !== undefined && views[shown.name].draw(shown.data)),
];

screen.redraw = () => {
  const focused = document.activeElement;
  render(byId("app"), isLoggedIn() ? shell() : loggedOut());
  document.title = isLoggedIn() ? `${pulse.holds ? `(${number(pulse.holds)}) ` : ""}${views[shown.name]?.title} · Cikada` : "Cikada";
  if (focused && !focused.isConnected) byId("title")?.focus({ preventScroll: true });
};

async function load() {
  const [turn, name] = [++loads, wanted()];
  const isNew = name !== shown.name;
  try {
    // The pulse is the older of the two, so that no change falls between them. A new view need not wait for another.
    const beat = isNew && loadedAt ? pulse : await ask("pulse");
    const data = await views[name].load();
    if (turn !== loads) return latest;
    if (beat.holds > pulse.holds && loadedAt) byId("news").textContent = `${count(beat.holds, "hold waits", "holds wait")} for you.`;
    [shown, pulse, fault] = [{ name, data }, beat, ""];
  } catch (error) {
    if (turn !== loads) return latest;
    [shown, fault] = [isNew ? { name } : shown, messageOf(error)];
  }
  loadedAt = Date.now();
  screen.redraw();
  if (isNew) {
    scrollTo(0, 0);
    byId("title")?.focus();
  }
}

screen.reload = () => (latest = load());

async function poll() {
  if (isLoggedIn()) {
    const beat = await ask("pulse").catch(() => null);
    if (JSON.stringify(beat) !== JSON.stringify(pulse) || fault || (!document.hidden && Date.now() - loadedAt > reloadEvery)) await screen.reload();
  }
  setTimeout(poll, pollEvery);
}

async function arrive() {
  const code = new URLSearchParams(location.hash.slice(1)).get("login");
  if (code) {
    history.replaceState(null, "", `#${shown.name || "overview"}`);
    loginFault = await logIn(code).then(() => "", messageOf);
  }
  if (isLoggedIn()) await screen.reload();
  else screen.redraw();
}

addEventListener("hashchange", arrive);
addEventListener("keydown", (event) => {
  const target = /** @type {Element} */ (event.target);
  const isTyping = target.matches("input:not([type=checkbox]), select");
  if (event.ctrlKey || event.metaKey || event.altKey || isTyping || target.closest("dialog, .side") || !isLoggedIn() || shown.data === undefined) return;
  if (views[shown.name].onKey?.(event, shown.data)) event.preventDefault();
});
await arrive();
setTimeout(poll, pollEvery);
