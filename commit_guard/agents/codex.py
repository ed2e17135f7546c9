"""Codex. It speaks Claude Code's dialect, but runs the command on `ask`."""

from commit_guard.agents.agent import PROJECT, USER, Agent


class Codex(Agent):
    title = "Codex"
    programs = ("codex",)
    markers = ("CODEX_THREAD_ID",)
    secret_files = (".codex/auth.json",)

    shell_tools = ("Bash",)
    read_tools = ("view_image",)
    write_tools = ("apply_patch",)
    user_shells = ("bash", "zsh", "sh")

    home_variable = "CODEX_HOME"
    files = {USER: "hooks.json", PROJECT: ".codex/hooks.json"}
    handler_fields = {"statusMessage": "commit-guard is checking"}
    next_step = "Open /hooks in {title} and trust the hook. Until then it is silently skipped."
    trusts_by_hash = True

    switches = {"features.hooks": False, "features.codex_hooks": False}
    switch_files = ((USER, "config.toml"), (PROJECT, ".codex/config.toml"))
    blind_spots = ("is not checked when it types text into a running shell",)
