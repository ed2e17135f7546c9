"""Taking one of the repository's own git hooks out of the way, for a commit in a later call."""

import os

from commit_guard.api import trust
from commit_guard.core.errors import GuardError
from commit_guard.core.verdict import ASK, Objection
from commit_guard.gate.installed import project_hooks
from commit_guard.git.repository import Repository
from commit_guard.git.run import Git
from commit_guard.hook.predict.skipping import is_weakened, scripts_of_hook
from commit_guard.shell.files import Files

REMEDY = (
    "This takes checks out of the repository's {} hook, which is the user's choice."
    " Otherwise leave the hook, and fix what it reports."
)


def against_hook(path: str, files: Files) -> Objection | None:
    event = os.path.basename(path)
    in_git, _, _ = path.partition(f"{os.sep}.git{os.sep}")
    if not os.path.isfile(path):
        return None
    try:
        repository = Repository(Git(in_git if in_git != path else os.path.dirname(path)))
        may_skip = trust.for_agent(repository).agent["skip_hooks"] == "allow"
    except GuardError:
        return None
    if may_skip or path not in scripts_of_hook(project_hooks(repository), event):
        return None
    if not is_weakened(path, files, is_reviewed=in_git == path):
        return None
    return Objection(ASK, "skips-hooks", path, REMEDY.format(event))
