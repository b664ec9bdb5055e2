"""Grading into the gradebook loses nothing, whatever happens before, during or after."""

import json
import os
import shutil
import subprocess
import sysconfig
import time
from pathlib import Path

import psutil
import pytest

from course.audit import sample
from course.audit.answers import filled, references
from course.grade import batch
from course.release import publish
from course.store import gradebook
from course.store.folder import Course, write_whole
from course.store.masters import load_unit
from course.store.scores import unit_scores

ESSAY = "u02-forecast"


@pytest.fixture
def term(course, unit, grader):
    class Term:
        def hand_in(self, answers=None, content=None, name="hw.ipynb"):
            content = content or filled(
                unit, references(unit) | {ESSAY: "First thoughts."} | (answers or {})
            )
            write_whole(course.submitted("s1", unit.name) / name, content)

        def grade(self, **options):
            work = [(load_unit(course.source(unit.name)), course.students(unit.name))]
            return batch.grade(course, grader, work, **options)

        def standing(self):
            with gradebook.opened(course) as book:
                return unit_scores(book, unit.name, "s1")[0]

        def mark(self):
            with gradebook.opened(course) as book:
                book.find_grade(ESSAY, unit.name, unit.name, "s1").manual_score = 2
                book.find_comment(ESSAY, unit.name, unit.name, "s1").manual_comment = "Say why."
                book.db.commit()

        def edit_master(self, change):
            master = json.loads(course.source(unit.name).read_bytes())
            change(master["cells"])
            course.source(unit.name).write_text(json.dumps(master))

    term = Term()
    term.hand_in()
    term.grade()
    return term


def totals(course, unit):
    with gradebook.opened(course) as book:
        return {standing.student: standing.scores for standing in unit_scores(book, unit.name)}


def test_nbgrader_reads_the_same_score(term, course, unit):
    with gradebook.opened(course) as book:
        submission = book.find_submission(unit.name, "s1")
        assert (submission.score, submission.max_score) == (21, 24)
        assert submission.needs_manual_grade
    assert (term.standing().total, term.standing().unmarked) == (21, 1)


def test_unchanged_work_is_skipped_unless_its_graded_copy_is_gone(term, course):
    assert list(term.grade().lines()) == ["0 graded, 1 unchanged, 0 unreadable."]
    shutil.rmtree(course.root / "autograded")
    assert len(term.grade().graded) == 1


def test_a_resubmission_is_regraded_and_keeps_the_mark_of_an_unchanged_answer(term, course, unit):
    term.mark()
    term.hand_in({"u02-quiz-1": 'quiz_1 = "a"'})
    assert "Changed   s1, 02_maximum_likelihood: 21 -> 20" in term.grade().lines()
    assert (term.standing().total, term.standing().comments) == (22, {ESSAY: "Say why."})
    with gradebook.opened(course) as book:
        assert not book.find_submission(unit.name, "s1").needs_manual_grade


def test_a_changed_answer_sets_its_mark_aside_where_the_marker_sees_it(term, course, unit):
    term.mark()
    term.hand_in({ESSAY: "Second thoughts."})
    assert "set aside" in " ".join(term.grade().lines())
    assert (term.standing().unmarked, term.standing().comments) == (1, {})
    graded = course.autograded("s1", unit.name).read_text()
    assert "manual score: 2" in graded
    assert "First thoughts." in graded


@pytest.mark.parametrize("corrupt", [True, False])
def test_no_score_survives_a_blank_or_corrupt_resubmission_but_the_mark_returns(
    term, unit, corrupt
):
    term.mark()
    term.hand_in(content=b'{"cells": [' if corrupt else filled(unit, {}))
    for _ in range(2):
        assert len(term.grade().unreadable) == corrupt
    assert (term.standing().total, bool(term.standing().problem)) == (0, corrupt)
    term.hand_in()
    term.grade()
    assert (term.standing().total, term.standing().comments) == (23, {ESSAY: "Say why."})


