"""Taking secrets out of bytes, and finding their copies where nothing names them."""

import copy
from collections.abc import Container, Iterable

from commit_guard.checks.secrets.engine import engine_for
from commit_guard.checks.secrets.known import KnownValue
from commit_guard.checks.secrets.known.settings import SHORTEST
from commit_guard.checks.secrets.reporting.findings import fingerprint
from commit_guard.checks.secrets.text import PASSWORD, Text
from commit_guard.core.policy import Policy

MARK = b"***REMOVED***"


class Copy(KnownValue):
    """A value that a rule has found. A short or plain one may be just a word elsewhere."""

    id = "copy-of-secret"

    def __init__(self, value: bytes) -> None:
        super().__init__(value, PASSWORD, "", "")

    def advice(self, path: str) -> str:
        return "This is the same value as a secret in another commit."


def finding_copies(policy: Policy, values: Iterable[str], wanted: Container[str | None]) -> Policy:
    """A policy that also reports every copy of the values whose fingerprints are `wanted`."""
    encoded = [value.encode() for value in values if len(value) >= SHORTEST]
    copies = [Copy(value) for value in encoded if fingerprint(value) in wanted]
    if not copies:
        return policy
    extended = copy.copy(policy)
    extended.known_values = [*policy.known_values, *copies]
    return extended


def redacted(data: bytes, path: str, wanted: Container[str | None], policy: Policy) -> bytes:
    """The text with a mark in place of each secret whose fingerprint is `wanted`."""
    secrets = engine_for(policy).secrets(Text(data, path))
    spans = {(it.start, it.end) for it in secrets if fingerprint(it.value) in wanted}
    pieces, done = [], 0
    for start, end in sorted(spans):
        pieces += [data[done:start], MARK]
        done = end
    return b"".join([*pieces, data[done:]])
