"""Write the class report: one page that needs no other file."""

from collections.abc import Sequence
from pathlib import Path

from course.html import template
from course.model.errors import CourseError
from course.report import charts
from course.report.analysis import FEWEST_TO_CORRELATE, analyse
from course.store import gradebook
from course.store.folder import Course, write_whole
from course.store.masters import load_unit
from course.store.scores import unit_scores
from course.store.submissions import ungraded


def write_report(course: Course, wanted: Sequence[str] = ()) -> Path:
    """Report on one unit, or on every graded unit with the latest first."""
    names = course.unit_names(wanted)
    with course.locked(), gradebook.opened(course) as book:
        analyses = []
        for name in reversed(names):
            if graded := unit_scores(book, name):
                unit = load_unit(course.source(name))
                analyses.append(analyse(unit, graded, len(ungraded(course, book, unit))))
        if not analyses:
            what = f"Nothing in {names[0]}" if wanted else "Nothing"
            raise CourseError(f"{what} has been graded yet. Run `mlfin grade` first.")
        page = template("report/page.html").render(
            analyses=analyses, charts=charts, fewest=FEWEST_TO_CORRELATE
        )
        path = course.root / "reports" / f"{names[0] if wanted else 'term'}.html"
        write_whole(path, page.encode())
    return path
