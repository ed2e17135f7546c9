"""Calls of a forge's API from the command line: `gh api`, `glab api` and `curl`."""

from urllib.parse import parse_qsl

from commit_guard.hook.predict.forges.api import as_fields, request_to
from commit_guard.hook.predict.forges.request import Fields, Request, read_file, send
from commit_guard.hook.predict.prediction import COMMIT
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.shell.command import Command, Status
from commit_guard.shell.escapes import to_bytes
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

API_OPTIONS = (
    "X|method= f|raw-field= F|field= form= input= H|header= hostname= q|jq= t|template= p|preview="
    " cache= output= R|repo="
)
CURL_OPTIONS = (
    "X|request= json|data-binary|data-ascii|d|data= data-raw= data-urlencode= F|form= G|get url="
    " H|header= u|user= o|output= w|write-out= A|user-agent= m|max-time= b|cookie= D|dump-header="
)
# What these are given is no part of a later request, though what they print may be.
ASKING_PROGRAMS = ("git", "gh", "glab", "curl")


def run_api(simulation: Simulation, command: Command) -> Status:
    options = Options(API_OPTIONS, command.argv[1:])
    if (options.value("method") or "").upper() in ("GET", "HEAD") or not options.operands[1:]:
        return None
    fields: Fields = {}
    for pair in options.values("raw-field"):
        name, _, value = pair.partition("=")
        _set_field(fields, name, value)
    for pair in options.values("field") + options.values("form"):
        name, _, value = pair.partition("=")
        _set_field(fields, name, _typed(simulation, command, value))
    body = read_file(simulation, command, source) if (source := options.value("input")) else ""
    if fields or body or "method" in options:
        _call(simulation, command, options.operands[1], fields, body)
    return None


def note_curl(simulation: Simulation, command: Command) -> None:
    options = Options(CURL_OPTIONS, command.argv[1:])
    if "get" in options or not options.any("request data data-raw data-urlencode form"):
        return
    fields: Fields = {}
    for pair in options.values("data-urlencode") + options.values("form"):
        name, equals, value = pair.partition("=")
        if not equals:  # `name@file`
            name, at, file = pair.partition("@")
            value = at + file
        elif value.startswith("<"):  # `name=<file`
            value = "@" + value[1:]
        _set_field(fields, name, _typed(simulation, command, value))
    parts = [_typed(simulation, command, value) for value in options.values("data")]
    body = "&".join(parts + options.values("data-raw"))
    if not body.lstrip().startswith(("{", UNKNOWN)):
        for name, value in parse_qsl(body):
            _set_field(fields, name, value)
        body = ""
    for address in options.operands + options.values("url"):
        _call(simulation, command, address, fields, body)


def _typed(simulation: Simulation, command: Command, value: str) -> str:
    return read_file(simulation, command, value[1:]) if value.startswith("@") else value


def _set_field(fields: Fields, name: str, value: str) -> None:
    """`tree[][path]` sets `path` in the list's last object, or in a new one if that has it."""
    *outer, last = name.replace("]", "").split("[")
    for at, key in enumerate(outer):
        if not key:
            continue
        is_list = [*outer, last][at + 1] == ""
        inner = fields.setdefault(key, [{}] if is_list else {})
        if isinstance(inner, list):
            if last in inner[-1]:
                inner.append({})
            inner = inner[-1]
        if isinstance(inner, dict):
            fields = inner
    fields[last] = value


def _call(
    simulation: Simulation, command: Command, address: str, fields: Fields, body: str
) -> None:
    parsed = as_fields(body)
    is_unread = bool(body) and not parsed
    request = request_to(address, fields | parsed)
    if request is None and is_unread and address.endswith("graphql"):
        request = request_to(address, {"query": _words_so_far(simulation) + body})
    if request is None:
        return
    prediction = send(simulation, command, request)
    if is_unread or request.unknown_files:
        prediction.guess = "a part of the request is not known, so what went into it was checked"
        _add_sources(simulation, command, request, body if is_unread else None)


def _sources(simulation: Simulation) -> list[Command]:
    """The commands whose output may have gone into a request, as `jq`'s or `openssl`'s does."""
    commands = simulation.shell.commands
    return [it for it in commands if it.captured and it.name not in ASKING_PROGRAMS]


def _words_so_far(simulation: Simulation) -> str:
    return "\n".join(word for command in _sources(simulation) for word in command.argv[1:])


def _add_sources(
    simulation: Simulation, command: Command, request: Request, unread_body: str | None
) -> None:
    """Add what those commands were given, and the local file of each name that is sent."""
    files = simulation.shell.files
    if unread_body is not None:
        text = f"{UNKNOWN}{_words_so_far(simulation)}\n{unread_body}"
        request.texts.append(("text", text.replace("\\n", "\n")))
    names = {command.path(name): name for name in request.unknown_files}
    for source in _sources(simulation):
        names |= {source.path(word): word for word in (*source.reads, *source.argv[1:])}
    for path, name in names.items():
        if not files.file(path):
            continue
        text = files.text(path) or ""
        if request.action == COMMIT:
            request.files.append((name, to_bytes(text.replace(UNKNOWN, ""))))
        else:
            request.texts.append((f"text from {name}", text))
