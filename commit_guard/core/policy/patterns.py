"""Users' regular expressions: Python's syntax, with what Go's and POSIX's add to it.

The `regex` library reads nearly all of that, and can stop a pattern that takes exponential time.
Importing it takes longer than a Python start, so that waits until a pattern has to run.
"""

from __future__ import annotations

import re

from commit_guard.core.errors import GuardError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from regex import Match

# For one pattern on one piece of text.
PATTERN_SECONDS = 10.0

_TOKEN = (
    r"(?s)\\Q(?P<quoted>.*?)(?:\\E|\Z)"
    r"|\\x\{(?P<code>[0-9A-Fa-f]{2})\}"
    r"|\\[pPN]\{[^}]*\}|\\.|\{\d*,?\d*\}"
    r"|(?P<brace>\{)"
)
_CLASS_OUTSIDE_A_SET = (
    r"(?s)\\.|(\[:(?:alnum|alpha|ascii|blank|cntrl|digit|graph|lower|print|punct|space|upper|word"
    r"|xdigit):\])|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]"
)
# With one of these, `re` would misread a pattern, or warn of it.
_ONLY_FOR_REGEX = ("[:", "[[", "&&", "||", "~~", "--")


def checked_pattern(pattern: str, label: str, *, for_bytes: bool = False) -> str:
    """The pattern as the functions below take it. `label` is what an error calls it."""
    if r"\Q" in pattern or "{" in pattern:
        pattern = re.sub(_TOKEN, _translated, pattern)
    if "[:" in pattern:
        for name in filter(None, re.findall(_CLASS_OUTSIDE_A_SET, pattern)):
            raise GuardError(f"{label} is not valid: write [{name}], not {name}")
    try:
        group_count(pattern.encode() if for_bytes else pattern)
    except ValueError as error:
        raise GuardError(f"{label} is not valid: {error}") from None
    return pattern


def _translated(token: re.Match[str]) -> str:
    if token["quoted"] is not None:
        return re.escape(token["quoted"])
    if token["code"]:
        return rf"\x{token['code']}"
    if token["brace"]:
        return r"\{"  # to `regex`, a plain {e} or {s} would ask for an inexact match
    return token[0]


def group_count(pattern: str | bytes) -> int:
    """Raises ValueError if the pattern is not valid."""
    if not any(sign in str(pattern) for sign in _ONLY_FOR_REGEX):
        try:
            return re.compile(pattern).groups
        except (re.error, OverflowError):
            pass  # it may have Go's syntax
    import regex

    try:
        return regex.compile(pattern).groups  # type: ignore[type-var]
    except (regex.error, OverflowError) as error:
        raise ValueError(str(error)) from None


def matches(pattern: str, text: str, label: str, *, ignore_case: bool = False) -> bool:
    """Whether the pattern is found in the text. `label` is what an error calls the pattern."""
    import regex

    flags = regex.IGNORECASE if ignore_case else 0
    try:
        return bool(regex.search(pattern, text, flags, timeout=PATTERN_SECONDS))
    except TimeoutError:
        raise _too_slow(label) from None


def all_matches(pattern: str, data: bytes, label: str) -> list[Match[bytes]]:
    import regex

    try:
        return list(regex.finditer(pattern.encode(), data, timeout=PATTERN_SECONDS))
    except TimeoutError:
        raise _too_slow(label) from None


def _too_slow(label: str) -> GuardError:
    return GuardError(
        f"{label} ran for more than {PATTERN_SECONDS:g} seconds on one piece of text."
        " Simplify it: a repetition inside a repetition, as in (a+)+, is the usual cause."
    )
