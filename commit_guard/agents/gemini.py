"""Gemini CLI."""

import os

from commit_guard.agents.agent import NEEDS_TRUST, PROJECT, TIMEOUT_SECONDS, USER, Agent
from commit_guard.agents.event import Event
from commit_guard.core.verdict import ASK


class Gemini(Agent):
    title = "Gemini CLI"
    programs = ("gemini",)
    markers = ("GEMINI_CLI",)
    secret_files = (".gemini/oauth_creds.json",)

    shell_tools = ("run_shell_command",)
    read_tools = ("read_file", "read_many_files", "grep_search", "search_file_content")
    write_tools = ("write_file", "replace")
    fetch_tools = ("web_fetch",)
    mcp_tools = "mcp_.*"
    event = "BeforeTool"
    after_event = "AfterTool"
    asks = True

    files = {USER: "settings.json", PROJECT: ".gemini/settings.json"}
    handler_fields = {"name": "commit-guard", "timeout": TIMEOUT_SECONDS * 1000}
    allows_comments = True
    next_step = "Restart {title} to load the hook. It runs hooks only in folders that you trust."

    switches = {
        "hooksConfig.enabled": False,
        "hooksConfig.disabled": "commit-guard",
    }
    blind_spots = (NEEDS_TRUST,)

    def command_environment(self) -> dict[str, str]:
        """The variables with which Gemini turns off git's hook files and system config."""
        given = os.environ.get("GIT_CONFIG_COUNT", "")
        count = int(given) if given.isdecimal() else 0
        return super().command_environment() | {
            "GIT_CONFIG_NOSYSTEM": "1",
            "GIT_CONFIG_COUNT": str(count + 1),
            f"GIT_CONFIG_KEY_{count}": "core.hooksPath",
            f"GIT_CONFIG_VALUE_{count}": "",
        }

    def objection(self, decision: str, reason: str) -> Event:
        reply = {"decision": decision, "reason": reason}
        # Its prompt shows the user this key, and not the reason.
        return {**reply, "systemMessage": reason} if decision == ASK else reply

    def home(self) -> str:
        return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")
