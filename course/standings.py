"""Read a unit's results out of the gradebook, for feedback, exports and reports."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

import sqlalchemy as sql
from nbgrader import api

from course.gradebook import OUTCOMES


@dataclass(frozen=True)
class Standing:
    """One student's submission to one unit. One with a `problem` has no scores."""

    student: str
    problem: str
    #: In UTC, without a zone, as nbgrader keeps it; None where the download carried no time.
    handed_in: datetime | None
    #: Points by graded cell, manual marks included. None is an answer that awaits its marker.
    scores: dict[str, float | None]
    #: The named mistake by test cell; empty for a pass.
    diagnoses: dict[str, str]
    #: What the student wrote, and what the marker wrote back, by exercise.
    answers: dict[str, str]
    comments: dict[str, str]

    @property
    def total(self) -> float:
        """The points so far, before any late penalty."""
        return sum(score or 0 for score in self.scores.values())

    @property
    def unmarked(self) -> int:
        return sum(score is None for score in self.scores.values())


def standings(book: api.Gradebook, unit: str, student: str | None = None) -> list[Standing]:
    """Everyone who has been graded on a unit, or one student, in three queries."""
    submission = api.SubmittedAssignment

    def rows(table: type[api.Grade] | type[api.Comment], *columns: sql.ColumnElement) -> sql.Result:
        query = (
            sql.select(submission.student_id, api.BaseCell.name, *columns)
            .select_from(table)
            .join(api.BaseCell, api.BaseCell.id == table.cell_id)
            .join(api.SubmittedNotebook, api.SubmittedNotebook.id == table.notebook_id)
            .join(submission, submission.id == api.SubmittedNotebook.assignment_id)
            .join(api.Assignment, api.Assignment.id == submission.assignment_id)
            .where(api.Assignment.name == unit)
        )
        return book.db.execute(query.where(submission.student_id == student) if student else query)

    scores: dict[str, dict[str, float | None]] = defaultdict(dict)
    comments: dict[str, dict[str, str]] = defaultdict(dict)
    times = {}
    given = sql.func.coalesce(api.Grade.manual_score, api.Grade.auto_score)
    score = given + sql.func.coalesce(api.Grade.extra_credit, 0)
    for who, cell, points, time in rows(api.Grade, score, submission.timestamp):
        scores[who][cell], times[who] = points, time
    for who, cell, comment in rows(api.Comment, api.Comment.manual_comment):
        if comment:
            comments[who][cell] = comment

    outcomes = OUTCOMES.select().filter_by(unit=unit).order_by(OUTCOMES.c.student)
    return [
        Standing(
            row.student,
            row.problem,
            times.get(row.student),
            scores[row.student],
            row.diagnoses,
            row.answers,
            comments[row.student],
        )
        for row in book.db.execute(outcomes.filter_by(student=student) if student else outcomes)
        if row.problem or scores[row.student]
    ]
