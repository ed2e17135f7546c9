"""Telling the secrets that a change only moves or copies from those that it brings in."""

from collections.abc import Callable, Iterable

from commit_guard.core.change import Base, File, Hunk
from commit_guard.core.finding import Finding

ALREADY_COMMITTED = "already committed"
SEARCHED_BYTES = 48


class OldValues:
    """Findings are gathered first, so that each base is searched once."""

    def __init__(self) -> None:
        self._by_base: dict[Base, list[tuple[Finding, File | None, set[bytes]]]] = {}

    def add(
        self, base: Base | None, file: File | None, finding: Finding, *spellings: bytes
    ) -> None:
        if base:
            texts = {searchable_part(spelling) for spelling in spellings}
            self._by_base.setdefault(base, []).append((finding, file, texts - {b""}))

    def mark(self, fingerprints_in: Callable[[Iterable[File | Hunk]], set[str | None]]) -> None:
        """The base's text must be a secret there too, and not just the same word."""
        for base, entries in self._by_base.items():
            blocking = [entry for entry in entries if not entry[0].allowed_by]
            if not blocking:
                continue
            texts = {text for _, _, each in blocking for text in each}
            files = [file for _, file, _ in blocking if file]
            held = fingerprints_in(base.files_that_may_hold(texts, files))
            for finding, _, _ in blocking:
                if finding.fingerprint in held:
                    finding.allowed_by = ALREADY_COMMITTED


def searchable_part(spelling: bytes) -> bytes:
    """The middle of its longest word, which survives another indent, quoting or line ending."""
    words = spelling.replace(b"\\n", b" ").replace(b"\0", b" ").split()
    word = max(words, key=len, default=b"")
    start = max(0, (len(word) - SEARCHED_BYTES) // 2)
    return word[start : start + SEARCHED_BYTES]
