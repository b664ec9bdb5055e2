"""Which points each feedback page was written from, so that `status` can tell when it is behind."""

import json
from collections.abc import Collection, Iterable
from pathlib import Path

from mlfin.store.folder import Course, write_whole
from mlfin.store.gradebook import Gradebook
from mlfin.store.totals import Total, read_totals


def note_pages(course: Course, book: Gradebook, name: str, students: Collection[str]) -> None:
    """Note that these students' pages for an assessment have just been written."""
    totals = (total for unit in course.units_of(name) for total in read_totals(book, unit))
    now = {who: one for who, one in _points(course, name, totals).items() if who in students}
    write_whole(_path(course, name), json.dumps(_noted(course, name) | now).encode())


def with_current_pages(course: Course, name: str, totals: Iterable[Total]) -> set[str]:
    """A page with no note counts as current."""
    noted = _noted(course, name)
    return {
        student
        for student, now in _points(course, name, totals).items()
        if noted.get(student, now) == now and course.feedback(student, name).exists()
    }


def _points(course: Course, name: str, totals: Iterable[Total]) -> dict[str, list]:
    points: dict[str, list] = {total.student: [total.earned, total.unmarked] for total in totals}
    if exam := course.exams.get(name):
        points |= {student: list(row.marks) for student, row in exam.marks.items()}
        return {student: [*own, *sorted(exam.voided)] for student, own in points.items()}
    return points


def _noted(course: Course, name: str) -> dict[str, list]:
    path = _path(course, name)
    return json.loads(path.read_bytes()) if path.exists() else {}


def _path(course: Course, name: str) -> Path:
    return course.feedback_pack(name).with_suffix(".json")
