"""The extra hooks for Claude Code, which `install --with` adds.

Some run on every call of the agent, so each imports what it needs only once it has work to do.
"""

import json
import os
from collections.abc import Callable

from commit_guard.agents.claude import AGENT
from commit_guard.agents.event import Event
from commit_guard.core.errors import GuardError, describe
from commit_guard.core.paths import is_within
from commit_guard.core.verdict import BASH, DENY, POWERSHELL, Verdict
from commit_guard.hook import judge
from commit_guard.hook.reply import answer
from commit_guard.report.printing import masked, print_document, print_error
from commit_guard.report.text import inert

SHELL_TOOLS, EDIT_TOOLS = "Bash|PowerShell|Monitor", "Edit|MultiEdit|Write"
# How long the user's own command may take. The client waits a little longer.
COMMAND_SECONDS = 570
LONG_TIMEOUT = {"timeout": COMMAND_SECONDS + 60}
NOT_SOURCE = (".md", ".mdx", ".rst", ".txt", ".adoc", ".log", ".svg")
# Together these stay below the 10,000 characters that the client passes on.
STATUS_LINES, COMMITS, LINE_CHARACTERS = 50, 10, 150


class Extra:
    """`run` takes the event and the user's command, which an extra with an `example` needs.

    `handler` holds settings for the handler.
    """

    def __init__(
        self,
        run: Callable[[Event, str], None],
        matchers: dict[str, str | None],
        handler: Event | None = None,
        example: str = "",
    ) -> None:
        self.run = run
        self.matchers = matchers
        self.handler = handler or {}
        self.example = example


def require_known(name: str) -> None:
    if name not in EXTRAS:
        raise GuardError(f"'{name}' is not an extra hook. Choose from: {', '.join(EXTRAS)}.")


def parse_extra(extra: str) -> tuple[str, str]:
    """Split NAME or NAME=COMMAND."""
    name, equals, command = extra.partition("=")
    require_known(name)
    example = EXTRAS[name].example
    if example and not command.strip():
        raise GuardError(f"{name} needs a command, as in: --with '{name}={example}'")
    if equals and not example:
        raise GuardError(f"{name} takes no command: --with {name}")
    return name, command.strip()


def run_extra(extra: str, event: Event) -> int:
    name, command = parse_extra(extra)
    try:
        EXTRAS[name].run(event, command)
    except Exception as error:
        if name == "before-commit":
            raise
        # Status 2 would block the agent's command, or keep it from ever stopping.
        print_error(GuardError(f"{name}: {describe(error)}"))
        return 1
    return 0


def tell_model(event_name: str, text: str) -> None:
    """Add text, which must be masked already, to what the client sends its model."""
    context = {"hookEventName": event_name, "additionalContext": text}
    print_document(json.dumps({"hookSpecificOutput": context}))


def _before_commit(event: Event, command: str) -> None:
    """The project's lint or tests must pass before the agent commits."""
    call = AGENT.read_call(event)
    verdict = judge(call)
    # A refusal is for the guard's own hook to report, and makes the tests pointless.
    if not verdict.commits or verdict.decision == DENY:
        return
    from commit_guard.hook.extras.user_command import failure_of

    folder = os.path.realpath(verdict.repository or call.cwd)
    project = os.path.realpath(_project_folder(event))
    # A project can be one folder of a larger repository, or have none until this command runs.
    if project.startswith(folder + os.sep) or not os.path.isdir(folder):
        folder = project
    if failure := failure_of(command, folder, COMMAND_SECONDS):
        reason = f"Commit blocked. No part of the command ran.\n\n{failure}"
        answer(AGENT, event, Verdict(DENY, reason, [("before-commit", command)], folder))


def _format(event: Event, command: str) -> None:
    """Format each file that the agent edits."""
    from commit_guard.hook.extras.user_command import failure_of

    for path in filter(os.path.isfile, _edited_files(event)):
        if failure := failure_of(command, _project_folder(event), COMMAND_SECONDS, path):
            tell_model("PostToolUse", f"The formatter {failure}")


