"""Write worked solutions into `dist/`, unless somebody could still hand them in for points."""

from collections.abc import Iterator, Sequence
from datetime import UTC, datetime

from mlfin.masters.reading import load_lessons, notebook_file
from mlfin.model.errors import CourseError
from mlfin.release import bundle
from mlfin.release.solved import side_by_side
from mlfin.solutions.notebook import solved_notebook
from mlfin.solutions.overlap import overlapping_units
from mlfin.solutions.timing import reasons_to_wait
from mlfin.store.deadlines import read_term_rules
from mlfin.store.folder import Course, write_whole
from mlfin.store.roster import Roster
from mlfin.store.solutions import record_solutions


def write_solutions(course: Course, wanted: Sequence[str], anyway: bool = False) -> Iterator[str]:
    """Yield what to tell the instructor. If one unit must wait, none is written."""
    units = load_lessons(course, wanted)
    term, roster = read_term_rules(course), Roster.load(course)
    reasons = []
    for unit in units:
        overlapping = overlapping_units(course, unit, term)
        reasons += reasons_to_wait(unit.name, term, roster, datetime.now(UTC), overlapping)
    reasons = list(dict.fromkeys(reasons))
    if reasons and not anyway:
        refusal = "No solutions were written, since students may still hand in."
        raise CourseError("\n  ".join([refusal, *reasons, "To write them now, add --anyway."]))
    yield from (f"Warning    {reason}" for reason in reasons)
    with bundle.unpacked(course, units) as notebooks:
        runs = side_by_side(lambda unit: solved_notebook(unit, notebooks[unit.name].parent), units)
        for unit, solved in runs:
            path = course.students_zip.with_name(f"{unit.name}-solutions.ipynb")
            with course.locked():
                record_solutions(course, unit.name, datetime.now(UTC))
                write_whole(path, notebook_file(solved))
            yield f"Wrote {path}. Work that comes in from now on will be flagged."
