"""Whether a client runs our handlers for the calls that we want to see, and obeys their answer."""

import re

from commit_guard.agents.agent import Agent
from commit_guard.install.agents.settings import Entry

TIMEOUT_KEYS = ("timeout", "timeoutSec")


def shell_entry(agent: Agent, entries: list[Entry]) -> Entry | None:
    """The entry that sees shell commands. One that can block comes first."""
    firing = _firing(entries, agent.event, agent.shell_tools[0])
    return min(firing, key=lambda entry: bool(why_cannot_block(agent, entry)), default=None)


def why_not_fired(agent: Agent, entries: list[Entry]) -> str:
    shell_tool = agent.shell_tools[0]
    for entry in entries:
        if entry.event == agent.event:
            return f"has the matcher {entry.matcher!r}, which does not fire for {shell_tool}"
    return f"is not listed under {agent.event}"


def why_cannot_block(agent: Agent, entry: Entry) -> str | None:
    handler, wanted = entry.handler, agent.handler("")
    if "type" in wanted and handler.get("type") != wanted["type"]:
        return 'lacks "type": "command"'
    if agent.command_key not in handler:
        return "has no command for this system"
    if "if" in handler:
        return "has an `if`, which misses commits such as `git -C . commit`"
    if handler.get("async") or handler.get("asyncRewake"):
        return "runs in the background, where it can block nothing"
    for key in TIMEOUT_KEYS:
        seconds = handler.get(key)
        if isinstance(seconds, int | float) and seconds < wanted.get(key, 0) / 2:
            return "can time out before it answers, and the command then runs"
    return None


def unseen(agent: Agent, entries: list[Entry], *, path: str, guards: bool) -> list[str]:
    """The tools and events that `install` would cover today, and these entries do not."""
    blocking = [entry for entry in entries if not why_cannot_block(agent, entry)]
    missed = []
    for event, matcher in agent.matchers(guards).items():
        tools = (matcher or "").removeprefix("^(").removesuffix(")$").split("|")
        tools = [tool for tool in tools if not _firing(blocking, event, tool)]
        if not tools or event in agent.events_left_alone(path):
            continue
        missed += tools if matcher and event != agent.after_event else [event]
    return ["MCP tools" if name == agent.mcp_tools else name for name in missed]


def _firing(entries: list[Entry], event: str, tool: str) -> list[Entry]:
    return [entry for entry in entries if entry.event == event and _fires(entry.matcher, tool)]


def _fires(matcher: object, tool: str) -> bool:
    """Whether a matcher fires for a tool's name, or for a part of ours such as `mcp__.*`."""
    if matcher in (None, "", "*") or tool in str(matcher).split("|"):
        return True
    if re.fullmatch(r"[\w|]+", str(matcher)):
        return False
    try:
        return bool(re.search(str(matcher), tool))
    except re.error:
        return False
