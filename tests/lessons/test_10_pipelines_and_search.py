"""The figures that lesson 10's prose, titles and alternative text quote."""

import numpy as np
from pytest import approx
from scipy import stats
from sklearn.linear_model import Lasso, LogisticRegression, Ridge
from sklearn.model_selection import KFold


def test_the_worked_examples_are_right(lesson):
    scaled = lesson["standardise"](np.array([[1, 5], [5, 5]]), np.array([[7, 8]]))
    assert scaled.tolist() == [[2, 3]]
    limited = lesson["winsorise"](np.c_[0:50:10], np.c_[[-5, 12, 99]], 0.25)
    assert limited.tolist() == [[10], [12], [30]]
    given = Ridge(), [4, 400], np.c_[1:5], np.r_[1:5], np.array([6.5]), KFold(2)
    assert lesson["tuned_forecast"](*given)[::2] == approx((4, 4.5))
    assert lesson["uniform_scores"](np.array([4, 0, 0, 9]), [0, 5, 50]) == approx([0.25, 0.75, 1])
    assert lesson["in_original_units"](np.r_[4], 1, np.r_[3], np.r_[2]) == ([2], -5)


def test_the_credit_limit_escapes_the_penalty(lesson):
    status, age, limit = lesson["sizes"]
    assert status < age
    assert np.log10(limit / status) == approx(10, abs=0.3)


def test_the_scaler_crowds_three_ratios_and_a_third_of_firms_tie(lesson):
    assert np.sum(lesson["crowded"] > 0.9) == 3
    assert 1 / 3 < np.mean(lesson["firms"]["retained_earnings"] == 0) < 0.5


def test_refitting_the_transformers_hides_a_bad_year(lesson):
    refitted, *others = lesson["bad_year"].values()
    assert refitted == approx(0.07, abs=0.005)
    assert others == approx([0.2, 0.2], abs=0.02)


def test_winsorising_gains_as_much_as_ranking(lesson):
    assert list(lesson["ginis"]) == approx([0.58, 0.58, 0.56, 0.45], abs=0.005)


def test_the_leak_finds_skill_in_noise(lesson, as_given):
    given = LogisticRegression(), lesson["noise"], lesson["direction"], 20, lesson["five_folds"]
    assert as_given("timing_accuracy")(*given) > 0.8
    assert lesson["honest"] == approx(0.5, abs=0.1)


def test_only_the_higher_degrees_depend_much_on_the_penalty(lesson):
    plain, *richer = lesson["card_results"]["mean_test_score"].to_numpy().reshape(3, 5)
    assert np.all(plain > richer)
    assert np.all(np.ptp(richer, axis=1) > 5 * np.ptp(plain))


def test_units_matter_only_without_the_scaler(lesson):
    as_given, divided = lesson["by_unit"].to_numpy()
    assert as_given == approx(divided)
    assert Lasso(min(lesson["grid"])).fit(lesson["past"], lesson["returns"]).coef_[0] == 0


def test_the_model_answer_quotes_the_reference(lesson):
    tuned = lesson["tuned"]
    assert tuned.best_params_ == {"logit__C": 0.1, "rank__output_distribution": "uniform"}
    assert (2 * tuned.best_score_ - 1, lesson["test_gini"]) == approx((0.579, 0.565), abs=0.001)
    assert tuned.predict_proba(lesson["applicant"])[0, 1] == approx(0.17, abs=0.005)


def test_uniform_draws_neglect_small_penalties():
    draws = stats.uniform(0.01, 9.99)
    assert (draws.sf(1), draws.cdf(0.1)) == approx((0.9, 0.009), abs=0.001)


def test_a_search_on_noise_claims_more_than_it_delivers(lesson):
    claimed, delivered = lesson["claims"].to_numpy().T
    assert delivered.min() < 0.5 < min(claimed.min(), delivered.max())
