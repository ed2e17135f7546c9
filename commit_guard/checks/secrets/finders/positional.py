"""Values that their position gives away: in commands, SQL, calls, cookies and a URL's path."""

from collections.abc import Iterator

from commit_guard.checks.secrets.text import (
    INDIRECT,
    PASSWORD,
    POSITION,
    PROSE,
    SECRET,
    SESSION_COOKIE,
    SETTING,
    Candidate,
    Text,
    compiled,
)

_REACH = 240
_WORD = rb"""\\?["']?((?<=')[^'\n]{4,128}+(?=')|(?<=")[^"\\\n]{4,128}+(?=")|[^\s"'`\\]{4,128}+)"""
_OPTIONS = rb"(?:\S{1,200}+ {1,4}+(?:\\\r?\n\s{0,40}+)?){0,16}?"
_NEXT_ITEM = rb"""["'],\s{0,40}+"""
_LISTED_OPTIONS = rb"""["'],(?:[^,\]]{1,200}+,){0,16}?\s{0,40}+["']"""
_ARGUMENT = rb"""\s{0,40}+(?:["'][^"'\n]{0,160}+["']|[\w.$]{1,40}+|\{[^{}]{0,160}+\}),"""
_LITERAL_ARGUMENT = (
    rb"""\s{0,40}+(?:[\w.]{1,40}Bytes\(|b)?["']([^"'\n]{1,128}+)["']\s{0,40}+[,).]"""
)
_LAST_SEGMENT = rb"(?!\d+\b)([\w-]{20,128}+|(?<=\w{20}/)\w{10})/?(?![\w./-])"


class Position:
    """The group of `pattern` is the value. It is searched near a keyword that `needs` follows."""

    __slots__ = ("keywords", "needs", "pattern", "kind", "form")

    def __init__(
        self,
        keywords: tuple[str, ...],
        needs: bytes,
        pattern: bytes,
        kind: str = PASSWORD,
        form: str = POSITION,
    ) -> None:
        self.keywords = keywords
        self.needs = needs
        self.pattern = pattern
        self.kind = kind
        self.form = form

    def find(self, text: Text, places: list[int]) -> Iterator[Candidate]:
        places = [place for place in places if self.needs in text.lower[place : place + _REACH]]
        for window in text.windows(places):
            for match in compiled(self.pattern).finditer(text.data, *window):
                yield Candidate(match.start(1), match[1], self.kind, self.form)


class Label(Position):
    """A position whose pattern starts at its keyword, and is tried only there."""

    def find(self, text: Text, places: list[int]) -> Iterator[Candidate]:
        for place in places:
            if match := compiled(self.pattern).match(text.data, place):
                yield Candidate(match.start(1), match[1], self.kind, self.form)


def _command(names: str, needs: bytes, option: bytes) -> Position:
    """A program's option that takes a password. `names` are the programs, with | between them.

    The words may be those of a shell, or the strings of a list.
    """
    program = b"(?i:%s)(?:\\.exe)?" % names.encode()
    in_shell = program + b" " + _OPTIONS + option
    in_list = program + _LISTED_OPTIONS + option.removesuffix(b" ?").removesuffix(b" ")
    pattern = b"(?:%s|%s(?:%s)?)%s" % (in_shell, in_list, _NEXT_ITEM, _WORD)
    return Position(tuple(names.split("|")), needs.strip(), pattern)


def _label(labels: tuple[str, ...], kind: str) -> Position:
    """Words for a credential in other languages. Only ASCII has a lower case here."""
    names = "|".join(labels).encode()
    link = rb"""(?:[*"'\]]{0,2} ?(?::|=>?|\xef\xbc\x9a|\xe4\xb8\xba|\xe6\x98\xaf))+\*{0,2} {0,9}"""
    value = rb"""["'`]?([!#-&(-+\--:=?-_a-~]{6,128}+)(?![ \xc3-\xd4]{1,2}[\w\x80-\xbf])"""
    return Label(labels, b"", b"(?i:%s)%s%s" % (names, link, value), kind, SETTING)


def _spoken(names: tuple[str, ...], kind: str, shortest: int) -> Position:
    """A sentence such as "the password for the admin account is ..."."""
    link = rb"[\w ]{5,10}? for(?: \w{1,16}+){1,4}?(?::| is:?|(?= `))\s{1,4}+[`\"']?"
    value = rb"""([^\s`"']{%d,256})(?<![.,])""" % shortest
    return Label(tuple(f"{name} for " for name in names), b"", link + value, kind, PROSE)


