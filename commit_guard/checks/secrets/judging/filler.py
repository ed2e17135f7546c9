"""Values that have a secret's shape, but are filler, a documented example, or public."""

from commit_guard.checks.secrets.judging.randomness import chunk_scores, pattern_share, words
from commit_guard.checks.secrets.text import DIGITS

# Too long to turn up in a random value by chance.
_MARKERS = (
    *(b"example", b"xxxxx", b"placeholder", b"redacted", b"changeme", b"replaceme", b"yourtoken"),
    *(b"yourkey", b"yourapi", b"notreal", b"notareal", b"deadbeef", b"faketoken", b"fakekey"),
    *(b"your_", b"your-", b"_here", b"-here", b"dummy", b"****", b"\xe2\x80\xa6", b"xxxxyyyy"),
    b"***removed",  # what `fix`, git filter-repo and BFG leave
)
# Pieces of the values that standards and providers print in their documentation.
_DOCUMENTED = (
    *(b"2YotnFZFEjr1", b"tGzv3JOkF0XG", b"7Fjfp0ZBr1Kt", b"gX1fBat3bV"),  # RFC 6749
    *(b"mF_9.B5f-4", b"open sesame", b"dGhlIHNhbXBsZSBu"),  # RFC 6750, 7617 and 6455
    *(b"45ghiukldjah", b"SlAV32hkKG", b"8xLOxBtZp8"),  # RFC 7009 and OpenID Connect
    b"6LeIxAcTAAAAA",  # reCAPTCHA's keys for tests
    *(b"battery staple", b"battery-staple"),  # xkcd 936
    *(b"cGFzc3dvcmQ=", b"Y2hhbmdlbWU="),  # "password" and "changeme" in base64
    b"JBSWY3DPEHPK",  # otpauth URIs
    *(b"Eby8vdM02xNO", b"C2y6yDjf5/R+"),  # the Azure Storage and Cosmos DB emulators
    *(b"4eC39HqLyjWD", b"BQokikJOvBiI"),  # Stripe
    *(b"123e4567-e89b", b"550e8400-e29b", b"3fa85f64-5717"),  # UUIDs
    *(b"16C7e42F292c", b"16c7e42f292c", b"1B4a2e778383"),  # GitHub
    *(b"ABC-DEF1234gh", b"dqTcvCH1vGWJ"),  # Telegram
    b"bAqhcVzrhy5c",  # Doppler
    b"N7UND0UgjKTV",  # the local stack of Supabase's command line
    *(b"dBjftJeZ4CVP", b"E9Melhoa2Owv"),  # RFC 7636
    b"GEZDGNBVGY3TQOJQ",  # RFC 6238
    # The first accounts of Hardhat and Anvil, and the phrases of Truffle and Ganache.
    *(b"ac0974bec39a17e3", b"59c6995e998f97a5", b"5de4111afa1a4b94", b"7c852118294e51e6"),
    *(b"candy maple cake sugar", b"myth like bonus scare"),
    # MD5, SHA-1 and SHA-256 of "123456", "password" and "admin".
    *(b"e10adc3949ba", b"5f4dcc3b5aa7", b"21232f297a57", b"7c4a8d09ca37", b"5baa61e4c9b9"),
    *(b"d033e22ae348", b"8d969eef6eca", b"5e884898da28", b"8c6976e5b541"),
)
_PUBLIC_STARTS = (
    *(b"pk_live_", b"pk_test_", b"pk.eyJ", b"sb_publishable_", b"phc_", b"pubkey-", b"age1"),
    *(b"FLWPUBK-", b"FLWPUBK_TEST-", b"appl_", b"rzp_", b"goog_", b"NRJS-", b"AEdPqrEAAAA"),
    *(b"ssh-", b"ecdsa-sha2-", b"AAAAB3Nza", b"AAAAC3Nza", b"AAAAE2VjZHNh"),  # SSH public keys
    *(b"MIIBIjAN", b"MIICIjAN", b"MIGfMA0G", b"MFwwDQYJ", b"MFkwEwYH", b"MCowBQYD"),  # X.509 ones
    *(b"nodekey:", b"discokey:", b"mkey:", b"openpgp4fpr:"),  # Tailscale's, and a fingerprint
    b"LS0tLS1",  # a PEM block in base64, which is judged once decoded
)
# People write these where no real password is meant.
STAND_INS = frozenset(
    b"""
    any bad bar baz blah change changed changeit default demo dummy empty enter fake foo foobar
    here incorrect insecure insert invalid mock none not null replace sample some test testing
    tests todo unsafe unsecure unused valid wrong your
    """.split()
)
# These add nothing to a password: one made only of them is everybody's.
COMMON = frozenset(
    b"""
    a abc abcd access adm admin amqp api app asd asdf auth cfg client db dev guest hello hunter
    jwt kafka key ldap letmein local login mariadb minio mongo mongodb mq mqtt mssql my mypass
    mypassword mysecret mysql neo new nginx ntlm ntlmv oauth old oracle other pass passphrase
    passwd password pg pkce postgres psql pw pwd qwe qwer qwerty rabbit rabbitmq redis root sa
    secret secure sekret sekrit smtp sql ssh ssl strong super the tls token top user usr very
    world www xxx xxxx xyz yyy zxc zzz
    """.split()
)
LEET = bytes.maketrans(b"013457@$", b"oieastas")
# In a worded value, these say that it is not the one in use.
_NOT_IN_USE = STAND_INS | frozenset(
    b"""
    ci dev development disabled enabled false fill filled fixme generate generated goes injected
    local localhost managed no optional overridden override paste provided put random required set
    tbd true unknown yes
    """.split()
)
# Products, whose names are their default passwords, and words that placeholders are padded with.
_PADDING = frozenset(
    b"""
    airflow android cassandra clickhouse database django docker elastic grafana influxdb keycloak
    laravel long mailhog mailpit me sail strapi string symfony vagrant value wordpress
    """.split()
)
_STOCK = COMMON | _NOT_IN_USE | _PADDING
_STOCK_STARTS = (b"your", b"change", b"test", b"fake", b"sample", b"default", b"replace")
_LONGEST_STOCK_WORD = max(map(len, _STOCK))
_WORDS_BELOW = -6.0
_RANDOM_ABOVE = 12.0
_MOSTLY = 0.6
_ALPHABET_START = b"abcdefghij"


