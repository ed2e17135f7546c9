"""The secret check. engine.py finds secrets in bytes, and findings.py reports the new ones."""

from __future__ import annotations

from commit_guard.checks.check import Check
from commit_guard.checks.secrets.archives import NOT_READ, is_archive
from commit_guard.checks.secrets.engine import GUESSING_RULES, Engine, Scan, engine_for
from commit_guard.checks.secrets.finders.private_keys import is_key_store
from commit_guard.checks.secrets.text import Secret, Text
from commit_guard.core import found_values
from commit_guard.core.change import Change, File, Hunk
from commit_guard.core.errors import GuardError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from commit_guard.checks.secrets.reporting.findings import Reporter
    from commit_guard.core.finding import Finding
    from commit_guard.core.policy import Policy

_BYTE_ORDER_MARKS = b"\xef\xbb\xbf\xff\xfe"


class Secrets(Check):
    name = "secrets"
    rules_that_warn = (NOT_READ,)

    def __init__(self, policy: Policy) -> None:
        super().__init__(policy)
        if policy.secrets["disable"]:
            from commit_guard.checks.secrets.catalogue import misspelt_rule

            if mistake := misspelt_rule(policy):
                raise GuardError(mistake)
        self._engine = engine_for(policy)
        self._change = Change()
        self._file: File | None = None
        self._is_first_hunk = False
        self._key_store: str | None = None  # the last one's path: it is reported once
        # The fingerprints found in the file, if it is an archive.
        self._in_archive: set[str | None] | None = None
        self._started_reporter: Reporter | None = None

    def has_rule(self, rule: str) -> bool:
        from commit_guard.checks.secrets.catalogue import catalogue

        return rule in catalogue(self.policy)

    def check_commit(self, change: Change) -> Iterator[Finding]:
        self._change = change
        self._start_file(None)
        if change.message:
            for scan in _scans_with_results(
                self._engine, change.message.encode(errors="replace"), ""
            ):
                yield from self._reporter().in_message(change.message_name, scan)

    def check_file(self, file: File) -> tuple[()]:
        self._start_file(file)
        return ()

    def check_hunk(self, hunk: Hunk) -> Iterator[Finding]:
        if self._is_first_hunk and self._file and is_archive(self._file, hunk):
            yield from self._check_archive(self._file)
        self._is_first_hunk = False
        if self._in_archive is None:
            yield from self._check_text(hunk)
            return
        # A token may also lie in an archive's own bytes: in a name, a comment or what follows it.
        for finding in self._check_text(hunk):
            if finding.fingerprint not in self._in_archive and finding.rule not in GUESSING_RULES:
                yield finding

    def _start_file(self, file: File | None) -> None:
        self._file, self._is_first_hunk = file, True
        self._key_store = self._in_archive = None

    def _check_archive(self, file: File) -> Iterator[Finding]:
        from commit_guard.checks.secrets.archives.findings import findings_in

        def mask(name: str) -> str:
            return mask_secrets(name, self.policy, guess=False)

        self._in_archive = {None}
        for finding in findings_in(file, self._check_text, mask):
            self._in_archive.add(finding.fingerprint)
            if finding.rule not in self.policy.secrets["disable"]:
                yield finding

    def _check_text(self, hunk: Hunk) -> Iterator[Finding]:
        if not hunk.added or hunk.path == self._key_store:
            return
        if is_key_store(hunk.path, hunk.text) and "key-store" not in self.policy.secrets["disable"]:
            self._key_store = hunk.path
            yield self._reporter().key_store(self._change, self._file, hunk)
            return
        for scan in _scans_with_results(self._engine, hunk.text, hunk.path):
            yield from self._reporter().in_file(self._change, self._file, hunk, scan)

    def finish(self) -> None:
        if self._started_reporter:
            self._started_reporter.old_values.mark(self._fingerprints_in)

    def _fingerprints_in(self, contents: Iterable[File | Hunk]) -> set[str | None]:
        check = Secrets(self.policy)
        fingerprints = set()
        for item in contents:
            findings = check.check_hunk(item) if isinstance(item, Hunk) else check.check_file(item)
            fingerprints |= {finding.fingerprint for finding in findings}
        return fingerprints

    def _reporter(self) -> Reporter:
        """Most commits have no finding, and never import it."""
        if not self._started_reporter:
            from commit_guard.checks.secrets.reporting.findings import Reporter

            self._started_reporter = Reporter(self.policy)
        return self._started_reporter


CHECK = Secrets


def mask_secrets(text: str, policy: Policy | None = None, *, guess: bool = True) -> str:
    """`text` with stars for every secret in it, and for every value that a check has found.

    A policy adds its team's rules, and drops none. Without `guess`, only known forms are masked.
    """
    masked = _masked(text, *_secrets_in(text, policy)) if guess else mask_tokens(text, policy)
    return found_values.mask(masked)


def mask_tokens(text: str, policy: Policy | None = None) -> str:
    """`text` with stars for each secret that is known by its form."""
    data, secrets = _secrets_in(text, policy)
    return _masked(text, data, [each for each in secrets if each.rule not in GUESSING_RULES])


def _masked(text: str, data: bytes, secrets: list[Secret]) -> str:
    if not secrets:
        return text
    from commit_guard.checks.secrets.reporting.masking import without

    return without(data, secrets)


def remember_secrets_in(text: str, policy: Policy | None = None) -> None:
    """Have the secrets of this text masked wherever they are later shown without their context."""
    data, secrets = _secrets_in(text, policy)
    for secret in secrets:
        found_values.remember(secret.value, data[secret.start : secret.end])


def _secrets_in(text: str, policy: Policy | None) -> tuple[bytes, list[Secret]]:
    data = text.encode(errors="surrogatepass").replace(b"\0", b" ")
    return data, engine_for(policy).secrets(Text(data, ".env"))  # the strictest reading


def _scans_with_results(engine: Engine, data: bytes, path: str) -> Iterator[Scan]:
    data = data.lstrip(_BYTE_ORDER_MARKS)
    scan = engine.scan(Text(data.replace(b"\0", b""), path, data))
    if scan.secrets or scan.comment_places:
        yield scan
    if b"\0" in data:
        # Without its NULs UTF-16 is readable, but a binary file's strings run together.
        apart = engine.scan(Text(data.replace(b"\0", b"\1"), path))
        known = {secret.value for secret in scan.secrets}
        apart.secrets = [secret for secret in apart.secrets if secret.value not in known]
        if apart.secrets:
            yield apart
