"""Streaming the files of nested archives within fixed limits, and reporting what they hold."""

import io
import posixpath
import sys
import tarfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from importlib import import_module
from itertools import chain
from typing import Any
from zipfile import ZIP_BZIP2, ZIP_STORED, ZipFile, ZipInfo

from commit_guard.checks.secrets import archives
from commit_guard.checks.secrets.archives import NOT_READ, TAR, ZIP
from commit_guard.checks.secrets.archives.documents import Member, as_text
from commit_guard.core.change import Hunk
from commit_guard.core.errors import GuardError
from commit_guard.core.finding import FILE, Finding
from commit_guard.core.hunks import HUNK_BYTES, whole_hunks

MB = 1 << 20
MOST_LAYERS = 8
MOST_MEMBERS = 100_000
MOST_EXPANDED = 512 * MB
# Real archives seldom expand further than this. One that does is read for only so much longer.
USUAL_RATIO, SECONDS_PAST_RATIO = 50, 1
SMALL_PIECE = 1 << 17
LARGEST_ZIP = 256 * MB  # its index is at its end, so it is held in memory
LARGEST_TAR_HEADER = 1 << 16
MOST_FINDINGS = 10_000
MOST_NAMED = 3
LONGEST_NAME = 200
NOT_READ_REMEDY = "Make sure that it holds no secret, or commit its files unpacked."

# Python may be built without any of these modules.
_COMPRESSORS = {
    archives.GZIP: "gzip",
    archives.BZIP2: "bz2",
    archives.XZ: "lzma",
    archives.LZMA: "lzma",
    archives.ZSTANDARD: "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd",
}
_ENCRYPTED = 1
_ZIP_ZSTANDARD = 93
# zipfile expands all the LZMA data that it reads, up to 7,000 times.
_READ_BYTES = 1 << 13


class PastLimit(Exception):
    """Ends the reading of the whole archive."""


class Unreadable(Exception):
    """Ends the reading of one file in it."""


class Archive:
    """`unread` gains the name and the cause of each part that `hunks` could not read, and
    `names` the name of each file.

    A name is the path inside the archive, through any archives in it. The archive's own is empty.
    `kind` is its format, if its start does not show it.
    """

    def __init__(self, path: str, blocks: Iterator[bytes], kind: str | None = None) -> None:
        self.path = path
        self.unread: list[tuple[str, str]] = []
        self.names: list[str] = []
        self._blocks = blocks
        self._kind = kind
        self._stored = self._expanded = 0
        self._deadline: float | None = None

    def hunks(self) -> Iterator[tuple[str, Hunk]]:
        """Each file's name with each of its hunks, whose own path says what sort of file it is."""
        try:
            yield from self._read("", self.path, self._stored_blocks(), 0, self._kind)
        except PastLimit as limit:
            self.unread.append(("", f"the rest, because {limit}"))

    def _read(
        self, name: str, path: str, blocks: Iterator[bytes], layer: int, kind: str | None = None
    ) -> Iterator[tuple[str, Hunk]]:
        start, blocks = _with_start(blocks)
        kind = kind or archives.format_of(path, start)
        if kind:
            yield from self._unpack(name, path, chain([start], blocks), layer, kind)
        elif payload := archives.payload_start(start):
            yield from self._as_text(name, path, iter([start[:payload]]))
            kind = archives.format_of(path, start[payload:])
            # The places in a zip file's index may count the script, or may not.
            archive = start if kind == ZIP else start[payload:]
            yield from self._read(name, path, chain([archive], blocks), layer + 1, kind)
        else:
            yield from self._as_text(name, path, chain([start], blocks))
            if len(start) < HUNK_BYTES and archives.ends_as_zip(start):
                yield from self._unpack(name, path, iter([start]), layer, ZIP)

    def _unpack(
        self, name: str, path: str, blocks: Iterator[bytes], layer: int, kind: str
    ) -> Iterator[tuple[str, Hunk]]:
        try:
            if layer >= MOST_LAYERS:
                raise Unreadable(f"it lies under more than {MOST_LAYERS} layers of archives")
            if kind in _COMPRESSORS:
                inner_path = posixpath.splitext(path)[0]
                yield from self._read(name, inner_path, self._decompress(kind, blocks), layer + 1)
                return
            for member, suffix, content in self._members_of(kind, blocks):
                self.names.append(member)
                _require_few(len(self.names))
                inner = f"{name}/{member}" if name else member
                yield from self._read(inner, f"{path}/{member}{suffix}", content, layer + 1)
        except Unreadable as fault:
            self.unread.append((name, str(fault)))

    def _as_text(self, name: str, path: str, blocks: Iterator[bytes]) -> Iterator[tuple[str, Hunk]]:
        # The time is looked at between pieces, and a small archive must end soon.
        most = SMALL_PIECE if self._stored < MB else HUNK_BYTES
        for hunk in whole_hunks(path, self._until_fault(name, blocks), most):
            if hunk.text.strip(b"\0"):
                yield name, hunk
            if hunk.next_start:
                self._require_time()

    def _until_fault(self, name: str, blocks: Iterator[bytes]) -> Iterator[bytes]:
        """What comes before the damage is still checked."""
        try:
            yield from blocks
        except Unreadable as fault:
            self.unread.append((name, str(fault)))

    def _stored_blocks(self) -> Iterator[bytes]:
        for block in self._blocks:
            self._stored += len(block)
            yield block

    def _expand(self, source: Any) -> Iterator[bytes]:
        for block in _blocks_of(source):
            self._expanded += len(block)
            if self._expanded > MOST_EXPANDED:
                raise PastLimit(f"it expands to more than {MOST_EXPANDED // MB} MB")
            self._require_time()
            yield block

    def _require_time(self) -> None:
        """The time of the checks counts too, and crafted text can make that seconds per MB."""
        if self._expanded <= USUAL_RATIO * self._stored:
            self._deadline = None
        elif self._deadline is None:
            self._deadline = time.thread_time() + SECONDS_PAST_RATIO
        elif time.thread_time() > self._deadline:
            raise PastLimit(f"it expands to more than {USUAL_RATIO} times its size")

    def _decompress(self, kind: str, blocks: Iterator[bytes]) -> Iterator[bytes]:
        with _decoding(kind):
            yield from self._expand(import_module(_COMPRESSORS[kind]).open(_Reader(blocks)))

    def _members_of(self, kind: str, blocks: Iterator[bytes]) -> Iterator[Member]:
        if kind == ZIP:
            return self._zip_members(blocks)
        if kind == TAR:
            return self._tar_members(blocks)
        raise Unreadable(f"the {kind} format is not one that commit-guard reads")

    def _tar_members(self, blocks: Iterator[bytes]) -> Iterator[Member]:
        # tarfile holds a header in memory, however large it claims to be.
        reader = _Reader(blocks, LARGEST_TAR_HEADER)
        with _decoding(TAR), tarfile.open(fileobj=reader, mode="r|") as tar:
            while member := tar.next():
                reader.end = tar.offset + LARGEST_TAR_HEADER
                yield member.name.removeprefix("./"), "", self._tar_member(tar, member)
            reader.end = None
            # tarfile takes a damaged header for the end.
            yield "(after the last file)", "", self._tar_rest(tar)

    def _tar_rest(self, tar: Any) -> Iterator[bytes]:
        with _decoding(TAR):
            yield from iter(partial(tar.fileobj.read, MB), b"")

    def _tar_member(self, tar: tarfile.TarFile, member: tarfile.TarInfo) -> Iterator[bytes]:
        with _decoding(TAR):
            if member.isfile() and (source := tar.extractfile(member)):
                yield from self._expand(source) if member.issparse() else _blocks_of(source)

    def _zip_members(self, blocks: Iterator[bytes]) -> Iterator[Member]:
        content = io.BytesIO()
        for block in blocks:
            content.write(block)
            if content.tell() > LARGEST_ZIP:
                raise Unreadable(f"it is a zip file of more than {LARGEST_ZIP // MB} MB")
        _require_few(content.getvalue().count(b"PK\x01\x02"))  # before each becomes an object
        with _decoding(ZIP), ZipFile(content) as zip_file:
            yield from as_text(zip_file.infolist(), partial(self._zip_member, zip_file))

    def _zip_member(self, zip_file: ZipFile, member: ZipInfo) -> Iterator[bytes]:
        if member.flag_bits & _ENCRYPTED:
            raise Unreadable("it is encrypted")
        with _decoding(ZIP):
            if member.compress_type in (ZIP_BZIP2, _ZIP_ZSTANDARD):
                # zipfile would expand this without a bound. As stored, it is a compressed file.
                member.compress_type, member.file_size = ZIP_STORED, member.compress_size
                del member.CRC
            yield from self._expand(zip_file.open(member))


