"""The `mlfin` command. It only parses and prints; imports wait until a command needs them."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from course.folder import Course, CourseError

app = typer.Typer(
    help="Release, grade and return the Machine Learning in Finance notebooks.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)

AnyUnit = Annotated[
    str | None, typer.Argument(metavar="[UNIT]", help="A unit's name or number. Default: all.")
]


def main() -> None:
    try:
        app()
    except (CourseError, OSError) as error:
        sys.exit(f"Error: {error}")


def here() -> Course:
    return Course.around(Path.cwd())


def say(line: str) -> None:
    """Print a line that may quote a student's file name, without its control characters."""
    print("".join(char if char.isprintable() or char == "\n" else "?" for char in line))


@app.command()
def init(folder: Annotated[Path, typer.Argument(metavar="DIR")]) -> None:
    """Make a new course folder from the installed package."""
    from course.scaffold import create

    course = create(folder)
    say(f"Made a course of {len(course.unit_names())} units in {course.root}.")
    say("It holds the solutions, so keep it private. Next, run `mlfin release` inside it.")


@app.command()
def release(unit: AnyUnit = None) -> None:
    """Write the student notebooks and the students' ZIP."""
    from course.release import publish

    course = here()
    for released in publish.release(course, unit):
        say(f"Released {released.name}: {sum(released.points.values()):g} points")
    say(f"Give students {course.students_zip}")


@app.command()
def audit(
    unit: AnyUnit = None,
    mutants: Annotated[
        bool, typer.Option("--mutants", help="Also grade small changes to each solution.")
    ] = False,
) -> None:
    """Prove that the tests accept right answers and name wrong ones."""
    from course.audit.report import audit as audit_units

    failed = False
    for found in audit_units(here(), unit, mutate=mutants):
        failed |= bool(found.breaches)
        state = f"{len(found.breaches)} to mend" if found.breaches else "all proved"
        counts = f"{found.exercises} exercises, {found.named_mistakes} named mistakes"
        say(f"{found.unit}: {counts}, {state}")
        for breach in found.breaches:
            say(f"  ✗ {breach}")
        if tally := found.tally:
            changing = tally.tried - tally.equivalent
            caught = changing - len(tally.missed)
            say(f"  {caught} of {changing} mutants lose points; {tally.equivalent} equivalent")
            for label in tally.missed:
                say(f"  keeps full marks: {label}")
    raise typer.Exit(int(failed))


@app.command()
def grade(
    unit: AnyUnit = None,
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
    from course.release.master import load_unit

    course = here()
    handed = {name: course.students(name) for name in course.unit_names(unit)}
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


@app.command()
def feedback(unit: AnyUnit = None) -> None:
    """Write each student's feedback page."""
    from course.feedback.pages import write_pages

    for name, pages in write_pages(here(), unit).items():
        say(f"{name}: {len(pages)} pages in feedback/<student>/{name}/")


@app.command()
def report(unit: AnyUnit = None) -> None:
    """Show how the class did, and what to go over again."""
    from course.report.page import write_report

    say(f"Wrote {write_report(here(), unit)}")
