"""The figures that lesson 14's prose, titles and alternative text quote, and quick experiments."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict

from helpers import check


@pytest.fixture(scope="module")
def results(master, lesson):
    """The variables of the results cell, with the model answer's choice."""
    [cell] = [cell for cell in master.master["cells"] if cell["id"] == "l14-cell-23"]
    scope = lesson | {"my_predictors": lesson["CURVE"], "my_model": LinearRegression()}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(check, "passed", lambda *answers: True)
        exec(cell["source"], scope)
    plt.close("all")
    return scope


def largest_drawdown(returns):
    wealth = np.cumprod(1 + returns)
    drawdown = 1 - wealth / np.maximum.accumulate(wealth)
    return drawdown.max(), drawdown.argmax()


def test_the_bonds_price_is_the_sum_of_its_present_values(lesson):
    coupons, repayment = 2 / 1.025 ** np.arange(1, 21), 100 / 1.025**20
    table = coupons[0], coupons[-1], coupons.sum(), repayment
    assert table == approx((1.95, 1.22, 31.18, 61.03), abs=0.005)
    assert 100 * lesson["bond_price"](0.04, 0.05) == approx(coupons.sum() + repayment)
    assert coupons.sum() + repayment == approx(92.21, abs=0.005)


def test_the_worked_bond_loses_7_41_per_cent_in_its_month(lesson):
    dates = pd.to_datetime(["2001-01-31", "2001-02-28"])
    [excess] = lesson["excess_returns"](pd.Series([0.04, 0.05], dates))
    assert excess + lesson["cash_rate"][dates[0]] / 12 == approx(-0.0741, abs=0.00005)


def test_the_data_are_as_described(lesson):
    ten_year, excess = lesson["yields"]["yield_10y"], lesson["bond_excess"]
    assert (ten_year.idxmax().year, ten_year.idxmin().year) == (1981, 2020)
    assert (ten_year.max(), ten_year.min()) == approx((0.1584, 0.0055))
    assert 18 < excess.std() / excess.mean() < 20
    assert (len(lesson["late"]), len(lesson["CURVE"]), len(lesson["ECONOMY"])) == (405, 4, 12)


def test_a_row_holds_only_what_had_been_published(lesson):
    march, cpi = lesson["months"].loc["2001-03-31"], lesson["fred"]["cpi"]
    assert march["cpi"] == approx(np.log(cpi["2001-01-31"] / cpi["2000-12-31"]))
    assert march["next_return"] == lesson["bond_excess"]["2001-04-30"]


def test_payrolls_cause_the_absurd_forecast(lesson):
    forecasts = lesson["fitted_once"]["All 16 predictors"]
    assert forecasts.idxmax() == pd.Timestamp("2020-06-30")
    assert forecasts.max() == approx(0.078, abs=0.001)
    X = lesson["early"].drop(columns="next_return")
    weights = LinearRegression().fit(X, lesson["early"]["next_return"]).coef_
    surprise = lesson["late"].loc["2020-06-30", X.columns] - X.mean()
    assert (surprise / X.std())["payrolls_nonfarm"] == approx(-63, abs=0.5)
    added = surprise * weights
    assert added["payrolls_nonfarm"] == approx(0.24, abs=0.005)
    assert added["unemployment_rate"] + added["industrial_production"] == approx(-0.13, abs=0.005)


@pytest.mark.parametrize("end", ["2019", "2023"])
def test_both_frozen_regressions_lose_to_the_mean(lesson, end):
    history = lesson["months"].loc[:end, "next_return"].to_numpy()
    for _, forecasts in lesson["fitted_once"].loc[:end].items():
        assert lesson["r2_against_history"](history, forecasts.to_numpy()) < -0.1
        assert np.mean(forecasts < 0) > 0.6


def test_a_lasting_error_explains_most_of_the_curves_negative_r2(lesson):
    history, r2 = lesson["months"]["next_return"].to_numpy(), lesson["r2_against_history"]
    forecasts, earned = lesson["fitted_once"]["Curve only"].to_numpy(), lesson["realised"].mean()
    assert (forecasts.mean(), earned) == approx((-0.006, 0.002), abs=0.0005)
    assert r2(history, forecasts - forecasts.mean() + earned) > r2(history, forecasts) / 4


def test_blocks_of_a_year_keep_some_false_skill_until_they_are_purged(lesson):
    scores = lesson["by_scheme"]
    assert scores["Purged blocks"] < 0 < 0.1 < scores["Blocks"] < 0.4 < scores["Shuffled"]


