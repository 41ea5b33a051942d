// Finds what a person really typed. A run's prompt does not show that a message was
// forwarded, and may hold attachments, link previews and other people's messages.
import { remember, shared } from "./shared.js";

const MESSAGES_KEPT = 20;

/** @param {import("./binary.js").Api} api */
export function registerTyped(api) {
  api.on("reply_dispatch", ({ ctx, sessionKey }) => {
    const forwarded = Boolean(ctx.ForwardedFrom) || `${ctx.Body} ${ctx.BodyForAgent}`.includes("[Forwarded from ");
    const key = sessionKey ?? ctx.SessionKey ?? "";
    const message = { sender: ctx.SenderId, text: forwarded ? "" : (ctx.RawBody ?? ctx.Body ?? "").trim() };
    remember(shared.inbound, key, [...(shared.inbound.get(key) ?? []), message].slice(-MESSAGES_KEPT));
  });
}

/**
 * The sender's own messages among those that make up a prompt. OpenClaw may have joined
 * several, or cut a mention off one.
 * @param {string} prompt before any plugin has added recalled memory to it
 * @param {{ sessionKey?: string, senderId?: string, channel?: string }} ctx
 */
export function typedIn(prompt, { sessionKey = "", senderId, channel }) {
  const inbound = shared.inbound.get(sessionKey);
  // The gateway's own clients, such as `openclaw agent`, have no sender and no inbound message.
  if (!senderId) return prompt;
  // OpenClaw skips reply_dispatch in a session with restricted permissions. Only in its own page can nothing be forwarded.
  if (!inbound) return channel === "webchat" ? prompt : "";
  const own = inbound.filter(({ sender, text }) => sender === senderId && text).map(({ text }) => text);
  if (own.some((text) => text.includes(prompt.trim()))) return prompt;
  return own.filter((text) => prompt.includes(text)).join("\n");
}
