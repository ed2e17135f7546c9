"""Cleaning commits that already exist, with no editor and no conflicts.

New objects are written beside the old ones, and then the refs move in one transaction. The tips
keep their trees, so neither the index nor the work tree is touched.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from itertools import dropwhile

from commit_guard.api import trust
from commit_guard.api.commits import outcome_of_commits, require_whole
from commit_guard.api.fix.files import FilePlanner, TreeRewriter, breach
from commit_guard.api.fix.objects import Objects
from commit_guard.api.fix.records import RecordRewriter
from commit_guard.api.fix.redaction import finding_copies
from commit_guard.api.fix.refs import (
    Move,
    base_commits,
    commit_of,
    earliest_of,
    move_refs,
    refs_holding,
    require_none_open_here,
    require_none_open_on,
    resolve,
)
from commit_guard.api.fix.remedies import what_to_do
from commit_guard.api.rewriting import LOCAL_REFS
from commit_guard.api.trust import Path
from commit_guard.checks import run_checks
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import ATTRIBUTION, BASELINE, SECRET, Finding, Outcome
from commit_guard.core.found_values import FoundValues
from commit_guard.core.policy import Policy
from commit_guard.git.repository import Repo, Repository, folder_of
from commit_guard.git.revisions import commits_between, commits_to_push
from commit_guard.git.run import Git
from commit_guard.git.tags import tag_changes


@dataclass
class Fixed:
    """What `fix` did, or in a dry run would do.

    `cleaned` were in the old commits, and `remaining` is the check of the new ones.
    `reverted_paths` could not be edited, so commits keep their earlier version, or none.
    `unsigned` says why each of these objects lost its signature.
    `stale_refs` are other branches and tags that still hold the old commits, and
    `stale_remote_refs` are the remotes' branches that did when they were last fetched.
    """

    remaining: Outcome
    cleaned: list[Finding] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    new_ids: dict[str, str] = field(default_factory=dict)
    reverted_paths: list[str] = field(default_factory=list)
    signed: list[str] = field(default_factory=list)
    unsigned: dict[str, str] = field(default_factory=dict)
    stale_refs: list[str] = field(default_factory=list)
    stale_remote_refs: list[str] = field(default_factory=list)


def fix_commits(
    repo: Repo = ".",
    refs: Sequence[str] = (),
    *,
    base: str | None = None,
    root: bool = False,
    subjects: Mapping[str, str] | None = None,
    dry_run: bool = False,
    config: Path | None = None,
) -> Fixed:
    """Clean the commits of these branches and tags, or of HEAD, that no remote has.

    With `base`, clean those that it lacks, pushed or not, and with `root`, all of them.
    `subjects` are new first lines for the messages of some of them.
    Raises GuardError if nothing can be done, and then no ref has moved.
    """
    if base and root:
        raise GuardError("give a base or --root, not both")
    folder = folder_of(repo)
    repository = Repository(Git(folder))
    git, policy = repository.git, trust.for_person(folder, config)
    require_none_open_here(repository)
    tips = {ref: tip for name in refs or ["HEAD"] for ref, tip in resolve(git, name).items()}
    if root:
        commits, scope = commits_between(git, tips.values(), []), ["--root"]
    elif base is not None:
        commits = commits_between(git, tips.values(), base_commits(git, base))
        scope = ["--base", base]
    else:
        commits, scope = commits_to_push(git, tips.values()), []
    require_whole(repository, commits)
    new_subjects = _subjects_by_commit(git, subjects or {}, commits)
    with closing(Objects(repository, dry_run=dry_run)) as objects:
        fixed, held = _rewrite(objects, commits, tips, new_subjects, policy)
    current = git.ask("symbolic-ref", "-q", "HEAD") or "HEAD"
    for finding in fixed.remaining.reported():
        places = held.get(breach(finding), {})
        finding.remedy = what_to_do(finding, places, current, scope, refs)
    if fixed.moves:
        earliest = earliest_of(git, [commit for commit in commits if commit in fixed.new_ids])
        require_none_open_on(repository, earliest)
        holders = [ref for ref in refs_holding(git, earliest) if ref not in tips]
        fixed.stale_refs = [ref for ref in holders if ref.startswith(LOCAL_REFS)]
        fixed.stale_remote_refs = [ref for ref in holders if ref.startswith("refs/remotes/")]
        if not dry_run:
            move_refs(git, fixed.moves)
    return fixed


def _subjects_by_commit(
    git: Git, subjects: Mapping[str, str], commits: Sequence[str]
) -> dict[str, str]:
    by_commit = {}
    for name, subject in subjects.items():
        commit = commit_of(git, name)
        if commit is None or commit not in commits:
            raise GuardError(f"'{name}' is not among the commits to be cleaned")
        by_commit[commit] = subject
    return by_commit


def _rewrite(
    objects: Objects,
    commits: list[str],
    tips: Mapping[str, str],
    subjects: Mapping[str, str],
    policy: Policy,
) -> tuple[Fixed, dict[str, dict[str, list[str]]]]:
    """Write the new objects. Also returns where each ref still holds each breach."""
    git = objects.git
    with FoundValues() as values:
        before = _Check(git, commits, tips.values(), policy)
    with_copies = finding_copies(policy, values.values(), before.identities())
    before.add_copies(with_copies)
    findings = before.to_clean()
    if not (findings or subjects):
        return Fixed(before.outcome), {}

    findings += before.exempt_copies()
    changed = {finding.commit for finding in findings} | subjects.keys()
    affected = list(dropwhile(lambda commit: commit not in changed, commits))
    findings += before.baselined_in(affected)
    # A tag may name a blob or a tree, which is in no commit's history.
    last_commits = {ref: commit for ref, tip in tips.items() if (commit := commit_of(git, tip))}
    files = FilePlanner(objects, with_copies, findings).plan(affected, last_commits)
    trees = TreeRewriter(objects, files.replacements)
    records = RecordRewriter(objects, trees, with_copies)
    by_commit = defaultdict(list)
    for finding in findings:
        # A message may be all that shows a value to be a secret, so it waits for the next run.
        if breach(finding) not in files.held:
            by_commit[finding.commit].append(finding)
    for commit in affected:
        records.rewrite_commit(commit, by_commit[commit], subjects.get(commit, ""))
    for tag, in_tag in before.in_tags.items():
        records.rewrite_tag(tag, in_tag)

    new_ids = records.new_ids
    new_commits = [new_ids.get(commit, commit) for commit in commits]
    new_tips = [new_ids.get(tip, tip) for tip in tips.values()]
    after = _Check(git, new_commits, new_tips, policy)
    after.add_copies(with_copies)
    fixed = Fixed(
        remaining=after.outcome,
        cleaned=_gone(findings, after.outcome.everything(), new_ids),
        moves=[Move(ref, tip, new_ids[tip]) for ref, tip in tips.items() if tip in new_ids],
        new_ids=new_ids,
        reverted_paths=sorted(files.reverted_paths),
        signed=records.signed,
        unsigned=records.unsigned,
    )
    return fixed, files.held


class _Check:
    """The outcome of some commits and tags, and the findings of each annotated tag by its id."""

    def __init__(self, git: Git, commits: list[str], tips: Iterable[str], policy: Policy) -> None:
        self._policy = policy
        self._check_again = partial(_Check, git, commits, tips)
        self.outcome = outcome_of_commits(
            git, commits, policy, is_local_work=True, use_workers=False
        )
        self.in_tags: dict[str, list[Finding]] = {}
        for tip in tips:
            if changes := list(tag_changes(git, [tip])):
                of_tag = run_checks(changes, policy)
                self.in_tags[tip] = of_tag.reported()
                self.outcome.add(of_tag)

    def add_copies(self, with_copies: Policy) -> None:
        """Check again under a policy that knows the values, and take what is in new places."""
        if with_copies is self._policy:
            return
        other = self._check_again(with_copies)
        seen = {(it.commit, it.place, breach(it)) for it in self.outcome.everything()}
        for ours, theirs in zip(self.outcome.lists(), other.outcome.lists(), strict=True):
            ours += [it for it in theirs if (it.commit, it.place, breach(it)) not in seen]
        for tag, findings in other.in_tags.items():
            self.in_tags[tag] += findings

    def to_clean(self) -> list[Finding]:
        """A warning of a file's size or name is no reason to take that file out."""
        warnings = [it for it in self.outcome.warnings if it.identity or it.kind == ATTRIBUTION]
        return self.outcome.findings + warnings

    def identities(self) -> set[str | None]:
        return {finding.identity for finding in self.to_clean() if finding.kind == SECRET}

    def exempt_copies(self) -> list[Finding]:
        identities = self.identities() - {None}
        return [finding for finding in self.outcome.allowed if finding.identity in identities]

    def baselined_in(self, commits: Iterable[str]) -> list[Finding]:
        """The old credit in these commits. Under a new id, the baseline would not cover it."""
        among = set(commits)
        return [
            finding
            for finding in self.outcome.allowed
            if finding.kind == ATTRIBUTION and finding.allowed_by == BASELINE
            if finding.commit in among
        ]


def _gone(before: list[Finding], after: list[Finding], new_ids: Mapping[str, str]) -> list[Finding]:
    old_ids: dict[str | None, str] = {new: old for old, new in new_ids.items()}
    left = {(old_ids.get(it.commit, it.commit), it.rule, it.path, breach(it)) for it in after}
    return [it for it in before if (it.commit, it.rule, it.path, breach(it)) not in left]
