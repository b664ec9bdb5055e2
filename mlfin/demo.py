"""What `make` shows: a scratch course that is released, graded and returned."""

import shutil
import sys
from pathlib import Path

from rich import box
from rich.console import Console
from rich.table import Table

from mlfin.audit import sample, vetting
from mlfin.feedback.pages import write_feedback
from mlfin.grade import batch
from mlfin.grade.pool import Grader
from mlfin.scaffold import new_course
from mlfin.store import gradebook
from mlfin.store.scores import unit_scores

CLASS_SIZE = 6
_SIGN = ".scratch-course"


def main(folder: Path, lessons: list[str] | None = None) -> None:
    """Build the scratch course in `folder`, replacing only an earlier scratch course."""
    if (folder / _SIGN).exists():
        shutil.rmtree(folder)
    course = new_course.create(folder, lessons)
    (folder / _SIGN).touch()
    console = Console(highlight=False, soft_wrap=True)
    with console.status("Releasing, and grading a synthetic class"):
        units = vetting.release(course)
        work = [(unit, sample.hand_in(course, unit, CLASS_SIZE)) for unit in units]
        with Grader(course.root, trusted=True) as grader:
            summary = batch.grade(course, grader, work)
        pages = write_feedback(course)[0].pages

    table = Table("Unit", "Out of", *map(str, range(1, CLASS_SIZE + 1)), box=box.SIMPLE_HEAD)
    table.title = f"Autograded points of synthetic students 1 to {CLASS_SIZE}"
    with gradebook.opened(course) as book:
        for unit in units:
            max_points = sum(test.points for item in unit.exercises for test in item.tests)
            totals = [scores.total for scores in unit_scores(book, unit.name)]
            table.add_row(unit.name, *(f"{points:g}" for points in [max_points, *totals]))
    console.print(table)
    print(*summary.lines(), sep="\n")
    print(f"A feedback page:   {pages[CLASS_SIZE // 2]}")
    print(f"The students' ZIP: {course.students_zip}")
    sys.exit(bool(summary.unreadable))


if __name__ == "__main__":
    main(Path(sys.argv[1]), lessons=sys.argv[2:])
