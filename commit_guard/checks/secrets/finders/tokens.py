"""Applying the providers' rules around their keywords."""

from collections.abc import Iterable, Iterator
from re import Match

from commit_guard.checks.secrets.finders import plugins
from commit_guard.checks.secrets.providers import RULES, Rule
from commit_guard.checks.secrets.text import TOKEN_BYTES, Secret, Text, compiled

# An escape ends in a letter or digit, but separates like the character that it stands for.
_ESCAPE = rb"(?:\\[nrtfb]|%[0-9A-Fa-f]{2}|\\x[0-9A-Fa-f]{2}|\\u[0-9A-Fa-f]{4}|\[[0-9;]*m)\Z"
_BASE64 = TOKEN_BYTES.rstrip(b"_-")
_AROUND_RUN = 40
_BY_RUN_LENGTH = {rule.run_length: rule for rule in RULES if rule.run_length}
RUN_LENGTHS = frozenset([*_BY_RUN_LENGTH, plugins.DISCORD_RUN_LENGTH])


def find_provider_tokens(rule: Rule, text: Text, places: list[int]) -> Iterator[Secret]:
    return _tokens(rule, text, _matches(rule, text, places))


def find_around_run(text: Text, start: int, end: int) -> Iterable[Secret]:
    """Credentials with no prefix, of which this run is a part. Its length is in RUN_LENGTHS."""
    data = text.data
    if rule := _BY_RUN_LENGTH.get(end - start):
        # Nearly all such runs are digests, which no dot or hyphen joins to more.
        if data[start - 1 : start] == b"." or data[start + 32 : start + 33] in (b".", b"-"):
            pattern = compiled(rule.pattern.encode())
            found = pattern.finditer(data, start - _AROUND_RUN, end + _AROUND_RUN)
            return _tokens(rule, text, found)
    elif data[max(0, start - 8) : start : 7] == b"..":
        return plugins.find(plugins.DISCORD, text, [start])
    return ()


def _tokens(rule: Rule, text: Text, matches: Iterable[Match[bytes]]) -> Iterator[Secret]:
    for match in matches:
        start, end = _span(match)
        value = text.data[start:end]
        prefix = value[: _prefix_length(rule, value)]
        if not (stands_apart(text, start, end) or _is_in_record(text, start, end, prefix)):
            text.drop(start, "part-of-longer-string")
            continue
        from commit_guard.checks.secrets.judging.filler import is_filler

        if is_filler(value[len(prefix) :]):
            text.drop(start, "filler-after-prefix")
        else:
            yield Secret(rule.id, start, end, value, prefix, rule.advice())


def stands_apart(text: Text, start: int, end: int) -> bool:
    """False for what is only a piece of a longer word, or of base64 data."""
    data = text.data
    if data[end - 1 : end + 1].isalnum() and end < len(data):
        return False
    lead = text.before(start, 60)
    if lead[-1:].isalnum() and data[start : start + 1].isalnum():
        return bool(compiled(_ESCAPE).search(lead[-12:]))
    around = lead[-40:] + data[start:end] + text.after(end, 40)
    in_data = len(around) >= end - start + 40 and not around.translate(None, _BASE64)
    return not (in_data and b"+" in around)


def _is_in_record(text: Text, start: int, end: int, prefix: bytes) -> bool:
    """A database stores a row's values end to end, so there a clear prefix has to be enough."""
    is_clear = len(prefix) >= 4 and (prefix.endswith((b"_", b"-")) or prefix in (b"AKIA", b"AIza"))
    # Without its NULs, any binary file's strings run together. It is also scanned with them.
    return is_clear and not text.has_lost_nuls() and text.is_binary_near(start, end)


def _matches(rule: Rule, text: Text, places: list[int]) -> Iterator[Match[bytes]]:
    pattern = compiled(rule.pattern.encode())
    if rule.anchored:
        done = 0
        for place in places:
            # A keyword from `at_start` begins one byte before its token.
            start = place if text.data[place : place + 1].isalnum() else place + 1
            if start >= done and (match := pattern.match(text.data, start)):
                done = match.end()
                yield match
    else:
        for start, end in text.windows(places):
            yield from pattern.finditer(text.data, start, end)


def _span(match: Match[bytes]) -> tuple[int, int]:
    return match.span(1 if match.lastindex and match[1] is not None else 0)


def _prefix_length(rule: Rule, value: bytes) -> int:
    lower = value.lower()
    return max((len(word) for word in rule.keywords if lower.startswith(word.encode())), default=0)
