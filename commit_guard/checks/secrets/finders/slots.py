"""Values that stand apart from their name.

A slot is where a statement holds its value: after `??`, `--value` or `"value":`, or between `echo`
and a pipe. The slot says which literal is the value, and its statement supplies the name.
"""

from collections.abc import Iterator

from commit_guard.checks.secrets.text import APP_PASSWORD, INDIRECT, Candidate, Text, compiled

NOTEBOOK_KEYWORDS = ('"cell_type"',)

# The kinds of statement. statements.py reads the names in each.
EXPRESSION, CHOICE, ARGUMENT, COMMAND = "expression", "choice", "argument", "command"
RECORD, PROMPT = "record", "prompt"

_REACH = 400
# Most slots have none of these near them, and then no pattern is compiled.
_HINTS = b"key|assw|pass|pw|secret|token|auth|cred|_pat|sudo|domain|cookie|textbox"
_STRONG_HINTS = b"assword|secret|token|_key|apikey|api-key"
# Words alone are left to the name's own finder, since most slots hold nothing else.
_VALUE = (
    rb"""(?P<value>%s|(?=[^\s"'`\\]{12}|[^\s"'`\\]*?[\d!@#$%%^&*])[^\s"'`\\]{6,4096}+)"""
    % APP_PASSWORD
)
_QUOTE = rb"""\\{0,3}+["'`]"""
_STRING = rb"\s{0,80}+" + _QUOTE + _VALUE + rb"(?:\\{1,3}[rn])?" + _QUOTE
_WORD = rb"(?:%s)?(?!-)%s(?:\\n[^\s\"']*+)?(?:%s)?" % (_QUOTE, _VALUE, _QUOTE)
_MEMBER = rb"[^:]{0,12}+:"
_TYPED = (
    rb"[\w.]++(?: --|:| [^,\n]{1,80}+, with:"
    rb"""|\(b?(?:"[^"\n]{1,80}+",|'[^'\n]{1,80}+',|[\w.]++\([^()\n]{1,80}+\),)?)?""" + _STRING
)
_TO_COMMAND_OR_FILE = rb" ?(?:\\\s++)?(?:\|(?!\||\s*+grep)|> ?[\w./~-]++)"
_AFTER_OPERATOR = (" '", ' "', " `", " //", "\n", "\r")
_BRANCHES = ("? '", '? "', ": '", ': "', "else '", 'else "')


class Slot:
    """`pattern` matches where a keyword starts, if one of the `hints`, parted by |, is near."""

    def __init__(
        self, keywords: tuple[str, ...], pattern: bytes, statement: str, hints: bytes = _HINTS
    ) -> None:
        self.keywords = keywords
        self.pattern = pattern
        self.statement = statement
        self.hints = hints.split(b"|")
        self.is_quoted = _STRING in pattern

    def find(self, text: Text, places: list[int]) -> Iterator[Candidate]:
        for place in places:
            near = text.lower[max(0, place - _REACH) : place + _REACH]
            if not any(map(near.__contains__, self.hints)):
                continue
            if self.is_quoted and not _has_string_like_value(text.data[place : place + _REACH]):
                continue
            match = compiled(self.pattern).match(text.data, place)
            if not match:
                continue
            from commit_guard.checks.secrets.finders.statements import credential_in

            if named := credential_in(text, self.statement, match):
                name, kind = named
                # Cypress presses a key after the value, and a property list closes its tag.
                value = match["value"].removesuffix(b"{enter}").removesuffix(b"</string>")
                yield Candidate(match.start("value"), value, kind, INDIRECT, name)


def _has_string_like_value(data: bytes) -> bool:
    """Whether one of the first strings could match _VALUE, told without compiling a pattern."""
    pieces = data.replace(b"'", b'"').replace(b"`", b'"').split(b'"')[1:7]
    return any(len(piece) >= 6 and len(piece.split()) in (1, 4) for piece in pieces)


class LineSlot(Slot):
    """A slot whose pattern matches at the start of its keyword's line."""

    def find(self, text: Text, places: list[int]) -> Iterator[Candidate]:
        starts = {place - len(text.before(place, _REACH)) for place in places}
        return super().find(text, sorted(starts))


