"""The Changes in tags: an annotated tag's message and tagger, and a tagged blob or tree."""

import re
from collections.abc import Iterable, Iterator

from commit_guard.core.change import Change
from commit_guard.git.base import stored_contents, tree_files
from commit_guard.git.blobs import Stream
from commit_guard.git.message import decode
from commit_guard.git.revisions import as_lines
from commit_guard.git.run import Git

# Git appends the signature to the message. Only a well-formed one is left unchecked.
SIGNATURE = (
    r"(?m)^-----BEGIN ((?:PGP|SSH) SIGNATURE|SIGNED MESSAGE)-----\n"
    r"(?:[A-Za-z0-9+/=]*\n)*-----END \1-----\n?\Z"
)


def tag_changes(git: Git, names: Iterable[str]) -> Iterator[Change]:
    """One Change for each annotated tag, blob or tree among these refs or ids, or tagged by one.

    Commits, and names that git does not know, give none. The tagger is the `committer`, since git
    takes both from the same settings.
    """
    seen: set[str] = set()
    pending = _kinds(git, names)
    while pending:
        seen.update(pending)
        inner = {}
        if tags := [name for name, kind in pending.items() if kind == "tag"]:
            for headers, message in _read_tags(git, tags):
                inner[headers.get("object", "")] = headers.get("type", "")
                yield _change(headers, message)
        for name, kind in pending.items():
            if kind == "tree":
                yield Change(stored_contents(git, tree_files(git, name)))
            elif kind == "blob":
                yield Change(stored_contents(git, {f"blob {name[:12]}": name}))
        pending = {name: kind for name, kind in inner.items() if name not in seen}


def all_tags(git: Git) -> list[str]:
    """The id of each annotated tag, blob or tree that a ref under refs/tags names."""
    listing = git.text("for-each-ref", "--format=%(objectname) %(objecttype)", "refs/tags")
    return list(_other_than_commits(listing))


def tag_ids(git: Git, names: Iterable[str]) -> list[str]:
    """The annotated tags, blobs and trees among these refs or ids."""
    return list(_kinds(git, names))


def _kinds(git: Git, names: Iterable[str]) -> dict[str, str]:
    if not (request := as_lines(dict.fromkeys(names))):
        return {}
    check = "--batch-check=%(objectname) %(objecttype)"
    return _other_than_commits(git.text("cat-file", "--buffer", check, stdin=request))


def _other_than_commits(listing: str) -> dict[str, str]:
    """Each object's kind, by its id. For a name that git does not know, the kind is `missing`."""
    rows = (line.rpartition(" ") for line in listing.split("\n"))
    return {name: kind for name, _, kind in rows if kind in ("tag", "tree", "blob")}


def _read_tags(git: Git, ids: list[str]) -> Iterator[tuple[dict[str, str], str]]:
    process = git.start("cat-file", "--buffer", "--batch=%(objectsize)", stdin=as_lines(ids))
    stream = Stream(process.chunks())
    while stream.peek():
        size = stream.read_to(b"\n")
        if not size.isdigit():
            continue  # the inner tag is missing, so git cannot send it either
        head, _, message = stream.take(int(size)).partition(b"\n\n")
        stream.read_to(b"\n")
        fields = (line.partition(" ") for line in decode(head).split("\n"))
        yield {name: value for name, _, value in fields}, decode(message)


def _change(headers: dict[str, str], message: str) -> Change:
    identity, bracket, _ = headers.get("tagger", "").rpartition(">")
    return Change(
        message=re.sub(SIGNATURE, "", message),
        message_name=f"message of tag {headers.get('tag', '')}",
        committer=identity + bracket or None,
        names={f"name of tag {headers.get('tag', '')}": headers.get("tag", "")},
    )
