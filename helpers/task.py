"""What a check knows about one exercise, and how it calls the student's answer."""

import copy
import ctypes
import io
import sys
import threading
import time
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from helpers import compare, drawing, habits


class Mistake(AssertionError):
    """A failed check. The `sentence` never quotes a value; the `detail` may."""

    def __init__(self, sentence: str, detail: str = "", *, named: bool = True) -> None:
        super().__init__(f"{sentence} {detail}".strip())
        self.sentence, self.detail, self.named = sentence, detail, named


#: What planted objects have reported with `check.note` during the present call of an answer.
noted: list[Any] = []


class TooSlow(BaseException):
    """The answer has used up its time. `except Exception` in an endless loop cannot catch it."""


@dataclass
class Task:
    """One step of an exercise. The same code makes visible and hidden inputs, from other seeds."""

    label: str
    parameters: tuple[str, ...]
    seeds: tuple[int, ...]
    #: The answer cell as it is handed out, and the seconds of computing that an answer may take.
    stub: str
    seconds: float
    generators: Sequence[Callable[..., Iterator[tuple]]] = ()
    cases: Sequence[tuple[str, Callable[..., None]]] = ()
    without: Sequence[str] = ()
    tol: float = 1e-6
    keeps_arguments: bool = False
    #: The names of the result's parts, if it has several.
    parts: Sequence[str] = ()
    #: For each example: the right result, each listed mistake's, and some values on the way.
    expected: list[Any] = field(default_factory=list)
    mistakes: list[tuple[str, list[Any]]] = field(default_factory=list)
    on_the_way: list[dict[str, Any]] = field(default_factory=list)

    @property
    def draws(self) -> bool:
        return self.parameters[:1] == ("ax",)

    def agrees(self, got: Any, expected: Any) -> bool:
        return agrees(got, expected, self.tol, self.draws)

    @cached_property
    def examples(self) -> list[tuple[str, tuple]]:
        """Each example's clause and arguments."""
        return [
            (clause, tuple(arguments))
            for seed in self.seeds
            for generate in self.generators
            for clause, *arguments in generate(np.random.default_rng(seed))
        ]

    def only(self, numbers: list[int]) -> "Task":
        """The same task with these of its examples."""

        def some(values: list) -> list:
            return [values[n] for n in numbers]

        mistakes = [(sentence, some(results)) for sentence, results in self.mistakes]
        part = replace(self, expected=some(self.expected), mistakes=mistakes)
        part.examples = some(self.examples)
        return part


def agrees(got: Any, expected: Any, tol: float, draws: bool) -> bool:
    return not drawing.fault(got, expected) if draws else compare.same(got, expected, tol)


def call(answer: Any, arguments: tuple, draws: bool) -> Any:
    """An answer's result. The result of one that draws is the data in the axes that it is given."""
    return drawing.drawn(answer, arguments) if draws else compare.settled(answer(*arguments))


def attempts(answer: Any, calls: list[tuple], draws: bool, seconds: float) -> list[dict[str, Any]]:
    """Call an answer on a copy of each tuple of arguments, and say what happened, as plain data."""
    found: list[dict[str, Any]] = []
    with limited(seconds):
        for arguments in calls:
            given = copy.deepcopy(arguments)
            noted.clear()
            with quiet() as printed:
                try:
                    outcome = {"value": call(answer, given, draws)}
                except (Exception, SystemExit, TooSlow) as error:
                    outcome = habits.explained(error)
            changed = [n for n, old in enumerate(arguments) if compare.altered(old, given[n])]
            outcome |= {"changed": changed, "notes": noted[:], "printed": printed.getvalue()[:600]}
            found.append(outcome)
            if outcome.get("kind") == TooSlow.__name__:
                return found + found[-1:] * (len(calls) - len(found))
    return found


@contextmanager
def quiet() -> Iterator[io.StringIO]:
    with warnings.catch_warnings(action="ignore"), redirect_stdout(io.StringIO()) as printed:
        yield printed


@contextmanager
def limited(seconds: float) -> Iterator[None]:
    """Raise TooSlow in this thread after that much computing. A busy machine is not charged."""
    done, thread = threading.Event(), ctypes.c_ulong(threading.get_ident())
    clock, processor = time.monotonic(), time.process_time()

    def watch() -> None:
        while not done.wait(0.05):
            if min(time.monotonic() - clock, time.process_time() - processor) > seconds:
                # Signals would not do: Windows has no alarm.
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(TooSlow))
                done.wait(1)

    # TooSlow may land in a finaliser, where Python would print it and go on.
    report = sys.unraisablehook
    sys.unraisablehook = lambda lost: None if lost.exc_type is TooSlow else report(lost)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
        sys.unraisablehook = report
