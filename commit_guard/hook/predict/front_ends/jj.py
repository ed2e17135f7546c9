"""jj, which no hook of git's sees.

Nearly every jj command takes a snapshot of the files, `jj status` too. What counts as committing
is to describe that snapshot, to build on it, or to move it into another commit.
"""

import json
import tomllib
from collections.abc import Callable

from commit_guard.hook.predict.dispatch import attempt
from commit_guard.hook.predict.forges.request import Request, send
from commit_guard.hook.predict.front_ends.jj_workspace import (
    JjReader,
    JjWorkspace,
    workspace_around,
    workspace_at,
)
from commit_guard.hook.predict.message import known_text
from commit_guard.hook.predict.prediction import COMMIT
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.hook.predict.staging import nul_separated, set_entries
from commit_guard.hook.predict.steps import pathspecs_of
from commit_guard.hook.predict.steps.add import replay_add
from commit_guard.hook.predict.steps.commit import Draft, index_for, predict_message
from commit_guard.hook.predict.steps.push import destination_of, predict_push
from commit_guard.shell.command import Command, Status
from commit_guard.shell.options import Options
from commit_guard.shell.programs.scripts import opaque
from commit_guard.shell.syntax import UNKNOWN

GLOBAL_OPTIONS = "R|repository= at-operation|at-op= color= config= config-file= h|help"
# One table serves all subcommands, since their letters agree, but for `bookmark`'s -B.
OPTIONS = (
    f"{GLOBAL_OPTIONS} m|message= stdin author= r|revisions|revision= f|from= t|into|to="
    " i|interactive tool= b|bookmark= c|change= named= remote= all tracked deleted dry-run no-edit"
)
PLACING_OPTIONS = " o|d|destination|option|onto= A|after|insert-after= B|before|insert-before="
ALIASES = {"b": "bookmark", "ci": "commit", "desc": "describe", "st": "status"}
ONLY_READ = """
    config diff evolog evolution-log help interdiff log root show status tag version
""".split()  # noqa: SIM905
REWRITING = """
    abandon arrange diffedit duplicate edit fix next op operation parallelize prev rebase redo
    resolve restore revert sign simplify-parents undo unsign
""".split()  # noqa: SIM905
FILESET_OPERATORS = "~|&():\"'"


class JjCall:
    def __init__(self, simulation: Simulation, command: Command) -> None:
        self.simulation = simulation
        self.command = command
        first, *_ = [*Options(GLOBAL_OPTIONS, command.argv[1:], in_order=True).operands, "log"]
        self.name = ALIASES.get(first, first)
        known = OPTIONS if self.name == "bookmark" else OPTIONS + PLACING_OPTIONS
        self.options = Options(known, command.argv[1:])
        self.operands = self.options.operands[1:]
        self.folder = command.path(self.options.value("repository") or ".")
        texts = self.options.values("message")
        if "stdin" in self.options:
            texts = [simulation.shell.stdin.read()]
        self.message = "\n\n".join(texts) if texts else None

    def workspace(self) -> JjWorkspace:
        return workspace_at(self.simulation, self.command, self.folder)

    def given_author(self) -> str | None:
        """The identity, as far as the command itself sets it."""
        parts = (item.partition("=") for item in self.options.values("config"))
        settings = {key: value for key, _, value in parts}
        name = settings.get("user.name") or self.command.environment.get("JJ_USER") or ""
        address = settings.get("user.email") or self.command.environment.get("JJ_EMAIL") or ""
        identity = "{} <{}>".format(*(it.strip("\"'") for it in (name, address)))
        return known_text(self.options.value("author") or identity).removesuffix(" <>") or None


