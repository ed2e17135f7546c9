"""Run as a hook of the pre-commit framework, or of prek. The framework calls this itself.

It checks what the framework is being run on:

  a commit or a merge               the lines that it adds
  a push, --from-ref and --to-ref   each commit, with its message
  --all-files, --files              those files, whole
  --message                         a commit's message, after it has applied `on_credit`
"""

from __future__ import annotations

import os

from commit_guard.agents.markers import run_by_agent
from commit_guard.api import trust
from commit_guard.api.staged import check_staged
from commit_guard.checks import run_checks
from commit_guard.cli.output import finish_commit
from commit_guard.core.errors import GuardError
from commit_guard.git.run import Git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace

    from commit_guard.core.finding import Outcome


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE")
    parser.add_argument("--message", action="store_true", help="FILE is a commit's message")


def shortcut(arguments: list[str]) -> int | None:
    return finish_commit(_check(arguments[1:])) if arguments[:1] == ["--"] else None


def run(args: Namespace) -> int:
    if not args.message:
        return finish_commit(_check(args.files))
    if len(args.files) != 1:
        raise GuardError("--message needs one file. Run this hook at the stage commit-msg.")
    return _check_message(args.files[0])


def _check_message(path: str) -> int:
    from contextlib import suppress

    from commit_guard.cli.check import check_message_file
    from commit_guard.gate.messages import rewrite_message_file

    if news := rewrite_message_file(path, trust.on_disk(".")):
        print(f"commit-guard: {news}")
        # The framework hides the output of a hook that passes.
        with suppress(OSError), open("/dev/tty", "w") as terminal:
            print(f"\ncommit-guard: {news}", file=terminal)
    return finish_commit(check_message_file(path, None))


def _check(files: list[str]) -> Outcome:
    # A push that includes a root commit comes with its branch, but with no range.
    if tip := os.environ.get("PRE_COMMIT_TO_REF") or os.environ.get("PRE_COMMIT_LOCAL_BRANCH"):
        start, remote = map(os.environ.get, ("PRE_COMMIT_FROM_REF", "PRE_COMMIT_REMOTE_NAME"))
        return _check_push(start, tip, remote) if remote else _check_range(start, tip)
    # Git names the index to the hooks of a commit or a merge.
    if "GIT_INDEX_FILE" in os.environ or not files or _are_the_staged_files(files):
        return check_staged(also_merging=_merging(), use_workers=True)
    from commit_guard.api.scanning import scan

    return scan(files)


def _merging() -> list[str]:
    """Git runs pre-merge-commit before it writes MERGE_HEAD, but has set GITHEAD_<id> by then."""
    return [
        name.removeprefix("GITHEAD_").lower() for name in os.environ if name.startswith("GITHEAD_")
    ]


def _are_the_staged_files(files: list[str]) -> bool:
    """Whether this is a bare `pre-commit run`. The framework tells a hook only the names."""
    git = Git()
    listing = ("diff", "--name-only", "-z", "--relative", "--no-renames", "--ignore-submodules")
    staged = git.text(*listing, "--cached", "--diff-filter=d").split("\0")
    unstaged = git.text(*listing).split("\0")
    named = {os.path.normpath(file) for file in files}
    regular = {os.path.normpath(path) for path in staged if path and not os.path.islink(path)}
    return named == regular and named.isdisjoint(map(os.path.normpath, unstaged))


def _check_push(start: str | None, tip: str, remote: str) -> Outcome:
    from commit_guard.api.pushes import Destination, outcome_of_push

    git, ref = Git(), os.environ.get("PRE_COMMIT_REMOTE_BRANCH", "")
    url = os.environ.get("PRE_COMMIT_REMOTE_URL", "")
    destination = Destination(git, remote, url, {ref: start or "0"})
    destination.remotes.note_origins()
    return outcome_of_push(
        destination,
        destination.lacks([tip]),
        trust.for_person("."),
        tags=[tip],
        names=[ref],
        sources=[os.environ.get("PRE_COMMIT_LOCAL_BRANCH", "HEAD")],
        for_agent=run_by_agent(),
    )


def _check_range(start: str | None, tip: str) -> Outcome:
    from commit_guard.api.baselined import apply_baseline
    from commit_guard.api.commits import outcome_of_commits, require_whole
    from commit_guard.api.rewriting import add_rewrite_advice
    from commit_guard.git.changes import list_commits
    from commit_guard.git.repository import Repository
    from commit_guard.git.tags import tag_changes

    git = Git()
    commits = list_commits(git, ["--end-of-options", f"{start}..{tip}" if start else tip])
    require_whole(Repository(git), commits)
    # --from-ref is how the framework is run in CI, where a branch must not bring its own policy.
    policy = trust.for_proposal(git, start) if start else trust.for_person(".")
    outcome = outcome_of_commits(git, commits, policy)
    outcome.add(run_checks(tag_changes(git, [tip]), policy))
    apply_baseline(outcome, policy)
    add_rewrite_advice(outcome, git, pushed=None, tip=tip)
    return outcome
