"""The project's start-up hook that sets commit-guard up in a cloud session or a GitHub job.

Those start from a fresh machine, where the project's own hook would refuse every commit.
"""

import re
import shlex
from importlib.resources import files

from commit_guard.checks.secrets import mask_secrets
from commit_guard.ci.source import own_source
from commit_guard.core.errors import GuardError

NAME = "cloud"
EVENT = "SessionStart"
HANDLER = {"timeout": 300}
# PowerShell takes all from `<#` to `#>` for a comment, so there the line does nothing.
START, END = r'echo "\"<#" >/dev/null; exec', "#> >$null"
SCRIPT_NAME = "commit-guard-cloud"
UNSAFE_SOURCE = re.compile(r"^-|^\s*$|#>|[\x00-\x1f]|://[^/]*:[^/]*@")


def line_for(source: str) -> str:
    """The hook's line. It holds cloud.sh, since many projects commit only settings.json."""
    lines = files(__package__).joinpath("cloud.sh").read_text(encoding="utf-8").splitlines()
    script = " ".join(line.strip() for line in lines if line and not line.lstrip().startswith("#"))
    return f"{START} {shlex.join(['sh', '-c', script, SCRIPT_NAME, source])} {END}"


def source_in(line: str) -> str | None:
    """What this line installs, if it is one of ours."""
    match = re.fullmatch(
        rf"{re.escape(START)} sh -c '.*' {SCRIPT_NAME} (.+) {re.escape(END)}", line
    )
    try:
        return " ".join(shlex.split(match[1])) if match else None
    except ValueError:
        return None


def choose_source(given: str | None, present: str | None) -> str | None:
    """What to install. The `present` source stays, unless it pins our own at another commit."""
    if given is not None:
        if UNSAFE_SOURCE.search(given) or mask_secrets(given) != given:
            raise GuardError("--cloud takes one requirement for pip, with no password or token.")
        return given
    if not (own := own_source()):
        return present
    is_own = present is None or present.rpartition("@")[0] == own.requirement.rpartition("@")[0]
    return own.requirement if is_own else present
