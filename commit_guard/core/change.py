"""What one commit holds, or would hold. Every boundary makes Changes; every check reads them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping

ADDED, MODIFIED, RENAMED, DELETED = "added", "modified", "renamed", "deleted"
COMMIT_MESSAGE = "commit message"


class File:
    """A file that a change touches. A subclass knows where its content is, and reads it if asked.

    `previous` is the version that it replaces, perhaps under another path.
    `has_new_content` is false for a deletion, a plain rename and a change of mode.
    `why_unread` is set if the content is stored elsewhere, and its hunks only point to it.
    """

    def __init__(
        self,
        path: str,
        status: str = ADDED,
        previous: File | None = None,
        *,
        has_new_content: bool = True,
    ) -> None:
        self.path = path
        self.status = status
        self.previous = previous
        self.has_new_content = has_new_content
        self.why_unread: str | None = None

    def size(self) -> int:
        """In bytes. A deleted file's is 0."""
        raise NotImplementedError

    def blocks(self) -> Iterator[bytes]:
        """The whole content. Each call starts again, and disturbs no other reader."""
        raise NotImplementedError


class Hunk:
    """A file as it will be, or one of the overlapping pieces of a large file.

    `text` is raw bytes, split into lines on newline only, and `line` numbers the first of them.
    `added` holds the numbers of the lines that count. If there is an older version, `new_spans` are
    the places in `text` of all that it lacks, and `replaced` has its lines in the edited parts.
    `next_start` is the place in `text` where the file's next piece starts, and 0 in the last.
    """

    def __init__(
        self, path: str, line: int, text: bytes, added: list[range], replaced: bytes = b""
    ) -> None:
        self.path = path
        self.line = line
        self.text = text
        self.added = added
        self.new_spans: list[tuple[int, int]] | None = None
        self.replaced = replaced
        self.next_start = 0

    @property
    def removed(self) -> bytes:
        """The older version's lines that are gone."""
        kept = set(self.text.split(b"\n")) if self.replaced else ()
        return b"\n".join(line for line in self.replaced.split(b"\n") if line not in kept)

    def adds(self, first: int, last: int) -> bool:
        """Whether any line from `first` to `last`, inclusive, is added."""
        next_added = bisect_right(self.added, first, key=lambda lines: lines.stop)
        return next_added < len(self.added) and self.added[next_added].start <= last


class Base:
    """What the repository held before a change."""

    def files_that_may_hold(self, texts: set[bytes], copies: list[File]) -> Iterator[File | Hunk]:
        """Its files whose content or path has one of the texts, and the sources of `copies`."""
        raise NotImplementedError


class Change:
    """`contents` is a stream of Files, each followed by its Hunks. It can be read once, and before
    the next Change is asked for.

    Identities are `Name <address>`. `message_name` is what reports call the message.
    `is_message_known` is false if a part of it is worked out only when the command runs.
    `names` are other names that it publishes, each by what reports call it, as "branch name".
    `by_agent` is true only if an agent is known to be making this commit now.
    """

    def __init__(
        self,
        contents: Iterable[File | Hunk] = (),
        *,
        message: str | None = None,
        message_name: str = COMMIT_MESSAGE,
        is_message_known: bool = True,
        author: str | None = None,
        committer: str | None = None,
        names: Mapping[str, str] | None = None,
        commit: str | None = None,
        is_merge: bool = False,
        by_agent: bool = False,
        base: Base | None = None,
    ) -> None:
        self.contents = contents
        self.message = message
        self.message_name = message_name
        self.is_message_known = is_message_known
        self.author = author
        self.committer = committer
        self.names = names or {}
        self.commit = commit
        self.is_merge = is_merge
        self.by_agent = by_agent
        self.base = base
