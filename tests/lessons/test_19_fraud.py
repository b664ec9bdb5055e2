"""The figures that lesson 19 quotes, and the quick experiments behind its explanations."""

import numpy as np
import pandas as pd
from pytest import approx
from sklearn.metrics import roc_auc_score

from course import heldout
from mlfin.model.exercise import Written


def alerts(lesson, score):
    return lesson["late"][lesson["reviewed"](lesson["late"], score, lesson["CAPACITY"])]


def test_the_days_have_the_quoted_sizes_and_do_not_overlap(lesson):
    first, second = lesson["payments"], pd.read_csv(heldout.path("payments_second_day.csv.gz"))
    assert first["seconds"].max() < 86_400 <= second["seconds"].min()
    assert int(second["weight"].sum() * lesson["CAPACITY"]) == 70
    assert int(lesson["weight"].sum() * lesson["CAPACITY"]) == 48
    assert np.average(first["fraud"], weights=first["weight"]) < 0.002
    assert lesson["fraud"].sum() == 135
    assert lesson["weight"].sum() / 100 == approx(970, abs=10)


def test_v14_is_the_best_component_of_the_early_hours(lesson):
    early = lesson["early"]
    aucs = early[lesson["COMPONENTS"]].apply(lambda column: roc_auc_score(early["fraud"], column))
    assert (aucs - 0.5).abs().idxmax() == "v14" and aucs["v14"] < 0.5


def test_close_aucs_hide_very_different_queues(lesson):
    found = {name: alerts(lesson, score)["fraud"].sum() for name, score in lesson["scores"].items()}
    assert found == {"Logit": 48, "Low v14": 43, "Anomaly score": 6}
    assert lesson["aucs"]["Anomaly score"] == approx(0.90, abs=0.005)
    by_seed = [alerts(lesson, score)["fraud"].sum() for score in lesson["forests"].values()]
    assert (min(by_seed), max(by_seed)) == (6, 18)


def test_the_money_is_in_few_frauds_and_most_of_it_gets_through(lesson):
    stolen, queue = lesson["stolen"], alerts(lesson, lesson["scores"]["Logit"])
    assert stolen[: len(stolen) // 10].sum() > stolen.sum() / 2
    assert 1 / 3 < queue["amount"].sum() / (lesson["fraud"] @ lesson["amount"]) < 0.4


def test_balancing_ruins_the_level_and_leaves_the_queue_as_good(lesson):
    expected = lesson["expected"] / 135
    assert expected["Balanced classes"] > 15
    corrected = expected[["Sampling weights", "No weights, prior restored"]]
    assert list(corrected) == approx([2 / 3, 2 / 3], abs=0.03)
    assert all(alerts(lesson, p)["fraud"].all() for p in lesson["chances"].values())


def test_only_the_correction_of_the_nightly_job_does_harm(lesson, as_given):
    def total(edits):
        job = as_given("nightly_probabilities", edits)
        return job(lesson["early"], lesson["X_late"]) @ lesson["weight"]

    for harmless in [{}, {"C=0.1": "C=1"}, {"log_odds.clip(-15, 15)": "log_odds"}]:
        assert total(harmless) > 180
    assert total({"np.log(0.5)": "np.log(0.1)"}) == approx(92, abs=5)


def test_bursts_more_than_double_the_error(lesson):
    frauds = lesson["payments"]["fraud"]
    assert list(frauds.groupby(lesson["hours"]).sum()[[10, 11]]) == [2, 43]
    assert lesson["by_hour"] > 2 * lesson["by_row"]
    shuffled = np.random.default_rng(0).permutation(frauds)
    alike = np.arange(len(frauds)) % 24
    assert lesson["burst_error"](shuffled, alike) == approx(lesson["by_row"], rel=0.35)
    assert 0 < lesson["gaps"].sum() < 2 * lesson["gap_error"]


def test_the_model_answer_quotes_the_rehearsal(lesson, master):
    late, capacity = lesson["late"], lesson["CAPACITY"]
    own, forecast = lesson["enter_contest"](
        lesson["rank_payments"], lesson["early"], late, capacity
    )
    lead = own - lesson["money_stopped"](late, lesson["scores"]["Logit"], capacity)
    [written] = [exercise for exercise in master.exercises if isinstance(exercise, Written)]
    [text] = [cell["source"] for cell in master.master["cells"] if cell["id"] == written.id]
    for figure in [own.sum(), forecast, lead.sum(), lead.sem() * len(lead)]:
        assert f"{100 * figure:.1f}" in text
