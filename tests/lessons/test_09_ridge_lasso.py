"""The figures that lesson 9's prose, titles and alternative text quote."""

from itertools import permutations

import numpy as np
from pytest import approx
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import validation_curve


def test_the_analysts_regression_overfits(lesson):
    growth = lesson["growth"]
    assert list(growth.loc[100]) == approx([0.60, -0.27], abs=0.005)
    assert growth["Training set"].is_monotonic_increasing
    assert growth.loc[1, "Test set"] == approx(0.3, abs=0.02)


def test_luck_scores_one_half(lesson):
    assert np.mean(lesson["luck"]) == approx(100 / 199, abs=0.02)


def test_the_worked_examples_are_right(lesson):
    X = np.array([[1.0], [2], [3]])
    scores = {round(LinearRegression().fit(X, y).score(X, y), 6) for y in permutations([1, 2, 3])}
    assert scores == {0.25, 1}
    assert np.hstack(lesson["ridge_fit"](X, np.array([2, 4, 6]), 2)) == approx([1, 2])
    assert lesson["soft_threshold"](np.array([3, 0.2, -2]), 0.5) == approx([2.5, 0, -1.5])
    centred = np.array([[-1, 0], [1, 0]]), np.array([-2, 2])
    assert lesson["lasso_sweep"](*centred, np.array([0.0, 3]), 0.5) == approx([1.5, 0])
    assert lesson["emptying_alpha"](np.array([[1], [3]]), np.array([5, 1])) == approx(2)
    assert lesson["effective_parameters"](X, 2) == approx(1.5)


def test_ridge_peaks_just_above_zero_and_the_lasso_higher(lesson):
    def peak(model, alphas):
        given = lesson[model](), lesson["X_train"], lesson["y_train"]
        search = {"param_name": "alpha", "param_range": lesson[alphas], "cv": lesson["five_folds"]}
        return validation_curve(*given, **search)[1].mean(axis=1).max()

    assert 0 < peak("Ridge", "ridge_alphas") < 0.1 < 0.2 < peak("Lasso", "lasso_alphas") < 0.3


def test_the_colleague_reports_0_63(lesson, as_given):
    given = lesson["train"], lesson["test"], 0.3
    assert as_given("lasso_report")(*given) == approx(0.63, abs=0.005)


def test_the_lasso_wins_and_keeps_a_few_irrelevant_signals(lesson):
    assert [r2 for _, r2 in lesson["contest"].values()] == approx([-0.27, 0.11, 0.26], abs=0.005)
    assert lesson["chosen"].argmax() == 0
    assert 1 < np.count_nonzero(lesson["chosen"]) < 8


def test_the_other_targets_are_thresholds_of_y_minus_x1(lesson):
    table = lesson["table"]
    rest = table["continuous"] - table["x1"]
    assert (table["binary"] == (rest > 2)).all()
    assert (table["categorical"] == np.select([rest > 2, rest <= -2], ["A", "B"], "C")).all()


def test_the_population_limits_on_r2(lesson):
    x1 = np.linspace(-16, 16, 4001)
    spread = np.cov(x1, lesson["true_mean"](x1), aweights=np.exp(-(x1**2) / 8), ddof=0)
    slope, total = spread[0, 1] / spread[0, 0], spread[1, 1] + 2.5**2
    assert slope == approx(1, abs=0.005)
    assert (spread[1, 1] / total, slope * spread[0, 1] / total) == approx((0.58, 0.27), abs=0.005)


def test_more_rows_narrow_the_gap_and_a_spline_follows_the_wave(lesson):
    assert (lesson["by_size"]["Lasso"] - lesson["by_size"]["OLS"]).is_monotonic_decreasing
    assert lesson["spline"].score(lesson["X_test"][:, :1], lesson["y_test"]) > 0.5
