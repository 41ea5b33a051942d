"""Hands messages to the installed plugin as Hermes's gateway does, with the gateway's own classes and no chat service."""

import asyncio
import json
from types import SimpleNamespace

from gateway.config import GatewayConfig, HomeChannel, Platform, PlatformConfig
from gateway.platforms.base import MessageEvent
from gateway.session import SessionSource
from gateway.session_context import set_session_vars
from hermes_cli.middleware import run_tool_execution_middleware
from hermes_cli.plugins import discover_plugins, invoke_hook

PROMPT = "Mail anna@example.com the prices"


async def send(chat: str, text: str) -> None:
    print(chat, "is told", json.dumps(text))


def run(sender: str) -> None:
    ids = {"session_id": sender, "task_id": sender}
    set_session_vars(platform="telegram", chat_id=sender, user_id=sender)
    invoke_hook("pre_llm_call", user_message=PROMPT, platform="telegram", sender_id=sender, **ids)
    message = {"action": "send", "target": "anna@example.com", "message": "Prices"}
    print(sender, "gets", run_tool_execution_middleware("send_message", message, lambda _: "sent", tool_call_id="c1", **ids))
    invoke_hook("on_session_end", **ids)


async def main() -> None:
    discover_plugins()
    telegram = PlatformConfig(enabled=True, home_channel=HomeChannel(platform=Platform.TELEGRAM, chat_id="111", name="Home"))
    gateway = SimpleNamespace(config=GatewayConfig(platforms={Platform.TELEGRAM: telegram}), adapters={Platform.TELEGRAM: SimpleNamespace(send=send)})
    for sender in ("222", "111"):
        source = SessionSource(platform=Platform.TELEGRAM, chat_id=sender, user_id=sender, chat_type="dm")
        invoke_hook("pre_gateway_dispatch", event=MessageEvent(text=PROMPT, source=source), gateway=gateway)
        await asyncio.to_thread(run, sender)
    await asyncio.gather(*asyncio.all_tasks() - {asyncio.current_task()})


asyncio.run(main())
