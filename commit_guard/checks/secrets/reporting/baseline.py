"""A team's `.secrets.baseline`, as detect-secrets writes it."""

from __future__ import annotations

import json
from hashlib import sha1

from commit_guard.checks.secrets.text import Secret, Text
from commit_guard.core.errors import GuardError
from commit_guard.core.policy import BASELINE_FILE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from detect_secrets.core.secrets_collection import SecretsCollection


class Baseline:
    def __init__(self, content: bytes) -> None:
        self.entries = {
            (path.replace("\\", "/").removeprefix("./"), secret.secret_hash)
            for path, secret in _load(content)
        }

    def lists(self, path: str, text: Text, secret: Secret) -> bool:
        """Only a hash of the whole secret counts.

        For GitHub and GitLab tokens and private keys, detect-secrets hashes just the prefix or the
        marker, which would hide every later one in the file.
        """
        return any(
            (path, sha1(spelling, usedforsecurity=False).hexdigest()) in self.entries
            for spelling in _spellings(text, secret)
        )


def only_false_alarms(content: bytes) -> bytes:
    """The baseline with only the entries that someone marked as no secret, in its own audit."""
    if not content:
        return b""
    secrets = _load(content)
    for path in secrets.files:
        secrets[path] = {secret for secret in secrets[path] if secret.is_secret is False}
    return json.dumps({"results": secrets.json()}).encode()


def _load(content: bytes) -> SecretsCollection:
    """Load the results alone: loading the settings would run the plugins that they name."""
    # It is slow to import, and only a secret in a repository with such a file calls for it.
    from detect_secrets.core.secrets_collection import SecretsCollection

    try:
        return SecretsCollection.load_from_baseline(json.loads(content))
    except (ValueError, LookupError, TypeError, AttributeError):
        raise GuardError(
            f"{BASELINE_FILE} is not a baseline of detect-secrets. Fix it, or remove it."
        ) from None


def _spellings(text: Text, secret: Secret) -> list[bytes]:
    """What detect-secrets may have taken for the value."""
    written = text.data[secret.start : secret.end]
    spellings = [secret.value, written]
    if secret.rule == "jwt":
        spellings.append(written[: written.rfind(b".") + 1])
    lead, rest = text.before(secret.start, 200), text.after(secret.end, 200)
    if lead.endswith(b"AccountKey="):
        spellings.append(b"AccountKey=" + written)
    for quote in (b'"', b"'"):
        spellings.append(lead.rpartition(quote)[2] + written + rest.partition(quote)[0])
    return spellings
