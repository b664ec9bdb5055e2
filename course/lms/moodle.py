"""Moodle: `Ada Quill_880231_assignsubmission_file/hw.ipynb`, and the grading worksheet."""

import re
from collections import Counter

from course.lms.model import Column, Listed, Listing, Lms, Upload, split_name
from course.lms.sheet import Sheet, tidy

_PATH = re.compile(
    r"(?P<start>(?P<name>[^/]*?)_(?P<key>\d+)_assignsubmission_[a-z]+(?:_?/|_))(?P<file>.+)"
)


def uploads(listing: Listing) -> dict[str, Upload]:
    return {
        path: Upload(found["key"], found["name"], found["file"])
        for path in listing.paths
        if (found := _PATH.fullmatch(path))
    }


def is_header(cells: list[str]) -> bool:
    return {"identifier", "grade"} <= set(cells)


def listed(sheet: Sheet) -> list[Listed]:
    """The participant number changes with each assignment, so it is the id of last resort."""
    namesakes = Counter(map(tidy, sheet.values("full name")))
    titles = ("identifier", "full name", "email address", "id number", "username")
    rows = []
    for time, identifier, name, *handles in zip(
        sheet.values("last modified (submission)"), *map(sheet.values, titles)
    ):
        key = found[0] if (found := re.search(r"\d+$", identifier)) else ""
        alone = name and namesakes[tidy(name)] == 1
        label = name if alone else f"{name or 'participant'} {key}"
        lasting = key and next(filter(None, handles), label)
        rows.append(Listed(lasting, *split_name(name), tuple(handles), key, time.strip("-")))
    return rows


def columns(sheet: Sheet) -> list[Column]:
    max_points = next(filter(None, sheet.values("maximum grade")), "")
    holds = "a scale" if sheet.column("scale") is not None else ""
    return [
        Column(place, title.strip(), max_points, sheet.column("feedback comments"), holds)
        for place, title in enumerate(sheet.header)
        if tidy(title) == "grade"
    ]


def feedback_name(path: str) -> str:
    return f"{found['start']}feedback.html" if (found := _PATH.fullmatch(path)) else ""


LMS = Lms(
    "Moodle",
    uploads,
    is_header,
    listed,
    columns,
    id_titles=("identifier",),
    feedback_name=feedback_name,
    feedback_advice="Under Submissions, choose “Upload multiple feedback files in a zip”.",
    per_assignment=True,
    capped=True,
)
