"""Finding bash, which on Windows comes with git."""

import os
import shutil
from pathlib import Path


def find_bash() -> str | None:
    """Git for Windows leaves its bash off PATH, and a `bash` that is on it may be WSL's."""
    if os.name != "nt":
        return shutil.which("bash")
    git = shutil.which("git")
    # git.exe is in cmd, in bin or in mingw64/bin.
    beside_git = [top / "bin/bash.exe" for top in Path(git).parents[1:3]] if git else []
    candidates = [os.environ.get("CLAUDE_CODE_GIT_BASH_PATH", ""), *map(str, beside_git)]
    return next(filter(os.path.isfile, candidates), None)
