"""Values that are certainly no credential: references, paths, digests, versions and public ids."""

from collections.abc import Iterator

from commit_guard.checks.secrets.judging.filler import is_example, is_pattern, is_public, is_stock
from commit_guard.checks.secrets.text import compiled

_REFERENCE = (
    rb"\$\{[\w{ !]|\{\{.*\}\}|^\{\{|^\$\(|\$\([\w .-]+\)|#\{.*\}|^#\{|<%|\{[\w.]*\}|%\(\w+\)"
    rb'|^\{[^"]*\}$|^\\?\$[A-Za-z]+_\w+\\?(?:$|&)'
    rb"|^%\w+%$|^<.*>$|^\[(?![A-Za-z0-9]{12,}\]).*\]$|^@\w+@$|^__\w+__$"
    rb"|^\\?\$[A-Z_][A-Z0-9_]+\b|\.\.\.(?!\w{10})|^&?#x?[0-9a-fA-F]+;?$"
    rb"|^[A-Z]+(?:_[A-Z]+){2,}$"  # the name of a constant
)
_REGULAR_EXPRESSION = (
    rb"\(\?:[\[\\]|\[\^?(?:\\[wWdDsSp]|a-z|A-Z|0-9)|\\[wds][*+]\)?$|\\x\w\w-\\x\w\w"
)
_LOCATION = (
    rb"://|^(?:arn|urn|github|npm|workspace|tel|mailto):|^rds!|^(?:~|\.\.?|[A-Za-z]:)[/\\]"
    rb"|^(?:/[a-z._][a-z\d._-]*+){2,}/?$|/\*\*$"
    rb"|^[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,7}$"
    rb"|\.(?:pem|key|crt|pub|p12|jks|json|ya?ml|txt|xml|html?|js|py|png|jpg|svg|gz|zip|com|org)$"
)
_DIGEST = (
    rb"\$(?:2[abxy]?|[1567y]|apr1|argon2\w*|scrypt|pbkdf2[\w-]*|[PHS]|sha1)\$|^\$\d\$rounds="
    rb"|^\{[\w-]+\}|^(?i:sha\d+|md5|pbkdf2\w*|bcrypt\w*|scrypt|scram-sha-\d+)[-:$=]|[:@]sha\d+:"
    rb"|^:[AB]:|^\*[0-9A-F]{40}$|^md5[0-9a-f]{32}$"  # MediaWiki, MySQL and PostgreSQL
)
_CIPHERTEXT = (
    rb"\$ANSIBLE_VAULT;|^(?i:vault|encrypted)[-:$=]|^ENC[\[(]|^EJ\[1:"
    rb"|^Ag[A-Za-z0-9+/]{150}|^AQ[IE][CD]AH|^U2FsdGVkX1|^gAAAAA"  # sealed, KMS, OpenSSL, Fernet
    rb"|^AQAAANCMnd8|^AQIAAA[A-Za-z0-9]mAAAA"  # Windows' protected data, and its wrapped keys
)
# A JSON Web Token, a PEM block or an authorization header.
_OTHER_FORMAT = (
    rb"^eyJ[\w-]+\.(?:e[wy]|[\w-]*\.[\w-]*\.|[\w.-]{0,32}$|[\w-]*$)|^eyJ[\w-]{0,40}$|^-----"
    rb"|^(?i:basic|bearer|apikey|oauth|AWS4-\S+) "
)
_NUMBER_OR_VERSION = (
    rb"^[-+]?0[xX](?:[0-9a-fA-F]_?){1,16}[uUlL]*$|^U\+\w+$|^\d{4}-\d\d-\d\d"
    rb"|^#(?:[0-9a-fA-F]{6}|[a-z]+)$|^v\d+\.\d+\.\d+-[\w.]*\d{14}-"
    rb"|^(?i:yy|mm|dd|hh|ss|[ ./:T_-])+$"
    rb"|^(?:[\w@/.-]+@|[v^~])?\d+\.\d+\.\d+(?:$|[-+(_][a-z@])"
    rb"|^[^\w$]{0,3}\d+(?:[-.,]\d+)*[kKmM%]\+?$"  # a count or a share
    rb"|^[ef][0-9a-f]{3}$"  # an icon's code point
    rb"|^[v^~]?\d+(?:[.:/-]\d+)+(?:[a-z]\w{0,3}|[-+~][a-z]+[-.\d]*)?$|^[A-Z]{2,5}-\d{4}-\d+$"
)
_PUBLIC_VALUE = (
    rb"^0x[0-9a-fA-F]{40}$|aws4_request|^pub[0-9a-f]{32}$|^(?:test|live)_g?ck_"
    rb"|^(?:st=\d+~)?exp=\d{10}~"  # the signature of an Akamai link
    rb"|^30[0-9a-f]{2,6}30[01][0-9a-f]06"  # a public key in DER
    rb"|^B[A-P][\w-]{85}=?$"  # a public key for Web Push
    rb"|^(?i:fk|pk|uq|uk|uniq|idx|rel)_[0-9a-fA-F]{1,28}$"  # a constraint that an ORM named
    rb"|^(?:b?tok|ct|pm)_1[A-Za-z0-9]{23}$"  # Stripe's ids for a card or an account's details
)
_COUNTING = (
    rb"[-_](?:xxx|\*\*\*)$|^[a-z]{3,12}[-_]\*$"
    rb"|0102030405|1122334455|\\x01\\x02\\x03\\x04|\\x11\\x22\\x33\\x44"
)
# By the name of the exception.
_SHAPES = {
    "reference": _REFERENCE,
    "regular-expression": _REGULAR_EXPRESSION,
    "location": _LOCATION,
    "digest": _DIGEST,
    "ciphertext": _CIPHERTEXT,
    "other-format": _OTHER_FORMAT,
    "number-or-version": _NUMBER_OR_VERSION,
    "public-value": _PUBLIC_VALUE,
    "pattern": _COUNTING,
}

