"""Qwen Code. It has Gemini CLI's tools, and Claude Code's dialect."""

import os

from commit_guard.agents.agent import LATE_TRAILER, NEEDS_TRUST, PROJECT, USER, Agent, shell_name
from commit_guard.agents.event import Event
from commit_guard.core.verdict import BASH


class Qwen(Agent):
    title = "Qwen Code"
    programs = ("qwen",)
    markers = ("QWEN_CODE",)
    secret_files = (".qwen/oauth_creds.json",)

    shell_tools = ("run_shell_command", "monitor")
    read_tools = ("read_file", "grep_search")
    write_tools = ("write_file", "edit", "notebook_edit")
    fetch_tools = ("web_fetch",)
    after_event = "PostToolUse"
    asks = True

    home_variable = "QWEN_HOME"
    files = {USER: "settings.json", PROJECT: ".qwen/settings.json"}
    allows_comments = True

    trailer = "Co-authored-by: Qwen-Coder <qwen-coder@alibabacloud.com>"
    attribution_off = {
        "general.gitCoAuthor.commit": False,
        "general.gitCoAuthor.pr": False,
    }

    switches = {"disableAllHooks": True}
    blind_spots = (LATE_TRAILER,)
    project_blind_spots = (NEEDS_TRUST,)

    def shell(self, event: Event) -> str:
        if os.name != "nt" or os.environ.get("MSYSTEM"):
            return BASH
        return shell_name(os.environ.get("COMSPEC", "cmd"))

    def matchers(self, guards: bool) -> dict[str, str | None]:
        """The matchers, anchored: Qwen reads only one that starts with ^ or ( as a pattern."""
        return {event: f"^({tools})$" for event, tools in super().matchers(guards).items()}
