"""What this machine and this folder offer to install into."""

import shutil
import subprocess
import sys
from pathlib import Path

from commit_guard.agents import all_agents
from commit_guard.agents.agent import Agent
from commit_guard.core import edits
from commit_guard.core.errors import GuardError
from commit_guard.core.paths import work_tree_around
from commit_guard.core.policy import folder_around
from commit_guard.install.agents.hook_line import PYTHON_ARGUMENTS


def agents_found(scope: str) -> list[Agent]:
    return [agent for agent in all_agents() if scope in agent.files and agent.is_found()]


def in_repository() -> bool:
    return work_tree_around(".") is not None


def require_importable() -> None:
    """Raise unless the hook could start. It ignores PYTHONPATH and the current folder."""
    argv = [sys.executable, *PYTHON_ARGUMENTS, "--version"]
    if subprocess.run(argv, capture_output=True, check=False).returncode:
        raise GuardError(
            f"commit-guard is not installed in {sys.executable}, so its hook could not start."
            " Install it with pip or pipx first."
        )


def keep_out_of_git(path: Path) -> bool:
    """Have this clone ignore a personal file. Says whether that was needed."""
    if not in_repository() or not shutil.which("git"):
        return False
    import git  # fails where there is no git

    top = Path(folder_around(".").top)
    commands, name = git.Git(top), path.relative_to(top).as_posix()
    # Status 1 means "not ignored". Any other failure is a repository that we should leave alone.
    status, _, _ = commands.check_ignore(
        "--no-index", name, with_extended_output=True, with_exceptions=False
    )
    if status != 1:
        return False
    exclude = top / commands.rev_parse("--git-path", "info/exclude")
    before = exclude.read_bytes() if exclude.exists() else b""
    edits.write(exclude, before + f"\n/{name}\n".encode())
    return True
