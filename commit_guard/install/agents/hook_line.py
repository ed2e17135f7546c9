"""The shell line that an agent runs as our hook: writing it, and recognising it.

Most agents run the command when a hook fails. So where commit-guard cannot start, the line's
fallback refuses commits, and nothing else. No text in it has two backslashes in a row, which fish
and Git Bash would each read as one.
"""

import json
import os
import re
import shlex
import string
import subprocess
import sys
from dataclasses import dataclass

from commit_guard.agents.agent import PROJECT, Agent
from commit_guard.core.errors import GuardError
from commit_guard.core.verdict import DENY
from commit_guard.install.agents import cloud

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

CANNOT_RUN = "Commit blocked: commit-guard could not run. Ask the user to install it again."
IN_THE_CLOUD = "For cloud sessions and GitHub Actions, they run this locally and commit the result:"

_SAME_STRING = r'([^"]|[\]")*'  # a JSON string goes on over an escaped quote
_GIT_COMMIT = rf"(git|jj)(.exe)?[^a-z ]*( +[^a-z ]{_SAME_STRING})? +commit[^-_a-z]"
_EARLIER_IN_LIST = r"(\[.*)?"
_NOT_A_PATCH = rf'(([^*"]|[\]"){_SAME_STRING})?'  # Codex sends its patches as commands
_COMMAND = rf'"(command[_a-z]*|toolArgs)": *{_EARLIER_IN_LIST}"{_NOT_A_PATCH}{_GIT_COMMIT}'
_MCP_TOOL = (
    r'name": *"[^"]*((git|create).commit|push.files|ops__[a-z]*_files|create.or.update.file)"'
)
# For `grep -Ei`, on the event's JSON. If nothing is left of it, the hook died judging it.
COMMIT_EVENT = f"^$|{_COMMAND}|{_MCP_TOOL}"
# The same for .NET and JavaScript, where a backslash escapes within brackets too.
COMMIT_EVENT_ESCAPED = COMMIT_EVENT.replace(r"[\]", r"\x5c")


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


def require_importable() -> None:
    """Raise unless the hook could start. It ignores PYTHONPATH and the current folder."""
    argv = [sys.executable, *PYTHON_ARGUMENTS, "--version"]
    if subprocess.run(argv, capture_output=True, check=False).returncode:
        raise GuardError(
            f"commit-guard is not installed in {sys.executable}, so its hook could not start."
            " Install it with pip or pipx first."
        )


def cloud_command(agent: Agent) -> str:
    return f"commit-guard install {agent.name} --project --cloud PIP_REQUIREMENT"


def sh_fallback(agent: Agent, scope: str) -> str:
    """The fallback for sh. It starts sh itself, since the agent may give the line to fish."""
    reason = CANNOT_RUN
    if agent.runs_in_cloud and scope == PROJECT:
        reason += f" {IN_THE_CLOUD} {cloud_command(agent)}"
    refusal = f'echo "{reason}" >&2; exit 2'
    if not agent.shows_errors:
        refusal = f"echo {json.dumps(_objection(agent))}; exit"
    # For an agent with a refusal status, our own refusal leads here, and must stay as it is.
    if not agent.shows_errors or agent.refusal_status:
        refusal = f'[ "$event" ] || exit 2; {refusal}'
    # With -p, grep is found even where a broken PATH is what lost us.
    is_commit = 'printf "%s\\n" "$event" | command -p grep -Eiq "$0"'
    script = f"event=$(cat); if {is_commit}; then {refusal}; fi"
    if agent.pass_reply:
        script += f"; echo {json.dumps(agent.pass_reply)}"
    return shlex.join(["sh", "-c", script, COMMIT_EVENT])


def powershell_fallback(agent: Agent) -> str:
    """The fallback for PowerShell, where a command that is not found leaves no exit code."""
    refusal = f"[Console]::Error.WriteLine('{CANNOT_RUN}'); exit 2"
    if not agent.shows_errors:
        refusal = f"'{_objection(agent)}'; exit 0"
    is_commit = f"[Console]::In.ReadToEnd() -match '{COMMIT_EVENT_ESCAPED}'"
    answer = f"if ({is_commit}) {{ {refusal} }}"
    if agent.refusal_status:
        answer = f"if ($LASTEXITCODE -eq 2) {{ exit 2 }}; {answer}"
    if agent.pass_reply:
        answer += f"; '{agent.pass_reply}'"
    return f"if ($LASTEXITCODE -ne 0) {{ {answer} }}; exit 0"


def _objection(agent: Agent) -> str:
    return json.dumps(agent.objection(DENY, CANNOT_RUN))
