"""The figures that lesson 7's prose, titles and alternative text quote."""

import numpy as np
from pytest import approx
from sklearn.metrics import precision_score, recall_score

WORST = "three or more"


def test_one_month_late_is_common_only_in_september(lesson):
    book = lesson["book"]
    assert len(book) == 24_000
    assert (book["status"] == "one month").mean() > 0.1
    assert (book["months_late_in_august"] == 1).mean() < 0.001


def test_separate_scores_often_say_no_and_do_not_add_up(lesson):
    assert set((lesson["plane_z"] >= 0).sum(axis=2).flat) == {0, 1, 2}
    assert np.mean(lesson["yeses"] == 0) == approx(0.1, abs=0.01)
    assert (lesson["sums"].min(), lesson["sums"].max()) == approx((0.7, 2.5), abs=0.05)


def test_balanced_weights_find_the_worst_cases_at_a_price(lesson):
    truth = lesson["y_test"] == WORST
    found = [model.predict(lesson["X_test"]) == WORST for model in lesson["models"].values()]
    assert [recall_score(truth, one) for one in found] == approx([0, 0.19, 0.69], abs=0.005)
    assert precision_score(truth, found[2]) == approx(0.22, abs=0.005)
    league = lesson["league"][["accuracy", "log loss"]]
    assert list(league.loc["One-vs-rest"]) == approx(list(league.loc["Softmax"]), abs=0.003)
    assert league["log loss"]["Balanced softmax"] > 1.5 * league["log loss"]["Softmax"]
    assert lesson["league"]["macro recall"].idxmax() == "Balanced softmax"


def test_the_forecasts_of_arrears(lesson, as_given):
    given = (lesson[name] for name in ("softmax", "X_test", "owed", "statuses"))
    assert as_given("arrears_forecast")(*given)[WORST] == approx(33, abs=0.5)
    worst = [lesson["arrears"][n][WORST] for n in ("What happened", "Softmax", "Balanced softmax")]
    assert worst == approx([6.1, 4.5, 15.4], abs=0.05)


def test_texting_pays_from_4_per_cent_and_phoning_from_8(lesson):
    risk, costs = np.array([0.035, 0.045, 0.075, 0.085]), lesson["costs"]
    table = costs.loc[["current", WORST]].to_numpy()
    chosen = lesson["cheapest_actions"](np.c_[1 - risk, risk], table, costs.columns)
    assert list(chosen) == ["wait", "text", "text", "phone"]


def test_the_plan_beats_the_likeliest_status_and_reaches_the_worst_cases(lesson):
    likeliest = lesson["benchmarks"]["Treat the likeliest status as certain"]
    rival = lesson["average_cost"](lesson["y_test"], likeliest, lesson["costs"])
    assert (lesson["budget"], lesson["spent"], rival) == approx((6.75, 6.69, 7.50), abs=0.006)
    phoned = lesson["plan"] == "phone"
    assert phoned.mean() == approx(1 / 8, abs=0.005)
    assert phoned[lesson["y_test"] == WORST].mean() > 0.95


def test_the_highest_score_earns_its_lead_where_nobody_says_yes(lesson):
    model, truth, silent = lesson["one_vs_rest"], lesson["y_test"], lesson["yeses"] == 0
    right = model.predict(lesson["X_test"]) == truth
    lead = right.mean() - lesson["by_chance"]
    assert 0 < lead <= (right[silent].mean() - 1 / 4) * silent.mean()
