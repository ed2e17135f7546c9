"""Claude Code. Cursor and VS Code can run its hooks too, on tools of their own."""

import os
import sys

from commit_guard.agents import load_agent
from commit_guard.agents.agent import LOCAL, PROJECT, USER, Agent, shell_name
from commit_guard.agents.event import Event
from commit_guard.core.verdict import BASH, OTHER, ToolCall

SKILL_EVENT = "PreSkillShellCommand"
ZSH_FOLDERS = ("/bin", "/usr/bin", "/usr/local/bin", "/opt/homebrew/bin")
MANAGED_FOLDERS = {
    "darwin": "/Library/Application Support/ClaudeCode",
    "win32": "C:/Program Files/ClaudeCode",
}
MACOS_PROFILES, MACOS_PROFILE = "/Library/Managed Preferences", "com.anthropic.claudecode.plist"


class Claude(Agent):
    title = "Claude Code"
    programs = ("claude",)
    markers = ("CLAUDECODE",)
    secret_files = (".claude/.credentials.json",)

    shell_tools = ("Bash", "PowerShell", "Monitor")
    read_tools = ("Read", "Grep")
    write_tools = ("Edit", "MultiEdit", "Write", "NotebookEdit")
    fetch_tools = ("WebFetch",)
    after_event = "PostToolUse"

    home_variable = "CLAUDE_CONFIG_DIR"
    files = {
        USER: "settings.json",
        PROJECT: ".claude/settings.json",
        LOCAL: ".claude/settings.local.json",
    }
    handler_fields = {"statusMessage": "commit-guard is checking"}
    allows_byte_order_mark = True
    uses_git_bash = True
    takes_extras = True
    runs_in_cloud = True
    has_plugin = True

    trailer = "Co-Authored-By: Claude <noreply@anthropic.com>"
    # Not `"attribution": false`, at which older clients drop the whole file.
    attribution_off = {
        "attribution.commit": "",
        "attribution.pr": "",
        "attribution.sessionUrl": False,
    }
    trailer_key = "attribution.commit"
    older_attribution_keys = ("includeCoAuthoredBy",)

    switches = {"disableAllHooks": True}
    managed_switches = {"allowManagedHooksOnly": True}
    plugin_only_switch = "strictPluginOnlyCustomization"
    managed_registry_key = r"SOFTWARE\Policies\ClaudeCode"
    off_variables = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")
    blind_spots = ("runs no hook when it is started with --bare or --safe-mode",)
    project_blind_spots = ("skips the project's settings when it is started in a subfolder",)

    def read_call(self, event: Event) -> ToolCall:
        if event.get("hook_event_name") == SKILL_EVENT:
            event = {**event, "hook_event_name": self.event}
        return super().read_call(event)

    def read_tool(self, event: Event, tool: str, arguments: object) -> ToolCall:
        if tool == "Monitor" and isinstance(arguments, dict) and "command" not in arguments:
            return ToolCall(OTHER, ".")  # it watches a socket
        if tool in self.tools or tool.startswith("mcp__"):
            return super().read_tool(event, tool, arguments)
        host = "cursor" if "cursor_version" in event or tool == "Shell" else "vscode"
        return load_agent(host).read_tool(event, tool, arguments)

    def shell(self, event: Event) -> str:
        for variable in ("CLAUDE_CODE_SHELL", "SHELL"):
            if (name := shell_name(os.environ.get(variable, ""))) in ("bash", "zsh"):
                return name
        has_zsh = any(os.path.exists(f"{folder}/zsh") for folder in ZSH_FOLDERS)
        return "zsh" if has_zsh else BASH

    def can_ask(self, event: Event) -> bool:
        is_hosted = "cursor_version" in event or "DEVIN_PROJECT_DIR" in os.environ
        return not is_hosted and event.get("hook_event_name") != SKILL_EVENT

    def managed_paths(self) -> list[str]:
        folder = MANAGED_FOLDERS.get(sys.platform, "/etc/claude-code")
        paths = [os.path.join(folder, "managed-settings.json")]
        drop_ins = os.path.join(folder, "managed-settings.d")
        names = os.listdir(drop_ins) if os.access(drop_ins, os.R_OK) else []
        paths += [os.path.join(drop_ins, name) for name in sorted(names) if name.endswith(".json")]
        if sys.platform == "darwin":
            for user in ("", os.environ.get("USER", "")):
                paths.append(os.path.join(MACOS_PROFILES, user, MACOS_PROFILE))
        return [*paths, os.path.join(self.home(), "remote-settings.json")]

    def matchers(self, guards: bool) -> dict[str, str | None]:
        return {**super().matchers(guards), SKILL_EVENT: None}


AGENT = Claude()
