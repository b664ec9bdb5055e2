"""The commands that grade."""

from typing import Annotated

import typer

from course.cli.common import Units, here, say
from course.model.errors import CourseError


def grade(
    units: Units = None,
    force: Annotated[bool, typer.Option("--force", help="Grade unchanged work again.")] = False,
    trusted: Annotated[
        bool, typer.Option("--trusted", help="Go on even if this machine cannot confine code.")
    ] = False,
    jobs: Annotated[int | None, typer.Option(min=1, help="Cores to use. Default: all.")] = None,
) -> None:
    """Grade submitted/ into autograded/ and the gradebook."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from course.grade import batch
    from course.grade.pool import Grader
    from course.store.masters import load_unit

    course = here()
    handed = {name: course.students(name) for name in course.unit_names(units or ())}
    work = [(load_unit(course.source(name)), who) for name, who in handed.items() if who]
    if not work:
        raise CourseError(
            "Nothing to grade: submitted/<student>/<unit>/ holds no work. See `mlfin collect`."
        )
    bar = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        transient=True,
    )
    with Grader(course.root, trusted=trusted, jobs=jobs) as grader, bar:
        task = bar.add_task("Grading", total=sum(map(len, handed.values())))
        summary = batch.grade(course, grader, work, force=force, advance=lambda: bar.advance(task))
    for line in summary.lines():
        say(line)
    raise typer.Exit(int(bool(summary.unreadable)))


COMMANDS = (grade,)
