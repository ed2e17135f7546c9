"""Office documents as their reader sees them: a word processor cuts even one word into pieces."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from zipfile import ZipInfo

# A file's name in its archive, a suffix for what it was made into, and its content.
Member = tuple[str, str, Iterator[bytes]]

LARGEST_PART = 8 << 20  # a larger one is streamed as the XML that it is

_STRINGS = "xl/sharedStrings.xml"
_SHEET = r"xl/worksheets/[^/]+\.xml"
_PROSE = r"(?:word/(?:document|comments|(?:head|foot)er|\w+notes)|ppt/\w*[sS]lides/\w+)\d*\.xml"
_OPEN_DOCUMENT = "content.xml"
_TAG = rb"<(/?)(?:\w++:)?([\w-]*+)[^<>]*+>"
# Under Track Changes, Word keeps the text that was deleted or moved away beside the new text.
_DELETED, _INSERTED = (b"del", b"moveFrom"), (b"ins", b"moveTo")
# OpenDocument puts the author and the date of a comment or a deletion just before its text.
_LINE_ENDS = (b"p", b"h", b"creator", b"date")
_ENTITIES = (
    (b"&lt;", b"<"),
    (b"&gt;", b">"),
    (b"&quot;", b'"'),
    (b"&apos;", b"'"),
    (b"&amp;", b"&"),
)


def as_text(members: list[ZipInfo], read: Callable[[ZipInfo], Iterator[bytes]]) -> Iterator[Member]:
    """A document's prose becomes Markdown, and its sheets CSV."""
    small = {member.filename: member for member in members if member.file_size <= LARGEST_PART}

    @cache
    def strings() -> list[bytes]:
        xml = b"".join(read(small[_STRINGS])) if _STRINGS in small else b""
        return [_without_tags(item) for item in xml.split(b"</si>")]

    def converted(member: ZipInfo, convert: Callable[[bytes], bytes]) -> Iterator[bytes]:
        yield convert(b"".join(read(member)))

    for member in members:
        name = member.filename
        if small.get(name) is not member:
            yield name, "", read(member)
        elif re.fullmatch(_SHEET, name):
            yield name, ".csv", converted(member, lambda xml: _rows(xml, strings()))
        elif re.fullmatch(_PROSE, name) or (name == _OPEN_DOCUMENT and "mimetype" in small):
            yield name, ".md", converted(member, _prose_with_deleted_text)
        else:
            yield name, "", read(member)


def _prose_with_deleted_text(xml: bytes) -> bytes:
    """The text as it stands, and below it the text as it was before any tracked changes."""
    now = _prose(xml, before_changes=False)
    if b"delText" not in xml and b"delInstrText" not in xml and b"moveFrom" not in xml:
        return now
    before = _prose(xml, before_changes=True)
    return now if before == now else now + b"\n\n" + before


def _prose(xml: bytes, *, before_changes: bool) -> bytes:
    """A line for each paragraph, and for each row of a table."""
    parts: list[bytes] = []
    in_row = is_deleted = is_inserted = False
    done = 0
    for tag in re.finditer(_TAG, xml):
        # What one person inserted and another deleted is shown with the older text.
        is_shown = (is_deleted or not is_inserted) if before_changes else not is_deleted
        if is_shown:
            parts.append(xml[done : tag.start()])
        done, name = tag.end(), tag[2]
        is_open = not tag[1] and not tag[0].endswith(b"/>")
        if name in _DELETED:
            is_deleted = is_open
            if is_inserted and before_changes:
                parts.append(b" ")
        elif name in _INSERTED:
            is_inserted = is_open
        elif name in (b"tr", b"table-row"):
            in_row = is_open
            parts.append(b"| " if in_row else b"\n")
        else:
            parts.append(_text_for_tag(name, is_end=bool(tag[1]), in_row=in_row))
    return _unescaped(b"".join([*parts, xml[done:]]))


def _text_for_tag(name: bytes, *, is_end: bool, in_row: bool) -> bytes:
    if is_end and name in (b"tc", b"table-cell"):
        return b"| "
    if (is_end and name in _LINE_ENDS) or name in (b"br", b"line-break"):
        return b" " if in_row else b"\n"
    return b" " if name in (b"tab", b"s", b"fldChar") else b""


def _rows(xml: bytes, strings: list[bytes]) -> bytes:
    text, column = bytearray(), 0
    for cell in re.finditer(rb"(?s)</row>|<c( [^<>]*)?(?<!/)>(.*?)(?:</c>|\Z)", xml):
        if cell[2] is None:
            text += b"\n"
            column = 0
            continue
        attributes, value = cell[1] or b"", _without_tags(cell[2].replace(b"</f>", b" "))
        if b't="s"' in attributes and value.isdigit() and int(value[:9]) < len(strings):
            value = strings[int(value[:9])]
        # Empty cells are not stored, and a value must stay under its heading.
        letter = re.search(rb' r="([A-Z])\d', attributes)
        position = max(column, letter[1][0] - ord("A") if letter else 0)
        text += b"," * (position - max(column - 1, 0))
        column = position + 1
        text += b'"%s"' % value.replace(b'"', b'""') if b"," in value else value
        if len(text) > LARGEST_PART:  # one long string in many cells
            return xml
    return bytes(text)


def _without_tags(xml: bytes) -> bytes:
    return _unescaped(re.sub(_TAG, b"", xml)).strip()


def _unescaped(text: bytes) -> bytes:
    for entity, character in _ENTITIES:
        text = text.replace(entity, character)
    return text
