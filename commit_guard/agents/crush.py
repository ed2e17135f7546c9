"""Crush. It runs commands and hooks in a POSIX shell of its own, on every system."""

from commit_guard.agents.agent import NEVER_RUN, PROJECT, TIMEOUT_SECONDS, USER, Agent
from commit_guard.agents.event import Event
from commit_guard.core.verdict import BASH


class Crush(Agent):
    title = "Crush"
    programs = ("crush",)
    markers = ("CRUSH",)
    secret_files = ("share/crush/crush.json",)

    shell_tools = ("bash",)
    read_tools = ("view", "grep")
    write_tools = ("edit", "multiedit", "write")
    fetch_tools = ("fetch", "download")
    mcp_tools = "mcp_.*"
    default_shell = BASH
    refusal_word = "deny"
    warning_key = "context"

    folder = ".config/crush"
    home_variable = "CRUSH_GLOBAL_CONFIG"
    files = {USER: "crush.json", PROJECT: "crush.json"}
    nests_handlers = False
    uses_git_bash = True

    trailer = "Co-Authored-By: Crush <crush@charm.land>"
    attribution_off = {
        "options.attribution.trailer_style": "none",
        "options.attribution.generated_with": False,
    }
    older_attribution_keys = ("options.attribution.co_authored_by",)

    blind_spots = (NEVER_RUN, "runs no hook for its sub-agents")

    def handler(self, line: str) -> Event:
        return {"name": "commit-guard", "command": line, "timeout": TIMEOUT_SECONDS}
