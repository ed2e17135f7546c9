"""Reading a file of secrets, which would put them in the model's context."""

import os
from collections.abc import Iterator

from commit_guard.core.verdict import DENY, FETCH, READ, Objection
from commit_guard.hook.guards import secret_files
from commit_guard.hook.guards.arguments import SUMMARISERS, files_read, shows_a_secret
from commit_guard.hook.guards.call import GuardedCall
from commit_guard.hook.guards.paths import as_typed, files_below, is_missing, spellings
from commit_guard.shell.command import Command
from commit_guard.shell.options import Options
from commit_guard.shell.patterns import matches
from commit_guard.shell.syntax import UNKNOWN

RULE = "read-secrets"
REMEDIES = {
    secret_files.ENV_FILE: "This would read a file of secrets. Find the names of its settings in"
    " an example file or with `grep -o '^\\w*=' FILE`, and let the program load the values.",
    secret_files.PRIVATE_KEY: "This would read a private key. Read its public half, or give its"
    " path to the program that needs it.",
    secret_files.CREDENTIALS: "This would read stored credentials. Run the tool that uses them,"
    " or ask the user for the setting that you need.",
}
SEARCH_REMEDY = " Leave it out of a search, as with grep's --exclude."
GIT_MAKING_FILES = ("checkout", "clone", "mv", "pull", "restore", "stash", "switch", "worktree")


def check(guarded: GuardedCall) -> Iterator[Objection]:
    for paths, kind in _secret_files_read(guarded):
        text = guarded.call.text
        is_search = os.path.basename(paths[0]) not in text and ("grep " in text or "rg " in text)
        remedy = REMEDIES[kind] + SEARCH_REMEDY if is_search else REMEDIES[kind]
        yield Objection(DENY, RULE, guarded.shown(paths[0]), remedy)


def _secret_files_read(guarded: GuardedCall) -> Iterator[tuple[list[str], str]]:
    for paths in _read_by_tool(guarded):
        if (kind := _kind(paths)) and not _is_harmless(guarded, paths[-1], is_unchanged=True):
            yield paths, kind
    sought: list[str] = []
    # A bare `cat .env` always counts, since that is how people try the guards in any folder.
    is_unchanged = guarded.call.text.split()[1:] != [".env"]
    for command in guarded.commands:
        names = files_read(command)
        read = [spellings(command.cwd, name) for name in names] + as_typed(command, command.reads)
        for paths in read:
            kind = _kind(paths)
            is_on_disk = command.name != "git"  # git shows a file as it was, not as it is
            if not kind or (is_on_disk and _is_harmless(guarded, paths[-1], is_unchanged)):
                continue
            if not _is_filtered_safely(command, paths[-1], kind):
                yield paths, kind
        # As in `find -name .env | xargs cat`.
        if UNKNOWN in (*names, *map(os.path.basename, command.reads)):
            found = (spellings(command.cwd, name) for name in sought)
            yield from ((paths, kind) for paths in found if (kind := _kind(paths)))
        sought += _names_sought(command)
        is_unchanged = is_unchanged and _makes_no_secrets(command)


def _kind(paths: list[str]) -> str | None:
    return next(filter(None, map(secret_files.kind, paths)), None)


def _is_harmless(guarded: GuardedCall, path: str, is_unchanged: bool) -> bool:
    """Whether the file has no secret. `is_unchanged`: no earlier step can have put one there."""
    return is_unchanged and (
        is_missing(path) or (guarded.is_scratch(path) and not secret_files.holds_a_secret(path))
    )


def _is_filtered_safely(command: Command, path: str, kind: str) -> bool:
    if command.name in SUMMARISERS:
        return True
    if kind == secret_files.PRIVATE_KEY:
        return False
    text = secret_files.text_of(path)
    return text is not None and not shows_a_secret(text, command, path)


def _makes_no_secrets(command: Command) -> bool:
    """Whether a missing file is still missing afterwards, or holds nothing that was not seen."""
    if command.name == "cp":
        return not Options("r|R|a|archive|recursive", command.argv[1:]).any("recursive")
    if command.name == "git":
        return {*command.argv}.isdisjoint(GIT_MAKING_FILES)
    only_asks = command.argv[1:] in (["--version"], ["-v"], ["--help"])
    if command.is_opaque:
        return only_asks or bool(command.code)
    return command.name not in ("dd", "gh", "glab", "install", "jj", "ln", "mv", "rsync")


def _read_by_tool(guarded: GuardedCall) -> Iterator[list[str]]:
    call = guarded.call
    if call.kind == READ:
        yield from guarded.target_paths()
        for glob in call.targets:
            yield from (spellings(guarded.cwd, name) for name in _selected(guarded.cwd, glob))
    elif call.kind == FETCH:
        local = (url.partition(":")[2] for url in call.targets if url.lower().startswith("file:"))
        yield from (spellings(guarded.cwd, name) for name in local)


def _selected(cwd: str, glob: str) -> list[str]:
    """What a search tool's `*.{env,pem}` or `.e*` stands for."""
    folder, name = os.path.split(os.path.join(cwd, glob.replace("**/", "")))
    if name.startswith(".") and "*" in name and os.path.isdir(folder):
        return [os.path.join(folder, each) for each in os.listdir(folder) if matches(each, name)]
    start, _, rest = glob.partition("{")
    choices, closed, end = rest.partition("}")
    names = [start + choice + end for choice in choices.split(",")] if closed else [glob]
    # A glob with no folder fits at any depth.
    anywhere = {name for name in names if secret_files.kind_by_name(name) and "/" not in name}
    below = files_below(cwd) if anywhere else ()
    return names + [path for path in below if os.path.basename(path) in anywhere]


def _names_sought(command: Command) -> list[str]:
    """The files that a listing may hand on to a later command."""
    if command.name in ("ls", "printf") and command.captured:
        return command.argv[1:]
    words = command.argv if command.name == "find" else []
    return [
        words[at + 1]
        for at in range(1, len(words) - 1)
        if words[at] in ("-name", "-iname", "-path")
        and words[at - 1] not in ("!", "-not")
        and words[at + 2 : at + 3] != ["-prune"]
    ]
