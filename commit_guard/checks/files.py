"""The rules under `[files]`: forbidden paths, a limit on size, and markers of conflicts."""

import re
from collections.abc import Iterator

from commit_guard.checks.check import Check
from commit_guard.checks.path_patterns import PathPatterns
from commit_guard.core.change import ADDED, DELETED, File, Hunk
from commit_guard.core.finding import FILE, Finding
from commit_guard.core.policy import Policy

FORBIDDEN, TOO_LARGE, CONFLICT = "forbidden-path", "file-too-large", "conflict-marker"
# A row of equals signs is left alone, because it also underlines a title.
MARKER = rb"(?m)^(?:\xef\xbb\xbf)?(<{7}|>{7})(?: |\r?$)"


class Files(Check):
    name = "files"
    rules = (FORBIDDEN, TOO_LARGE, CONFLICT)

    def __init__(self, policy: Policy) -> None:
        super().__init__(policy)
        self._forbidden = PathPatterns(policy.files["forbid"])
        self._looks_for_markers = policy.files["conflict_markers"]

    def check_file(self, file: File) -> Iterator[Finding]:
        self._looks_for_markers = self.policy.files["conflict_markers"]
        if self._is_newly_forbidden(file):
            remedy = "Leave it out of the commit." if file.status == ADDED else "Stop tracking it."
            excerpt = "The policy forbids this path."
            yield Finding(FILE, FORBIDDEN, path=file.path, excerpt=excerpt, remedy=remedy)
        limit = self.policy.files["max_size"]
        if limit and _grows_past(limit, file):
            excerpt = f"{file.size():,} bytes, and the policy's limit is {limit:,}."
            remedy = "Leave it out of the commit, or store it with Git LFS."
            yield Finding(FILE, TOO_LARGE, path=file.path, excerpt=excerpt, remedy=remedy)

    def _is_newly_forbidden(self, file: File) -> bool:
        if file.status == DELETED or not self._forbidden.match(file.path):
            return False
        was_forbidden = file.previous and self._forbidden.match(file.previous.path)
        return file.has_new_content or not was_forbidden

    def check_hunk(self, hunk: Hunk) -> Iterator[Finding]:
        if not self._looks_for_markers or b"\0" in hunk.text:  # git merges no binary file
            return
        for marker in re.finditer(MARKER, hunk.text):
            line = hunk.line + hunk.text.count(b"\n", 0, marker.start())
            if hunk.adds(line, line):
                self._looks_for_markers = False  # each file is reported once
                finding = Finding(FILE, CONFLICT, path=hunk.path, line=line)
                finding.excerpt = marker[1].decode()
                finding.remedy = "Resolve the conflict, and remove its markers."
                yield finding
                return


def _grows_past(limit: int, file: File) -> bool:
    if not file.has_new_content or file.size() <= limit:
        return False
    return not file.previous or file.previous.size() <= limit


CHECK = Files
