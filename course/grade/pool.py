"""Grade many submissions at once: one judge for each core, and one warm server for them all."""

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from pathlib import Path
from typing import TypeVar

import psutil

from course.grade.sandbox import confine
from course.grade.sandbox.launcher import Launcher, launcher
from course.model.errors import CourseError
from course.model.result import Result
from course.model.submitted import Files
from course.model.unit import Unit

Key = TypeVar("Key")


class Grader:
    """A pool that starts on first use, so that a run with nothing to grade costs nothing.

    Student code is confined wherever that is possible. Elsewhere it runs only if `trusted`.
    """

    def __init__(
        self, root: Path, *, trusted: bool = False, jobs: int | None = None, fork: bool = True
    ) -> None:
        self._root, self._jobs = root, jobs or _cores()
        self._fork = fork and sys.platform == "linux"
        self._obstacle = confine.unavailable() if fork else "it cannot fork"
        if self._obstacle and not trusted:
            raise CourseError(
                f"This machine cannot confine students' code: {self._obstacle}. Grade on Linux 6.2"
                " or later, in WSL 2 or in a Linux container. For work that you trust with your"
                " files, such as your own, run `mlfin grade --trusted`."
            )
        self._open = ExitStack()
        self._running: tuple[ProcessPoolExecutor, Launcher] | None = None

    def __enter__(self) -> "Grader":
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._open.close()

    def warm_up(self) -> None:
        """Start loading the libraries in the background, because there will probably be work."""
        if not self._running:
            self._start()

    def grade(self, jobs: Iterable[tuple[Key, Unit, Files]]) -> Iterator[tuple[Key, Result]]:
        """Yield each job's key and result as it ends, holding only a few jobs in memory."""
        pending: dict[Future[Result], Key] = {}

        def finished() -> Iterator[tuple[Key, Result]]:
            for future in wait(pending, return_when=FIRST_COMPLETED).done:
                yield pending.pop(future), future.result()

        try:
            for key, unit, files in jobs:
                pool, students = self._running or self._start()
                pending[pool.submit(_grade, unit, files, students)] = key
                if len(pending) >= 3 * self._jobs:
                    yield from finished()
            while pending:
                yield from finished()
        except BrokenProcessPool:
            raise CourseError("A grading process was killed. Run again to finish.") from None

    def _start(self) -> tuple[ProcessPoolExecutor, Launcher]:
        context = multiprocessing.get_context("forkserver" if self._fork else "spawn")
        context.set_forkserver_preload(
            ["course.grade.sandbox.libraries", "course.grade.submission"]
        )
        pool = ProcessPoolExecutor(self._jobs, context, initializer=_start_judge)
        self._open.callback(pool.shutdown, cancel_futures=True)
        # Closed before the pool, so that no judge is left waiting for a slow submission.
        students = launcher(self._root, confined=not self._obstacle, fork=self._fork)
        self._running = pool, self._open.enter_context(students)
        return self._running


def _cores() -> int:
    process = psutil.Process()
    return len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count() or 1


def _start_judge() -> None:
    from course.grade.sandbox import libraries  # noqa: F401

    def follow_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def _grade(unit: Unit, files: Files, students: Launcher) -> Result:
    # Imported here, so that the process that only keeps the gradebook never loads the libraries.
    from course.grade.submission import grade_files

    return grade_files(unit, files, students)
