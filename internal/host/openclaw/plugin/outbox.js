// Brings Cikada's cards and notices to the owner's chat, past the model and its transcript.
import { AsyncLocalStorage } from "node:async_hooks";
import { unwatchFile, watchFile } from "node:fs";
import path from "node:path";
import { ask, messageOf, settings } from "./binary.js";
import { invoke, tellModel } from "./calls.js";
import { shared } from "./shared.js";

/**
 * @typedef {import("./binary.js").Api} Api
 * @typedef {import("./shared.js").OwnerChat} OwnerChat
 */

const RETRY_MS = 15_000;

/** @type {NodeJS.Timeout | undefined} */
let retry;

/**
 * The owner's direct chats, the one that they last wrote from first.
 * @param {Api} api
 * @returns {OwnerChat[]}
 */
function ownerChats(api) {
  const listed = (api.runtime.config.current().commands?.ownerAllowFrom ?? []).flatMap((owner) => {
    const [, channel, to] = /^([a-z][\w-]*):(.+)$/i.exec(String(owner)) ?? [];
    return channel && to && to !== "*" ? [{ channel, to }] : [];
  });
  return shared.lastOwnerChat ? [shared.lastOwnerChat, ...listed] : listed;
}

/**
 * @param {Api} api
 * @param {string} text
 * @returns {Promise<boolean>} whether a chat took it
 */
export async function tellOwner(api, text) {
  const cfg = /** @type {Api["config"]} */ (api.runtime.config.current());
  for (const { channel, to, accountId } of ownerChats(api)) {
    try {
      const adapter = await api.runtime.channel.outbound.loadAdapter(channel);
      if (!adapter?.sendText) continue;
      const target = adapter.resolveTarget?.({ cfg, to, accountId, mode: "explicit" });
      for (const piece of api.runtime.channel.text.chunkMarkdownText(text, adapter.textChunkLimit ?? 4000)) {
        await adapter.sendText({ cfg, to: target?.ok ? target.to : to, text: piece, accountId });
      }
      return true;
    } catch (fault) {
      api.logger.warn(`Cikada could not reach the owner on ${channel}: ${messageOf(fault)}`);
    }
  }
  return false;
}

/**
 * Tells the owner of a fault once, until it is mended.
 * @param {Api} api
 * @param {string | undefined} fault
 */
export function reportFault(api, fault) {
  if (fault && fault !== shared.toldFault) {
    api.logger.error(fault);
    void tellOwner(api, fault);
  }
  shared.toldFault = fault;
}

/**
 * Makes the calls that the owner approved in the terminal or on the page.
 * @param {Api} api
 * @param {import("./binary.js").Call[]} calls
 */
async function makeCalls(api, calls) {
  const forOwner = new Set();
  for (const call of calls) {
    const outcome = await invoke(call);
    tellModel(call.route, `The owner approved a call that Cikada held. ${outcome.forModel}`);
    forOwner.add(`Cikada: you approved a call of \`${call.tool.replace(/[^\w.-]/g, "?")}\`. ${outcome.forOwner}`);
  }
  await tellOwner(api, [...forOwner].join("\n"));
}

/**
 * The binary hands each call out once. A slow one must not keep cards waiting.
 * @param {Api} api
 * @param {number[]} [notices] those that were delivered
 */
async function collect(api, notices) {
  const answer = await ask({ event: "outbox", notices });
  if (answer.calls) makeCalls(api, answer.calls).catch((fault) => api.logger.warn(messageOf(fault)));
  return answer;
}

/** @param {Api} api */
async function emptyOutbox(api) {
  let answer = await collect(api);
  for (let next = answer.messages?.[0]; next && (await tellOwner(api, next.text)); next = answer.messages?.[0]) {
    answer = await collect(api, next.notices);
  }
  clearTimeout(retry);
  if (answer.later || (answer.messages && ownerChats(api).length > 0)) retry = setTimeout(() => deliver(api), RETRY_MS).unref();
}

/**
 * Deliveries queue up, so that no card goes out twice. One that a hook starts leaves that
 * hook's context, or OpenClaw would take an approved call for the ended run's own and refuse it.
 * @param {Api} api
 */
export function deliver(api) {
  const empty = () => emptyOutbox(api);
  shared.delivery = shared.delivery.then(() => shared.asService?.(empty) ?? empty()).catch((fault) => api.logger.warn(messageOf(fault)));
  return shared.delivery;
}

/**
 * Background commands and `cikada sync` raise holds outside any run. The binary then touches a file.
 * @param {Api} api
 */
export function registerOutbox(api) {
  const flag = () => path.join(settings().home, "outbox");
  const onChange = () => void deliver(api);
  api.registerService({
    id: "cikada-outbox",
    start() {
      shared.asService = AsyncLocalStorage.snapshot();
      watchFile(flag(), { interval: 1000, persistent: false }, onChange);
      onChange();
    },
    stop() {
      unwatchFile(flag(), onChange);
      clearTimeout(retry);
    },
  });
}
