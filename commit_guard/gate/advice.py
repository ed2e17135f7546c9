"""What to do after the gate has refused a commit. Each command works as it is printed."""

import os
import shlex

from commit_guard.agents.markers import run_by_agent
from commit_guard.api.advice import fit_advice
from commit_guard.checks import run_checks
from commit_guard.checks.attribution.rewriting import rewrite_credit
from commit_guard.core.change import COMMIT_MESSAGE, Change
from commit_guard.core.finding import ATTRIBUTION, Finding
from commit_guard.core.policy import Policy
from commit_guard.gate.loosening import LOOSENING
from commit_guard.gate.provenance import History, Rewrite
from commit_guard.git.run import Git

# The file that git keeps while each operation is paused, and how that operation goes on.
OPERATIONS = (
    ("rebase-merge", "rebase", "git rebase --continue"),
    ("rebase-apply/rebasing", "rebase", "git rebase --skip"),
    ("rebase-apply", "am", "git am --skip"),
    ("MERGE_HEAD", "merge", ""),
    ("CHERRY_PICK_HEAD", "cherry-pick", ""),
)
HEADERS_TO_KEEP = (b"tree ", b"author ", b"committer ", b"encoding ")


def commit_advice(rewrite: Rewrite, findings: list[Finding], policy: Policy) -> list[str]:
    """The lines to print after the findings, whose own remedies it fits to the index."""
    history, commit, amends = rewrite.history, rewrite.commits[0], bool(rewrite.replaced)
    paused = next((entry for entry in OPERATIONS if history.is_in(entry[0])), None)
    if commit in history.unchecked_picks():
        lines = [
            "The rebase made these commits, and no branch has moved to them.",
            "Fix the cause, and rebase again. First give up this rebase: git rebase --abort",
        ]
    elif paused or history.command in ("commit", "revert"):
        lines = ["Nothing is lost: your changes are still in your files."]
        if top := history.repository.top:
            # Git runs its hooks at the top, and tells them where the user is.
            fit_advice(findings, top, policy, os.path.join(top, os.environ.get("GIT_PREFIX", "")))
        lines.append(_how_to_commit_again(history.git, findings, commit, policy, amends=amends))
        if paused:
            _, operation, go_on = paused
            lines += _how_to_go_on(history, operation, go_on)
    else:
        lines = [
            "No ref moved. `git status` shows any files that git had already checked out.",
            f"To get the message back: git log -1 --format=%B {findings[0].commit:.12}",
        ]
    return lines + _where_the_autostash_is(history, is_paused=bool(paused))


def _how_to_commit_again(
    git: Git, findings: list[Finding], commit: str, policy: Policy, *, amends: bool
) -> str:
    in_message = [finding for finding in findings if finding.part == COMMIT_MESSAGE]
    source = commit
    if any(finding.kind == ATTRIBUTION for finding in in_message):
        source = _without_credit(git, commit, policy)
        in_message = _findings_in_message(git, source, policy)
    words = ["git", "commit"]
    if amends:
        words.append("--amend")
    if any(finding.rule == "ai-author" for finding in findings):
        words.append("--reset-author")
    if not run_by_agent():
        task, words = "get the message back", [*words, "-c", source[:12]]
    elif in_message:  # an agent has no editor
        task, words = "give a corrected message on standard input to", [*words, "-F", "-"]
    else:
        task, words = "commit again", [*words, "-C", source[:12]]
    is_in_files = any(finding.path or finding.kind == LOOSENING for finding in findings)
    opening = "Fix and stage them, then" if is_in_files else "Now"
    return f"{opening} {task}: {shlex.join([*words, *_scope(git, commit, amends=amends)])}"


def _findings_in_message(git: Git, commit: str, policy: Policy) -> list[Finding]:
    message = git.text("cat-file", "commit", commit).partition("\n\n")[2]
    return run_checks([Change(message=message, by_agent=run_by_agent())], policy).findings


def _scope(git: Git, commit: str, *, amends: bool) -> list[str]:
    """The options that select the same changes again. A failed `commit -a` stages nothing."""
    listing = git.text("diff-tree", "-r", "-z", "--root", "--no-commit-id", "--name-only", commit)
    if git.ask("diff-index", "--cached", "--quiet", commit, "--") is not None:
        is_empty = not listing and not git.ask("rev-parse", "--verify", f"{commit}^2")
        return ["--allow-empty"] if is_empty else []
    if git.ask("diff", "--no-ext-diff", "--no-textconv", "--quiet", commit, "--") is not None:
        return ["--all"]
    if amends:
        listing = git.text("diff-tree", "-r", "-z", "--name-only", "HEAD", commit)
    return ["--", *(f":(top,literal){path}" for path in listing.split("\0") if path)]


def _without_credit(git: Git, commit: str, policy: Policy) -> str:
    """A commit that only lends its author, and its message with the credit gone or disclosed."""
    head, _, message = git.run("cat-file", "commit", commit).partition(b"\n\n")
    headers = [line for line in head.split(b"\n") if line.startswith(HEADERS_TO_KEEP)]
    rewritten = rewrite_credit(message.decode(errors="surrogateescape"), policy)
    content = b"\n".join([*headers, b"", rewritten.encode(errors="surrogateescape")])
    return git.ask("hash-object", "-t", "commit", "-w", "--stdin", stdin=content) or commit


def _how_to_go_on(history: History, operation: str, go_on: str) -> list[str]:
    if not go_on and history.is_in("sequencer"):
        go_on = f"git {operation} --continue"
    lines = [f"After that commit, go on: {go_on}"] if go_on else []
    return [*lines, f"To give up the {operation}: git {operation} --abort"]


def _where_the_autostash_is(history: History, *, is_paused: bool) -> list[str]:
    """Advice on work that git stashed by itself, which `git stash list` does not show."""
    stash = history.git.ask("rev-parse", "--verify", "--quiet", "MERGE_AUTOSTASH")
    if stash and not is_paused:
        return [
            "Git has stashed your uncommitted work. To drop what it checked out and get that back:"
            f" git reset --hard && git stash apply {stash[:12]}"
        ]
    if stash or history.is_in("rebase-merge/autostash") or history.is_in("rebase-apply/autostash"):
        return ["Git has stashed your earlier uncommitted work, and puts it back either way."]
    return []
