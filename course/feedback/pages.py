"""One page for each student, built from the gradebook alone.

No notebook and no output goes into it, so it cannot show a hidden test, an input or a scheme.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from course.feedback.packs import write_pack
from course.html import template
from course.model.errors import CourseError
from course.model.scores import UnitScores, exercise_scores
from course.model.unit import Unit
from course.model.wording import counted
from course.store import gradebook
from course.store.deadlines import ON_TIME, Lateness, read_settings
from course.store.folder import Course, write_whole
from course.store.marks import ClassMarks, class_marks, one_lateness
from course.store.masters import load_unit
from course.store.roster import Roster
from course.store.scores import unit_scores


@dataclass(frozen=True)
class Returned:
    """One unit's feedback, and what the instructor should know before it goes out."""

    unit: str
    pages: list[Path]
    notes: list[str]


def write_feedback(course: Course, wanted: Sequence[str] = ()) -> list[Returned]:
    """Write the pages of every graded unit, or of one, and pack them for the LMS."""
    settings, returned, waiting = read_settings(course), [], []
    with course.locked(), gradebook.opened(course) as book:
        roster = Roster.load(course)
        for name in course.unit_names(wanted):
            if unit_scores(book, name):
                unit = load_unit(course.source(name))
                returned.append(_write(course, class_marks(course, book, unit, roster, settings)))
            elif course.students(name):
                waiting.append(Returned(name, [], ["Not graded yet. Run `mlfin grade`."]))
    if not returned:
        raise CourseError("Nothing has been graded yet. Run `mlfin grade` first.")
    return returned + waiting


def _write(course: Course, marks: ClassMarks) -> Returned:
    unit, pages = marks.unit, {}
    for mark in marks.marks:
        if mark.standing:
            pages[mark.enrolment] = page(unit, mark.standing, mark.lateness, mark.enrolment.name)
            write_whole(
                course.feedback(mark.enrolment.folder, unit.name), pages[mark.enrolment].encode()
            )
    notes = list(marks.notes)
    if marks.unmarked:
        notes.append(f"Unmarked   {counted(marks.unmarked, 'written answer')}, shown as such.")
    notes += write_pack(course, unit.name, pages)
    paths = sorted(course.feedback(enrolment.folder, unit.name) for enrolment in pages)
    return Returned(unit.name, paths, notes)


def page_for(course: Course, unit: Unit, standing: UnitScores) -> str:
    """One student's page, for nbgrader's commands, which ask for one at a time."""
    enrolment, lateness = one_lateness(course, unit.name, standing)
    return page(unit, standing, lateness, enrolment.name)


def page(unit: Unit, standing: UnitScores, lateness: Lateness = ON_TIME, name: str = "") -> str:
    """A student's feedback as one self-contained HTML page."""
    if not standing.problem and standing.scores.keys() != unit.points.keys():
        raise CourseError(f"{unit.name} has changed since it was graded. Run `mlfin grade` first.")
    max_points = sum(unit.points.values())
    return template("feedback/page.html").render(
        unit=unit,
        standing=standing,
        name=name or standing.student,
        parts=exercise_scores(unit, standing),
        max_points=max_points,
        lateness=lateness,
        penalty=lateness.penalty(standing.total, max_points),
    )
