"""Lay a student's cells onto the released notebook, and say what that took."""

import ast
import re
from collections import defaultdict
from dataclasses import dataclass, field

from course.grade import code
from course.grade.outputs import Output
from course.grade.reading import Handed, Unreadable
from course.unit import Cell, Exercise, Unit, role
from helpers import names

_FENCE = re.compile(r"^\s*```\w*\s*$", re.M)


@dataclass
class Laid:
    """A cell of the repaired notebook. `own` cells hold something that the student wrote."""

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
        return {cell.id for cell in own if cell.role == "written"}.union(
            *(code.defined(source) for source in sources)
        )


def repair(unit: Unit, handed: list[Handed]) -> Repaired:
    """Keep the release's order and locked cells, the student's answers, and all that they added."""
    released = unit.released["cells"]
    joined = _rejoin(handed)
    matched, added, foreign = _match(unit, joined)
    if not _is_this_unit(unit, matched, handed):
        raise Unreadable(f"it is not the {unit.name} notebook")

    exercises = {exercise.id: exercise for exercise in unit.exercises}
    notes, cells = [], [_added(cell) for cell in added[""]]
    if foreign:
        notes.append(
            f"{len(foreign)} cells from another notebook run first, so they override nothing."
        )
    marked = [cell.grade_id for cell in handed if cell.grade_id]
    if len(marked) > len(set(marked)) or len(joined) < len(handed):
        notes.append(
            "Some cells were copied or split. Split functions were joined, and copies kept."
        )
    if missing := [c["id"] for c in released if _graded(c) and c["id"] not in matched]:
        notes.append(f"Restored missing cells: {', '.join(missing)}.")
    if any(cell.grade_id != key for key, cell in matched.items() if key in exercises):
        notes.append(
            "Answer cells had lost their metadata, and were known by id, content or place."
        )
    if list(matched) != [cell["id"] for cell in released if cell["id"] in matched]:
        notes.append("Put moved cells back in order.")

    for before, cell in zip([released[0], *released], released):
        key, kind, theirs = cell["id"], role(cell), matched.get(cell["id"])
        laid = Laid(kind, cell["source"], key, outputs=theirs.outputs if theirs else [])
        changed = theirs is not None and _plain(theirs.source) != _plain(cell["source"])
        extras = [_added(extra) for extra in added[key]]
        if kind == "written":
            prompt = matched.get(before["id"])
            tail = prompt.source.partition(before["source"])[2] if prompt else ""
            notes += _gather_writing(laid, theirs, tail, cells, extras)
        elif theirs and kind in ("solution", "lesson") and (changed or theirs.kind != "code"):
            laid.source, laid.own = _as_code(theirs), True
            if kind == "solution" and theirs.kind != "code":
                notes.append(f"{exercises[key].title}: turned the answer's cell back into code.")
        elif theirs and kind in ("setup", "test") and changed:
            notes.append(f"Restored the edited cell {key}, keeping any definitions typed into it.")
            typed = Laid("added", _typed_into(cell, theirs), own=True)
            if typed.source:
                (extras if kind == "setup" else cells).append(typed)
        cells += [laid, *extras]
        if kind == "setup":
            cells += [_added(extra) for extra in foreign]
            foreign = []
    return Repaired(cells, notes + _elsewhere(unit, cells))


def _match(
    unit: Unit, handed: list[Handed]
) -> tuple[dict[str, Handed], dict[str, list[Handed]], list[Handed]]:
    """Sort cells into those of the release, those added after each, and those from elsewhere."""
    released = {cell["id"]: cell for cell in unit.released["cells"]}
    owner: dict[int, str] = {}

    def claim(number: int, candidates: list[str]) -> None:
        free = [key for key in candidates if key in released and key not in owner.values()]
        if free and number not in owner:
            owner[number] = free[0]

    by_source = defaultdict(list)
    for key, cell in released.items():
        by_source[_plain(cell["source"])].append(key)
    # Surest evidence first, so that a copy of a cell never takes the place of the original.
    for evidence in (
        lambda cell: [key for key in cell.ids[1:] if cell.grade_id in ("", key)],
        lambda cell: [cell.grade_id],
        lambda cell: (
            [] if cell.grade_id or _is_blank(cell.source) else by_source[_plain(cell.source)]
        ),
        lambda cell: [] if cell.grade_id else [e.id for e in unit.exercises if _answers(cell, e)],
    ):
        for number, one in enumerate(handed):
            claim(number, evidence(one))

    following = dict(zip(released, list(released.values())[1:]))
    matched, added, foreign = {}, defaultdict(list), []
    last = ""
    for number, one in enumerate(handed):
        if one.kind != "code" and last in following and role(following[last]) == "written":
            claim(number, [following[last]["id"]])
        if number in owner:
            matched[last := owner[number]] = one
        elif one.grade_id and one.grade_id not in released and one.kind == "code":
            foreign.append(one)
        elif not _is_blank(one.source):
            added[last].append(one)
    return matched, added, foreign


