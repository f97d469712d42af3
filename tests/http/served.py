"""The real program serving HTTP on loopback, and traces to send it."""

import http.client
import json
import os
import re
import socket
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("CRASHFOLD_BUILD", SOURCE / "build"))
MESH = [BUILD / "examples/mesh", "3", "2"]  # It faults.
TOKEN = "a-token-for-the-tests"
SUBMIT_TOKEN = "one-that-only-submits"


def ucx_trace(pid, function="refine"):
    """Each pid has its own load addresses, and none of the modules exists."""
    return (
        f"[node{pid % 2}:{pid}:0:{pid}] Caught signal 11 (Segmentation fault: "
        f"address not mapped to object at address {pid:#x})\n"
        f"==== backtrace (tid:   {pid}) ====\n"
        f" 0  /nowhere/libucs.so.0(ucs_handle_error+0x2dc) [0x7f{pid:05x}30c4c]\n"
        f" 1  /nowhere/libc.so.6(+0x3c050) [0x7e{pid:05x}3c050]\n"
        f" 2  /nowhere/libmesh.so(_ZN4mesh{len(function)}{function}Ev+0x21) [0x7d{pid:05x}01c41]\n"
        f" 3  /nowhere/app(main+0x30) [0x55{pid:05x}011d0]\n"
        "=================================\n"
    )


def python_trace(message, function="load", caller="main"):
    return (
        "Traceback (most recent call last):\n"
        f'  File "app.py", line 9, in {caller}\n'
        f'  File "app.py", line 4, in {function}\n'
        f"ValueError: {message}\n"
    )


def crashfold(folder, *arguments, stdin=None, **variables):
    """Runs the command line as a new user whose home is `folder`."""
    return subprocess.run(
        [BUILD / "bin/crashfold", *arguments],
        cwd=folder,
        env={"HOME": folder, **variables},
        input=stdin,
        capture_output=True,
        text=True,
        timeout=60,
    )


def until(condition):
    """The first true value of `condition`, within 20 seconds."""
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        if value := condition():
            return value
        time.sleep(0.01)
    raise TimeoutError


def read_to_end(connection):
    return b"".join(iter(lambda: connection.recv(1 << 16), b"")).decode()


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def lines(self):
        return [json.loads(line) for line in self.text.splitlines()]


class Daemon:
    def __init__(self, folder, options, token, db="db", **variables):
        self.folder = folder
        self.token = token
        self.log = folder / "daemon.log"
        self.command = [BUILD / "bin/crashfold", "serve", "--socket", "sock", "--db", db]
        self.command += ["--symbol-cache-size", "0", *options]
        self.environment = {"HOME": folder, "CRASHFOLD_HTTP_TOKEN": token, **variables}
        self.port = 0
        self.start()

    def start(self):
        """Also after a `kill`, on the same port."""
        command = [*self.command, "--http", str(self.port)]
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, cwd=self.folder, env=self.environment, stderr=log
            )
        until(lambda: "listening on" in self.log.read_text() or self.process.poll() is not None)
        assert self.process.poll() is None, self.log.read_text()
        self.port = int(re.search(r"http://127\.0\.0\.1:(\d+)/", self.log.read_text())[1])
        self.url = f"http://127.0.0.1:{self.port}"

    def kill(self):
        self.process.kill()
        self.process.wait()

    def send(self, text):
        """The answers to a client of its socket."""
        with socket.socket(socket.AF_UNIX) as client:
            client.connect(str(self.folder / "sock"))
            client.sendall(text.encode())
            client.shutdown(socket.SHUT_WR)
            return [json.loads(line) for line in read_to_end(client).splitlines()]

    def metric(self, name):
        found = re.search(rf"^crashfold_{re.escape(name)} (\d+)$", self.get("/metrics").text, re.M)
        return found and int(found[1])

    def request(self, method, path, body=None, **headers):
        """`Sec_Fetch_Site` is that header. One that is None is left out."""
        headers = {"Authorization": self.token and f"Bearer {self.token}", **headers}
        headers = {name.replace("_", "-"): value for name, value in headers.items() if value}
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        connection.request(method, path, body.encode() if isinstance(body, str) else body, headers)
        response = connection.getresponse()
        answer = Answer(response.status, response.headers, response.read().decode())
        connection.close()
        return answer

    def get(self, path, **headers):
        return self.request("GET", path, **headers)

    def submit(self, body, query="", **headers):
        return self.request("POST", f"/api/v1/crashes?{query}", body, **headers)

    def add(self, body, query=""):
        """Stores the crashes, and returns the first one's group."""
        return self.submit(body, query).lines[0]["group"]

    def triage(self, **request):
        return self.request("POST", "/api/v1/triage", json.dumps(request))

    def group(self, group):
        return self.get(f"/api/v1/groups/{group}").json

    def crash_count(self):
        return self.get("/api/v1/groups").json["crash_count"]

    def head(self, *lines):
        """The head of an upload."""
        start = ["POST /api/v1/crashes HTTP/1.1", f"Authorization: Bearer {self.token}"]
        return "\r\n".join([*start, "Host: localhost", *lines, "", ""]).encode()
