"""Finding every keyword in one pass, so that patterns run only where one was seen."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

Search = Callable[[bytes], Iterable[tuple[int, int, int]]]

_SLICE = 1 << 18  # bounds the memory that a text made of keywords takes


class KeywordGroups:
    """Keywords by the number of their group. Case does not matter."""

    def __init__(self, groups: Mapping[int, Sequence[str]]) -> None:
        self._owners = [number for number, keywords in groups.items() for _ in keywords]
        self._prefilter = Prefilter(
            keyword.encode().lower() for keywords in groups.values() for keyword in keywords
        )

    def places(
        self, lower: bytes, windows: Sequence[tuple[int, int]] | None = None
    ) -> dict[int, list[int]]:
        """Where each group's keywords start, in order: in the whole text, or in these spans."""
        owners = self._owners
        places: dict[int, list[int]] = {}
        for start, end in windows or [(0, len(lower))]:
            # Some keywords start with a line break, and the first line has none before it.
            window = lower[start - 1 : end] if start else b"\n" + lower[:end]
            for index, place, _ in self._prefilter.hits(window):
                places.setdefault(owners[index], []).append(start + place - 1)
        for starts in places.values():
            starts.sort()
            if starts[0] < 0:
                starts[:] = [max(0, place) for place in starts]
        return places


class Prefilter:
    def __init__(self, keywords: Iterable[bytes]) -> None:
        self.keywords = list(keywords)
        self._overlap = max(map(len, self.keywords))
        self._search = _fastest_search(self.keywords)

    def hits(self, text: bytes) -> Iterable[tuple[int, int, int]]:
        """(keyword's index, start, end) for every occurrence, overlapping ones included."""
        return self._search(text) if len(text) <= _SLICE else self._hits_by_slice(text)

    def _hits_by_slice(self, text: bytes) -> Iterator[tuple[int, int, int]]:
        for offset in range(0, len(text), _SLICE):
            for index, start, end in self._search(text[offset : offset + _SLICE + self._overlap]):
                if start < _SLICE:
                    yield index, offset + start, offset + end


def quick_search(keywords: list[bytes]) -> Callable[[bytes], list[tuple[int, int]]]:
    """A search for the spans of a few keywords, which skips a hit that overlaps an earlier one.

    That lets ahocorasick-rs use vector instructions, which are twenty times as fast.
    """
    search: Search
    try:
        from ahocorasick_rs import BytesAhoCorasick, MatchKind
    except ImportError:
        search = Prefilter(keywords).hits
    else:
        search = BytesAhoCorasick(keywords, MatchKind.LeftmostFirst).find_matches_as_indexes
    return lambda text: [(start, end) for _, start, end in search(text)]


def _fastest_search(keywords: list[bytes]) -> Search:
    """Neither library has a wheel for every Python and system: see pyproject.toml."""
    for search_with_library in (_ahocorasick_rs, _daachorse):
        try:
            return search_with_library(keywords)
        except ImportError:
            continue
    return _expression(keywords)


def _ahocorasick_rs(keywords: list[bytes]) -> Search:
    from ahocorasick_rs import BytesAhoCorasick, Implementation

    # The DFA scans three times as fast, but takes longer to build than a usual commit to scan.
    search = BytesAhoCorasick(keywords, implementation=Implementation.NoncontiguousNFA)
    budget = _SLICE

    def hits(text: bytes) -> list[tuple[int, int, int]]:
        nonlocal search, budget
        if 0 <= budget < len(text):
            search = BytesAhoCorasick(keywords, implementation=Implementation.DFA)
        budget -= len(text)
        return search.find_matches_as_indexes(text, overlapping=True)

    return hits


def _daachorse(keywords: list[bytes]) -> Search:
    from daachorse import DoubleArrayAhoCorasick

    search = DoubleArrayAhoCorasick(keywords).find_overlapping
    return lambda text: [(index, start, end) for start, end, index in search(text)]


def _expression(keywords: list[bytes]) -> Search:
    any_keyword = re.compile(_branches(keywords))
    by_first_byte: dict[int, list[tuple[int, bytes]]] = {}
    for index, keyword in enumerate(keywords):
        by_first_byte.setdefault(keyword[0], []).append((index, keyword))

    def hits(text: bytes) -> Iterator[tuple[int, int, int]]:
        start = -1
        while match := any_keyword.search(text, start + 1):
            start = match.start()
            for index, keyword in by_first_byte[text[start]]:
                if text.startswith(keyword, start):
                    yield index, start, start + len(keyword)

    return hits


def _branches(keywords: list[bytes]) -> bytes:
    """The keywords as a tree, which `re` walks far faster than a flat list of them."""
    if b"" in keywords:
        return b""
    rests: dict[bytes, list[bytes]] = {}
    for keyword in keywords:
        rests.setdefault(keyword[:1], []).append(keyword[1:])
    options = [re.escape(first) + _branches(rest) for first, rest in rests.items()]
    return options[0] if len(options) == 1 else b"(?:%s)" % b"|".join(options)
