"""Turning the secrets in a hunk into Findings: only new ones, masked, and marked if allowed."""

from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from hashlib import sha256
from itertools import accumulate

from commit_guard.checks.secrets.engine import GUESSING_RULES, Scan, engine_for
from commit_guard.checks.secrets.finders import private_keys, wrapping
from commit_guard.checks.secrets.reporting import comments
from commit_guard.checks.secrets.reporting.allow_patterns import (
    is_allowed_by_pattern,
    is_path_allowed,
)
from commit_guard.checks.secrets.reporting.baseline import Baseline
from commit_guard.checks.secrets.reporting.masking import excerpt
from commit_guard.checks.secrets.reporting.old_values import OldValues
from commit_guard.checks.secrets.text import Secret, Text, compiled
from commit_guard.core import found_values
from commit_guard.core.change import ADDED, Base, Change, File, Hunk
from commit_guard.core.finding import ALLOW_COMMENT, KNOWN_SECRET, SECRET, Finding
from commit_guard.core.policy import BASELINE_FILE, KNOWN_FINDINGS_FILE, Policy

FINGERPRINT_LENGTH = 20
_BASELINE_ENTRY = rb"(?:files/|tag/)?[0-9a-f]{20,64}  "


def fingerprint(value: bytes) -> str:
    return sha256(value).hexdigest()[:FINGERPRINT_LENGTH]


class Reporter:
    def __init__(self, policy: Policy) -> None:
        self._policy = policy
        self.old_values = OldValues()

    def in_file(
        self, change: Change, file: File | None, hunk: Hunk, scan: Scan
    ) -> Iterator[Finding]:
        lines, path = _Lines(hunk.line, scan.text), hunk.path
        allowed_lines = set()
        for place, is_next_line in comments.find(scan.text, scan.comment_places):
            line = lines.at(place)
            allowed_lines.add(line + 1 if is_next_line else line)
            if hunk.adds(line, line + is_next_line):  # an old comment may allow a new line
                yield Finding(ALLOW_COMMENT, "allow-comment", path=path, line=line)
        removed = hunk.removed.replace(b"\0", b"") if scan.secrets else b""
        for secret in scan.secrets:
            first, last = lines.at(secret.start), lines.at(secret.end - 1)
            if not hunk.adds(first, last) or _was_there(hunk, removed, scan.text, secret, first):
                continue
            remedy = _remedy(secret, _or_ignore(change, file, path))
            finding = self._finding(scan.text, secret, first, last, remedy)
            finding.path = path
            has_comment = not allowed_lines.isdisjoint((first, last))
            finding.allowed_by = self._exemption(hunk.path, scan.text, secret, has_comment)
            self.old_values.add(
                change.base, file, finding, scan.text.data[secret.start : secret.end], secret.value
            )
            yield finding

    def in_message(self, name: str, scan: Scan, base: Base | None = None) -> Iterator[Finding]:
        lines = _Lines(1, scan.text)
        for secret in scan.secrets:
            first, last = lines.at(secret.start), lines.at(secret.end - 1)
            finding = self._finding(scan.text, secret, first, last, "Commit again without it.")
            finding.part = name
            if secret.rule == KNOWN_SECRET:
                finding.remedy = f"{secret.advice} {finding.remedy}"
                self.old_values.add(base, None, finding, secret.value)
            if is_allowed_by_pattern(self._policy, "", scan.text, secret):
                finding.allowed_by = "pattern"
            yield finding

    def key_store(self, change: Change, file: File | None, hunk: Hunk) -> Finding:
        path = hunk.path
        finding = Finding(
            SECRET,
            "key-store",
            path=path,
            line=hunk.added[0].start,
            excerpt="(a binary file of private keys)",
            remedy=f"Load it from outside the repository{_or_ignore(change, file, path, 'and')}.",
            fingerprint=fingerprint(hunk.text),
        )
        if is_path_allowed(self._policy, finding.rule, path):
            finding.allowed_by = "pattern"
        self.old_values.add(change.base, file, finding)
        return finding

    def _finding(self, text: Text, secret: Secret, first: int, last: int, remedy: str) -> Finding:
        found_values.remember(secret.value, text.data[secret.start : secret.end])
        finding = Finding(
            SECRET,
            secret.rule,
            line=first,
            end_line=last,
            excerpt=excerpt(text, secret),
            remedy=remedy,
            fingerprint=fingerprint(secret.value),
            revocation=secret.advice,
        )
        if secret.rule == KNOWN_SECRET:
            names = {each.name for each in self._policy.known_values if each.value == secret.value}
            finding.variables = sorted(names)
            finding.revocation = _kind_of_token(secret.value)
            finding.remedy = f"{remedy} {finding.revocation}".strip()
        return finding

    def _exemption(self, path: str, text: Text, secret: Secret, has_comment: bool) -> str | None:
        if has_comment and self._policy.allow["comments"]:
            return "comment"
        if path == KNOWN_FINDINGS_FILE and _is_in_a_baseline_entry(text, secret):
            return "baseline"  # its hashes stand beside words such as "password"
        if self._baseline and self._baseline.lists(path, text, secret):
            return "baseline"
        if is_allowed_by_pattern(self._policy, path, text, secret):
            return "pattern"
        return None

    @cached_property
    def _baseline(self) -> Baseline | None:
        content = self._policy.read(BASELINE_FILE)
        return Baseline(content) if content else None


