"""Reading inside archives. This module only recognises them: most commits need no more."""

NOT_READ = "archive-not-read"
RENAME = "A file in this archive is named after it. Make the archive again with another name."
ZIP, TAR = "zip", "tar"
GZIP, BZIP2, XZ, LZMA, ZSTANDARD = "gzip", "bzip2", "xz", "LZMA", "Zstandard"

_STARTS = {
    b"PK\x03\x04": ZIP,
    b"PK\x07\x08PK\x03\x04": ZIP,  # made to be split
    b"\x1f\x8b\x08": GZIP,
    b"\xfd7zXZ\x00": XZ,
    b"\x28\xb5\x2f\xfd": ZSTANDARD,
    b"\x50\x2a\x4d\x18": ZSTANDARD,  # a frame to skip, as pzstd writes first
    # These are only named as not read.
    b"7z\xbc\xaf\x27\x1c": "7z",
    b"Rar!\x1a\x07": "RAR",
    b"\x04\x22\x4d\x18": "LZ4",
    b"LZIP\x01": "lzip",
    b"\x1f\x9d\x90": "compress",
    b"MSCF\0\0\0\0": "cabinet",
    b"!<arch>\ndebian-binary": "deb",
    b"\xed\xab\xee\xdb": "RPM",
}
_MAGIC_NUMBERS = tuple(_STARTS)
_ZIP_END, _ZIP_ENTRY = b"PK\x05\x06\0\0\0\0", b"PK\x01\x02"
_ZIP_END_BYTES, _LONGEST_ZIP_COMMENT = 22, 1 << 16


def may_be_archive(text: bytes) -> bool:
    """A quick test that turns nearly all text away."""
    return b"\0" in text or not text[:64].isascii()


def starts_archive(path: str, text: bytes) -> bool:
    return bool(format_of(path, text) or payload_start(text))


def format_of(path: str, text: bytes) -> str | None:
    """The format of the archive that starts with these bytes. Only Brotli is known by its name."""
    if text.startswith((b"ustar\0", b"ustar  \0"), 257):
        return TAR
    if text.startswith(_MAGIC_NUMBERS):
        return next(name for magic, name in _STARTS.items() if text.startswith(magic))
    if text.startswith(b"BZh") and text[4:10] == b"1AY&SY":
        return BZIP2
    if text[13:14] == b"\0" and _has_lzma_header(text):
        return LZMA
    if path.endswith(".br") and text.decode(errors="replace").count("\ufffd") > len(text) // 8:
        return "Brotli"
    return None


def _has_lzma_header(text: bytes) -> bool:
    """It has no magic number: only its settings, its dictionary's size, and the text's size."""
    dictionary, size = int.from_bytes(text[1:5], "little"), int.from_bytes(text[5:13], "little")
    if dictionary < 1 << 12 or f"{dictionary:b}".rstrip("0") not in ("1", "11"):
        return False
    if size == (1 << 64) - 1:  # not known
        return text[0] < 225
    return text[0] == 0x5D and 0 < size < 1 << 38


def payload_start(text: bytes) -> int | None:
    """Where an archive starts behind the script that unpacks or launches it."""
    if not text.startswith(b"#!") or b"\0" not in text:
        return None
    # Every archive has a NUL soon after its start, and no script has one.
    first_nul = text.index(b"\0")
    start = max(0, first_nul - 1024)
    while (start := text.find(b"\n", start, first_nul) + 1) > 0:
        if format_of("", text[start : start + 512]):
            return start
    return None


def ends_as_zip(text: bytes) -> bool:
    """A zip file is found from its end, so a program or an image may stand in front of it."""
    end = text.rfind(_ZIP_END, max(0, len(text) - _ZIP_END_BYTES - _LONGEST_ZIP_COMMENT))
    if end < 0:
        return False
    index_size = int.from_bytes(text[end + 12 : end + 16], "little")
    if index_size > end:  # its start is in an earlier piece
        return text.count(_ZIP_ENTRY, 0, end) > end // 1024 > 0
    return _ZIP_ENTRY in text[max(0, end - index_size - 128) : end]  # ZIP64 puts more between
