"""Commands about commit-guard itself: removing it, skipping it, and those left to the user."""

import os
from collections.abc import Iterator

import commit_guard
from commit_guard.agents import all_agents
from commit_guard.core.paths import folded_names, is_within
from commit_guard.core.verdict import ASK, Objection
from commit_guard.gate import SKIP_VARIABLE
from commit_guard.hook.tampering.paths import touched_paths
from commit_guard.shell.command import Command
from commit_guard.shell.files import Files
from commit_guard.shell.syntax import UNKNOWN

PACKAGE_TOOLS = ("pip", "pipx", "uv", "uvx", "python", "py", "conda", "mamba", "micromamba", "brew")
ONLY_THE_USER = {
    "allow": "Only the user may allow a finding.",
    "baseline": "Only the user may record findings as known.",
    "init": "It records today's findings as known, which only the user may do.",
}
REWRITES_PUSHED = "It can then rewrite commits that were pushed, which is the user's choice."
# Each is a command, an option with which it is the user's to run, the rule, and the reason.
USERS_OPTIONS = (
    ("audit", "--revoked", "loosens-policy", "Only the user may say that a secret is revoked."),
    ("install", "--cloud", "loosens-policy", "Only the user may choose what cloud sessions run."),
    ("fix", "--base", "rewrites-pushed", REWRITES_PUSHED),
    ("fix", "--root", "rewrites-pushed", REWRITES_PUSHED),
)
# Where Claude Code keeps its plugins, and their data.
PLUGIN_FOLDERS = ("/plugins/cache/", "/plugins/data/", "/plugins/marketplaces/")
# A shell reads these before it runs the agent's commands.
START_UP_FILES = ("rc", "profile", ".zshenv", "config.fish", "profile.ps1")


def needing_approval(command: Command) -> list[Objection]:
    name, *options = our_arguments(command) or [""]
    if name in ONLY_THE_USER and not (name == "allow" and "--list" in options):
        return [Objection(ASK, "loosens-policy", f"commit-guard {name}", ONLY_THE_USER[name])]
    for subcommand, option, rule, reason in USERS_OPTIONS:
        if name == subcommand and _may_have_option(options, option):
            return [Objection(ASK, rule, f"commit-guard {name} {option}", reason)]
    return []


def _may_have_option(words: list[str], option: str) -> bool:
    """An option can be abbreviated, or come from a substitution."""
    names = [word.partition("=")[0] for word in words]
    return any(name == UNKNOWN or (len(name) > 2 and option.startswith(name)) for name in names)


def allow_calls(commands: list[Command]) -> list[tuple[str, list[str]]]:
    """The folder and the arguments of each `commit-guard allow` that adds to the list."""
    calls = [(command.cwd, our_arguments(command)) for command in commands]
    return [
        (folder, words[1:])
        for folder, words in calls
        if words[:1] == ["allow"] and "--list" not in words
    ]


def our_arguments(command: Command) -> list[str]:
    """What the command gives to commit-guard, unless that would change nothing."""
    words = command.argv
    if "--help" in words or "-h" in words or "--dry-run" in words:
        return []
    if command.name == "commit-guard":
        return words[1:]
    if command.name.rstrip("0123456789.") not in PACKAGE_TOOLS:
        return []
    # As in `python -m commit_guard`, or `uvx --from PATH commit-guard`.
    ours = [at for at, word in enumerate(words[:-1]) if _names_us(word)]
    return words[ours[-1] + 1 :] if ours else []


def _names_us(word: str) -> bool:
    return word.lower().replace("_", "-").partition("@")[0] == "commit-guard"


def _is_a_client(name: str) -> bool:
    return any(name in (agent.name, *agent.programs) for agent in all_agents())


def against_the_program(command: Command, files: Files) -> Iterator[str]:
    words = [word.lower() for word in command.argv]
    removes = not {"uninstall", "remove", "disable", "rm"}.isdisjoint(words)
    name = command.name.rstrip("0123456789.")
    if our_arguments(command)[:1] == ["uninstall"]:
        yield "commit-guard uninstall"
    elif removes and any(map(_names_us, words[1:])):
        if name in PACKAGE_TOOLS or _is_a_client(name):
            yield f"{command.name} would remove commit-guard"
    elif "config" in words and name != "git" and _is_a_client(name):
        from commit_guard.hook.tampering.settings import names_a_switch

        if "get" not in words and names_a_switch(" ".join(words)):
            yield f"{command.name} would turn its hooks off"
    if _sets_the_skip_variable(command) or _stores_the_skip_variable(command, files):
        yield "the variable that skips the gate"
    yield from filter(_is_part_of_the_program, touched_paths(command))


def _is_part_of_the_program(path: str) -> bool:
    """Whether a path is an installed copy's, or its data. A checkout of it is neither."""
    package = os.path.dirname(os.path.realpath(commit_guard.__file__))
    if os.path.dirname(package).endswith("-packages") and is_within(path, package):
        return True
    name = "/".join(folded_names(path))
    if "git/commit-guard/revoked/" in name:  # the audit's private records
        return True
    return any("commit-guard" in name.partition(folder)[2] for folder in PLUGIN_FOLDERS)


def _sets_the_skip_variable(command: Command) -> bool:
    if command.environment.get(SKIP_VARIABLE) not in (None, "", "0", "false"):
        return True
    if command.name in ("export", "declare", "setx"):
        return SKIP_VARIABLE in command.argv and "-n" not in command.argv
    code = command.code or ""
    return SKIP_VARIABLE in code and "env" in code.lower()


def _stores_the_skip_variable(command: Command, files: Files) -> bool:
    for path in command.writes:
        if path.endswith(START_UP_FILES):
            old, new = Files().text(path) or "", files.text(path) or ""
            if new.count(SKIP_VARIABLE) > old.count(SKIP_VARIABLE):
                return True
    return False
