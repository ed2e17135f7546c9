"""`git push`: the commits that its destination is not known to have, the tags, and the names."""

from commit_guard.api.pushes import Destination, outcome_of_push
from commit_guard.git.changes import commit_changes
from commit_guard.hook.predict.git_call import GitCall
from commit_guard.hook.predict.prediction import PUSH, Prediction
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.hook.predict.skipping import note_skipped_hooks
from commit_guard.hook.predict.state import RepositoryState
from commit_guard.hook.predict.steps import Step
from commit_guard.shell.command import Status
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

HEADS, TAGS = "refs/heads/", "refs/tags/"


def push(simulation: Simulation, call: GitCall) -> Status:
    options = call.options
    if "dry-run" in options:
        return None
    simulation.will_record()
    state = simulation.state(call)
    remote = _remote(state, options)
    if remote == UNKNOWN:
        state.history_guess = "where `git push` will send it is not known, so all was assumed new"
    destination = destination_of(state, remote)
    names, prefixes = ([], ()) if "delete" in options else _sources(state, options, remote)
    tips = _tips(state, names, prefixes)
    commits = destination.lacks(tips)
    tags = [name for name in names if _may_be_a_tag(state, name)]
    if TAGS.startswith(prefixes):
        tags += _new_tags(state, commits, [])
    elif tips and _follows_tags(state, options):
        tags += _new_tags(state, commits, [f"--merged={tip}" for tip in tips])
    prediction = predict_push(
        simulation,
        state,
        commits,
        destination,
        tags=tags,
        names=_names_at_destination(state, options, names),
        sources=[prefix + name for name in names for prefix in ("", HEADS, TAGS)],
    )
    note_skipped_hooks(prediction, state, ("pre-push",), no_verify="no-verify" in options)
    return None


def destination_of(state: RepositoryState, remote: str) -> Destination:
    """The command itself may have added the remote, or pointed it elsewhere."""
    settings, key = state.call.settings, f"remote.{remote}.".lower()
    url = settings.get(key + "pushurl") or settings.get(key + "url") or ""
    return Destination(state.history(), remote, url)


def predict_push(
    simulation: Simulation,
    state: RepositoryState,
    unsent: list[str],
    destination: Destination,
    **refs: list[str],
) -> Prediction:
    """`refs` are the `tags`, `names` and `sources` that `outcome_of_push` takes."""
    # Those that this command makes have predictions of their own.
    commits = [commit for commit in unsent if commit not in state.predicted_commits]
    git = state.history()
    prediction = Prediction(PUSH, state.repository, lambda: commit_changes(git, commits))
    prediction.commits, prediction.guess = commits, state.history_guess
    prediction.check = lambda policy: outcome_of_push(
        destination, commits, policy, for_agent=True, **refs
    )
    return simulation.add_prediction(prediction, state)


def _remote(state: RepositoryState, options: Options) -> str:
    """The name or URL that git will push to."""
    if named := options.operands[:1] or options.values("repo"):
        return named[-1]
    branch = f"branch.{state.branch}"
    for key in (f"{branch}.pushRemote", "remote.pushDefault", f"{branch}.remote"):
        if remote := state.setting(key):
            return remote
    remotes = state.history().text("remote").split()
    return remotes[0] if len(remotes) == 1 else "origin"


def _names_at_destination(
    state: RepositoryState, options: Options, sources: list[str]
) -> list[str]:
    if not sources:
        return []  # a deletion is how a ref with a bad name goes away
    names = [refspec.rpartition(":")[2] for refspec in options.operands[1:]] or ["HEAD"]
    return [state.branch if name in ("HEAD", "@") else name.replace(UNKNOWN, "") for name in names]


def _sources(
    state: RepositoryState, options: Options, remote: str
) -> tuple[list[str], tuple[str, ...]]:
    """What is pushed: revisions by name, and all refs that start with one of the prefixes."""
    refspecs = options.operands[1:]
    by_option = {"all": HEADS, "tags": TAGS, "mirror": "refs/"}
    prefixes = [prefix for name, prefix in by_option.items() if name in options]
    if not refspecs and not prefixes:
        default = ":" if state.setting("push.default") == "matching" else "HEAD"
        refspecs = state.settings(f"remote.{remote}.push") or [default]
    names = []
    for source in (refspec.removeprefix("+").partition(":")[0] for refspec in refspecs):
        if UNKNOWN in source:
            state.history_guess = "what `git push` will send is not known, so all was assumed"
            names.append("HEAD")
            prefixes.append(HEADS + source.partition(UNKNOWN)[0].removeprefix(HEADS))
        elif "*" in source:
            prefixes.append(source.partition("*")[0].rpartition("/")[0] + "/")
        elif source and not source.startswith("^"):
            names.append(source)
    if ":" in refspecs:
        prefixes.append(HEADS)
    if "tag" in names[:-1]:  # as in `git push origin tag v1`
        names.remove("tag")
    return names, tuple(prefixes)


def _tips(state: RepositoryState, names: list[str], prefixes: tuple[str, ...]) -> list[str]:
    tips = [state.resolve(name) for name in names]
    if None in tips and (state.history_guess or state.files.unknown_writer):
        guess = "`git push` names a branch or tag that does not exist yet, so HEAD was assumed"
        state.history_guess = state.history_guess or guess
        tips.append(state.head)
    elif None in tips:
        state.shell.doubt(f"`git push` seems not to find {names[tips.index(None)]}", state.top)
    return [tip for tip in tips + _refs_below(state, prefixes) if tip]


def _refs_below(state: RepositoryState, prefixes: tuple[str, ...]) -> list[str | None]:
    if not prefixes:
        return []
    listing = state.history().text("for-each-ref", "--format=%(refname) %(objectname)")
    refs: dict[str, str | None] = {
        name: tip for name, _, tip in (line.partition(" ") for line in listing.split("\n"))
    }
    refs |= {TAGS + name: tip for name, tip in state.tags.items()}
    refs |= {HEADS + name: tip for name, tip in state.branches.items()}
    if state.branch:
        refs[HEADS + state.branch] = state.head
    return [tip for name, tip in refs.items() if name.startswith(prefixes)]


def _may_be_a_tag(state: RepositoryState, name: str) -> bool:
    """A tag that this command makes has a prediction of its own."""
    return name not in ("HEAD", "@") and name.removeprefix(TAGS) not in state.tags


def _follows_tags(state: RepositoryState, options: Options) -> bool:
    if "follow-tags" in options or "follow-tags" in options.negated:
        return "follow-tags" in options
    return (state.setting("push.followTags") or "").lower() in ("true", "yes", "on", "1")


def _new_tags(state: RepositoryState, unsent: list[str], filters: list[str]) -> list[str]:
    """The annotated tags that the remote may lack: the user's own, and those of unsent commits."""
    git, commits = state.history(), set(unsent)
    committer = state.identities()[1] or ""
    layout = "--format=%(refname) %(*objectname) %(taggeremail)"
    rows = (
        row.split(" ", 2) for row in git.text("for-each-ref", layout, *filters, TAGS).splitlines()
    )
    annotated = [row for row in rows if row[1] and _may_be_a_tag(state, row[0])]
    return [
        name
        for name, target, tagger in annotated
        if target in commits or committer.endswith(tagger)
    ]


STEPS: dict[str, Step] = {"push": push}
