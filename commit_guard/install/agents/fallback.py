"""What the hook's line does when commit-guard cannot start: it refuses commits, and nothing else.

Most agents run the command when a hook fails, so the shell has to answer for us. No text here has
two backslashes in a row, which fish and Git Bash would each read as one.
"""

import json
import shlex

from commit_guard.agents.agent import PROJECT, Agent
from commit_guard.core.verdict import DENY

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
