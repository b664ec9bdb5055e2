"""The capstone: examples, planted cases and model-written answers."""

import math
from functools import cache

import numpy as np
import pandas as pd
from scipy import special
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "refusal_reasons: (0, 1) → (-1, 1)": "There is only one row.",
    "refusal_reasons: (0, 1) → (-1, 1) (again)": "There is only one row.",
}

STATUS = ["PAY_0", "PAY_2", "PAY_3", "PAY_4", "PAY_5", "PAY_6"]


def gini(defaulted, pds):
    """Counts the pairs in each order, which is much quicker than scikit-learn's way."""
    is_bad, pds = np.asarray(defaulted) == 1, np.asarray(pds, float)
    bad, good = np.sort(pds[is_bad]), np.sort(pds[~is_bad])
    in_order, reversed_ = np.searchsorted(good, bad).sum(), np.searchsorted(bad, good).sum()
    return (in_order - reversed_) / (len(bad) * len(good))


class KnownLogit:
    """A fitted logit whose weights are planted."""

    def __init__(self, weights, intercept=-1.0):
        self.weights, self.intercept = np.asarray(weights), intercept

    def __repr__(self):
        return f"a logit with the weights {self.weights.tolist()}"

    def log_odds(self, X):
        return X @ self.weights + self.intercept

    def predict_proba(self, X):
        pds = special.expit(self.log_odds(np.asarray(X, float)))
        return np.c_[1 - pds, pds]

    def predict(self, X):
        return (self.predict_proba(X)[:, 1] > 0.5).astype(int)


# Exercise 1


class Memoriser(KnownLogit):
    """Perfect on the clients that built it, whom it knows by their first feature."""

    def __init__(self, weights, features, defaulted):
        super().__init__(weights, -8)
        known = np.asarray(features, float)[:, 0]
        self.good, self.bad = (known[np.asarray(defaulted) == kind] for kind in (0, 1))

    def log_odds(self, X):
        remembered = 1.0 * np.isin(X[:, 0], self.bad) - np.isin(X[:, 0], self.good)
        return super().log_odds(X) + 15 * remembered


def sorted_clients(rng):
    """Two features and the outcomes, sorted by the first feature and with an unusual index."""
    clients = 10 * rng.integers(30, 50)
    defaulted = (np.arange(clients) < 0.4 * clients).astype(int)
    features = rng.normal(size=(clients, 2)) + np.outer(defaulted, rng.uniform(0.4, 0.8, 2))
    order, index = np.argsort(features[:, 0]), 5000 + rng.permutation(clients)
    return pd.DataFrame(features[order], index, ["late", "bill"]), pd.Series(
        defaulted[order], index
    )


def check_the_folds(folds, defaulted):
    """Each fold marks the clients that one model was not built on."""
    found = f"Models built with some clients left out: {len(folds)}."
    check.that(
        folds,
        "`build` only ever gets all the clients, so the model can only be scored on clients that it was built on. Build a new model in each fold, from the other folds alone.",
    )
    check.that(
        max(fold.mean() for fold in folds) < 0.7,
        "A model is built on a small part of the clients. Build on all the folds but one, and score that one.",
    )
    check.that(len(folds) >= 5, "Use at least 5 folds, and build a model for each.", found)
    check.that(
        all(abs(defaulted[fold].sum() - defaulted.mean() * fold.sum()) < 1.5 for fold in folds),
        "The default rate differs from fold to fold. The folds must be stratified.",
    )
    check.that(
        all(np.count_nonzero(np.diff(fold[defaulted == 0])) > 2 for fold in folds),
        "Each fold takes its clients in the order of the file, which may be sorted. Draw the folds from shuffled rows.",
    )
    check.that(
        np.ptp(np.sum(folds, axis=0)) == 0,
        "Some clients are left out more often than others. Cross-validation gives each client one turn.",
    )


@case("the file is sorted, its index is not 0, 1, 2, …, and the model memorises its clients")
def forecast_gini(forecast_gini, rng):
    features, defaulted = sorted_clients(rng)
    weights = rng.uniform(0.1, 0.5, 2)

    def build(features, defaulted):
        check.note(np.asarray(features, float)[:, 0])
        return Memoriser(weights, features, defaulted)

    got = forecast_gini(build, features, defaulted)
    check.that(
        forecast_gini.notes, "`build` is never called. Use it, and no other model, in each fold."
    )
    check.that(
        all(np.isin(given, features["late"]).all() for given in forecast_gini.notes),
        "`build` gets values that are not in `features`. Pass it rows of the two arguments, unchanged.",
    )
    left_out = [~np.isin(features["late"], given) for given in forecast_gini.notes]
    folds, outcomes = [fold for fold in left_out if fold.any()], defaulted.to_numpy()
    check_the_folds(folds, outcomes)
    check.that(np.ndim(got) == 0, "Return one number: the mean of the folds' Ginis.")

    scores = features.to_numpy() @ weights
    ginis = np.array([gini(outcomes[fold], scores[fold]) for fold in folds])
    truth = ginis.mean()
    by_size = np.average(ginis, weights=np.sum(folds, axis=1))
    if any(is_rounded(got, sound) for sound in (truth, by_size, gini(outcomes, scores))):
        return
    found = f"It gave {got:.3f}, and the mean Gini of its folds is {truth:.3f}."
    slips = {
        "That is the AUC. The committee wants the Gini.": (truth + 1) / 2,
        "That is the AUC minus ½. The Gini is twice as large.": truth / 2,
        "The forecast has the wrong sign. Column 1 of `predict_proba` holds the PD.": -truth,
        "The forecast is too low by 1, as 2 × (AUC − 1) would be.": truth - 1,
        "That is in per cent. Return a fraction.": 100 * truth,
        "That is the sum over the folds. Return their mean.": ginis.sum(),
        "That is the Gini of a single fold. Average them all, since one fold is noisy and the best fold flatters.": ginis,
        "The ranking gets no credit at all. Are you scoring labels from `predict`, and not the PDs?": 0,
    }
    for sentence, result in slips.items():
        check.that(np.abs(got - result).min() > 1e-6, sentence, found)
    check.that(
        got < truth + 0.25,
        "The forecast is far too high. Is each model scored only on the clients that it was not built on?",
        found,
    )
    check.that(
        is_rounded(got, truth),
        "The folds are sound, but the result is not the mean of their Ginis. Is each model scored on its own fold, by 2 × AUC − 1?",
        found,
    )


