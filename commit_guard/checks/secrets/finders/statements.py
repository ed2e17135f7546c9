"""The credential that a statement names, for the value in its slot."""

from collections.abc import Iterable
from re import Match

from commit_guard.checks.secrets.finders.positional import FOREIGN_PASSWORDS
from commit_guard.checks.secrets.judging.names import kind_of, meaning_of, names_attribute
from commit_guard.checks.secrets.text import KEY, PASSWORD, SECRET, SESSION_COOKIE, Text, compiled

_REACH = 400
_NAME = rb"[A-Za-z][\w./-]{1,64}"
_NOT_NAMES = rb"""\$\{?\w++|["']\w++(?: \w++)+["']|\.txt\b"""  # a variable, a title, a suffix
_BROKEN_OFF = rb"(?:[=(]|\|\||\?\?|^\s*+\S+:)\s*+\Z"
_NAME_MEMBER = (
    rb"""(?im)(?<![\w-])(?:name(?: raw)?|key)\\?["']?:\s*+\\?["']?([\w.-]{2,80}+)(?:\\?["']|\r?$)"""
)
_FIELD_MEMBER = rb""""(?:element|selectors?|target)\\?":[\s\[]*+\\?("[^"]{2,80}+)"""
_EDGE_OF_RECORD = rb"[{}]|\n\s*+- "
_END_OF_COMMAND = rb"(?<![\\|\r])\r?\n|&&|;|#"
_WAITS_FOR_PROMPT = rb"expect|sudo -S|read_until|tapOn"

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


def _before(text: Text, slot: Match[bytes]) -> bytes:
    return text.data[max(0, slot.start() - _REACH) : slot.start()]


def _in_expression(text: Text, slot: Match[bytes]) -> Named | None:
    """A formatter may have broken the expression before or after an operator."""
    *above, lead = _before(text, slot).split(b"\n")
    while above and (lead.lstrip()[:1] in b".?|" or compiled(_BROKEN_OFF).search(above[-1])):
        lead = above.pop() + b" " + lead
    expression = compiled(rb"[,;{]|&&").split(lead)[-1]
    return first_credential(reversed(compiled(_NAME).findall(expression)))


def _in_choice(text: Text, slot: Match[bytes]) -> Named | None:
    """The name is what a line above, indented less, assigns to. The condition names nothing."""
    *above, lead = _before(text, slot).split(b"\n")
    heads = [line for line in above if not line.startswith(lead + slot[0][:1])]
    target = compiled(rb"""(\w++)["']? ?[=:] """).search(heads[-1]) if heads else None
    return first_credential([target[1]]) if target and not lead.strip() else None


def _in_argument(text: Text, slot: Match[bytes]) -> Named | None:
    """The name is that of the call's first argument, or of what takes the call or the object."""
    unclosed = compiled(rb"\([^()]*+\)|\{[^{}]*+\}").sub(b"", _before(text, slot))
    call = compiled(rb"(?m)^(.*)(?:\(([^(){},]*+)|\{)[^(){}]*+\Z").search(unclosed)
    return first_credential(compiled(_NAME).findall(b" ".join(call.groups(b"")))) if call else None


def _in_command(text: Text, slot: Match[bytes]) -> Named | None:
    before = compiled(_END_OF_COMMAND).split(_before(text, slot))[-1]
    before += text.data[slot.start() : slot.start("value")]
    after = text.data[slot.end("value") : slot.end() + _REACH]
    command = before + b" " + compiled(_END_OF_COMMAND).split(after)[0]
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
    """A record is an object in braces, or an item of a YAML list."""
    before, after = _before(text, slot), text.data[slot.end() : slot.end() + _REACH]
    inner, edge = compiled(rb":\s*+\{[^{}]*+\}"), compiled(_EDGE_OF_RECORD)
    record = edge.split(inner.sub(b"", before))[-1] + edge.split(inner.sub(b"", after))[0]
    if field := compiled(_FIELD_MEMBER).search(record):
        return _in_label(field[1])
    member = compiled(_NAME_MEMBER).search(record)
    if not member:
        return None
    is_cookie = compiled(rb"(?i)domain|host raw").search(record) or b"cookie" in before.lower()
    if is_cookie and compiled(SESSION_COOKIE + rb"\Z").search(member[1]):
        return member[1], SECRET
    return first_credential([member[1]])


def _in_prompt(text: Text, slot: Match[bytes]) -> Named | None:
    """The field's label or the prompt is in the slot's chain of calls, or awaited just above it."""
    *above, lead = _before(text, slot).split(b"\n")
    lead += text.data[slot.start() : slot.start("value")].partition(b"\n")[0]
    while above and lead.lstrip().startswith(b"."):
        lead = above.pop() + lead
    is_answer = compiled(rb"send\b|sendline|write|inputText").search(slot[0])
    if is_answer and b"expect" not in lead:
        prompts = list(filter(compiled(_WAITS_FOR_PROMPT).search, above[-2:]))
        is_answered = b"send" in b"".join(above[-1:])
        if prompts and not is_answered:
            lead = prompts[-1] + lead
    return _in_label(lead)


def _in_label(lead: bytes) -> Named | None:
    lead = compiled(rb"(?i)(?<=\w)[ _-](?:field|input|textbox)").sub(b"", lead)
    is_foreign = any(label.encode() in lead.lower() for label in FOREIGN_PASSWORDS)
    # A script leaves out the prompt's first letter, whose case varies.
    if is_foreign or compiled(rb"(?<![Pp])assword|assword:|sudo -S").search(lead):
        return b"password", PASSWORD
    labels = compiled(rb"""["'#=/]([A-Za-z][\w -]{1,64})""").findall(lead.partition(b" for ")[0])
    return first_credential([*labels, *compiled(rb"\w++(?=\)?\.\w+\()").findall(lead)])


_READERS = {
    "expression": _in_expression,
    "choice": _in_choice,
    "argument": _in_argument,
    "command": _in_command,
    "record": _in_record,
    "prompt": _in_prompt,
}
