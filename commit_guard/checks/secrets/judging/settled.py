"""Places and shapes that settle that a value is a credential, however little random it is."""

from commit_guard.checks.secrets.judging import file_kinds
from commit_guard.checks.secrets.judging.names import promises_credential
from commit_guard.checks.secrets.judging.randomness import randomness, words
from commit_guard.checks.secrets.text import (
    APP_PASSWORD,
    CELL,
    DIGITS,
    INDIRECT,
    PASSWORD,
    QUOTED,
    REMOTE_URL,
    SETTING,
    Candidate,
    Text,
    compiled,
    has_any,
)

_KEY_STORE_NAMES = (b"storepassword", b"keypassword")
_TEMPLATES = ("example", "sample", "template", "tmpl", ".dist")
_WORDS_AND_YEAR = rb"(?=.*[A-Za-z]{4})(?=.{12})[A-Za-z!@#_.-]++20[123]\d[A-Za-z!@#_.-]*+"


def is_settled(text: Text, candidate: Candidate, value: bytes) -> bool:
    """`value` is the candidate's, decoded. The exceptions by shape and by place still apply."""
    if _is_app_password(candidate, value):
        return True
    if candidate.form == REMOTE_URL:  # in a note too, where filler seldom has a digit
        is_sure = has_any(value, DIGITS) and not file_kinds.is_sample(text.path)
    elif candidate.kind == PASSWORD and _is_words_and_year(candidate, value):
        is_sure = not (file_kinds.is_sample(text.path) or _is_template(text.path))
    elif _is_in_sure_place(text, candidate) or _is_words_and_year(candidate, value):
        is_sure = promises_credential(candidate.name) and not _is_for_show(text.path)
    else:
        is_sure = False
    if not is_sure:
        return False
    from commit_guard.checks.secrets.judging.filler import is_stock

    return not (is_stock(value) or _repeats_neighbour(text, candidate, value))


def _is_app_password(candidate: Candidate, value: bytes) -> bool:
    if candidate.kind != PASSWORD or value.count(b" ") != 3:
        return False
    return bool(compiled(APP_PASSWORD).fullmatch(value)) and randomness(value) > 0


def _is_in_sure_place(text: Text, candidate: Candidate) -> bool:
    if candidate.is_stored:
        return True
    if candidate.form not in (QUOTED, SETTING):
        return False
    if file_kinds.is_live_settings(text.path):
        return True
    is_build_file = text.suffix in ("gradle", "kts", "properties")
    return is_build_file and b"".join(words(candidate.name)).endswith(_KEY_STORE_NAMES)


def _is_words_and_year(candidate: Candidate, value: bytes) -> bool:
    """Agents make working secrets of a project's name, a few words and the year."""
    if b"20" not in value or candidate.form not in (QUOTED, SETTING, INDIRECT, CELL):
        return False
    return bool(compiled(_WORDS_AND_YEAR).fullmatch(value))


def _is_template(path: str) -> bool:
    return any(word in path for word in _TEMPLATES)


def _is_for_show(path: str) -> bool:
    if file_kinds.is_sample(path) or _is_template(path):
        return True
    return file_kinds.kind_of_file(path) in (file_kinds.DOCUMENT, file_kinds.TRANSLATION)


def _repeats_neighbour(text: Text, candidate: Candidate, value: bytes) -> bool:
    """A stack for local use gives its database, its user and its password one name."""
    if has_any(value, DIGITS + b"!@#$%^&*"):
        return False
    near = text.around(candidate.start, candidate.end)
    return candidate.value.lower() in near.split() or set(words(value)) <= set(words(near))
