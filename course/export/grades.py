"""Export a unit or the term. Nothing is written unless every grade in it is settled."""

import json
import math
from pathlib import Path

from course.export import tables
from course.export.columns import choose_column
from course.export.filling import Filling
from course.lms.known import GradeSheet, read_grade_sheet
from course.model.errors import CourseError
from course.model.wording import counted
from course.store import gradebook
from course.store.attempts import load_ledger
from course.store.deadlines import read_settings
from course.store.enrolments import by_folder
from course.store.folder import Course, read_record, write_whole
from course.store.marks import ClassMarks, class_marks
from course.store.masters import load_unit
from course.store.roster import Roster
from course.store.scores import unit_scores


def export(
    course: Course,
    wanted: str | None,
    output: Path,
    into: Path | None = None,
    *,
    column: str | None = None,
    out_of: float | None = None,
    autograded_only: bool = False,
    matches: list[str] | None = None,
) -> list[str]:
    """Write `output`, and return what the instructor should read."""
    _check_options(wanted, output, into, column, out_of)
    settings, sheet = read_settings(course), read_grade_sheet(into) if into else None
    if sheet and sheet.lms.per_assignment and not wanted:
        raise CourseError(f"A {sheet.lms.name} worksheet is for one assignment. Name its unit.")
    with course.locked(), gradebook.opened(course) as book:
        names = [
            n
            for n in course.unit_names([wanted] if wanted else [])
            if course.students(n) or unit_scores(book, n)
        ]
        if not names:
            raise CourseError("There is nothing to export. Run `mlfin collect` and `mlfin grade`.")
        roster = Roster.load(course)
        people = roster.enrol(sheet, names[0]) if sheet else []
        senders = [
            *((h.latest.sender, n) for n in names for h in load_ledger(course, n).values()),
            *((by_folder(folder), n) for n in names for folder in course.students(n)),
        ]
        roster.settle(matches or [], senders)
        if sheet and sheet.lms.per_assignment:
            _check_worksheet(
                sheet, {s.key for s, _ in senders if s.lms == sheet.lms.name}, names[0]
            )
        units = [
            class_marks(course, book, unit, roster, settings, autograded_only=autograded_only)
            for unit in (load_unit(course.source(name)) for name in names)
        ]
        _refuse_unmarked(units)
        told = {found.unit.name: [f"{found.unit.name}: {found.tally}"] for found in units}
        for found in units:
            told[found.unit.name] += found.notes
        if sheet:
            used = read_record(course.grade_columns, dict) or {}
            filling = Filling(sheet, people)
            for found in units:
                name = found.unit.name
                chosen = choose_column(sheet, name, column, used, alone=bool(wanted))
                used = {unit: title for unit, title in used.items() if title != chosen.title}
                used[name] = chosen.title
                told[name] += filling.fill(found, chosen, out_of)
            write_whole(output, filling.written())
            write_whole(course.grade_columns, json.dumps(used, indent=1).encode())
        else:
            table = tables.unit_table(units[0]) if wanted else tables.term_table(units)
            is_csv = output.suffix.lower() == ".csv"
            write_whole(output, tables.as_csv(table) if is_csv else tables.as_xlsx(table))
        if sheet or matches:
            roster.save(course)
    scope = ", with the autograded part alone" if autograded_only else ""
    return [*(line for lines in told.values() for line in lines), f"Wrote {output}{scope}."]


def _check_options(
    wanted: str | None, output: Path, into: Path | None, column: str | None, out_of: float | None
) -> None:
    suffix = output.suffix.lower()
    if into and (suffix not in (".csv", into.suffix.lower()) or suffix == ".xlsx"):
        raise CourseError("An LMS takes its sheet back as CSV. End the name after -o in .csv.")
    if not into and suffix not in (".csv", ".xlsx"):
        raise CourseError("End the name after -o in .csv or .xlsx.")
    if into and output.resolve() == into.resolve():
        raise CourseError(f"Give -o a new name, so that {into.name} keeps the grades it has now.")
    if (column or out_of is not None) and not (into and wanted):
        raise CourseError("--column and --out-of need a unit, and a sheet after --into.")
    if out_of is not None and not 0 < out_of < math.inf:
        raise CourseError("--out-of must be a number above 0.")


def _check_worksheet(sheet: GradeSheet, keys: set[str], unit: str) -> None:
    """Another assignment's worksheet has the same students, and would overwrite their grades."""
    if keys and not any(entry.key in keys for _, entry in sheet.students):
        raise CourseError(
            f"{sheet.sheet.name} is not the worksheet of the assignment that {unit} was collected "
            "from: its participant numbers differ."
        )


def _refuse_unmarked(units: list[ClassMarks]) -> None:
    if waiting := [
        f"{counted(u.unmarked, 'written answer')} in {u.unit.name}" for u in units if u.unmarked
    ]:
        raise CourseError(
            f"Still to be marked: {', '.join(waiting)}. Mark them in Formgrader, "
            "or add --autograded-only to export the autograded part alone."
        )
    for found in units:
        if not found.marks[0].max_points:
            raise CourseError(f"{found.unit.name} has no points to export.")
