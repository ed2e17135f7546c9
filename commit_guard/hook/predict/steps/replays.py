"""Subcommands that tag, merge or replay existing commits. Only what they add is checked."""

from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.message import (
    after_editor,
    given_message,
    is_edited,
    of_commit,
    own_editor,
    with_trailers,
)
from commit_guard.hook.predict.prediction import NOTE, TAG
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.hook.predict.skipping import PREPARE, note_skipped_hooks
from commit_guard.hook.predict.staging import apply_tree_change, merge_tree_change
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.hook.predict.steps import Step
from commit_guard.hook.predict.steps.commit import Draft, predict_commit, predict_message
from commit_guard.hook.predict.steps.index import discard_changes
from commit_guard.shell.command import Status
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

MERGE_HOOKS = ("pre-merge-commit", PREPARE, "commit-msg")


def tag(simulation: Simulation, call: GitCall) -> Status:
    options = call.options
    if options.any("delete list verify n") or not options.operands:
        return None
    message = given_message(simulation.shell, call, options)
    editor = own_editor(call) if is_edited(options) and options.any("annotate sign edit") else None
    if message is not None or editor:
        simulation.will_record()
    state = simulation.state(call)
    name, *target = options.operands
    state.tags[name] = state.resolve(target[0] if target else "HEAD")
    if editor:
        message = after_editor(state, editor, message or "")
    if message is not None:
        predict_message(simulation, state, with_trailers(message, state, options), TAG)
    return None


def notes(simulation: Simulation, call: GitCall) -> Status:
    """A note is a file in a commit of its own."""
    if (message := given_message(simulation.shell, call, call.options)) is not None:
        simulation.will_record()
        predict_message(simulation, simulation.state(call), message, NOTE)
    return None


def merge(simulation: Simulation, call: GitCall) -> Status:
    options = call.options
    if not options.any("abort quit squash ff-only") and "commit" not in options.negated:
        simulation.will_record()
    state = simulation.state_with_work_tree(call)
    if "continue" in options:
        return predict_commit(simulation, state, Options("", []))
    if options.any("abort quit"):
        return _abandon(state, options)
    message = given_message(simulation.shell, call, options) or ""
    theirs = [state.resolve(name) for name in options.operands or ["@{upstream}"]]
    known = [commit for commit in theirs if commit]
    if "squash" in options:
        return _squash(state, known[0]) if known == theirs else state.unfollowed()
    if "commit" in options.negated:
        state.merge_heads, state.prepared_message = known, message
        return None
    if "ff-only" not in options:
        if is_edited(options) and (editor := own_editor(call)):
            message = after_editor(state, editor, message)
        prediction = predict_message(simulation, state, message)
        note_skipped_hooks(prediction, state, MERGE_HOOKS, no_verify="no-verify" in options)
    if known:
        _join(state, known, message, may_forward="ff" not in options.negated)
    return None


def _join(state: RepositoryState, theirs: list[str], message: str, *, may_forward: bool) -> None:
    """Move HEAD as a merge does. What is staged stays staged, and is no part of it."""
    head = state.original_head = state.head
    base = head and state.history().ask("merge-base", head, *theirs)
    if theirs == [base]:
        return
    if base == head and may_forward and not theirs[1:]:
        apply_tree_change(state, state.head_tree, theirs[0], staged=True)
        state.move_head(theirs[0])
    else:
        # Their files are left out: only the history matters to a later push.
        index = state.side_index(state.head_tree).env["GIT_INDEX_FILE"]
        state.record_commit(index, [*filter(None, [head]), *theirs], message, "")


def _squash(state: RepositoryState, theirs: str) -> Status:
    """A squash stages the other branch's work as new, and offers all its messages."""
    git, head = state.history(), state.head
    base = head and git.ask("merge-base", head, theirs)
    if not base:
        return state.unfollowed()
    merge_tree_change(state, base, theirs)
    state.prepared_message = git.text("rev-list", "--format=%B", f"{base}..{theirs}")
    return None


