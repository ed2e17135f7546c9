"""The reports that programs read: our JSON, SARIF 2.1.0, and GitLab's code quality report."""

import hashlib
import io
import json
from collections import Counter
from collections.abc import Iterator
from urllib.parse import quote

from commit_guard import __version__
from commit_guard.core.finding import ALLOW_COMMENT, ATTRIBUTION, SECRET, Finding, Outcome
from commit_guard.report.text import explanation, inert, render_help

COUNTS = ("commits", "messages", "files", "lines")

SARIF_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
# For each kind of finding: what it is, and what to do.
KINDS = {
    SECRET: ("A secret", "Revoke it if it was pushed. `commit-guard fix` cleans the commits."),
    ATTRIBUTION: ("Credit to an AI tool", "`commit-guard fix` takes it out."),
    ALLOW_COMMENT: ("A new exemption", "Make sure that what it allows is no real secret."),
}
OTHER_KIND = ("A breach of the policy", "Fix it as the result says.")
# Code scanning rejects a whole report that has more.
MOST_RESULTS = 25_000
# In a message, brackets make a link and braces a placeholder.
LITERALS = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
GITLAB_SEVERITIES = {"error": "blocker", "warning": "minor", "note": "info"}


def as_json(document: object) -> str:
    """CI runners obey some marks anywhere in a line, so those are escaped in JSON's strings."""
    text = io.StringIO()  # dumps would hold every small piece at once
    json.dump(document, text, indent=2, default=vars)
    return text.getvalue().replace("##[", r"##\u005b").replace("##vso[", r"##vso\u005b")


def render_json(outcome: Outcome) -> str:
    report: dict[str, object] = {"version": __version__}
    for name in ("findings", "warnings", "allowed", "allow_comments"):
        report[name] = [_entry(finding) for finding in getattr(outcome, name)]
    report["checked"] = {name: getattr(outcome, name) for name in COUNTS}
    report["help"] = outcome.help if outcome.findings else ""
    return as_json(report)


def _entry(finding: Finding) -> dict[str, object]:
    """These keys are a public interface: add, but never rename."""
    return {key: value for key, value in vars(finding).items() if key != "identity"}


def render_gitlab(outcome: Outcome) -> str:
    issues = [
        {
            "description": _description(outcome, finding, level),
            "check_name": finding.rule,
            "fingerprint": identity,
            "severity": GITLAB_SEVERITIES[level],
            "location": {"path": inert(_path(finding)), "lines": {"begin": finding.line or 1}},
        }
        for finding, identity, level in _with_identities(outcome)
    ]
    return as_json(issues)


def render_sarif(outcome: Outcome) -> str:
    """It has the properties that GitHub's code scanning requires."""
    reported = list(_with_identities(outcome))
    kinds = {finding.rule: finding.kind for finding, _, _ in reported}
    rules = [_sarif_rule(name, kind) for name, kind in kinds.items()]
    run: dict[str, object] = {
        "tool": {"driver": {"name": "commit-guard", "version": __version__, "rules": rules}},
        "results": [_sarif_result(outcome, *each) for each in reported[:MOST_RESULTS]],
        "properties": {name: getattr(outcome, name) for name in COUNTS},
    }
    if len(reported) > MOST_RESULTS:
        text = f"{len(reported) - MOST_RESULTS:,} more results are left out. JSON has them all."
        notice = {"level": "warning", "message": {"text": text}}
        run["invocations"] = [{"executionSuccessful": True, "toolExecutionNotifications": [notice]}]
    return as_json({"$schema": SARIF_SCHEMA, "version": "2.1.0", "runs": [run]})


def _sarif_rule(name: str, kind: str) -> dict[str, object]:
    what, advice = KINDS.get(kind, OTHER_KIND)
    security = {"tags": ["security"], "security-severity": "8.0"}
    return {
        "id": name,
        "shortDescription": {"text": f"{what}: {name}".translate(LITERALS)},
        "fullDescription": {"text": f"{what} was added."},
        "help": {"text": advice},
        "properties": security if kind == SECRET else {},
    }


def _sarif_result(
    outcome: Outcome, finding: Finding, identity: str, level: str
) -> dict[str, object]:
    location = {
        "artifactLocation": {"uri": quote(_path(finding), errors="surrogateescape")},
        "region": {"startLine": finding.line or 1, "endLine": finding.end_line or 1},
    }
    return {
        "ruleId": finding.rule,
        "level": level,
        "message": {"text": _description(outcome, finding, level).translate(LITERALS)},
        "locations": [{"physicalLocation": location}],
        # Code scanning reads only the second. Left out, it would hash the line, secret and all.
        "partialFingerprints": {"commitGuard/v1": identity, "primaryLocationLineHash": identity},
        "properties": {"commit": finding.commit} if finding.commit else {},
    }


def _description(outcome: Outcome, finding: Finding, level: str) -> str:
    """A service shows each result alone, so each refusal has the policy's help."""
    lines = explanation(finding)
    if outcome.help and level == "error":
        lines.append(render_help(outcome.help))
    return "\n".join(lines)


def _path(finding: Finding) -> str:
    """Services drop a finding that has no file, so a message or an author gets a name like one."""
    return finding.path or str(finding.part).replace(" ", "-")


def _with_identities(outcome: Outcome) -> Iterator[tuple[Finding, str, str]]:
    """Each finding, warning and new exemption, with an id that survives a rebase, and its level."""
    seen: Counter[str] = Counter()
    levels = {
        "error": outcome.findings,
        "warning": outcome.warnings,
        "note": outcome.allow_comments,
    }
    for level, findings in levels.items():
        for finding in findings:
            key = ascii((finding.rule, _path(finding), finding.fingerprint or finding.excerpt))
            seen[key] += 1
            yield finding, hashlib.sha256(f"{key}{seen[key]}".encode()).hexdigest()[:32], level
