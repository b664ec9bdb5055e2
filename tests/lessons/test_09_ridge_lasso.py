"""The figures that lesson 9's prose and titles quote."""

import numpy as np
from pytest import approx
from sklearn.linear_model import Lasso


def training(lesson):
    return lesson["X_train"], lesson["y_train"]


def test_least_squares_overfits(lesson):
    growth = lesson["growth"]
    assert list(growth.loc[100]) == approx([0.60, -0.27], abs=0.005)
    assert growth["Training rows"].is_monotonic_increasing
    assert growth["Test rows"].idxmax() <= 5


def test_luck_alone_explains_half(lesson):
    luck = lesson["shuffled_r2"](*training(lesson), 50, np.random.default_rng(0))
    assert luck.mean() == approx(0.50, abs=0.02)


def test_ridge_near_its_best_has_about_40_parameters(lesson):
    scores = lesson["ridge_scores"]["Test rows"]
    assert scores.iloc[15] == approx(scores.max(), abs=0.01)
    assert scores.index[15] == approx(1000)
    assert lesson["effective_parameters"](lesson["X_train"], 1000) == approx(40, abs=0.5)


def test_the_exercises_together_make_scikit_learns_lasso(lesson):
    w, b = lesson["fit_by_sweeps"](lesson["lasso_sweep"], *training(lesson), 0.5, 1e-8)
    model = Lasso(alpha=0.5).fit(*training(lesson))
    assert [*w, b] == approx([*model.coef_, model.intercept_], abs=1e-3)


def test_the_path_starts_empty_and_x1_enters_first(lesson):
    alphas, path = lesson["lasso_alphas"], lesson["lasso_weights"]
    assert list(path.any(axis=1)) == list(alphas < lesson["emptying_alpha"](*training(lesson)))
    assert not path[-1].any()
    assert lesson["entry_order"](alphas, path)[0] == 0


def test_the_tuned_lasso_keeps_x1_and_two_impostors(lesson):
    assert lesson["lasso_alphas"][lesson["fold_scores"].mean(axis=1).argmax()] == approx(1)
    assert np.count_nonzero(lesson["chosen"]) == 3
    assert lesson["chosen"]["x1"] == approx(0.69, abs=0.005)
    assert lesson["lasso_scores"]["Test rows"].iloc[20] == approx(0.26, abs=0.005)


def test_the_means_over_twenty_splits(lesson):
    assert list(lesson["results"].mean()) == approx([-0.42, 0.12, 0.27], abs=0.005)
    assert list(lesson["contest"](800).mean()) == approx([0.23, 0.25, 0.29], abs=0.005)


def test_the_two_ceilings(lesson):
    x1, y = lesson["X"][:, :1], lesson["y"]
    assert lesson["r2_score"](y, lesson["true_mean"](x1)) == approx(0.56, abs=0.005)
    assert lesson["line"].score(x1, y) == approx(0.29, abs=0.005)
    assert lesson["spline"].score(lesson["X_test"][:, :1], lesson["y_test"]) > 0.45
    assert lesson["table"]["binary"].mean() == approx(0.27, abs=0.005)
