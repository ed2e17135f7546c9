"""Tokens in identities, and in the names of files and refs."""

from collections.abc import Iterator

from commit_guard.checks.secrets.engine import GUESSING_RULES, Engine, Scan
from commit_guard.checks.secrets.text import Text
from commit_guard.core.change import Change

TAG_MESSAGE = "message of tag "
RENAME = "Give it another name."
CHANGE_IDENTITY = "Correct user.name and user.email in git's settings, and try again."


def names_of(change: Change) -> Iterator[tuple[str, str, str]]:
    """Each name but those of files: what reports call it, its text, and the remedy."""
    committer = "committer"
    if change.message_name.startswith(TAG_MESSAGE):
        committer = f"tagger of tag {change.message_name.removeprefix(TAG_MESSAGE)}"
    for part, identity in (("author", change.author), (committer, change.committer)):
        if identity:
            yield part, _without_domain(identity), CHANGE_IDENTITY
    for part, name in change.names.items():
        yield part, name, RENAME


def _without_domain(identity: str) -> str:
    """A team's rule against its internal host names must not refuse its members' addresses."""
    person, at, domain = identity.rpartition("@")
    is_host = "." in domain and domain.strip(">").replace(".", "").replace("-", "").isalnum()
    return person if at and is_host else identity


def scan_name(engine: Engine, name: str) -> Scan:
    """Only known forms count, since names are full of digests and random ids."""
    # The second line keeps the name from being read as a file that holds only a password.
    scan = engine.scan(Text(name.encode(errors="replace") + b"\n.", ""))
    scan.secrets = [secret for secret in scan.secrets if secret.rule not in GUESSING_RULES]
    return scan
