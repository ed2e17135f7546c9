"""Passing most calls at a glance, before anything is parsed or imported.

To "record" is to commit, tag, push, or send text to a forge. "The guard" is all that commit-guard
rests on: the gate, the agents' hooks, the user's policy and the program itself.
"""

from __future__ import annotations

import os

from commit_guard.agents import SETTINGS_SIGNS
from commit_guard.core import paths
from commit_guard.core.verdict import ToolCall

QUOTING = str.maketrans("", "", "'\"\\`")
PUNCTUATION = str.maketrans(dict.fromkeys("();&|<>{}=,[]\n", " ; "))
# A command that touches the guard has one of these.
GUARD_SIGNS = (
    *("hook", ".git", ".husky", "reference-transaction", "pre-push", "unset ", "env -"),
    *("git/config", "commit-guard", "commit_guard"),
    *("settings.", *SETTINGS_SIGNS),
)
# Common words that only look like one of those.
LOOK_ALIKES = (".gitignore", ".gitattributes", ".gitkeep", "webhook", ".claude/worktrees/")
# In one of these, or just below it, a command can touch the guard without naming it.
GUARD_FOLDERS = ("hooks", ".husky", ".github", "commit-guard", *SETTINGS_SIGNS)
# A file that the guard rests on has one of these in its path, or ends in one of the next.
GUARD_PLACES = (
    *("/.git/", "/.husky/", "/.github/hooks/", "/commit-guard", "-packages/commit_guard/"),
    *("/managed-settings", *(f"/{sign}/" for sign in SETTINGS_SIGNS)),
)
GUARD_FILES = (
    *("/pre-commit", "commit-msg", "/pre-merge-commit", "/pre-push", "/reference-transaction"),
    *("/post-checkout", ".legacy", "/config", "/.gitconfig", "/config.toml", "/config.yaml"),
    *("settings.json", "settings.local.json", "hooks.json", "/commit-guard.js", "crush.json"),
    *("/commit-guard.json", "/pretooluse.bash"),
)
# Agents keep their plans, memories and rules in such files, beside their settings.
NOTES = (".md", ".mdc")
# These can spell anything.
ENCODINGS = ("$'", "pwsh", "powershell", "base64")
# Git lets no alias replace these, and none of them makes or sends a commit.
HARMLESS_GIT = """
    add apply blame branch cat-file check-ignore checkout clean clone describe diff fetch grep init
    log ls-files ls-remote ls-tree merge-base mv pull reflog remote reset restore rev-list rev-parse
    rm shortlog show stash status switch worktree --version
""".split()  # noqa: SIM905
RECORDING_GH = (
    *("pr", "repo", "api", "release", "issue", "gist", "discussion", "project", "label"),
    *("-r", "--repo"),
)
READING_VERBS = ("view", "list", "status", "checks", "diff")
# Programs that commit in git's place: see predict/front_ends/.
FRONT_END_NAMES = (
    *("gt", "gs", "git-spice", "git-town", "git-branchless", "git-absorb", "git-revise", "stg"),
    *("sl", "but", "cz", "git-cz", "gitmoji", "aicommits", "opencommit", "oco", "graphite-cli"),
)
OTHER_RECORDERS = ("jj", "glab", *FRONT_END_NAMES)
FORGE_ADDRESSES = ("api.github.com", "/api/v3/", "/api/v4/", "/api/graphql")
OPTION_LENGTHS = {"-c": 2, "--no-pager": 1}  # `-C` is in lower case by then
# How far after `git` its subcommand may stand, behind options that we do not know.
MOST_OPTION_WORDS = 12
LONGEST_HEADER = 1 << 16


def needs_a_look(command: str, cwd: str) -> bool:
    return may_record(command) or may_tamper(command, cwd)


def may_tamper(command: str, cwd: str) -> bool:
    """Whether a command names the guard or its files, could hide that it does, or runs there."""
    text = _without_look_alikes(_plain(command))
    if any(sign in text for sign in GUARD_SIGNS):
        return True
    if any(sign in command.lower() for sign in ENCODINGS):
        return True
    if policies := possible_policy_files(cwd):
        names = [os.path.basename(path).lower() for path in policies]
        if any(name in text for name in (*names, "*.toml")):
            return True
    return _is_beside_the_guard(cwd)


def may_touch_the_guard(call: ToolCall) -> bool:
    """Whether a file tool's call names a file that the guard rests on, also through a link."""
    if "COMMIT_GUARD_" in call.text:
        return True
    policies = [path.lower() for path in possible_policy_files(call.cwd)]
    for target in call.targets:
        path = os.path.join(call.cwd, os.path.expanduser(target.replace("\0", "")))
        for spelling in (os.path.abspath(path), os.path.realpath(path)):
            if spelling.lower() in policies or _is_named_like_the_guard(spelling):
                return True
    return False


