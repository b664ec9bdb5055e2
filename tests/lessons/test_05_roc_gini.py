"""The figures that lesson 5's prose, titles and alternative text quote."""

import numpy as np
from pytest import approx


def test_the_samples_have_the_quoted_sizes(lesson):
    bankrupt = lesson["polish"]["bankrupt"]
    assert (bankrupt.sum(), lesson["y_test"].sum()) == (408, 122)
    assert bankrupt.mean() == approx(0.07, abs=0.005)
    assert bankrupt.is_monotonic_increasing


def test_a_cutoff_of_one_half_flags_nobody(lesson):
    assert 0.4 < lesson["pd_logit"].max() < 0.5


def test_a_cutoff_of_a_tenth_catches_over_half_and_refuses_under_a_fifth(lesson):
    assert lesson["choices"][0.10] == approx((0.18, 0.54), abs=0.015)


def test_the_nine_firms_have_an_auc_of_18_in_20(lesson):
    defaulted, score = (lesson["nine"][column].to_numpy() for column in ("defaulted", "score"))
    assert lesson["pairwise_auc"](defaulted, score) == approx(18 / 20)
    area, ratio = lesson["cap_summary"](np.ones(9), defaulted)
    assert (area - 0.5, ratio) == approx(((1 - 5 / 9) * 0.4, 0.8))


def test_the_curves_cross_and_the_forest_is_a_little_ahead(lesson):
    truth, grid = lesson["y_test"], np.linspace(0.01, 0.99, 99)
    scores = lesson["pd_logit"], lesson["pd_forest"]
    logit, forest = (np.interp(grid, *lesson["roc_points"](truth, pds)) for pds in scores)
    assert min(forest - logit) < 0 < max(forest - logit)
    assert [lesson["gini"](truth, pds) for pds in scores] == approx([0.58, 0.61], abs=0.005)


def test_the_faulty_report_gives_0_40(lesson, as_given):
    given = lesson["logit"], lesson["train"], lesson["test"]
    assert as_given("validation_gini")(*given) == approx(0.40, abs=0.005)


def test_one_gini_is_uncertain_but_the_paired_lead_is_above_zero(lesson):
    assert lesson["ends"] == approx([0.48, 0.65], abs=0.005)
    assert (lesson["lead"], lesson["low"], lesson["high"]) == approx((0.07, 0.04, 0.1), abs=0.006)


def test_gini_ignores_the_default_rate_but_not_who_applies(lesson):
    loss_making, profitable, thinned, everyone = lesson["by_group"]
    assert (thinned, everyone) == approx((0.57, 0.57), abs=0.01)
    assert max(profitable, loss_making) < everyone - 0.2
