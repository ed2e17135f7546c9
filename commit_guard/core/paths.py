"""Where our own files are, and comparing paths as the file system does."""

from __future__ import annotations

import os


def config_home() -> str:
    return _xdg_folder("XDG_CONFIG_HOME", "~/.config")


def config_folder() -> str:
    return os.path.join(config_home(), "commit-guard")


def state_folder() -> str:
    return os.path.join(_xdg_folder("XDG_STATE_HOME", "~/.local/state"), "commit-guard")


def data_folder() -> str:
    return os.path.join(_xdg_folder("XDG_DATA_HOME", "~/.local/share"), "commit-guard")


def machine_folder() -> str:
    """The folder of the machine's policy, in which only an administrator can write."""
    if os.name == "nt":
        return os.path.join(os.environ.get("PROGRAMDATA", r"C:\ProgramData"), "commit-guard")
    return "/etc/commit-guard"


def _xdg_folder(variable: str, default: str) -> str:
    """A relative value is invalid, and would let the current folder supply the files."""
    folder = os.environ.get(variable, "")
    return folder if os.path.isabs(folder) else os.path.expanduser(default)


def folded_names(path: str) -> list[str]:
    """The names in a path, as the most forgiving file system would match them."""
    names = path.casefold().replace("\\", "/").removesuffix("::$data").split("/")
    return [name.rstrip(". ") or name for name in names if name]


def is_within(path: str, folder: str) -> bool:
    """Whether `path` is `folder` or below it, on any file system: letter case does not count."""
    start = folded_names(folder)
    return folded_names(path)[: len(start)] == start


def from_git_bash(path: str) -> str:
    """On Windows, what Git Bash's `/c/work` and `/tmp/x` stand for. Elsewhere, the path itself."""
    if os.name != "nt" or not path.startswith("/"):
        return path
    first, _, rest = path.removeprefix("/cygdrive")[1:].partition("/")
    if len(first) == 1 and first.isalpha():
        return f"{first.upper()}:/{rest}"
    if first == "tmp" and (temporary := os.environ.get("TEMP")):
        return os.path.join(temporary, rest)
    return path


def relative_path(path: str, start: str) -> str:
    """With forward slashes. A path on another drive stays whole."""
    try:
        path = os.path.relpath(path, start)
    except ValueError:
        path = os.path.abspath(path)
    return path.replace(os.sep, "/")


def work_tree_around(start: str) -> str | None:
    """The top of the work tree that holds `start`. Needs no git."""
    folder = os.path.abspath(start)
    while not os.path.lexists(os.path.join(folder, ".git")):
        folder, below = os.path.dirname(folder), folder
        if folder == below:
            return None
    return folder


def main_work_tree(top: str) -> str:
    """The work tree that a linked one was made from, or else `top`. Needs no git."""
    try:
        with open(os.path.join(top, ".git"), "rb") as link:
            git_dir = os.path.join(top, os.fsdecode(link.read().removeprefix(b"gitdir:").strip()))
        with open(os.path.join(git_dir, "commondir"), "rb") as link:
            common_dir = os.path.join(git_dir, os.fsdecode(link.read().strip()))
    except OSError:
        return top
    folder, name = os.path.split(os.path.normpath(common_dir))
    return folder if name == ".git" else top


def leaves_folder(path: str) -> bool:
    """Whether a path that is written in a policy could lead out of the folder that it starts in."""
    path = path.replace("\\", "/")
    has_drive = path[1:2] == ":"
    return has_drive or path.startswith(("/", "~")) or ".." in path.split("/")
