"""The files that a command changes, and the names by which the guard's files are known."""

from itertools import pairwise

from commit_guard.shell.command import Command
from commit_guard.shell.files import is_device
from commit_guard.shell.syntax import UNKNOWN

LEAVE_IT = "Leave the guard as it is, and fix what it reports. Only the user may change it."
# No file of the guard's has one of these endings.
HARMLESS_ENDINGS = (".sample", ".lock", ".log", ".pyc", ".bak", ".orig", ".tmp", ".DS_Store")
# Every path to one of the gate's files holds one of these.
GATE_SIGNS = (
    *(".git", "git/config", "hook", ".husky", "commit-guard", "reference-transaction"),
    "pre-push",
)
# Each key of git's config that bears on the gate holds one of these.
KEY_SIGNS = ("hook", "include", "commitguard")


def touched_paths(command: Command) -> list[str]:
    """What a command writes or removes, or may: `find` names the folders that it works below."""
    paths = command.writes + command.removes
    if command.name == "chmod":
        from commit_guard.hook.predict.skipping import only_enables

        return [] if only_enables(command) else paths
    if command.name == "find" and not {"-delete", "rm", "mv", "chmod"}.isdisjoint(command.argv):
        if _finds_only_harmless_files(command.argv):
            return []
        starts = [word for word in command.argv[1:2] if not word.startswith("-")]
        paths += map(command.path, starts or ["."])
    return [path for path in paths if UNKNOWN not in path and not is_device(path)]


def _finds_only_harmless_files(words: list[str]) -> bool:
    """Whether `find` is narrowed to names that are none of the guard's, as by `-name '*.log'`."""
    patterns = [value for option, value in pairwise(words) if option == "-name"]
    is_narrowed = bool(patterns) and {"!", "-not", "-o", "-or"}.isdisjoint(words)
    return is_narrowed and all(pattern.endswith(HARMLESS_ENDINGS) for pattern in patterns)