FOREIGN_PASSWORDS = (
    *("密码", "密碼", "口令", "パスワード", "비밀번호", "пароль", "Пароль", "ПАРОЛЬ", "mật khẩu"),
    *("contraseña", "contrasena", "senha", "mot de passe", "mot_de_passe", "motdepasse"),
    *("kennwort", "wachtwoord", "hasło", "haslo", "heslo", "jelszó", "salasana", "lösenord"),
    *("şifre", "Şifre", "sifre", "parola", "kata sandi"),
)
_FOREIGN_SECRETS = (
    "密钥",
    "秘钥",
    "金鑰",
    "令牌",
    "トークン",
    "シークレット",
    "토큰",
    "токен",
    "Токен",
)
LOGIN_KEYWORDS = (" / ",)
_USER = (
    rb"(?:(?P<label>(?i:login|cred\w+|account|pass\w*)[*:]+) `?[\w.@+-]{2,80}+"
    rb"|\w@[\w-]++(?:\.[a-z]{2,12}+)+)`?\Z"
)
_PASSWORD_AFTER_USER = rb" / `?(?![\w.+-]++@[\w-]++\.[a-z]|[\d+(-]{9})([^\s`|]{6,128})(?<![.,)\"'])"
_COOKIE_KEYWORDS = (
    *("cookie: ", 'cookie"', "cookie'", 'cookies"', "--cookie ", 'cookie = "', "cookie = '"),
    *(' -b "', " -b '", "\ttrue\t", "\tfalse\t"),
)
_COOKIE_VALUE = rb"([\w%+/|:~-][\w%.+/=|:~-]{19,4096}+)"
_COOKIE_CALL = rb"""ookie\(["'][\w.-]{0,40}?%s["'], ?["']%s""" % (SESSION_COOKIE, _COOKIE_VALUE)
COOKIE_MAP = Label(
    ("cookies = {", "cookies={", 'cookies": {'),
    b"",
    rb"""[^{]{0,12}+\{[^{}]{0,4096}?%s["']: ?["']%s""" % (SESSION_COOKIE, _COOKIE_VALUE),
    SECRET,
    INDIRECT,
)

