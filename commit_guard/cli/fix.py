"""Clean the commits that no remote has, with no editor and no conflicts.

It drops AI credit, or discloses it if the policy says so, and resets an AI author. Once the last
commit no longer holds a secret, it takes every copy out of the earlier commits and the messages.
Your files, people's credit, dates and merges stay. It prints how to undo it.

examples:
  commit-guard fix
  commit-guard fix --dry-run
  commit-guard fix --base origin/main    a pull request's commits, pushed ones too
  commit-guard fix --root                the whole branch, its first commit too
  commit-guard fix main v1.2             a branch and a tag together
"""

import shlex
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Iterator

from commit_guard.api.fix import Fixed, fix_commits
from commit_guard.api.rewriting import FORCE_PUSH, STEP_INDENT
from commit_guard.cli import CLEAN
from commit_guard.cli.output import add_config_option, finish
from commit_guard.report.commands import our_command
from commit_guard.report.text import MOST_SHOWN, count, headline, inert, short_name


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "refs", nargs="*", metavar="REF", help="a local branch or tag; default: the current branch"
    )
    scope = parser.add_mutually_exclusive_group()
    scope.add_argument("--base", metavar="REF", help="clean the commits that REF lacks")
    scope.add_argument("--root", action="store_true", help="clean every commit, pushed or not")
    parser.add_argument(
        "--subject",
        nargs=2,
        action="append",
        default=[],
        metavar=("COMMIT", "TEXT"),
        help="give a commit a new first line",
    )
    parser.add_argument("--dry-run", action="store_true", help="say what would change")
    add_config_option(parser)


def run(args: Namespace) -> int:
    fixed = fix_commits(
        ".",
        args.refs,
        base=args.base,
        root=args.root,
        subjects=dict(args.subject),
        dry_run=args.dry_run,
        config=args.config,
    )
    remaining = fixed.remaining
    if fixed.moves:
        lines = [*_changes(fixed, args.dry_run), *_signatures(fixed, args.dry_run)]
        if not args.dry_run:
            lines += _next_steps(fixed, args)
        print("\n".join(map(inert, lines)))
    if remaining.findings or remaining.warnings:
        print("\nStill to fix:\n" if fixed.moves else "Nothing was changed.\n")
        return finish(remaining)
    if not fixed.moves:
        print("\n".join(map(inert, _nothing_to_clean(remaining.commits, args))))
    return CLEAN


def _nothing_to_clean(commits: int, args: Namespace) -> Iterator[str]:
    opening = f"Nothing to clean in the {count(commits, 'commit')}"
    if args.root:
        yield f"{opening}."
    elif args.base:
        yield f"{opening} that {args.base} lacks."
    else:
        yield f"{opening} that no remote has."
        yield "For pushed commits, add --base and the branch that they left, or add --root."


def _changes(fixed: Fixed, dry_run: bool) -> Iterator[str]:
    names = ", ".join(short_name(move.ref) for move in fixed.moves)
    took = "Would take" if dry_run else "Took"
    yield f"{took} {count(len(fixed.cleaned), 'finding')} out of {names}. Your files are untouched."
    yield from (f"- {headline(finding)}" for finding in fixed.cleaned[:MOST_SHOWN])
    if len(fixed.cleaned) > MOST_SHOWN:
        yield f"- and {len(fixed.cleaned) - MOST_SHOWN:,} more"
    for path in fixed.reverted_paths:
        yield f"{path} cannot be edited, so the commits leave out its versions with a finding."


def _signatures(fixed: Fixed, dry_run: bool) -> Iterator[str]:
    if fixed.signed:
        yield f"{'Would sign' if dry_run else 'Signed'} {count(len(fixed.signed), 'commit')} again."
    for reason, number in Counter(fixed.unsigned.values()).items():
        yield f"{'Would drop' if dry_run else 'Dropped'} {count(number, 'signature')}: {reason}."


def _next_steps(fixed: Fixed, args: Namespace) -> Iterator[str]:
    scope = ["--base", args.base] if args.base else []
    if args.root:
        scope = ["--root"]
    if fixed.stale_refs:
        yield "Other refs still hold the old commits. To clean them too:"
        words = shlex.join(["fix", *scope, *map(short_name, fixed.stale_refs)])
        yield f"{STEP_INDENT}{our_command()} {words}"
    if fixed.stale_remote_refs:
        names = ", ".join(map(short_name, fixed.stale_remote_refs))
        yield f"These remote branches still hold the old commits: {names}."
        yield f"Revoke any secret in them. Then delete each, or clean it and run `{FORCE_PUSH}`."
    elif scope:
        yield f"If the old commits were pushed, revoke any secret in them, and run `{FORCE_PUSH}`."
    yield "To undo:"
    for move in fixed.moves:
        yield STEP_INDENT + shlex.join(["git", "update-ref", move.ref, move.old, move.new])
