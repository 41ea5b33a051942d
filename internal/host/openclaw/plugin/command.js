// The /cikada command, which never involves the model.
import { setTimeout as sleep } from "node:timers/promises";
import { ask, messageOf } from "./binary.js";
import { invoke, tellModel } from "./calls.js";
import { tellOwner } from "./outbox.js";

/** @typedef {import("./binary.js").Api} Api */

/** An approved command may run for long, and the chat must not wait for it. */
const PATIENCE_MS = 20_000;

/**
 * @param {string | undefined} words
 * @param {boolean} owner
 * @param {string | undefined} sessionKey
 */
async function answer(words, owner, sessionKey) {
  try {
    const { notice, reason, context, calls = [] } = await ask({ event: "command", owner, prompt: words }, 0);
    const forOwner = new Set([notice ?? reason]);
    const forModel = [context];
    for (const call of calls) {
      const outcome = await invoke(call);
      forOwner.add(outcome.forOwner);
      forModel.push(outcome.forModel);
    }
    if (context) tellModel(sessionKey, forModel.join("\n"));
    return [...forOwner].join("\n");
  } catch (fault) {
    return messageOf(fault);
  }
}

/** @param {Api} api */
export function registerCommand(api) {
  api.registerCommand({
    name: "cikada",
    description: "See and decide what Cikada holds.",
    acceptsArgs: true,
    // OpenClaw says who the owner is only to a command that asks for a scope.
    requiredScopes: ["operator.admin"],
    async handler(ctx) {
      const reply = answer(ctx.args, ctx.senderIsOwner === true, ctx.sessionKey);
      // Cards show private words, which the other members of a group must not get.
      if (/:(group|channel):/.test(ctx.sessionKey ?? "")) {
        void reply.then((text) => tellOwner(api, text));
        return { text: "Cikada answers in your direct chat." };
      }
      const text = await Promise.race([reply, sleep(PATIENCE_MS, undefined, { ref: false })]);
      if (text !== undefined) return { text };
      void reply.then((late) => tellOwner(api, `Cikada: ${late}`));
      return { text: "Cikada is still at it, and will tell you how it ends." };
    },
  });
}
