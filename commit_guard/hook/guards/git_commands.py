"""Git commands that push, or that throw away work which no other copy holds."""

import os
from collections.abc import Iterator

from commit_guard.core.verdict import DENY, Objection
from commit_guard.git.options import options_of
from commit_guard.git.run import Git
from commit_guard.hook.guards.call import GuardedCall
from commit_guard.hook.guards.paths import is_missing
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

PUSH = "A push publishes commits, so the user decides on it. Tell them what is ready to go."
CHANGES = "This throws away changes that are not committed. `git stash` sets them aside instead."
UNTRACKED = (
    "This deletes files that git has no copy of. List them with `git clean -n`, and remove only"
    " those that you made."
)
STASHES = "This deletes stashed work. Leave it, or use `git stash pop`."
BRANCH = "This deletes a branch even if it was never merged. `git branch -d` checks first."
RECOVERY = "This removes the only way back to lost commits. Leave that to git's own clean-up."
REMOTE = (
    "This overwrites or deletes commits on the remote, which may be other people's. Add a new"
    " commit, or push to a new branch."
)
REMEDIES = {
    **dict.fromkeys(("checkout", "checkout-index", "read-tree", "reset", "restore"), CHANGES),
    **dict.fromkeys(("rm", "switch", "worktree"), CHANGES),
    **dict.fromkeys(("gc", "reflog"), RECOVERY),
    "branch": BRANCH,
    "clean": UNTRACKED,
    "push": REMOTE,
    "stash": STASHES,
}
FORCING_A_PUSH = ("force", "force-with-lease", "mirror", "delete", "prune")


def _git_calls(guarded: GuardedCall) -> list[GitCall]:
    return [GitCall(command) for command in guarded.commands if command.name in ("git", "hub")]


def check_pushes(guarded: GuardedCall) -> Iterator[Objection]:
    for call in _git_calls(guarded):
        name, arguments = call.subcommand, call.arguments
        if name in ("push", "send-pack"):
            if not Options(options_of("push"), arguments).any("dry-run help"):
                yield Objection(DENY, "push", f"git {name}", PUSH)
        elif name in ("subtree", "lfs") and Options("P|prefix=", arguments).operands[:1] == [
            "push"
        ]:
            yield Objection(DENY, "push", f"git {name} push", PUSH)
    for command in guarded.commands:
        if command.name == "gh" and command.argv[1:2] == ["repo"] and "--push" in command.argv:
            yield Objection(DENY, "push", "gh repo create --push", PUSH)


def check_discards(guarded: GuardedCall) -> Iterator[Objection]:
    for call in _git_calls(guarded):
        if call.subcommand not in REMEDIES or call.arguments[:1] in (["-h"], ["--help"]):
            continue
        remedy = REMEDIES[call.subcommand]
        is_in_new_scratch_folder = is_missing(call.cwd) and guarded.is_scratch(call.cwd)
        # Branches and stashes are shared with every work tree, even a new one.
        if is_in_new_scratch_folder and remedy in (CHANGES, UNTRACKED):
            continue
        if how := _how_it_discards(call):
            yield Objection(DENY, "discard-work", f"git {call.subcommand} {how}", remedy)


def _how_it_discards(call: GitCall) -> str:
    """The words that make the call discard work, or "" if it discards none."""
    options, action = call.options, "".join(call.arguments[:1])
    is_forced = "force" in options
    match call.subcommand:
        case _ if options.any("dry-run cached interactive remotes"):
            return ""
        case "reset" if "hard" in options:
            return "--hard"
        case "checkout" | "switch" | "rm" | "clean" if is_forced:
            return "--force"
        case "clean" if "clean.requireforce" in call.settings:
            return "--force"
        case "checkout-index" if {"--force", "-f", "-af", "-fa"} & {*call.arguments}:
            return "--force"
        case "checkout" if _checks_out_files(call):
            return "of files"
        case "restore" if "worktree" in options or "staged" not in options:
            return "" if options.any("patch ours theirs") else "of files"
        case "read-tree" if "reset" in options and "u" in options:
            return "--reset"
        case "worktree" if action == "remove" and is_forced:
            return "remove --force"
        case "stash" | "reflog" if action in ("clear", "delete", "drop", "expire"):
            return action
        case "branch" if "D" in options or ("delete" in options and is_forced):
            return "-D"
        case "gc" if "--prune=now" in call.arguments:
            return "--prune=now"
        case "push":
            words = [f"--{name}" for name in FORCING_A_PUSH if name in options]
            words += [word for word in options.operands if word[:1] in ("+", ":") and word != ":"]
            return "".join(words[:1]).replace(UNKNOWN, "...")
    return ""


def _checks_out_files(call: GitCall) -> bool:
    options, operands = call.options, call.options.operands
    if options.any("create orphan track detach patch ours theirs"):  # a side resolves a conflict
        return False
    if options.dashes_at is not None:
        has_paths = len(operands) > options.dashes_at
    else:
        has_paths = len(operands) > 1 or any(_is_path(call, name) for name in operands)
    return has_paths or "pathspec-from-file" in options


def _is_path(call: GitCall, name: str) -> bool:
    if "*" in name or name == "." or name.startswith(":"):
        return True
    if UNKNOWN in call.cwd + name or not os.path.lexists(os.path.join(call.cwd, name)):
        return False
    # A branch wins over a folder of the same name.
    return not Git(call.cwd).ask("rev-parse", "-q", "--verify", "--end-of-options", name)
