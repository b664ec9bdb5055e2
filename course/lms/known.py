"""The LMSs that we know, and which of them a grade sheet came from."""

import re
from dataclasses import dataclass
from pathlib import Path

from course.lms import blackboard, brightspace, canvas, moodle, plain
from course.lms.model import Listed, Lms
from course.lms.sheet import Row, Sheet, read_sheet, tidy
from course.model.errors import CourseError

#: The strictest forms come first.
KNOWN = {module.LMS.name: module.LMS for module in (moodle, brightspace, blackboard, canvas, plain)}


@dataclass(frozen=True)
class GradeSheet:
    lms: Lms
    sheet: Sheet
    students: list[tuple[Row, Listed]]


def named(name: str) -> Lms:
    for lms in KNOWN.values():
        if lms.name.casefold() == name.casefold():
            return lms
    raise CourseError(f"{name!r} is not a known LMS. Choose from {', '.join(KNOWN)}.")


def read_grade_sheet(path: Path) -> GradeSheet:
    """An LMS's grade sheet, or a plain class list."""
    if not path.is_file():
        raise CourseError(f"There is no file {path}.")
    sheet = read_sheet(path, lambda cells: any(lms.is_header(cells) for lms in KNOWN.values()))
    if sheet is None:
        raise CourseError(
            f"{path.name} has no header of a Canvas, Moodle, Blackboard or Brightspace grade "
            "sheet. Download it as CSV, with the LMS's language set to English. "
            "A class list of your own needs the columns `username` and `name`."
        )
    header = [tidy(cell) for cell in sheet.header]
    lms = next((lms for lms in KNOWN.values() if lms.is_header(header)), plain.LMS)
    students = [(row, entry) for row, entry in zip(sheet.rows, lms.listed(sheet)) if entry.id]
    if not students:
        raise CourseError(f"{path.name} lists no students.")
    lines: dict[str, int] = {}
    for row, entry in students:
        place = f"{path.name}, line {row.line}"
        if re.fullmatch(r"\d([.,]\d+)?E\+\d+|\d+[.,]0+|\d{1,3}([,.\s]\d{3})+", entry.id, re.I):
            raise CourseError(
                f"{place}: a spreadsheet has turned an id into the number {entry.id}. "
                "Download the sheet again, and use it without saving it in Excel."
            )
        if (first := lines.setdefault(entry.id.casefold(), row.line)) != row.line:
            raise CourseError(f"{place}: {entry.id} is on line {first} too. Remove one of them.")
    return GradeSheet(lms, sheet, students)
