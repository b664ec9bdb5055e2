"""Make a new course folder from the installed package."""

import shutil
from pathlib import Path

from course.model.errors import CourseError
from course.store.folder import Course

_PACKAGE = Path(__file__).parents[1]
_FILES = ("nbgrader_config.py", "deadlines.toml", "environment.yml", "LICENSE", ".gitignore")


def create(folder: Path, units: list[str] | None = None, lessons: Course | None = None) -> Course:
    """Copy the masters, their answers files and the settings: of every unit, or of those given.

    The units are the installed release's, unless `lessons` is another course to take them from.
    """
    if folder.exists() and any(path.name != ".git" for path in folder.iterdir()):
        raise CourseError(f"{folder} is not empty. Name a new folder.")
    # A wheel carries a copy of these files. In a checkout they lie beside the package.
    template = Course(
        _PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parent
    )
    course = Course(folder.resolve())
    copies = {course.root / name: template.root / name for name in _FILES}
    for unit in units or (lessons or template).unit_names():
        copies[course.source(unit)] = (lessons or template).source(unit)
        copies[course.answers(unit)] = (lessons or Course(_PACKAGE.parent)).answers(unit)
    for copy, original in copies.items():
        copy.parent.mkdir(parents=True, exist_ok=True)
        if original.exists():
            shutil.copyfile(original, copy)
    return course
