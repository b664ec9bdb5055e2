"""The fixed benchmark: a lesson that never changes, against nbgrader and an older checkout."""

import shutil
import tempfile
from functools import cache
from pathlib import Path
from statistics import median

from benchmarks import classes
from benchmarks.grading import CLASS, nbgrader_seconds, nbgrader_seconds_for_class
from benchmarks.tools import FIXED, copy_for, copy_with, header, released, row, timed

_SMALL_CLASS = 30
_EXPORTS = 3


def solved_class(peer_size: int, older: Path | None) -> None:
    _class("100 solved notebooks", 1, peer_size, older)


def class_with_mistakes(peer_size: int, older: Path | None) -> None:
    _class("100 notebooks, a third of the answers wrong or missing", 2 / 3, peer_size, older)


def one_submission() -> None:
    _table("One submission", *_one_submission())


def export() -> None:
    with released(FIXED) as (course, unit):
        students = classes.uniform(course, unit, _SMALL_CLASS)
        timed(course.root, "mlfin", "grade")
        peer = copy_with(course, "peer", [], plain=True)
        shutil.copyfile(course.gradebook, peer.gradebook)
        ours = median(
            timed(course.root, "mlfin", "export", "--autograded-only", "-o", f"{n}.csv").seconds
            for n in range(_EXPORTS)
        )
        theirs = median(timed(peer.root, "nbgrader", "export").seconds for _ in range(_EXPORTS))
        for sheet in (course.root / "0.csv", peer.root / "grades.csv"):
            if students[-1] not in sheet.read_text(encoding="utf-8"):
                raise RuntimeError(f"{sheet.name} lacks a student.")
    _table(f"`export`, {_SMALL_CLASS} students, median of {_EXPORTS}", ours, theirs)


def memory(older: Path | None) -> None:
    """Apart from the timings, since measuring memory slows a run."""
    header("Peak memory of `mlfin grade`, 100 solved notebooks", "MB")
    with released(FIXED) as (course, unit):
        students = classes.uniform(course, unit, CLASS)
        row("This checkout", round(timed(course.root, "mlfin", "grade", memory=True).megabytes))
        if older:
            root = copy_for(older, course, students).root
            run = timed(root, "mlfin", "grade", memory=True, checkout=older)
            row("The older checkout", round(run.megabytes))


def audit(older: Path | None) -> None:
    """Each checkout audits its own whole course."""

    def seconds(checkout: Path | None) -> float:
        with tempfile.TemporaryDirectory() as folder:
            timed(Path(folder), "mlfin", "init", "course", checkout=checkout)
            return timed(Path(folder) / "course", "mlfin", "audit", checkout=checkout).seconds

    header("`mlfin audit`", "Seconds", "Share of the older checkout's time")
    ours, theirs = seconds(None), seconds(older) if older else None
    row("This checkout", ours, ours / theirs if theirs else "")
    if theirs:
        row("The older checkout", theirs, "")


def _class(title: str, right: float, peer_size: int, older: Path | None) -> None:
    with released(FIXED) as (course, unit):
        students = classes.uniform(course, unit, CLASS, right)
        ours = timed(course.root, "mlfin", "grade").seconds
        theirs = nbgrader_seconds_for_class(course, students, peer_size, _one_submission()[1])
        _table(title, ours, theirs)
        if older:
            root = copy_for(older, course, students).root
            before = timed(root, "mlfin", "grade", checkout=older).seconds
            row("The same, by the older checkout", before, theirs, theirs / before)
    print(
        f"\nnbgrader's time is extrapolated from 1 and {peer_size} notebooks. Its scores are ours."
    )


@cache
def _one_submission() -> tuple[float, float]:
    """Our time and nbgrader's."""
    with released(FIXED) as (course, unit):
        students = classes.uniform(course, unit, 1)
        return timed(course.root, "mlfin", "grade").seconds, nbgrader_seconds(course, students)


def _table(title: str, ours: float, theirs: float) -> None:
    header("Fixed lesson", "mlfin (s)", "nbgrader (s)", "Ratio")
    row(title, ours, theirs, theirs / ours)
