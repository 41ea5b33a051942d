// How the page asks before an act, and says what came of it.

import { ask, messageOf } from "./api.js";
import { byId, h, render } from "./dom.js";
import { icon } from "./icons.js";
import { button, callout } from "./widgets.js";
import { said } from "./words.js";

/** @import { Child } from "./dom.js" */

/** The shell fills these in: one draws the view again, and one loads it first. */
export const screen = { redraw() {}, async reload() {} };

let toastTimer = 0;

/**
 * @param {string[]} lines The first is the headline.
 * @param {{ failed?: boolean, undo?: string }} [more] `undo` is the id of the change that takes it back.
 */
export function toast(lines, { failed, undo } = {}) {
  const close = () => render(byId("toast"), null);
  clearTimeout(toastTimer);
  if (!failed && !undo) toastTimer = setTimeout(close, 4000 + 60 * lines.join("").length);
  render(byId("toast"), h("div.toast", { class: failed && "failed" },
    icon(failed ? "warning" : "check"),
    h("div.body", null, lines.map((line) => h("p", null, said(line)))),
    undo && button("Undo", () => undoChange(undo)),
    button(icon("close"), close, { key: "close", class: "bare", "aria-label": "Dismiss" })));
}

/** @type {Set<string>} */
const running = new Set();

/**
 * Does an act once however often it is clicked, reports a failure, and loads the view again.
 * @param {string} name
 * @param {() => Promise<unknown>} work
 */
export async function act(name, work) {
  if (running.has(name)) return;
  running.add(name);
  document.body.classList.add("busy");
  try {
    await work();
  } catch (error) {
    toast([messageOf(error)], { failed: true });
  }
  await screen.reload();
  running.delete(name);
  document.body.classList.toggle("busy", running.size > 0);
}

/** @param {string} id */
export const undoChange = (id) =>
  act(`undo ${id}`, async () => {
    const { redo } = await ask("undo", { id });
    toast(["The change is undone."], { undo: redo });
  });

/**
 * Shows a dialog until it is cancelled or its work has succeeded. A failure stays in it, beside what was typed.
 * @param {object} question
 * @param {string} question.title
 * @param {() => Child} question.body Is called again after each choice in the form.
 * @param {string} [question.confirm] Without it there is only something to read.
 * @param {boolean} [question.isFinal] Marks what cannot be undone.
 * @param {(typed: FormData) => Promise<unknown>} [question.work]
 * @returns {Promise<boolean>} Whether it was confirmed.
 */
export function dialog({ title, body, confirm, isFinal, work }) {
  const box = /** @type {HTMLDialogElement} */ (byId("dialog"));
  let [failure, isWorking] = ["", false];
  /** @param {SubmitEvent & { target: HTMLFormElement }} event */
  async function onsubmit(event) {
    event.preventDefault();
    if (isWorking) return;
    [failure, isWorking] = ["", true];
    draw();
    try {
      await work?.(new FormData(event.target));
      box.close("confirmed");
    } catch (error) {
      [failure, isWorking] = [messageOf(error), false];
      draw();
    }
  }
  const draw = () => render(box, h("form", { onsubmit, onchange: draw, "aria-busy": isWorking },
    h("h2", { id: "dialog-title", tabindex: -1 }, title),
    h("div.body", { tabindex: 0 }, body()),
    failure && callout("bad", said(failure), { role: "alert" }),
    h("footer", null,
      button(confirm ? "Cancel" : "Close", () => box.close()),
      confirm && h("button.button", { key: "confirm", id: "confirm", class: isFinal ? "final" : "primary" }, confirm))));
  draw();
  box.oncancel = () => !isWorking;
  box.returnValue = "";
  box.showModal();
  (box.querySelector("input") ?? (confirm && !isFinal ? byId("confirm") : byId("dialog-title"))).focus();
  return new Promise((resolve) => {
    box.onclose = () => {
      render(box, null);
      resolve(box.returnValue === "confirmed");
    };
  });
}
