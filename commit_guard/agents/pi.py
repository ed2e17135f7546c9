"""pi. It has extensions in place of hooks."""

from commit_guard.agents.agent import NEEDS_TRUST, PROJECT, USER, Agent
from commit_guard.core.verdict import BASH

EXTENSION = """
export default function (pi) {
  const warnings = new Map();
  pi.on("tool_call", async ({ toolName, toolCallId, input }, { cwd }) => {
    const reply = await ask({ cwd, tool_name: toolName, tool_input: input });
    if (reply.reason) return { block: true, reason: reply.reason };
    if (reply.warning) warnings.set(toolCallId, reply.warning);
  });
  pi.on("tool_result", ({ toolCallId, content }) => {
    const text = warnings.get(toolCallId);
    if (warnings.delete(toolCallId)) return { content: [...content, { type: "text", text }] };
  });
}
"""


class Pi(Agent):
    title = "pi"
    markers = ("PI_CODING_AGENT",)
    secret_files = (".pi/agent/auth.json",)

    shell_tools = ("bash", "powershell")
    read_tools = ("read", "grep")
    write_tools = ("edit", "write")
    default_shell = BASH
    refusal_word = "deny"
    warning_key = "warning"

    folder = ".pi/agent"
    home_variable = "PI_CODING_AGENT_DIR"
    files = {
        USER: "extensions/commit-guard.js",
        PROJECT: ".pi/extensions/commit-guard.js",
    }
    template = EXTENSION

    blind_spots = ("runs no hook when it is started with --no-extensions",)
    project_blind_spots = (NEEDS_TRUST,)