POSITIONS = (
    # Commands
    _command("curl", b"-u", rb"(?:-u|--user)(?:%s|[ =]{0,4}+)[^\s:]{0,80}+:" % _NEXT_ITEM),
    _command("mysql|mysqldump|mysqladmin|mariadb", b" -p", b"-p"),
    _command("mongosh|mongodump|mongorestore|psexec", b" -p ", b"-p "),
    _command("sqlcmd|mosquitto_pub|mosquitto_sub|ipmitool", b" -p ", b"-P "),
    _command("redis-cli", b"-a ", b"-a "),
    _command("ldapsearch|ldapadd|ldapmodify|ldapwhoami", b"-w ", b"-w "),
    _command("smbclient|rpcclient", b"%", rb"(?:-U ?|--user=)[^\s%]{1,80}+%"),
    _command("lftp", b"-u", rb"-u [^\s,]{1,80}+,"),
    _command("add-generic-password", b"-w ", b"-w "),
    _command("sshpass", b"-p", b"-p ?"),
    _command("rabbitmqctl", b"_", rb"(?:add_user|change_password) \S{1,80}+ "),
    _command("wpa_passphrase", b"", rb"(?<=phrase )(?:\"[^\"]{1,40}\"|\S{1,40}+) "),
    Position(("vault login ",), b"", rb"vault login (?!-)" + _WORD, SECRET),
    Position((" -u ",), b" -p ", rb" -[uU] \S{1,80}+ -[pP] " + _WORD),
    Position((" login -",), b"-p ", rb" login " + _OPTIONS + b"-p " + _WORD),
    Position(
        ('login", "-', "login', '-"), b"-p", b"login%s-p%s%s" % (_LISTED_OPTIONS, _NEXT_ITEM, _WORD)
    ),
    Position(("zip -p ",), b"", rb"zip -P " + _WORD),
    Position(
        ("7z a ", "7z x ", "rar a ", "rar x "), b" -p", b"(?:7z|rar) " + _OPTIONS + b"-p" + _WORD
    ),
    Position(("htpasswd -",), b"b", rb"htpasswd -\w{0,4}b\w{0,4} \S{1,200}+ \S{1,80}+ " + _WORD),
    Position(("net use ",), b"/user:", rb"/(?i:user):\S{1,80}+ (?!/)" + _WORD),
    Position(("net user ",), b"", rb"\b(?i:net user) \S{1,80}+ (?!/)" + _WORD),
    Position(
        ("sqlplus", "expdp ", "impdp ", "sqlldr "),
        b"/",
        rb"""(?:sqlplus|pdp|sqlldr) (?:-\w+ )?["']?[\w=]{1,64}+/([^\s@"']{4,128}+)""",
    ),
    Position(
        ("convertto-securestring",), b"-asplain", rb"(?i)-securestring (?:-\w{1,12} ){0,3}" + _WORD
    ),
    Position(
        ("chpasswd",),
        b"",
        rb"""echo ["']?[\w$.-]{1,64}+:([^\s"']{4,128}+)["']? ?\|.{0,9}chpasswd""",
    ),
    # Directives of servers and network devices. Cisco's type 7 is reversible.
    Position(
        ("password 0 ", "password 7 ", "secret 0 ", "key 0 ", "key 7 ", "key-string "),
        b"",
        rb"(?m)(?:(?:password|secret|key) [07]|key-string(?: [07])?) (\S{4,128}+)\r?$",
    ),
    Position(
        ("tacacs-server ", "radius-server ", "isakmp key "),
        b"key ",
        rb"(?:(?:tacacs|radius)-server |isakmp )" + _OPTIONS + b"key " + _WORD,
    ),
    Position(
        ("snmp-server community ", "rocommunity", "rwcommunity"),
        b"",
        rb"(?:snmp-server |r[ow])community6? +" + _WORD,
    ),
    Position(("stats auth ",), b":", rb"stats auth [^\s:]{1,80}+:" + _WORD),
    Position(("]:587", "]:465", "]:25 "), b"", rb"(?m)\]:\d+[ \t]++[^\s:]{1,80}+:(\S{4,128}+)\r?$"),
    Position((":5432:",), b"", rb"(?m):5432:[\w*-]{1,64}+:[\w*.-]{1,64}+:(\S{4,128}+)\r?$"),
    # SQL and data source names
    Position(
        ("identified by", "identified with"),
        b"by ",
        rb"""(?i)identified (?:with \w+ )?by (?=\\?["']|(?-i:(?<=BY )(?!\S*\})))""" + _WORD,
    ),
    Label(  # a bracket so early makes the name's own finder take the value for a call
        (";password=", "; password=", ";pwd="),
        b"",
        rb"""; ?\w++=(?=\w{0,2}[(\[{}\])])([^\s;"']{8,128}+)[;"']""",
    ),
    Position(("@tcp(",), b"", rb"""(?<=\w):([^\s"':]{4,128})@tcp\("""),
    Position(("jdbc:oracle:",), b"@", rb"jdbc:oracle:\w{3,4}:\w{1,64}+/([^\s@]{4,128}+)@"),
    # Code, and Terraform's state
    Position((".equals(pass",), b"", rb'"([^\s"]{4,128}+)"\.equals\(pass'),
    Position(("_userpwd",), b":", rb"""_USERPWD(?:,| =>) ?["'][^\s:"']{1,80}+:""" + _WORD),
    Position(("btoa(",), b":", rb"""btoa\(["'][\w.@-]{1,80}+:([^\s"']{4,128}+)["']\)"""),
    Position(
        (", password =", ", password :=", ", pwd =", ", passwd ="),
        b",",
        rb"\w, (?i:password|pwd|passwd) :?=" + _ARGUMENT + rb""" ["']([^"'\n]{4,128}+)["']""",
    ),
    Position(
        ("forhttp",),
        b"",
        rb"""Value\("([^\s"]{8,128}+)", forHTTPHeaderField: "[\w-]{0,40}(?i:key|token|secret)\"""",
    ),
    Position(
        ('"random_password"', '"min_upper"'),
        b"",
        rb'(?s)"(?:random_password|min_upper)".{0,400}?"result": ?"([^"\n]{6,256}+)"',
    ),
    # Docs
    _label(FOREIGN_PASSWORDS, PASSWORD),
    _label(_FOREIGN_SECRETS, SECRET),
    _spoken(("password",), PASSWORD, 8),
    _spoken(("token", "secret", "api key", "access key"), SECRET, 16),
    Position(
        (" key is ",), b"", rb"\b(?i:my|our) (?:\w++ ){0,2}key is:? `?([\w+/=-]{16,256}+)", SECRET
    ),
    # Session cookies: in a header, in a browser's saved state, in a cookie jar, and in a map
    Position(_COOKIE_KEYWORDS, b"", SESSION_COOKIE + rb"[=\t]" + _COOKIE_VALUE, SECRET, INDIRECT),
    Position(("cookie(",), b"sess", _COOKIE_CALL, SECRET, INDIRECT),
    COOKIE_MAP,
    # A URL's path
    Position(
        (
            "/key/",
            "/apikey/",
            "/api_key/",
            "/token/",
            "/secret/",
            "hook/",
            "hooks/",
            "/deploy/prj_",
        ),
        b"",
        rb"://[^\s\"'<>]{4,200}?/(?:(?:api_?)?key|token|secret|(?:web|build_)?hooks?|deploy/prj_\w+)/"
        + _LAST_SEGMENT,
        SECRET,
        INDIRECT,
    ),
    Position(
        ("mainnet", "sepolia", "testnet", "://rpc.", "-rpc.", ".rpc."),
        b"/",
        rb"://(?![\w.-]*(?:scan|explorer))[\w.-]{0,80}(?:mainnet|sepolia|testnet|rpc)[\w.-]{0,80}+/"
        rb"(?!tx|address|block|account)(?:[a-z\d-]{1,16}/){0,2}(?!0x)" + _LAST_SEGMENT,
        SECRET,
        INDIRECT,
    ),
    Position(("dl.cloudsmith.io/",), b"", rb"cloudsmith\.io/(\w{16})/", SECRET),
    Position(("azurewebs",), b"code=", rb"\.net/\S{0,200}?[?&]code=([\w/+%-]{40,}+=*)", SECRET),
)

