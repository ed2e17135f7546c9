"""Advice for a contributor who does not have commit-guard."""

import os

from commit_guard.api.rewriting import STEP_INDENT
from commit_guard.ci.source import own_source


def without_our_program(fork_point: str | None, *push: str) -> list[str]:
    """Lines on installing it, and on cleaning the commits after `fork_point` with git alone."""
    lines = []
    if requirement := _requirement():
        lines += ["To install commit-guard:", f"{STEP_INDENT}pipx install {requirement}"]
    if fork_point:
        steps = (f"git reset --soft {fork_point[:12]}", "git commit --all", *push)
        lines.append(
            "Without commit-guard, take the findings out of your files, then replace your commits"
            " with one, under your own name and with a new message:"
        )
        lines += [STEP_INDENT + step for step in steps]
    return lines


def _requirement() -> str | None:
    # The action is installed from a folder, so it names its own repository.
    repository, _, ref = os.environ.get("COMMIT_GUARD_ACTION", "").partition("@")
    if repository and ref and (site := os.environ.get("GITHUB_SERVER_URL")):
        return f"git+{site}/{repository}@{ref}"
    source = own_source(through_clone=False)
    return source.requirement if source else None
