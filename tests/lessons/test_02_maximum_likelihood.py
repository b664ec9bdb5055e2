"""The figures that lesson 2's prose, titles and alternative text quote."""

import matplotlib.pyplot as plt
import numpy as np
from pytest import approx
from scipy import stats
from sklearn.linear_model import PoissonRegressor

from helpers import data


def test_seven_of_the_first_twenty_default(lesson):
    assert (lesson["first_twenty"].sum(), len(lesson["clients"])) == (7, 24_000)
    assert lesson["found"].x == approx(0.35, abs=0.001)


def drawn(lesson, outcomes, thetas):
    ax = plt.figure().subplots()
    lesson["draw_peak"](ax, outcomes, thetas)
    plt.close()
    exact, _, dots = ax.lines
    return thetas[exact.get_ydata() > -2], dots.get_xdata()


def test_the_parabola_fits_800_clients(lesson):
    likely, ends = drawn(lesson, lesson["defaulted"][:800], np.linspace(0.2, 0.3, 200))
    assert ends == approx([0.22, 0.28], abs=0.005)
    assert likely[[0, -1]] == approx(ends, abs=0.002)


def test_the_parabola_misleads_with_one_default_in_40(lesson):
    likely, (low, high) = drawn(lesson, np.repeat([1, 0], [1, 39]), np.linspace(0.001, 0.2, 400))
    assert low < 0
    assert (high, likely.max()) == approx((0.07, 0.11), abs=0.005)


def test_some_smoothing_beats_both_extremes(lesson):
    assert set(lesson["months_late"]) - set(lesson["months_late"][:50]) == {4, 5}
    assert 0.01 < lesson["alphas"][np.argmax(lesson["unseen_scores"])] < 1


def test_the_faulty_model_gives_3_on_25_years_but_is_right_on_one(lesson, as_given):
    faulty, mended, nus = (
        as_given("degrees_of_freedom"),
        lesson["degrees_of_freedom"],
        lesson["nus"],
    )
    for currency in ["USD", "GBP", "CAD"]:
        returns = lesson["euro_returns"][currency].to_numpy()
        assert faulty(returns, nus) == 3 < mended(returns, nus)
        assert faulty(returns[:250], nus) == mended(returns[:250], nus)


def test_the_forecast_settles_only_after_the_peak(lesson):
    italy, replay = lesson["italy"], lesson["replay"]
    assert (italy.argmax() + 1, italy.max()) == (27, 6557)
    assert list(replay.index[replay["peak_day"] == 120]) == list(range(26, 35))
    heights = replay["peak_cases"]
    assert heights[27] > 100e6
    assert list(heights[[30, 35, 45]]) == approx([840_000, 13_000, 5000], rel=0.01)
    assert heights.loc[:40].min() > 5300


def test_the_dispersion_is_large_even_without_the_first_week(lesson):
    days, cases = lesson["day"][:45], lesson["italy"][:45]
    features = np.c_[np.log(days), days]
    means = (
        PoissonRegressor(alpha=0, solver="newton-cholesky").fit(features, cases).predict(features)
    )
    terms = (cases - means) ** 2 / means
    assert lesson["replay"].loc[45, "dispersion"] == approx(1900, abs=50)
    assert (cases[0], terms.argmax(), terms[7:].mean()) == approx((221, 0, 130), rel=0.02)
    assert means[0] < 1
    assert terms.mean() / terms[7:].mean() == approx(15, abs=0.5)


def test_two_months_late_is_five_times_as_risky(lesson):
    rates = lesson["by_lateness"]
    assert list(rates[[0, 2, 3]]) == approx([0.14, 0.7, 0.7], abs=0.01)


def test_intensive_care_peaked_at_4068_on_3_april():
    beds = data.covid_italy().loc[:"2020-06-30", "in_intensive_care"]
    assert (beds.max(), f"{beds.idxmax():%d %B}") == (4068, "03 April")


def test_forty_clean_loans_occur_two_times_in_three():
    assert stats.binom.pmf(0, 40, 0.01) == approx(2 / 3, abs=0.005)
