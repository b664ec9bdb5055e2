"""Make a new course folder from the installed package."""

from pathlib import Path

from course.model.errors import CourseError
from course.store import origins, settings
from course.store.folder import Course, read_files, write_whole

_PACKAGE = Path(__file__).parents[1]
#: A wheel carries a copy of a course folder. In a checkout it lies beside the package.
TEMPLATE = Course(_PACKAGE / "template" if (_PACKAGE / "template").is_dir() else _PACKAGE.parent)
#: These only tell other tools about the course, so an upgrade may renew them.
TOOL_FILES = ("nbgrader_config.py", "environment.yml", ".gitignore")
OWN_FILES = (settings.FILE, "deadlines.toml", "LICENSE")


def create(folder: Path, units: list[str] | None = None, lessons: Course = TEMPLATE) -> Course:
    """Copy the masters, their answers files and the settings: of every unit, or of those given.

    The units are the installed release's, unless `lessons` is another course to take them from.
    """
    if folder.exists() and any(path.name != ".git" for path in folder.iterdir()):
        raise CourseError(f"{folder} is not empty. Name a new folder.")
    course = Course(folder.resolve())
    files = read_files(TEMPLATE.root, *TOOL_FILES, *OWN_FILES)
    for unit in units or lessons.all_units():
        files |= unit_sources(lessons, unit)
    for name, content in files.items():
        write_whole(course.root / name, content)
    origins.save(course, origins.Origins({n: [origins.digest(n, c)] for n, c in files.items()}))
    return course


def unit_sources(course: Course, unit: str) -> dict[str, bytes]:
    """A unit's master, data and answers file, by their paths in a course folder."""
    # A wheel keeps the answers files in the package itself.
    answers = _PACKAGE.parent if course == TEMPLATE else course.root
    master = read_files(course.root, f"source/{unit}")
    return master | read_files(answers, f"course/answers/{unit}.py")
