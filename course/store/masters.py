"""Read a master notebook, and derive the student's version with nbgrader's own steps."""

import copy
import json
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbgrader import preprocessors
from nbgrader.nbgraderformat import SchemaTooNewError, SchemaTooOldError

from course.model.errors import CourseError
from course.model.notebook import Notebook, Role, role
from course.model.unit import Unit, find_exercises
from course.store import lint
from course.store.folder import Course, log

_TOP_LEVEL_STUB = "\n# YOUR CODE HERE\nraise NotImplementedError()"
_UNREADABLE = (
    OSError,
    ValueError,
    AttributeError,
    nbformat.ValidationError,
    SchemaTooNewError,
    SchemaTooOldError,
)
_STEPS = (
    preprocessors.LockCells,
    preprocessors.ClearSolutions,
    preprocessors.ClearHiddenTests,
)


def load_units(course: Course, wanted: Sequence[str] = ()) -> list[Unit]:
    """Every unit of the course, or those that `wanted` names."""
    return [load_unit(course.source(name)) for name in course.unit_names(wanted)]


def load_unit(path: Path) -> Unit:
    """Read one master notebook, refusing it if it has a fault."""
    try:
        master = nbformat.v4.to_notebook_json(json.loads(path.read_bytes()))
        _tidy(master)
        if problems := [*lint.stray_files(path), *lint.faults(master)]:
            raise CourseError("\n  ".join([f"source/{path.stem} needs mending:", *problems]))
        preprocessors.CheckCellMetadata().preprocess(master, {})
    except _UNREADABLE as error:
        cause = str(error).splitlines()[0]
        raise CourseError(f"source/{path.stem}/{path.name} cannot be read: {cause}") from error

    released = copy.deepcopy(master)
    for step in _STEPS:
        step().preprocess(released, {})
    for cell in released.cells:
        if role(cell) == Role.SOLUTION:
            # A `raise` outside any function, as in a quiz, would stop the student's Run All.
            cell.source = cell.source.replace(_TOP_LEVEL_STUB, "")
    for notebook in (master, released):
        preprocessors.ComputeChecksums(log=log).preprocess(notebook, {})
    # Plain dicts travel to the grading workers without nbformat, which is slow to import.
    plain, public = json.loads(json.dumps([master, released]))
    answers = Course(path.parents[2]).answers(path.stem)
    answers_file = answers.read_text(encoding="utf-8-sig") if answers.exists() else ""
    return Unit(path.stem, plain, public, find_exercises(plain, public), path.parent, answers_file)


def notebook_file(notebook: Notebook) -> bytes:
    """A notebook laid out as Jupyter saves it."""
    return f"{nbformat.v4.writes(nbformat.from_dict(notebook))}\n".encode()


def _tidy(master: nbformat.NotebookNode) -> None:
    """Drop what running the master left in it, and give each graded cell its grade id."""
    master.nbformat_minor = 5
    master.metadata = {
        "kernelspec": {
            "display_name": "Python 3 (ipykernel)",
            "language": "python",
            "name": "python3",
        },
        "language_info": {"name": "python"},
        **({"mlfin": master.metadata.mlfin} if "mlfin" in master.metadata else {}),
    }
    for number, cell in enumerate(master.cells):
        cell.metadata = {
            key: cell.metadata[key] for key in ("nbgrader", "tags") if key in cell.metadata
        }
        cell.id = cell.metadata.get("nbgrader", {}).get("grade_id") or cell.get(
            "id", f"cell-{number}"
        )
        if cell.cell_type == "code":
            cell.update(outputs=[], execution_count=None)
