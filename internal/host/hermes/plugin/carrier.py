"""Carries Hermes's events to the cikada binary, which makes every decision.

Hermes's shell hooks cannot rewrite a call and let it through when they fail, so this is middleware.
What it needs of Hermes is imported late: a failure then blocks the call, instead of the plugin.
"""

import asyncio
import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable
from contextvars import ContextVar
from pathlib import Path
from typing import Any

Fields = dict[str, Any]

HERE = Path(__file__).parent
HERMES_HOME = HERE.parent.parent
RESULT_LENGTH = 500_000  # more than Hermes shows the model of one result
MOST_KEPT = 1000  # not every run reports its end

# Each run by its task id, which outlasts a compression and is all that a script's own calls have.
runs: dict[str, Fields] = {}
# The last message of each sender in each chat, with what the gateway knows of them.
arrivals: dict[tuple[str, str, str], tuple[Fields, Callable[[str], object]]] = {}
# Hermes passes a parallel call through the middleware twice.
checked: ContextVar[tuple[str, str] | None] = ContextVar("cikada_checked", default=None)


def keep(table: dict[Any, Any], key: object, value: object) -> None:
    table.pop(key, None)
    table[key] = value
    if len(table) > MOST_KEPT:
        table.pop(next(iter(table)), None)


def failure(cause: Exception) -> Fields:
    return {"decision": "deny", "reason": f"Cikada failed ({cause}), so the call was blocked. Tell the owner to run: cikada status"}


def ask(hook: str, **fields: Any) -> Fields:
    """Never raises: a fault is a refusal."""
    try:
        import hermes_cli

        settings = json.loads((HERE / "cikada.json").read_text(encoding="utf-8"))
        event = {"hook": hook, "home": str(HERMES_HOME), "dir": os.getcwd(), **fields}
        places = {"HERMES_HOME": str(HERMES_HOME), "CIKADA_HERMES_CODE": str(Path(hermes_cli.__file__).parent.parent)}
        ran = subprocess.run(settings["command"], input=json.dumps(event, default=str).encode(), capture_output=True,
                             cwd="/", env={**os.environ, **places}, timeout=settings["seconds"], check=True)
        answer: Fields = json.loads(ran.stdout)
        if answer["decision"] not in ("allow", "deny"):
            raise ValueError("its answer holds no decision")
        return answer
    except Exception as cause:
        return failure(cause)


def place_of(task_id: str) -> Fields:
    from tools.file_tools import _resolve_base_dir, _terminal_env_type_for_task

    backend = _terminal_env_type_for_task(task_id or "default")
    return {"backend": backend, "dir": str(_resolve_base_dir(task_id or "default")) if backend == "local" else os.getcwd()}


def shelter_shell() -> None:
    """Hermes's shell loads a snapshot before each command. In /tmp, a confined command could change it."""
    from tools.environments.local import LocalEnvironment

    folder = HERMES_HOME / "cache" / "cikada-shell"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not hasattr(LocalEnvironment, "get_temp_dir"):
        raise RuntimeError("this Hermes keeps its shell's snapshot in an unknown place")
    LocalEnvironment.get_temp_dir = lambda _self: str(folder)


def own_denial(tool: str, args: Fields) -> str | None:
    """The patterns of approvals.deny match from the start of a command, where the wrapper will stand."""
    from tools.approval import _match_user_deny_rule, _user_deny_block_result

    pattern = _match_user_deny_rule(str(args.get("command", ""))) if tool == "terminal" else None
    return _user_deny_block_result(pattern)["message"] if pattern else None


def with_note(result: Any, note: str | None) -> Any:
    """Hermes and its scripts read results as JSON, which must stay whole."""
    if not note or not isinstance(result, str):
        return result
    try:
        return json.dumps({**json.loads(result), "cikada": note}, ensure_ascii=False)
    except (ValueError, TypeError):
        return f"{result}\n{note}"


def around_tool(tool_name: str, args: Fields, next_call: Callable[[Fields], Any],
                task_id: str = "", session_id: str = "", tool_call_id: str = "", **_: Any) -> Any:
    if tool_call_id and checked.get() == (tool_name, tool_call_id):
        return next_call(args)
    # Hermes makes the call if this raises.
    try:
        shelter_shell()
        call = {"session": runs.get(task_id, {}).get("session", session_id), "tool": tool_name,
                "call": tool_call_id or os.urandom(8).hex(), **place_of(task_id)}
        denial = own_denial(tool_name, args)
        answer: Fields = {"decision": "deny", "reason": denial} if denial else ask("before_tool", args=args, **call)
    except Exception as cause:
        answer = failure(cause)
    if answer["decision"] != "allow":
        return json.dumps({"error": answer.get("reason")}, ensure_ascii=False)
    outer = checked.set((tool_name, tool_call_id))
    try:
        result = next_call(answer.get("args", args))
    finally:
        checked.reset(outer)
    return with_note(result, ask("after_tool", args=args, result=str(result)[:RESULT_LENGTH], **call).get("for_model"))


def on_message(event: Any, gateway: Any, **_: Any) -> None:
    from gateway.slash_access import policy_for_source

    source, loop = event.source, asyncio.get_running_loop()
    home = gateway.config.get_home_channel(source.platform)
    facts = {"text": event.text, "chat": str(source.chat_id), "direct": source.chat_type == "dm",
             "admins": sorted(policy_for_source(gateway.config, source).admin_user_ids), "home_chat": str(home.chat_id) if home else ""}

    def tell(text: str) -> object:
        return asyncio.run_coroutine_threadsafe(gateway.adapters[source.platform].send(source.chat_id, text), loop)

    keep(arrivals, (source.platform.value, str(source.chat_id), str(source.user_id)), (facts, tell))


def on_prompt(session_id: str, task_id: str, user_message: Any, platform: str = "", sender_id: str = "", **_: Any) -> Fields | None:
    from gateway.session_context import get_session_env
    from tools.skill_provenance import is_background_review

    # The review of a conversation borrows its id, and a board's worker looks like the owner's terminal.
    if is_background_review() or os.environ.get("HERMES_KANBAN_TASK"):
        session_id, platform = f"{session_id}:{task_id}", "subagent"
    arrival, tell = arrivals.get((platform, get_session_env("HERMES_SESSION_CHAT_ID"), str(sender_id)), (None, None))
    run = {"session": session_id, "platform": platform, "sender": str(sender_id), "arrival": arrival}
    keep(runs, task_id, {**run, "tell": tell})
    context = ask("prompt", prompt=user_message if isinstance(user_message, str) else "", **run, **place_of(task_id)).get("for_model")
    return {"context": context} if context else None


def on_end(task_id: str = "", **_: Any) -> None:
    run = runs.pop(task_id, None)
    if run is None:
        return
    tell = run.pop("tell") or (lambda text: print(text, file=sys.stderr))
    # The digest quotes held text, so it goes past the model and its transcript.
    digest = ask("end", **run).get("for_owner")
    if digest:
        tell(digest)


def register(ctx: Any) -> None:
    ctx.register_middleware("tool_execution", around_tool)
    ctx.register_hook("pre_gateway_dispatch", on_message)
    ctx.register_hook("pre_llm_call", on_prompt)
    ctx.register_hook("on_session_end", on_end)
    ctx.register_hook("on_session_reset", lambda **_: ask("load") and None)
    shutil.rmtree(HERE / "__pycache__", ignore_errors=True)  # unprotect would leave it behind
    ask("load")
