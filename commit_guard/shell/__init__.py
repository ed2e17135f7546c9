"""Reading a command line into the simple commands that it would run. Knows nothing of git.

Nothing is ever run. What cannot be known without running something becomes `syntax.UNKNOWN`.
Where a reading may be wrong, it says so in `Shell.doubts`.
"""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from commit_guard.shell.interpreter import Program, Shell, Trees

LONGEST_COMMAND = 2_000_000
# The dialect of bash/rough.py.
ROUGH = "rough"


def readings(
    text: str,
    cwd: str,
    *,
    dialect: str = "bash",
    run_program: Program | None = None,
) -> Iterator[Shell]:
    """Follow the command once for each way through it that matters: see branches.py.

    `dialect` is the name of a shell, or ROUGH. With `run_program`, the caller says what each
    program does, and so can follow more of them than programs/ does.
    """
    # A file edit's hook imports this package for `syntax` alone.
    from commit_guard.core.paths import from_git_bash
    from commit_guard.shell import programs
    from commit_guard.shell.bash.steps import follow
    from commit_guard.shell.branches import Branches, Ways
    from commit_guard.shell.budget import STEPS_OF_ALL_READINGS, Budget
    from commit_guard.shell.files import as_on_disk
    from commit_guard.shell.interpreter import Shell
    from commit_guard.shell.syntax import Unreadable

    if len(text) > LONGEST_COMMAND:
        raise Unreadable(f"it is longer than {LONGEST_COMMAND:,} characters")
    text = text.encode(errors="replace").decode()  # half a surrogate pair fits in no path or file
    cwd = as_on_disk(os.path.abspath(from_git_bash(cwd)))
    run_program = run_program or programs.run_program
    trees: Trees = {}
    budget, ways = Budget(), Ways()
    for failing in ways.waiting:
        shell = Shell(cwd, follow, run_program, Branches(failing), trees, budget)
        shell.is_rough = dialect == ROUGH
        try:
            shell.run_script(text, shell.scope, "bash" if shell.is_rough else dialect)
        except RecursionError:
            raise Unreadable("it is nested too deeply") from None
        ways.add_those_after(shell.branches)
        if failing is not ways.waiting[-1] and budget.spent > STEPS_OF_ALL_READINGS:
            shell.doubt("it has too many branches to follow each")
            yield shell
            return
        yield shell
