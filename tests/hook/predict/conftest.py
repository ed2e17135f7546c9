import os
import re

import pytest
from real_git import snapshot
from support import TOKEN

from commit_guard.core.verdict import BASH, MCP, ToolCall
from commit_guard.hook import judge


@pytest.fixture
def hook(repo, monkeypatch):
    """Judge a command, or an MCP tool with its arguments, in this process. No file may change."""

    def verdict(text, **arguments):
        cwd = str(repo.cwd)
        call = ToolCall(BASH, cwd, text)
        if arguments:
            call = ToolCall(MCP, cwd, tool=text, arguments=arguments)
        before = snapshot(repo)
        with monkeypatch.context() as patch:
            for name in os.environ.keys() - repo.env.keys():
                patch.delenv(name)
            for name, value in repo.env.items():
                patch.setenv(name, value)
            answer = judge(call)
        assert snapshot(repo) == before
        assert TOKEN not in answer.reason
        return answer.decision, answer.reason

    return verdict


@pytest.fixture
def refuses(hook):
    """Whether the hook refuses for a finding. It may otherwise only pass."""

    def is_refused(text, **arguments):
        decision, reason = hook(text, **arguments)
        assert decision == "pass" or re.search(r"(?m)^(github-token|known-secret|ai-)", reason), (
            reason
        )
        return decision == "deny"

    return is_refused
