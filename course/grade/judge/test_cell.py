"""Run one test cell here in the judge, with stand-ins for the student's functions."""

import io
from collections.abc import Callable
from contextlib import chdir, redirect_stderr, redirect_stdout
from functools import lru_cache
from types import CodeType
from typing import Any

from course.grade.sandbox.remote import Student
from course.model.exercise import Exercise, Test
from course.model.unit import Unit
from course.model.verdict import NOT_ATTEMPTED, PASSED, Outcome, Verdict
from helpers import check


def run_test(
    unit: Unit, exercise: Exercise, test: Test, student: Student, after_visible: Callable[[], None]
) -> Verdict:
    """`after_visible` is called while the student's code has seen no hidden input of this test."""
    check.results.clear()
    seen = None
    try:
        answers = {name: student.ask("read", name) for name in exercise.names}
        with chdir(unit.folder), redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            scope = _set_up(unit.setup) | answers
            exec(_compiled(test.visible), scope)
            after_visible()
            seen = next(filter(None, check.results.values()), None)
            # Where the visible check cannot name the mistake, the hidden tests may.
            if not (seen and _is_named(seen)):
                exec(_compiled(test.hidden), scope)
        return _failure(seen, visible=True) if seen else PASSED
    except Exception as error:
        return _failure(error, visible=bool(seen))


def _is_named(error: Exception) -> bool:
    return error.named if isinstance(error, check.Mistake) else type(error) is NotImplementedError


def _failure(error: Exception, visible: bool) -> Verdict:
    """The diagnosis has no value in it: a student's code could have stored a hidden input there."""
    if isinstance(error, NotImplementedError):
        return NOT_ATTEMPTED
    advice = "" if _is_named(error) else "It fails the check that you can run in your notebook."
    origin = error.__cause__ or error
    raised = "" if isinstance(origin, check.Mistake) else check.builtin_name(origin)
    return Verdict(Outcome.FAILED, f"{check.cause(error)} {advice}".strip(), visible, raised)


@lru_cache(maxsize=32)
def _set_up(source: str) -> dict[str, Any]:
    scope = {"__name__": "__main__"}
    exec(source, scope)
    return scope


@lru_cache(maxsize=1024)
def _compiled(source: str) -> CodeType:
    return compile(source, "<test>", "exec")
