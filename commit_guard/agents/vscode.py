"""VS Code's own agent. It has no target: it runs Copilot's hooks, and on request Claude Code's."""

from commit_guard.agents.agent import ANY_SHELL, Agent
from commit_guard.agents.event import Event, required_arguments, texts_at
from commit_guard.core.verdict import ToolCall


class Vscode(Agent):
    title = "VS Code"
    markers = ("COPILOT_AGENT",)
    shell_tools = ("run_in_terminal", "send_to_terminal", "create_and_run_task")
    read_tools = ("read_file", "grep_search")
    write_tools = (
        "create_file",
        "replace_string_in_file",
        "multi_replace_string_in_file",
        "insert_edit_into_file",
        "edit_notebook_file",
        "apply_patch",
    )
    fetch_tools = ("fetch_webpage",)
    user_shells = ANY_SHELL

    def read_tool(self, event: Event, tool: str, arguments: object) -> ToolCall:
        if tool == "create_and_run_task":
            arguments = _task_command(required_arguments(arguments))
        return super().read_tool(event, tool, arguments)


def _task_command(arguments: Event) -> Event:
    """A task's command line. VS Code quotes an argument only if it has a space."""
    task, folder = required_arguments(arguments.get("task")), arguments.get("workspaceFolder")
    words = texts_at(task, ("command",))
    for word in texts_at(task, ("args",)):
        needs_quotes = len(word.split()) > 1 and word[0] not in "'\""
        words.append("'" + word.replace("'", "'\\''") + "'" if needs_quotes else word)
    return {"command": " ".join(words), "cwd": folder}
