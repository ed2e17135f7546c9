"""Kimi Code. Its hooks are tables in its TOML settings."""

from commit_guard.agents.agent import NO_MARKER, USER, Agent
from commit_guard.core.verdict import BASH


class Kimi(Agent):
    title = "Kimi Code"
    programs = ("kimi",)
    secret_files = (".kimi-code/credentials/kimi-code.json",)

    shell_tools = ("Bash",)
    read_tools = ("Read", "Grep")
    write_tools = ("Edit", "Write")
    fetch_tools = ("FetchURL",)
    default_shell = BASH

    folder = ".kimi-code"
    home_variable = "KIMI_CODE_HOME"
    files = {USER: "config.toml"}

    blind_spots = (NO_MARKER,)
