"""Writing the baseline, which records today's findings as known."""

import os
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from commit_guard.api import own_files, trust
from commit_guard.api.baselined import unpushed_commits
from commit_guard.api.history import Progress, outcome_of_range
from commit_guard.api.trust import Path
from commit_guard.checks import run_checks
from commit_guard.checks.known_findings import (
    IN_FILES,
    is_note,
    keys_of,
    known_keys,
    lines_of,
    parse_entry,
)
from commit_guard.core.change import Change
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import ATTRIBUTION, KNOWN_SECRET, SECRET, Finding, Outcome
from commit_guard.core.policy import KNOWN_FINDINGS_FILE, Policy
from commit_guard.git.base import stored_contents, tree_files
from commit_guard.git.repository import Repository
from commit_guard.git.revisions import has_remote_branches
from commit_guard.git.run import Git
from commit_guard.report.text import inert

HEADER = (
    "# Findings that were here before commit-guard, written by `commit-guard baseline`.",
    "# Each line is a commit or a value's hash, a place for the reader, and a rule.",
    "# No line allows a new commit. To have a finding reported again, delete its line.",
)
CONFLICT_MARKERS = ("<<<<<<<", "|||||||", "=======", ">>>>>>>")


@dataclass
class Recorded:
    """The findings that the baseline lacked. It takes those `in_history` and `in_files`.

    It never takes the `unpushed`, which `fix` can still clean. `changes_file` is also true of a
    repair that adds nothing.
    """

    in_history: list[Finding] = field(default_factory=list)
    in_files: list[Finding] = field(default_factory=list)
    unpushed: list[Finding] = field(default_factory=list)
    changes_file: bool = False


def write_baseline(
    repo: Path = ".",
    *,
    policy: Policy | None = None,
    dry_run: bool = False,
    use_workers: bool = False,
    progress: Progress | None = None,
) -> Recorded:
    """Add the findings of every commit, every tag and HEAD's files to the baseline, and stage it.

    A secret that no remote has is never recorded, and a stored entry for one is removed.
    No file is written if nothing changes.
    """
    repository = Repository(Git(os.fspath(repo)))
    if repository.top is None:
        raise GuardError("a baseline is a file in the work tree, and there is none here")
    top, git = repository.top, Git(repository.top)
    stored = _stored_lines(top)
    repaired = {KNOWN_FINDINGS_FILE: as_text(_repaired(stored)).encode()}
    policy = own_files.with_contents(policy or trust.on_disk(top), repaired)
    history = outcome_of_range(git, None, policy, use_workers=use_workers, progress=progress)
    in_files = Outcome()
    if repository.head:  # and not the files on disk, whose uncommitted passwords must not be hashed
        change = Change(stored_contents(git, tree_files(git, "HEAD")))
        in_files = run_checks([change], policy, whole_files=True)
    recorded = _sort_out(git, repository.head, policy, history, in_files)
    lines = _updated(stored, recorded.in_history, recorded.in_files, recorded.unpushed)
    recorded.changes_file = lines != stored
    if recorded.changes_file and not dry_run:
        own_files.store(top, {KNOWN_FINDINGS_FILE: as_text(lines)})
    return recorded


def add_to_baseline(top: str, in_history: Sequence[Finding], in_files: Sequence[Finding]) -> None:
    """Add these findings, but for the secrets of unpushed commits.

    `in_files` must be those that `write_baseline` has chosen.
    """
    unpushed = unpushed_commits(Git(top), (f.commit for f in in_history if f.kind == SECRET))
    published = [f for f in in_history if f.kind != SECRET or f.commit not in unpushed]
    stored = _stored_lines(top)
    lines = _updated(stored, published, in_files, [])
    if lines != stored:
        own_files.store(top, {KNOWN_FINDINGS_FILE: as_text(lines)})


def _sort_out(
    git: Git, head: str | None, policy: Policy, history: Outcome, in_files: Outcome
) -> Recorded:
    """Decide which findings the baseline may take."""
    known = known_keys(policy)
    unpushed = unpushed_commits(git, [head, *(finding.commit for finding in history.everything())])
    pushed = [f for f in history.everything() if f.commit and f.commit not in unpushed]
    pushed_values = {finding.fingerprint for finding in pushed} - {None}
    # Without a remote, all history is unpushed, and old credit is still no reason to rewrite it.
    fixable_kinds = (SECRET, ATTRIBUTION) if has_remote_branches(git) else (SECRET,)

    def is_private(finding: Finding) -> bool:
        return finding.commit in unpushed and finding.fingerprint not in pushed_values

    recorded = Recorded()
    for finding in history.reported():
        if finding.kind in fixable_kinds and is_private(finding):
            recorded.unpushed.append(finding)
        elif finding.rule != KNOWN_SECRET:
            recorded.in_history.append(finding)
    for finding in history.allowed:
        is_listed = not known.isdisjoint(keys_of(finding, whole_files=False))
        if finding.kind == SECRET and is_listed and is_private(finding):
            recorded.unpushed.append(finding)
    for finding in in_files.reported():
        is_published = head not in unpushed or finding.fingerprint in pushed_values
        if finding.rule != KNOWN_SECRET and (is_published or not finding.fingerprint):
            recorded.in_files.append(finding)
    return recorded


def _stored_lines(top: str) -> list[str]:
    return lines_of(own_files.stored(top, KNOWN_FINDINGS_FILE))


def as_text(lines: Iterable[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def _repaired(lines: Iterable[str]) -> list[str]:
    """Keep both sides of a conflict, and each entry once. Any other text becomes a comment."""
    kept, seen = [], set()
    for line in lines:
        if line.startswith(CONFLICT_MARKERS) or line in seen:
            continue
        if parse_entry(line):
            seen.add(line)
        elif not is_note(line):
            line = f"# {line}"
        kept.append(line)
    return kept


def _updated(
    stored: Sequence[str],
    in_history: Iterable[Finding],
    in_files: Iterable[Finding],
    unpushed: Collection[Finding],
) -> list[str]:
    """Stored lines stay in their order, with their notes. They may be about an unfetched branch."""
    lines = without_entries(_repaired(stored), unpushed)
    new = {*_entries(in_history, whole_files=False), *_entries(in_files, whole_files=True)}
    if new and not lines:
        lines = list(HEADER)
    # By place, so that a reviewer sees each file's entries together.
    return lines + sorted(new.difference(lines), key=lambda line: line.split(maxsplit=1)[::-1])


def without_entries(lines: Iterable[str], secrets: Collection[Finding]) -> list[str]:
    """A baseline's lines, less those that name these secrets' commits or hold their hashes."""
    secrets = [finding for finding in secrets if finding.kind == SECRET]
    keys = {key for finding in secrets for key in keys_of(finding, whole_files=False)}
    hashes = {IN_FILES + finding.identity for finding in secrets if finding.identity}
    kept = []
    for line in lines:
        name, place, rule = parse_entry(line) or ("", "", "")
        is_named = (name, rule) in keys or (name, f"{KNOWN_SECRET} {place}") in keys
        if not is_named and name not in hashes:
            kept.append(line)
    return kept


def _entries(findings: Iterable[Finding], *, whole_files: bool) -> Iterable[str]:
    for finding in findings:
        for name, rule in keys_of(finding, whole_files=whole_files)[:1]:
            place = " ".join(inert(finding.place).split())  # two spaces end it
            yield f"{name}  {place}  {rule}"
