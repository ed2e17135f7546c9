"""The audit: every secret in the history of some clones, as a list of what to revoke."""

from __future__ import annotations

import multiprocessing
import signal
from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from contextlib import suppress
from contextvars import Context
from datetime import UTC, datetime
from functools import partial

from commit_guard import __version__
from commit_guard.api import trust, workers
from commit_guard.api.allow_list import require_no_secret
from commit_guard.api.audit.clone import Clone, known_fingerprints, record_revoked
from commit_guard.api.audit.discovery import find_clones
from commit_guard.api.history import Progress
from commit_guard.api.trust import Path
from commit_guard.core.errors import GuardError, describe
from commit_guard.git.repository import Repo, folder_of
from commit_guard.report.printing import masked
from commit_guard.report.worklist import Audit, AuditedRepository, AuditedSecret, State

# Smaller clones are audited side by side. A larger one shares its own history among the workers.
LARGE_CLONE_KIB = 16_000
MOST_SIDE_BY_SIDE = 4

# Given `total` steps and their `label`, it returns the function that advances a progress bar.
LabelledProgress = Callable[..., Callable[[int], object]]
# A clone's audit with the fingerprints of its known values, or else why it failed.
Attempt = tuple[AuditedRepository, set[str]] | str


def audit(
    paths: Repo | Iterable[Repo] = ".", *, config: Path | None = None, use_workers: bool = False
) -> Audit:
    """List the secrets in every ref of these clones, or of the clones in these folders.

    A clone that cannot be read is named in the result's `errors`, and hides no other.
    """
    if isinstance(paths, str) or not isinstance(paths, Iterable):
        paths = [paths]
    return survey(map(folder_of, paths), config, use_workers).hide_private_hashes()


def survey(
    paths: Iterable[str],
    config: Path | None = None,
    use_workers: bool = True,
    progress: LabelledProgress = lambda total, label: lambda count: None,
) -> Audit:
    """An audit in which every fingerprint is still a hash. It must not be shown as it is."""
    result = Audit(__version__, datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"))
    errors: dict[str, str] = {}
    in_use: set[str] = set()
    with suppress(GuardError):  # the current folder need not be among the clones, or be readable
        in_use |= known_fingerprints(trust.for_person(".", config))
    for path, attempt in _audit_each(find_clones(paths, errors), config, use_workers, progress):
        if isinstance(attempt, str):
            errors[path] = attempt
        else:
            repository, known = attempt
            result.repositories.append(repository)
            in_use |= known
    result.errors = {masked(path): masked(errors[path]) for path in sorted(errors)}
    _join(result, in_use)
    return result


def revoke(result: Audit, fingerprints: Collection[str], reason: str) -> list[str]:
    """Record in each surveyed clone that holds them that these secrets are dead.

    Returns the paths of the records. Raises GuardError, and writes none, if no clone holds one.
    """
    require_no_secret(reason)
    copies = [copy for name in fingerprints for copy in result.copies_of(name)]
    return [record_revoked(clone.path, secret, reason) for clone, secret in copies]


def _audit_each(
    sizes: dict[str, int], config: Path | None, use_workers: bool, progress: LabelledProgress
) -> Iterator[tuple[str, Attempt]]:
    waiting = sorted(sizes, key=sizes.__getitem__, reverse=True)
    small = [path for path in waiting if sizes[path] < LARGE_CLONE_KIB]
    count = workers.worker_count(min(len(small) // 2, MOST_SIDE_BY_SIDE))
    if use_workers and count > 1:
        waiting = waiting[: -len(small)]
        yield from _side_by_side(small, config, count, progress(len(small), "Clones"))
    for number, path in enumerate(waiting, 1):
        label = masked(f"Commits of {path} ({number} of {len(waiting)})")
        yield path, _audit_clone(path, config, use_workers, partial(progress, label=label))


def _side_by_side(
    paths: list[str], config: Path | None, count: int, advance: Callable[[int], object]
) -> Iterator[tuple[str, Attempt]]:
    context = multiprocessing.get_context(workers.START_METHOD)
    pool = ProcessPoolExecutor(count, context, signal.signal, (signal.SIGINT, signal.SIG_IGN))
    try:
        with workers.safe_import_path():
            jobs = {pool.submit(_audit_clone, path, config, False, None): path for path in paths}
        for job in as_completed(jobs):
            advance(1)
            yield jobs[job], "its worker process died" if job.exception() else job.result()
    finally:
        pool.shutdown(cancel_futures=True)


def _audit_clone(
    path: str, config: Path | None, use_workers: bool, progress: Progress | None
) -> Attempt:
    try:
        clone = Clone(path, config)
        # In a context of its own, a clone is searched only for its own values.
        return Context().run(clone.audit, use_workers, progress), known_fingerprints(clone.policy)
    except Exception as error:
        return describe(error)


def _join(result: Audit, in_use: set[str]) -> None:
    """Tell each secret what the other clones know of its value, and put the most urgent first."""
    result.repositories.sort(key=lambda clone: clone.path)
    for copies in result.values():
        secrets = [secret for _, secret in copies]
        revoked = next((secret for secret in secrets if secret.state == State.REVOKED), None)
        for clone, secret in copies:
            secret.in_use = secret.fingerprint in in_use
            secret.also_in = [other.path for other, _ in copies if other is not clone]
            if revoked:
                secret.state, secret.reason = State.REVOKED, revoked.reason
    for clone in result.repositories:
        clone.secrets.sort(key=AuditedSecret.urgency)
    result.repositories.sort(key=AuditedRepository.urgency)
