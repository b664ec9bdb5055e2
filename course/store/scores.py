"""Read a unit's results out of the gradebook, for feedback, exports and reports."""

from collections import defaultdict

import sqlalchemy as sql
from nbgrader import api

from course.model.scores import UnitScores
from course.model.verdict import Verdict
from course.store.gradebook import OUTCOMES


def unit_scores(book: api.Gradebook, unit: str, student: str | None = None) -> list[UnitScores]:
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
    extra_credit: dict[str, dict[str, float]] = defaultdict(dict)
    times = {}
    given = sql.func.coalesce(api.Grade.manual_score, api.Grade.auto_score)
    score = given + sql.func.coalesce(api.Grade.extra_credit, 0)
    columns = score, api.Grade.extra_credit, submission.timestamp
    for who, cell, points, extra, time in rows(api.Grade, *columns):
        scores[who][cell], times[who] = points, time
        if extra:
            extra_credit[who][cell] = extra
    for who, cell, comment in rows(api.Comment, api.Comment.manual_comment):
        if comment:
            comments[who][cell] = comment

    outcomes = OUTCOMES.select().filter_by(unit=unit).order_by(OUTCOMES.c.student)
    return [
        UnitScores(
            row.student,
            row.problem,
            times.get(row.student),
            scores[row.student],
            {test: Verdict.of(diagnosis) for test, diagnosis in row.diagnoses.items()},
            row.answers,
            comments[row.student],
            extra_credit[row.student],
        )
        for row in book.db.execute(outcomes.filter_by(student=student) if student else outcomes)
        if row.problem or scores[row.student]
    ]
