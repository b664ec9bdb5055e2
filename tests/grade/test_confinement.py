"""Each guard is tried on a file, a loopback server or a process that the test itself set up."""

import json
import os
import socket
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from course.grade.pool import Grader
from course.grade.sandbox import confine
from course.model.errors import CourseError

confined = pytest.mark.skipif(bool(confine.unavailable()), reason="this machine cannot confine")


def printed(work, source):
    work.add(f"import os, pathlib, socket, subprocess, sys, threading, time\n{source}")
    result = work.grade()
    assert not result.problem
    assert all(v.passed for v in result.verdicts.values())
    return "".join(out["text"] for out in json.loads(result.notebook)["cells"][-1]["outputs"])


@pytest.fixture
def private(tmp_path):
    (path := tmp_path / "gradebook.db").write_text("marks")
    return path


@confined
def test_the_course_cannot_be_read(work, checkout, unit):
    paths = [
        checkout.source(unit.name),
        checkout.answers(unit.name),
        checkout.root / "course" / "heldout" / "card_clients.csv.gz",
        checkout.root / "helpers" / ".." / "pyproject.toml",
    ]
    assert all(path.exists() for path in paths)
    source = "\n".join(f"print(open({str(path)!r}, 'rb').read(9))" for path in paths)
    assert printed(work, source).count("PermissionError") == len(paths)


@confined
@pytest.mark.parametrize(
    "attempt",
    [
        "print(open(path).read())",
        "print(os.listdir(path.parent))",
        "open(path, 'a').write('!')",
        "open(path.with_name('new'), 'w')",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.truncate(path, 0)",
        "os.remove(path)",
        "os.rename(path, 'mine')",
        "os.link(path, 'mine')",
        "os.chmod(path, 0o777)",
        "os.utime(path, (0, 0))",
        "print(open(f'/proc/self/root{path}').read())",
    ],
)
def test_files_outside_the_scratch_folder_are_out_of_reach(work, private, attempt):
    before = private.stat()
    output = printed(work, f"path = pathlib.Path({str(private)!r})\n{attempt}")
    assert output.startswith("PermissionError")
    assert private.stat() == before
    assert list(private.parent.iterdir()) == [private]


@confined
def test_the_instructors_environment_is_not_inherited(checkout, unit, work_on, monkeypatch):
    monkeypatch.setenv("INSTRUCTOR_TOKEN", "made-up-for-this-test")
    source = "print(dict(os.environ), open('/proc/self/environ').read())"
    source += f"\nprint(open('/proc/{os.getpid()}/environ').read())"
    with Grader(checkout.root, jobs=1) as grader:
        output = printed(work_on(unit, grader), source)
    assert "MPLBACKEND" in output
    assert "made-up" not in output
    assert "PermissionError" in output


@confined
@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_there_is_no_network(work, kind):
    with socket.socket(type=getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            server.listen()
        source = f"socket.socket(type=socket.{kind}).connect({server.getsockname()})"
        assert printed(work, source).startswith("PermissionError")


@confined
def test_no_other_process_can_be_signalled(work):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        source = f"os.kill({bystander.pid}, 15)\n"
        source += f"import fcntl; fcntl.fcntl(0, fcntl.F_SETOWN, {bystander.pid})"
        assert printed(work, source).count("PermissionError") == 2
        bystander.communicate(b"\n")
    assert bystander.returncode == 0


@confined
def test_nothing_outlives_its_run(work):
    source = (
        "threading.Thread(target=time.sleep, args=(999,)).start()\nprint(os.getpid(), os.getcwd())"
    )
    source += "\nos.fork()\nsubprocess.run([sys.executable, '-V'])"
    first, *refusals = printed(work, source).splitlines()
    pid, scratch = first.split()
    assert [line.partition(":")[0] for line in refusals] == ["PermissionError"] * 2
    assert not Path(scratch).exists()
    if psutil.pid_exists(int(pid)):
        assert not psutil.wait_procs([psutil.Process(int(pid))], timeout=30)[1]


@confined
@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("open('big', 'wb').truncate(51 * 2**20)", "File too large"),
        (
            "for n in range(9): open(f'{n}', 'wb').truncate(49 * 2**20); time.sleep(0.3)",
            "more files",
        ),
        ("for n in range(9999): os.mkdir(f'{n}'); time.sleep(0.001)", "more files"),
        (
            "for n in range(99): threading.Timer(9, int).start(); time.sleep(0.02)",
            "threads",
        ),
        ("import resource; resource.setrlimit(resource.RLIMIT_FSIZE, (-1, -1))", "not allowed"),
    ],
)
def test_limits_hold(work, source, words):
    assert words in printed(work, source)


@confined
def test_waiting_for_a_busy_machine_is_not_charged(unit, work_on):
    # The answer computes for a third of its allowance, on a core that it shares with six hogs.
    core = psutil.Process().cpu_affinity()[:1]
    work = work_on(replace(unit, master=unit.master | {"metadata": {"mlfin": {"seconds": 1}}}))
    work.grade()
    servers = [
        p for p in psutil.Process().children() if "course.grade.sandbox.server" in p.cmdline()
    ]
    hogs = [
        psutil.Popen([sys.executable, "-c", "while True: pass"], start_new_session=True)
        for _ in range(6)
    ]
    try:
        for process in servers + hogs:
            process.cpu_affinity(core)
        source = "began, end = time.time(), time.process_time() + 0.33\n"
        source += "while time.process_time() < end: pass\nprint(time.time() - began > 1)"
        assert printed(work, source) == "True\n"
    finally:
        for hog in hogs:
            hog.kill()
            hog.wait()
        for server in servers:
            server.cpu_affinity([])


def test_without_confinement_real_work_is_refused(checkout, monkeypatch):
    monkeypatch.setattr(confine, "unavailable", lambda: "it does not run Linux")
    with pytest.raises(CourseError, match="does not run Linux.*WSL.*container.*--trusted"):
        Grader(checkout.root)
