"""The repository's policy as `init` will leave it, worked out before anything is written."""

import re
import tomllib

import tomlkit

from commit_guard.core.policy import ALLOW_FOLDER, POLICY_FILE, Folder, load_policy
from commit_guard.install.adoption.translation import Translation

HEADING = "# The policy of commit-guard, begun by `commit-guard init`."
TEMPLATE = """\
{heading}
# `commit-guard policy` shows every key, with its value and its source.

[levels] # for a check or for one rule. Without a line here, findings block
{off}secrets = "warn"
{off}attribution = "warn"

[allow]
# paths = ["tests/fixtures/"]  # as in .gitignore
# from_pull_requests = true    # a pull request may bring its own `commit-guard allow` entries

[files]
# forbid = [".env", "*.pem"]
# max_size = "5MB"
"""


class Draft(Folder):
    """The files on disk, under those that are yet to be written."""

    def __init__(self, top: str) -> None:
        super().__init__(top)
        self.contents: dict[str, str] = {}
        self.allowed: list[str] = []

    def read(self, path: str) -> bytes | None:
        return self.contents[path].encode() if path in self.contents else super().read(path)

    def names(self, folder: str) -> list[str]:
        return super().names(folder) + (self.allowed if folder == ALLOW_FOLDER else [])

    def text(self, path: str) -> str:
        return (self.read(path) or b"").decode("utf-8-sig", "replace")


def new_policy(*, warn: bool) -> str:
    # `secrets = "block"` is stricter than the default: it also blocks a file that cannot be read.
    return TEMPLATE.format(heading=HEADING, off="" if warn else "# ")


def add_translation(draft: Draft, translation: Translation) -> bool:
    """Make the policy extend an up-to-date file of the translation. Returns whether it changed."""
    before = dict(draft.contents)
    path = translation.path
    # An empty translation still replaces an earlier one, which may allow more.
    if translation.is_empty() and draft.read(path) is None:
        return False
    if not _is_current(draft.text(path), translation):
        draft.contents[path] = translation.text()
    if path not in load_policy(draft).extended_paths:
        draft.contents[POLICY_FILE] = _extending(draft.text(POLICY_FILE), path)
    return draft.contents != before


def _is_current(text: str, translation: Translation) -> bool:
    """The stamp keeps a person's edits of the file until the source changes."""
    if f"stamp {translation.stamp()}" in text:
        return True
    try:
        return tomllib.loads(text) == translation.document()
    except tomllib.TOMLDecodeError:
        return False


def _extending(policy: str, path: str) -> str:
    document = tomlkit.parse(policy)
    extended = document.get("extends", [])
    if isinstance(extended, str):
        extended = [str(extended)]
    extended.insert(0, path)
    document["extends"] = extended
    return with_line_ends_of(policy, tomlkit.dumps(document))


def with_line_ends_of(original: str, text: str) -> str:
    return re.sub(r"\r?\n", "\r\n", text) if "\r\n" in original else text
