"""Check the lines that are staged, a commit message, or each commit of a range or a history.

Over a history that starts at its root, each secret is reported once, where it came in.

examples:
  commit-guard check
  commit-guard check --message .git/COMMIT_EDITMSG
  commit-guard check --range origin/main..HEAD --format json
  commit-guard check --range HEAD
  commit-guard check --all
"""

from __future__ import annotations

import sys

from commit_guard.agents.markers import run_by_agent
from commit_guard.api.staged import check_message, check_staged
from commit_guard.checks import load_while_git_works
from commit_guard.cli.output import add_config_option, add_format_option, finish, finish_commit
from commit_guard.git.run import Git

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser, Namespace
    from collections.abc import Callable

    from commit_guard.core.finding import Outcome


def configure(parser: ArgumentParser) -> None:
    subject = parser.add_mutually_exclusive_group()
    subject.add_argument("--message", metavar="FILE", help="check the commit message in FILE")
    subject.add_argument("--range", metavar="A..B", help="check each commit of this range")
    subject.add_argument("--all", action="store_true", help="check every commit of every ref")
    add_format_option(parser)
    add_config_option(parser)


def shortcut(arguments: list[str]) -> int | None:
    if arguments:
        return None
    load_while_git_works()
    return finish_commit(check_staged(use_workers=True))


def run(args: Namespace) -> int:
    if args.message is not None:
        return finish_commit(check_message_file(args.message, args.config), args.format)
    if args.range is not None or args.all:
        return _check_history(args)
    return finish_commit(check_staged(config=args.config, use_workers=True), args.format)


def check_message_file(path: str, config: str | None) -> Outcome:
    from commit_guard.git.changes import identities
    from commit_guard.git.message import read_message

    author, committer = identities(Git().run("var", "-l"))
    return check_message(
        read_message(path),
        config=config,
        author=author,
        committer=committer,
        by_agent=run_by_agent(),
        is_merge=path.endswith("MERGE_MSG"),
    )


def _check_history(args: Namespace) -> int:
    from commit_guard.api import trust
    from commit_guard.api.history import outcome_of_range, starts_at_root

    git, policy = Git(), trust.for_person(".", args.config)
    outcome = outcome_of_range(git, args.range, policy, progress=progress_bar)
    if not outcome.commits:
        print("commit-guard: nothing was checked, because no commit is in range.", file=sys.stderr)
    if not outcome.reported():
        return finish(outcome, args.format)
    # Every commit of a branch needs fixing, but a whole history is a list of secrets to revoke.
    if starts_at_root(git, args.range):
        from commit_guard.api.audit.tracing import condense_history
        from commit_guard.report.audit import history_summary

        in_tree = condense_history(git, outcome, policy)
        if args.format == "text":
            reported = outcome.reported()
            print(history_summary(reported, in_tree, for_agent=run_by_agent()), end="\n\n")
    else:
        from commit_guard.api.rewriting import add_rewrite_advice

        add_rewrite_advice(outcome, git, pushed=None)
    return finish(outcome, args.format)


def progress_bar(total: int, label: str = "Commits") -> Callable[[int], object]:
    """A bar that is shown only on a terminal, as the function that advances it."""
    if not sys.stderr.isatty():
        return lambda count: None
    from tqdm import tqdm

    bar = tqdm(total=total, desc=label, unit="", leave=False)

    def advance(count: int) -> None:
        bar.update(count)
        if bar.n >= total:
            bar.close()

    return advance
