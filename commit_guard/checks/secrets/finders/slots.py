"""Values that stand apart from their name.

A slot is where a statement holds its value: after `??`, `--value` or `"value":`, or between `echo`
and a pipe. The slot says which literal is the value, and its statement supplies the name.
"""

from __future__ import annotations

from commit_guard.checks.secrets.text import APP_PASSWORD, INDIRECT, Candidate, Text, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

NOTEBOOK_KEYWORDS = ('"cell_type"',)

# The kinds of statement. statements.py reads the names in each.
EXPRESSION, ARGUMENT, COMMAND = "expression", "argument", "command"
RECORD, PROMPT = "record", "prompt"

_REACH = 400
# Most slots have none of these near them, and then no pattern is compiled.
_HINTS = b"key assw pass pw secret token auth cred _pat sudo domain cookie textbox".split()
# Words alone are left to the name's own finder, since most slots hold nothing else.
_VALUE = (
    rb"""(?P<value>%s|(?=[^\s"'`\\]{12}|[^\s"'`\\]*?[\d!@#$%%^&*])[^\s"'`\\]{6,4096}+)"""
    % APP_PASSWORD
)
_QUOTE = rb"""\\{0,3}+["'`]"""
_STRING = rb"\s{0,80}+" + _QUOTE + _VALUE + rb"(?:\\{1,3}[rn])?" + _QUOTE
_WORD = rb"(?:%s)?(?!-)%s(?:\\n[^\s\"']*+)?(?:%s)?" % (_QUOTE, _VALUE, _QUOTE)
_BEFORE_STRING = (" '", ' "', " `", "\n", "\r")


class Slot:
    """`pattern` matches where a keyword starts."""

    __slots__ = ("keywords", "pattern", "statement")

    def __init__(self, keywords: tuple[str, ...], pattern: bytes, statement: str) -> None:
        self.keywords = keywords
        self.pattern = pattern
        self.statement = statement

    def find(self, text: Text, places: list[int]) -> Iterator[Candidate]:
        for place in places:
            near = text.lower[max(0, place - _REACH) : place + _REACH]
            has_hint = any(map(near.__contains__, _HINTS))
            match = compiled(self.pattern).match(text.data, place) if has_hint else None
            if not match:
                continue
            from commit_guard.checks.secrets.finders.statements import credential_in

            if named := credential_in(text, self.statement, match):
                name, kind = named
                value = match["value"].removesuffix(b"{enter}")  # Cypress then presses that key
                yield Candidate(match.start("value"), value, kind, INDIRECT, name)


SLOTS = (
    # A fallback
    Slot(
        (*(operator + end for operator in ("||", "??", "?:") for end in _BEFORE_STRING),),
        rb".." + _STRING,
        EXPRESSION,
    ),
    Slot((' or "', " or '", " or \\"), rb" or(?: \\)?" + _STRING, EXPRESSION),
    Slot(
        (".unwrap_or", ".orelse", ".getorelse"),
        rb"\.\w++\((?:\|\w?\| ?\{?|\(\) ->)?(?:\s{0,40}+String::from\()?" + _STRING,
        EXPRESSION,
    ),
    Slot((".default(",), rb"\.\w++\(" + _STRING, EXPRESSION),
    Slot(("default=", "defaultvalue: "), rb"\w++[=:]" + _STRING, ARGUMENT),
    # What a command is given to read or to store
    Slot(
        ("echo ", "printf "),
        rb"\w++ (?:-\w++ |\S{0,4}%s\S{0,6} )?" + _WORD + rb" ?\|(?!\||\s*+grep)",
        COMMAND,
    ),
    Slot(("<<< ", '<<<"', "<<<'"), rb"<<< ?" + _WORD, COMMAND),
    Slot(
        ("--value", "--body", "--secret-string", "--string-value", "--plain-text"),
        rb"[a-z-]++[ =]" + _WORD,
        COMMAND,
    ),
    Slot(
        ("secret set ", "secrets set ", "env:set ", "env set ", "config set ", "variable set "),
        rb"""\w++.set (?:-\S++ )?[\w"':./\\-]{3,80}+ (?:-b )?""" + _WORD + rb"(?<!=)(?!\S*=\w)",
        COMMAND,
    ),
    Slot(("kv put ",), rb"kv put (?:\S++ ){1,4}?value=" + _WORD, COMMAND),
    # A record with a name and a value, as a browser exports a cookie
    Slot(('"value":', "'value':", 'value\\":'), rb"[^:]{0,8}+:" + _STRING, RECORD),
    # What is typed at a prompt or into a field, and a browser's snapshot of that field
    Slot(
        (
            *('send "', "send -- ", "sendline(", ".send(", "stdin.write("),
            *(".fill(", ".type(", "_keys(", "sendkeys(", "sequentially("),
        ),
        rb"""[\w.]++(?: --|\((?:"[^"\n]{1,80}+",|'[^'\n]{1,80}+',)?)?""" + _STRING,
        PROMPT,
    ),
    Slot(
        ('textbox "', 'textbox \\"'),
        rb"textbox [^\n]{3,200}?(?::(?:(?:\s++- /.*+)?\s++- text:)? | value=)" + _WORD,
        PROMPT,
    ),
)


def find_in_notebook(text: Text, places: list[int]) -> Iterator[Candidate]:
    """`places` are where the cells start."""
    if b'"output_type"' in text.data:
        from commit_guard.checks.secrets.finders.notebooks import find_in_cell

        for start, end in zip(places, [*places[1:], len(text.data)], strict=True):
            yield from find_in_cell(text, start, end)
