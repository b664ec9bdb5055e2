"""The figures that lesson 6's prose and titles quote."""

import numpy as np
from pytest import approx
from sklearn.calibration import calibration_curve
from sklearn.model_selection import StratifiedShuffleSplit


def test_both_ends_of_sales_are_risky(lesson):
    rates = lesson["by_tenth"].to_numpy()
    assert min(rates[0], rates[-1]) > rates[1:-1].max()


def test_the_quadratic_logit_has_21_parameters_or_2145(lesson):
    counts = [1 + lesson["quadratic_features"](np.ones((1, D))).size for D in (5, 64)]
    assert counts == [21, 2145]


def test_the_four_ginis(lesson):
    assert list(lesson["ginis"]) == approx([0.53, 0.58, 0.63, 0.63], abs=0.0055)


def test_the_banks_curve_crosses_the_logits_near_a_fifth(lesson):
    rates = np.arange(1, 50) / 100
    bank, logit = (np.interp(rates, *lesson["curves"][m][:2]) for m in ("Bank's score", "Logit"))
    assert np.mean((bank > logit)[rates < 0.2]) > 0.75
    assert np.all((bank < logit)[rates > 0.22])


def test_errors_read_from_the_roc_curve_equal_a_direct_count(lesson):
    for name, p in lesson["forecasts"].items():
        refused = p.to_numpy() >= lesson["taus"][:, None]
        assert list(lesson["missed"][name]) == list(~refused @ lesson["y"])
        assert list(lesson["turned_away"][name]) == list(refused @ (1 - lesson["y"]))


def test_the_logit_misses_fewer_only_by_turning_more_away(lesson):
    missed, turned_away = lesson["missed"].loc[0.05], lesson["turned_away"].loc[0.05]
    assert (missed["Logit"], missed["Quadratic"]) == (81, 90)
    assert 400 < turned_away["Logit"] - turned_away["Quadratic"] < 450
    y, p = lesson["y"], lesson["forecasts"]["Quadratic"].to_numpy()
    assert np.sum(p[y == 0] >= lesson["loosest_cutoff"](y, p, 81)) < turned_away["Logit"]


def test_the_cutoff_matters_more_than_the_model(lesson):
    profits = lesson["profits"](10)
    half, best = profits.loc[0.5], profits.loc[0.091]
    assert half["Logit"] == 5442 - 10 * 408 == 1362
    assert best["Logit"] > 2 * half["Logit"]
    assert np.ptp(best) < (best - half).min() / 2
    assert list(best[["Logit", "Quadratic", "Kernel"]].round(-2)) == [2900, 3100, 3100]
    shortfall = profits.max() - best
    assert shortfall.drop("Bank's score").max() < 50 < 250 < shortfall["Bank's score"]


def test_the_winner_depends_on_the_loss(lesson):
    peaks = lesson["peaks"]
    assert list(peaks.index[peaks["Bank's score"] > peaks["Logit"]]) == [2, 3, 4, 5, 7, 10]
    flexible, rigid = peaks[["Quadratic", "Kernel"]], peaks[["Bank's score", "Logit"]]
    assert (flexible.min(axis=1) > rigid.max(axis=1)).all()
    assert (peaks["Kernel"] > peaks["Quadratic"]).loc[30:].all()


def test_only_thin_capital_lowers_the_cutoff_much(lesson):
    assert lesson["cautious_cutoff"](np.log, 15, 1, 10) < 0.06
    assert lesson["cautious_cutoff"](np.log, 1500, 1, 10) == approx(1 / 11, abs=0.001)


def test_where_each_model_strays_from_calibration(lesson):
    bank, quadratic, reweighted = (
        calibration_curve(lesson["y"], lesson["five"][name], n_bins=10, strategy="quantile")
        for name in ("Bank's score", "Quadratic", "Reweighted")
    )
    assert (bank[0][7], bank[1][7]) == approx((0.05, 0.11), abs=0.005)
    assert bank[0][0] / bank[1][0] == approx(5, abs=0.5)
    assert quadratic[0][3:] == approx(quadratic[1][3:], abs=0.012)
    assert max(quadratic[0][:5]) * 585 < 20
    assert quadratic[0][5:] == approx(quadratic[1][5:], rel=0.2)
    assert all(reweighted[1] > 2 * reweighted[0])


def test_reweighting_keeps_the_gini_and_loses_the_profit(lesson):
    gini, log_score, profit = lesson["verdict"].loc["Reweighted"]
    assert gini == lesson["verdict"]["Gini"].max()
    assert log_score == lesson["verdict"]["log score"].min()
    assert profit < 1362


def test_the_logit_wins_with_100_firms_and_the_quadratic_with_1600(lesson):
    lead = lesson["draws"]["Quadratic"] - lesson["draws"]["Logit"]
    assert lead[100].mean() < -0.1
    assert lead[1600].mean() > 0.03
    assert (lead[100] > 0).any()


def test_the_quadratic_logit_often_separates_100_firms_perfectly(lesson):
    X, y, model = lesson["X"].to_numpy(), lesson["y"], lesson["models"]["Quadratic"]
    samples = StratifiedShuffleSplit(20, train_size=100, random_state=0).split(X, y)
    perfect = [model.fit(X[rows], y[rows]).score(X[rows], y[rows]) == 1 for rows, _ in samples]
    assert np.mean(perfect) > 0.5
