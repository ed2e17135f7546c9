"""Values whose name heads their column: in Markdown, CSV and SQL's INSERT."""

from collections.abc import Iterator
from re import Match

from commit_guard.checks.secrets.finders.positional import FOREIGN_PASSWORDS
from commit_guard.checks.secrets.text import CELL, KEY, PASSWORD, Candidate, Text, compiled

MARKDOWN_KEYWORDS = ("-|-", "- | -", "-|:", "-:|", "- | :", "-: |")
INSERT_KEYWORDS = ("insert into ",)
SEPARATED_SUFFIXES = ("csv", "tsv")

_SEPARATORS = (b",", b";", b"\t", b"|")
_MOST_HEAD_LINES, _LONGEST_HEAD = 40, 1 << 16
_FOREIGN = tuple(word.encode().lower() for word in FOREIGN_PASSWORDS)
_HINTS = (b"pass", b"pw", b"secret", b"token", b"key", *_FOREIGN)
_INSERT = rb"(?i)insert into [^\s(]{1,200}+\s{0,40}+\(([^()]{1,2000}+)\)\s{0,40}+values"
# A string in either quotes or an expression, and the comma or bracket after it.
_SQL_ITEM = (
    rb"""\s*+(?:N?'((?>(?:[^'\\]++|''|\\.)*))'|"([^"]*+)"|(?>(?:[^,()']++|\([^()]*+\))*))"""
    rb"\s*+([,)])"
)
_ROW_START = rb"\s*+,?\s*+\("

# The name and the kind of each column that holds credentials, by its number.
Columns = dict[int, tuple[bytes, str]]


def find_in_markdown(text: Text, places: list[int]) -> Iterator[Candidate]:
    """`places` lie in the line of dashes under a table's heading."""
    data, done = text.data, 0
    for place in places:
        if place < done:
            continue
        ruler = place - len(text.before(place, 400))
        done = _line_end(data, place)
        heading = text.before(max(0, ruler - 1), 400)
        if not (ruler and _has_hint(heading)):
            continue
        columns = _columns(heading.split(b"|"))
        while columns and b"|" in data[done + 1 : (end := _line_end(data, done + 1))]:
            yield from _in_row(text, done + 1, end, rb"([^|]*+)(?:\||$)", columns)
            done = end


def find_in_separated(text: Text) -> Iterator[Candidate]:
    data = text.data
    lines = data[:_LONGEST_HEAD].split(b"\n", _MOST_HEAD_LINES)[:_MOST_HEAD_LINES]
    head = b"\n".join(lines)
    if not _has_hint(head):
        return
    separator = max(_SEPARATORS, key=head.count)
    cell = rb'("(?>(?:[^"]++|"")*)"|[^\%s]*+)\r?(?:\%s|$)' % (separator, separator)
    number, columns = _heading([compiled(cell).findall(line) for line in lines])
    done = len(b"\n".join(lines[: number + 1]))
    while columns and done < len(data):
        end = _line_end(data, done + 1)
        yield from _in_row(text, done + 1, end, cell, columns)
        done = end


def _heading(rows: list[list[bytes]]) -> tuple[int, Columns]:
    """The heading's number, and its columns. Titles and comments may stand above it.

    They fill fewer cells than the table's rows do, except that one with commas may fill as many.
    """
    widths = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual_width = max(set(widths) - {0}, key=lambda width: (widths.count(width), width))
    found: tuple[int, Columns] = 0, {}
    full_rows = 0
    for number, row in enumerate(rows):
        is_full = widths[number] >= usual_width - (usual_width > 2)
        is_better = not found[1] or widths[number] > widths[found[0]]
        if is_full and is_better and (columns := _columns(row)):
            found = number, columns
        full_rows += is_full and not row[0].startswith((b"#", b"//", b"sep="))
        if full_rows == 2:
            break
    return found


def find_in_inserts(text: Text, places: list[int]) -> Iterator[Candidate]:
    done = 0
    for place in places:
        if place < done or not _has_hint(text.data[place : place + 2000].partition(b")")[0]):
            continue
        insert = compiled(_INSERT).match(text.data, place)
        if not insert or not (columns := _columns(insert[1].split(b","))):
            continue
        done = insert.end()
        while row := compiled(_ROW_START).match(text.data, done):
            done = row.end()
            for number, item in enumerate(_sql_items(text.data, done)):
                done = item.end()
                group = 1 if item[1] else 2
                if number in columns and item[group]:
                    name, kind = columns[number]
                    yield Candidate(item.start(group), item[group], kind, CELL, name)


def _sql_items(data: bytes, place: int) -> Iterator[Match[bytes]]:
    while item := compiled(_SQL_ITEM).match(data, place, place + 65536):
        yield item
        if item[3] == b")":
            return
        place = item.end()


def _in_row(text: Text, start: int, end: int, cell: bytes, columns: Columns) -> Iterator[Candidate]:
    cells = compiled(cell).finditer(text.data, start, end)
    for number, match in zip(range(max(columns) + 1), cells, strict=False):
        if number in columns and (value := match[1].strip(b" \t\r`\"'")):
            name, kind = columns[number]
            yield Candidate(match.start() + match[1].index(value), value, kind, CELL, name)


def _columns(headings: list[bytes]) -> Columns:
    from commit_guard.checks.secrets.judging.names import kind_of

    columns = {}
    for number, heading in enumerate(headings):
        name = heading.strip(b" \t\r\n\"'`*")[:64]
        kind = PASSWORD if name.lower() in _FOREIGN else kind_of(name)
        if kind and kind != KEY:
            columns[number] = name, kind
    return columns


def _has_hint(heading: bytes) -> bool:
    lower = heading.lower()
    return any(hint in lower for hint in _HINTS)


def _line_end(data: bytes, place: int) -> int:
    end = data.find(b"\n", place)
    return end if end >= 0 else len(data)
