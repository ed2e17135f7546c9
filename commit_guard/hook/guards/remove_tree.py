"""Removing the home folder, the system or the repository, or everything in one of them."""

import os
import re
from collections.abc import Iterator

from commit_guard.core.paths import folded_names, is_within
from commit_guard.core.verdict import DENY, Objection
from commit_guard.hook.guards.call import GuardedCall
from commit_guard.hook.guards.paths import word_set
from commit_guard.shell.command import Command
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN, Parameter, Simple

RULE = "remove-tree"
REMEDY = "This would remove {}. Name the files or folders in it that have to go."
UNSET_REMEDY = (
    "If ${0} is not set, this removes {1}. Write the path out, or use ${{{0}:?}}, which stops the"
    " command in that case."
)
SYSTEM_FOLDERS = word_set("""
    applications bin boot dev etc home lib lib64 library opt root sbin system users usr var windows
""")
# A command assigns a variable, or tests that it is set.
SETS = r"\b{0}=|\b(?:for|read)\b[^;\n$]*\b{0}\b|\$\{{{0}:?\?|-[dnze] \"?\$\{{?{0}\b"
# The options of `find` that leave no file out.
FIND_ALL = word_set(
    "-delete -depth -mindepth -maxdepth -xdev -print -type f -exec + ; {} rm -f -r -rf"
)


def check(guarded: GuardedCall) -> Iterator[Objection]:
    for command in guarded.commands:
        paths = [*_trees_removed(command)]
        for path in [*paths, *_emptied(guarded, paths)]:
            if what := _vital_part(guarded, path):
                yield Objection(DENY, RULE, guarded.shown(path), REMEDY.format(what))
        if paths and UNKNOWN in "".join(command.argv):
            yield from _if_unset(guarded, command)


def _trees_removed(command: Command) -> Iterator[str]:
    name, arguments = command.name, command.argv[1:]
    if name == "rm" and "recursive" not in Options("r|R|recursive", arguments):
        return
    if name not in ("mv", "unlink"):
        yield from command.removes
    if name in ("rimraf", "trash", "grm") or (name in ("rd", "rmdir") and "/s" in arguments):
        yield from (command.path(word, follow=False) for word in arguments if word[:1] != "-")
    elif name == "find" and {"-delete", "rm"} & {*arguments}:
        count = next((at for at, word in enumerate(arguments) if word[:1] == "-"), 0)
        if all(word in FIND_ALL or word.isdigit() for word in arguments[count:]):
            yield from map(command.path, arguments[:count] or ["."])


def _emptied(guarded: GuardedCall, paths: list[str]) -> Iterator[str]:
    """The folders that lose all that `*` matches."""
    if "*" not in guarded.call.text:
        return
    removed = set(paths)
    for folder in dict.fromkeys(map(os.path.dirname, paths)):
        if _vital_part(guarded, folder):
            names = os.listdir(folder) if os.access(folder, os.R_OK) else []
            visible = {os.path.join(folder, name) for name in names if name[0] != "."}
            # The shell reader's patterns leave out a link that leads nowhere.
            visible = set(filter(os.path.exists, visible))
            has_bare_star = "*" in guarded.call.text.replace("/", " ").replace(";", " ").split()
            loses_all = visible and visible <= removed and (has_bare_star or len(visible) > 1)
            if loses_all or os.path.join(folder, "*") in removed:
                yield folder


def _vital_part(guarded: GuardedCall, path: str) -> str | None:
    """What would be lost with this path, if that is something to protect."""
    if UNKNOWN in path or os.path.islink(path):
        return None
    names = folded_names(os.path.splitdrive(path)[1])
    if not names:
        return "the whole file system"
    if is_within(guarded.home, path):
        return "the home folder"
    if len(names) == 1 and names[0] in SYSTEM_FOLDERS:
        return "a system folder"
    history = os.path.join(guarded.top, ".git")
    if is_within(history, path) and os.path.lexists(history):
        return "the repository"
    return None


def _if_unset(guarded: GuardedCall, command: Command) -> Iterator[Objection]:
    """The objections to `rm -rf "$BUILD/"`, where nothing that we can see sets BUILD."""
    words = command.node.words if isinstance(command.node, Simple) else []
    used = [it.name for word in words for it in word if isinstance(it, Parameter)]
    used = [name for name in used if name.isidentifier() and name not in os.environ]
    unset = [name for name in used if not re.search(SETS.format(name), guarded.call.text)]
    for word in command.argv[1:]:
        rest = word.replace(UNKNOWN, "")
        if unset and rest and rest != word:
            path = command.path(rest.removesuffix("*") or ".", follow=False)
            if what := _vital_part(guarded, path):
                remedy = UNSET_REMEDY.format(unset[0], what)
                yield Objection(DENY, RULE, word.replace(UNKNOWN, f"${unset[0]}"), remedy)