# Calls, and which of their arguments, counted from 0, is a password or a signing key.
CALLS = {
    **dict.fromkeys(("keyspec(", "hmac256(", "hmac512(", "hmac.new(", "securitykey("), 0),
    **dict.fromkeys(("bcrypt.hash(", "bcrypt.hashsync(", "hashpw(", "cookieparser("), 0),
    " crypt(": 0,
    **dict.fromkeys(("auth(", "auth=(", "auth = (", "login(", "authenticate(", "wifi.begin("), 1),
    **dict.fromkeys(("authentication(", "credential(", "credentials(", "userpassword("), 1),
    **dict.fromkeys(("passwordtoken(", "authenticationtoken(", "authenticationheadervalue("), 1),
    **dict.fromkeys(("jwt.sign(", "jwt.verify(", "jwt.encode(", "jwt.decode(", "createhmac("), 1),
    **dict.fromkeys(("certificate2(", "store.load(", "simple_bind_s(", "aes.encrypt("), 1),
    **dict.fromkeys(("auth.basic(", "signin(", "emailandpassword("), 1),
    **dict.fromkeys(("getconnection(", "mysqli(", "mysqli_connect(", "mysql_connect("), 2),
    **dict.fromkeys(("new pdo(", "dbi->connect(", "sequelize("), 2),
    **dict.fromkeys(("plainauth(", "ftp(", "_superuser(", "directoryentry("), 2),
}


def find_in_calls(text: Text, places: list[int]) -> Iterator[Candidate]:
    for place in places:
        call = text.lower[place : place + _REACH].partition(b"(")[0] + b"("
        line = text.after(place, _REACH)
        if (b'"' in line or b"'" in line) and line.count(b",") >= CALLS[call.decode()]:
            pattern = b"(?:%s){%d}%s" % (_ARGUMENT, CALLS[call.decode()], _LITERAL_ARGUMENT)
            if match := compiled(pattern).match(text.data, place + len(call)):
                yield Candidate(match.start(1), match[1], PASSWORD, POSITION)


def find_in_logins(text: Text, places: list[int]) -> Iterator[Candidate]:
    """Notes give a login as "user / password", after a label or with a mail address as the user."""
    for place in places:
        lead = text.before(place, 120)
        if (b"@" in lead or b":" in lead) and (user := compiled(_USER).search(lead)):
            password = compiled(_PASSWORD_AFTER_USER).match(text.data, place)
            if password:
                form = POSITION if user["label"] else PROSE
                yield Candidate(password.start(1), password[1], PASSWORD, form)
