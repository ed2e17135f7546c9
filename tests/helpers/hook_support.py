"""Reading installed settings, and calling hooks, as each agent does."""

import json
import shlex
import sys

from in_process import must_here, run_here
from support import TOKEN

USER_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".copilot/hooks/commit-guard.json",
    "cursor": ".cursor/hooks.json",
    "opencode": ".config/opencode/plugins/commit-guard.js",
    "qwen": ".qwen/settings.json",
    "kimi": ".kimi-code/config.toml",
    "cline": ".cline/hooks/PreToolUse.bash",
    "pi": ".pi/agent/extensions/commit-guard.js",
    "droid": ".factory/hooks.json",
    "auggie": ".augment/settings.json",
    "crush": ".config/crush/crush.json",
    "goose": ".agents/plugins/commit-guard/hooks/hooks.json",
    "devin": ".config/devin/config.json",
    "windsurf": ".codeium/windsurf/hooks.json",
}
JSON_AGENTS = [agent for agent, path in USER_FILES.items() if path.endswith(".json")]
SHELL_TOOLS = {
    **dict.fromkeys(("claude", "codex", "kimi"), "Bash"),
    **dict.fromkeys(("copilot", "opencode", "pi", "crush"), "bash"),
    **dict.fromkeys(("gemini", "qwen"), "run_shell_command"),
    "cline": "run_commands",
    "droid": "Execute",
    "auggie": "launch-process",
    "goose": "shell",
    "devin": "exec",
}
LEAKY_COMMIT = "git add . && git commit --no-verify -m 'Add the settings'"


def tool_event(agent, tool, arguments, cwd):
    """As the real clients send them. Those that were never run follow their documentation."""
    cwd, call = str(cwd), {"tool_name": tool, "tool_input": arguments}
    match agent:
        case "copilot":
            return {"cwd": cwd, "toolName": tool, "toolArgs": arguments}
        case "cursor" | "auggie":
            return {"hook_event_name": "preToolUse", "workspace_roots": [cwd], **call}
        case "opencode" | "pi":
            return {"cwd": cwd, **call}
        case "cline":
            call = {"name": tool, "input": arguments}
            return {"hookName": "tool_call", "workspaceRoots": [cwd], "tool_call": call}
        case "crush":
            return {"event": "PreToolUse", "cwd": cwd, **call}
        case "goose":
            return {"event": "PreToolUse", "working_dir": cwd, **call}
        case "windsurf":
            return {"agent_action_name": tool, "tool_info": arguments}
    moment = "BeforeTool" if agent == "gemini" else "PreToolUse"
    return {"cwd": cwd, "hook_event_name": moment, **call}


def shell_event(agent, command, cwd):
    if agent == "cursor":
        where = {"cwd": "", "workspace_roots": [str(cwd)]}
        return {"hook_event_name": "beforeShellExecution", "command": command, **where}
    if agent == "windsurf":
        return tool_event(agent, "pre_run_command", {"command_line": command, "cwd": str(cwd)}, cwd)
    arguments = {"commands": [command]} if agent == "cline" else {"command": command}
    return tool_event(agent, SHELL_TOOLS[agent], arguments, cwd)


def decision_of(agent, output):
    """The decision and the reason, read from the keys that this agent looks at."""
    assert TOKEN not in output
    if output.strip() == ("{}" if agent == "cursor" else ""):
        return "pass", ""
    reply = json.loads(output)
    match agent:
        case "copilot":
            return reply["permissionDecision"], reply["permissionDecisionReason"]
        case "cursor":
            return reply["permission"], reply["agent_message"]
        case "gemini" | "opencode" | "pi" | "crush":
            return reply["decision"], reply["reason"]
        case "goose" | "devin":
            return {"block": "deny"}[reply["decision"]], reply["reason"]
        case "cline":
            assert reply.get("cancel") or reply["overrideInput"] == {"commands": []}
            return "deny", reply.get("errorMessage") or reply["context"]
    reply = reply["hookSpecificOutput"]
    assert reply["hookEventName"] == "PreToolUse"
    return reply["permissionDecision"], reply["permissionDecisionReason"]


def send(box, agent, event, flags="", **env):
    return run_here(box, f"hook {agent} {flags}", json.dumps(event), **env)


def ask(box, agent, command, flags="", **env):
    done = send(box, agent, shell_event(agent, command, box.cwd), flags, **env)
    if agent == "windsurf" and done.returncode == 2:
        assert TOKEN not in done.stderr
        return "deny", done.stderr
    assert (done.returncode, done.stderr) == (0, "")
    return decision_of(agent, done.stdout)


def settings_of(box, agent="claude"):
    return json.loads((box.home / USER_FILES[agent]).read_bytes())


def handlers(settings):
    """Every handler, of every event."""
    items = [item for items in settings.get("hooks", {}).values() for item in items]
    return [handler for item in items for handler in item.get("hooks", [item])]


def installed_line(box, agent="claude"):
    handler = handlers(settings_of(box, agent))[0]
    return handler.get("command") or handler["bash"]


def lose_python(box, agent):
    """As if the environment that held commit-guard had been deleted."""
    path = box.home / USER_FILES[agent]
    python = box.must('head -1 "$(command -v commit-guard)"').strip().removeprefix("#!")
    for spelling in sorted({python, sys.executable}, key=len, reverse=True):
        path.write_text(path.read_text().replace(spelling, "/gone/python"))
    assert "/gone/python" in path.read_text()


def install_with(box, *extras):
    options = " ".join(f"--with {shlex.quote(extra)}" for extra in extras)
    return must_here(box, f"install claude {options}")
