"""The checks under each exercise. They say "not attempted", or explain the mistake."""

import sys
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from itertools import takewhile
from typing import Any

from helpers import compare, diagnose, session, units
from helpers.habits import builtin_name
from helpers.task import Mistake, noted

OPTIONS = ("a", "b", "c", "d")


def lesson(unit: str) -> None:
    """Say, in the set-up cell, which unit the checks below belong to."""
    now = session.current.get()
    # One kernel may run another lesson. IPython would forget a new session after this cell.
    if now.unit not in ("", unit):
        vars(now).clear()
        vars(now).update(vars(session.Session()))
    now.unit = unit
    units.prepare(unit)


def answer(function: Any, step: str = "") -> None:
    """Try an answer on the exercise's examples and planted cases, and print one verdict."""
    now = session.current.get()
    if not now.unit:
        session.unfinished(f"Not checked. {session.RUN_ABOVE}")
    elif not now.checks:
        session.unfinished("Not checked. Keep this notebook beside the `checks` folder.")
    elif step not in now.checks.steps.get(name := _name(function, now.checks), ()):
        session.unfinished("Not checked. This notebook and its checks are from different ZIPs.")
    else:
        label, _, error, remark = _try(now, now.checks, name, function, step)
        # One mistake often fails several steps, and the first of them says most truly why.
        for earlier in takewhile(step.__ne__, now.checks.steps[name]):
            same_answer = now.checked.get((label, earlier), ("", None))[1] is function
            if same_answer and isinstance(now.results[label, earlier], Mistake) and error:
                error = Mistake(f'Begin with the check above, "{earlier}". Then run this again.')
                break
        session.report(label, step, error, remark)


def passed(*functions: Any) -> bool:
    """Whether these answers pass their checks. A lesson cell that needs them waits until then."""
    now = session.current.get()
    if not (checks := now.checks):
        return True
    waiting: dict[str, None] = {}
    for function in functions:
        for step in checks.steps.get(name := _name(function, checks), ()):
            label = checks.visible(name, step).label
            if now.checked.get((label, step), ("", None))[1] is not function:
                _try(now, checks, name, function, step)
            if now.results[label, step]:
                waiting[label] = None
    if waiting:
        *others, last = waiting
        listed = f"{', '.join(others)} and {last}" if others else last
        ready = "they pass" if others else "that passes"
        print(f"○ This cell waits for {listed}. Run it again when {ready}.")
    return not waiting


def unseen(function: Any, step: str = "") -> None:
    """The hidden test: the same kinds of example and case, on inputs that students do not have."""
    now = session.current.get()
    if not (now.key and now.key.hidden):
        raise RuntimeError(f"The master and the answers file of {now.unit!r} were not found.")
    task = now.key.hidden(_name(function, now.key), step)
    diagnose.Trial(function, task, visible=False, vouch=now.vouch).run()


def question(number: int, choice: Any) -> None:
    """Check that a quiz answer is one letter, without saying whether it is the right one."""
    with exercise(f"Question {number}"):
        answered(choice)


def _name(function: Any, checks: session.Checks) -> str:
    """A decorator may hide a function's own name, so ask what the notebook calls it."""
    frame = sys._getframe(2)
    own = getattr(function, "__name__", "")
    called = (name for name in checks.steps if frame.f_globals.get(name) is function)
    return own if own in checks.steps else next(called, "")


def _try(
    now: session.Session, checks: session.Checks, name: str, function: Any, step: str
) -> tuple[str, str, Exception | None, str]:
    task = checks.visible(name, step)
    key, error, remark = (task.label, step), None, ""
    now.results[key] = KeyboardInterrupt()
    now.checked.pop(key, None)
    try:
        remark = diagnose.Trial(function, task, vouch=now.vouch).run()
    except (Mistake, NotImplementedError) as found:
        error = found
    now.results[key], now.checked[key] = error, (name, function)
    return *key, error, remark


@contextmanager
def exercise(label: str, part: str = "") -> Iterator[None]:
    """Run a hand-written check and print one verdict, without stopping Run All."""
    results, error = session.current.get().results, None
    results[label, part] = KeyboardInterrupt()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as found:
        error = found
    results[label, part] = error
    session.report(label, part, error)


