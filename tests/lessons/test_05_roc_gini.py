"""The figures that lesson 5's prose and titles quote."""

import numpy as np
from pytest import approx


def test_the_samples_have_the_quoted_sizes(lesson):
    assert (len(lesson["y"]), lesson["y"].sum()) == (5850, 408)
    assert (len(lesson["y_test"]), lesson["y_test"].sum()) == (1755, 122)


def test_the_highest_ebit_multiplies_the_odds_by_0_12(lesson):
    assert np.exp(lesson["fitted_weights"]["ebit"]) == approx(0.12, abs=0.005)


def test_a_cutoff_of_one_half_flags_nobody(lesson):
    assert 0.4 < lesson["p_logit"].max() < 0.5


def test_the_nine_firms_pass_through_the_five_points(lesson):
    points = list(zip(lesson["nine_fpr"], lesson["nine_tpr"]))[3:8]
    assert points == [(0, 0.6), (0.25, 0.6), (0.25, 0.8), (0.25, 1), (0.5, 1)]


def test_the_nine_firms_have_an_auc_of_18_in_20_and_a_gini_of_0_8(lesson):
    defaulted, score = (lesson["nine"][column].to_numpy() for column in ("defaulted", "score"))
    assert lesson["pairwise_auc"](defaulted, score) == approx(18 / 20)
    assert lesson["gini"](defaulted, score) == approx(0.8)
    area, ratio = lesson["cap_summary"](np.ones(9), defaulted)
    assert ratio == approx(0.8)
    assert area == approx(lesson["pi"] / 2 + (1 - lesson["pi"]) * 0.9)


def test_grading_the_nine_firms_lifts_their_curve(lesson):
    assert np.trapezoid(lesson["grade_tpr"], lesson["grade_fpr"]) == approx(19 / 20)


def test_the_forest_is_a_little_ahead_and_labels_far_behind(lesson):
    gini, truth = lesson["gini"], lesson["y_test"]
    assert gini(truth, lesson["p_logit"]) == approx(0.58, abs=0.005)
    assert gini(truth, lesson["p_forest"]) == approx(0.61, abs=0.005)
    assert gini(truth, lesson["p_logit"] >= 0.2) < 0.3


def test_the_test_set_cannot_tell_the_models_apart(lesson):
    logit, forest, gap = lesson["intervals"].to_numpy()
    assert min(np.ptp(logit), np.ptp(forest)) > 0.1
    assert gap[0] < 0 < gap[1]


def test_the_exercise_reproduces_the_logits_interval(lesson):
    sample = lesson["y_test"], lesson["p_logit"]
    ends = lesson["bootstrap_interval"](*sample, lesson["gini"], 0.95, 300)
    assert ends == approx(tuple(lesson["intervals"].loc["Logit"]), abs=0.03)


def test_the_forest_leads_in_four_folds_and_by_more_than_in_the_split(lesson):
    lead = lesson["by_fold"]["Forest"] - lesson["by_fold"]["Logit"]
    assert (lead > 0).sum() == 4
    assert lead.mean() > 0.04
    assert lesson["by_fold"]["Logit"].mean() == approx(0.57, abs=0.01)


def test_gini_ignores_the_default_rate_but_not_who_applies(lesson):
    everyone, thinned, profitable, loss_making = lesson["by_population"]
    assert thinned == approx(everyone, abs=0.02)
    assert max(profitable, loss_making) < everyone - 0.2
