"""What the marking page shows of one answer, as HTML."""

import json
from collections.abc import Callable
from contextlib import suppress
from itertools import takewhile

from mlfin.html import template
from mlfin.html.markdown import markdown
from mlfin.mark.handed_in import cells_html, files_html
from mlfin.model.assignment import describe_files
from mlfin.model.errors import CourseError
from mlfin.model.exercise import Form, Written
from mlfin.model.notebook import Cell, Role, role
from mlfin.model.scores import exercise_scores
from mlfin.model.submitted import Files, read_cells
from mlfin.model.unit import Unit
from mlfin.model.unit_kind import UnitKind
from mlfin.store import autograded
from mlfin.store.gradebook import Gradebook
from mlfin.store.held import UNREAD
from mlfin.store.scores import unit_scores
from mlfin.store.submissions import read_submission
from mlfin.store.written import WrittenAnswer

_ELSEWHERE = "*This is what stands below the task. Press W to see the whole notebook.*"


def content(
    book: Gradebook,
    unit: Unit,
    answer: WrittenAnswer,
    hide: Callable[[str], str] = str,
    students_on_page: int = 1,
) -> dict[str, str]:
    """An answer and its author's other work. Their own words all pass through `hide`."""
    course, key = book.course, answer.exercise
    cells, place = autograded.cells_around(course, unit, answer.student, key)
    form = next((e.form for e in unit.exercises if e.id == key and isinstance(e, Written)), None)
    remarks = "".join(markdown(hide(remark)) for remark in _remarks_below(cells[place + 1 :]))
    if unit.kind is UnitKind.PROJECT and answer.text != UNREAD:
        shown = files_html(_project_files(book, unit, answer), hide, students_on_page)
        return {"answer": shown, "remarks": remarks, "work": ""}
    if form is Form.TASK:
        below = takewhile(lambda cell: role(cell) is not Role.TASK, cells[place + 1 :])
        shown = _as_html(list(below), hide)
        return {"answer": shown, "remarks": markdown(_ELSEWHERE), "work": _as_html(cells, hide)}
    shown = markdown(hide(autograded.with_pictures(course, unit, answer.student, key, answer.text)))
    if form is Form.CODE and cells and cells[place].get("outputs"):
        shown = _as_html([cells[place]], hide)
    [scores] = unit_scores(book, unit.name, answer.student)
    same_cells = scores.scores.keys() == unit.points.keys()
    above = _code_above(cells[:place])
    work = template("mark/work.html").render(
        above=[output for cell in above for output in cell["outputs"]],
        has_code_above=bool(above),
        parts=exercise_scores(unit, scores) if same_cells else [],
        hide=hide,
    )
    return {"answer": shown, "remarks": remarks, "work": work}


def _project_files(book: Gradebook, unit: Unit, answer: WrittenAnswer) -> Files:
    files: Files = {}
    with suppress(OSError, ValueError):
        files = read_submission(book.course.submitted(answer.student, unit.name))[0]
    if describe_files(files) != answer.text:
        raise CourseError("A project's files have changed since it was graded. Run `mlfin grade`.")
    return files


def _as_html(cells: list[Cell], hide: Callable[[str], str]) -> str:
    theirs = [cell for cell in cells if not cell["id"].startswith("scheme-")]
    return cells_html(read_cells(json.dumps({"cells": theirs}).encode()) if theirs else [], hide)


def _code_above(cells: list[Cell]) -> list[Cell]:
    """The code cells after the last exercise. A question is often about what they show."""
    tests = [place for place, cell in enumerate(cells) if role(cell) is Role.TEST]
    return [cell for cell in cells[max(tests, default=0) + 1 :] if "outputs" in cell]


def _remarks_below(cells: list[Cell]) -> list[str]:
    """What the grader put under the answer: files from beside the notebook, and earlier marks."""
    remarks = []
    for cell in cells:
        if not cell["id"].startswith(("scheme-", "earlier-", "added-")):
            break
        if cell["cell_type"] == "markdown" and not cell["id"].startswith("scheme-"):
            remarks.append("".join(cell["source"]))
    return remarks
