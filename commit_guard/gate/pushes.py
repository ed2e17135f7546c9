"""The check of commits and tags that are about to be pushed, however they got here."""

from commit_guard.agents.markers import run_by_agent
from commit_guard.api.pushes import BRANCHES, Destination, outcome_of_push
from commit_guard.gate.reporting import conclude, policy_for, tell
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git

# A check of this many commits takes long enough to need a word.
MANY_COMMITS = 5000


def check_push(lines: list[str], remote: str = "", url: str = "") -> bool:
    """Each line is git's `LOCAL_REF LOCAL_ID REMOTE_REF REMOTE_ID`. The first may hold spaces."""
    git = Git()
    sources, tips, refs, old_tips = zip(*(line.rsplit(" ", 3) for line in lines), strict=True)
    destination = Destination(git, remote, url, dict(zip(refs, old_tips, strict=True)))
    commits = destination.lacks(tips)
    destination.remotes.note_origins()
    # Only a commit can go on a branch.
    tags = [tip for tip, ref in zip(tips, refs, strict=True) if not ref.startswith(BRANCHES)]
    new_refs = [ref for ref, old_tip in destination.held.items() if not old_tip.strip("0")]
    if len(commits) >= MANY_COMMITS:
        tell(f"checking {len(commits):,} commits that the destination is not known to have.")
    repository = Repository(git)
    outcome = outcome_of_push(
        destination,
        commits,
        policy_for(repository, commits[-1:]),
        tags=tags,
        names=new_refs,
        sources=sources,
        for_agent=run_by_agent(),
    )
    return conclude(repository, outcome, "Push refused by commit-guard. Nothing was sent.", [])
