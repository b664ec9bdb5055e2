"""A right answer earns its points however it is written, or else it waits for the instructor."""

from dataclasses import replace
from pathlib import Path

import pytest

from mlfin.grade.sandbox.launcher import Launcher
from mlfin.grade.submission import grade_files
from mlfin.model.notebook import new_cell

AREA = "np.sum(np.diff(xs) * (ys[:-1] + ys[1:]) / 2)"
AREA_TEST = "u05-area-test"
PASSED = "✓ Exercise 5: passed.\n"


@pytest.fixture
def work(work_on, full_lesson):
    return work_on(full_lesson).limit(600)


def area(work, *lines, above="", signature="(xs, ys)"):
    body = "\n    ".join(lines)
    work.cell("-area")["source"] = f"{above}\ndef area_under{signature}:\n    {body}"
    work.only("-area")


def give_lesson(work, *sources):
    """Add lesson cells below the set-up, in the master and in the student's copy alike."""
    cells = [new_cell("code", source, f"given-{n}") for n, source in enumerate(sources)]
    master, released = (
        notebook | {"cells": [*notebook["cells"][:2], *cells, *notebook["cells"][2:]]}
        for notebook in (work.unit.master, work.unit.released)
    )
    work.unit = replace(work.unit, master=master, released=released)
    work.cells[2:2] = [dict(cell) for cell in cells]


@pytest.fixture
def short(work):
    """The same work without the lesson's code, for tests that run the notebook a second time."""
    for cell in [*work.cells]:
        if cell["cell_type"] == "code" and "-cell-" in cell["id"]:
            work.cells.remove(cell)
    return work


@pytest.mark.parametrize(
    ("exercise", "old", "new"),
    [
        ("-cap", "np.trapezoid", "np.trapz"),
        ("-gini", "outcomes == bad", "np.in1d(outcomes, [bad])"),
        ("-rates", "score >= tau", "pd.DataFrame(score).applymap(lambda s: s >= tau)[0]"),
        (
            "-rates",
            "return flagged[defaulted == 0].mean(), flagged[defaulted == 1].mean()",
            "r = pd.Series({'fpr': flagged[defaulted == 0].mean(),"
            " 'tpr': flagged[defaulted == 1].mean()}); return r[0], r[1]",
        ),
        ("-area", "ys[:-1]", "pd.Series(ys).shift().fillna(method='bfill').to_numpy()[1:]"),
        (
            "-area",
            f"return {AREA}",
            "t = pd.DataFrame({'y': ys}); t['left'] = t['y'].shift();"
            " t['left'].fillna(0, inplace=True);"
            " return np.sum(np.diff(xs, prepend=xs[0]) * (t['y'] + t['left']).to_numpy() / 2)",
        ),
        (
            "-probabilities",
            "return 1 / (1 + np.exp(-(X @ w + b)))",
            "z = pd.Series(X @ w).values; z += b; return 1 / (1 + np.exp(-z))",
        ),
    ],
)
def test_code_for_the_oldest_libraries_that_students_may_have(work, exercise, old, new):
    cell = work.only(exercise).cell(exercise)
    assert old in cell["source"]
    cell["source"] = cell["source"].replace(old, new)
    assert work.lost() == {}


@pytest.mark.parametrize(
    ("above", "line"),
    [
        ("import not_installed.api as sm", "sm.add_constant(xs)"),
        ("from not_installed import *", "add_constant(xs)"),
        ("from not_installed import jit\n@jit", "pass"),
        ("", "import not_installed as sns"),
    ],
)
def test_a_package_that_we_lack_is_named(work, above, line):
    area(work, line, f"return {AREA}", above=above)
    result = work.grade()
    assert "the package not_installed" in result.problem
    assert result.retry


def test_a_package_that_a_library_asks_for_is_named(work):
    area(work, "__import__('not_' + 'installed')", f"return {AREA}")
    result = work.grade()
    assert "a package that is not installed" in result.problem
    assert "not_installed" in result.notes[0]


def test_a_package_that_the_student_lacked_too_holds_nothing_up(work):
    area(work, "import not_installed", f"return {AREA}")
    work.save_output(AREA_TEST, "✗ Exercise 5: not yet. ModuleNotFoundError")
    assert "not_installed" in work.lost()[AREA_TEST]


def test_an_exercise_without_points_holds_nothing_up(work):
    area(work, "import not_installed")
    exercises = [
        replace(e, tests=tuple(replace(test, points=0) for test in e.tests))
        for e in work.unit.exercises
    ]
    work.unit = replace(work.unit, exercises=tuple(exercises))
    assert "not_installed" in work.lost()[AREA_TEST]


