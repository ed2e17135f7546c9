"""Values that stand apart from their name.

A slot is where a statement holds its value: after `??`, `--value` or `"value":`, or between `echo`
and a pipe. The slot says which literal is the value, and its statement supplies the name.
"""

from __future__ import annotations

from functools import partial

from commit_guard.checks.secrets.text import APP_PASSWORD, INDIRECT, Candidate, Text, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

NOTEBOOK_KEYWORDS = ('"cell_type"',)

# The kinds of statement. statements.py reads the names in each.
EXPRESSION, COMMAND, RECORD, PROMPT = "expression", "command", "record", "prompt"

# Words alone are left to the name's own finder, since most slots hold nothing else.
_VALUE = (
    rb"""(?P<value>%s|(?=[^\s"'`\\]{12}|[^\s"'`\\]*?[\d!@#$%%^&*])[^\s"'`\\]{6,4096}+)"""
    % APP_PASSWORD
)
_QUOTE = rb"""\\{0,3}+["'`]"""
_STRING = rb"\s{0,80}+" + _QUOTE + _VALUE + rb"(?:\\{1,3}[rn])?" + _QUOTE
_WORD = rb"(?:%s)?(?!-)%s(?:\\n)?(?:%s)?" % (_QUOTE, _VALUE, _QUOTE)
_BEFORE_STRING = (" '", ' "', " `", "\n", "\r")


class Slot:
    """`pattern` matches where a keyword starts."""

    __slots__ = ("keywords", "pattern", "statement")

    def __init__(self, keywords: tuple[str, ...], pattern: bytes, statement: str) -> None:
        self.keywords = keywords
        self.pattern = pattern
        self.statement = statement

    def find(self, text: Text, places: list[int]) -> Iterator[Candidate]:
        for match in filter(None, map(partial(compiled(self.pattern).match, text.data), places)):
            from commit_guard.checks.secrets.finders.statements import credential_in

            if named := credential_in(text, self.statement, match):
                name, kind = named
                yield Candidate(match.start("value"), match["value"], kind, INDIRECT, name)


SLOTS = (
    # A fallback
    Slot(
        (*(operator + end for operator in ("||", "??") for end in _BEFORE_STRING), '?: "'),
        rb".." + _STRING,
        EXPRESSION,
    ),
    Slot((' or "', " or '"), rb" or" + _STRING, EXPRESSION),
    Slot(
        (".unwrap_or", ".orelse", ".getorelse"),
        rb"\.\w++\((?:\|\w?\| ?\{?|\(\) ->)?(?:\s{0,40}+String::from\()?" + _STRING,
        EXPRESSION,
    ),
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
    # A record with a name and a value, as a browser exports a cookie
    Slot(('"value":', "'value':", 'value\\":'), rb"[^:]{0,8}+:" + _STRING, RECORD),
    # What is typed at a prompt or into a field, and a browser's snapshot of that field
    Slot(
        ('send "', "send -- ", "sendline(", ".send(", ".fill(", ".type(", "_keys(", "sendkeys("),
        rb"""[\w.]++(?: --|\((?:"[^"\n]{1,80}+",|'[^'\n]{1,80}+',)?)?""" + _STRING,
        PROMPT,
    ),
    Slot(
        ('textbox "', 'textbox \\"'),
        rb"textbox [^\n]{3,200}?(?::(?:(?:\s++- /.*+)?\s++- text:)? | value=)" + _WORD,
        PROMPT,
    ),
)
# A line of a notebook's output that is one word, which Python may have quoted.
_OUTPUT = rb"""(?m)^\s*+(?:"text(?:/plain)?": )?"b?'?%s'?(?:\\n)?",?\r?$""" % _VALUE


def find_in_notebook(text: Text, places: list[int]) -> Iterator[Candidate]:
    """`places` are where the cells start. What a cell prints names its output."""
    for start, end in zip(places, [*places[1:], len(text.data)], strict=True):
        if text.data.find(b'"output_type"', start, end) < 0:
            continue
        from commit_guard.checks.secrets.finders.statements import printed_credential

        if printed := printed_credential(text, start, end):
            name, kind, source = printed
            for match in compiled(_OUTPUT).finditer(text.data, start, end):
                if match.start("value") not in source:
                    yield Candidate(match.start("value"), match["value"], kind, INDIRECT, name)
