"""The values of a Kubernetes Secret, whose entries may have any name."""

from collections.abc import Iterator

from commit_guard.checks.secrets.text import (
    APP_PASSWORD,
    PASSWORD,
    SECRET,
    SETTING,
    Candidate,
    Text,
    compiled,
)

MANIFEST_KEYWORDS = ("kind: secret", 'kind: "secret"', '"kind":"secret"', '"kind": "secret"')
COMMAND_KEYWORDS = ("create secret generic",)

_REACH = 16384
_SHORTEST_SECRET = 8
_KIND = rb"""kind"?: ?"?Secret\b"""
_DATA = (
    rb"(?m)^( {0,40}+)(?:data|stringData): *+\r?\n(?>(?:\1 .*+\n?|\r?\n)+)"
    rb'|(?:data|stringData)"?: ?\{[^{}]*+\}'
)
_ENTRY = (
    rb"""([\w.-]++)["']?: *+(?:[|>]-?\s++)?["']?(%s|[^\s"',]{4,}+)"""
    rb"""(?=["',]| *+(?:[#\r\n}]|\Z))""" % APP_PASSWORD
)
_LITERAL = rb"""--from-literal[= ]["']?([\w.-]{1,80}+)=["']?([^\s"']{4,4096}+)"""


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
    from commit_guard.checks.secrets.judging.names import kind_of, names_attribute

    for entry in compiled(pattern).finditer(text.data, start, end):
        name, value = entry.groups()
        kind = PASSWORD if kind_of(name) == PASSWORD else SECRET
        if names_attribute(name):
            text.drop(entry.start(2), "name-of-attribute")
        elif kind == PASSWORD or len(value) >= _SHORTEST_SECRET:
            found = Candidate(entry.start(2), value, kind, SETTING, name)
            found.is_stored = True
            yield found
