"""Marks, rubrics, merges and held work, through what the page would send."""

import json
import tarfile
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from unittest.mock import Mock

import pytest
from bs4 import BeautifulSoup

from benchmarks import downloads
from mlfin.mark import alike
from mlfin.mark.changes import BadChange
from mlfin.masters.reading import load_unit
from mlfin.model import outputs
from mlfin.model.errors import CourseError
from mlfin.model.notebook import new_cell
from mlfin.release import leaks
from mlfin.store import gradebook, written
from mlfin.store.folder import Course
from tests import term
from tests.marking import (
    ANSWERS,
    LABEL,
    NEEDS_PACKAGE,
    accept_waiting,
    ask,
    course_with_answers,
    edit_master,
    edited,
    entry,
    give,
    graded_class,
    hand_in,
    hand_in_needing_package,
    merge,
    points,
    settle,
    shared_state,
    ticks,
    total,
)
from tests.term import LESSON, WRITTEN, grade, mlfin

__all__ = ["course_with_answers", "graded_class"]
ONE, TWO, THREE, *_ = ANSWERS


def test_a_scheme_gives_items_with_labels_and_one_without_lines_is_marked_by_hand(course):
    edit_master(course, "1 point: a shared", "0.5 points: **Finds a parallel**: a\\n  shared")
    items = ask(course, "state")["items"]
    assert [(item["label"], item["points"], item["criterion"][:14]) for item in items] == [
        ("Point 1 of 3", 1, "a changing mea"),
        (LABEL, 1, "Uses the size "),
        ("Finds a parallel", 0.5, "a shared shock"),
    ]
    edit_master(course, "- 1 point:", "One point for")
    edit_master(course, "- 0.5 points:", "Half for")
    state = ask(course, "state")
    assert all(item["removed"] for item in state["items"])
    assert "Half for" in state["questions"][0]["model"]
    give(course, ONE, adjustment=2.5)
    assert points(course)[ONE] == 2.5


def test_marks_pass_both_ways_between_the_page_and_nbgrader(course):
    give(course, ONE, 1, 3, comment="Good.")
    with term.nbgrader_book(course) as book:
        found = book.find_grade(WRITTEN, LESSON, LESSON, ONE)
        assert (found.score, found.needs_manual_grade) == (2, False)
        assert book.find_comment(WRITTEN, LESSON, LESSON, ONE).comment == "Good."
    term.mark(course, ONE, 1.5, "Less good.")
    term.mark(course, TWO, 1)
    state = ask(course, "state")
    assert [
        (len(mark["items"]), mark["adjustment"], mark["comment"], mark["marker"])
        for mark in (entry(state, ONE)["mark"], entry(state, TWO)["mark"])
    ] == [(2, -0.5, "Less good.", "Formgrader"), (0, 1, "", "Formgrader")]
    ask(course, "save", edited(state, 1, points=2))
    assert (points(course)[ONE], points(course)[TWO]) == (2.5, 1)


def test_a_mark_follows_its_items_in_the_master_and_comes_back_with_its_answer(
    course, unit, grader
):
    give(course, ONE, 2)
    give(course, TWO, 2, 3)
    hand_in(course, unit, ONE, "Second thoughts.")
    grade(course, grader)
    assert points(course)[ONE] is None and not entry(ask(course, "state"), ONE)["mark"]["items"]
    # A new first line, other points for the second, and a third that no longer reads as an item.
    edit_master(course, "- 1 point: a changing", "- 1 point: new.\\n- 1 point: a changing")
    edit_master(course, "- 1 point: **Says", "- 0.5 points: **Says")
    edit_master(course, "- 1 point: a shared", "- 1 point: newer.\\n- 1 pt: a shared")
    hand_in(course, unit, ONE, ANSWERS[ONE])
    grade(course, grader)
    assert (points(course)[ONE], points(course)[TWO]) == (1, 2)
    assert (
        "to 'Says what the errors tell us about the forecast' (+0.5). That would change 2 marks"
        in mlfin(course, "feedback")
    )
    accept_waiting(course, lambda edit: not edit["after"]["removed"])
    assert (points(course)[ONE], points(course)[TWO]) == (0.5, 1.5)


