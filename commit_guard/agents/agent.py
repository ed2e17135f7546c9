"""The base class of the agents. Its defaults are Claude Code's, whose hooks others copied."""

import os

from commit_guard.agents.event import FOLDER_KEYS, Event, required_arguments, text_at, texts_at
from commit_guard.core.verdict import BASH, FETCH, MCP, OTHER, POWERSHELL, READ, WRITE, ToolCall

USER, PROJECT, LOCAL = "user", "project", "local"
SCOPES = (USER, PROJECT, LOCAL)  # from the weakest to the strongest
# Well above the hook's own deadline, because most agents run the command after a timeout.
TIMEOUT_SECONDS = 60
BEFORE_TOOL = ("pretooluse", "beforetool")
NATIVE_SHELL = POWERSHELL if os.name == "nt" else BASH
ANY_SHELL = ("bash", "zsh", "sh", "fish")
# How the names of MCP servers' tools end that write a local file.
MCP_FILE_TOOLS = ("write_file", "edit_file", "edit_block", "create_text_file", "move_file")

# Blind spots that several agents share.
NEVER_RUN = "was never run against this hook, which follows its documentation"
NEEDS_TRUST = "runs no hook in a folder that you have not trusted"
LATE_TRAILER = "adds its trailer after the hook has run, so only the gate and CI see it"
NO_MARKER = "does not mark its commands, so the gate takes them for a person's"


