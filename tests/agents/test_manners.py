"""What anyone expects of a command."""

import os
import signal
import subprocess

import pytest
from in_process import must_here, run_here
from support import BASH, LEAK

from commit_guard import __version__
from commit_guard.cli import COMMANDS

RUN_BY_GIT = ("gate", "pre-commit", "pre-receive")


def on_a_terminal(box, script, **env):
    pty = pytest.importorskip("pty")
    ours, theirs = pty.openpty()
    with open(ours, "rb", buffering=0) as screen, open(theirs, "wb") as terminal:
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        subprocess.run([BASH, "-c", script], cwd=box.cwd, env=box.env | env, timeout=60, **streams)
        return screen.read(4096).decode()


def test_version(box):
    assert must_here(box, "--version") == f"commit-guard {__version__}\n"


@pytest.mark.parametrize("command", ["", *(name for name in COMMANDS if name not in RUN_BY_GIT)])
def test_help_has_examples(box, command):
    assert "examples:\n  commit-guard" in must_here(box, f"{command} --help")


@pytest.mark.parametrize("arguments", ["", "instal", "hook", "hook claud", "log --nope"])
def test_a_mistake_gets_the_usage(box, arguments):
    done = run_here(box, arguments)
    assert done.returncode == 2
    assert "usage: commit-guard" in done.stdout + done.stderr


@pytest.mark.parametrize("script", ["commit-guard scan deploy.env", "commit-guard doctor"])
def test_colour_only_on_a_terminal_and_not_with_no_color(box, script):
    box.write("deploy.env", LEAK)
    assert "\x1b[" in on_a_terminal(box, script)
    assert "\x1b[" not in on_a_terminal(box, script, NO_COLOR="1")
    assert "\x1b[" not in box.run(script).stdout


def test_the_hook_does_not_wait_for_a_person_to_type_an_event(box):
    assert "commit-guard explain" in on_a_terminal(box, "commit-guard hook claude")


@pytest.mark.parametrize("arguments", ["--help", "doctor", "log", "install claude", "scan ."])
def test_a_closed_pipe_ends_it_quietly(box, arguments):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        done = subprocess.run(
            [BASH, "-c", f"commit-guard {arguments}"],
            cwd=box.cwd,
            env=box.env,
            stdout=pipe,
            stderr=subprocess.PIPE,
        )
    assert done.stderr == b""


def test_a_closed_output_gets_no_traceback(box):
    done = box.run("commit-guard log >&-")
    assert (done.returncode, done.stderr) == (0, "")


def test_ctrl_c_ends_it_quietly(box):
    pipes = dict.fromkeys(("stdin", "stderr"), subprocess.PIPE)
    argv = [BASH, "-c", "exec commit-guard hook claude"]
    with subprocess.Popen(
        argv, env=box.env, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL), **pipes
    ) as child:
        # More than a pipe holds, so once this returns the command is reading.
        child.stdin.write(b" " * 1_000_000)
        child.stdin.flush()
        child.send_signal(signal.SIGINT)
        assert (child.communicate()[1], child.returncode) == (b"", 130)
