"""Running an installed agent hook on a made-up leak, in a scratch repository."""

import json
import os
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path

from commit_guard.agents.agent import TIMEOUT_SECONDS, Agent
from commit_guard.core.verdict import DENY
from commit_guard.git.bash import find_bash
from commit_guard.install.agents.hook_line import CANNOT_RUN
from commit_guard.install.made_up_leak import LEAK_FILE, plant_leak, scratch_repository

COMMIT = "git add --all && git commit --message Test"


class Fault(Exception):
    """What the hook did wrong."""


def shell_argv(agent: Agent, line: str) -> list[str]:
    """The shell that the agent would give this line to."""
    if os.name != "nt":
        return [find_bash() or "sh", "-c", line]
    if agent.uses_git_bash and (bash := find_bash()):
        return [bash, "-c", line]
    return [shutil.which("pwsh") or "powershell", "-NoProfile", "-Command", line]


def prove(agent: Agent, argv: list[str], extra_env: Mapping[str, str] | None = None) -> str | None:
    """What the hook did wrong, if anything."""
    with scratch_repository() as git:
        work, env = git.cwd or ".", {**git.env, **(extra_env or {})}
        try:
            Path(work, "notes.txt").write_text("Nothing to hide.\n")
            if _ask(agent, argv, work, env) is not None:
                raise Fault("objected to a harmless commit")
            plant_leak(git)
            _require_refusal(agent, _ask(agent, argv, work, env))
        except Fault as fault:
            return str(fault)
    return None


def _ask(agent: Agent, argv: list[str], work: str, env: dict[str, str]) -> str | None:
    """The hook's reply, or None for a pass."""
    event = json.dumps(agent.shell_event(COMMIT, work)).encode()
    try:
        done = subprocess.run(
            argv, input=event, cwd=work, env=env, capture_output=True, timeout=TIMEOUT_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise Fault(f"gave no answer in {TIMEOUT_SECONDS} seconds") from None
    except OSError as error:
        raise Fault(f"could not start: {error.strerror}") from None
    output, errors = (data.decode(errors="replace").strip() for data in (done.stdout, done.stderr))
    if done.returncode and done.returncode == agent.refusal_status and LEAK_FILE in errors:
        return json.dumps(agent.objection(DENY, errors))
    if done.returncode or CANNOT_RUN in output:
        told = errors.replace(CANNOT_RUN, "").strip().splitlines()
        raise Fault(f"failed: {told[-1][:200] if told else f'exit status {done.returncode}'}")
    return None if output in ("", agent.pass_reply) else output


def _require_refusal(agent: Agent, output: str | None) -> None:
    if output is None:
        raise Fault("passed a made-up leak")
    try:
        reply = json.loads(output)
    except ValueError:
        raise Fault("printed text beside its answer, so the answer is ignored") from None
    wanted = agent.fit_reply(agent.objection(DENY, LEAK_FILE), agent.shell_event(COMMIT, "."))
    if _shape(reply) != _shape(wanted):
        raise Fault("did not refuse a made-up leak for the right reason")


def _shape(reply: object) -> object:
    """The reply, with each reason that names the leak cut down to that name."""
    if isinstance(reply, dict):
        return {key: _shape(value) for key, value in reply.items()}
    return LEAK_FILE if isinstance(reply, str) and LEAK_FILE in reply else reply
