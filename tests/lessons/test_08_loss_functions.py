"""The figures that lesson 8's prose, titles and alternative text quote."""

import numpy as np
from pytest import approx
from sklearn.linear_model import LinearRegression


def test_squared_loss_gives_the_least_squares_line(lesson):
    line = lesson["line"]
    assert lesson["lines"]["Squared loss"] == approx((line.coef_[0], line.intercept_), abs=0.001)


def test_the_crash_moves_the_mean_and_not_the_median(lesson):
    month = lesson["in_francs"].loc["2015-01"]
    assert month.loc["2015-01-15"] == approx(-15.6, abs=0.05)
    assert month.clip(lower=-2).median() == month.median() == approx(0, abs=0.03)
    assert month.mean() < -0.6


def test_tripled_forecasts_have_a_negative_r_squared(lesson):
    assert lesson["bold_r2"][-1] < 0 < max(lesson["bold_r2"])


def test_the_backtest_beats_the_mean_only_in_sample(lesson, as_given):
    given = LinearRegression(), lesson["five_days"], lesson["next_day"], 370
    assert lesson["five_days"].shape[1] == 45
    assert as_given("backtest_r2")(*given) == approx(0.05, abs=0.005)
    assert lesson["corrected"] == approx(-0.17, abs=0.005)


def test_the_cheapest_constant_rises_from_zero_to_one_euro(lesson):
    best = [lesson["cheapest_reserve"](lesson["past"], ratio, 1) for ratio in (1, 19)]
    assert best == approx([0, 1], abs=0.03)


def test_least_squares_has_the_lowest_mse_and_the_highest_cost(lesson):
    results = lesson["results"]
    assert results["MSE"].idxmin() == results["daily cost"].idxmax() == "Least squares"
    _, buffered, constant, own = results["daily cost"]
    assert (constant, own, 1 - own / constant) == approx((1.20, 1.09, 0.09), abs=0.005)
    assert buffered >= constant
    assert list(results["share breached"]) == approx([0.493, 0.023, 0.023, 0.038], abs=0.0005)
    assert own == approx(lesson["asymmetric_loss"](lesson["future"], lesson["yours"], 19, 1))


def test_a_constant_for_the_calmer_decade_takes_only_part_of_the_gain(lesson):
    future, (*_, constant, own) = lesson["future"], lesson["results"]["daily cost"]
    assert future.std() < 0.85 * lesson["past"].std()
    assert own < lesson["asymmetric_loss"](future, future.quantile(0.95), 19, 1) < constant


def test_least_squares_gains_nothing_from_the_volatility_feature(lesson):
    losses, start = lesson["dollar_losses"], lesson["first_test_day"]
    size = losses.abs().rolling(20).mean().shift().to_numpy()[:, None]
    forecast = LinearRegression().fit(size[20:start], losses.iloc[20:start]).predict(size[start:])
    assert lesson["report"](forecast)["daily cost"] == approx(3.54, abs=0.005)


def test_the_moving_reserve_spreads_its_breaches_more_evenly(lesson):
    future = lesson["future"]
    constant, moving = (
        (future > lesson[name]).groupby(future.index.year).mean()
        for name in ("fixed_reserve", "yours")
    )
    assert moving.std() / moving.mean() < constant.std() / constant.mean()


def test_one_day_takes_the_profit_and_leaves_the_hit_ratio(lesson):
    moves, calls, hit_ratio = lesson["moves"], lesson["calls"], lesson["hit_ratio"]
    assert lesson["profit"] < 0 < np.sign(calls[:-1]) @ moves[:-1]
    assert hit_ratio(moves, calls) == approx(hit_ratio(moves[:-1], calls[:-1]), abs=0.002)
