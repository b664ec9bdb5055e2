"""Put one result into the gradebook and `autograded/`, keeping what markers have done."""

import json
import shutil
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sql
from nbgrader import api

from course.model import outputs
from course.model.notebook import new_cell, to_bytes
from course.model.result import Result
from course.model.unit import Unit
from course.store.folder import Course, write_whole
from course.store.gradebook import EARLIER_MARKS, OUTCOMES, register, set_aside


@dataclass(frozen=True)
class RecordedResult:
    """What happened to one submission. `before` and `after` are autograded points."""

    unit: str
    student: str
    before: float | None
    after: float | None
    problem: str
    notes: list[str]


class Recorder:
    """The one writer of a unit's results."""

    def __init__(self, course: Course, book: api.Gradebook, unit: Unit) -> None:
        self.course, self.book, self.unit = course, book, unit
        self.notebook = register(book, unit)
        self.assignment_id, self.notebook_id = self.notebook.assignment_id, self.notebook.id
        self.grade_cells = {cell.id: cell.name for cell in self.notebook.grade_cells}
        self.solution_cells = {cell.id: cell.name for cell in self.notebook.solution_cells}
        self.exercise_of = {cell: e.id for e in unit.exercises for cell in (e.id, *e.points)}

    def settled(self) -> dict[str, tuple[str, str]]:
        """The fingerprint and problem of each student whose result is fully in place."""
        scored = sql.select(api.SubmittedAssignment.student_id).filter_by(
            assignment_id=self.assignment_id
        )
        students = set(self.book.db.scalars(scored))
        columns = sql.select(OUTCOMES.c.student, OUTCOMES.c.fingerprint, OUTCOMES.c.problem)
        return {
            student: (fingerprint, problem)
            for student, fingerprint, problem in self.book.db.execute(
                columns.filter_by(unit=self.unit.name)
            )
            if problem
            or (student in students and self.course.autograded(student, self.unit.name).exists())
        }

    def record(
        self, student: str, result: Result, fingerprint: str, handed_in: datetime | None
    ) -> RecordedResult:
        """Store a result in one transaction: a run killed before its end has changed no grade."""
        db, key = self.book.db, {"unit": self.unit.name, "student": student}
        path = self.course.autograded(student, self.unit.name)
        # Writing first takes the database's lock, so no marker's change can slip in unseen.
        removal = (
            OUTCOMES.delete().filter_by(**key).returning(OUTCOMES.c.answers, OUTCOMES.c.points)
        )
        last = db.execute(removal).first()
        previous, before = (last.answers, last.points) if last else ({}, None)
        submitted = self._submitted(student)
        grades = self._entries(api.Grade, self.grade_cells, submitted)
        comments = self._entries(api.Comment, self.solution_cells, submitted)

        notes = list(result.notes)
        for cell, entry in [*grades.items(), *comments.items()]:
            exercise = self.exercise_of[cell]
            old, new = previous.get(exercise), result.answers.get(exercise)
            if (result.problem or old not in (None, new)) and set_aside(
                self.book, entry, old or ""
            ):
                notes.append(
                    f"{exercise}: the answer changed, so its mark or comment was set aside."
                )
        earlier = self._restore_marks(key, result, grades, comments)

        if result.problem:
            db.flush()
            for row in [*grades.values(), *comments.values(), submitted, submitted.assignment]:
                db.delete(row)
            shutil.rmtree(path.parent, ignore_errors=True)
        else:
            submitted.assignment.timestamp = handed_in
            self._score(result, grades, comments)
            write_whole(path, _with_earlier_marks(result.notebook, earlier, self.exercise_of))
        # A page about an earlier attempt must not go out as if it were about this one.
        self.course.feedback(student, self.unit.name).unlink(missing_ok=True)
        notes = list(dict.fromkeys(notes))
        passed = [test for test, verdict in result.verdicts.items() if verdict.passed]
        after = None if result.problem else sum(self.unit.points[test] for test in passed)
        db.execute(
            OUTCOMES.insert().values(
                **key,
                fingerprint=fingerprint if result.final else "",
                problem=result.problem,
                points=after,
                diagnoses={test: v.diagnosis for test, v in result.verdicts.items()},
                answers=result.answers,
                notes=notes,
            )
        )
        db.commit()
        return RecordedResult(self.unit.name, student, before, after, result.problem, notes)

    def _submitted(self, student: str) -> api.SubmittedNotebook:
        db = self.book.db
        if not db.scalar(sql.select(api.Student.id).filter_by(id=student)):
            db.add(api.Student(id=student))
        key = {"assignment_id": self.assignment_id, "student_id": student}
        submission = db.query(api.SubmittedAssignment).filter_by(**key).one_or_none()
        submission = submission or api.SubmittedAssignment(**key)
        found = [item for item in submission.notebooks if item.notebook_id == self.notebook_id]
        if not found:
            found = [api.SubmittedNotebook(notebook_id=self.notebook_id, assignment=submission)]
            db.add(found[0])
            db.flush()
        return found[0]

    def _entries(
        self, table: type, cells: dict[str, str], submitted: api.SubmittedNotebook
    ) -> dict:
        """A submission's grades or comments by cell name, with a row for each cell of the unit."""
        rows = {
            row.cell_id: row
            for row in self.book.db.query(table).filter_by(notebook_id=submitted.id)
        }
        for cell_id in cells.keys() - rows.keys():
            rows[cell_id] = table(cell_id=cell_id, notebook_id=submitted.id)
            self.book.db.add(rows[cell_id])
        return {name: rows[cell_id] for cell_id, name in cells.items()}

    def _restore_marks(
        self, key: dict[str, str], result: Result, grades: dict, comments: dict
    ) -> list[sql.Row]:
        """Give back the marks of any answer that has returned, and list the other earlier marks."""
        others = []
        for mark in self.book.db.execute(EARLIER_MARKS.select().filter_by(**key)).all():
            if mark.answer == result.answers.get(self.exercise_of.get(mark.cell, "")):
                entry = (comments if mark.field == "manual_comment" else grades)[mark.cell]
                setattr(entry, mark.field, mark.value)
                this = {"cell": mark.cell, "answer": mark.answer, "field": mark.field}
                self.book.db.execute(EARLIER_MARKS.delete().filter_by(**key, **this))
            else:
                others.append(mark)
        return others

    def _score(self, result: Result, grades: dict, comments: dict) -> None:
        for cell, max_points in self.unit.points.items():
            grade = grades[cell]
            if cell in result.verdicts:
                grade.auto_score = max_points if result.verdicts[cell].passed else 0
            else:
                grade.auto_score = None if result.answers[cell] else 0
            grade.needs_manual_grade = grade.auto_score is None and grade.manual_score is None
        for cell, comment in comments.items():
            comment.auto_comment = None if result.answers[cell] else "No response."


def _with_earlier_marks(content: bytes, marks: list[sql.Row], exercise_of: dict[str, str]) -> bytes:
    """Show the marker, under each changed answer, what the earlier one said and earned."""
    if not marks:
        return content
    notebook = json.loads(content)
    cells = notebook["cells"]
    for number, mark in enumerate(marks):
        place = next(
            (n for n, c in enumerate(cells) if c["id"] == exercise_of.get(mark.cell)), len(cells)
        )
        given = f"{mark.field.replace('_', ' ')}: {mark.value}"
        text = f"**An earlier answer had {given}**\n\n{mark.answer}"
        quoted = "> " + outputs.inert(text).replace("\n", "\n> ")
        cells.insert(place + 1, new_cell("markdown", quoted, f"earlier-{number}"))
    return to_bytes(notebook)
