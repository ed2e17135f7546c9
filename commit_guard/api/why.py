"""Explaining what the secret check does with each value of a file."""

import os
from dataclasses import dataclass
from pathlib import Path

from commit_guard.api import trust
from commit_guard.api.scanning import outcome_of_files
from commit_guard.checks.secrets.engine import engine_for
from commit_guard.checks.secrets.text import Text
from commit_guard.checks.secrets.why import Decision, decisions
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import SECRET, Finding
from commit_guard.core.paths import relative_path
from commit_guard.core.policy import folder_around

REPORTED, ALLOWED, DROPPED = "reported", "allowed", "dropped"


@dataclass
class Explanation:
    """`result` is what `scan` does with the value. It never holds any of the file's text."""

    line: int
    column: int
    result: str
    rule: str
    form: str
    cause: str
    reason: str


def why(path: str, config: str | None = None, only_line: int | None = None) -> list[Explanation]:
    if not os.path.isfile(path):
        raise GuardError(f"--why needs a file, and {path} is not one.")
    top = folder_around(".").top
    policy = trust.for_person(top, config)
    outcome = outcome_of_files(top, [path], policy)
    findings = [each for each in outcome.reported() + outcome.allowed if each.kind == SECRET]
    raw = Path(path).read_bytes().lstrip(b"\xef\xbb\xbf\xff\xfe")
    text = Text(raw.replace(b"\0", b""), relative_path(path, top), raw)
    if only_line is not None and not 1 <= only_line <= text.data.count(b"\n") + 1:
        raise GuardError(f"--why needs a line of the file, and {path} has no line {only_line}.")
    explanations = []
    line, done = 1, 0
    for decision in decisions(engine_for(policy), text):
        line += text.data.count(b"\n", done, decision.place)
        done = decision.place
        column = done - text.data.rfind(b"\n", 0, done)
        explanations.append(_explanation(line, column, decision, findings))
    # Those that are left lie in an archive's members or in a binary file.
    for finding in findings:
        decision = Decision(0, True, "format", "It lies in a packed or binary file.", finding.rule)
        explanations.append(_explanation(finding.line or 1, 1, decision, [finding]))
    return [each for each in explanations if only_line in (None, each.line)]


def _explanation(
    line: int, column: int, decision: Decision, findings: list[Finding]
) -> Explanation:
    """Takes the decision's finding out of `findings`."""
    told = Explanation(
        line, column, DROPPED, decision.rule, decision.form, decision.cause, decision.reason
    )
    if not decision.is_secret:
        return told
    same = [each for each in findings if ((each.line or 1), each.rule) == (line, decision.rule)]
    if not same:
        told.cause = "policy"
        told.reason = "The policy turns this rule off, or git filters the file before storing it."
        return told
    findings.remove(same[0])
    told.result = ALLOWED if same[0].allowed_by else REPORTED
    if same[0].allowed_by:
        told.reason += f" It is allowed by: {same[0].allowed_by}."
    return told
