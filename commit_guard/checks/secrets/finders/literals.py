"""Reading the value that a name is given, and the form in which it follows that name."""

from collections.abc import Iterator
from itertools import pairwise
from re import Match

from commit_guard.checks.secrets import text as forms
from commit_guard.checks.secrets.judging.names import KINDS, kind_of, meaning_of, whole_name
from commit_guard.checks.secrets.judging.randomness import randomness
from commit_guard.checks.secrets.text import (
    KEY,
    PASSWORD,
    SECRET,
    TOKEN_BYTES,
    Candidate,
    Secret,
    Text,
    compiled,
)

_USUAL_LINE = 256
_LONGEST_VALUE = 8192
_RANDOM_DATA = 16.0  # bits

_SETTERS = (b"env", b"arg", b"set", b"\\set", b"setx", b"setenv")
_PROSE_NAMES = (b"password", b"passphrase", b"secret", b"token", b"api_key")
# Calls whose argument is a name to look up, ciphertext or a pattern.
_LOOKUPS = (
    rb"(?i)get(?!bytes)|env|fetch|require|import|prop|config|param|ref|decrypt|obfuscat"
    rb"|compile|regex|preg_"
)
_BYTE_LIST = rb"(?>(?:\s{0,40}+(?:0x[0-9a-fA-F]{1,2}|-?\d{1,3})\b,?){16,64})(?=\s{0,40}+[\]}])"
# Minified code spells true and false as !0 and !1, and goes straight on after the bracket.
_END_OF_WORD = rb"""[\s"'`,;&<>\\]|(?<=^![01])[})]"""
_APP_PASSWORD = forms.APP_PASSWORD + rb"(?! ?\w)"
_ENTRY = rb"(?:[a-z_]{2,40}+|[A-Z_]{2,40}+)=(?!=)"
_MORE_THAN_A_VALUE = rb"""[&;]\w+=|</|^[\w.:]+(?:[(\[].*[)\]({\[]$|[(\[]$|[(\[]["'])"""
_SOLE_WORD = rb"\s*+([!-9;<>-~]++=*+|" + forms.APP_PASSWORD + rb")\s*"
# What may stand between a name and its string.
_GIVES_VALUE = (
    rb"(?:^(?:: | As | ?\{ ?get)[^=,(#]*="  # a type
    rb"|^[\s:=,)\]]*+(?:->|to|\{|\[|<<|\|\|=)|^(?:\(\))?:? \w+ ?\{ return"  # a pair, a block
    rb"|^[^,;]*(?:\?| else)"  # a choice
    rb"|\W[Dd]efault\w*[ =(]*"
    rb") *[bru@L]?\Z"
)