class _Reader(io.RawIOBase):
    """Blocks as a file. Reading past `end` is a fault."""

    def __init__(self, blocks: Iterator[bytes], end: int | None = None) -> None:
        self._blocks = blocks
        self._block = io.BytesIO()
        self._position = 0
        self.end = end

    def read(self, size: int = -1) -> bytes:
        data = self._block.read(size)
        while len(data) != size and (block := next(self._blocks, None)) is not None:
            self._block = io.BytesIO(block)
            data += self._block.read(size - len(data))
        self._position += len(data)
        if self.end is not None and self._position > self.end:
            raise Unreadable("it has a header that is too large")
        return data


@contextmanager
def _decoding(kind: str) -> Iterator[None]:
    """The libraries raise a dozen kinds of error for bad data. A failure of git is not theirs."""
    try:
        yield
    except (PastLimit, Unreadable, GuardError):
        raise
    except (ImportError, NotImplementedError):
        raise Unreadable(f"this Python cannot read its kind of {kind} data") from None
    except Exception:
        raise Unreadable(f"its {kind} data is damaged") from None


def _blocks_of(source: Any) -> Iterator[bytes]:
    return iter(partial(source.read1, _READ_BYTES), b"")


def _with_start(blocks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    """Enough of the first bytes to tell a format by, behind a script too, and the other blocks."""
    start = bytearray()
    try:
        while len(start) < HUNK_BYTES and (block := next(blocks, None)) is not None:
            start += block
    except Unreadable as fault:
        return bytes(start), _failing(fault)
    return bytes(start), blocks


def _failing(fault: Unreadable) -> Iterator[bytes]:
    yield b""
    raise fault


def _require_few(members: int) -> None:
    if members > MOST_MEMBERS:
        raise PastLimit(f"it holds more than {MOST_MEMBERS:,} files")


def findings_in(
    archive: Archive, check: Callable[[Hunk], Iterable[Finding]], mask: Callable[[str], str]
) -> Iterator[Finding]:
    """Each finding gets the path of the archive, which is the only one that git knows."""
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