@contextmanager
def expecting(sentence: str) -> Iterator[None]:
    """Run hidden tests. A failure that no mistake explains is reported with `sentence`."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except NotImplementedError:
        raise
    except Exception as error:
        if isinstance(error, Mistake) and error.named:
            raise
        raise Mistake(f"{cause(error)} {sentence}".strip()) from error


def equal(
    got: Any, expected: Any, mistakes: Mapping[str, Any] | None = None, *, tol: float = 1e-6
) -> None:
    """Check a result against the expected value.

    Parameters
    ----------
    got, expected
        Numbers, labels, arrays, tuples, dicts or frames. A list, an array and a Series with the
        same values are equal.
    mistakes
        Maps a sentence to the result that this mistake would give, or to a function that
        computes it, which is called only after a failure.
    tol
        Relative and absolute tolerance.
    """
    got = compare.settled(got)
    if compare.same(got, expected, tol):
        return
    detail = f"Got {compare.brief(got)}, expected {compare.brief(expected)}."
    for sentence, value in (mistakes or {}).items():
        if compare.same(got, value() if callable(value) else value, tol):
            raise Mistake(sentence, detail)
    raise Mistake(compare.symptom(got, expected), detail, named=False)


def that(condition: Any, sentence: str, detail: str = "") -> None:
    """Check a property. `sentence` says what is wrong; only `detail` may quote a value."""
    if not condition:
        raise Mistake(sentence, detail)


def note(value: Any) -> None:
    """Report plain data from a planted model. The case reads it in the answer's `.notes`.

    In grading, the model is a copy in another process, so a case cannot see what it stores.
    """
    noted.append(value)


@contextmanager
def raises(kind: type[Exception], sentence: str) -> Iterator[None]:
    """Check that the enclosed call refuses its input with an error of this kind."""
    try:
        yield
    except kind:
        return
    raise Mistake(sentence)


def by_hand(name: str, *library_names: str) -> None:
    """Check that the answer called `name` does not pass its job on to a library."""
    diagnose.refuse_borrowing(sys._getframe(1).f_globals[name], library_names)


def answered(choice: Any) -> None:
    """Check that a quiz answer is one letter, without saying whether it is the right one."""
    _letter(choice)


def choice(got: Any, right: str, **why_not: str) -> None:
    """Check a quiz answer. Each keyword explains why that option is wrong."""
    if (letter := _letter(got)) != right:
        raise Mistake(why_not[letter])


def cause(error: BaseException) -> str:
    """Say why a check failed, quoting neither its input nor the result."""
    if isinstance(error, Mistake):
        return error.sentence
    return f"The check stopped with {builtin_name(error)}."


def progress(unit: str) -> None:
    """Print where each exercise stands, and how to hand in."""
    now = session.current.get()
    now.unit = now.unit or unit
    # An older notebook may have other checks than those released with these helpers.
    cells = now.checks.cells if now.checks else []
    cells = cells if now.results.keys() <= set(cells) else list(now.results)
    if not now.results:
        print("No check has run yet. Choose Kernel > Restart Kernel and Run All Cells.")
        return
    for label, step in cells:
        print(f"{now.state(label, step):<16} {label}" + f" ({step})" * bool(step))
    print(
        "\nThis lists the checks as they last ran. Grading also tries inputs that you have not"
        "\nseen, and marks the quiz. No check sees your written answer: have you typed it?"
        "\n\nTo hand in: choose Kernel > Restart Kernel and Run All Cells, read this list again,"
        f"\nsave, and upload {unit}.ipynb itself (not a PDF or HTML copy)."
        "\nIf you fetched it from JupyterHub's assignment list, submit it there instead."
    )


def _letter(choice: Any) -> str:
    letter = choice.strip(" ().").lower() if isinstance(choice, str) else None
    if letter in ("?", ""):
        raise NotImplementedError("Put one letter between the quotes.")
    if letter not in OPTIONS:
        raise Mistake('Give one letter from a to d, in quotes: for example "a".')
    return str(letter)
