"""What a command line is expected to record or publish."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

    from commit_guard.core.change import Change
    from commit_guard.core.finding import Outcome
    from commit_guard.core.policy import Policy
    from commit_guard.git.repository import Repository, Revision

COMMIT, PUSH, TAG, NOTE = "commit", "push", "tag", "note"
PULL_REQUEST, RELEASE = "pull request", "release"
# These become no part of any commit, so only a secret counts in them.
COMMENT, ISSUE, GIST, ASSET = UNCOMMITTED_TEXTS = ("comment", "issue", "gist", "release asset")
FORGE_TEXTS = (PULL_REQUEST, RELEASE, *UNCOMMITTED_TEXTS)


class Prediction:
    """`changes` can be called again for a fresh stream, as long as the scratch folder lasts."""

    def __init__(
        self, action: str, repository: Repository | None, changes: Callable[[], Iterable[Change]]
    ) -> None:
        self.action = action
        self.repository = repository
        self.changes = changes
        # Where the work tree is, or will be.
        self.top = repository.top if repository else None
        # For a commit: each file's status letter, the commits that it merges, and its own files.
        self.files: dict[str, str] = {}
        self.merged: list[str] = []
        self.tree: Callable[[], Revision] | None = None
        # For a push: the existing commits that `changes` stands for, and the gate's check of it.
        self.commits: list[str] = []
        self.check: Callable[[Policy], Outcome] | None = None
        # Why the content may turn out otherwise.
        self.guess: str | None = None
        # Whether the message is sure even so.
        self.is_message_known = True
        # Whether a part of its message comes from a program that is not followed.
        self.has_unknown_text = False
        # How the command skips git's hooks, and the hooks that it thereby skips.
        self.skips: tuple[str, list[str]] | None = None
        # Whether git's hooks will see it, with the same config and variables as we do.
        self.runs_as_seen = True
        # Whether git's prepare-commit-msg hook runs for it, where the gate applies `on_credit`.
        self.prepares_message = False
        self.is_new_repository = False
