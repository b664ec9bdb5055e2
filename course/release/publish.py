"""Write `release/` and the students' ZIP, or change nothing."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from course.model.unit import Unit
from course.release import bundle, leaks
from course.release.files import released_files, unit_files
from course.store import gradebook
from course.store.folder import Course, write_whole
from course.store.masters import load_units


def release(course: Course, wanted: Sequence[str] = ()) -> list[Unit]:
    """Release every unit, or those named. The ZIP holds all that `release/` then holds."""
    units = load_units(course, wanted)
    fresh = {unit.name: unit_files(unit) for unit in units}
    with course.locked():
        earlier = {
            name: released_files(course.release(name))
            for name in course.unit_names()
            if name not in fresh and course.release(name).exists()
        }
        packed = bundle.build(course, earlier | fresh, list(fresh))
        shipped = units + [unit for name in earlier for unit in load_units(course, [name])]
        leaks.refuse_leaks({course.students_zip.name: packed}, leaks.secrets(shipped))
        with gradebook.opened(course) as book:
            for unit in units:
                gradebook.register(book, unit)
                _write(course.release(unit.name), fresh[unit.name])
        write_whole(course.students_zip, packed)
    return units


def _write(notebook: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        write_whole(notebook.parent / name, content)
    for name in released_files(notebook).keys() - files.keys():
        (notebook.parent / name).unlink()
