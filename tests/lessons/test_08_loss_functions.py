"""The figures that lesson 8's prose and titles quote."""

import numpy as np
from pytest import approx
from scipy import stats


def test_the_fitted_line_is_the_one_that_squared_loss_chooses(lesson):
    cut, line = lesson["cut"], lesson["line"]
    rows = lesson["brazil"][:cut, 0], lesson["istanbul"][:cut]
    squared = lesson["line_for_loss"](*rows, np.square)
    assert squared == approx((line.coef_[0], line.intercept_), abs=0.001)
    assert lesson["line_for_loss"](*rows, np.abs) != approx(squared, abs=0.01)


def test_the_euro_fell_by_15_6_per_cent_on_one_of_21_days(lesson):
    month = lesson["euro_return"].loc["2015-01"]
    assert len(month) == 21
    assert month.loc["2015-01-15"] == approx(-15.6, abs=0.05)
    assert lesson["franc"].loc["2011-09-07":"2015-01-14"].min() >= 1.20


def test_the_errors_have_heavier_tails_than_a_gaussian(lesson):
    gaussian, laplace = lesson["noise_log_likelihoods"](lesson["residuals"])
    assert laplace > gaussian
    assert np.sum(np.abs(stats.zscore(lesson["residuals"])) > 3) >= 3


def test_bold_forecasts_keep_their_correlation_and_lose_their_r2(lesson):
    assert np.ptp(lesson["squared_correlations"]) == approx(0)
    assert lesson["r2_values"][-1] < 0 < max(lesson["r2_values"])


def test_the_three_panels_have_the_stated_decibels(lesson):
    wave, static, snr = lesson["wave"], lesson["static"], lesson["snr_decibels"]
    levels = [snr(wave + size * static, wave) for size in (0.22, 2.2, 7.1)]
    assert levels == approx([10, -10, -20], abs=0.5)
    ceilings = [1 / (1 + 10 ** (-level / 10)) for level in levels]
    assert ceilings == approx([0.91, 0.09, 0.01], abs=0.01)
    assert snr(lesson["actual"], lesson["predicted"]) == approx(-10, abs=2)


def test_the_log_loss_is_entropy_plus_divergence(lesson):
    truth = np.array([lesson["rate"], 1 - lesson["rate"]])
    gaps = [lesson["kl_divergence"](truth, np.array([q, 1 - q])) for q in lesson["chances"]]
    assert lesson["log_losses"] == approx(lesson["floor"] + np.array(gaps))


def test_costs_of_19_to_1_cover_95_per_cent_of_days(lesson):
    losses = lesson["daily_loss"]
    assert np.mean(losses <= lesson["cheapest_reserve"](losses, 19, 1)) == approx(0.95, abs=0.002)


def test_one_day_changes_two_of_the_winners(lesson):
    before, after = lesson["leagues"].values()
    winners = [list((scores * [1, 1, -1, -1]).idxmin()) for scores in (before, after)]
    assert winners[0] == ["Rebound", "No change", "Trend", "Rebound"]
    assert winners[1] == ["Doom", "No change", "Trend", "Trend"]
    assert after.loc["Rebound", "Profit (%)"] < 0
    assert after.loc["Rebound", "Hit ratio"] > 0.5


def test_the_league_uses_the_hit_ratio_that_students_write(lesson):
    returns = lesson["no_change_errors"]
    calls = lesson["forecasts"].loc[returns.index]
    ratios = [lesson["hit_ratio"](returns.to_numpy(), calls[name].to_numpy()) for name in calls]
    assert list(lesson["leagues"]["To 15 January"]["Hit ratio"]) == approx(ratios, nan_ok=True)
