"""The warm server: import the libraries once, then fork a fresh process for each caller.

After the imports it splits in two. One half forks judges, and the other student processes. Neither
reads from its callers, so no process that they fork inherits a test or another's work.
"""

import ctypes
import gc
import os
import signal
import socket
import tempfile
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from multiprocessing.connection import Connection, Listener, wait
from pathlib import Path
from typing import TYPE_CHECKING

from mlfin.grade.sandbox import libraries, self_test
from mlfin.grade.sandbox.confine import Confinement

if TYPE_CHECKING:
    from mlfin.grade.sandbox.session import StudentShell

Serve = Callable[[Connection], None]
_PR_SET_PDEATHSIG = 1


def warm(serve_pool: Serve, students_at: str, judges_at: str, course_root: str, abi: str) -> None:
    """Serve until standard input closes. Each line of it names modules to import.

    Landlock's `abi` is 0 for no confinement. The first line printed says why confinement failed
    its test, or is empty. A second one follows when the server is warm.
    """
    students, judges = _listen(students_at), _listen(judges_at)
    confinement = Confinement(Path(course_root), int(abi), Path.cwd()) if int(abi) else None
    failure = self_test.failure(confinement, Path(course_root)) if confinement else ""
    print(failure, flush=True)
    if failure:
        return

    gc.disable()  # Imports leave little garbage, and looking for it takes a tenth of their time.
    libraries.import_common()
    requests = os.fdopen(0, "rb", buffering=0)
    # The first unit's modules come before the split, or each judge would import them again.
    libraries.preload(requests.readline().decode().split())
    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)

    def fork_judges() -> None:
        students.close()
        _silence(0, 1)
        # A judge makes many small objects and few cycles. Students' code keeps Python's default.
        gc.set_threshold(50_000)
        while True:
            _fork_for_caller(judges, serve_pool)

    _fork(fork_judges)
    judges.close()

    from mlfin.grade.sandbox.session import StudentShell

    session = StudentShell()
    session.warm_up()
    print("warm", flush=True)
    _silence(1)
    with requests:
        while True:
            gc.freeze()
            if requests.fileno() not in wait([students, requests.fileno()]):
                _fork_for_caller(students, partial(_serve_student, session, confinement))
            elif modules := requests.readline():
                libraries.preload(modules.decode().split())
            else:
                return


def cold(serve: Serve, address: str) -> None:
    """Where there is no fork: serve one caller, unconfined."""
    listener = Listener(address)
    print(flush=True)
    _silence(1)
    with listener.accept() as line, suppress(EOFError):
        serve(line)


def serve_student_from_cold(judge: Connection) -> None:
    from mlfin.grade.sandbox.session import StudentShell

    libraries.import_common()
    _serve_student(StudentShell(), None, judge)


def _serve_student(
    session: "StudentShell", confinement: Confinement | None, judge: Connection
) -> None:
    scratch = judge.recv_bytes().decode()
    os.chdir(scratch)
    os.environ["HOME"] = tempfile.tempdir = scratch
    if confinement:
        confinement.enter(Path(scratch))
    _silence(0, 1, 2)
    judge.send_bytes(str(os.getpid()).encode())
    session.serve(judge)


def _fork_for_caller(listener: socket.socket, serve: Serve) -> None:
    def answer() -> None:
        listener.close()
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        serve(line)

    caller, _ = listener.accept()
    with Connection(caller.detach()) as line:
        _fork(answer)


def _fork(work: Callable[[], None]) -> None:
    """Do `work` in a child, which is killed if this process ends."""
    parent = os.getpid()
    if os.fork() == 0:
        try:
            ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
            if os.getppid() == parent:
                with suppress(EOFError, ConnectionError):  # The caller has hung up.
                    work()
        except Exception:
            traceback.print_exc()
        finally:
            os._exit(0)


def _listen(address: str) -> socket.socket:
    """Not a `Listener`: closing that in a forked child would remove the address for everyone."""
    return socket.create_server(address, family=socket.AF_UNIX, backlog=256)


def _silence(*streams: int) -> None:
    nothing = os.open(os.devnull, os.O_RDWR)
    for stream in streams:
        os.dup2(nothing, stream)
    os.close(nothing)
