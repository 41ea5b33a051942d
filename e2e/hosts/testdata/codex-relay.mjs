// Plays OpenClaw's Codex runtime, or with `cli` its claude-cli runtime, to an installed plugin, in the order and format that those have.
// Arguments: the plugin's folder, the workspace, and the runs as JSON. It prints what the plugin answers to each call.
const [folder, workspaceDir, runs] = process.argv.slice(2);

/** @type {Record<string, ((event: object, ctx: object) => unknown)[]>} */
const hooks = {};
let config = {};
const api = new Proxy(
  {
    /** @type {(name: string, hook: (event: object, ctx: object) => unknown) => void} */
    on: (name, hook) => void (hooks[name] ??= []).push(hook),
    logger: console,
    runtime: { config: { current: () => config } },
  },
  { get: (known, name) => Reflect.get(known, name) ?? (() => {}) },
);

/** @type {(name: string, event: object, ctx: object) => Promise<unknown>} */
async function fire(name, event, ctx) {
  let answer;
  for (const hook of hooks[name] ?? []) answer = (await hook(event, ctx)) ?? answer;
  return answer;
}

// An older version of the plugin has run in this process, as after an upgrade with no restart.
Reflect.set(globalThis, Symbol.for("cikada"), { workspaces: new Map() });
(await import(`${folder}/index.js`)).default.register(api);
const answers = [];
for (const [index, { prompt, owner, tools, calls, cli, from, cwd }] of JSON.parse(runs).entries()) {
  config = { agents: { defaults: { cwd } } };
  const ids = { runId: `r${index}`, sessionId: `s${index}`, agentId: "main" };
  await fire("before_prompt_build", { prompt, currentUserMessage: prompt }, { ...ids, workspaceDir, trigger: "user", ...from });
  if (cli) await fire("before_agent_run", { prompt, senderIsOwner: owner }, { ...ids, workspaceDir, trigger: "user" });
  await fire("llm_input", { ...ids, tools }, ids);
  for (const [toolName, params, id] of calls) {
    const event = { toolName, params, runId: ids.runId, toolCallId: id ?? `c${answers.length}` };
    answers.push(JSON.stringify((await fire("before_tool_call", event, { ...ids, requester: { senderIsOwner: owner } })) ?? "passes"));
  }
}
console.log(answers.join("\n"));
