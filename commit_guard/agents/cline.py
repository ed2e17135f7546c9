"""Cline's CLI. A hook is a script that is named after its event, and sees every tool."""

from commit_guard.agents.agent import NATIVE_SHELL, NO_MARKER, PROJECT, USER, Agent
from commit_guard.agents.event import Event, text_at, texts_at
from commit_guard.core.verdict import OTHER, POWERSHELL, ToolCall


class Cline(Agent):
    title = "Cline CLI"
    programs = ("cline",)
    secret_files = (".cline/data/settings/providers.json", ".cline/data/secrets.json")

    shell_tools = ("run_commands",)
    read_tools = ("read_files",)
    write_tools = ("editor", "apply_patch")
    fetch_tools = ("fetch_web_content",)
    shows_errors = False
    warning_key = "context"

    home_variable = "CLINE_DIR"
    # Several scripts can serve one event, and the user's own is unlikely to have this ending.
    files = {
        USER: "hooks/PreToolUse.bash",
        PROJECT: ".cline/hooks/PreToolUse.bash",
    }
    uses_git_bash = True

    blind_spots = (NO_MARKER,)

    def read_call(self, event: Event) -> ToolCall:
        call, roots = event.get("tool_call"), texts_at(event, ("workspaceRoots",))
        if text_at(event, "hookName") != "tool_call" or not isinstance(call, dict):
            return ToolCall(OTHER, ".")
        tool, arguments = text_at(call, "name"), call.get("input")
        if tool in self.shell_tools:
            arguments = {"command": _as_one_command(arguments)}
        elif not isinstance(arguments, dict):  # its tools also take their one argument bare
            arguments = {"input" if tool == "apply_patch" else "files": arguments}
        return self.read_tool({"cwd": roots[0] if roots else "."}, tool, arguments)

    def objection(self, decision: str, reason: str) -> Event:
        """Refuse by emptying the call, since `cancel` would end the whole task in silence."""
        return {"overrideInput": {"commands": []}, "context": reason}

    def fit_reply(self, reply: Event, event: Event) -> Event:
        """Cancel a refused MCP tool, which might run even without its arguments."""
        if "overrideInput" in reply and event["tool_call"]["name"] not in self.tools:
            return {"cancel": True, "errorMessage": reply["context"]}
        return reply

    def shell_event(self, command: str, cwd: str) -> Event:
        call = {"name": "run_commands", "input": {"commands": [command]}}
        return {"hookName": "tool_call", "workspaceRoots": [cwd], "tool_call": call}


def _as_one_command(commands: object) -> str:
    """Join what the shell tool takes: a command, a program with arguments, or a list of those."""
    if isinstance(commands, dict):
        words = commands.get("args")
        if not words or not isinstance(words, list):
            inner = commands.get("commands") or commands.get("command") or commands.get("cmd")
            return _as_one_command(inner)
        from shlex import join

        return join(map(str, [commands.get("command"), *words]))
    if isinstance(commands, list):
        texts = list(map(_as_one_command, commands))
        if len(texts) == 1 or NATIVE_SHELL == POWERSHELL:
            return "\n".join(texts)
        return "\n".join(f"( {text}\n)" for text in texts)  # each has a shell of its own
    return commands if isinstance(commands, str) else ""
