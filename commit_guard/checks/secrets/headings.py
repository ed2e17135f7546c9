"""Carrying a table's heading from one piece of a large file to the next, where its rows go on."""

import re
from collections.abc import Callable
from functools import cache

from commit_guard.checks.secrets.finders import tables
from commit_guard.checks.secrets.prefilter import quick_search
from commit_guard.core.change import Hunk

LONGEST_HEADING = 1 << 15
CSV_HEADING_LINES = 40
_INSERT_HEAD = re.compile(rb"(?is).{1,2400}?\)\s*values")


def with_heading(hunk: Hunk, previous: Hunk) -> Hunk:
    """`previous` is the piece before, with its own heading. The new lines count as old ones."""
    heading = _heading_in(previous)
    if not heading:
        return hunk
    first_line = hunk.line - heading.count(b"\n")
    headed = Hunk(hunk.path, first_line, heading + hunk.text, hunk.added, hunk.replaced)
    shift = len(heading)
    headed.new_spans = [(start + shift, end + shift) for start, end in _new_spans(hunk)]
    headed.next_start = hunk.next_start + shift if hunk.next_start else 0
    return headed


def _new_spans(hunk: Hunk) -> list[tuple[int, int]]:
    return [(0, len(hunk.text))] if hunk.new_spans is None else hunk.new_spans


def _heading_in(piece: Hunk) -> bytes:
    """Whole lines, from the part of the piece that the next one does not repeat."""
    text = piece.text
    if piece.path.lower().rpartition(".")[2] in tables.SEPARATED_SUFFIXES:
        lines = text[:LONGEST_HEADING].split(b"\n")[:-1]
        return b"".join(line + b"\n" for line in lines[:CSV_HEADING_LINES])
    lower = text.lower()
    insert = _last_of(tables.INSERT_KEYWORDS, lower, piece.next_start)
    # The next piece may start with a Markdown table's ruler, below the line of its heading.
    ruler = _last_of(tables.MARKDOWN_KEYWORDS, lower, _line_end(text, piece.next_start))
    if insert > ruler:
        head = _INSERT_HEAD.match(text, insert)
        start, end = insert, head.end() if head else insert
    elif ruler >= 0:
        start = text.rfind(b"\n", 0, max(0, text.rfind(b"\n", 0, ruler))) + 1
        end = _line_end(text, ruler)
    else:
        return b""
    heading = text[start : min(end, piece.next_start)].removesuffix(b"\n")
    return heading + b"\n" if 0 < len(heading) < LONGEST_HEADING else b""


def _last_of(keywords: tuple[str, ...], lower: bytes, before: int) -> int:
    """The last place before `before` where one of the keywords starts, or else -1."""
    starts = [start for start, _ in _search_for(keywords)(lower) if start < before]
    return max(starts, default=-1)


@cache
def _search_for(keywords: tuple[str, ...]) -> Callable[[bytes], list[tuple[int, int]]]:
    return quick_search([word.encode() for word in keywords])


def _line_end(text: bytes, place: int) -> int:
    end = text.find(b"\n", place)
    return end if end >= 0 else len(text)