def test_a_mended_test_regrades_and_keeps_marks(term):
    term.mark()

    def change_key(cells):
        test = next(cell for cell in cells if cell["id"] == "u02-quiz-1-test")
        test["source"] = "".join(test["source"]).replace('"c",', '"a",').replace(" a=", " c=")

    term.edit_master(change_key)
    assert [(item.before, item.after) for item in term.grade().graded] == [(21, 20)]
    assert term.standing().total == 22


def test_exercises_can_come_and_go_after_marking(term, course, unit):
    term.mark()
    original = course.source(unit.name).read_bytes()

    def add_question(cells):
        last = next(n for n, cell in enumerate(cells) if cell["id"] == "u02-quiz-4-test") + 1
        text = (
            json.dumps(cells[last - 3 : last]).replace("quiz_4", "quiz_5").replace("u02-", "new-")
        )
        cells[last:last] = json.loads(text)

    term.edit_master(add_question)
    [corrected] = publish.release(course)
    write_whole(
        course.submitted("s2", unit.name) / "hw.ipynb", filled(corrected, references(corrected))
    )
    term.grade()
    scores = totals(course, unit)
    assert (scores["s1"]["new-quiz-4-test"], scores["s2"]["new-quiz-4-test"]) == (0, 1)
    assert term.standing().total == 23

    term.edit_master(lambda cells: cells.remove(next(c for c in cells if c["id"] == ESSAY)))
    term.grade()
    assert term.standing().total == 21
    course.source(unit.name).write_bytes(original)
    term.grade()
    assert (term.standing().total, term.standing().comments) == (23, {ESSAY: "Say why."})


def test_of_files_unpacked_together_the_later_download_counts(term, course, unit):
    term.hand_in({"u02-quiz-1": 'quiz_1 = "a"'}, name="hw (1).ipynb")
    for path in course.submitted("s1", unit.name).iterdir():
        os.utime(path, (0, 0))
    term.grade()
    assert term.standing().total == 20


def test_a_link_in_a_submission_is_not_followed(term, course, unit):
    path = course.submitted("s1", unit.name) / "hw.ipynb"
    path.unlink()
    path.symlink_to(course.source(unit.name))
    assert term.grade().unreadable


def test_the_command_grades_the_rest_and_then_fails(term, course, unit, run):
    write_whole(course.submitted("s0", unit.name) / "hw.pdf", b"%PDF-1.7")
    term.hand_in({"u02-quiz-1": 'quiz_1 = "a"'})
    before = (course.submitted("s1", unit.name) / "hw.ipynb").read_bytes()
    done = run(course.root, "mlfin", "grade", "--trusted", check=False)
    assert done.returncode == 1
    assert "No score  s0, 02_maximum_likelihood: hw.pdf: it is a PDF" in done.stdout
    assert term.standing().total == 20
    assert (course.submitted("s1", unit.name) / "hw.ipynb").read_bytes() == before


def test_after_a_kill_two_runs_at_once_finish_the_same_gradebook(course, unit, grader, tmp_path):
    students = sample.hand_in(course, unit, 40)
    undisturbed = Course(shutil.copytree(course.root, tmp_path / "undisturbed"))
    batch.grade(undisturbed, grader, [(unit, students)])

    command = [Path(sysconfig.get_path("scripts")) / "mlfin", "grade", "--trusted"]
    first = psutil.Popen(command, cwd=course.root)
    while first.poll() is None and len(list(course.root.glob("autograded/*"))) < 5:
        time.sleep(0.01)
    descendants = first.children(recursive=True)
    first.kill()
    first.wait()
    survivors = psutil.wait_procs(descendants, timeout=10)[1]
    assert [p for p in survivors if p.status() != psutil.STATUS_ZOMBIE] == []
    assert 0 < len(totals(course, unit)) < 40

    both = [subprocess.Popen(command, cwd=course.root) for _ in range(2)]
    assert [run.wait() for run in both] == [0, 0]
    assert totals(course, unit) == totals(undisturbed, unit)
