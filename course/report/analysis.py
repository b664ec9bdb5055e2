"""A unit's results as figures: the class's scores, and how each exercise went."""

import statistics
from collections import Counter
from dataclasses import dataclass

from course.model.errors import CourseError
from course.model.exercise import Exercise, Written
from course.model.scores import UnitScores
from course.model.unit import Unit
from course.model.verdict import NOT_ATTEMPTED

#: In a smaller class, a correlation is mostly noise.
FEWEST_TO_CORRELATE = 10
_TO_GO_OVER = 3


@dataclass(frozen=True)
class Item:
    """How one exercise went. It has no figures while any answer to it is `unmarked`."""

    exercise: Exercise
    unmarked: int
    blank: int
    #: Each named mistake with the number of students who lost points by it, commonest first.
    mistakes: list[tuple[str, int]]
    difficulty: float | None
    discrimination: float | None


@dataclass(frozen=True)
class Analysis:
    """`totals` holds each graded student's points out of `most`, on the fully marked exercises."""

    unit: Unit
    totals: list[float]
    max_points: float
    items: list[Item]
    unreadable: list[UnitScores]
    ungraded: int

    @property
    def mean(self) -> float:
        return statistics.fmean(self.totals)

    @property
    def median(self) -> float:
        return statistics.median(self.totals)

    @property
    def unmarked(self) -> int:
        return sum(item.unmarked for item in self.items)

    @property
    def hardest(self) -> list[Item]:
        lossy = [item for item in self.items if item.difficulty]
        return sorted(lossy, key=lambda item: -(item.difficulty or 0))[:_TO_GO_OVER]


def analyse(unit: Unit, standings: list[UnitScores], ungraded: int) -> Analysis:
    """Sum up a unit's standings. `ungraded` counts the submissions that await `mlfin grade`."""
    graded = [standing for standing in standings if not standing.problem]
    cells = unit.points.keys()
    if any(standing.scores.keys() != cells for standing in graded):
        raise CourseError(f"{unit.name} has changed since it was graded. Run `mlfin grade` first.")
    # Blank answers get their 0 at once, so figures from a half-marked exercise would be too low.
    marked = [exercise for exercise in unit.exercises if not _unmarked(exercise, graded)]
    totals = [sum(_earned(exercise, standing) for exercise in marked) for standing in graded]
    return Analysis(
        unit,
        totals,
        max_points=sum(sum(exercise.points.values()) for exercise in marked),
        items=[_item(exercise, graded, totals) for exercise in unit.exercises] if graded else [],
        unreadable=[standing for standing in standings if standing.problem],
        ungraded=ungraded,
    )


def _item(exercise: Exercise, graded: list[UnitScores], totals: list[float]) -> Item:
    attempts = [standing for standing in graded if _attempted(exercise, standing)]
    counts = Counter(sentence for one in attempts for sentence in _mistakes(exercise, one))
    mistakes = sorted(counts.items(), key=lambda pair: (-pair[1], pair[0]))
    blank, max_points = len(graded) - len(attempts), sum(exercise.points.values())
    if (unmarked := _unmarked(exercise, graded)) or not max_points:
        return Item(exercise, unmarked, blank, mistakes, None, None)
    earned = [_earned(exercise, standing) for standing in graded]
    # One student's extra credit does not make up for another's loss.
    difficulty = statistics.fmean(max(max_points - points, 0) for points in earned) / max_points
    rest = [round(total - points, 6) for total, points in zip(totals, earned)]
    telling = len(graded) >= FEWEST_TO_CORRELATE and len(set(earned)) > 1 and len(set(rest)) > 1
    discrimination = statistics.correlation(earned, rest) if telling else None
    return Item(exercise, 0, blank, mistakes, difficulty, discrimination)


def _earned(exercise: Exercise, standing: UnitScores) -> float:
    return round(sum(standing.scores[cell] or 0 for cell in exercise.points), 6)


def _unmarked(exercise: Exercise, graded: list[UnitScores]) -> int:
    cells = exercise.points
    return sum(standing.scores[cell] is None for standing in graded for cell in cells)


def _attempted(exercise: Exercise, standing: UnitScores) -> bool:
    if isinstance(exercise, Written):
        return bool(standing.answers[exercise.id])
    return any(standing.verdicts[test.id] != NOT_ATTEMPTED for test in exercise.tests)


def _mistakes(exercise: Exercise, standing: UnitScores) -> set[str]:
    """A mistake counts once, however many tests it fails, and not if a marker overruled it."""
    lost = [test for test in exercise.tests if (standing.scores[test.id] or 0) < test.points]
    return {standing.verdicts[test.id].diagnosis for test in lost} - {""}
