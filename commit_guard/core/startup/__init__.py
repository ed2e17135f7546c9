"""Start-up shortcuts, most of them stand-ins for slow parts of the standard library.

Each must save 5 ms where a Python start takes 14, and its docstring gives the saving.

For the same reason, the code that runs on every command does without four modules:

    dataclasses   10 ms   classes have a written-out __init__
    argparse       9 ms   `shortcut` in a command's module answers the installed hook lines
    tempfile       6 ms   git/scratch.py makes its own folder
    typing         4 ms   and more with `re` and `enum`: TYPE_CHECKING is a plain constant
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

# Work that will be needed soon. It is done step by step, whenever we would wait for git.
while_waiting: list[Callable[[], object]] = []

# json_object.py uses a private part of Python, which any release may change. Raise this version
# only after the tests have passed on it. A later Python gets the standard library, and is slower.
IS_TESTED_PYTHON = sys.version_info[:2] <= (3, 15)
