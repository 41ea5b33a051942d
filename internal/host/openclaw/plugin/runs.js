// The start and end of a run, and the files that OpenClaw loads for it.
import { readFile, realpath } from "node:fs/promises";
import path from "node:path";
import { ask, messageOf } from "./binary.js";
import { deliver, reportFault } from "./outbox.js";
import { remember, shared, take } from "./shared.js";
import { typedIn } from "./typed.js";

/**
 * @typedef {import("./binary.js").Api} Api
 * @typedef {{ agentId?: string, sessionId?: string, sessionKey?: string, runId?: string, workspaceDir?: string }} RunContext
 * @typedef {RunContext & { trigger?: string, inputProvenance?: { kind: string }, jobId?: string, channel?: string, channelId?: string,
 *   chatId?: string, senderId?: string, accountId?: string }} PromptContext
 * @typedef {{ path: string, content?: string, missing: boolean }} BootstrapFile
 */

/**
 * /new keeps a session's key and its id, so only its start tells one conversation from the next.
 * A run stays in the one that it began in.
 * @param {Api} api
 * @param {string} agentId
 * @param {RunContext} ctx
 */
function conversationOf(api, agentId, { sessionId, sessionKey, runId }) {
  if (!sessionId || !sessionKey) return sessionId ?? sessionKey;
  const start = shared.starts.get(runId ?? "") ?? api.runtime.agent.session.getSessionEntry({ agentId, sessionKey })?.sessionStartedAt ?? 0;
  remember(shared.starts, runId, start);
  return `${sessionId}@${start}`;
}

/**
 * The fields that every event has.
 * @param {Api} api
 * @param {RunContext} ctx
 */
export function whereabouts(api, ctx) {
  const agent = ctx.agentId ?? ctx.sessionKey?.split(":")[1] ?? "main";
  const workspace = ctx.workspaceDir ?? shared.workspaces.get(ctx.runId ?? "") ?? api.runtime.agent.resolveAgentWorkspaceDir(api.config, agent);
  return { workspace, session: conversationOf(api, agent, ctx), run: ctx.runId };
}

/**
 * Heartbeats claim to be the owner, and other agents' messages to be a user's.
 * @param {{ trigger?: string, sessionKey?: string, inputProvenance?: { kind: string } }} ctx
 */
function triggerOf(ctx) {
  const fromAgent = ctx.sessionKey?.includes(":subagent:") || (ctx.inputProvenance?.kind ?? "external_user") !== "external_user";
  return ctx.trigger === "user" && fromAgent ? "subagent" : ctx.trigger;
}

/**
 * OpenClaw's own runtime leaves the id out of the context, but writes it before the job's text.
 * The session key would not do, since a job can choose its own.
 * @param {{ trigger?: string, jobId?: string }} ctx
 * @param {string} [prompt]
 */
function jobOf(ctx, prompt = "") {
  return ctx.jobId ?? (ctx.trigger === "cron" ? /^\[cron:(\S+) /.exec(prompt)?.[1] : undefined);
}

/**
 * OpenClaw has read the files before this hook, so they are read again once they are reconciled.
 * @param {string} workspace
 * @param {BootstrapFile[]} files
 */
async function reconciled(workspace, files) {
  const { withhold = [], marked = {} } = await ask({ event: "load", workspace });
  const checked = files.filter((file) => !withhold.includes(path.relative(workspace, file.path)));
  return Promise.all(
    checked.map(async (file) => {
      const own = await readOwnFile(workspace, file);
      const content = own === undefined ? undefined : (marked[path.relative(workspace, file.path)] ?? own);
      return content === file.content ? file : { ...file, content, missing: content === undefined };
    }),
  );
}

/**
 * A file that OpenClaw refused to read, such as a link that leaves the workspace, stays unread.
 * @param {string} workspace
 * @param {BootstrapFile} file
 */
async function readOwnFile(workspace, file) {
  try {
    const [root, real] = await Promise.all([realpath(workspace), realpath(file.path)]);
    return real.startsWith(root + path.sep) ? await readFile(real, "utf8") : file.content;
  } catch {
    return undefined;
  }
}

/**
 * @param {Api} api
 * @param {{ senderIsOwner?: boolean, senderId?: string, accountId?: string }} event
 * @param {PromptContext} ctx
 */
async function beginRun(api, event, ctx) {
  remember(shared.workspaces, ctx.runId, ctx.workspaceDir);
  const trigger = triggerOf(ctx);
  const owner = event.senderIsOwner === true;
  if (owner && trigger === "user" && ctx.channel && event.senderId) {
    shared.lastOwnerChat = { channel: ctx.channel, to: event.senderId, accountId: event.accountId };
  }
  const sender = event.senderId && [ctx.channel, event.senderId].filter(Boolean).join(":");
  const prompt = shared.typed.get(ctx.runId ?? "");
  // Chat goes on after a fault. The run then counts as unattended, and its tools are blocked.
  try {
    const { reason } = await ask({ event: "prompt", ...whereabouts(api, ctx), trigger, owner, sender, prompt, job: jobOf(ctx, prompt), chat: ctx.chatId ?? ctx.channelId });
    reportFault(api, reason);
  } catch (fault) {
    reportFault(api, messageOf(fault));
  }
}

/**
 * Begins a run that had no before_agent_run, once. Only its tool calls say whether the owner asked.
 * @param {Api} api
 * @param {string | undefined} runId
 * @param {{ senderIsOwner?: boolean }} [requester]
 */
export async function beginLate(api, runId, requester) {
  const run = shared.unannounced.get(runId ?? "");
  if (!run || run.begun) return run?.begun;
  const { channel, senderId, accountId } = run.ctx;
  const senderIsOwner = requester?.senderIsOwner ?? api.runtime.config.current().commands?.ownerAllowFrom?.includes(`${channel}:${senderId}`);
  return (run.begun = beginRun(api, { senderIsOwner, senderId, accountId }, run.ctx));
}

/**
 * @param {Api} api
 * @param {RunContext} ctx
 */
async function endRun(api, ctx) {
  await beginLate(api, ctx.runId); // what the owner typed also names targets for later runs
  await ask({ event: "end", ...whereabouts(api, ctx), outbox: true });
  await deliver(api);
}

/** @param {Api} api */
export function registerRuns(api) {
  api.registerHook(
    "agent:bootstrap",
    async ({ context }) => {
      try {
        context.bootstrapFiles = await reconciled(String(context.workspaceDir), /** @type {BootstrapFile[]} */ (context.bootstrapFiles));
      } catch (fault) {
        api.logger.error(messageOf(fault));
      }
    },
    { name: "cikada-load" },
  );

  // By before_agent_run, other plugins may have added recalled memory to the prompt.
  api.on("before_prompt_build", (event, ctx) => {
    remember(shared.typed, ctx.runId, typedIn(event.currentUserMessage ?? event.prompt, ctx));
    const decided = take(shared.contexts, ctx.sessionKey);
    return decided ? { prependContext: decided } : undefined;
  });

  api.on("before_agent_run", async (event, ctx) => {
    // A CLI runtime says that another agent wrote the message only while the prompt is built.
    const { inputProvenance } = shared.unannounced.get(ctx.runId ?? "")?.ctx ?? {};
    shared.unannounced.delete(ctx.runId ?? "");
    await beginRun(api, event, { inputProvenance, ...ctx });
    return { outcome: "pass" };
  });

  api.on("agent_end", (_event, ctx) => endRun(api, ctx));
  // A memory flush has no agent_end.
  api.on("llm_output", (_event, ctx) => (ctx.trigger === "memory" ? endRun(api, ctx) : undefined));
}
