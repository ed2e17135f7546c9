"""Judge a coding agent's tool call, given as JSON on standard input.

The agent runs this itself, once `commit-guard install` has added it to the agent's settings.
It prints nothing for a pass, and otherwise a decision in that agent's dialect.

examples:
  commit-guard hook claude < event.json
  commit-guard explain 'git commit -am x'   to see a verdict yourself
"""

from __future__ import annotations

import os
import sys

from commit_guard.agents import NAMES, all_agents, load_agent
from commit_guard.agents.event import parse_object
from commit_guard.cli import CLEAN
from commit_guard.core.errors import GuardError
from commit_guard.core.paths import state_folder
from commit_guard.core.verdict import (
    BASH,
    DENY,
    MCP,
    OPEN_QUESTIONS,
    PASS,
    POWERSHELL,
    WRITE,
    Verdict,
)
from commit_guard.hook import judge

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from commit_guard.agents.agent import Agent
    from commit_guard.agents.event import Event
    from commit_guard.core.verdict import ToolCall


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("agent", choices=NAMES)
    job = parser.add_mutually_exclusive_group()
    job.add_argument("--guards", action="store_true", help="also run the opt-in guards")
    job.add_argument(
        "--with", dest="extra", metavar="NAME[=COMMAND]", help="run this extra hook instead"
    )


def shortcut(arguments: list[str]) -> int | None:
    """Answer the command lines that `install` writes, without the time that argparse takes."""
    match arguments:
        case [name] | [name, "--guards"] if name in NAMES:
            return _answer_event(name, guards=len(arguments) == 2)
        case [name, "--with", extra] if name in NAMES and load_agent(name).takes_extras:
            return _extra(extra)
    return None


def run(args: Namespace) -> int:
    if args.extra is None:
        return _answer_event(args.agent, guards=args.guards)
    if not load_agent(args.agent).takes_extras:
        suited = ", ".join(agent.name for agent in all_agents() if agent.takes_extras)
        raise GuardError(f"--with is only for: {suited}.")
    return _extra(args.extra)


def read_event() -> Event:
    typed = sys.stdin is None or sys.stdin.isatty()
    return parse_object("" if typed else sys.stdin.buffer.read().decode(errors="surrogateescape"))


def _answer_event(name: str, *, guards: bool) -> int:
    agent, event = load_agent(name), read_event()
    calls = agent.read_calls(event)
    _withdraw_questions(event, calls)
    verdict = _strictest(agent, calls, guards)
    if _is_silent(verdict) and not agent.pass_reply:
        return CLEAN
    from commit_guard.hook.reply import answer

    return answer(agent, event, verdict)


def _is_silent(verdict: Verdict) -> bool:
    return verdict.decision == PASS and not verdict.notice


def _withdraw_questions(event: Event, calls: list[ToolCall]) -> None:
    """Close the questions of earlier calls, since the user may have said no: see approvals.py."""
    folders = [call.cwd for call in calls if call.kind in (BASH, POWERSHELL, MCP)]
    try:
        is_any_open = bool(folders and os.listdir(os.path.join(state_folder(), OPEN_QUESTIONS)))
    except OSError:
        return
    if is_any_open:
        from commit_guard.gate.approvals import withdraw_questions
        from commit_guard.hook.reply import session_of

        for folder in folders:
            withdraw_questions(session_of(event), folder)


def _strictest(agent: Agent, calls: list[ToolCall], guards: bool) -> Verdict:
    strictest = Verdict()
    for call in calls:
        verdict = _verdict(agent, call, guards)
        if verdict.decision == DENY:
            return verdict
        if strictest.decision == PASS and not _is_silent(verdict):
            strictest = verdict
    return strictest


def _verdict(agent: Agent, call: ToolCall, guards: bool) -> Verdict:
    verdict = Verdict() if call.has_run else judge(call, guards=guards)
    writes_text = call.kind == WRITE and call.text
    is_time_to_tell = call.has_run or not agent.after_event
    if writes_text and is_time_to_tell and verdict.decision == PASS:
        from commit_guard.hook.written import notice_of_secrets

        return notice_of_secrets(call)
    return verdict


def _extra(extra: str) -> int:
    from commit_guard.hook.extras import run_extra

    return run_extra(extra, read_event())
