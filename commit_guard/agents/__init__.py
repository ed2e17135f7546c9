"""The coding agents: one module each, with all that is known of it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from commit_guard.agents.agent import Agent

# Each module of this package that has an `AGENT`, and words that give the agent away: every path
# to its settings holds one, and so does each of its markers, unless it holds the agent's name.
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
    agent: Agent = __import__(f"{__name__}.{name}", fromlist=["AGENT"]).AGENT
    return agent


def all_agents() -> list[Agent]:
    return [load_agent(name) for name in NAMES]
