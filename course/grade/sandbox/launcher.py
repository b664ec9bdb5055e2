"""Start the warm server, and get student processes from it."""

import os
import shutil
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from multiprocessing.connection import Client, Connection
from pathlib import Path

import course
from course.model.errors import CourseError

# All of the instructor's environment that Python and its libraries need in order to start.
_PASSED_ON = ("LD_LIBRARY_PATH", "OPENBLAS_CORETYPE", "SYSTEMROOT", "USERPROFILE")


@dataclass(frozen=True)
class Launcher:
    """Where student processes come from. With no `address`, each is started from cold."""

    course_root: Path
    folder: Path
    address: str | None

    @contextmanager
    def connect(self) -> Iterator[tuple[Connection, Path]]:
        """A line to a new student process, and its scratch folder."""
        with _scratch(self.folder) as scratch:
            if self.address:
                with Client(self.address) as line:
                    yield line, scratch
            else:
                with (
                    _server(self.course_root, self.folder, "once") as address,
                    Client(address) as line,
                ):
                    yield line, scratch


@contextmanager
def launcher(course_root: Path, *, confined: bool, fork: bool) -> Iterator[Launcher]:
    """Keep a warm server running, where the system can fork one."""
    with _scratch(None) as folder:
        if confined or fork:
            with _server(course_root, folder, "confined" if confined else "forked") as address:
                yield Launcher(course_root, folder, address)
        else:
            yield Launcher(course_root, folder, None)


@contextmanager
def _server(course_root: Path, folder: Path, mode: str) -> Iterator[str]:
    name = uuid.uuid4().hex[:12]
    address = rf"\\.\pipe\mlfin-{name}" if sys.platform == "win32" else str(folder / name)
    environment = {key: os.environ[key] for key in _PASSED_ON if key in os.environ}
    environment |= {"PYTHONPATH": str(Path(course.__file__).parents[1]), "PYTHONHASHSEED": "0"}
    environment["TMPDIR"] = str(folder)
    with subprocess.Popen(
        [sys.executable, "-m", "course.grade.sandbox.server", address, str(course_root), mode],
        cwd=folder,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        start_new_session=True,
    ) as server:
        try:
            if not (server.stdout and server.stdout.readline()):
                raise CourseError("The process that runs students' code did not start.")
            yield address
        finally:
            server.kill()


@contextmanager
def _scratch(parent: Path | None) -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp(prefix="mlfin-", dir=parent))
    try:
        yield folder
    finally:
        # A submission can nest folders more deeply than Python can recurse.
        with suppress(RecursionError):
            shutil.rmtree(folder, ignore_errors=True)
