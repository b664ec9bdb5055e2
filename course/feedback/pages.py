"""One page for each student, built from the gradebook alone.

No notebook and no output goes into it, so it cannot show a hidden test, an input or a scheme.
"""

from dataclasses import dataclass
from pathlib import Path

from course import gradebook
from course.folder import Course, CourseError, write_whole
from course.html import template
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


def write_pages(course: Course, wanted: str | None = None) -> dict[str, list[Path]]:
    """Write the pages of every graded unit, or of one."""
    written: dict[str, list[Path]] = {}
    with course.locked(), gradebook.opened(course) as book:
        for name in course.unit_names(wanted):
            if graded := standings(book, name):
                unit = load_unit(course.source(name))
                written[name] = [course.feedback(standing.student, name) for standing in graded]
                for standing, path in zip(graded, written[name]):
                    write_whole(path, page(unit, standing).encode())
    if not written:
        raise CourseError("Nothing has been graded yet. Run `mlfin grade` first.")
    return written


def page(unit: Unit, standing: Standing) -> str:
    """A student's feedback as one self-contained HTML page."""
    if not standing.problem and standing.scores.keys() != unit.points.keys():
        raise CourseError(f"{unit.name} has changed since it was graded. Run `mlfin grade` first.")
    parts = [] if standing.problem else [_part(item, standing) for item in unit.exercises]
    return template("feedback/page.html").render(unit=unit, standing=standing, parts=parts)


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