@pytest.mark.parametrize(
    ("above", "line"),
    [
        ("import not_installed as sns, math", "math.sqrt(2)"),
        ('UNKNOWN = "?"', "print(UNKNOWN)"),
        (
            "class Base:\n    def go(self): raise NotImplementedError()\n"
            "class Mine(Base):\n    def go(self): return 1",
            "Mine().go()",
        ),
        ("import asyncio\nHALF = await asyncio.sleep(0.01, 0.5)", "assert HALF == 0.5"),
        ("%time HALF = z[0] * 0 + 0.5", "assert HALF == 0.5"),
        ("type Points = list[float]", "points: Points = xs"),
        ('print(f"{"\\n".join(["a", "b"])}")', "pass"),
        ("", "assert len(failed) == len(risk)"),
        ("from multiprocessing.pool import ThreadPool", "ThreadPool(2).map(abs, [1, 2])"),
    ],
)
def test_code_above_an_answer(work, above, line):
    area(work, line, f"return {AREA}", above=above)
    assert work.lost() == {}


@pytest.mark.parametrize(
    ("cells", "line"),
    [
        (["1 / 2", "HALF = _"], "assert HALF == 0.5"),
        (["%%writefile strips.py\ndef one():\n    return 1", "from strips import one"], "one()"),
    ],
)
def test_cells_above_an_answer(work, cells, line):
    for source in reversed(cells):
        work.add(source, after="cell-05")
    area(work, line, f"return {AREA}")
    assert work.lost() == {}


@pytest.mark.parametrize("signature", ["[T](xs: T, ys: T)", "(xs=failed, ys=risk)"])
def test_an_unusual_signature(work, signature):
    area(work, f"return {AREA}", signature=signature)
    assert work.lost() == {}


def test_a_later_pythons_f_string_beside_an_answer_in_a_new_cell(work):
    work.cell("-area")["source"] = next(e.stub for e in work.unit.exercises if e.id == "u05-area")
    work.add(f'def area_under(xs, ys):\n    return {AREA}\nprint(f"{{"\\n".join("ab")}}")', "-area")
    assert work.only("-area").lost() == {}
    assert work.grade().answers["u05-vendor"] == ""


@pytest.mark.parametrize("lines", [['print(f"{xs} points")', "return (1"], ['print(f"{xs +}")']])
def test_a_typo_is_not_blamed_on_python(work, lines):
    area(work, *lines)
    work.save_output(AREA_TEST, PASSED)
    assert "SyntaxError" in work.lost()[AREA_TEST]


def test_an_import_typed_inside_a_check(work):
    area(work, "math.sqrt(2)", f"return {AREA}")
    test = work.cell(AREA_TEST)
    test["source"] = test["source"].replace("; ", "; import math; ", 1)
    assert work.lost() == {}


def test_an_indented_import_in_the_next_cell(short):
    area(short, "math.sqrt(2)", f"return {AREA}")
    short.add("    import math", after="-area")
    assert short.lost() == {}


def test_a_quiz_answered_on_the_placeholders_line(work):
    work.cell("quiz-1")["source"] = 'quiz_1 = "?"; quiz_1 = "b"'
    assert work.only("quiz-1").lost() == {}


@pytest.mark.parametrize(
    ("lesson", "line"),
    [
        (['MISSING = "?"'], "print(MISSING)"),
        (["half = np.zeros(1)", "np.copyto(half, 0.5)"], "assert half[0] == 0.5"),
        (["table = {}", "table['half'] = 0.5"], "assert table['half'] == 0.5"),
        (["cut = 0.5"], "pd.DataFrame({'f': xs}).query('f > @cut')"),
    ],
)
def test_an_answer_that_leans_on_the_lesson(short, lesson, line):
    give_lesson(short, *lesson)
    area(short, line, f"return {AREA}")
    assert short.lost() == {}


@pytest.mark.parametrize("body", ["box.append(x)", "global box; box = [x]"])
def test_a_helper_that_is_called_on_the_lessons_results(short, body):
    give_lesson(short, "half = 0.5")
    above = f"box = []\ndef keep(x): {body}\nkeep(half)"
    area(short, f"return {AREA} * 2 * sum(box)", above=above)
    assert short.lost() == {}


def test_a_lesson_cell_that_an_answer_needs_keeps_what_the_student_saw(short):
    give_lesson(short, "[line] = plt.plot([0, 0.5])")
    short.save_output("given-0", "As the student saw it")
    area(short, f"return {AREA} * 2 * line.get_ydata()[1]")
    assert short.lost() == {}
    assert b"As the student saw it" in short.grade().notebook


def test_an_answer_that_no_statement_names(work):
    work.cell("-area")["source"] = f"exec('def area_under(xs, ys): return {AREA}')"
    assert work.only("-area").lost() == {}


def test_a_saved_pass_brings_a_run_with_nothing_skipped(short):
    give_lesson(short, "half = [0]", "def fill(box): box[0] = 0.5", "done = fill(half)")
    area(short, f"return {AREA} * 2 * half[0]")
    short.save_output(AREA_TEST, PASSED)
    assert short.lost() == {}


@pytest.mark.parametrize("line", ["return 0.5", "return misspelt", "return xs[99]", "return slope"])
def test_a_plainly_wrong_answer_runs_no_slow_lesson_code(work, line):
    # A run of the second cell would use up the notebook's time, and leave no score.
    give_lesson(
        work,
        "slope = np.ones(2)\nplt.plot(slope)",
        "import time\n" + "slow = time.sleep(999)\n" * 4,
    )
    area(work, line)
    work.add("print(slow)")
    assert list(work.limit(1).lost()) == [AREA_TEST]


