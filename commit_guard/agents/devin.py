"""Devin's local agent, in its CLI and in Devin Desktop, which was called Windsurf."""

import os

from commit_guard.agents import load_agent
from commit_guard.agents.agent import NEEDS_TRUST, NEVER_RUN, NO_MARKER, PROJECT, USER, Agent
from commit_guard.agents.event import Event
from commit_guard.core.verdict import ToolCall


class Devin(Agent):
    title = "Devin"
    programs = ("devin",)

    shell_tools = ("exec",)
    read_tools = ("read", "grep")
    write_tools = ("write", "edit", "notebook_edit", "apply_patch")
    after_event = "PostToolUse"
    user_shells = ("bash", "zsh")
    refusal_word = "block"

    folder = ".config/devin"
    files = {USER: "config.json", PROJECT: ".devin/hooks.v1.json"}
    allows_comments = True

    blind_spots = (NEVER_RUN, NO_MARKER, NEEDS_TRUST)

    def read_tool(self, event: Event, tool: str, arguments: object) -> ToolCall:
        """Read a call in the project's folder, since Devin's events name none."""
        cwd = event.get("cwd") or os.environ.get("DEVIN_PROJECT_DIR")
        return super().read_tool({**event, "cwd": cwd}, tool, arguments)

    def home(self) -> str:
        if os.name == "nt" and (roaming := os.environ.get("APPDATA")):
            return os.path.join(roaming, "devin")
        return super().home()

    def is_found(self) -> bool:
        return super().is_found() or load_agent("windsurf").is_found()

    def events_key(self, path: str) -> tuple[str, ...]:
        return () if path.endswith("hooks.v1.json") else ("hooks",)
