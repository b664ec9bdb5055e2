"""What holds for every notebook of the course."""

import json
import re
from collections import Counter
from pathlib import Path

import pytest

from course.model.answers import read_answers
from course.model.exercise import Quiz, Written
from course.model.notebook import role
from course.store.folder import Course
from course.store.masters import load_units, notebook_file

CHECKOUT = Course.around(Path(__file__))
UNITS = load_units(CHECKOUT)
each_unit = pytest.mark.parametrize("lesson", UNITS, ids=lambda unit: unit.name)


def coding(unit):
    return [
        exercise for exercise in unit.exercises if exercise.tests and not isinstance(exercise, Quiz)
    ]


@each_unit
def test_the_release_has_not_drifted(lesson):
    released = CHECKOUT.release(lesson.name).read_bytes()
    assert released == notebook_file(lesson.released), "Run `mlfin release`."


@each_unit
def test_the_master_is_clean(lesson):
    for cell in json.loads(CHECKOUT.source(lesson.name).read_bytes())["cells"]:
        assert not cell.get("outputs")
        assert cell["metadata"].get("nbgrader", {}).get("grade_id", cell["id"]) == cell["id"]


@each_unit
def test_it_is_a_full_lesson(lesson):
    code = "\n".join(cell["source"] for cell in lesson.master["cells"] if role(cell) == "lesson")
    assert len(re.findall(r"plt\.subplots\(", code)) >= 4
    assert "plots.slider(" in code
    assert code.endswith(f'check.progress("{lesson.name}")')
    assert (5 if "capstone" in lesson.name else 7) <= len(coding(lesson)) <= 10
    assert all(exercise.task.count("<summary>Hint") >= 2 for exercise in coding(lesson))
    assert 1 <= sum(isinstance(exercise, Written) for exercise in lesson.exercises) <= 2
    assert 3 <= sum(isinstance(exercise, Quiz) for exercise in lesson.exercises) <= 5


@each_unit
def test_the_opening_and_the_syllabus_state_its_true_points(lesson):
    points = f"{sum(lesson.points.values()):g}"
    minutes = re.search(rf"(\d+) minutes · {points} points", lesson.master["cells"][0]["source"])
    assert minutes
    syllabus = (CHECKOUT.root / "docs" / "syllabus.md").read_text(encoding="utf-8")
    [row] = [line for line in syllabus.splitlines() if line.startswith(f"| {lesson.title} |")]
    assert row.endswith(f"| {minutes[1]} | {len(coding(lesson))} | {points} |")


def test_no_two_exercises_share_a_name():
    names = Counter(name for unit in UNITS for exercise in coding(unit) for name in exercise.names)
    assert [name for name, count in names.items() if count > 1] == []


def test_the_course_has_its_promised_size():
    listed = [a for unit in UNITS for a in read_answers(unit).listed]
    assert sum(len(coding(unit)) for unit in UNITS) >= 80
    assert len({(a.exercise.id, a.diagnosis) for a in listed if a.diagnosis}) >= 240
