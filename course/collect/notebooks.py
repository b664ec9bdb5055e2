"""Tell which unit a submitted notebook is for, by the ids of its cells."""

from collections import Counter
from collections.abc import Iterable

from course.collect.files import Files, unpacked
from course.model.errors import CourseError
from course.model.submitted import SubmittedCell, Unreadable, read_cells
from course.store.folder import Course

#: By unit, the ids of its graded cells.
CellIds = dict[str, set[str]]


def cells_of(content: bytes) -> list[SubmittedCell]:
    """A file's cells, or none if it cannot be read as a notebook."""
    try:
        return read_cells(content)
    except Unreadable:
        return []


def cell_ids(course: Course) -> CellIds:
    masters = {unit: course.source(unit) for unit in course.all_units()}
    return {
        unit: {cell.grade_id for cell in cells_of(path.read_bytes()) if cell.grade_id}
        for unit, path in masters.items()
        if path.is_file()
    }


def has_notebook(files: Files, unit: str, ids: CellIds) -> bool:
    """Whether an attempt holds what may be this unit's notebook, even if that is damaged."""
    return unit in _units_in(files, unit, ids)


def refuse_another_unit(download: str, attempts: Iterable[Files], unit: str, ids: CellIds) -> None:
    """Stop before anything is written, if most of the work is plainly that of another unit."""
    counts = Counter(name for files in attempts for name in _units_in(files, unit, ids))
    for other, number in counts.most_common():
        if other and number > 2 * counts[unit]:
            raise CourseError(
                f"{download} holds notebooks of {other}, not of {unit}. Nothing was collected. "
                "Check the unit and the download."
            )


def _units_in(files: Files, unit: str, ids: CellIds) -> set[str]:
    """A notebook with no ids is taken for `unit`. One with ids of no unit here gives ""."""
    found = set()
    for name, file in unpacked(files)[0].items():
        if cells := cells_of(file.content):
            seen = {one for cell in cells for one in (cell.grade_id, *cell.ids)}
            best = max([unit, *ids], key=lambda candidate: len(seen & ids.get(candidate, set())))
            strange = not seen & ids.get(best, set()) and any(cell.grade_id for cell in cells)
            found.add("" if strange else best)
        elif ".ipynb" in name.lower() or name.lower().endswith(".zip"):
            found.add(unit)
    return found
