"""Which commits an event brings, and which commit's policy judges them."""

from dataclasses import dataclass

from commit_guard.api.rewriting import on_default_branch
from commit_guard.ci.clone import FULL_CLONE, Clone
from commit_guard.ci.events import Event, Proposal, Push
from commit_guard.core.errors import GuardError


@dataclass
class Scope:
    """`trusted` holds the policy, and is never one of `commits`. Without it, the defaults apply.

    `is_shared` says that the commits are on the default branch, where nobody should rewrite them.
    """

    commits: list[str]
    head: str | None
    trusted: str | None
    description: str
    is_shared: bool = False


def find_scope(clone: Clone, event: Event | None, base: str | None) -> Scope:
    if base:
        return _since(clone, base, clone.revision(base))
    if isinstance(event, Proposal):
        return _proposal(clone, event)
    if isinstance(event, Push):
        return _push(clone, event)
    if event and event.default_branch:
        return _since(clone, event.default_branch, clone.branch(event.default_branch))
    raise GuardError(
        "no pull request or push of GitHub Actions or GitLab started this run. "
        "Name the branch to compare with: commit-guard ci --base origin/main"
    )


def _since(clone: Clone, name: str, base: str | None) -> Scope:
    if not base:
        fix = "Give --base a branch, tag or commit that the clone or its remote has."
        raise clone.failure(f"the base '{name}' was not found", fix)
    head = _required(clone, "HEAD")
    commits = clone.commits(head, [base])
    if not commits:
        raise GuardError(
            f"nothing was checked, because '{name}' already holds HEAD.\n"
            "Check out the branch to be checked, or give --base the commit before the new ones. "
            "To audit the whole history, run `commit-guard check --all`."
        )
    is_shared = bool(on_default_branch(clone.git, {head}))
    return Scope(commits, head, base, f"the commits that {name} does not have", is_shared)


def _proposal(clone: Clone, proposal: Proposal) -> Scope:
    head = _required(clone, proposal.head)
    tip = clone.branch(proposal.base_branch) if proposal.base_branch else None
    base = clone.commit(proposal.base) if proposal.base else None
    bases = [commit for commit in (tip, base) if commit]
    name = proposal.base_branch or "the base"
    if not bases:
        raise clone.failure(f"the clone lacks {name}", FULL_CLONE)
    commits = clone.commits(head, bases)
    if tip and base and (not commits or clone.is_ancestor(tip, base)):
        # Either the branch has been merged since the event, or our copy of the base is stale.
        bases = [base]
        commits = clone.commits(head, bases)
    return Scope(commits, head, bases[0], f"the commits that {name} does not have")


def _push(clone: Clone, push: Push) -> Scope:
    if not push.after:
        return Scope([], None, None, "nothing, because the push deleted its ref")
    head = _required(clone, push.after)
    # A forced push may have left the old tip beyond reach.
    before = clone.commit(push.before) if push.before else None
    default = None
    if push.default_branch and push.branch != push.default_branch:
        default = clone.branch(push.default_branch)
    if not default:
        if before:
            commits = clone.commits(head, [before])
            return Scope(commits, head, before, "the pushed commits", is_shared=True)
        whole = "the whole history, because no earlier commit is known"
        return Scope(clone.commits(head, []), head, None, whole, is_shared=True)
    # The branch's own earlier pushes may have loosened its policy, so that never counts.
    lacking = f"commits that {push.default_branch} does not have"
    if before:
        commits = clone.commits(head, [before, default])
        if clone.is_ancestor(before, head):
            return Scope(commits, head, default, f"the pushed {lacking}")
    # After a rewrite, the whole branch shows whether it is clean now.
    return Scope(clone.commits(head, [default]), head, default, f"the {lacking}")


def _required(clone: Clone, name: str) -> str:
    if commit := clone.commit(name):
        return commit
    raise clone.failure(f"the clone lacks the commit to be checked, {name}", FULL_CLONE)
