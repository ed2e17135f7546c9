"""Reading a settings file, and picking the values that may be credentials.

One pattern reads dotenv, shell, tfvars, INI, YAML and JSON, because no nesting matters here.
python-dotenv reads only the first, and importing it would add 10 ms to each commit.
"""

from __future__ import annotations

from commit_guard.checks.secrets.judging.names import kind_of, names_attribute
from commit_guard.checks.secrets.judging.randomness import words
from commit_guard.checks.secrets.text import PASSWORD, compiled

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

SHORTEST, LONGEST = 8, 4096
SHORTEST_UNNAMED = 20

# A setting that is commented out often still works. Any other comment is passed over.
_COMMENT = rb"^[ \t]*+(?:#|;|// )(?![#; \t]*+(?:export )?[\w.-]++ ?[=:] ?\S++[ \t]*+(?:$|#)).*"
# What opens a block or a list is no value. The settings inside it are read one by one.
_NAME = rb"""(?<![\w.-])([\w.-]++)["']?[ \t]*+[=:](?!//|[ \t]*+[{[](?:[\s"']|$))[ \t]*+"""
_QUOTED = rb""""((?:\\.|[^"\\\n])*+)"|'([^'\n]*+)'|`([^`\n]*+)`"""
_BARE = rb"(?<=\s)#.*|((?:\S|[ \t]++(?![#\s]))*+)"
_SETTING = rb"(?m)%s|%s(?:%s|%s)" % (_COMMENT, _NAME, _QUOTED, _BARE)
_PARAMETER = rb"(?:^|[?&;])\s*([A-Za-z][\w .-]*)=([^&;]+)"
# A URL with one of these in its name ends in a credential.
_SECRET_URL_WORDS = {b"webhook", b"hook", b"rpc"}
# Without a credential's word, a random value under such a name is public, or identifies something.
_ID_WORDS = frozenset(
    b"""
    actor agent app assistant base board branch bucket build calendar cert channel client cluster
    collection commit container contract database dataset db deployment folder group id image
    instance key measurement model org organization page plan pool price product project pub public
    publishable sheet site store subscription team token wallet workspace zone
    """.split()
)


def settings_in(content: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The name and the value of each setting."""
    # As in the files under check, dropping NULs makes UTF-16 readable.
    content = content.replace(b"\0", b"").replace(b"\r", b"\n")
    for match in compiled(_SETTING).finditer(content):
        name, double_quoted, *other_forms = match.groups(b"")
        if b"\\" in double_quoted:
            double_quoted = compiled(rb"""\\(["'\\$])""").sub(rb"\1", double_quoted)
        value = b"".join((double_quoted, *other_forms))
        if value.startswith(b'{"'):
            yield from settings_in(value)
        elif value:
            yield name, value


def credentials_in(
    name: bytes, text: bytes, *, needs_name: bool
) -> Iterator[tuple[bytes, str | None]]:
    """The parts of a setting that may be secret, each with the kind that its name promises.

    Without `needs_name`, a long value counts under any name but an id's, if it proves to be random.
    """
    if not SHORTEST <= len(text) <= LONGEST:
        return
    for value, kind in _parts(name, text, needs_name):
        if len(value) >= (SHORTEST if kind else SHORTEST_UNNAMED):
            yield value, kind


def _parts(name: bytes, text: bytes, needs_name: bool) -> Iterator[tuple[bytes, str | None]]:
    if b"://" in text:
        yield from _parts_of_url(name, text)
        return
    if b";" in text:  # a connection string
        yield from _parameters(text)
    kind = kind_of(name)
    if kind and b"anon" not in words(name):  # Supabase's key for browsers
        yield text.removeprefix(b"Bearer ").removeprefix(b"base64:"), kind
    elif not needs_name and not names_attribute(name) and _ID_WORDS.isdisjoint(words(name)):
        yield text, None


def _parts_of_url(name: bytes, url: bytes) -> Iterator[tuple[bytes, str | None]]:
    user, _, password = url.partition(b"://")[2].rpartition(b"@")[0].partition(b":")
    if b"%" in password:
        from urllib.parse import unquote_to_bytes

        password = unquote_to_bytes(password)
    if b"/" not in user:
        yield password, PASSWORD
    yield from _parameters(url)
    if not _SECRET_URL_WORDS.isdisjoint(words(name)):
        yield url.partition(b"?")[0].rstrip(b"/").rpartition(b"/")[2], None


def _parameters(text: bytes) -> Iterator[tuple[bytes, str]]:
    if b"=" in text:
        for name, value in compiled(_PARAMETER).findall(text):
            if kind := kind_of(name):
                yield value, kind
