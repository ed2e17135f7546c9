"""Kimi Code. Its hooks are tables in its TOML settings."""

from commit_guard.agents.agent import NO_MARKER, USER, Agent
from commit_guard.core.verdict import BASH, FETCH, READ, WRITE


class Kimi(Agent):
    name = "kimi"
    title = "Kimi Code"
    programs = ("kimi",)
    secret_files = (".kimi-code/credentials/kimi-code.json",)

    tools = {
        "Bash": BASH,
        "Read": READ,
        "Grep": READ,
        "Edit": WRITE,
        "Write": WRITE,
        "FetchURL": FETCH,
    }
    default_shell = BASH

    folder = ".kimi-code"
    home_variable = "KIMI_CODE_HOME"
    files = {USER: "config.toml"}

    blind_spots = (NO_MARKER,)


AGENT = Kimi()
