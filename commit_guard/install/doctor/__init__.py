"""Proving that each boundary is on, and finding the ways in which one silently is not."""

from typing import NamedTuple

OK, NOTE, ADVICE, BROKEN = "ok", "note", "advice", "broken"


class Line(NamedTuple):
    """One result. BROKEN is set up and does not work, and NOTE is a known gap."""

    status: str
    what: str
    fix: str = ""
