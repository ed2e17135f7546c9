"""Telling an agent the verdict."""

import sys

from commit_guard.agents.agent import Agent
from commit_guard.agents.event import Event
from commit_guard.core.verdict import ASK, DENY, PASS, Verdict
from commit_guard.report.printing import print_document

NEEDS_THE_USER = (
    "This needs the user's approval, and the hook cannot prompt for it here."
    " Ask the user to do it themselves."
)
# Agents cut what they hand the model at 10,000 characters. The policy's help text may follow.
LONGEST_REASON = 9000
MOST_SHOWN = 20


def fitted(text: str) -> str:
    return text if len(text) <= LONGEST_REASON else text[:LONGEST_REASON] + "\n..."


def session_of(event: Event) -> str:
    return str(event.get("session_id") or event.get("sessionId") or "")


def answer(agent: Agent, event: Event, verdict: Verdict) -> int:
    """Print the reply, log it, and return the exit status."""
    if verdict.decision == PASS:
        if verdict.notice:
            _warn(agent, event, verdict)
        elif agent.pass_reply:
            print_document(agent.pass_reply)
        return 0
    from commit_guard.report.log import log_block

    if verdict.decision == ASK and not agent.can_ask(event):
        verdict.decision, verdict.reason = DENY, f"{verdict.reason}\n\n{NEEDS_THE_USER}"
    if verdict.decision == ASK:
        verdict.when_asked(session_of(event))
    if agent.refusal_status:
        print(verdict.reason, file=sys.stderr, flush=True)
    else:
        _reply(agent, event, agent.objection(verdict.decision, verdict.reason))
    log_block(agent.name, verdict, call_id=event.get("tool_use_id"))
    return agent.refusal_status


def _warn(agent: Agent, event: Event, verdict: Verdict) -> None:
    from commit_guard.report.log import log_warnings

    log_warnings(agent.name, verdict.repository, verdict.warnings, event.get("tool_use_id"))
    if reply := agent.warning(verdict.notice):
        _reply(agent, event, reply)
    else:
        print(verdict.notice, file=sys.stderr, flush=True)


def _reply(agent: Agent, event: Event, reply: Event) -> None:
    import json

    print_document(json.dumps(agent.fit_reply(reply, event)))
