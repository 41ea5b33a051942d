// Tool calls that the owner approved, which only the gateway can make.
import { messageOf } from "./binary.js";
import { remember, shared } from "./shared.js";

/**
 * Has the gateway make an approved call. It passes Cikada's gate like any other, once.
 * @param {import("./binary.js").Call} call
 * @returns {Promise<{ forOwner: string, forModel: string }>}
 */
export async function invoke({ tool, params, route }) {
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
 * Has the model hear something in a conversation's next turn.
 * @param {string | undefined} sessionKey
 * @param {string} text
 */
export function tellModel(sessionKey, text) {
  remember(shared.contexts, sessionKey, [shared.contexts.get(sessionKey ?? ""), text].filter(Boolean).join("\n"));
}
