"""The figures that lesson 3's prose and titles quote."""

import numpy as np
from pytest import approx


def test_a_deep_tree_memorises_and_depth_four_does_best_on_held_out_rows(lesson):
    by_depth = lesson["by_depth"]
    assert by_depth.loc[20, "Training rows"] == approx(0.999, abs=0.001)
    assert by_depth.loc[20, "Held-out rows"] == approx(0.60, abs=0.01)
    assert by_depth["Training rows"].is_monotonic_increasing
    assert by_depth["Held-out rows"].idxmax() == 4


def test_the_best_of_200_coin_tossers_gains_fourteen_points(lesson):
    contests = np.random.default_rng(0).binomial(100, 0.5, (2, 1000, 200)) / 100
    assert lesson["winners_curse"](*contests) == approx(0.14, abs=0.01)
    assert lesson["hired"]["validation"] > lesson["hired"]["test"] + 10


def test_the_noise_of_100_clients_equals_the_trees_advantage(lesson):
    accuracy = lesson["is_right"].mean()
    assert len(lesson["is_right"]) == 16_000
    assert np.sqrt(accuracy * (1 - accuracy) / 100) == approx(0.04, abs=0.005)
    assert accuracy - lesson["nobody_defaults"] == approx(0.04, abs=0.005)


def test_only_stratified_folds_all_hold_a_bankruptcy(lesson):
    failed = lesson["failed"]
    complete = [
        name
        for name, cut in lesson["cuts"].items()
        if all(failed[rows].any() for _, rows in cut.split(failed, failed))
    ]
    assert complete == ["Stratified"]


def test_repeated_clients_flatter_shuffled_folds(lesson):
    assert lesson["by_row"].mean() > 0.95
    assert lesson["by_client"].mean() < 0.65


def test_istanbuls_auc_falls_without_look_ahead(lesson):
    same_day, lagged, euro = lesson["skill"]
    assert [same_day, lagged, euro] == approx([0.76, 0.64, 0.51], abs=0.005)


def test_shuffling_time_invents_skill(lesson):
    expected = {"Shuffled folds": 0.83, "Walking forward": 0.44}
    assert lesson["verdicts"] == approx(expected, abs=0.005)


def test_the_test_score_is_a_little_below_the_winning_one(lesson):
    assert lesson["chosen_depth"] == 4
    assert lesson["search"].best_score_ == approx(0.74, abs=0.005)
    assert lesson["test_auc"] == approx(0.72, abs=0.005)
