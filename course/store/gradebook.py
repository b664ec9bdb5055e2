"""nbgrader's gradebook, with two tables of ours beside its own."""

import json
import os
import sysconfig
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import sqlalchemy as sql
from nbgrader import api

from course.model.errors import CourseError
from course.model.notebook import Role, role
from course.model.unit import Unit
from course.store.folder import Course

COURSE_ID = "mlfin"
_OURS = sql.MetaData()

#: What grading last found in a submission. One with a `problem` has no score.
OUTCOMES = sql.Table(
    "mlfin_outcome",
    _OURS,
    sql.Column("unit", sql.Text, primary_key=True),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("fingerprint", sql.Text, nullable=False),
    sql.Column("problem", sql.Text, nullable=False),
    sql.Column("points", sql.Float),
    sql.Column("diagnoses", sql.JSON, nullable=False),
    sql.Column("answers", sql.JSON, nullable=False),
    sql.Column("notes", sql.JSON, nullable=False),
)

#: Manual marks and comments whose answer has since changed or left the unit.
EARLIER_MARKS = sql.Table(
    "mlfin_earlier_mark",
    _OURS,
    sql.Column("unit", sql.Text, primary_key=True),
    sql.Column("student", sql.Text, primary_key=True),
    sql.Column("cell", sql.Text, primary_key=True),
    sql.Column("answer", sql.Text, primary_key=True),
    sql.Column("field", sql.Text, primary_key=True),
    sql.Column("value", sql.JSON, nullable=False),
)

# Without these, each look-up of one student's grades reads the whole class's.
_INDEXES = {"grade": "notebook_id", "comment": "notebook_id", "submitted_notebook": "assignment_id"}


def find_alembic() -> None:
    """Let nbgrader run `alembic`, as it does to create a gradebook, with no active environment."""
    scripts, path = sysconfig.get_path("scripts"), os.environ.get("PATH", "")
    if not path.startswith(scripts):
        os.environ["PATH"] = f"{scripts}{os.pathsep}{path}"


@contextmanager
def opened(course: Course) -> Iterator[api.Gradebook]:
    """The course's gradebook, created if need be. Only what is committed is kept."""
    try:
        if not course.gradebook.exists():
            find_alembic()
            # Created aside, so that a run killed now leaves no half-made gradebook.
            new = course.gradebook.with_name(f"gradebook.db.{os.getpid()}")
            api.Gradebook(f"sqlite:///{new}", COURSE_ID).close()
            new.replace(course.gradebook)
        with api.Gradebook(f"sqlite:///{course.gradebook}?timeout=60", COURSE_ID) as book:
            _OURS.create_all(book.engine)
            for table, column in _INDEXES.items():
                book.db.execute(
                    sql.text(f"CREATE INDEX IF NOT EXISTS mlfin_{table} ON {table} ({column})")
                )
            book.db.commit()
            yield book
    except sql.exc.DatabaseError as error:
        raise CourseError(f"{course.gradebook} cannot be used: {error.orig}") from error


def name_students(
    course: Course, names: Mapping[str, tuple[str | None, str | None, str | None]]
) -> None:
    """Give Formgrader each folder's first name, last name and email. A blank erases nothing."""
    with opened(course) as book:
        rows = {row.id: row for row in book.db.query(api.Student)}
        for folder, (first, last, email) in names.items():
            if not (row := rows.get(folder)):
                book.db.add(row := api.Student(id=folder))
            if first or last:
                row.first_name, row.last_name = _inert(first), _inert(last)
            row.email = _inert(email) or row.email
        book.db.commit()


def _inert(name: str | None) -> str:
    """Formgrader puts some names into its pages as they are."""
    return (name or "").replace("<", "‹").replace(">", "›")


def register(book: api.Gradebook, unit: Unit) -> api.Notebook:
    """Bring the gradebook's picture of a unit up to date, keeping submissions and marks.

    nbgrader itself refuses to add or remove a cell once anyone has submitted.
    """
    assignment = book.db.query(api.Assignment).filter_by(name=unit.name).one_or_none()
    assignment = assignment or api.Assignment(unit.name, course_id=book.course_id)
    notebook = next((item for item in assignment.notebooks if item.name == unit.name), None)
    notebook = notebook or api.Notebook(name=unit.name, assignment=assignment)
    notebook.kernelspec = json.dumps(unit.master["metadata"]["kernelspec"])
    book.db.add(notebook)

    wanted: dict[tuple[type, str], dict[str, object]] = {}
    for cell, public in zip(unit.master["cells"], unit.released["cells"]):
        kind, cell_type = role(cell), cell["cell_type"]
        if kind in (Role.TEST, Role.WRITTEN):
            wanted[api.GradeCell, cell["id"]] = {
                "max_score": unit.points[cell["id"]],
                "cell_type": cell_type,
            }
        if kind in (Role.SOLUTION, Role.WRITTEN):
            wanted[api.SolutionCell, cell["id"]] = {}
        if kind not in (Role.TEXT, Role.LESSON):
            kept = cell if kind == Role.TEST else public
            wanted[api.SourceCell, cell["id"]] = {
                "cell_type": cell_type,
                "locked": kind in (Role.SETUP, Role.TEST),
                "source": kept["source"],
                "checksum": kept["metadata"]["nbgrader"]["checksum"],
            }

    rows = [*notebook.grade_cells, *notebook.solution_cells, *notebook.source_cells]
    stored = {(type(row), row.name): row for row in rows}
    for key in stored.keys() - wanted.keys():
        row = stored[key]
        for entry in getattr(row, "grades", None) or getattr(row, "comments", None) or []:
            whose = sql.select(OUTCOMES.c.answers).filter_by(
                unit=unit.name, student=entry.student.id
            )
            set_aside(book, entry, (book.db.scalar(whose) or {}).get(row.name, ""))
            book.db.delete(entry)
        book.db.delete(row)
    for (table, name), fields in wanted.items():
        if row := stored.get((table, name)):
            for field, value in fields.items():
                setattr(row, field, value)
        else:
            book.db.add(table(name=name, notebook=notebook, **fields))
    book.db.commit()
    return notebook


def set_aside(book: api.Gradebook, entry: api.Grade | api.Comment, answer: str) -> bool:
    """Move what a marker gave to `answer` into the earlier marks. Say whether there was any."""
    given = {
        field: value
        for field in ("manual_score", "extra_credit", "manual_comment")
        if (value := getattr(entry, field, None)) is not None
    }
    for field, value in given.items():
        book.db.execute(
            EARLIER_MARKS.insert().prefix_with("OR REPLACE"),
            {
                "unit": entry.assignment.name,
                "student": entry.student.id,
                "cell": entry.name,
                "answer": answer,
                "field": field,
                "value": value,
            },
        )
        setattr(entry, field, None)
    return bool(given)
