"""The coding agents: one module each, with all that is known of it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from commit_guard.agents.agent import Agent

# Each agent's module, and the words by which the agent is recognised. Every path to its settings
# holds one of them, and every marker holds one of them or the agent's name.
# An idle call has no time to import the modules, so it goes by these words.
INDEX = {
    "claude": (".claude",),
    "codex": (".codex",),
    "gemini": (".gemini",),
    "copilot": (".copilot",),
    "cursor": (".cursor",),
    "opencode": ("opencode",),
    "qwen": (".qwen",),
    "kimi": (".kimi-code",),
    "cline": (".cline",),
    "pi": (".pi",),
    "droid": (".factory",),
    "auggie": (".augment",),
    "crush": ("crush",),
    "goose": (".agents", "goose", "agent_session"),
    "devin": ("devin",),
    "windsurf": (".windsurf", ".codeium", "devin"),
}
NAMES = tuple(INDEX)
SETTINGS_SIGNS = tuple(word for words in INDEX.values() for word in words)


def load_agent(name: str) -> Agent:
    """The agent of this name. Its module and its class have that name too."""
    module = __import__(f"{__name__}.{name}", fromlist=["*"])
    agent: Agent = getattr(module, name.capitalize())()
    return agent


def all_agents() -> list[Agent]:
    return [load_agent(name) for name in NAMES]
