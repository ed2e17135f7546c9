"""The result of an audit. Its texts are masked already, and nothing here holds a secret's value."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum


class State(StrEnum):
    OPEN = "open"
    REVOKED = "revoked"
    ALLOWED = "allowed"


@dataclass
class Origin:
    """Where a secret came in: in a file (`path`), or in another `part` of a commit or tag."""

    commit: str | None
    author: str
    date: str
    path: str | None
    line: int | None
    part: str | None
    place: str


@dataclass
class AuditedSecret:
    """One value in one clone. `in_use` says that it is still one of the user's known values.

    `place_in_tree` is where HEAD has it, `reason` says why it is not open, and `also_in` has the
    paths of the other audited clones that hold it. `is_token` is true if its issuer is known.
    `local_id` names it by its origin, and is the `fingerprint` too if its hash must stay private.
    """

    fingerprint: str
    rule: str
    excerpt: str
    remedy: str
    state: State
    in_tree: bool
    pushed: bool
    refs: tuple[str, ...]
    first: Origin
    is_token: bool
    local_id: str
    in_use: bool = False
    place_in_tree: str | None = None
    reason: str = ""
    also_in: list[str] = field(default_factory=list)

    def urgency(self) -> tuple[object, ...]:
        """A key that sorts the most urgent first, and then the oldest."""
        risks = (self.in_use, self.pushed, self.is_token, self.in_tree)
        lacks = (not risk for risk in risks)
        return list(State).index(self.state), *lacks, -len(self.also_in), self.first.date


@dataclass
class AuditedRepository:
    """`not_read` names the files whose content could not be checked."""

    path: str
    head: str | None
    secrets: list[AuditedSecret]
    commits: int
    ai_credits: int
    not_read: list[str]


@dataclass
class Audit:
    """`errors` says, by its path, why each clone that is missing here could not be read."""

    version: str
    time: str
    repositories: list[AuditedRepository] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)

    def values(self) -> list[list[tuple[AuditedRepository, AuditedSecret]]]:
        """Each value once, with every clone's copy of it. The most urgent come first."""
        copies = [(clone, secret) for clone in self.repositories for secret in clone.secrets]
        by_value: dict[str, list[tuple[AuditedRepository, AuditedSecret]]] = {}
        for clone, secret in sorted(copies, key=lambda copy: copy[1].urgency()):
            by_value.setdefault(secret.fingerprint, []).append((clone, secret))
        return list(by_value.values())

    def count(self, state: State = State.OPEN) -> int:
        """The number of different values that are in this state."""
        return sum(copies[0][1].state == state for copies in self.values())
