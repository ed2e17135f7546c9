"""The agents' own clients, with no network, a scratch home, a made-up key and a mock model."""

import json
import os
import shlex
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from client_setups import MCP_SETTINGS, PORT, SETUPS

VARIABLE = "COMMIT_GUARD_TEST_CLIENTS"
UNSHARE = ["unshare", "--user", "--map-root-user", "--net", "--mount"]
# With these, no process outlives the run.
OWN_PROCESSES = ["--pid", "--fork", "--mount-proc"]


@dataclass
class Session:
    """`results` and `heard` are what reached the model: for each call, and in all.

    `turns[n]` is all that the model had been sent after n calls.
    """

    status: int
    output: str
    results: list[str]
    heard: str
    turns: list[str]


class Client:
    def __init__(self, name, box):
        self.name, self.box, self.setup = name, box, SETUPS[name]
        self.arguments = shlex.split(self.setup.arguments)
        self.program = _find(name)
        for path, text in self.setup.home_files.items():
            box.write(box.home / path, text if isinstance(text, str) else json.dumps(text))

    def shell(self, command):
        """The call of this client's shell tool."""
        return self.setup.shell_tool, self.setup.shell_arguments(command)

    def add_mcp_server(self, name, program):
        file, key, server = MCP_SETTINGS[self.name]
        path = self.box.home / file
        old = path.read_text() if path.exists() else "{}"
        if path.suffix == ".toml":
            self.box.write(path, f'{old}[{key}.{name}]\ncommand = "{program}"\n{server}')
        else:
            command = [program] if self.name == "opencode" else program
            servers = {key: {name: {"command": command, **server}}}
            self.box.write(path, json.dumps(json.loads(old) | servers))

    def play(self, *calls, **env):
        """Have the model make these calls: shell commands, or (tool, arguments)."""
        calls = [self.shell(call) if isinstance(call, str) else call for call in calls]
        session = self.run(*self.arguments, calls=calls, **env)
        assert len(session.results) == len(calls), session.output[-3000:]
        return session

    def run(self, *arguments, calls=(), **env):
        scratch = self.box.root / "tmp"
        scratch.mkdir(exist_ok=True)
        kept = {name: self.box.env[name] for name in ("HOME", "LANG", "GIT_CONFIG_NOSYSTEM")}
        path = os.pathsep.join([self._tools(), os.path.dirname(sys.executable), os.defpath])
        folders = dict.fromkeys(("TMPDIR", "CLAUDE_CODE_TMPDIR", "XDG_RUNTIME_DIR"), str(scratch))
        base = kept | folders | {"PATH": path, "SHELL": "/bin/bash", "PWD": str(self.box.cwd)}
        job = {
            "argv": [self.program, *arguments],
            "cwd": str(self.box.cwd),
            "env": base | self.setup.environment | env,
            "calls": calls,
            "etc": str(self.box.root / "etc"),
            "port": PORT,
            "seconds": 180,
        }
        unshare = UNSHARE + OWN_PROCESSES if self.setup.leaves_a_daemon else UNSHARE
        done = subprocess.run(
            [*unshare, sys.executable, Path(__file__).with_name("isolated_client.py")],
            input=json.dumps(job),
            env={"PATH": os.environ["PATH"]},
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        seen = json.loads(done.stdout)
        results = [json.dumps(result) for result in seen["results"]]
        turns = [json.dumps(request) for request in seen["turns"].values()]
        return Session(seen["status"], seen["output"], results, json.dumps(seen["requests"]), turns)

    def _tools(self):
        """A folder with the system's git, and the newest Node: some clients need version 22."""
        folder = self.box.root / "tools"
        if not folder.exists():
            folder.mkdir()
            node = shutil.which("node", path=os.environ.get("COMMIT_GUARD_TEST_NEW_GIT"))
            (folder / "node").symlink_to(node or shutil.which("node"))
            (folder / "git").symlink_to(shutil.which("git"))
        return str(folder)


def _find(name):
    if not (prefix := os.environ.get(VARIABLE)):
        pytest.skip(f"{VARIABLE} does not name an npm prefix that holds the agents' clients")
    if not shutil.which("unshare") or subprocess.run([*UNSHARE, "true"]).returncode:
        pytest.skip("a client runs only in a network namespace, and none can be made here")
    program = Path(prefix, "node_modules", ".bin", name).absolute()
    assert program.exists(), f"{VARIABLE} is set, but {program} is missing"
    return str(program)
