"""The baseline: the findings that a repository had when it adopted the guard.

An entry is tied to its commit, or counts only when whole files are scanned. So none can exempt a
new commit, and a leak that was removed cannot come back.
"""

import json
import re
from hashlib import sha256

from commit_guard.core.errors import GuardError
from commit_guard.core.finding import KNOWN_SECRET, Finding
from commit_guard.core.policy import KNOWN_FINDINGS_FILE, Policy

Key = tuple[str, str]

IN_FILES, IN_TAG = "files/", "tag/"
NAME, RULE = r"\s*((?:files/|tag/)?[0-9a-f]+)", r"(\S+?)(?:\s+#.*|#\s.*|\s*)"
# An entry as it is written, whose place may hold spaces and `#`, and one as a person may type it.
ENTRY_FORMS = (rf"{NAME}  (\S.*?)  (?!#){RULE}", rf"{NAME}\s+(\S.*?)\s+(?!#){RULE}")


def keys_of(finding: Finding, *, whole_files: bool) -> list[Key]:
    """What the baseline may know a finding by. The first key is the one that is written."""
    rule = "-".join(finding.rule.split())  # a team's id may hold spaces
    if finding.commit and rule == KNOWN_SECRET:
        rule += f" {finding.place}"
    if finding.commit:
        return [(finding.commit, rule)]
    if whole_files:
        return [(IN_FILES + (finding.identity or _hash(finding.path or "")), rule)]
    if finding.tag:
        # Nothing tells whether a tag was pushed, so only stored baselines hash its secret.
        details = [finding.excerpt, finding.fingerprint or finding.excerpt]
        return [(IN_TAG + _hash(f"{finding.place} {detail}"), rule) for detail in details]
    return []


def _hash(text: str) -> str:
    return sha256(text.encode(errors="surrogatepass")).hexdigest()[:20]


def known_keys(policy: Policy) -> set[Key]:
    keys = set()
    for number, line in enumerate(lines_of(policy.read(KNOWN_FINDINGS_FILE) or b""), 1):
        if entry := parse_entry(line):
            name, place, rule = entry
            # A known secret has no entry of its own, but may hide the rule that an entry names.
            as_known = KNOWN_SECRET if name.startswith(IN_FILES) else f"{KNOWN_SECRET} {place}"
            keys |= {(name, rule), (name, as_known)}
        elif not is_note(line):
            raise GuardError(
                f"{KNOWN_FINDINGS_FILE}, line {number}, is not a baseline entry."
                " Fix it, or run `commit-guard baseline`, which repairs the file."
            )
    return keys


def lines_of(content: bytes) -> list[str]:
    return content.decode(json.detect_encoding(content), "backslashreplace").splitlines()


def parse_entry(line: str) -> tuple[str, str, str] | None:
    """An entry's commit or hash, its place and its rule."""
    for form in ENTRY_FORMS:
        if entry := re.fullmatch(form, line):
            return entry[1], entry[2], entry[3]
    return None


def is_note(line: str) -> bool:
    """Whether the line is blank or a comment."""
    return line.lstrip()[:1] in ("", "#")
