"""The values of a Kubernetes Secret, whose entries may have any name."""

from __future__ import annotations

from commit_guard.checks.secrets.text import SECRET, SETTING, Candidate, Text, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

MANIFEST_KEYWORDS = ("kind: secret", 'kind: "secret"', '"kind":"secret"', '"kind": "secret"')
COMMAND_KEYWORDS = ("create secret generic",)

_REACH = 16384
_KIND = rb"""kind"?: ?"?Secret\b"""
_DATA = (
    rb"(?m)^( {0,40}+)(?:data|stringData): *+\r?\n(?>(?:\1 .*+\n?|\r?\n)+)"
    rb'|(?:data|stringData)"?: ?\{[^{}]*+\}'
)
_ENTRY = rb"""([\w.-]++)["']?: *+(?:[|>]-?\s++)?["']?([^\s"',]{8,}+)(?=["',]| *+(?:[#\r\n}]|\Z))"""
_LITERAL = rb"""--from-literal[= ]["']?([\w.-]{1,80}+)=["']?([^\s"']{8,4096}+)"""


def find_in_manifests(text: Text, places: list[int]) -> Iterator[Candidate]:
    data, done = text.data, 0
    for place in places:
        if place < done or not compiled(_KIND).search(data, place, place + 20):
            continue
        earliest = max(done, place - _REACH)
        start = max(earliest, data.rfind(b"\n---", earliest, place))
        done = data.find(b"\n---", place, place + _REACH)
        done = done if done >= 0 else place + _REACH
        for block in compiled(_DATA).finditer(data, start, done):
            if _belongs_to_secret(data, place, block.start()):
                yield from _entries(text, _ENTRY, *block.span())


def find_in_commands(text: Text, places: list[int]) -> Iterator[Candidate]:
    for place in places:
        command = compiled(rb"(?s)(?>(?:[^\n\\]|\\\r?.){0,2000})").match(text.data, place)
        if command:
            yield from _entries(text, _LITERAL, *command.span())


def _belongs_to_secret(data: bytes, kind: int, block: int) -> bool:
    """A page or a list may hold several objects with no --- between them."""
    between = data[min(kind, block) + 5 : max(kind, block)]
    return b"apiVersion" not in between or b"kind" not in between


def _entries(text: Text, pattern: bytes, start: int, end: int) -> Iterator[Candidate]:
    from commit_guard.checks.secrets.judging.names import names_attribute

    for entry in compiled(pattern).finditer(text.data, start, end):
        if not names_attribute(entry[1]):
            yield Candidate(entry.start(2), entry[2], SECRET, SETTING, entry[1])
