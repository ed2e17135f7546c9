"""Users' regular expressions: Python's syntax, with what Go's and POSIX's add to it.

The `regex` library reads nearly all of that, and can stop a pattern that takes exponential time.
"""

from collections.abc import Iterator
from contextlib import contextmanager

import regex

from commit_guard.core.errors import GuardError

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


def checked_pattern(pattern: str, label: str, *, for_bytes: bool = False) -> str:
    """The pattern as the functions below take it. `label` is what an error calls it."""
    if any(sign in pattern for sign in (r"\Q", "{")):
        pattern = regex.sub(_TOKEN, _translated, pattern)
    if "[:" in pattern:
        for name in filter(None, regex.findall(_CLASS_OUTSIDE_A_SET, pattern)):
            raise GuardError(f"{label} is not valid: write [{name}], not {name}")
    try:
        if for_bytes:
            regex.compile(pattern.encode())
        else:
            regex.compile(pattern)
    except (regex.error, OverflowError, ValueError) as error:
        raise GuardError(f"{label} is not valid: {error}") from None
    return pattern


def _translated(token: regex.Match[str]) -> str:
    if token["quoted"] is not None:
        return regex.escape(token["quoted"])
    if token["code"]:
        return rf"\x{token['code']}"
    if token["brace"]:
        return r"\{"  # to `regex`, a plain {e} or {s} would ask for an inexact match
    return token[0]


def group_count(pattern: str) -> int:
    return regex.compile(pattern.encode()).groups


def matches(pattern: str, text: str, label: str, *, ignore_case: bool = False) -> bool:
    """Whether the pattern is found in the text. `label` is what an error calls the pattern."""
    flags = regex.IGNORECASE if ignore_case else 0
    with _naming_a_slow(label):
        return bool(regex.search(pattern, text, flags, timeout=PATTERN_SECONDS))


def all_matches(pattern: str, data: bytes, label: str) -> list[regex.Match[bytes]]:
    with _naming_a_slow(label):
        return list(regex.finditer(pattern.encode(), data, timeout=PATTERN_SECONDS))


@contextmanager
def _naming_a_slow(label: str) -> Iterator[None]:
    try:
        yield
    except TimeoutError:
        raise GuardError(
            f"{label} ran for more than {PATTERN_SECONDS:g} seconds on one piece of text."
            " Simplify it: a repetition inside a repetition, as in (a+)+, is the usual cause."
        ) from None
