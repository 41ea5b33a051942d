// Lets `cikada doctor` and the lookout hook see that this gateway has loaded the plugin, and which one.
import { existsSync } from "node:fs";
import path from "node:path";
import { loaded } from "./binary.js";
import { shared } from "./shared.js";

/**
 * The details are for a caller who can write to Cikada's home, and names a file there.
 * @param {unknown} pass
 */
function isOwner(pass) {
  return loaded && /^[A-Z2-7]{26}$/.test(String(pass)) && existsSync(path.join(loaded.home, `pass-${pass}`));
}

/** @param {import("./binary.js").Api} api */
export function registerPresence(api) {
  api.registerHttpRoute({
    path: "/cikada/presence",
    auth: "plugin",
    match: "exact",
    handler(request, response) {
      const details = isOwner(request.headers["x-cikada-pass"]) ? { build: loaded?.build, binary: loaded?.binary, version: api.runtime.version } : undefined;
      response.setHeader("Content-Type", "application/json");
      response.end(JSON.stringify({ plugin: "cikada", details }));
      return true;
    },
  });
  api.registerService({
    id: "cikada-presence",
    start: () => void (shared.serving ??= new Set()).add(api),
    stop: () => void shared.serving?.delete(api),
  });
}
