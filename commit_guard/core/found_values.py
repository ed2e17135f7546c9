"""The values that the checks have found, so that none is shown where nothing marks it as a secret.

They are kept only inside `with FoundValues()`: for one run of the checks, or for a whole command.
"""

from __future__ import annotations

from contextvars import ContextVar

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from commit_guard.core.finding import Finding

STARS = "*" * 12  # always as many, so that the length stays hidden too
SHORTEST_VALUE = 6
# Masking a short word, such as `postgres`, would hide the paths in a report and give the word away.
SHORTEST_WORD = 12

# The outermost FoundValues of each thread.
_current: ContextVar[FoundValues | None] = ContextVar("found_values", default=None)


class FoundValues:
    """Inside another, it shares that one's values."""

    def __init__(self) -> None:
        outer = _current.get()
        # By their first characters, so that masking takes no longer with many values.
        self._by_start: dict[str, set[str]] = outer._by_start if outer else {}

    def __enter__(self) -> FoundValues:
        if _current.get() is None:
            _current.set(self)
        return self

    def __exit__(self, *error: object) -> None:
        if _current.get() is self:
            _current.set(None)

    def values(self) -> list[str]:
        return [value for values in self._by_start.values() for value in values]

    def add(self, values: Iterable[str]) -> None:
        for value in values:
            if len(value) >= (SHORTEST_WORD if value.isalpha() else SHORTEST_VALUE):
                self._by_start.setdefault(value[:SHORTEST_VALUE], set()).add(value)

    def mask(self, text: str) -> str:
        if not self._by_start:
            return text
        starts = {text[at : at + SHORTEST_VALUE] for at in range(len(text))}
        values = [value for start in starts for value in self._by_start.get(start, ())]
        for value in sorted(values, key=len, reverse=True):
            text = text.replace(value, STARS)
        return text

    def mask_findings(self, findings: Iterable[Finding]) -> None:
        masked: dict[str, str] = {}
        for finding in findings:
            for field in ("path", "part", "excerpt", "remedy"):
                if text := getattr(finding, field):
                    if text not in masked:
                        masked[text] = self.mask(text)
                    setattr(finding, field, masked[text])


def remember(*spellings: bytes) -> None:
    """A value of several lines is remembered line by line, but for its markers."""
    if current := _current.get():
        lines = b"\n".join(spellings).decode(errors="replace").split("\n")
        current.add(line.strip() for line in lines if "PRIVATE KEY" not in line)


def mask(text: str) -> str:
    current = _current.get()
    return current.mask(text) if current else text
