import json
import subprocess
import sys

import pytest

from course.model.errors import CourseError
from course.model.exercise import Written
from course.model.notebook import role
from course.release import bundle, leaks, publish
from course.store.masters import load_unit, notebook_file


def edit(course, unit, cell_id, change):
    master = json.loads(course.source(unit.name).read_bytes())
    cell = next(cell for cell in master["cells"] if cell["id"] == cell_id)
    cell["source"] = change("".join(cell["source"]))
    course.source(unit.name).write_text(json.dumps(master))


def refused(course, unit, words):
    published = [course.release(unit.name), course.students_zip]
    before = [path.read_bytes() for path in published]
    with pytest.raises(CourseError, match=words):
        publish.release(course)
    assert [path.read_bytes() for path in published] == before


@pytest.mark.parametrize(
    ("cell", "marker", "typo"),
    [
        ("u02-grid-test", "HIDDEN TESTS", "HIDDEN TEST"),
        ("u02-grid-test", "HIDDEN TESTS", "HIDEN TESTS"),
        ("u02-grid-test", "### BEGIN HIDDEN TESTS", "# begin hidden tests"),
        ("u02-grid-test", "### END HIDDEN TESTS", ""),
        ("u02-grid-test", "### ", "    ### "),
        ("u02-grid", "BEGIN SOLUTION", "Begin Solution"),
        ("u02-grid", "SOLUTION", "SOLUTON"),
        ("u02-grid", "BEGIN", "BEIGN"),
        ("u02-grid", "### BEGIN SOLUTION", "### END SOLUTION"),
        ("u02-cell-03", "clients = ", "### BEGIN SOLUTION\nclients = "),
        ("u02-cell-01", "By the end", "=== BEGIN MARK SCHEME ===\nBy the end"),
    ],
)
def test_a_mistyped_marker_is_refused_by_cell(course, unit, cell, marker, typo):
    edit(course, unit, cell, lambda source: source.replace(marker, typo))
    refused(course, unit, cell)


def test_a_side_file_is_refused_by_name(course, unit):
    (course.source(unit.name).parent / "solutions.py").touch()
    refused(course, unit, "solutions.py")


@pytest.mark.parametrize("content", [b"", b'{"cells": [', b"[]", b"{}", b'{"cells": [{}]}'])
def test_a_broken_master_is_refused_by_name(course, unit, content):
    course.source(unit.name).write_bytes(content)
    refused(course, unit, unit.name)


def planted(unit):
    coding, written = unit.exercises[0], next(e for e in unit.exercises if isinstance(e, Written))
    return {
        "answer to.*Exercise 1": coding.reference.split("SOLUTION\n")[1].split("###")[0],
        "hidden test.*Exercise 1": coding.tests[0].hidden,
        "answer to.*Written": written.reference.splitlines()[-1],
        "hidden test.*Question 4": "Copies bring no new information, and s/n is unchanged.",
    }


@pytest.mark.parametrize("number", range(4))
def test_a_leak_planted_in_a_lesson_is_caught(course, unit, number):
    words, secret = list(planted(unit).items())[number]
    edit(course, unit, "u02-cell-01", lambda source: f"{source}\n{secret.replace('    ', '  ')}")
    refused(course, unit, words)


def test_a_leak_planted_in_another_file_of_the_zip_is_caught(course, unit):
    with (course.root / "LICENSE").open("a") as licence:
        licence.write(unit.exercises[0].tests[0].hidden)
    refused(course, unit, "LICENSE holds a hidden test")


def test_a_master_put_in_the_zip_is_caught(course, unit):
    packed = bundle.build(course, {unit.name: {"a.ipynb": notebook_file(unit.master)}})
    with pytest.raises(CourseError, match="nbgrader marker"):
        leaks.refuse_leaks({"students.zip": packed}, leaks.secrets([unit]))


def test_what_running_the_master_left_behind_is_not_released(course, unit):
    master = json.loads(course.source(unit.name).read_bytes())
    master["metadata"]["widgets"] = {"state": "an answer"}
    for cell in master["cells"]:
        if role(cell) == "solution":
            cell["outputs"] = [{"output_type": "stream", "name": "stdout", "text": "an answer"}]
            cell["id"] = cell["id"].replace("u02", "made-by-jupyter")
    course.source(unit.name).write_text(json.dumps(master))
    assert load_unit(course.source(unit.name)).released == unit.released


def test_the_zip_works_alone_and_is_repeatable(course, tmp_path):
    first = course.students_zip.read_bytes()
    publish.release(course)
    assert course.students_zip.read_bytes() == first
    [notebook] = bundle.unpack(first, tmp_path / "a folder").values()
    folder = notebook.parent
    assert {path.name for path in folder.iterdir()} == {
        *("02_maximum_likelihood.ipynb", "helpers", "START_HERE.md", "LICENSE"),
        *("environment.yml", "requirements.txt", "pyproject.toml"),
    }
    script = "import sys; sys.modules['course'] = None\nfrom helpers import check, data, plots\n"
    script += "print(len(data.card_clients()), data.FOLDER)"
    shown = subprocess.check_output([sys.executable, "-c", script], cwd=folder, text=True)
    assert shown.startswith(f"24000 {folder}")
