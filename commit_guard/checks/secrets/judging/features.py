"""The numbers by which the trained judge knows a candidate: of its value, name, form and file."""

from commit_guard.checks.secrets.judging import file_kinds
from commit_guard.checks.secrets.judging.filler import COMMON, LEET, STAND_INS
from commit_guard.checks.secrets.judging.names import is_explicit
from commit_guard.checks.secrets.judging.randomness import chunk_scores, pattern_share, words
from commit_guard.checks.secrets.text import (
    DIGITS,
    FORMS,
    KEY,
    PASSWORD,
    REMOTE_URL,
    Candidate,
    Text,
    compiled,
)

_SENTENCE_WORDS = frozenset(
    b"""
    and are been cannot does for from have least match must please required should the this with
    """.split()
)
_CREDENTIAL_WORDS = (b"pass", b"pwd", b"secret", b"token", b"key", b"auth", b"cred")

_LOWER = b"abcdefghijklmnopqrstuvwxyz"
_COUNTED = {
    "symbols": b"!@#$%^&*?+~",
    "spaces": b" ",
    "dots": b".",
    "hyphens": b"-",
    "underscores": b"_",
    "slashes": b"/",
    "backslashes": b"\\",
    "colons": b":",
    "brackets": b"()[]{}<>",
    "separators": b",;=|\"'`",
    "non-ASCII": bytes(range(128, 256)),
}
# A character's class is its place here. Any other character is of the class after these.
_CLASSES = (_LOWER, _LOWER.upper(), DIGITS, b"=", b"!", b"#&*?^~+", b"$@%", b"-_", b"/.:\\")
_CLASS_OF = bytes(
    next((n for n, members in enumerate(_CLASSES) if byte in members), len(_CLASSES))
    for byte in range(256)
)
_CODE = (
    rb"\{\d+,\d*\}|\\[dswbSW][+*{]|\[\^|\(\?[:!=<Pi]|\.[*+]\??\)|\[a-z|\[A-Z|0-9[\]A]|\]\["
    rb"|(?:^|\W)%[sdvq](?:\W|$)|\w\(\)|=>|->|===|&&|\|\||</|::|\$[a-zA-Z_]{3}"
)


def features(text: Text, candidate: Candidate, value: bytes) -> dict[str, float]:
    """`value` is the candidate's, decoded. A change here needs `make judge`."""
    return _of_characters(value) | _of_words(value) | _of_place(text, candidate, value)


def is_live(text: Text, candidate: Candidate) -> bool:
    is_live_file = file_kinds.kind_of_file(text.path) == file_kinds.LIVE_SETTINGS
    return is_live_file or candidate.form == REMOTE_URL


def _of_characters(value: bytes) -> dict[str, float]:
    size, classes = len(value), value.translate(_CLASS_OF)
    letters = _count(value.lower(), _LOWER)
    return {
        "length": size,
        "digit share": _count(value, DIGITS) / size,
        "lower-case share": _count(value, _LOWER) / size,
        "upper-case share": _count(value, _LOWER.upper()) / size,
        "vowel share": _count(value.lower(), b"aeiouy") / max(1, letters),
        "distinct share": len(set(value)) / min(size, 32),
        "class changes": sum(map(int.__ne__, classes, classes[1:])) / size,
        "first class": classes[0],
        "last class": classes[-1],
        "last digits": len(value.rstrip(b"!@#$%*?")) - len(value.rstrip(b"!@#$%*?" + DIGITS)),
        "is hexadecimal": _count(value.lower(), b"0123456789abcdef-") == size,
        "pattern share": pattern_share(value),
        "signs of code": len(compiled(_CODE).findall(value)),
        **{name: _count(value, members) for name, members in _COUNTED.items()},
    }


def _of_words(value: bytes) -> dict[str, float]:
    scores = chunk_scores(value) or [0.0]
    parts = [part for part in words(value) if not part.isdigit()] or [b""]
    plain = value.lower().rstrip(b"0123456789!").translate(LEET)
    plain_scores = chunk_scores(plain) or [0.0]
    return {
        "randomness": sum(scores),
        "randomness per character": sum(scores) / len(value),
        "most random part": max(scores),
        "least random part": min(scores),
        "first part's randomness": scores[0],
        "randomness without leet": sum(plain_scores),
        "parts": len(scores),
        "words": len(parts),
        "longest word": max(map(len, parts)),
        "common share": max(_common_share(parts), _common_share(words(plain))),
        "stand-ins": sum(len(part) for part in parts if part in STAND_INS),
        "sentence words": len(_SENTENCE_WORDS.intersection(parts)),
        "names a credential": any(w in plain or w in value.lower() for w in _CREDENTIAL_WORDS),
    }


def _of_place(text: Text, candidate: Candidate, value: bytes) -> dict[str, float]:
    name, name_parts = candidate.name, words(candidate.name)
    near = text.around(candidate.start, candidate.end)
    long_parts = [part for part in words(value) if len(part) > 3 and not part.isdigit()]
    echoes = sum(part in near or part.decode() in text.path for part in long_parts)
    kind = file_kinds.kind_of_file(text.path)
    return {
        "promises a password": candidate.kind == PASSWORD,
        "promises only a key": candidate.kind == KEY,
        "name is explicit": not name or is_explicit(name),
        "name's words": len(name_parts),
        "name is upper-case": name.isupper(),
        "name is plural": name.lower().endswith(
            (b"keys", b"tokens", b"secrets", b"words", b"ials")
        ),
        "words found nearby": echoes / max(1, len(long_parts)),
        "line goes on": len(text.after(candidate.end, 200).strip()) > 120,
        "is live": is_live(text, candidate),
        "in code": text.is_code,
        "in a sample": file_kinds.is_sample(text.path),
        "in a translation": kind == file_kinds.TRANSLATION,
        "in a document": kind == file_kinds.DOCUMENT,
        "in markup or data": kind in (file_kinds.MARKUP, file_kinds.DATA),
        **{f"form: {form}": candidate.form == form for form in FORMS if form != REMOTE_URL},
    }


def _count(value: bytes, members: bytes) -> int:
    return len(value) - len(value.translate(None, members))


def _common_share(parts: list[bytes]) -> float:
    common = sum(len(part) for part in parts if part in COMMON or part in STAND_INS)
    return common / max(1, sum(map(len, parts)))
