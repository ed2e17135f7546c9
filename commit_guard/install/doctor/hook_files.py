"""Our hook in one of an agent's files: whether the client runs it, and obeys its answer."""

import os
import re
import shutil
from pathlib import Path

from commit_guard.agents.agent import LOCAL, PROJECT, USER, Agent
from commit_guard.agents.dropped_settings import why_dropped
from commit_guard.core.errors import GuardError, describe
from commit_guard.install.agents import cloud, templated
from commit_guard.install.agents.files import expects_our_hook, mentions_us
from commit_guard.install.agents.hook_line import HookLine, cloud_command, program_of
from commit_guard.install.agents.plan import installed_lines
from commit_guard.install.agents.settings import Entry, Settings
from commit_guard.install.doctor import ADVICE, BROKEN, NOTE, OK, Line
from commit_guard.install.doctor.configuration import MANAGED, Configuration, untrusted
from commit_guard.install.doctor.proof import prove, shell_argv

TIMEOUT_KEYS = ("timeout", "timeoutSec")


def install_command(agent: Agent, scope: str) -> str:
    if scope == MANAGED:
        return "tell your administrator"
    command = f"commit-guard install {agent.name}"
    return command if scope == USER else f"{command} --{scope}"


class HookFile:
    """One file that may hold our hook. `scope` is one of the agent's, or MANAGED."""

    def __init__(self, agent: Agent, scope: str, path: Path) -> None:
        self.agent = agent
        self.scope = scope
        self.path = path
        self.subject = f"{agent.title}: the hook in {path}"
        self.install = install_command(agent, scope)
        self.is_expected = expects_our_hook(agent, scope, path)

    def examine(self, configuration: Configuration) -> list[Line]:
        """The results for this file. There are none if it has no hook of ours and never had."""
        try:
            if not installed_lines(self.agent, self.path):
                return self._removed()
            if self.path.suffix == ".json":
                return self._examine_settings(Settings(self.agent, self.path), configuration)
            return self._examine_template()
        except (GuardError, OSError) as error:
            what = f"{self.agent.title}: {describe(error)}"
            status = BROKEN if self.is_expected or mentions_us(self.path) else ADVICE
            return [Line(status, what, f"fix the file, then: {self.install}")]

    def _removed(self) -> list[Line]:
        if not self.is_expected:
            return []
        fix = f"{self.install} (or uninstall, if you removed it)"
        return [Line(BROKEN, f"{self.subject} was removed", fix)]

    def _examine_template(self) -> list[Line]:
        words = templated.installed_words(self.agent, self.path)
        is_usual = words == HookLine("--guards" in words).words(self.agent, self.scope)
        line = self._prove(words[0], words, is_usual=is_usual)
        if line.status == OK and not templated.is_current(self.agent, self.scope, self.path):
            what = f"{self.subject} was edited or is from another version, and may miss some tools"
            return [Line(ADVICE, what, self.install)]
        return [line]

    def _examine_settings(self, settings: Settings, configuration: Configuration) -> list[Line]:
        agent, installed = self.agent, settings.installed()
        if self.scope != MANAGED and (fault := why_dropped(agent, settings.document.value)):
            what = f"{agent.title} drops all of {self.path}, the hook too, because {fault}"
            return [Line(BROKEN, what, "fix or remove that setting")]
        guards = [each for each in installed if not each.line.extra]
        entries = [each.entry for each in guards]
        if not (entry := _shell_entry(agent, entries)):
            return [self._broken(_why_not_fired(agent, entries))]
        if fault := _why_ignored(settings) or _why_cannot_block(agent, entry):
            return [self._broken(fault)]
        hook_line = next(each.line for each in guards if each.entry == entry)
        text = entry.handler[agent.command_key]
        is_usual = text in (hook_line.text(agent, USER), hook_line.text(agent, PROJECT))
        line = self._prove(program_of(text), shell_argv(agent, text), is_usual=is_usual)
        if line.status == BROKEN:
            return [line]
        if missed := unseen(agent, entries, path=str(self.path), guards=hook_line.guards):
            line = Line(ADVICE, f"{line.what}. It does not see {', '.join(missed)}", self.install)
        if agent.trusts_by_hash:
            return list(untrusted(settings, configuration)) or [line]
        return [line, *_older_clients(settings), *self._cloud_gap(settings)]

    def _cloud_gap(self, settings: Settings) -> list[Line]:
        is_needed = self.agent.runs_in_cloud and self.scope == PROJECT
        if not is_needed or cloud.SCRIPT_NAME in settings.original:
            return []
        what = f"{self.agent.title}'s cloud sessions and GitHub action cannot commit here"
        return [Line(NOTE, what, cloud_command(self.agent))]

    def _prove(self, program: str, argv: list[str], *, is_usual: bool) -> Line:
        if not shutil.which(os.path.expandvars(os.path.expanduser(program))):
            if program == "commit-guard":
                return Line(BROKEN, f"{self.subject} does not find commit-guard", "add it to PATH")
            return self._broken(f"starts {program}, which is missing")
        # A cloned repository can put any command in its settings.
        if self.scope in (PROJECT, LOCAL) and not is_usual:
            what = f"{self.subject} was edited or is from another version, so it was not run"
            return Line(ADVICE, what, self.install)
        if fault := prove(self.agent, argv):
            return self._broken(fault)
        return Line(OK, f"{self.subject} refused a made-up leak")

    def _broken(self, fault: str) -> Line:
        return Line(BROKEN, f"{self.subject} {fault}", self.install)


