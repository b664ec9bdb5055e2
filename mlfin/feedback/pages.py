"""Write each student's feedback page, and pack the pages for the LMS."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from mlfin.feedback.packs import write_pack
from mlfin.feedback.page import page
from mlfin.masters.assessments import Assessment, has_results, read_assessment
from mlfin.model.errors import CourseError
from mlfin.model.exercise import Written
from mlfin.model.scores import UnitScores
from mlfin.model.unit import Unit
from mlfin.model.wording import counted
from mlfin.store import gradebook
from mlfin.store.autograded import with_pictures
from mlfin.store.deadlines import read_term_rules
from mlfin.store.fingerprints import grader_digest
from mlfin.store.folder import Course, write_whole
from mlfin.store.returned import note_pages
from mlfin.store.roster import Roster
from mlfin.store.scores import count_worded_otherwise

#: By this file, nbgrader's exchange knows which attempt of which student a page is about.
SECRET = "submission_secret.txt"


@dataclass(frozen=True)
class UnitFeedback:
    """One unit's feedback, and what the instructor should know before it goes out."""

    unit: str
    pages: list[Path]
    notes: list[str]
    #: The folders whose pages those are.
    students: frozenset[str] = frozenset()

    def lines(self) -> list[str]:
        pages = counted(len(self.pages), "page")
        return [f"{self.unit}: {pages} in feedback/<student>/{self.unit}/", *self.notes]


def write_feedback(
    course: Course, wanted: Sequence[str] = (), chosen: Callable[[str], bool] = lambda _: True
) -> list[UnitFeedback]:
    """Write the pages of every graded unit, or of those wanted, and pack them for the LMS.

    A student who is not `chosen` keeps the page that they have, if any.
    """
    term, returned, waiting = read_term_rules(course), [], []
    with course.locked(), gradebook.opened(course) as book:
        roster = Roster.load(course)
        for name in course.assessments(wanted):
            if has_results(course, book, name):
                found = read_assessment(course, book, name, roster, term)
                written = _write(course, found, chosen)
                note_pages(course, book, name, written.students)
                units = [form.grades.unit for form in found.forms]
                behind = sum(count_worded_otherwise(book, u.name, grader_digest(u)) for u in units)
                if behind:
                    written.notes.append(
                        f"Old words  on {counted(behind, 'page')}. To renew them, run `mlfin grade`"
                        " and then this command again."
                    )
                returned.append(written)
            elif course.students(name):
                waiting.append(UnitFeedback(name, [], ["Not graded yet. Run `mlfin grade`."]))
    if not returned:
        raise CourseError("Nothing has been graded yet. Run `mlfin grade` first.")
    return returned + waiting


def _write(course: Course, found: Assessment, chosen: Callable[[str], bool]) -> UnitFeedback:
    name, pages, written = found.whole.unit.name, {}, set()
    for form in found.forms:
        unit = form.grades.unit
        for grade in form.grades.grades:
            if not (scores := grade.unit_scores):
                continue
            # The members of a group share one page.
            path = course.feedback(scores.student, name)
            if chosen(scores.student) and scores.student not in written:
                shown = _with_pictures(course, unit, scores)
                student = grade.enrolment.name
                text = page(unit, shown, grade.lateness, student, form.problems, form.voided)
                _renew(path, text.encode())
                _copy_exchange_files(path, course.submitted(scores.student, unit.name))
                written.add(scores.student)
            if path.exists():
                pages[grade.enrolment] = path
    notes = list(found.whole.notes)
    if unmarked := found.whole.unmarked:
        notes.append(f"Unmarked   {counted(unmarked, 'written answer')}, shown as such.")
    paths = sorted(course.feedback(student, name) for student in written)
    return UnitFeedback(name, paths, notes + write_pack(course, name, pages), frozenset(written))


def _with_pictures(course: Course, unit: Unit, scores: UnitScores) -> UnitScores:
    answers = dict(scores.answers)
    for key in answers.keys() & {item.id for item in unit.exercises if isinstance(item, Written)}:
        answers[key] = with_pictures(course, unit, scores.student, key, answers[key])
    return replace(scores, answers=answers)


def _copy_exchange_files(path: Path, submitted: Path) -> None:
    """Keep beside a page the exchange's files for the attempt that it is about."""
    for name in (SECRET, "timestamp.txt"):
        if (submitted / name).is_file():
            _renew(path.with_name(name), (submitted / name).read_bytes())
        else:
            path.with_name(name).unlink(missing_ok=True)


def _renew(path: Path, content: bytes) -> None:
    """Replacing a file waits for the disk, and a second run changes few of them."""
    if not path.exists() or path.read_bytes() != content:
        write_whole(path, content)
