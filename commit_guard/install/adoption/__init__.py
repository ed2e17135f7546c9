"""Adopting the guard in a repository: a policy, other scanners' settings, a baseline and CI."""

import re
import shlex
from collections.abc import Iterable, Iterator

from commit_guard.api import own_files
from commit_guard.api.allow_list import Entry, allow
from commit_guard.api.baseline import add_to_baseline, write_baseline
from commit_guard.api.commits import shallow_commits
from commit_guard.api.history import Progress
from commit_guard.core.edits import Plan
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import SECRET, Finding
from commit_guard.core.policy import KNOWN_FINDINGS_FILE, OWN_FOLDER, POLICY_FILE, load_policy
from commit_guard.git.repository import Repository, Revision
from commit_guard.git.run import Git
from commit_guard.install.adoption import ci_files, detect_secrets, gitleaks
from commit_guard.install.adoption.gitleaks import Ignored
from commit_guard.install.adoption.policy_file import (
    HEADING,
    TEMPLATE,
    Draft,
    Translation,
    add_translation,
)
from commit_guard.report.audit import tally
from commit_guard.report.commands import our_command
from commit_guard.report.text import count

MOST_COMMITS_LOOKED_UP = 200  # on one command line
FRAMEWORK_CONFIG = ".pre-commit-config.yaml"


def adopt(folder: str, *, warn: bool, dry_run: bool, progress: Progress | None = None) -> list[str]:
    """Write and stage the repository's files, and return the lines to print. It installs no hook.

    All is worked out first, so a file that cannot be read raises GuardError and changes nothing.
    """
    repository = Repository(Git(folder))
    if (top := repository.top) is None:
        raise GuardError("init writes into a work tree, and there is none here")
    draft, git = Draft(top), Git(top)
    is_adopted = _is_adopted(repository)
    plans = [_plan_policy(draft, warn)]
    plans += [_plan_translation(draft, translation) for translation in _translations(draft)]
    ignored = Ignored(draft)
    plans.append(_plan_ignored_values(draft, ignored))
    plans.append(_plan_baseline(repository, draft, ignored if is_adopted else None, progress))
    plans += [_plan_framework(draft), ci_files.plan_job(draft)]
    if dry_run:
        return [line for plan in plans for line in plan.carry_out(dry_run=True)]
    if draft.contents or any(plan.steps for plan in plans):
        git.run("update-index", "--force-write-index")  # fails now if the index is locked
    lines = [line for plan in plans for line in plan.carry_out(dry_run=False)]
    if draft.contents:
        # The policy comes last, so that it never extends a file that was not written.
        order = sorted(draft.contents, key=lambda path: path == POLICY_FILE)
        own_files.store(top, {path: draft.contents[path] for path in order})
    if not is_adopted:
        _stage_earlier_work(git, draft)
    return lines


def not_carried_over(top: str) -> list[str]:
    """The other scanners' files that `init` would carry over, for the first time or again."""
    draft = Draft(top)
    sources = [each.source for each in _translations(draft) if add_translation(draft, each)]
    ignored = Ignored(draft)
    if _plan_ignored_values(draft, ignored).steps:
        sources.append(ignored.path)
    return sources


def _is_adopted(repository: Repository) -> bool:
    """Only a commit shows that an earlier run finished."""
    if not repository.head:
        return False
    committed = Revision(repository.git, repository.head)
    has_our_policy = HEADING.encode() in (committed.read(POLICY_FILE) or b"")
    return has_our_policy or committed.read(KNOWN_FINDINGS_FILE) is not None


def _stage_earlier_work(git: Git, draft: Draft) -> None:
    """A run that failed may have written files that it did not stage."""
    jobs = {ci_files.GITHUB_FILE, ci_files.GITLAB_FILE}.intersection(ci_files.job_files(draft.top))
    folders = [OWN_FOLDER] if draft.names(OWN_FOLDER) else []
    git.run("add", "--force", "--sparse", "--", POLICY_FILE, *folders, *jobs)


def _translations(draft: Draft) -> Iterator[Translation]:
    return filter(None, (gitleaks.translate(draft), detect_secrets.translate(draft)))


