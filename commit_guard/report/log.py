"""The user's private record of refusals and warnings, as JSON Lines. It never holds a secret."""

import json
import os
import time
from collections.abc import Iterator, Sequence
from typing import Any

from commit_guard.core.finding import Finding, Outcome
from commit_guard.core.locks import Lock
from commit_guard.core.paths import state_folder
from commit_guard.core.policy.kinds import WARN
from commit_guard.core.verdict import Verdict

# There are two files of at most this size: the current one, and the one before it.
FILE_BYTES = 500_000
RECENT_BYTES = 20_000
MOST_CAUSES = 20
FIELD_CHARACTERS = 1000
LOCK_SECONDS = 1
# A pipe in the file's place would otherwise hold the hook until the agent gives up on it.
OPEN_FLAGS = os.O_RDWR | os.O_APPEND | os.O_CREAT | getattr(os, "O_NONBLOCK", 0)


def log_path() -> str:
    return os.path.join(state_folder(), "log.jsonl")


def log_block(agent: str, verdict: Verdict, call_id: object = None) -> None:
    """One line for each cause. Never raises. The gate's `agent` is "git"."""
    causes = verdict.causes[:MOST_CAUSES] or [("could-not-check", "")]
    entries = [{"decision": verdict.decision, "rule": rule, "place": at} for rule, at in causes]
    write_entries(agent, verdict.repository, entries, call_id)


def log_outcome(agent: str, repository: str | None, outcome: Outcome) -> None:
    """One line for each finding and each warning. Never raises."""
    entries = _entries(outcome.findings, "deny") + _entries(outcome.warnings, WARN)
    write_entries(agent, repository, entries)


def log_warnings(
    agent: str, repository: str | None, warnings: Sequence[Finding], call_id: object = None
) -> None:
    write_entries(agent, repository, _entries(warnings, WARN), call_id)


def _entries(findings: Sequence[Finding], decision: str) -> list[dict[str, str]]:
    shown = findings[:MOST_CAUSES]
    return [{"decision": decision, "rule": each.rule, "place": each.place} for each in shown]


def write_entries(
    agent: str, repository: str | None, entries: list[dict[str, str]], call_id: object = None
) -> None:
    """Two hooks that say the same of one tool call (`call_id`) are recorded once."""
    if not entries:
        return
    try:
        shared = {"agent": agent, "repository": repository}
        call = {"call": call_id[:100]} if isinstance(call_id, str) else {}
        _append([_masked(shared | entry) | call for entry in entries])
    except Exception:
        pass  # a full disk or a read-only home must change no verdict


def read_entries() -> Iterator[dict[str, Any]]:
    """Oldest first."""
    for path in filter(os.path.isfile, (log_path() + ".1", log_path())):
        with open(path, "rb") as file:
            for line in file:
                try:
                    entry = json.loads(line)
                except ValueError:
                    continue  # cut short by a full disk
                if isinstance(entry, dict):
                    yield entry


def _masked(entry: dict[str, str | None]) -> dict[str, str | None]:
    """A file's or a folder's name can be a secret too."""
    from commit_guard.checks.secrets import mask_secrets

    return {key: text and mask_secrets(text)[:FIELD_CHARACTERS] for key, text in entry.items()}


def _append(entries: list[dict[str, str | None]]) -> None:
    path, now = log_path(), time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())
    os.makedirs(state_folder(), 0o700, exist_ok=True)
    data = "".join(json.dumps({"time": now} | entry) + "\n" for entry in entries).encode()
    with Lock(os.path.join(state_folder(), ".lock"), LOCK_SECONDS):
        if os.path.isfile(path) and os.path.getsize(path) + len(data) > FILE_BYTES:
            os.replace(path, path + ".1")
        with open(os.open(path, OPEN_FLAGS, 0o600), "r+b") as file:
            os.chmod(path, 0o600)
            file.seek(max(0, file.seek(0, os.SEEK_END) - len(data) - RECENT_BYTES))
            recent = file.read()
            if "call" in entries[0] and json.dumps(entries[0])[1:].encode() in recent:
                return
            if recent and not recent.endswith(b"\n"):  # cut short by a full disk
                file.write(b"\n")
            file.write(data)
