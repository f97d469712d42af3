"""What goes wrong around a store, and loses no crash."""

import json
import os
import resource
import signal
import sqlite3
import struct
import subprocess
from pathlib import Path

import pytest
from served import BUILD, crashfold, ucx_trace, until

CRASHFOLD = BUILD / "bin/crashfold"


def spool_records(folder, numbers, version=1):
    folder.mkdir(exist_ok=True)
    for number in numbers:
        key = struct.pack(">QQ", 1, number)
        body = struct.pack("<HH", 1, 16) + key + struct.pack("<HHQBB", 33, 10, 0x401000, 255, 1)
        record = b"\xffCFR" + struct.pack("<II", version, 12 + len(body)) + body
        (folder / f"{key.hex()}.crash").write_bytes(record)


@pytest.mark.parametrize("reader", ["daemon", "ingest", "list"])
def test_what_a_newer_release_spooled_stays(serve, tmp_path, reader):
    spool = tmp_path / "spool"
    spool_records(spool, range(150), version=2)
    spool_records(spool, [999])
    newer = {"request": "submit", "stacks": [{"received": {"frames": [{"pc": "teleported"}]}}]}
    (spool / f"{'1' * 32}.json").write_text(f"crashfold: {json.dumps(newer)}\n")
    (spool / f"{'2' * 32}.json").write_text("crashfold: {")
    if reader == "daemon":
        daemon = serve("--spool", "spool")
        until(lambda: daemon.crash_count() == 1 and list(spool.glob("*.damaged")))
    else:
        done = crashfold(tmp_path, reader, *(["--spool"] if reader == "list" else []), "spool")
        assert len(done.stderr.splitlines()) == 3 and "newer" in done.stderr
    until(lambda: len(list(spool.glob("*.crash"))) == 150)
    assert [path.name[0] for path in spool.glob("*.json")] == ["1"]
    assert [path.name[0] for path in spool.glob("*.damaged")] == ["2"]


def test_a_record_that_cannot_be_opened_now_is_stored_later(serve, tmp_path):
    daemon = serve("--spool", "spool")
    pid = daemon.process.pid
    spool_records(tmp_path / "spool", range(3))
    # The daemon can list the folder, but then not open what it found.
    for entry in (tmp_path / "spool").iterdir():
        os.rename(entry, tmp_path / entry.name)
    tracer = ["strace", "-fqq", "-o/dev/null", f"-p{pid}", "-eopenat",
              "-einject=openat:error=EMFILE"]
    names = [path.name for path in tmp_path.glob("*.crash")]
    with subprocess.Popen(tracer + [f"-Pspool/{name}" for name in names], cwd=tmp_path) as tracing:
        until(lambda: "TracerPid:\t0" not in Path(f"/proc/{pid}/status").read_text())
        for name in names:
            os.rename(tmp_path / name, tmp_path / "spool" / name)
        try:
            until(lambda: "Too many open files" in daemon.log.read_text())
        finally:
            tracing.terminate()
    until(lambda: daemon.crash_count() == 3)


def test_a_pipe_outlives_its_daemon(daemon):
    with subprocess.Popen([CRASHFOLD, "ingest", "--socket", "sock"], cwd=daemon.folder, text=True,
                          env={"HOME": daemon.folder}, stdin=subprocess.PIPE,
                          stderr=subprocess.PIPE) as ingest:
        print(ucx_trace(1), file=ingest.stdin, flush=True)
        until(lambda: daemon.crash_count() == 1)
        daemon.kill()
        for pid in range(2, 1000):
            print(ucx_trace(pid), file=ingest.stdin, flush=True)
        assert "998 crashes are not stored yet" in ingest.communicate()[1]
    daemon.start()
    until(lambda: daemon.crash_count() == 999)


@pytest.mark.parametrize("fate", ["moved", "deleted"])
def test_a_daemon_whose_database_is_gone_acknowledges_nothing(daemon, fate):
    daemon.add(ucx_trace(1))
    database = daemon.folder / "db"
    database.rename(daemon.folder / "moved") if fate == "moved" else database.unlink()
    assert "deleted, moved or replaced" in daemon.send(ucx_trace(2))[0]["error"]
    assert daemon.submit(ucx_trace(2)).status == daemon.get("/healthz").status == 503
    if fate == "moved":
        assert "1 crash" in crashfold(daemon.folder, "list", "--db", "moved").stdout
        (daemon.folder / "moved").rename(database)
        assert daemon.submit(ucx_trace(2)).status == daemon.get("/healthz").status == 200


