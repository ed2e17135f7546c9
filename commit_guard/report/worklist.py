"""The result of an audit. Its texts are masked already, and nothing here holds a secret's value."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import StrEnum

from commit_guard.core.errors import GuardError
from commit_guard.core.finding import KNOWN_SECRET

LOCAL_PREFIX = "local-"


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

    def may_show_hash(self) -> bool:
        """Reports get passed on. A password can be guessed from its hash, but a token cannot."""
        if self.is_token:
            return self.rule != KNOWN_SECRET
        return self.pushed and not self.in_use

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

    def urgency(self) -> tuple[object, ...]:
        return not self.secrets, min(map(AuditedSecret.urgency, self.secrets), default=())


Copies = list[tuple[AuditedRepository, AuditedSecret]]


@dataclass
class Audit:
    """`errors` says, by its path, why each clone that is missing here could not be read."""

    version: str
    time: str
    repositories: list[AuditedRepository] = field(default_factory=list)
    errors: dict[str, str] = field(default_factory=dict)

    def values(self) -> list[Copies]:
        """Each value once, with every clone's copy of it. The most urgent come first."""
        copies = [(clone, secret) for clone in self.repositories for secret in clone.secrets]
        by_value: dict[str, Copies] = {}
        for clone, secret in sorted(copies, key=lambda copy: copy[1].urgency()):
            by_value.setdefault(secret.fingerprint, []).append((clone, secret))
        return list(by_value.values())

    def copies_of(self, name: str) -> Copies:
        """Every clone's copy of the value that has this fingerprint or local id."""
        for copies in self.values():
            if any(name in (secret.fingerprint, secret.local_id) for _, secret in copies):
                return copies
        # The argument is not repeated, in case it is the secret itself.
        raise GuardError("the audit of these clones lists no such fingerprint. Nothing changed.")

    def hide_private_hashes(self) -> Audit:
        for copies in self.values():
            secrets = [secret for _, secret in copies]
            if not any(secret.may_show_hash() for secret in secrets):
                for secret in secrets:
                    secret.fingerprint = secrets[0].local_id
        return self

    def count(self, state: State = State.OPEN) -> int:
        """The number of different values that are in this state."""
        return sum(copies[0][1].state == state for copies in self.values())
