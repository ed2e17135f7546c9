"""The audit: every secret in the history of some clones, as a list of what to revoke."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Iterator
from contextvars import Context
from datetime import UTC, datetime

from commit_guard import __version__
from commit_guard.api.allow_list import require_no_secret
from commit_guard.api.audit.clone import Clone, open_clone, record_revoked
from commit_guard.api.history import Progress
from commit_guard.api.trust import Path
from commit_guard.core.errors import GuardError, describe
from commit_guard.core.finding import KNOWN_SECRET
from commit_guard.core.paths import work_tree_around
from commit_guard.report.printing import masked
from commit_guard.report.worklist import REVOKED, Audit, AuditedSecret


def audit(
    paths: Path | Iterable[Path] = ".",
    *,
    config: Path | None = None,
    use_workers: bool = False,
    progress: Callable[[str], Progress] | None = None,
) -> Audit:
    """List the secrets in every ref of these clones, or of the clones in these folders.

    A clone that cannot be read is named in the result's `errors`, and hides no other.
    `progress` is called with a label for each clone.
    """
    result = Audit(__version__, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"))
    errors: dict[str, str] = {}
    names = paths if isinstance(paths, Iterable) and not isinstance(paths, str) else [paths]
    clones = _distinct(clone for name in names for clone in _clones_at(os.fspath(name), errors))
    for number, path in enumerate(clones, 1):
        label = masked(f"{number}/{len(clones)} {os.path.basename(path)}")
        try:
            clone = Clone(path, os.fspath(config) if config else None)
            # In a context of its own, a clone is searched only for its own values.
            found = Context().run(clone.audit, use_workers, progress(label) if progress else None)
            result.repositories.append(found)
        except Exception as error:
            errors[path] = describe(error)
    result.errors = {masked(path): masked(cause) for path, cause in errors.items()}
    _join(result)
    return result


def revoke(result: Audit, fingerprints: Collection[str], reason: str) -> list[str]:
    """Record in each audited clone that holds them that these secrets are dead.

    Returns the paths of the records. Raises GuardError, and writes none, if no clone holds one.
    """
    require_no_secret(reason)
    held = [(clone.path, secret) for clone in result.repositories for secret in clone.secrets]
    copies = []
    for name in fingerprints:
        named = [copy for copy in held if name in (copy[1].fingerprint, copy[1].local_id)]
        if not named:
            # The argument is not repeated, in case it is the secret itself.
            raise GuardError(
                "the audit lists no secret with that fingerprint. Nothing is recorded."
            )
        copies += named
    return [record_revoked(path, secret, reason) for path, secret in copies]


def _clones_at(path: str, errors: dict[str, str]) -> list[str]:
    """The clone at `path`, or those below it, or else the one around it."""
    path = os.path.realpath(path)
    around = work_tree_around(path)
    if around and path == os.path.realpath("."):
        return [around]
    clones = list(_clones_below(path, errors))
    if not clones and path not in errors:
        if around:
            return [around]
        errors[path] = "there is no clone in this folder"
    return clones


def _clones_below(folder: str, errors: dict[str, str]) -> Iterator[str]:
    if _is_clone(folder):
        yield folder
        return
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name)
    except OSError as error:
        errors[folder] = error.strerror or "it cannot be read"
        return
    for entry in entries:
        # A link is followed only to a clone, so that none leads in a circle.
        if entry.is_dir(follow_symlinks=False) or _is_clone(entry.path):
            yield from _clones_below(os.path.realpath(entry.path), errors)


def _is_clone(folder: str) -> bool:
    """True of a damaged clone too, which must be named and not passed over."""

    def has(name: str) -> bool:
        return os.path.lexists(os.path.join(folder, name))

    return has(".git") or sum(map(has, ("HEAD", "objects", "refs", "packed-refs"))) > 1


def _distinct(clones: Iterable[str]) -> list[str]:
    """Linked work trees share their history with the main one, which stands for them."""
    distinct: dict[str, str] = {}
    for clone in sorted(set(clones), key=lambda c: (os.path.isfile(os.path.join(c, ".git")), c)):
        try:
            distinct.setdefault(os.path.realpath(open_clone(clone).common_dir), clone)
        except GuardError:
            distinct[clone] = clone
    return list(distinct.values())


def _join(result: Audit) -> None:
    """Tell each secret what the other clones know of its value, and put the most urgent first."""
    for copies in result.values():
        secrets = [secret for _, secret in copies]
        revoked = next((secret for secret in secrets if secret.state == REVOKED), None)
        name = secrets[0].fingerprint if any(map(_may_show_hash, secrets)) else secrets[0].local_id
        for clone, secret in copies:
            secret.fingerprint = name
            secret.also_in = [other.path for other, _ in copies if other is not clone]
            secret.in_use = any(each.in_use for each in secrets)
            if revoked:
                secret.state, secret.reason = REVOKED, revoked.reason
    for clone in result.repositories:
        clone.secrets.sort(key=AuditedSecret.urgency)
    result.repositories.sort(key=lambda c: (not c.secrets, [s.urgency() for s in c.secrets[:1]]))


def _may_show_hash(secret: AuditedSecret) -> bool:
    """A report gets passed on, and a password can be guessed from its hash, though no token can."""
    return secret.rule != KNOWN_SECRET and (secret.pushed or secret.is_token)
