"""Write `release/` and the students' ZIP, or change nothing."""

from course import gradebook
from course.folder import Course, write_whole
from course.release import bundle, leaks
from course.release.master import load_units, notebook_file
from course.unit import Unit


def release(course: Course, wanted: str | None = None) -> list[Unit]:
    """Release every unit, or one. The ZIP holds all that `release/` then holds."""
    units = load_units(course, wanted)
    fresh = {unit.name: notebook_file(unit.released) for unit in units}
    earlier = {
        name: course.release(name).read_bytes()
        for name in course.unit_names()
        if name not in fresh and course.release(name).exists()
    }
    packed = bundle.build(course.root, earlier | fresh)
    shipped = units + [unit for name in earlier for unit in load_units(course, name)]
    leaks.refuse_leaks({course.students_zip.name: packed}, leaks.secrets(shipped))
    with course.locked(), gradebook.opened(course) as book:
        for unit in units:
            gradebook.register(book, unit)
            write_whole(course.release(unit.name), fresh[unit.name])
        write_whole(course.students_zip, packed)
    return units
