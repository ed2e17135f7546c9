"""Telling what was just made here from what history already held.

The gate's script has done the cheap part of this. The rest is asked only once there is a finding.
"""

import os
import re
import time
from collections.abc import Iterable

from commit_guard.gate.installed import read_file
from commit_guard.git.repository import Repository
from commit_guard.git.revisions import as_lines, commits_between

# From reading the clock to writing the object, signing may wait for a passphrase.
SECONDS_TO_WRITE = 60
SECONDS_BETWEEN_FETCHED_REFS = 5
REPLAYING_STEPS = ("pick", "reword", "edit", "squash", "fixup", "merge")
REPLAYING_WORDS = (*REPLAYING_STEPS, *(step[0] for step in REPLAYING_STEPS))
# Where the script lists the picks that it leaves for the end of a rebase.
PICKS_FILE = "rebase-merge/commit-guard-picks"
# Everything that counts as history. A stash does not.
REFS = ("--exclude=refs/stash", "--all")


class History:
    """What a repository held before git's `command`. The age of `script` is the gate's age."""

    def __init__(self, repository: Repository, script: str, command: str) -> None:
        self.repository = repository
        self.git = repository.git
        self.since = os.path.getmtime(script)
        self.command = command

    def made_here(self, objects: Iterable[str]) -> set[str]:
        """Those of these commits and tags that are neither older than the gate nor fetched."""
        if not self.command and self._is_receiving_a_push():
            return set()
        user = self.git.ask("var", "GIT_COMMITTER_IDENT") or ""
        return {name for name in objects if self._is_made_here(name, user)}

    def _is_made_here(self, name: str, user: str) -> bool:
        path = os.path.join(self.repository.objects, name[:2], name[2:])
        if not os.path.exists(path) or (written := os.path.getmtime(path)) < self.since:
            return False
        content = self.git.text("cat-file", "-p", name).partition("\n\n")[0]
        maker = re.search(r"(?m)^(?:committer|tagger) .*(<.*>) (\d+)", content)
        if not maker:
            return True
        address, dated = maker[1], int(maker[2])
        if not self.command and self._is_being_fetched(dated, written):
            return False
        return address in user or written - dated < SECONDS_TO_WRITE

    def _is_being_fetched(self, dated: int, written: float) -> bool:
        """Whether a fetch wrote the object. It empties FETCH_HEAD first, and fills it last."""
        path = os.path.join(self.repository.git_dir, "FETCH_HEAD")
        if not os.path.isfile(path):
            return False
        changed = os.path.getmtime(path)
        if not os.path.getsize(path):
            return dated <= changed <= written
        return written < changed and time.time() - changed < SECONDS_BETWEEN_FETCHED_REFS

    def _is_receiving_a_push(self) -> bool:
        """Whether git runs inside the git folder of a work tree, as it does only for a push."""
        is_inside = os.environ.get("GIT_DIR") == "."
        return is_inside and self.git.ask("config", "--type=bool", "core.bare") == "false"

    def is_in(self, state: str) -> bool:
        return os.path.exists(os.path.join(self.repository.git_dir, state))

    def is_rebasing(self) -> bool:
        return self.is_in("rebase-merge") or self.is_in("rebase-apply/rebasing")

    def unchecked_picks(self) -> set[str]:
        return set(self._state_text(PICKS_FILE).split())

    def replayed(self) -> list[str]:
        """The commits that a rebase or cherry-pick has come to so far, if history held them."""
        names = ["CHERRY_PICK_HEAD", *self._rebase_steps()]
        commits = [commit for commit, _ in self._stamps(names, "--no-walk")]
        unknown = commits_between(self.git, commits, self._fetched(), "--all", "--reflog")
        never_checked = self.made_here(unknown)
        return [commit for commit in commits if commit not in never_checked]

    def twins(self, commits: list[str]) -> list[str]:
        """The commits on any ref that have the author and author's date of one of these.

        Every tool that rewrites or copies commits keeps both, whichever ref gets the result.
        """
        ours = {stamp for _, stamp in self._stamps(commits, "--no-walk")}
        if not ours:
            return []
        earliest = min(int(stamp.partition(" ")[0] or 0) for stamp in ours)
        others = self._stamps([f"^{name}" for name in commits], f"--max-age={earliest}", *REFS)
        return [commit for commit, stamp in others if stamp in ours]

    def _stamps(self, revisions: list[str], *options: str) -> list[tuple[str, str]]:
        """Each listed commit, with its author's date and address."""
        arguments = ("--ignore-missing", "--format=%at %ae", "--stdin", *options, "--")
        lines = self.git.text("rev-list", *arguments, stdin=as_lines(revisions)).split("\n")
        names = (line.removeprefix("commit ") for line in lines[::2])
        return list(zip(names, lines[1::2], strict=False))

    def _rebase_steps(self) -> list[str]:
        names = self._state_text("rebase-apply/original-commit").split()
        for line in self._state_text("rebase-merge/done").split("\n"):
            words = [word for word in line.split() if not word.startswith("-")]
            if len(words) > 1 and words[0] in REPLAYING_WORDS:
                names.append(words[1])
        return names

    def _fetched(self) -> list[str]:
        return [line.partition("\t")[0] for line in self._state_text("FETCH_HEAD").splitlines()]

    def _state_text(self, name: str) -> str:
        return os.fsdecode(read_file(os.path.join(self.repository.git_dir, name)))
