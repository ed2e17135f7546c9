"""The report that programs read. Its keys are a public interface: add, but never rename."""

from __future__ import annotations

import json

from commit_guard.core.finding import Finding, Outcome


def render(outcome: Outcome) -> str:
    report = {
        "findings": [_record(finding) for finding in outcome.findings],
        "warnings": [_record(finding) for finding in outcome.warnings],
        "allowed": [_record(finding) for finding in outcome.allowed],
        "allow_comments": [_record(finding) for finding in outcome.allow_comments],
        "checked": {
            name: getattr(outcome, name) for name in ("commits", "messages", "files", "lines")
        },
    }
    return json.dumps(report, indent=2)


def _record(finding: Finding) -> dict[str, object]:
    return {name: getattr(finding, name) for name in Finding.__slots__ if name != "identity"}
