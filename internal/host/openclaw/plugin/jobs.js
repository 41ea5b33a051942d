// Command jobs pass no tool hook, so their commands are put under `cikada run`. The binary says which, and how.
import { unwatchFile, watchFile } from "node:fs";
import path from "node:path";
import { ask, messageOf } from "./binary.js";
import { shared } from "./shared.js";

/** @typedef {import("./binary.js").Api} Api */

/** `cikada protect` and `cikada unprotect` write this file in OpenClaw's state folder. */
const SIGNAL = "cikada-jobs";

/** @param {Api} api */
async function updateJobs(api) {
  const scheduler = shared.scheduler?.();
  if (!scheduler) return;
  const { calls = [], reason } = await ask({ event: "jobs" });
  if (reason) api.logger.warn(reason);
  for (const { params } of calls) {
    await scheduler
      .update(String(params.id), /** @type {object} */ (params.patch))
      .catch((fault) => api.logger.warn(`Cikada could not change the job ${params.id}: ${messageOf(fault)}`));
  }
}

/** @param {Api} api */
export function registerJobs(api) {
  // Updates queue up, so that none works from an older list than the one before it.
  const onChange = () => {
    shared.jobUpdate = Promise.resolve(shared.jobUpdate)
      .then(() => updateJobs(api))
      .catch((fault) => api.logger.warn(messageOf(fault)));
  };
  api.registerService({
    id: "cikada-jobs",
    start(ctx) {
      shared.scheduler = ctx.getCron;
      watchFile(path.join(ctx.stateDir, SIGNAL), { interval: 1000, persistent: false }, onChange);
      onChange();
    },
    stop(ctx) {
      unwatchFile(path.join(ctx.stateDir, SIGNAL), onChange);
      if (shared.scheduler === ctx.getCron) shared.scheduler = undefined;
    },
  });
  api.on("cron_reconciled", onChange);
  api.on("cron_changed", ({ action, job }) => {
    if ((action === "added" || action === "updated") && (job?.payload?.kind ?? "command") === "command") onChange();
  });
}
