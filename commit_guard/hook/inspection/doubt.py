"""Finding a reason to think that the readings of a command missed a commit."""

from collections.abc import Iterable, Iterator, Sequence

from commit_guard.hook.predict import STARTING_SIGNS
from commit_guard.hook.triage import (
    OTHER_RECORDERS,
    program_name,
    spelled_actions,
    spelled_front_ends,
)
from commit_guard.shell import ROUGH, readings
from commit_guard.shell.command import Command
from commit_guard.shell.interpreter import Shell
from commit_guard.shell.syntax import UNKNOWN, Unreadable

RECORDERS = ("git", "gh", *OTHER_RECORDERS)
# These may run their input, or a file that they are given.
SHELLS = (
    *("sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell", "ssh", "at", "batch"),
    *("make", "parallel", "su", "sudo", "doas", "newgrp", "chroot", "wsl", "nix", "nix-shell"),
)
SCRIPTS = (".sh", ".ps1", ".bat", ".cmd")
# These run nothing that they are given.
TEXT_ONLY = (
    *("ack", "ag", "commit-guard", "curl", "help", "info", "man", "notify-send", "say", "tldr"),
    "wget",
)
# These have a `commit` of their own, which makes none of git's.
COMMIT_ELSEWHERE = ("buildah", "cvs", "docker", "dolt", "fossil", "ostree", "podman", "svn")
# In front of `git`, one of these shows that a text is a sentence. None is a word of any shell's.
PROSE_WORDS = {
    *("about", "explain", "how", "please", "should", "that", "the", "what", "when", "whether"),
    "why",
}
# What follows one of these is text for people, or a pattern.
TEXT_OPTIONS = (
    *("-m", "--message", "--body", "--title", "--description", "--comment", "--text"),
    *("-k", "-run", "--grep", "--filter", "--query", "--search", "--prompt"),
)
# A call that starts a program, in any language, and the start of what it is given.
STARTING_CALL = r"(?is)(?:run|call|output|system|popen|spawn|exec|command)\w*(?=[ (](.{0,120}))"


class Doubt:
    """`lines` are command lines that may run after all, each with its folder.

    `actions` says which of "commit" and "push" are known to be among them.
    """

    def __init__(self, reason: str, lines: list[tuple[str, str]], actions: set[str]) -> None:
        self.reason = reason
        self.lines = lines
        self.actions = actions


def find_doubts(text: str, cwd: str, shells: list[Shell]) -> list[Doubt]:
    doubts = [doubt for shell in shells for doubt in _of_programs(text, shell)]
    reason = next((reason for shell in shells for reason, _ in shell.doubts), None)
    if not reason and _has_unseen_call(text, cwd, shells):
        reason = "its commit seems never to be reached"
    if reason:
        doubts += of_whole_text(reason, text, cwd, shells)
    return doubts


def of_whole_text(reason: str, text: str, cwd: str, exact: Sequence[Shell] = ()) -> list[Doubt]:
    """The doubts if any command in the text may run, even one that no `exact` reading reached."""
    try:
        shells = list(readings(text, cwd, dialect=ROUGH))
    except Unreadable:
        return [Doubt(reason, [], spelled_actions(text))]
    handed_on = [doubt for shell in shells for doubt in _of_programs(text, shell)]
    lines = [line for doubt in handed_on for line in doubt.lines]
    if len(_recorders_reached(shells)) > len(_recorders_reached(exact)):
        lines.append((text, cwd))
    elif exact and not handed_on and all(map(_doubts_come_too_late, exact)):
        return []
    actions = _actions_of_git(it for shell in [*shells, *exact] for it in shell.commands)
    return [Doubt(reason, lines, actions.union(*(doubt.actions for doubt in handed_on)))]


def _doubts_come_too_late(shell: Shell) -> bool:
    """Whether every call of git, or its like, had ended before the reading's first doubt."""
    later = shell.commands[shell.trusted_commands :] if shell.doubts else []
    return not any(it.name in RECORDERS or UNKNOWN in it.name for it in later)


def _recorders_reached(shells: Sequence[Shell]) -> set[object]:
    """The places in the text where git, or its like, is called."""
    commands = (command for shell in shells for command in shell.commands)
    return {command.node for command in commands if command.name in RECORDERS}


def _actions_of_git(commands: Iterable[Command]) -> set[str]:
    from commit_guard.git.options import split_global_options

    calls = (it.argv for it in commands if it.name == "git" or UNKNOWN in it.name)
    actions = set()
    for argv in calls:
        rest = split_global_options(argv)[1]
        actions.update(rest if UNKNOWN in "".join(rest[:1]) else rest[:1])
    return actions & {"commit", "push"}


def _has_unseen_call(text: str, cwd: str, shells: list[Shell]) -> bool:
    commands = (command for shell in shells for command in shell.commands)
    is_unseen = "commit" in spelled_actions(text) and not any(map(_spells_a_commit, commands))
    return is_unseen or _has_unseen_front_end(text, cwd, shells)


