"""The verdict on an agent's tool call, whichever agent makes it."""

from __future__ import annotations

from commit_guard.core.verdict import BASH, MCP, POWERSHELL, WRITE, ToolCall, Verdict
from commit_guard.hook.triage import may_touch_the_guard, needs_a_look


def judge(call: ToolCall, *, guards: bool = False) -> Verdict:
    """Never raises. A failure refuses a command that may commit, and passes any other."""
    if call.kind == MCP:
        from commit_guard.hook import mcp

        call = mcp.as_command(call) or call
    if _needs_inspection(call) or (guards and _guards_may_object(call)):
        from commit_guard.hook.inspection import Inspection

        return Inspection(call, guards=guards).run()
    return Verdict()


def _needs_inspection(call: ToolCall) -> bool:
    if call.kind == MCP:
        from commit_guard.hook import mcp

        return mcp.may_record(call)
    if call.kind == WRITE:
        return may_touch_the_guard(call)
    return call.kind in (BASH, POWERSHELL) and needs_a_look(call.text, call.cwd)


def _guards_may_object(call: ToolCall) -> bool:
    from commit_guard.hook.guards.triage import may_object

    return may_object(call)