@pytest.mark.parametrize("blocks", [5, 10, 20])
def test_blocks_of_three_years_or_more_show_no_skill_without_purging(lesson, blocks):
    shapes, next_year = lesson["shapes"], lesson["next_year"]
    assert len(shapes) / blocks > 35
    predicted = cross_val_predict(lesson["neighbours"], shapes, next_year, cv=KFold(blocks))
    assert r2_score(next_year, predicted) < 0


def test_the_curve_rules_lead_is_within_its_noise(lesson):
    net, realised, sharpe = lesson["curve_net"], lesson["realised"], lesson["annual_sharpe"]
    assert (sharpe(net), sharpe(net) - sharpe(realised)) == approx((0.44, 0.11), abs=0.005)
    low, high = lesson["lead_interval"](net, realised)
    assert low < -0.15 and high > 0.15


def test_buy_and_hold_fell_furthest_after_2020(lesson):
    depth, month = largest_drawdown(lesson["realised"])
    assert depth == approx(0.3, abs=0.02)
    assert lesson["late"].index[month].year > 2020
    assert largest_drawdown(lesson["curve_positions"] * lesson["realised"])[0] < depth


def test_the_curve_rule_sat_in_cash_and_earned_less(lesson):
    assert lesson["curve_positions"][-240:].mean() < 0.02
    assert lesson["curve_positions"] @ lesson["realised"] < lesson["realised"].sum()


def test_only_one_line_of_the_trend_rule_does_harm(lesson, as_given):
    def on_placebo(edits):
        return as_given("trend_rule_sharpe", edits)(lesson["placebo"], 3)

    faulty = on_placebo({})
    assert faulty > 1
    assert on_placebo({" / excess.std()": "", ".bfill()": ""}) == approx(faulty)
    mended = on_placebo({"position * excess": "position.shift() * excess"})
    assert mended == approx(lesson["trend_rule_sharpe"](lesson["placebo"], 3))
    assert abs(mended) < 0.07


def test_averages_double_the_trend_rules_sharpe_ratio_at_prices_that_had_gone(lesson):
    true, averaged = (lesson["histories"][f"{k} yields"] for k in ("month-end", "monthly average"))
    rule = lesson["trend_rule_sharpe"]
    assert rule(averaged, 1) / rule(true, 1) == approx(2, abs=0.1)
    at_true_prices = lesson["annual_sharpe"](((averaged.shift() > 0) * true).iloc[1:])
    assert at_true_prices < rule(true, 1)


def test_the_best_of_many_random_rules_looks_skilful(lesson):
    lucky, holding = lesson["lucky"], lesson["annual_sharpe"](lesson["realised"])
    assert np.mean(lucky > holding) == approx(0.2, abs=0.03)
    assert np.mean(lucky.reshape(-1, 10).max(axis=1) > holding) > 0.8
    assert np.median(lucky.reshape(-1, 100).max(axis=1)) == approx(0.56, abs=0.04)
    assert lucky.mean() < holding < lucky[:100].max() - 0.15


def test_the_model_answer_quotes_its_results(results):
    sharpe, mine = results["annual_sharpe"], results["mine"]
    holding, rule = results["benchmarks"].values()
    assert results["my_r2"] == approx(0.001, abs=0.0005)
    assert [sharpe(net) for net in (mine, holding, rule)] == approx([0.56, 0.33, 0.41], abs=0.005)
    assert (12 * mine.mean(), 12 * holding.mean()) == approx((0.024, 0.024), abs=0.0005)
    assert results["lead_interval"](mine, holding) == approx([-0.06, 0.52], abs=0.005)
    assert results["lead_interval"](mine, rule) == approx([-0.13, 0.43], abs=0.005)
    by_month = results["my_sharpes"]
    assert (min(by_month), max(by_month)) == approx((0.46, 0.59), abs=0.005)
    assert sharpe(mine) > np.median(by_month)


def test_the_last_years_and_the_one_line_rule_each_explain_part_of_the_lead(results):
    sharpe, mine = results["annual_sharpe"], results["mine"]
    holding, rule = results["benchmarks"].values()
    lead, early = sharpe(mine) - sharpe(holding), results["late"].index.year < 2020
    early_lead = sharpe(mine[early]) - sharpe(holding[early])
    assert early_lead == approx(0.13, abs=0.005)
    assert 0.4 < 1 - early_lead / lead < 0.5
    assert (sharpe(rule) - sharpe(holding)) / lead == approx(1 / 3, abs=0.03)
    assert sharpe(rule[early]) < sharpe(holding[early])
