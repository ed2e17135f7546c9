"""`git commit`, in each of its modes."""

from collections.abc import Sequence

from commit_guard.core.change import Change
from commit_guard.git.base import Base
from commit_guard.git.index import IndexDiff
from commit_guard.git.repository import Revision
from commit_guard.git.run import Git
from commit_guard.hook.predict import staging
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.message import (
    commit_message,
    given_message,
    is_edited,
    known_text,
    of_commit,
    own_editor,
    text_change,
)
from commit_guard.hook.predict.prediction import COMMIT, Prediction
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.hook.predict.skipping import PREPARE, note_skipped_hooks, scripts_of_hook
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.hook.predict.steps import Step, doubt_missing_paths, pathspecs_of
from commit_guard.hook.predict.steps.add import replay_add
from commit_guard.shell.command import Status
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

HOOKS = ("pre-commit", PREPARE, "commit-msg")


class Draft:
    """A commit in the making: what an index adds to `parents`, and the words that go with it.

    Without `index`, it is the state's own. Lines that one of the `originals` has are being carried
    over, and are not new.
    """

    def __init__(
        self,
        state: RepositoryState,
        parents: list[str],
        index: Git | None = None,
        originals: Sequence[str] = (),
    ) -> None:
        self.state = state
        self.parents = parents
        olds = [*parents, *originals]
        trees = olds if parents else [state.repository.empty_tree, *originals]
        self.difference = IndexDiff(index or state.git(), trees)
        self.index_file = self.difference.git.env["GIT_INDEX_FILE"]
        self.base = Base(self.difference.git, olds)
        self.message = UNKNOWN
        self.author: str | None = None
        self.committer: str | None = None

    def predict(self, simulation: Simulation) -> Prediction:
        state = self.state
        prediction = Prediction(COMMIT, state.repository, self._changes)
        prediction.files = self.difference.statuses()
        prediction.merged, prediction.guess = self.parents[1:], state.guess
        prediction.tree = self._tree
        prediction.has_unknown_text = UNKNOWN in self.message
        return simulation.add_prediction(prediction, state)

    def record(self) -> None:
        """Move HEAD to this commit."""
        message = known_text(self.message)
        self.state.record_commit(self.index_file, self.parents, message, self.author or "")

    def _changes(self) -> list[Change]:
        change = Change(
            self.difference.contents(),
            message=known_text(self.message),
            is_message_known=UNKNOWN not in self.message,
            author=self.author,
            committer=self.committer,
            is_merge=len(self.parents) > 1,
            by_agent=True,
            base=self.base,
        )
        return [change]

    def _tree(self) -> Revision:
        state = self.state
        git = state.object_writer(state.scratch.copy_of_index(self.index_file))
        return Revision(git, git.text("write-tree"), "this commit")


def commit(simulation: Simulation, call: GitCall) -> Status:
    if call.options.any("dry-run short porcelain long null"):
        return None
    simulation.will_record()
    return predict_commit(simulation, simulation.state_with_work_tree(call), call.options)


def predict_commit(
    simulation: Simulation, state: RepositoryState, options: Options, originals: Sequence[str] = ()
) -> Status:
    call = state.call
    identities = state.ask_for_identities()
    index = index_for(state, options)
    parents, author, old_message = state.next_parents(), None, None
    if "amend" in options and state.head:
        parents, author, old_message = of_commit(state, state.head)
    draft = Draft(state, parents, index, originals)

    reused = options.value("reuse-message") or options.value("reedit-message")
    if reused and (source := state.resolve(reused)):
        _, author, old_message = of_commit(state, source)
    own_identity, draft.committer = identities()
    if author is None or "reset-author" in options:
        author = own_identity
    draft.author = _given_author(state, options) or author
    draft.message = commit_message(state, options, old_message, draft.committer)
    state.call = call  # the editor may have called git

    prediction = draft.predict(simulation)
    if UNKNOWN in draft.message and is_edited(options) and own_editor(call):
        prediction.guess = prediction.guess or "the command's editor may change the message"
        prediction.is_message_known = False
    if scripts_of_hook(state.hooks, PREPARE):
        draft.message += UNKNOWN  # the project's hook may add to it
    note_skipped_hooks(prediction, state, HOOKS, no_verify="no-verify" in options)

    is_certain = not (state.guess or state.files.unknown_writer)
    may_be_empty = len(parents) > 1 or options.any("allow-empty amend")
    if is_certain and not prediction.files and not may_be_empty:
        return False  # "nothing to commit"
    draft.record()
    if is_certain and not any(scripts_of_hook(state.hooks, hook) for hook in HOOKS):
        return True
    return None


def index_for(
    state: RepositoryState, options: Options, paths: list[str] | None = None
) -> Git | None:
    """Stage what the options ask for. A commit of some paths has an index of its own, returned."""
    pathspecs = pathspecs_of(state, options, paths)
    if pathspecs is None or options.any("patch interactive"):
        state.guess = "what the commit is told to include is not known, so all edits were assumed"
        replay_add(state, ["--update"], pathspecs or [])
        return None
    includes_paths = pathspecs and "include" in options
    only_rewords = (options.value("fixup") or "").startswith("reword:")
    if "all" in options or includes_paths:
        replay_add(state, ["--update"], pathspecs)
    elif pathspecs or "only" in options or only_rewords:
        state.note_work_tree_read()
        paths = staging.uncommitted(state, pathspecs) if pathspecs else []
        doubt_missing_paths(state, pathspecs, paths)
        staging.stage(state, state.index_writer(), paths)
        partial = state.side_index(state.head_tree)
        staging.stage(state, partial, paths)
        return partial
    return None


def _given_author(state: RepositoryState, options: Options) -> str | None:
    author = options.value("author")
    if not author:
        return None
    if "<" in author or UNKNOWN in author:
        return known_text(author)
    # Git looks a bare name up among the authors of earlier commits.
    search = ("--all", "-1", "-i", f"--author={author}", "--format=%an <%ae>")
    return (state.history().ask("rev-list", *search) or "").partition("\n")[2] or None


def commit_tree(simulation: Simulation, call: GitCall) -> Status:
    simulation.will_record()
    options, state = call.options, simulation.state(call)
    message = given_message(simulation.shell, call, options)
    if message is None:
        message = simulation.shell.stdin.read()
    parents = [state.resolve(name) for name in options.values("p")]
    # Any tree but one that `git write-tree` has just given is existing history, or unknown.
    index = state.written_trees.get("".join(options.operands))
    if index is None or None in parents:
        predict_message(simulation, state, message)
        return None
    draft = Draft(state, list(filter(None, parents)), index)
    draft.message = message
    draft.author, draft.committer = state.identities()
    draft.predict(simulation)
    return None


def predict_message(
    simulation: Simulation, state: RepositoryState, message: str, action: str = COMMIT
) -> Prediction:
    """For words that are recorded without the index: a merge's, a tag's, or some of a commit's."""
    author, committer = state.identities()
    change = text_change(message, f"{action} message", committer)
    change.author = author if action == COMMIT else None
    prediction = Prediction(action, state.repository, lambda: [change])
    prediction.has_unknown_text = UNKNOWN in message
    return simulation.add_prediction(prediction, state)


STEPS: dict[str, Step] = {"commit": commit, "commit-tree": commit_tree}