class _Lines:
    def __init__(self, first: int, text: Text) -> None:
        self._first = first
        self._ends = list(accumulate(len(line) + 1 for line in text.data.split(b"\n")))

    def at(self, place: int) -> int:
        return self._first + bisect_left(self._ends, place + 1)


def _kind_of_token(value: bytes) -> str:
    """Which provider's token a known value is, if any, and where to revoke it."""
    for secret in engine_for(None).secrets(Text(value, "")):
        if secret.rule not in GUESSING_RULES:
            return f"Its form is that of {secret.rule}. {secret.advice}".strip()
    return ""


def _is_in_a_baseline_entry(text: Text, secret: Secret) -> bool:
    line = text.before(secret.start, 4000) + text.after(secret.start, 4000)
    return secret.rule in GUESSING_RULES and bool(compiled(_BASELINE_ENTRY).match(line))


def _or_ignore(change: Change, file: File | None, path: str, joiner: str = "or") -> str:
    """Ignoring a file helps only while git does not track it."""
    is_tracked = change.commit is not None or (file is not None and file.status != ADDED)
    return "" if is_tracked else f", {joiner} keep {path} out of git (.gitignore)"


def _remedy(secret: Secret, or_ignore: str) -> str:
    if secret.rule == wrapping.TOO_DEEP:
        return (
            f"This has more than {wrapping.MOST_LAYERS} layers of encoding, so it was not checked."
            f" Store it with fewer{or_ignore}."
        )
    if secret.rule == KNOWN_SECRET:
        return secret.advice
    if secret.rule == private_keys.RULE:
        return f"Read it from a file outside the repository{or_ignore}. {secret.advice}"
    place = "The place for the value is an ignored .env file."
    return f"Read it from the environment{or_ignore}. {place} {secret.advice}".strip()


def _was_there(hunk: Hunk, removed: bytes, text: Text, secret: Secret, first: int) -> bool:
    """Whether each added line of the secret only replaces itself, as when it is re-indented."""
    pieces = text.data[secret.start : secret.end].split(b"\n")
    return bool(removed) and all(
        _holds_whole(removed, piece.strip())
        for line, piece in enumerate(pieces, first)
        if piece.strip() and hunk.adds(line, line)
    )


def _holds_whole(text: bytes, piece: bytes) -> bool:
    place = -1
    while (place := text.find(piece, place + 1)) >= 0:
        end = place + len(piece)
        follows_escape = text[place - 2 : place - 1] in (b"\\", b"%")
        starts_word = follows_escape or not text[place - 1 : place].isalnum()
        if starts_word and not text[end : end + 1].isalnum():
            return True
    return False
