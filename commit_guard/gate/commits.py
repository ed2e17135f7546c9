"""The check of commits and tags that a branch, a tag or HEAD is about to move to."""

from commit_guard.agents.markers import run_by_agent
from commit_guard.api.commits import outcome_of_commits
from commit_guard.core.finding import Outcome
from commit_guard.core.policy import Policy
from commit_guard.gate.repair import repair_hooks
from commit_guard.gate.reporting import conclude, policy_for
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git


class Update:
    """Git's proposal to move `refs`. `script` is the gate's, and `command` git's, if known."""

    def __init__(self, refs: list[str], script: str, command: str) -> None:
        self.repository = Repository(Git())
        self.git = self.repository.git
        self.refs = refs
        self.script = script
        self.command = command

    def may_move_to(self, objects: list[str]) -> bool:
        """Whether these commits, newest first, and annotated tags pass the check."""
        repair_hooks(self.repository)
        tags: set[str] = set()
        if any(ref.startswith("refs/tags/") for ref in self.refs):
            from commit_guard.git.tags import tag_ids

            tags.update(tag_ids(self.git, objects))
        commits = [name for name in objects if name not in tags]
        policy = policy_for(self.repository, commits)
        if commits and not self._check_commits(commits, policy):
            return False
        return not tags or self._check_tags(tags, policy)

    def _check_commits(self, commits: list[str], policy: Policy) -> bool:
        check = self._outcome_for_agent if run_by_agent() else self._outcome
        outcome = check(commits, policy)
        if not (outcome.findings or outcome.warnings):
            return True
        from commit_guard.gate.advice import commit_advice
        from commit_guard.gate.loosening import drop_if_approved
        from commit_guard.gate.provenance import History, Rewrite

        rewrite = Rewrite(History(self.repository, self.script, self.command), commits, self.refs)
        rewrite.keep_only_new(outcome, policy)
        drop_if_approved(outcome, self.repository)
        advice = commit_advice(rewrite, outcome.findings, policy) if outcome.findings else []
        return conclude(self.repository, outcome, "Commit refused by commit-guard.", advice)

    def _outcome(self, commits: list[str], policy: Policy) -> Outcome:
        # A patch's message is its author's, whoever applies it.
        by_agent = run_by_agent() and self.command != "am"
        return outcome_of_commits(
            self.git, commits[::-1], policy, by_agent=by_agent, is_local_work=True
        )

    def _outcome_for_agent(self, commits: list[str], policy: Policy) -> Outcome:
        from commit_guard.gate.loosening import find_loosenings, mark_allow_comments

        outcome = self._outcome(commits, policy)
        if any(finding.allowed_by == "comment" for finding in outcome.allowed):
            policy.allow["comments"] = False
            lenient, outcome = outcome, self._outcome(commits, policy)
            mark_allow_comments(outcome, lenient)
        outcome.findings += find_loosenings(self.git, commits, policy)
        return outcome

    def _check_tags(self, tags: set[str], policy: Policy) -> bool:
        from commit_guard.checks import run_checks
        from commit_guard.gate.provenance import History, drop_findings_of_old_tags
        from commit_guard.git.tags import tag_changes

        outcome = run_checks(tag_changes(self.git, tags), policy)
        if not (outcome.findings or outcome.warnings):
            return True
        new_tags = History(self.repository, self.script, self.command).made_here(tags)
        outcome = run_checks(tag_changes(self.git, new_tags), policy)
        drop_findings_of_old_tags(outcome, self.git, policy)
        advice = [
            "No tag was made or moved. Fix the cause, and tag again.",
            f"To get the message back: git cat-file tag {min(tags)[:12]}",
        ]
        return conclude(self.repository, outcome, "Tag refused by commit-guard.", advice)
