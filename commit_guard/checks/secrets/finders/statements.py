"""The credential that a statement names, for the value in its slot."""

from __future__ import annotations

from commit_guard.checks.secrets.finders.positional import FOREIGN_PASSWORDS
from commit_guard.checks.secrets.judging.names import kind_of, meaning_of, names_attribute
from commit_guard.checks.secrets.text import KEY, PASSWORD, SECRET, SESSION_COOKIE, Text, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from re import Match

_REACH = 400
_NAME = rb"[A-Za-z][\w./-]{1,64}"
_NOT_NAMES = rb"""\$\{?\w++|["']\w++(?: \w++)+["']"""  # a variable's value, or a title
_BROKEN_OFF = rb"(?:[=(]|\|\||\?\?|^\s*+\S+:)\s*+\Z"
_NAME_MEMBER = rb"""(?i)["'](?:name|key)\\?["']:\s*+\\?["']([\w.-]{2,80}+)\\?["']"""

# A credential's name, and its kind.
Named = tuple[bytes, str]


def credential_in(text: Text, statement: str, slot: Match[bytes]) -> Named | None:
    return _READERS[statement](text, slot)


def first_credential(names: Iterable[bytes]) -> Named | None:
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
    return first_credential(reversed(compiled(_NAME).findall(expression)))


def _in_argument(text: Text, slot: Match[bytes]) -> Named | None:
    """The name is that of the call's first argument, or of the variable that takes its result."""
    before, _, arguments = text.data[max(0, slot.start() - _REACH) : slot.start()].rpartition(b"(")
    if b")" in arguments:
        return None
    call = before.rpartition(b"\n")[2] + b" " + arguments.partition(b",")[0]
    return first_credential(compiled(_NAME).findall(call))


def _in_command(text: Text, slot: Match[bytes]) -> Named | None:
    before = text.data[max(0, slot.start() - _REACH) : slot.start("value")]
    after = text.data[slot.end("value") : slot.end() + _REACH]
    end_of_command = compiled(rb"(?<![\\\r])\r?\n|&&|;|#")
    command = end_of_command.split(before)[-1] + b" " + end_of_command.split(after)[0]
    if compiled(rb"sudo (?:-\w++ )?-\w?S").search(command):
        return b"password", PASSWORD
    names = compiled(_NAME).findall(compiled(_NOT_NAMES).sub(b" ", command))
    variables = [name for name in names if name.isupper() and b"_" in name]
    if any(map(_is_no_credential, variables)):  # a secret store also holds ids and addresses
        return first_credential(variables)
    return first_credential([*variables, *reversed(names)])


def _is_no_credential(variable: bytes) -> bool:
    return names_attribute(variable) or meaning_of(variable) == "name-of-public-value"


def _in_record(text: Text, slot: Match[bytes]) -> Named | None:
    before = text.data[max(0, slot.start() - _REACH) : slot.start()]
    after = text.data[slot.end() : slot.end() + _REACH]
    inner = compiled(rb":\s*+\{[^{}]*+\}")
    opening, closing = inner.sub(b"", before), inner.sub(b"", after)
    record = opening.rpartition(b"{")[2] + closing.partition(b"}")[0]
    member = compiled(_NAME_MEMBER).search(record)
    if not member:
        return None
    is_cookie = b"domain" in record.lower() or b"cookies" in before
    if is_cookie and compiled(SESSION_COOKIE + rb"\Z").search(member[1]):
        return member[1], SECRET
    return first_credential([member[1]])


def _in_prompt(text: Text, slot: Match[bytes]) -> Named | None:
    """The field's label or the prompt is on the slot's line, or on a line above that expects it."""
    *above, lead = text.data[max(0, slot.start() - _REACH) : slot.start()].split(b"\n")
    lead += text.data[slot.start() : slot.start("value")].partition(b"\n")[0]
    if compiled(rb"send\b|sendline|stdin").search(slot[0]) and b"expect" not in lead:
        prompts = [line for line in above[-2:] if b"expect" in line or b"sudo -S" in line]
        is_answered = b"send" in b"".join(above[-1:])
        if prompts and not is_answered:
            lead = prompts[-1] + lead
    is_foreign = any(label.encode() in lead.lower() for label in FOREIGN_PASSWORDS)
    # A script leaves out the prompt's first letter, whose case varies.
    if is_foreign or compiled(rb"(?<![Pp])assword|assword:|sudo -S").search(lead):
        return b"password", PASSWORD
    labels = compiled(rb"""["'#=]([A-Za-z][\w -]{1,64})""").findall(lead.partition(b" for ")[0])
    return first_credential([*labels, *compiled(rb"\w++(?=\)?\.\w+\()").findall(lead)])


_READERS = {
    "expression": _in_expression,
    "argument": _in_argument,
    "command": _in_command,
    "record": _in_record,
    "prompt": _in_prompt,
}
