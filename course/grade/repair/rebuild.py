"""Lay a student's cells onto the released notebook, and say what that took."""

import ast
import re
from collections.abc import Iterator
from dataclasses import replace

from course.grade.repair import code, writing
from course.grade.repair.cells import Repaired, RepairedCell
from course.grade.repair.matching import MatchedCells, is_blank, is_this_unit, match, plain, rejoin
from course.model import names
from course.model.notebook import Cell, role
from course.model.submitted import SubmittedCell, Unreadable
from course.model.unit import Unit

_FENCE = re.compile(r"^[ \t]*```\w*[ \t]*$", re.M)


def repair(unit: Unit, handed: list[SubmittedCell]) -> Repaired:
    """Keep the release's order and locked cells, the student's answers, and all that they added."""
    revived, notes = _revive(unit, handed)
    joined = rejoin(revived)
    found = match(unit, joined)
    if not is_this_unit(unit, found, handed):
        raise Unreadable(f"it is not the {unit.name} notebook")
    marked = [cell.grade_id for cell in handed if cell.grade_id]
    if len(marked) > len(set(marked)) or len(joined) < len(handed):
        notes.append("Cells were copied or split. Split functions were joined, and copies kept.")

    cells = [_added(cell) for cell in found.added[""]]
    foreign = [_added(cell) for cell in found.foreign]
    for cell in unit.released["cells"]:
        cells += _lay(unit, cell, found.cells.get(cell["id"]))
        cells += map(_added, found.added[cell["id"]])
        if role(cell) == "setup":
            cells += foreign
            foreign = []
    notes += writing.gather(cells)

    own = [cell for cell in cells if cell.own]
    attempts = {cell.id for cell in own if cell.role == "written"}
    attempts.update(*(code.defined(c.source) for c in own if c.role in ("solution", "added")))
    answered = sum(bool(attempts & {item.id, *item.names}) for item in unit.exercises)
    notes += [*writing.offer_the_rest(cells), *_other_notes(unit, found, cells)]
    pictures = {name: url for cell in handed for name, url in cell.pictures.items()}
    return Repaired(cells, notes, answered, pictures)


def _lay(unit: Unit, cell: Cell, theirs: SubmittedCell | None) -> list[RepairedCell]:
    """A released cell, and whatever the student typed into it."""
    kind = role(cell)
    laid = RepairedCell(kind, cell["source"], cell["id"], outputs=theirs.outputs if theirs else [])
    if not theirs or is_blank(theirs.source, cell["source"]):
        return [laid]
    if kind == "text":
        typed = writing.inserted(cell["source"], theirs.source)
        return [laid, RepairedCell("remark", typed, own=True)] if typed else [laid]
    if kind == "written":
        laid.source, laid.own = plain(theirs.source), True
    elif theirs.kind == "code" and kind in ("solution", "lesson"):
        if kind == "solution" and theirs.ran and code.needs_newer_python(theirs.source):
            raise Unreadable(
                f"{cell['id']} has an f-string that needs Python 3.12. Grade with that or later"
            )
        laid.source, laid.own = theirs.source, True
    elif theirs.kind == "code":
        above, below = _typed_into(unit, cell, theirs)
        return [*above, laid, *below]
    return [laid]


def _revive(unit: Unit, handed: list[SubmittedCell]) -> tuple[list[SubmittedCell], list[str]]:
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


def _other_notes(unit: Unit, found: MatchedCells, cells: list[RepairedCell]) -> Iterator[str]:
    released = unit.released["cells"]
    needed = [cell["id"] for cell in released if role(cell) not in ("text", "lesson")]
    if missing := [key for key in needed if key not in found.cells]:
        yield f"Restored missing cells: {', '.join(missing)}."
    if any(found.cells[key].grade_id != key for key in needed if key in found.cells):
        yield "Cells had lost their metadata, and were known by id, content or place."
    locked = [
        cell for cell in released if role(cell) in ("setup", "test") and cell["id"] in found.cells
    ]
    if edited := [
        c["id"] for c in locked if plain(found.cells[c["id"]].source) != plain(c["source"])
    ]:
        yield f"Restored edited or outdated cells, keeping code typed in: {', '.join(edited)}."
    if list(found.cells) != [cell["id"] for cell in released if cell["id"] in found.cells]:
        yield "Put moved cells back in order."
    if found.foreign:
        yield "Cells from another notebook run first, so that they override nothing."
    added = {name for cell in cells if cell.role == "added" for name in code.defined(cell.source)}
    for exercise in unit.exercises:
        if added & set(exercise.names):
            yield f"{exercise.title}: found an answer in an added cell."


def _added(cell: SubmittedCell) -> RepairedCell:
    kind = "added" if cell.kind == "code" else "remark"
    return RepairedCell(kind, cell.source, own=True, outputs=cell.outputs)


def _typed_into(
    unit: Unit, locked: Cell, theirs: SubmittedCell
) -> tuple[list[RepairedCell], list[RepairedCell]]:
    """The code that a student put in a locked cell, as cells for above and below it."""
    original = {ast.dump(node) for node in names.statements(locked["source"])}
    asked = {name for exercise in unit.exercises for name in exercise.names}
    above: list[ast.stmt] = []
    below: list[ast.stmt] = []
    side = below if role(locked) == "setup" else above
    for node in names.statements(code.python(theirs.source)):
        if isinstance(node, ast.With) and ast.unparse(node.items[0]).startswith("check."):
            side += [part for part in node.body if names.defines(part) & asked]
            side = below
        elif ast.dump(node) not in original:
            side.append(node)

    def as_cells(nodes: list[ast.stmt]) -> list[RepairedCell]:
        return (
            [RepairedCell("added", "\n".join(map(ast.unparse, nodes)), own=True)] if nodes else []
        )

    return as_cells(above), as_cells(below)
