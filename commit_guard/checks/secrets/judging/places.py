"""Places where even a random value is certainly no secret."""

from collections.abc import Iterator

from commit_guard.checks.secrets.judging.file_kinds import DIGESTS, TRANSLATION, kind_of_file
from commit_guard.checks.secrets.judging.names import is_explicit, says_secret
from commit_guard.checks.secrets.judging.randomness import is_uuid, words
from commit_guard.checks.secrets.judging.values import may_be_public_id
from commit_guard.checks.secrets.text import (
    CELL,
    KEY,
    LISTED,
    PASSWORD,
    SECRET,
    Candidate,
    Text,
    compiled,
)

_ABOUT_CREDENTIALS = (
    *(b"api", b"secret", b"auth", b"token", b"crypt", b"sign", b"jwt", b"aes", b"cipher"),
    *(b"private", b"hmac", b"pass", b"security", b"remember", b"licen", b"--key"),
)
_ABOUT_CIPHERS = (b"aes", b"crypt", b"cipher", b"hmac")
_SETTINGS = ("conf", "setting", "secret", "cred", "env", "key", "mcp")
# The ids of stored secrets, and what makes a request idempotent.
_NAMES_OF_UUIDS = (b"secrets", b"requesttoken", b"actiontoken")
_CURSOR = rb"continuation|pagination|next_?page"
_UUID = rb"[0-9a-f]{8}(?:-[0-9a-f]{4}){4}"
_CACHE_KEY = rb"(?:\w{1,12}[-_:/]){2,8}[0-9a-f]{16,}"
_IN_NO_WORD = rb"[\d@#$^&*+~]|![A-Za-z]|[a-z][A-Z]{2}|[A-Z]{2}[a-z]|[A-Za-z]{32}"
_HEXADECIMAL = b"0123456789abcdefABCDEF"
# Badges, invitations and downloads, whose links are made to be handed out.
_SHARED_LINKS = (
    *(b".svg?", b"/badge?", b"shields.io/", b"qm.qq.com/", b"qun.qq.com/", b"alt=media"),
    *(b"githubusercontent.com/", b"gitbook.io/", b"mp.weixin.qq.com/", b"resourcekey="),
)
# The same, unless the link calls an API.
_PAGE_LINKS = (b"docs.google.com/", b"/widget/", b"/embed/", b"/redirect?")
# Browsers' widgets, whose keys every visitor is sent: the keys' names, and signs of such a widget.
_WIDGET_KEYS = (b"apikey", b"datakey", b"datatoken", b"dataapikey", b"licensekey", b"accesstoken")
_WIDGETS = (
    *(b"docsearch", b"algolia", b"indexname", b"index_name", b"nr-data.net", b"<script "),
    *(b"data-cf-beacon", b"captureuncaught"),
)
# The query of a link to a picture, a video or a script opens that one file.
_LINK_TO_MEDIA = rb"//[^\s?]+\.(?:jpe?g|png|gif|webp|mp[34]|m3u8|ts|js)/?\?[^\s\"']*=\Z"
_EMBEDDED_LINK = rb"""(?:src|href|poster)=(?:\\?["']|&#39;|&quot;)?(?:https?:)?//"""
_EXPIRY = rb"[?&](?:e|exp|expires)=\d{10}&"


def exceptions_by_place(text: Text, candidate: Candidate) -> Iterator[str]:
    start, end = candidate.start, candidate.end
    if text.is_binary_near(start, end) or text.is_garbled(text.data[start:end]):
        yield "binary-data"
    if text.data.startswith((b"...", "…".encode()), end):
        yield "cut-short"
    if _is_in_drawing(text, candidate):
        yield "drawing"
    yield from _digests(text, candidate)
    if _is_translated(text, candidate):
        yield "translation"
    yield from _keys_for_visitors(text, candidate)
    yield from _ids(text, candidate)
    if _is_among_ids(text, candidate):
        yield "among-ids"


def _is_in_drawing(text: Text, candidate: Candidate) -> bool:
    """PostScript and PDF hold images in ASCII85, which spells names and symbols by chance."""
    near = text.data[max(0, candidate.start - 40) : candidate.end + 40]
    return text.suffix in ("eps", "ai", "ps", "pdf") and len(near) > 80 and b" " not in near


def _digests(text: Text, candidate: Candidate) -> Iterator[str]:
    name, lead = candidate.name.lower(), text.before(candidate.start, 200)
    is_in_url = b"://" in lead  # a registry's URL may hold a token
    if name and kind_of_file(text.path) == DIGESTS and not is_in_url:
        yield "lock-file"
    if _is_solidity_constant(text, candidate, lead):
        yield "solidity-constant"
    value = candidate.value.removesuffix(b"!")  # gpg's mark for "this very key"
    if value.translate(None, _HEXADECIMAL):
        return
    is_in_table = candidate.form == CELL or b"<column " in lead
    if is_in_table and candidate.kind == PASSWORD and len(value) >= 32:
        yield "stored-password"
    is_about_gpg = b"signing" in name or (b"gpg" in lead and candidate.kind != PASSWORD)
    if is_about_gpg and len(value) in (16, 40) and value.isupper():
        yield "gpg-key-id"


def _is_solidity_constant(text: Text, candidate: Candidate, lead: bytes) -> bool:
    if text.suffix != "sol" or not candidate.value.startswith(b"0x"):
        return False
    is_number_key = candidate.name.lower().endswith(b"key") and b"uint" in lead
    if is_number_key or says_secret(candidate.name):
        return False  # a wallet's key, in a script that deploys
    return candidate.kind == KEY or b"bytes32" in text.around(candidate.start, candidate.end)


