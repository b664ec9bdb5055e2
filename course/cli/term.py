"""The commands for after a deadline."""

from typing import Annotated

import typer

from course.cli.common import here, say

NamedUnits = Annotated[
    list[str], typer.Argument(metavar="UNIT...", help="Units, by name or number.")
]


def similar(units: NamedUnits) -> None:
    """Show pairs of submissions that are unusually alike."""
    from course.similar.page import write_similar

    for line in write_similar(here(), units):
        say(line)


def solutions(
    units: NamedUnits,
    anyway: Annotated[
        bool, typer.Option("--anyway", help="Write them even if students may still hand in.")
    ] = False,
) -> None:
    """Write worked solutions, once the last deadline has passed."""
    from course.solutions.write import write_solutions

    for line in write_solutions(here(), units, anyway):
        say(line)


COMMANDS = (similar, solutions)