def run_jj(simulation: Simulation, command: Command) -> Status:
    shell, call = simulation.shell, JjCall(simulation, command)
    if call.name in ONLY_READ or call.options.any("help dry-run"):
        shell.write(UNKNOWN)
        return None
    if step := STEPS.get(call.name):
        known = len(simulation.predictions)
        status = attempt(simulation, lambda: step(call))
        if call.message and len(simulation.predictions) == known:
            send(simulation, command, Request(COMMIT, {"message": call.message + UNKNOWN}))
        for prediction in simulation.predictions[known:]:
            prediction.runs_as_seen = False
        shell.write(UNKNOWN)
        return status
    if words := _alias(call):
        at = command.argv.index(call.name)
        return shell.start(command.running([*command.argv[:at], *words, *command.argv[at + 1 :]]))
    if call.name == "util" and call.operands[:1] == ["exec"] and call.operands[1:]:
        return shell.start(command.running(call.operands[1:]))
    return opaque(shell, command)


def _alias(call: JjCall) -> list[str]:
    top = workspace_around(call.folder)
    try:
        text = top and JjReader(top, call.simulation.scratch).setting(f"aliases.{call.name}")
        return list(map(str, tomllib.loads(f"words = {text or '[]'}")["words"]))
    except (OSError, ValueError, TypeError):
        return []


def _predict_working_copy(call: JjCall, message: str | None, paths: list[str]) -> Draft:
    """Check what `@` holds at these paths, or at all if there are none."""
    workspace = call.workspace()
    state = workspace.state
    workspace.take_snapshot()
    if call.options.any("interactive tool") or any(c in "".join(paths) for c in FILESET_OPERATORS):
        state.guess, paths = "which changes jj will pick is not known, so all were assumed", []
    paths = [call.command.path(name, follow=False) for name in paths]  # -R changes no folder
    index = index_for(state, Options("", []), paths)
    draft = Draft(state, state.next_parents(), index, workspace.published_commits())
    draft.message = UNKNOWN if message is None else message
    draft.committer = call.given_author()
    draft.author = draft.committer if "author" in call.options else workspace.author
    draft.predict(call.simulation)
    return draft


def _predict_words(call: JjCall) -> None:
    """Check the message and the author alone, for a commit whose files are not new."""
    author = call.given_author()
    if call.message is not None or author:
        state = call.workspace().state
        prediction = predict_message(call.simulation, state, call.message or "")
        for change in prediction.changes():
            change.author = change.committer = author


def commit(call: JjCall) -> Status:
    """`commit` and `split`: the chosen changes stay behind, and the rest goes on as `@`."""
    call.simulation.will_record()
    if call.options.value("revision") not in (None, "@"):
        _predict_words(call)
        return rewrite(call)
    workspace = call.workspace()
    message = workspace.description if call.message is None else call.message
    _predict_working_copy(call, message, call.operands).record()
    workspace.begin_next(None)
    return None


def describe(call: JjCall) -> Status:
    """`describe` and `metaedit`."""
    call.simulation.will_record()
    revisions = call.operands + call.options.values("revision")
    if revisions not in ([], ["@"]):
        _predict_words(call)
        return rewrite(call)
    _predict_working_copy(call, call.message, [])
    workspace = call.workspace()
    if call.message is not None:
        workspace.description = call.message
    if "author" in call.options:
        workspace.author = call.given_author()
    return None


def new(call: JjCall) -> Status:
    call.simulation.will_record()
    workspace = call.workspace()
    _predict_words(call)
    if "no-edit" in call.options:
        return None
    # The description was checked when it was given, or will be at the push.
    _predict_working_copy(call, None, []).record()
    workspace.begin_next(call.message)
    parents = call.operands + call.options.values("revision") + call.options.values("onto")
    if parents not in ([], ["@"]) or call.options.any("insert-after insert-before"):
        return rewrite(call)
    return None


def squash(call: JjCall) -> Status:
    """`squash` and `absorb`."""
    call.simulation.will_record()
    sources = call.options.values("from") + call.options.values("revision")
    if sources in ([], ["@"]):
        _predict_working_copy(call, call.message, call.operands)
    else:
        _predict_words(call)
    return rewrite(call)


