"""The fixed benchmark: a lesson that never changes, against nbgrader and an older checkout."""

import shutil
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import classes
from benchmarks.grading import CLASS, nbgrader_seconds, nbgrader_seconds_for_class, spread
from benchmarks.tools import FIXED, copy_for, copy_with, header, released, row, timed

_SMALL_CLASS = 30
_EXPORTS = 3


def solved_class(peer_size: int, older: Path | None) -> None:
    _class("100 notebooks with the reference answers", classes.solved, peer_size, older)


def class_in_other_styles(peer_size: int, older: Path | None) -> None:
    _class("100 notebooks with the listed right answers", classes.uniform, peer_size, older)


def class_with_mistakes(peer_size: int, older: Path | None) -> None:
    hand_in = partial(classes.uniform, right=2 / 3)
    _class("100 notebooks, a third of the answers wrong or missing", hand_in, peer_size, older)


def one_submission() -> None:
    with released(FIXED) as (course, unit):
        students = classes.uniform(course, unit, 1)
        ours = timed(course.root, "mlfin", "grade").seconds
        _table("One submission", ours, nbgrader_seconds(course, students))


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
    """Each checkout audits its own whole course, and this one audits the older course too."""

    def seconds(auditor: Path | None, author: Path | None) -> float:
        with tempfile.TemporaryDirectory() as folder:
            timed(Path(folder), "mlfin", "init", "course", checkout=author)
            return timed(Path(folder) / "course", "mlfin", "audit", checkout=auditor).seconds

    header("`mlfin audit`", "Seconds", "Share of the older checkout's time")
    if theirs := older and seconds(older, older):
        row("The older checkout, on its course", theirs, "")
        row("This checkout, on the older course", same := seconds(None, older), same / theirs)
    row(
        "This checkout, on its course", ours := seconds(None, None), ours / theirs if theirs else ""
    )


def _class(
    title: str, hand_in: Callable[..., list[str]], peer_size: int, older: Path | None
) -> None:
    with released(FIXED) as (course, unit):
        students = hand_in(course, unit, CLASS)
        ours = timed(course.root, "mlfin", "grade").seconds
        for_one = nbgrader_seconds(course, spread(students, 1))
        theirs = nbgrader_seconds_for_class(course, students, peer_size, for_one)
        _table(title, ours, theirs)
        if older:
            root = copy_for(older, course, students).root
            before = timed(root, "mlfin", "grade", checkout=older).seconds
            row("The same, by the older checkout", before, theirs, theirs / before)
    print(
        f"\nnbgrader's time is extrapolated from 1 and {peer_size} notebooks. Its scores are ours."
    )


def _table(title: str, ours: float, theirs: float) -> None:
    header("Fixed lesson", "mlfin (s)", "nbgrader (s)", "Ratio")
    row(title, ours, theirs, theirs / ours)
