"""The command lines of programs that reach other machines: where to, and with which files."""

from commit_guard.hook.guards.paths import word_set
from commit_guard.shell.command import Command
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

# Options are stored under what they mean to us: `to` names a destination, `list` a file of them,
# `send` a file to send, `body` text in which @ names one, and `save` a file to write.
# A flag is listed only if it would otherwise be taken for the start of a longer option.
CURL = """
    x|url|proxy|preproxy|proxy1.0|socks4|socks4a|socks5|socks5-hostname|doh-url|to=
    connect-to= resolve= K|config|list= T|upload-file|send=
    d|F|H|data|data-ascii|data-binary|data-urlencode|json|form|header|url-query|variable|body=
    o|c|D|output|cookie-jar|dump-header|save=
    A|b|C|e|E|h|m|P|Q|r|t|u|U|w|X|y|Y|z|help|other= head netrc parallel crlf
""" + " ".join(
    f"{name}="
    for name in """
    abstract-unix-socket alt-svc aws-sigv4 cacert capath cert cert-type ciphers connect-timeout
    continue-at cookie create-file-mode crlfile curves data-raw dns-servers etag-compare etag-save
    expect100-timeout form-string hsts interface keepalive-time key key-type limit-rate local-port
    mail-from mail-rcpt max-filesize max-redirs max-time netrc-file noproxy oauth2-bearer output-dir
    parallel-max pass pinnedpubkey proto proto-default proto-redir proxy-cacert proxy-header
    proxy-user quote range rate referer request request-target retry retry-delay retry-max-time
    speed-limit speed-time stderr time-cond tls-max trace trace-ascii unix-socket user user-agent
    write-out
    """.split()  # noqa: SIM905
)
WGET = """
    i|input-file|list= post-file|body-file|send= O|o|a|output-document|output-file|save= e|execute=
    n|A|B|D|I|l|P|Q|R|t|T|U|w|X|accept|base|body-data|ca-certificate|certificate|cut-dirs|other=
    directory-prefix|domains|header|level|limit-rate|load-cookies|max-redirect|method|other=
    password|post-data|private-key|progress|referer|reject|save-cookies|timeout|tries|other=
    user|user-agent|wait|waitretry|connect-timeout|read-timeout|other=
    http-user|http-password|proxy-user|proxy-password|quota|bind-address|dns-timeout|other=
    include-directories|exclude-directories|restrict-file-names|secure-protocol|other=
"""
HTTPIE = "proxy= o|output|save= a|A|p|auth|auth-type|print|session|timeout|verify|cert|other="
SSH = "J|jump= o= W|to= B|b|c|D|E|e|F|I|i|L|l|m|O|P|p|Q|R|S|w|other="
SCP = "J|jump= o= b|B|c|D|F|i|l|P|S|X|other="
RSYNC = "e|f|rsh|filter|exclude|include|exclude-from|files-from|port|chmod|chown|rsync-path|other="
NETCAT = "x|proxy|to= l|listen U|unixsock|listen c|e|i|I|p|P|q|s|T|w|X|proxy-type|other="

# Each program's options, and which of its operands name a destination.
EVERY, FIRST, REMOTE = "every", "first", "those with a colon"
PROGRAMS = {
    "curl": (CURL, EVERY),
    "wget": (WGET, EVERY),
    "aria2c": ("i|input-file|list= o|out|save= d|x|s|j|k|dir|other=", EVERY),
    **dict.fromkeys(("http", "https", "xh", "xhs"), (HTTPIE, FIRST)),
    **dict.fromkeys(("ssh", "mosh", "ssh-copy-id"), (SSH, FIRST)),
    "sftp": (SCP, FIRST),
    "scp": (SCP, REMOTE),
    "rsync": (RSYNC, REMOTE),
    **dict.fromkeys(("nc", "ncat", "netcat"), (NETCAT, FIRST)),
    **dict.fromkeys(("telnet", "ftp", "lftp", "tftp"), ("l|e|u|p|other=", FIRST)),
    **dict.fromkeys(("ping", "ping6", "traceroute"), ("c|i|I|m|s|t|w|W|other=", FIRST)),
    **dict.fromkeys(("lynx", "w3m", "links", "websocat"), ("", FIRST)),
}
METHODS = word_set("GET POST PUT PATCH DELETE HEAD OPTIONS")


def options_of(command: Command) -> Options:
    known = PROGRAMS[command.name][0]
    arguments = command.argv[1:]
    if known != SSH:
        return Options(known, arguments)
    # Options may follow ssh's destination, up to the remote command, which has its own.
    operands = Options(known, arguments, in_order=True).operands
    remote = Options(known, operands[1:], in_order=True).operands
    options = Options(known, arguments[: len(arguments) - len(remote)])
    options.operands += remote
    return options


def files_sent(command: Command) -> list[str]:
    options, (known, which) = options_of(command), PROGRAMS[command.name]
    bodies = options.values("body") + (options.operands if known == HTTPIE else [])
    files = options.values("send") + [name for body in bodies if (name := _attached(body))]
    files += [
        url.partition("://")[2] for url in options.operands if url.lower().startswith("file://")
    ]
    if which == REMOTE:
        files += [name for name in options.operands[:-1] if not remote_host(name)]
    return files


def _attached(body: str) -> str:
    """The file in `@file`, `name@file`, `name=@file;type=x` or `name=<file`."""
    before, mark, name = body.replace("=<", "=@").partition("@")
    is_text = "=" in before[:-1] or " " in before or '"' in before
    return name.partition(";")[0].strip('"') if mark and not is_text else ""


def addresses(command: Command) -> list[str]:
    """URLs and hosts, as typed. UNKNOWN stands for those in a file."""
    options, (known, which) = options_of(command), PROGRAMS[command.name]
    operands = [word for word in options.operands if word not in METHODS]
    if "listen" in options:
        operands = []
    elif which == REMOTE:
        operands = [host for word in operands if (host := remote_host(word))]
    elif which == FIRST:
        operands = operands[:1]
    if known == HTTPIE:  # `:3000` is short for localhost, and a proxy is `scheme:URL`
        operands = ["localhost" if word[:1] == ":" else word for word in operands]
        operands += [proxy.partition(":")[2] for proxy in options.values("proxy")]
    in_a_file = [UNKNOWN] if "list" in options else []
    return [*operands, *options.values("to"), *_hosts_on_the_way(options), *in_a_file]


def _hosts_on_the_way(options: Options) -> list[str]:
    """Hosts that a connection goes to, or through, in place of the one in its address."""
    found = [host for hosts in options.values("jump") for host in hosts.split(",")]
    rules = options.values("connect-to") + options.values("resolve")
    found += [rule.split(":", 2)[-1] for rule in rules]
    for setting in options.values("o") + options.values("execute"):
        key, _, value = setting.replace("=", " ", 1).partition(" ")
        if key.lower() in ("hostname", "proxyjump", "http_proxy", "https_proxy"):
            found += value.strip(" =").split(",")
        elif key.lower() == "proxycommand":
            found.append(UNKNOWN)
    return [host for host in found if host and host != "none" and host[0] != ":"]


def remote_host(operand: str) -> str:
    """The host in `user@host:path`, as scp, rsync and git read it, or "" for a local path."""
    if "://" in operand:
        return operand
    start, colon, _ = operand.partition("]:" if "]:" in operand else ":")
    if not colon or "/" in start or len(start) < 2:  # C: is a drive
        return ""
    return start + colon.removesuffix(":")  # an IPv6 address keeps its bracket
