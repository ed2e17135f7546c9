"""Scanning bytes, and the screen that spares a hunk its scan if its added lines hold no secret.

A screen never makes a finding. Whatever it does not clear is scanned whole, as `scan` would do it.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from functools import cached_property
from operator import itemgetter

from commit_guard.checks.secrets.engine import FAR_KEYWORDS, Engine, Scan
from commit_guard.checks.secrets.long_strings import runs
from commit_guard.checks.secrets.prefilter import quick_search
from commit_guard.checks.secrets.text import Text
from commit_guard.core.change import Hunk
from commit_guard.core.policy import Policy

Span = tuple[int, int]

BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xff\xfe"
_UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
# How far from its value a keyword may stand, unless it is one of FAR_KEYWORDS.
REACH_BEFORE, REACH_AFTER = 600, 420
_LONGEST_KEYWORD = 100

SHORTEST_TEXT = 8  # no known value is shorter, and no other secret with its name
# A NUL is a part of text in UTF-16.
_TEXT_MASK = bytes(120 if 32 <= byte < 127 or byte in b"\0\t\n\r" else 32 for byte in range(256))
_NOISE_AROUND_TEXT = 64
_SAMPLE_BYTES = 1 << 12


def scans_with_results(engine: Engine, data: bytes, path: str) -> Iterator[Scan]:
    scan = engine.scan(_without_nuls(data.lstrip(BYTE_ORDER_MARKS), path))
    if scan.secrets or scan.comment_places:
        yield scan
    if b"\0" not in data:
        return
    known = {secret.value for secret in scan.secrets}
    for text in _other_readings(data, path):
        other = engine.scan(text)
        other.secrets = [secret for secret in other.secrets if secret.value not in known]
        known.update(secret.value for secret in other.secrets)
        if other.secrets:
            yield other


def _other_readings(data: bytes, path: str) -> Iterator[Text]:
    yield _parted_at_nuls(data.lstrip(BYTE_ORDER_MARKS), path)
    if data.startswith(_UTF16_MARKS):
        # Dropping NULs garbles other scripts. Git ends a line inside some of their letters.
        decoded = data.decode("utf-16", "replace")
        if not decoded.isascii():
            breaks = [letter for letter in set(decoded) if 10 in letter.encode("utf-16-le")]
            text = decoded.translate(dict.fromkeys(map(ord, breaks), "\n"))
            yield Text(text.encode(), path)


def _without_nuls(data: bytes, path: str) -> Text:
    """So UTF-16 is readable, but a binary file's strings run together."""
    return Text(data.replace(b"\0", b"") if b"\0" in data else data, path, data)


def _parted_at_nuls(data: bytes, path: str) -> Text:
    return Text(data.replace(b"\0", b"\1"), path)


class Screen:
    def __init__(self, engine: Engine, policy: Policy) -> None:
        self._engine = engine
        self._team_rules = policy.secrets["rules"]
        has_odd_value = any(not known.value.isascii() for known in policy.known_values)
        # A team's pattern may match any bytes.
        self._is_every_secret_text = not (self._team_rules or has_odd_value)

    def clears(self, hunk: Hunk) -> bool:
        if hunk.text.startswith(_UTF16_MARKS):
            return False
        data, new = hunk.text.lstrip(BYTE_ORDER_MARKS), hunk.new_spans
        is_binary = b"\0" in data
        if is_binary and self._clears_noise(hunk):
            return True
        if new is None:
            return False
        if mark := len(hunk.text) - len(data):
            new = [(start - mark, end - mark) for start, end in new]
        if not is_binary:
            return self._clears_edit(Text(data, hunk.path), new)
        if not self._clears_edit(_parted_at_nuls(data, hunk.path), new):
            return False
        return self._clears_edit(_without_nuls(data, hunk.path), _less_nuls(data, new))

    def _clears_edit(self, text: Text, added: list[Span]) -> bool:
        """Only the keywords near an edit call their finders, which still see the whole file."""
        wanted = [(start - REACH_BEFORE, end + REACH_AFTER) for start, end in added]
        if far := self._find_far_keywords(text.lower):
            # Another keyword may overlap each.
            wanted = sorted(wanted + [(start, end + _LONGEST_KEYWORD) for start, end in far])

        def is_added(start: int, end: int) -> bool:
            next_added = bisect_left(added, start, key=itemgetter(1))
            return next_added < len(added) and added[next_added][0] <= end

        return not self._engine.may_find(text, _joined(wanted), is_added)

    @cached_property
    def _find_far_keywords(self) -> Callable[[bytes], list[Span]]:
        # A team's keyword may be anywhere in the file.
        of_team = [word for rule in self._team_rules for word in rule.get("keywords", ())]
        return quick_search([word.encode().lower() for word in (*FAR_KEYWORDS, *of_team)])

    def _clears_noise(self, hunk: Hunk) -> bool:
        excerpt = _text_in_noise(hunk.text) if self._is_every_secret_text else None
        return excerpt is not None and not any(scans_with_results(self._engine, excerpt, hunk.path))


def _less_nuls(data: bytes, spans: list[Span]) -> list[Span]:
    """Where the spans are once the NULs are dropped."""
    moved, nuls, counted_to = [], 0, 0
    for start, end in spans:
        nuls_before = nuls + data.count(0, counted_to, max(0, start))
        nuls, counted_to = nuls_before + data.count(0, max(0, start), end), end
        moved.append((start - nuls_before, end - nuls))
    return moved


def _text_in_noise(data: bytes) -> bytes | None:
    """The stretches of text in compressed data, with their surroundings. None for other data."""
    middle = len(data) // 2
    sample = data[middle : middle + _SAMPLE_BYTES].translate(_TEXT_MASK)
    if len(sample) < _SAMPLE_BYTES or sample.count(b"x") > _SAMPLE_BYTES * 0.6:
        return None
    stretches = runs(data.translate(_TEXT_MASK), SHORTEST_TEXT)
    wanted = [(start - _NOISE_AROUND_TEXT, end + _NOISE_AROUND_TEXT) for start, end in stretches]
    return b"".join(data[start:end] for start, end in _joined(wanted))


def _joined(spans: list[Span]) -> list[Span]:
    """The union of spans that are in order of their start, which may be negative."""
    joined: list[Span] = []
    first = last = 0
    for start, end in spans:
        if start > last:
            if last:
                joined.append((first, last))
            first = start
        if end > last:
            last = end
    return [*joined, (first, last)]
