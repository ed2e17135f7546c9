"""Replacing versions of files in trees, so that earlier commits hold no finding."""

import os
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from commit_guard.api.baseline import as_text, without_entries
from commit_guard.api.fix.objects import TREE_MODE, Entry, Objects
from commit_guard.api.fix.redaction import redacted
from commit_guard.checks import run_checks
from commit_guard.checks.known_findings import IN_FILES, lines_of
from commit_guard.core.change import Change
from commit_guard.core.finding import SECRET, Finding
from commit_guard.core.hunks import contents_of_bytes
from commit_guard.core.policy import KNOWN_FINDINGS_FILE, Policy
from commit_guard.git.base import tree_files
from commit_guard.git.contents import ContentReader
from commit_guard.git.listing import ListedFile, parse_details
from commit_guard.git.revisions import as_lines
from commit_guard.git.run import Git


@dataclass(frozen=True)
class Version:
    """One content of one path."""

    path: str
    entry: Entry


@dataclass
class FilePlan:
    """`replacements` has None for a file that is left out.

    `held` has the places at which a ref's last commit still holds a finding, by the finding's
    `breach` and then by the ref.
    """

    replacements: dict[Version, Entry | None] = field(default_factory=dict)
    held: dict[str, dict[str, list[str]]] = field(default_factory=dict)
    reverted_paths: set[str] = field(default_factory=set)


def breach(finding: Finding) -> str:
    """A key for a finding that is the same in every version of its file."""
    return finding.identity or f"{finding.rule} {finding.path}"


class FilePlanner:
    def __init__(self, objects: Objects, policy: Policy, findings: Sequence[Finding]) -> None:
        self._objects = objects
        self._policy = policy
        self._breaches = {breach(it) for it in findings if it.path or it.identity}
        self._secrets = [finding for finding in findings if finding.identity]
        self._plan = FilePlan()
        self._kept_on_purpose: set[str] = set()  # a last commit has these in an exempt place

    def plan(self, commits: Sequence[str], last_commits: Mapping[str, str]) -> FilePlan:
        """No version that a ref's last commit has is replaced, so that its tree stays."""
        if not self._breaches:
            return self._plan
        git = self._objects.git
        earlier_entries = _new_versions(git, commits)
        found = self._survey(list(earlier_entries))
        for ref, commit in last_commits.items():
            files = tree_files(git, commit)
            for version, findings in found.items():
                if files.get(version.path) == version.entry.id:
                    self._note_held(ref, findings)
        # The last commit would only add such a finding again.
        self._breaches -= self._plan.held.keys()
        for version, earlier in earlier_entries.items():
            if wanted := self._to_remove(found.get(version, ())):
                self._replace(version, wanted, earlier)
        return self._plan

    def _survey(self, versions: Sequence[Version]) -> dict[Version, list[Finding]]:
        """The breaches in each version, read whole."""
        files = [ListedFile(version.path, version.entry.id, []) for version in versions]
        reader = ContentReader(self._objects.git, files)
        with reader.blobs:
            # Each finding comes back with its change's `commit`, which here is only a number.
            changes = (
                Change(reader.contents([file]), commit=str(number))
                for number, file in enumerate(files)
            )
            outcome = run_checks(changes, self._policy)
        found = defaultdict(list)
        for finding in outcome.everything():
            if breach(finding) in self._breaches:
                found[versions[int(finding.commit or "")]].append(finding)
        for version in versions:
            if version.path == KNOWN_FINDINGS_FILE:
                found[version] += self._hashes_in(version)
        return found

    def _hashes_in(self, baseline: Version) -> list[Finding]:
        """A stored baseline may hold the hash of an unpushed password, which gives it away."""
        content = self._objects.read(baseline.entry.id).decode(errors="replace")
        return [
            Finding(SECRET, secret.rule, path=baseline.path, fingerprint=secret.identity)
            for secret in self._secrets
            if f"{IN_FILES}{secret.identity}" in content
        ]

    def _to_remove(self, findings: Iterable[Finding]) -> set[str]:
        """An allow comment or path is no reason to keep an old copy of a real secret."""
        return self._breaches & {
            breach(finding)
            for finding in findings
            if not (finding.allowed_by and breach(finding) in self._kept_on_purpose)
        }

    def _note_held(self, ref: str, findings: Iterable[Finding]) -> None:
        for finding in findings:
            if finding.allowed_by:
                self._kept_on_purpose.add(breach(finding))
            else:
                places = self._plan.held.setdefault(breach(finding), {})
                places.setdefault(ref, []).append(finding.place)

    def _replace(self, version: Version, wanted: set[str], earlier: Entry | None) -> None:
        replacements = self._plan.replacements
        if (edited := self._edited(version, wanted)) is not None:
            replacements[version] = Entry(version.entry.mode, self._objects.write("blob", edited))
            return
        self._plan.reverted_paths.add(version.path)
        if earlier:
            earlier = replacements.get(Version(version.path, earlier), earlier)
        replacements[version] = earlier

    def _edited(self, version: Version, wanted: set[str]) -> bytes | None:
        """None if editing would corrupt the file, or would not help, as with a forbidden one."""
        original = self._objects.read(version.entry.id)
        if version.path == KNOWN_FINDINGS_FILE:
            return as_text(without_entries(lines_of(original), self._secrets)).encode()
        if b"\0" in original:
            return None
        edited = redacted(original, version.path, wanted, self._policy)
        if edited == original:  # the finding is in its name, or in what an LFS pointer stands for
            return None
        outcome = run_checks([Change(contents_of_bytes(version.path, edited))], self._policy)
        return None if self._to_remove(outcome.everything()) else edited


