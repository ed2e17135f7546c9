"""Which commits are meant."""

import os
from collections.abc import Iterable

from commit_guard.git.run import Git


def commits_between(
    git: Git, wanted: Iterable[str], known: Iterable[str], *known_options: str
) -> list[str]:
    """The commits that `wanted` reach and the others do not, parents first.

    `known_options` are such as `--remotes`. A known commit that the clone lacks is left out.
    """
    if not (tips := list(dict.fromkeys(wanted))):
        return []
    excluded = [f"^{name}" for name in dict.fromkeys(known) if name.strip("0")]
    options = ("--ignore-missing", "--topo-order", "--reverse", "--stdin", "--not", *known_options)
    return git.text("rev-list", *options, "--", stdin=as_lines(tips + excluded)).split()


def commits_to_push(git: Git, tips: Iterable[str], remote_tips: Iterable[str] = ()) -> list[str]:
    """The commits of `tips` that no remote is known to have, parents first.

    `remote_tips` are what a remote has just said that it holds.
    """
    return commits_between(git, tips, remote_tips, "--remotes")


def describe_each(git: Git, names: Iterable[str], *options: str) -> list[str]:
    """The lines that `rev-list` prints with these options for the named objects alone."""
    listing = git.text("rev-list", "--no-walk", *options, "--stdin", stdin=as_lines(names))
    return listing.splitlines()


def has_remote_branches(git: Git) -> bool:
    """Without any, every commit looks unpushed."""
    return bool(git.text("for-each-ref", "--count=1", "refs/remotes"))


def as_lines(names: Iterable[str]) -> bytes:
    """The input of a git command that reads one name from each line."""
    return os.fsencode("".join(f"{name}\n" for name in names))
