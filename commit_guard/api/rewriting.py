"""What to do about a finding in a commit or tag that already exists. A later commit cannot undo it.

Each command stands indented on a line of its own, and works as it is printed.
"""

import shlex
import time
from collections.abc import Collection, Sequence

from commit_guard.checks.attribution.disclosure import DISCLOSE
from commit_guard.core.finding import MESSAGE, SECRET, Finding, Outcome
from commit_guard.git.revisions import (
    commits_between,
    commits_to_push,
    describe_each,
    has_remote_branches,
)
from commit_guard.git.run import Git
from commit_guard.report.commands import our_command

REVOKE = "Revoke this secret if it is real: it has been pushed."
LEAVE = "Others may have built on this commit, so leave it as it is."
FORCE_PUSH = "git push --force-with-lease"
STEP_INDENT = "  "
# The refs that `fix` can move.
LOCAL_REFS = ("refs/heads/", "refs/tags/", "refs/notes/")
DEFAULT_BRANCHES = ("--remotes=*/[H]EAD", "--remotes=*/[m]ain", "--remotes=*/[m]aster")
# Older work is history, on whichever branch it lies.
SETTLED_AFTER_SECONDS = 30 * 24 * 3600


def add_rewrite_advice(
    outcome: Outcome, git: Git, *, pushed: bool | None, tip: str | None = "HEAD"
) -> None:
    """Make each remedy say how to clean its commit in this clone, or that it is better left.

    With `pushed=None`, the remote-tracking branches tell. `tip` is what is being checked.
    """
    findings = [found for found in outcome.findings + outcome.warnings if found.commit]
    if not findings:
        return
    commits = {finding.commit or "" for finding in findings}
    unpushed = commits if pushed is False else commits.intersection(commits_to_push(git, commits))
    off_head = set(commits_between(git, commits, ["HEAD"]))
    settled = set() if pushed is False else _settled(git, commits, unpushed, off_head)
    published = commits - unpushed - settled
    scope = scope_reaching(git, published)
    branches = {commit: _branch_with(git, commit, tip) for commit in off_head & unpushed - settled}
    for finding in findings:
        if finding.commit in settled:
            advise_leaving(finding, pushed=finding.commit not in unpushed)
        elif finding.commit in published:
            advise_fix(finding, scope, push=FORCE_PUSH)
        elif branches.get(finding.commit or "") == []:
            _advise_branch(finding)
        else:
            advise_fix(finding, branches.get(finding.commit or "", []))


def advise_fix(finding: Finding, arguments: Sequence[str] = (), *, push: str = "") -> None:
    """`push` is the command that replaces what was pushed, if anything was."""
    if finding.kind == SECRET and not finding.identity:
        return  # a file that could not be read: there is nothing to take out
    lines = [REVOKE] if push and finding.kind == SECRET else []
    if finding.path:
        lines += [finding.remedy, "Once the last commit is rid of it, clean the earlier ones:"]
    elif finding.kind == MESSAGE:
        lines.append(finding.remedy)
    elif finding.remedy.startswith(DISCLOSE):
        lines += [finding.remedy, "This does that:"]
    else:
        lines.append("To take it out:")
    steps = filter(None, (fix_command(finding, arguments), push))
    finding.remedy = "\n".join([*lines, *(STEP_INDENT + step for step in steps)])


def _advise_branch(finding: Finding) -> None:
    """`fix` moves refs, so a commit that none of them holds needs one first."""
    commit = (finding.commit or "")[:12]
    advise_fix(finding, [f"fix-{commit}"])
    opening = f"No branch has this commit. Make one:\n{STEP_INDENT}git branch fix-{commit} {commit}"
    finding.remedy = f"{opening}\n{finding.remedy}"


def fix_command(finding: Finding, arguments: Sequence[str]) -> str:
    if finding.kind == MESSAGE and finding.commit:
        arguments = [*arguments, "--subject", finding.commit[:12], "NEW SUBJECT"]
    return f"{our_command()} {shlex.join(['fix', *arguments])}"


def advise_leaving(finding: Finding, *, pushed: bool = True) -> None:
    lines = [REVOKE] if pushed and finding.kind == SECRET else []
    if finding.path:
        lines.append(finding.remedy)
    finding.remedy = "\n".join([*lines, LEAVE])


def on_default_branch(git: Git, commits: set[str]) -> set[str]:
    """The commits among these that a remote's default branch has."""
    return commits.difference(commits_between(git, commits, [], *DEFAULT_BRANCHES))


def _settled(git: Git, commits: set[str], unpushed: set[str], off_head: set[str]) -> set[str]:
    """The commits that are shared history. With no remote at all, only their age tells."""
    if not has_remote_branches(git):
        return _old(git, commits)
    pushed = commits - unpushed
    return on_default_branch(git, pushed) | (pushed & off_head) | _old(git, pushed)


def _old(git: Git, commits: Collection[str]) -> set[str]:
    cutoff = int(time.time()) - SETTLED_AFTER_SECONDS
    return set(describe_each(git, commits, f"--min-age={cutoff}"))


def scope_reaching(git: Git, commits: Collection[str]) -> list[str]:
    """The options with which one run of `fix` reaches all these commits, pushed or not."""
    if not commits:
        return []
    base = git.ask("merge-base", "--octopus", *(f"{commit}^" for commit in sorted(commits)))
    return ["--base", base[:12]] if base else ["--root"]


def _branch_with(git: Git, commit: str, tip: str | None) -> list[str]:
    """The name of a local ref that holds the commit, if possible the one at `tip`."""
    query = ("--count=1", "--format=%(refname:short)", f"--contains={commit}")
    for narrowing in ([f"--points-at={tip or 'HEAD'}"], []):
        if name := git.ask("for-each-ref", *query, *narrowing, *LOCAL_REFS):
            return [name]
    return []