def _has_unseen_front_end(text: str, cwd: str, shells: list[Shell]) -> bool:
    """Whether a rough reading finds a call of a front end that the exact readings do not."""
    if not spelled_front_ends(text):
        return False
    text = _without_messages(text, shells)
    unseen = spelled_front_ends(text) - _programs_named(shells)
    if not unseen:
        return False
    try:
        return bool(unseen & _programs_named(readings(text, cwd, dialect=ROUGH)))
    except Unreadable:
        return True


def _without_messages(text: str, shells: list[Shell]) -> str:
    """The text without the lines that an exact reading has seen to be part of an argument."""
    words = [word for shell in shells for it in shell.commands for word in it.argv]
    prose = {line.strip() for word in words if "\n" in word for line in word.split("\n")}
    return "\n".join(line for line in text.split("\n") if line.strip() not in prose)


def _programs_named(shells: Iterable[Shell]) -> set[str]:
    return {program_name(word) for shell in shells for it in shell.commands for word in it.argv}


def _spells_a_commit(command: Command) -> bool:
    return "commit" in spelled_actions(" ".join(command.argv))


def _of_programs(text: str, shell: Shell) -> Iterator[Doubt]:
    for at, command in enumerate(shell.commands):
        if UNKNOWN in command.name and _may_be_fed_a_commit(text, shell.commands, at):
            yield Doubt("it runs text that is worked out only as it runs", [], {"commit"})
        if not command.is_opaque or command.name in ("git", "gh", *TEXT_ONLY):
            continue
        name = command.name.replace(UNKNOWN, "...")
        for line in _lines_handed_to(command, shell):
            reason = f"`{name}` may run the command that it is given"
            # The line may read the program's input, as `git commit -F -` does.
            fed = f"{line.rstrip()} <<< {_quoted(command.input)}" if command.input else line
            yield Doubt(reason, [(fed, command.cwd)], spelled_actions(line))
        may_be_git = command.argv[1:2] == ["commit"] and name not in COMMIT_ELSEWHERE
        if may_be_git or _starts_a_commit(command.code or ""):
            yield Doubt(f"`{name}` may make a commit", [], {"commit"})


def _may_be_fed_a_commit(text: str, commands: list[Command], at: int) -> bool:
    """Whether the command at `at`, which runs unknown text, may be given the spelled commit.

    It is not if only later commands spell one, as in `eval "$(pyenv init -)"; git commit`.
    """
    if "commit" not in spelled_actions(text):
        return False
    is_piped = any(command.captured and _spells_a_commit(command) for command in commands[:at])
    return is_piped or not any(map(_spells_a_commit, commands))


def _lines_handed_to(command: Command, shell: Shell) -> Iterator[str]:
    """What an unknown program may run: the end of its arguments, one of them, or a script."""
    words = [word for word in command.argv[1:] if word != command.code]
    names = [program_name(word) for word in words]
    start = next((at for at, name in enumerate(names) if name in RECORDERS), len(words))
    if words[start + 1 :]:
        yield " ".join(map(_quoted, words[start:]))
    texts = [
        word.partition("=")[2] if word.startswith("--") else word
        for before, word in zip(["", *words], words[:start], strict=False)
        if before not in TEXT_OPTIONS and word.partition("=")[0] not in TEXT_OPTIONS
    ]
    runs_a_shell = any(name in SHELLS for name in (command.name, *names))
    if runs_a_shell:
        texts.append(command.input)
    else:
        texts = [text for text in texts if not _is_prose(text)]
    for word in command.argv if shell.files.changed else ():
        file = shell.files.changed.get(command.path(word))
        is_script = runs_a_shell or word.endswith(SCRIPTS)
        if file and (is_script or file.added.startswith(b"#!")):
            texts.append(file.added.decode(errors="replace"))
    for text in texts:
        if spelled_actions(text) or "git add" in text or _calls_a_recorder(text):
            yield text


def _quoted(word: str) -> str:
    return "'" + word.replace("'", "'\\''") + "'"


def _calls_a_recorder(text: str) -> bool:
    steps = map(str.split, text.replace("&&", ";").replace("||", ";").split(";"))
    return any(len(words) > 1 and program_name(words[0]) in RECORDERS for words in steps)


def _is_prose(text: str) -> bool:
    """Whether text is a sentence, such as "Fix the hang in git commit", with no operator."""
    words = text.lower().split()
    if "git" not in words or any(sign in text for sign in ";&|`$\n"):
        return False
    return not PROSE_WORDS.isdisjoint(words[: words.index("git")])


def _starts_a_commit(code: str) -> bool:
    if "commit" not in code or not any(sign in code.lower() for sign in STARTING_SIGNS):
        return False
    import re

    calls = (re.sub(r"[,\[\n]", " ", call) for call in re.findall(STARTING_CALL, code))
    return any("commit" in spelled_actions(call.partition(")")[0]) for call in calls)
