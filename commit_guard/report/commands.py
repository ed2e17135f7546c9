"""How the reader of a report can run us."""

import os
import sys
from functools import cache

NAME = "commit-guard"


@cache
def our_command() -> str:
    """The plain name if it is on the reader's PATH, and otherwise this Python and our module."""
    if os.environ.get("CI"):  # the reader is on another machine
        return NAME
    import shlex
    import shutil

    folders = os.get_exec_path()
    if os.environ.get("PRE_COMMIT") and os.environ.get("VIRTUAL_ENV") == sys.prefix:
        folders = folders[1:]  # the framework has put the hook's own environment first
    if shutil.which(NAME, path=os.pathsep.join(folders)):
        return NAME
    command = f"{shlex.quote(sys.executable.replace(os.sep, '/'))} -P -m commit_guard"
    # The plugin runs us from folders that no Python knows of.
    ours = os.path.abspath(__file__).rpartition(f"{os.sep}commit_guard{os.sep}")[0]
    if sys.flags.no_site and ours in sys.path:
        search_path = os.pathsep.join(sys.path[sys.path.index(ours) :])
        return f"PYTHONPATH={shlex.quote(search_path)} {command}"
    return command
