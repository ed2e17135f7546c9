"""What the checks found. Nothing here ever holds a secret's value."""

from __future__ import annotations

SECRET = "secret"
ATTRIBUTION = "attribution"
FILE = "file"
MESSAGE = "message"
# An added allow comment. It breaks no invariant, but someone should know of it.
ALLOW_COMMENT = "allow-comment"
# The rule for one of the user's own values. Its findings have no fingerprint.
KNOWN_SECRET = "known-secret"
BASELINE = "baseline"


class Finding:
    """One breach, in a file (`path`) or in some other `part` of a commit, such as its message.

    `excerpt` is already masked. `fingerprint` is the hash that `commit-guard allow` takes.
    `allowed_by` says what exempts it: "comment", "baseline", "allow list", "path", "pattern" or
    "already committed". `revocation` is the part of `remedy` that says where to revoke a secret.
    `author` and `date` are those of `commit`, and are filled in only over a whole history.
    A known secret has the `variables` that hold it, and loses its fingerprint. `identity` keeps
    that for comparing values, and must never be printed or stored.
    """

    def __init__(
        self,
        kind: str,
        rule: str,
        *,
        path: str | None = None,
        part: str | None = None,
        line: int | None = None,
        end_line: int | None = None,
        excerpt: str = "",
        remedy: str = "",
        fingerprint: str | None = None,
        allowed_by: str | None = None,
        commit: str | None = None,
        revocation: str = "",
    ) -> None:
        self.kind = kind
        self.rule = rule
        self.path = path
        self.part = part
        self.line = line
        self.end_line = end_line or line
        self.excerpt = excerpt
        self.remedy = remedy
        self.fingerprint = fingerprint
        self.allowed_by = allowed_by
        self.commit = commit
        self.revocation = revocation
        self.author: str | None = None
        self.date: str | None = None
        self.variables: list[str] = []
        self.identity = fingerprint

    @property
    def place(self) -> str:
        if self.path is not None:
            return f"{self.path}:{self.line}" if self.line else self.path
        return f"{self.part}, line {self.line}" if self.line else str(self.part)

    @property
    def tag(self) -> str:
        """The name of the tag whose message or tagger this is in, if any."""
        return (self.part or "").partition(" of tag ")[2]

    def __repr__(self) -> str:
        return f"<Finding {self.rule} in {self.place!r}>"


class Outcome:
    """The findings of one run, and how much it read, so that a pass over nothing shows.

    Only `findings` block. `warnings` are those at the level "warn", and `allowed` are exempt.
    `help` is the policy's text for whoever is refused.
    """

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        self.warnings: list[Finding] = []
        self.allowed: list[Finding] = []
        self.allow_comments: list[Finding] = []
        self.commits = 0
        self.messages = 0
        self.files = 0
        self.lines = 0
        self.help = ""

    def lists(self) -> tuple[list[Finding], ...]:
        return self.findings, self.warnings, self.allowed, self.allow_comments

    def reported(self) -> list[Finding]:
        """The findings and the warnings."""
        return self.findings + self.warnings

    def everything(self) -> list[Finding]:
        return [finding for findings in self.lists() for finding in findings]

    def add(self, other: Outcome) -> None:
        for ours, theirs in zip(self.lists(), other.lists(), strict=True):
            ours += theirs
        self.commits += other.commits
        self.messages += other.messages
        self.files += other.files
        self.lines += other.lines
        self.help = self.help or other.help

    def __repr__(self) -> str:
        return f"<Outcome findings={self.findings} warnings={self.warnings}>"
