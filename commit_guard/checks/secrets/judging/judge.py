"""The verdict on a candidate. Exceptions drop it, its place settles it, or a model weighs it.

exceptions.toml gives the reason and an example for each exception that is named here or elsewhere.
"""

from collections.abc import Iterator

from commit_guard.checks.secrets.judging.names import says_secret
from commit_guard.checks.secrets.judging.randomness import chunk_scores, is_uuid, randomness
from commit_guard.checks.secrets.judging.settled import is_settled
from commit_guard.checks.secrets.text import (
    DIGITS,
    KEY,
    LISTED,
    PASSWORD,
    PROSE,
    REMOTE_URL,
    SECRET,
    Candidate,
    Text,
    compiled,
    from_base64,
    has_any,
    holds_text,
)

# The less a name promises, the longer its value must be, and the more random (in bits).
_SHORTEST = {PASSWORD: 4, SECRET: 6, KEY: 10}
_SHORTEST_PLAIN_KEY = 16
_LEAST_RANDOMNESS = {PASSWORD: -1.0, SECRET: 2.0, KEY: 8.0}
_FEWEST_DIGITS = {PASSWORD: 6, SECRET: 16, KEY: 32}
_WEAK_PLACE_MARGIN = 1.0  # in log-odds. Most false alarms are in prose, or under a bare "token"
_PLAINLY_RANDOM = 24.0
_ASCII = bytes(range(128))
_LONGEST_JUDGED = 256

_ALL_ESCAPES = rb"(?:(?:%|\\x)[2-7][0-9A-Fa-f])+"
_PASSPHRASE = rb"[a-z]{3,12}(?:[ -][a-z]{3,12}){3,}"
_DIGEST_MEMBER = rb'(?i)(?:hash|digest)\\?": ?\\?"[^"]*'
_WORDS = rb"(?:(?:[A-Z]?[a-z]{1,19}+|[A-Z]{1,19}+)(?:[-_.,:!?]++|\Z))+"
_TEXT_IN_HEXADECIMAL = rb"(?:0x)?(?i:[46][1-9a-f]|[57][0-9a]|20){5,}"  # letters and spaces
# Bundlers and Java's properties files spell a translation's accented letters as escapes.
_ESCAPED_WORDS = rb"(?:[A-Za-z ,.:!?'-]|\\u[0-9a-fA-F]{4}|\\x[c-fC-F][0-9a-fA-F])+"


class Verdict:
    """`value` is the candidate's, decoded. Only a value that no exception drops has a score."""

    __slots__ = ("text", "candidate", "value", "is_settled")

    def __init__(self, text: Text, candidate: Candidate) -> None:
        self.text = text
        self.candidate = candidate
        self.value = _decoded(candidate.value[:_LONGEST_JUDGED])
        self.is_settled = is_settled(text, candidate, self.value)

    def is_credential(self) -> bool:
        return not any(self.exceptions()) and (self.is_settled or self.score() > 0)

    def exceptions(self) -> Iterator[str]:
        """The cheapest come first, so that most candidates load neither patterns nor the model."""
        text, candidate, value = self.text, self.candidate, self.value
        if len(value) < _SHORTEST[candidate.kind]:
            yield "too-short"
        elif value.isdigit():
            if len(value) < _FEWEST_DIGITS[candidate.kind]:
                yield "short-number"
        elif not self.is_settled and (exception := _exception_for_words(candidate, value)):
            yield exception
        from commit_guard.checks.secrets.judging.places import exceptions_by_place
        from commit_guard.checks.secrets.judging.values import exceptions_by_shape

        as_written = candidate.value[:_LONGEST_JUDGED]
        yield from exceptions_by_shape(as_written)
        if value != as_written:
            yield from exceptions_by_shape(value)
        yield from exceptions_by_place(text, candidate)

    def score(self) -> float:
        """Above 0 for a credential."""
        from commit_guard.checks.secrets.judging import features, trees

        score = trees.score(features.features(self.text, self.candidate, self.value))
        is_weak_place = self.candidate.form == PROSE or self.candidate.name.lower() == b"token"
        return score - _WEAK_PLACE_MARGIN if is_weak_place else score


def _decoded(value: bytes) -> bytes:
    """What the value holds. Base64 and hexadecimal look random even if that is "changeme"."""
    if value.startswith((b'{"', b'{\\"')):  # JSON, of which one member may be the credential
        members = compiled(_DIGEST_MEMBER).sub(b"", value)
        return bytes(max(compiled(rb"[A-Za-z0-9]{20,}").findall(members), key=len, default=b""))
    if b"\\" in value and compiled(_ESCAPED_WORDS).fullmatch(value):
        return value.decode("unicode_escape").encode(errors="replace")
    if value.startswith((b"%", b"\\x")) and compiled(_ALL_ESCAPES).fullmatch(value):
        return bytes.fromhex(value.translate(None, b"%\\x").decode())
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


def _exception_for_words(candidate: Candidate, value: bytes) -> str | None:
    kind = candidate.kind
    has_digit = has_any(value, DIGITS)
    if value.count(b" ") + value.count(b"-") >= 3 and value.islower() and not has_digit:
        is_passphrase = kind == PASSWORD and compiled(_PASSPHRASE).fullmatch(value)
        return None if is_passphrase else "sentence"
    if len(value) < 8 and candidate.form in (PROSE, LISTED):
        return "too-short"
    if kind != PASSWORD and len(value) < 12 and not compiled(rb"\w{3}").search(value):
        return "too-short"
    if value.count(b" ") > 1 or value.count(b"\\u") > 1:
        return "sentence"
    if b" " in value or not value.isascii():
        is_enough = has_digit or randomness(value) > _PLAINLY_RANDOM
        is_mostly_ascii = len(value.translate(None, _ASCII)) <= 4
        return None if kind != KEY and is_enough and is_mostly_ascii else "sentence"
    if kind == KEY:
        is_long_enough = len(value) >= _SHORTEST_PLAIN_KEY or says_secret(candidate.name)
        return None if is_long_enough and _is_generated(value) else "worded-key"
    return "plain-word" if _is_plain_word(candidate, value) else None


def _is_plain_word(candidate: Candidate, value: bytes) -> bool:
    if randomness(value) > _LEAST_RANDOMNESS[candidate.kind]:
        return False
    if len(value) < 7:
        return True
    return candidate.form != REMOTE_URL and not has_any(value, DIGITS + b"!@#$%^&*?+~")


def _is_generated(value: bytes) -> bool:
    """Lookup keys are lists of short parts, or words, which look random in other languages."""
    if compiled(_WORDS).fullmatch(value):
        return False
    return max(chunk_scores(value), default=0) > _LEAST_RANDOMNESS[KEY] or is_uuid(value)
