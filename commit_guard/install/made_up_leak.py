"""What the proofs of the agent hook and of the gate share: a scratch repository, and a leak."""

import base64
import os
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from commit_guard.git.run import Git

LEAK_FILE = "leak.env"


@contextmanager
def scratch_repository() -> Iterator[Git]:
    """An empty repository. Its parent folder is scratch too.

    Its environment hides the user's git settings, policy and log: the policy is tested apart,
    and the log should hold only real blocks.
    """
    with tempfile.TemporaryDirectory(prefix="commit-guard-") as scratch:
        env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
        env |= {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
        env |= {"XDG_CONFIG_HOME": scratch, "XDG_STATE_HOME": scratch}
        for role in ("AUTHOR", "COMMITTER"):
            env |= {f"GIT_{role}_NAME": "Test", f"GIT_{role}_EMAIL": "test@example.org"}
        Git(scratch, env).run("init", "--template=", "work")
        yield Git(os.path.join(scratch, "work"), env)


def leak_text() -> str:
    """A line with a key that was never issued."""
    key = "AKIA" + base64.b32encode(random.Random(0).randbytes(10)).decode()
    return f"AWS_ACCESS_KEY_ID={key}\n"


def plant_leak(git: Git) -> None:
    """Write the leak to LEAK_FILE, which a right refusal then names."""
    Path(git.cwd or ".", LEAK_FILE).write_text(leak_text())
