"""The policy that judges a branch. It is the base's, so that the branch cannot loosen it."""

import os
from copy import copy
from pathlib import PurePosixPath

from commit_guard.api import trust
from commit_guard.api.allow_list import read_entry
from commit_guard.checks import run_checks
from commit_guard.ci.clone import Clone
from commit_guard.ci.scope import Scope
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import ALLOW_COMMENT, Finding, Outcome
from commit_guard.core.paths import is_within
from commit_guard.core.policy import ALLOW_FOLDER, Policy, apply_file, load_policy, on_disk
from commit_guard.git.repository import Revision
from commit_guard.git.revisions import as_lines
from commit_guard.git.run import Git


class BaseFiles(Revision):
    """The base's files. Its allow list also has the `new_entries` that a branch may bring."""

    new_entries: frozenset[str] = frozenset()

    def add_entries_of(self, commits: list[str]) -> None:
        entries = {
            name for each in commits for name in Revision(self.git, each).names(ALLOW_FOLDER)
        }
        self.new_entries |= entries.difference(self.names(ALLOW_FOLDER))

    def names(self, folder: str) -> list[str]:
        return [*super().names(folder), *(self.new_entries if folder == ALLOW_FOLDER else ())]


def require_usable_policy(git: Git, commit: str, name: str) -> None:
    """Raise if the commit's policy is broken. Only the checks know the names in [levels]."""
    run_checks([], trust.in_commit(git, commit, name))


class BasePolicy:
    def __init__(
        self, clone: Clone, scope: Scope, config: str | None, required: str | None
    ) -> None:
        self._git = clone.git
        self._scope = scope
        self._tracked_config = self._path_if_tracked(config, clone.repository.top)
        self._tracked_required = self._path_if_tracked(required, clone.repository.top)
        files = BaseFiles(self._git, scope.trusted, "the base") if scope.trusted else None
        self.policy = self._load(files, config, required)
        if files and scope.head and self.policy.allow["from_pull_requests"]:
            files.add_entries_of([scope.head])
        self._new_entries = files.new_entries if files else frozenset()

    def entries_to_review(self, outcome: Outcome) -> list[Finding]:
        """The branch's own allow entries, each at the value that it allows or at its file."""
        branch = Policy(Revision(self._git, self._scope.head or "HEAD"))
        listed = []
        for name in sorted(self._new_entries):
            reason = read_entry(branch, name).reason or "none is given"
            remedy = f"This branch allows the value {name}. Its reason: {reason}"
            uses = [copy(finding) for finding in outcome.allowed if finding.fingerprint == name]
            for entry in uses or [Finding(ALLOW_COMMENT, "", path=f"{ALLOW_FOLDER}/{name}")]:
                entry.kind, entry.rule, entry.remedy = ALLOW_COMMENT, "allow-entry", remedy
                entry.fingerprint = entry.identity = entry.allowed_by = None
                listed.append(entry)
        return listed

    def notes(self) -> list[str]:
        """Notes on a change to the policy, which reviewers should see: it judges later branches."""
        scope = self._scope
        if not (scope.head and scope.trusted and scope.commits):
            return []
        options = ("--stdin", "--root", "-r", "-c", "-z", "--name-only", "--no-commit-id")
        listing = self._git.text("diff-tree", *options, stdin=as_lines(scope.commits))
        changed = set(listing.split("\0"))
        changed -= {f"{ALLOW_FOLDER}/{name}" for name in self._new_entries}
        named_files = {self._tracked_config, self._tracked_required}
        if changed.isdisjoint(named_files) and not any(map(self.policy.depends_on, changed)):
            return []
        notes = ["These commits change the policy or what it allows. That counts once merged."]
        try:
            require_usable_policy(self._git, scope.head, "these commits")
        except GuardError as error:
            notes.append(f"Fix it before merging, or every later check will fail: {error}")
        return notes

    def _load(self, files: BaseFiles | None, config: str | None, required: str | None) -> Policy:
        place = on_disk(required) if required else None
        if self._tracked_required:
            if not files:
                raise GuardError(f"{required} must come from a base, and there is none")
            place = (files, self._tracked_required)
        policy = load_policy(files, None if self._tracked_config else config, place)
        if files and self._tracked_config:
            apply_file(policy, files, self._tracked_config)
        return policy

    def _path_if_tracked(self, config: str | None, top: str | None) -> str | None:
        """The path in the repository of a named policy file that a branch could have written."""
        if not (config and top and is_within(os.path.abspath(config), top)):
            return None
        path = PurePosixPath(os.path.relpath(config, top).replace(os.sep, "/"))
        # A folder on the way may be a link that the branch made.
        steps = [str(step) for step in (path, *path.parents[:-1])]
        revisions = filter(None, ("HEAD", self._scope.trusted))
        names = as_lines(f"{revision}:{step}" for revision in revisions for step in steps)
        kinds = self._git.text("cat-file", "--batch-check=%(objecttype)", stdin=names)
        return str(path) if "blob" in kinds.split("\n") else None