def _rejoin(handed: list[Handed]) -> list[Handed]:
    """Join code cells that were split inside a function."""
    joined: list[Handed] = []
    for cell in handed:
        above = joined[-1] if joined else None
        if above and above.kind == cell.kind == "code" and _continues(above.source, cell.source):
            whole = f"{above.source}\n{cell.source}"
            # JupyterLab leaves the id and metadata with one half, and it varies which.
            keeper = above if above.grade_id or not cell.grade_id else cell
            joined[-1] = Handed("code", whole, keeper.grade_id, keeper.ids, [])
        else:
            joined.append(cell)
    return joined


def _continues(above: str, below: str) -> bool:
    """Whether `below` is the rest of a function or bracket that `above` opened."""
    if not re.search(r"^(def|class) ", above, re.M) or not below.strip():
        return False
    broken = below.lstrip("\n")[0] in " \t" or bool(code.syntax_error(above))
    return broken and not code.syntax_error(f"{above}\n{below}")


def _gather_writing(
    laid: Laid, theirs: Handed | None, tail: str, above: list[Laid], below: list[Laid]
) -> list[str]:
    """Find a written answer in its cell or, failing that, right beside it."""
    if theirs and not _is_blank(theirs.source, laid.source):
        laid.source, laid.own = theirs.source, True
        return []
    beside = []
    while above and above[-1].role in ("added", "remark"):
        beside.insert(0, above.pop())
    beside += below
    prose = [c for c in beside if c.role == "remark" or not names.statements(code.python(c.source))]
    below[:] = [cell for cell in beside if cell not in prose]
    if not (text := "\n\n".join([tail, *(cell.source for cell in prose)]).strip()):
        return []
    laid.source, laid.own = text, True
    return [f"Took the written answer {laid.id} from beside its cell."]


def _elsewhere(unit: Unit, cells: list[Laid]) -> list[str]:
    added = {n for c in cells if c.role == "added" for n in code.defined(c.source)}
    return [
        f"{exercise.title}: found an answer in an added cell."
        for exercise in unit.exercises
        if added & set(exercise.names)
    ]


def _is_this_unit(unit: Unit, matched: dict[str, Handed], handed: list[Handed]) -> bool:
    """Whether the cells hold more of this unit than a pasted exercise or two."""
    coding = [e for e in unit.exercises if not e.written and not e.quiz] or unit.exercises
    own = {cell["id"] for cell in unit.released["cells"]}
    strangers = sum(bool(cell.grade_id) and cell.grade_id not in own for cell in handed)
    found = sum(exercise.id in matched for exercise in coding)
    return 2 * found >= len(coding) or (found > 0 and not strangers and len(handed) <= 5 * found)


def _added(cell: Handed) -> Laid:
    # Code in a Markdown or raw cell is an answer, if it defines something.
    nodes = names.statements(_as_code(cell))
    is_code = cell.kind == "code" or any(isinstance(node, ast.FunctionDef) for node in nodes)
    if is_code:
        return Laid("added", _as_code(cell), own=True, outputs=cell.outputs)
    return Laid("remark", cell.source, own=True)


def _typed_into(locked: Cell, theirs: Handed) -> str:
    """The imports, definitions and assignments that a student put in a locked cell."""
    source = code.python(_as_code(theirs))
    original = {
        ast.get_source_segment(locked["source"], n) for n in names.statements(locked["source"])
    }
    lines = source.split("\n")
    typed = [
        "\n".join(
            lines[
                min(n.lineno for n in [node, *getattr(node, "decorator_list", [])])
                - 1 : node.end_lineno
            ]
        )
        for node in names.statements(source)
        if names.defines(node) and not isinstance(node, ast.With)
    ]
    return "\n".join(dict.fromkeys(text for text in typed if text not in original))


def _answers(cell: Handed, exercise: Exercise) -> bool:
    """Whether a cell defines what the exercise asks for, even with a syntax error in it."""
    pattern = r"^(?:(?:def|class) +{0}\b|{0} *=)"
    return any(re.search(pattern.format(name), cell.source, re.M) for name in exercise.names)


def _as_code(cell: Handed) -> str:
    return cell.source if cell.kind == "code" else _FENCE.sub("", cell.source)


def _graded(cell: Cell) -> bool:
    return role(cell) not in ("text", "lesson")


def _is_blank(text: str, stub: str = "") -> bool:
    return _plain(text) in ("", "YOUR ANSWER HERE", _plain(stub))


def _plain(source: str) -> str:
    return "\n".join(line.rstrip() for line in source.strip().splitlines())
