"""Git's own part of a command line: global options, variables and settings."""

import os
from collections.abc import Iterable, Mapping
from functools import cached_property

from commit_guard.git.options import options_of, split_global_options
from commit_guard.git.run import Git
from commit_guard.shell.command import Command
from commit_guard.shell.options import Options
from commit_guard.shell.syntax import UNKNOWN

# With one of these, git only prints something.
PRINT_AND_STOP = ("-h", "--help", "-v", "--version", "--exec-path", "--html-path", "--man-path")
OPTION_VARIABLES = {
    "--git-dir": "GIT_DIR",
    "--work-tree": "GIT_WORK_TREE",
    "--literal-pathspecs": "GIT_LITERAL_PATHSPECS",
    "--glob-pathspecs": "GIT_GLOB_PATHSPECS",
    "--noglob-pathspecs": "GIT_NOGLOB_PATHSPECS",
    "--icase-pathspecs": "GIT_ICASE_PATHSPECS",
}
LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")
# All else that a command supplies could name a program, so our own git calls never see it.
INERT_VARIABLES = (
    "EMAIL",
    "GIT_AUTHOR_NAME",
    "GIT_AUTHOR_EMAIL",
    "GIT_COMMITTER_NAME",
    "GIT_COMMITTER_EMAIL",
)
INERT_SETTINGS = (
    "user.",
    "author.",
    "committer.",
    "core.autocrlf",
    "core.excludesfile",
    "core.ignorecase",
    "safe.directory",
)


class GitCall:
    """`settings` holds, by lower-case key, only what the command line sets."""

    def __init__(self, command: Command, *, backslash_paths: bool = False) -> None:
        self.command = command
        self.backslash_paths = backslash_paths
        self.cwd = command.path(".")
        self.environment = dict(command.environment)
        self.settings = _settings_in(self.environment)
        global_options, rest = split_global_options(command.argv)
        if command.name.startswith("git-"):
            global_options, rest = [], [command.name.removeprefix("git-"), *command.argv[1:]]
        self.subcommand, *self.arguments = rest or ["help"]
        for name, value in global_options:
            self._apply(name, value)

    @cached_property
    def options(self) -> Options:
        """The subcommand's own options and operands."""
        return Options(options_of(self.subcommand), self.arguments)

    def _apply(self, name: str, value: str) -> None:
        key, equals, setting = value.partition("=")
        if name == "-C":
            self.cwd = self.path(value)
        elif name == "-c":
            self.settings[key.lower()] = setting if equals else "true"
        elif name == "--config-env":
            self.settings[key.lower()] = self.variable(setting) or UNKNOWN
        elif name in OPTION_VARIABLES:
            self.environment[OPTION_VARIABLES[name]] = value or "1"
        elif name in PRINT_AND_STOP and not value:
            self.subcommand = "help"

    def slashed(self, name: str) -> str:
        return name.replace("\\", "/") if self.backslash_paths else name

    def path(self, name: str, *, follow: bool = True) -> str:
        return Command([], self.cwd, {}).path(self.slashed(name), follow=follow)

    def variable(self, name: str) -> str | None:
        return self.environment[name] if name in self.environment else os.environ.get(name)

    def location(self) -> dict[str, str]:
        """The variables that say where the repository is, as absolute paths."""
        values = {name: self.variable(name) for name in LOCATION_VARIABLES}
        return {name: self.path(value) for name, value in values.items() if value}

    def inert_environment(self) -> dict[str, str]:
        """Our own environment, with those of the command's changes that can start no program."""
        environment = {
            name: value
            for name, value in os.environ.items()
            if name not in LOCATION_VARIABLES and not name.endswith("_PATHSPECS")
        }
        for name in INERT_VARIABLES:
            environment.pop(name, None)
            if (value := self.variable(name)) is not None:
                environment[name] = value
        return environment

    def inert_options(self) -> list[str]:
        return as_options(
            f"{key}={value}"
            for key, value in self.settings.items()
            if key.startswith(INERT_SETTINGS)
        )


def as_options(settings: Iterable[str]) -> list[str]:
    """Each `KEY=VALUE` after a `-c`."""
    return [word for setting in settings for word in ("-c", setting)]


def config_entries(git: Git, *source: str, stdin: bytes = b"") -> list[tuple[str, str]]:
    """Each key, in lower case, and its value. A key without one is true."""
    entries = (git.ask("config", *source, "--list", "-z", stdin=stdin) or "").split("\0")[:-1]
    parts = (entry.partition("\n") for entry in entries)
    return [(key.lower(), value if newline else "true") for key, newline, value in parts]


def _settings_in(environment: Mapping[str, str | None]) -> dict[str, str]:
    settings = {}
    if parameters := environment.get("GIT_CONFIG_PARAMETERS"):
        import shlex

        try:
            words = shlex.split(parameters)
        except ValueError:
            words = []  # git rejects it too
        for key, _, value in (word.partition("=") for word in words):
            settings[key.lower()] = value
    for name, setting in environment.items():
        if name.startswith("GIT_CONFIG_KEY_") and setting:
            settings[setting.lower()] = environment.get(name.replace("KEY", "VALUE")) or ""
    return settings
