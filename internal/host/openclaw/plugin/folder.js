// A run may work in another folder than its workspace, which OpenClaw does not tell its hooks.
// The binary starts from the workspace, so such a run's relative paths are made whole.
import { homedir } from "node:os";
import path from "node:path";
import { remember, shared } from "./shared.js";

const HEADER = /^\*\*\* (Add File|Delete File|Update File|Move to): (.+)$/s;

/**
 * Notes the folder of a run. A memory flush has none, and the config's is not for scheduled jobs.
 * @param {import("./binary.js").Api} api
 * @param {import("./runs.js").PromptContext} ctx
 */
function noteFolder(api, { runId, trigger, sessionKey, agentId = "main" }) {
  if (trigger === "memory") return;
  const agents = trigger === "cron" ? undefined : api.runtime.config.current().agents;
  const spawned = sessionKey && api.runtime.agent.session.getSessionEntry({ agentId, sessionKey })?.spawnedCwd;
  const folder = [spawned, agents?.entries?.[agentId]?.cwd, agents?.defaults?.cwd].find((one) => one?.trim())?.trim();
  if (folder) remember(shared.folders, runId, path.resolve(folder.replace(/^~(?=\/|$)/, () => process.env.OPENCLAW_HOME || homedir())));
}

/**
 * @param {string} folder
 * @param {string} typed
 */
function whole(folder, typed) {
  return /^@?(\/|~(\/|$)|file:\/\/)/.test(typed) ? typed : path.join(folder, typed);
}

/**
 * @param {string} folder
 * @param {string} patch
 */
function wholePatch(folder, patch) {
  let inHunk = false;
  const lines = patch.split("\n").map((line, at, all) => {
    // Within a hunk an indented header is a line of the file, but for a move right after the update's own.
    const mayMove = all[at - 1]?.trim().startsWith("*** Update File: ") && line.trim().startsWith("*** Move to: ");
    const [, kind, typed] = HEADER.exec(inHunk && !mayMove ? line.trimEnd() : line.trim()) ?? [];
    if (!kind || !typed) return line;
    inHunk = kind === "Update File" || kind === "Move to";
    return `*** ${kind}: ${whole(folder, typed)}`;
  });
  return lines.join("\n");
}

/**
 * @param {string} tool
 * @param {import("./codex.js").Params} params
 * @param {string} [runId]
 * @returns {import("./codex.js").Params} the same object if there is nothing to change
 */
export function inFolder(tool, params, runId = "") {
  const folder = shared.folders.get(runId);
  if (!folder) return params;
  if (tool === "exec") return params.host === "node" ? params : { ...params, workdir: whole(folder, String(params.workdir ?? ".")) };
  if (tool === "apply_patch") return { ...params, input: wholePatch(folder, String(params.input)) };
  if (!["read", "ls", "write", "edit"].includes(tool)) return params;
  return { ...params, path: whole(folder, String(params.path || params.file_path || params.filePath || ".")) };
}

/** @param {import("./binary.js").Api} api */
export function registerFolder(api) {
  api.on("before_prompt_build", (_event, ctx) => noteFolder(api, ctx));
}
