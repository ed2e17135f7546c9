"""Taking secrets out of bytes."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from commit_guard.checks.secrets.engine import engine_for
from commit_guard.checks.secrets.reporting.findings import fingerprint
from commit_guard.checks.secrets.text import Secret, Text
from commit_guard.core.policy import Policy

MARK = b"***REMOVED***"


def secrets_in(
    data: bytes, path: str, fingerprints: Collection[str | None], policy: Policy
) -> list[Secret]:
    """Those of the text's secrets that have one of these fingerprints."""
    secrets = engine_for(policy).secrets(Text(data, path))
    return [secret for secret in secrets if fingerprint(secret.value) in fingerprints]


def redacted(data: bytes, secrets: Sequence[Secret]) -> bytes:
    for start, end in sorted({(secret.start, secret.end) for secret in secrets}, reverse=True):
        data = data[:start] + MARK + data[end:]
    return data
