"""Audit a course's units, one after another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from course.audit import mutants
from course.audit.proof import prove
from course.grade.pool import Grader
from course.model.answers import read_answers
from course.model.exercise import Quiz
from course.store.folder import Course
from course.store.masters import load_units


@dataclass(frozen=True)
class Audit:
    unit: str
    exercises: int
    #: Different diagnoses that the listed wrong answers get, counted per exercise.
    named_mistakes: int
    breaches: list[str]
    tally: mutants.Tally | None


def audit(course: Course, wanted: Sequence[str] = (), *, mutate: bool = False) -> Iterator[Audit]:
    """Prove the exercise contract for every unit, or for one."""
    with Grader(course.root, trusted=True) as grader:
        for unit in load_units(course, wanted):
            answers = read_answers(unit)
            breaches = prove(grader, unit, answers)
            tally = mutants.grade_mutants(grader, unit, answers) if mutate else None
            if tally and tally.caught_share < mutants.TARGET:
                breaches.append(
                    f"Only {tally.caught_share:.0%} of the mutants lose points. Add hidden inputs"
                    " that catch the rest, or explain them under EQUIVALENT in the answers file."
                )
            yield Audit(
                unit.name,
                sum(bool(item.tests) and not isinstance(item, Quiz) for item in unit.exercises),
                len({(a.exercise.id, a.diagnosis) for a in answers.listed if a.diagnosis}),
                breaches,
                tally,
            )
