"""The command line: one module for each command, and one boundary for errors.

A command's module has `configure(parser)` and `run(args) -> int`. It may also have
`shortcut(arguments) -> int | None`, to answer its commonest use before argparse is imported.
"""

from __future__ import annotations

import gc
import os
import sys

CLEAN, FINDINGS, FAILED = 0, 1, 2
INTERRUPTED = 130

COMMANDS = {
    "init": "adopt it in this repository: policy, baseline, hooks and CI",
    "check": "check the staged changes, a message or a range of commits",
    "scan": "check whole files and folders",
    "audit": "list the secrets to revoke, in one clone or many",
    "fix": "clean the commits that no remote has",
    "ci": "check every commit of a pull request or a push",
    "install": "guard coding agents, and set up the git gate",
    "uninstall": "remove what install added",
    "doctor": "prove that the guard is on",
    "log": "show what was blocked or warned of",
    "explain": "show what the agent hook makes of a shell command",
    "hook": "judge a coding agent's tool call, given as JSON on standard input",
    "gate": "run as a hook of the git gate",
    "pre-commit": "run as a hook of the pre-commit framework",
    "pre-receive": "run as the pre-receive hook of a git server",
    "allow": "allow a false alarm, or list and prune what is allowed",
    "baseline": "record today's findings as known",
    "policy": "show the policy in force, each value with its source",
    "rules": "list the rules that find secrets",
}


def main() -> None:
    for name in ("stdout", "stderr"):
        if getattr(sys, name) is None:  # closed, as by `>&-`
            setattr(sys, name, open(os.devnull, "w"))  # noqa: SIM115
    gc.set_threshold(50_000)  # by default, our imports alone set off dozens of collections
    status = run(sys.argv[1:])
    # Tearing the interpreter down takes as long as checking a small commit.
    os._exit(status)


def run(arguments: list[str]) -> int:
    from commit_guard.report import printing

    with printing.MaskedOutput():
        try:
            try:
                return _dispatch(arguments)
            finally:
                sys.stdout.flush()
        except SystemExit as request:
            return request.code if isinstance(request.code, int) else FAILED
        except KeyboardInterrupt:
            return INTERRUPTED
        except BrokenPipeError:
            return FAILED
        except Exception as error:
            printing.print_error(error)
            return FAILED


def _dispatch(arguments: list[str]) -> int:
    name = arguments[0] if arguments else ""
    if name not in COMMANDS:
        from commit_guard.cli.parser import explain_usage

        explain_usage(arguments, COMMANDS)
        return FAILED
    # With importlib, the idle hook would miss its budget of 1.15 Python starts.
    command = __import__(f"{__name__}.{name.replace('-', '_')}", fromlist=["run"])
    status: int | None = command.shortcut(arguments[1:]) if hasattr(command, "shortcut") else None
    if status is None:
        from commit_guard.cli.parser import parse

        status = int(command.run(parse(name, command, arguments[1:])))
    return status
