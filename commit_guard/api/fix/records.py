"""Writing commits and tags again: with new trees, parents, messages and identities."""

import re
from collections.abc import Sequence
from functools import cached_property

from commit_guard.api.fix.files import TreeRewriter
from commit_guard.api.fix.objects import Objects, Record
from commit_guard.api.fix.redaction import redacted
from commit_guard.checks import run_checks
from commit_guard.checks.attribution.rewriting import rewrite_credit
from commit_guard.core.change import Change
from commit_guard.core.finding import ATTRIBUTION, Finding
from commit_guard.core.policy import Policy
from commit_guard.git.changes import identities
from commit_guard.git.run import Git, GitError

SIGNATURE_HEADERS = ("gpgsig", "gpgsig-sha256")
TAG_SIGNATURE = re.compile(
    r"^-----BEGIN (?:PGP SIGNATURE|SSH SIGNATURE|SIGNED MESSAGE)-----$", re.M
)
IDENTITY_HEADERS = ("author", "committer", "tagger")


def identity_header(finding: Finding) -> str | None:
    """The header of a commit or tag that the finding is in, unless it is elsewhere."""
    name = (finding.part or "").partition(" ")[0]
    return name if name in IDENTITY_HEADERS else None


def cleaned_message(message: str, findings: Sequence[Finding], policy: Policy) -> str:
    secrets = {finding.identity for finding in findings}
    data = redacted(message.encode(errors="surrogateescape"), "", secrets, policy)
    message = data.decode(errors="surrogateescape")
    if rules := {finding.rule for finding in findings if finding.kind == ATTRIBUTION}:
        return rewrite_credit(message, policy, rules)
    return message


class RecordRewriter:
    """`new_ids` has each object that changed. `unsigned` says why each lost its signature."""

    def __init__(self, objects: Objects, trees: TreeRewriter, policy: Policy) -> None:
        self._objects = objects
        self._trees = trees
        self._policy = policy
        self._signing_error = ""
        self.new_ids: dict[str, str] = {}
        self.signed: list[str] = []
        self.unsigned: dict[str, str] = {}

    def rewrite_commit(self, commit: str, findings: Sequence[Finding], subject: str = "") -> None:
        """Write a commit again if it must change. Call this for its parents first."""
        content = self._objects.read(commit)
        record = Record.parse(content)
        if subject or any(finding.path is None for finding in findings):
            record = _in_utf8(content)
        before = bytes(record)
        self._clean(record, findings)
        if subject:
            record.message = f"{subject}\n" + record.message.lstrip().partition("\n")[2]
        tree = record.value("tree")
        record.replace("tree", {tree: self._trees.rewritten(tree)})
        record.replace("parent", self.new_ids)
        if bytes(record) == before:
            return
        # A merged tag that is embedded here names the old parent.
        record.headers = [
            (name, value)
            for name, value in record.headers
            if name != "mergetag" or value.split()[1] not in self.new_ids
        ]
        was_signed = any(map(record.value, SIGNATURE_HEADERS))
        record.remove(*SIGNATURE_HEADERS)
        signed = self._signed(commit, record) if was_signed else None
        self.new_ids[commit] = signed or self._objects.write("commit", bytes(record))

    def rewrite_tag(self, tag: str, findings: Sequence[Finding]) -> None:
        """A tag may point to another, and then `findings` are those of both."""
        record = Record.parse(content := self._objects.read(tag))
        if record.value("type") == "tag":
            self.rewrite_tag(record.value("object"), findings)
        self._clean(record, findings)
        record.replace("object", self.new_ids)
        if bytes(record) != content:
            if signature := TAG_SIGNATURE.search(record.message):
                record.message = record.message[: signature.start()]
                self.unsigned[tag] = "it is a tag, which `git tag --sign --force` signs"
            record.remove(*SIGNATURE_HEADERS)
            self.new_ids[tag] = self._objects.write("tag", bytes(record))

    def _clean(self, record: Record, findings: Sequence[Finding]) -> None:
        if in_message := [finding for finding in findings if finding.path is None]:
            record.message = cleaned_message(record.message, in_message, self._policy)
        headers = {name for finding in in_message if (name := identity_header(finding))}
        if headers and self._user:
            for name in headers:
                old = record.value(name)
                date = old.rpartition(">")[2]
                record.replace(name, {old: self._user + date})

    @cached_property
    def _user(self) -> str | None:
        """The first identity that git offers and that is not an AI's itself."""
        git = self._objects.git
        name, address = git.ask("config", "user.name"), git.ask("config", "user.email")
        configured = f"{name} <{address}>" if name and address else None
        for identity in filter(None, (*identities(git.run("var", "-l")), configured)):
            outcome = run_checks([Change(author=identity, committer=identity)], self._policy)
            if not (outcome.findings or outcome.warnings):
                return identity
        return None

    def _signed(self, commit: str, record: Record) -> str | None:
        """The new commit with the user's signature, if it is theirs to sign."""
        if _identity(record.value("committer"))[1] != _identity(self._user or "")[1]:
            self.unsigned[commit] = "someone else made the commit"
            return None
        signed = None
        # A key that fails once is not asked for again.
        if not (self._objects.dry_run or self._signing_error):
            try:
                signed = _commit_signed(self._objects.git, record)
            except GitError as error:
                self._signing_error = f"signing did not work ({error})"
        if self._signing_error:
            self.unsigned[commit] = self._signing_error
        else:
            self.signed.append(commit)
        return signed


def _in_utf8(content: bytes) -> Record:
    """The commit as the checks read it. Git, too, leaves alone what it cannot convert."""
    record = Record.parse(content)
    try:
        converted = Record.parse(content.decode(record.value("encoding")).encode())
    except (LookupError, ValueError):
        return record
    converted.remove("encoding")
    return converted


def _identity(header: str) -> tuple[str, str, str]:
    """The name, the address and the date."""
    name, _, rest = header.partition("<")
    address, _, date = rest.partition(">")
    return name.strip(), address, date.strip()


def _commit_signed(git: Git, record: Record) -> str:
    """Only git knows how the user signs, so it writes this commit."""
    env = dict(git.env)
    for role in ("author", "committer"):
        name, address, date = _identity(record.value(role))
        values = {"NAME": name, "EMAIL": address, "DATE": f"@{date}"}
        env |= {f"GIT_{role.upper()}_{key}": value for key, value in values.items()}
    encoding = f"i18n.commitEncoding={record.value('encoding') or 'UTF-8'}"
    parents = [word for parent in record.values("parent") for word in ("-p", parent)]
    return Git(git.cwd, env, [*git.options, "-c", encoding]).text(
        "commit-tree",
        "--gpg-sign",
        *parents,
        record.value("tree"),
        stdin=record.message.encode(errors="surrogateescape"),
    )
