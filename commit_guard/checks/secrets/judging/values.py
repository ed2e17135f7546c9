"""Values that are certainly no credential: references, paths, digests, versions and public ids."""

from __future__ import annotations

from commit_guard.checks.secrets.judging.filler import is_example, is_pattern, is_public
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
    rb"://|^(?:arn|urn|github|npm|workspace):|^rds!|^(?:~|\.\.?|[A-Za-z]:)[/\\]"
    rb"|^[\w.+-]+@[\w-]+(?:\.[\w-]+)*\.[a-z]{2,7}$"
    rb"|\.(?:pem|key|crt|pub|p12|jks|json|ya?ml|txt|xml|html?|js|py|png|jpg|svg|gz|zip|com|org)$"
)
_DIGEST_OR_CIPHERTEXT = (
    rb"\$(?:2[abxy]?|[1567y]|apr1|argon2\w*|scrypt|pbkdf2[\w-]*|[PHS]|sha1|ANSIBLE_VAULT)[$;]"
    rb"|^\{[\w-]+\}|^(?i:sha\d+|md5|pbkdf2\w*|bcrypt\w*|scrypt|scram-sha-\d+|vault|encrypted)[-:$=]"
    rb"|[:@]sha\d+:|^\$\d\$rounds="
    rb"|^:[AB]:"  # MediaWiki's hashed passwords
    rb"|^ENC[\[(]|^Ag[A-Za-z0-9+/]{150}|^AQ[IE][CD]AH|^U2FsdGVkX1|^gAAAAA|^\*[0-9A-F]{40}$"
    rb"|^md5[0-9a-f]{32}$|^EJ\[1:"  # PostgreSQL and ejson
    rb"|^AQAAANCMnd8|^AQIAAA[A-Za-z0-9]mAAAA"  # Windows' protected data, and its wrapped keys
    # JSON Web Tokens have a finder of their own. One of five parts is encrypted.
    rb"|^eyJ[\w-]+\.(?:e[wy]|[\w-]*\.[\w-]*\.|[\w.-]{0,32}$|[\w-]*$)"
)
_NUMBER_OR_VERSION = (
    rb"^[-+]?0[xX](?:[0-9a-fA-F]_?){1,16}[uUlL]*$|^U\+\w+$|^\d{4}-\d\d-\d\d"
    rb"|^#(?:[0-9a-fA-F]{6}|[a-z]+)$|^v\d+\.\d+\.\d+-[\w.]*\d{14}-"
    rb"|^(?i:yy|mm|dd|hh|ss|[ ./:T_-])+$"
    rb"|^(?:[\w@/.-]+@|[v^~])?\d+\.\d+\.\d+(?:$|[-+(_][a-z@])"
    rb"|^[v^~]?\d+(?:[.:/-]\d+)+(?:[a-z]\w{0,3}|[-+~][a-z]+[-.\d]*)?$|^[A-Z]{2,5}-\d{4}-\d+$"
)
# Public values, what has a finder of its own, filler, and bytes that count up.
_NOT_SECRET = (
    rb"^0x[0-9a-fA-F]{40}$|^-----|^(?i:basic|bearer|apikey|oauth|AWS4-\S+) |aws4_request"
    rb"|[-_]xxx$|^pub[0-9a-f]{32}$"
    rb"|^(?:st=\d+~)?exp=\d{10}~"  # the signature of an Akamai link
    rb"|^30[0-9a-f]{2,6}30[01][0-9a-f]06"  # a public key in DER
    rb"|^B[A-P][\w-]{85}=?$"  # a public key for Web Push
    rb"|^(?i:fk|pk|uq|uk|uniq|idx|rel)_[0-9a-fA-F]{1,28}$"  # a constraint that an ORM named
    rb"|^(?:b?tok|ct|pm)_1[A-Za-z0-9]{23}$"  # Stripe's ids for a card or an account's details
    rb"|0102030405|1122334455|\\x01\\x02\\x03\\x04|\\x11\\x22\\x33\\x44"
)
_SHAPES = (
    *(_REFERENCE, _REGULAR_EXPRESSION, _LOCATION),
    *(_DIGEST_OR_CIPHERTEXT, _NUMBER_OR_VERSION, _NOT_SECRET),
)

# Ids that look like keys.
_PUBLIC_ID = (
    rb"0x[0-9a-fA-F]{64}"  # a transaction or a storage slot, unless its name says otherwise
    rb"|[1-9A-HJ-NP-Za-km-z]{43,44}|[13LMDT][1-9A-HJ-NP-Za-km-z]{32,33}|[48][1-9A-HJ-NP-Za-km-z]{94}"
    rb"|(?:[a-z]{2,12}1|q)[02-9ac-hj-np-z]{38,}"  # wallets' addresses
    rb"|Qm\w{44}|baf[yk]\w+|12D3Koo\w+"  # IPFS
    rb"|1[\w-]{32}|1[\w-]{43}"  # Google Drive
    rb"|(?:[0-9A-F]{4} ?){10}"  # a GPG key's fingerprint
    rb"|[5-7][0-9a-f]{23}"  # MongoDB, which starts with the time
    rb"|(?:EC-|BA-)?\d[0-9A-Z]{2}\d{4}[0-9A-Z]{10}"  # a PayPal order
)


def is_something_else(value: bytes) -> bool:
    return (
        is_example(value)
        or is_public(value)
        or is_pattern(value)
        or any(compiled(shape).search(value) for shape in _SHAPES)
    )


def is_filler_or_reference(value: bytes) -> bool:
    """Whether the value stands in for a credential, however random it is."""
    from commit_guard.checks.secrets.judging.features import is_stock

    return is_something_else(value) or is_stock(value)


def may_be_public_id(value: bytes) -> bool:
    """A credential has such a form by chance, so this counts only where no name says it is one."""
    return bool(compiled(_PUBLIC_ID).fullmatch(value))
