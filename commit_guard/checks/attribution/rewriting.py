"""Taking AI credit out of a message, or turning it into a disclosure, and keeping the rest."""

import re
from collections.abc import Container

from commit_guard.checks import run_checks
from commit_guard.checks.attribution.disclosure import disclosure_trailer, with_disclosure
from commit_guard.checks.attribution.lines import Credit, credits_in
from commit_guard.core.change import Change
from commit_guard.core.finding import ATTRIBUTION, Finding
from commit_guard.core.policy import Policy

# Agents often type \n inside double quotes, where it stays two characters.
TYPED_BREAKS = re.compile(r"((?:\\n|\r)+)")
CREDIT_AFTER_PROSE = re.compile(r"🤖|:robot:|co-authored-by", re.IGNORECASE)
# What follows a credit's own sentence or clause, if it is three words or more.
PROSE_AFTER_CREDIT = re.compile(r"(?:[.,;]| [-\u2013\u2014]) +((?:[^\W\d][\w'-]*,? +){2}\S[^>]*)$")
NEXT_PERSON = re.compile(r"(?<=>)\s*(?:[,;&]|and\b)?\s*")


def rewrite_credit(message: str, policy: Policy, rules: Container[str] | None = None) -> str:
    """The message without the credit that the policy refuses, or only that of `rules`.

    Where the policy wants disclosure, a trailer names each tool instead. A message that was
    nothing but credit becomes blank.
    """
    found = [it for it in _findings(message, policy) if rules is None or it.rule in rules]
    spans = {(it.line - 1, it.end_line) for it in found if it.line and it.end_line}
    if not spans:
        return message
    lines = message.split("\n")
    removed: list[Credit] = []
    for start, end in sorted(spans, reverse=True):
        # Git reads an indented line as more of the trailer above it.
        line = " ".join(lines[start:end])
        removed[:0] = _refused_credits(line, policy)
        rest = _without_credit(line, policy)
        lines[start:end] = [rest] if rest else []
        _drop_doubled_blank(lines, start)
    cleaned = "\n".join(lines).rstrip() + "\n"
    if cleaned.strip() and disclosure_trailer(policy):
        return with_disclosure(cleaned, removed, policy)
    return cleaned


def _findings(text: str, policy: Policy) -> list[Finding]:
    outcome = run_checks([Change(message=text)], policy)
    return [finding for finding in outcome.reported() if finding.kind == ATTRIBUTION]


def _refused_credits(line: str, policy: Policy) -> list[Credit]:
    return [credit for credit in credits_in(line) if _findings(credit.text, policy)]


def _without_credit(line: str, policy: Policy) -> str:
    pieces = TYPED_BREAKS.split(line)
    kept = ""
    for separator, piece in zip(["", *pieces[1::2]], pieces[::2], strict=True):
        rest = _human_part(piece, policy) if _findings(piece, policy) else piece
        if rest:
            kept += separator + rest if kept else rest
    # A line that is a credit only in its context has no part to keep.
    if kept == line.rstrip("\r") or _findings(kept, policy):
        return ""
    return kept


def _human_part(text: str, policy: Policy) -> str:
    """The prose before or after a credit, or the people who share its trailer."""
    credit = CREDIT_AFTER_PROSE.search(text)
    if credit and re.search(r"[^\W\d_]", prose := text[: credit.start()]):
        rest = _human_part(text[credit.start() :], policy)
        return prose + rest if rest else prose.rstrip(" \t-([")
    if after := PROSE_AFTER_CREDIT.search(text):
        before, prose = text[: after.start()], after[1]
        if _findings(before, policy) and not _findings(prose, policy):
            return " ".join([_human_part(before, policy), prose]).lstrip()
    key, _, names = text.partition(":")
    people = [
        person.strip()
        for person in NEXT_PERSON.split(names)
        if person.endswith(">") and not _findings(f"{key}: {person}", policy)
    ]
    return f"{key}: {', '.join(people)}" if people else ""


def _drop_doubled_blank(lines: list[str], at: int) -> None:
    follows_blank = at == 0 or not lines[at - 1].strip()
    if follows_blank and at < len(lines) and not lines[at].strip():
        del lines[at]
