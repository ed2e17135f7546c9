"""Telling a secret in the user's settings from a value that could turn up anywhere by chance."""

from commit_guard.checks.secrets.judging.filler import LEET, is_example
from commit_guard.checks.secrets.judging.randomness import chunk_scores, is_uuid, words
from commit_guard.checks.secrets.judging.values import is_filler_or_reference
from commit_guard.checks.secrets.text import KEY, TOKEN_BYTES, compiled

_RANDOM_BITS, _SURELY_RANDOM_BITS = 8.0, 15.0
_WORD_BITS = -6.0
_LONG_PHRASE = 16
# A temporary folder's name is random, as in SSH_AUTH_SOCK.
_ABSOLUTE_PATH = rb"(?:unix:)?/[A-Za-z][a-z]+/"
_SIGNS = set(b"!\"#%&'*,;?@\\^`|~")
# With one of these, a value describes what to put there.
_INSTRUCTIONS = frozenset(
    b"any characters chars enter fill here hex insecure insert least not please some this".split()
)
_CREDENTIAL_WORDS = {b"key", b"pass", b"password", b"secret", b"token"}
# These say nothing that a stranger could not guess.
_COMMON_WORDS = (
    rb"access|admin|api|app|auth|client|database|db|encryption|jwt|key|long|master|my(?:sql)?"
    rb"|p[a@4]ss(?:w[o0]?r?d|phrase)?|postgres(?:ql)?|pwd|refresh|root|secret|secure|server"
    rb"|service|session|strong|super|token|top|user|value|very|webhook"
    rb"|(?<!\d)0?1(?:23?4?5?6?7?8?9?0?)?(?!\d)"
)


def is_secret(value: bytes, kind: str | None) -> bool:
    """`kind` is what the value's name promises. With none, it must look like a generated key."""
    if compiled(_ABSOLUTE_PATH).match(value):
        return False
    if kind and _is_generated_password(value):
        return True
    own_parts = _own_parts(value)
    if not own_parts or is_filler_or_reference(value):
        return False
    bits = _random_bits(value)
    if kind is None:
        return bits > _RANDOM_BITS and not value.translate(None, TOKEN_BYTES + b"=")
    if _is_description(value):
        return bits > _SURELY_RANDOM_BITS
    if bits > _RANDOM_BITS:
        return True
    # Someone made it up, as from a word and a year.
    is_long_phrase = any(len(part) >= _LONG_PHRASE for part in own_parts)
    return is_long_phrase or len(own_parts) >= (3 if kind == KEY else 2)


def _is_description(value: bytes) -> bool:
    """Whether it only says what belongs there, as `google-maps-key` and `sk_live_` do."""
    if not _INSTRUCTIONS.isdisjoint(words(value)) or value.endswith((b"_", b"-")):
        return True
    has_number = bool(compiled(rb"\d\d").search(value))
    return not has_number and not _CREDENTIAL_WORDS.isdisjoint(words(value.translate(LEET)))


def _own_parts(value: bytes) -> list[bytes]:
    """Its words and numbers, but for the common ones."""
    spaced = compiled(rb"(?<=[a-z])(?=[A-Z])").sub(b" ", value).lower()
    return [part for part in words(compiled(_COMMON_WORDS).sub(b" ", spaced)) if len(part) > 1]


def _is_generated_password(value: bytes) -> bool:
    """It has several signs and no words. By chance, a part of it may look like a template."""
    if len(_SIGNS.intersection(value)) < 2 or is_example(value):
        return False
    return min(chunk_scores(value), default=0) > _WORD_BITS


def _random_bits(value: bytes) -> float:
    """The evidence that it, or some part of it, was drawn at random."""
    is_hexadecimal = len(value) >= _LONG_PHRASE and not value.strip(b"0123456789abcdefABCDEF")
    if is_uuid(value) or is_hexadecimal:
        return len(value)
    return sum(score for score in chunk_scores(value) if score > 0)
