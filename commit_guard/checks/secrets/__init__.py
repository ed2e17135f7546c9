"""The secret check: it gives the engine all that a change publishes, and reports what is new."""

from __future__ import annotations

from commit_guard.checks.check import Check
from commit_guard.checks.secrets import archives
from commit_guard.checks.secrets.engine import GUESSING_RULES, Engine, Scan, engine_for
from commit_guard.checks.secrets.finders.private_keys import is_key_store
from commit_guard.checks.secrets.screen import Screen, scans_with_results
from commit_guard.checks.secrets.text import Secret, Text
from commit_guard.core import found_values
from commit_guard.core.change import DELETED, Change, File, Hunk
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import FILE, Finding
from commit_guard.core.policy.kinds import WARN

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

    from commit_guard.checks.secrets.reporting.findings import Reporter
    from commit_guard.core.policy import Policy

LFS_NOT_READ = "lfs-not-read"
LFS_REMEDY = "To have it checked, fetch it with `git lfs fetch --all`, and run the check again."
TAG_MESSAGE = "message of tag "
RENAME = "Give it another name."
CHANGE_IDENTITY = "Correct user.name and user.email in git's settings, and try again."


class Secrets(Check):
    name = "secrets"
    rules_that_warn = (archives.NOT_READ,)

    def __init__(self, policy: Policy) -> None:
        super().__init__(policy)
        if policy.secrets["disable"]:
            from commit_guard.checks.secrets.catalogue import misspelt_rule

            if mistake := misspelt_rule(policy):
                raise GuardError(mistake)
        self._engine = engine_for(policy)
        self._screen = Screen(self._engine, policy)
        self._clean_names: set[str] = set()  # a history has the same few people again and again
        self._started_reporter: Reporter | None = None
        self._change = Change()
        self._start_file(None)

    def _start_file(self, file: File | None) -> None:
        self._file = file
        self._is_first_hunk = True
        self._previous_piece: Hunk | None = None
        self._key_store: str | None = None  # the last one's path: it is reported once
        # The fingerprints found in the file, if it is an archive.
        self._in_archive: set[str | None] | None = None

    def has_rule(self, rule: str) -> bool:
        from commit_guard.checks.secrets.catalogue import catalogue

        return rule in catalogue(self.policy)

    def warns_of(self, rule: str) -> bool:
        if rule == LFS_NOT_READ:
            # A forge's server never has LFS content, so only the rule's own level makes this block.
            return self.policy.level(rule, rule, WARN) == WARN
        return super().warns_of(rule)

    def check_commit(self, change: Change) -> Iterator[Finding]:
        self._change = change
        self._start_file(None)
        for part, name, remedy in _names_of(change):
            if name not in self._clean_names:
                findings = self._in_name(part, _scan_name(self._engine, name), remedy)
                yield from findings
                if not findings:
                    self._clean_names.add(name)
        if change.message:
            message = change.message.encode(errors="replace")
            for scan in scans_with_results(self._engine, message, ""):
                yield from self._reporter().in_message(change.message_name, scan, change.base)

    def check_file(self, file: File) -> Iterator[Finding]:
        self._start_file(file)
        has_new_name = not file.previous or file.previous.path != file.path
        if has_new_name and file.status != DELETED:
            yield from self._check_names_of_files(file.path, file)
        if file.why_unread and LFS_NOT_READ not in self.policy.secrets["disable"]:
            excerpt = f"Not read: {file.why_unread}"
            yield Finding(FILE, LFS_NOT_READ, path=file.path, excerpt=excerpt, remedy=LFS_REMEDY)

    def _in_name(self, part: str, scan: Scan, remedy: str) -> list[Finding]:
        findings = list(self._reporter().in_message(part, scan)) if scan.secrets else []
        for finding in findings:
            finding.remedy, finding.line, finding.end_line = remedy, None, None
        return findings

    def _check_names_of_files(self, text: str, file: File) -> Iterator[Finding]:
        """`text` is the file's own path, or the paths inside it."""
        scan = _scan_name(self._engine, text)
        findings = self._in_name("", scan, RENAME)
        for finding, secret in zip(findings, scan.secrets, strict=True):
            finding.path, finding.part = file.path, None
            # A new file in a folder that is named after a token publishes nothing new.
            self._reporter().old_values.add(self._change.base, file, finding, secret.value)
            yield finding

    def check_hunk(self, hunk: Hunk) -> Iterator[Finding]:
        if self._file and self._in_archive is None and archives.may_be_archive(hunk.text):
            yield from self._check_if_archive(self._file, hunk)
        self._is_first_hunk = False
        if self._in_archive is None:
            yield from self._check_text(hunk)
            return
        # A token may also lie in an archive's own bytes: in a name, a comment or what follows it.
        for finding in self._check_text(hunk):
            if finding.fingerprint not in self._in_archive and finding.rule not in GUESSING_RULES:
                yield finding

    def _check_if_archive(self, file: File, hunk: Hunk) -> Iterator[Finding]:
        text, is_last = hunk.text, not hunk.next_start
        is_known_by_start = self._is_first_hunk and archives.starts_archive(hunk.path, text)
        if not (is_known_by_start or (is_last and archives.ends_as_zip(text))):
            return
        from commit_guard.checks.secrets.archives.reader import Archive, findings_in

        def mask(name: str) -> str:
            return mask_secrets(name, self.policy, guess=False)

        blocks = iter([text]) if self._is_first_hunk and is_last else file.blocks()
        archive = Archive(file.path, blocks, None if is_known_by_start else archives.ZIP)
        self._in_archive = {None}
        for finding in findings_in(archive, self._check_text, mask):
            self._in_archive.add(finding.fingerprint)
            if finding.rule not in self.policy.secrets["disable"]:
                yield finding
        for finding in self._check_names_of_files("\n".join(archive.names), file):
            self._in_archive.add(finding.fingerprint)
            finding.remedy = archives.RENAME
            yield finding

    def _check_text(self, hunk: Hunk) -> Iterator[Finding]:
        if self._previous_piece and self._previous_piece.path == hunk.path:
            from commit_guard.checks.secrets.headings import with_heading

            hunk = with_heading(hunk, self._previous_piece)
        self._previous_piece = hunk if hunk.next_start and b"\0" not in hunk.text else None
        if not hunk.added or hunk.path == self._key_store:
            return
        if is_key_store(hunk.path, hunk.text) and "key-store" not in self.policy.secrets["disable"]:
            self._key_store = hunk.path
            yield self._reporter().key_store(self._change, self._file, hunk)
            return
        if self._screen.clears(hunk):
            return
        for scan in scans_with_results(self._engine, hunk.text, hunk.path):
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


def _names_of(change: Change) -> Iterator[tuple[str, str, str]]:
    """Each name but those of files: what reports call it, its text, and the remedy."""
    committer = "committer"
    if change.message_name.startswith(TAG_MESSAGE):
        committer = f"tagger of tag {change.message_name.removeprefix(TAG_MESSAGE)}"
    for part, identity in (("author", change.author), (committer, change.committer)):
        if identity:
            yield part, _without_domain(identity), CHANGE_IDENTITY
    for part, name in change.names.items():
        yield part, name, RENAME


def _without_domain(identity: str) -> str:
    """A team's rule against its internal host names must not refuse its members' addresses."""
    person, at, domain = identity.rpartition("@")
    is_host = "." in domain and domain.strip(">").replace(".", "").replace("-", "").isalnum()
    return person if at and is_host else identity


def _scan_name(engine: Engine, name: str) -> Scan:
    """Only known forms count, since names are full of digests and random ids."""
    # The second line keeps the name from being read as a file that holds only a password.
    scan = engine.scan(Text(name.encode(errors="replace") + b"\n.", ""))
    scan.secrets = [secret for secret in scan.secrets if secret.rule not in GUESSING_RULES]
    return scan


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
