"""Goose. Hooks belong to a plugin, which is any folder below .agents/plugins."""

import os

from commit_guard.agents.agent import LOCAL, NEVER_RUN, PROJECT, USER, Agent, shell_name
from commit_guard.agents.event import Event
from commit_guard.core.paths import config_home
from commit_guard.core.verdict import BASH, ToolCall

HOOKS = "plugins/commit-guard/hooks/hooks.json"


class Goose(Agent):
    title = "Goose"
    markers = ("AGENT_SESSION_ID", "GOOSE_TERMINAL")
    secret_files = ("goose/secrets.yaml",)

    shell_tools = ("shell",)
    write_tools = ("write", "edit")
    mcp_tools = ".+__.+"
    refusal_word = "block"

    folder = ".agents"
    files = {USER: HOOKS, PROJECT: f".agents/{HOOKS}"}
    uses_git_bash = True

    switches = {"disabledPlugins": "commit-guard", "plugins.*commit-guard.enabled": False}
    switch_files = (
        (USER, "../.config/goose/settings.json"),
        (PROJECT, ".config/goose/settings.json"),
        (LOCAL, ".config/goose/settings.local.json"),
    )
    blind_spots = (NEVER_RUN,)

    def read_tool(self, event: Event, tool: str, arguments: object) -> ToolCall:
        event = {**event, "cwd": event.get("working_dir") or event.get("cwd")}
        return super().read_tool(event, tool.removeprefix("developer__"), arguments)

    def shell(self, event: Event) -> str:
        return shell_name(os.environ.get("GOOSE_SHELL") or ("cmd" if os.name == "nt" else BASH))

    def warning(self, text: str) -> None:
        """No reply, because Goose takes one without a decision for a failure."""

    def is_found(self) -> bool:
        """Look for Goose's config, since others share its plugins' folder and its name."""
        return os.path.isdir(_config_folder())

    def settings_paths(self, top: str) -> list[str]:
        return [os.path.join(_config_folder(), "config.yaml"), *super().settings_paths(top)]


def _config_folder() -> str:
    if os.name == "nt" and (roaming := os.environ.get("APPDATA")):
        return os.path.join(roaming, "Block", "goose", "config")
    return os.path.join(config_home(), "goose")
