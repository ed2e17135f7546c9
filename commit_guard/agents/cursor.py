"""Cursor. In Auto-review mode it runs a command that a hook asks about, so we never ask."""

from commit_guard.agents.agent import LATE_TRAILER, NEVER_RUN, PROJECT, TIMEOUT_SECONDS, USER, Agent
from commit_guard.agents.event import Event, parse_if_text, text_at
from commit_guard.core.verdict import ToolCall

SHELL_EVENT, MCP_EVENT, READ_EVENT = "beforeShellExecution", "beforeMCPExecution", "beforeReadFile"
# These events are the arguments of the tool that they stand for.
TOOL_OF_EVENT = {SHELL_EVENT: "Shell", READ_EVENT: "Read"}


class Cursor(Agent):
    title = "Cursor"
    programs = ("cursor", "cursor-agent")
    markers = ("CURSOR_AGENT",)

    shell_tools = ("Shell",)
    read_tools = ("Read", "Grep")
    write_tools = ("Write", "Delete")
    event = SHELL_EVENT
    after_event = "postToolUse"
    pass_reply = "{}"  # no output counts as a failure
    user_shells = ("bash", "zsh")

    files = {USER: "hooks.json", PROJECT: ".cursor/hooks.json"}
    allows_comments = True
    nests_handlers = False
    file_version = 1

    trailer = "Co-authored-by: Cursor <cursoragent@cursor.com>"
    # For its CLI. The editor keeps this choice in a database.
    attribution_off = {
        "attribution.attributeCommitsToAgent": False,
        "attribution.attributePRsToAgent": False,
    }
    attribution_files = {USER: "cli-config.json"}

    blind_spots = (NEVER_RUN, LATE_TRAILER)

    def read_call(self, event: Event) -> ToolCall:
        moment = text_at(event, "hook_event_name", SHELL_EVENT)
        if moment in TOOL_OF_EVENT:
            return self.read_tool(event, TOOL_OF_EVENT[moment], {**event, "cwd": None})
        if moment == MCP_EVENT:
            arguments = parse_if_text(event.get("tool_input"))
            return self.read_tool(event, f"MCP:{text_at(event, 'tool_name')}", arguments)
        return super().read_call(event)

    def read_tool(self, event: Event, tool: str, arguments: object) -> ToolCall:
        return super().read_tool(event, tool.replace("MCP:", "mcp__"), arguments)

    def objection(self, decision: str, reason: str) -> Event:
        return {"permission": decision, **self.warning(reason)}

    def warning(self, text: str) -> Event:
        return {"user_message": text, "agent_message": text}

    def fit_reply(self, reply: Event, event: Event) -> Event:
        return {"additional_context": reply["agent_message"]} if self.is_after(event) else reply

    def shell_event(self, command: str, cwd: str) -> Event:
        return {"hook_event_name": SHELL_EVENT, "command": command, "cwd": cwd}

    def matchers(self, guards: bool) -> dict[str, str | None]:
        matchers = {SHELL_EVENT: None, MCP_EVENT: None, "preToolUse": "Write|Delete"}
        if guards:
            matchers |= {READ_EVENT: None, "preToolUse": "Grep|Write|Delete"}
        return {**matchers, self.after_event: "Write"}

    def handler(self, line: str) -> Event:
        """Our handler, without `failClosed`: with that, some versions block on a silent pass."""
        return {"command": line, "timeout": TIMEOUT_SECONDS}
