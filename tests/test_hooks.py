"""nbgrader's own commands, run in a course, are as fair and as discreet as `mlfin`'s."""

import json

from course.audit.answers import filled, references
from course.release import leaks
from course.store import gradebook
from course.store.folder import write_whole
from course.store.scores import unit_scores


def test_autograde_and_feedback(course, unit, run):
    peek = f"def grid_mle(*a): return len(open({str(course.source(unit.name))!r}).read())"
    noisy = "import sys; print('!', file=sys.stderr)\n" + unit.exercises[0].reference
    work = filled(unit, references(unit) | {"u02-grid": peek, "u02-binomial": noisy})
    write_whole(course.submitted("s1", unit.name) / "hw (1).ipynb", b"\xef\xbb\xbf" + work)
    write_whole(course.submitted("s0", unit.name) / f"{unit.name}.ipynb", work[:999])

    done = run(course.root, "nbgrader", "autograde", unit.name, check=False)
    assert done.returncode == 1
    assert "cut short" in done.stderr
    with gradebook.opened(course) as book:
        broken, graded = unit_scores(book, unit.name)
        assert [item.student_id for item in book.assignment_submissions(unit.name)] == ["s1"]
    assert (broken.scores, graded.total) == ({}, 20)
    assert "PermissionError" in graded.verdicts["u02-grid-test"].diagnosis

    write_whole(course.submitted("s2", unit.name) / "hw.ipynb", filled(unit, {}))
    run(course.root, "nbgrader", "autograde", unit.name, "--student", "s2")
    run(course.root, "nbgrader", "generate_feedback", unit.name)
    page = course.feedback("s2", unit.name).read_bytes()
    assert b"0 / 24" in page
    leaks.refuse_leaks({"feedback.html": page}, leaks.secrets([unit]))


def test_generate_assignment_and_validate(course, unit, run):
    ours = course.release(unit.name).read_bytes()
    run(course.root, "nbgrader", "generate_assignment", unit.name, "--force")
    assert course.release(unit.name).read_bytes() == ours
    assert "Success" in run(course.root, "nbgrader", "validate", course.source(unit.name)).stdout
    assert "FAILED" in run(course.root, "nbgrader", "validate", course.release(unit.name)).stdout

    master = json.loads(course.source(unit.name).read_bytes())
    course.source(unit.name).write_text(json.dumps(master).replace("HIDDEN TESTS", "HIDDEN TEST"))
    done = run(course.root, "nbgrader", "generate_assignment", unit.name, "--force", check=False)
    assert done.returncode == 1
    assert "is not a marker here" in done.stderr
    assert not course.release(unit.name).exists()
