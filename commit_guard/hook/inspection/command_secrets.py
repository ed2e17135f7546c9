"""Masking the secrets in a command that is shown or logged.

A word such as the last of `printf 'PASSWORD=%s' hunter2` is a secret only by what the command makes
of it. So the command is followed, and secrets are looked for in all that it prints, writes and
reads. Here a doubtful value is masked too: that hides little, and blocks nothing.
"""

import contextlib
import re
from collections.abc import Iterator

from commit_guard.checks.secrets import mask_secrets, mask_tokens, remember_secrets_in
from commit_guard.core.found_values import STARS
from commit_guard.core.policy import Policy
from commit_guard.core.verdict import ToolCall
from commit_guard.shell import ROUGH, readings
from commit_guard.shell.command import Command, Status
from commit_guard.shell.files import Files
from commit_guard.shell.interpreter import Shell
from commit_guard.shell.programs import run_program
from commit_guard.shell.syntax import UNKNOWN, Unreadable

CREDENTIAL = r"(?:pass(?:word|wd|phrase)?|(?<=_)pwd|secret|token|(?:api|access|secret)[_-]?key)"
NAMED_VALUE = re.compile(
    rf"""(?i)(?:{CREDENTIAL}["']?[ \t]*[=:][ \t]*|--{CREDENTIAL} +)"""
    r"""(?:"([^"\n]+)"|'([^'\n]+)'|([^\s"';&|]+))"""
)
READS_A_CREDENTIAL = re.compile(rf"(?i)\b(?:{CREDENTIAL}|login|chpasswd)\b|_{CREDENTIAL}\b")
SUBSTITUTION = re.compile(r"\bs([/|#,@])(.+?)\1(.*?)\1")
# These start a reference, a format or an option, which is no value.
NO_VALUE = ("$", "%", "-", "{", "`", UNKNOWN)
SHORTEST_VALUE = 3


class CommandSecrets:
    """The secrets of one command. `mask` hides them in any text."""

    def __init__(self, call: ToolCall, policy: Policy) -> None:
        self.policy = policy
        self.values: set[str] = set()
        self._learn(call.text)
        for dialect in (call.shell, ROUGH):
            with contextlib.suppress(Unreadable):
                for shell in readings(call.text, call.cwd, dialect=dialect, run_program=self._run):
                    for text in _texts_of_files(shell):
                        self._learn(text)
                break

    def mask(self, text: str) -> str:
        return mask_secrets(self.mask_named(text), self.policy)

    def mask_named(self, text: str) -> str:
        """Mask only the values that the command names as credentials, with no other guess."""
        for value in sorted(self.values, key=len, reverse=True):
            if value in text:  # as a word of its own, or after an escape such as `\n`
                text = re.sub(rf"(?<![^\W_](?<!\\.)){re.escape(value)}(?![^\W_])", STARS, text)
        return text

    def _run(self, shell: Shell, command: Command) -> Status:
        """Follow one step, and learn from its words, its input and its output."""
        write, output = shell.write, []

        def record(text: str) -> None:
            output.append(text)
            write(text)

        shell.write = record
        try:
            status = run_program(shell, command)
        finally:
            shell.write = write
        words = " ".join(command.argv)
        self._learn(f"{words}\n{''.join(output)}")
        if READS_A_CREDENTIAL.search(words) and "\n" not in command.input.strip():
            self._add(command.input.strip())
            self._add(command.input.strip().partition(":")[2])  # as in USER:PASSWORD
        return status

    def _learn(self, text: str) -> None:
        remember_secrets_in(text, self.policy)
        for spellings in NAMED_VALUE.findall(text):
            self._add("".join(spellings))

    def _add(self, value: str) -> None:
        if len(value) < SHORTEST_VALUE or value.startswith(NO_VALUE):
            return
        if mask_tokens(value) == value:  # a token's own mask keeps its prefix
            self.values.add(value)


def _texts_of_files(shell: Shell) -> Iterator[str]:
    """What the command writes and reads, and what its `s/old/new/` would make of those files."""
    on_disk = Files()
    for file in filter(None, shell.files.changed.values()):
        yield file.added.decode(errors="replace")
    for command in shell.commands:
        substitutions = SUBSTITUTION.findall(" ".join(command.argv))
        named = [command.path(word) for word in command.argv[1:] if substitutions]
        for path in {*command.reads, *named}:
            text = on_disk.text(path) or ""
            yield text
            for _, old, new in substitutions:
                yield text.replace(old, new)
