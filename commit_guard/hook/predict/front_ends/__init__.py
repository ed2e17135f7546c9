"""Programs that commit in git's place. jj has modules of its own.

Of the others we know only the verbs. One that commits is taken to commit every change, and any of
its arguments may be a message or name a file with one.
"""

from itertools import pairwise

from commit_guard.hook.predict.dispatch import find_step, note_rewrite, run_as_guess, run_git
from commit_guard.hook.predict.forges.request import Request, read_file, send
from commit_guard.hook.predict.prediction import COMMIT
from commit_guard.hook.predict.simulation import Simulation
from commit_guard.shell.command import Command, Status
from commit_guard.shell.options import Options
from commit_guard.shell.programs.scripts import opaque
from commit_guard.shell.syntax import UNKNOWN

# For each program, the words that make it commit, amend, reword and push. `*` is any call.
FRONT_ENDS = {
    **dict.fromkeys(
        ("gt", "graphite-cli"),
        ("create c bc cc continue cont absorb ab", "modify m ca amend", "squash sq", "submit s ss"),
    ),
    **dict.fromkeys(
        ("gs", "git-spice"),
        (
            "create c cc bc fixup f cf",
            "amend a ca",
            "split sp csp squash sq bsq",
            "submit s bs ss uss dss",
        ),
    ),
    **dict.fromkeys(("git-absorb", "git-revise", "git-cz"), ("*", "", "", "")),
    **dict.fromkeys(("aicommits", "opencommit", "oco"), ("*", "", "", "")),
    "but": ("commit amend absorb rub", "", "reword squash", "push new"),
    "cz": ("commit c bump", "", "", ""),
    "git-branchless": ("record", "amend", "reword", "submit"),
    "git-town": ("commit -c --commit", "", "compress hack append prepend", "ship propose sync"),
    "gitmoji": ("commit", "", "", ""),
    "glab": ("save amend", "", "", "sync"),
    "sl": ("commit ci absorb ab", "amend am", "metaedit fold squash", "push submit"),
    "stg": ("new refresh", "", "edit squash", ""),
}
OPTIONS = "C|R|dir|current-dir|repository|cwd= m|message= config= branch= h|help version dry-run"
FILE_OPTIONS = ("-F", "-f", "-l", "--file", "--logfile", "--message-file", "--body-file")
WHOLE_STACK = {"--stack", "stack", "upstack", "ss", "uss", "sync"}
# These write commits without git, so none of its hooks runs.
WITHOUT_GIT = ("sl", "but", "git-absorb")


def run_front_end(simulation: Simulation, command: Command) -> Status:
    options = Options(OPTIONS, command.argv[1:])
    # Python's `cz` needs a subcommand. Node's has none, and is `git-cz` by another name.
    name = "git-cz" if command.name == "cz" and not options.operands else command.name
    words = {"*", *options.operands[:2], *options.unknown}
    if name == "git-town" and "message" in options and words & {"hack", "append", "prepend"}:
        words.add("--commit")
    verbs = FRONT_ENDS.get(name, ("",) * 4)
    commits, amends, rewords, pushes = (not words.isdisjoint(each.split()) for each in verbs)
    if options.any("help version dry-run"):
        return opaque(simulation.shell, command)
    if _is_passed_to_git(name, "".join(options.operands[:1])):
        return run_git(simulation, command.running(["git", *command.argv[1:]]))
    if not (commits or amends or rewords or pushes):
        if name.startswith("git-"):  # as in `git flow release finish -m TEXT`
            _check_texts(simulation, command, options.values("message"))
        return opaque(simulation.shell, command)
    known = len(simulation.predictions)
    git = ["git", "-C", options.value("cwd") or "."]
    no_verify = [word for word in command.argv if word == "--no-verify"]
    _check_texts(simulation, command, _texts(simulation, command))
    if commits or amends:
        _commit_everything(simulation, command, git, no_verify + ["--amend"] * amends)
    if pushes:
        branches = [word for it in options.values("branch") for word in ("origin", it)]
        run_git(simulation, command.running([*git, "push", *no_verify, *branches]))
    if pushes and (words & WHOLE_STACK or name in WITHOUT_GIT):
        _guess(simulation, command, [*git, "push", "--all"], "branches")
    note_rewrite(simulation, command.running(git), name)
    for prediction in simulation.predictions[known:]:
        prediction.runs_as_seen &= name not in WITHOUT_GIT
    simulation.shell.write(UNKNOWN)
    return None


def _commit_everything(
    simulation: Simulation, command: Command, git: list[str], flags: list[str]
) -> None:
    """Check the index, and then all files, since what is staged may have left them."""
    values = [word.partition("=")[2] if word[:2] == "--" else word for word in command.argv]
    authors = [f"--author={value}" for value in values if _is_an_identity(value)]
    amend = [word for word in command.argv if word == "--amend"]
    commit = [*git, "commit", "--allow-empty", "-m", UNKNOWN]
    run_git(simulation, command.running([*commit, *flags, *amend, *authors]))
    run_git(simulation, command.running([*git, "add", "--all"]))
    _guess(simulation, command, commit, "changes")


def _guess(simulation: Simulation, command: Command, git: list[str], what: str) -> None:
    guess = f"which {what} `{command.name}` takes is not known, so all were assumed"
    run_as_guess(simulation, command.running(git), guess)


def _is_an_identity(word: str) -> bool:
    return word.endswith(">") and " <" in word and ":" not in word and "\n" not in word


def _texts(simulation: Simulation, command: Command) -> list[str]:
    words: list[str] = []
    for word in command.argv[1:]:
        if word.startswith("--"):
            words += word.split("=", 1)
        else:
            words += [word[:2], word[2:]] if word[:1] == "-" and word[2:] else [word]
    names = [word for before, word in pairwise(words) if before in FILE_OPTIONS]
    files = [it for it in names if it == "-" or simulation.shell.files.file(command.path(it))]
    return words + [read_file(simulation, command, name) for name in files]


def _check_texts(simulation: Simulation, command: Command, texts: list[str]) -> None:
    """Words alone need no repository. They may be only a part of what is recorded."""
    if texts:
        send(simulation, command, Request(COMMIT, {"message": "\n\n".join([*texts, UNKNOWN])}))


def _is_passed_to_git(program: str, subcommand: str) -> bool:
    if program == "gt":
        return subcommand not in ("branch", "commit") and find_step(subcommand) is not None
    return program == "sl" and subcommand in ("add", "rm", "mv")
