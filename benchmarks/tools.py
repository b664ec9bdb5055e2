"""Scratch courses, synthetic classes and a stopwatch, for all the benchmarks."""

import json
import os
import re
import shutil
import sysconfig
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import nbclient
import nbformat
import psutil

from course.audit import sample
from course.model.notebook import Role, new_cell, role, to_bytes
from course.model.unit import Unit
from course.release import publish
from course.store import scaffold
from course.store.folder import Course

ENVIRONMENT = os.environ | {"PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]}
_OWN_PLOT = "plt.hist(np.random.default_rng({seed}).normal(size=200));"


@dataclass(frozen=True)
class Timing:
    seconds: float
    #: The most that the command and its descendants held at once, shared pages counted once.
    megabytes: float


def timed(folder: Path, *command: object, memory: bool = False) -> Timing:
    """Run a command as a user would, start-up included."""
    with tempfile.TemporaryFile() as log:
        began, peak = time.perf_counter(), 0
        process = psutil.Popen(
            list(map(str, command)), cwd=folder, env=ENVIRONMENT, stdout=log, stderr=log
        )
        while memory and process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_full_info().pss for member in family))
            time.sleep(0.5)
        if process.wait():
            log.seek(0)
            raise RuntimeError(f"{command} failed:\n{log.read().decode()[-3000:]}")
        return Timing(time.perf_counter() - began, peak / 2**20)


def run_all(notebook: nbformat.NotebookNode) -> None:
    """Run a notebook in a real kernel, filling in its outputs."""
    nbclient.NotebookClient(notebook, extra_arguments=["--log-level=ERROR"]).execute(
        env=ENVIRONMENT
    )


@contextmanager
def released(name: str) -> Iterator[tuple[Course, Unit]]:
    """A scratch course that holds one unit."""
    with tempfile.TemporaryDirectory() as folder:
        course = scaffold.create(Path(folder) / "course", [name])
        yield course, publish.release(course)[0]


def hand_in(course: Course, unit: Unit, size: int) -> list[str]:
    """A class that behaves as real ones do.

    Every file has its figures saved. One student in four adds a plot, and another one in four
    runs each call that the lesson invites them to try.
    """
    prose = "\n".join(cell["source"] for cell in unit.master["cells"] if role(cell) == Role.TEXT)
    invited = "\n".join(re.findall(r"Try `(.+?)`", prose))
    run = nbformat.from_dict(unit.master)
    run_all(run)
    saved = {cell.id: cell.outputs for cell in run.cells if role(cell) == Role.LESSON}
    students = sample.hand_in(course, unit, size)
    for number, student in enumerate(students):
        path = course.submitted(student, unit.name) / f"{unit.name}.ipynb"
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if cell["id"] in saved:
                cell["outputs"] = saved[cell["id"]]
        if number % 4 == 3:
            notebook["cells"].append(new_cell("code", _OWN_PLOT.format(seed=number), "own-plot"))
        elif number % 4 == 1:
            notebook["cells"].append(new_cell("code", invited, "invited"))
        path.write_bytes(to_bytes(notebook))
    return students


def copy_with(course: Course, name: str, students: list[str], *, plain: bool = False) -> Course:
    """A sibling course with only these submissions; if `plain`, for unconfigured nbgrader."""
    copy = Course(course.root.with_name(name))
    left_out = ["submitted", "autograded", "feedback"]
    left_out += ["nbgrader_config.py", "gradebook.db", "release"] if plain else []
    shutil.copytree(course.root, copy.root, ignore=shutil.ignore_patterns(*left_out))
    for student in students:
        shutil.copytree(course.root / "submitted" / student, copy.root / "submitted" / student)
    if plain:
        timed(copy.root, "nbgrader", "generate_assignment", "*")
    return copy


def row(*cells: object) -> None:
    """Print one line of a Markdown table."""
    print(
        "|",
        " | ".join(f"{c:.2f}" if isinstance(c, float) else str(c) for c in cells),
        "|",
        flush=True,
    )


def header(*titles: str) -> None:
    print()
    row(*titles)
    print("|---" * len(titles) + "|")
