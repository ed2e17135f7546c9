"""Reaching a host that the policy does not list. Only the text is read: no name is looked up."""

import re
from collections.abc import Iterator

from commit_guard.core.verdict import ASK, DENY, FETCH, Objection
from commit_guard.git.options import options_of
from commit_guard.hook.guards import transfers
from commit_guard.hook.guards.call import GuardedCall
from commit_guard.hook.guards.one_liners import OneLiner
from commit_guard.hook.guards.paths import word_set
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.shell.command import Command
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

RULE = "network"
REMEDY = "This host is not one of those allowed. Do without it, or tell the user why you need it."
UNKNOWN_REMEDY = "Where this connects cannot be told from the command. Write the address out."

# Their destinations are whole URLs among their arguments.
INSTALLERS = word_set("bun cargo gem helm kubectl npm pip pip3 pipx pnpm poetry uv yarn")
INSTALLING = word_set("add apply ci download i install publish sync update upgrade")
GIT_REMOTE_USERS = word_set("clone fetch ls-remote pull push remote submodule subtree")
REMOTE_OPTIONS = " b|branch= depth= filter= m|message="
PROXY_VARIABLES = word_set("all_proxy http_proxy https_proxy")
FETCHING_CODE = (
    r"urlopen|urlretrieve|Request|fetch|(?:requests|httpx|axios|https?|HTTP|URI)\.\w+"
    r"|file_get_contents|curl_init"
)
CONNECTING_CODE = "HTTPS?Connection|create_connection|fsockopen"
# socat's `KIND:HOST:PORT`, and openssl's `-connect HOST:PORT`.
CONNECTING_ARGUMENTS = r"(?i) (?:(?:tcp|udp|openssl)(?![\w-]*listen)[\w-]*:|-connect )([^\s:]+)"
HOST_PUNCTUATION = str.maketrans("", "", ".-_")


def destinations(guarded: GuardedCall) -> list[tuple[str, str]]:
    """Each address that the call would reach, after the program that would."""
    found = [("the address", url) for url in guarded.call.targets if guarded.call.kind == FETCH]
    return found + [(each.name, place) for each in guarded.commands for place in _addresses(each)]


def check(guarded: GuardedCall) -> Iterator[Objection]:
    host_lists = guarded.policy.guards["allowed_hosts"]
    if not host_lists:
        return
    for program, address in destinations(guarded):
        for host in hosts_in(address):
            if UNKNOWN in host:
                yield Objection(ASK, RULE, program or "a redirection", UNKNOWN_REMEDY)
            elif not all(_is_listed(host.lower(), allowed) for allowed in host_lists):
                yield Objection(DENY, RULE, host, REMEDY)


def hosts_in(address: str) -> list[str]:
    """The hosts that an address may name. Programs disagree on whether a backslash ends one."""
    scheme, has_scheme, rest = address.strip().partition("://")
    if not has_scheme or "/" in scheme or "?" in scheme:
        scheme, rest = "", address.strip()
    if scheme.lower() == "file" or rest.lower().startswith("file:/"):
        return []
    readings = (_host(rest), _host(rest.replace("\\", "/")))
    return [host for host in dict.fromkeys(readings) if host]


def _host(rest: str) -> str:
    authority = rest.lstrip("/").partition("/")[0].partition("?")[0].partition("#")[0]
    # It keeps its case, so that a token in it is still known for one, and masked.
    host = authority.rpartition("@")[2]
    if host.startswith("["):
        return host[1:].partition("]")[0]
    return host if host.count(":") > 1 else host.partition(":")[0].removesuffix(".")


def _is_listed(host: str, allowed: list[str]) -> bool:
    is_plain = host.translate(HOST_PUNCTUATION).isalnum()
    entries = [entry for written in allowed for entry in hosts_in(written.lower())]
    return any(
        entry in (host, "*") or (entry.startswith("*.") and is_plain and host.endswith(entry[1:]))
        for entry in entries
    )


def _addresses(command: Command) -> list[str]:
    name = command.name
    sockets = (word for word in command.redirected if word.startswith(("/dev/tcp/", "/dev/udp/")))
    found = [word.split("/")[3] for word in sockets]
    if name in transfers.PROGRAMS:
        found += transfers.addresses(command)
    elif name == "git":
        found += _git_addresses(GitCall(command))
    elif name in INSTALLERS and INSTALLING & {*command.argv[1:4]}:
        found += _urls(command.argv[1:])
    elif name in ("socat", "openssl"):
        found += re.findall(CONNECTING_ARGUMENTS, " ".join(command.argv))
    elif command.code:
        found += _addresses_in_code(command)
    if not found:
        return []
    variables = command.environment.items()
    return found + [value for key, value in variables if value and key.lower() in PROXY_VARIABLES]


def _addresses_in_code(command: Command) -> list[str]:
    script = OneLiner(command)
    fetched = [script.path(each) for call in script.calls(FETCHING_CODE) for each in call[:2]]
    return _urls(fetched) + [script.path(call[0]) for call in script.calls(CONNECTING_CODE)]


def _urls(words: list[str]) -> list[str]:
    values = (word.partition("=")[2] if word.startswith("--") else word for word in words)
    return [value for value in values if re.match(r"[\w+]+://", value)]


def _git_addresses(call: GitCall) -> list[str]:
    """The URLs in a call. A remote's name passes: the user chose its URL, or we saw it added."""
    if call.subcommand not in GIT_REMOTE_USERS or "foreach" in call.arguments:
        return []
    options = Options(options_of(call.subcommand) + REMOTE_OPTIONS, call.arguments)
    words = options.operands if call.subcommand in ("remote", "submodule") else options.operands[:1]
    words += options.values("repo") + _urls(options.operands)
    proxies = [value for key, value in call.settings.items() if key.endswith(".proxy")]
    return proxies + [host for word in words if (host := transfers.remote_host(word))]
