"""Setting aside what a Markdown description only quotes, such as a dependency's release notes."""

import re

_FENCE = r"\s*(?:[-*+] +|\d+\. +)?(`{3,}(?=[^`]*$)|~{3,})(.*)"
_QUOTING_TAG = r"(?i)<(/?)(?:details|blockquote|pre|code)\b[^<>]*>"


def without_quotations(description: str) -> str:
    """The description, with the same line numbers.

    A fence or a tag that is never closed quotes nothing: a tool's own footer may come after it.
    """
    lines = _without_fences(description.split("\n"))
    unquoted = ("" if line.lstrip().startswith(">") else line for line in lines)
    return _without_tags("\n".join(unquoted))


def _without_fences(lines: list[str]) -> list[str]:
    opener, start = "", 0
    for number, line in enumerate(lines):
        if not (fence := re.fullmatch(_FENCE, line)):
            continue
        if not opener:
            opener, start = fence[1], number
        elif fence[1].startswith(opener) and not fence[2].strip():
            lines[start : number + 1] = [""] * (number + 1 - start)
            opener = ""
    return lines


def _without_tags(text: str) -> str:
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for tag in re.finditer(_QUOTING_TAG, text):
        if not tag[1]:
            opened.append(tag.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, tag.end()))
    pieces, done = [], 0
    for start, end in spans:
        pieces += [text[done:start], "\n" * text.count("\n", start, end)]
        done = end
    return "".join([*pieces, text[done:]])
