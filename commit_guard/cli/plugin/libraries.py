"""Installing the plugin's dependencies, once, into its data folder."""

import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from commit_guard.cli.plugin import Folders
from commit_guard.core.errors import describe
from commit_guard.core.locks import Lock
from commit_guard.core.requirements import requirements

# A first commit waits this long for the libraries before it is refused.
WAIT_SECONDS = 20
INSTALL_SECONDS = 900
LAUNCH = (
    "import sys; sys.path.append(sys.argv[1]);"
    " from commit_guard.cli.plugin.launch import main; main(*sys.argv[1:])"
)


def start_installing(folders: Folders) -> subprocess.Popen[bytes]:
    """Install the libraries in a process that the client neither waits for nor ends."""
    os.makedirs(folders.data, exist_ok=True)
    return subprocess.Popen(
        [sys.executable, "-I", "-c", LAUNCH, folders.root, folders.data, "install"],
        cwd=folders.data,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )


def why_missing(folders: Folders) -> str | None:
    """Try to get the libraries now. None if that worked."""
    try:
        start_installing(folders).wait(WAIT_SECONDS)
    except subprocess.TimeoutExpired:
        return "The commit-guard plugin is still setting itself up. Wait a minute, and try again."
    except OSError as error:
        return f"The commit-guard plugin could not set itself up: {describe(error)}. Tell the user."
    if folders.is_ready():
        return None
    return (
        "The commit-guard plugin could not set itself up."
        " It needs pip, venv or uv, and the network once, to install its dependencies."
        f" Ask the user to read {Path(folders.log)}. The next command tries again."
    )


def install(folders: Folders) -> None:
    with Lock(os.path.join(folders.data, ".lock"), INSTALL_SECONDS) as held:
        if not held or folders.is_ready():
            return
        project = Path(folders.project_file).read_bytes()
        wanted, receipt = requirements(project), Path(folders.receipt)
        if receipt.exists() and requirements(receipt.read_bytes()) == wanted:
            receipt.write_bytes(project)  # an update that needs nothing new
            return
        with (
            open(folders.log, "wb") as log,
            tempfile.TemporaryDirectory(dir=folders.data) as scratch,
        ):
            draft = Path(scratch, "lib")
            for steps in _ways_to_install(scratch, ["--target", str(draft), *wanted]):
                shutil.rmtree(draft, ignore_errors=True)
                if all(_succeeds(step, log.fileno()) for step in steps):
                    (draft / receipt.name).write_bytes(project)
                    shutil.rmtree(folders.libraries, ignore_errors=True)
                    draft.rename(folders.libraries)
                    return


def _ways_to_install(scratch: str, arguments: list[str]) -> Iterator[list[list[str]]]:
    """The commands for each way to install, since some Pythons lack pip or venv."""
    pip = ["-I", "-m", "pip", "install", "--disable-pip-version-check", "--no-input", *arguments]
    has_pip = [sys.executable, "-I", "-c", "import pip"]
    if subprocess.run(has_pip, check=False).returncode == 0:
        yield [[sys.executable, *pip]]
    else:
        python = os.path.join(scratch, "Scripts" if os.name == "nt" else "bin", "python")
        yield [[sys.executable, "-I", "-m", "venv", scratch], [python, *pip]]
    if uv := shutil.which("uv"):
        yield [[uv, "pip", "install", "--compile-bytecode", "--python", sys.executable, *arguments]]


def _succeeds(argv: list[str], log: int) -> bool:
    # These two settings of the user's would each make pip refuse --target.
    env = os.environ | {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_USER": "0"}
    done = subprocess.run(
        argv, env=env, stdout=log, stderr=log, timeout=INSTALL_SECONDS, check=False
    )
    return done.returncode == 0
