// Sends one event to the cikada binary and returns its answer.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

/**
 * @typedef {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginApi} Api
 * @typedef {{ binary: string, home: string, readOnlyTools: string[], build?: string }} Settings
 * @typedef {{ tool: string, params: Record<string, unknown>, route?: string }} Call
 * @typedef {object} Answer
 * @property {"allow" | "ask" | "deny"} decision
 * @property {Record<string, unknown>} [params]
 * @property {string} [reason]
 * @property {string} [notice]
 * @property {string} [result]
 * @property {string[]} [withhold]
 * @property {Record<string, string>} [marked]
 * @property {{ text: string, notices: number[] }[]} [messages]
 * @property {boolean} [later]
 * @property {string} [context]
 * @property {Call[]} [calls]
 */

/** Under the 15 s after which OpenClaw stops waiting for a hook. */
const HOOK_DEADLINE_MS = 13_000;

/**
 * Read at each use, since a throw while loading would leave the gateway unguarded.
 * @returns {Settings}
 */
export function settings() {
  const stored = JSON.parse(readFileSync(new URL("./settings.json", import.meta.url), "utf8"));
  // The package for npm names no home, and finds it as the binary would.
  return { ...stored, home: stored.home || path.resolve(process.env.CIKADA_HOME || path.join(homedir(), ".cikada")) };
}

/** The settings as they were when this code was loaded, since `cikada protect` replaces the files under it. */
export const loaded = (() => {
  try {
    return settings();
  } catch {
    return undefined;
  }
})();

/**
 * Rejects with a message that says how to mend the fault.
 * @param {Record<string, unknown>} event
 * @param {number} [deadline] in milliseconds; 0 waits for good
 * @returns {Promise<Answer>}
 */
export async function ask(event, deadline = HOOK_DEADLINE_MS) {
  try {
    const answer = JSON.parse(await run(JSON.stringify(event), deadline));
    if (!["allow", "ask", "deny"].includes(answer?.decision)) throw new Error("its answer holds no decision");
    return answer;
  } catch (cause) {
    throw new Error(
      `Cikada cannot work: its program did not answer (${messageOf(cause)}). ` +
        "To mend this, the owner installs cikada again and runs `cikada protect openclaw`.",
    );
  }
}

/**
 * @param {string} input
 * @param {number} deadline
 * @returns {Promise<string>}
 */
function run(input, deadline) {
  const { binary, home } = settings();
  const env = { ...process.env, CIKADA_HOME: home, CIKADA_PLUGIN_BUILD: loaded?.build, CIKADA_HOST_ENTRY: process.argv[1], CIKADA_HOST_NODE: process.execPath };
  return new Promise((resolve, reject) => {
    const child = spawn(binary, ["hook", "openclaw"], { env, cwd: "/", stdio: ["pipe", "pipe", "ignore"], timeout: deadline, killSignal: "SIGKILL" });
    let output = "";
    child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
    child.on("error", reject);
    child.on("close", (status, signal) => (status === 0 ? resolve(output) : reject(new Error(`${binary} ended with ${signal ?? status}`))));
    child.stdin.on("error", () => {}).end(input); // a broken pipe shows in the exit status
  });
}

/** @param {unknown} cause */
export function messageOf(cause) {
  return cause instanceof Error ? cause.message : String(cause);
}
