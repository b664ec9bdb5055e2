"""Write each student's feedback page, and pack the pages for the LMS."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import quote

from course.feedback.packs import write_pack
from course.feedback.page import page
from course.model.errors import CourseError
from course.model.exercise import Written
from course.model.marks import ClassMarks, Mark
from course.model.scores import UnitScores
from course.model.unit import Unit
from course.model.wording import counted
from course.store import gradebook
from course.store.deadlines import read_settings
from course.store.folder import Course, write_whole
from course.store.marks import class_marks
from course.store.masters import load_unit
from course.store.roster import Roster
from course.store.scores import unit_scores

#: By this file, nbgrader's exchange knows which attempt of which student a page is about.
SECRET = "submission_secret.txt"


@dataclass(frozen=True)
class Returned:
    """One unit's feedback, and what the instructor should know before it goes out."""

    unit: str
    pages: list[Path]
    notes: list[str]

    def lines(self) -> list[str]:
        pages = counted(len(self.pages), "page")
        return [f"{self.unit}: {pages} in feedback/<student>/{self.unit}/", *self.notes]


def write_feedback(
    course: Course, wanted: Sequence[str] = (), chosen: Callable[[str], bool] = lambda _: True
) -> list[Returned]:
    """Write the pages of every graded unit, or of those wanted, and pack them for the LMS.

    A student who is not `chosen` keeps the page that they have, if any.
    """
    settings, returned, waiting = read_settings(course), [], []
    with course.locked(), gradebook.opened(course) as book:
        roster = Roster.load(course)
        for name in course.unit_names(wanted):
            if unit_scores(book, name):
                marks = class_marks(course, book, load_unit(course.source(name)), roster, settings)
                returned.append(_write(course, marks, chosen))
            elif course.students(name):
                waiting.append(Returned(name, [], ["Not graded yet. Run `mlfin grade`."]))
    if not returned:
        raise CourseError("Nothing has been graded yet. Run `mlfin grade` first.")
    return returned + waiting


def _write(course: Course, marks: ClassMarks, chosen: Callable[[str], bool]) -> Returned:
    unit, pages, written = marks.unit, {}, []
    for scores, members in _by_submission(marks):
        path = course.feedback(scores.student, unit.name)
        if chosen(scores.student):
            shown = _with_pictures(course, unit, scores)
            texts = {m.enrolment: page(unit, shown, m.lateness, m.enrolment.name) for m in members}
            written += _save(path, {enrolment.id: text for enrolment, text in texts.items()})
            _address(path, course.submitted(scores.student, unit.name))
            pages |= texts
        elif path.exists():
            for mark in members:
                own = _member_page(path, mark.enrolment.id)
                pages[mark.enrolment] = (own if own.exists() else path).read_bytes().decode()
    notes = list(marks.notes)
    if marks.unmarked:
        notes.append(f"Unmarked   {counted(marks.unmarked, 'written answer')}, shown as such.")
    return Returned(unit.name, sorted(written), notes + write_pack(course, unit.name, pages))


def _by_submission(marks: ClassMarks) -> list[tuple[UnitScores, list[Mark]]]:
    """Each submission with the marks of its student or group.

    Where a group gets one page, it is the last member's. So the excused and those with more
    time come first: the group must not read of their arrangements.
    """
    found: dict[str, tuple[UnitScores, list[Mark]]] = {}
    for mark in sorted(marks.marks, key=lambda m: (not m.lateness.excused, m.lateness.days)):
        if scores := mark.standing:
            found.setdefault(scores.student, (scores, []))[1].append(mark)
    return list(found.values())


def _save(path: Path, pages: dict[str, str]) -> list[Path]:
    """One page for a submission, and another for each member whose deadline makes theirs differ."""
    common = [*pages.values()][-1]
    files = {_member_page(path, member): text for member, text in pages.items() if text != common}
    files[path] = common
    for earlier in set(path.parent.glob("*.html")) - files.keys():
        earlier.unlink()
    for place, text in files.items():
        write_whole(place, text.encode())
    return list(files)


def _member_page(path: Path, member: str) -> Path:
    return path.with_name(f"for {quote(member, safe='@')}.html")


def _with_pictures(course: Course, unit: Unit, scores: UnitScores) -> UnitScores:
    """The gradebook only names a written answer's pictures. The marker's copy holds them."""
    written = [item.id for item in unit.exercises if isinstance(item, Written)]
    illustrated = {key for key in written if "picture-" in scores.answers.get(key, "")}
    path = course.autograded(scores.student, unit.name)
    if not illustrated or not path.exists():
        return scores
    cells = json.loads(path.read_bytes())["cells"]
    whole = {cell["id"]: "".join(cell["source"]) for cell in cells if cell["id"] in illustrated}
    return replace(scores, answers=scores.answers | whole)


def _address(path: Path, submitted: Path) -> None:
    """Keep beside a page the exchange's files for the attempt that it is about."""
    for name in (SECRET, "timestamp.txt"):
        if (submitted / name).is_file():
            write_whole(path.with_name(name), (submitted / name).read_bytes())
        else:
            path.with_name(name).unlink(missing_ok=True)
