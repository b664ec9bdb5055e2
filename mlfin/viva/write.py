"""Write a unit's viva: a page for each student, the keys, and a sheet for the marks."""

import hashlib
import secrets
from dataclasses import replace

import numpy as np

from mlfin.bank.reading import read_bank
from mlfin.grade.pool import Grader
from mlfin.html import template
from mlfin.masters.reading import load_lessons
from mlfin.model.errors import CourseError
from mlfin.model.exams import Exam, Problem, Sitting
from mlfin.model.grades import UnitGrade
from mlfin.model.unit import Unit
from mlfin.model.wording import counted
from mlfin.store import gradebook
from mlfin.store.deadlines import read_term_rules
from mlfin.store.folder import Course, write_whole
from mlfin.store.grades import read_class_grades
from mlfin.store.mark_sheet import offer_mark_sheet
from mlfin.store.roster import Roster
from mlfin.viva.questions import QUESTIONS, own_functions, questions, to_run


def write_viva(course: Course, wanted: str, sample: int | None, trusted: bool) -> list[str]:
    """Running it again gives each student the same questions, if their code is the same."""
    [unit] = load_lessons(course, [wanted])
    bank = read_bank(course, unit.name)
    if not bank.questions:
        raise CourseError(f"A viva needs course/questions/{unit.name}.py. See docs/questions.md.")
    with course.locked():
        viva = _record(course, unit)
        grades = _chosen(course, unit, viva, sample)
        rngs = {grade.enrolment: _own_rng(viva, grade) for grade in grades}
        with Grader(course.root, trusted=trusted) as grader:
            grader.warm_up()
            functions = {
                grade.enrolment: own_functions(bank, _code(unit, grade), rngs[grade.enrolment])
                for grade in grades
            }
            jobs = ((who, unit, to_run(own)) for who, own in functions.items() if own)
            values = {who: result.answers for who, result in grader.grade(jobs)}
        pages = {
            who: questions(bank, own, values.get(who, {}), rngs[who])
            for who, own in functions.items()
        }
        path = course.root / "reports" / f"{unit.name}-viva.html"
        write_whole(path, template("viva/page.html").render(unit=unit, pages=pages).encode())
        course.save_exam(replace(viva, sample=[who.id for who in pages] if sample else []))
        advice = offer_mark_sheet(course, viva, {who.id: who.student_name for who in pages})
    return [f"Wrote {path}, with {counted(len(pages), 'student')} and then the keys.", advice]


def _record(course: Course, unit: Unit) -> Exam:
    name = f"viva_{unit.name}"
    places = [Problem(unit.name, str(number), "") for number in range(QUESTIONS)]
    new = Exam(name, Sitting.VIVA, {"a": places}, seed=secrets.randbits(63), released=True)
    return course.exams.get(name, new)


def _chosen(course: Course, unit: Unit, viva: Exam, sample: int | None) -> list[UnitGrade]:
    """All who are not excused, or some of them. A larger sample holds any smaller one."""
    if not course.students(unit.name):
        raise CourseError(f"{unit.name} has no work yet. Run `mlfin collect` and `mlfin grade`.")
    with gradebook.opened(course) as book:
        found = read_class_grades(course, book, unit, Roster.load(course), read_term_rules(course))
    grades = [grade for grade in found.grades if not grade.lateness.excused]
    in_random_order = sorted(grades, key=lambda grade: _own_rng(viva, grade).random())
    return sorted(in_random_order[:sample], key=lambda grade: grade.enrolment.id.casefold())


def _own_rng(viva: Exam, grade: UnitGrade) -> np.random.Generator:
    return np.random.default_rng([viva.seed, *hashlib.sha256(grade.enrolment.id.encode()).digest()])


def _code(unit: Unit, grade: UnitGrade) -> dict[str, str]:
    answers = grade.unit_scores.answers if grade.unit_scores else {}
    return {exercise.function: answers.get(exercise.id, "") for exercise in unit.coding}
