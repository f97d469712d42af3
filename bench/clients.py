#!/usr/bin/env python3
"""Connects 2,000 clients to a daemon at once, each with a crash, and prints what that cost it."""

import json
import re
import resource
import socket
import subprocess
import tempfile
import time
from pathlib import Path

from measure import CRASHFOLD
from traces import ucx_trace

CLIENTS = 2000


def peak_megabytes(pid: int) -> float:
    """Of a process and its children."""
    children = "".join(task.read_text() for task in Path(f"/proc/{pid}/task").glob("*/children"))
    status = Path(f"/proc/{pid}/status").read_text()
    own = int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) / 1024
    return own + sum(peak_megabytes(int(child)) for child in children.split())


def main() -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    with tempfile.TemporaryDirectory() as scratch:
        store = ["--socket", f"{scratch}/sock", "--db", f"{scratch}/db"]
        with subprocess.Popen([CRASHFOLD, "serve", *store], stderr=subprocess.PIPE) as daemon:
            assert daemon.stderr and b"listening" in daemon.stderr.readline()
            start = time.perf_counter()
            clients = [socket.socket(socket.AF_UNIX) for _ in range(CLIENTS)]
            for rank, client in enumerate(clients):
                client.connect(f"{scratch}/sock")
                client.sendall(ucx_trace(rank))
            for client in clients:
                client.shutdown(socket.SHUT_WR)
            for client in clients:
                client.makefile().read()
            seconds, megabytes = time.perf_counter() - start, peak_megabytes(daemon.pid)
            daemon.terminate()
        groups = subprocess.check_output([CRASHFOLD, "list", "--json", *store]).splitlines()
    stored = sum(json.loads(group)["count"] for group in groups)
    print(f"{stored} of {CLIENTS} stored in {seconds:.2f} s; the daemon took {megabytes:.0f} MB")


if __name__ == "__main__":
    main()