SLOTS = (
    # A fallback
    Slot(
        tuple(operator + end for operator in ("||", "??", "?:") for end in _AFTER_OPERATOR),
        rb"..(?: //.{0,120}+)?" + _STRING,
        EXPRESSION,
    ),
    Slot((' or "', " or '", " or \\"), rb" or(?: \\)?" + _STRING, EXPRESSION),
    Slot(
        (".unwrap_or", ".orelse", ".getorelse", ".ifempty {", ".ifblank {"),
        rb"\.\w++ ?[({](?:\|\w?\| ?\{?|\(\) ->)?(?:\s{0,40}+String::from\()?" + _STRING,
        EXPRESSION,
    ),
    Slot((".default(", 'default:"'), rb"\.?\w++[(:]" + _STRING, EXPRESSION),
    Slot((") do\n", ") do\r"), rb"\) do" + _STRING + rb"\s++end", EXPRESSION, b"env.fetch"),
    Slot(("default=", "defaultvalue: "), rb"\w++[=:]" + _STRING, ARGUMENT),
    Slot(("default: '", 'default: "'), rb"\w++[=:]" + _STRING, ARGUMENT, _STRONG_HINTS),
    Slot(
        tuple(f"{indent}{branch}" for indent in ("  ", "\t") for branch in _BRANCHES),
        rb"\s++\S++" + _STRING,
        CHOICE,
        _STRONG_HINTS,
    ),
    # What a command is given to read or to store
    Slot(
        ("echo ", "printf "),
        rb"\w++ (?:-\w++ |\S{0,4}%s\S{0,6} )?" + _WORD + _TO_COMMAND_OR_FILE,
        COMMAND,
    ),
    LineSlot(  # PowerShell pipes a string without echo
        ('" | ', "' | "),
        rb"(?:[^|\n]*?[(>`;])?(?:\s*+(?i:write-\w++))?" + _STRING + rb" \| (?=\w)",
        COMMAND,
        b"secret put|secret set|secret create|secrets create|env add|-stdin|-securestring",
    ),
    Slot(("<<eof", "<<'eof"), rb"<<\S++\s++" + _WORD + rb"\s++EOF", COMMAND, b" secret|-stdin"),
    Slot(
        ('.arg("--', "<string>--"),
        rb"""[^-]++[\w-]++(?:"\)\s*+\.arg\(|</string>\s*+<string>)""" + _WORD,
        COMMAND,
        _STRONG_HINTS,
    ),
    Slot(("<<< ", '<<<"', "<<<'"), rb"<<< ?" + _WORD, COMMAND),
    Slot(
        ("--value", "--body", "--secret-string", "--string-value", "--plain-text"),
        rb"[a-z-]++[ =]" + _WORD,
        COMMAND,
    ),
    Slot(
        ("secret set ", "secrets set ", "env:set ", "env set ", "config set ", "variable set "),
        rb"""\w++.set (?:-\S++ )?[\w"':./\\-]{3,80}+ (?:(?:-\S++ \S++ ){0,3}?-b ?)?"""
        rb"%s(?<!=)(?!\S*=\w)" % _WORD,
        COMMAND,
    ),
    Slot(("kv put ",), rb"kv put (?:\S++ ){1,4}?value=" + _WORD, COMMAND),
    # A record with a name and a value: an exported cookie, or a browser tool's step
    Slot(('"value":', "'value':", 'value\\":'), _MEMBER + _STRING, RECORD),
    Slot(("value: ", 'content raw":'), _MEMBER + b" ?" + _WORD, RECORD, b"cookie|domain:|host raw"),
    Slot(('"text":', 'text\\":'), _MEMBER + _STRING, RECORD, b'"element|"selector'),
    # What is typed at a prompt or into a field, and a browser's snapshot of that field
    Slot(
        (
            *('send "', "send -- ", "sendline(", ".send(", "stdin.write("),
            *(".fill(", ".fillasync(", ".type(", "_keys(", "sendkeys(", "sequentially("),
        ),
        _TYPED,
        PROMPT,
    ),
    Slot((".setvalue(", ".write(b", "fill_in ", "inputtext:"), _TYPED, PROMPT, b"assword"),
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