def test_a_lesson_that_uses_a_wrong_answer_is_not_run_for_it(work):
    give_lesson(work, "import time\n" + "slow = time.sleep(999)\n" * 4, "draw(area_under)")
    area(work, "return 0.5")
    assert list(work.limit(1).lost()) == [AREA_TEST]


def test_a_function_that_the_student_alters_with_the_lessons_results(short):
    give_lesson(short, "half = 0.5")
    area(short, f"return {AREA} * 2 * share", signature="(xs, ys, share=0)")
    short.add("def tune(f, share): f.__defaults__ = (share,)\ntune(area_under, half)", "-area")
    assert short.lost() == {}


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return pd.added_in_a_later_version(xs)", "stops with AttributeError"),
        ("LogisticRegression(added_in_a_later_version=1)", "stops with TypeError"),
        ("return pd.Series(ys).sum()", "gives another result"),
    ],
)
def test_an_answer_that_passed_on_other_libraries_waits(short, line, words):
    area(short, line)
    assert list(short.lost()) == [AREA_TEST]
    short.save_output(AREA_TEST, PASSED)
    result = short.grade()
    assert words in result.problem
    assert "pandas 2." in result.remedy
    assert result.retry


def test_the_line_that_stops_is_quoted(short):
    area(short, "pd.added_in_a_later_version()")
    assert "`pd.added_in_a_later_version()`" in short.lost()[AREA_TEST]


def test_a_saved_pass_earns_nothing_by_itself(short):
    area(short, "return 0.5")
    short.save_output(AREA_TEST, PASSED)
    assert list(short.lost()) == [AREA_TEST]


def test_a_pass_saved_before_the_answer_last_ran_is_ignored(work):
    area(work, "return pd.misspelt")
    work.save_output(AREA_TEST, PASSED)
    work.cell(AREA_TEST)["execution_count"], work.cell("-area")["execution_count"] = 3, 4
    assert list(work.lost()) == [AREA_TEST]


def test_slow_cells_are_not_charged_again_after_each_stop(work):
    # Each stop would replay 8 of the 36 allowances, and there are five.
    for _ in range(16):
        work.add("import time; time.sleep(0.15)", after="setup")
    for _ in range(5):
        work.add("time.sleep(999)")
    result = work.limit(0.3).only("quiz-1").grade()
    assert result.verdicts["u05-quiz-1-test"].passed
    assert sum("was left out" in note for note in result.notes) >= 5


def test_an_unmended_function_is_not_attempted(work):
    flawed = next(e.stub for e in work.unit.exercises if e.id == "u05-pairs")
    work.only("-pairs").add(flawed, after="-pairs")
    assert work.lost() == {}
    work.save_output("-pairs-test", "✓ Exercise 6: passed.\n")
    work.cell("-pairs")["source"] = f"# No idea\n{flawed}\nprint(pairwise_auc(failed, risk))"
    assert work.lost() == {"u05-pairs-test": "Not attempted."}


@pytest.mark.parametrize(
    ("exercise", "old", "new", "test", "words"),
    [
        ("-draw", "fpr, tpr)\n", "tpr, fpr)\n", "u05-draw-test", "swapped"),
        ("-gini", "1::2", "::2", "u05-gini-test-2", "scored on firms that it was fitted on"),
    ],
)
def test_a_wrong_figure_or_step_costs_only_its_own_test(work, exercise, old, new, test, words):
    cell = work.cell(exercise)
    cell["source"] = cell["source"].replace(old, new)
    lost = work.lost()
    assert list(lost) == [test]
    assert words in lost[test]


def test_each_exercise_shows_its_own_code(work):
    area(work, "math.sqrt(helper())", f"return {AREA}", above="import math\ndef helper(): return 1")
    pairs = work.cell("-pairs")
    pairs["source"] = f"import math\ndef helper(): return 2\n{pairs['source']}"
    assert work.grade().answers["u05-area"] == work.cell("-area")["source"]


def test_a_units_own_files_are_read_and_never_changed(work, tmp_path):
    (tmp_path / "data").mkdir()
    (prices := tmp_path / "data/prices.csv").write_text("price\n2\n")
    work.unit = replace(work.unit, folder=tmp_path)
    above = "TWO = pd.read_csv('data/prices.csv')['price'][0]\nopen('data/prices.csv', 'w').close()"
    area(work, f"return {AREA} * TWO / 2", above=above)
    assert work.lost() == {}
    assert prices.read_text() == "price\n2\n"


def test_a_process_that_cannot_start_is_our_failure(work, tmp_path):
    nowhere = Launcher(Path(), tmp_path, str(tmp_path / "no server"))
    result = grade_files(work.unit, {"hw.ipynb": work.content()}, nowhere)
    assert result.problem
    assert not result.final
