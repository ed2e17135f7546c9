"""Judging a candidate. Rules drop what is certainly none; a model weighs the rest."""

from __future__ import annotations

from commit_guard.checks.secrets.finders.wrapping import from_base64, holds_text
from commit_guard.checks.secrets.judging.names import says_secret
from commit_guard.checks.secrets.judging.randomness import chunk_scores, is_uuid, randomness
from commit_guard.checks.secrets.text import (
    KEY,
    LISTED,
    PASSWORD,
    PROSE,
    REMOTE_URL,
    SECRET,
    Candidate,
    Text,
    compiled,
)

# The less a name promises, the longer its value must be, and the more random (in bits).
_SHORTEST = {PASSWORD: 4, SECRET: 6, KEY: 10}
_SHORTEST_PLAIN_KEY = 16
_LEAST_RANDOMNESS = {PASSWORD: -1.0, SECRET: 2.0, KEY: 8.0}
_FEWEST_DIGITS = {PASSWORD: 6, SECRET: 16, KEY: 32}
_PLAINLY_RANDOM = 24.0
_ASCII = bytes(range(128))
_LONGEST_JUDGED = 256

_FORMAT = rb"%\d*l{0,2}[sdiuxX](?:[\W_]|$)"  # for printf
_PASSPHRASE = rb"[a-z]{3,12}(?:[ -][a-z]{3,12}){3,}"
_DIGEST_MEMBER = rb'(?i)(?:hash|digest)\\?": ?\\?"[^"]*'
_WORDS = rb"(?:(?:[A-Z]?[a-z]{1,19}+|[A-Z]{1,19}+)(?:[-_.,:!?]++|\Z))+"
_TEXT_IN_HEXADECIMAL = rb"(?:0x)?(?i:[46][1-9a-f]|[57][0-9a]|20){5,}"  # letters and spaces
# Bundlers and Java's properties files spell a translation's accented letters as escapes.
_ESCAPED_WORDS = rb"(?:[A-Za-z ,.:!?'-]|\\u[0-9a-fA-F]{4}|\\x[c-fC-F][0-9a-fA-F])+"


def is_credential(text: Text, candidate: Candidate) -> bool:
    value = value_to_weigh(text, candidate)
    if value is None:
        return False
    from commit_guard.checks.secrets.judging import (
        features,
        trees,  # few commits get this far
    )

    return trees.score(features.features(text, candidate, value)) > 0


def value_to_weigh(text: Text, candidate: Candidate) -> bytes | None:
    """The candidate's value, decoded. None if rules alone show that it is no credential."""
    value = candidate.value[:_LONGEST_JUDGED]
    decoded = _decoded(value)
    if len(decoded) < _SHORTEST[candidate.kind] or not _may_be_credential(text, candidate, decoded):
        return None
    from commit_guard.checks.secrets.judging.places import is_explained_by_place
    from commit_guard.checks.secrets.judging.values import is_something_else

    if is_something_else(value) or (decoded != value and is_something_else(decoded)):
        return None
    return None if is_explained_by_place(text, candidate) else decoded


def _decoded(value: bytes) -> bytes:
    """What the value holds. Base64 and hexadecimal look random even if that is "changeme"."""
    if value.startswith((b'{"', b'{\\"')):  # JSON, of which one member may be the credential
        members = compiled(_DIGEST_MEMBER).sub(b"", value)
        return bytes(max(compiled(rb"[A-Za-z0-9]{20,}").findall(members), key=len, default=b""))
    if b"\\" in value and compiled(_ESCAPED_WORDS).fullmatch(value):
        return value.decode("unicode_escape").encode(errors="replace")
    is_short_number = value.isdigit() and len(value) < 16  # it may spell letters by chance
    if compiled(_TEXT_IN_HEXADECIMAL).fullmatch(value) and not is_short_number:
        return bytes.fromhex(value.removeprefix(b"0x").decode())
    if len(value) < 8 or len(value) % 4 or not holds_text(value):
        return value
    plain = from_base64(value).strip()
    if not (
        compiled(rb"[\w+/]+=*").fullmatch(value) and compiled(rb"[\s!-~]{4,}").fullmatch(plain)
    ):
        return value
    # A short random value decodes to printable characters now and then.
    if len(value) < 16 and not compiled(rb"[A-Za-z]{4}|\d{4}|[a-z]{3}:[a-z]").search(plain):
        return value
    user, _, password = plain.partition(b":")
    if b" " in plain or b'"' in plain or b"//" in plain:
        return plain
    return user if not password or randomness(user) > _PLAINLY_RANDOM else password


def _may_be_credential(text: Text, candidate: Candidate, value: bytes) -> bool:
    """Most values are words or sentences. This drops them before anything costly is loaded."""
    kind = candidate.kind
    has_digit = len(value.translate(None, b"0123456789")) < len(value)
    if value.count(b" ") + value.count(b"-") >= 3 and value.islower() and not has_digit:
        return kind == PASSWORD and bool(compiled(_PASSPHRASE).fullmatch(value))
    if len(value) < 8 and candidate.form in (PROSE, LISTED):
        return False
    may_be_format = text.is_code and kind != PASSWORD and len(value) < 24 and b"%" in value
    if may_be_format and compiled(_FORMAT).search(value):
        return False
    if value.count(b" ") > 1 or value.count(b"\\u") > 1:
        return False
    if b" " in value or not value.isascii():
        is_enough = has_digit or randomness(value) > _PLAINLY_RANDOM
        return kind != KEY and is_enough and len(value.translate(None, _ASCII)) <= 4
    if value.isdigit():
        return len(value) >= _FEWEST_DIGITS[kind]
    if kind == KEY:
        is_long_enough = len(value) >= _SHORTEST_PLAIN_KEY or says_secret(candidate.name)
        return is_long_enough and _is_generated(value)
    if randomness(value) > _LEAST_RANDOMNESS[kind]:
        return True
    if len(value) < 7:
        return False
    if has_digit or len(value.translate(None, b"!@#$%^&*?+~")) < len(value):
        return True
    return kind == PASSWORD and (candidate.form == REMOTE_URL or text.name.startswith(".env"))


def _is_generated(value: bytes) -> bool:
    """Lookup keys are lists of short parts, or words, which look random in other languages."""
    if compiled(_WORDS).fullmatch(value):
        return False
    return max(chunk_scores(value), default=0) > _LEAST_RANDOMNESS[KEY] or is_uuid(value)
