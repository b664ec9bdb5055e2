"""With no configuration at all, nbgrader scores each reference in full and each blank 0."""

import json
import os
import shutil
import subprocess
import sysconfig
from pathlib import Path

import pytest
from nbgrader.api import Gradebook

from mlfin.audit.answers import filled, references
from mlfin.masters.reading import load_lessons
from mlfin.model.notebook import role, to_bytes
from mlfin.store.folder import Course, write_whole

CHECKOUT = Course.around(Path(__file__))


def graded(folder, unit):
    """A course with this lesson alone, and a solved and a blank submission."""
    course = Course(folder)
    shutil.copytree(unit.folder, course.source(unit.name).parent)
    # nbval runs the solved lesson whole, so here only its set-up, answers and tests run.
    solved = json.loads(filled(unit, references(unit)))
    solved["cells"] = [cell for cell in solved["cells"] if role(cell) != "lesson"]
    for student, content in [("reference", to_bytes(solved)), ("blank", filled(unit, {}))]:
        write_whole(course.submitted(student, unit.name) / f"{unit.name}.ipynb", content)
    path = os.pathsep.join([sysconfig.get_path("scripts"), os.defpath])
    for step in ("generate_assignment", "autograde"):
        environment = os.environ | {"PATH": path}
        subprocess.run(["nbgrader", step, "*"], cwd=course.root, env=environment, check=True)
    return course


def cells(plain, student, unit, *roles):
    notebook = json.loads(plain.autograded(student, unit.name).read_bytes())
    return [cell for cell in notebook["cells"] if role(cell) in roles]


def assert_full_marks_and_none(plain, lesson):
    with Gradebook(f"sqlite:///{plain.gradebook}") as book:
        reference = book.find_submission(lesson.name, "reference")
        assert reference.code_score == reference.max_code_score > 0
        assert book.find_submission(lesson.name, "blank").score == 0


def assert_the_blank_shows_the_whole_lesson_with_no_error_or_warning(plain, lesson):
    shown = cells(plain, "blank", lesson, "setup", "lesson", "solution")
    outputs = [output for cell in shown for output in cell["outputs"]]
    assert [o for o in outputs if o["output_type"] == "error" or o.get("name") == "stderr"] == []
    # The other figures are drawn by the student's own functions, and say what they wait for.
    assert any("image/png" in output.get("data", {}) for output in outputs)
    assert sum("This cell waits for" in "".join(o.get("text", "")) for o in outputs) >= 3
    for cell in cells(plain, "blank", lesson, "test"):
        assert "not attempted" in "".join(cell["outputs"][0]["text"])
        assert cell["outputs"][0]["name"] == "stdout"


@pytest.mark.parametrize("lesson", load_lessons(CHECKOUT), ids=lambda unit: unit.name)
def test_unconfigured_nbgrader(tmp_path, lesson):
    course = graded(tmp_path, lesson)
    assert_full_marks_and_none(course, lesson)
    assert_the_blank_shows_the_whole_lesson_with_no_error_or_warning(course, lesson)