class Agent:
    title: str
    programs: tuple[str, ...] = ()  # the client's commands
    markers: tuple[str, ...] = ()  # variables that it sets for its commands
    secret_files: tuple[str, ...] = ()  # how the paths of its own credentials end

    # Its events, and our replies.
    shell_tools: tuple[str, ...]  # the main one comes first
    read_tools: tuple[str, ...] = ()
    write_tools: tuple[str, ...] = ()
    fetch_tools: tuple[str, ...] = ()
    mcp_tools = "mcp__.*"  # a pattern for the names of MCP servers' tools
    event = "PreToolUse"
    after_event = ""  # set where the model hears a hook's warning only after a tool has run
    default_shell = NATIVE_SHELL
    user_shells: tuple[str, ...] = ()  # it follows $SHELL, if that is one of these
    refusal_word = ""  # if set, a refusal is {"decision": WORD, "reason": ...}
    warning_key = ""  # if set, a warning is {KEY: ...}
    asks = False  # it can prompt the user when a hook says "ask"
    shows_errors = True  # the model reads what a hook says as it exits 2
    refusal_status = 0  # where it is 2, the agent reads no reply, only that status and the error
    pass_reply = ""  # never "allow", which would skip the user's permission prompt

    # Where its hooks go, and in which shape.
    folder = ""  # its own, below the user's home, if that is not .NAME
    home_variable = ""  # moves that folder
    files: dict[str, str]  # the user's is below that folder, the others below the project's
    allows_comments = False
    allows_byte_order_mark = False
    nests_handlers = True  # in groups that hold the matcher
    file_version: int | None = None
    command_key = "command"
    handler_fields: Event = {}
    template = ""  # our code, where the file is a plugin: see install/agents/templated.py
    next_step = "Restart {title} to load the hook."
    uses_git_bash = False  # its hooks on Windows go to a POSIX shell, and not to PowerShell
    takes_extras = False  # the extra hooks
    runs_in_cloud = False  # it has hosted sessions, which read the project's settings
    companions: tuple[str, ...] = ()  # other agents of the same product, installed along with it
    has_plugin = False  # our repository is a plugin for it
    trusts_by_hash = False  # it skips a hook until the user has trusted that very definition

    # Its own attribution: a line that it adds, and the dotted keys and values that stop it.
    trailer = ""
    attribution_off: dict[str, bool | str] = {}
    trailer_key = ""  # the one of those keys that takes a trailer of the user's choice
    older_attribution_keys: tuple[str, ...] = ()
    attribution_files: dict[str, str] | None = None  # by scope, if not those of the hooks

    # Settings that turn hooks off: a dotted key, and its value, or a text that its list holds.
    # In a key, `*END` stands for any name that ends so.
    switches: dict[str, bool | str] = {}
    # Each (scope, file) beyond `files` that can hold such a setting. It is JSON, TOML or YAML.
    switch_files: tuple[tuple[str, str], ...] = ()
    managed_switches: dict[str, bool | str] = {}  # these count only in `managed_paths()`
    plugin_only_switch = ""  # a managed key that leaves only plugins' hooks on
    managed_registry_key = ""  # where Windows keeps an administrator's settings
    off_variables: tuple[str, ...] = ()  # the client drops its hooks when one of these is set
    # Holes that cannot be closed, each a clause that follows the title.
    blind_spots: tuple[str, ...] = ()
    project_blind_spots: tuple[str, ...] = ()

    def __init__(self) -> None:
        self.name = type(self).__name__.lower()
        # Each tool's name, and its kind of ToolCall.
        self.tools = dict.fromkeys(self.shell_tools, BASH)
        self.tools |= dict.fromkeys(self.read_tools, READ)
        self.tools |= dict.fromkeys(self.write_tools, WRITE)
        self.tools |= dict.fromkeys(self.fetch_tools, FETCH)

    def read_calls(self, event: Event) -> list[ToolCall]:
        """The event's call. If it names no folder, one call for each root of the workspace."""
        roots = event.get("workspace_roots")
        if event.get("cwd") or not roots or not isinstance(roots, list):
            return [self.read_call(event)]
        return [self.read_call({**event, "cwd": root}) for root in roots]

    def read_call(self, event: Event) -> ToolCall:
        is_before = text_at(event, "hook_event_name", self.event).lower() in BEFORE_TOOL
        # Objecting at any other moment would undo nothing, or keep the agent from stopping.
        if not (is_before or self.is_after(event)):
            return ToolCall(OTHER, ".")
        call = self.read_tool(event, text_at(event, "tool_name"), event.get("tool_input"))
        call.has_run = not is_before
        return call if is_before or call.kind == WRITE else ToolCall(OTHER, ".")

    def is_after(self, event: Event) -> bool:
        moment = text_at(event, "hook_event_name", self.event)
        return bool(self.after_event) and moment.lower() == self.after_event.lower()

    def read_tool(self, event: Event, tool: str, arguments: object) -> ToolCall:
        """Read one tool's call. A tool that is not the agent's own counts as an MCP server's."""
        kind, cwd = self.tools.get(tool, MCP), text_at(event, "cwd", "") or "."
        if cwd[0] == "/" and cwd[2:3] == ":":  # as editors give a root on Windows: /c:/Users
            cwd = cwd[1:]
        if kind == BASH:
            shell = POWERSHELL if tool.lower() == POWERSHELL else self.shell(event)
            return self._shell_call(shell, cwd, required_arguments(arguments))
        named = arguments if isinstance(arguments, dict) else {}
        # A forge's tools have such names too, but they make a commit, with a message.
        if kind == MCP and tool.endswith(MCP_FILE_TOOLS) and "message" not in " ".join(named):
            kind = WRITE
        if kind == MCP:
            return ToolCall(MCP, cwd, tool=tool.rpartition("__")[2], arguments=named)
        from commit_guard.agents.tools import read_arguments

        return read_arguments(kind, cwd, named)

    def _shell_call(self, shell: str, cwd: str, arguments: Event) -> ToolCall:
        command = text_at(arguments, "command")
        folder = os.path.join(cwd, *texts_at(arguments, FOLDER_KEYS)[:1])
        if shell == "cmd":  # the reader of PowerShell knows cmd too
            shell, command = POWERSHELL, "cmd /c '" + command.replace("'", "''") + "'"
        kind = POWERSHELL if shell == POWERSHELL else BASH
        return ToolCall(kind, folder, command, shell=shell, environment=self.command_environment())

    def shell(self, event: Event) -> str:
        """The name of the shell in which the agent runs a command."""
        name = shell_name(os.environ.get("SHELL", ""))
        return name if name in self.user_shells and os.name != "nt" else self.default_shell

    def command_environment(self) -> dict[str, str]:
        """What the agent adds to the environment of its commands, and perhaps not of its hooks."""
        return dict.fromkeys(self.markers[:1], "1")

    def can_ask(self, event: Event) -> bool:
        return self.asks

    def objection(self, decision: str, reason: str) -> Event:
        if self.refusal_word:
            return {"decision": self.refusal_word, "reason": reason}
        fields = {"permissionDecision": decision, "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **fields}}

    def warning(self, text: str) -> Event | None:
        """A reply with no decision, for the user and the model. None if the agent takes none."""
        if self.warning_key:
            return {self.warning_key: text}
        context = {"hookEventName": "PreToolUse", "additionalContext": text}
        return {"systemMessage": text, "hookSpecificOutput": context}

    def fit_reply(self, reply: Event, event: Event) -> Event:
        """An objection or a warning, in the form that this event calls for."""
        if self.is_after(event) and "hookSpecificOutput" in reply:
            reply["hookSpecificOutput"]["hookEventName"] = self.after_event
        return reply

    def shell_event(self, command: str, cwd: str) -> Event:
        """What the agent sends before it runs this command."""
        call = {"tool_name": self.shell_tools[0], "tool_input": {"command": command}}
        return {"hook_event_name": self.event, "cwd": cwd, **call}

    def home(self) -> str:
        from commit_guard.core.paths import config_home

        usual = os.path.expanduser(f"~/{self.folder or '.' + self.name}")
        if self.folder.startswith(".config/"):
            usual = os.path.join(config_home(), self.folder.removeprefix(".config/"))
        return os.path.normpath(os.environ.get(self.home_variable) or usual)

    def is_found(self) -> bool:
        from shutil import which

        return os.path.isdir(self.home()) or any(map(which, self.programs))

    def path_of(self, scope: str, name: str, top: str) -> str:
        return os.path.normpath(os.path.join(self.home() if scope == USER else top, name))

    def hooks_path(self, scope: str, top: str) -> str:
        return self.path_of(scope, self.files[scope], top)

    def events_key(self, path: str) -> tuple[str, ...]:
        """The keys that lead to the table of events in the file at `path`."""
        return ("hooks",)

    def events_left_alone(self, path: str) -> list[str]:
        """The events for which a handler of ours must not go into the file at `path`."""
        return []

    def settings_files(self) -> list[tuple[str, str]]:
        """Each (scope, file) that decides whether the hook runs, weakest first."""
        files = [*self.switch_files, *self.files.items()]
        return sorted(files, key=lambda file: SCOPES.index(file[0]))

    def settings_paths(self, top: str) -> list[str]:
        """The paths of `settings_files()`, for the project at `top`."""
        return [self.path_of(scope, name, top) for scope, name in self.settings_files()]

    def managed_paths(self) -> list[str]:
        """An administrator's settings, weakest first. They win over all others."""
        return []

    def matchers(self, guards: bool) -> dict[str, str | None]:
        """For each event that we handle, the tools that we want to see."""
        wanted = self.tools_watched(guards)
        matchers: dict[str, str | None] = {self.event: "|".join([*wanted, self.mcp_tools])}
        if self.after_event:
            matchers[self.after_event] = "|".join(self.write_tools)
        return matchers

    def tools_watched(self, guards: bool) -> list[str]:
        return list(self.tools) if guards else [*self.shell_tools, *self.write_tools]

    def handler(self, line: str) -> Event:
        fields = {"type": "command", "command": line, "timeout": TIMEOUT_SECONDS}
        return fields | self.handler_fields


def shell_name(path: str) -> str:
    name = path.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    return POWERSHELL if name == "pwsh" else name
