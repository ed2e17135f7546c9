"""The Claude Code plugin, which runs this package from a checkout that nothing has installed."""

import os
import sys


class Folders:
    """The plugin's folders. `root` is the checkout. `data` is writable, and outlives updates."""

    def __init__(self, root: str, data: str) -> None:
        self.root = root
        self.data = data
        self.project_file = os.path.join(root, "pyproject.toml")
        self.libraries = os.path.join(data, f"lib-{sys.implementation.cache_tag}")
        self.log = os.path.join(data, "setup.log")
        # A copy of the project file that the libraries were installed for.
        self.receipt = os.path.join(self.libraries, "installed-for.toml")

    def is_ready(self) -> bool:
        try:
            with open(self.project_file, "rb") as wanted, open(self.receipt, "rb") as installed:
                return wanted.read() == installed.read()
        except OSError:
            return False