def _test(event: Event, command: str) -> None:
    """Run the tests in the background after a source edit, and report only a failure."""
    from commit_guard.hook.extras.user_command import failure_of_newest_run

    folder = os.path.realpath(_project_folder(event))
    edited = [os.path.realpath(path) for path in _edited_files(event)]
    sources = [path for path in edited if not path.lower().endswith(NOT_SOURCE)]
    if not any(is_within(path, folder) for path in sources):
        return
    if failure := failure_of_newest_run(command, folder, COMMAND_SECONDS):
        tell_model("PostToolUse", f"After your edit, {failure}")


def _context(event: Event, command: str) -> None:
    """Start each session with the branch, the status and the recent commits."""
    from commit_guard.checks.secrets import mask_secrets
    from commit_guard.git.run import Git

    git = Git(event.get("cwd"), options=("-c", "core.quotePath=false"))
    try:
        branch, *status = git.text("status", "--porcelain", "--branch").split("\n")
    except GuardError:
        return  # no repository, so nothing to tell
    if len(status) > STATUS_LINES:
        status[STATUS_LINES:] = [f"... and {len(status) - STATUS_LINES:,} more"]
    # Before the first commit there is no HEAD.
    options = ("--no-show-signature", "--format=%h %s", f"-{COMMITS}", "--ignore-missing")
    commits = git.text("log", *options, "HEAD", "--") or "none"
    lines = [f"Git branch: {branch.removeprefix('## ')}", "", "Status:", *(status or ["clean"])]
    lines += ["", "Recent commits:", *commits.split("\n")]
    shown = [inert(mask_secrets(line))[:LINE_CHARACTERS] for line in lines]
    tell_model("SessionStart", "\n".join(shown))


def _notify(event: Event, command: str) -> None:
    """Notify the terminal when the agent has finished, or needs permission."""
    news = "Finished" if event.get("hook_event_name") == "Stop" else "Needs your permission"
    if project := os.path.basename(_project_folder(event)):
        news += f" in {masked(project)}"
    body = inert(news).replace(";", ",")
    # Terminals differ in the code that they know. The bell after it reaches all the others.
    if os.environ.get("KITTY_WINDOW_ID"):
        sequence = f"99;;{AGENT.title}: {body}"
    elif os.environ.get("TERM_PROGRAM") == "iTerm.app":
        sequence = f"9;{AGENT.title}: {body}"
    else:
        sequence = f"777;notify;{AGENT.title};{body}"
    # A hook has no terminal of its own, so the client writes this for it.
    print_document(json.dumps({"terminalSequence": f"\x1b]{sequence}\a\a"}))


def _audit(event: Event, command: str) -> None:
    """Log every shell command that the agent asks to run, without its secrets."""
    call = AGENT.read_call(event)
    if call.kind not in (BASH, POWERSHELL):
        return
    from commit_guard.core.policy import folder_around
    from commit_guard.hook.inspection.command_secrets import CommandSecrets
    from commit_guard.hook.inspection.reason import policy_around
    from commit_guard.report.log import write_entries

    text = CommandSecrets(call, policy_around(call.cwd)).mask(call.text)
    entry = {"rule": "audit", "command": text}
    write_entries(AGENT.name, folder_around(call.cwd).top, [entry], event.get("tool_use_id"))


def _project_folder(event: Event) -> str:
    return os.environ.get("CLAUDE_PROJECT_DIR") or event.get("cwd") or os.getcwd()


def _edited_files(event: Event) -> list[str]:
    call = AGENT.read_call(event)
    return [os.path.abspath(os.path.join(call.cwd, path)) for path in call.targets]


EXTRAS = {
    "before-commit": Extra(_before_commit, {"PreToolUse": SHELL_TOOLS}, LONG_TIMEOUT, "make test"),
    "format": Extra(_format, {"PostToolUse": EDIT_TOOLS}, LONG_TIMEOUT, "ruff format"),
    "test": Extra(_test, {"PostToolUse": EDIT_TOOLS}, LONG_TIMEOUT | {"async": True}, "pytest -q"),
    "context": Extra(_context, {"SessionStart": None}),
    "notify": Extra(_notify, {"Stop": None, "Notification": "permission_prompt"}),
    "audit": Extra(_audit, {"PreToolUse": SHELL_TOOLS}),
}
