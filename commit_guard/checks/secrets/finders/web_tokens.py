"""JSON Web Tokens that are signed, and JSON Web Keys that are private."""

from collections.abc import Iterator

from commit_guard.checks.secrets.finders.tokens import stands_apart
from commit_guard.checks.secrets.text import Secret, Text, compiled, from_base64

TOKEN_KEYWORDS = ("eyj",)
KEY_KEYWORDS = ("kty",)

_KEY_SIZE = 3200  # an RSA key's members run to this many bytes, in any order
# A fourth part would make it encrypted.
_TOKEN = rb"eyJ[\w-]{8,4096}+={0,2}\.(e[wy][\w-]{2,16384}+)={0,2}\.([\w-]{16,2048}+)(?!\.[\w-])"
# Supabase's anonymous and local keys, jwt.io's sample, and the link of an image on GitHub.
_PUBLIC_CLAIMS = (
    *(b'"role":"anon"', b'"iss":"supabase-demo"', b'"sub":"1234567890"'),
    b'"aud":"raw.githubusercontent.com"',
)
_PRIVATE_MEMBER = (
    rb"""(?<![\w.])(?:d|k|p|q|dp|dq|qi)\\?["']?\s{0,4}(?::|=>?)\s{0,40}\\?["']([\w+/-]{20,}+)"""
)


def find_tokens(text: Text, places: list[int]) -> Iterator[Secret]:
    from commit_guard.checks.secrets.judging.filler import is_filler

    done = 0
    for place in places:
        if place < done or not text.data.startswith(b"eyJ", place):
            continue
        if match := compiled(_TOKEN).match(text.data, place):
            done = match.end()
            claims = from_base64(match[1]).replace(b" ", b"")
            if any(claim in claims for claim in _PUBLIC_CLAIMS):
                text.drop(place, "public-web-token")
            elif is_filler(match[2]):
                text.drop(place, "filler-after-prefix")
            elif stands_apart(text, place, done):
                yield Secret("jwt", place, done, match[0], b"eyJ")
        elif word := compiled(rb"[\w-]+").match(text.data, place):
            done = word.end()


def find_keys(text: Text, places: list[int]) -> Iterator[Secret]:
    from commit_guard.checks.secrets.judging.filler import is_filler

    done = 0
    for place in places:
        if text.lower[place - 1 : place].isalpha() or text.lower[place + 3 : place + 4].isalpha():
            continue
        if place + _KEY_SIZE < done:
            continue
        start, end = max(done - _KEY_SIZE // 4, place - _KEY_SIZE), place + 2 * _KEY_SIZE
        for match in compiled(_PRIVATE_MEMBER).finditer(text.data, start, end):
            if match.end() < end and not is_filler(match[1]):
                yield Secret("json-web-key", *match.span(1), match[1])
        done = end
