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
Matches = Annotated[
    list[str] | None,
    typer.Option(metavar="KEY=STUDENT", help="Say whose unmatched work is. It is remembered."),
]


def main() -> None:
    # A name that the terminal's encoding lacks must not end a command half-way through its report.
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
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
def collect(
    unit: Annotated[str, typer.Argument(metavar="UNIT", help="A unit's name or number.")],
    download: Annotated[Path, typer.Argument(metavar="ZIP", help="The download, or a folder.")],
    roster: Annotated[
        Path | None, typer.Option(metavar="CSV", help="The LMS's grade sheet. It is remembered.")
    ] = None,
    match: Matches = None,
    lms: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="canvas, moodle, blackboard, brightspace or plain."),
    ] = None,
) -> None:
    """Put an LMS's download into submitted/."""
    from course.collect import intake

    for line in intake.collect(here(), unit, download, roster, matches=match, lms=lms).lines():
        say(line)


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
    """Write each student's feedback page, and pack the pages for the LMS."""
    from course.feedback.pages import write_feedback

    for done in write_feedback(here(), unit):
        say(f"{done.unit}: {len(done.pages)} pages in feedback/<student>/{done.unit}/")
        for note in done.notes:
            say(note)


@app.command()
def export(
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The .csv or .xlsx to write.")
    ],
    unit: AnyUnit = None,
    into: Annotated[
        Path | None, typer.Option(metavar="CSV", help="The LMS's grade sheet, to fill in.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="Which column to fill. It is remembered.")
    ] = None,
    out_of: Annotated[
        float | None,
        typer.Option(metavar="POINTS", help="The column's maximum, if the sheet lacks it."),
    ] = None,
    autograded_only: Annotated[
        bool, typer.Option("--autograded-only", help="Leave out the written answers.")
    ] = False,
    match: Matches = None,
) -> None:
    """Write the grades, alone or filled into the LMS's own sheet."""
    from course.export.grades import export as export_grades

    for line in export_grades(
        here(),
        unit,
        output,
        into,
        column=column,
        out_of=out_of,
        autograded_only=autograded_only,
        matches=match,
    ):
        say(line)


@app.command()
def report(unit: AnyUnit = None) -> None:
    """Show how the class did, and what to go over again."""
    from course.report.page import write_report

    say(f"Wrote {write_report(here(), unit)}")
