"""Where a repository is, and what its commits hold."""

from __future__ import annotations

import os

from commit_guard.git.run import GitError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TypeAlias

    import git as gitpython

    from commit_guard.git.run import Git

# What the Python API takes as `repo`.
Repo: TypeAlias = "str | os.PathLike[str] | gitpython.Repo"

EMPTY_TREES = {
    "sha1": "4b825dc642cb6eb9a060e54bf8d69288fbee4904",
    "sha256": "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321",
}


def folder_of(repo: Repo) -> str:
    """The folder of a path, or of GitPython's Repo, which is known here without importing it."""
    if isinstance(repo, str | os.PathLike):
        return os.fspath(repo)
    if not hasattr(repo, "working_dir"):
        raise TypeError(f"repo must be a path or a git.Repo, not {type(repo).__name__}")
    return os.fspath(repo.working_dir)


class Repository:
    """The facts that one `git rev-parse` tells. `head` is None before the first commit.

    `top` is the work tree's top folder, and None where there is no work tree.
    """

    def __init__(self, git: Git) -> None:
        self.git = git
        questions = (
            "--absolute-git-dir --git-common-dir --git-path index --git-path objects"
            " --git-path hooks --show-object-format --is-inside-work-tree --show-cdup"
            " --revs-only HEAD^{commit}"
        )
        answers = git.text("rev-parse", *questions.split()).split("\n")
        here = os.path.realpath(git.cwd or ".")
        self.git_dir, self.common_dir, self.index, self.objects, self.hooks = (
            os.path.normpath(os.path.join(here, path)) for path in answers[:5]
        )
        object_format, inside, *rest = answers[5:]
        self.empty_tree = EMPTY_TREES[object_format]
        has_head = rest and len(rest[-1]) == len(self.empty_tree) and rest[-1].isalnum()
        self.head = rest.pop() if has_head else None
        # Outside its work tree, git gives that folder's whole path, or nothing if it has none.
        self.top = os.path.normpath(os.path.join(here, rest[0])) if rest else None
        if inside == "true" and self.top is None:
            raise GitError(f"git did not say where the work tree of {here} starts")

    def state_file(self, name: str) -> bytes | None:
        """A file that git keeps during an operation, such as MERGE_HEAD."""
        try:
            with open(os.path.join(self.git_dir, name), "rb") as file:
                return file.read()
        except FileNotFoundError:
            return None

    def merge_heads(self) -> list[str]:
        return (self.state_file("MERGE_HEAD") or b"").decode().split()


class Revision:
    """The files of a commit or tree, as the source of a policy."""

    def __init__(self, git: Git, revision: str, name: str | None = None) -> None:
        self.git = git
        self.revision = revision
        self.name = name or revision

    def read(self, path: str) -> bytes | None:
        request = f"{self.revision}:{path}\n".encode()
        header, _, content = self.git.run(
            "cat-file", "--batch", "--follow-symlinks", stdin=request
        ).partition(b"\n")
        return content[:-1] if header.split()[1:2] == [b"blob"] else None

    def names(self, folder: str) -> list[str]:
        listing = self.git.text(
            "ls-tree", "-z", "--name-only", "--full-tree", self.revision, f"{folder}/"
        )
        return [path.rpartition("/")[2] for path in listing.split("\0") if path]

    def label(self, path: str) -> str:
        return f"{path} (in {self.name})"

    def work_tree(self) -> str:
        return self.git.ask("rev-parse", "--show-toplevel") or self.git.cwd or "."