def _plan_policy(draft: Draft, warn: bool) -> Plan:
    plan = Plan("policy")
    if draft.read(POLICY_FILE) is None:
        draft.contents[POLICY_FILE] = TEMPLATE.format(heading=HEADING, off="" if warn else "# ")
        plan.add(f"write {POLICY_FILE}{', which warns and blocks nothing' if warn else ''}")
    else:
        plan.add(f"{POLICY_FILE} is there already")
        if warn:
            plan.add('--warn changes no policy: set its [levels] to "warn"')
    return plan


def _plan_translation(draft: Draft, translation: Translation) -> Plan:
    plan = Plan(translation.source)
    if add_translation(draft, translation):
        rules = count(len(translation.rules), "rule")
        lists = count(len(translation.allowances), "allow list")
        plan.add(f"write {rules} and {lists} to {translation.path}")
    elif translation.is_empty():
        plan.add("it has no rule or exclusion to carry over")
    else:
        plan.add("carried over already")
    _add_left(plan, translation.left)
    return plan


def _plan_ignored_values(draft: Draft, ignored: Ignored) -> Plan:
    plan = Plan(ignored.path)
    if new := sorted(ignored.fingerprints - load_policy(draft).allowed_fingerprints()):
        entries = [Entry(fingerprint, reason=f"From {ignored.path}") for fingerprint in new]
        line = f"add {count(len(entries), 'value')} to the allow list"
        plan.add(line, lambda: allow(draft.top, entries))
        draft.allowed += new
    _add_left(plan, ignored.left)
    return plan


def _add_left(plan: Plan, left: Iterable[str]) -> None:
    for line in dict.fromkeys(left):
        plan.add(f"not carried over: {line}")


def _plan_baseline(
    repository: Repository, draft: Draft, only: Ignored | None, progress: Progress | None
) -> Plan:
    """After adoption, the baseline takes `only` what gitleaks ignores, and no later leak."""
    plan = Plan("baseline")
    unchanged = "left as it is, so that no later leak becomes a known one"
    if only and not only.places:
        plan.add(unchanged)
        return plan
    if shallow_commits(repository):
        plan.add("the clone is shallow. Run `git fetch --unshallow`, then `commit-guard baseline`")
        return plan
    top, policy = draft.top, load_policy(draft)
    recorded = write_baseline(top, policy=policy, dry_run=True, use_workers=True, progress=progress)
    in_history = [each for each in recorded.in_history if not only or only.names(each)]
    in_files = [each for each in recorded.in_files if not only or only.names(each)]
    if in_history or in_files:
        plan.add(
            f"list {count(len(in_history), 'finding')} of the history and"
            f" {len(in_files):,} of today's files in {KNOWN_FINDINGS_FILE}",
            lambda: add_to_baseline(top, in_history, in_files),
        )
    elif only or draft.read(KNOWN_FINDINGS_FILE) is not None:
        plan.add(unchanged)
    elif not recorded.unpushed:
        plan.add("none is needed, because the history has no finding")
    _tell_found(plan, repository.git, in_history, recorded.unpushed)
    return plan


def _tell_found(plan: Plan, git: Git, published: list[Finding], unpushed: list[Finding]) -> None:
    if published:
        plan.add(f"the history holds {tally(published)}")
    if any(finding.kind == SECRET for finding in published):
        plan.add(f"revoke the secrets that are real. To list them: {our_command()} audit")
    if unpushed:
        plan.add(
            f"commits that no remote has hold {tally(unpushed)}, which no baseline exempts."
            " Take them out of your files and commit, then before you push:"
            f" {our_command()} {_how_to_clean(git, unpushed)}"
        )


def _how_to_clean(git: Git, findings: list[Finding]) -> str:
    """`fix` with each branch and tag that holds one, or a command that shows where they are."""
    commits = sorted({finding.commit for finding in findings if finding.commit})
    contains = [f"--contains={commit}" for commit in commits[:MOST_COMMITS_LOOKED_UP]]
    query = ("for-each-ref", "--format=%(refname:short)", *contains, "refs/heads", "refs/tags")
    holders = git.text(*query).split() if contains else []
    return shlex.join(["fix", *holders]) if holders else "check --all"


def _plan_framework(draft: Draft) -> Plan:
    plan = Plan(FRAMEWORK_CONFIG)
    hooks = re.findall(r"id: *(gitleaks|betterleaks|detect-secrets)", draft.text(FRAMEWORK_CONFIG))
    _add_left(plan, (f"any `args` or `exclude` of its {hook} hook" for hook in hooks))
    return plan
