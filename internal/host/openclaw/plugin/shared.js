// OpenClaw loads and registers a plugin several times in one process, and one run's
// hooks may come from different copies. What they share lives on the global object.

/**
 * @typedef {object} Shared
 * @property {Map<string, string>} workspaces the workspace of each run
 * @property {Map<string, string>} folders where each run works, if not in its workspace
 * @property {Map<string, string>} passed the calls that were allowed in Codex, and will come again from OpenClaw
 * @property {Map<string, number>} starts when each run's conversation began
 * @property {Map<string, { sender?: string, text: string }[]>} inbound each conversation's last messages
 * @property {Map<string, string>} typed what was typed to begin each run
 * @property {Map<string, string>} notices what the model must hear with each call's result
 * @property {Map<string, string>} contexts what the model must hear in each conversation's next turn
 * @property {Map<string, Unannounced>} unannounced the runs of a runtime that has no before_agent_run
 * @property {Map<string, boolean>} builtIn whether each run is on OpenClaw's own runtime
 * @property {Map<string, boolean>} envelopes each open tool_call, and whether its result must be screened
 * @property {OwnerChat} [lastOwnerChat]
 * @property {Promise<void>} delivery the last of the queued deliveries
 * @property {(work: () => Promise<void>) => Promise<void>} [asService] runs work in the context of no run
 * @property {string} [toldFault]
 * @property {Set<object>} [serving] the copies whose service runs; the lookout hook reads it
 * @property {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginServiceContext["getCron"]} [scheduler]
 * @property {Promise<void>} [jobUpdate] the last of the queued updates of jobs
 * @typedef {{ ctx: import("./runs.js").PromptContext, tools?: string[], begun?: Promise<void> }} Unannounced
 * @typedef {{ channel: string, to: string, accountId?: string }} OwnerChat
 */

const holder = /** @type {Record<symbol, Shared | undefined>} */ (/** @type {unknown} */ (globalThis));

/** @type {Shared} */
const empty = {
  workspaces: new Map(),
  folders: new Map(),
  passed: new Map(),
  starts: new Map(),
  inbound: new Map(),
  typed: new Map(),
  notices: new Map(),
  contexts: new Map(),
  unannounced: new Map(),
  builtIn: new Map(),
  envelopes: new Map(),
  delivery: Promise.resolve(),
};

const existing = (holder[Symbol.for("cikada")] ??= empty);

/**
 * After an upgrade, a reload of the plugins finds the object of the older version, which may lack fields.
 * @type {Shared}
 */
export const shared = Object.assign(existing, { ...empty, ...existing });

/** Not every run or call reports its end, so the maps forget their oldest keys. */
const MAX_KEYS = 1000;

/**
 * @template T
 * @param {Map<string, T>} map
 * @param {string | undefined} key
 * @param {T | undefined} value
 */
export function remember(map, key, value) {
  if (!key || value === undefined) return;
  map.set(key, value);
  for (const oldest of map.keys()) {
    if (map.size <= MAX_KEYS) break;
    map.delete(oldest);
  }
}

/**
 * @param {Map<string, string>} map
 * @param {string | undefined} key
 */
export function take(map, key = "") {
  const value = map.get(key);
  map.delete(key);
  return value;
}
