"""A bound on the work of reading one command, however it loops or multiplies its text."""

from commit_guard.shell.syntax import Unreadable

MOST_STEPS = 300_000
STEPS_OF_A_PROCESS = 250
# Past these, the reading stops in doubt: the wide check is quicker than following the rest.
STEPS_OF_A_LOOP = 2000
STEPS_OF_ALL_READINGS = 6000
CHARACTERS_IN_A_STEP = 1000


class Budget:
    """The steps that all readings have taken. Following one simple command is about one step."""

    def __init__(self) -> None:
        self.spent = 0.0

    def spend(self, steps: float = 1, *, characters: int = 0) -> None:
        self.spent += steps + characters / CHARACTERS_IN_A_STEP
        if self.spent > MOST_STEPS:
            raise Unreadable(f"following it takes more than {MOST_STEPS:,} steps")