class Assignment:
    """A match of the pattern in assignments.py. `lead` is what precedes the name on its line."""

    def __init__(self, text: Text, match: Match[bytes]) -> None:
        self.text = text
        self.match = match
        self.link, self.quote = match["link"], match["quote"]
        self.start = match.start("word") if match["word"] else match.end()
        self.lead, self.name = whole_name(text, match)

    def candidate(self) -> Secret | None:
        kind = meaning_of(self.name)
        if kind not in KINDS:
            self.text.drop(self.start, kind)
            return None
        if self.match["bytes"]:
            is_list_of_keys = kind == KEY and self.name.lower().endswith(b"s")
            return None if is_list_of_keys else key_bytes(self.text, self.start, kind)
        exception = self._exception()
        form = None if exception else self._form()
        if form is None:
            self.text.drop(self.start, exception or "not-assigned")
            return None
        value = self._read(_USUAL_LINE)
        if len(value) > _USUAL_LINE // 2:
            value = self._read(_LONGEST_VALUE) or value
        if self.text.suffix in ("md", "mdx") and not self.quote:
            value = self._without_bold(value)
        if kind == KEY and form == forms.LISTED and self.link == b"," and not self.match["closer"]:
            self.text.drop(self.start, "value-of-map")
            return None
        is_fingerprint = len(value) == 40 and value.isupper()
        is_variable = self.name.endswith(b"_KEY") and not self.text.is_code
        if kind == KEY and is_variable and not is_fingerprint:
            kind = SECRET  # a setting of the environment, not a map's key
        return Candidate(self.start, value, kind, form, self.name)

    def _exception(self) -> str | None:
        lead, closer, call = self.lead, self.match["closer"], self.match["call"]
        if self.quote and not closer and lead.count(self.quote) % 2:
            is_joined = self.text.data[self.start] in b"+,.;:)]}%&|"
            return "end-of-string" if is_joined else None
        run = lead[len(lead.rstrip(TOKEN_BYTES)) :]
        if len(run) >= 20 and randomness(run[-40:]) > _RANDOM_DATA:
            return "name-inside-data"
        if self._is_part_of_path():
            return "name-inside-path"
        if self.name == b"_token" and lead.endswith(b'name="'):  # a form's CSRF token
            return "name-fixed-by-tool"
        if call and compiled(_LOOKUPS).search(call):
            return "argument-of-lookup"
        if self.quote == b"`" and self.text.suffix == "sql":
            return "sql-identifier"
        return "not-assigned" if self._is_next_entry() else None

    def _is_part_of_path(self) -> bool:
        """Whether the name ends a type, a file's path, Helm's checksum/ or an item of an ARN."""
        if self.lead.endswith(b"checksum/"):
            return True
        if self.match["closer"] and self.lead.endswith((b"::", b"/")):
            return True
        is_tight = self.link == b":" and self.match.end("link") == self.start
        return is_tight and self.lead.endswith((b":", b":!"))

    def _is_next_entry(self) -> bool:
        if self.quote and (self.match["new_line"] or self.link == b","):
            return self.text.after(self.start, 80).partition(self.quote)[2].startswith(b":")
        stands_apart = self.match["new_line"] or self.link == b""
        if stands_apart and compiled(_ENTRY).match(self.match["word"] or b""):
            return True
        return bool(self.match["new_line"]) and not self._ends_line()

    def _form(self) -> str | None:
        """None where no value can follow a name in this way."""
        if self.link == b",":
            return self._form_of_argument()
        if self.link == b"(":
            method = self.name.rpartition(b".")[2].lower()
            return forms.QUOTED if method.startswith((b"set", b"with")) else forms.INDIRECT
        if self.match["tag_end"]:
            is_closed = b"</" in self.text.data[self.start : self.start + 2 * _USUAL_LINE]
            is_opened = b"<" in self.lead and not self.lead.endswith((b"/", b"::"))
            return forms.QUOTED if is_opened and is_closed else None
        if self.link in (b"is ", b"is: ", b"to ", b"- "):
            return forms.INDIRECT if self.quote else self._form_of_prose()
        if self.link == b"":
            return self._form_of_neighbour()
        if self.link == b"|":
            return forms.CELL
        if (self.match["new_line"] or b"").endswith(b"- "):
            return forms.LISTED
        if self.quote:
            is_choice = self.lead.rstrip(b"\"' ").endswith(b"?")
            return forms.INDIRECT if self.match["call"] or is_choice else forms.QUOTED
        return self._form_of_word_in_code() if self.text.is_code else forms.SETTING

    def _form_of_argument(self) -> str:
        """put("password", "…") pairs a name with a value. A list of names does not."""
        is_quoted_name = self.match["closer"].strip(b"})]") or self.lead.endswith(b":")
        is_first = self.lead.rstrip(b"\"':\\ ").endswith((b"(", b"{"))
        if is_quoted_name and (is_first or self.name.startswith(b"--")):
            return forms.INDIRECT
        return forms.LISTED

    def _form_of_neighbour(self) -> str | None:
        """With only a space between them, a name and a value look like any two words."""
        if self.match["new_line"] or self.match["closer"]:
            return forms.LISTED if self.name.startswith(b"--") else None
        may_be_verb = self.name == b"Pass" or (self.name == b"pass" and self.quote == b"`")
        if may_be_verb and (self.lead.strip() or not self._ends_line()):
            return None
        keyword = self.lead.strip().rpartition(b" ")[2].lower()
        if self.name.startswith(b"-") or keyword in _SETTERS or keyword.endswith(b"header"):
            return forms.POSITION
        if self.quote:
            return forms.QUOTED if self.name.isupper() or not self.lead.strip() else forms.INDIRECT
        if b"login " in self.lead.lower():  # .netrc and SQL
            return forms.DIRECTIVE
        if not self.lead.strip(b" \t#") and self._ends_line():
            return forms.WORD_IN_CODE if self.text.is_code else forms.DIRECTIVE
        return self._form_of_prose()

    def _form_of_prose(self) -> str | None:
        is_long = len(self.match["word"]) >= 20
        return forms.PROSE if is_long or self.name.lower().endswith(_PROSE_NAMES) else None

    def _form_of_word_in_code(self) -> str | None:
        """It is a variable, unless the assignment is itself in a string or a comment."""
        word, following = self.match["word"], self.text.after(self.match.end(), 1)
        if following in (b"(", b"[", b"{", b"<") or word[0] in b"!*+~:=":
            return None
        is_in_string = b'"' in self.lead or b"'" in self.lead
        if self.link == b"=" and is_in_string and self.lead[-1] in b"?&;\"'":
            return forms.QUERY
        if self.lead.lstrip().startswith((b"#", b"//")) and self._ends_line():
            return forms.PROSE
        return forms.WORD_IN_CODE

    def _without_bold(self, value: bytes) -> bytes:
        bold = compiled(rb"(?:\*\*)?([^*]+?):?\*\*[:.,)]?").fullmatch(value)
        if not bold:
            return value
        self.start += bold.start(1)
        return bold[1]

    def _ends_line(self) -> bool:
        rest = self.text.after(self.start, _USUAL_LINE).split()
        return len(rest) == 1 and not rest[0].endswith(b":") and b"=" not in rest[0].rstrip(b"=")

    def _read(self, most: int) -> bytes:
        line, quote = self.text.after(self.start, most), self.quote
        if quote:
            end = line.replace(b"\\" + quote, b"_" * (len(quote) + 1)).find(quote)
            if end >= 0:
                return line[:end]
            return line if len(line) == most else b""
        if line[4:15:5] == b"   " and (groups := compiled(_APP_PASSWORD).match(line)):
            return groups[0]
        is_setting = self.lead.strip(b" \t#-") in (b"", b"export", b"ENV", b"set")
        if is_setting and not self.text.is_code:  # then any symbol may be part of the value
            value = line.split()[0].rstrip(b",;")
            is_variable = self.name.isupper() and self.link == b"=" and b"_" in self.name
            if is_variable or not compiled(_MORE_THAN_A_VALUE).search(value):
                return value
        value = compiled(_END_OF_WORD).split(line, 1)[0]
        return b"" if compiled(rb"[\w.:]+[(\[{]").match(value) else value.rstrip(b")]}.")


