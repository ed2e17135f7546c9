"""Backslash escapes, as `$'...'`, `printf` and `echo -e` read them."""

from commit_guard.shell.syntax import UNKNOWN

LETTERS = dict(zip("abeEfnrtv\\", "\a\b\x1b\x1b\f\n\r\t\v\\", strict=True))
HEX = r"x[\da-fA-F]{1,2}|u[\da-fA-F]{1,4}|U[\da-fA-F]{1,8}"
# What may follow the backslash, besides those. `%b` stands for the arguments of printf.
DIALECTS = {
    "$": r"""[0-7]{1,3}|['"?]|c[A-Za-z]""",
    "printf": r"""[0-7]{1,3}|['"?]""",
    "echo": "0[0-7]{0,3}|c",
    "%b": "0[0-7]{0,3}|[0-7]{1,3}|c",
}


def to_bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def to_text(data: bytes) -> str:
    return data.decode("utf-8", "surrogateescape")


def unescape(text: str, dialect: str = "$") -> str:
    if "\\" not in text:
        return text
    import re

    pattern = to_bytes(rf"\\([abeEfnrtv\\]|{HEX}|{DIALECTS[dialect]})")
    return to_text(re.sub(pattern, lambda found: _value(found[1].decode()), to_bytes(text)))


def _value(escape: str) -> bytes:
    if escape[0] == "x":
        return bytes([int(escape[1:], 16)])
    if escape[0] in "uU":
        return chr(min(int(escape[1:], 16), 0x10FFFF)).encode("utf-8", "replace")
    if escape[0] == "c":  # a control character, or the end of echo's output
        return bytes([ord(escape[1]) % 32]) if escape[1:] else to_bytes(UNKNOWN)
    if escape.isdigit():
        return bytes([int(escape, 8) % 256])
    return LETTERS.get(escape, escape).encode()
