"""The exemptions that hold for every check: allowed paths, the allow list and the baseline."""

from collections.abc import Sequence

from commit_guard.checks.check import Check
from commit_guard.checks.known_findings import keys_of, known_keys
from commit_guard.checks.path_patterns import PathPatterns
from commit_guard.core.finding import ALLOW_COMMENT, BASELINE, SECRET, Finding


def mark_exempt(found: Sequence[tuple[Check, Finding]], *, whole_files: bool) -> None:
    for policy in {check.policy for check, _ in found}:
        paths = PathPatterns(policy.allow["paths"])
        allowed, known = policy.allowed_fingerprints(), known_keys(policy)
        for check, finding in found:
            if check.policy is not policy or finding.kind == ALLOW_COMMENT:
                continue
            # Only published history may apply the baseline to a commit's secret: api/baselined.py.
            baseline_counts = whole_files or finding.kind != SECRET
            if finding.path and paths.match(finding.path):
                finding.allowed_by = "path"
            elif finding.fingerprint in allowed:
                finding.allowed_by = "allow list"
            elif baseline_counts and known.intersection(keys_of(finding, whole_files=whole_files)):
                finding.allowed_by = BASELINE