def key_bytes(text: Text, start: int, kind: str) -> Secret | None:
    """A list of 16 to 64 bytes that jump about as random ones do."""
    array = compiled(_BYTE_LIST).match(text.data, start)
    if not array:
        return None
    items = array[0].replace(b",", b" ").split()
    value = bytes(int(item, 16 if b"x" in item else 10) % 256 for item in items)
    jumps = sum(abs(first - second) > 16 for first, second in pairwise(value))
    is_random = len(value) % 4 == 0 and min(jumps, len(set(value))) > len(value) // 2
    return (
        Secret(kind, array.end() - len(array[0].lstrip()), array.end(), value)
        if is_random
        else None
    )


def string_after_name(text: Text, match: Match[bytes]) -> Candidate | None:
    """The match's groups are the end of a name, a gap, quotes, and the string in them."""
    name = whole_name(text, match)[1]
    kind, (_, gap, quotes, value) = kind_of(name), match.groups()
    if kind is None or kind == KEY:
        return None
    is_nested = gap.strip() in (b"=", b":", b",") and len(quotes) > 1
    if is_nested or compiled(_GIVES_VALUE).search(gap):
        return Candidate(match.start(4), value, kind, forms.INDIRECT, name)
    return None


def sole_value(text: Text) -> Iterator[Secret]:
    """A file such as master.key or token.txt names the one word that it holds."""
    is_wallet = text.name == "id.json" or text.name.endswith(("keypair.json", "wallet.json"))
    if is_wallet and text.data.count(b",") == 63 and (key := key_bytes(text, 1, SECRET)):
        yield key
    name = text.name.removesuffix(".txt").encode(errors="replace")
    kind = kind_of(name)
    word = compiled(_SOLE_WORD).fullmatch(text.data) if kind in (PASSWORD, SECRET) else None
    if kind and word:
        found = Candidate(word.start(1), word[1], kind, forms.SETTING, name)
        found.is_stored = True
        yield found
