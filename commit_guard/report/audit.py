"""The summary that an audit starts with."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence

from commit_guard.core.finding import ATTRIBUTION, SECRET, Finding
from commit_guard.report.commands import our_command
from commit_guard.report.text import count, inert

MOST_ROWS = 10


def audit_summary(findings: Sequence[Finding], in_tree: Collection[str], *, for_agent: bool) -> str:
    """`in_tree` has the fingerprints of the values that HEAD still holds."""
    secrets = [finding for finding in findings if finding.fingerprint]
    still_there = sum(finding.fingerprint in in_tree for finding in secrets)
    blocks = [
        f"History holds {count(len(findings), 'finding')}.",
        _table("By rule", Counter(finding.rule for finding in findings)),
        _table("By path", Counter(finding.path or f"({finding.part})" for finding in findings)),
    ]
    if secrets:
        blocks[0] += f" Of its {count(len(secrets), 'secret')}, the tree still has {still_there:,}."
    if not for_agent:
        blocks.append(
            "Revoke the secrets that are real. There is no need to rewrite history:"
            f" `{our_command()} baseline` records the rest as known."
        )
    return "\n\n".join(blocks)


def tally(findings: Sequence[Finding]) -> str:
    """Such as "3 secrets (2 github-token, 1 password) and 340 AI credits". A value counts once."""
    secrets = {f.fingerprint or f.excerpt: f.rule for f in findings if f.kind == SECRET}
    credits = sum(finding.kind == ATTRIBUTION for finding in findings)
    others = sum(finding.kind not in (SECRET, ATTRIBUTION) for finding in findings)
    parts = []
    if secrets:
        rules = Counter(secrets.values()).most_common()
        names = ", ".join(f"{number:,} {inert(rule)}" for rule, number in rules)
        parts.append(f"{count(len(secrets), 'secret')} ({names})")
    if credits:
        parts.append(count(credits, "AI credit"))
    if others:
        parts.append(count(others, "other finding"))
    return " and ".join(parts) or "no finding"


def _table(heading: str, counts: Counter[str]) -> str:
    rows = [inert(f"{number:7,}  {name}") for name, number in counts.most_common(MOST_ROWS)]
    if len(counts) > MOST_ROWS:
        rows.append(f"{'':7}  and {len(counts) - MOST_ROWS:,} more")
    return "\n".join([heading, *rows])
