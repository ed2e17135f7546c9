"""Factory's Droid. It speaks Claude Code's dialect, but runs the command on `ask`."""

import os

from commit_guard.agents.agent import NO_MARKER, PROJECT, USER, Agent

HOOK_FILES = ("hooks.json", os.path.join("hooks", "hooks.json"), "settings.json")


class Droid(Agent):
    title = "Droid"
    programs = ("droid",)
    secret_files = (".factory/auth.encrypted", ".factory/auth.v2.file", ".factory/auth.v2.key")

    shell_tools = ("Execute",)
    read_tools = ("Read", "Grep")
    write_tools = ("Edit", "Create", "ApplyPatch")
    fetch_tools = ("FetchUrl",)
    mcp_tools = ".+___.+"
    after_event = "PostToolUse"

    folder = ".factory"
    files = {USER: "hooks.json", PROJECT: ".factory/hooks.json"}
    allows_comments = True

    trailer = (
        "Co-authored-by: factory-droid[bot] <138933559+factory-droid[bot]@users.noreply.github.com>"
    )
    attribution_off = {"includeCoAuthoredByDroid": False}
    attribution_files = {
        USER: "settings.json",
        PROJECT: ".factory/settings.json",
    }

    switches = {"hooksDisabled": True, "hooks.hooksDisabled": True}
    switch_files = (
        *attribution_files.items(),
        (USER, "hooks/hooks.json"),
        (PROJECT, ".factory/hooks/hooks.json"),
    )
    blind_spots = (NO_MARKER,)

    def hooks_path(self, scope: str, top: str) -> str:
        """The file that has the user's hooks, since an event in one file hides it in the next."""
        folder = os.path.dirname(super().hooks_path(scope, top))
        for event in (self.event, self.after_event):
            if paths := _files_naming(event, folder):
                return paths[0]
        newer, older, _ = (os.path.join(folder, name) for name in HOOK_FILES)
        return older if os.path.exists(older) and not os.path.exists(newer) else newer

    def events_left_alone(self, path: str) -> list[str]:
        """The event after a tool, if the user's hooks for it are in another file."""
        folder = path.removesuffix(next(name for name in HOOK_FILES[::-1] if path.endswith(name)))
        is_elsewhere = _files_naming(self.after_event, folder)[:1] not in ([], [path])
        return [self.after_event] if is_elsewhere else []

    def events_key(self, path: str) -> tuple[str, ...]:
        return () if path.endswith("hooks.json") else ("hooks",)


def _files_naming(event: str, folder: str) -> list[str]:
    from commit_guard.core.policy import Folder

    names = [name for name in HOOK_FILES if event.encode() in (Folder(folder).read(name) or b"")]
    return [os.path.join(folder, name) for name in names]
