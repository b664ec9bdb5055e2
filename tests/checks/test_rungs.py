"""Rungs that need an exercise of their own: when each speaks, and when it must stay silent."""

import numpy as np
import pandas as pd
import pytest

from mlfin.checks.clues import find_clues, outcomes_of
from nbcheck import assertions, describe, judge
from nbcheck.explain.cases import STILL_AS_GIVEN
from nbcheck.explain.edits import search
from nbcheck.explain.message import explained
from nbcheck.failures import Mistake
from nbcheck.kinds import kind_of
from nbcheck.task import Case, Task


@pytest.fixture
def told(notebook, monkeypatch):
    """What a student is told about `answer`. Each piece of code defines `f`."""
    monkeypatch.setattr(search, "SECONDS", 60)

    def tell(answer, reference, examples=None, case=None, wrong=None, flawed=""):
        right = notebook(reference)["f"]
        parameters = right.__code__.co_varnames[: right.__code__.co_argcount]
        kind = kind_of(parameters)
        task = Task(
            label="Exercise 1",
            kind=kind,
            parameters=parameters[len(kind.supplied) :],
            seeds=(0, 1, 2),
            stub=flawed or "def f(): pass",
            is_repair=bool(flawed),
            seconds=60,
            generators=[examples] if examples else [],
            cases=[Case("it is planted", case)] if case else [],
        )
        task.expected = [outcome.value for outcome in outcomes_of(right, task)]
        listed = [(words, notebook(code)["f"]) for words, code in (wrong or {}).items()]
        task.clues = lambda: find_clues(task, right, listed)
        with pytest.raises(Mistake) as failure:
            judge.judge_visible(notebook(answer)["f"], task)
        return explained(failure.value).sentence

    return tell


def prices(rng):
    yield "prices move", rng.uniform(1, 9, 5)


def drawing(curve="p.cumsum()", dot="ax.scatter(p.argmax(), p.max(), label='Top')"):
    return f"def f(ax, p):\n    ax.plot({curve}, label='Total')\n    {dot}"


def test_a_listed_mistake_is_named_if_it_fits_one_series_of_several(told):
    wrong = {"That is a product.": drawing("p.cumprod()")}
    said = told(drawing("p.cumprod()", "ax.scatter(0, 0)"), drawing(), prices, wrong=wrong)
    assert said == 'One likely cause, seen in the line for "Total":\nThat is a product.'
    assert "product" not in told(drawing("p**3", "pass"), drawing(), prices, wrong=wrong)


def test_a_wrong_series_is_not_said_to_be_left_out(told):
    wrong = {"The dot is missing.": drawing(dot="pass")}
    assert "missing" in told(drawing(dot="pass"), drawing(), prices, wrong=wrong)
    assert "missing" not in told(drawing(dot="ax.scatter(9, 0)"), drawing(), prices, wrong=wrong)


GROWTH, FLAWED = "def f(p): return p[-1] / p[0] - 1", "def f(p): return p[-1] - p[0]"
REWRITTEN = "def f(p): return np.diff(p).sum()"


def test_a_repair_that_changes_nothing_keeps_the_authors_words(told):
    said = told(REWRITTEN, GROWTH, prices, wrong={"It is in euros.": FLAWED}, flawed=FLAWED)
    assert said == f"{STILL_AS_GIVEN}\nIt is in euros."


def test_a_repair_that_changes_nothing_is_told_so_in_a_planted_case(told):
    def doubles(f, rng):
        assertions.that(f(np.array([4.0, 5, 8])) == 1, "It misses a doubling.")

    assert told(REWRITTEN, GROWTH, case=doubles, flawed=FLAWED).startswith(STILL_AS_GIVEN)
    assert STILL_AS_GIVEN not in told("def f(p): return p[1]", GROWTH, case=doubles, flawed=FLAWED)


def test_a_standard_deviation_of_some_rows_is_told_of_its_divisor(told):
    sharpe = "def f(p): return p[1:].mean() / np.std(p[1:], ddof=1)"
    assert "n − 1" in told(sharpe.replace(", ddof=1", ""), sharpe, prices)


