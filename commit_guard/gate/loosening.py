"""An agent cannot loosen the check in a commit, unless the user has approved it."""

from collections.abc import Iterator

from commit_guard.api import trust
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import SECRET, Finding, Outcome
from commit_guard.core.policy import BASELINE_FILE, OWN_FOLDER, POLICY_FILE, Policy
from commit_guard.git.repository import Repository
from commit_guard.git.revisions import as_lines
from commit_guard.git.run import Git

# The kind of a secret that an agent's own allow comment would hide.
COMMENTED = "commented"
LOOSENING, RULE = "loosening", "loosens-policy"
ASK_THE_USER = (
    "Only the user may approve this. Commit with a plain `git commit`, for which your hook can ask"
    " them, or ask them to commit it."
)


def find_loosenings(git: Git, commits: list[str], policy: Policy) -> Iterator[Finding]:
    """What each commit allows that none of its parents allowed."""
    paths = (POLICY_FILE, OWN_FOLDER, BASELINE_FILE, *policy.extended_paths)
    options = ("--stdin", "--root", "-m", "--no-patch", "--format=%H %P", "--")
    pathspecs = (f":(top,literal){path}" for path in paths)
    touching = git.text("diff-tree", *options, *pathspecs, stdin=as_lines(commits)).splitlines()
    for commit, *parents in map(str.split, dict.fromkeys(filter(None, touching))):
        for place in loosened_by(git, commit, parents):
            yield Finding(LOOSENING, RULE, part=place, remedy=ASK_THE_USER, commit=commit)


def loosened_by(git: Git, commit: str, others: list[str]) -> list[str]:
    """How a commit's policy is looser than each of the others', or with none than the default."""
    from commit_guard.api.loosening import loosened_from_all

    new = trust.in_commit(git, commit, f"commit {commit[:12]}")
    if not others:
        return loosened_from_all(new, [trust.for_proposal(git, None)])
    return loosened_from_all(new, (_policy_if_readable(git, other) for other in others))


def _policy_if_readable(git: Git, commit: str) -> Policy | None:
    try:
        return trust.in_commit(git, commit)
    except GuardError:
        return None


def mark_allow_comments(strict: Outcome, lenient: Outcome) -> None:
    """Mark the findings that only an allow comment hides: `strict` ignored those comments."""
    hidden = {(it.commit, it.place) for it in lenient.allowed if it.allowed_by == "comment"}
    for finding in strict.findings:
        if finding.kind == SECRET and (finding.commit, finding.place) in hidden:
            finding.kind = COMMENTED
            finding.remedy = f"An allow comment would allow this. {ASK_THE_USER}"
    strict.warnings = [it for it in strict.warnings if (it.commit, it.place) not in hidden]


def needs_approval(finding: Finding) -> bool:
    return finding.kind in (LOOSENING, COMMENTED)


def drop_if_approved(outcome: Outcome, repository: Repository) -> None:
    """Drop what the user has approved. An approval is spent only on a commit that is made."""
    if not (repository.top and any(map(needs_approval, outcome.findings))):
        return
    from commit_guard.gate.approvals import is_allowed_by_user, spend, was_asked

    top = repository.top
    outcome.findings = [
        finding
        for finding in outcome.findings
        if not (finding.kind == LOOSENING and is_allowed_by_user(top, finding.place))
    ]
    if not all(map(needs_approval, outcome.findings)):
        return
    commits = {finding.commit for finding in outcome.findings}
    trees = {repository.git.text("rev-parse", f"{commit}^{{tree}}") for commit in commits}
    if all(was_asked(top, tree) for tree in trees):
        for tree in trees:
            spend(top, tree)
        outcome.findings = []
