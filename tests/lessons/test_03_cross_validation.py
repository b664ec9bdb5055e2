"""The figures that lesson 3's prose, titles and alternative text quote."""

import numpy as np
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier


def test_the_deepest_tree_memorises(lesson):
    assert lesson["auc_seen"] > 0.99
    assert lesson["auc_held"] == approx(0.60, abs=0.01)


def test_the_noise_of_100_clients_equals_the_trees_advantage(lesson):
    accuracy = lesson["is_right"].mean()
    assert (accuracy, lesson["nobody_defaults"]) == approx((0.82, 0.78), abs=0.005)
    assert np.sqrt(accuracy * (1 - accuracy) / 100) == approx(0.04, abs=0.005)


def test_the_folds_choose_depth_four(lesson):
    means = lesson["validation_aucs"].mean(axis=1)
    assert (lesson["depths"][means.argmax()], means.max()) == approx((4, 0.74), abs=0.005)
    assert np.all(np.diff(lesson["training_aucs"].mean(axis=1)) > 0)


def test_the_best_coin_tosser_turns_out_ordinary(lesson):
    first, then = lesson["hired"]
    assert 45 < then < 55 < first


def test_the_faulty_report_claims_64_per_cent_and_the_mended_one_no_skill(lesson, as_given):
    assert as_given("choose_refit_test")(*lesson["study"])[1] == approx(0.64)
    assert 0.4 < lesson["honest_score"] < 0.6


def test_shuffling_time_invents_skill(lesson):
    study = KNeighborsClassifier(10), lesson["trend"], lesson["higher"]
    shuffled = cross_val_score(*study, cv=lesson["shuffled_folds"], scoring="roc_auc")
    assert (shuffled.mean(), lesson["aucs"].mean()) == approx((0.83, 0.44), abs=0.005)


def test_istanbuls_skill_is_smaller_without_look_ahead_and_comes_from_the_americas(lesson):
    assert lesson["backtest_auc"] == approx(0.76, abs=0.005)
    assert list(lesson["skill"].values()) == approx([0.49, 0.62, 0.64], abs=0.006)
    assert f"{lesson['markets'].index[250]:%B %Y}" == "January 2010"


def test_a_short_window_scores_a_little_less(lesson):
    X, rose = lesson["markets"].shift(1), lesson["rose"]
    fits = {
        t: LogisticRegression().fit(X[t - 100 : t], rose[t - 100 : t]) for t in range(250, 536, 50)
    }
    chances = np.concatenate([fit.predict_proba(X[t : t + 50])[:, 1] for t, fit in fits.items()])
    assert 0.57 < roc_auc_score(rose[250:], chances) < 0.64


def test_guessing_scores_between_0_43_and_0_57(lesson):
    rises, falls = lesson["rose"][250:].value_counts()
    assert 1.96 * np.sqrt((rises + falls + 1) / (12 * rises * falls)) == approx(0.07, abs=0.005)


def test_only_stratified_folds_all_hold_a_bankruptcy(lesson):
    failed = lesson["failed"]
    in_order, shuffled, stratified = (
        [failed[rows].sum() for _, rows in cut.split(failed, failed)]
        for cut in lesson["cuts"].values()
    )
    assert (in_order[-1], min(shuffled), set(stratified)) == (failed.sum(), 0, {1, 2})


def test_repeated_clients_flatter_shuffled_folds(lesson):
    assert lesson["by_row"].mean() > 0.95
    assert lesson["by_client"].mean() < 0.65
