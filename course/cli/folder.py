"""The commands that make a course folder and hand out its units."""

from pathlib import Path
from typing import Annotated

import typer

from course.cli.common import Units, here, say


def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a new course folder from the installed package."""
    from course.store.scaffold import create

    course = create(folder)
    say(f"Made a course of {len(course.unit_names())} units in {course.root}.")
    say("It holds the solutions, so keep it private. Next, run `mlfin release` inside it.")


def release(units: Units = None) -> None:
    """Write the student notebooks and the students' ZIP."""
    from course.release import publish

    course = here()
    for released in publish.release(course, units or ()):
        say(f"Released {released.name}: {sum(released.points.values()):g} points")
    say(f"Give students {course.students_zip}")


COMMANDS = (init, release)
