"""What the commands print, and their options for it."""

from __future__ import annotations

import os
import sys

from commit_guard.agents.markers import run_by_agent
from commit_guard.cli import CLEAN, FINDINGS
from commit_guard.report import text
from commit_guard.report.printing import print_document

TYPE_CHECKING = False
if TYPE_CHECKING:
    from argparse import ArgumentParser
    from typing import TextIO

    from commit_guard.core.finding import Outcome

FORMATS = ("text", "json", "sarif", "github", "gitlab")


def add_format_option(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=FORMATS, default="text", help="default: text")


def add_config_option(parser: ArgumentParser) -> None:
    parser.add_argument("--config", metavar="FILE", help="a policy that overrides the repository's")


def print_lines(lines: list[str], stream: TextIO | None = None) -> None:
    for line in lines:
        print(text.inert(line), file=stream, flush=True)


def finish(outcome: Outcome, format_name: str = "text", *, with_comments: bool = False) -> int:
    """Print the report, and return the exit status."""
    colour = text.wants_colour(sys.stdout)
    report = render(outcome, format_name, colour=colour, with_comments=with_comments)
    # A clean report has only counts, and masking it would build a second keyword search.
    if format_name == "text" and outcome.everything():
        print(report)
    else:
        print_document(report)
    return FINDINGS if outcome.findings else CLEAN


def render(
    outcome: Outcome, format_name: str, *, colour: bool = False, with_comments: bool = False
) -> str:
    """`with_comments` lists new allow comments in a text report, as all the others do."""
    if format_name == "text":
        comments = ""
        if with_comments and outcome.allow_comments:
            heading = f"For review, {text.count(len(outcome.allow_comments), 'new exemption')}:"
            comments = f"{heading}\n\n{text.render_findings(outcome.allow_comments)}\n\n"
        for_agent = bool(outcome.reported()) and run_by_agent()
        return comments + text.render(outcome, for_agent=for_agent, colour=colour)
    from commit_guard.report import documents, github

    renderers = {
        "json": documents.render_json,
        "sarif": documents.render_sarif,
        "gitlab": documents.render_gitlab,
        "github": github.render,
    }
    return renderers[format_name](outcome)


def finish_commit(outcome: Outcome, format_name: str = "text") -> int:
    """Report on a commit that is about to be made. Warnings are logged, and a hook's refusals."""
    is_hook = bool(os.environ.get("PRE_COMMIT"))
    if outcome.warnings or (is_hook and outcome.findings):
        from commit_guard.core.paths import work_tree_around
        from commit_guard.report.log import log_outcome, log_warnings

        if is_hook:
            log_outcome("pre-commit", work_tree_around("."), outcome)
        else:
            log_warnings("check", work_tree_around("."), outcome.warnings)
    return finish(outcome, format_name)
