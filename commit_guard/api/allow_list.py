"""The allow list: one file for each value that is no secret, named by the value's fingerprint."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from commit_guard.api import own_files, trust
from commit_guard.api.baseline import add_to_baseline
from commit_guard.api.baselined import unpushed_commits
from commit_guard.api.commits import outcome_of_commits
from commit_guard.api.history import outcome_of_range
from commit_guard.api.scanning import outcome_of_files
from commit_guard.api.staged import check_staged
from commit_guard.checks import run_checks
from commit_guard.checks.secrets import mask_secrets
from commit_guard.core.change import Change
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import Finding, Outcome
from commit_guard.core.paths import work_tree_around
from commit_guard.core.policy import ALLOW_FOLDER, Policy
from commit_guard.git.base import stored_contents
from commit_guard.git.revisions import commits_between
from commit_guard.git.run import Git
from commit_guard.report.text import inert

FIELDS = ("rule", "path", "reason")
MOST_COMMITS_SEARCHED = 400


@dataclass
class Entry:
    fingerprint: str
    rule: str = ""
    path: str = ""
    reason: str = ""

    def text(self) -> str:
        values = {field: getattr(self, field) for field in FIELDS}
        return "".join(f"{field}: {inert(value)}\n" for field, value in values.items() if value)


def read_entries(policy: Policy) -> list[Entry]:
    return [read_entry(policy, name) for name in sorted(policy.allowed_fingerprints())]


def read_entry(policy: Policy, fingerprint: str, folder: str = ALLOW_FOLDER) -> Entry:
    """A line that names no field is part of the reason, which is all that older entries have."""
    content = policy.read(f"{folder}/{fingerprint}") or b""
    values: dict[str, list[str]] = {field: [] for field in FIELDS}
    for line in mask_secrets(content.decode("utf-8-sig", "replace"), guess=False).splitlines():
        field, _, value = line.partition(": ")
        if field in FIELDS:
            values[field].append(value)
        else:
            values["reason"].append(line)
    return Entry(fingerprint, *(" ".join(lines).strip() for lines in values.values()))


def allow(top: str, entries: Iterable[Entry]) -> bool:
    """Write these entries, keeping what an older one says. Returns whether they were staged."""
    policy = trust.on_disk(top)
    contents: dict[str, str | None] = {}
    for entry in entries:
        require_no_secret(entry.reason)
        old = read_entry(policy, entry.fingerprint)
        fields = (getattr(entry, field) or getattr(old, field) for field in FIELDS)
        contents[f"{ALLOW_FOLDER}/{entry.fingerprint}"] = Entry(entry.fingerprint, *fields).text()
    return own_files.store(top, contents)


def require_no_secret(reason: str) -> None:
    if mask_secrets(reason) != reason:
        raise GuardError("the reason holds what looks like a secret. Leave the value out of it.")


def find_values(top: str, fingerprints: set[str]) -> list[Finding]:
    """Where each of these values stands, as far as that can be found without an audit."""
    found: dict[str, Finding] = {}
    for outcome in _outcomes_nearest_first(top):
        for finding in outcome.everything():
            if finding.fingerprint and finding.fingerprint in fingerprints:
                found.setdefault(finding.fingerprint, finding)
        if found.keys() == fingerprints:
            break
    return list(found.values())


def _outcomes_nearest_first(top: str) -> Iterator[Outcome]:
    policy, git = trust.for_person(top), Git(top)
    if work_tree_around(top):
        yield check_staged(top)
        commits = commits_between(git, ["HEAD"], [], "--remotes")[-MOST_COMMITS_SEARCHED:]
        yield outcome_of_commits(git, commits, policy, is_local_work=True)
    yield outcome_of_files(top, [top], policy)


def prune(top: str) -> list[Entry]:
    """Remove and return the entries whose value no file, staged file or unpushed commit has.

    Commits that had such a value go into the baseline, so that `check --all` stays clean.
    """
    policy, git = trust.on_disk(top), Git(top)
    uses = outcome_of_files(top, [top], policy).allowed
    in_history: list[Finding] = []
    if work_tree_around(top):
        # The index also has the files that a sparse checkout leaves out.
        staged = Change(stored_contents(git, own_files.staged_ids(git)))
        uses += run_checks([staged], policy).allowed
        if policy.allowed_fingerprints() - {finding.fingerprint for finding in uses}:
            in_history = outcome_of_range(git, None, policy).allowed
        unpushed = unpushed_commits(git, (finding.commit for finding in in_history))
        uses += [finding for finding in in_history if finding.commit in unpushed]
    used = {finding.fingerprint for finding in uses}
    unused = {e.fingerprint: e for e in read_entries(policy) if e.fingerprint not in used}
    if pruned := [finding for finding in in_history if finding.fingerprint in unused]:
        add_to_baseline(top, pruned, [])
    own_files.store(top, {f"{ALLOW_FOLDER}/{name}": None for name in unused})
    return list(unused.values())


def findings_at(top: str, path: str, line: int) -> list[Finding]:
    outcome = outcome_of_files(top, [os.path.abspath(path)], trust.for_person(top))
    return [
        finding
        for finding in outcome.everything()
        if finding.identity and (finding.line or 0) <= line <= (finding.end_line or 0)
    ]
