"""Advice that fits the state of the index and the work tree, for a commit that is not yet made.

Each command stands indented on a line of its own, and works as it is printed.
"""

import os
import shlex
from collections.abc import Collection, Sequence

from commit_guard.api.own_files import staged_ids
from commit_guard.api.scanning import outcome_of_files
from commit_guard.checks import run_checks
from commit_guard.core.change import Change
from commit_guard.core.finding import BASELINE, FILE, SECRET, Finding
from commit_guard.core.found_values import STARS
from commit_guard.core.policy import Policy
from commit_guard.git.base import stored_contents
from commit_guard.git.run import Git, GitError

# No report shows more, and each file may have to be read again.
MOST_FILES = 50
KEY_FILE_RULES = ("key-store", "forbidden-path")
TEMPLATES = ("example", "sample", "template", "dist", "defaults")

Identity = tuple[str | None, str, str]


def fit_advice(findings: Sequence[Finding], top: str, policy: Policy, cwd: str = "") -> None:
    """Make each remedy say what is left to do in the repository at `top`, as it stands on disk.

    The commands are for a reader whose current folder is `cwd`. By default that is ours, or in a
    hook of git, the one that git was started in.
    """
    in_files = [f for f in findings if f.path and f.kind in (SECRET, FILE)]
    named = dict.fromkeys(finding.path or "" for finding in in_files)
    paths = [path for path in named if STARS not in path][:MOST_FILES]  # no command can name those
    if not paths:
        return
    try:
        state = _State(top, paths, policy, cwd or os.environ.get("GIT_PREFIX") or ".")
    except (GitError, OSError):
        return  # the general remedy still holds, and the refusal must not become an error
    for finding in in_files:
        if finding.path in paths:
            finding.remedy = state.remedy_for(finding)


class _State:
    def __init__(self, top: str, paths: Collection[str], policy: Policy, cwd: str) -> None:
        git = Git(top)
        literal = [f":(literal){path}" for path in paths]
        self._git = ["git"] if os.path.samefile(cwd, top) else ["git", "-C", top]
        self._staged = staged_ids(git, *literal)
        request = os.fsencode("".join(f"./{path}\0" for path in paths))
        ignored = git.ask("check-ignore", "-z", "--no-index", "--stdin", stdin=request) or ""
        self._ignored = {path.removeprefix("./") for path in ignored.split("\0")}
        changed = git.text("diff-files", "-z", "--name-only", "--", *literal).split("\0")
        edited = {path: self._staged[path] for path in changed if path in self._staged}
        self._only_staged = _only_staged(top, edited, policy) if edited else set()

    def remedy_for(self, finding: Finding) -> str:
        path = finding.path or ""
        is_staged = path in self._staged
        unstage = self._command("rm", "--cached", "--force", path=path)
        stage = self._command("add", path=path)
        about = finding.remedy if finding.variables else finding.revocation
        if path in self._ignored and is_staged:
            task = "Git tracks this file although it is ignored. Untrack it, and keep it on disk:"
            lines = [about, task, unstage]
        elif path in self._ignored:
            lines = [about, "This file is ignored. Leave it out: do not force it in."]
        elif _identity(finding) in self._only_staged:
            lines = ["Only the staged copy still has it. Stage your change:", stage]
        elif is_staged and _belongs_outside_git(finding):
            task = f"Keep {path} out of git. Add it to .gitignore, and untrack it:"
            lines = [about, task, unstage]
        elif is_staged:
            lines = [finding.remedy, "If you edit the file, stage it again:", stage]
            if ".gitignore" in finding.remedy:
                lines += ["If you ignore it instead, untrack it:", unstage]
        else:
            lines = [finding.remedy]
        return "\n".join(filter(None, lines))

    def _command(self, *words: str, path: str) -> str:
        if path.startswith(("-", ":")) or not set(path).isdisjoint("*?[\\"):
            path = f":(literal){path}"
        return f"  {shlex.join([*self._git, *words, path])}"


def _only_staged(top: str, edited: dict[str, str], policy: Policy) -> set[Identity]:
    """The findings of these staged files that their copies on disk no longer have."""
    staged = run_checks([Change(stored_contents(Git(top), edited))], policy).reported()
    files = filter(os.path.isfile, (os.path.join(top, path) for path in edited))
    on_disk = outcome_of_files(top, files, policy)
    # The baseline exempts a whole file's old findings, but not the commit of one.
    remaining = on_disk.reported() + [f for f in on_disk.allowed if f.allowed_by == BASELINE]
    return set(map(_identity, staged)) - set(map(_identity, remaining))


def _identity(finding: Finding) -> Identity:
    return finding.path, finding.rule, finding.fingerprint or ""


def _belongs_outside_git(finding: Finding) -> bool:
    """Whether the whole file is private, as `.env` and `prod.env` are and `.env.example` is not."""
    if finding.rule in KEY_FILE_RULES:
        return True
    name = os.path.basename(finding.path or "").lower()
    is_settings = name.endswith(".env") or name.startswith(".env.")
    return finding.kind == SECRET and is_settings and not any(word in name for word in TEMPLATES)
