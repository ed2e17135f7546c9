"""Telling the model of a secret that a file tool writes into a file which git would take."""

import os

from commit_guard.agents.file_edits import texts_added, texts_after
from commit_guard.api import trust
from commit_guard.checks import CHECKS
from commit_guard.checks.runner import Runner
from commit_guard.core.change import Base, Change, Hunk
from commit_guard.core.finding import SECRET, Finding
from commit_guard.core.hunks import HUNK_BYTES, contents_of_bytes
from commit_guard.core.paths import relative_path, work_tree_around
from commit_guard.core.policy import Policy
from commit_guard.core.verdict import ToolCall, Verdict

# What `git check-attr filter` says of a file whose content is published as it is.
KEEPS_CONTENT = (": unspecified", ": unset", ": lfs")
HEADING = (
    "commit-guard: this edit puts a secret into a file that git would take. Nothing was blocked,"
    " but fix it now, before it reaches a commit."
)


def notice_of_secrets(call: ToolCall) -> Verdict:
    """A pass, with a notice if there is something to tell. Never raises: the commit is checked."""
    try:
        whole_texts = texts_after(call)
        findings = []
        for path, added in texts_added(call).items():
            findings += _findings_in(os.path.realpath(path), added, whole_texts.get(path))
    except Exception:
        return Verdict()
    if not findings:
        return Verdict()
    from commit_guard.hook.reply import MOST_SHOWN, fitted
    from commit_guard.report.text import render_findings

    report = render_findings(findings, for_agent=True, most=MOST_SHOWN)
    return Verdict(notice=fitted(f"{HEADING}\n\n{report}"))


def _findings_in(location: str, added: str, whole: str | None) -> list[Finding]:
    top = work_tree_around(os.path.dirname(location))
    if top is None:
        return []
    path = relative_path(location, top)
    if ".git" in path.split("/"):
        return []
    policy = trust.for_person(top)
    if not _secrets(_change(path, added, whole), policy):
        return []  # as nearly always, and with no git started
    from commit_guard.git.base import Base
    from commit_guard.git.repository import Repository
    from commit_guard.git.run import Git

    git = Git(top)
    if git.ask("check-ignore", "--quiet", "--", f"./{path}") is not None:
        return []
    if not git.text("check-attr", "filter", "--", path).endswith(KEEPS_CONTENT):
        return []  # git stores what the filter makes of it, as with git-crypt
    head = Repository(git).head
    return _secrets(_change(path, added, whole, Base(git, [head]) if head else None), policy)


def _secrets(change: Change, policy: Policy) -> list[Finding]:
    # The other checks take time to load. Only `levels`, which may name their rules, needs them.
    checks = CHECKS if policy.value("levels") else ["secrets"]
    outcome = Runner(checks, policy, whole_files=False).run([change])
    return [finding for finding in outcome.reported() if finding.kind == SECRET]


def _change(path: str, added: str, whole: str | None, base: Base | None = None) -> Change:
    """The file as the edit leaves it, in which only the edit's own lines count."""
    if whole is None or whole == added or len(whole) > HUNK_BYTES:
        return Change(contents_of_bytes(path, added.encode(errors="replace")), base=base)
    data = whole.encode(errors="replace")
    file = next(contents_of_bytes(path, data))
    return Change([file, Hunk(path, 1, data, _lines_of(added, whole))], base=base)


def _lines_of(added: str, whole: str) -> list[range]:
    """The lines of `whole` that hold the added text, which several edits may have scattered."""
    if (start := whole.find(added)) >= 0:
        first = whole.count("\n", 0, start) + 1
        return [range(first, first + added.rstrip("\n").count("\n") + 1)]
    lines = [line.strip() for line in whole.split("\n")]
    pieces = {line.strip() for line in added.split("\n")} - {""}
    parts_of_lines = pieces.difference(lines)
    return [
        range(number, number + 1)
        for number, line in enumerate(lines, 1)
        if line in pieces or any(part in line for part in parts_of_lines)
    ]
