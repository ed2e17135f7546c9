"""Private keys: PEM blocks however they are quoted, bare DER in base64, PuTTY files, key stores."""

from collections.abc import Iterator

from commit_guard.checks.secrets.text import Secret, Text, compiled, from_base64

KEYWORDS = ("private key-", "private key block-", "private key -", "private-lines:")
# Keys that are not PEM: what comes just before one, and its pattern. .NET's RSA, then OpenVPN's.
OTHER_FORMS = {
    "</exponent>": rb"(?>(?:\s{0,80}+<(?:P|Q|DP|DQ|InverseQ|D)>[\w+/=]++</\w++>)+)",
    "static key v1-----": rb"(?>(?:\s{1,80}+[0-9a-f]{32})+)",
}
RULE = "private-key"
ADVICE = "If it was ever shared, replace the key pair."

_LONGEST_KEY = 16384
_SHORTEST_BODY = 60  # an Ed25519 key takes 64 characters
_SHORTEST_LONG_KEY = 120  # "MII" announces over 256 bytes, of which the first are public
_LONGEST_GAP = 120
_MARKER = rb"(?i)(BEGIN|END) (?:[A-Z0-9]{1,12} ){0,3}\Z"
_HEADER = rb"(?:Proc-Type|DEK-Info|Version|Comment|Charset): [^\n\\]{0,120}"
_LINE = rb"(?>(?:[A-Za-z0-9+/]|\\/){16,})={0,2}"
# The END marker, and a quote that closes the string on the next line: an allow comment may follow
# either. PGP has a checksum before the marker.
_ENDING = (
    rb"(?:\W|(?<=\\)[nr]|(?<==)[\w+/]{4}){0,200}?END [A-Z0-9 ]{1,50}-*+"
    rb"""(?:\r?\n[ \t]{0,80}(?:"{3}|'{3}|["'`](?=[\s,;)])))?"""
)
# A version number, then an algorithm or a modulus: PKCS #8, PKCS #1 and SEC 1. Then OpenSSH.
_DER_KEY = (
    rb"(?s)\x30(?:[\x20-\x7f]|\x81.|\x82..)\x02\x01(?:\x00(?:\x30.\x06|\x02[\x41\x81\x82])"
    rb"|\x01\x04[\x20\x30\x42])|openssh-key-v1\x00"
)
_STORE_SUFFIXES = {"p12", "pfx", "pkcs12", "jks", "jceks", "bks", "keystore", "kdbx", "keytab"}
# Certificates only, or the key that every Android SDK has.
_PUBLIC_STORES = ("trust", "cacerts", "debug.keystore")


def find(text: Text, places: list[int]) -> Iterator[Secret]:
    done = 0
    for place, following in zip(places, [*places[1:], len(text.data)], strict=True):
        limit = min(following, place + _LONGEST_KEY)
        if text.lower.startswith(b"private-lines:", place):
            secret = _key_after(text, place, place + len(b"private-lines:"), limit)
        elif not (marker := compiled(_MARKER).search(text.before(place, 50))):
            continue
        elif marker[1].upper() == b"BEGIN":
            secret = _key_after(text, place - len(marker[0]), place + len(b"private key"), limit)
        else:  # the first lines may be missing, or in an earlier piece of a large file
            secret = _key_before(text, done, place - len(marker[0]))
        done = max(place, secret.end) if secret else place
        if secret:
            yield secret


def _key_after(text: Text, start: int, place: int, limit: int) -> Secret | None:
    """The key whose marker runs from `start` to `place`, whatever quotes or joins its lines."""
    block = text.data[place:limit]
    block = compiled(_HEADER).sub(lambda header: b"\0" * len(header[0]), block)
    block = block.replace(b"\\n", b"  ").replace(b"\\r", b"  ")
    block = block.partition(b"Private-MAC")[0].partition(b"-BEGIN")[0]
    lines, end = [], 0
    for line in compiled(_LINE).finditer(block):
        gap = block[end : line.start()]
        if len(gap.translate(None, b"\0 \t")) > _LONGEST_GAP:
            break
        if len(compiled(rb"[A-Za-z]{2,}").findall(gap)) > 3:
            break
        lines.append(line[0].replace(b"\\", b""))
        end = line.end()
    body = b"".join(lines)
    is_cut_short = b".." in block[end : end + 12] and len(body) < 3 * _SHORTEST_BODY
    if is_cut_short or not _is_key_body(body):
        text.drop(start, "stub-key")
        return None
    if last_line := compiled(rb"\W{1,80}[A-Za-z0-9+/]{1,16}=*(?=\W{0,80}-----)").match(block, end):
        end = last_line.end()
    end += place
    if ending := compiled(_ENDING).match(text.data, end):
        end = ending.end()
        if _is_stub(body):
            text.drop(start, "stub-key")
            return None
    return Secret(RULE, start, end, body, advice=ADVICE)


def _key_before(text: Text, floor: int, place: int) -> Secret | None:
    start = max(floor, place - _LONGEST_KEY)
    lines = text.data[start:place].split(b"\n")[:-1]
    body: list[bytes] = []
    while lines and compiled(rb"\s*+[A-Za-z0-9+/=]{1,80}\s*").fullmatch(lines[-1]):
        body.insert(0, lines.pop())
    value = b"".join(b"".join(body).split())
    if _is_stub(value) or not _is_key_body(value):
        return None
    start += sum(len(line) + 1 for line in lines)
    return Secret(RULE, start, start + len(b"\n".join(body)), value, advice=ADVICE)


def find_other(marker: str, text: Text, places: list[int]) -> Iterator[Secret]:
    for place in places:
        match = compiled(OTHER_FORMS[marker]).match(text.data, place + len(marker))
        if match and _is_key_body(body := b"".join(match[0].split())):
            yield Secret(RULE, *match.span(), body, advice=ADVICE)


def _is_stub(whole_body: bytes) -> bool:
    return whole_body.startswith(b"MII") and len(whole_body) < _SHORTEST_LONG_KEY


def _is_key_body(body: bytes) -> bool:
    from commit_guard.checks.secrets.judging.randomness import randomness

    if b"EXAMPLE" in body:
        return False
    # The first bytes of a key are the same in all of its kind.
    return len(body) >= _SHORTEST_BODY and randomness(body[len(body) // 3 :]) > 20


def is_der_key(encoded: bytes) -> bool:
    """Whether base64 text without PEM markers starts as a private key does."""
    head = encoded[:24]
    return (
        head.startswith((b"M", b"b3Bl"))
        and len(encoded) >= _SHORTEST_BODY
        and bool(compiled(_DER_KEY).match(from_base64(head)))
        and _is_key_body(encoded)
    )


def is_key_store(path: str, content: bytes) -> bool:
    """Such a file is binary. Text by that name is a pointer or a link to one."""
    name = path.rpartition("/")[2].lower()
    suffix = name.rpartition(".")[2]
    if suffix in ("der", "key", "pk8"):
        return bool(compiled(_DER_KEY).match(content))
    if suffix not in _STORE_SUFFIXES or any(word in name for word in _PUBLIC_STORES):
        return False
    return b"\0" in content or not content.isascii()
