"""The figures that lesson 4's prose, titles and alternative text quote."""

import numpy as np
from pytest import approx
from sklearn import metrics


def test_the_logit_is_little_more_accurate_than_the_baseline(lesson):
    truth, pds = lesson["y_valid"], lesson["pd_valid"]
    assert np.mean((pds > 0.5) == truth) == approx(0.81, abs=0.005)
    assert 1 - truth.mean() == approx(0.78, abs=0.005)


def test_a_lower_cutoff_is_less_accurate_and_catches_twice_as_many(lesson):
    recall = lesson["trade_off"]["Recall"]
    assert recall[0.5] == approx(0.25, abs=0.025)
    assert recall[0.25] > max(0.5, 2 * recall[0.5])
    assert np.mean((lesson["pd_valid"] >= 0.25) == lesson["y_valid"]) < 0.8


def test_most_alarms_are_false_beyond_a_recall_of_57_per_cent(lesson):
    precision, recall, _ = metrics.precision_recall_curve(lesson["y_valid"], lesson["pd_valid"])
    assert recall[precision >= 0.5].max() == approx(0.57, abs=0.006)
    assert precision[(recall > 0.05) & (recall < 0.25)] == approx(0.7, abs=0.07)


def test_approving_every_payment_has_an_f1_of_0_995_for_the_honest(lesson):
    assert lesson["f1_from_matrix"](np.array([[0, 1], [0, 99]])) == approx(0.995, abs=0.0005)


def test_the_exam_has_the_quoted_scores(lesson):
    league, optimist = lesson["league"], lesson["exam_matrices"]["optimistic"]
    assert (np.trace(optimist), optimist[:, 1].sum(), optimist[1].sum()) == (201, 14, 10)
    assert list(league["optimistic"]) == approx(
        [0.874, 0.369, 0.322, 0.333, 0.344, 0.862], abs=1e-3
    )
    assert list(league["pessimistic"]) == approx(
        [0.548, 0.493, 0.775, 0.499, 0.603, 0.638], abs=1e-3
    )


def test_the_faulty_experiment_is_above_80_per_cent(lesson, as_given):
    assert min(as_given("oversampled_scores")(lesson["forest"], lesson["history"])) > 0.8


def test_the_mended_experiment_lies_close_to_the_logits_curve(lesson):
    precision, recall, _ = metrics.precision_recall_curve(lesson["y_valid"], lesson["pd_valid"])
    on_the_curve = np.interp(lesson["mended"][1], recall[::-1], precision[::-1])
    assert lesson["mended"][0] == approx(on_the_curve, abs=0.05)


def test_the_target_takes_calls_to_two_clients_in_five(lesson):
    plans = lesson["plans"]
    assert lesson["test"]["default"].sum() == 1328
    assert list(plans["share called"]) == approx([0.44, 0.4], abs=0.02)
    assert list(plans.loc["Forest"])[:3] == approx([0.19, 0.38, 0.7], abs=0.02)
    assert plans["precision"].max() < 0.5


def test_only_precision_moves_with_the_base_rate(lesson):
    assert np.ptp(lesson["moved"]["Recall"]) < 1e-9
    assert lesson["moved"]["Precision"].is_monotonic_increasing
