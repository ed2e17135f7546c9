"""Turning the findings of a whole history into a list of what to do."""

from __future__ import annotations

from collections.abc import Sequence

from commit_guard.checks import run_checks
from commit_guard.checks.secrets.reporting.old_values import searchable_part
from commit_guard.core.change import Change
from commit_guard.core.finding import SECRET, Finding, Outcome
from commit_guard.core.found_values import FoundValues
from commit_guard.core.policy import Policy
from commit_guard.git.base import Base
from commit_guard.git.revisions import commits_to_push, has_remote_branches
from commit_guard.git.run import Git
from commit_guard.report.commands import our_command

MOST_REPEATS_NAMED = 3
IN_TREE = "It is still in the tree, at {place}."
GONE = "It is no longer in the tree, but history keeps it."
REVOKE = "Revoke it if it is real."


def make_audit(git: Git, outcome: Outcome, policy: Policy) -> dict[str, str]:
    """Report each secret once, where it came in, with advice that fits history.

    Call it inside the FoundValues that the history was checked in.
    Returns the place in HEAD of each reported value that is still there, by its fingerprint.
    """
    reported = outcome.reported()
    in_tree = _places_in_head(git, reported, policy)
    unpushed = set(commits_to_push(git, [f.commit for f in reported if f.commit]))
    has_remote = has_remote_branches(git)
    for finding in reported:
        can_be_fixed = has_remote and finding.commit in unpushed
        finding.remedy = _advice(finding, in_tree.get(finding.fingerprint or ""), can_be_fixed)
    outcome.findings = _each_secret_once(outcome.findings)
    outcome.warnings = _each_secret_once(outcome.warnings)
    return in_tree


def _places_in_head(git: Git, findings: Sequence[Finding], policy: Policy) -> dict[str, str]:
    wanted = {finding.fingerprint for finding in findings} - {None}
    if not wanted or not git.ask("rev-parse", "--verify", "--quiet", "HEAD"):
        return {}
    # A value may have moved, so files are searched for it. One that is encoded has to stay put.
    texts = {searchable_part(value.encode()) for value in FoundValues().values()}
    paths = {finding.path for finding in findings if finding.path and finding.fingerprint}
    contents = Base(git, ["HEAD"]).files_with(texts, paths)
    found = run_checks([Change(contents)], policy)
    return {
        finding.fingerprint or "": finding.place
        for finding in (*found.allowed, *found.warnings, *found.findings)[::-1]
        if finding.fingerprint in wanted
    }


def _advice(finding: Finding, place: str | None, can_be_fixed: bool) -> str:
    lines = []
    if finding.kind == SECRET:
        lines.append(f"{IN_TREE.format(place=place) if place else GONE} {REVOKE}")
        if place:
            lines.append(finding.remedy)
    if can_be_fixed:
        lines.append(f"No remote has this commit, so `{our_command()} fix` can still clean it.")
    return "\n".join(lines)


def _each_secret_once(findings: Sequence[Finding]) -> list[Finding]:
    """The first finding of each value, whose remedy names the places that repeat it."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.fingerprint or id(finding), []).append(finding)
    for first, *repeats in groups.values():
        if repeats:
            places = [f"{repeat.place} ({(repeat.commit or '')[:12]})" for repeat in repeats]
            unnamed = len(places) - MOST_REPEATS_NAMED
            more = f", and {unnamed:,} more" if unnamed > 0 else ""
            first.remedy += f"\nAdded again at {', '.join(places[:MOST_REPEATS_NAMED])}{more}."
    return [group[0] for group in groups.values()]
