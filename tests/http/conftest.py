"""A real daemon in a scratch folder. $CRASHFOLD_BUILD names the build tree."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from pathlib import Path

import pytest
from proxy import Proxy
from served import BUILD, SUBMIT_TOKEN, TOKEN, Daemon


def pytest_runtest_logreport(report):
    if report.skipped:
        with (BUILD / "tests/skipped").open("a") as skipped:
            print(f"SKIPPED in {report.nodeid}: {report.longrepr[2]}", file=skipped)


@pytest.fixture(scope="session")
def new_database():
    """Gives a name for --db: a file's or, with $CRASHFOLD_TEST_POSTGRES, a new database's URL."""
    if "CRASHFOLD_TEST_POSTGRES" not in os.environ:
        yield lambda: "db"
        return
    programs = max(Path("/usr/lib/postgresql").glob("*/bin"))
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with tempfile.TemporaryDirectory() as folder:
        def run(program, *arguments):
            subprocess.run([programs / program, *arguments], cwd=folder, user=user, check=True,
                           stdout=subprocess.DEVNULL)

        def create():
            name = f"db{uuid.uuid4().hex}"
            run("createdb", "-h", folder, "-U", "tester", name)
            return f"postgresql://tester@/{name}?host={folder}"

        shutil.chown(folder, user or os.geteuid())
        run("initdb", "-D", "data", "-U", "tester", "-A", "trust", "-E", "UTF8", "--no-sync")
        options = f"-k {folder} -c listen_addresses= -c fsync=off"
        run("pg_ctl", "-D", "data", "-l", "log", "-o", options, "start")
        yield create
        run("pg_ctl", "-D", "data", "-m", "immediate", "stop")


@pytest.fixture
def serve(tmp_path, new_database):
    started = []

    def start(*options, token=TOKEN, folder=".", **variables):
        (tmp_path / folder).mkdir(exist_ok=True)
        started.append(Daemon(tmp_path / folder, options, token, new_database(), **variables))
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
