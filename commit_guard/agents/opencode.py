"""OpenCode. It has plugins in place of hooks, and ours passes each call on in the common shape."""

import os
import sys

from commit_guard.agents.agent import NATIVE_SHELL, PROJECT, USER, Agent, shell_name
from commit_guard.agents.event import Event, text_at

PLUGIN = """
export const CommitGuard = async ({ directory }) => {
  const warnings = new Map();
  let shell;
  return {
    config: async (config) => {
      shell = config.shell;
    },
    "tool.execute.before": async ({ tool, callID }, { args }) => {
      const reply = await ask({ cwd: directory, shell, tool_name: tool, tool_input: args });
      if (reply.reason) throw new Error(reply.reason);
      if (reply.warning) warnings.set(callID, reply.warning);
    },
    "tool.execute.after": async ({ callID }, result) => {
      const text = warnings.get(callID);
      if (!warnings.delete(callID)) return;
      if (result.content) result.content.push({ type: "text", text }); // an MCP server's
      else result.output += `\\n${text}`;
    },
  };
};
"""


class Opencode(Agent):
    title = "OpenCode"
    programs = ("opencode",)
    markers = ("OPENCODE",)
    secret_files = ("opencode/auth.json",)

    shell_tools = ("bash",)
    read_tools = ("read", "grep")
    write_tools = ("edit", "multiedit", "write", "apply_patch", "patch")
    fetch_tools = ("webfetch",)
    mcp_tools = ".+_.+"
    refusal_word = "deny"
    warning_key = "warning"

    folder = ".config/opencode"
    files = {
        USER: "plugins/commit-guard.js",
        PROJECT: ".opencode/plugins/commit-guard.js",
    }
    template = PLUGIN

    def shell(self, event: Event) -> str:
        """The shell in OpenCode's settings, or else the user's, unless that is fish or nu."""
        name = shell_name(text_at(event, "shell", "") or os.environ.get("SHELL", ""))
        if name not in ("", "fish", "nu"):
            return name
        return "zsh" if sys.platform == "darwin" else NATIVE_SHELL
