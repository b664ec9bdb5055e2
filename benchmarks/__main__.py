"""Run the benchmarks, printing the Markdown tables of docs/figures.md."""

from argparse import ArgumentParser
from pathlib import Path

from benchmarks import grading, term, waiting
from course.store.folder import Course

PARTS = ("grading", "term", "notebooks", "commands")

parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
parser.add_argument("--unit", help="one unit, for grading and notebooks")
parser.add_argument(
    "--peer",
    type=int,
    default=5,
    choices=range(2, 101),
    metavar="2..100",
    help="submissions that nbgrader grades",
)
parser.add_argument("--sizes", type=int, nargs="+", default=[30, 300, 3000])

if __name__ == "__main__":
    options = parser.parse_args()
    checkout = Course.around(Path(__file__))
    names = checkout.unit_names([options.unit] if options.unit else [])
    if "grading" in options.only:
        grading.against_nbgrader(names, options.peer)
    if "term" in options.only:
        term.growing(options.sizes)
    if "notebooks" in options.only:
        waiting.notebooks(checkout, names)
    if "commands" in options.only:
        waiting.commands(checkout)
