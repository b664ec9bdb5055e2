"""The judge's side of the line to a student process. Nothing that comes back is trusted."""

import builtins
import json
import operator
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from typing import Any

import cloudpickle

from course.grade.sandbox import wire
from course.grade.sandbox.launcher import Launcher
from course.grade.sandbox.session import held
from course.grade.sandbox.watchdog import Watchdog
from course.model import limits

_ERRORS = {
    name: kind
    for name, kind in vars(builtins).items()
    if isinstance(kind, type) and issubclass(kind, Exception) and kind is not ExceptionGroup
}


class Stopped(BaseException):
    """The student process hung or died. No test can catch this by accident."""


class OutOfTime(BaseException):
    """The notebook has used up the time for all of its cells."""


class Student:
    """A student process that is started again, without the offending step, after each stop."""

    def __init__(self, launcher: Launcher, seconds: float) -> None:
        self._launcher, self._seconds = launcher, seconds
        self._open = ExitStack()
        self._watchdog: Watchdog | None = None
        self._finished: list[tuple[str, int]] = []
        self._used = 0.0

    def close(self) -> None:
        if self._watchdog:
            self._watchdog.kill()
            self._used += self._watchdog.used
            self._watchdog = None
        self._open.close()

    def prepare(self) -> None:
        """Have a live process that has run every finished statement, with a fresh allowance."""
        while True:
            used = self._used + (self._watchdog.used if self._watchdog else 0)
            if used > self._seconds * limits.CELLS_PER_NOTEBOOK:
                raise OutOfTime(f"{self._seconds * limits.CELLS_PER_NOTEBOOK:g} seconds")
            if self._watchdog:
                self._watchdog.renew()
                return
            self._restart()

    def run(self, source: str, position: int) -> str:
        """Run one statement of a cell. Return its error, if any: the next one still runs."""
        self.prepare()
        problem = ""
        try:
            self.ask("run", source, position)
        except Exception as error:
            problem = f"{type(error).__name__}: {error.args[0]}"
        self._finished.append((source, position))
        return problem

    def ask(self, *request: Any) -> Any:
        """Send a request. Return the reply's value, or raise the built-in error that it names."""
        if not (watchdog := self._watchdog):
            raise Stopped("stopped")
        message = cloudpickle.dumps(request)
        try:
            watchdog.awaited = True
            self._line.send_bytes(message)
            raw = self._line.recv_bytes(limits.REPLY)
            watchdog.awaited = False
            reply = json.loads(raw)
            if "value" in reply:
                return wire.decode(reply["value"], lambda number: Handle(self, number))
            kind = _ERRORS.get(reply["error"], RuntimeError)
            error = kind.__new__(kind)
            error.args = (str(reply["message"]),)
        except Exception:
            self.close()
            reason = "ended its own process, ran out of memory or returned something too large"
            raise Stopped(watchdog.reason or reason) from None
        raise error

    def _restart(self) -> None:
        self._line, scratch = self._open.enter_context(self._launcher.connect())
        self._line.send_bytes(str(scratch).encode())
        self._watchdog = Watchdog(int(self._line.recv_bytes()), scratch, self._seconds)
        for number, step in enumerate(self._finished):
            self._watchdog.renew()
            try:
                with suppress(Exception):
                    self.ask("run", *step)
            except Stopped:
                del self._finished[number]
                return
        with suppress(Exception, Stopped):
            self.ask("outputs", False)


class Handle:
    """Stands in for an object in the student process, with its calls and public attributes."""

    def __init__(self, student: Student, number: int) -> None:
        self._student, self._number = student, number

    def __reduce__(self) -> tuple[Any, ...]:
        return held, (self._number,)

    def __call__(self, /, *arguments: Any, **keywords: Any) -> Any:
        return self._student.ask("call", self, arguments, keywords)

    def _beside(self, probe: Callable[..., Any], *arguments: Any) -> Any:
        """Call `probe(the object, *arguments)` in the student process. `helpers` uses this."""
        return self._student.ask("call", probe, (self, *arguments), {})

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return self._student.ask("call", getattr, (self, name), {})

    def __getitem__(self, key: Any) -> Any:
        return self._student.ask("call", operator.getitem, (self, key), {})

    def __iter__(self) -> Iterator[Any]:
        return iter(self._student.ask("call", list, (self,), {}))