# Ids that look like keys.
_PUBLIC_ID = (
    rb"0x[0-9a-fA-F]{64}"  # a transaction or a storage slot, unless its name says otherwise
    rb"|[1-9A-HJ-NP-Za-km-z]{43,44}|[13LMDT][1-9A-HJ-NP-Za-km-z]{32,33}|[48][1-9A-HJ-NP-Za-km-z]{94}"
    rb"|(?:[a-z]{2,12}1|q)[02-9ac-hj-np-z]{38,}"  # wallets' addresses
    rb"|\d{60,}"  # the number of a token on a chain
    rb"|Qm\w{44}|baf[yk]\w+|12D3Koo\w+"  # IPFS
    rb"|[a-z]{2,12}_0[0-9A-HJKMNP-TV-Z]{25}"  # a ULID
    rb"|6L[\w-]{38}"  # a reCAPTCHA site key
    rb"|1[\w-]{32}|1[\w-]{43}"  # Google Drive
    rb"|(?:[0-9A-F]{4} ?){10}"  # a GPG key's fingerprint
    rb"|[5-7][0-9a-f]{23}"  # MongoDB, which starts with the time
    rb"|(?:EC-|BA-)?\d[0-9A-Z]{2}\d{4}[0-9A-Z]{10}"  # a PayPal order
)


def exceptions_by_shape(value: bytes) -> Iterator[str]:
    if is_example(value):
        yield "example"
    if is_public(value):
        yield "public-value"
    if is_pattern(value):
        yield "pattern"
    for name, shape in _SHAPES.items():
        if compiled(shape).search(value):
            yield name


def is_filler_or_reference(value: bytes) -> bool:
    """Whether the value stands in for a credential, however random it is."""
    return is_stock(value) or any(exceptions_by_shape(value))


def may_be_public_id(value: bytes) -> bool:
    """A credential has such a form by chance, so this counts only where no name says it is one."""
    return bool(compiled(_PUBLIC_ID).fullmatch(value))
