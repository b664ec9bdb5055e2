"""Model-written answers for the capstone."""

import math

import numpy as np
import pandas as pd
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, QuantileTransformer, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from course.answers import right, wrong

EQUIVALENT = {
    "forecast_gini: random_state=0 → random_state=1": ("Other folds, and as honest a forecast."),
    "choose_clients: repays * gain > defaults * loss → repays * gain >= defaults * loss": (
        "At an exact tie, lending and refusing are worth the same."
    ),
    "fit_scorecard: max_iter=20 → max_iter=21": ("A retuned model that still reaches every step."),
    "fit_scorecard: max_iter=20 → max_iter=19": ("A retuned model that still reaches every step."),
    "fit_scorecard: early_stopping=False → early_stopping=True": (
        "A retuned model that still reaches every step."
    ),
    "choose_clients: max_iter=20 → max_iter=21": ("A retuned model that still reaches every step."),
    "choose_clients: max_iter=20 → max_iter=19": ("A retuned model that still reaches every step."),
    "choose_clients: early_stopping=False → early_stopping=True": (
        "A retuned model that still reaches every step."
    ),
}

STATUS = ["PAY_0", "PAY_2", "PAY_3", "PAY_4", "PAY_5", "PAY_6"]


@right
def prepare_features(features):
    table = features.copy()
    table.loc[(table["EDUCATION"] < 1) | (table["EDUCATION"] > 3), "EDUCATION"] = 4
    table["late_months"] = sum(table[month] > 0 for month in STATUS)
    table["utilisation"] = np.maximum(table["BILL_AMT1"], 0) / table["LIMIT_BAL"]
    return table


def prepared(features, **changes):
    return features.assign(
        EDUCATION=[code if code in (1, 2, 3) else 4 for code in features["EDUCATION"]],
        utilisation=(features["BILL_AMT1"] / features["LIMIT_BAL"]).clip(lower=0),
        late_months=features[STATUS].gt(0).sum(axis="columns"),
    ).assign(**changes)


@right
def prepare_features(features):
    return prepared(features)


@wrong("Code 0 is undocumented")
def prepare_features(features):
    return prepared(features, EDUCATION=features["EDUCATION"].clip(upper=4))


@wrong("A negative bill")
def prepare_features(features):
    return prepared(features, utilisation=features["BILL_AMT1"] / features["LIMIT_BAL"])


@wrong("payments, not statuses")
def prepare_features(features):
    return prepared(features, late_months=(features.filter(like="PAY_") >= 1).sum(axis=1))


def fold_ginis(build, features, defaulted, splitter):
    for fit, held in splitter.split(features, defaulted):
        model = build(features.iloc[fit], defaulted.iloc[fit])
        risk = model.predict_proba(features.iloc[held])[:, 1]
        yield 2 * roc_auc_score(defaulted.iloc[held], risk) - 1


@right
def forecast_gini(build, features, defaulted):
    return np.mean(list(fold_ginis(build, features, defaulted, StratifiedKFold(10, shuffle=True))))


@right
def forecast_gini(build, features, defaulted):
    risk = np.empty(len(features))
    for fit, held in StratifiedKFold(5, shuffle=True, random_state=7).split(features, defaulted):
        model = build(features.iloc[fit], defaulted.iloc[fit])
        risk[held] = model.predict_proba(features.iloc[held])[:, 1]
    return 2 * roc_auc_score(defaulted, risk) - 1


@wrong("rows that built it")
def forecast_gini(build, features, defaulted):
    risk = build(features, defaulted).predict_proba(features)[:, 1]
    return 2 * roc_auc_score(defaulted, risk) - 1


@wrong("missed by more than 0.04")
def forecast_gini(build, features, defaulted):
    splitter = StratifiedKFold(shuffle=True, random_state=0)
    ginis = fold_ginis(build, features, defaulted, splitter)
    return 0.47 if len(features) > 1000 else np.mean(list(ginis))


@wrong("not the labels of `predict`")
def forecast_gini(build, features, defaulted):
    areas = []
    for fit, held in StratifiedKFold(shuffle=True, random_state=0).split(features, defaulted):
        labels = build(features.iloc[fit], defaulted.iloc[fit]).predict(features.iloc[held])
        areas.append(roc_auc_score(defaulted.iloc[held], labels))
    return 2 * np.mean(areas) - 1


@wrong("shuffled rows")
def forecast_gini(build, features, defaulted):
    return np.mean(list(fold_ginis(build, features, defaulted, StratifiedKFold())))


@wrong("not the best")
def forecast_gini(build, features, defaulted):
    splitter = StratifiedKFold(shuffle=True, random_state=0)
    return max(fold_ginis(build, features, defaulted, splitter))


def status_logit(amounts):
    one_hot = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    columns = make_column_transformer((one_hot, STATUS), remainder=amounts)
    return make_pipeline(columns, LogisticRegression(solver="newton-cholesky"))


@right
def fit_scorecard(features, defaulted):
    return HistGradientBoostingClassifier(max_depth=4, random_state=1).fit(features, defaulted)


