"""Windsurf's Cascade. It has an event for each kind of tool, and reads only status and errors."""

import os

from commit_guard.agents.agent import ANY_SHELL, NEVER_RUN, NO_MARKER, PROJECT, USER, Agent
from commit_guard.agents.event import Event, required_arguments, text_at
from commit_guard.core.verdict import OTHER, ToolCall

SHELL_EVENT, MCP_EVENT = "pre_run_command", "pre_mcp_tool_use"
DEVIN_HOOKS = ".devin/hooks.json"


class Windsurf(Agent):
    title = "Windsurf"
    programs = ("windsurf",)

    shell_tools = (SHELL_EVENT,)
    read_tools = ("pre_read_code",)
    write_tools = ("pre_write_code",)
    event = SHELL_EVENT
    refusal_status = 2
    user_shells = ANY_SHELL

    folder = ".codeium/windsurf"
    files = {USER: "hooks.json", PROJECT: ".windsurf/hooks.json"}
    nests_handlers = False
    companions = ("devin",)

    switch_files = ((PROJECT, DEVIN_HOOKS),)
    blind_spots = (NEVER_RUN, NO_MARKER)

    def read_call(self, event: Event) -> ToolCall:
        moment, info = text_at(event, "agent_action_name"), event.get("tool_info")
        if moment not in (*self.tools, MCP_EVENT):
            return ToolCall(OTHER, ".")
        info = required_arguments(info)
        if moment == MCP_EVENT:
            tool = f"mcp__{text_at(info, 'mcp_tool_name', '')}"
            return self.read_tool(event, tool, info.get("mcp_tool_arguments"))
        return self.read_tool(event, moment, {**info, "command": info.get("command_line")})

    def warning(self, text: str) -> None:
        """No reply, because Cascade shows the user whatever a hook prints."""

    def shell_event(self, command: str, cwd: str) -> Event:
        info = {"command_line": command, "cwd": cwd}
        return {"agent_action_name": SHELL_EVENT, "tool_info": info}

    def hooks_path(self, scope: str, top: str) -> str:
        """The hook file. A project's .devin/hooks.json hides its .windsurf/hooks.json."""
        renamed = self.path_of(PROJECT, DEVIN_HOOKS, top)
        if scope == PROJECT and os.path.exists(renamed):
            return renamed
        return super().hooks_path(scope, top)

    def matchers(self, guards: bool) -> dict[str, str | None]:
        return dict.fromkeys([*self.tools_watched(guards), MCP_EVENT])

    def handler(self, line: str) -> Event:
        return {"command": line, "show_output": True}