def is_example(value: bytes) -> bool:
    lower = value.lower()
    return any(word in lower for word in _MARKERS) or any(part in value for part in _DOCUMENTED)


def is_public(value: bytes) -> bool:
    return value.startswith(_PUBLIC_STARTS)


def is_pattern(value: bytes) -> bool:
    """Whether most of the value repeats or counts on, or its letters do so between digits."""
    if pattern_share(value) > _MOSTLY:
        return True
    return len(value) >= 16 and _ALPHABET_START in value.lower().translate(None, DIGITS + b"-_")


def is_filler(body: bytes) -> bool:
    """Whether what follows a provider's prefix is an example, a pattern or plain words."""
    if is_example(body) or is_pattern(body):
        return True
    scores = chunk_scores(body)
    return sum(scores) < _WORDS_BELOW and max(scores) < _RANDOM_ABOVE


def is_stock(value: bytes) -> bool:
    """Whether the value is everybody's default, or says in words that it is not in use."""
    if max(chunk_scores(value), default=0) > _RANDOM_ABOVE:
        return False
    parts = [part for part in words(value) if not part.isdigit()]
    if any(part in _NOT_IN_USE or part.startswith(_STOCK_STARTS) for part in parts):
        return True
    without_leet = words(value.lower().rstrip(b"0123456789!@#$").translate(LEET))
    return _is_all_stock(b"".join(parts)) or _is_all_stock(b"".join(without_leet))


def _is_all_stock(letters: bytes) -> bool:
    """Whether the letters split into stock words, as those of "mysupersecret" do."""
    ends = {0}
    for end in range(1, len(letters) + 1):
        starts = ends.intersection(range(end - _LONGEST_STOCK_WORD, end))
        if any(letters[start:end] in _STOCK for start in starts):
            ends.add(end)
    return bool(letters) and len(letters) in ends
