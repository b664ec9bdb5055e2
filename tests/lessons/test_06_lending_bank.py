"""The figures that lesson 6's prose, titles and alternative text quote."""

import numpy as np
import pandas as pd
from pytest import approx
from scipy import special, stats
from sklearn.metrics import roc_auc_score, roc_curve

CUTOFFS = np.arange(100) / 100


def profits(lesson, name, loss=10):
    return (lesson["forecasts"][name] < CUTOFFS[:, None]) @ np.where(lesson["y"], -loss, 1)


def tenths(lesson, name):
    pds = lesson["forecasts"][name]
    groups = pd.DataFrame({"pd": pds, "rate": lesson["y"]}).groupby(pd.qcut(pds, 10, labels=False))
    assert set(groups.size()) == {585}
    ends = [stats.binomtest(count, 585).proportion_ci() for count in groups["rate"].sum()]
    table = groups.mean().join(pd.DataFrame(ends))
    return table.assign(off=~table["pd"].between(table["low"], table["high"]))


def test_the_lowest_gini_mostly_beats_the_logit_where_few_are_refused(lesson):
    assert list(lesson["ginis"].values()) == approx([0.53, 0.58, 0.63, 0.63], abs=0.006)
    old, logit = (
        np.interp(CUTOFFS, *roc_curve(lesson["y"], lesson["forecasts"][name])[:2])
        for name in ("Bank's score", "Logit")
    )
    assert np.mean(old[1:18] > logit[1:18]) > 0.7
    assert (old[30:80] < logit[30:80]).all()


def test_the_cutoff_matters_more_than_the_model(lesson):
    books = lesson["books"]
    assert lesson["forecasts"]["Logit"].max() < 0.5
    assert list(books["Logit"].iloc[[1, 3]]) == approx([1362, 2891])
    assert books.iloc[3].max() - 2891 == approx(200, abs=25)
    assert books.iloc[[0, 2]].to_numpy() == approx(books.iloc[[1, 3]].to_numpy(), rel=0.05)


def test_the_formula_costs_the_banks_score_a_tenth(lesson):
    at_formula, old = lesson["books"].iloc[3], profits(lesson, "Bank's score")
    assert at_formula["Bank's score"] / old.max() == approx(0.9, abs=0.01)
    assert CUTOFFS[old.argmax()] == 0.13
    assert at_formula["Quadratic"] / profits(lesson, "Quadratic").max() > 0.98


def test_the_calibration_intervals_allow_what_the_text_says(lesson):
    old, new = tenths(lesson, "Bank's score"), tenths(lesson, "Quadratic")
    assert (old["off"].sum(), list(new.index[new["off"]])) == (4, [0])
    assert list(old.loc[7, ["pd", "rate", "high"]]) == approx([0.11, 0.05, 0.07], abs=0.005)
    assert old["rate"][0] / old["pd"][0] == approx(5, abs=0.3)
    factors = new.loc[0, ["low", "rate", "high"]] / new["pd"][0]
    assert list(factors) == approx([1.2, 3, 6], rel=0.04)
    assert new["rate"][0] * 585 == approx(7)


def test_the_faulty_rule_earns_less_than_lending_to_everybody(lesson, as_given):
    later = lesson["later"]
    each = np.where(later["bankrupt"], -10, 1)
    faulty = as_given("approve_loans")(lesson["earlier"], later.drop(columns="bankrupt"), 1, 10)
    assert each[faulty].sum() < each.sum() < each[lesson["approved"]].sum()


def test_class_weights_multiply_the_odds_by_13_and_keep_the_gini(lesson):
    X, y = lesson["X"], lesson["y"]
    plain, weighted = (
        lesson["make_logit"]()
        .set_params(logisticregression__class_weight=weights)
        .fit(X, y)
        .decision_function(X)
        for weights in (None, "balanced")
    )
    assert np.exp(-special.logit(y.mean())) == approx(13, abs=0.5)
    assert np.exp(np.mean(weighted - plain)) == approx(13, rel=0.15)
    assert roc_auc_score(y, weighted) == approx(roc_auc_score(y, plain), abs=0.005)


def test_the_policies_are_as_quoted(lesson):
    policies = lesson["policies"]
    assert list(policies["model"]) == ["Quadratic", "Bank's score", "Logit"]
    assert list(policies.iloc[0, 1:]) == approx([0.12, 0.54], abs=0.005)
    assert 1362 / len(lesson["y"]) == approx(0.23, abs=0.005)
    assert profits(lesson, "Kernel").max() == approx(profits(lesson, "Quadratic").max(), rel=0.025)
    assert profits(lesson, "Bank's score", 5).max() < 1.03 * profits(lesson, "Logit", 5).max()


def test_the_logit_misses_fewer_but_refuses_many_more(lesson):
    refused, missed = lesson["errors"][["Logit", "Quadratic"]].to_numpy()
    assert list(missed) == [81, 90]
    assert 400 < refused[0] - refused[1] < 500


def test_flexibility_needs_data(lesson):
    lead = lesson["learning"]["Quadratic"] - lesson["learning"]["Logit"]
    assert lead[100] < -0.1 < lead[400] < 0 < lead[1600]
