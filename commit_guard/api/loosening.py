"""The ways in which one policy lets through what another would stop."""

from collections.abc import Iterable

from commit_guard.checks.known_findings import known_keys
from commit_guard.checks.secrets.reporting.baseline import Baseline
from commit_guard.core.policy import (
    ALLOW_FOLDER,
    BASELINE_FILE,
    KNOWN_FINDINGS_FILE,
    OWN_FOLDER,
    POLICY_FILE,
    Policy,
)
from commit_guard.core.policy.keys import KEYS

REVOKED_FOLDER = f"{OWN_FOLDER}/revoked"
REPLACES_UNREADABLE = f"{POLICY_FILE} replaces a policy that cannot be read"


def loosenings(old: Policy, new: Policy) -> list[str]:
    changes = [
        f"{POLICY_FILE}: {key}"
        for key, kind in KEYS.items()
        if kind.is_looser(old.value(key), new.value(key))
    ]
    # The trailer that is required of agents is never refused as credit.
    trailer = new.message["require_from_agents"]
    if not old.message["require_from_agents"] and trailer.lower() not in ("", "assisted-by"):
        changes.append(f"{POLICY_FILE}: message.require_from_agents")
    # Such a file can be changed later with no commit to show for it.
    if new.outside_paths - old.outside_paths:
        changes.append(f"{POLICY_FILE}: extends")
    added = new.allowed_fingerprints() - old.allowed_fingerprints()
    changes += [f"{ALLOW_FOLDER}/{name}" for name in sorted(added)]
    revoked = _revoked(new) - _revoked(old)
    changes += [f"{REVOKED_FOLDER}/{name}" for name in sorted(revoked)]
    if known_keys(new) - known_keys(old):
        changes.append(f"{KNOWN_FINDINGS_FILE}: new entries")
    if _detect_secrets_entries(new) - _detect_secrets_entries(old):
        changes.append(f"{BASELINE_FILE}: new entries")
    return changes


def loosened_from_all(new: Policy, olds: Iterable[Policy | None]) -> list[str]:
    """What `new` lets through and none of `olds` did. None is a policy that cannot be read."""
    common: list[str] | None = None
    for old in olds:
        changes = [REPLACES_UNREADABLE] if old is None else loosenings(old, new)
        common = changes if common is None else [change for change in common if change in changes]
        if not common:
            break
    return common or []


def _revoked(policy: Policy) -> set[str]:
    files = policy.repository_files
    return set(files.names(REVOKED_FOLDER) if files else ())


def _detect_secrets_entries(policy: Policy) -> set[tuple[str, str]]:
    content = policy.read(BASELINE_FILE)
    return Baseline(content).entries if content else set()
