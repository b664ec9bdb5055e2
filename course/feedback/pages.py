"""One page for each student, built from the gradebook alone.

No notebook and no output goes into it, so it cannot show a hidden test, an input or a scheme.
"""

from dataclasses import dataclass
from pathlib import Path

from course import gradebook
from course.collect.roster import Roster
from course.collect.seats import counted
from course.deadlines import ON_TIME, Lateness, read_settings
from course.feedback.packs import write_pack
from course.folder import Course, CourseError, write_whole
from course.html import template
from course.marks import ClassMarks, class_marks, one_lateness
from course.release.master import load_unit
from course.standings import Standing, standings
from course.unit import Exercise, Unit


@dataclass(frozen=True)
class Part:
    """One exercise on the page. `losses` gives the points that each named mistake cost."""

    exercise: Exercise
    earned: float | None
    most: float
    losses: dict[str, float]
    answer: str
    comment: str


@dataclass(frozen=True)
class Returned:
    """One unit's feedback, and what the instructor should know before it goes out."""

    unit: str
    pages: list[Path]
    notes: list[str]


def write_feedback(course: Course, wanted: str | None = None) -> list[Returned]:
    """Write the pages of every graded unit, or of one, and pack them for the LMS."""
    settings, returned, waiting = read_settings(course), [], []
    with course.locked(), gradebook.opened(course) as book:
        roster = Roster.load(course)
        for name in course.unit_names(wanted):
            if standings(book, name):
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
            pages[mark.seat] = page(unit, mark.standing, mark.lateness, mark.seat.name)
            write_whole(course.feedback(mark.seat.folder, unit.name), pages[mark.seat].encode())
    notes = list(marks.notes)
    if marks.unmarked:
        notes.append(f"Unmarked   {counted(marks.unmarked, 'written answer')}, shown as such.")
    notes += write_pack(course, unit.name, pages)
    paths = sorted(course.feedback(seat.folder, unit.name) for seat in pages)
    return Returned(unit.name, paths, notes)


def page_for(course: Course, unit: Unit, standing: Standing) -> str:
    """One student's page, for nbgrader's commands, which ask for one at a time."""
    seat, lateness = one_lateness(course, unit.name, standing)
    return page(unit, standing, lateness, seat.name)


def page(unit: Unit, standing: Standing, lateness: Lateness = ON_TIME, name: str = "") -> str:
    """A student's feedback as one self-contained HTML page."""
    if not standing.problem and standing.scores.keys() != unit.points.keys():
        raise CourseError(f"{unit.name} has changed since it was graded. Run `mlfin grade` first.")
    most = sum(unit.points.values())
    return template("feedback/page.html").render(
        unit=unit,
        standing=standing,
        name=name or standing.student,
        parts=parts(unit, standing),
        most=most,
        lateness=lateness,
        penalty=lateness.penalty(standing.total, most),
    )


def parts(unit: Unit, standing: Standing) -> list[Part]:
    """How each exercise went."""
    return [] if standing.problem else [_part(item, standing) for item in unit.exercises]


def _part(exercise: Exercise, standing: Standing) -> Part:
    scores = [standing.scores[cell] for cell in exercise.points]
    losses: dict[str, float] = {}
    for test in exercise.tests:
        if (lost := test.points - (standing.scores[test.id] or 0)) > 0:
            sentence = standing.diagnoses[test.id] or "The marker changed this score."
            losses[sentence] = losses.get(sentence, 0) + lost
    return Part(
        exercise,
        earned=None if None in scores else sum(score or 0 for score in scores),
        most=sum(exercise.points.values()),
        losses=losses,
        answer=standing.answers[exercise.id],
        comment=standing.comments.get(exercise.id, ""),
    )
