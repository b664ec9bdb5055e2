"""The figures that lesson 1's prose, titles and alternative text quote."""

import numpy as np
from pytest import approx
from sklearn.cluster import KMeans
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier


def test_one_neighbour_overfits_and_all_of_them_underfit(lesson):
    one, some, everyone = (lesson["neighbour_errors"](k)[1] for k in (1, 25, 200))
    assert one[0] == 0 and some[1] < everyone[1] < one[1]


def test_default_rates_rise_with_lateness_but_not_with_the_education_code(lesson):
    train = lesson["train"]
    by_lateness = train["default"].groupby(train["PAY_0"].clip(0, 3)).mean()
    assert by_lateness.is_monotonic_increasing and by_lateness[2] == approx(0.7, abs=0.02)
    by_code = train.groupby("EDUCATION")["default"].mean()
    assert by_code.drop([1, 2, 3]).max() < by_code[1] < by_code[2] < by_code[3]
    assert by_code[0] == 0


def test_unscaled_clusters_are_bands_of_the_limit_and_scaled_ones_find_heavy_users(lesson):
    usage = lesson["usage"]
    unscaled = KMeans(3, n_init=10, random_state=0).fit_predict(usage)
    assert np.count_nonzero(np.diff(unscaled[usage[:, 0].argsort()])) == 2
    *light, heavy = sorted(usage[lesson["segments"] == n, 1].mean() for n in range(3))
    assert heavy > 0.8 and max(light) < 0.2


def test_a_little_exploring_is_best(lesson):
    never, a_little, always = (curve[-200:].mean() for curve in lesson["curves"].values())
    assert never < 0.14 and a_little > 0.18 and always == approx(0.15, abs=0.003)


def test_the_faulty_model_gives_low_limits_to_the_code_with_the_highest(lesson, as_given):
    train = lesson["train"]
    assert train.groupby("EDUCATION")["LIMIT_BAL"].mean().loc[1:4].idxmax() == 4
    faulty = train.assign(predicted=as_given("predict_limits")(train, train))
    assert faulty.groupby("EDUCATION")["predicted"].mean().loc[1:4].is_monotonic_decreasing


def test_the_first_attempt_only_matches_the_baseline(lesson):
    assert not lesson["attempt"].predict(lesson["test"]).any()


def test_the_first_model_gains_three_points_and_finds_a_quarter_of_the_defaulters(lesson):
    predicted, actual = lesson["predicted"], lesson["actual"]
    assert (lesson["promised"], lesson["baseline"]) == approx((0.81, 0.78), abs=0.005)
    assert np.mean(predicted == actual) - np.mean(actual == 0) == approx(0.03, abs=0.005)
    assert predicted[actual == 1].mean() == approx(0.25, abs=0.03)


def test_each_model_wins_in_its_own_world(lesson):
    straight, wavy = lesson["errors"]["straight"], lesson["errors"]["wavy"]
    assert straight["line"] < straight["neighbours"] and wavy["neighbours"] < wavy["line"]


def test_two_components_separate_most_digits(lesson):
    scores = cross_val_score(KNeighborsClassifier(), lesson["projected"], lesson["digits"].target)
    assert scores.mean() > 0.8


def test_the_first_currency_factor_weighs_europe_least(lesson):
    factors = lesson["factors"]
    weights = dict(zip(lesson["returns"], factors.components_[0].round(1)))
    assert factors.explained_variance_ratio_[0] == approx(0.40, abs=0.005)
    assert {weights[name] for name in ("USD", "JPY", "CAD")} == {0.5}
    assert {weights[name] for name in ("CHF", "SEK", "NOK")} == {0.1, 0.2}
    assert 0 < weights["GBP"] < weights["AUD"]
