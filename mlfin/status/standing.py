"""Where each assessment stands.

The other commands read every submission to see whether its grade is current. This must be quick,
so it reads only those whose files are newer than their result.
"""

from dataclasses import dataclass, field
from pathlib import Path

from mlfin.model.deadlines import ClassDeadline, TermRules
from mlfin.model.enrolments import Enrolment
from mlfin.store.enrolments import read_class_list
from mlfin.store.folder import Course
from mlfin.store.gradebook import Gradebook
from mlfin.store.returned import with_current_pages
from mlfin.store.roster import Roster
from mlfin.store.totals import Total, read_totals


@dataclass
class Standing:
    name: str
    released: bool
    #: Folders in `submitted/`, or students on a sheet.
    collected: set[str]
    to_grade: set[str] = field(default_factory=set)
    #: The units or forms in which each folder's work has no score, or has answers to be marked.
    held: dict[str, str] = field(default_factory=dict)
    to_mark: dict[str, int] = field(default_factory=dict)
    #: By folder: the share that it has earned of the points that are settled.
    shares: dict[str, float] = field(default_factory=dict)
    with_feedback: set[str] = field(default_factory=set)
    #: Everyone on its class list, and the ids of those who owe no work.
    enrolments: list[Enrolment] = field(default_factory=list)
    excused: set[str] = field(default_factory=set)

    @property
    def is_begun(self) -> bool:
        return self.released or bool(self.collected)

    @property
    def graded(self) -> set[str]:
        return self.collected - self.to_grade - self.held.keys()


def read_standing(
    course: Course, book: Gradebook | None, name: str, roster: Roster, term: TermRules
) -> Standing:
    exam = course.exams.get(name)
    released = exam.released if exam else course.is_released(name)
    standing = Standing(name, released, set(course.students(name)))
    if not standing.collected:
        return standing
    for student, row in exam.marks.items() if exam else ():
        standing.shares[student] = sum(row.marks) / sum(course.exams[name].points)
    seen: set[str] = set()
    totals: list[Total] = []
    for unit in course.units_of(name):
        students = standing.collected if unit == name else set(course.students(unit))
        own = [one for one in read_totals(book, unit) if one.student in students] if book else []
        _add_unit(course, unit, students, own, standing)
        totals += own
        standing.held |= dict.fromkeys(seen & students, name)
        seen |= students
    standing.with_feedback = standing.graded & with_current_pages(course, name, totals)
    standing.enrolments = read_class_list(course, name, roster).enrolments
    deadline = ClassDeadline(term, name, standing.enrolments)
    standing.excused = {one.id for one in standing.enrolments if deadline.excuses(one)}
    standing.excused |= set(deadline.deadline.excused)
    return standing


def _add_unit(
    course: Course, unit: str, students: set[str], totals: list[Total], standing: Standing
) -> None:
    fingerprints = {total.student: total.fingerprint for total in totals}
    standing.to_grade |= students - fingerprints.keys() | _stale(course, unit, fingerprints)
    standing.held |= {total.student: unit for total in totals if total.problem}
    for total in totals:
        if total.student in standing.held:
            continue
        if total.unmarked:
            standing.to_mark[unit] = standing.to_mark.get(unit, 0) + total.unmarked
        if total.out_of:
            standing.shares[total.student] = total.earned / total.out_of


def _stale(course: Course, unit: str, fingerprints: dict[str, str]) -> set[str]:
    graded_at = {
        student: _changed(course.autograded(student, unit).parent) for student in fingerprints
    }
    in_doubt = [s for s, time in graded_at.items() if _changed(course.submitted(s, unit)) > time]
    lesson_changed = max(map(_changed, [course.source(unit), course.answers(unit)]))
    graded_earlier = [student for student, time in graded_at.items() if time < lesson_changed]
    # If the tests have changed, they have done so for everyone, and one student shows it.
    witness = graded_earlier[:1]
    if not (in_doubt or witness):
        return set()

    from mlfin.masters.reading import load_unit
    from mlfin.store.fingerprints import tests_digest
    from mlfin.store.submissions import current

    loaded = load_unit(course.source(unit))
    tests = tests_digest(course, loaded)
    stale = {
        student
        for student in {*in_doubt, *witness}
        if current(course, loaded, student, tests)[0].fingerprint != fingerprints[student]
    }
    if stale.intersection(witness).difference(in_doubt):
        stale.update(graded_earlier)
    return stale


def _changed(path: Path) -> float:
    return path.stat().st_mtime if path.exists() else 0
