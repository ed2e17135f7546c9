"""Running the command that the user gave an extra hook, and describing its failure."""

import hashlib
import os
import re
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from commit_guard.checks.secrets import mask_secrets
from commit_guard.core.locks import Lock
from commit_guard.core.paths import state_folder
from commit_guard.git.bash import find_bash
from commit_guard.report.text import inert

LAST_LINES = 30
LINE_CHARACTERS = 300  # 30 such lines fit in what the client passes on
LAST_BYTES = 1 << 18
PLAIN_OUTPUT = {"NO_COLOR": "1", "TERM": "dumb"}


def failure_of(command: str, folder: str, seconds: int, *files: str) -> str | None:
    """What to tell the agent, or None if the command succeeded."""
    # A file is an argument, never part of the script. Being absolute, it is no option either.
    script = command
    if files and not re.search(r"\$\{?[1@]", command):
        script += ' "$@"'
    if failure := _run(script, folder, seconds, files):
        return f"`{mask_secrets(command)[:LINE_CHARACTERS]}` {failure}"
    return None


def failure_of_newest_run(command: str, folder: str, seconds: int) -> str | None:
    """Edits come in bursts. Runs take turns, and of those that wait only the newest is needed."""
    os.makedirs(state_folder(), 0o700, exist_ok=True)
    newest = Path(state_folder(), f".test-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]}")
    this_run = f"{os.getpid():010}"
    newest.write_text(this_run)
    with Lock(f"{newest}.lock", seconds):
        if newest.read_text() != this_run:
            return None
        return failure_of(command, folder, seconds)


def _run(script: str, folder: str, seconds: int, arguments: tuple[str, ...]) -> str | None:
    # If the client ends us, as it does when the user interrupts, the command must end too.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    # A pipe would keep us waiting for any server that the command leaves running.
    with tempfile.TemporaryFile() as output:
        try:
            child = subprocess.Popen(
                [find_bash() or "sh", "-c", script, "commit-guard", *arguments],
                cwd=folder,
                env=os.environ | PLAIN_OUTPUT,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
        except OSError as error:
            return f"could not start: {error.filename}: {error.strerror}"
        if not (ending := _wait_for(child, seconds)):
            return None
        output.seek(max(0, output.seek(0, os.SEEK_END) - LAST_BYTES))
        # Masked first, because a key that has lost its first line is no longer known for one.
        lines = mask_secrets(output.read().decode(errors="replace")).rstrip().splitlines()
    shown = [inert(line.expandtabs())[:LINE_CHARACTERS] for line in lines[-LAST_LINES:]]
    return "\n".join([f"{ending}. Its last lines:" if shown else f"{ending}.", *shown])


def _wait_for(child: subprocess.Popen[bytes], seconds: int) -> str | None:
    try:
        status = child.wait(seconds)
        return f"failed with exit status {status}" if status else None
    except subprocess.TimeoutExpired:
        return f"did not finish in {seconds} seconds"
    finally:
        if child.poll() is None:
            if sys.platform == "win32":
                child.kill()
            else:
                os.killpg(child.pid, signal.SIGKILL)
            child.wait()
