// OpenClaw's Codex runtime. It has no before_agent_run, and Codex's own shell and patch tools can be
// blocked but not rewritten. OpenClaw's tools are there under other names, and those can be.
import { remember, shared } from "./shared.js";

/**
 * @typedef {Record<string, unknown>} Params
 * @typedef {object} Call a call as the binary knows it
 * @property {string} tool
 * @property {Params} params
 * @property {string} [refusal] why it is blocked unasked
 * @property {(rewritten: Params) => string} [retry] set if it cannot be rewritten: says what to send instead
 */

/** Codex's tools that act on its conversation. A child's calls come one by one, and no native command runs to take input. */
const INWARD = /^(update_plan|request_user_input|write_stdin|(spawn|resume|wait|close)_agent|list_agents|send_input|followup_task)$/;

/**
 * @param {string} name
 * @param {Params} params
 * @param {string} [runId]
 * @returns {Call}
 */
export function knownAs(name, params, runId = "") {
  if (name === "gateway_exec" || name === "sandbox_exec") return { tool: "exec", params };
  if (name === "node_exec") return { tool: "exec", params: { ...params, host: "node" } };
  if (name === "gateway_process" || name === "sandbox_process") return { tool: "process", params };
  if (name === "apply_patch" && "command" in params && !("input" in params)) {
    return {
      tool: name,
      params: { input: params.command },
      retry: ({ input }) => `Nothing was written, since this tool's patch cannot be changed. Send this part of it again, exactly:\n${input}`,
    };
  }
  const run = shared.unannounced.get(runId);
  if (!run?.tools || run.tools.includes(name)) return { tool: name, params };
  if (name === "exec") {
    const instead = run.tools.includes("gateway_exec")
      ? "Run it, and every other command, with the gateway_exec tool, which you may have to search for."
      : "Tell the owner to allow gateway_exec, or to set this model's agentRuntime.id to openclaw.";
    return { tool: name, params, refusal: `Cikada cannot confine Codex's own shell, so this command did not run. ${instead}` };
  }
  return { tool: INWARD.test(name) ? "process" : name, params };
}

/**
 * The names in a list of tools, which may be grouped.
 * @param {unknown[]} tools
 * @returns {string[]}
 */
function namesOf(tools) {
  return /** @type {{ name: string, tools?: unknown[] }[]} */ (tools).flatMap((tool) => (tool.tools ? namesOf(tool.tools) : [tool.name]));
}

/** @param {import("./binary.js").Api} api */
export function registerCodex(api) {
  // Each run counts as unannounced until before_agent_run says otherwise.
  api.on("before_prompt_build", (_event, ctx) => {
    remember(shared.workspaces, ctx.runId, ctx.workspaceDir);
    remember(shared.unannounced, ctx.runId, { ...shared.unannounced.get(ctx.runId ?? ""), ctx });
  });
  api.on("llm_input", ({ runId, tools }) => {
    const run = shared.unannounced.get(runId);
    if (run && tools) run.tools = namesOf(tools);
  });
}
