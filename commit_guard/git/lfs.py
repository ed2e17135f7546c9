"""Finding the content that a Git LFS pointer stands for. Nothing is downloaded."""

import os
import re

from commit_guard.git.run import Git

# Git LFS writes one space or line break at each gap, but an editor may have changed them.
POINTER = re.compile(
    rb"\s*version \S+\s+(?:ext-\d-\S+ sha256:\w+\s+)*oid sha256:([0-9a-f]{64})\s+size (\d{1,19})\s*"
)
ABSENT = "Git LFS stores its content, and this clone does not have it"


class LfsStore:
    def __init__(self, git: Git) -> None:
        git_dir = git.ask("rev-parse", "--git-common-dir")
        # The agent hook adds a scratch store to the repository's own, so every value counts.
        configured = git.ask("config", "-z", "--get-all", "lfs.storage") or ""
        self._folders = [
            os.path.join(git.cwd or ".", git_dir, storage, "objects")
            for storage in (*configured.split("\0"), "lfs")
            if git_dir and storage
        ]

    def find(self, pointer: bytes) -> tuple[str | None, str | None]:
        """The file that holds the content, or else why there is none. Neither, for other text."""
        match = POINTER.fullmatch(pointer)
        if not match or not int(match[2]):
            return None, None
        name, size = match[1].decode(), int(match[2])
        for folder in self._folders:
            location = os.path.join(folder, name[:2], name[2:4], name)
            if os.path.isfile(location) and os.path.getsize(location) == size:
                return location, None
        return None, ABSENT
