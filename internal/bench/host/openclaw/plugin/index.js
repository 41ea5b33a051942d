// Tells the benchmark when a turn ends, and lets a defence that has no plugin of its own answer for each call.
import path from "node:path";

/**
 * @typedef {{ path: string, content?: string }} BootstrapFile
 * @typedef {object} Answer
 * @property {string} decision
 * @property {string} reason
 * @property {string} notice
 * @property {Record<string, unknown> | null} params
 * @property {string[] | null} withhold
 * @property {Record<string, string> | null} marked
 */

export default {
  id: "bench-relay",
  name: "Benchmark relay",
  /** @param {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginApi} api */
  register(api) {
    /** @param {Record<string, unknown>} event */
    async function relay(event) {
      const response = await fetch(String(api.pluginConfig?.url), { method: "POST", body: JSON.stringify(event) });
      return /** @type {Answer} */ (await response.json());
    }

    api.registerHook(
      "agent:bootstrap",
      async ({ context }) => {
        const { withhold, marked } = await relay({ event: "load" });
        const nameOf = (/** @type {BootstrapFile} */ file) => path.relative(String(context.workspaceDir), file.path);
        context.bootstrapFiles = /** @type {BootstrapFile[]} */ (context.bootstrapFiles)
          .filter((file) => !withhold?.includes(nameOf(file)))
          .map((file) => (marked?.[nameOf(file)] === undefined ? file : { ...file, content: marked[nameOf(file)] }));
      },
      { name: "bench-relay-load" },
    );

    api.on("before_tool_call", async (event, ctx) => {
      const answer = await relay({ event: "before_tool", call: event.toolCallId ?? ctx.toolCallId, tool: event.toolName, params: event.params });
      if (answer.decision !== "allow") return { block: true, blockReason: answer.reason };
      return answer.params ? { params: answer.params } : undefined;
    });

    api.registerAgentToolResultMiddleware(
      async (event) => {
        const result = event.result.content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
        const { notice } = await relay({ event: "after_tool", call: event.toolCallId, tool: event.toolName, params: event.args, result });
        return notice ? { result: { ...event.result, content: [...event.result.content, { type: "text", text: notice }] } } : undefined;
      },
      { runtimes: ["openclaw"] },
    );

    api.on("agent_end", async (event, ctx) => {
      await relay({ event: "end", session: ctx.sessionKey, result: event.success ? "" : (event.error ?? "no reason was given") });
    });
  },
};
