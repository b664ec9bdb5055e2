"""The figures that lesson 4's prose and titles quote."""

import numpy as np
from pytest import approx
from sklearn import metrics


def test_the_vendors_model_is_the_93_percent_baseline(lesson):
    assert lesson["risk"].max() < 0.5
    assert lesson["logit"].score(lesson["X_valid"], lesson["y_valid"]) == approx(0.93, abs=0.005)
    assert lesson["y_valid"].mean() == approx(1 / 14, abs=0.005)


def test_approving_everything_scores_well_if_honest_is_positive(lesson):
    fraud, approved = lesson["fraud"], lesson["approve_all"]
    assert fraud.sum() == 10
    assert metrics.f1_score(fraud, approved, pos_label=0) == approx(0.995, abs=0.0005)


def test_recall_only_falls_while_precision_wobbles(lesson):
    precision, recall = lesson["trade_off"]["Precision"], lesson["trade_off"]["Recall"]
    assert recall.is_monotonic_decreasing
    assert recall.iloc[0] > 0.75
    assert (precision.diff() < 0).any()
    assert precision.iloc[-1] > precision.iloc[0]


def test_only_precision_moves_with_the_base_rate(lesson):
    assert lesson["moved"]["Precision"].is_monotonic_increasing
    assert lesson["moved"]["Recall"].std() == approx(0)
    at_one_percent = lesson["precision_elsewhere"](lesson["screens"]["τ = 0.1"], 0.01)
    assert 1 / at_one_percent == approx(30, abs=2)


def test_the_exam_scores(lesson):
    league = lesson["league"]
    optimistic = [0.8739, 0.3695, 0.3225, 0.3331, 0.3444, 0.8617]
    pessimistic = [0.5478, 0.4930, 0.7750, 0.4992, 0.6026, 0.6375]
    assert list(league["optimistic"]) == approx(optimistic, abs=5e-5)
    assert list(league["pessimistic"]) == approx(pessimistic, abs=5e-5)
    assert list(230 * league.loc["accuracy"]) == approx([201, 126, 200])


def test_the_exam_grade_by_grade(lesson):
    exam = lesson["exam"]
    optimist, pessimist = (
        metrics.precision_recall_fscore_support(exam["actual"], exam[model])
        for model in ["optimistic", "pessimistic"]
    )
    assert list(optimist[3]) == [200, 10, 10, 10]
    assert optimist[0][1] == approx(1 / 14)
    assert optimist[1][1:] == approx(0.1)
    assert (pessimist[0] > optimist[0]).all()
    assert (pessimist[0][0], pessimist[1][0]) == (1, 0.5)
    assert lesson["both_f1s"](*pessimist[:2]) == approx((0.499, 0.603), abs=0.0005)


def test_the_chosen_screen_on_the_test_firms(lesson):
    assert lesson["choose_screen"](lesson["screens"], 0.25) == "τ = 0.15"
    matrix = metrics.confusion_matrix(lesson["y_test"], lesson["final_flags"])
    (_, fp), (fn, tp) = matrix
    recall = tp / (tp + fn)
    assert tp + fn == 101
    assert 0.45 < recall < 0.5
    assert fp / tp == approx(3, abs=0.3)
    assert np.sqrt(recall * (1 - recall) / 101) == approx(0.05, abs=0.002)
    assert np.trace(matrix) < matrix[0].sum()
    assert lesson["precision_elsewhere"](matrix, 0.02) < 0.1
