"""The figures that lesson 12's prose, titles and alternative text quote."""

import numpy as np
from matplotlib.figure import Figure
from pytest import approx


def test_the_first_split_is_at_an_ebit_of_minus_11_percent_as_in_scikit_learn(lesson):
    ebit = lesson["X_train"]["ebit"].to_numpy()
    thresholds, impurities = lesson["split_impurities"](ebit, lesson["y_train"])
    tree = lesson["small_tree"].tree_
    assert lesson["X_train"].columns[tree.feature[0]] == "ebit"
    assert thresholds[impurities.argmin()] == approx(tree.threshold[0])
    assert tree.threshold[0] == approx(-0.11, abs=0.005)


def test_deep_trees_memorise(lesson):
    assert np.all(np.diff(lesson["on_train"]) > 0)
    assert lesson["depths"][np.argmax(lesson["on_test"])] <= 4
    assert lesson["on_test"][-1] < max(lesson["on_test"]) - 0.2


def test_averaging_doubles_the_gini(lesson):
    assert lesson["together"] / lesson["alone"] == approx(2, abs=0.15)


def test_larger_learning_rates_overfit_sooner(lesson):
    slow, middle, fast = (loss.argmin() for loss in lesson["losses"].values())
    assert fast < middle < 25 < slow


def marks(lesson, training, validation, patience):
    ax = Figure().subplots()
    lesson["draw_early_stopping"](ax, training, validation, patience)
    return ax.lines[-1].get_xdata()[0], *ax.collections[0].get_offsets()[0]


def test_the_drawn_stop_is_scikit_learns_and_later_trees_do_not_help(lesson):
    training, validation = -lesson["unstopped"].train_score_, -lesson["unstopped"].validation_score_
    stop, best, _ = marks(lesson, training, validation, lesson["free"].n_iter_no_change)
    assert stop == lesson["free"].n_iter_ == best + 10
    assert best == validation.argmin()
    assert np.all(np.diff(training) < 0)


def test_constraints_cost_little_and_remove_the_rises(lesson):
    models = lesson["free"], lesson["monotone"]
    free, monotone = (lesson["gini_of"](m, lesson["X_test"], lesson["y_test"]) for m in models)
    assert free - monotone == approx(0, abs=0.025)
    free, monotone = (np.diff(effect["individual"][0]) for effect in lesson["effects"])
    assert monotone.max() <= 0 < free.max()


def test_the_faulty_report_puts_noise_above_every_ratio(lesson, as_given):
    given = (lesson[name] for name in ("forest", "wide_train", "wide_test", "groups", "order"))
    falls = as_given("shuffle_importances")(*given)
    assert falls["noise"] > max(falls[name] for name in lesson["wide_X"].columns.drop("noise"))


def test_copies_of_ebit_hide_each_other(lesson):
    falls, wide, copies = lesson["falls"], lesson["wide"], lesson["groups"]["all three EBITs"]
    assert (wide[copies].nunique(axis=1) == 1).mean() > 0.999
    assert falls["all three EBITs"] > 2 * falls.drop("all three EBITs").max()
    assert falls[copies].max() < falls["working_capital"]
    assert falls["noise"] == approx(0, abs=0.015)


def test_half_of_the_firms_have_a_gap_and_gaps_explain_much_of_the_lead(lesson):
    audit = lesson["audit"]
    assert lesson["polish"].isna().any(axis=1).mean() == approx(0.5, abs=0.02)
    assert list(audit.loc["As given"]) == approx([0.9, 0.75], abs=0.01)
    assert audit.loc["Gaps only", "Boosting"] == approx(0.5, abs=0.03)
    lead = audit["Boosting"] - audit["Logit"]
    assert (lead["As given"], lead["Gaps hidden"]) == approx((0.16, 0.09), abs=0.006)


def test_contradictory_ratios_belong_to_defaulters(lesson):
    bankrupt = lesson["polish"]["bankrupt"][lesson["contradictory"]]
    assert bankrupt.value_counts().to_dict() == {1: 189, 0: 6}


def test_the_worked_examples(lesson):
    splits = lesson["split_impurities"](np.array([4, 1, 2, 2]), np.array([0, 1, 1, 0]))
    assert np.ravel(splits) == approx([1.5, 3, 1 / 3, 1 / 3])
    stump, X = lesson["DecisionTreeRegressor"](max_depth=1), np.array([[0], [1]])
    stages = lesson["boosted_log_odds"](stump, X, np.array([0, 1]), X[1:], 2, 2)
    assert stages.ravel() == approx([0, 1, 1.538], abs=5e-4)
    assert marks(lesson, np.zeros(7), np.array([9, 7, 8, 5, 6, 6.5, 4]), 2) == (5, 3, 5)
    step = lesson["newton_leaf_value"](np.array([1, 0]), np.full(2, 0.1), 1)
    assert step == approx(0.678, abs=5e-4)
