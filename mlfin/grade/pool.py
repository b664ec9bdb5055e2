"""Grade many submissions at once: one judge for each core, and one warm server for them all."""

import os
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TypeVar

import psutil

from mlfin.grade.project import take_in
from mlfin.grade.sandbox import availability, launcher, libraries
from mlfin.model.errors import CourseError
from mlfin.model.result import Result
from mlfin.model.submitted import Files, Snippets
from mlfin.model.unit import Unit
from mlfin.model.unit_kind import UnitKind

Key = TypeVar("Key")
Work = Files | Snippets

_DIED_TWICE = Result(
    problem="one of the grader's own processes was killed, twice. The machine may be short of"
    " memory: try again with `--jobs 1`",
    final=False,
)


class Grader:
    """A pool that starts on first use, so that a run with nothing to grade costs nothing.

    Student code is confined wherever that is possible. Elsewhere it runs only if `trusted`.
    """

    def __init__(
        self, root: Path, *, trusted: bool = False, jobs: int | None = None, fork: bool = True
    ) -> None:
        self._root, self._trusted, self._jobs = root.resolve(), trusted, jobs or cores()
        self._fork = fork and sys.platform == "linux"
        self._judges: _Judges | None = None
        if obstacle := availability.unavailable() if fork else "it cannot fork":
            self._do_without_confinement(obstacle)
        else:
            self._landlock_abi = availability.landlock_abi()

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if self._judges:
            self._judges.close()
            self._judges = None

    def warm_up(self) -> None:
        """Test confinement, and start loading the libraries in the background."""
        self._started()

    def grade(self, jobs: Iterable[tuple[Key, Unit, Work]]) -> Iterator[tuple[Key, Result]]:
        """Yield each job's key and result as it ends, holding only a few jobs in memory."""
        pending: dict[Future[Result | None], tuple[Key, Unit, Work]] = {}

        def finished() -> Iterator[tuple[Key, Result]]:
            done = wait(pending, return_when=FIRST_COMPLETED).done
            if not all(future.result() for future in done):
                self.close()  # This also ends any student process that has lost its watchdog.
                done = set(pending)
            for future in done:
                key, unit, files = pending.pop(future)
                yield key, (not future.cancelled() and future.result()) or self._again(unit, files)

        for key, unit, files in jobs:
            if unit.kind is UnitKind.PROJECT and not isinstance(files, Snippets):
                yield key, take_in(unit, files)
                continue
            pending[self._submit(unit, files)] = key, unit, files
            if len(pending) >= 3 * self._jobs:
                yield from finished()
        while pending:
            yield from finished()

    def _again(self, unit: Unit, files: Work) -> Result:
        """Grade a lost job alone, so that if it kills its judge it takes no other job with it."""
        if result := self._submit(unit, files).result():
            return result
        self.close()
        return _DIED_TWICE

    def _submit(self, unit: Unit, files: Work) -> Future[Result | None]:
        for _ in range(2):
            with suppress(launcher.ProcessDied):
                return self._started().submit(unit, files)
            self.close()
        raise CourseError(
            "The process that runs students' code ended twice while it was starting. If no error"
            " is shown above, the machine may be short of memory. No score was changed by this."
        )

    def _started(self) -> "_Judges":
        while not self._judges:
            try:
                self._judges = _Judges(self._root, self._jobs, self._fork, self._landlock_abi)
            except _SelfTestFailed as failure:
                self._do_without_confinement(str(failure))
        return self._judges

    def _do_without_confinement(self, obstacle: str) -> None:
        if not self._trusted:
            raise CourseError(
                f"This machine cannot confine students' code: {obstacle}. For work that you trust"
                " with your files, such as your own, run `mlfin grade --trusted`."
            )
        self._landlock_abi = 0


class _SelfTestFailed(Exception):
    pass


class _Judges:
    """A warm server, the judges forked from it, and a thread here that feeds each judge."""

    def __init__(self, root: Path, count: int, fork: bool, landlock_abi: int) -> None:
        self._units: list[Unit] = []
        self._own = threading.local()
        self._server = self._address = students = None
        with ExitStack() as stack:
            folder = stack.enter_context(launcher.scratch_folder(None))
            self._lines = stack.enter_context(ExitStack())
            self._threads = ThreadPoolExecutor(count)
            stack.callback(self._threads.shutdown, cancel_futures=True)
            if fork:
                students, self._address = launcher.new_address(folder), launcher.new_address(folder)
                self._server = launcher.Server(
                    folder, launcher.Job.WARM_SERVER, students, self._address, root, landlock_abi
                )
                # Closed first, so that no thread is left waiting for a slow submission.
                stack.enter_context(closing(self._server))
                # If it has died already, `submit` finds that out.
                with suppress(launcher.ProcessDied):
                    if failure := self._server.report():
                        raise _SelfTestFailed(failure)
            self._students = launcher.Launcher(root, folder, students)
            self.close = stack.pop_all().close

    def submit(self, unit: Unit, files: Work) -> Future[Result | None]:
        """The result to come, which is None if one of our own processes dies first."""
        if unit not in self._units:
            # The audit sends dozens of parts of one unit, and they all need the same modules.
            if self._server and all(known.name != unit.name for known in self._units):
                with suppress(BrokenPipeError):
                    self._server.preload(libraries.imported_by(unit))
                if not self._units:
                    self._server.report()
            self._units.append(unit)
        return self._threads.submit(self._grade, self._units.index(unit), files)

    def _grade(self, number: int, files: Work) -> Result | None:
        own = self._own
        try:
            if not hasattr(own, "line"):
                judge = launcher.connect(self._address, self._students.folder, launcher.Job.JUDGE)
                own.line, own.known = self._lines.enter_context(judge), set()
                own.line.send(self._students)
            own.line.send((number, None if number in own.known else self._units[number], files))
            own.known.add(number)
            result = own.line.recv()
        except (EOFError, OSError):
            return None
        # Student processes die with the server, and their judge would blame the student.
        return result if not self._server or self._server.alive() else None


def cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1