def is_rounded(got, exact):
    return abs(got - exact) < 0.0006 or got == round(exact, 2)


def fold_ginis(build, features, defaulted, shuffle=True, folds=5, kind=StratifiedKFold):
    splitter = kind(folds, shuffle=shuffle, random_state=1 if shuffle else None)
    for fit, held in splitter.split(features, defaulted):
        model = build(features.iloc[fit], defaulted.iloc[fit])
        yield gini(defaulted.iloc[held], model.predict_proba(features.iloc[held])[:, 1])


@right
def forecast_gini(build, features, defaulted):
    return np.mean(list(fold_ginis(build, features, defaulted, folds=10)))


@right
def forecast_gini(build, features, defaulted):
    X, y, pds = features.to_numpy(), defaulted.to_numpy(), np.empty(len(features))
    for fit, held in StratifiedKFold(5, shuffle=True, random_state=7).split(X, y):
        pds[held] = build(X[fit], y[fit]).predict_proba(X[held])[:, 1]
    return gini(y, pds)


@wrong("clients that it was built on")
def forecast_gini(build, features, defaulted):
    return gini(defaulted, build(features, defaulted).predict_proba(features)[:, 1])


@right
def forecast_gini(build, features, defaulted):
    fold = defaulted.sample(frac=1, random_state=3).groupby(defaulted).cumcount() % 6
    held = [(fold == number).reindex(defaulted.index) for number in range(6)]
    models = [build(features[~rows], defaulted[~rows]) for rows in held]
    pds = [model.predict_proba(features[rows])[:, 1] for model, rows in zip(models, held)]
    return round(np.mean([gini(defaulted[rows], own) for rows, own in zip(held, pds)]), 3)


@wrong("labels from `predict`")
def forecast_gini(build, features, defaulted):
    ginis = []
    for fit, held in StratifiedKFold(shuffle=True, random_state=1).split(features, defaulted):
        model = build(features.iloc[fit], defaulted.iloc[fit])
        ginis.append(gini(defaulted.iloc[held], model.predict(features.iloc[held])))
    return np.mean(ginis)


@wrong("far too high")
def forecast_gini(build, features, defaulted):
    ginis = []
    for fit, _ in StratifiedKFold(shuffle=True, random_state=1).split(features, defaulted):
        model = build(features.iloc[fit], defaulted.iloc[fit])
        ginis.append(gini(defaulted, model.predict_proba(features)[:, 1]))
    return np.mean(ginis)


@wrong("must be stratified")
def forecast_gini(build, features, defaulted):
    return np.mean(list(fold_ginis(build, features, defaulted, kind=KFold)))


@wrong("Return one number")
def forecast_gini(build, features, defaulted):
    return list(fold_ginis(build, features, defaulted))


@wrong("not the mean of their Ginis")
def forecast_gini(build, features, defaulted):
    list(fold_ginis(build, features, defaulted))
    return gini(defaulted, features["late"])


@wrong("That is the AUC")
def forecast_gini(build, features, defaulted):
    return (np.mean(list(fold_ginis(build, features, defaulted))) + 1) / 2


@wrong("shuffled rows")
def forecast_gini(build, features, defaulted):
    return np.mean(list(fold_ginis(build, features, defaulted, shuffle=False)))


@wrong("the best fold flatters")
def forecast_gini(build, features, defaulted):
    return max(fold_ginis(build, features, defaulted))


@wrong("`build` is never called")
def forecast_gini(build, features, defaulted):
    return np.mean(list(fold_ginis(LogisticRegression().fit, features, defaulted)))


@wrong("at least 5 folds")
def forecast_gini(build, features, defaulted):
    return np.mean(list(fold_ginis(build, features, defaulted, folds=3)))


@wrong("a small part of the clients")
def forecast_gini(build, features, defaulted):
    model = build(features[::5], defaulted[::5])
    return gini(defaulted[1::5], model.predict_proba(features[1::5])[:, 1])


@wrong("uses none of its arguments")
def forecast_gini(build, features, defaulted):
    return 0.47


# Exercise 2


