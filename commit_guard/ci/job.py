"""The check that a CI job makes: of the commits, the tag and the texts that its event brings."""

import os
import shlex
from collections import defaultdict
from dataclasses import dataclass

from commit_guard.api.baselined import apply_baseline
from commit_guard.api.commits import outcome_of_commits
from commit_guard.api.rewriting import FORCE_PUSH, REVOKE, advise_fix, advise_leaving
from commit_guard.checks import run_checks
from commit_guard.checks.secrets import LFS_NOT_READ
from commit_guard.ci.base_policy import BasePolicy
from commit_guard.ci.clone import FULL_CLONE, Clone
from commit_guard.ci.events import Proposal, Push, read_event
from commit_guard.ci.scope import Scope, find_scope
from commit_guard.ci.source import without_our_program
from commit_guard.core.change import Change
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import SECRET, Outcome
from commit_guard.core.policy import Policy
from commit_guard.git.tags import tag_changes


@dataclass
class Checked:
    """`notes` say what was checked, and `advice` follows the findings."""

    outcome: Outcome
    notes: list[str]
    advice: list[str]


def check_job(
    base: str | None, config: str | None, required: str | None, *, commits_only: bool
) -> Checked:
    event = read_event(os.environ)
    clone = Clone()
    scope = find_scope(clone, event, base)
    base_policy = BasePolicy(clone, scope, config, required)
    policy = base_policy.policy
    outcome = _check_commits(clone, scope, policy)
    tag = None
    if isinstance(event, Push) and event.tag and event.after:
        tag = event.tag
        outcome.add(_check_tag(clone, tag, event.after, policy))
    apply_baseline(outcome, policy)
    advice = _advise(outcome, clone, scope, tag)
    proposal = event if isinstance(event, Proposal) and not commits_only else None
    if proposal:
        outcome.add(_check_texts(proposal.texts, policy))
    outcome.allow_comments += base_policy.entries_to_review(outcome)
    notes = [_scope_note(scope), *base_policy.notes()]
    if proposal and proposal.cut_text:
        problem = (
            f"only the start of the {proposal.cut_text} was given to this job, so its end is "
            "unchecked. Shorten it, or run with --commits-only."
        )
        if not outcome.findings:
            raise GuardError(problem)
        notes.append(f"Also, {problem}")
    return Checked(outcome, notes, advice)


def _check_commits(clone: Clone, scope: Scope, policy: Policy) -> Outcome:
    """A job's clone seldom has the content of Git LFS files, so what is missing is fetched."""
    bases = [scope.trusted] if scope.trusted else []
    outcome = outcome_of_commits(clone.git, scope.commits, policy, bases=bases)
    missing = defaultdict(list)
    for finding in outcome.reported():
        if finding.rule == LFS_NOT_READ and finding.commit and finding.path:
            missing[finding.commit].append(finding.path)
    if not missing:
        return outcome
    for commit, paths in missing.items():
        clone.fetch_lfs(commit, paths)
    return outcome_of_commits(clone.git, scope.commits, policy, bases=bases)


def _check_tag(clone: Clone, tag: str, pushed_id: str, policy: Policy) -> Outcome:
    """Check a pushed tag. GitHub's id for it is the tag object's, and GitLab's is the commit's."""
    if changes := list(tag_changes(clone.git, [pushed_id])):
        return run_checks(changes, policy)
    if not clone.tag(tag):
        raise clone.failure(f"the clone lacks the tag to be checked, {tag}", FULL_CLONE)
    return run_checks(tag_changes(clone.git, [f"refs/tags/{tag}"]), policy)


def _check_texts(texts: dict[str, str | None], policy: Policy) -> Outcome:
    changes = [Change(message=text, message_name=part) for part, text in texts.items() if text]
    outcome = run_checks(changes, policy)
    for finding in outcome.reported():
        finding.remedy = f"Remove it from the {finding.part}, which a squash merge may commit."
        if finding.kind == SECRET:
            finding.remedy = f"{REVOKE}\n{finding.remedy}"
    return outcome


def _advise(outcome: Outcome, clone: Clone, scope: Scope, tag: str | None) -> list[str]:
    """Give each finding its remedy, and return the advice for a reader without commit-guard."""
    findings = outcome.reported()
    arguments = [tag] if tag else []
    fork_point = None
    if scope.head and scope.trusted and any(finding.commit for finding in findings):
        # Unlike the base's name or tip, this commit is the same in every clone of the branch.
        fork_point = clone.git.ask("merge-base", scope.head, scope.trusted) or scope.trusted
        arguments = ["--base", fork_point[:12], *arguments]
    push = f"git push --force origin {shlex.quote(f'refs/tags/{tag}')}" if tag else FORCE_PUSH
    for finding in findings:
        if scope.is_shared and finding.commit:
            advise_leaving(finding)
        else:
            advise_fix(finding, arguments, push=push)
    if all(scope.is_shared and finding.commit for finding in outcome.findings):
        return []
    return without_our_program(None if tag else fork_point, push)


def _scope_note(scope: Scope) -> str:
    policy = f"the policy of {scope.trusted[:12]}" if scope.trusted else "the default policy"
    note = f"Checked {scope.description}, under {policy}."
    return note if scope.commits else f"There is no new commit. {note}"
