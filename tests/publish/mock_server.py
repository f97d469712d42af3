"""What the mock trackers share.

A tracker's whole state is in state.json, which a test may read and change between requests. `log`
lists the requests. Each entry of `faults` spoils the next request whose line starts with its `on`:
it is answered with `status`, `headers` and `body`, or is carried out and then has its answer
`lost`, or is carried out `twice`, as if by two machines.
"""

import dataclasses
import http.server
import json
import os
import time
import urllib.parse
from typing import Any, Callable

TOKEN = "s3cr3t-t0ken"
Json = dict[str, Any]


@dataclasses.dataclass
class Request:
    method: str
    origin: str
    path: str
    query: dict[str, list[str]]
    headers: dict[str, str]
    body: Json


@dataclasses.dataclass
class Answer(Exception):
    status: int
    body: object
    headers: dict[str, str] = dataclasses.field(default_factory=dict)


def now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


def serve(route: Callable[[Json, Request], Answer], start: Json) -> None:
    def save(state: Json) -> None:
        with open("state.new", "w") as file:
            json.dump(state, file)
        os.rename("state.new", "state.json")

    def carry_out(state: Json, request: Request, fault: Json) -> Answer:
        if "status" in fault:
            return Answer(fault["status"], fault.get("body", {}), fault.get("headers", {}))
        try:
            if "twice" in fault:
                route(state, request)
            return route(state, request)
        except Answer as refusal:
            return refusal

    class Handler(http.server.BaseHTTPRequestHandler):
        def answer(self) -> None:
            url = urllib.parse.urlsplit(self.path)
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            is_json = self.headers.get("Content-Type") == "application/json"
            request = Request(self.command, f"http://{self.headers['Host']}", url.path,
                              urllib.parse.parse_qs(url.query),
                              {name.lower(): value for name, value in self.headers.items()},
                              json.loads(body) if is_json else {"raw": body.decode("latin-1")})
            with open("state.json") as file:
                state = json.load(file)
            line = f"{self.command} {self.path}"
            state["log"].append(line)
            fault: Json = next((f for f in state["faults"] if line.startswith(f["on"])), {})
            if fault:
                state["faults"].remove(fault)
            answer = carry_out(state, request, fault)
            save(state)
            if "lost" in fault:
                return
            text = answer.body if isinstance(answer.body, str) else json.dumps(answer.body)
            self.send_response(answer.status)
            for name, value in answer.headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(text.encode())

        do_DELETE = do_GET = do_POST = do_PUT = do_PATCH = answer

    save({"log": [], "faults": [], **start})
    server = http.server.HTTPServer(("127.0.0.1", 0), Handler)
    print(f"http://127.0.0.1:{server.server_port}", flush=True)
    server.serve_forever()
