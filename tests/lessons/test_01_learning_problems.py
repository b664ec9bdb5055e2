"""The figures that lesson 1's prose and titles quote."""

import numpy as np
from pytest import approx
from sklearn.cluster import KMeans
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier


def test_the_classifier_is_little_better_than_doing_nothing(lesson):
    assert lesson["accuracy"] == approx(0.82, abs=0.005)
    assert 1 - lesson["test"]["default"].mean() == approx(0.78, abs=0.005)


def test_codes_make_the_safest_group_look_the_riskiest(lesson):
    actual = lesson["education"].groupby("EDUCATION")["default"].mean().to_numpy()
    assert actual.argmin() == lesson["on_codes"].argmax() == 3
    assert lesson["on_columns"] == approx(actual)


def test_unscaled_clusters_are_bands_of_the_limit_and_scaled_ones_find_heavy_users(lesson):
    usage = lesson["usage"]
    unscaled = KMeans(3, n_init=10, random_state=0).fit_predict(usage)
    assert np.count_nonzero(np.diff(unscaled[usage[:, 0].argsort()])) == 2
    centres = lesson["move_centres"](usage, lesson["segments"], np.zeros((3, 2)))
    heavy, *light = sorted(centres, key=lambda centre: -centre[1])
    assert heavy[1] > 0.8 and all(share < 0.2 for _, share in light)


def test_two_components_separate_most_digits(lesson):
    scores = cross_val_score(KNeighborsClassifier(), lesson["shadow"], lesson["digits"].target)
    assert scores.mean() > 0.8


def test_the_first_currency_factor_keeps_40_percent_and_equal_weights_come_close(lesson):
    assert lesson["kept"][0] == approx(0.40, abs=0.005)
    assert (lesson["factors"].components_[0] > 0).all()
    assert 0.3 < lesson["variance_kept"](lesson["returns"].to_numpy(), np.ones(8)) < 0.39


def test_a_middling_trial_sells_most(lesson):
    sales = lesson["sales"]
    assert max(sales[0], sales[-1]) + 20 < max(sales) < 200


def test_even_the_shortest_trial_beats_choosing_blindly(lesson):
    assert lesson["sales"][0] > 1000 * lesson["take_up"].mean()


def test_each_model_wins_in_its_own_world(lesson):
    straight, wavy = lesson["errors"]["straight"], lesson["errors"]["wavy"]
    assert straight["line"] < straight["neighbours"]
    assert wavy["neighbours"] < wavy["line"]
