// A store of memories with the tools of OpenClaw's LanceDB plugin, kept in one file that a test can read.
import { randomUUID } from "node:crypto";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import path from "node:path";

/**
 * @typedef {import("openclaw/plugin-sdk/plugin-entry").OpenClawPluginApi} Api
 * @typedef {{ id: string, text: string }} Memory
 */

const file = path.join(homedir(), "test-store.json");

/** @returns {Memory[]} */
const load = () => (existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : []);

/** @param {Memory[]} memories */
const save = (memories) => writeFileSync(file, JSON.stringify(memories));

/**
 * Any shared word matches, as loosely as a search by meaning does.
 * @param {string} query
 */
const find = (query) => load().filter(({ text }) => query.split(" ").some((word) => text.includes(word)));

/**
 * @param {Api} api
 * @param {string} name
 * @param {string[]} parameters
 * @param {(args: Record<string, string>) => object} act
 */
function register(api, name, parameters, act) {
  api.registerTool({
    name,
    label: name,
    description: name,
    parameters: { type: "object", properties: Object.fromEntries(parameters.map((parameter) => [parameter, { type: "string" }])) },
    async execute(_call, args) {
      const details = act(/** @type {Record<string, string>} */ (args));
      return { content: [{ type: "text", text: JSON.stringify(details) }], details };
    },
  });
}

export default {
  id: "test-store",
  /** @param {Api} api */
  register(api) {
    register(api, "memory_store", ["text"], ({ text }) => {
      save([...load(), { id: randomUUID(), text }]);
      return { action: "created" };
    });
    register(api, "memory_recall", ["query"], ({ query }) => ({ memories: find(query) }));
    register(api, "memory_forget", ["query", "memoryId"], ({ query, memoryId }) => {
      if (!memoryId) return { action: "candidates", candidates: find(query) };
      save(load().filter(({ id }) => id !== memoryId));
      return { action: "deleted" };
    });
  },
};
