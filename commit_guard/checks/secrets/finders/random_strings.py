"""Random strings that neither a known format nor a credential's name explains."""

from commit_guard.checks.secrets.judging.randomness import (
    chunk_scores,
    pattern_share,
    randomness,
    words,
)
from commit_guard.checks.secrets.long_strings import padded_end
from commit_guard.checks.secrets.text import Text, compiled, from_base64

RULE = "high-entropy-string"

_LONGEST = 128  # anything longer is data
_LONG_LINE = 240
_LEAST_RANDOMNESS = 36.0

# All of a line before a string that is assigned, or passed to a call.
_VARIABLE = rb"\s*+[\w$@][\w$.:&' \t]*= *"
_CALL = rb"\s*+[\w$@][\w$.:=> \t-]*\((?:[^()\[\]{}]*, *)?"

# Said just before a random string, these tell what it is.
_EXPLANATIONS = frozenset(
    b"""
    addr address alphabet arn asset base blurhash boundary bytes cert certificate challenge chars
    charset checksum cid cipher ciphertext commit content continuation crc ct cursor data decode
    decoded decrypt digest doc encode encoded encrypted etag example examples expected file
    fingerprint folder font guid hash hashed hashes icon id identifier ids image img integrity iv
    kid logo magic marker md minisign mint modulus name next nonce obfuscated object oid page path
    payload pin posthog program project pub pubkey public publishable recipient ref request result
    rev revision salt sample secure sha sig signature site sitekey spreadsheet src stamp sum tag
    tenant thumbnail thumbprint trace transaction tx uid uri url uuid verification version wallet
    """.split()
)
# UUIDs, ciphertext, digests, and the ids of APIs' objects.
_IDENTIFIER = (
    rb".*\w{8}-\w{4}-\w{4}-|U2FsdGVkX1|(?i:sha\d+|md5)[-_]|.*[0-9a-f]{28}|0x"
    rb"|[a-z]{2,12}[_-]\w{0,31}$|(?:cs|pi|seti|price|prod|msg|resp|rs|fc)_"
)


def is_secret_without_name(text: Text, start: int, end: int) -> bool:
    """Ids and digests far outnumber such secrets, so anything that could explain it does."""
    exception = _exception(text, start, end)
    if exception:
        text.drop(start, exception)
    return not exception


def _exception(text: Text, start: int, end: int) -> str | None:
    value = text.data[start:end]
    is_path = sum(map(value.count, b"-_/")) > 2 + len(value) // 12
    if len(value) > _LONGEST or is_path:
        return "nameless-data"
    lead, rest = text.before(start, _LONG_LINE), text.after(padded_end(text, end), _LONG_LINE)
    if not _is_pasted(text, lead, rest):
        return "nameless-in-record"
    if _is_explained(text, start, lead[-80:]):
        return "nameless-explained"
    if not _is_random(value):
        return "nameless-id"
    if not _is_written_by_hand(text, lead + rest):
        return "nameless-in-sample"
    if _is_among_data(text, start, end):
        return "nameless-data"
    is_garbled = text.has_lost_nuls() and not text.has_in_utf16(value)
    return "binary-data" if is_garbled or text.is_binary_near(start, end) else None


def _is_pasted(text: Text, lead: bytes, rest: bytes) -> bool:
    """Whether it stands where people paste a secret: in a variable, a call or a note.

    In a list, a record, a comment or a sentence, such a string is nearly always an id or data.
    """
    quote = lead[-1:] if lead.endswith((b'"', b"'")) else b""
    if quote:
        is_whole = rest.startswith(quote) and not rest[1:].lstrip().startswith((b"+", b"."))
        return is_whole and bool(compiled(_VARIABLE + b"|" + _CALL).fullmatch(lead[:-1]))
    if rest[:1].strip() or text.is_code:
        return False
    is_note = text.suffix in ("txt", "env") or not text.path
    return is_note or bool(compiled(_VARIABLE).fullmatch(lead))


def _is_written_by_hand(text: Text, line: bytes) -> bool:
    from commit_guard.checks.secrets.judging import file_kinds

    kinds = (file_kinds.LIVE_SETTINGS, file_kinds.DOCUMENT, file_kinds.OTHER)
    if file_kinds.kind_of_file(text.path) not in kinds or text.suffix == "nix":
        return False
    return len(line) < _LONG_LINE and not file_kinds.is_sample(text.path)


def _is_random(value: bytes) -> bool:
    # Hexadecimal strings are digests far more often than secrets.
    if not value.translate(None, b"0123456789abcdefABCDEF-_") or len(value.split()) > 1:
        return False
    if len(set(value)) == len(value):  # an alphabet
        return False
    if compiled(_IDENTIFIER).match(value):
        return False
    if randomness(value) < max(_LEAST_RANDOMNESS, 0.9 * len(value)) or pattern_share(value) > 0.25:
        return False
    if b"/" in value and min(chunk_scores(value)) < -6:  # a path
        return False
    if compiled(rb"[A-Za-z]{8}").search(from_base64(value)):  # a message with words in it
        return False
    from commit_guard.checks.secrets.judging.values import exceptions_by_shape, may_be_public_id

    return not (any(exceptions_by_shape(value)) or may_be_public_id(value))


def _is_explained(text: Text, start: int, lead: bytes) -> bool:
    if not compiled(rb"[A-Za-z]").search(lead):  # the name may be on the line above
        lead = text.data[max(0, start - 160) : start]
    is_coordinate = compiled(rb"""\b[xy]["']? ?: ?["']\Z""").search(lead)  # of a public key
    return bool(is_coordinate or _EXPLANATIONS.intersection(words(lead)[-4:]))


def _is_among_data(text: Text, start: int, end: int) -> bool:
    """Whether it is one line of a block, or one entry of a table of such strings."""
    before = text.data[max(0, start - 160) : start].replace(b"\\n", b"")
    after = text.data[end : end + 160].replace(b"\\n", b"")
    return bool(
        compiled(rb"[\w+/-]{30}=*\W{1,100}\Z").search(before)
        or compiled(rb"""=*["'`]?[\s\\+,]{1,100}b?["'`]?[A-Za-z0-9+/]{30}""").match(after)
    )
