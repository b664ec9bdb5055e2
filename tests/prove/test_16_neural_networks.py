"""Lesson 16's findings, on other seeds and splits, and with their supposed causes removed."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")


def test_raw_inputs_fail_because_the_spot_flattens_the_units(lesson):
    raw, prices = lesson["raw"], lesson["prices"]
    W, b, _, _ = lesson["random_weights"](16)
    assert np.median(1 - np.tanh(raw @ W + b) ** 2) < 1e-6
    small_spot = np.column_stack([lesson["scaled"][:, 0], raw[:, 1:]])
    assert lesson["learning_curves"](small_spot, prices, 3000, 20, 50)["Validation"].iloc[-1] < 1


def test_long_training_fits_the_noise_and_does_no_harm_without_it(lesson):
    def rise(noise):
        errors = lesson["learning_curves"](lesson["scaled"], lesson["prices"] + noise, 25, 1000, 13)
        return errors["Validation"].iloc[-1] - errors["Validation"].min()

    rises = [rise(np.random.default_rng(seed).normal(0, 2, 4000)) for seed in range(2, 6)]
    assert np.mean(rises) > 0.25
    assert rise(0) < 0.05


@pytest.mark.parametrize("seed", range(1, 4))
def test_other_starts_are_close_inside_the_range_and_wrong_outside(lesson, seed):
    inputs, fresh = lesson["inputs"], lesson["fresh"]
    pricer = clone(lesson["pricer"]).set_params(mlpregressor__random_state=seed)
    pricer.fit(lesson["known"][inputs], lesson["prices"])
    assert np.sqrt(np.mean((pricer.predict(fresh[inputs]) - fresh["price"]) ** 2)) < 0.15
    rally = pd.DataFrame({"spot": [149.5, 150.5], "maturity": 0.5, "volatility": 0.2})
    lower, higher = pricer.predict(rally)
    assert higher < 40 and abs(higher - lower) < 0.2


def contest(lesson, sample):
    """Every entrant's Gini, and how far the three starts of each network lie apart."""
    gini = lesson["gini_on_test"]
    found = {name: gini(scores) for name, scores in lesson["rival_scores"](sample).items()}
    for kind in ("standardised", "categories"):
        _, pds = zip(*lesson["network_entries"](sample, (32,), kind))
        found[f"Network, {kind}"] = gini(np.mean(pds, axis=0))
        found[f"spread, {kind}"] = np.ptp([gini(one) for one in pds])

    statuses_only = lesson["preparation"]("categories").set_params(remainder=StandardScaler())
    logit = make_pipeline(statuses_only, LogisticRegression(solver="newton-cholesky"))
    features = lesson["features"]
    logit.fit(sample[features], sample["default"])
    found["Logit, statuses only"] = gini(logit.predict_proba(lesson["test"][features])[:, 1])
    return found


@pytest.fixture(scope="module")
def contests(lesson):
    """For each size of lender, a table with one row for each of nine splits."""
    clients, rows = lesson["clients"], {1000: [], 16000: []}
    for seed in [*range(3), *range(101, 107)]:
        train, test = train_test_split(
            clients, test_size=0.3, stratify=clients["default"], random_state=seed
        )
        with pytest.MonkeyPatch.context() as patch:
            patch.setitem(lesson, "test", test)
            for size, found in rows.items():
                found.append(contest(lesson, train[:size]))
    return {size: pd.DataFrame(found) for size, found in rows.items()}


def test_with_many_clients_the_statuses_explain_most_of_the_networks_lead(contests):
    gains = contests[16000].sub(contests[16000]["Logit, standardised"], axis=0)
    for name in ("Network, standardised", "Network, categories", "Logit, categories"):
        assert list(gains[name]) == approx([0.1] * 9, abs=0.03)
    assert (gains["Logit, statuses only"] > 0.75 * gains["Network, standardised"]).all()


def test_with_many_clients_boosting_leads_a_little_and_less_on_categories(contests):
    leads = contests[16000].filter(like="Network").rsub(contests[16000]["Boosting"], axis=0)
    plain, on_categories = leads["Network, standardised"], leads["Network, categories"]
    assert (plain > 0).all() and plain.mean() == approx(0.01, abs=0.003)
    assert 0 < on_categories.mean() < 0.005 and (on_categories < 0).sum() == 1


def test_with_few_clients_the_rule_is_hard_to_beat(contests):
    leads = contests[1000].sub(contests[1000]["One-line rule"], axis=0)
    assert (leads["Network, standardised"] < 0).all()
    assert np.ptp(leads["Network, standardised"]) > 0.05
    assert leads["Network, categories"].min() > -0.01
    assert leads["Network, categories"].mean() == approx(0.02, abs=0.005)
    assert leads["Network, categories"].max() < 0.04


def test_the_start_matters_most_with_few_clients(contests):
    few, many = (contests[size].filter(like="spread").to_numpy() for size in (1000, 16000))
    assert few.max() > 0.04 and few.mean() > 2 * many.mean()
