"""Everything that the doctor looks at, in order."""

import os
import shlex
from collections import Counter
from collections.abc import Iterator
from glob import glob
from pathlib import Path

from commit_guard.agents import all_agents
from commit_guard.api import trust
from commit_guard.api.known_values import settings_files
from commit_guard.api.scanning import scan_text
from commit_guard.checks import run_checks
from commit_guard.core.errors import GuardError, describe
from commit_guard.core.policy import Policy, load_policy, user_policy_path
from commit_guard.core.policy.keys import KEYS
from commit_guard.core.policy.kinds import BLOCK
from commit_guard.gate.installed import GATE, has
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git, GitError
from commit_guard.install.adoption import ci_files, not_carried_over
from commit_guard.install.doctor import ADVICE, BROKEN, NOTE, OK, Line
from commit_guard.install.doctor.agents import examine_agent
from commit_guard.install.doctor.framework import examine_framework
from commit_guard.install.gate.diagnosis import diagnose
from commit_guard.install.made_up_leak import LEAK_FILE, leak_text


def examine() -> Iterator[Line]:
    git = Git()
    about_git = _examine_git(git)
    yield about_git
    if about_git.status == BROKEN:
        return  # nothing can be proved without it
    try:
        repository = Repository(git)
    except GitError:
        repository = None
    about_policy = _examine_policy(repository)
    yield about_policy
    if about_policy.status != BROKEN:
        yield from _examine_known_values(repository.top if repository else None)
    agents = [line for agent in all_agents() for line in examine_agent(agent)]
    yield from agents or [Line(ADVICE, "no coding agent was found", "commit-guard install AGENT")]
    yield from map(Line._make, diagnose("."))
    yield from _examine_jj()
    if repository and repository.top:
        yield from examine_framework(repository)
        yield from _examine_other_scanners(repository.top)
        yield Line._make(ci_files.diagnose(repository.top))


def _examine_git(git: Git) -> Line:
    fix = f"install git {GATE[0]}.{GATE[1]} or newer"
    try:
        version = git.text("version")
    except GuardError as error:
        return Line(BROKEN, describe(error), fix)
    return Line(OK, version) if has(git, GATE) else Line(BROKEN, f"{version} is too old", fix)


def _examine_policy(repository: Repository | None) -> Line:
    """Try the policy on a made-up leak, which also finds rule names that do not exist."""
    try:
        outcome = scan_text(leak_text(), LEAK_FILE)
    except (GuardError, OSError) as error:
        fix = "fix it: until then, every commit is refused"
        return Line(BROKEN, f"the policy is broken: {describe(error)}", fix)
    try:
        policy = trust.for_agent(repository)
        run_checks([], policy)
    except (GuardError, OSError) as error:
        fix = "commit the fixed file yourself: agents' hooks read the policy in HEAD"
        return Line(BROKEN, f"the policy is broken: {describe(error)}", fix)
    if keys := _loosened_by_the_user():
        what = f"your own policy passes more than the defaults do, with {', '.join(keys)}"
        return Line(ADVICE, what, f"check that you wrote this: {user_policy_path()}")
    if names := [name for name, level in policy.value("levels").items() if level != BLOCK]:
        return Line(NOTE, f"the policy is valid, and only warns of: {', '.join(names)}")
    if not outcome.findings:
        what = f"the policy allows a made-up AWS key in {LEAK_FILE}"
        return Line(ADVICE, what, "see which file allows it: commit-guard policy")
    return Line(OK, "the policy is valid")


def _loosened_by_the_user() -> list[str]:
    """The keys that the user's file loosens. Unlike a repository's, nobody reviews that file."""
    own = load_policy(None)
    base = own.machine or Policy()
    return [key for key, kind in KEYS.items() if kind.is_looser(base.value(key), own.value(key))]


def _examine_known_values(top: str | None) -> Iterator[Line]:
    """How many of the user's own secrets are known, and from where. No value is shown."""
    policy = trust.for_person(".")
    if not policy.secrets["known_values"]:
        yield Line(NOTE, "your own secret values are not learned: secrets.known_values is false")
        return
    counts = Counter(known.source for known in policy.known_values if known.is_secret)
    sources = "".join(f", {count} from {source}" for source, count in counts.items())
    yield Line(OK, f"known secret values: {counts.total()}{sources}")
    named = policy.secrets["known_from"]
    for source, path in settings_files(top, named).items():
        if not os.access(path, os.R_OK):
            fix = f"chmod u+r {shlex.quote(path)}"
            yield Line(ADVICE, f"{source} cannot be read, so its values are unknown", fix)
    for name in named:
        if top and not glob(os.path.expanduser(name), root_dir=top):
            yield Line(ADVICE, f"secrets.known_from names no file here: {name}", "check the path")


def _examine_jj() -> Iterator[Line]:
    here = Path.cwd()
    if any((folder / ".jj").is_dir() for folder in (here, *here.parents)):
        what = "jj runs no git hook, so neither the gate nor pre-commit sees its commits and pushes"
        yield Line(ADVICE, what, "rely on the agent hook, and on `commit-guard ci` for all else")


def _examine_other_scanners(top: str) -> Iterator[Line]:
    try:
        for name in not_carried_over(top):
            yield Line(ADVICE, f"{name} was not carried over to the policy", "commit-guard init")
    except (GuardError, OSError) as error:
        what = f"another scanner's settings could not be compared: {describe(error)}"
        yield Line(ADVICE, what, "fix the file, then: commit-guard init")
