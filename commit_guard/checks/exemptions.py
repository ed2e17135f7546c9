"""The exemptions that hold for every check: allowed paths, the allow list and the baseline."""

from __future__ import annotations

from functools import cache

from commit_guard.checks.known_findings import keys_of, known_keys
from commit_guard.checks.path_patterns import PathPatterns
from commit_guard.core.finding import ALLOW_COMMENT, BASELINE, SECRET

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from commit_guard.checks.check import Check
    from commit_guard.core.finding import Finding
    from commit_guard.core.policy import Policy


def mark_exempt(found: Sequence[tuple[Check, Finding]], *, whole_files: bool) -> None:
    exemptions_of = cache(_Exemptions)
    for check, finding in found:
        if finding.kind != ALLOW_COMMENT:
            reason = exemptions_of(check.policy).reason_for(finding, whole_files=whole_files)
            finding.allowed_by = reason or finding.allowed_by


class _Exemptions:
    def __init__(self, policy: Policy) -> None:
        self._paths = PathPatterns(policy.allow["paths"])
        self._fingerprints = policy.allowed_fingerprints()
        self._known = known_keys(policy)

    def reason_for(self, finding: Finding, *, whole_files: bool) -> str | None:
        if finding.path and self._paths.match(finding.path):
            return "path"
        if finding.fingerprint in self._fingerprints:
            return "allow list"
        if finding.kind == SECRET and not whole_files:
            return None  # only published history may ask for that: see api/baselined.py
        if self._known.intersection(keys_of(finding, whole_files=whole_files)):
            return BASELINE
        return None