def rewrite(call: JjCall) -> Status:
    state = call.workspace().state
    state.guess = state.history_guess = f"`jj {call.name}` changes the commits or files first"
    return None


def file(call: JjCall) -> Status:
    action, *paths = call.operands or [""]
    if action not in ("track", "untrack"):
        return None
    state = call.workspace().state
    pathspecs = pathspecs_of(state, Options("", []), paths)
    if action == "track":
        flags = ["--force"] if "--include-ignored" in call.options.unknown else []
        replay_add(state, flags, pathspecs or [":/"])
    elif pathspecs:
        git = state.index_writer()
        tracked = nul_separated(git, "ls-files", "-z", "--", *pathspecs)
        set_entries(state, git, dict.fromkeys(tracked))
    return None


def bookmark(call: JjCall) -> Status:
    action, *names = call.operands or [""]
    if action in ("create", "c", "set", "s", "move", "m", "advance", "a"):
        workspace = call.workspace()
        target = call.options.value("revision") or call.options.value("to") or "@"
        workspace.bookmarks.update(dict.fromkeys(names or [""], workspace.on_disk(target)))
        workspace.has_bookmark_on_working_copy |= target == "@"
    return None


def git(call: JjCall) -> Status:
    if call.operands[:1] in (["init"], ["clone"]):
        call.simulation.shell.files.unknown_writer = "`jj git`"
    return push(call) if call.operands[:1] == ["push"] else None


def push(call: JjCall) -> Status:
    call.simulation.will_record()
    workspace, options = call.workspace(), call.options
    state, history = workspace.state, workspace.state.history()
    named = options.values("change") + [it.partition("=")[2] for it in options.values("named")]
    revset = " | ".join(f"({it})" for it in _pushed_revsets(workspace, options, named))
    tips = workspace.reader.commits(revset) if workspace.reader else None
    if tips is None:
        state.history_guess = "what `jj git push` will send is not known, so all was assumed"
        tips = f"{history.text('rev-parse', '--branches')} {workspace.first_commit or ''}"
    remote = options.value("remote") or workspace.setting("git.push", "origin")
    destination = destination_of(state, remote)
    commits = destination.lacks(tips.split())
    # A snapshot replaces `@` first. If the command has finished it, that was checked then.
    holds_first = workspace.first_commit in commits
    commits = [commit for commit in commits if commit != workspace.first_commit]
    is_named = "@" in named or workspace.has_bookmark_on_working_copy
    if is_named or (holds_first and not workspace.commits_made):
        _predict_working_copy(call, workspace.description, [])
    predict_push(call.simulation, state, commits, destination)
    return None


def _pushed_revsets(workspace: JjWorkspace, options: Options, named: list[str]) -> list[str]:
    chosen = [f"bookmarks({_pattern(name)})" for name in options.values("bookmark")]
    chosen += [f"bookmarks() & ({workspace.on_disk(it)})" for it in options.values("revision")]
    if options.any("all tracked"):
        chosen.append("bookmarks()")
    elif not chosen and not named and "deleted" not in options:
        chosen.append("bookmarks() & ::@")
    moved = " | ".join(f"bookmarks({_pattern(name)})" for name in workspace.bookmarks if name)
    staying = [f"({revset}) ~ ({moved})" for revset in chosen] if moved else chosen
    return [*staying, *workspace.bookmarks.values(), *map(workspace.on_disk, named), "none()"]


def _pattern(name: str) -> str:
    kind, colon, text = name.rpartition(":")
    return kind + colon + json.dumps(text.strip('"'), ensure_ascii=False)


STEPS: dict[str, Callable[[JjCall], Status]] = {
    **dict.fromkeys(REWRITING, rewrite),
    **dict.fromkeys(("commit", "split"), commit),
    **dict.fromkeys(("describe", "metaedit"), describe),
    **dict.fromkeys(("squash", "absorb"), squash),
    "bookmark": bookmark,
    "file": file,
    "git": git,
    "new": new,
}
