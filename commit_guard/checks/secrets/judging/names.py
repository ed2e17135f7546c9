"""What a name says about its value: `dbPassword` holds a password, `password_file` a path."""

from functools import lru_cache
from re import Match

from commit_guard.checks.secrets.judging.randomness import chunk_scores, words
from commit_guard.checks.secrets.text import KEY, PASSWORD, SECRET, Text

KINDS = (PASSWORD, SECRET, KEY)

_LONGEST_NAME = 64
_RANDOM_NAME = 16.0  # bits
NAME_BYTES = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.-"

_PASSWORD_WORDS = {b"pass", b"pw", b"pwd", b"psw", b"pswd", b"pword", b"passcode"}
_PASSWORD_ENDS = (b"password", b"passwd", b"passphrase", b"pwd", b"passwords", b"passwort")
# Run together with "pass" or "pw", these make a password. Others make a minipass or a compass.
_PASSWORD_OWNERS = tuple(
    b"""
    admin api app auth bind cert db email ftp key ldap login mail master my new old pg proxy redis
    require root server smtp sql src ssh ssl store sudo test user vnc wifi wpa
    """.split()
)
_SECRET_WORDS = {b"auth", b"oauth", b"authorization", b"cred", b"creds", b"psk", b"masterauth"}
_SECRET_ENDS = (b"secret", b"token", b"credential", b"credentials", b"secrets", b"tokens")
_NOT_BEFORE_PASSWORD = {b"sha", b"md", b"bcrypt", b"hash", b"render", b"shader", b"function"}
_NOT_BEFORE_PASSWORD |= {b"fastcgi", b"uwsgi", b"grpc", b"scgi", b"memcached"}  # nginx
_NOT_KEYS = frozenset(b"donkey hockey hotkey jockey monkey turkey valkey whiskey".split())

# Before "key", these make it a secret.
_SECRET_KINDS = frozenset(
    b"""
    access account admin aes api app application auth cipher client consumer crypt crypto decrypt
    decryption deploy deployer developer encrypt encryption hmac integration jwt licence license
    master pass priv private root secret security service shared sign signature signing
    subscription webhook write
    """.split()
)
# Before "key", these make it a lookup, or the public half of a pair.
_PLAIN_KEYS = frozenset(
    b"""
    action aggregate alt anonymous answer article assembly asset attribute awesome batch blob block
    bucket build bundle business cache category cell child column component composite constraint
    content context correlation cursor dedup dedupe dictionary disco doc document element entity
    entry event feature field file filter flag folder foreign form format frame gpg group hash host
    icon id idempotency idempotent image index issue item job kms label layer layout link list
    locale lock lookup m map media menu message meta minisign model module name natural node object
    option order owner page param parent partition path peer pgp preference product project property
    pub query range rating recv ref registry repo report reporter request resource restore route
    routing row rule schema section settings shard sheet site slot socket sort source spreadsheet
    state step surrogate tab table tag target task template theme thread topic translation tree
    type unique vapid variant verification verify version view website websocket widget workflow
    """.split()
)
# Before "token", these make it a cursor or a version.
_PLAIN_TOKENS = frozenset(
    b"""
    action antiforgery authenticity cancellation change continuation csrf cursor delta etag friendly
    idempotency lock marker next page pagination paging prev previous purchase redir redirect resume
    sequence skip starting sync synchronizer update verification website xsrf
    """.split()
)
# In data, these name an id. In capitals they are a setting, and hold a credential.
_IDS_IN_DATA = (b"releasekey", b"tenantkey", b"searchtoken", b"uplinktoken")
# Anywhere in the name of a key or a token, these say that anyone may see it.
_PUBLIC = {b"pubkey", b"public", b"publickey", b"publishable", b"sitekey"}
# Anywhere in a name, these say that the value is not the secret itself.
_DERIVED = frozenset(
    b"""
    checksum ciphertext crypted digest encrypted fingerprint hashed masked placeholder redacted
    sealed thumbprint wrapped
    """.split()
)
# After the credential's word, these leave its meaning as it is.
_SAME_THING = frozenset(
    b"""
    admin again api app b base bytes clear confirm confirmation db default dev development hex
    jwt key live local new old one phrase plain plaintext primary prod production qa raw readonly
    replica ro root rw secondary secret stage staging stdin str string test text two uat v val value
    """.split()
)
# After the credential's word, these name something else about it.
_ATTRIBUTES = frozenset(
    b"""
    account address alg algorithm alias alphabet arn at attr attribute chars charset class client
    column command count css date decrypt description dir domain email endpoint env error event
    expiration expires expiry field file filename flag format frame frames gid guid handle hash help
    hint host html icon id identifier ids index issuer iv js json kind label len length limit link
    list location map md message method mode msg name names namespace nonce oid options pair param
    path pattern policy prefix prompt property provider py re ref regex regexp region rev revision
    role salt scheme scope selector serial server sha sid size source spec splines state status
    suffix tag template tenant time timeout times title ts ttl type types uid uri url usage user
    username uuid var version
    """.split()
)
# These leave no doubt that a credential is meant. A token may be a coin, and a key an id.
_EXPLICIT = _SECRET_KINDS | {b"apikey", b"bearer", b"bot", b"refresh", b"session", b"wallet"}
# Names that one tool gives to what is no secret.
_FIXED_NAMES = (
    *(b"ps4Passcode", b"psp2PackagePassword"),  # Unity's presets
    *(b"p256dh_key", b"p256dhKey"),  # a browser's public key for Web Push
    b"csrfmiddlewaretoken",  # Django
    b"X-Debug-Token",  # Symfony's profiler
    b"gtm_auth",  # Google Tag Manager
    b"tokenData",  # the tables of CodeMirror's parsers
)