def _why_ignored(settings: Settings) -> str | None:
    if settings.text() != settings.original:
        return "is ignored, because the file starts with a byte order mark"
    if settings.agent.file_version and settings.document.get(("version",)) is None:
        return "is ignored, because the file has no version"
    return None


def _older_clients(settings: Settings) -> list[Line]:
    if not isinstance(settings.document.get(("attribution",)), bool):
        return []
    what = f"older versions of {settings.agent.title} skip the hooks in {settings.path}"
    return [Line(ADVICE, what, 'write "attribution" as {"commit": "", "pr": ""}')]


def _shell_entry(agent: Agent, entries: list[Entry]) -> Entry | None:
    """The entry that sees shell commands. One that can block comes first."""
    firing = _firing(entries, agent.event, agent.shell_tools[0])
    return min(firing, key=lambda entry: bool(_why_cannot_block(agent, entry)), default=None)


def _why_not_fired(agent: Agent, entries: list[Entry]) -> str:
    shell_tool = agent.shell_tools[0]
    for entry in entries:
        if entry.event == agent.event:
            return f"has the matcher {entry.matcher!r}, which does not fire for {shell_tool}"
    return f"is not listed under {agent.event}"


def _why_cannot_block(agent: Agent, entry: Entry) -> str | None:
    handler, wanted = entry.handler, agent.handler("")
    if "type" in wanted and handler.get("type") != wanted["type"]:
        return 'lacks "type": "command"'
    if agent.command_key not in handler:
        return "has no command for this system"
    if "if" in handler:
        return "has an `if`, which misses commits such as `git -C . commit`"
    if handler.get("async") or handler.get("asyncRewake"):
        return "runs in the background, where it can block nothing"
    for key in TIMEOUT_KEYS:
        seconds = handler.get(key)
        if isinstance(seconds, int | float) and seconds < wanted.get(key, 0) / 2:
            return "can time out before it answers, and the command then runs"
    return None


def unseen(agent: Agent, entries: list[Entry], *, path: str, guards: bool) -> list[str]:
    """The tools and events that `install` would cover today, and these entries do not."""
    blocking = [entry for entry in entries if not _why_cannot_block(agent, entry)]
    missed = []
    for event, matcher in agent.matchers(guards).items():
        tools = (matcher or "").removeprefix("^(").removesuffix(")$").split("|")
        tools = [tool for tool in tools if not _firing(blocking, event, tool)]
        if not tools or event in agent.events_left_alone(path):
            continue
        missed += tools if matcher and event != agent.after_event else [event]
    return ["MCP tools" if name == agent.mcp_tools else name for name in missed]


def _firing(entries: list[Entry], event: str, tool: str) -> list[Entry]:
    return [entry for entry in entries if entry.event == event and _fires(entry.matcher, tool)]


def _fires(matcher: object, tool: str) -> bool:
    """Whether a matcher fires for a tool's name, or for a part of ours such as `mcp__.*`."""
    if matcher in (None, "", "*") or tool in str(matcher).split("|"):
        return True
    if re.fullmatch(r"[\w|]+", str(matcher)):
        return False
    try:
        return bool(re.search(str(matcher), tool))
    except re.error:
        return False
