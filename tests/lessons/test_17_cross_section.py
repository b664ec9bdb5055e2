"""The figures that lesson 17 quotes, its data, and what its contest shows to a student's code."""

import runpy

import numpy as np
import pandas as pd
import pytest
from pytest import approx

from course import heldout

UNSEEN = pd.read_csv(heldout.path("strategy_months.csv.gz"))


@pytest.fixture(scope="module")
def rehearsal(lesson):
    panel = lesson["panel"]
    return panel[panel["month"] < "2006-01"], panel[panel["month"] >= "2006-01"]


def test_the_panel_follows_from_earlier_returns_of_published_strategies(lesson):
    panel, earlier = lesson["panel"], lesson["returns"].shift(1)
    features = {
        "last_month": earlier,
        "last_year": earlier.rolling(12).mean(),
        "five_years": earlier.rolling(60, min_periods=36).mean(),
        "all_history": earlier.expanding(36).mean(),
        "volatility": earlier.rolling(36).std(),
    }
    places = pd.MultiIndex.from_frame(panel[["month", "strategy"]])
    for name, values in features.items():
        months = values.round(8).unstack().swaplevel().reindex(places).groupby(level=0)
        assert list(np.ceil(10 * months.rank() / months.transform("size"))) == list(panel[name])
    assert list(lesson["returns"].unstack().swaplevel().reindex(places)) == list(panel["outcome"])
    for rows in (panel, UNSEEN):
        appeared = rows["strategy"].map(lesson["papers"]["publication_year"])
        assert (rows["month"].str[:4].astype(int) > appeared).all()


def test_the_students_data_end_before_the_contest(lesson):
    assert lesson["panel"]["month"].max() == lesson["returns"].index.max() == "2011-12"
    assert (UNSEEN["month"].min(), UNSEEN["month"].max()) == ("2012-01", "2024-12")
    assert (len(lesson["panel"]), len(lesson["size"]), len(lesson["papers"])) == (16_853, 204, 212)


def test_a_method_sees_no_outcome_date_name_or_order_of_the_later_rows(lesson):
    seen = []

    def spy(past, later, cost):
        seen.append(later)
        return later["last_year"], 0

    result, _ = lesson["run_contest"](spy, lesson["panel"], UNSEEN, 1.0)
    lesson["run_contest"](spy, lesson["panel"], UNSEEN[::-1].assign(outcome=0), 1.0)
    assert list(seen[0].columns) == lesson["FEATURES"]
    assert seen[0].equals(seen[1])
    assert result.equals(lesson["backtest"](UNSEEN, UNSEEN["last_year"], 1.0))


def test_the_checks_score_a_method_as_the_notebook_does(master, lesson, rehearsal):
    checks = runpy.run_path(str(master.folder.parents[1] / "course/answers/17_cross_section.py"))

    def scoring_with(ridge):
        return lambda past, later, _: (ridge(past, later), 0)

    market = checks["Market"](*rehearsal, 1.0)
    in_checks, _ = checks["checked_contest"](scoring_with(checks["plain_ridge"]), market)
    in_notebook, _ = lesson["run_contest"](scoring_with(lesson["plain_ridge"]), *rehearsal, 1.0)
    assert in_checks.equals(in_notebook)


def test_the_worked_sort(lesson):
    scores = [9, 9, 5, 1, 1, 5, 5, 5, 5, 5] + [9, 1, 9, 5, 1, 5, 5, 5, 5, 5]
    rows = pd.DataFrame({"month": np.repeat([5, 6], 10), "strategy": list("ABCDEFGHIJ") * 2})
    june = lesson["backtest"](rows.assign(outcome=scores), scores, 0.3).loc[6]
    assert june.to_dict() == approx({"gross": 8, "traded": 2, "net": 7.4})


def test_quiet_and_wild_months(lesson):
    top = lesson["edges"][0.9]
    assert top.min() < 2 and top.max() > 10


def test_the_rank_ics(lesson):
    for name, mean in [("last_month", 0.15), ("last_year", 0.11)]:
        ic = pd.Series(lesson["ics"][name])
        assert ic.mean() == approx(mean, abs=0.005)
        assert ic.mean() > 3 * ic.sem()
        assert ic.sem() > 3 / np.sqrt(16_853)
    assert np.mean(lesson["ics"]["last_month"] < 0) == approx(1 / 3, abs=0.02)


def test_the_costs(lesson):
    fast, slow, break_even = (lesson[n] for n in ("monthly_rule", "yearly_rule", "break_even_cost"))
    assert 1.8 < fast["gross"].mean() / slow["gross"].mean() < 2
    assert 3 < fast["traded"].mean() / slow["traded"].mean() < 4
    assert break_even(fast, slow) == approx(0.49, abs=0.005)
    assert break_even(fast, lesson["cash"]) == approx(0.72, abs=0.005)
    for cost in (0.3, 1):
        lead = (fast - slow)["gross"] - cost * (fast - slow)["traded"]
        assert abs(lead.mean()) < 2 * lead.sem()


def test_the_stages_of_a_life(lesson):
    assert list(lesson["by_stage"]) == approx([0.42, 0.66, 0.45, 0.39], abs=0.005)
    papers, lives = lesson["papers"], lesson["lives"]
    assert (papers["publication_year"] - papers["sample_end_year"]).median() == 4
    means = lives["outcome"].groupby(lives["year"] - lives["publication_year"]).mean()
    assert means.loc[-15:-4].mean() == approx(0.75, abs=0.03)
    assert [means.loc[-3:-1].mean(), means.loc[1:15].mean()] == approx([0.4, 0.4], abs=0.05)


def test_the_repair(lesson, as_given):
    given = lesson["returns"].loc["1995-01":], lesson["papers"]["publication_year"]
    assert as_given("published_book")(*given, 10, 0.6).mean() == approx(0.04, abs=0.005)
    assert lesson["book"].mean() == approx(0.21, abs=0.005)
    assert lesson["published_book"](*given, np.inf, 0).mean() == approx(0.39, abs=0.07)


def test_the_promised_and_the_delivered_risk(lesson):
    plain, some, full = (lesson["volatilities"](lesson["fifty"], s) for s in (0, 0.1, 1))
    assert plain["Promised"] == approx(0.35, abs=0.005)
    assert [plain["Delivered"], plain["Equal"], some["Delivered"]] == approx(
        [2.6, 3.3, 1.5], abs=0.05
    )
    assert round(plain["Delivered"] / plain["Promised"]) == 7
    assert some["Promised"] < some["Delivered"] < full["Delivered"]


def test_the_model_answer(lesson, rehearsal):
    before, after = rehearsal
    own, _ = lesson["run_contest"](lesson["rank_strategies"], before, after, 1.0)
    ridge = lesson["backtest"](after, lesson["plain_ridge"](before, after), 1.0)
    lead = own["net"] - ridge["net"]
    assert list(own.mean()) == approx([0.27, 0.13, 0.14], abs=0.005)
    assert list(ridge.mean()) == approx([1.71, 2.36, -0.66], abs=0.005)
    assert [lead.mean(), lead.sem(), own["net"].sem()] == approx([0.80, 0.59, 0.29], abs=0.005)
    assert lesson["rank_strategies"](lesson["panel"], after, 1.0)[1] == approx(0.13, abs=0.005)
    assert ridge["traded"].sem() < ridge["gross"].sem() / 5