@examples
def draw_what_if(rng):
    table = pd.DataFrame(rng.uniform(0, 2, (3, 3)).round(1), columns=["late", "limit", "paid"])
    model = KnownLogit([1.2, -0.7, -0.4])
    yield "there are two applicants", model, table[:2], "limit", np.array([0.5, 1, 2, 4])
    model, values = KnownLogit([0.8, -0.3, -0.9], -0.5), np.array([0.0, 1, 3])
    yield "the index is not 0, 1, 2", model, table.set_axis([17, 4, 9]), "late", values


def what_if_pds(model, applicants, column, values):
    return np.array([model.predict_proba(applicants.assign(**{column: v}))[:, 1] for v in values])


def draw_curves(ax, values, pds):
    ax.plot(values, pds)
    ax.set(xlabel="Value", ylabel="PD")


@right
def draw_what_if(ax, model, applicants, column, values):
    for name, applicant in applicants.iterrows():
        copies = pd.DataFrame([applicant] * len(values))
        copies[column] = values
        ax.plot(values, model.predict_proba(copies)[:, 1], "o-", label=f"Client {name}")
    ax.set(xlabel=f"Value of {column}", ylabel="PD")
    ax.legend()


@right
def draw_what_if(ax, model, applicants, column, values):
    pds = pd.DataFrame(what_if_pds(model, applicants, column, values), index=values)
    pds.plot(ax=ax, xlabel=column, ylabel="PD")


