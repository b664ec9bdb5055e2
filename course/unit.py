"""A unit as plain data: its master and student notebooks, and the exercises in them."""

import json
import re
from dataclasses import dataclass
from typing import Any

from helpers import names

Cell = dict[str, Any]
Notebook = dict[str, Any]

_HIDDEN = re.compile(r"^### BEGIN HIDDEN TESTS\n(.*?)^### END HIDDEN TESTS$", re.M | re.S)
_HEADING = re.compile(r"^#+ +(.+?)(?: \([\d.]+ points?\))? *$", re.M)


@dataclass(frozen=True)
class Test:
    """One test cell. It earns all of its points or none."""

    id: str
    points: float
    visible: str
    hidden: str


@dataclass(frozen=True)
class Exercise:
    """A task and its answer cell. A written answer has points of its own, and no tests."""

    id: str
    title: str
    task: str
    reference: str
    stub: str
    tests: tuple[Test, ...]
    written_points: float | None

    @property
    def written(self) -> bool:
        return self.written_points is not None

    @property
    def quiz(self) -> bool:
        return any("check.choice(" in test.hidden for test in self.tests)

    @property
    def names(self) -> list[str]:
        """What the answer cell must define."""
        nodes = () if self.written else names.statements(self.stub)
        return sorted({name for node in nodes for name in names.defines(node)})

    @property
    def points(self) -> dict[str, float]:
        """The most that each of its graded cells can earn."""
        if self.written_points is not None:
            return {self.id: self.written_points}
        return {test.id: test.points for test in self.tests}


@dataclass(frozen=True)
class Unit:
    """One notebook of the course. `master` and `released` have the same cells, in order."""

    name: str
    master: Notebook
    released: Notebook
    exercises: tuple[Exercise, ...]

    @property
    def title(self) -> str:
        found = _HEADING.search(self.master["cells"][0]["source"])
        return found[1] if found else self.name

    @property
    def setup(self) -> str:
        return "\n".join(cell["source"] for cell in self.master["cells"] if role(cell) == "setup")

    @property
    def points(self) -> dict[str, float]:
        """The most that each graded cell can earn."""
        return {cell: most for item in self.exercises for cell, most in item.points.items()}

    @property
    def seconds(self) -> float | None:
        """The unit's own time limit per cell, if its students train large models."""
        return self.master["metadata"].get("mlfin", {}).get("seconds")


def role(cell: Cell) -> str:
    """One of text, lesson, setup, solution, test and written."""
    flags = cell["metadata"].get("nbgrader", {})
    if flags.get("solution"):
        return "written" if flags.get("grade") else "solution"
    if cell["cell_type"] != "code":
        return "text"
    return "test" if flags.get("grade") else "setup" if flags.get("locked") else "lesson"


def find_exercises(master: Notebook, released: Notebook) -> tuple[Exercise, ...]:
    """Group each answer cell with the task above it and the test cells below it."""
    groups: list[tuple[str, Cell, str, list[Test]]] = []
    task = ""
    for cell, public in zip(master["cells"], released["cells"], strict=True):
        if role(cell) == "text":
            task = cell["source"]
        elif role(cell) in ("solution", "written"):
            groups.append((task, cell, public["source"], []))
            task = ""
        elif role(cell) == "test":
            hidden = "".join(_HIDDEN.findall(cell["source"]))
            points = cell["metadata"]["nbgrader"]["points"]
            groups[-1][3].append(Test(cell["id"], points, public["source"], hidden))
    return tuple(
        Exercise(
            id=cell["id"],
            title=(_HEADING.findall(task) or [cell["id"]])[-1].replace("$", "").replace("`", ""),
            task=task,
            reference=cell["source"],
            stub=stub,
            tests=tuple(tests),
            written_points=cell["metadata"]["nbgrader"]["points"]
            if role(cell) == "written"
            else None,
        )
        for task, cell, stub, tests in groups
    )


def new_cell(kind: str, source: str, cell_id: str) -> Cell:
    """A code or Markdown cell with no metadata."""
    cell: Cell = {"cell_type": kind, "id": cell_id, "metadata": {}, "source": source}
    return {**cell, "outputs": [], "execution_count": None} if kind == "code" else cell


def to_bytes(notebook: Notebook) -> bytes:
    """A notebook as a compact file."""
    return json.dumps(notebook).encode()
