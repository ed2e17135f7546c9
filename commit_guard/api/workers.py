"""Sharing a long history or many files among processes, if there is enough work to pay for them."""

from __future__ import annotations

import os
import signal
import sys
import threading
from contextlib import contextmanager, suppress
from functools import partial
from itertools import accumulate

from commit_guard.checks import run_checks
from commit_guard.core.errors import GuardError, describe
from commit_guard.core.finding import Outcome
from commit_guard.core.found_values import FoundValues

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator, Sequence
    from multiprocessing.connection import Connection
    from typing import TypeVar

    from commit_guard.core.change import Change
    from commit_guard.core.policy import Policy

    Item = TypeVar("Item")
    # What one worker checks. It is called in that worker, and must survive pickling.
    Share = Callable[[], Iterable[Change]]

MOST_WORKERS = 16
BYTES_PER_WORKER = 2 << 20
# Beside its content, each file costs about as much as this many bytes.
BYTES_PER_FILE = 2000
# Neighbouring files and commits are alike, so several turns for each worker even the load out.
TURNS_PER_WORKER = 8
START_METHOD = "fork" if sys.platform == "linux" else "spawn"
CHANGES_PER_REPORT = 32
_ENVIRONMENT_LOCK = threading.Lock()


def worker_count(most: int) -> int:
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    return max(1, min(cores, MOST_WORKERS, most))


def deal_files(files: Sequence[Item], locations: Iterable[str]) -> list[list[Item]]:
    """The files of each worker, of which there is at least one."""
    costs = [_size_on_disk(location) + BYTES_PER_FILE for location in locations]
    count = worker_count(min(len(files), sum(costs) // BYTES_PER_WORKER))
    hands: list[list[Item]] = [[] for _ in range(count)]
    loads = [0] * count
    turn_cost = sum(costs) // (count * TURNS_PER_WORKER)
    worker = turn_end = 0
    for file, cost, dealt in zip(files, costs, accumulate(costs), strict=True):
        if dealt > turn_end:
            worker, turn_end = loads.index(min(loads)), dealt + turn_cost
        hands[worker].append(file)
        loads[worker] += cost
    return hands


def _size_on_disk(location: str) -> int:
    try:
        return os.path.getsize(location)
    except OSError:
        return 0


def check_shares(shares: Sequence[Share], policy: Policy, *, whole_files: bool = False) -> Outcome:
    """The findings come in the order of their paths, as they do from a single process."""
    if len(shares) == 1:
        return run_checks(shares[0](), policy, whole_files=whole_files)
    outcome = check_in_workers(shares, policy, whole_files=whole_files)
    for findings in outcome.lists():
        findings.sort(key=lambda finding: (finding.path is None, finding.path or ""))
    return outcome


def check_in_workers(
    shares: Sequence[Share],
    policy: Policy,
    advance: Callable[[int], object] = lambda count: None,
    *,
    whole_files: bool = False,
) -> Outcome:
    """`advance` is told of each further number of changes that have been read."""
    import multiprocessing  # it takes a quarter of the time of a usual commit

    context = multiprocessing.get_context(START_METHOD)
    check = partial(run_checks, policy=policy, whole_files=whole_files)
    workers, readers = [], []
    try:
        for share in shares:
            reader, writer = context.Pipe(duplex=False)
            worker = context.Process(  # type: ignore[attr-defined]
                target=_work, args=(share, check, reader, writer)
            )
            with safe_import_path():
                worker.start()
            writer.close()
            workers.append(worker)
            readers.append(reader)
        return _collect(readers, advance)
    finally:
        for worker in workers:
            worker.kill()
            worker.join()


@contextmanager
def safe_import_path() -> Iterator[None]:
    """A fresh interpreter would otherwise import from the current folder, which is under check."""
    with _ENVIRONMENT_LOCK:
        before = os.environ.get("PYTHONSAFEPATH")
        os.environ["PYTHONSAFEPATH"] = "1"
        try:
            yield
        finally:
            if before is None:
                del os.environ["PYTHONSAFEPATH"]
            else:
                os.environ["PYTHONSAFEPATH"] = before


def _work(
    share: Share,
    check: Callable[[Iterable[Change]], Outcome],
    reader: Connection,
    writer: Connection,
) -> None:
    """Send counts of changes read, and then the Outcome with its values, or else an error."""
    reader.close()  # so that sending fails, and ends this process, once the parent is gone
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    result: tuple[Outcome, list[str]] | GuardError
    try:
        with FoundValues() as found:
            result = check(_reporting_progress(share(), writer)), found.values()
    except GuardError as error:
        result = error
    except Exception as error:
        result = GuardError(describe(error))
    with suppress(OSError):
        writer.send(result)


def _reporting_progress(changes: Iterable[Change], writer: Connection) -> Iterator[Change]:
    for number, change in enumerate(changes, 1):
        yield change
        if number % CHANGES_PER_REPORT == 0:
            writer.send(CHANGES_PER_REPORT)


def _collect(readers: list[Connection], advance: Callable[[int], object]) -> Outcome:
    from multiprocessing.connection import wait

    outcome, found = Outcome(), FoundValues()
    while readers:
        ready = wait(readers)
        for reader in [each for each in readers if each in ready]:
            try:
                message = reader.recv()
            except (EOFError, OSError):
                raise GuardError(
                    "a worker process died before it had checked its share. "
                    "The machine may be short of memory."
                ) from None
            if isinstance(message, GuardError):
                raise message
            if isinstance(message, int):
                advance(message)
            else:
                outcome.add(message[0])
                found.add(message[1])
                readers.remove(reader)
    # One worker's value may stand in a path or an excerpt that another reports.
    found.mask_findings(outcome.everything())
    return outcome
