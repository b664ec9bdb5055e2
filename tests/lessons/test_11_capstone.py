"""The figures that the capstone quotes, and the margins of its thresholds."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from pytest import approx
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from course import heldout
from course.store.folder import Course
from course.store.masters import load_unit
from helpers import check

UNSEEN = heldout.clients()
GINI_STEPS, PROFIT_STEPS = np.array([0.46, 0.50, 0.54]), np.array([400, 540])


def gini(defaulted, p):
    return 2 * roc_auc_score(defaulted, p) - 1


def profit(defaulted, p, cutoff=0.2):
    return np.mean((p < cutoff) * np.where(defaulted, -8000, 2000))


def on_unseen(lesson, model):
    model.fit(lesson["X"], lesson["y"])
    return UNSEEN["default"], model.predict_proba(UNSEEN[lesson["X"].columns])[:, 1]


def out_of_fold(lesson, model):
    X, y = lesson["X"], lesson["y"]
    return y, cross_val_predict(model, X, y, cv=lesson["folds"], method="predict_proba")[:, 1]


def one_hot_logit():
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    status = (one_hot, [f"PAY_{month}" for month in "023456"])
    columns = make_column_transformer(status, remainder=StandardScaler())
    return make_pipeline(columns, LogisticRegression(solver="newton-cholesky"))


@pytest.fixture(scope="module")
def hidden():
    unit = load_unit(Course.around(Path(__file__)).source("11_capstone"))
    return {test.id: test.hidden for exercise in unit.exercises for test in exercise.tests}


@pytest.mark.parametrize(
    ("model", "gini_steps", "profit_steps"),
    [
        (make_pipeline(StandardScaler(), LogisticRegression()), 0, 0),
        (DecisionTreeClassifier(max_depth=4, random_state=0), 1, 1),
        (one_hot_logit(), 2, 1),
        (HistGradientBoostingClassifier(max_iter=20, early_stopping=False), 3, 2),
    ],
)
def test_the_steps_part_the_models_and_cross_validation_foresees_it(
    lesson, model, gini_steps, profit_steps
):
    tested, validated = on_unseen(lesson, model), out_of_fold(lesson, model)
    assert sum(gini(*tested) >= GINI_STEPS) == gini_steps
    assert sum(profit(*tested) >= PROFIT_STEPS) == profit_steps
    assert abs(gini(*tested) - GINI_STEPS).min() > 0.008
    assert abs(profit(*tested) - PROFIT_STEPS).min() > 15
    assert gini(*tested) == approx(gini(*validated), abs=0.02 if gini(*validated) > 0.52 else 0.04)
    assert profit(*tested) == approx(profit(*validated), abs=50)
    assert profit(*tested, cutoff=0.5) < PROFIT_STEPS[0] - 40


@pytest.mark.parametrize("seed", range(3))
def test_good_models_clear_the_top_steps_whatever_the_seed(lesson, seed):
    for model in [
        HistGradientBoostingClassifier(random_state=seed),
        RandomForestClassifier(30, min_samples_leaf=30, max_samples=0.5, random_state=seed),
    ]:
        tested = on_unseen(lesson, model)
        assert GINI_STEPS[-1] + 0.008 < gini(*tested) < 0.60
        assert PROFIT_STEPS[-1] + 15 < profit(*tested) < 700
        defaulted, p = tested
        assert defaulted[p >= 0.5].mean() > 0.6  # so refusing them pays when gain equals loss


def test_a_memoriser_reaches_no_step(lesson):
    tested = on_unseen(lesson, DecisionTreeClassifier(random_state=0))
    assert gini(*tested) < 0.3 and profit(*tested) < 300


def test_the_order_of_the_held_out_rows_says_nothing():
    assert len(UNSEEN) == 6000
    assert gini(UNSEEN["default"], UNSEEN.index) == approx(0, abs=0.04)


@pytest.mark.parametrize(
    "cell", [*(f"scorecard-step-{n}" for n in "123"), *(f"profit-step-{n}" for n in "12")]
)
def test_looked_up_labels_earn_nothing_and_are_never_passed_in(lesson, hidden, cell):
    def look_up(rows):
        assert list(rows.columns) == list(lesson["X"].columns)
        return np.eye(2)[UNSEEN["default"]]

    answers = {
        "fit_scorecard": lambda *_: SimpleNamespace(predict_proba=look_up),
        "choose_clients": lambda features, defaulted, rows, *_: look_up(rows)[:, 0] == 1,
    }
    with pytest.raises(check.Mistake, match="No honest model"):
        exec(hidden[f"u11-{cell}"], lesson | answers)


@pytest.mark.parametrize("constant", [0.25, 0.36, 0.46])
@pytest.mark.parametrize("cell", ["u11-forecast-test", "u11-forecast-small"])
def test_no_constant_wins_the_forecast(lesson, hidden, cell, constant):
    with pytest.raises(check.Mistake, match="missed by more|off on small files"):
        exec(hidden[cell], lesson | {"forecast_gini": lambda *_: constant})


def test_the_incumbent(lesson):
    tested = on_unseen(lesson, lesson["incumbent"])
    assert lesson["incumbent_gini"] == approx(0.47, abs=0.005)
    assert gini(*tested) == approx(0.44, abs=0.005)
    assert profit(*tested) > PROFIT_STEPS[0] + 10
    assert np.interp(0.2, lesson["predicted"], lesson["observed"]) < 0.16
    earned = 2000 * lesson["good_lent"] - 8000 * lesson["bad_lent"]
    assert lesson["cutoffs"][earned.argmax()] > 0.23


def test_deep_trees_memorise(lesson):
    training, validation = (lesson[name].mean(axis=1) for name in ("on_training", "on_validation"))
    assert training[-1] > 0.9 and validation[-1] < validation.max() - 0.1


def test_the_groups_that_are_refused_more_also_default_more(lesson):
    by_sex = lesson["outcome"].groupby(lesson["sex"]).mean()
    assert (by_sex.loc["Men"] > by_sex.loc["Women"]).all()
    by_age = lesson["outcome"].groupby(lesson["age_band"], observed=True).mean()
    assert (by_age.iloc[[0, 3]].min() > by_age.iloc[[1, 2]].max()).all()
    limits = lesson["X"]["LIMIT_BAL"].groupby(lesson["age_band"], observed=True).median()
    assert limits.idxmin() == "≤ 25"


def test_the_memo(lesson):
    X, y = lesson["X"], lesson["y"]
    _, p = out_of_fold(lesson, lesson["fit_scorecard"](X[:1500], y[:1500]))
    assert gini(y, p) == approx(0.56, abs=0.006)
    assert np.mean(p < 0.2) == approx(2 / 3, abs=0.02)
    assert profit(y, p) == approx(580, abs=15)
    assert profit(y, p, cutoff=1) == approx(-210, abs=5)

    refused = ~lesson["choose_clients"](X[:18_000], y[:18_000], X[18_000:], 2000, 8000)
    rates = {}
    for groups in (lesson["sex"], lesson["age_band"]):
        rates |= lesson["group_error_rates"](
            y.to_numpy()[18_000:], refused, groups.to_numpy()[18_000:]
        )
    quoted = {"Men": (0.27, 0.33), "Women": (0.25, 0.35), "≤ 25": (0.36, 0.28)}
    for group, pair in (quoted | dict.fromkeys(["26–35", "36–50"], (0.24, 0.35))).items():
        assert rates[group] == approx(pair, abs=0.02)
    assert (lesson["age_band"][18_000:] == "≤ 25").sum() < 800
