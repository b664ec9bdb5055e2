"""The pool refuses a machine that cannot confine, and outlives its own processes."""

import errno
import os
import platform
import sys
import threading
import time
from contextlib import suppress
from dataclasses import replace

import psutil
import pytest

from mlfin.grade import pool
from mlfin.grade.pool import Grader
from mlfin.grade.sandbox import availability, confine, libraries, self_test
from mlfin.model.errors import CourseError
from tests.grade.confined import needs_confinement

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux has a warm server")


@pytest.mark.parametrize(
    ("number", "words"),
    [
        (errno.ENOSYS, "has no Landlock.*gVisor.*another machine"),
        (errno.EOPNOTSUPP, "switched off.*lsm="),
        (errno.EPERM, "container or service.*Docker 23"),
    ],
)
def test_a_kernel_without_landlock_is_refused_with_the_cause(tmp_path, monkeypatch, number, words):
    def refuse():
        raise OSError(number, os.strerror(number))

    monkeypatch.setattr(availability, "landlock_abi", refuse)
    monkeypatch.setattr(platform, "release", lambda: "6.1.85+")
    with pytest.raises(CourseError, match=f"{words}.*--trusted"):
        Grader(tmp_path)
    Grader(tmp_path, trusted=True).close()


def test_another_system_is_sent_to_the_container(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "platform", "darwin")
    with pytest.raises(CourseError, match="does not run Linux.*WSL.*container.*--trusted"):
        Grader(tmp_path)


def test_nothing_starts_until_there_is_work(tmp_path):
    before = psutil.Process().children()
    with Grader(tmp_path, trusted=True) as grader:
        assert list(grader.grade([])) == []
        assert psutil.Process().children() == before


@needs_confinement
def test_a_course_file_that_could_be_read_stops_the_run(tmp_path):
    (tmp_path / "gradebook.db").symlink_to(os.__file__)
    with Grader(tmp_path) as grader, pytest.raises(CourseError, match="can read .*gradebook.db"):
        grader.warm_up()
    with Grader(tmp_path, trusted=True) as grader:
        grader.warm_up()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@needs_confinement
def test_rules_that_grant_nothing_are_found_out(tmp_path, monkeypatch):
    def tried():
        rules = confine.Confinement(tmp_path, availability.landlock_abi(), tmp_path)
        return self_test.failure(rules, tmp_path)

    assert tried() == ""
    # Docker Desktop accepts a rule on a shared folder, and then ignores it.
    rules = [rule for rule in confine._readable(tmp_path) if rule[0].name != "helpers"]
    monkeypatch.setattr(confine, "_readable", lambda root: rules)
    assert "cannot read" in tried()
    assert "helpers" in tried()


def kill_once_running(grader, victim):
    """Kill a process once a submission has made the file `running`. Return the server's family."""
    while not any("running" in files for _, _, files in os.walk(grader._judges._students.folder)):
        time.sleep(0.01)
    server = psutil.Process(grader._judges._server._process.pid)
    family = server.children(recursive=True)
    [judge] = [process for process in family if process.ppid() != server.pid]
    (server if victim == "server" else judge).kill()
    return family


@pytest.mark.parametrize("victim", ["server", "judge"])
def test_work_is_graded_again_when_one_of_our_processes_dies(tmp_path, unit, work_on, victim):
    with Grader(tmp_path, trusted=True, jobs=1) as grader:
        grader.warm_up()
        unit = replace(unit, master=unit.master | {"metadata": {"mlfin": {"seconds": 999}}})
        work, first_server = work_on(unit, grader), grader._judges._server._process.pid
        hang = "open('running', 'w'); time.sleep(999)"
        work.add(f"import os, time\nif os.getppid() == {first_server}: {hang}")
        family = []
        killer = threading.Thread(
            target=lambda: family.extend(kill_once_running(grader, victim)), daemon=True
        )
        killer.start()
        results = dict(grader.grade((n, unit, {"hw.ipynb": work.content()}) for n in range(5)))
        killer.join()
    assert sorted(results) == list(range(5))
    for result in results.values():
        assert result.verdicts and all(verdict.passed for verdict in result.verdicts.values())
        assert not any("left out" in note for note in result.notes)
    assert family
    for process in family:  # The one that hung would stay for 999 seconds.
        with suppress(psutil.NoSuchProcess):
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.01)


def test_a_job_that_is_lost_twice_is_our_failure_and_costs_no_other(tmp_path, unit, monkeypatch):
    monkeypatch.setattr(pool._Judges, "_grade", lambda self, number, files: files.get("result"))
    graded = pool.Result(notes=["graded"])
    jobs = [(n, unit, {} if n == 2 else {"result": graded}) for n in range(9)]
    with Grader(tmp_path, trusted=True, fork=False, jobs=2) as grader:
        results = dict(grader.grade(jobs))
    assert not results.pop(2).final
    assert list(results.values()) == [graded] * 8


def test_a_server_that_cannot_start_stops_the_run(tmp_path, unit, monkeypatch):
    monkeypatch.setitem(libraries.SETTINGS, "PYTHONHOME", str(tmp_path))
    with Grader(tmp_path, trusted=True) as grader, pytest.raises(CourseError, match="ended twice"):
        list(grader.grade([(0, unit, {})]))


def test_the_server_is_told_only_what_students_can_see(unit):
    cells = [{"cell_type": "code", "source": "import a.b\ndef f():\n    from c import d"}]
    modules = libraries.imported_by(replace(unit, released={"cells": cells}, answers_file=""))
    assert modules == ["a.b", "c", "c.d"]


def test_the_server_loads_what_a_lessons_checks_use_but_not_what_its_answers_use(unit):
    name = unit.coding[0].function
    answers_file = f"""
import for_checks
import for_answers

@examples
def {name}(rng):
    yield "always", for_checks.table

@right
def {name}(table):
    return for_answers.solve(table)
"""
    lesson = replace(unit, released={"cells": []}, answers_file=answers_file)
    assert libraries.imported_by(lesson) == ["for_checks"]
    assert libraries.imported_by(replace(lesson, is_exam=True)) == []
