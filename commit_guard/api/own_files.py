"""Writing, removing and standing in for the files below `.commit-guard/`."""

from copy import copy
from pathlib import Path

from commit_guard.core import edits
from commit_guard.core.errors import GuardError
from commit_guard.core.policy import Folder, Policy
from commit_guard.git.run import Git

SUBMODULE_MODE = "160000"


def store(top: str, contents: dict[str, str | None]) -> bool:
    """Write each file, or for None remove it. Returns whether that was staged in a repository."""
    for path in contents:
        if (Path(top) / path).resolve() != Path(top).resolve() / path:
            raise GuardError(f"{path} is behind a symbolic link. Make it a plain folder and file.")
    for path, text in contents.items():
        if text is None:
            (Path(top) / path).unlink()
        else:
            edits.write(Path(top) / path, text.encode(errors="replace"))
    if not (Path(top) / ".git").exists():
        return False
    # A file that is ignored, or outside a sparse checkout, would count for nothing in CI.
    names = "".join(f"{path}\0" for path in contents).encode()
    Git(top).run("update-index", "--add", "--remove", "-z", "--stdin", stdin=names)
    return True


def stored(top: str, path: str) -> bytes:
    """A file's content on disk, or else in the index, if a sparse checkout leaves it out."""
    content = Folder(top).read(path)
    if content is None and (Git(top).ask("ls-files", "-t", "--", path) or "").startswith("S"):
        return Git(top).run("cat-file", "blob", f":{path}")
    return content or b""


def staged_ids(git: Git, *pathspecs: str) -> dict[str, str]:
    """The id of each file in the index, by its path."""
    ids = {}
    for entry in git.text("ls-files", "-z", "--stage", "--", *pathspecs).split("\0")[:-1]:
        details, _, path = entry.partition("\t")
        mode, name, _ = details.split()
        if mode != SUBMODULE_MODE:
            ids[path] = name
    return ids


def with_contents(policy: Policy, contents: dict[str, bytes]) -> Policy:
    """A copy of the policy that reads these contents in place of its repository's files."""
    changed = copy(policy)
    changed.replaced_files = contents
    changed.machine = policy.machine and with_contents(policy.machine, contents)
    return changed
