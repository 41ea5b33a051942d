// The /cikada command, which never involves the model.
import { setTimeout as sleep } from "node:timers/promises";
import { ask, messageOf } from "./binary.js";
import { tellOwner } from "./outbox.js";
import { remember, shared } from "./shared.js";

/** @typedef {import("./binary.js").Api} Api */

/** An approved command may run for long, and the chat must not wait for it. */
const PATIENCE_MS = 20_000;

/**
 * Has the gateway make an approved call. It passes Cikada's gate like any other, once.
 * @param {import("./binary.js").Call} call
 * @returns {Promise<{ forOwner: string, forModel: string }>}
 */
async function invoke({ tool, params, route }) {
  try {
    const { callGatewayTool } = await import("openclaw/plugin-sdk/agent-harness-runtime");
    const outcome = await callGatewayTool("tools.invoke", {}, { name: tool, args: params, sessionKey: route }, { scopes: ["operator.admin"] });
    if (outcome.ok === true) return { forOwner: "OpenClaw has made the call.", forModel: `The ${tool} call has been made; do not repeat it.` };
    const { code } = /** @type {{ code?: string }} */ (outcome.error ?? {});
    if (code !== "not_found") throw new Error(code);
  } catch (fault) {
    return { forOwner: `The call failed (${messageOf(fault)}). Check whether it happened before you ask for it again.`, forModel: `The ${tool} call failed.` };
  }
  return {
    forOwner: "Only the agent can make this call. Tell it to go on, within the hour.",
    forModel: `Repeat this ${tool} call exactly; it will pass once: ${JSON.stringify(params)}`,
  };
}

/**
 * @param {string | undefined} words
 * @param {boolean} owner
 * @param {string | undefined} sessionKey
 */
async function answer(words, owner, sessionKey) {
  try {
    const { notice, reason, context, calls = [] } = await ask({ event: "command", owner, prompt: words }, 0);
    const forOwner = new Set([notice ?? reason]);
    const forModel = [shared.contexts.get(sessionKey ?? ""), context];
    for (const call of calls) {
      const outcome = await invoke(call);
      forOwner.add(outcome.forOwner);
      forModel.push(outcome.forModel);
    }
    if (context) remember(shared.contexts, sessionKey, forModel.filter(Boolean).join("\n"));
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
      const text = await Promise.race([reply, sleep(PATIENCE_MS, undefined, { ref: false })]);
      if (text !== undefined) return { text };
      void reply.then((late) => tellOwner(api, `Cikada: ${late}`));
      return { text: "Cikada is still at it, and will tell you how it ends." };
    },
  });
}
