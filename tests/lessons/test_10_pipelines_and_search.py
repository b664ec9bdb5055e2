"""The figures that lesson 10's prose and titles quote."""

import numpy as np
from pytest import approx
from sklearn.linear_model import Ridge


def test_the_penalty_spares_the_credit_limit_as_the_formula_says(lesson):
    default, alpha = lesson["clients"]["default"], 1e7
    kept = []
    for feature in lesson["raw"].T:
        weight = Ridge(alpha).fit(feature[:, None], default).coef_[0]
        kept.append(weight / np.polyfit(feature, default, 1)[0])
    size = len(default) * lesson["raw"].var(axis=0)
    assert kept == approx(size / (size + alpha))
    assert [kept[0], kept[2]] == approx([0, 1], abs=0.001)


def test_repayment_status_is_the_best_of_the_three_predictors(lesson):
    clients = lesson["clients"]
    assert clients[list(lesson["names"])].corrwith(clients["default"]).abs().idxmax() == "PAY_0"


def test_over_a_third_of_the_firms_retain_exactly_nothing(lesson):
    assert len(lesson["X"]) == 5850
    assert 1 / 3 < (lesson["X"]["retained_earnings"] == 0).mean() < 0.4


def test_a_refitted_transform_forecasts_an_ordinary_year(lesson):
    happened, remembered, refitted = lesson["bad_year"]
    assert refitted == approx(lesson["y"].mean(), abs=0.01)
    assert remembered == approx(happened, abs=0.04)
    assert happened > 2.5 * refitted


def test_ranks_add_a_third_to_the_gini(lesson):
    scaled, uniform, normal = (scores.mean() for scores in lesson["ginis"].values())
    assert [scaled, uniform, normal] == approx([0.43, 0.58, 0.57], abs=0.006)
    assert uniform / scaled == approx(4 / 3, abs=0.02)


def test_leaky_selection_is_right_four_times_in_five_on_noise(lesson):
    on_noise = lesson["on_noise"]
    assert on_noise.loc[2000, "Selected before the folds"] == approx(0.8, abs=0.03)
    assert list(on_noise["Selected inside each fold"]) == approx([0.5] * 3, abs=0.05)


def test_the_penalty_matters_only_once_there_are_products(lesson):
    linear, *products = lesson["surface"]
    assert np.ptp(linear) < 0.015
    for row in products:
        assert np.ptp(row) > 0.05
        assert row.max() > linear.max() + 0.05


def test_degree_two_is_worst_under_the_strongest_penalty_and_best_on_a_flat_edge(lesson):
    surface = lesson["surface"]
    assert surface[:, 0].argmin() == 1
    assert surface[1, 1:] == approx(surface[:, 1:].max(axis=0), abs=0.002)
    assert lesson["grid_search"].best_params_["logit__C"] == max(lesson["choices"]["logit__C"])
    assert surface[1, 2] == approx(surface[1, 1], abs=0.005)


def test_four_draws_come_within_a_hundredth_of_the_grid(lesson):
    assert 2 * abs(lesson["grid_search"].best_score_ - lesson["random_search"].best_score_) < 0.01


def test_uniform_draws_neglect_the_lowest_decade(lesson):
    assert list(lesson["decades"]["Uniform"]) == approx([0.9, 9.0, 90.1], abs=0.05)


def test_every_claim_on_noise_lies_above_the_truth(lesson):
    claimed, delivered = lesson["claims"].to_numpy().T
    assert claimed.min() > 0.5
    assert delivered.min() < 0.5 < delivered.max()
    assert delivered.mean() == approx(0.5, abs=0.03)


def test_the_nested_gini_is_within_a_spread_of_the_best_score(lesson):
    nested, best = lesson["nested_gini"], 2 * lesson["random_search"].best_score_ - 1
    assert nested.mean() == approx(best, abs=nested.std())
