"""`gh` and `glab`. A squash merge turns a pull request's title and body into a commit message."""

from commit_guard.hook.predict.dispatch import run_git
from commit_guard.hook.predict.forges.calls import run_api
from commit_guard.hook.predict.forges.request import Fields, Request, read_file, send
from commit_guard.hook.predict.prediction import ASSET, COMMENT, GIST, ISSUE, PULL_REQUEST, RELEASE
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.shell.command import Command, Status
from commit_guard.shell.escapes import to_bytes
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

SHARED_OPTIONS = "R|repo= dry-run "
# The options that take a value. Each is named as the request's field; `file` holds the body.
GH_FORM = (
    "t|title= b|body= F|body-file|file= B|base= H|head= a|assignee= l|label= m|milestone="
    " p|project= r|reviewer= T|template="
)
GH_MERGE = "t|subject= b|body= F|body-file|file= A|author-email="
GH_RELEASE = "t|title= n|notes= F|notes-file|file="
GLAB_FORM = (
    "t|title= d|description= a|assignee= H|head= l|label= m|milestone= i|related-issue="
    " s|source-branch= b|target-branch= u|unlabel= f|fill push"
)
GLAB_MERGE = "m|message= squash-message= squash"
GLAB_RELEASE = (
    "n|name|title= N|notes= F|notes-file|file= T|tag-message= a|assets-links= m|milestone= r|ref="
    " D|released-at="
)
# Each is the program, the noun, its verbs, what they record, and their options.
COMMANDS = (
    ("gh", "pr", ("create", "new", "edit", "revert"), PULL_REQUEST, GH_FORM),
    ("gh", "pr", ("merge",), PULL_REQUEST, GH_MERGE),
    ("gh", "release", ("create", "new", "edit"), RELEASE, GH_RELEASE),
    ("glab", "mr", ("create", "new", "update"), PULL_REQUEST, GLAB_FORM),
    ("glab", "mr", ("merge", "accept"), PULL_REQUEST, GLAB_MERGE),
    ("glab", "release", ("create",), RELEASE, GLAB_RELEASE),
)
# Any other command with one of these nouns and verbs publishes its words, but commits none.
WORDY_NOUNS = (
    *("pr", "mr", "issue", "incident", "discussion", "gist", "snippet", "repo", "project"),
    "label",
)
COMMENTING_VERBS = ("comment", "note", "review", "close", "reopen")
WRITING_VERBS = (*COMMENTING_VERBS, "create", "new", "edit", "update", "item-create", "item-edit")
WORD_OPTIONS = "t|title= b|body= m|message= F|body-file|file= "
# An address that no remote has, so the whole history is new to it.
NEW_PROJECT = "https://example.invalid/new"
WRITE_FILES = ("clone", "checkout", "download", "create", "fork")


def run_client(simulation: Simulation, command: Command) -> Status:
    shell, arguments = simulation.shell, command.argv[1:]
    noun, verb, *_ = [*Options(SHARED_OPTIONS, arguments).operands, "", ""]
    if (command.name, noun) == ("glab", "stack"):
        return simulation.run_front_end(simulation, command)
    shell.write(UNKNOWN)
    if noun == "api":
        return run_api(simulation, command)
    # Only whole words count, since an `h` in `-bthe` is part of a value.
    if not {"-h", "--help", "--dry-run", "--dry-run=true"}.isdisjoint(arguments):
        return None
    if (noun, verb) == ("repo", "create") and "--push" in arguments:
        source = Options("s|source=", arguments).value("source") or "."
        run_git(simulation, command.running(["git", "-C", source, "push", NEW_PROJECT, "HEAD"]))
    if noun == "release" and verb in ("create", "new", "upload"):
        _send_assets(simulation, command)
    for program, known_noun, verbs, action, known in COMMANDS:
        if (program, known_noun) == (command.name, noun) and verb in verbs:
            options = Options(SHARED_OPTIONS + known, arguments)
            if verb != "update" and options.any("push fill"):
                run_git(simulation, command.running(["git", "push"]))
            send(simulation, command, Request(action, _fields(simulation, command, options)))
            return None
    if noun in WORDY_NOUNS and verb in WRITING_VERBS:
        _send_words(simulation, command, noun, verb)
    if verb in WRITE_FILES:
        shell.files.unknown_writer = f"`{command.name}`"
    return None


def _fields(simulation: Simulation, command: Command, options: Options) -> list[Fields]:
    bodies = [read_file(simulation, command, name) for name in options.values("file")]
    given = [(name, value) for name, values in options.given.items() for value in values]
    given += [("body", body) for body in bodies]
    return [{name: value} for name, value in given]


def _send_words(simulation: Simulation, command: Command, noun: str, verb: str) -> None:
    """No table of options is needed: whatever such a command is given may be published."""
    options = Options(SHARED_OPTIONS + WORD_OPTIONS, command.argv[1:])
    # Behind an option that we do not know, the rest of a word may be its value, as in `-dTEXT`.
    dashed = [word for word in command.argv if word.startswith("-")]
    others = [*options.operands[2:], *options.unknown]
    others += [word[2:] for word in dashed if word[:2] in options.unknown and word[2:]]
    fields = [*_fields(simulation, command, options), *({"text": word} for word in others)]
    if noun not in ("gist", "snippet"):
        action = COMMENT if verb in COMMENTING_VERBS else ISSUE
        send(simulation, command, Request(action, fields))
        return
    request = Request(GIST, fields)
    _attach(simulation, command, request, [word.rpartition("=")[2] for word in others])
    request.files.append(("standard input", to_bytes(simulation.shell.stdin.read())))
    send(simulation, command, request)


def _send_assets(simulation: Simulation, command: Command) -> None:
    request = Request(ASSET, {})
    operands = Options(SHARED_OPTIONS + GH_RELEASE, command.argv[1:]).operands[3:]
    _attach(simulation, command, request, [word.partition("#")[0] for word in operands])
    if request.files or request.files_on_disk:
        send(simulation, command, request)


def _attach(simulation: Simulation, command: Command, request: Request, words: list[str]) -> None:
    """Add the files that these words name."""
    for word in words:
        file = simulation.shell.files.file(command.path(word))
        if file and file.copy_of:
            request.files_on_disk.append((word, file.copy_of))
        elif file:
            request.files.append((word, file.content()))
