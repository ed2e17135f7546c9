"""The credential that a statement names, for the value in its slot."""

from __future__ import annotations

from commit_guard.checks.secrets.judging.names import kind_of, meaning_of
from commit_guard.checks.secrets.text import KEY, PASSWORD, SECRET, SESSION_COOKIE, Text, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from re import Match

_REACH = 400
_NAME = rb"[A-Za-z][\w./-]{1,64}"
_BROKEN_OFF = rb"(?:[=(]|\|\||\?\?|^\s*+\S+:)\s*+\Z"
_NAME_MEMBER = rb"""(?i)["'](?:name|key)\\?["']:\s*+\\?["']([\w.-]{2,80}+)\\?["']"""
_SOURCE = rb'"source": (?:\[(?>(?:\s*+"(?>(?:[^"\\]++|\\.)*)",?)*)|"(?>(?:[^"\\]++|\\.)*)")'
# What a cell's source shows: an argument of print, or its last line. Neither may be called.
_SHOWN = (
    rb"""(?:print\(f?(?:\\"|')?\{?|[!%]echo \$|%env |"|\\n)"""
    rb"""((?:[\w.]|(?:getenv|get)\(\\?["']|\[\\?["'])++)(?:\\?["'][\])])?"""
    rb"""(?:\}?(?:\\"|')?\)|"\Z)"""
)

# A credential's name, and its kind.
Named = tuple[bytes, str]


def credential_in(text: Text, statement: str, slot: Match[bytes]) -> Named | None:
    return _READERS[statement](text, slot)


def _first_credential(names: Iterable[bytes]) -> Named | None:
    for name in names:
        kind = kind_of(name)
        if kind and (kind != KEY or name.endswith(b"_KEY")):
            return name, kind
    return None


def _in_expression(text: Text, slot: Match[bytes]) -> Named | None:
    """A formatter may have broken the expression before or after an operator."""
    *above, lead = text.data[max(0, slot.start() - _REACH) : slot.start()].split(b"\n")
    while above and (lead.lstrip()[:1] in b".?|" or compiled(_BROKEN_OFF).search(above[-1])):
        lead = above.pop() + b" " + lead
    expression = compiled(rb"[,;{]|&&").split(lead)[-1]
    return _first_credential(reversed(compiled(_NAME).findall(expression)))


def _in_command(text: Text, slot: Match[bytes]) -> Named | None:
    before = text.data[max(0, slot.start() - _REACH) : slot.start("value")]
    after = text.data[slot.end("value") : slot.end() + _REACH]
    end_of_command = compiled(rb"(?<![\\\r])\r?\n|&&|;|#")
    command = end_of_command.split(before)[-1] + b" " + end_of_command.split(after)[0]
    if compiled(rb"sudo (?:-\w++ )?-\w?S").search(command):
        return b"password", PASSWORD
    names = compiled(_NAME).findall(command)
    variables = [name for name in names if name.isupper() and b"_" in name]
    if any(_is_no_credential(variable) for variable in variables):
        return None  # a secret store also holds ids and addresses
    return _first_credential([*variables, *reversed(names)])


def _is_no_credential(variable: bytes) -> bool:
    return variable.endswith((b"_ID", b"_SID")) or meaning_of(variable) == "name-of-public-value"


def _in_record(text: Text, slot: Match[bytes]) -> Named | None:
    before = text.data[max(0, slot.start() - _REACH) : slot.start()]
    after = text.data[slot.end() : slot.end() + _REACH]
    braces = compiled(rb"[{}]")
    record = braces.split(before)[-1] + braces.split(after)[0]
    member = compiled(_NAME_MEMBER).search(record)
    if not member:
        return None
    is_cookie = b"domain" in record.lower() or b"cookies" in before
    if is_cookie and compiled(SESSION_COOKIE + rb"\Z").search(member[1]):
        return member[1], SECRET
    return _first_credential([member[1]])


def _in_prompt(text: Text, slot: Match[bytes]) -> Named | None:
    """The field's label or the prompt is on the slot's line, or on a line above that expects it."""
    *above, lead = text.data[max(0, slot.start() - _REACH) : slot.start()].split(b"\n")
    lead += text.data[slot.start() : slot.start("value")].partition(b"\n")[0]
    if above and b"expect" in above[-1] and b"expect" not in lead and b"send" in slot[0]:
        lead = above[-1] + lead
    if b"assword:" in lead:  # a script leaves out the first letter, whose case varies
        return b"password", PASSWORD
    labels = compiled(rb"""["'#=]([A-Za-z][\w -]{1,64})""").findall(lead)
    return _first_credential([*labels, *compiled(rb"\w++(?=\)?\.\w+\()").findall(lead)])


_READERS = {
    "expression": _in_expression,
    "command": _in_command,
    "record": _in_record,
    "prompt": _in_prompt,
}


def printed_credential(text: Text, start: int, end: int) -> tuple[bytes, str, range] | None:
    """The name and kind of the credential that a notebook's cell shows, and where its source is."""
    source = compiled(_SOURCE).search(text.data, start, end)
    named = source and _first_credential(compiled(_SHOWN).findall(source[0]))
    return (*named, range(*source.span())) if source and named else None
