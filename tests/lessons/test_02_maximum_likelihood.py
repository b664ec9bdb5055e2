"""The figures that lesson 2's prose and titles quote."""

import numpy as np
from pytest import approx
from scipy import stats


def test_seven_of_the_first_twenty_default(lesson):
    assert lesson["first_twenty"].sum() == 7
    assert len(lesson["clients"]) == 24_000


def test_two_months_late_is_five_times_as_risky(lesson):
    rates = lesson["by_lateness"]["mean"]
    assert list(rates.index) == ["Not late", "1", "2", "3 or more"]
    assert rates["2"] / rates["Not late"] == approx(5, abs=0.1)


def test_some_smoothing_beats_both_extremes(lesson):
    assert (lesson["mix"]["first 50"] == 0).sum() == 2
    assert 0.01 < lesson["alphas"][np.argmax(lesson["scores"])] < 1


def test_the_fitted_wave_stays_under_a_capacity_that_the_reported_one_exceeds(lesson):
    fitted, cases, beds = lesson["fitted"], lesson["cases"], lesson["beds_needed"]
    assert fitted.max() < lesson["manageable"] < cases.max() == 6557
    assert beds(fitted, 0.05, 15).max() < 3750 < beds(cases, 0.05, 15).max()
    assert np.sqrt(fitted.max()) == approx(70, abs=1)


def test_intensive_care_peaked_at_4068_on_3_april(lesson):
    beds = lesson["wave"]["in_intensive_care"]
    assert (beds.max(), f"{beds.idxmax():%d %B}") == (4068, "03 April")


def test_the_errors_are_too_large_and_come_in_runs(lesson):
    assert lesson["inside"] < 0.25
    assert lesson["persistence"] > 0.5


def test_forty_clean_loans_occur_two_times_in_three():
    assert stats.binom.pmf(0, 40, 0.01) == approx(2 / 3, abs=0.005)