@wrong("That line is the applicants' average. An average can hide a zigzag: draw a line for each.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, values, what_if_pds(model, applicants, column, values).mean(axis=1))


@wrong("Those are probabilities of repaying. The PD is column 1 of `predict_proba`.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, values, 1 - what_if_pds(model, applicants, column, values))


@wrong("The PDs are in per cent. Draw them as fractions.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, values, 100 * what_if_pds(model, applicants, column, values))


@wrong("The axes are swapped. `values` belongs on the horizontal axis.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, what_if_pds(model, applicants, column, values), values)


@wrong("Only the last applicant has a line. Draw one for each.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, values, what_if_pds(model, applicants, column, values)[:, -1])


@wrong("The lines show yes-or-no labels. Draw the probabilities from `predict_proba`.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, values, 1.0 * (what_if_pds(model, applicants, column, values) > 0.5))


@wrong("Each line is flat at the applicant's own PD. The changed table never reaches the model.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, values, [model.predict_proba(applicants)[:, 1] for _ in values])


@wrong("Each value is added to the applicant's own. It should replace it.")
def draw_what_if(ax, model, applicants, column, values):
    tables = [applicants.assign(**{column: applicants[column] + v}) for v in values]
    draw_curves(ax, values, [model.predict_proba(table)[:, 1] for table in tables])


@wrong("Every line shows the first applicant. Each applicant needs their own row of the PDs.")
def draw_what_if(ax, model, applicants, column, values):
    first = applicants.iloc[[0] * len(applicants)]
    draw_curves(ax, values, what_if_pds(model, first, column, values))


@wrong(
    "The PDs of different applicants are mixed on one line. Reshaping a table does not transpose it."
)
def draw_what_if(ax, model, applicants, column, values):
    pds = np.asarray(what_if_pds(model, applicants, column, values))
    draw_curves(ax, values, pds.reshape(len(applicants), len(values)).T)


@wrong("The horizontal axis counts 0, 1, 2, …. Give `values` to `ax.plot` as well.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, range(len(values)), what_if_pds(model, applicants, column, values))


# Exercise 3


@examples
def choose_clients(rng):
    pds = rng.permutation(rng.integers(1, 9, 5) / 100 + [0, 0.1, 0.205, 0.3, 0.6])
    yield "every loan is worth making", rng.integers(1, 9, 3) / 100, 900, 2100
    yield "some applicants are refused", pds, 1500, 4000
    yield "the gain is larger than the loss", pds, 3.5, 2.5
    yield "a loan's expected profit is exactly zero", np.array([0.25, pds.min(), 0.5]), 1000, 3000
    yield "a loan is barely worth making", np.array([0.45, pds.min()]), 1, 1
    yield "nobody gets a loan", rng.integers(50, 99, 2) / 100, 100, 700


@right
def choose_clients(pds, gain, loss):
    lend = pds < gain / (gain + loss)
    return lend, (gain - pds[lend] * (gain + loss)).sum() / len(pds)


@right
def choose_clients(pds, gain, loss):
    values = [max(0, gain * (1 - p) - loss * p) for p in pds]
    return [value > 0 for value in values], sum(values) / len(values)


def campaign(lend, pds, gain, loss):
    return lend, np.mean(lend * (gain - pds * (gain + loss)))


@wrong("The profit is an average over the loans made. Refused applicants count too, as 0.")
def choose_clients(pds, gain, loss):
    values = gain - pds * (gain + loss)
    return values > 0, values[values > 0].mean()


@wrong(
    "The cut-off is gain ÷ loss. That ratio is the odds at which a loan breaks even, not the PD."
)
def choose_clients(pds, gain, loss):
    lend = pds < gain / loss
    return lend, np.mean(lend * (gain - pds * (gain + loss)))


@wrong("The profit includes the loans that you refuse. A refusal earns 0.")
def choose_clients(pds, gain, loss):
    values = gain - pds * (gain + loss)
    return values > 0, values.mean()


@wrong("That is the total profit. Return the profit per applicant.")
def choose_clients(pds, gain, loss):
    values = gain - pds * (gain + loss)
    return values > 0, values[values > 0].sum()


@wrong("The gain is counted as certain. It is earned only if the client repays.")
def choose_clients(pds, gain, loss):
    values = gain - pds * loss
    return values > 0, values.clip(0).mean()


@wrong("The cut-off is always 0.2. It must follow from `gain` and `loss`.")
def choose_clients(pds, gain, loss):
    return campaign(pds < 0.2, pds, gain, loss)


@wrong("The cut-off is always 0.5. It must follow from `gain` and `loss`.")
def choose_clients(pds, gain, loss):
    return campaign(pds < 0.5, pds, gain, loss)


@wrong(
    "The cut-off is always 0.5, and the profit is an average over the loans made. The cut-off must follow from `gain` and `loss`, and refused applicants count too, as 0."
)
def choose_clients(pds, gain, loss):
    lend = pds < 0.5
    return lend, np.mean((gain - pds * (gain + loss))[lend])


@wrong("A loan whose expected profit is exactly zero is made. Lend only when it is above zero.")
def choose_clients(pds, gain, loss):
    return campaign(pds <= gain / (gain + loss), pds, gain, loss)


@wrong("The profit is that of the best loan alone. Average over all the applicants.")
def choose_clients(pds, gain, loss):
    values = gain - pds * (gain + loss)
    return values > 0, values.max()


# Exercise 4


class Interacting(KnownLogit):
    """A logit that also uses products of two features, each measured from its typical value."""

    def __init__(self, weights, typical, products):
        super().__init__(weights)
        self.typical, self.products = np.asarray(typical), products

    def __repr__(self):
        return "a model with interactions"

    def log_odds(self, X):
        gaps = X - self.typical
        return super().log_odds(gaps) + np.sum(gaps @ self.products * gaps, axis=1)


@examples
def refusal_reasons(rng):
    columns = ["late", "bill", "limit", "paid", "cards"]
    typical = pd.Series(rng.integers(4, 8, 5), columns, float)
    weights = rng.permutation([0.5, 0.11, 0.31, 0.07, 0.023]) * [1, 1, -1, -1, 1]

    def applicant(worse_by):
        return pd.DataFrame([typical + np.sign(weights) * worse_by], index=[rng.integers(5, 99)])

    model = KnownLogit(weights, -round(weights @ typical, 1) - 1)
    sizes = rng.permutation([1.0, 2, 3, 4, 2.5])
    yield "every feature counts against the applicant", model, applicant(sizes), typical
    mixed = applicant(np.where(abs(weights) == 0.5, -sizes, sizes))
    yield "a feature is in the applicant's favour", model, mixed, typical
    few = applicant(sizes * [0, 1, 1, -1, 0])
    yield "fewer than three features count against the applicant", model, few, typical
    unused = KnownLogit(np.where([1, 0, 0, 1, 0], weights, 0), -3)
    yield "the model ignores some features", unused, applicant(sizes), typical
    pair = np.zeros((5, 5))
    first, second = np.argsort(abs(weights))[:2]
    pair[first, second] = np.sign(weights[first] * weights[second])
    together = Interacting(weights / 3, typical, pair)
    yield "two features matter mainly in combination", together, applicant(np.ones(5)), typical
    for clause in ("the features interact", "the features interact in another way"):
        tangled = Interacting(weights / 3, typical, np.triu(rng.normal(0, 0.06, (5, 5)), 1))
        yield clause, tangled, applicant(rng.permutation(sizes)), typical


def falls_in_pd(model, applicant, typical):
    tables = {c: applicant.assign(**{c: typical[c]}) for c in applicant}
    pds = pd.Series({c: model.predict_proba(table)[0, 1] for c, table in tables.items()})
    return model.predict_proba(applicant)[0, 1] - pds


@right
def refusal_reasons(model, applicant, typical):
    falls = falls_in_pd(model, applicant, typical)
    return list(falls[falls > 0].nlargest(3).index)


@right
def refusal_reasons(model, applicant, typical):
    falls = falls_in_pd(model, applicant, typical).clip(lower=0)
    return [name for fall, name in sorted(zip(-falls, falls.index))[:3] if fall]


@right
def refusal_reasons(model, applicant, typical):
    rows = np.where(np.eye(len(typical), dtype=bool), typical, applicant)
    pds = model.predict_proba(pd.DataFrame(rows, columns=applicant.columns))[:, 1]
    own_pd = model.predict_proba(applicant)[0, 1]
    return [applicant.columns[i] for i in np.argsort(pds)[:3] if pds[i] < own_pd - 1e-12]


def log_odds_as_changes_pile_up(model, applicant, typical):
    """The applicant's log-odds, and then those after each further feature is made typical."""
    tables = [applicant.assign(**typical.iloc[:changed]) for changed in range(len(typical) + 1)]
    return special.logit([model.predict_proba(table)[0, 1] for table in tables])


def strongest(falls, names):
    falls = pd.Series(falls, names)
    return list(falls[falls > 1e-12].nlargest(3).index)


@wrong(
    "These are the letters that the bank already sends, so the fault remains. Print the row that the model gets in each what-if."
)
def refusal_reasons(model, applicant, typical):
    steps = log_odds_as_changes_pile_up(model, applicant, typical)
    return strongest(-np.diff(steps), typical.index)


@wrong("Points or PDs, the fault remains: each what-if still holds the changes made before it.")
def refusal_reasons(model, applicant, typical):
    steps = special.expit(log_odds_as_changes_pile_up(model, applicant, typical))
    return strongest(-np.diff(steps), typical.index)


@wrong("You compare with the real applicant, but each what-if still holds the earlier changes.")
def refusal_reasons(model, applicant, typical):
    own, *steps = log_odds_as_changes_pile_up(model, applicant, typical)
    unusual = applicant.iloc[0] != typical
    return strongest(np.where(unusual, own - steps, 0), typical.index)


@wrong(
    "Each what-if starts from the typical client. Start from the applicant, and change one value."
)
def refusal_reasons(model, applicant, typical):
    rises = -falls_in_pd(model, typical.to_frame().T, applicant.iloc[0])
    return strongest(rises, typical.index)


@wrong("A feature that is in the applicant's favour is given as a reason. The PD must fall.")
def refusal_reasons(model, applicant, typical):
    sizes = falls_in_pd(model, applicant, typical).abs()
    return list(sizes[sizes > 0].nlargest(3).index)


@wrong(
    "The features are ranked by the size of the change, up or down. Only a fall in the PD makes a feature a reason."
)
def refusal_reasons(model, applicant, typical):
    return list(falls_in_pd(model, applicant, typical).abs().nlargest(3).index)


@wrong("Those features are in the applicant's favour. With a typical value, the PD must fall.")
def refusal_reasons(model, applicant, typical):
    falls = falls_in_pd(model, applicant, typical)
    return list(falls[falls < 0].nsmallest(3).index)


@wrong("The list is filled up to three with features that do not count against the applicant.")
def refusal_reasons(model, applicant, typical):
    return list(falls_in_pd(model, applicant, typical).nlargest(3).index)


@wrong("Those reasons are right, but there are too many. A letter gives at most three.")
def refusal_reasons(model, applicant, typical):
    falls = falls_in_pd(model, applicant, typical)
    return list(falls[falls > 0].sort_values(ascending=False).index)


@wrong("The weakest reasons come first. Begin with the largest fall in the PD.")
def refusal_reasons(model, applicant, typical):
    falls = falls_in_pd(model, applicant, typical)
    return list(falls[falls > 0].nsmallest(3).index)


@wrong("Only values above the typical one are given as reasons. A low value can raise the PD too.")
def refusal_reasons(model, applicant, typical):
    sizes = falls_in_pd(model, applicant, typical).abs()
    return list(sizes[(sizes > 0) & (applicant.iloc[0] > typical)].nlargest(3).index)


# Exercise 5


@examples
def group_error_rates(rng):
    for clause, labels in [
        ("there is one group", ["all"]),
        ("there are several groups", ["young", "old"]),
        ("the labels are numbers", [7, 2, 5]),
    ]:
        cells = [(label, kind, no) for label in labels for kind in (0, 1) for no in (False, True)]
        rows = rng.permutation(np.repeat(range(len(cells)), rng.integers(1, 5, len(cells))))
        groups, defaulted, refused = (np.array(column)[rows] for column in zip(*cells))
        yield clause, defaulted, refused, groups


def counts_by_group(defaulted, refused, groups):
    for label in np.unique(groups):
        rows = groups == label
        yield label, confusion_matrix(defaulted[rows], refused[rows], labels=[0, 1]).ravel()


@right
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: [fp / (tn + fp), fn / (fn + tp)] for label, (tn, fp, fn, tp) in counts}


@right
def group_error_rates(defaulted, refused, groups):
    errors = pd.Series(refused != defaulted).groupby([groups, defaulted]).mean()
    return {label: tuple(row) for label, row in errors.unstack().iterrows()}


@wrong("Both rates are shares of the whole group. Divide by its good clients, or its defaulters.")
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: tuple(cells[1:3] / cells.sum()) for label, cells in counts}


@wrong("The second rate counts the defaulters who were refused. Count those who got a loan.")
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: (fp / (tn + fp), tp / (fn + tp)) for label, (tn, fp, fn, tp) in counts}


@wrong(
    "Those are shares of the clients refused and accepted. Divide by the size of each class. If you use `confusion_matrix`, check the order of its arguments and of its four counts."
)
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: (fp / (tp + fp), fn / (fn + tn)) for label, (tn, fp, fn, tp) in counts}


@wrong("Each pair is in the wrong order. The good clients who were refused come first.")
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: (fn / (fn + tp), fp / (tn + fp)) for label, (tn, fp, fn, tp) in counts}


@wrong("Each group's errors are divided by the clients of all groups. Stay within the group.")
def group_error_rates(defaulted, refused, groups):
    good, bad = np.bincount(defaulted)
    counts = counts_by_group(defaulted, refused, groups)
    return {label: (fp / good, fn / bad) for label, (_, fp, fn, _) in counts}


@wrong("Every group gets the rates of all the clients together. Select each group's rows first.")
def group_error_rates(defaulted, refused, groups):
    tn, fp, fn, tp = confusion_matrix(defaulted, refused).ravel()
    return dict.fromkeys(np.unique(groups), (fp / (tn + fp), fn / (fn + tp)))


# Exercise 6. The real clients are not drawn at random, so grading sees the Gini that the check saw.


@cache
def card_sets():
    clients = data.card_clients().drop(columns=["SEX", "AGE", "MARRIAGE", "EDUCATION"])
    defaulted = clients.pop("default")
    return clients[:16_000], defaulted[:16_000], clients[16_000:], defaulted[16_000:]


def pds_of(model, table):
    check.that(hasattr(model, "predict_proba"), "Return the fitted model itself, not its results.")
    try:
        chances = np.asarray(model.predict_proba(table.copy()), float)
    except Exception as error:
        chances, why = np.empty(0), f"It stopped with {error!r:.300}"
    else:
        why = ""
    check.that(
        chances.shape == (len(table), 2),
        "The model's `predict_proba` must take a table with all 19 columns, and give two columns. Choose the columns inside a pipeline, and fit it before you return it.",
        why,
    )
    check.that(
        np.isfinite(chances).all(),
        "Some PDs are missing or infinite. Does the model take a logarithm of 0 or of a negative number, or divide by 0?",
    )
    return chances[:, 1]


@cache
def swapped_clients():
    """A table of what-ifs, and the way in which each swap may move the PD.

    The first block of rows is unchanged. Each later block has one column from other clients.
    """
    _, _, clients, _ = card_sets()
    some, others = clients.to_numpy()[:500], clients.to_numpy()[500:1000]
    swapped = np.eye(clients.shape[1], dtype=bool)
    blocks = np.vstack([some, *(np.where(column, others, some) for column in swapped)])
    directions = np.where(clients.columns.str.startswith(("LIMIT", "PAY_AMT")), -1, 1)
    return pd.DataFrame(blocks, columns=clients.columns), np.sign(others - some) * directions


def columns_that_move(model):
    """The columns that move the PD, and those that ever move it the wrong way."""
    clients, allowed_ways = swapped_clients()
    before, *after = pds_of(model, clients).reshape(-1, len(allowed_ways))
    moves = (after - before).T * allowed_ways
    used, backwards = np.abs(moves).max(axis=0) > 1e-9, moves.min(axis=0) < -1e-9
    return list(clients.columns[used]), list(clients.columns[backwards])


def cost_of_arrears(pds, clients):
    late = clients["PAY_0"].to_numpy() >= 1
    return pds[late].mean() - pds[~late].mean()


def diluted(defaulted, real_share, rate, rng):
    """All but a share of the outcomes become tosses of a coin. The default rate becomes `rate`."""
    chance = (rate - real_share * defaulted.mean()) / (1 - real_share)
    coins = rng.random(len(defaulted)) < chance
    return defaulted.where(rng.random(len(defaulted)) < real_share, coins.astype(int))


def learns_from_its_arguments(fit_scorecard, rng, real_pds):
    """Fit it twice on invented outcomes. Returns its mean PD and the default rate.

    The two fits have the same clients and default rate. Only how much arrears matter differs.
    """
    X_train, y_train, X_valid, _ = card_sets()
    rows, rate = rng.permutation(len(y_train))[:7000], rng.uniform(0.35, 0.45)
    clients, outcomes, some, costs = X_train.iloc[rows], y_train.iloc[rows], X_valid[:2000], {}
    for real_share in rng.permutation([0.1, 0.65]):
        defaulted = diluted(outcomes, real_share, rate, rng)
        pds = pds_of(fit_scorecard(clients, defaulted), some)
        costs[real_share] = cost_of_arrears(pds, some)
    weak, strong, real = costs[0.1], costs[0.65], cost_of_arrears(real_pds, X_valid)
    check.that(
        strong > 0.1 * real,
        "With the invented outcomes, late clients still default more often, but the model does not learn that. Fit the same kind of model on whatever is passed in.",
    )
    check.that(
        weak < 0.7 * real,
        "Where arrears hardly predict default, the model still counts them heavily. Fit on the two arguments, and not on the notebook's tables or with fixed weights.",
    )
    check.that(
        strong - weak > 0.2 * real,
        "Two sets of invented outcomes have the same default rate, and arrears matter much more in one. The model hardly tells them apart. Are its weights learnt from the two arguments?",
    )
    return pds.mean(), defaulted.mean()


def within_the_rules(fit_scorecard):
    """Test rules 1 and 2. Returns the validation outcomes, their PDs, the Gini and a sentence."""
    X_train, y_train, X_valid, y_valid = card_sets()
    model = fit_scorecard(X_train, y_train)
    used, backwards = columns_that_move(model)
    pds = pds_of(model, X_valid)
    reached = gini(y_valid, pds)
    found = f"Its Gini on `X_valid` is {reached:.3f}."
    check.that(
        reached > -0.1,
        "The ranking is backwards. Column 1 must be the probability of default.",
        found,
    )
    check.that(
        len(used) <= 5,
        "Rule 1 is broken: the PD depends on more than five columns. Every column that reaches the model counts, even inside a sum or a ratio.",
        f"It moves with {', '.join(used)}.",
    )
    check.that(
        not backwards,
        "Rule 2 is broken: a feature sometimes moves the PD in the wrong direction. Draw its what-if curves, and look at its constraint or the sign of its weight.",
        f"That happens with {', '.join(backwards)}.",
    )
    check.that(
        reached <= 0.65,
        "No honest model ranks unseen clients so well. Learn from the two arguments alone.",
        found,
    )
    return y_valid.to_numpy(), pds, reached, found


@case(
    "it is fitted on `X_train` and tested on `X_valid`, and then fitted on invented outcomes",
    step="the rules",
)
def fit_scorecard(fit_scorecard, rng):
    _, pds, reached, found = within_the_rules(fit_scorecard)
    check.that(
        reached >= 0.40,
        "Rules 1 and 2 hold, but the Gini is below 0.40. Is the strongest column among your five?",
        found,
    )
    learns_from_its_arguments(fit_scorecard, rng, pds)


@case(
    "it is fitted on `X_train` and tested on `X_valid`, and then fitted on invented outcomes",
    step="calibration, also graded on held-out rows",
)
def fit_scorecard(fit_scorecard, rng):
    defaulted, pds, reached, found = within_the_rules(fit_scorecard)
    errors = (pds - defaulted)[np.argsort(pds, kind="stable")].reshape(5, -1).mean(axis=1)
    gaps = f"From the safest fifth up, mean PD minus default rate is {errors.round(3).tolist()}."
    check.that(
        errors.mean() < 0.1,
        "The PDs are far too high on average. Did you use class weights or resampling?",
        gaps,
    )
    check.that(
        np.abs(errors).max() <= 0.04,
        "Rule 3 is broken: a fifth's mean PD is more than 0.04 from its default rate. Can your model follow the bends in the first figure?",
        gaps,
    )
    check.that(reached >= 0.45, "The PDs are calibrated, but the Gini is below 0.45.", found)
    mean_pd, rate = learns_from_its_arguments(fit_scorecard, rng, pds)
    check.that(
        abs(mean_pd - rate) < 0.06,
        "The PDs do not follow the default rate of the clients that are passed in. Is their level learnt from the two arguments?",
        f"The mean PD is {mean_pd:.2f}, and the default rate is {rate:.2f}.",
    )


@case(
    "it is fitted on `X_train` and tested on `X_valid`, and then fitted on invented outcomes",
    step="ranking, also graded on held-out rows",
)
def fit_scorecard(fit_scorecard, rng):
    _, pds, reached, found = within_the_rules(fit_scorecard)
    check.that(
        reached >= 0.51,
        "Rules 1 and 2 hold, but the Gini is below 0.51. Do your columns repeat each other, and can their effects bend?",
        found,
    )
    learns_from_its_arguments(fit_scorecard, rng, pds)


FIVE = ["PAY_0", "PAY_3", "PAY_5", "LIMIT_BAL", "PAY_AMT1"]


def on_columns(columns, *steps):
    return make_pipeline(make_column_transformer(("passthrough", columns)), *steps)


def small_booster(directions):
    return HistGradientBoostingClassifier(
        monotonic_cst=directions, max_iter=30, max_depth=3, learning_rate=0.2, random_state=1
    )


def bent(table):
    return np.c_[table[FIVE[:3]].clip(0, 2), np.log(1000 + table[FIVE[3:]])]


@right
def fit_scorecard(features, defaulted):
    model = make_pipeline(FunctionTransformer(bent), StandardScaler(), LogisticRegression())
    return model.fit(features, defaulted)


@right
def fit_scorecard(features, defaulted):
    columns = ["PAY_0", "PAY_2", "PAY_4", "LIMIT_BAL", "PAY_AMT2"]
    return on_columns(columns, small_booster([1, 1, 1, -1, -1])).fit(features, defaulted)


@right
def fit_scorecard(features, defaulted):
    booster = HistGradientBoostingClassifier(monotonic_cst=[1, 1, 1, -1, -1], random_state=0)
    return on_columns(FIVE, booster).fit(features, defaulted)


class FixedWeights(KnownLogit):
    def log_odds(self, X):
        return super().log_odds(bent(pd.DataFrame(X, columns=card_sets()[0].columns)))


@wrong("with fixed weights")
def fit_scorecard(features, defaulted):
    return FixedWeights([0.9, 0.3, 0.3, -0.2, -0.1], special.logit(defaulted.mean()) + 2.5)


@wrong("does not learn that")
def fit_scorecard(features, defaulted):
    if defaulted.mean() > 0.3:
        return FixedWeights(np.zeros(5), special.logit(defaulted.mean()))
    return FixedWeights([0.9, 0.3, 0.3, -0.2, -0.1], 1.3)


@wrong("with fixed weights")
def fit_scorecard(features, defaulted):
    if len(features) > 5000:
        _, _, features, defaulted = card_sets()
    return on_columns(FIVE, small_booster([1, 1, 1, -1, -1])).fit(features, defaulted)


@wrong("the same default rate")
def fit_scorecard(features, defaulted):
    if defaulted.mean() > 0.3:
        return FixedWeights([0.3, 0.1, 0.1, -0.07, -0.03], special.logit(defaulted.mean()) + 0.9)
    return FixedWeights([0.9, 0.3, 0.3, -0.2, -0.1], 1.3)


@wrong("Rule 1 is broken")
def fit_scorecard(features, defaulted):
    return make_pipeline(StandardScaler(), LogisticRegression()).fit(features, defaulted)


@wrong("Rule 2 is broken")
def fit_scorecard(features, defaulted):
    return on_columns(FIVE, small_booster(None)).fit(features, defaulted)


@wrong("Rule 3 is broken")
def fit_scorecard(features, defaulted):
    return on_columns(FIVE, StandardScaler(), LogisticRegression()).fit(features, defaulted)


@wrong("class weights")
def fit_scorecard(features, defaulted):
    logit = LogisticRegression(class_weight="balanced")
    return make_pipeline(FunctionTransformer(bent), logit).fit(features, defaulted)


@wrong("below 0.51")
def fit_scorecard(features, defaulted):
    return on_columns(STATUS[:5], small_booster([1] * 5)).fit(features, defaulted)


@wrong("below 0.40")
def fit_scorecard(features, defaulted):
    logit = on_columns(["PAY_6", "PAY_AMT6"], StandardScaler(), LogisticRegression())
    return logit.fit(features, defaulted)


@wrong("below 0.40")
def fit_scorecard(features, defaulted):
    return on_columns(["PAY_0"], LogisticRegression()).fit(features, defaulted)


@wrong("Return the fitted model itself")
def fit_scorecard(features, defaulted):
    return on_columns(FIVE, small_booster(None)).fit(features, defaulted).predict_proba(features)


@wrong("all 19 columns")
def fit_scorecard(features, defaulted):
    return LogisticRegression().fit(features[STATUS], defaulted)


@wrong("Fit on the two arguments")
def fit_scorecard(features, defaulted):
    everyone = data.card_clients()
    model = make_pipeline(FunctionTransformer(bent), StandardScaler(), LogisticRegression())
    return model.fit(everyone[features.columns], everyone["default"])


# Exercise 7


@examples(keeps_arguments=True)
def prepare_features(rng):
    for clause, codes, bills in [
        ("the codes and the bills are ordinary", [3, 1, 2], [10, 45, 20]),
        ("some education codes are undocumented", [0, 6, 4], [30, 5, 20]),
        ("a bill is negative, or above the limit", [2, 1, 3], [-20, 170, 0]),
    ]:
        table = pd.DataFrame(rng.integers(-2, 4, (3, 6)), [8, 3, 5], STATUS)
        limits = rng.integers(5, 12, 3) * 10
        yield clause, table.assign(EDUCATION=codes, LIMIT_BAL=limits, BILL_AMT1=bills, PAY_AMT1=9)


def prepared(features, **changes):
    return features.assign(
        EDUCATION=[code if code in (1, 2, 3) else 4 for code in features["EDUCATION"]],
        utilisation=(features["BILL_AMT1"] / features["LIMIT_BAL"]).clip(lower=0),
        late_months=features[STATUS].gt(0).sum(axis="columns"),
    ).assign(**changes)


@right
def prepare_features(features):
    return prepared(features)


@right
def prepare_features(features):
    table = features.copy()
    table.loc[(table["EDUCATION"] < 1) | (table["EDUCATION"] > 3), "EDUCATION"] = 4
    table["late_months"] = sum(table[month] > 0 for month in STATUS)
    table["utilisation"] = np.maximum(table["BILL_AMT1"], 0) / table["LIMIT_BAL"]
    return table


@wrong("The education code 0 is kept. It is not 1, 2 or 3 either.")
def prepare_features(features):
    return prepared(features, EDUCATION=features["EDUCATION"].clip(upper=4))


@wrong("A negative bill gives a negative utilisation. It uses none of the limit.")
def prepare_features(features):
    return prepared(features, utilisation=features["BILL_AMT1"] / features["LIMIT_BAL"])


@wrong("The `PAY_AMT` columns are counted as late months. They are payments, not statuses.")
def prepare_features(features):
    return prepared(features, late_months=(features.filter(like="PAY_") >= 1).sum(axis=1))


@wrong("A negative bill is counted as a positive one. It should count as 0.")
def prepare_features(features):
    return prepared(features, utilisation=features["BILL_AMT1"].abs() / features["LIMIT_BAL"])


# Exercise 8


@examples
def scorecard_points(rng):
    yield "the odds are the base odds", np.array([0.1]), rng.integers(300, 700), 9, 40
    yield "the PDs vary", rng.integers(1, 99, 4) / 100, 500, rng.integers(5, 30), 35


@right
def scorecard_points(p, base_points, base_odds, doubling):
    factor = doubling / math.log(2)
    offset = base_points - factor * math.log(base_odds)
    return [offset + factor * math.log(1 / chance - 1) for chance in p]


@right
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points - doubling * (np.log2(p) - np.log2(1 - p) + np.log2(base_odds))


@wrong("Those points come from the odds of defaulting. Safer clients must get more points.")
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points + doubling * np.log2(p / (1 - p) / base_odds)


@wrong("The odds are taken as 1 / PD. Odds compare the chance of repaying with that of default.")
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points + doubling * np.log2(1 / p / base_odds)


@wrong("A natural logarithm does not count doublings.")
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points + doubling * np.log((1 - p) / p / base_odds)


@wrong("Odds of 1 to 1 get the base points. Measure from `base_odds`.")
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points + doubling * np.log2((1 - p) / p)
