"""`mlfin grade` against unconfigured `nbgrader autograde`."""

import sqlite3
import time
from contextlib import closing
from statistics import geometric_mean

from benchmarks.tools import copy_with, hand_in, header, released, row, timed
from course.grade import batch
from course.grade.pool import Grader
from course.store.folder import Course

CLASS = 100
_SCORES = """
    SELECT student_id, base_cell.name, auto_score FROM grade
    JOIN base_cell ON base_cell.id = cell_id
    JOIN submitted_notebook ON submitted_notebook.id = grade.notebook_id
    JOIN submitted_assignment ON submitted_assignment.id = submitted_notebook.assignment_id
"""


def against_nbgrader(names: list[str], peer_size: int) -> None:
    """nbgrader grades 1, then `peer_size`, of the class. Its time for all lies on that line."""
    header(
        "Unit",
        "mlfin, 100 (s)",
        "nbgrader, 100 (s)",
        "Ratio",
        "mlfin, 1 (s)",
        "nbgrader, 1 (s)",
        "Rerun / first run",
    )
    ratios = []
    for name in names:
        with released(name) as (course, unit):
            students = hand_in(course, unit, CLASS)
            spread = [students[(2 * n + 1) * CLASS // (2 * peer_size)] for n in range(peer_size)]
            middle = [spread[peer_size // 2]]
            peer = copy_with(course, "peer", spread, plain=True)
            peer_one = copy_with(course, "peer-one", middle, plain=True)
            one = copy_with(course, "one", middle)

            ours = timed(course.root, "mlfin", "grade").seconds
            ours_one = timed(one.root, "mlfin", "grade").seconds
            theirs_some = timed(peer.root, "nbgrader", "autograde", name).seconds
            theirs_one = timed(peer_one.root, "nbgrader", "autograde", name).seconds
            theirs = theirs_one + (theirs_some - theirs_one) * (CLASS - 1) / (peer_size - 1)
            if differences := _scores(peer) - _scores(course):
                raise RuntimeError(f"nbgrader gave other scores on {name}: {sorted(differences)}")

            began = time.perf_counter()
            with Grader(course.root) as grader:
                if batch.grade(course, grader, [(unit, students)]).unchanged != CLASS:
                    raise RuntimeError("The rerun graded something.")
            rerun = time.perf_counter() - began
        row(name, ours, theirs, theirs / ours, ours_one, theirs_one, f"1/{ours / rerun:.0f}")
        ratios += [] if "capstone" in name else [theirs / ours]
    if ratios:
        mean, lowest = geometric_mean(ratios), min(ratios)
        print(f"\nWithout the capstone: geometric mean {mean:.1f}, lowest {lowest:.1f}.")
    print("Every score that nbgrader gave equals ours.")


def _scores(course: Course) -> set[tuple]:
    with closing(sqlite3.connect(course.gradebook)) as database:
        if not (scores := set(database.execute(_SCORES))):
            raise RuntimeError(f"{course.gradebook} holds no scores.")
    return scores