def test_feedback_and_the_report_give_labels_and_nothing_of_the_scheme(course):
    new = dict(id="new", exercise=WRITTEN, label="Be *brief*.", criterion="", points=None)
    ask(course, "save", dict(kind="item", id="new", before=None, after=new, time=1))
    give(course, ONE, 1, 4, adjustment=0.5)
    give(course, TWO, 1, 3)
    give(course, THREE, adjustment=2)
    mlfin(course, "feedback")
    mlfin(course, "report")
    one, three = (
        BeautifulSoup(course.feedback(who, LESSON).read_bytes(), "html.parser").find(id=WRITTEN)
        for who in (ONE, THREE)
    )
    assert [" ".join(row.get_text(" ").split()) for row in one.select(".rubric tr")] == [
        "✓ Met Point 1 of 3 1 / 1",
        f"✗ Not met {LABEL} 0 / 1",
        "✗ Not met Point 3 of 3 0 / 1",
        "The marker's adjustment +0.5",
    ]
    assert one.select_one(".comment em").get_text() == "brief"
    assert not three.select(".rubric") and "2 out of 3" in three.get_text()
    unit = load_unit(course.source(LESSON))
    leaks.refuse_leaks({"page.html": str(one).encode()}, leaks.secrets([unit]))
    [question] = [exercise for exercise in unit.exercises if exercise.id == WRITTEN]
    assert not any(item.criterion[:20] in one.get_text() for item in question.rubric)
    report = BeautifulSoup((course.root / "reports/term.html").read_bytes(), "html.parser")
    assert [line.get_text() for line in report.select(".missed li")] == [
        f"2 of 2 marked answers lost points on: {LABEL}",
        "1 of 2 marked answers lost points on: Point 3 of 3",
    ]


def test_a_merge_never_chooses_between_marks_and_can_be_repeated(course):
    state = ask(course, "state")
    first = [ticks(state, ONE, [1]), ticks(state, TWO, [1]), ticks(state, THREE, [1])]
    merge(course, state, "A", *first)
    said = merge(course, state, "B", ticks(state, ONE, [1]), ticks(state, TWO, [1, 2, 3]))
    assert "Disputed   1 answer" in said and "same points on 1 of 2" in said
    assert "differ by 1.00" in said and "A -1.00, B +1.00" in said
    assert [points(course)[who] for who in (ONE, TWO, THREE)] == [1, None, 1]

    give(course, TWO, 1, 2)
    merge(course, state, "A", ticks(state, THREE, [1, 2], time=2))
    assert "A: 0 new marks" in merge(course, state, "A", *first)
    assert [points(course)[who] for who in (ONE, TWO, THREE)] == [1, 2, 2]
    # A correction cannot overrule the colleague who agreed with the first mark, or the instructor.
    merge(course, state, "A", ticks(state, ONE, [], time=3), ticks(state, TWO, [], time=3))
    assert [points(course)[who] for who in (ONE, TWO)] == [None, None]


def test_a_mark_for_an_earlier_answer_is_shown_and_not_used(course, unit, grader):
    state = ask(course, "state")
    hand_in(course, unit, ONE, "Second thoughts.")
    hand_in(course, unit, TWO, None)
    grade(course, grader)
    said = merge(course, state, "A", ticks(state, ONE, [1]), ticks(state, TWO, [1]))
    assert "Changed    1 answer" in said and "Left out   1 answer" in said
    assert (points(course)[ONE], points(course)[TWO]) == (None, 0)
    [opinion] = entry(ask(course, "state"), ONE)["mark"]["opinions"]
    assert (opinion["marker"], opinion["earlier_answer"]) == ("A", ANSWERS[ONE])


