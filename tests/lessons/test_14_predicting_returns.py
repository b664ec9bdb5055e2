"""The figures that lesson 14's prose, titles and alternative text quote."""

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler


def walk_forward(lesson, model, table):
    """The out-of-sample R² and the Sharpe ratio after costs, with yearly refits."""
    X, y = table.drop(columns="next_return").to_numpy(), table["next_return"].to_numpy()
    rows = range(lesson["row_1990"], len(y), 12)
    forecasts = np.concatenate([model.fit(X[:n], y[:n]).predict(X[n : n + 12]) for n in rows])
    net = lesson["returns_after_costs"](1.0 * (forecasts > 0), lesson["realised"], 0.0005)
    return lesson["r2_against_history"](y, forecasts), lesson["annual_sharpe"](net)


def largest_drawdown(returns):
    wealth = np.cumprod(1 + returns)
    drawdown = 1 - wealth / np.maximum.accumulate(wealth)
    return drawdown.max(), drawdown.argmax()


def test_the_data_are_as_described(lesson):
    ten_year, excess = lesson["yields"]["yield_10y"], lesson["bond_excess"]
    assert (ten_year.idxmax().year, ten_year.idxmin().year) == (1981, 2020)
    assert (ten_year.max(), ten_year.min()) == approx((0.1584, 0.0055))
    assert 18 < excess.std() / excess.mean() < 20
    assert (len(lesson["late"]), lesson["months"].shape[1] - 1) == (405, 16)
    assert list(lesson["fred"].loc["2020-03":"2020-04", "unemployment_rate"]) == [4.4, 14.7]
    assert lesson["averaged"].autocorr() > 2.5 * lesson["month_end"].autocorr()


def test_a_row_holds_only_what_had_been_published(lesson):
    march, cpi = lesson["months"].loc["2001-03-31"], lesson["fred"]["cpi"]
    assert march["cpi"] == approx(np.log(cpi["2001-01-31"] / cpi["2000-12-31"]))
    assert march["next_return"] == lesson["bond_excess"]["2001-04-30"]


def test_both_frozen_regressions_lose_to_the_mean(lesson):
    history, forecasts = lesson["months"]["next_return"].to_numpy(), lesson["fitted_once"]
    wide, curve = (
        lesson["r2_against_history"](history, forecasts[n].to_numpy()) for n in forecasts
    )
    assert wide < curve < 0
    assert forecasts["All 16 predictors"].abs().idxmax().year == 2020
    assert forecasts["Curve only"].mean() < 0 < lesson["realised"].mean()
    assert (lesson["late"]["level"] < lesson["early"]["level"].min()).mean() > 0.4


def test_only_shuffled_folds_show_skill(lesson):
    purged, blocks, shuffled = lesson["by_scheme"].values()
    assert purged < blocks < 0 < 0.2 < shuffled


def test_high_costs_remove_the_curve_rules_lead(lesson):
    positions, realised = lesson["curve_positions"], lesson["realised"]
    cheap, dear = (lesson["returns_after_costs"](positions, realised, c) for c in (0.0005, 0.005))
    sharpe = lesson["annual_sharpe"]
    assert sharpe(dear) < sharpe(realised) < sharpe(cheap)


def test_buy_and_hold_fell_furthest_after_2020(lesson):
    depth, month = largest_drawdown(lesson["realised"])
    assert depth == approx(0.3, abs=0.02)
    assert lesson["late"].index[month].year > 2020
    assert largest_drawdown(lesson["curve_positions"] * lesson["realised"])[0] < depth


def test_the_curve_rule_sat_in_cash_and_earned_less(lesson):
    assert lesson["curve_positions"][-240:].mean() < 0.02
    assert lesson["curve_positions"] @ lesson["realised"] < lesson["realised"].sum()


def test_the_faulty_backtest_gives_1_28(lesson, as_given):
    since_1990 = lesson["bond_excess"].loc["1990":]
    assert as_given("trend_rule_sharpe")(since_1990, 3) == approx(1.28, abs=0.005)


def test_the_curve_leads_but_its_interval_includes_zero(lesson):
    assert lesson["my_r2"] == approx(0.001, abs=0.0005)
    assert (lesson["my_sharpe"], lesson["hold_sharpe"]) == approx((0.56, 0.33), abs=0.005)
    assert lesson["low"] < 0 < lesson["high"]
    assert lesson["mine"].mean() == approx(lesson["realised"].mean(), rel=0.05)


@pytest.mark.parametrize(
    ("model", "r2", "sharpe"),
    [
        (LinearRegression(), -0.07, 0.17),
        (make_pipeline(StandardScaler(), Ridge(1000)), 0.005, 0.30),
        (make_pipeline(StandardScaler(), KNeighborsRegressor(30)), -0.015, 0.22),
    ],
)
def test_the_other_models_lose_to_buy_and_hold(lesson, model, r2, sharpe):
    found = walk_forward(lesson, model, lesson["months"])
    assert found == (approx(r2, abs=0.0005), approx(sharpe, abs=0.005))


def test_without_the_lag_the_ridge_would_have_won(lesson):
    unlagged = lesson["months"].assign(**lesson["macro_growth"])
    ridge = make_pipeline(StandardScaler(), Ridge(1000))
    assert walk_forward(lesson, ridge, unlagged)[1] == approx(0.52, abs=0.005)


def test_a_few_hundred_random_rules_match_the_best_model(lesson):
    lucky = lesson["lucky"]
    falls_short = np.mean(lucky < 0.56)
    assert 1 - falls_short**4 < 0.05
    assert 1 - falls_short**300 > 0.5
    assert lucky[:300].max() > 0.56
    assert lucky[:100].max() == approx(0.56, abs=0.07)
    assert lucky.mean() < lesson["hold_sharpe"]
