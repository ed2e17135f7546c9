"""What a shell remembers between commands, and a subshell forgets."""

from __future__ import annotations

import os
from collections.abc import Mapping

from commit_guard.shell.syntax import UNKNOWN, Node

DEFAULT_SEPARATORS = " \t\n"


class Scope:
    """One shell's folder, options, functions and variables.

    `variables` holds only what the command itself set, or with None, unset. Any other name is
    looked up in our own environment. One that is missing there may still be set for the agent.
    """

    def __init__(self, cwd: str) -> None:
        self.cwd = cwd
        self.variables: dict[str, list[str] | None] = {}
        # The variables that programs see differently now. False: they no longer see it.
        self.exported: dict[str, bool] = {}
        self.positional: list[str] = []
        self.functions: dict[str, Node] = {}
        self.options: set[str] = set()
        self.folder_stack: list[str] = []

    def copy(self) -> Scope:
        """The scope of a subshell."""
        other = Scope(self.cwd)
        other.variables, other.exported = dict(self.variables), dict(self.exported)
        other.functions = dict(self.functions)
        other.positional, other.options = self.positional, set(self.options)
        other.folder_stack = list(self.folder_stack)
        return other

    def for_program(self, cwd: str, environment: Mapping[str, str | None]) -> Scope:
        """The scope of a new shell, which sees only the environment, and maybe functions."""
        other = Scope(cwd)
        for name, value in environment.items():
            other.assign(name, value)
            other.exported[name] = value is not None
        other.assign("IFS", DEFAULT_SEPARATORS)
        other.functions = dict(self.functions)
        return other

    def values(self, name: str) -> list[str] | None:
        """All of a parameter's words, or None if it is not set."""
        if name in ("@", "*"):
            return self.positional
        if name.isdecimal() and len(name) < 9 and int(name):
            return self.positional[int(name) - 1 : int(name)] or None
        if name == "PWD":
            return [self.cwd]
        if name in self.variables:
            return self.variables[name]
        return [os.environ[name]] if name in os.environ and name != "_" else None

    def value(self, name: str, default: str = UNKNOWN) -> str:
        return (self.values(name) or [default])[0]

    def separators(self) -> str:
        if "powershell" in self.options:
            return "\n"
        return (self.variables.get("IFS") or [DEFAULT_SEPARATORS])[0]

    def is_known_unset(self, name: str) -> bool:
        return name in self.variables or (name.isdigit() and name != "0")

    def assign(self, name: str, value: str | list[str] | None) -> None:
        self.variables[name] = [value] if isinstance(value, str) else value
        if "allexport" in self.options or (name in os.environ and name not in self.exported):
            self.exported[name] = True

    def environment(self) -> dict[str, str | None]:
        """How the command has changed the environment of the programs that it starts."""
        return {
            name: self.value(name) if is_seen and self.variables.get(name) else None
            for name, is_seen in self.exported.items()
            if name in self.variables or not is_seen
        }