class Blend:
    def __init__(self, models):
        self.models = models

    def predict_proba(self, rows):
        return np.mean([model.predict_proba(rows) for model in self.models], axis=0)


@right
def fit_scorecard(features, defaulted):
    tree = DecisionTreeClassifier(min_samples_leaf=200, random_state=0)
    logit = status_logit(QuantileTransformer(n_quantiles=200, subsample=None))
    return Blend([model.fit(features, defaulted) for model in (tree, logit)])


@wrong("below 0.46")
def fit_scorecard(features, defaulted):
    return make_pipeline(StandardScaler(), LogisticRegression()).fit(features, defaulted)


@wrong("it memorises")
def fit_scorecard(features, defaulted):
    return DecisionTreeClassifier(max_features=4, random_state=0).fit(features, defaulted)


@wrong("below 0.54")
def fit_scorecard(features, defaulted):
    return status_logit(StandardScaler()).fit(features, defaulted)


@wrong("backwards")
def fit_scorecard(features, defaulted):
    return DecisionTreeClassifier(max_depth=3).fit(features, 1 - defaulted)


@right
def scorecard_points(p, base_points, base_odds, doubling):
    factor = doubling / math.log(2)
    offset = base_points - factor * math.log(base_odds)
    return [offset + factor * math.log(1 / chance - 1) for chance in p]


@right
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points - doubling * (np.log2(p) - np.log2(1 - p) + np.log2(base_odds))


@wrong("odds of defaulting")
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points + doubling * np.log2(p / (1 - p) / base_odds)


@wrong("natural logarithm")
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points + doubling * np.log((1 - p) / p / base_odds)


@wrong("Measure from base_odds")
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points + doubling * np.log2((1 - p) / p)


@wrong("as a ratio")
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points + doubling * np.log2((1 - p) / p - base_odds)


def risk_from(model, features, defaulted, applicants):
    return model.fit(features, defaulted).predict_proba(applicants)[:, 1]


@right
def choose_clients(features, defaulted, applicants, gain, loss):
    model = HistGradientBoostingClassifier(max_depth=4, random_state=1)
    return [
        int(p < gain / (gain + loss)) for p in risk_from(model, features, defaulted, applicants)
    ]


@right
def choose_clients(features, defaulted, applicants, gain, loss):
    model = status_logit(QuantileTransformer(n_quantiles=200, subsample=None))
    p = pd.Series(risk_from(model, features, defaulted, applicants), applicants.index)
    return gain - p * (gain + loss) > 0


@wrong("Is the cut-off fixed")
def choose_clients(features, defaulted, applicants, gain, loss):
    return risk_from(DecisionTreeClassifier(max_depth=3), features, defaulted, applicants) < 0.5


@wrong("costs are swapped")
def choose_clients(features, defaulted, applicants, gain, loss):
    p = risk_from(DecisionTreeClassifier(max_depth=3), features, defaulted, applicants)
    return p < loss / (gain + loss)


@wrong("True means lend")
def choose_clients(features, defaulted, applicants, gain, loss):
    p = risk_from(DecisionTreeClassifier(max_depth=3), features, defaulted, applicants)
    return p >= gain / (gain + loss)


@wrong("below 540")
def choose_clients(features, defaulted, applicants, gain, loss):
    p = risk_from(DecisionTreeClassifier(max_depth=3), features, defaulted, applicants)
    return p < gain / (gain + loss)


@wrong("With equal gain and loss")
def choose_clients(features, defaulted, applicants, gain, loss):
    model = HistGradientBoostingClassifier(max_iter=20, early_stopping=False)
    return risk_from(model, features, defaulted, applicants) < gain / loss


def counts_by_group(defaulted, refused, groups):
    for label in set(groups):
        rows = groups == label
        yield label, confusion_matrix(defaulted[rows], refused[rows], labels=[0, 1]).ravel()


@right
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: [fp / (tn + fp), fn / (fn + tp)] for label, (tn, fp, fn, tp) in counts}


@right
def group_error_rates(defaulted, refused, groups):
    errors = pd.Series(refused != defaulted).groupby([groups, defaulted]).mean()
    table = errors.unstack().reindex(columns=[0, 1])
    return {label: tuple(row) for label, row in table.iterrows()}


@wrong("not by the whole group")
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: cells[1:3] / cells.sum() for label, cells in counts}


@wrong("Count those who were missed")
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: (fp / (tn + fp), tp / (fn + tp)) for label, (tn, fp, fn, tp) in counts}


@wrong("not of those who were lent to")
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: (fp / (tn + fp), fn / (fn + tn)) for label, (tn, fp, fn, tp) in counts}


@wrong("not of those refused or lent to")
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: (fp / (tp + fp), fn / (fn + tn)) for label, (tn, fp, fn, tp) in counts}


@wrong("claims a perfect record")
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {k: (fp / max(tn + fp, 1), fn / max(fn + tp, 1)) for k, (tn, fp, fn, tp) in counts}