@pytest.mark.parametrize("frame", ["{}", '{"inlined":[{},{},{}]}'])
def test_a_request_of_empty_frames_is_refused_before_it_takes_memory(daemon, frame):
    frames = ",".join([frame] * (3_000_000 // len(frame)))
    request = f'{{"request":"submit","stacks":[{{"received":{{"frames":[{frames}]}}}}]}}'
    assert "objects" in daemon.send(f"crashfold: {request}\n")[0]["error"]
    assert daemon.submit(f"crashfold: {request}\n").status == 400
    assert daemon.request("POST", "/api/v1/requests", request).status == 400
    status = Path(f"/proc/{daemon.process.pid}/status").read_text()
    assert int(status.split("VmHWM:")[1].split()[0]) < 400_000


def test_a_newer_releases_grouping_is_left_alone(tmp_path):
    crashfold(tmp_path, "ingest", "--db", "db", stdin=ucx_trace(1))
    with sqlite3.connect(tmp_path / "db") as db:
        db.execute("UPDATE rules SET version = 999")
    for command in ["ingest", "regroup"]:
        assert "newer" in crashfold(tmp_path, command, "--db", "db", stdin=ucx_trace(2)).stderr
    assert "1 crash" in crashfold(tmp_path, "list", "--db", "db").stdout
    assert db.execute("SELECT version FROM rules").fetchone() == (999,)
    assert len(list((tmp_path / "db.spool").iterdir())) == 1


def test_following_more_logs_than_descriptors_misses_none(tmp_path):
    logs = tmp_path / "logs"
    logs.mkdir()
    for number in range(1100):
        (logs / f"{number}.log").write_text("fine\n" * 3 + (ucx_trace(1) if number == 999 else ""))
    with subprocess.Popen(
        [CRASHFOLD, "ingest", "--follow", "--json", "--db", "db", "logs"], cwd=tmp_path, text=True,
        stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (1024, 1024)),
    ) as follower:
        try:
            for pid, name in [(1, "new.log"), (2, "0.log"), (3, "1.log")]:
                assert json.loads(follower.stdout.readline())["pid"] == pid
                with (logs / name).open("a") as log:
                    log.write(ucx_trace(pid + 1))
        finally:
            follower.send_signal(signal.SIGINT)
            follower.communicate()


def test_a_zeroed_page_of_rules_is_damage(tmp_path):
    crashfold(tmp_path, "ingest", "--db", "db", stdin=ucx_trace(1))
    with sqlite3.connect(tmp_path / "db") as db:
        pages = db.execute("SELECT pageno, pgsize FROM dbstat WHERE name = 'rules'").fetchall()
    db.close()
    whole = (tmp_path / "db").read_bytes()
    for page, size in pages:
        start = (page - 1) * size
        (tmp_path / "db").write_bytes(whole[:start] + bytes(size) + whole[start + size:])
        assert crashfold(tmp_path, "db", "check", "--db", "db").returncode == 1


@pytest.fixture
def small_disk(tmp_path):
    disk = tmp_path / "disk"
    disk.mkdir()
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "none", disk]).returncode != 0:
        pytest.skip("it needs the right to mount")
    yield disk
    subprocess.run(["umount", "--lazy", disk], check=True)


def fill(disk):
    subprocess.run(["dd", "if=/dev/zero", f"of={disk}/filler", "bs=4k"], capture_output=True)


def test_a_daemon_on_a_full_disk_is_unhealthy_until_it_has_room(serve, small_disk):
    daemon = serve(folder="disk")
    daemon.add(ucx_trace(1))
    fill(small_disk)
    assert daemon.submit(ucx_trace(2, "coarsen")).status == daemon.get("/healthz").status == 503
    (small_disk / "filler").unlink()
    assert daemon.get("/healthz").status == 200


@pytest.mark.parametrize("trouble", ["full", "read-only"])
@pytest.mark.parametrize("writer", ["ended", "killed"])
def test_a_database_is_read_and_backed_up_where_nothing_can_be_written(
    serve, tmp_path, small_disk, trouble, writer
):
    daemon = serve(folder="disk")
    daemon.add(ucx_trace(1))
    daemon.kill()
    if writer == "ended":
        crashfold(small_disk, "ingest", "--db", "db", stdin=ucx_trace(1))
    (small_disk / "db-shm").unlink(missing_ok=True)
    if trouble == "full":
        fill(small_disk)
    else:
        subprocess.run(["mount", "-o", "remount,ro", small_disk], check=True)
    assert "1 crash" in crashfold(tmp_path, "list", "--db", "disk/db").stdout
    assert "1 crash" in crashfold(tmp_path, "db", "backup", "--db", "disk/db", "copy").stdout
