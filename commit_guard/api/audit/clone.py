"""The audit of one clone, and its record of revoked secrets."""

import os
from collections import Counter
from hashlib import sha256
from pathlib import Path

from commit_guard.api import own_files, trust
from commit_guard.api.allow_list import Entry, read_entry
from commit_guard.api.audit.discovery import open_clone
from commit_guard.api.audit.tracing import Reach, Trace, by_value
from commit_guard.api.commits import outcome_of_commits
from commit_guard.api.history import Progress, outcome_of_range
from commit_guard.api.loosening import REVOKED_FOLDER
from commit_guard.checks.secrets.reporting.baseline import only_false_alarms
from commit_guard.checks.secrets.reporting.findings import fingerprint
from commit_guard.checks.secrets.reporting.old_values import ALREADY_COMMITTED
from commit_guard.core import edits
from commit_guard.core.finding import ATTRIBUTION, KNOWN_SECRET, Finding
from commit_guard.core.found_values import FoundValues
from commit_guard.core.policy import BASELINE_FILE, KNOWN_FINDINGS_FILE, Folder, Policy
from commit_guard.report.printing import masked
from commit_guard.report.worklist import (
    LOCAL_PREFIX,
    AuditedRepository,
    AuditedSecret,
    Origin,
    State,
)

# Below git's own folder, for a bare clone, and for a secret that no remote may learn of.
PRIVATE_FOLDER = "commit-guard/revoked"
GENERAL_REMEDY = "Change it in the service that accepts it."


class Clone:
    def __init__(self, path: str, config: trust.Path | None) -> None:
        config = os.fspath(config) if config else None
        self._path = path
        self._repository = open_clone(path)
        self._git, top = self._repository.git, self._repository.top
        if top:
            policy = trust.on_disk(top, config)
        else:
            policy = trust.for_proposal(self._git, self._repository.head, config)
        # An entry of a baseline says that a secret is old, and not that it is harmless.
        cleared = only_false_alarms(policy.read(BASELINE_FILE) or b"")
        unlisted = {KNOWN_FINDINGS_FILE: b"", BASELINE_FILE: cleared}
        self._shapes_only = own_files.with_contents(policy, unlisted)
        self.policy = own_files.with_contents(trust.with_known_values(policy, top), unlisted)

    def audit(self, use_workers: bool, progress: Progress | None) -> AuditedRepository:
        git, policy = self._git, self.policy
        with FoundValues():
            outcome = outcome_of_range(
                git, None, policy, use_workers=use_workers, progress=progress
            )
            # The hashes in our own baseline are no secrets.
            allowed = [f for f in outcome.allowed if f.path != KNOWN_FINDINGS_FILE]
            findings = [f for f in outcome.reported() + allowed if f.identity]
            secrets = self._secrets(self._with_own_rules(findings)) if findings else []
        credited = {f.commit or f.tag for f in outcome.reported() if f.kind == ATTRIBUTION}
        unread = (f for f in outcome.reported() if f.rule.endswith("not-read"))
        not_read = sorted({f"{finding.place}: {finding.excerpt}" for finding in unread})
        path, head = masked(self._path), self._repository.head
        return AuditedRepository(path, head, secrets, outcome.commits, len(credited), not_read)

    def _with_own_rules(self, findings: list[Finding]) -> list[Finding]:
        """Report a known value under the rule that finds it too, which says where to revoke it."""
        commits = sorted({f.commit for f in findings if f.commit and f.rule == KNOWN_SECRET})
        if not commits:
            return findings
        again = outcome_of_commits(self._git, commits, self._shapes_only, bases=[]).everything()
        shapes = {(f.commit, f.place, f.identity): f for f in again}
        for index, finding in enumerate(findings):
            shape = shapes.get((finding.commit, finding.place, finding.identity))
            if shape and finding.rule == KNOWN_SECRET:
                shape.allowed_by = finding.allowed_by
                findings[index] = shape
        return findings

    def _secrets(self, findings: list[Finding]) -> list[AuditedSecret]:
        trace = Trace(self._git, findings, self.policy)
        reach = Reach(self._git, {finding.commit for finding in findings}, trace.masked)
        findings.sort(key=lambda f: (-reach.age.get(f.commit, -1), f.path or "", f.line or 0))
        secrets, seen = [], Counter[str]()
        for group in by_value(findings):
            origin = f"{group[0].commit} {group[0].date} {group[0].place}"
            seen[origin] += 1
            digest = sha256(ascii((origin, seen[origin])).encode()).hexdigest()
            secrets.append(_secret(group, trace, reach, LOCAL_PREFIX + digest[:14]))
        self._mark_revoked(secrets)
        return secrets

    def _mark_revoked(self, secrets: list[AuditedSecret]) -> None:
        private = Folder(self._repository.common_dir)
        records = [(self.policy.repository_files, REVOKED_FOLDER), (private, PRIVATE_FOLDER)]
        for files, folder in records:
            names = set(files.names(folder)) if files else set()
            for secret in secrets:
                for name in names.intersection((secret.fingerprint, secret.local_id)):
                    secret.state = State.REVOKED
                    secret.reason = read_entry(Policy(files), name, folder).reason


def known_fingerprints(policy: Policy) -> set[str]:
    return {fingerprint(known.value) for known in policy.known_values if known.is_secret}


def _secret(group: list[Finding], trace: Trace, reach: Reach, local_id: str) -> AuditedSecret:
    """`group` holds the findings of one value, the earliest first."""
    first = group[0]
    telling = max(group, key=lambda finding: (finding.rule != KNOWN_SECRET, finding.revocation))
    exemptions = {finding.allowed_by for finding in group} - {ALREADY_COMMITTED}
    is_allowed = bool(exemptions) and None not in exemptions
    refs = reach.refs(finding.commit for finding in group)
    tags = {f"refs/tags/{finding.tag}" for finding in group if finding.tag}
    place = trace.places_in_head.get(first.identity)
    commit, author, date = trace.commit_of(first), first.author or "", first.date or ""
    holder = f"It is the value of {', '.join(telling.variables)}. " if telling.variables else ""
    return AuditedSecret(
        fingerprint=first.identity or "",
        rule=telling.rule,
        excerpt=telling.excerpt,
        remedy=holder + (telling.revocation or GENERAL_REMEDY),
        state=State.ALLOWED if is_allowed else State.OPEN,
        in_tree=place is not None,
        pushed=any(map(trace.is_pushed, group)),
        refs=refs + tuple(sorted(tags.difference(refs))),
        first=Origin(commit, author, date, first.path, first.line, first.part, first.place),
        is_token=bool(telling.revocation),
        local_id=local_id,
        place_in_tree=place,
        reason=", ".join(sorted(filter(None, exemptions))) if is_allowed else "",
    )


def record_revoked(path: str, secret: AuditedSecret, reason: str) -> str:
    """Write the record, and stage it if it may be shared. Returns its path."""
    repository = open_clone(path)
    name = secret.fingerprint if secret.pushed and secret.may_show_hash() else secret.local_id
    text = Entry(name, secret.rule, secret.first.path or "", reason).text()
    if secret.pushed and repository.top:
        own_files.store(repository.top, {f"{REVOKED_FOLDER}/{name}": text})
        return os.path.join(repository.top, REVOKED_FOLDER, name)
    record = Path(repository.common_dir, PRIVATE_FOLDER, name)
    edits.write(record, text.encode(errors="replace"))
    return str(record)
