"""Run released notebooks with the reference answers in it."""

import ast
import os
import re
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from mlfin.model import names
from mlfin.model.errors import CourseError
from mlfin.model.exercise import CodeExercise
from mlfin.model.notebook import Role, role
from mlfin.model.unit import Unit

MARKER = re.compile(r"^[^\S\n]*### (?:BEGIN|END) SOLUTION.*\n?", re.M)
_WIDGET = "application/vnd.jupyter.widget-view+json"
#: Each kernel holds some hundreds of megabytes.
_MOST_KERNELS = 4
Made = TypeVar("Made")


def side_by_side(
    make: Callable[[Unit], Made], units: Sequence[Unit]
) -> Iterator[tuple[Unit, Made]]:
    """Each unit in order, with what is made from it. Their notebooks run on several cores."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_KERNELS)) as threads:
        yield from zip(units, threads.map(make, units))


def run_solved(notebook: nbformat.NotebookNode, unit: Unit, folder: Path) -> None:
    """Fill in the code exercises and run every cell. `folder` is in the unpacked ZIP."""
    solutions = {exercise.id: solution(exercise) for exercise in unit.coding}
    for cell in notebook.cells:
        cell.source = solutions.get(cell.id, cell.source)
    # Stored widget state would make a page fetch scripts from another host.
    client = NotebookClient(
        notebook,
        store_widget_state=False,
        record_timing=False,
        extra_arguments=["--log-level=ERROR"],
    )
    try:
        client.execute(cwd=str(folder), env=os.environ | {"OMP_NUM_THREADS": "1"})
    except CellExecutionError as error:
        raise CourseError(
            f"With the reference answers, {unit.name} stops with {error.ename}: {error.evalue}"
        ) from None
    for cell in notebook.cells:
        if cell.cell_type == "code":
            # A slider is dead without its kernel, and a warning quotes code and local paths.
            cell.outputs = [
                output
                for output in cell.outputs
                if _WIDGET not in output.get("data", {}) and output.get("name") != "stderr"
            ]


def solution(exercise: CodeExercise) -> str:
    """The reference without its markers, and without a flawed definition that it replaces."""
    source = MARKER.sub("", exercise.reference)
    lines = dict(enumerate(source.split("\n"), 1))
    definitions = [
        node
        for node in names.statements(source)
        if isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in exercise.names
    ]
    last = {node.name: node for node in definitions}
    for node in definitions:
        if node is not last[node.name]:
            first = min(part.lineno for part in [node, *node.decorator_list])
            for number in range(first, (node.end_lineno or first) + 1):
                del lines[number]
    return "\n".join(lines.values()).strip("\n")


def without_hand_in(cells: list[nbformat.NotebookNode]) -> list[nbformat.NotebookNode]:
    """The cells without the one that says how to hand in, and without its heading."""
    kept = [cell for cell in cells if not cell["source"].startswith("check.progress(")]
    closing, _, last_line = kept[-1]["source"].rstrip().rpartition("\n")
    if len(kept) > 1 and role(kept[-1]) is Role.TEXT and last_line.startswith("#"):
        kept[-1]["source"] = closing
    return kept
