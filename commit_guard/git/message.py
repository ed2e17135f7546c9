"""Commit messages in files."""

import os

SCISSORS = " ------------------------ >8 ------------------------"
# The characters that `core.commentChar=auto` chooses from.
COMMENT_MARKS = "#;@!$%^&|:"


def decode(content: bytes) -> str:
    """Dropping NULs keeps the ASCII of a UTF-16 file readable, which is all that checks need."""
    return content.replace(b"\0", b"").decode("utf-8-sig", "replace")


def is_edited() -> bool:
    """Git sets this variable for its hooks when it opens no editor, and then keeps every line."""
    return os.environ.get("GIT_EDITOR") != ":"


def read_message(path: str) -> str:
    """The text that git will keep from a message file, on the same line numbers."""
    with open(path, "rb") as file:
        lines = decode(file.read()).split("\n")
    mark, end = _comment_syntax(lines)
    return "\n".join("" if mark and line.startswith(mark) else line for line in lines[:end])


def split_template(text: str) -> tuple[str, str]:
    """A message file's text, and the comments and the diff that git has put below it."""
    lines = text.split("\n")
    mark, end = _comment_syntax(lines)
    if not mark:
        return text, ""
    # Git's comments are one block, and what lies above the blank line before it is the user's.
    while end and not lines[end - 1].strip():
        end -= 1
    while end and lines[end - 1].startswith(mark):
        end -= 1
    return "\n".join(lines[:end]), "\n".join(["", *lines[end:]])


def _comment_syntax(lines: list[str]) -> tuple[str, int]:
    """The mark of the lines that git will drop, if any, and the number of lines above the cut."""
    if not is_edited():
        return "", len(lines)
    for number, line in enumerate(lines):
        mark, scissors, rest = line.partition(SCISSORS)
        if mark and scissors and not rest.strip():
            return mark, number
    # Git's template ends with a bare comment mark. In other files, a `#` line may well be kept.
    last = "\n".join(lines).rstrip().rpartition("\n")[2]
    if len(last) == 1 and last in COMMENT_MARKS:
        return last, len(lines)
    has_template = any(line.startswith("# Please enter") for line in lines)
    return "#" if has_template else "", len(lines)
