"""A message and its author, from wherever the command takes them."""

import os

from commit_guard.core.change import Change
from commit_guard.git.message import decode
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.shell.escapes import to_bytes
from commit_guard.shell.files import File
from commit_guard.shell.interpreter import Shell
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

EDITOR_VARIABLES = ("GIT_EDITOR", "VISUAL", "EDITOR")
IDLE_EDITORS = (None, ":", "true", "/bin/true", "/usr/bin/true", "cat")


def known_text(text: str) -> str:
    return decode(to_bytes(text.replace(UNKNOWN, "")))


def text_change(text: str, name: str, identity: str | None = None) -> Change:
    """Text that is published without being a whole commit message."""
    return Change(
        message=known_text(text), message_name=name, is_message_known=False, committer=identity
    )


def read_named(shell: Shell, call: GitCall, name: str) -> str:
    """The text of a file that an option names. `-` is standard input."""
    text = shell.read_inputs(call.command, [name if name == "-" else call.path(name)])
    if text is None:
        shell.doubt(f"the file {name} seems to be missing", call.cwd)
    return UNKNOWN if text is None else text


def given_message(shell: Shell, call: GitCall, options: Options) -> str | None:
    """What -m and -F supply, if either is there."""
    if not options.any("message file"):
        return None
    files = [read_named(shell, call, name) for name in options.values("file")[-1:]]
    return "\n\n".join([*options.values("message"), *files])


def with_trailers(message: str, state: RepositoryState, options: Options) -> str:
    lines = []
    for trailer in options.values("trailer"):
        key = trailer.partition(":")[0].partition("=")[0]
        value = trailer[len(key) + 1 :].strip()
        spelled_out = state.setting(f"trailer.{key.strip()}.key") or key
        lines.append(f"{spelled_out.strip(' :')}: {value}")
    return "\n".join([message.rstrip("\n"), "", *lines]) if lines else message


def of_commit(state: RepositoryState, commit: str) -> tuple[list[str], str, str]:
    """A commit's parents, author and message."""
    header, _, message = decode(state.history().run("cat-file", "commit", commit)).partition("\n\n")
    fields = [line.partition(" ") for line in header.split("\n")]
    parents = [value for name, _, value in fields if name == "parent"]
    author = next((value for name, _, value in fields if name == "author"), "")
    return parents, author.rsplit(" ", 2)[0], message


def is_edited(options: Options) -> bool:
    is_settled = options.any("message file reuse-message") or "edit" in options.negated
    return "edit" in options or not is_settled


def own_editor(call: GitCall) -> str | None:
    """The program that the command names to rewrite messages, as in `GIT_EDITOR="sed ..."`."""
    first, *others = map(call.environment.get, EDITOR_VARIABLES)
    editor = next(filter(None, [first, call.settings.get("core.editor"), *others]), None)
    return None if editor in IDLE_EDITORS else editor


def after_editor(state: RepositoryState, editor: str, message: str) -> str:
    """Follow the editor as a shell command. If that fails, any of its own text may get in."""
    files, path = state.files, os.path.realpath(state.scratch.new_path())
    files.put(path, File(added=to_bytes(message.rstrip("\n") + "\n")))
    writer, files.unknown_writer = files.unknown_writer, None
    inner = state.call.command.running([], state.top or state.call.cwd)
    state.shell.run_in_new_shell(inner, f'{editor} "$@"', [path])
    edited = files.text(path) or ""
    if files.unknown_writer or UNKNOWN in edited:
        edited += UNKNOWN + _as_lines(editor)
    files.unknown_writer = writer
    return edited


def _as_lines(code: str) -> str:
    """Each trailer that the code spells, on a line of its own."""
    import re

    return "\n" + re.sub(r"(?<![\w-])(?=[\w-]+-[Bb]y:)", "\n", code.replace("\\n", "\n"))


def commit_message(
    state: RepositoryState, options: Options, kept: str | None, committer: str | None
) -> str:
    """`kept` is the message of the commit that is amended or reused."""
    call = state.call
    message = given_message(state.shell, call, options)
    if options.any("fixup squash"):
        message = _fixup_message(state, options, message)
    elif message is None:
        message = _prepared(state, options) if kept is None else kept
    if "signoff" in options and committer:
        message += f"\n\nSigned-off-by: {committer}"
    message = with_trailers(message, state, options)
    if is_edited(options) and (editor := own_editor(call)):
        message = after_editor(state, editor, message)
    cleanup = options.value("cleanup") or call.settings.get("commit.cleanup")
    if cleanup == "strip" or (is_edited(options) and cleanup in (None, "default")):
        message = "\n".join(line for line in message.split("\n") if not line.startswith("#"))
    return message


def _fixup_message(state: RepositoryState, options: Options, message: str | None) -> str:
    target = options.value("fixup") or options.value("squash") or ""
    kind, _, revision = target.partition(":")
    rewords = "fixup" in options and kind in ("amend", "reword")
    commit = state.resolve(revision if rewords else target)
    old = of_commit(state, commit)[2] if commit else ""
    subject = old.partition("\n")[0]
    return f"fixup! {subject}\n\n{message or (old if rewords else '')}"


def _prepared(state: RepositoryState, options: Options) -> str:
    """What git offers when it is given no message."""
    message = state.prepared_message
    if message is None:
        files = map(state.repository.state_file, ("SQUASH_MSG", "MERGE_MSG"))
        message = "".join(decode(content) for content in files if content)
    if not message and (template := options.value("template")):
        return read_named(state.shell, state.call, template)
    return message or UNKNOWN
