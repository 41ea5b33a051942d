// Carries OpenClaw's events to the cikada binary, which makes every decision.
import { registerCodex } from "./codex.js";
import { registerCommand } from "./command.js";
import { registerJobs } from "./jobs.js";
import { registerOutbox } from "./outbox.js";
import { registerPresence } from "./presence.js";
import { registerRuns } from "./runs.js";
import { registerTools } from "./tools.js";
import { registerTyped } from "./typed.js";

export default {
  id: "cikada",
  name: "Cikada",
  /** @param {import("./binary.js").Api} api */
  register(api) {
    registerTools(api);
    registerTyped(api);
    registerRuns(api);
    registerCodex(api);
    registerCommand(api);
    registerOutbox(api);
    registerJobs(api);
    registerPresence(api); // last, so that it vouches for the rest
  },
};
