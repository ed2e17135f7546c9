"""Following the findings of a whole history: who added each, and where it has gone since."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache

from commit_guard.api.baselined import unpushed_commits
from commit_guard.checks import run_checks
from commit_guard.checks.secrets import mask_secrets
from commit_guard.checks.secrets.reporting.old_values import searchable_part
from commit_guard.core.change import Change
from commit_guard.core.finding import Finding, Outcome
from commit_guard.core.found_values import FoundValues
from commit_guard.core.policy import Policy
from commit_guard.git.base import Base
from commit_guard.git.revisions import describe_each, has_remote_branches
from commit_guard.git.run import Git
from commit_guard.report.commands import our_command

MOST_REPEATS_NAMED = 3
REVOKE = "Revoke it if it is real."
COMMIT_FIELDS = "%x00%H%x00%an <%ae>%x00%aI"
TAG_FIELDS = "%(tag)%00%(*objectname)%00%(taggername) %(taggeremail)%00%(taggerdate:iso-strict)"


class Trace:
    """What git knows of these findings. Each gets its `author` and `date`.

    Make it inside the FoundValues that the history was checked in.
    """

    def __init__(self, git: Git, findings: Sequence[Finding], policy: Policy) -> None:
        self._git = git
        self.masked = cache(lambda text: mask_secrets(text, policy, guess=False))
        self._tagged: dict[str, str] = {}
        self._sign(findings)
        self._unpushed = unpushed_commits(git, map(self.commit_of, findings))
        self.places_in_head = _places_in_head(git, findings, policy)

    def commit_of(self, finding: Finding) -> str | None:
        return finding.commit or self._tagged.get(finding.tag)

    def is_pushed(self, finding: Finding) -> bool:
        """A clone cannot tell whether a tag was pushed, so a tag counts as its commit does."""
        return self.commit_of(finding) not in self._unpushed

    def _sign(self, findings: Sequence[Finding]) -> None:
        signatures = {}
        if commits := {finding.commit for finding in findings if finding.commit}:
            lines = describe_each(self._git, commits, f"--format={COMMIT_FIELDS}")
            for fields in (line.split("\0") for line in lines):
                if len(fields) == 4:
                    signatures[fields[1]] = fields[2:]
        if any(finding.tag for finding in findings):
            listing = self._git.text("for-each-ref", f"--format={TAG_FIELDS}", "refs/tags")
            for tag, commit, *signature in (line.split("\0") for line in listing.split("\n")):
                self._tagged[tag], signatures[tag] = commit, signature
        for finding in findings:
            author, finding.date = signatures.get(finding.commit or finding.tag, ("", ""))
            finding.author = self.masked(author)


def _places_in_head(git: Git, findings: Sequence[Finding], policy: Policy) -> dict[str | None, str]:
    """The first place in HEAD of each value that is still there, by its identity."""
    secrets = [finding for finding in findings if finding.identity]
    if not secrets or not git.ask("rev-parse", "--verify", "--quiet", "HEAD"):
        return {}
    # A value may have moved, so files are searched for it. One that is encoded has to stay put.
    texts = {searchable_part(value.encode()) for value in FoundValues().values()}
    paths = {finding.path for finding in secrets if finding.path}
    found = run_checks([Change(Base(git, ["HEAD"]).files_with(texts, paths))], policy)
    return {f.identity: f.place for f in reversed(found.everything()) if f.identity}


def by_value(findings: Iterable[Finding]) -> list[list[Finding]]:
    """The findings of each value, in their order. One that is no secret stands alone."""
    groups: dict[object, list[Finding]] = {}
    for finding in findings:
        groups.setdefault(finding.identity or id(finding), []).append(finding)
    return list(groups.values())


def condense_history(git: Git, outcome: Outcome, policy: Policy) -> int:
    """Report each secret once, where it came in, with advice that fits history.

    Returns the number of them that HEAD still has.
    """
    trace = Trace(git, outcome.reported(), policy)
    has_remote = has_remote_branches(git)
    for findings in (outcome.findings, outcome.warnings):
        groups = by_value(findings)
        for first, *repeats in groups:
            lines = _state_of_secret(first, trace.places_in_head.get(first.identity))
            if has_remote and first.commit and not trace.is_pushed(first):
                lines.append(f"No remote has this commit, so `{our_command()} fix` can clean it.")
            if repeats:
                lines.append(f"Added again at {_places(repeats)}.")
            first.remedy = "\n".join(lines)
        findings[:] = [group[0] for group in groups]
    return sum(finding.identity in trace.places_in_head for finding in outcome.reported())


def _state_of_secret(finding: Finding, place: str | None) -> list[str]:
    if not finding.identity:
        return []
    lines = [f"Added by {finding.author} on {(finding.date or '')[:10]}."] if finding.date else []
    if place:
        return [*lines, f"It is still in the tree, at {place}. {REVOKE}", finding.remedy]
    gone = f"It is no longer in the tree, but history keeps it. {REVOKE}"
    return [*lines, f"{gone} {finding.revocation}".strip()]


def _places(repeats: Sequence[Finding]) -> str:
    named = [f"{f.place} ({(f.commit or 'a tag')[:12]})" for f in repeats[:MOST_REPEATS_NAMED]]
    if unnamed := len(repeats) - len(named):
        named.append(f"and {unnamed:,} more")
    return ", ".join(named)


class Reach:
    """Which refs hold each of these commits, from one walk, however many there are of either."""

    def __init__(self, git: Git, commits: set[str | None], mask: Callable[[str], str]) -> None:
        self._names: list[str] = []
        # Each ref is a bit, which a commit hands to its parents.
        self._bits: dict[str | None, int] = {}
        self.age: dict[str | None, int] = {}  # higher for an earlier commit
        pending: dict[str, int] = {}
        for name, commit in _tips(git).items():
            pending[commit] = pending.get(commit, 0) | 1 << len(self._names)
            self._names.append(mask(name))
        walk = git.text("rev-list", "--date-order", "--parents", "--all").splitlines()
        for age, (commit, *parents) in enumerate(map(str.split, walk)):
            bits = pending.pop(commit, 0)
            if commit in commits:
                self._bits[commit], self.age[commit] = bits, age
            for parent in parents:
                pending[parent] = pending.get(parent, 0) | bits
        self._named = cache(self._names_of)

    def refs(self, commits: Iterable[str | None]) -> tuple[str, ...]:
        bits = 0
        for commit in commits:
            bits |= self._bits.get(commit, 0)
        return self._named(bits)

    def _names_of(self, bits: int) -> tuple[str, ...]:
        flags = reversed(f"{bits:b}")
        return tuple(name for name, flag in zip(self._names, flags, strict=False) if flag == "1")


def _tips(git: Git) -> dict[str, str]:
    """The commit of each ref, and of HEAD if it is detached."""
    tips = {}
    for line in (git.ask("show-ref", "--dereference", "--head") or "").split("\n"):
        commit, _, name = line.partition(" ")
        if name and not name.endswith("/HEAD"):
            tips[name.removesuffix("^{}")] = commit
    if git.ask("symbolic-ref", "--quiet", "HEAD"):
        tips.pop("HEAD", None)
    return tips