def test_an_assistants_change_to_the_rubric_waits_and_says_how_many_marks_it_would_change(course):
    state = ask(course, "state")
    give(course, ONE, 1)
    give(course, TWO, 1, 2)
    said = merge(course, state, "A", edited(state, 1, removed=True))
    assert "A removes 'Point 1 of 3' (+1). That would change 2 marks." in said
    said = merge(course, state, "B", edited(state, 2, points=2))
    assert "(+2). That would change 1 mark." in said
    assert (points(course)[ONE], points(course)[TWO]) == (1, 2)

    by_a, _ = ask(course, "state")["edits"]
    ask(course, "decide", {"id": by_a["id"], "accepted": False})
    accept_waiting(course)
    assert (points(course)[ONE], points(course)[TWO]) == (1, 3)
    # Neither comes back with the same file, and the instructor can undo the one that was taken.
    ask(course, "save", edited(ask(course, "state"), 2, points=1))
    merge(course, state, "A", edited(state, 1, removed=True))
    assert "Waiting" not in merge(course, state, "B", edited(state, 2, points=2))
    assert (points(course)[ONE], points(course)[TWO]) == (1, 2)


@pytest.mark.parametrize(
    "fields",
    [{"adjustment": float("nan")}, {"adjustment": "1"}, {"comment": 5}, {"items": [[]]}, {"x": 1}],
)
def test_a_damaged_file_merges_nothing(course, fields):
    state = ask(course, "state")
    bad = ticks(state, TWO, [1], **fields)
    with pytest.raises(CourseError, match="Nothing was merged"):
        merge(course, state, "A", ticks(state, ONE, [1]), bad)
    with pytest.raises(BadChange):
        ask(course, "save", bad)
    with pytest.raises(CourseError, match="another course"):
        merge(course, state | {"assignment": "0"}, "A", ticks(state, ONE, [1]))
    assert set(points(course).values()) == {None}


def test_dealing_covers_each_unmarked_answer_and_again_moves_none(course, unit, grader):
    def deal():
        mlfin(course, "mark", 2, "--share", "A", "--share", "B")
        return [{answer["id"] for answer in shared_state(course, n)["answers"]} for n in "AB"]

    give(course, ONE, 1)
    a, b = deal()
    assert (len(a), len(b), len(a & b)) == (4, 4, 1)
    assert entry(ask(course, "state"), ONE)["id"] not in a | b
    hand_in(course, unit, "synthetic-late", "A late answer.")
    grade(course, grader)
    later_a, later_b = deal()
    assert a <= later_a and b <= later_b and len(later_a) + len(later_b) == 9
    assert "Moved " in mlfin(course, "mark", 2, "--share", "C")
    with pytest.raises(CourseError, match="cannot name a page"):
        mlfin(course, "mark", 2, "--share", "../A")


def test_a_shared_page_names_no_student(released_course, tmp_path, unit, grader):
    student = downloads.Student(1, "Synthetic", "Price")
    signed = f"The price is wrong. By {student.name.upper()} (Price, {student.email})."
    work = [downloads.Submission(student, term.work(unit, writing=signed))]
    course = term.graded_course(released_course, tmp_path, unit, grader, "moodle", [student], work)
    mlfin(course, "mark", 2, "--share", "A")
    [answer] = shared_state(course, "A")["answers"]
    assert "The price is wrong. By NAME (NAME, NAME)." in answer["content"]["answer"]
    assert "def grid_mle" in answer["content"]["work"]
    page = (course.root / f"marking/{LESSON}/A.html").read_text(encoding="utf-8").lower()
    assert "synthetic" not in page and student.username not in page
    assert ask(course, "state")["answers"][0]["name"] == student.name


def test_alike_answers_come_together(course):
    with gradebook.opened(course) as book:
        some = written.read_answers(book, LESSON, WRITTEN)[0]
    texts = ["loans fail together", "?", "the mean moves", "all loans fail", "a mean that moves"]
    order = [a.text for a in alike.in_order([replace(some, text=text) for text in texts])]
    for one, other in ((0, 3), (2, 4)):
        assert abs(order.index(texts[one]) - order.index(texts[other])) == 1


