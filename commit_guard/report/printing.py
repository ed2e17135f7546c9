"""The one place through which all that a command prints goes, and where secrets are masked."""

from __future__ import annotations

import sys

from commit_guard.core.found_values import FoundValues

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TextIO


class MaskedOutput:
    """Inside it, standard output and error mask tokens and every value that a check has found."""

    def __enter__(self) -> None:
        self._found = FoundValues().__enter__()
        self._streams = sys.stdout, sys.stderr
        sys.stdout, sys.stderr = map(_MaskingStream, self._streams)

    def __exit__(self, *error: object) -> None:
        sys.stdout, sys.stderr = self._streams
        self._found.__exit__()


class _MaskingStream:
    def __init__(self, stream: TextIO) -> None:
        self.unmasked = stream
        # A pipe on Windows would get the code page, and a terminal may have any encoding.
        encoding = None if stream.isatty() else "utf-8"
        stream.reconfigure(encoding=encoding, errors="backslashreplace")  # type: ignore[attr-defined]

    def write(self, text: str) -> int:
        return self.unmasked.write(masked(text) if text.strip() else text)

    def __getattr__(self, name: str) -> Any:
        return getattr(self.unmasked, name)


def masked(text: str) -> str:
    """The text without tokens or found values. A guess would take our own hashes for secrets."""
    from commit_guard.checks.secrets import mask_secrets

    return mask_secrets(text, guess=False)


def print_document(text: str) -> None:
    """Print a document for a program, unmasked: stars could break it. Mask its texts first."""
    print(text, file=getattr(sys.stdout, "unmasked", sys.stdout), flush=True)


def print_error(error: BaseException) -> None:
    """An error may quote anything that the user wrote, so here masking guesses too."""
    from commit_guard.core.errors import describe
    from commit_guard.report.text import inert

    try:
        from commit_guard.checks.secrets import mask_secrets

        text = mask_secrets(describe(error))
    except Exception as failure:  # the exit status must still be that of an error
        text = describe(failure)
    for line in f"commit-guard: {text}".split("\n"):
        print(inert(line), file=getattr(sys.stderr, "unmasked", sys.stderr), flush=True)
