"""Canvas: `quillada_LATE_40117_9910233_hw.ipynb`, and the exported gradebook."""

import re

from course.lms.model import Column, Listed, Listing, Lms, Upload, split_name
from course.lms.sheet import Sheet, tidy

_REST = r"_(?:(?P<order>\d{1,18})_(?P<file>[^/]+)|(?P<typed>(?:text|link)\.html))"
_ANONYMOUS = re.compile(rf"(?P<name>)(?P<late>LATE_)?(?P<key>anon_[A-Za-z0-9]{{5}}){_REST}")
_NAMED = re.compile(rf"(?P<name>[^/ ]*?)(?P<late>_LATE)?_(?P<key>\d+){_REST}")
_ASSIGNMENT = re.compile(r".+\(\d+\)")


def uploads(listing: Listing) -> dict[str, Upload]:
    return {
        path: Upload(
            found["key"],
            found["name"],
            found["file"] or found["typed"],
            order=int(found["order"] or 0),
            late=bool(found["late"]),
        )
        for path in listing.paths
        if (found := _ANONYMOUS.fullmatch(path) or _NAMED.fullmatch(path))
    }


def is_header(cells: list[str]) -> bool:
    return {"id", "section"} <= set(cells) and bool({"student", "lastname"} & set(cells))


def listed(sheet: Sheet) -> list[Listed]:
    titles = ("id", "student", "firstname", "lastname", "sis login id", "sis user id")
    rows = []
    for key, name, first, last, *handles in zip(*map(sheet.values, titles)):
        if name:
            first, last = split_name(name)
        rows.append(Listed(key, first, last, tuple(handles), key))
    return rows


def columns(sheet: Sheet) -> list[Column]:
    rows = (row.cells for row in sheet.rows if "points possible" in map(tidy, row.cells))
    max_points = next(rows, [""] * len(sheet.header))
    return [
        Column(place, title.strip(), max_points[place])
        for place, title in enumerate(sheet.header)
        if _ASSIGNMENT.fullmatch(tidy(title))
    ]


def feedback_name(path: str) -> str:
    """Canvas finds the student by the two numbers in the downloaded name, so that name stays."""
    found = _NAMED.fullmatch(path) or _ANONYMOUS.fullmatch(path)
    return path if found and found["order"] else ""


LMS = Lms(
    "Canvas",
    uploads,
    is_header,
    listed,
    columns,
    id_titles=("id", "sis user id", "sis login id"),
    feedback_name=feedback_name,
    feedback_advice="On the assignment's page, choose Re-Upload Submissions.",
    excused="EX",
)
