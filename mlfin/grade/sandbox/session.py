"""Answer the judge's requests: run statements, read a name, call an object."""

import asyncio
import base64
import inspect
import io
import json
import linecache
import marshal
import os
import pickle
import sys
import warnings
from collections.abc import Callable
from contextlib import nullcontext
from multiprocessing.connection import Connection
from typing import Any

import cloudpickle  # noqa: F401 (the judge's arguments need it, and imports cost time)
import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.core.displaypub import DisplayPublisher
from IPython.core.interactiveshell import InteractiveShell
from IPython.display import display
from matplotlib.rcsetup import validate_backend
from traitlets.config import Config

from mlfin.grade.sandbox import wire
from mlfin.grade.sandbox.kernel import Kernel
from mlfin.model import limits
from nbcheck import session
from nbcheck.errors import Error
from nbcheck.figures.drawing import drawn
from nbcheck.randomness import repeatable

#: Opens a request to run statements. Every other request is a pickle.
RUN = b"run"

#: The objects that the judge has handles for, by their ids.
_held: dict[int, Any] = {}
_outputs: list[list[str]] = []


def held(number: int) -> Any:
    """The object behind one of the judge's handles."""
    return _held[number]


def _hold(value: Any) -> int:
    _held[id(value)] = value
    return id(value)


def _show(kind: str, content: str) -> None:
    if kind == "text" and _outputs and _outputs[-1][0] == "text":
        if len(_outputs[-1][1]) <= limits.OUTPUT_TEXT:
            _outputs[-1][1] += content[: limits.OUTPUT_TEXT + 1]
    elif len(_outputs) < 3 * limits.OUTPUT_PICTURES:
        _outputs.append([kind, content[: limits.OUTPUT_TEXT + 1] if kind == "text" else content])


def _reply(action: Callable[..., Any], *arguments: Any, quietly: bool = True) -> bytes:
    def packed(**reply: Any) -> bytes:
        return json.dumps(reply | {"shown": bool(_outputs or plt.get_fignums())}).encode()

    try:
        with warnings.catch_warnings(action="ignore") if quietly else nullcontext():
            return packed(value=wire.encode(action(*arguments), _hold))
    except MemoryError:
        # Whatever filled the memory may still hold it. The judge will start afresh.
        os._exit(1)
    except BaseException as error:
        return packed(error=wire.encode(Error.of(error), _hold))


class _Stream(io.TextIOBase):
    encoding = "utf-8"

    def write(self, text: str) -> int:
        _show("text", text)
        return len(text)


class _Publisher(DisplayPublisher):
    def publish(self, data: dict[str, Any], *args: Any, **options: Any) -> None:
        if png := data.get("image/png"):
            _show("png", png if isinstance(png, str) else base64.b64encode(png).decode())
        else:
            _show("text", f"{data.get('text/plain', '')}\n")


class _Shell(InteractiveShell):
    def system(self, command: str) -> None:
        print(f"Not run while grading: !{command}")

    def ask_exit(self) -> None:
        raise SystemExit

    def enable_gui(self, gui: str | None = None) -> None:
        """There is no window to draw in."""

    def enable_matplotlib(self, gui: str | None = None) -> tuple[None, str]:
        return None, "agg"


class StudentShell:
    """An IPython shell that does one thing for each request."""

    def __init__(self) -> None:
        self._kernel: Kernel | None = None
        settings = Config({"HistoryManager": {"enabled": False}})
        self.shell = _Shell.instance(
            config=settings,
            display_pub_class=_Publisher,
            ipython_dir=os.getcwd(),  # noqa: PTH109
        )

    def warm_up(self) -> None:
        """Do what libraries put off until first use, so that no submission pays for it."""
        from sklearn.linear_model import LogisticRegression
        from sklearn.model_selection import cross_val_score

        table = pd.DataFrame(np.eye(4))
        cross_val_score(LogisticRegression(), table, [0, 1, 0, 1], cv=2, scoring="roc_auc")
        table.plot()
        drawn(lambda ax: table.plot.scatter(0, 1, ax=ax, label="dots"), ())
        # This reads the entry points of every package, which a plain assignment would wait for.
        validate_backend("inline")
        self.outputs()

    def serve(self, judge: Connection) -> None:
        """Reply to requests until the judge hangs up."""
        sys.stdout = sys.stderr = _Stream()
        # The judge runs the checks. Here they do nothing, and no lesson cell waits for one.
        session.current.get().checks = None
        # A notebook can import a module that it wrote itself.
        sys.path.append(scratch := os.getcwd())  # noqa: PTH109
        # The same notebook earns the same score on every run, even if it forgot a seed.
        with repeatable():
            while True:
                request = judge.recv_bytes()
                sys.path_importer_cache.pop(scratch, None)
                self._answer(request, judge)

    def _answer(self, request: bytes, judge: Connection) -> None:
        if request.startswith(RUN):
            # One reply a statement, so that the judge knows which of them hangs.
            for statement in marshal.loads(request.removeprefix(RUN)):
                judge.send_bytes(_reply(self.run, *statement))
        else:
            # In a plain assignment warnings count, and Python must recall which it has shown.
            judge.send_bytes(_reply(self._act, request, quietly=not self._kernel))

    def _act(self, request: bytes) -> Any:
        action, *arguments = pickle.loads(request)
        return getattr(self, action)(*arguments)

    def run(self, cell: str, bytecode: bytes) -> None:
        """Run one top-level statement of a cell, and show its value if it has one."""
        code = marshal.loads(bytecode)
        # As in a kernel, `inspect` and tracebacks can find a function's source. The checks read it.
        name = code.co_filename
        linecache.cache[name] = len(cell), None, cell.splitlines(keepends=True), name
        value = eval(code, self.shell.user_ns)
        if code.co_flags & inspect.CO_COROUTINE:
            value = asyncio.run(value)
        if value is not None:
            self.shell.user_ns["_"] = value
            display(value)

    def become_kernel(self) -> None:
        self._kernel = Kernel(self.shell, lambda text: _show("text", text))

    def run_cell(self, source: str) -> dict[str, Any]:
        """Run a whole cell of a plain assignment."""
        assert self._kernel
        return self._kernel.run_cell(source)

    def read(self, name: str) -> Any:
        if name not in self.shell.user_ns:
            raise NotImplementedError(name)
        return self.shell.user_ns[name]

    def call(self, function: Callable[..., Any], arguments: tuple, keywords: dict) -> Any:
        return function(*arguments, **keywords)

    def outputs(self, draw: bool = True) -> list[list[str]]:
        """Hand over what has been printed and drawn since the last time."""
        try:
            for number in plt.get_fignums()[: limits.OUTPUT_PICTURES] if draw else []:
                png = io.BytesIO()
                plt.figure(number).savefig(png, format="png", dpi=80)
                _show("png", base64.b64encode(png.getvalue()).decode())
            return _outputs.copy()
        finally:
            plt.close("all")
            _outputs.clear()