def _new_versions(git: Git, commits: Iterable[str]) -> dict[Version, Entry | None]:
    """Each version that differs from all of a commit's parents, and the first parent's entry."""
    options = ("--stdin", "--root", "-r", "-c", "--raw", "-z", "--no-commit-id", "--no-renames")
    fields = git.run("diff-tree", *options, stdin=as_lines(commits)).split(b"\0")[:-1]
    versions: dict[Version, Entry | None] = {}
    for details, path in zip(fields[::2], fields[1::2], strict=True):
        (earlier, *_others, new), _ = parse_details(details)
        if new:
            version = Version(os.fsdecode(path), Entry(*new))
            versions.setdefault(version, Entry(*earlier) if earlier else None)
    return versions


class TreeRewriter:
    """Writes trees again. It reads only those on the way to a replaced file, and each once."""

    def __init__(self, objects: Objects, replacements: Mapping[Version, Entry | None]) -> None:
        self._objects = objects
        self._replacements = replacements
        self._folders = {folder for version in replacements for folder in _folders_of(version.path)}
        self._done: dict[tuple[str, str], str | None] = {}

    def rewritten(self, tree: str) -> str:
        return self._folder("", tree) or self._objects.write_tree({})

    def _folder(self, prefix: str, tree: str) -> str | None:
        """None if its last file is left out."""
        if prefix not in self._folders:
            return tree
        if (prefix, tree) not in self._done:
            old = self._objects.read_tree(tree)
            new = {
                name: replacement
                for name, entry in old.items()
                if (replacement := self._entry(prefix + os.fsdecode(name), entry))
            }
            if new == old:
                self._done[prefix, tree] = tree
            else:
                self._done[prefix, tree] = self._objects.write_tree(new) if new else None
        return self._done[prefix, tree]

    def _entry(self, path: str, entry: Entry) -> Entry | None:
        if entry.mode != TREE_MODE:
            return self._replacements.get(Version(path, entry), entry)
        tree = self._folder(f"{path}/", entry.id)
        return Entry(TREE_MODE, tree) if tree else None


def _folders_of(path: str) -> list[str]:
    """For `a/b/c`, these are the top (an empty text), `a/` and `a/b/`."""
    return ["", *(path[: at + 1] for at, character in enumerate(path) if character == "/")]
