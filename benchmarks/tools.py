"""Scratch courses and a stopwatch, for all the benchmarks."""

import os
import shutil
import sysconfig
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbclient
import nbformat
import psutil

from mlfin.model.unit import Unit
from mlfin.release import publish
from mlfin.scaffold import new_course
from mlfin.store.folder import Course

ENVIRONMENT = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
# An installed package has its bytecode, as nbgrader does.
ENVIRONMENT.pop("PYTHONDONTWRITEBYTECODE", None)


@dataclass(frozen=True)
class Timing:
    seconds: float
    #: The most that the command and its descendants held at once, shared pages counted once.
    megabytes: float


def timed(folder: Path, *command: object, memory: bool = False) -> Timing:
    """Run a command as a user would, start-up included. Measuring `memory` slows it."""
    with tempfile.TemporaryFile() as log:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(
            list(map(str, command)), cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log
        )
        while memory and process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(map(_bytes_held, family)))
                process.wait(timeout=1)
        if process.wait():
            log.seek(0)
            raise RuntimeError(f"{command} failed:\n{log.read().decode()[-3000:]}")
        return Timing(time.perf_counter() - began, peak / 2**20)


def _bytes_held(process: psutil.Process) -> int:
    with suppress(psutil.Error):  # A student process may end before it is read.
        return process.memory_full_info().pss
    return 0


def run_all(notebook: nbformat.NotebookNode) -> None:
    """Run a notebook in a real kernel, filling in its outputs."""
    nbclient.NotebookClient(notebook, extra_arguments=["--log-level=ERROR"]).execute(
        env=ENVIRONMENT
    )


@contextmanager
def released(name: str) -> Iterator[tuple[Course, Unit]]:
    """A scratch course that holds one of the course's units."""
    with tempfile.TemporaryDirectory() as folder:
        course = new_course.create(Path(folder) / "course", [name])
        [unit] = publish.release(course)
        yield course, unit


def copy_with(
    course: Course, name: str, students: list[str], without: Sequence[str] = ()
) -> Course:
    """A sibling course with only these students' submissions, and `without` some of its files."""
    copy = Course(course.root.with_name(name))
    left_out = shutil.ignore_patterns("submitted", "autograded", "feedback", *without)
    shutil.copytree(course.root, copy.root, ignore=left_out)
    for student in students:
        shutil.copytree(course.root / "submitted" / student, copy.root / "submitted" / student)
    return copy


def row(*cells: object) -> None:
    """Print one line of a Markdown table."""
    texts = [f"{cell:.2f}" if isinstance(cell, float) else str(cell) for cell in cells]
    print("|", " | ".join(texts), "|", flush=True)


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")
