"""The text that the finders read, and the secrets and candidates that they yield."""

import re
from functools import cache

DIGITS = b"0123456789"
TOKEN_BYTES = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/_-"

# The generic rules, by what a name or a place promises. A person may have chosen a PASSWORD.
# A SECRET is said to be one. A KEY is often just a map's key.
PASSWORD, SECRET, KEY = "generic-password", "generic-secret", "generic-key"

# Google shows an app's password in groups, and people paste it so.
APP_PASSWORD = rb"[a-z]{4}(?: [a-z]{4}){3}"
SESSION_COOKIE = (
    rb"(?i:sess(?:ion)?(?:[_-]?(?:id|token|key))?|[._]sid|\bsid|remember[_-]?(?:me|token)"
    rb"|\.aspxauth|aspnetcore\.(?:cookies|identity\.application)|li_at|sessdata|psid"
    rb"|wordpress_(?:logged_in|sec)_\w{32})"
)

# The forms in which a candidate follows its name, or stands in its place.
QUOTED = "quoted"  # name = "value"
SETTING = "setting"  # name = value, outside code
POSITION = "position"  # in a login call, a command, a URL or a header
REMOTE_URL = "remote URL"  # in the URL of a host that seems to exist
QUERY = "query"  # "name=value;", inside a string
DIRECTIVE = "directive"  # name value, alone on a line
CELL = "cell"  # in a table's column or row of that name
INDIRECT = "indirect"  # a default, a fallback, or the argument of some call
LISTED = "listed"  # the next item of a list
WORD_IN_CODE = "word in code"  # name = value, where that is usually a variable
PROSE = "prose"  # the name is value
FORMS = (
    *(QUOTED, SETTING, POSITION, REMOTE_URL, QUERY, DIRECTIVE),
    *(CELL, INDIRECT, LISTED, WORD_IN_CODE, PROSE),
)

# In these files a literal is quoted, so a bare word is a variable.
_CODE = frozenset(
    """
    bicep c cc cjs clj cpp cr cs cts cxx dart elm erl ex exs fs go gradle groovy h hcl hpp hs ino
    ipynb java jl js jsx kt kts lua m map mjs mm mts nim php pl pm py pyi pyx r rb rs scala sol
    svelte swift tf ts tsx vb vue zig
    """.split()  # noqa: SIM905
)
_CONTROLS = bytes([*range(1, 9), *range(14, 27), *range(28, 32), 127])
_STANDARD_BASE64 = bytes.maketrans(b"-_", b"+/")
_NOT_BASE64 = bytes(range(256)).translate(None, TOKEN_BYTES)
_PRINTABLE = bytes([9, 10, 13, *range(32, 127)])
_MARGIN = 400
_LONGEST_TOKEN = 4096


@cache
def compiled(pattern: bytes) -> re.Pattern[bytes]:
    """Compiling costs more than scanning a usual commit, so each pattern waits for its use."""
    return re.compile(pattern)


def has_any(data: bytes, characters: bytes) -> bool:
    return len(data.translate(None, characters)) < len(data)


def from_base64(encoded: bytes) -> bytes:
    """Decode either alphabet, with or without padding and line breaks. It never fails."""
    from binascii import a2b_base64  # most commits never need it

    digits = encoded.translate(_STANDARD_BASE64, _NOT_BASE64)
    return a2b_base64(digits[: len(digits) - (len(digits) % 4 == 1)] + b"==")


def holds_text(encoded: bytes) -> bool:
    return not from_base64(encoded[:48]).replace(b"\0", b"").translate(None, _PRINTABLE)


