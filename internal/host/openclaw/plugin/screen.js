// Which memory searches may be checked by their result alone. The result middleware must surely see it:
// a CLI runtime has none, and the code of Code Mode gets the results of its calls directly.
import { remember, shared } from "./shared.js";

const SEARCH = "memory_search";
/** The id of a call that another one makes holds the id of that other. */
const NESTED = /^tool_search_code:(.*):[^:]+:\d+$/;

/**
 * Is told of each call before it runs.
 * @param {string} name
 * @param {string} [callId]
 * @param {string} [runId]
 */
export function willScreen(name, callId = "", runId = "") {
  if (!callId || !shared.builtIn.get(runId)) return false;
  const outer = NESTED.exec(callId)?.[1];
  if (outer === undefined && name === "tool_call") remember(shared.envelopes, asInNested(callId), false);
  if (name !== SEARCH || (outer !== undefined && !shared.envelopes.has(outer))) return false;
  remember(shared.envelopes, outer, true);
  return true;
}

/**
 * Whether a result may be that of a search that was not checked before it ran.
 * @param {string} name
 * @param {string} callId
 */
export function owesScreening(name, callId) {
  const holdsSearch = shared.envelopes.get(asInNested(callId));
  shared.envelopes.delete(asInNested(callId));
  return name === SEARCH || holdsSearch === true;
}

/** @param {string} callId */
function asInNested(callId) {
  return callId.trim().replace(/[^\w.:-]+/g, "_").slice(0, 120);
}

/** @param {import("./binary.js").Api} api */
export function registerScreen(api) {
  // A CLI runtime lists no tools, and Codex's runs are unannounced.
  api.on("llm_input", ({ runId, tools }) => remember(shared.builtIn, runId, Boolean(tools) && !shared.unannounced.has(runId)));
}
