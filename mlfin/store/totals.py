"""Each student's total for a unit, added up by the database, which is quick enough for `status`."""

from dataclasses import dataclass

from mlfin.store.gradebook import Gradebook

_TOTALS = """
    WITH cell AS (
        SELECT student, max_score,
               coalesce(manual_score, auto_score) + coalesce(extra_credit, 0) AS score
        FROM mlfin_grade_view JOIN mlfin_max_score USING (cell_id) WHERE unit = :unit),
    added AS (
        SELECT student, sum(score IS NULL) AS unmarked, total(score) AS earned,
               total(max_score * (score IS NOT NULL)) AS out_of
        FROM cell GROUP BY student)
    SELECT student, fingerprint, problem,
           coalesce(unmarked, 0), coalesce(earned, 0), coalesce(out_of, 0)
    FROM mlfin_outcome LEFT JOIN added USING (student) WHERE unit = :unit"""


@dataclass(frozen=True)
class Total:
    student: str
    #: Of the work that was graded, and why it has no score, if it has none.
    fingerprint: str
    problem: str
    #: How many answers wait for a marker. The points are those of the others.
    unmarked: int
    earned: float
    out_of: float


def read_totals(book: Gradebook, unit: str) -> list[Total]:
    return [Total(*row) for row in book.execute(_TOTALS, {"unit": unit})]