def test_a_table_of_the_notebook_is_not_blamed_on_an_unused_number(told):
    def nets(f, rng):
        assertions.that(f(pd.DataFrame({"r": [1.0, 2]}), 0.5).sum() == 2, "It is not net.")

    answer = """months = pd.DataFrame({"r": np.arange(30.0)})
def earned(held, returns):
    return held * returns
def f(table, cost):
    return earned(np.ones(len(table)), months["r"].to_numpy())"""
    said = told(answer, "def f(table, cost): return table['r'] - cost", case=nets)
    assert "`months` from the notebook, in place of its own argument `table`" in said
    assert "line 5" in said
    assert "line 3" not in said


def test_an_inner_functions_own_name_is_not_taken_for_the_notebooks(told):
    answer = "x = np.arange(30)\ndef f(p):\n    return (lambda x: x.sum() ** 3)(p)"
    assert "notebook" not in told(answer, GROWTH, prices)


def test_an_edit_that_only_hands_back_an_argument_is_no_cause(told):
    def scores(rng):
        odds = rng.uniform(2, 9)
        yield "the odds are the base odds", odds, odds, rng.uniform(1, 9)
        yield "the odds are others", 3 * odds, odds, rng.uniform(1, 9)

    right = "def f(odds, base, score): return score + np.log(odds / base)"
    answer = "def f(odds, base, score): return score + np.log(odds / (odds + 7 * base))"
    assert "Look again" not in told(answer, right, scores)


def test_one_clause_does_not_name_a_mistake_that_another_rules_out(told):
    def counts(rng):
        yield "no count is 0", rng.uniform(1, 9, 3)
        yield "a count is 0", np.r_[0, rng.uniform(1, 9, 2)]

    right, wrong = (
        "def f(n): return np.log(n + 0.5)",
        {"It is infinite.": "f = lambda n: np.log(n)"},
    )
    assert "infinite" not in told(
        "def f(n): return np.log(n.clip(0.1))", right, counts, wrong=wrong
    )


def test_one_clause_does_not_name_a_mistake_by_one_fixed_result(told):
    def sizes(rng):
        yield "there are five", rng.uniform(1, 9, 5)
        yield "there are six", rng.uniform(1, 9, 6)

    wrong = {"It is capped.": "def f(p): return min(p.sum(), 5)"}
    assert "capped" not in told("def f(p): return p.size", GROWTH, sizes, wrong=wrong)


def test_an_array_has_no_space_before_a_comma():
    assert describe.brief(np.array([[0.5, -1.25], [10, 2]])) == "[[ 0.5, -1.25], [10.,  2.]]"


def test_zeros_are_not_taken_for_small_numbers_that_were_cut(told):
    said = told("def f(p): return [0.0] * len(p)", "def f(p): return p / 100", prices)
    assert "is 0 on every example" in said


SPREAD = "def f(p): return np.log(p).std()"


def test_a_slip_is_named_beside_a_listed_mistake(told):
    wrong = {"The logarithms are to base 10.": "def f(p): return np.log10(p).std()"}
    said = told("def f(p): return np.log10(p).var()", SPREAD, prices, wrong=wrong)
    assert said.startswith(
        "The logarithms are to base 10.\nThere seems to be a second mistake. "
        "The variance and the standard deviation are confused.\nLook again at line 1"
    )


def test_an_edit_that_only_leads_to_a_listed_mistake_does_not_name_it(told):
    wrong = {"That is the largest price.": "def f(p): return p.max()"}
    assert "largest" not in told("def f(p): return p.min()", SPREAD, prices, wrong=wrong)


def test_a_listed_mistake_with_one_fixed_result_is_never_one_of_two(told):
    wrong = {"It is always 1.": "def f(p): return 1"}
    right, answer = "def f(p): return p[-1] / p[0]", "def f(p): return p[0] * p[0]"
    assert "always" not in told(answer, right, prices, wrong=wrong)


def test_a_case_speaks_before_an_unused_argument(told):
    def case(f, rng):
        assertions.that(f(2, 3) == 6, "That is no product.")

    said = told("def f(a, b): return a", "def f(a, b): return a * b", case=case)
    assert said.startswith("That is no product.") and "never uses its argument `b`" in said
