"""Pack the feedback pages as the LMS's bulk upload takes them."""

import io
import zipfile

from course.lms import plain
from course.lms.known import KNOWN
from course.model.notebook import new_cell, to_bytes
from course.model.wording import counted, listed
from course.store.enrolments import Enrolment
from course.store.folder import Course, write_whole


def write_pack(course: Course, unit: str, pages: dict[Enrolment, str]) -> list[str]:
    """Write the unit's pack, if its work came from an LMS that takes one, and say what to do."""
    path = course.feedback_pack(unit)
    path.unlink(missing_ok=True)
    # Work that came by email goes back to the student's last submission in the LMS.
    origins = {
        enrolment: attempt
        for enrolment in pages
        for attempt in (enrolment.history.attempts if enrolment.history else ())
        if attempt.sender.lms != plain.LMS.name
    }
    if not origins:
        return []
    lms = KNOWN[next(iter(origins.values())).sender.lms]
    if not lms.feedback_name:
        return [f"Upload     {lms.name} takes no feedback files in bulk. {lms.feedback_advice}"]
    packed, left = {}, []
    for enrolment, page in pages.items():
        name = lms.feedback_name(origins[enrolment].origin) if enrolment in origins else ""
        if content := _in_the_form_of(name, page):
            packed[name] = content
        else:
            left.append(enrolment.label)
    lines = [f"Left out   no fitting file in {lms.name}, so send by hand: {listed(left)}"] * bool(
        left
    )
    if packed:
        write_whole(path, _zipped(packed))
        where = path.relative_to(course.root).as_posix()
        lines.append(f"Upload     {where} ({counted(len(packed), 'page')}). {lms.feedback_advice}")
    return lines


def _in_the_form_of(name: str, page: str) -> bytes:
    """Canvas shows feedback under the name of the student's own file, so it must open as one."""
    match name.lower().rpartition(".")[2]:
        case "html" | "htm":
            return page.encode()
        case "zip":
            return _zipped({"feedback.html": page.encode()})
        case "ipynb":
            return _as_notebook(page)
    return b""


def _as_notebook(page: str) -> bytes:
    body = page.partition("<body>")[2].rpartition("</body>")[0].strip()
    # On one line, and with no sign of mathematics, Markdown leaves the HTML as it is.
    entities = {ord(char): f"&#{ord(char)};" for char in "\n\r$\\`@"}
    source = f"<div>{body.translate(entities)}</div>"
    cells = [new_cell("markdown", source, "feedback")]
    return to_bytes({"nbformat": 4, "nbformat_minor": 5, "metadata": {}, "cells": cells})


def _zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()
