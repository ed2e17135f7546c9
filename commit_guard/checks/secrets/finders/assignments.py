"""Spotting a credential's name before a value, in any language or configuration format."""

from collections.abc import Iterable, Iterator
from functools import partial
from re import Match

from commit_guard.checks.secrets.text import DIGITS, Secret, Text, compiled, has_any

KEYWORDS = (
    *("pass", "pw", "psw", "psk", "secret", "token", "key", "cred", "auth", "seed"),
    *("_pat=", "_pat:", "_pat ="),
)

# Most keywords are plain words or variables. This drops them, and is quick to compile and to run.
_NO_PLAIN_WORD = rb"(?!passe[ds]|passing|\bpass\r?\n|keyword|keyboard|keyerror|author[^i]|tokeniz)"
# In code, a line must also go on to a password, a long word, a string or a digit, or break off.
_IN_CODE = (
    rb"(?:p\w{1,48}+\W{1,9}+\w|\w{1,48}+[\s:=]{1,80}+(?:\w{12}|value:)"
    rb"""|[^\n"'`\d]{0,200}+(?:.|(?<=[=:(\[{\r])))"""
)

# Elsewhere, it must go on to a password, a long word, a digit or a sign that gives a value.
_IN_TEXT = (
    rb"(?:p|[\w.-]{1,48}+(?:\s{1,80}+(?:(?:is |to )?\S{12}|[-\\])|\r?\n)"
    rb"""|[^\n"'`\d:=|>\xef]{0,80}+["'`\d:=|>\xef])"""
)

# From a keyword on: the rest of the name, what links it to a value, and the value's start.
_ASSIGNMENT = (
    rb"""(?P<name>[\w.-]{2,48}+)(?P<closer>\}?\\{0,3}+["'`*]{0,2}+[\])]?)(?:"""
    # The name is itself a value: a plist, <add key="…" value="…">, an env list, a variable block.
    rb'(?:</key|</name| serializeAs="String")>\s{0,80}+<(?:string|value)>'
    rb'|:?[\s,{-]{1,80}+(?:"?(?:.ype|.esc|sens|NoEcho).{1,160}+\s{1,40}+){0,3}'
    rb'\\?"?(?:android:|Parameter)?(?:.alue|.efault|content(?==))\\?"? {0,20}+[:=]'
    # A type is declared first.
    rb"|(?:: ?(?:&'static )?[\w&\[\]?]{3,16}+ ?| \w{3,8}+ |\[\d{0,9}+\] ?)=(?![=>])"
    # An operator, a YAML anchor or tag, Markdown's bold, the end of an XML tag, or only space.
    rb"|[ \t]{0,80}+(?P<link>=>|:-|::=|[:?!=.]?==?|<-|\|\|?|\?\?"
    rb"|: [&!]\w{0,40}+(?:!str)?(?= )|:\*\*|:"
    rb"""|\xef\xbc\x9a|[,(](?=[^"'`]{0,80}+["'`])"""
    rb'|(?P<tag_end>(?:(?:\w{0,4}:?.ype|translatable|encoding)="[\w:]{1,20}")?>(?:<!\[CDATA\[)?)'
    rb"|(?<=[ \t])(?:is:? |to |- )?|(?=\s{2,80}+- ))"
    rb")(?: {0,80}+(?:[|>(\[\\`]-?|\"\"\"|''')?(?P<new_line>\r?\n(?: {0,80}+- )?))?[ \t]{0,80}+(?:"
    rb"(?:new )?(?P<call>[\w.:\[\]]{1,40}+[({]){0,2}(?:r#|[bruNL@$])?"
    rb'''(?P<quote>\\{0,3}+(?:"""|["'`]))(?=[^\s"']\S{3})'''
    rb"|(?P<bytes>[\w .\[\]]{0,16}[\[{](?=\s{0,40}+-?\d\w{0,3}, ?-?\d))"
    rb"""|(?P<word>[^\s"'`,;(){}\[\]<>&\\]{2,256}+|(?<=[A-Z]=)[^\s"']{8}))"""
)
# The rest of a name, whatever follows it, and the next string, if that has a digit.
_FURTHER_ON = (
    rb"""([\w.-]{2,48}+)["']?([^"'\n]{1,64}+)(["']{1,3}+)(?=[^\s"'\d]*+\d)([^\s"']{8,256}+)["']"""
)
_ONLY_BEFORE_QUOTES = frozenset((b",", b"(", b"|", b"||", b"??", b"==", b"!=", b"===", b"!=="))
_NOTHING = (b"None", b"null", b"true", b"false", b"True", b"False", b"string", b"password")
_PROSE = (b"", b"is ", b"is: ", b"to ", b"- ")


def find(text: Text, places: list[int]) -> Iterator[Secret]:
    is_promising = compiled(_NO_PLAIN_WORD + (_IN_CODE if text.is_code else _IN_TEXT)).match
    done = 0
    for place in filter(partial(is_promising, text.lower), places):
        if place < done:
            continue
        if match := compiled(_ASSIGNMENT).match(text.data, place):
            done = match.end("name")
            if _may_be_literal(text, match):
                from commit_guard.checks.secrets.finders.literals import Assignment

                if found := Assignment(text, match).candidate():
                    yield found
            elif text.dropped is not None:
                text.drop(match.start("word") if match["word"] else match.end(), "not-literal")
            if match["quote"]:
                continue
        if match := compiled(_FURTHER_ON).match(text.data, place):
            from commit_guard.checks.secrets.finders.literals import string_after_name

            if found := string_after_name(text, match):
                yield found


def find_in_own_file(text: Text) -> Iterable[Secret]:
    if len(text.data) < 300 and not text.is_code and len(text.data.split()) in (1, 4):
        from commit_guard.checks.secrets.finders.literals import sole_value

        return sole_value(text)
    return ()


def _may_be_literal(text: Text, match: Match[bytes]) -> bool:
    """Most matches are code or prose. This drops them before anything costly."""
    name, link, word = match.group("name", "link", "word")
    if match["bytes"]:
        return link in (b"=", b":=", b":", None)
    if word is None:
        start = text.data[match.end() : match.end() + 6]
        is_short = match["quote"] in start and b"\\" not in start
        return _may_be_password(name) or not (is_short or b" " in start)
    if link == b"|" and text.suffix in ("md", "mdx", "env"):  # a table's row, also when masking
        return len(word) >= 8 and has_any(word, DIGITS)
    if link in _ONLY_BEFORE_QUOTES or word in _NOTHING:
        return False
    if not text.is_code and link not in _PROSE:
        return True
    if b"." in word[:-1]:
        return len(word) >= 32 and link == b"=" and b" " not in match[0]
    if len(word) >= 8 and not (word.islower() and word.replace(b"_", b"").isalpha()):
        return True
    return len(word) >= 4 and (_may_be_password(name) or (not text.is_code and len(word) >= 12))


def _may_be_password(name: bytes) -> bool:
    lower = name.lower()
    return b"pass" in lower or b"pw" in lower or b"psw" in lower