def whole_name(text: Text, match: Match[bytes]) -> tuple[bytes, bytes]:
    """What precedes a name on its line, and the name, whose end is the match's first group."""
    before = text.before(match.start(), _LONGEST_NAME + 40)
    lead = before.rstrip(NAME_BYTES)
    name = before[len(lead) :][-_LONGEST_NAME:] + match[1]
    if lead.endswith(b"\\") and name[:1] in b"nrt":
        return b"", name[1:]
    if name.lower() in (b"key", b"token") and lead.endswith(b" ") and lead[-2:-1].isalpha():
        qualifier = lead.split()[-1]  # as in "API key" and "public key"
        if words(qualifier)[-1] in _SECRET_KINDS | _PUBLIC | {b"foreign", b"unique"}:
            name = words(qualifier)[-1] + b" " + name
    return lead, name


def is_explicit(name: bytes) -> bool:
    parts = words(name)
    is_about_coin = b"token" in parts[:-1] and b"secret" not in parts  # as in token_master
    return kind_of(name) == PASSWORD or not (is_about_coin or _EXPLICIT.isdisjoint(parts))


def says_secret(name: bytes) -> bool:
    """Whether any word of the name says so outright, as in DB_PASS_REPORTING or privateKey."""
    return any(
        word in (b"secret", b"private") or _kind_of_word(word, b"") == PASSWORD
        for word in words(name)
    )


def promises_credential(name: bytes) -> bool:
    """Whether the name leaves no doubt, as DB_PASSWORD and JWT_SECRET do, but not APP_AUTH."""
    kind = kind_of(name)
    if kind != SECRET:
        return kind == PASSWORD
    is_said = any(word.endswith((b"secret", b"key", b"token")) for word in words(name))
    return is_said and is_explicit(name)


def kind_of(name: bytes) -> str | None:
    """PASSWORD, SECRET, KEY, or None for a name that promises no credential."""
    meaning = meaning_of(name)
    return meaning if meaning in KINDS else None


@lru_cache(maxsize=4096)
def meaning_of(name: bytes) -> str:
    """One of KINDS, or else the exception that says why the name is not a credential's."""
    parts = [word for word in words(name) if not word.isdigit()]
    if _DERIVED.intersection(parts):
        return "name-of-derived-value"
    is_id_in_data = b"".join(parts).endswith(_IDS_IN_DATA) and not name.isupper()
    if name in _FIXED_NAMES or is_id_in_data or parts == [b"signingkey"]:
        return "name-fixed-by-tool"
    if b"algolia" in parts and b"search" in parts:
        return "name-of-public-value"
    may_be_base64 = len(parts) >= 5 and not (name.isupper() or name.islower())
    if may_be_base64 and max(chunk_scores(name), default=0) > _RANDOM_NAME:
        return "name-inside-data"
    if name.endswith(b"_PAT"):  # a personal access token; in lower case, a pattern
        return SECRET
    for place in reversed(range(len(parts))):
        kind = _kind_of_word(parts[place], parts[place - 1] if place else b"")
        if not kind:
            continue
        if kind != PASSWORD and _PUBLIC.intersection(parts) and b"secret" not in parts:
            return "name-of-public-value"
        rest = parts[place + 1 :]
        if _SAME_THING.issuperset(rest):
            return kind
        if _ATTRIBUTES.intersection(rest):
            return "name-of-attribute"
        return SECRET if parts[place] == b"password" else KEY
    return "name-of-something-else"


def _kind_of_word(word: bytes, previous: bytes) -> str | None:
    if word in _PASSWORD_WORDS or word.endswith(_PASSWORD_ENDS):
        return None if previous in _NOT_BEFORE_PASSWORD else PASSWORD
    if word.endswith((b"pass", b"pw")):
        is_owned = word.removesuffix(b"pass").removesuffix(b"pw").endswith(_PASSWORD_OWNERS)
        return PASSWORD if is_owned else KEY
    if word.endswith(b"token") and (word[:-5] or previous) in _PLAIN_TOKENS:
        return None
    if word.startswith(b"secret") and previous in (b"pull", b"existing"):
        return None  # the name of a Kubernetes Secret
    if word == b"token" and previous in (b"client", b"request"):
        return KEY  # as often a UUID that makes a request idempotent
    if word in _SECRET_WORDS or word.endswith(_SECRET_ENDS):
        return SECRET
    if word.endswith((b"key", b"keys")) and word not in _NOT_KEYS:
        qualifier = word[: word.rindex(b"key")] or previous
        if qualifier in _PLAIN_KEYS:
            return None
        return SECRET if qualifier in _SECRET_KINDS else KEY
    return KEY if word == b"seed" else None


def names_attribute(name: bytes) -> bool:
    """Whether the name is of something that goes with a credential, such as a user or a host."""
    parts = words(name)
    return bool(parts) and (parts[-1] in _ATTRIBUTES or parts[-1] in (b"crt", b"pub", b"database"))
