"""No LMS: a folder or a file named after each student, and a class list of one's own."""

import re
from pathlib import PurePosixPath

from course.lms.model import Column, Listed, Listing, Lms, Upload, split_name
from course.lms.sheet import Sheet

_IDS = ("username", "student id", "id", "email", "e mail", "email address")
_NAMES = ("name", "full name", "student")


def uploads(listing: Listing) -> dict[str, Upload]:
    files = {}
    for path in listing.paths:
        label, _, file = path.partition("/")
        if not file:
            # A browser's "(1)" and the unit's name are no part of the student's.
            stem = re.sub(r" ?\(\d+\)$", "", PurePosixPath(path).stem)
            label = stem.replace(listing.unit, "").strip(" _-")
            known = label.casefold() in listing.handles
            if not known and not path.lower().endswith((".ipynb", ".zip", ".pdf", ".html", ".py")):
                continue
        if label and not label.startswith("."):
            files[path] = Upload(label, label, file or path)
    return files


def is_header(cells: list[str]) -> bool:
    named = bool({*_NAMES, "last name"} & set(cells))
    return "username" in cells or (named and bool(set(_IDS) & set(cells)))


def listed(sheet: Sheet) -> list[Listed]:
    names = zip(sheet.values(*_NAMES), sheet.values("first name"), sheet.values("last name"))
    return [
        Listed(next(filter(None, ids), ""), *(split_name(name) if name else (first, last)), ids)
        for (name, first, last), ids in zip(names, zip(*map(sheet.values, _IDS)))
    ]


def columns(sheet: Sheet) -> list[Column]:
    taken = {sheet.column(title) for title in (*_IDS, *_NAMES, "first name", "last name")}
    return [
        Column(place, title.strip(), "")
        for place, title in enumerate(sheet.header)
        if place not in taken and title.strip()
    ]


LMS = Lms(
    "plain", uploads, is_header, listed, columns, id_titles=_IDS, imports=False, excused="excused"
)
