"""What an agent wants to do, and our answer, in no agent's own dialect."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence
    from typing import Any

    from commit_guard.core.finding import Finding

PASS, ASK, DENY = "pass", "ask", "deny"
# Below the state folder, this has a file for each question that awaits the user's answer.
OPEN_QUESTIONS = "approvals/asked"

# The kinds of ToolCall. BASH stands for every shell of its family.
BASH = "bash"
POWERSHELL = "powershell"
READ = "read"
WRITE = "write"
FETCH = "fetch"
MCP = "mcp"
OTHER = "other"


class ToolCall:
    """`text` is a shell's command, or the text to write. `targets` are file paths or URLs.

    `shell` names the program that runs a command: "bash", "zsh", "sh", "fish", "powershell",
    "cmd" and so on. `environment` is what the agent adds to ours for each command.

    An MCP call has the `tool`'s name and its `arguments`. Some agents join the server's name to
    the tool's with one `_` or `-`, so only the end of `tool` is sure to be the tool's own name.

    `has_run` is true in an event that follows the call, when nothing can be blocked any more.
    """

    __slots__ = (
        "kind",
        "cwd",
        "text",
        "targets",
        "shell",
        "environment",
        "tool",
        "arguments",
        "has_run",
    )

    def __init__(
        self,
        kind: str,
        cwd: str,
        text: str = "",
        targets: Sequence[str] = (),
        *,
        shell: str = "",
        environment: Mapping[str, str] | None = None,
        tool: str = "",
        arguments: Mapping[str, Any] | None = None,
        has_run: bool = False,
    ) -> None:
        self.kind = kind
        self.cwd = cwd
        self.text = text
        self.targets = targets
        self.shell = shell or (kind if kind in (BASH, POWERSHELL) else "")
        self.environment = environment or {}
        self.tool = tool
        self.arguments = arguments or {}
        self.has_run = has_run


class Verdict:
    """`causes` holds a (rule, place) for each objection. No field ever holds a secret.

    `commits` says whether the call was seen to make a commit in `repository`.
    `notice` is a warning about a call that passes. It is told with no decision.
    `warnings` are its findings. If the user is really asked, `when_asked` is to be called with the
    id of the agent's session.
    """

    __slots__ = (
        "decision",
        "reason",
        "causes",
        "repository",
        "commits",
        "notice",
        "warnings",
        "when_asked",
    )

    def __init__(
        self,
        decision: str = PASS,
        reason: str = "",
        causes: Sequence[tuple[str, str]] = (),
        repository: str | None = None,
        commits: bool = False,
        notice: str = "",
    ) -> None:
        self.decision = decision
        self.reason = reason
        self.causes = causes
        self.repository = repository
        self.commits = commits
        self.notice = notice
        self.warnings: Sequence[Finding] = ()
        self.when_asked: Callable[[str], None] = lambda session: None


class Objection:
    """One reason to stop a call, other than a finding. `place` is what it is about."""

    __slots__ = ("decision", "rule", "place", "remedy")

    def __init__(self, decision: str, rule: str, place: str, remedy: str) -> None:
        self.decision = decision
        self.rule = rule
        self.place = place
        self.remedy = remedy
