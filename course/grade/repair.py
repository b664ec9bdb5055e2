"""Lay a student's cells onto the released notebook, and say what that took."""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from course.grade import code
from course.grade.matching import Match, is_blank, is_this_unit, match, plain, rejoin
from course.grade.outputs import Output
from course.grade.reading import Handed, Unreadable
from course.unit import Cell, Unit, role
from helpers import names

_FENCE = re.compile(r"^\s*```\w*\s*$", re.M)


@dataclass
class Laid:
    """A cell of the repaired notebook. `own` cells hold something that the student wrote.

    Besides a released cell's role, it may be `added` code or an added `remark`.
    """

    role: str
    source: str
    id: str = ""
    own: bool = False
    outputs: list[Output] = field(default_factory=list)


@dataclass(frozen=True)
class Repaired:
    cells: list[Laid]
    notes: list[str]

    def attempted(self) -> set[str]:
        """The names that the student's code binds, and the ids of their written answers."""
        own = [cell for cell in self.cells if cell.own]
        sources = [cell.source for cell in own if cell.role in ("solution", "added")]
        written = {cell.id for cell in own if cell.role == "written"}
        return written.union(*map(code.defined, sources))


def repair(unit: Unit, handed: list[Handed]) -> Repaired:
    """Keep the release's order and locked cells, the student's answers, and all that they added."""
    revived, notes = _revive(unit, handed)
    joined = rejoin(revived)
    found = match(unit, joined)
    if not is_this_unit(unit, found, handed):
        raise Unreadable(f"it is not the {unit.name} notebook")
    marked = [cell.grade_id for cell in handed if cell.grade_id]
    if len(marked) > len(set(marked)) or len(joined) < len(handed):
        notes.append("Cells were copied or split. Split functions were joined, and copies kept.")

    released = unit.released["cells"]
    cells = [_added(cell) for cell in found.added[""]]
    foreign = [_added(cell) for cell in found.foreign]
    for before, cell in zip([released[0], *released], released):
        key, kind, theirs = cell["id"], role(cell), found.cells.get(cell["id"])
        laid = Laid(kind, cell["source"], key, outputs=theirs.outputs if theirs else [])
        below = [_added(extra) for extra in found.added[key]]
        if kind == "written":
            task = found.cells.get(before["id"])
            tail = task.source.partition(before["source"])[2] if task else ""
            notes += _gather_writing(laid, theirs, tail, cells, below)
        elif theirs and theirs.kind == "code" and plain(theirs.source) != plain(cell["source"]):
            if kind in ("solution", "lesson"):
                laid.source, laid.own = theirs.source, True
            else:
                notes.append(f"Restored the edited cell {key}, keeping definitions typed into it.")
                if typed := _typed_into(cell, theirs):
                    (below if kind == "setup" else cells).append(Laid("added", typed, own=True))
        cells += [laid, *below]
        if kind == "setup":
            cells += foreign
            foreign = []
    return Repaired(cells, [*notes, *_offer_remarks(cells), *_other_notes(unit, found, cells)])


def _revive(unit: Unit, handed: list[Handed]) -> tuple[list[Handed], list[str]]:
    """Turn Markdown and raw cells into code where they hold the only attempt at an exercise."""
    unanswered = {name for exercise in unit.exercises for name in exercise.names}
    unanswered -= {name for c in handed if c.kind == "code" for name in code.defined(c.source)}
    cells, notes = [], []
    for cell in handed:
        source = _FENCE.sub("", cell.source)
        suspect = cell.kind != "code" and re.search(r"^(def |class |\w+ *=)", source, re.M)
        if suspect and (answered := code.defined(source) & unanswered):
            notes.append(f"Turned the cell that holds {min(answered)} back into code.")
            cell = replace(cell, kind="code", source=source)
        cells.append(cell)
    return cells, notes


def _gather_writing(
    laid: Laid, theirs: Handed | None, tail: str, above: list[Laid], below: list[Laid]
) -> list[str]:
    """Find a written answer in its cell or, failing that, right beside it."""
    if theirs and not is_blank(theirs.source, laid.source):
        laid.source, laid.own = theirs.source, True
        return []
    beside: list[Laid] = []
    while above and above[-1].role in ("added", "remark"):
        beside.insert(0, above.pop())
    beside += below
    prose = [c for c in beside if c.role == "remark" or not names.statements(code.python(c.source))]
    below[:] = [cell for cell in beside if cell not in prose]
    if not (text := "\n\n".join([tail, *(cell.source for cell in prose)]).strip()):
        return []
    laid.source, laid.own = text, True
    return [f"Took the written answer {laid.id} from beside its cell."]


def _offer_remarks(cells: list[Laid]) -> Iterator[str]:
    """A blank written answer scores 0 unread, so first make sure that it is nowhere else."""
    remarks = [c.source for c in cells if c.role == "remark" and "colab" not in c.source.lower()]
    for cell in cells:
        if remarks and cell.role == "written" and not cell.own:
            cell.source, cell.own = "\n\n".join(remarks), True
            yield f"{cell.id} is blank, so the marker gets the text that was added elsewhere."


def _other_notes(unit: Unit, found: Match, cells: list[Laid]) -> Iterator[str]:
    released = unit.released["cells"]
    needed = [cell["id"] for cell in released if role(cell) not in ("text", "lesson")]
    if missing := [key for key in needed if key not in found.cells]:
        yield f"Restored missing cells: {', '.join(missing)}."
    if any(found.cells[key].grade_id != key for key in needed if key in found.cells):
        yield "Cells had lost their metadata, and were known by id, content or place."
    if list(found.cells) != [cell["id"] for cell in released if cell["id"] in found.cells]:
        yield "Put moved cells back in order."
    if found.foreign:
        yield "Cells from another notebook run first, so that they override nothing."
    added = {name for cell in cells if cell.role == "added" for name in code.defined(cell.source)}
    for exercise in unit.exercises:
        if added & set(exercise.names):
            yield f"{exercise.title}: found an answer in an added cell."


def _added(cell: Handed) -> Laid:
    kind = "added" if cell.kind == "code" else "remark"
    return Laid(kind, cell.source, own=True, outputs=cell.outputs)


def _typed_into(locked: Cell, theirs: Handed) -> str:
    """The imports, definitions and assignments that a student put in a locked cell."""
    original = {ast.dump(node) for node in names.statements(locked["source"])}
    return "\n".join(
        ast.unparse(node)
        for node in names.statements(code.python(theirs.source))
        if names.defines(node) and not isinstance(node, ast.With) and ast.dump(node) not in original
    )
