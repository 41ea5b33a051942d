// Each tool call, before it runs and after.
import { realpathSync } from "node:fs";
import path from "node:path";
import { ask, messageOf, settings } from "./binary.js";
import { claudeTool } from "./claude.js";
import { hasPassed, isEcho, knownAs, notePassed } from "./codex.js";
import { inFolder, registerFolder } from "./folder.js";
import { beginLate, whereabouts } from "./runs.js";
import { owesScreening, registerScreen, willScreen } from "./screen.js";
import { remember, shared, take } from "./shared.js";

/** More than OpenClaw shows the model of one result. */
const RESULT_LENGTH = 500_000;

/**
 * Without the binary, only the tools that it listed as read-only go on, and only inside the workspace.
 * @param {string} tool
 * @param {unknown} typedPath
 * @param {string} workspace
 */
function onlyReads(tool, typedPath = ".", workspace) {
  try {
    const inside = path.relative(realpathSync(workspace), realpathSync(path.resolve(workspace, String(typedPath))));
    return settings().readOnlyTools.includes(tool) && !inside.startsWith("..") && !/^[@~]|^file:/.test(String(typedPath));
  } catch {
    return false;
  }
}

/** @param {import("./binary.js").Api} api */
export function registerTools(api) {
  registerScreen(api);
  registerFolder(api);
  api.on(
    "before_tool_call",
    async (event, ctx) => {
      const where = whereabouts(api, { ...ctx, runId: event.runId ?? ctx.runId });
      const call = event.toolCallId ?? ctx.toolCallId;
      if (isEcho(event.toolName, where.run) || hasPassed(event, call, where.run)) return undefined;
      // Code Mode's exec runs JavaScript, whose own tool calls come here one by one.
      const name = event.toolKind === "code_mode_exec" ? "tool_call" : event.toolName;
      const { tool, params: typed, refusal, retry } = claudeTool(name, event.params) ?? knownAs(name, event.params, where.run);
      if (refusal) return { block: true, blockReason: refusal };
      const params = inFolder(tool, typed, where.run);
      const screens = willScreen(event.toolName, call, where.run);
      try {
        await beginLate(api, where.run, ctx.requester);
        const answer = await ask({ event: "before_tool", ...where, call, tool, params, route: ctx.sessionKey, screens });
        // An "ask" waits in Cikada's own queue. OpenClaw's approvals last ten minutes,
        // fail in unattended runs, and do not say who answered.
        if (answer.decision !== "allow") return { block: true, blockReason: answer.reason };
        if (answer.params && retry) {
          await ask({ event: "after_tool", ...where, call, tool, params }); // the write will not land
          return { block: true, blockReason: `${answer.notice ?? ""} ${retry(answer.params)}`.trim() };
        }
        remember(shared.notices, call, answer.notice);
        // A command's ticket has its folder. A file tool gets the path that was checked, if it has the form that the binary saw.
        if (tool === "exec" && !("workdir" in typed)) delete answer.params?.workdir;
        const changed = answer.params ?? (tool !== "exec" && params !== typed && typed === event.params ? params : undefined);
        if (changed) return { params: changed };
        notePassed(event, call, where.run);
        return undefined;
      } catch (fault) {
        if (onlyReads(tool, params.path, where.workspace)) return undefined;
        return { block: true, blockReason: `${messageOf(fault)} Commands and tools that change anything are blocked until then. Tell the owner this.` };
      }
    },
    // The last rewrite wins, and no other plugin may unwrap a command.
    { priority: Number.MIN_SAFE_INTEGER },
  );

  api.registerAgentToolResultMiddleware(
    async (event, ctx) => {
      if (isEcho(event.toolName, ctx.runId)) return undefined;
      shared.passed.delete(event.toolCallId);
      const before = take(shared.notices, event.toolCallId);
      const result = event.result.content.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n").slice(0, RESULT_LENGTH);
      const { tool, params: typed } = knownAs(event.toolName, event.args, ctx.runId);
      const params = inFolder(tool, typed, ctx.runId);
      const screens = owesScreening(event.toolName, event.toolCallId);
      const after = await ask({ event: "after_tool", ...whereabouts(api, ctx), call: event.toolCallId, tool, params, result, screens }).catch(() => undefined);
      /** @type {typeof event.result} */
      const shown = after?.result ? { content: [{ type: "text", text: after.result }], details: {} } : event.result;
      const text = [before, after?.notice].filter(Boolean).join("\n");
      return { result: text ? { ...shown, content: [...shown.content, { type: "text", text }] } : shown };
    },
    { runtimes: ["openclaw", "codex"] },
  );
}
