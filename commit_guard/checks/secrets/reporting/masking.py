"""Showing a secret's place without the secret."""

from commit_guard.checks.secrets.judging.names import kind_of
from commit_guard.checks.secrets.judging.randomness import randomness
from commit_guard.checks.secrets.text import Secret, Text, compiled
from commit_guard.core import found_values

STARS = found_values.STARS.encode()
# A more random word may itself be a secret.
_MOST_RANDOM_NAME = 8

# A name that is itself no value: it starts the line, or follows a bracket or a separator.
_LABEL = (
    rb"""(?:^[ \t#/-]*|[{(,] ?|[?&;]|^\s*(?:export|ENV|const|let|var) )"""
    rb"""(["'<$]?([A-Za-z_.-]{1,60})["']? ?(?::=|=>|[=:> ]) ?["']?)\Z"""
)
# A password may go on past an escaped or doubled character, where its finder stopped reading.
_TAIL = rb"""(?>(?:(?:\\[ !#$&(*;]|''|,(?=\w))[^\s"'\\&]*+)+)"""
# The call whose arguments hold the value.
_CALL = rb"(?<![\w.])([A-Za-z_][A-Za-z_.]{1,60})\([^()]*\Z"
_LONGEST_LINE = 1 << 21
_KEY_MARKER = rb"BEGIN (?:[A-Z]{2,9} )?PRIVATE KEY"


def without(data: bytes, secrets: list[Secret]) -> str:
    pieces, done = [], 0
    for secret in secrets:
        if secret.start >= done:
            pieces += [data[done : secret.start], secret.prefix + STARS]
            done = secret.end
            if not secret.prefix and (tail := compiled(_TAIL).match(data, done)):
                done = tail.end()
    result = b"".join([*pieces, data[done:]])
    # A password may come again where nothing names it.
    for value in {data[secret.start : secret.end] for secret in secrets}:
        result = result.replace(value, STARS)
    return result.decode(errors="replace")


def excerpt(text: Text, secret: Secret) -> str:
    """A mask, with the secret's name, or else its call or its column.

    The rest of the line is left out, because it may hold a password that no rule knows.
    """
    label = _label(text, secret)
    shown = (label + secret.prefix + STARS).decode("ascii", "replace")
    if label or secret.prefix:
        return shown
    lead = text.before(secret.start, _LONGEST_LINE)
    call = compiled(_CALL).search(lead[-200:])
    if call and randomness(call[1]) <= _MOST_RANDOM_NAME:
        return f"{call[1].decode()}(... {shown}"
    return f"{shown} (column {len(lead) + 1:,})"


def _label(text: Text, secret: Secret) -> bytes:
    if marker := compiled(_KEY_MARKER).match(text.data, secret.start, secret.end):
        return b"-----" + bytes(marker[0]) + b"----- "
    lead = text.before(secret.start, 200)
    if secret.rule == "url-credentials":
        scheme = compiled(rb"\b[a-z][a-z+]{1,20}://(?=[^\s/]*\Z)").search(lead)
        return scheme[0] if scheme else b""
    match = compiled(_LABEL).search(lead)
    if not match or randomness(match[2]) > _MOST_RANDOM_NAME:
        return b""
    is_assigned = not lead[: match.start(1)].strip() and b"=" in match[1]
    if not (kind_of(match[2]) or is_assigned):
        return b""
    return bytes(match[1])