def _is_translated(text: Text, candidate: Candidate) -> bool:
    """The letter model knows English alone, so a word of another language seems a little random."""
    is_translation = kind_of_file(text.path) == TRANSLATION
    return is_translation and not compiled(_IN_NO_WORD).search(candidate.value)


def _ids(text: Text, candidate: Candidate) -> Iterator[str]:
    name, lead = candidate.name, text.before(candidate.start, 8).lower()
    if is_uuid(candidate.value) and b"".join(words(name)).endswith(_NAMES_OF_UUIDS):
        yield "lookup-key"
    if text.is_code and is_uuid(candidate.value) and _is_id_argument(text, candidate):
        yield "lookup-key"
    if name == b"token" and compiled(_CURSOR).search(text.around(candidate.start, candidate.end)):
        yield "page-cursor"
    if name and is_explicit(name):
        return
    if name.startswith(b"data-") and name.endswith(b"-key") and name != b"data-key":
        yield "lookup-key"
    is_coin_page = lead.endswith(b"/token/")
    if (name or is_coin_page) and may_be_public_id(candidate.value):
        yield "public-id"
    is_argument = lead.endswith((b"?key=", b"&key=")) or name.startswith(b"--")
    if candidate.kind == KEY and not is_argument and _is_lookup_key(text, candidate, lead):
        yield "lookup-key"


def _is_id_argument(text: Text, candidate: Candidate) -> bool:
    """A call such as createToken(id, scopes) or destroy("API_KEY", id) takes a record's id."""
    if candidate.form == LISTED:
        return not candidate.name.startswith(b"-")
    is_first = text.before(candidate.start - 1, 80).endswith(candidate.name + b"(")
    return bool(candidate.name) and is_first and text.after(candidate.end + 1, 1) == b","


def _is_among_ids(text: Text, candidate: Candidate) -> bool:
    """In a list of ids, the name of a product or a task may end like a credential's."""
    name, value = candidate.name, candidate.value
    if not name or value.translate(None, _HEXADECIMAL + b"-"):
        return False
    near = text.around(candidate.start, candidate.end)
    if name.endswith(b"auth"):
        return sum(len(word) == len(value) for word in compiled(rb"[0-9a-f]+").findall(near)) >= 2
    is_member = text.is_code and name.isalnum() and name[:1].isupper() and not name.isupper()
    if candidate.kind == SECRET or not (is_member and is_uuid(value)):
        return False
    is_login = b"id" in words(near) or any(sign in near for sign in (b"client", b"tenant", b"api"))
    return len(compiled(_UUID).findall(near)) >= 2 and not is_login


def _is_lookup_key(text: Text, candidate: Candidate, lead: bytes) -> bool:
    """An entry named only "key", or any key in a file of records, is an id by default."""
    value, name = candidate.value, b"".join(words(candidate.name))
    is_only_key = name in (b"key", b"keys")
    if is_only_key and (is_uuid(value) or compiled(_CACHE_KEY).fullmatch(value)):
        return True
    is_in_tag = b"<" in text.before(candidate.start, 80) and not text.is_code
    if is_in_tag and lead.endswith(b' key="') and b"_" in value:
        return True
    if name == b"primarykey" and is_uuid(value):
        return True
    if value.translate(None, _HEXADECIMAL + b"-"):
        return False
    near = text.around(candidate.start, candidate.end)
    if len(value) <= 16:  # as a GPG key's id is
        return not any(word in near for word in _ABOUT_CIPHERS)
    is_entry = b":" in lead.rpartition(b"key")[2].replace(b":=", b"") or not text.is_code
    is_record = text.suffix in ("json", "jsonl") and not any(w in text.path for w in _SETTINGS)
    if is_record and is_uuid(value):
        return True
    if not (is_record or (is_only_key and is_entry)):
        return False
    return not any(word in near for word in _ABOUT_CREDENTIALS)


def _keys_for_visitors(text: Text, candidate: Candidate) -> Iterator[str]:
    parts = words(candidate.name)
    if candidate.kind == PASSWORD or b"secret" in parts or b"private" in parts:
        return
    name = b"".join(parts)
    if _is_in_shared_link(text, candidate, name):
        yield "shared-link"
    if _is_in_widget(text, candidate, name):
        yield "widget-key"


def _is_in_shared_link(text: Text, candidate: Candidate, name: bytes) -> bool:
    link = text.before(candidate.start, 400).rpartition(b" ")[2].lower()
    if not link.endswith(b"=") or name == b"accesstoken":
        return False
    if any(sign in link for sign in _SHARED_LINKS):
        return True
    if b"//api." in link or b"/api/" in link or name in (b"apikey", b"accesskey"):
        return False
    if any(sign in link for sign in _PAGE_LINKS):
        return True
    if name == b"token" and compiled(_EMBEDDED_LINK + b"|" + _EXPIRY).search(link):
        return True
    return b"?" in link and bool(compiled(_LINK_TO_MEDIA).search(link))


def _is_in_widget(text: Text, candidate: Candidate, name: bytes) -> bool:
    if name.removeprefix(b"xalgolia") not in (*_WIDGET_KEYS, b"token"):
        return False
    near = text.around(candidate.start, candidate.end)
    is_widget = any(sign in near + text.name.encode(errors="replace") for sign in _WIDGETS)
    return is_widget and len(candidate.value) <= 32 and b"admin" not in near
