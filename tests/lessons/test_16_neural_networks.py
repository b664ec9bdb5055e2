"""The figures that lesson 16's prose, titles and alternative text quote."""

import numpy as np
import pandas as pd
from pytest import approx


def test_black_scholes_gives_the_textbook_values_at_the_money(lesson):
    option = pd.DataFrame({"spot": [100.0], "maturity": 1.0, "volatility": 0.2})
    assert np.ravel(lesson["black_scholes"](option)) == approx([7.9656, 0.5398], abs=1e-4)


def test_backpropagation_agrees_with_bumping(lesson):
    assert lesson["by_formula"] == approx(lesson["by_bumping"], abs=1e-7)


def test_raw_inputs_stop_the_learning(lesson):
    raw, standardised = lesson["by_input"].values()
    assert list(raw) == approx([7] * 20, abs=0.5)
    assert standardised.iloc[-1] < 0.5


def test_81_weights_overfit_25_quotes(lesson):
    assert sum(map(np.size, lesson["random_weights"](16))) == 81
    training, validation = lesson["few_quotes"].to_numpy().T
    assert training[-1] < training[validation.argmin()] / 1.5
    assert validation[-1] > validation.min() + 0.25


def test_the_network_is_close_inside_its_range_and_wrong_outside(lesson):
    assert lesson["rmse"]["Network"] < 0.1
    options = pd.DataFrame({"spot": [149.5, 150.5], "maturity": 0.5, "volatility": 0.2})
    lower, higher = lesson["pricer"].predict(options)
    assert higher < 30
    assert abs(higher - lower) < 0.05


def test_the_faulty_service_is_far_worse_on_the_traders_book(lesson, as_given):
    def rmse(book):
        prices = as_given("price_option_book")(lesson["network"], lesson["known"], book)
        return np.sqrt(np.mean((prices - book["price"]) ** 2))

    assert rmse(lesson["fresh"]) == approx(0.5, abs=0.05)
    assert rmse(lesson["her_book"]) > 3


def test_boosting_is_slightly_ahead_of_the_network(lesson):
    assert list(lesson["ginis"].values()) == approx([0.43, 0.53, 0.55], abs=0.005)
    assert list(lesson["leads"]["Boosting"]) == approx([0.006, 0.026], abs=0.002)
    assert lesson["leads"]["Logit"].max() < -0.05


def test_seeds_matter_little_and_their_average_beats_each(lesson):
    assert np.ptp(lesson["seed_ginis"]) < 0.01
    assert lesson["averaged"] > lesson["seed_ginis"].max()


def test_kinks_remove_most_of_the_networks_lead(lesson):
    logit, network, _ = lesson["ginis"].values()
    assert lesson["kinked_gini"] > logit + 0.7 * (network - logit)


def test_the_worked_examples(lesson):
    X, W, b, v = map(np.array, ([[1, 2]], [[1, 0], [0, 1]], [0, -2], [2, 5]))
    assert lesson["network_forecast"](X, W, b, v, 1) == approx([2.523], abs=5e-4)
    slopes = lesson["network_gradients"](*map(np.array, ([[2]], [1], [[0]], [0], [3])), 0)
    assert [slope.item() for slope in slopes] == [-6, -3, 0, -1]
    assert lesson["adam_step"](1, 50, 0, 0, 1, 0.1) == approx((0.9, 5, 2.5))
