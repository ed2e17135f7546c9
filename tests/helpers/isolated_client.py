"""Runs one client beside the mock model. Start it in network and mount namespaces of its own.

The job comes as JSON on standard input, and what happened goes to standard output.
"""

import contextlib
import fcntl
import json
import os
import signal
import socket
import struct
import subprocess
import sys
import tempfile

from mock_models import MockModel

GET_FLAGS, SET_FLAGS, UP, REQUEST = 0x8913, 0x8914, 1, struct.Struct("16sH22x")


def bring_up_only_loopback():
    with socket.socket() as control:
        for _, name in socket.if_nameindex():
            answer = fcntl.ioctl(control, GET_FLAGS, REQUEST.pack(name.encode(), 0))
            if REQUEST.unpack(answer)[1] & UP:
                sys.exit(f"this is not a new network namespace: {name} is up")
        fcntl.ioctl(control, SET_FLAGS, REQUEST.pack(b"lo", UP))


def main():
    job = json.load(sys.stdin)
    bring_up_only_loopback()
    if os.path.isdir(job["etc"]):  # the test's own settings for the whole machine
        subprocess.run(["mount", "--bind", job["etc"], "/etc"], check=True)
    model = MockModel(job["port"], job["calls"])
    with tempfile.TemporaryFile("w+", errors="replace") as output:
        client = subprocess.Popen(
            job["argv"],
            cwd=job["cwd"],
            env=job["env"],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
        with contextlib.suppress(subprocess.TimeoutExpired):
            client.wait(job["seconds"])
        with contextlib.suppress(ProcessLookupError):
            os.killpg(client.pid, signal.SIGKILL)
        output.seek(0)
        seen = {"requests": model.requests, "results": model.results, "turns": model.turns}
        json.dump(seen | {"status": client.wait(), "output": output.read()}, sys.stdout)


if __name__ == "__main__":
    main()
