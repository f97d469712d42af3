"""A real daemon in a scratch folder. $CRASHFOLD_BUILD names the build tree."""

import os
import socket
import subprocess

import pytest
from proxy import Proxy
from served import BUILD, SUBMIT_TOKEN, TOKEN, Daemon


def pytest_runtest_logreport(report):
    if report.skipped:
        with (BUILD / "tests/skipped").open("a") as skipped:
            print(f"SKIPPED in {report.nodeid}: {report.longrepr[2]}", file=skipped)


@pytest.fixture
def serve(tmp_path):
    started = []

    def start(*options, token=TOKEN, folder=".", **variables):
        (tmp_path / folder).mkdir(exist_ok=True)
        started.append(Daemon(tmp_path / folder, options, token, **variables))
        return started[-1]

    yield start
    for daemon in started:
        daemon.kill()


@pytest.fixture
def daemon(serve):
    return serve()


@pytest.fixture
def hub(serve, tmp_path):
    (tmp_path / "submit-tokens").write_text(f"an-older-{SUBMIT_TOKEN}\n\n{SUBMIT_TOKEN}\n")
    return serve("--http-submit-token-file", tmp_path / "submit-tokens", folder="hub")


@pytest.fixture
def node_of(serve):
    def start(url, *options, token=SUBMIT_TOKEN):
        return serve("--forward", url, *options, folder="node", CRASHFOLD_SERVER_TOKEN=token)

    return start


@pytest.fixture
def proxy_to():
    started = []

    def start(*arguments, **options):
        started.append(Proxy(*arguments, **options))
        return started[-1]

    yield start
    for proxy in started:
        proxy.shutdown()
        proxy.server_close()


@pytest.fixture
def connect():
    """Opens connections that a test writes itself."""
    opened = []

    def open_one(daemon, sent=b""):
        opened.append(socket.create_connection(("127.0.0.1", daemon.port), timeout=20))
        opened[-1].sendall(sent)
        return opened[-1]

    yield open_one
    for connection in opened:
        connection.close()


@pytest.fixture(scope="session")
def mesh_log():
    """What the example prints when it really faults."""
    command = ["sh", "-c", 'ulimit -c 0; exec "$0" 3 2', BUILD / "examples/mesh"]
    environment = {**os.environ, "UCX_HANDLE_ERRORS": "bt"}
    return subprocess.run(command, env=environment, capture_output=True, text=True).stderr
