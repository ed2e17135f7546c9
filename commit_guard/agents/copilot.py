"""GitHub Copilot: its CLI, and VS Code, which loads the same files but speaks another dialect."""

import os

from commit_guard.agents import load_agent
from commit_guard.agents.agent import NEEDS_TRUST, PROJECT, TIMEOUT_SECONDS, USER, Agent
from commit_guard.agents.event import Event, parse_if_text, text_at
from commit_guard.core.verdict import BASH, ToolCall


class Copilot(Agent):
    title = "Copilot CLI"
    programs = ("copilot",)
    markers = ("COPILOT_CLI", "COPILOT_AGENT")

    shell_tools = ("bash", "powershell")
    read_tools = ("view", "grep", "rg")
    write_tools = ("create", "edit", "str_replace_editor", "apply_patch")
    fetch_tools = ("web_fetch",)
    mcp_tools = ".+-.+"
    event = "preToolUse"
    asks = True
    shows_errors = False
    default_shell = BASH

    home_variable = "COPILOT_HOME"
    files = {
        USER: "hooks/commit-guard.json",
        PROJECT: ".github/hooks/commit-guard.json",
    }
    nests_handlers = False
    file_version = 1
    command_key = "powershell" if os.name == "nt" else "bash"
    next_step = "Restart {title} to load the hook. VS Code's agent runs it too."

    trailer = "Co-authored-by: Copilot <223556219+Copilot@users.noreply.github.com>"
    attribution_off = {"includeCoAuthoredBy": False}
    attribution_files = {USER: "settings.json"}

    switches = {"disableAllHooks": True}
    switch_files = ((USER, "config.json"), (USER, "settings.json"))
    blind_spots = (NEEDS_TRUST,)

    def read_call(self, event: Event) -> ToolCall:
        if "toolName" not in event:
            return load_agent("vscode").read_call(event)
        # Older versions send each tool's arguments as JSON text, and a patch comes bare.
        arguments = parse_if_text(event.get("toolArgs"))
        if isinstance(arguments, str):
            arguments = {"patch": arguments}
        return self.read_tool(event, text_at(event, "toolName"), arguments)

    def objection(self, decision: str, reason: str) -> Event:
        """A reply in both dialects: the CLI's, and Claude Code's, which VS Code reads."""
        own = {"permissionDecision": decision, "permissionDecisionReason": reason}
        return own | super().objection(decision, reason)

    def warning(self, text: str) -> Event:
        return {"additionalContext": text, **(super().warning(text) or {})}

    def shell_event(self, command: str, cwd: str) -> Event:
        return {"cwd": cwd, "toolName": "bash", "toolArgs": {"command": command}}

    def is_found(self) -> bool:
        return super().is_found() or os.path.isdir(os.path.expanduser("~/.vscode"))

    def handler(self, line: str) -> Event:
        return {"type": "command", "bash": line, "powershell": line, "timeoutSec": TIMEOUT_SECONDS}
