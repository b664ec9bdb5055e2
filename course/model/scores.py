"""A student's points on a unit, and on each of its exercises."""

from dataclasses import dataclass, field
from datetime import datetime

from course.model.exercise import Exercise
from course.model.unit import Unit
from course.model.verdict import Verdict


@dataclass(frozen=True)
class UnitScores:
    """One student's submission to one unit. One with a `problem` has no scores."""

    student: str
    problem: str
    #: In UTC, without a zone, as nbgrader keeps it; None where the download carried no time.
    handed_in: datetime | None
    #: Points by graded cell, manual marks included. None is an answer that awaits its marker.
    scores: dict[str, float | None]
    #: By test cell.
    verdicts: dict[str, Verdict]
    #: What the student wrote, and what the marker wrote back, by exercise.
    answers: dict[str, str]
    comments: dict[str, str]
    #: The part of `scores` that a marker gave as extra credit, for the cells that have any.
    extra_credit: dict[str, float] = field(default_factory=dict)

    @property
    def total(self) -> float:
        """The points so far, before any late penalty."""
        return sum(score or 0 for score in self.scores.values())

    @property
    def unmarked(self) -> int:
        return sum(score is None for score in self.scores.values())


@dataclass(frozen=True)
class ExerciseScore:
    """How one exercise went. `losses` gives the points that each named mistake cost."""

    exercise: Exercise
    earned: float | None
    max_points: float
    losses: dict[str, float]
    answer: str
    comment: str


def exercise_scores(unit: Unit, standing: UnitScores) -> list[ExerciseScore]:
    """How each exercise went."""
    return [] if standing.problem else [_exercise_score(item, standing) for item in unit.exercises]


def _exercise_score(exercise: Exercise, standing: UnitScores) -> ExerciseScore:
    scores = [standing.scores[cell] for cell in exercise.points]
    losses: dict[str, float] = {}
    for test in exercise.tests:
        if (lost := test.points - (standing.scores[test.id] or 0)) > 0:
            sentence = standing.verdicts[test.id].diagnosis or "The marker changed this score."
            losses[sentence] = losses.get(sentence, 0) + lost
    return ExerciseScore(
        exercise,
        earned=None if None in scores else sum(score or 0 for score in scores),
        max_points=sum(exercise.points.values()),
        losses=losses,
        answer=standing.answers[exercise.id],
        comment=standing.comments.get(exercise.id, ""),
    )
