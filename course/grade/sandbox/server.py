"""The warm server: import the libraries once, then fork a fresh process for each caller.

It reads nothing from its callers, so no process that it forks inherits another's work.
"""

import gc
import os
import signal
import sys
import tempfile
import traceback
from multiprocessing.connection import Connection, Listener, wait
from pathlib import Path


def main(address: str, course_root: str, mode: str) -> None:
    """Serve until standard input closes. `mode` is confined, forked or once."""
    listener = Listener(address, backlog=256)
    print("listening", flush=True)

    from course.grade.sandbox import libraries  # noqa: F401, I001 (it sets up the imports below)
    from course.grade.sandbox.confine import Confinement
    from course.grade.sandbox.session import Session

    session = Session()
    confinement = Confinement(Path(course_root)) if mode == "confined" else None

    def serve(judge: Connection) -> None:
        scratch = judge.recv_bytes().decode()
        os.chdir(scratch)
        os.environ["HOME"] = tempfile.tempdir = scratch
        if confinement:
            confinement.enter(Path(scratch))
        with Path(os.devnull).open("r+") as nothing:
            for stream in (0, 1, 2):
                os.dup2(nothing.fileno(), stream)
        judge.send_bytes(str(os.getpid()).encode())
        session.serve(judge)

    if mode == "once":
        serve(listener.accept())
        return
    session.warm_up()
    gc.freeze()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)
    door = listener._listener._socket  # type: ignore[attr-defined]
    while sys.stdin not in wait([door, sys.stdin]):  # type: ignore[list-item]
        with listener.accept() as judge:
            if os.fork() == 0:
                try:
                    door.close()
                    serve(judge)
                except Exception:
                    traceback.print_exc()  # Seen only if confinement fails: stderr closes after it.
                finally:
                    os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
