"""Repositories to measure on, built from this Python's standard library in a scratch home."""

from __future__ import annotations

import hashlib
import lzma
import os
import random
import subprocess
import sysconfig
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import cycle
from pathlib import Path

LEFT_OUT = {"site-packages", "test", "tests", "idle_test"}
USUAL_FILES = ("shlex.py", "queue.py", "glob.py")
KEYWORDS = b"password secret token api_key ghp_ AKIA sk- "
GIT_CONFIG = "[user]\nname = Dev\nemail = dev@example.org\n[gc]\nauto = 0\n"


def token_line() -> bytes:
    return b"\nGITHUB_TOKEN=ghp_" + random.Random(0).randbytes(18).hex().encode() + b"\n"


@cache
def sources() -> dict[str, bytes]:
    root = Path(sysconfig.get_path("stdlib"))
    paths = (path.relative_to(root) for path in sorted(root.rglob("*.py")))
    return {str(p): (root / p).read_bytes() for p in paths if LEFT_OUT.isdisjoint(p.parts)}


def copies(size: int) -> Iterator[tuple[str, bytes]]:
    """Source files up to `size` bytes in all, no two alike."""
    for number, (path, content) in enumerate(cycle(sources().items())):
        if size <= 0:
            return
        size -= len(content)
        yield f"{number // 500}/{path}", b"# %d\n" % number + content


class Bench:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.env = {"PATH": os.environ["PATH"], "HOME": str(home), "GIT_CONFIG_NOSYSTEM": "1"}
        (home / ".gitconfig").write_text(GIT_CONFIG)

    def run(self, script: str, folder: Path) -> None:
        subprocess.run(
            script, shell=True, cwd=folder, env=self.env, check=True, capture_output=True
        )

    def repository(self, name: str) -> Path:
        self.run(f"git init -q {name} && git -C {name} commit --allow-empty -m Start", self.home)
        return self.home / name

    def staged(self, name: str, files: Iterable[tuple[str, bytes]]) -> Path:
        """A path that comes again is appended to."""
        folder = self.repository(name)
        for path, content in files:
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with (folder / path).open("ab") as file:
                file.write(content)
        self.run("git add -A", folder)
        return folder

    def usual(self, name: str) -> Path:
        return self.staged(name, [(path, sources()[path]) for path in USUAL_FILES])

    def many_files(self, name: str, count: int) -> Path:
        return self.staged(name, ((f"{n // 100}/{n}.txt", b"%d\n" % n) for n in range(count)))

    def lfs_file(self, name: str, size: int) -> Path:
        """Random bytes, as a video or a model has, stored as Git LFS stores them."""
        content = random.Random(0).randbytes(size) + b"\0" + token_line()
        oid = hashlib.sha256(content).hexdigest()
        pointer = f"version https://git-lfs.github.com/spec/v1\noid sha256:{oid}\n"
        folder = self.staged(name, [("video", f"{pointer}size {len(content)}\n".encode())])
        stored = folder / ".git/lfs/objects" / oid[:2] / oid[2:4] / oid
        stored.parent.mkdir(parents=True)
        stored.write_bytes(content)
        return folder

    def bomb(self, name: str, size: int) -> Path:
        """An .xz file that expands to `size` bytes of keywords."""
        stream = lzma.compress(KEYWORDS * (1_000_000 // len(KEYWORDS)), preset=1)
        return self.staged(name, [("bomb.xz", stream * (size // 1_000_000))])

    def history(self, name: str, commits: int) -> Path:
        """Each commit adds, or edits up to 40 lines of, one to four source files."""
        folder, chance = self.home / name, random.Random(1)
        self.run(f"git init -q -b main {name}", self.home)
        library = {path: text.splitlines(True) for path, text in sources().items() if text}
        names, files = list(library), dict[str, list[bytes]]()
        importer = ["git", "fast-import", "--quiet"]
        with subprocess.Popen(importer, cwd=folder, env=self.env, stdin=subprocess.PIPE) as git:
            assert git.stdin
            for number in range(commits):
                who = f"Dev {number % 50} <dev@example.org> {1_600_000_000 + number * 600} +0000"
                git.stdin.write(f"commit refs/heads/main\ncommitter {who}\n".encode())
                git.stdin.write(_data(b"Change %d\n\nExplain why it was needed.\n" % number))
                for path in chance.sample(names, chance.randint(1, 4)):
                    if path in files:
                        _edit(files[path], library[chance.choice(names)], chance)
                    content = b"".join(files.setdefault(path, library[path][:]))
                    git.stdin.write(f"M 100644 inline {path}\n".encode() + _data(content))
        # As a clone would have it: old versions stored as deltas of new ones.
        self.run("git repack -adf && git reset --hard", folder)
        return folder


def _edit(lines: list[bytes], source: list[bytes], chance: random.Random) -> None:
    start, size = chance.randrange(len(source)), chance.randint(1, 40)
    place = chance.randrange(len(lines) + 1)
    lines[place : place + chance.randint(0, size)] = source[start : start + size]


def _data(content: bytes) -> bytes:
    return b"data %d\n%s\n" % (len(content), content)
