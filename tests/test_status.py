"""`mlfin status`, through a term."""

import json
import re

from mlfin.audit.answers import filled, references
from mlfin.grade import batch
from mlfin.masters.reading import load_unit
from mlfin.release import publish
from mlfin.status.screen import status
from mlfin.store.folder import read_files, write_whole
from tests.term import copy_lesson, mark, mlfin


def screen(course):
    return re.sub(" +", " ", "\n".join(status(course)))


def test_it_follows_a_unit_from_release_to_feedback(course, unit, grader):
    copy_lesson(course, "03_again")
    assert "Not released: 03_again" in screen(course)
    assert f"Next: mlfin collect {unit.name}" in screen(course)

    work = {"s1": references(unit), "s2": {}, "s3": {"u02-forecast": "Some words."}}
    for student, answers in work.items():
        write_whole(course.submitted(student, unit.name) / "work.ipynb", filled(unit, answers))
    write_whole(course.submitted("s4", unit.name) / "work.ipynb", b"{")
    assert f"{unit.name} 4 - - - -" in screen(course)
    assert f"Next: mlfin grade {unit.name}" in screen(course)

    batch.grade(course, grader, [(unit, [*work, "s4"])])
    assert f"{unit.name} 4 3 1 1 -" in screen(course)
    assert f"Next: mlfin mark {unit.name}" in screen(course)
    mlfin(course, "feedback")
    before = read_files(course.root, *(path.name for path in course.root.iterdir()))
    assert f"{unit.name} 4 3 1 1 3" in re.sub(" +", " ", mlfin(course, "status"))
    assert read_files(course.root, *(path.name for path in course.root.iterdir())) == before

    write_whole(course.submitted("s2", unit.name) / "work.ipynb", filled(unit, work["s1"]))
    assert f"{unit.name} 4 2 1" in screen(course)
    master = course.source(unit.name)
    master.write_text(json.dumps(json.loads(master.read_bytes())))
    assert f"{unit.name} 4 2 1" in screen(course)
    master.write_text(master.read_text().replace("check.unseen(grid_mle)", "pass"))
    assert f"{unit.name} 4 - 1" in screen(course)


def test_it_names_those_who_are_absent_or_failing_in_several_units(course, unit, grader):
    copy_lesson(course, "03_again")
    publish.release(course)
    again = load_unit(course.source("03_again"))
    for lesson, students in [(unit, ["able", "weak", "ill"]), (again, ["able"])]:
        for student in students:
            answers = references(lesson) if student == "able" else {}
            write_whole(course.submitted(student, lesson.name) / "w.ipynb", filled(lesson, answers))
        batch.grade(course, grader, [(lesson, students)])
    course.deadlines.write_text('[units.03]\nexcused = ["ill"]\n')
    assert "in several units: 1 student\n weak: 02 at 0%, 03 absent\n" in screen(course)


def test_feedback_is_due_again_once_a_mark_has_changed(course, unit, grader):
    for student in ["s1", "s2"]:
        work = filled(unit, {"u02-forecast": "Some words."})
        write_whole(course.submitted(student, unit.name) / "work.ipynb", work)
    batch.grade(course, grader, [(unit, ["s1", "s2"])])
    for student in ["s1", "s2"]:
        mark(course, student, 1)
    mlfin(course, "feedback")
    assert f"{unit.name} 2 2 - - 2" in screen(course)

    mark(course, "s2", 2)
    assert f"{unit.name} 2 2 - - 1" in screen(course)
    assert f"Next: mlfin feedback {unit.name}" in screen(course)
    mlfin(course, "feedback")
    assert f"{unit.name} 2 2 - - 2" in screen(course)


def test_a_lesson_that_was_passed_over_is_not_the_next_to_release(course, unit, grader):
    copy_lesson(course, "01_earlier")
    copy_lesson(course, "03_later")
    write_whole(course.submitted("s1", unit.name) / "work.ipynb", filled(unit, {}))
    batch.grade(course, grader, [(unit, ["s1"])])
    mlfin(course, "feedback")
    assert "Next: mlfin release 03_later" in screen(course)
