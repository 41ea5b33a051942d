// Carries OpenCode's events to the cikada binary, which makes every decision.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

/**
 * @typedef {{ decision: "allow" | "deny", reason?: string, args?: Record<string, unknown>, for_model?: string, for_owner?: string }} Answer
 * @typedef {string | Record<string, string>} Rule
 */

/** More than OpenCode shows the model of one result. */
const RESULT_LENGTH = 500_000;

/** Read at each use, since a throw while loading would leave OpenCode unguarded. */
function settings() {
  const text = readFileSync(new URL("./cikada.json", import.meta.url), "utf8");
  return /** @type {{ command: string[], wrapper: string, seconds: number }} */ (JSON.parse(text));
}

/**
 * Never throws: a fault is a refusal. It waits, or `opencode run` would exit before the last answer.
 * @param {Record<string, unknown>} event
 * @returns {Answer}
 */
function ask(event) {
  try {
    const { command, seconds } = settings();
    const ran = spawnSync(command[0], command.slice(1), {
      input: JSON.stringify(event), encoding: "utf8", cwd: "/", timeout: seconds * 1000, killSignal: "SIGKILL", maxBuffer: 2 ** 27,
    });
    if (ran.status !== 0) throw ran.error ?? new Error(`it ended with ${ran.signal ?? ran.status}`);
    const answer = JSON.parse(ran.stdout);
    if (!["allow", "deny"].includes(answer?.decision)) throw new Error("its answer holds no decision");
    return answer;
  } catch (cause) {
    return { decision: "deny", reason: `Cikada failed (${cause}), so the call was blocked. Tell the owner to run: cikada status` };
  }
}

/**
 * OpenCode checks each part of a command. Letting the wrapper and `exit` pass leaves the decision
 * to the owner's rules for the part that follows them.
 * @param {Record<string, Rule> | undefined} permission
 * @param {string} wrapper
 */
function passWrapper(permission, wrapper) {
  const rule = permission?.bash ?? (permission?.["*"] === "ask" ? {} : undefined);
  const rules = typeof rule === "string" ? { "*": rule } : rule;
  // A final denial of everything hides the tool, which a later rule would bring back.
  if (!permission || !rules || Object.entries(rules).at(-1)?.join(" ") === "* deny") return;
  permission.bash = { ...rules, [`${wrapper} *`]: "allow", exit: "allow" };
}

/** @type {import("@opencode-ai/plugin").Plugin} */
export const Cikada = async ({ client, directory }) => {
  /** @type {Map<string, string>} the owner's conversation that each one belongs to */
  const roots = new Map();
  /** @type {Map<string, string | undefined>} what the model must hear in each conversation's run */
  const cautions = new Map();

  /**
   * @param {string} id
   * @returns {Promise<string | undefined>} undefined if OpenCode does not say
   */
  async function rootOf(id) {
    if (roots.has(id)) return roots.get(id);
    const { data } = await client.session.get({ path: { id } }).catch(() => ({ data: undefined }));
    const root = data?.parentID ? await rootOf(data.parentID) : data?.id;
    if (root) roots.set(id, root);
    return root;
  }

  /**
   * @param {string} hook
   * @param {string | undefined} session
   * @param {Record<string, unknown>} [fields]
   */
  function send(hook, session, fields) {
    const answer = ask({ hook, session, directory, ...fields });
    if (answer.for_owner && process.argv.includes("run")) {
      process.stderr.write(`${answer.for_owner}\n`);
    } else if (answer.for_owner) {
      client.tui.showToast({ body: { title: "Cikada", message: answer.for_owner, variant: "warning", duration: 30_000 } }).catch(() => {});
    }
    return answer;
  }

  send("load", undefined);
  return {
    async config(config) {
      for (const holder of [config, ...Object.values(config.agent ?? {})]) {
        passWrapper(/** @type {Record<string, Rule> | undefined} */ (holder?.permission), settings().wrapper);
      }
    },

    async "chat.message"({ sessionID }, { parts }) {
      // A child's prompt is the model's, and attached files come as synthetic parts.
      const typed = parts.flatMap((part) => (part.type === "text" && !part.synthetic ? [part.text] : []));
      if (typed.length === 0 || (await rootOf(sessionID)) !== sessionID) return;
      cautions.set(sessionID, send("chat.message", sessionID, { prompt: typed.join("\n") }).for_model);
    },

    async "experimental.chat.system.transform"({ sessionID = "" }, { system }) {
      const caution = cautions.get(sessionID);
      if (caution) system.push(caution);
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      const answer = send("tool.execute.before", (await rootOf(sessionID)) ?? sessionID, { tool, call: callID, args });
      if (answer.decision !== "allow") throw new Error(answer.reason);
      // OpenCode goes on with this very object.
      Object.assign(args, answer.args);
    },

    async "tool.execute.after"({ tool, sessionID, callID, args }, output) {
      // An MCP server's result arrives as the server gave it.
      const { content } = /** @type {{ content?: { type: string, text?: string }[] }} */ (output ?? {});
      const result = (content?.map((part) => part.text).join("\n") ?? output?.output ?? "").slice(0, RESULT_LENGTH);
      const note = send("tool.execute.after", (await rootOf(sessionID)) ?? sessionID, { tool, call: callID, args, result }).for_model;
      if (note && content) content.push({ type: "text", text: note });
      else if (note && output) output.output += `\n${note}`;
    },

    async event({ event }) {
      if (event.type === "session.idle" && cautions.delete(event.properties.sessionID)) send("session.idle", event.properties.sessionID);
    },
  };
};
