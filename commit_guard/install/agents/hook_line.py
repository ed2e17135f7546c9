"""The shell line that an agent runs as our hook: writing it, and recognising it."""

import os
import re
import shlex
import string
import sys
from dataclasses import dataclass

from commit_guard.agents.agent import PROJECT, Agent
from commit_guard.install.agents import cloud
from commit_guard.install.agents.fallback import powershell_fallback, sh_fallback

# An older pip's console script imports `re`, which takes half as long as Python does to start.
# With -E and -P, neither a variable nor a file in the project can stand in for a module.
PYTHON_ARGUMENTS = ("-E", "-P", "-c", "from commit_guard.cli import main; main()")

# Between these two marks stands what only sh is to read, and after them what only PowerShell is.
# To sh, the first is an empty word and the second ends in a comment. To PowerShell, where a
# backslash escapes nothing, `<#` opens a comment and `#>` closes it.
SH_ONLY = r'$(echo "\"<#" >/dev/null)'
POWERSHELL_ONLY = "exit #> >$null)"

_PROGRAM = r"""(?:'[^']*'|"[^"]*"|\\.|[^\s'"\\;&|])+"""
_LINE = re.compile(
    rf"(?P<launcher>{_PROGRAM}(?: -[A-Za-z])*(?: commit_guard| '[^']*')?) hook (?P<agent>\w+)"
)
_OUR_LAUNCHER = re.compile(r"""(?<![\w-])commit-guard(\.exe)?['"]?$|\bcommit_guard(\.cli .*)?$""")
_PLAIN = string.ascii_letters + string.digits + "_:/=-"
_SINGLE_QUOTES = re.compile("(['‘’‚‛]+)")  # PowerShell takes the curly ones for quotes too


@dataclass(frozen=True)
class HookLine:
    """The main hook, or with `extra` (NAME or NAME=COMMAND) one of the extra hooks."""

    guards: bool = False
    extra: str | None = None

    def words(self, agent: Agent, scope: str) -> list[str]:
        # A committed file serves the whole team, so it holds nobody's own path.
        launcher = ["commit-guard"] if scope == PROJECT else [sys.executable, *PYTHON_ARGUMENTS]
        words = [*launcher, "hook", agent.name]
        if self.extra:
            return [*words, "--with", self.extra]
        return [*words, "--guards"] if self.guards else words

    def text(self, agent: Agent, scope: str) -> str:
        """The line. In a project's file, and on Windows, both sh and PowerShell can read it."""
        if self.extra and self.extra.startswith(f"{cloud.NAME}="):
            return cloud.line_for(self.extra.partition("=")[2])
        words = self.words(agent, scope)
        for_any_shell = scope == PROJECT or os.name == "nt"
        command = _join_for_any_shell(words) if for_any_shell else shlex.join(words)
        if self.extra:
            return command
        in_sh = f"&& exit; {sh_fallback(agent, scope)}"  # fish skips `||` after a missing program
        if not for_any_shell:
            return f"{command} {in_sh}"
        return f"{command} {SH_ONLY} {in_sh}; {POWERSHELL_ONLY}; {powershell_fallback(agent)}"


def _join_for_any_shell(words: list[str]) -> str:
    program, *arguments = words
    program = _quote_after_start(program.replace("\\", "/"))
    return " ".join([program, *map(_quote_argument, arguments)])


def _quote_argument(word: str) -> str:
    return _quote_after_start(word) if _SINGLE_QUOTES.search(word) else shlex.quote(word)


def _quote_after_start(word: str) -> str:
    """Quote all but a word's start, since PowerShell joins quoted parts only after one."""
    rest = word.lstrip(_PLAIN)
    parts = filter(None, _SINGLE_QUOTES.split(rest))
    quoted = (f'"{part}"' if _SINGLE_QUOTES.match(part) else f"'{part}'" for part in parts)
    return word.removesuffix(rest) + "".join(quoted)


def recognise(line: object, agent: Agent) -> HookLine | None:
    """Read a line that starts our hook for this agent, from wherever it was installed."""
    if not isinstance(line, str):
        return None
    if source := cloud.source_in(line):
        return HookLine(extra=f"{cloud.NAME}={source}")
    match = _LINE.match(line)
    if not match or match["agent"] != agent.name or not _OUR_LAUNCHER.search(match["launcher"]):
        return None
    try:
        options = shlex.split(match.string[match.end() :])
    except ValueError:
        return None
    if options[:1] == ["--with"] and options[1:]:
        return HookLine(extra=options[1])
    return HookLine(guards="--guards" in options)


def program_of(line: str) -> str:
    return shlex.split(line)[0]