class Text:
    """Bytes to scan. `path` is lower-case, and empty for what is not a file.

    `raw` is the same text before its NUL bytes were dropped. `scan --why` sets `dropped` to a list,
    which then collects the place and the exception of each value that a finder passes over.
    """

    __slots__ = (
        "data",
        "raw",
        "lower",
        "given_path",
        "path",
        "name",
        "suffix",
        "is_code",
        "dropped",
    )

    def __init__(self, data: bytes, path: str, raw: bytes = b"") -> None:
        self.data = data
        self.raw = raw or data
        self.lower = data.lower()
        self.given_path = path
        self.path = path.lower()
        self.name = self.path.rpartition("/")[2]
        self.suffix = self.name.rpartition(".")[2]
        self.is_code = self.suffix in _CODE
        self.dropped: list[tuple[int, str]] | None = None

    def drop(self, place: int, exception: str) -> None:
        """Record that the value at `place` is no secret. exceptions.toml lists the names."""
        if self.dropped is not None:
            self.dropped.append((place, exception))

    def before(self, place: int, most: int) -> bytes:
        """Up to `most` bytes of the line, ending at `place`."""
        return self.data[max(0, place - most) : place].rpartition(b"\n")[2]

    def after(self, place: int, most: int) -> bytes:
        """Up to `most` bytes of the line, starting at `place`."""
        return self.data[place : place + most].partition(b"\n")[0]

    def around(self, start: int, end: int) -> bytes:
        """The rest of the line, and two lines each way, in lower case."""
        before = self.lower[max(0, start - 240) : start].split(b"\n")[-3:]
        after = self.lower[end : end + 240].split(b"\n")[:3]
        return b"\n".join(before) + b" " + b"\n".join(after)

    def windows(self, places: list[int]) -> list[tuple[int, int]]:
        """The spans around the places. Those that overlap are joined, so no byte is read twice."""
        spans, start, end = [], 0, 0
        for place in places:
            if place - _MARGIN > end:
                if end:
                    spans.append((start, end))
                start = place - _MARGIN
            if place + _MARGIN > end or self.data[end : end + 1] != b"\n":
                line_end = self.data.find(b"\n", place + _MARGIN, place + _LONGEST_TOKEN)
                end = line_end if line_end >= 0 else place + _LONGEST_TOKEN
        if end:
            spans.append((start, end))
        return spans

    def is_binary_near(self, start: int, end: int) -> bool:
        """Compressed data spells a short name and a value now and then, by chance."""
        near = self.data[max(0, start - 64) : min(end, start + 64) + 64]
        if len(near.translate(None, _CONTROLS)) == len(near):
            return False
        # In UTF-16, half of each Cyrillic or Greek letter is a control byte.
        return not self.has_in_utf16(self.data[start : start + 6])

    def has_lost_nuls(self) -> bool:
        return len(self.raw) > len(self.data)

    def has_in_utf16(self, piece: bytes) -> bool:
        return self.has_lost_nuls() and piece.decode("latin-1").encode("utf-16-le")[:-1] in self.raw

    def is_garbled(self, value: bytes) -> bool:
        """Without NULs, UTF-16 in other scripts looks random, and so do strings run together."""
        return self.has_lost_nuls() and value not in self.raw and not self.has_in_utf16(value)


class Secret:
    """A secret at data[start:end]. `value` is what it says, once decoded.

    `prefix` is its public start, such as `ghp_`. `advice` says where to revoke it.
    """

    __slots__ = ("rule", "start", "end", "value", "prefix", "advice", "is_wrapped", "gives_way")

    def __init__(
        self, rule: str, start: int, end: int, value: bytes, prefix: bytes = b"", advice: str = ""
    ) -> None:
        self.rule = rule
        self.start = start
        self.end = end
        self.value = value
        self.prefix = prefix
        self.advice = advice
        self.is_wrapped = False  # in base64
        # A match that one rule allows must not hide what another rule finds there.
        self.gives_way = False


class Candidate(Secret):
    """A value that stands where a credential could. It is a secret only if judge.py says so.

    `kind` is what its place promises: PASSWORD, SECRET or KEY. `form` is one of FORMS.
    `is_stored` marks a value in a place made to store a secret, such as a Kubernetes Secret.
    """

    __slots__ = ("kind", "form", "name", "is_stored")

    def __init__(
        self, start: int, value: bytes, kind: str, form: str, name: bytes = b"", rule: str = ""
    ) -> None:
        super().__init__(rule or kind, start, start + len(value), value)
        self.kind = kind
        self.form = form
        self.name = name
        self.is_stored = False
