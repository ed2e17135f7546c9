"""Codex. It speaks Claude Code's dialect, but runs the command on `ask`."""

from __future__ import annotations

from commit_guard.agents.agent import PROJECT, TYPED_TEXT, USER, Agent
from commit_guard.agents.event import Event
from commit_guard.agents.shells import users_shell
from commit_guard.core.verdict import BASH, READ, WRITE


class Codex(Agent):
    name = "codex"
    title = "Codex"
    programs = ("codex",)
    markers = ("CODEX_THREAD_ID",)
    secret_files = (".codex/auth.json",)

    tools = {"Bash": BASH, "apply_patch": WRITE, "view_image": READ}

    home_variable = "CODEX_HOME"
    files = {USER: "hooks.json", PROJECT: ".codex/hooks.json"}
    shares_file = False
    next_step = "Open /hooks in {title} and trust the hook. Until then it is silently skipped."
    trusts_by_hash = True

    switches = {"features.hooks": False, "features.codex_hooks": False}
    switch_files = ((USER, "config.toml"), (PROJECT, ".codex/config.toml"))
    blind_spots = (TYPED_TEXT,)

    def shell(self, event: Event) -> str:
        return users_shell(("bash", "zsh", "sh"))

    def handler(self, line: str) -> Event:
        return {**super().handler(line), "statusMessage": "commit-guard is checking"}


AGENT = Codex()
