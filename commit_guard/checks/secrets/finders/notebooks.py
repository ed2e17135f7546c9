"""A credential that a notebook's cell printed, and that was saved as the cell's output."""

import json
import re
from collections.abc import Iterator

from commit_guard.checks.secrets.finders.statements import first_credential
from commit_guard.checks.secrets.text import INDIRECT, Candidate, Text

_STRING = rb'"(?>(?:[^"\\]++|\\.)*)"'
_LINES = rb"\s*+(\[(?>(?:\s*+%s,?)*)\s*+\]|%s)" % (_STRING, _STRING)
_SOURCE = re.compile(rb'"source":' + _LINES)
_OUTPUT = re.compile(rb'"text(?:/plain)?":' + _LINES)
# The last word of a line that has few.
_SHOWN_VALUE = re.compile(
    rb"""(?:"|\\n)(?:[^\s"\\]{1,40}+ ){0,3}(?:b?')?([^\s"'\\]{8,4096}+)'?(?=\\[rn]|")"""
)
_PRINT = re.compile(r"^\s*+(?:p?print\(|display\(|!echo |%env )(.*)", re.MULTILINE)
_LOOKUP = re.compile(r"""(?:(?:getenv|get)\(|\[)["']([\w-]++)["']""")
_TEXT = re.compile(r"""(?<!f)(["'])[^"'$]*+\1""")


def find_in_cell(text: Text, start: int, end: int) -> Iterator[Candidate]:
    source = _SOURCE.search(text.data, start, end)
    outputs = list(_OUTPUT.finditer(text.data, start, end))
    if not source or not outputs:
        return
    try:
        code = "".join(json.loads(source[1]))
    except ValueError:  # a damaged cell is still read as text by the other finders
        return
    names = [name.encode() for name in _shown_names(code) if not name.endswith("tokens")]
    if named := first_credential(names):
        for output in outputs:
            for value in _SHOWN_VALUE.finditer(text.data, *output.span(1)):
                yield Candidate(value.start(1), value[1], named[1], INDIRECT, named[0])


def _shown_names(code: str) -> Iterator[str]:
    """The variables and settings that the code prints, or ends with. A call may change a value."""
    last_line = code.strip().rpartition("\n")[2]
    shown = _PRINT.findall(code)
    if "=" not in last_line and not last_line.startswith(("#", "import ", "from ", "!", "%")):
        shown.append(last_line)
    for expression in shown:
        expression = _TEXT.sub("", _LOOKUP.sub(r" \1 ", expression))
        if "(" in expression:
            continue
        for name in re.findall(r"[\w.]+", expression):
            yield name
            if assignment := re.search(rf"(?m)^{re.escape(name)} = (.*)", code):
                yield from _LOOKUP.findall(assignment[1])[:1]