def _is_named_like_the_guard(path: str) -> bool:
    name = path.lower().replace("\\", "/").removesuffix("::$data").rstrip(". ")
    name = name.replace("/.claude/worktrees/", "/")
    if name.endswith(NOTES):
        return False
    return name.endswith(GUARD_FILES) or any(place in f"{name}/" for place in GUARD_PLACES)


def possible_policy_files(cwd: str) -> set[str]:
    """The real path of each file that a policy may extend, or that the user's policy links to.

    Loading the policy takes too long here, so this may find more. tampering/ makes sure.
    """
    folders = (paths.config_folder(), paths.machine_folder())
    waiting = [os.path.join(folder, "config.toml") for folder in folders]
    found = {os.path.realpath(path) for path in waiting if os.path.islink(path)}
    try:
        top = paths.work_tree_around(cwd)
    except OSError:  # our own folder was deleted
        top = None
    if top:
        trees = {top, paths.main_work_tree(top)}
        waiting += [os.path.join(tree, ".commit-guard.toml") for tree in trees]
    while waiting:
        for path in _files_named_in(waiting.pop()):
            if (real := os.path.realpath(path)) not in found:
                found.add(real)
                waiting.append(path)
    return found


def _files_named_in(policy: str) -> list[str]:
    """The files that are named in quotes after `extends`, which must come before any table."""
    if not (os.path.isfile(policy) and os.access(policy, os.R_OK)):
        return []
    with open(policy, "rb") as file:
        header = file.read(LONGEST_HEADER).decode(errors="replace").partition("\n[")[0]
    text = header.partition("extends")[2].replace("\\", "/").replace("\0", "")
    names = {*text.split('"'), *text.split("'")}
    named = (os.path.join(os.path.dirname(policy), os.path.expanduser(name)) for name in names)
    return [path for path in map(os.path.normpath, named) if os.path.isfile(path)]


def _without_look_alikes(text: str) -> str:
    """With `..`, a path may go on from one of them to the real thing."""
    for word in () if "/.." in text else LOOK_ALIKES:
        text = text.replace(word, " ")
    return text


def _is_beside_the_guard(cwd: str) -> bool:
    names = cwd.lower().replace("\\", "/").replace("webhook", "").rstrip("/").split("/")
    is_in_git = any(name.endswith(".git") for name in names)
    return is_in_git or any(name.endswith(GUARD_FOLDERS) for name in names[-2:])


def may_record(command: str) -> bool:
    """Whether the command mentions a commit, or calls a program in a way that could publish."""
    text = _plain(command).replace("pre-commit", "")
    if "commit" in text or any(address in text for address in FORGE_ADDRESSES):
        return True
    words = text.translate(PUNCTUATION).split()
    if _front_ends_among(words):
        return True
    if any(name not in HARMLESS_GIT for name, _ in _subcommands(words, "git")):
        return True
    return any(_may_write_to_forge(noun, verb) for noun, verb in _subcommands(words, "gh"))


def _may_write_to_forge(noun: str, verb: str) -> bool:
    only_reads = verb in READING_VERBS and not noun.startswith("-")
    return noun in RECORDING_GH and not only_reads


def spelled_actions(command: str) -> set[str]:
    """Which of `git commit` and `git push` the text spells, be it as a command or not."""
    words = _plain(command.replace("=", "")).translate(PUNCTUATION).split()
    found = set()
    for at, word in enumerate(words):
        if word.removesuffix(".exe").endswith("git"):
            rest = words[at + 1 : at + MOST_OPTION_WORDS]
            has_options = "".join(rest[:1]).startswith(("-", "$"))
            found.update(rest if has_options else rest[:1])
    return found & {"commit", "push"}


def program_name(word: str) -> str:
    return word.rpartition("/")[2].lower().removesuffix(".exe")


def spelled_front_ends(command: str) -> set[str]:
    return _front_ends_among(_plain(command).translate(PUNCTUATION).split())


def _front_ends_among(words: list[str]) -> set[str]:
    """The word "but" is common in prose, so it counts only at the start of a command."""
    pairs = zip([";", *words], words, strict=False)
    names = {program_name(word) for before, word in pairs if word != "but" or before == ";"}
    return names.intersection(OTHER_RECORDERS)


def _subcommands(words: list[str], program: str) -> list[tuple[str, str]]:
    """The two words after each call of the program and its usual options."""
    found = []
    for at, word in enumerate(words):
        word = word.removesuffix(".exe")
        if word.endswith(program) or (word, program) == ("hub", "git"):
            following = [*words[at + 1 : at + 6], "", ""]
            while following[0] in OPTION_LENGTHS and following[3:]:
                del following[: OPTION_LENGTHS[following[0]]]
            found.append((following[0], following[1]))
        elif word.endswith(f"{program}-push"):
            found.append(("push", ""))
    return found


def _plain(command: str) -> str:
    return command.replace("\\\n", "").lower().translate(QUOTING)
