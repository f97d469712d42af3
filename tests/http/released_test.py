"""What release 0.1 wrote still opens, and what it sends is still taken.

With $CRASHFOLD_RELEASED naming a build of that release, its own programs are run too.
"""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from served import MESH, SOURCE, SUBMIT_TOKEN, crashfold, ucx_trace, until

LOGS = 7


@pytest.fixture
def kept(tmp_path):
    shutil.copytree(SOURCE / "tests/released/0.1", tmp_path, dirs_exist_ok=True)
    subprocess.run("sqlite3 db <database.sql", shell=True, cwd=tmp_path, check=True)
    return tmp_path


def lines_of(done):
    assert done.returncode == 0, done.stderr
    return [json.loads(line) for line in done.stdout.splitlines()]


def test_the_logs_that_it_stored_are_repeats_and_its_groups_open(kept):
    for _ in range(2):
        again = lines_of(crashfold(kept, "ingest", "--db", "db", "--json", "logs", TZ="EST5"))
        assert [crash["repeat"] for crash in again] == [True] * LOGS
    for group in (kept / "groups").read_text().split():
        assert crashfold(kept, "show", "--db", "db", group).returncode == 0
    assert len(lines_of(crashfold(kept, "list", "--db", "db", "--json", "--frame", "train"))) == 1
    assert crashfold(kept, "db", "check", "--db", "db").returncode == 0


def test_its_bundle_and_baseline_know_the_same_crashes(kept):
    assert crashfold(kept, "symbolize", "--baseline", "baseline", "logs").returncode == 0
    bundled = lines_of(crashfold(kept, "ingest", "--json", "bundle.gz"))
    read = lines_of(crashfold(kept, "ingest", "--json", "logs", TZ="EST5"))
    assert [crash["repeat"] for crash in bundled + read] == [False] * LOGS + [True] * LOGS


def test_its_spool_is_stored_with_lines_from_its_index(kept):
    stored = lines_of(crashfold(kept, "ingest", "--json", "--symbol-dir", "symbols", "spool"))
    assert [crash["culprit"]["line"] for crash in stored] == [2, 2]
    assert not list((kept / "spool").iterdir())


def test_its_queue_reaches_a_hub(kept, hub, node_of):
    node_of(hub.url, "--forward-queue", kept / "queue")
    until(lambda: hub.crash_count() == LOGS)


def test_a_daemon_takes_what_its_handler_command_and_node_send(kept, daemon):
    [record], [request], [batch] = (list(kept.glob(name)) for name in
                                    ["spool/*.crash", "spool/*.json", "queue/*"])
    assert daemon.submit(record.read_bytes()).status == 200
    assert "filings" in daemon.send(request.read_text())[0]
    assert daemon.request("POST", "/api/v1/batches", batch.read_bytes()).json["accepted"] == LOGS
    assert daemon.crash_count() == LOGS + 2


@pytest.mark.skipif("CRASHFOLD_RELEASED" not in os.environ, reason="it needs a build of 0.1")
def test_its_own_programs_work_with_this_daemon(hub):
    build = Path(os.environ["CRASHFOLD_RELEASED"])
    options = {"cwd": hub.folder,
               "env": {"HOME": hub.folder, "CRASHFOLD_SERVER_TOKEN": SUBMIT_TOKEN}}

    def released(*arguments):
        return subprocess.run([build / "bin/crashfold", *arguments], **options, text=True,
                              input=ucx_trace(1), capture_output=True)

    [crash] = lines_of(released("ingest", "--socket", "sock", "--json"))
    for command in (["list"], ["match"], ["show", crash["group"]], ["export", crash["group"]],
                    ["resolve", crash["group"]], ["regroup"]):
        assert released(*command, "--socket", "sock").returncode == 0
    node = [build / "bin/crashfold", "serve", "--socket", "node.sock", "--forward", hub.url]
    with subprocess.Popen(node, **options) as serving:
        try:
            until((hub.folder / "node.sock").exists)
            for socket in ["sock", "node.sock"]:
                subprocess.run(MESH, cwd=hub.folder, env={
                    "LD_PRELOAD": build / "lib/libcrashfold.so", "CRASHFOLD_SOCKET": socket})
            until(lambda: hub.crash_count() == 3)
        finally:
            serving.terminate()
