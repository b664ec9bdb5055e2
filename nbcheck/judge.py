"""Decide whether an answer passes one step of an exercise. Nothing here explains a failure."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from nbcheck import borrowing, describe, source
from nbcheck.calls import CallResult, beside, call_each, is_remote, quiet
from nbcheck.errors import Error
from nbcheck.failures import AnswerStopped, Call, CallsBlank, FailedCase, Mistake, WrongResults
from nbcheck.randomness import repeatable
from nbcheck.task import Case, Task
from nbcheck.time_limit import TooSlow, within

#: The grader's machine may be slower than the one on which the check passed.
_ALLOWANCE_IN_GRADING = 2
_WRONG_FORM = "The result does not have the form that the task asks for. Read what to return."


def judge_visible(answer: Any, task: Task) -> str:
    """Raise a Mistake or NotImplementedError, or else return any remark on the pass."""
    if beside(answer, source.is_as_given, task.stub):
        if task.is_repair:
            raise NotImplementedError(
                "The code is as it was given. Find its fault, and correct it."
            )
        raise NotImplementedError
    refuse_borrowing(answer, task.without)
    remark = _judge_examples(answer, task, hidden=False)
    for case in task.cases:
        _judge_case(answer, task, case, task.seeds[0])
    if task.is_exam:
        tried = "only the task's example" if task.examples else "nothing"
        return f"In an exam this check tries {tried}. Grading tries other inputs."
    return remark


def judge_hidden(answer: Any, task: Task) -> None:
    """The same examples and cases, on inputs that students do not have."""
    _judge_examples(answer, task, hidden=True)
    first_seed, *other_seeds = task.seeds
    for case in task.cases:
        try:
            _judge_case(answer, task, case, first_seed)
        except FailedCase as failure:
            # A sound method must not lose to one unlucky draw, so two more draws may overrule it.
            if not other_seeds or _is_time_out(failure):
                raise
            for seed in other_seeds:
                _judge_case(answer, task, case, seed)


def refuse_borrowing(answer: Any, library_names: Sequence[str]) -> None:
    if library_names and (used := beside(answer, borrowing.borrowed) & set(library_names)):
        raise Mistake(f"Write this one yourself: an answer that uses {min(used)} earns no points.")


def _judge_examples(answer: Any, task: Task, hidden: bool) -> str:
    if not task.examples:
        return ""
    outcomes = _call(answer, task, [example.arguments for example in task.examples], task.seeds)
    failing = [n for n, right in enumerate(task.expected) if not task.accepts(outcomes[n], right)]
    if failing:
        raise WrongResults(answer, task, outcomes, failing, hidden)
    changed = [position for outcome in outcomes for position in outcome.changed]
    if not changed:
        return ""
    said = f"Your function changes its argument `{task.parameters[changed[0]]}`"
    if task.keeps_arguments:
        raise Mistake(f"{said}, so the caller's data are spoilt. Work on a copy.")
    return f"{said}. That costs no points, but a caller would not expect it: work on a copy."


def _judge_case(answer: Any, task: Task, case: Case, seed: int) -> None:
    planted = _PlantedAnswer(answer, task)

    def run() -> None:
        case.run(planted, np.random.default_rng(seed))

    try:
        with repeatable(seed), quiet():
            if is_remote(answer):
                run()  # The grader's own watchdog stops the other process.
            else:
                within(task.seconds, run)
        return
    except TooSlow as stop:
        reason: Mistake = AnswerStopped(Error.of(stop))
    except Mistake as found:
        reason = found
    except NotImplementedError:
        raise
    except Exception as error:
        reason = Mistake(_WRONG_FORM, f"The check stopped with {error!r:.200}", named=False)
        reason.__cause__ = error
    raise FailedCase(answer, task, case.clause, reason, planted.calls) from reason


class _PlantedAnswer:
    """The answer as a planted case sees it: a function that works on copies, and has `notes`."""

    def __init__(self, answer: Any, task: Task) -> None:
        self._answer, self._task = answer, task
        self.calls: list[Call] = []
        self.notes: list[Any] = []

    def __call__(self, *arguments: Any) -> Any:
        # The seed is not the case's, so on real data the grader gets what the student saw.
        [outcome] = _call(self._answer, self._task, [arguments], seed=len(self.calls))
        self.calls.append(Call(arguments, outcome))
        self.notes = list(outcome.notes)
        if outcome.error:
            raise AnswerStopped(outcome.error)
        if outcome.value is None:
            raise Mistake(describe.NO_RESULT)
        return outcome.value


def _call(answer: Any, task: Task, calls: list[tuple], seed: object) -> list[CallResult]:
    seconds = task.seconds * (_ALLOWANCE_IN_GRADING if is_remote(answer) else 1)
    outcomes: list[CallResult] = beside(answer, call_each, calls, task.kind, seconds, seed)
    for error in (outcome.error for outcome in outcomes):
        if error and error.builtin == NotImplementedError.__name__:
            if error.function and f"def {error.function}(" not in task.stub:
                raise CallsBlank(error.function)
            raise NotImplementedError("Remove the line `raise NotImplementedError()`.")
    return outcomes


def _is_time_out(failure: FailedCase) -> bool:
    return isinstance(failure.reason, AnswerStopped) and failure.reason.error.is_time_out
