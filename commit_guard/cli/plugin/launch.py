"""The plugin's entry point, which hooks/launch.sh and hooks/launch.ps1 call."""

import os
import sys

from commit_guard.cli import run
from commit_guard.cli.plugin import Folders


def main(root: str, data: str, job: str, *arguments: str) -> None:
    """Do a job: "prepare", "install", "guard", or "command" with a command line's arguments."""
    folders = Folders(root, data)
    if job == "guard" and folders.is_ready():
        sys.path.append(folders.libraries)
        os._exit(run(["hook", "claude"]))
    from commit_guard.cli.plugin.jobs import run_job

    status = run_job(folders, job)
    if job == "command" and not status:
        status = run(list(arguments))
    sys.exit(status)
