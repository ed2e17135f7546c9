"""Reading a settings file, and picking the values that may be credentials.

One pattern reads dotenv, shell, tfvars, INI, YAML and JSON, because no nesting matters here.
python-dotenv reads only the first, and importing it would add 10 ms to each commit.
"""

from collections.abc import Iterator

from commit_guard.checks.secrets.judging.names import kind_of, names_attribute
from commit_guard.checks.secrets.judging.randomness import words
from commit_guard.checks.secrets.text import PASSWORD, TOKEN_BYTES, compiled

SHORTEST, LONGEST = 8, 4096
SHORTEST_UNNAMED = 20

# A setting that is commented out often still works. Any other comment is passed over.
_COMMENT = rb"^[ \t]*+(?:#|;|// )(?![#; \t]*+(?:export )?[\w.-]++ ?[=:] ?\S++[ \t]*+(?:$|#)).*"
_NAME = rb"""(?<![\w.-])([\w.-]++)["']?[ \t]*+[=:](?!//)[ \t]*+"""
_QUOTED = rb""""((?>(?:\\.|[^"\\\n])*))"|'([^'\n]*+)'|`([^`\n]*+)`"""
_LIST = rb"""(\[\s*+["'][^][{]*+\])"""
# What opens a block is no value. The settings inside it are read one by one.
_BARE = rb"""(?<=\s)#.*|(?![{[](?:[\s"']|$))((?>(?:\S|[ \t]++(?![#\s]))*))"""
_SETTING = rb"(?m)%s|%s(?:%s|%s|%s)" % (_COMMENT, _NAME, _QUOTED, _LIST, _BARE)
# A setting inside a value: in a URL, a connection string or a line of shell.
_PARAMETER = rb"""(?:^|[?&;\s"'])([\w.-]+)=(?:["']([^"']+)|([^;=]+(?=;)|[^&;\s"']+))"""
# What may be a key by itself. Before a colon it is a user's name or an id, and before = a name.
_PIECE = rb"(?:(?<=:-)|(?<![\w+/=-])(?!-))[\w+/-]{20,}+=*+(?![:\w])"
# These hold an id or a public key, or fetch the secret from elsewhere.
_NOT_IN_PIECES = (b"arn:", b"ssh-", b"ecdsa-", b"-----", b"$(")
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
        if value.startswith((b'{"', b"{ ")):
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
    kind = kind_of(name)
    if b"://" in text or b"@tcp(" in text:  # the second is how Go names a MySQL database
        for url in compiled(rb"[\s,;]+(?=\W?[\w+]+://)").split(text):
            yield from _parts_of_url(name, url)
    elif kind and b"anon" not in words(name):  # Supabase's key for browsers
        yield text.removeprefix(b"Bearer ").removeprefix(b"base64:"), kind
        yield from _pieces(text)
    elif not needs_name and not names_attribute(name) and _ID_WORDS.isdisjoint(words(name)):
        yield text, None
    if b"=" in text:
        for parameter, quoted, bare in compiled(_PARAMETER).findall(text):
            if kind := kind_of(parameter):
                yield quoted or bare, kind


def _pieces(text: bytes) -> Iterator[tuple[bytes, None]]:
    """The keys in a list, behind a user's name, in a default, or beside stray punctuation."""
    if text.translate(None, TOKEN_BYTES + b"=.~") and not text.startswith(_NOT_IN_PIECES):
        for piece in compiled(_PIECE).findall(text):
            yield piece, None


def _parts_of_url(name: bytes, url: bytes) -> Iterator[tuple[bytes, str | None]]:
    address = compiled(rb"\?\w+=").split(url)[0].split(b"://", 1)[-1]
    user, _, password = address.rpartition(b"@")[0].partition(b":")
    if b"%" in password:
        from urllib.parse import unquote_to_bytes

        password = unquote_to_bytes(password)
    if b"/" not in user:
        yield password, PASSWORD
        if not password and b"sentry" not in (name + url).lower():  # its key is for browsers
            yield user, None
    if not _SECRET_URL_WORDS.isdisjoint(words(name)):
        yield address.rstrip(b"/").rpartition(b"/")[2], None
