"""The checks under each exercise. They say "not attempted", or name the likely mistake."""

import sys
import traceback
import warnings
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

import numpy as np
import pandas as pd

from helpers import compare, source

OPTIONS = ("a", "b", "c", "d")
NOT_ATTEMPTED = "Not attempted."


class Mistake(AssertionError):
    """A failed check. The `sentence` never quotes a value; the `detail` may."""

    def __init__(self, sentence: str, detail: str = "", *, named: bool = True) -> None:
        super().__init__(f"{sentence} {detail}".strip())
        self.sentence, self.detail, self.named = sentence, detail, named


#: What each check found when it last ran, by exercise and part. None is a pass.
results: dict[tuple[str, str], Exception | None] = {}


@contextmanager
def exercise(label: str, part: str = "") -> Iterator[None]:
    """Run a visible check and print one verdict, without stopping Run All."""
    title = f"{label} ({part})" if part else label
    results[label, part] = None
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        results[label, part] = error
        # nbgrader reads any text on stderr as a failed test.
        print(_verdict(title, error), file=sys.stderr)
    else:
        print(f"✓ {title}: {'answer noted' if label.startswith('Question') else 'passed'}.")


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
    detail = f"Got {_brief(got)}, expected {_brief(expected)}."
    for sentence, value in (mistakes or {}).items():
        if compare.same(got, value() if callable(value) else value, tol):
            raise Mistake(sentence, detail)
    raise Mistake(_symptom(got, expected), detail, named=False)


def that(condition: Any, sentence: str) -> None:
    """Check a property of a result; `sentence` says what is wrong when it does not hold."""
    if not condition:
        raise Mistake(sentence)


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
    answer = sys._getframe(1).f_globals[name]
    if used := sorted(source.beside(answer, source.borrowed) & set(library_names)):
        raise Mistake(f"Write this one yourself: an answer that uses {used[0]} earns no points.")


def answered(choice: Any) -> None:
    """Check that a quiz answer is one letter, without saying whether it is the right one."""
    _letter(choice)


def choice(got: Any, right: str, **why_not: str) -> None:
    """Check a quiz answer. Each keyword explains why that option is wrong."""
    if (letter := _letter(got)) != right:
        raise Mistake(why_not[letter])


def cause(error: Exception) -> str:
    """Say why a check failed, quoting neither its input nor the result."""
    if isinstance(error, Mistake):
        return error.sentence
    if isinstance(error, NotImplementedError):
        return NOT_ATTEMPTED
    return f"The check stopped with {builtin_name(error)}."


def builtin_name(error: BaseException) -> str:
    """The nearest of Python's own error types. Any other type's name could carry data."""
    return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins").__name__


def progress(unit: str) -> None:
    """Print where each exercise stands, and how to hand in."""
    if not results:
        print("No check has run yet. Choose Kernel > Restart Kernel and Run All Cells.")
        return
    for label in dict.fromkeys(label for label, _ in results):
        errors = [error for key, error in results.items() if key[0] == label]
        if not any(errors):
            state = "✓ answered" if label.startswith("Question") else "✓ passes"
        elif all(isinstance(error, NotImplementedError) for error in errors):
            state = "○ not attempted"
        else:
            state = "✗ fails"
        print(f"{label:<12} {state}")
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


def _symptom(got: Any, expected: Any) -> str:
    if got is None:
        return "Your function returned nothing: end it with `return` (printing is not returning)."
    if isinstance(expected, Mapping):
        fits = isinstance(got, Mapping | pd.Series) and set(got.keys()) == set(expected)
        return "" if fits else "The result should be a dict, with the keys that the task names."
    if isinstance(expected, tuple):
        has_parts = isinstance(got, list | tuple) or bool(compare.shape(got))
        fits = has_parts and len(got) == len(expected)
        return "" if fits else "The result does not have the parts that the task asks for."
    if compare.shape(got) is None:
        return "The result is not the kind of value that the task asks for."
    if compare.shape(got) != compare.shape(expected):
        if compare.shape(expected) == ():
            return "The result should be a single value, not several."
        return "The result has the wrong shape or length."
    if compare.has_nan(got) and not compare.has_nan(expected):
        return "The result contains NaN: look for 0/0, 0 × infinity or a missing value."
    return ""


def _brief(value: Any) -> str:
    if isinstance(value, float | np.floating):
        return f"{value:.8g}"
    with np.printoptions(precision=6, threshold=12, suppress=True, legacy="1.25"):
        text = repr(value) if isinstance(value, str) else str(value)
    text = text if len(text) <= 400 else f"{text[:400]}…"
    return f"\n{text}\n" if "\n" in text else text


def _verdict(title: str, error: Exception) -> str:
    if isinstance(error, NotImplementedError):
        advice = str(error) or "Replace `raise NotImplementedError()` with your code."
        return f"○ {title}: not attempted. {advice}"
    if isinstance(error, Mistake):
        return "\n  ".join(filter(None, [f"✗ {title}: not yet. {error.sentence}", error.detail]))
    verdict = f"✗ {title}: not yet. {type(error).__name__}: {str(error)[:400]}"
    own = [
        step
        for step in traceback.walk_tb(error.__traceback__)
        if step[0].f_globals.get("__name__") == "__main__"
        and step[0].f_locals is not step[0].f_globals
    ]
    if own:
        frame = traceback.StackSummary.extract(iter(own[-1:]))[0]
        return f"{verdict}\n  In {frame.name}, line {frame.lineno}:  {frame.line}"
    if isinstance(error, NameError) and title.startswith("Question"):
        return f'{verdict}\n  Put your letter in quotes, such as "a", and run its cell first.'
    if isinstance(error, NameError):
        return f"{verdict}\n  Run the set-up cell and your answer's cell first, and keep its name."
    return f"{verdict}\n  Compare your function's arguments, and what it returns, with the task."