def test_a_large_class_is_put_in_order_without_comparing_every_two(course, monkeypatch):
    with gradebook.opened(course) as book:
        some = written.read_answers(book, LESSON, WRITTEN)[0]
    themes = ["loans fail together", "its mean moves daily"]
    texts = [f"{themes[number % 2]} {number}" for number in range(4 * alike.MOST_COMPARED)]
    monkeypatch.setattr(alike, "squareform", compared := Mock(wraps=alike.squareform))
    order = [a.text for a in alike.in_order([replace(some, text=text) for text in texts])]
    assert sorted(order) == sorted(texts)
    assert len(list(groupby(text.split()[0] for text in order))) == len(themes)
    assert max(len(call.args[0]) for call in compared.call_args_list) == alike.MOST_COMPARED


def test_held_work_is_settled_for_as_long_as_it_is_unchanged(course, unit, grader):
    path = course.submitted(ONE, LESSON) / f"{LESSON}.ipynb"
    give(course, ONE, 1, 2)
    hand_in_needing_package(course, ONE)
    assert "run `mlfin mark" in grade(course, grader).unreadable[0].problem
    assert total(course, ONE) is None

    work = settle(course)
    [doubted] = [exercise for exercise in work["exercises"] if exercise["in_doubt"]]
    assert "absent_package" in work["cause"] and doubted["code"] == NEEDS_PACKAGE
    assert total(course, ONE) == 22
    ask(course, "settle", {"id": work["id"], "points": None})
    assert total(course, ONE) is None
    with pytest.raises(CourseError, match="from 0 to 1"):
        settle(course, **{"u02-grid-test": 2})
    settle(course, **{"u02-grid-test": 0.5})
    assert not grade(course, grader).unreadable and total(course, ONE) == 22.5

    path.write_text(path.read_text().replace(".best", ".better"))
    with pytest.raises(CourseError, match="have changed"):
        settle(course)
    assert grade(course, grader).unreadable and total(course, ONE) is None


def test_points_for_an_unreadable_file_do_not_pass_to_the_next(course, unit, grader):
    (course.submitted(ONE, LESSON) / f"{LESSON}.ipynb").write_text('{"cells": [')
    grade(course, grader)
    settle(course, **{"u02-grid-test": 1, WRITTEN: 2})
    assert not grade(course, grader).unreadable and total(course, ONE) == 3
    mlfin(course, "feedback")
    assert "3 / 24" in course.feedback(ONE, LESSON).read_text(encoding="utf-8")
    hand_in(course, unit, ONE, None)
    grade(course, grader)
    assert total(course, ONE) == 21


def test_the_marks_of_a_folder_in_the_first_format_show(tmp_path):
    with tarfile.open(Path(__file__).parents[1] / "store/first_format_term.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    course = Course(tmp_path / "course")
    state = ask(course, "state")
    answer = entry(state, "syn_0001@example.edu")
    with term.nbgrader_book(course) as book:
        given = book.find_grade(WRITTEN, LESSON, LESSON, answer["student"]).manual_score
    assert answer["mark"]["adjustment"] == given == 2.5
    assert answer["mark"]["comment"] == "Well argued."
    assert len(state["items"]) == 3 and "def " in ask(course, "content", answer)["work"]


@pytest.mark.parametrize("printed", ["My result is 42.", ""])
def test_the_marker_sees_the_saved_results_or_that_there_are_none(course, printed):
    path = course.autograded(ONE, LESSON)
    notebook = json.loads(path.read_bytes())
    place = [cell["id"] for cell in notebook["cells"]].index(WRITTEN)
    saved = [outputs.text(printed)] if printed else []
    notebook["cells"].insert(place, new_cell("code", "show()", "mine") | {"outputs": saved})
    path.write_text(json.dumps(notebook))
    work = ask(course, "content", entry(ask(course, "state"), ONE))["work"]
    assert ("no saved output" in work) == (not printed) and printed in work