def _abandon(state: RepositoryState, options: Options) -> Status:
    if "abort" in options:
        discard_changes(state, state.head_tree)
    state.move_head(state.head)
    return None


def cherry_pick(simulation: Simulation, call: GitCall) -> Status:
    options = call.options
    reverts = call.subcommand == "revert"
    if "continue" in options:
        return _resume(simulation, call, "REVERT_HEAD^" if reverts else "CHERRY_PICK_HEAD")
    state = simulation.state_with_work_tree(call)
    if options.any("abort quit"):
        return _abandon(state, options)
    commits = [state.resolve(name) for name in options.operands]
    if "no-commit" not in options or None in commits:
        return _rewrites(state)
    for commit in filter(None, commits):
        parents, _, message = of_commit(state, commit)
        parent = parents[0] if parents else state.repository.empty_tree
        merge_tree_change(state, *((commit, parent) if reverts else (parent, commit)))
        state.prepared_message = UNKNOWN if reverts else message
    return None


def rebase(simulation: Simulation, call: GitCall) -> Status:
    options = call.options
    if "continue" in options:
        _resume(simulation, call, "REBASE_HEAD")
    editor = own_editor(call) if options.any("interactive continue skip") else None
    if editor or "trailer" in options:
        simulation.will_record()
    state = simulation.state_with_work_tree(call)
    if options.any("abort skip"):
        discard_changes(state, state.head_tree)
    if "trailer" in options:
        predict_message(simulation, state, with_trailers("", state, options))
    if editor:
        _predict_edit(simulation, state, editor, "")
    for script in options.values("exec"):
        inner = call.command.running([], state.top or call.cwd)
        simulation.shell.run_in_new_shell(inner, script, [])
    state.call = call
    return _rewrites(state)


def history(simulation: Simulation, call: GitCall) -> Status:
    """`git history fixup` takes what is staged. `reword` and `split` open the editor."""
    action, target, *_ = [*call.options.operands, "", ""]
    if "dry-run" in call.options:
        return None
    simulation.will_record()
    state = simulation.state(call)
    if action == "fixup":
        Draft(state, state.next_parents()).predict(simulation)
    if editor := own_editor(call):
        commit = state.resolve(target)
        _predict_edit(simulation, state, editor, of_commit(state, commit)[2] if commit else "")
    return _rewrites(state)


def _predict_edit(simulation: Simulation, state: RepositoryState, editor: str, old: str) -> None:
    """Check the lines that the editor adds to a message."""
    kept = set(old.split("\n"))
    lines = after_editor(state, editor, old).split("\n")
    added = "\n".join("" if line in kept else line for line in lines)
    prediction = predict_message(simulation, state, added)
    if UNKNOWN in added:
        prediction.guess = "what the command's editor writes is not known"
        prediction.is_message_known = False


def _resume(simulation: Simulation, call: GitCall, original: str) -> Status:
    """Check how a conflict was settled, but not what the original commit already had."""
    simulation.will_record()
    state = simulation.state_with_work_tree(call)
    commit = state.resolve(original)
    if commit or state.history_guess:  # the conflict may arise in this very command
        options = Options("message=", ["--message", UNKNOWN])
        predict_commit(simulation, state, options, [commit] if commit else [])
    return None


def rewrite_history(simulation: Simulation, call: GitCall) -> Status:
    return _rewrites(simulation.state_with_work_tree(call))


def _rewrites(state: RepositoryState) -> Status:
    state.history_guess = f"`git {state.call.subcommand}` changes the commits first"
    return None


STEPS: dict[str, Step] = {
    **dict.fromkeys(("am", "filter-branch", "filter-repo"), rewrite_history),
    **dict.fromkeys(("cherry-pick", "revert"), cherry_pick),
    "history": history,
    "merge": merge,
    "notes": notes,
    "rebase": rebase,
    "tag": tag,
}
