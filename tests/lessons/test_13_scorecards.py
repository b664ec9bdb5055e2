"""The figures that lesson 13's prose, titles and alternative text quote."""

import numpy as np
from pytest import approx
from sklearn.metrics import roc_auc_score


def test_the_worked_examples(lesson):
    woe, iv = lesson["weights_of_evidence"](np.array(list("aaabb")), np.array([0, 0, 1, 1, 1]))
    assert (woe["a"], woe["b"], iv) == approx((0.799, -1.322, 0.972), abs=5e-4)
    assert lesson["scaled_score"](np.array([0.2, 0.5]), 500, 2, 30) == approx([530, 470])
    assert lesson["stability_index"]([1, 2, 3, 4], [1, 1, 2], [3]) == approx(0.730, abs=5e-4)
    assert lesson["ks_separation"](np.array([550, 570, 590, 610]), np.array([1, 0, 1, 0])) == 0.5
    assert lesson["recalibration_shift"](np.full(2, 0.2), 0.5) == approx(np.log(4))


def test_default_rates_peak_in_2007(lesson):
    assert lesson["by_vintage"][[2001, 2007, 2010]].tolist() == approx(
        [0.11, 0.43, 0.09], abs=0.005
    )


def test_outcomes_arrive_late(lesson):
    bad = lesson["loans"].query("default == 1")
    wait = bad["charge_off_date"] - bad["approval_date"]
    assert wait.dt.days.median() / 365.25 == approx(3.9, abs=0.05)
    late = bad.query("year <= 2004")["charge_off_date"].dt.year > 2004
    assert late.mean() == approx(0.93, abs=0.005)


def test_one_bin_has_no_defaults_until_it_has_many(lesson):
    odd = lesson["binned"].query("guarantee == '91-100%'")
    assert odd.query("year <= 2004")["default"].agg(["sum", "size"]).tolist() == [0, 729]
    assert odd.query("year == 2009")["default"].agg(["sum", "size"]).tolist() == [33, 121]
    assert np.flatnonzero(lesson["grades"] == 1).tolist() == odd.index.tolist()
    assert max(lesson["ivs"].values()) == lesson["ivs"]["guarantee"] == approx(0.44, abs=0.005)
    assert lesson["points"]["guarantee"].max() == approx(99, abs=0.5)
    assert lesson["against_average"].idxmin() == "guarantee"


def test_the_points_add_up_to_the_score_of_the_pd(lesson):
    scores = lesson["scaled_score"](lesson["card_pd"], 600, 10, 20)
    assert np.allclose(lesson["card_score"], scores)
    assert lesson["in_time_gini"] == approx(0.26, abs=0.005)


def test_the_vendors_lead_holds_out_of_time_and_goes_with_the_leak(lesson, as_given):
    for table in lesson["holdout"], lesson["boom"]:
        pds = as_given("vendor_pds")(lesson["train"], table)
        assert 2 * roc_auc_score(table["default"], pds) - 1 > 0.8
    assert lesson["vendor_gini"] == approx(lesson["in_time_gini"], abs=0.01)


def test_grades_2_to_5_default_twice_as_often_as_predicted(lesson):
    boom = lesson["boom"].assign(pd=lesson["card_pd"])
    rates = boom.groupby(lesson["grades"][boom.index])[["default", "pd"]].mean().loc[2:]
    assert (rates["default"] / rates["pd"]).between(2, 2.4).all()


def test_the_ranking_holds_the_level_fails_and_the_psi_misses_2008(lesson):
    report = lesson["report"].set_index("year")
    assert report["gini"].agg(["min", "max"]).tolist() == approx([0.24, 0.35], abs=0.006)
    assert report.loc[2007, "predicted"] == approx(0.17, abs=0.006)
    assert report.loc[2006:2007, "psi"].min() > 0.2
    assert report.loc[2008, "psi"] == approx(0.04, abs=0.01)
    assert report.loc[2008, "observed"] > 2 * report.loc[2008, "predicted"]


def test_fields_drift(lesson):
    loans = lesson["loans"]
    empty = loans[["sector", "revolving"]].isna().groupby(loans["year"]).mean()
    assert empty.loc[2000].tolist() == approx([0.36, 0.59], abs=0.005)
    assert empty.loc[2001:, "sector"].max() < 0.005
    assert empty.loc[2010, "revolving"] < 0.02
    assert loans.query("year > 2005")["low_doc"].mean() < 0.001


def test_recalibration_lags_and_losses_deepen(lesson):
    gap = lesson["shifted"] - lesson["by_vintage"]
    assert gap[2007] < -0.1 and gap[2010] > 0.15
    assert lesson["severity"](lesson["boom"]) > lesson["severity"](lesson["early"]) + 0.1
