"""`mlfin init DIR --from OLD`."""

import pytest

from mlfin.audit.answers import filled, references
from mlfin.exam import setting
from mlfin.grade import batch
from mlfin.model.errors import CourseError
from mlfin.model.rubric import Item
from mlfin.release import publish
from mlfin.scaffold.next_year import create_from
from mlfin.store import gradebook, rubrics
from mlfin.store.deadlines import read_term_rules
from mlfin.store.folder import read_files, write_whole
from tests.release.editing import add_unit

DEADLINES = """\
timezone = "Europe/Paris"
percent_per_day = 5
[units.02]
due = "2026-10-06"
grace_minutes = 30
excused = ["synthetic-1"]  # synthetic-1 was ill
[units.02.extensions]
"synthetic-2" = "2026-10-09"
[final]
weights = { "02" = 10, "20" = 20, "30" = 70 }
never_drop = ["20", "30"]
drop_lowest = 1
"""


def everything(course):
    return read_files(course.root, *(path.name for path in course.root.iterdir()))


def test_next_year_keeps_the_course_and_no_student(course, unit, grader, tmp_path):
    add_unit(course, "20_own")
    setting.adopt(course, "20")
    setting.draw(course, "30_midterm", ["2"], forms=2, minutes=12, paper=False)
    publish.release(course, ["20", "30"])
    course.deadlines.write_text(DEADLINES)
    (course.root / "course.toml").write_text('title = "Risk"\nunits = [2, 30, 20]\n')
    course.answers(unit.name).write_text(f"{unit.answers_file}\n# My edit.\n", encoding="utf-8")
    write_whole(
        course.submitted("synthetic-2", unit.name) / "w.ipynb", filled(unit, references(unit))
    )
    batch.grade(course, grader, [(unit, ["synthetic-2"])])
    with gradebook.opened(course) as book, book.transaction():
        rubrics.write_item(book, unit.name, Item("mine", "u02-forecast", "My item", "", 1))
    before = everything(course)

    new = create_from(tmp_path / "next", course.root)

    assert everything(course) == before
    assert not [name for name, content in everything(new).items() if b"synthetic-" in content]
    assert not [name for name in everything(new) if "midterm" in name or "release" in name]
    assert new.all_units() == [unit.name, "20_own"] and new.settings.title == "Risk"
    assert new.answers(unit.name).read_text(encoding="utf-8").endswith("# My edit.\n")
    assert new.weekly_names() == [unit.name] and not new.exams["20_own"].released
    rules = read_term_rules(new)
    deadline = rules.units[unit.name]
    assert (deadline.due, deadline.grace_minutes, deadline.percent_per_day) == (None, 30, 5)
    assert rules.final.weights == {unit.name: 10, "20_own": 20}
    assert (rules.final.drop_lowest, rules.final.never_drop) == (1, {"20_own"})
    assert '# "30" = 70' in new.deadlines.read_text(encoding="utf-8")
    with gradebook.opened(new) as book:
        assert "My item" in [item.label for item in rubrics.read_rubric(book, unit.name)]


def test_a_folder_that_is_no_course_or_lies_inside_it_is_refused(course, tmp_path):
    with pytest.raises(CourseError, match="not a course folder"):
        create_from(tmp_path / "next", tmp_path)
    with pytest.raises(CourseError, match="is inside"):
        create_from(course.root / "next", course.root)


def test_a_line_of_the_guide_can_be_switched_on_beside_the_kept_rules(course, unit, tmp_path):
    course.deadlines.write_text('timezone = "Europe/Paris"\n[final]\nweights = { "02" = 10 }\n')
    new = create_from(tmp_path / "next", course.root)
    text = new.deadlines.read_text(encoding="utf-8")
    for line in ["percent_per_day", "[units.02]", "due ="]:
        text = text.replace(f"# {line}", line)
    new.deadlines.write_text(text, encoding="utf-8")
    rules = read_term_rules(new)
    assert rules.units[unit.name].percent_per_day == 10 and rules.final.weights == {unit.name: 10}
