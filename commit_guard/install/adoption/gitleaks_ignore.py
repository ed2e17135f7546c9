"""The ignore file of gitleaks or Betterleaks, which names findings by place or by value."""

import re
from collections import defaultdict

from commit_guard.checks.secrets.reporting.findings import FINGERPRINT_LENGTH
from commit_guard.core.finding import Finding
from commit_guard.install.adoption.gitleaks import default_scopes
from commit_guard.install.adoption.policy_file import Draft

IGNORE_FILES = (".betterleaksignore", ".gitleaksignore")
PLACE = re.compile(r"(?:(?P<commit>[0-9a-f]{40}):)?(?P<path>[^:]+):(?P<rule>[^:]+):(?P<line>\d+)")
SHA256 = re.compile(r"[0-9a-fA-F]{64}")


class Ignored:
    """`fingerprints` are those of the values that it allows everywhere, as our allow list does."""

    def __init__(self, draft: Draft) -> None:
        self.path = next((path for path in IGNORE_FILES if draft.read(path) is not None), "")
        self.places: dict[tuple[str | None, str | None, int | None], list[str]] = defaultdict(list)
        self.fingerprints: set[str] = set()
        self.left: list[str] = []
        lines = draft.text(self.path).splitlines() if self.path else []
        for number, line in enumerate(map(str.strip, lines), 1):
            if entry := PLACE.fullmatch(line.replace("\\", "/")):
                place = (entry["commit"], entry["path"].removeprefix("./"), int(entry["line"]))
                scope = default_scopes().get(entry["rule"], {})
                self.places[place] += [entry["rule"], *scope.get("rules", ())]
            elif SHA256.fullmatch(line):
                self.fingerprints.add(line[:FINGERPRINT_LENGTH].lower())
            elif line and not line.startswith("#"):
                self.left.append(f"line {number}, which is no fingerprint")

    def names(self, finding: Finding) -> bool:
        """Whether an entry names the finding's place. One without a commit is for every commit."""
        return any(
            finding.rule in self.places.get((commit, finding.path, finding.line), ())
            for commit in (finding.commit, None)
        )
