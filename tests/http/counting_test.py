"""Logs with equal text, and gates that read them."""

import os
import shutil
import subprocess
import time

import pytest
from served import MESH, crashfold, python_trace, ucx_trace

TRACE = python_trace("bad cell")


class Desk:
    def __init__(self, folder):
        self.folder = folder

    def run(self, *arguments, **options):
        return crashfold(self.folder, *arguments, **options)

    def write(self, name, text=TRACE, hours_ago=0):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        os.utime(path, (time.time() - 3600 * hours_ago,) * 2)
        return name

    def count(self):
        return sum(int(row.split(",")[0]) for row in subprocess.check_output(
            ["sqlite3", self.folder / ".local/share/crashfold/crashes.db",
             "SELECT count FROM stacks"], text=True).split())

    def group(self):
        return self.run("list", "--json").stdout.split('"')[3]


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)


@pytest.mark.parametrize("name", ["slurm-88{:02}.out", "nightly-{}.log", "ranks/{}/stderr"])
def test_runs_with_equal_output_all_count(desk, name):
    logs = [desk.write("logs/" + name.format(n), hours_ago=20 - n) for n in range(20)]
    assert desk.run("symbolize", *logs).stdout.startswith("20 crashes")
    for log in logs[:3]:
        desk.run("ingest", log)
    for _ in range(2):
        desk.run("ingest", "logs")
        assert desk.count() == 20
    desk.run("db", "prune", "--max-age", "1s")
    os.rename(desk.folder / logs[5], desk.folder / "logs" / "slurm-1.out")
    shutil.copytree(desk.folder / "logs", desk.folder / "backup", ignore=lambda *_: ["slurm-1.out"])
    desk.run("ingest", "logs", "backup")
    assert desk.count() == 20
    assert '"repeat":true' in desk.run("match", "--json", logs[7]).stdout
    another = desk.write("logs/" + name.format(77))
    assert '"repeat":false' in desk.run("match", "--json", another).stdout


def test_a_job_is_taken_from_its_output_or_from_a_flag(desk):
    assert '"job":"8812_3"' in desk.run("ingest", "--json", desk.write("slurm-8812_3.out")).stdout
    for job in ["a", "b", "a"]:
        desk.run("ingest", "--job", job, stdin=TRACE)
    assert desk.count() == 3


def test_one_log_counts_once_when_renamed_copied_or_packed(desk):
    desk.run("ingest", desk.write("slurm-8812.out", hours_ago=9))
    subprocess.run("mv slurm-8812.out old.log; mkdir other; cp old.log other; gzip -k old.log;"
                   "tar czf all.tgz old.log", shell=True, cwd=desk.folder, check=True)
    assert "Assumed" not in desk.run("ingest", "--release", "2", "old.log").stdout
    for copy in ["other", "old.log.gz", "all.tgz"]:
        assert "--equal-logs runs" in desk.run("ingest", copy).stdout
    assert desk.count() == 1


def test_a_flag_decides_what_the_evidence_cannot(desk):
    desk.run("ingest", desk.write("out.log", hours_ago=24))
    assert "--equal-logs copies" in desk.run("ingest", desk.write("out.log")).stdout
    desk.run("ingest", "--equal-logs", "copies", desk.write("out.log", hours_ago=-24))
    assert desk.count() == 2
    for _ in range(2):
        desk.run("ingest", "--equal-logs", "runs", stdin=TRACE)
    assert desk.count() == 4


@pytest.mark.parametrize("trace", [TRACE, ucx_trace(1)])
def test_the_readers_zone_changes_no_count(desk, trace):
    desk.write("job.log", "".join(f"2026-03-01 12:00:00 {line}\n" for line in trace.splitlines()))
    for zone in ["JST-9", "EST5"]:
        desk.run("ingest", "job.log", TZ=zone)
    assert desk.count() == 1


def test_a_traceback_in_a_later_release_fails_the_gate_each_time(desk):
    desk.run("ingest", "--release", "1.0", stdin=TRACE)
    desk.run("resolve", desk.group(), "--in", "1.1")
    statuses = [
        desk.run("ingest", "--release", release, "--fail-on", "regressed", stdin=TRACE).returncode
        for release in ["1.0", "1.2", "1.2", "1.0"]
    ]
    assert statuses == [0, 1, 1, 0]
    assert desk.count() == 2


def test_a_new_bug_fails_its_step_until_it_is_triaged(desk):
    def gate(pid, *options):
        return desk.run("ingest", "--fail-on", "new", *options, stdin=ucx_trace(pid)).returncode

    assert [gate(1, "--release", "7"), gate(1), gate(2, "--release", "7")] == [1, 1, 1]
    assert gate(3, "--release", "8") == 0
    desk.run("link", desk.group(), "https://bugs.example.org/1")
    assert gate(1, "--release", "7") == 0


def test_run_fails_on_a_crash_that_its_command_hides(desk):
    def gate():
        return desk.run("run", "--fail-on", "new", "--", "/bin/sh", "-c", '"$@"; true', "sh", *MESH)

    assert [gate().returncode, gate().returncode] == [1, 1]
    desk.run("ignore", desk.group())
    assert gate().returncode == 0
    assert desk.run("run", "--fail-on", "new", "--", "/bin/sh", "-c", "exit 3").returncode == 3
