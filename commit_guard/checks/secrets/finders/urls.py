"""Credentials that their place gives away: in a URL, or in an authorization header."""

from collections.abc import Iterator

from commit_guard.checks.secrets.text import (
    PASSWORD,
    POSITION,
    PROSE,
    REMOTE_URL,
    SECRET,
    Candidate,
    Text,
    compiled,
    from_base64,
)

URL_RULE, HEADER_RULE = "url-credentials", "authorization-header"
URL_KEYWORDS = ("://",)
HEADER_KEYWORDS = ("basic ", "bearer ", "apikey ", "ssws ", "oauth ")

_USER_INFO = rb"""://([^\s:/"'`<>]{0,128})(?::([^\s/"'`<>]{1,256}|(?!\d+/)[\w+/=]{12,128}+))?@([\w%${\[][\w.-]{0,200})"""
_MADE_UP_HOST = rb"(?i)example|test|local|host|server|domain|your|^my|\.my|^127\.|^0\.|invalid"
_HEADER = rb"""\w{4,6} {1,4}(?:["'] ?\+ ?["'])?([\w.~+/=%|:-]{8,4096}+)"""


def find_in_urls(text: Text, places: list[int]) -> Iterator[Candidate]:
    data, at = text.data, -1
    for place in places:
        if at < place and (at := data.find(b"@", place)) < 0:
            return
        if at > place + 400 or b"/" in data[place + 3 : at].partition(b":")[0]:
            continue
        if match := compiled(_USER_INFO).match(data, place):
            user, password, host = match[1], _unquoted(match[2] or b""), match[3]
            if password not in (b"", b"x-oauth-basic", user):
                is_remote = host.count(b".") >= 2 and not compiled(_MADE_UP_HOST).search(host)
                form = REMOTE_URL if is_remote else POSITION
                found = Candidate(match.start(2), password, PASSWORD, form, rule=URL_RULE)
                found.end = match.end(2)
                yield found
            # A token may take the user's place. Error trackers put a public key of 32 digits there.
            if len(user) > 32 and b"%" not in user:
                yield Candidate(match.start(1), user, SECRET, POSITION, rule=URL_RULE)


def _unquoted(value: bytes) -> bytes:
    escape = compiled(rb"%([2-9A-F][0-9A-Fa-f])")
    return escape.sub(lambda match: bytes([int(match[1], 16)]), value)


def find_in_headers(text: Text, places: list[int]) -> Iterator[Candidate]:
    done = 0
    for place in places:
        if place < done or _is_prose(text.after(place, 40)):
            continue
        if match := compiled(_HEADER).match(text.data, place):
            done = match.end()
            is_in_header = b"auth" in text.before(place, 40).lower()
            form = POSITION if is_in_header or text.data[place : place + 1] == b"B" else PROSE
            kind = PASSWORD if _is_login(match[1]) else SECRET
            yield Candidate(match.start(1), match[1], kind, form, rule=HEADER_RULE)


def _is_prose(start: bytes) -> bool:
    """As in "basic arithmetic", which is not worth compiling a pattern for."""
    word = b"".join(start.split()[1:2]).rstrip(b".,:;)\"'")
    if not word:  # the string ends, and another may be joined to it
        return b"+" not in start
    return len(word) < 8 or (len(word) < 16 and word.isalpha() and word[1:].islower())


def _is_login(encoded: bytes) -> bool:
    """Whether this is base64 of user:password."""
    user, colon, _ = from_base64(encoded[:200]).partition(b":")
    return bool(colon) and user.isascii() and user.decode().isprintable()
