"""Reporting what is found in an archive as the archive's, the only path that git knows."""

from collections.abc import Callable, Iterable, Iterator

from commit_guard.checks.secrets.archives import NOT_READ
from commit_guard.checks.secrets.archives.reader import Archive
from commit_guard.core.change import Hunk
from commit_guard.core.finding import FILE, Finding

MOST_FINDINGS = 10_000
MOST_NAMED = 3
LONGEST_NAME = 200
NOT_READ_REMEDY = "Make sure that it holds no secret, or commit its files unpacked."


def findings_in(
    archive: Archive, check: Callable[[Hunk], Iterable[Finding]], mask: Callable[[str], str]
) -> Iterator[Finding]:
    path, count = mask(archive.path), 0
    for name, hunk in archive.hunks():
        for finding in check(hunk):
            place = f"{_shown(mask(name))}, line" if name else "line"
            finding.excerpt = f"{place} {finding.line}: {finding.excerpt}"
            remedy = finding.remedy.replace(f"keep {finding.path} out", f"keep {path} out")
            finding.remedy = f"Make the archive again without it. {remedy}"
            finding.path, finding.line, finding.end_line = path, None, None
            count += 1
            yield finding
        if count > MOST_FINDINGS:
            archive.unread.append(("", f"the rest, after {MOST_FINDINGS:,} findings"))
            break
    if archive.unread:
        # A limit that ended the reading comes last, and matters most.
        named = archive.unread[-MOST_NAMED:]
        parts = [f"{_shown(mask(name))}: {cause}" if name else cause for name, cause in named]
        if others := len(archive.unread) - len(named):
            parts.append(f"and {others:,} more")
        excerpt = f"Not read: {'; '.join(parts)}"
        yield Finding(FILE, NOT_READ, path=path, excerpt=excerpt, remedy=NOT_READ_REMEDY)


def _shown(name: str) -> str:
    return name if len(name) <= LONGEST_NAME else f"...{name[-LONGEST_NAME:]}"
