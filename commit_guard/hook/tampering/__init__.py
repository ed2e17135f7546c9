"""Commands and file edits that would remove, disable or redirect the guard itself.

This stops an agent's shortcuts. It does not stop an attacker, who can always use a script.
"""

import os
from collections.abc import Iterator

from commit_guard.agents.markers import agent_markers
from commit_guard.core.verdict import DENY, Objection, ToolCall
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.tampering.paths import GATE_SIGNS, KEY_SIGNS, LEAVE_IT, touched_paths
from commit_guard.hook.tampering.program import against_the_program, needing_approval
from commit_guard.hook.tampering.program import allow_calls as allow_calls
from commit_guard.shell.command import Command
from commit_guard.shell.files import File, Files
from commit_guard.shell.syntax import UNKNOWN

# Git's hooks that can stop a commit or a push.
HOOK_EVENTS = ("pre-commit", "prepare-commit-msg", "commit-msg", "pre-merge-commit", "pre-push")


def by_commands(call: ToolCall, commands: list[Command], files: Files) -> list[Objection]:
    """`files` are as the commands leave them."""
    return _objections(call.text, call.cwd, [*commands, *_piped_removals(commands)], files)


def by_file_tool(call: ToolCall) -> list[Objection]:
    """A file tool is judged as a command that writes the same files."""
    from commit_guard.agents.file_edits import texts_after

    command, files = Command([], os.path.abspath(call.cwd), {}), Files()
    for name, text in texts_after(call).items():
        path = command.path(name)
        content = UNKNOWN + call.text if text is None else text
        files.put(path, File(added=content.encode(errors="replace")))
        command.writes.append(path)
    return _objections(str(call.arguments), call.cwd, [command], files)


def _objections(text: str, cwd: str, commands: list[Command], files: Files) -> list[Objection]:
    """`text` is all that the call says, which must do where a file's new content is unknown."""
    objections: list[Objection] = []
    for at, command in enumerate(commands):
        paths = touched_paths(command)
        places = [*against_the_program(command, files)]
        if paths or command.code:
            from commit_guard.hook.tampering import settings

            places += settings.against_the_policy(cwd, command)
            objections += settings.against_settings(text, cwd, command, files)
        if _may_touch_the_gate(command, paths):
            from commit_guard.hook.tampering import gate

            places += gate.against_the_gate(text, command, files)
            objections += gate.against_settings_of_git(command, commands[at + 1 :], files)
        if any(os.path.basename(path) in HOOK_EVENTS for path in paths):
            from commit_guard.hook.tampering.hooks import against_hook

            objections += filter(None, (against_hook(path, files) for path in paths))
        objections += [Objection(DENY, "disables-guard", place, LEAVE_IT) for place in places]
        objections += needing_approval(command)
    return objections


def _piped_removals(commands: list[Command]) -> Iterator[Command]:
    """`ls FILES | xargs rm` and `rm $(find FOLDER)`, as the plain commands that they amount to."""
    lister = None
    for command in commands:
        if command.name in ("ls", "find") and command.captured:
            lister = command
        elif command.name == "rm" and lister and UNKNOWN in command.argv:
            removal = lister.running([*lister.argv, "-delete"])
            if lister.name == "ls":
                names = [word for word in lister.argv[1:] if not word.startswith("-")]
                removal.removes = list(map(lister.path, names))
            yield removal


def _may_touch_the_gate(command: Command, paths: list[str]) -> bool:
    """Finding the gate starts git, so most commands are ruled out first."""
    if any(name.startswith("GIT_CONFIG") for name in command.environment):
        return True
    emptied = {name for name, value in command.environment.items() if not value}
    if emptied and not emptied.isdisjoint(agent_markers()):
        return True
    if command.name == "git":
        keys = [word.lower() for word in command.argv[1:] if " " not in word]
        names_a_key = any(sign in key for key in keys for sign in KEY_SIGNS)
        may_set_it = "config" in keys or GitCall(command).settings
        if command.removes or (names_a_key and may_set_it):
            return True
    texts = [text.replace(".gitignore", "") for text in (*paths, command.code or "")]
    return any(sign in text for text in texts for sign in GATE_SIGNS)
