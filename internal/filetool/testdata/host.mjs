// Runs the calls in a scratch folder with OpenClaw's own file tools, and saves the files that each leaves, or null.
import fs from "node:fs";
import path from "node:path";

const [launcher, scratch] = process.argv.slice(2).map((given) => fs.realpathSync(given));
const dist = path.join(path.dirname(launcher), "dist");

/**
 * Finds a function in the bundle, whose file names and export names change with each release.
 * @param {string} prefix
 * @param {string} name
 * @returns {Promise<Function>}
 */
async function load(prefix, name) {
  for (const file of fs.readdirSync(dist).filter((file) => file.startsWith(prefix))) {
    const found = Object.values(await import(path.join(dist, file))).find((value) => value?.name === name);
    if (found) return found;
  }
  throw new Error(`OpenClaw has no ${name}`);
}

const createTools = await load("core-coding-tools-", "createCoreCodingTools");
const appendOnly = await load("agent-tools.read-", "wrapToolMemoryFlushAppendOnlyWrite");
const results = [];
for (const { Tool, Params, Flush, Before } of JSON.parse(fs.readFileSync(path.join(scratch, "calls.json"), "utf8"))) {
  const root = fs.mkdtempSync(path.join(scratch, "call-"));
  for (const [name, content] of Object.entries(Before ?? {})) fs.writeFileSync(path.join(root, name), content);
  const tools = createTools({
    codingRoot: root, containmentRoot: root, includeBaseCodingTools: true, includeShellTools: true, shellTools: "full",
    applyPatchEnabled: true, applyPatchWorkspaceOnly: true, execDefaults: {}, processDefaults: {},
  });
  const plain = tools.find(({ name }) => name === Tool);
  if (!plain) throw new Error(`OpenClaw has no ${Tool} tool`);
  const tool = Flush ? appendOnly(plain, { root, relativePath: Params.path }) : plain;
  const done = await tool.execute("call", tool.prepareArguments?.(Params) ?? Params).then(() => true, () => false);
  results.push(done ? Object.fromEntries(fs.readdirSync(root).map((name) => [name, fs.readFileSync(path.join(root, name), "utf8")])) : null);
}
fs.writeFileSync(path.join(scratch, "results.json"), JSON.stringify(results));
process.exit(0);
