"""The figures that lesson 7's prose and titles quote."""

import numpy as np
from pytest import approx
from sklearn import metrics


def matrix(lesson, model):
    return metrics.confusion_matrix(lesson["y_test"], lesson["forecasts"][model])


def test_the_three_lines_leave_a_gap_and_disputes(lesson):
    yeses = (lesson["plane_z"] >= 0).sum(axis=2)
    assert set(yeses.ravel()) == {0, 1, 2}
    assert yeses[100, 100] == 0


def test_one_month_late_is_almost_absent_before_september(lesson):
    clients = lesson["clients"]
    assert len(clients) == 24_000
    assert (clients["PAY_0"] == 1).mean() > 0.1
    assert (clients[["PAY_2", "PAY_3"]] == 1).mean().max() < 0.001


def test_the_highest_score_earns_most_of_its_lead_where_nobody_says_yes(lesson):
    for outcome in lesson["contests"].values():
        lead = outcome["rows"] * (outcome["Highest score"] - outcome["Random rule"])
        assert lead["One"] == approx(0, abs=1e-9)
        assert lead.sum() > 0
        assert lead["None"] > 0.75 * lead.sum()
        assert outcome["rows"].get("Several", 0) < 50
    assert lesson["contests"]["mldata"]["rows"]["None"] > 100
    disputed = lesson["contests"]["Card holders"].loc["Several"]
    assert disputed["Highest score"] < disputed["Random rule"]


def test_the_exercise_agrees_with_the_title(lesson):
    outcome = lesson["contests"]["Card holders"]
    exact = lesson["expected_random_accuracy"](
        lesson["y_test"], lesson["card_scores"], lesson["statuses"]
    )
    assert exact == approx(np.average(outcome["Random rule"], weights=outcome["rows"]))


def test_some_scores_add_up_to_more_than_two(lesson):
    assert lesson["totals"].min() < 0.75 < 2 < lesson["totals"].max()
    assert np.mean(np.abs(lesson["totals"] - 1) < 0.05) > 0.75


def test_one_vs_rest_never_predicts_the_worst_status(lesson):
    league = lesson["league"]
    gap = league.loc["softmax"] - league.loc["one-vs-rest"]
    assert matrix(lesson, "one-vs-rest")[:, 3].sum() == 0
    assert gap[["accuracy", "log loss"]].abs().max() < 0.005
    assert gap[["macro recall", "macro-F1"]].min() > 0.03


def test_balanced_weights_find_rare_cases_but_overstate_them(lesson):
    league, cells = lesson["league"], matrix(lesson, "balanced softmax")
    assert league["macro recall"].idxmax() == "balanced softmax"
    assert league["log loss"]["balanced softmax"] > 1.5 * league["log loss"]["softmax"]
    assert 50 < cells[3, 3] < cells[:3, 3].sum()
    owed = lesson["clients"].loc[lesson["X_test"].index, "BILL_AMT2"].clip(lower=0).to_numpy()
    chances = lesson["models"]["balanced softmax"].predict_proba(lesson["X_test"])
    assert owed @ chances[:, 3] > 2 * owed[lesson["y_test"] == "late 3+"].sum()


def test_costs_reach_the_worst_cases_that_the_likeliest_label_misses(lesson):
    costs, worst = lesson["costs"], lesson["y_test"] == "late 3+"
    chosen = lesson["cheapest_actions"](
        lesson["card_probabilities"], costs.to_numpy(), costs.columns.to_numpy()
    )
    assert worst.sum() == 93
    assert matrix(lesson, "softmax")[3, 3] < 20
    assert (chosen[worst] == "phone").sum() == approx(90, abs=2)
    assert 1 / np.mean(chosen == "phone") == approx(8, abs=0.5)
