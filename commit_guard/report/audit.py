"""An audit as text and as JSON, and the summary that `check --all` starts with."""

import os
from collections import Counter
from collections.abc import Sequence
from heapq import nsmallest

from commit_guard.core.finding import ATTRIBUTION, SECRET, Finding
from commit_guard.report.commands import our_command
from commit_guard.report.documents import as_json
from commit_guard.report.text import BOLD, BOLD_RED, PLAIN, count, inert, short_name
from commit_guard.report.worklist import Audit, AuditedRepository, AuditedSecret, Copies, State

MOST_UNREAD = 5
MOST_REFS = 3


def render_json(audit: Audit) -> str:
    errors = [{"path": path, "error": cause} for path, cause in audit.errors.items()]
    return as_json(vars(audit) | {"errors": errors})


def render_text(audit: Audit, *, for_agent: bool = False, colour: bool = False) -> str:
    names, blocks, closed = short_names(audit), [], []
    for copies in audit.values():
        secret = copies[0][1]
        if secret.state == State.OPEN:
            blocks.append(_block(copies, names, colour))
        elif secret.state == State.REVOKED or secret.in_use:  # the rest are only counted
            fields = [secret.state, secret.fingerprint, secret.rule, _place(*copies[0], names)]
            closed.append(inert("  ".join([*fields, f"({secret.reason})", *_marks(secret)])))
    unread = [_unread(clone, names[clone.path]) for clone in audit.repositories if clone.not_read]
    if blocks and not for_agent:
        blocks.append(
            f"Once a secret is dead: {our_command()} audit --revoked FINGERPRINT --reason TEXT\n"
            f"A false alarm? In its clone: {our_command()} allow FINGERPRINT"
        )
    parts = [*blocks, "\n".join(closed), *unread, summary(audit)]
    return "\n\n".join(filter(None, parts))


def _block(copies: Copies, names: dict[str, str], colour: bool) -> str:
    worst = copies[0][1]
    rule, fingerprint = inert(worst.rule), worst.fingerprint
    if colour:
        rule, fingerprint = f"{BOLD_RED}{rule}{PLAIN}", f"{BOLD}{fingerprint}{PLAIN}"
    lines = [worst.excerpt]
    for clone, secret in copies:
        first, place = secret.first, _place(clone, secret, names)
        commit = f" (commit {first.commit[:12]})" if first.commit else ""
        lines.append(f"{place}, added by {first.author} on {first.date[:10]}{commit}")
        lines.append(f"  {_whereabouts(secret)}")
    lines.append(worst.remedy)
    return "\n    ".join(["  ".join([fingerprint, rule, *_marks(worst)]), *map(inert, lines)])


def _unread(clone: AuditedRepository, name: str) -> str:
    heading = f"In {name}, {count(len(clone.not_read), 'file')} could not be read, such as:"
    return "\n    ".join(map(inert, [heading, *clone.not_read[:MOST_UNREAD]]))


def _marks(secret: AuditedSecret) -> list[str]:
    marks = ["STILL IN USE"] if secret.in_use else []
    if secret.also_in:
        marks.append(f"shared by {len(secret.also_in) + 1} repositories")
    return marks


def _place(clone: AuditedRepository, secret: AuditedSecret, names: dict[str, str]) -> str:
    return f"{names[clone.path]}: {secret.first.place}" if len(names) > 1 else secret.first.place


def _whereabouts(secret: AuditedSecret) -> str:
    pushed = "Pushed." if secret.pushed else "Not pushed."
    tree = f"In the tree at {secret.place_in_tree}." if secret.in_tree else "Only in history."
    return f"{pushed} {tree} Held by {some_refs(secret.refs) or 'no branch or tag'}."


def some_refs(refs: Sequence[str]) -> str:
    """A few refs by name. Branches come first, and those with short names, such as main."""
    first = nsmallest(MOST_REFS, refs, key=lambda ref: (ref.startswith("refs/tags/"), len(ref)))
    named = ", ".join(map(short_name, first))
    return named + (f" and {len(refs) - MOST_REFS:,} more" if len(refs) > MOST_REFS else "")


def short_names(audit: Audit) -> dict[str, str]:
    """Each clone's path, less the folders that all of them start with."""
    paths = [clone.path for clone in audit.repositories]
    try:
        shared = os.path.commonpath([os.path.dirname(path) for path in paths])
    except ValueError:  # there is none, or they are on different drives
        shared = ""
    return {path: path.removeprefix(shared).lstrip(os.sep) for path in paths}


def summary(audit: Audit) -> str:
    still_open = audit.count()
    found = count(still_open, "open secret") if still_open else "no open secret"
    states = {state: audit.count(state) for state in (State.REVOKED, State.ALLOWED)}
    if closed := [f"{number:,} {state}" for state, number in states.items() if number]:
        found += f" ({', '.join(closed)})"
    commits = count(sum(clone.commits for clone in audit.repositories), "commit")
    line = f"commit-guard: {found} in {commits} of {count(len(audit.repositories), 'clone')}."
    if credits := sum(clone.ai_credits for clone in audit.repositories):
        line += f" Old AI credit: {count(credits, 'commit')}."
    if audit.errors:
        line += f" It is incomplete: {count(len(audit.errors), 'path')} could not be read."
    return line


def history_summary(findings: Sequence[Finding], in_tree: int, *, for_agent: bool) -> str:
    """`in_tree` is the number of the secrets that HEAD still holds."""
    lines = [f"History holds {tally(findings)}."]
    if any(finding.kind == SECRET for finding in findings):
        lines.append(
            f"The tree still has {in_tree:,}. `{our_command()} audit` lists what to revoke."
        )
    if not for_agent:
        lines.append(f"`{our_command()} baseline` records what was pushed, and rewrites nothing.")
    return "\n".join(lines)


def tally(findings: Sequence[Finding]) -> str:
    """Such as "3 secrets (2 github-token, 1 password) and 340 AI credits". A value counts once."""
    secrets = {f.identity: f.rule for f in findings if f.kind == SECRET}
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
