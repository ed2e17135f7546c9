"""Auggie, Augment's CLI."""

from commit_guard.agents.agent import ANY_SHELL, LOCAL, PROJECT, TIMEOUT_SECONDS, USER, Agent
from commit_guard.agents.event import Event, required_arguments, text_at
from commit_guard.core.verdict import ToolCall


class Auggie(Agent):
    title = "Auggie"
    programs = ("auggie",)
    markers = ("AUGMENT_AGENT",)
    secret_files = (".augment/session.json",)

    shell_tools = ("launch-process", "write-process")
    read_tools = ("view",)
    write_tools = ("save-file", "str-replace-editor", "apply_patch", "remove-files")
    fetch_tools = ("web-fetch",)
    after_event = "PostToolUse"
    user_shells = ANY_SHELL

    folder = ".augment"
    files = {
        USER: "settings.json",
        PROJECT: ".augment/settings.json",
        LOCAL: ".augment/settings.local.json",
    }
    handler_fields = {"timeout": TIMEOUT_SECONDS * 1000}
    allows_comments = True

    blind_spots = ("runs hooks only where Augment has turned them on for the account",)

    def read_calls(self, event: Event) -> list[ToolCall]:
        """Read an MCP call under each possible name: it is TOOL_SERVER, and both may hold `_`."""
        if not event.get("is_mcp_tool"):
            return super().read_calls(event)
        name, calls = text_at(event, "tool_name"), []
        while name := name.rpartition("_")[0]:
            calls += super().read_calls({**event, "tool_name": f"mcp__{name}"})
        return calls

    def read_tool(self, event: Event, tool: str, arguments: object) -> ToolCall:
        if tool == "write-process":  # it types into a terminal, which may hold a shell
            arguments = {"command": text_at(required_arguments(arguments), "input_text", "")}
        elif tool == "str-replace-editor" and isinstance(arguments, dict):
            arguments = {**arguments, "numbered_edits": _numbered_edits(arguments)}
        return super().read_tool(event, tool, arguments)

    def matchers(self, guards: bool) -> dict[str, str | None]:
        """Match every tool, since the names of MCP servers' tools follow no pattern."""
        return {**super().matchers(guards), self.event: ".*"}


def _numbered_edits(arguments: Event) -> list[Event]:
    """The edits that some models send as `old_str_1`, `new_str_1`, `old_str_2` and so on."""
    edits: dict[str, Event] = {}
    for key, value in arguments.items():
        name, _, number = key.rpartition("_")
        if number.isdecimal():
            edits.setdefault(number, {})[name] = value
    return list(edits.values())
