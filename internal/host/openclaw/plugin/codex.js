// OpenClaw's Codex runtime. It has no before_agent_run, and Codex's own shell and patch tools can be
// blocked but not rewritten. OpenClaw's tools are there too. Each call of one is reported twice:
// by Codex, where it can only be blocked, and then by OpenClaw, where it can be rewritten.
import { remember, shared, take } from "./shared.js";

/**
 * @typedef {Record<string, unknown>} Params
 * @typedef {object} Call a call as the binary knows it
 * @property {string} tool
 * @property {Params} params
 * @property {string} [refusal] why it is blocked unasked
 * @property {(rewritten: Params) => string} [retry] set if it cannot be rewritten: says what to send instead
 */

const GROUPS = ["openclaw", "openclaw_direct"];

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
  // OpenClaw reports gateway_exec and its kin as exec. Codex's own shell names no host.
  if (name === "exec" && !("host" in params) && !run.tools.includes("sandbox_exec")) {
    const instead = run.tools.includes("gateway_exec")
      ? "Run it, and every other command, with the gateway_exec tool, which you may have to search for."
      : "Tell the owner to allow gateway_exec, or to set this model's agentRuntime.id to openclaw.";
    return { tool: name, params, refusal: `Cikada cannot confine Codex's own shell, so this command did not run. ${instead}` };
  }
  return { tool: INWARD.test(name) ? "process" : name, params };
}

/**
 * Whether this is Codex's report of a tool in one of OpenClaw's groups, whose name it puts first. OpenClaw's own follows.
 * @param {string} name
 * @param {string} [runId]
 */
export function isEcho(name, runId = "") {
  const tools = shared.unannounced.get(runId)?.tools ?? [];
  return !tools.includes(name) && tools.some((tool) => GROUPS.some((group) => name === group + tool.toLowerCase()));
}

/**
 * A tool in no group has one name in both reports. The first is judged, and must not be counted again.
 * @param {{ toolName: string, params: Params }} event
 * @param {string | undefined} call
 * @param {string} [runId]
 */
export function notePassed({ toolName, params }, call, runId = "") {
  if (shared.unannounced.get(runId)?.tools?.includes(toolName)) remember(shared.passed, call, JSON.stringify([runId, toolName, params]));
}

/**
 * @param {{ toolName: string, params: Params }} event
 * @param {string | undefined} call
 * @param {string} [runId]
 */
export function hasPassed({ toolName, params }, call, runId = "") {
  const passed = take(shared.passed, call);
  return passed !== undefined && passed === JSON.stringify([runId, toolName, params]);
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
    if (run && tools) run.tools = /** @type {{ name: string }[]} */ (tools).map(({ name }) => name);
  });
}
