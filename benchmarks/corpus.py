"""A folder of real repositories: which of them are set aside, and the labels of their values."""

from __future__ import annotations

import json
import os
import shlex
import subprocess
import tempfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

LABEL_LENGTH = 8  # the start of a fingerprint
# Committed copies of other people's packages, which say nothing about a project's own code.
INSTALLED = ("node_modules", "site-packages", "vendor", ".next")

Finding = dict[str, Any]


def repositories(folder: Path, part: str) -> list[Path]:
    """The clones in the folder that repositories.txt lists under `part`."""
    parts = _sections("repositories.txt")
    clones = sorted(folder.iterdir())
    listed = [clone for clone in clones if parts.get(clone.name.replace("+", "/")) == part]
    if not listed:
        raise SystemExit(f"{folder} holds no clone that repositories.txt lists under [{part}].")
    return listed


def listed_commit(repository: Path) -> str:
    words = Path(__file__).with_name("repositories.txt").read_text(encoding="ascii").split()
    return words[words.index(repository.name.replace("+", "/")) + 1]


def is_installed(path: str) -> bool:
    return any(folder in INSTALLED for folder in path.split("/"))


def labels() -> dict[str, str]:
    return _sections("credentials.txt")


def _sections(file_name: str) -> dict[str, str]:
    """The section in which each word of the file stands."""
    sections, section = {}, ""
    for line in Path(__file__).with_name(file_name).read_text(encoding="ascii").splitlines():
        if line.startswith("["):
            section = line.strip("[]")
        elif not line.startswith("#"):
            sections |= dict.fromkeys(line.split(), section)
    return sections


def git(folder: Path, *words: str) -> bytes:
    offline = os.environ | {"GIT_LFS_SKIP_SMUDGE": "1"}
    command = ["git", *words]
    return subprocess.run(command, cwd=folder, env=offline, check=True, capture_output=True).stdout


@contextmanager
def scratch_clone(repository: Path, *revisions: str) -> Iterator[Path]:
    """A clone with no files checked out. Large files that its source lacks are empty in it."""
    with tempfile.TemporaryDirectory() as scratch:
        clone = Path(scratch, repository.name)
        git(Path(scratch), "clone", "--shared", "-n", str(repository.resolve()), str(clone))
        for line in git(clone, "rev-list", "--objects", "--missing=print", *revisions).split(b"\n"):
            if line.startswith(b"?"):
                stand_in = clone / ".git/objects" / line[1:3].decode() / line[3:].decode()
                stand_in.parent.mkdir(exist_ok=True)
                stand_in.write_bytes(zlib.compress(b"blob 0\0"))
        yield clone


@contextmanager
def checked_out(repository: Path) -> Iterator[Path]:
    """A scratch clone at the listed commit, with all files but the installed packages."""
    commit = listed_commit(repository)
    with scratch_clone(repository, commit) as clone:
        left_out = [f"!**/{folder}/**" for folder in INSTALLED]
        git(clone, "sparse-checkout", "set", "--no-cone", "/**", *left_out)
        git(clone, "checkout", "--force", "--detach", commit)
        yield clone


def run_scanner(command: list[str], folder: Path, home: Path) -> subprocess.CompletedProcess[bytes]:
    """With an emptied environment, so that neither settings nor known values change a result."""
    environment = {"PATH": os.environ["PATH"], "HOME": str(home)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True)


def secrets_found(command: list[str], folder: Path) -> list[Finding]:
    """What a commit-guard command reports."""
    done = run_scanner([*command, "--format", "json"], folder, folder.parent)
    if done.returncode not in (0, 1):
        raise SystemExit(f"{shlex.join(command)} failed in {folder}: {done.stderr.decode()}")
    findings = json.loads(done.stdout)["findings"]
    secrets = [found for found in findings if found["kind"] == "secret"]
    return [found for found in secrets if not is_installed(found.get("path") or "")]
