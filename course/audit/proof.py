"""Grade right, wrong, blank and pasted answers, and report each that gets an unfair result."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

from course.audit import contract
from course.audit.answers import filled, references
from course.grade.pool import Grader
from course.model.answers import Answer, Answers
from course.model.exercise import Exercise, Quiz, Test
from course.model.unit import Unit
from course.model.verdict import NOT_ATTEMPTED
from helpers.check import OPTIONS

# Records what the reference returns to the visible check, and replays it. After that it can only
# look an input up, or repeat its last answer. A fitted model cannot be pasted, so none is kept.
_LOOKUP = """
{reference}
import pickle as _pickle
from helpers.compare import settled as _settled
_real, _seen, _replay, _last = {name}, {{}}, [], [None]
def _key(*arguments):
    return repr([repr(a) if callable(a) else _pickle.dumps(a) for a in arguments])
def {name}(*arguments, **keywords):
    key = _key(*arguments, *keywords.values())
    _replay.append(None)
    value = _settled(_real(*arguments, **keywords))
    if not hasattr(value, "fit"):
        _seen[key] = _replay[-1] = _last[0] = value
    return value
{visible}
def {name}(*arguments, **keywords):
    return _replay.pop(0) if _replay else _seen.get(_key(*arguments, *keywords.values()), _last[0])
"""

Failures = dict[str, str]


@dataclass(frozen=True)
class Trial:
    """Answers to grade, and what to say about the test cells that they fail."""

    unit: Unit
    answers: dict[str, str]
    review: Callable[[Failures], Iterator[str]]


def only(unit: Unit, exercise: Exercise) -> Unit:
    """The unit with the other exercises' tests switched off."""
    return replace(
        unit,
        exercises=tuple(
            exercise if e.id == exercise.id else replace(e, tests=()) for e in unit.exercises
        ),
    )


def run(grader: Grader, trials: list[Trial]) -> list[str]:
    """Grade the trials, and gather their reviews in order."""
    jobs = (
        (n, t.unit, {f"{t.unit.name}.ipynb": filled(t.unit, t.answers)})
        for n, t in enumerate(trials)
    )
    found = {}
    for number, result in grader.grade(jobs):
        failures = {test: v.diagnosis for test, v in result.verdicts.items() if not v.passed}
        found[number] = (
            [result.problem] if result.problem else list(trials[number].review(failures))
        )
    return list(dict.fromkeys(line for number in sorted(found) for line in found[number]))


def prove(grader: Grader, unit: Unit, answers: Answers) -> list[str]:
    """Every breach of the exercise contract in a unit."""
    trials = [_full_marks(unit, references(unit), "The reference answers"), _blank(unit)]
    for exercise in unit.exercises:
        if isinstance(exercise, Quiz):
            trials += _quiz(unit, exercise)
        elif exercise.tests and exercise.names:
            alone = only(unit, exercise)
            what = f"{exercise.title}: the reference, with every other exercise left blank,"
            trials.append(_full_marks(alone, {exercise.id: exercise.reference}, what))
            for answer in answers.right(exercise):
                what = f"{exercise.title}: the right answer at line {answer.line}"
                trials.append(_full_marks(alone, {exercise.id: answer.source}, what))
            trials += [_wrong(unit, answer) for answer in answers.wrong(exercise)]
            trials += [_lookup(unit, exercise, test) for test in exercise.tests]
    return [*contract.breaches(unit, answers), *run(grader, trials)]


def _full_marks(unit: Unit, answers: dict[str, str], what: str) -> Trial:
    def review(failures: Failures) -> Iterator[str]:
        for test, why in failures.items():
            yield f'{what} must pass, but {test} says: "{why}"'

    return Trial(unit, answers, review)


def _blank(unit: Unit) -> Trial:
    def review(failures: Failures) -> Iterator[str]:
        for exercise in unit.exercises:
            for test in exercise.tests:
                if (why := failures.get(test.id, "passed")) != NOT_ATTEMPTED.diagnosis:
                    yield f'{exercise.title}: {test.id} must call a blank "not attempted": {why}'

    return Trial(unit, {}, review)


def _wrong(unit: Unit, answer: Answer) -> Trial:
    def review(failures: Failures) -> Iterator[str]:
        what = f"{answer.exercise.title}: the wrong answer at line {answer.line}"
        own = [why for test, why in failures.items() if test in answer.exercise.points]
        if not own:
            yield f"{what} scores full marks. Add a hidden input on which it goes wrong."
        elif not any(str(answer.diagnosis) in why for why in own):
            yield f'{what} should be told "{answer.diagnosis}", but is told: "{" / ".join(own)}"'
        if others := sorted(failures.keys() - answer.exercise.points.keys()):
            yield f"{what} also fails {', '.join(others)}. Pass earlier results in as arguments."

    return Trial(unit, references(unit) | {answer.exercise.id: answer.source}, review)


def _lookup(unit: Unit, exercise: Exercise, test: Test) -> Trial:
    def review(failures: Failures) -> Iterator[str]:
        if not failures:
            yield (
                f"{exercise.title}: pasting the visible answers earns {test.id}. Give it hidden"
                " inputs whose answers differ from the visible ones."
            )

    source = _LOOKUP.format(
        reference=exercise.reference, name=exercise.names[0], visible=test.visible
    )
    # The hidden tests must refuse it unaided, so the visible verdict is dropped.
    unjudged = replace(test, visible=f"{test.visible}\ncheck.results.clear()")
    hidden_only = replace(exercise, tests=(unjudged,))
    return Trial(only(unit, hidden_only), {exercise.id: source}, review)


def _quiz(unit: Unit, exercise: Exercise) -> Iterator[Trial]:
    for letter in OPTIONS:
        source = f'{exercise.names[0]} = "{letter}"'

        def review(
            failures: Failures, is_key: bool = source in exercise.reference, letter: str = letter
        ) -> Iterator[str]:
            if not is_key and (not failures or "KeyError" in str(failures)):
                yield f"{exercise.title}: option {letter} must fail, with a sentence that says why."

        yield Trial(only(unit, exercise), {exercise.id: source}, review)
