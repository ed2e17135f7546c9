"""What the user must do about a finding that `fix` could not take out."""

import shlex
from collections.abc import Mapping, Sequence

from commit_guard.api.fix.records import identity_header
from commit_guard.api.rewriting import STEP_INDENT, fix_command
from commit_guard.core.finding import MESSAGE, Finding
from commit_guard.core.policy import KNOWN_FINDINGS_FILE
from commit_guard.report.commands import our_command
from commit_guard.report.text import short_name

MOST_PLACES_NAMED = 3


def what_to_do(
    finding: Finding,
    holders: Mapping[str, list[str]],
    current: str,
    scope: Sequence[str],
    refs: Sequence[str],
) -> str:
    """`holders` has the places at which each ref still holds the finding.

    `current` is the ref that is checked out. `scope` and `refs` are the arguments of this run.
    """
    if holders:
        lines = [line for ref in holders for line in _steps_for(ref, holders[ref], current)]
        deleted = {short_name(ref) for ref in holders if ref.startswith("refs/tags/")}
        refs = [name for name in refs if short_name(name) not in deleted]
    elif identity_header(finding):
        lines = ["Set git's user.name and user.email to the user's own."]
    elif finding.kind == MESSAGE:
        lines = [finding.remedy]
    else:
        return finding.remedy
    return "\n".join([*lines, "Then:", STEP_INDENT + fix_command(finding, [*scope, *refs])])


def _steps_for(ref: str, places: list[str], current: str) -> list[str]:
    name, where = short_name(ref), ", ".join(places[:MOST_PLACES_NAMED])
    if ref == current and places == [KNOWN_FINDINGS_FILE]:
        task = f"The last commit has its hash, in {where}. Write that again, and commit:"
        return [task, f"{STEP_INDENT}{our_command()} baseline"]
    if ref == current:
        return [f"The last commit still has it, at {where}. Take it out, and commit."]
    if ref.startswith("refs/tags/"):
        task = "Delete the tag, and make it again on a clean commit:"
        command = ["git", "tag", "--delete", name]
    elif ref.startswith("refs/notes/"):
        task = "Remove that note:"
        commits = dict.fromkeys(place.partition(":")[0].replace("/", "") for place in places)
        command = ["git", "notes", "--ref", ref, "remove", *commits]
    else:
        task = "Take it out on that branch, and commit:"
        command = ["git", "switch", name]
    return [f"{name} still has it, at {where}. {task}", STEP_INDENT + shlex.join(command)]
