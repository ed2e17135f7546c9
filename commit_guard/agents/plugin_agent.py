"""An agent that has JavaScript plugins in place of hooks.

Its `template` calls `ask(event)` of install/agents/plugin.js, which gives it one of these replies.
"""

from __future__ import annotations

from commit_guard.agents.agent import Agent
from commit_guard.agents.event import Event


class PluginAgent(Agent):
    def objection(self, decision: str, reason: str) -> Event:
        return {"decision": decision, "reason": reason}

    def warning(self, text: str) -> Event:
        return {"warning": text}
