"""Write `release/` and the students' ZIP, or change nothing."""

from collections.abc import Sequence

from course.model.unit import Unit
from course.release import bundle, leaks
from course.store import gradebook
from course.store.folder import Course, write_whole
from course.store.masters import load_units, notebook_file


def release(course: Course, wanted: Sequence[str] = ()) -> list[Unit]:
    """Release every unit, or one. The ZIP holds all that `release/` then holds."""
    units = load_units(course, wanted)
    fresh = {unit.name: notebook_file(unit.released) for unit in units}
    earlier = {
        name: course.release(name).read_bytes()
        for name in course.unit_names()
        if name not in fresh and course.release(name).exists()
    }
    packed = bundle.build(course.root, earlier | fresh)
    shipped = units + [unit for name in earlier for unit in load_units(course, [name])]
    leaks.refuse_leaks({course.students_zip.name: packed}, leaks.secrets(shipped))
    with course.locked(), gradebook.opened(course) as book:
        for unit in units:
            gradebook.register(book, unit)
            write_whole(course.release(unit.name), fresh[unit.name])
        write_whole(course.students_zip, packed)
    return units
