import io
import zipfile
from datetime import datetime

import nbformat

from benchmarks.downloads import Submission, synthetic_class, write_zip
from tests.term import LESSON, graded_course, mlfin, tree, work

CLASS = synthetic_class(3)
DUE = 'timezone = "UTC"\npercent_per_day = 25\n[units.02]\ndue = "2026-10-06"\n'
NEXT_DAY = datetime(2026, 10, 7, 9, 30)


def packed(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_canvas_gets_each_page_in_the_form_of_the_students_file(
    released_course, tmp_path, unit, grader
):
    handed_in = [
        Submission(CLASS[0], work(unit, writing="It costs $5\n\n<script>or $6"), NEXT_DAY),
        Submission(CLASS[1], {"a.zip": write_zip(tmp_path / "a.zip", work(unit)).read_bytes()}),
        Submission(CLASS[2], {"a.pdf": b"%PDF"}),
    ]
    course = graded_course(released_course, tmp_path, unit, grader, "canvas", CLASS, handed_in)
    course.deadlines.write_text(DUE)
    said = mlfin(course, "feedback")
    assert "by hand: Synthetic Student0003" in said and "1 written answer" in said
    assert "not penalised: Synthetic Student0001" in said

    pack = packed(course.feedback_pack(LESSON))
    assert list(pack) == sorted(packed(tmp_path / "download.zip"))[:2]
    as_notebook, as_zip = pack.values()
    nbformat.validate(notebook := nbformat.reads(as_notebook.decode(), 4))
    (text,) = (cell.source for cell in notebook.cells)
    assert "21 / 24 points" in text and "<span>&#36;</span>5" in text and "&lt;script&gt;" in text
    assert "\n" not in text
    page = course.feedback("40002", LESSON).read_bytes()
    assert packed(io.BytesIO(as_zip)) == {"feedback.html": page}


def test_the_page_follows_the_settings_for_nbgrader_too(released_course, tmp_path, unit, grader):
    handed_in = [Submission(CLASS[0], work(unit), NEXT_DAY)]
    course = graded_course(released_course, tmp_path, unit, grader, "brightspace", CLASS, handed_in)
    for settings, expected in [
        (DUE, "15 / 24 points"),
        (f'{DUE}extensions = {{ syn_0001 = "2026-10-07" }}', "21 / 24 points"),
        (f'{DUE}excused = ["0000001"]', "You are excused"),
    ]:
        course.deadlines.write_text(settings)
        mlfin(course, "feedback", 2)
        page = course.feedback("40001", LESSON).read_text(encoding="utf-8")
        assert expected in page and ("late penalty" in page) == (settings == DUE)
        name = "40001-88001 - Synthetic Student0001 - Oct 7, 2026 930 AM/feedback.html"
        assert packed(course.feedback_pack(LESSON)) == {name: page.encode()}

    before = tree(course.root / "feedback/40001")
    mlfin(course, "feedback", 2)
    assert tree(course.root / "feedback/40001") == before
