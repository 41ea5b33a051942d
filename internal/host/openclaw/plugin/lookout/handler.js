// Runs `cikada lookout` while the gateway is up and the plugin's service is not. The binary judges, and tells the owner.
import { spawn } from "node:child_process";
import { readFileSync } from "node:fs";

const LOOK_EVERY_MS = 3000;
/** A plugin that is being reloaded is back within these looks. */
const GRACE_LOOKS = 3;
/** About ten minutes. */
const REPEAT_LOOKS = 200;

const PLUGIN = Symbol.for("cikada");
const TIMER = Symbol.for("cikada-lookout");
const holder = /** @type {{ [PLUGIN]?: { serving?: Set<object> }, [TIMER]?: NodeJS.Timeout }} */ (globalThis);

function report() {
  try {
    const { binary, home } = JSON.parse(readFileSync(new URL("./settings.json", import.meta.url), "utf8"));
    const env = { ...process.env, CIKADA_HOME: home, CIKADA_HOST_ENTRY: process.argv[1], CIKADA_HOST_NODE: process.execPath };
    spawn(binary, ["lookout", "--from-gateway"], { env, cwd: "/", stdio: ["ignore", "inherit", "inherit"] })
      .on("error", (fault) => console.error(`This gateway runs without Cikada's plugin, and ${fault.message}. Install cikada again, and run \`cikada protect\`.`))
      .unref();
  } catch {
    // `cikada unprotect` has removed the settings.
  }
}

/** @param {{ action: string }} event */
export default function handler({ action }) {
  clearInterval(holder[TIMER]);
  if (action !== "startup") return;
  let missed = 0;
  holder[TIMER] = setInterval(() => {
    missed = holder[PLUGIN]?.serving?.size ? 0 : missed + 1;
    if (missed % REPEAT_LOOKS === GRACE_LOOKS) report();
  }, LOOK_EVERY_MS).unref();
}
