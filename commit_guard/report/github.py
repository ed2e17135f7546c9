"""GitHub Actions: annotations, which are commands in the job's log, and the job summary."""

from collections.abc import Sequence

from commit_guard.core.finding import Finding, Outcome
from commit_guard.report.text import (
    MOST_SHOWN,
    count,
    explanation,
    inert,
    render_findings,
    render_help,
    summary,
)

MESSAGE_ESCAPES = str.maketrans({"%": "%25", "\r": "%0D", "\n": "%0A"})
PROPERTY_ESCAPES = MESSAGE_ESCAPES | str.maketrans({":": "%3A", ",": "%2C"})
HTML_ESCAPES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "[": "&#91;"})
# GitHub drops a summary of more than 1 MiB. An escaped character takes up to five bytes.
MOST_BLOCK_CHARACTERS = 50_000
# Of each level, for one step. Further ones are only lines of the log.
MOST_ANNOTATIONS = 10


def render(outcome: Outcome) -> str:
    lines = []
    for level, findings in (
        ("error", outcome.findings),
        ("warning", outcome.allow_comments + outcome.warnings),
    ):
        lines += [_annotation(level, finding) for finding in findings[:MOST_SHOWN]]
        if len(findings) > MOST_SHOWN:
            unshown = len(findings) - MOST_SHOWN
            lines.append(f"... and {unshown:,} more. Use --format json to see them all.")
        if len(findings) > MOST_ANNOTATIONS:
            lines.append(f"GitHub marks only {MOST_ANNOTATIONS} {level}s. See the job's summary.")
    if outcome.findings and outcome.help:
        lines.append(render_help(outcome.help))
    return "\n".join([*lines, summary(outcome)])


def _annotation(level: str, finding: Finding) -> str:
    properties: dict[str, object] = {}
    if finding.path:
        properties = {"file": finding.path, "line": finding.line, "endLine": finding.end_line}
    properties["title"] = f"commit-guard: {finding.rule}"
    listed = ",".join(
        f"{name}={inert(str(value)).translate(PROPERTY_ESCAPES)}"
        for name, value in properties.items()
        if value is not None
    )
    return f"::{level} {listed}::" + "\n".join(explanation(finding)).translate(MESSAGE_ESCAPES)


def job_summary(outcome: Outcome, notes: Sequence[str]) -> str:
    """Markdown, in which all text that came from a branch is preformatted."""
    blocks = [f"### {summary(outcome)}", _preformatted("\n".join(map(inert, notes)))]
    if outcome.findings:
        blocks.append(_preformatted(render_findings(outcome.findings)))
        if outcome.help:
            blocks.append(_preformatted(render_help(outcome.help)))
    asides = {"warning": outcome.warnings, "new exemption": outcome.allow_comments}
    for noun, findings in asides.items():
        if findings:
            blocks.append(f"#### {count(len(findings), noun)}")
            blocks.append(_preformatted(render_findings(findings)))
    return "\n\n".join(blocks) + "\n\n"


def _preformatted(text: str) -> str:
    if len(text) > MOST_BLOCK_CHARACTERS:
        text = text[:MOST_BLOCK_CHARACTERS] + "\n... The job's log has the rest."
    return f"<pre>\n{text.translate(HTML_ESCAPES)}\n</pre>"
