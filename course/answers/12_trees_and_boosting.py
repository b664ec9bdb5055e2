"""Lesson 12: examples, planted cases and model-written answers."""

from itertools import combinations

import numpy as np
import pandas as pd
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.impute import KNNImputer, MissingIndicator
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import (
    KFold,
    StratifiedShuffleSplit,
    cross_val_predict,
    cross_val_score,
    train_test_split,
)
from sklearn.pipeline import make_pipeline

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "draw_early_stopping: best = stop = 0 → best = stop = -1": "The first pass of the loop sets both to 0.",
    "gap_audit: StratifiedKFold(3, shuffle=True, random_state=0) → StratifiedKFold(4, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
    "gap_audit: StratifiedKFold(3, shuffle=True, random_state=0) → StratifiedKFold(2, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
}


def outcomes(rng, firms, defaulters):
    return rng.permutation(np.arange(firms) < defaulters).astype(int)


# Exercise 1


@examples
def split_impurities(rng):
    ratios = rng.choice(np.arange(-40, 60), 7, replace=False) / 100
    yield "the values are sorted and all differ", np.sort(ratios[:5]), outcomes(rng, 5, 2)
    yield "the values are not sorted", ratios, outcomes(rng, 7, 3)
    grades = rng.permutation(np.repeat(rng.choice(20, 3, replace=False), [2, 4, 3]))
    yield "some values tie", grades, outcomes(rng, 9, 4)
    yield "nobody defaults", ratios[:3], np.zeros(3, int)


def midpoints(values):
    return (values[1:] + values[:-1]) / 2


def impurity(group):
    return 2 * group.mean() * (1 - group.mean()) if len(group) else 0


def weighted(left, right):
    return (len(left) * impurity(left) + len(right) * impurity(right)) / (len(left) + len(right))


def scored(x, defaulted, score=weighted, thresholds=None):
    thresholds = midpoints(np.unique(x)) if thresholds is None else thresholds
    return thresholds, np.array([score(defaulted[x <= t], defaulted[x > t]) for t in thresholds])


@right
def split_impurities(x, defaulted):
    return scored(x, defaulted)


@right
def split_impurities(x, defaulted):
    cuts = pd.Series(sorted(set(x))).rolling(2).mean().dropna().tolist()
    y = pd.Series(defaulted)
    return cuts, [2 * ((y - y.groupby(x > t).transform("mean")) ** 2).mean() for t in cuts]


@wrong("The two sides count equally. Weight each by its share of the firms.")
def split_impurities(x, defaulted):
    return scored(x, defaulted, lambda left, right: (impurity(left) + impurity(right)) / 2)


@wrong("The two sides' impurities are simply added. Weight each by its share of the firms.")
def split_impurities(x, defaulted):
    return scored(x, defaulted, lambda left, right: impurity(left) + impurity(right))


@wrong("The sides are weighted by their numbers of firms, but the total is not divided by n.")
def split_impurities(x, defaulted):
    return scored(x, defaulted, lambda left, right: weighted(left, right) * len(x))


@wrong("Those are the falls in impurity. Return the impurity that remains after each split.")
def split_impurities(x, defaulted):
    return scored(x, defaulted, lambda left, right: impurity(defaulted) - weighted(left, right))


@wrong("The thresholds are values of `x` itself. Put each halfway to the next distinct value.")
def split_impurities(x, defaulted):
    return scored(x, defaulted, thresholds=np.unique(x)[:-1])


@wrong("Tied values give thresholds of their own. No split can separate them: use distinct values.")
def split_impurities(x, defaulted):
    return scored(x, defaulted, thresholds=midpoints(np.sort(x)))


@wrong("The values are sorted but the outcomes are not, so firms get each other's outcomes.")
def split_impurities(x, defaulted):
    return scored(np.sort(x), defaulted)


@wrong("That is the best split alone. Return all the thresholds, and all their impurities.")
def split_impurities(x, defaulted):
    thresholds, impurities = scored(x, defaulted)
    return thresholds[impurities.argmin()], impurities.min()


@wrong("Each side's defaulters are divided by all the firms. Its p is a share of that side alone.")
def split_impurities(x, defaulted):
    def score(*sides):
        shares = np.array([side.sum() for side in sides]) / len(x)
        return 2 * shares * (1 - shares) @ [len(side) / len(x) for side in sides]

    return scored(x, defaulted, score)


@wrong("Each side has the other side's weight.")
def split_impurities(x, defaulted):
    def score(left, right):
        return (len(right) * impurity(left) + len(left) * impurity(right)) / len(x)

    return scored(x, defaulted, score)


# Exercise 2


class SplitAtZero(RegressorMixin, BaseEstimator):
    """A tree with one fixed split, so that no tie between splits can change a result."""

    def fit(self, X, y):
        above, y = np.asarray(X)[:, 0] > 0, np.asarray(y)
        self.leaves_ = y[~above].mean(), y[above].mean()
        return self

    def predict(self, X):
        return np.where(np.asarray(X)[:, 0] > 0, self.leaves_[1], self.leaves_[0])


@examples
def boosted_log_odds(rng):
    X = (rng.uniform(0.2, 2, (5, 1)) * [[1], [-1], [1], [-1], [-1]]).round(1)
    y, X_new = np.array([1, 0, 0, 0, 0]), rng.uniform([[-2], [1]], [[-1], [2]]).round(1)
    rate = round(rng.uniform(1.5, 3), 1)
    yield "there is one round and the rate is 1", SplitAtZero(), X, y, X_new, 1, 1.0
    yield "there is one round and the rate is not 1", SplitAtZero(), X, y, X_new, 1, rate
    yield "there are several rounds", SplitAtZero(), X, y, X_new, 3, rate
    X, X_new = rng.normal(size=(2, 5, 2)).round(1)
    yield "the learner is not a tree", LinearRegression(), X, outcomes(rng, 5, 3), X_new, 2, 0.7


def boost(learner, X, y, X_new, rounds, rate, start=None, target=None, training_rate=None):
    start = np.log(y.sum() / (1 - y).sum()) if start is None else start
    z, steps = np.full(len(y), start), [np.full(len(X_new), start)]
    for _ in range(rounds):
        learner.fit(X, target(z) if target else y - 1 / (1 + np.exp(-z)))
        z = z + (rate if training_rate is None else training_rate) * learner.predict(X)
        steps.append(rate * learner.predict(X_new))
    return np.cumsum(steps, axis=0)


@right
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate)


@right
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    both = np.vstack([X, X_new])
    z = np.full((rounds + 1, len(both)), special.logit(np.mean(y)))
    for m in range(rounds):
        slope = special.expit(z[m, : len(y)]) - y
        z[m + 1] = z[m] - rate * clone(learner).fit(X, slope).predict(both)
    return z[:, len(y) :].tolist()


@wrong("The log-odds start at 0, which is a PD of ½. Start from the training default rate.")
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate, start=0.0)


@wrong("The start is the default rate itself. Turn it into log-odds first.")
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate, start=y.mean())


@wrong("The residual is the outcome minus the log-odds. It should be the outcome minus the PD.")
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate, target=lambda z: y - z)


@wrong("Each step goes uphill. The residual is the outcome minus the PD, and its fit is added.")
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, -rate)


@wrong("Every round fits the first residuals again. Update the training firms' log-odds and PDs.")
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate, training_rate=0)


@wrong("Every row holds the last stage. `+=` changes the array that you stored earlier.")
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate)[[-1] * (rounds + 1)]


@wrong("Row 0, with the starting values, is missing.")
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate)[1:]


@wrong("Those are PDs. Return the log-odds.")
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return special.expit(boost(learner, X, y, X_new, rounds, rate))


@wrong("The training firms take the whole step. The learning rate applies to them too.")
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate, training_rate=1)


@wrong("The residual uses a yes-or-no forecast. It should be the outcome minus the PD itself.")
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate, target=lambda z: y - (z > 0))


@wrong("The learner is fitted to the outcomes. Fit it to the current residuals.")
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate, target=lambda z: y)


@wrong("The start is the logarithm of the default rate. Take the logarithm of its odds.")
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate, start=np.log(y.mean()))


@wrong(
    "That is boosting for regression: it starts at the mean outcome, and never turns its sum into a PD. Here the sum is the log-odds."
)
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate, start=y.mean(), target=lambda z: y - z)


@wrong(
    "Every row holds the last stage, because `+=` changes the array that you stored earlier. Also, the residual is the outcome minus the PD, and not minus the log-odds."
)
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    stages = boost(learner, X, y, X_new, rounds, rate, target=lambda z: y - z)
    return stages[[-1] * (rounds + 1)]


@wrong(
    "Every row holds the last stage, because `+=` changes the array that you stored earlier. Also, the log-odds start at 0, and not at those of the training default rate."
)
def boosted_log_odds(learner, X, y, X_new, rounds, rate):
    return boost(learner, X, y, X_new, rounds, rate, start=0.0)[[-1] * (rounds + 1)]


# Exercise 3


@examples
def draw_early_stopping(rng):
    def losses(*shape):
        return (np.array(shape) / 20 + rng.uniform(0, 0.02, len(shape))).round(3)

    training = losses(11, 9, 7, 6, 5, 4, 3, 2, 1, 0)
    bumpy = losses(12, 9, 11, 10, 6, 8, 7, 13, 14, 15)
    yield "the validation loss rises for a while before its best round", training, bumpy, 3
    late_low = losses(12, 10, 7, 11, 9, 8, 5, 6, 13, 14)
    yield "a lower validation loss comes after the stop", training, late_low, 3
    yield "the first tree makes things worse", training[:4], losses(12, 14, 13, 15), 1


def best_so_far(validation, patience):
    return next(
        k for k in range(len(validation)) if validation[k] == min(validation[: k + patience + 1])
    )


def draw_stop(ax, training, validation, best, stop, first=0):
    rounds = first + np.arange(len(training))
    ax.plot(rounds, training, label="training loss")
    ax.plot(rounds, validation, label="validation loss")
    ax.plot(first + best, validation[best], "o", label="best")
    ax.axvline(first + stop, label="stop")
    ax.set(xlabel="Round", ylabel="Loss")
    ax.legend()


@right
def draw_early_stopping(ax, training, validation, patience):
    best = best_so_far(validation, patience)
    draw_stop(ax, training, validation, best, best + patience)


@right
def draw_early_stopping(ax, training, validation, patience):
    table = pd.DataFrame({"train": training, "held out": validation})
    record = table["held out"].cummin()
    stop = (record == record.shift(patience)).idxmax()
    table.plot(ax=ax, xlabel="trees", ylabel="loss")
    ax.vlines(stop, 0, 1, label="training ends")
    ax.scatter([stop - patience], [record[stop]], label="lowest")
    ax.legend()


@wrong("The dot is on the lowest loss of all the rounds. Training stops before it gets there.")
def draw_early_stopping(ax, training, validation, patience):
    draw_stop(ax, training, validation, validation.argmin(), validation.argmin() + patience)


@wrong("The vertical line is at the best round. We stop only `patience` rounds later.")
def draw_early_stopping(ax, training, validation, patience):
    best = best_so_far(validation, patience)
    draw_stop(ax, training, validation, best, best)


@wrong(
    "The line and the dot are both at the lowest loss of all the rounds. Follow the lowest loss so far, and stop `patience` rounds after it."
)
def draw_early_stopping(ax, training, validation, patience):
    draw_stop(ax, training, validation, validation.argmin(), validation.argmin())


@wrong("The dot is at the stop. Put it on the lowest validation loss up to that round.")
def draw_early_stopping(ax, training, validation, patience):
    stop = best_so_far(validation, patience) + patience
    draw_stop(ax, training, validation, stop, stop)


@wrong("The stop comes one round late. Stop as soon as `patience` rounds have brought no new low.")
def draw_early_stopping(ax, training, validation, patience):
    best = best_so_far(validation, patience + 1)
    draw_stop(ax, training, validation, best, best + patience + 1)


@wrong("Bad rounds from before the best one are counted too. A new low starts the count again.")
def draw_early_stopping(ax, training, validation, patience):
    stop = np.flatnonzero(validation > np.minimum.accumulate(validation))[patience - 1]
    draw_stop(ax, training, validation, validation[:stop].argmin(), stop)


@wrong("Each loss is compared with the round before. Compare it with the lowest loss so far.")
def draw_early_stopping(ax, training, validation, patience):
    rises = pd.Series(validation).diff().gt(0).rolling(patience).sum()
    stop = min([*rises.index[rises == patience], len(validation) - 1])
    draw_stop(ax, training, validation, validation[: stop + 1].argmin(), stop)


@wrong("The lines end at the stop. Draw the whole arrays, to show what stopping has avoided.")
def draw_early_stopping(ax, training, validation, patience):
    best = best_so_far(validation, patience)
    stop = best + patience
    draw_stop(ax, training[: stop + 1], validation[: stop + 1], best, stop)


@wrong("The rounds are counted from 1. The first losses belong to round 0, before any tree.")
def draw_early_stopping(ax, training, validation, patience):
    best = best_so_far(validation, patience)
    draw_stop(ax, training, validation, best, best + patience, first=1)


@wrong(
    "The lines end at the stop, which also comes one round late. Draw the whole arrays, and stop as soon as `patience` rounds have brought no new low."
)
def draw_early_stopping(ax, training, validation, patience):
    best = best_so_far(validation, patience + 1)
    stop = best + patience + 1
    draw_stop(ax, training[: stop + 1], validation[: stop + 1], best, stop)


@wrong("The stop follows the training loss. It is the validation loss that decides.")
def draw_early_stopping(ax, training, validation, patience):
    last = len(training) - 1
    draw_stop(ax, training, validation, last, last)


@wrong("The dot is on the training curve. Its height must be the validation loss.")
def draw_early_stopping(ax, training, validation, patience):
    best = best_so_far(validation, patience)
    draw_stop(ax, validation, training, best, best + patience)


# Exercise 4


class Planted(ClassifierMixin, BaseEstimator):
    """A model whose subclass gives the `risk`. It flags nobody, as is usual when defaults are rare."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def predict_proba(self, X):
        pds = 0.4 * special.expit(self.risk(np.asarray(X, float)))
        return np.c_[1 - pds, pds]

    def predict(self, X):
        return np.zeros(len(X), int)


def small_table(rng, firms, columns):
    values, index = rng.normal(size=(firms, len(columns))), rng.permutation(50)[:firms]
    return pd.DataFrame(values.round(2), index, columns)


class Recaller(Planted):
    """Learns a weight for each ratio, and also recalls the outcome of any row that it has seen."""

    def fit(self, X, y):
        self.rows_, self.signs_ = np.asarray(X, float), 2 * np.ravel(y) - 1
        self.weights_ = self.signs_ @ self.rows_ / len(X)
        return super().fit(X, y)

    def risk(self, X):
        return X @ self.weights_ + 9 * (X[:, None] == self.rows_).all(axis=2) @ self.signs_


def labelled_table(rng, firms):
    table = small_table(rng, firms, ["ebit", "cash", "sales"])
    bankrupt = outcomes(rng, firms, firms // 2 - 1)
    return table.sub(0.5 * bankrupt, axis=0).round(2).assign(bankrupt=bankrupt)


@examples
def shuffle_importances(rng):
    for clause, groups in [
        ("there is one group", {"profit": ["ebit"]}),
        (
            "there are several groups",
            {"size": ["sales"], "both": ["cash", "ebit"], "cash": ["cash"]},
        ),
    ]:
        train, test = labelled_table(rng, 12), labelled_table(rng, 16)
        yield clause, Recaller(), train, test, groups, rng.permutation(16)


def falls_in_gini(model, train, test, groups, order, restore=True):
    model.fit(train.drop(columns="bankrupt"), train["bankrupt"])
    X, aucs = test.drop(columns="bankrupt"), []
    for columns in [[], *groups.values()]:
        X = test.drop(columns="bankrupt") if restore else X
        X = X.assign(**{column: X[column].to_numpy()[order] for column in columns})
        aucs.append(roc_auc_score(test["bankrupt"], model.predict_proba(X)[:, 1]))
    return dict(zip(groups, 2 * (aucs[0] - np.array(aucs[1:]))))


@right
def shuffle_importances(model, train, test, groups, order):
    return falls_in_gini(model, train, test, groups, order)


@right
def shuffle_importances(model, train, test, groups, order):
    each = [falls_in_gini(model, train, test, {name: groups[name]}, order) for name in groups]
    return pd.concat(map(pd.Series, each))


@wrong("One fault remains: each group stays shuffled while the later groups are measured.")
def shuffle_importances(model, train, test, groups, order):
    return falls_in_gini(model, train, test, groups, order, restore=False)


@wrong("One fault remains: the model has already seen the firms that it is measured on.")
def shuffle_importances(model, train, test, groups, order):
    return falls_in_gini(model, pd.concat([train, test]), test, groups, order)


@wrong("Both faults remain. Look at what the model is fitted on, and at `X` after each pass.")
def shuffle_importances(model, train, test, groups, order):
    return falls_in_gini(model, pd.concat([train, test]), test, groups, order, restore=False)


@wrong("The model is fitted on the test firms. It must be measured on firms that it has not seen.")
def shuffle_importances(model, train, test, groups, order):
    return falls_in_gini(model, test, test, groups, order)


@wrong("One copy of the table serves for every group, so earlier groups stay shuffled in it.")
def shuffle_importances(model, train, test, groups, order):
    falls, so_far = {}, []
    for name, columns in groups.items():
        so_far += columns
        falls |= falls_in_gini(model, train, test, {name: so_far}, order)
    return falls


@wrong("Every fall is zero. Print the table that the model scores: is it really shuffled?")
def shuffle_importances(model, train, test, groups, order):
    return dict.fromkeys(groups, 0.0)


# Exercise 5

RATIOS = [f"Attr{number}" for number in range(10, 23)]
GAPS_OF_A_FIRM, FIRST_NUMBER = 5, 1000
AS_GIVEN, GAPS_ONLY, GAPS_HIDDEN = range(3)
TOO_FEW_COLUMNS = "The model is given too few columns, so it cannot see which ratio is missing, or what its value is. Keep one column for each ratio."


def gappy_firms(rng):
    """A table, and its one ratio that tells the outcome.

    The first column numbers the firms. In the others, each firm has its own pattern of gaps.
    """
    size, width = rng.integers(260, 340), len(RATIOS) - 1
    bankrupt = (np.arange(size) >= rng.uniform(0.5, 0.65) * size).astype(int)
    values = rng.lognormal(rng.uniform(-3, 3, width), 1.3, (size, width))
    telling = rng.integers(width)
    values[:, telling] *= 100.0**bankrupt
    patterns = rng.choice(list(combinations(range(width), GAPS_OF_A_FIRM)), size, replace=False)
    np.put_along_axis(values, patterns, np.nan, axis=1)
    table = pd.DataFrame(np.c_[FIRST_NUMBER + rng.permutation(size), values], columns=RATIOS)
    return table.assign(bankrupt=bankrupt), 1 + telling


def pattern_codes(marks):
    """One number for each row's pattern of gaps, whether the gaps are marked by ones or by zeros."""
    marks = marks[:, 1 - len(RATIOS) :]
    gaps = marks if marks[0].sum() == GAPS_OF_A_FIRM else 1 - marks
    return gaps @ 2.0 ** np.arange(gaps.shape[1])


class Witness(ClassifierMixin, BaseEstimator):
    """Knows each firm in each of the three tables, looks up its risk there, and reports its use.

    It is perfect on the firms that it was fitted on.
    """

    def __init__(self, ratios, risks):
        self.ratios = ratios
        self.risks = risks

    def recognise(self, X):
        """Which part the table belongs to, if any, and which firms it holds."""
        if len(X) > 2 * len(self.ratios):
            return self.refuse(X, "other firms")
        if X.shape[1] > len(RATIOS):
            return self.refuse(X, "extra column")
        are_marks = np.all((X == 0) | (X == 1))
        # The first column has no gaps, so its marks may be left out.
        if X.shape[1] < len(RATIOS) - int(are_marks):
            return self.refuse(X, "too few columns")
        if are_marks:
            own, given = pattern_codes(1.0 * np.isnan(self.ratios)), pattern_codes(X)
        else:
            own, given = self.ratios[:, 0], X[:, 0]
        firms = pd.Index(own).get_indexer(given)
        if firms.min() < 0:
            return self.refuse(X, "other marks" if are_marks else "values changed")
        if are_marks:
            return GAPS_ONLY, firms
        gaps = np.isnan(self.ratios[firms])
        if not np.allclose(X[~gaps], self.ratios[firms][~gaps]):
            return self.refuse(X, "values changed")
        if np.isnan(X[gaps]).all():
            return AS_GIVEN, firms
        if np.isnan(X).any():
            return self.refuse(X, "partly filled")
        check.note({"event": "filled", "firms": firms, "values": np.where(gaps, X, np.nan)})
        return GAPS_HIDDEN, firms

    def refuse(self, X, event):
        check.note({"event": event})
        return None, np.zeros(len(X), int)

    def fit(self, X, y):
        self.classes_ = np.array([0, 1])
        self.part_, firms = self.recognise(np.asarray(X, float))
        self.recalled_ = np.zeros(len(self.ratios))
        self.recalled_[firms] = np.where(np.ravel(y) == 1, 20, -20)
        return self

    def predict_proba(self, X):
        part, firms = self.recognise(np.asarray(X, float))
        if part is None or part != self.part_:
            if None not in (part, self.part_):
                check.note({"event": "fitted on another table"})
            return np.full((len(firms), 2), 0.5)
        unseen = firms[self.recalled_[firms] == 0]
        if len(unseen) < len(firms):
            check.note({"event": "scored its training firms"})
        if len(unseen):
            check.note({"event": "scored", "part": part, "firms": unseen})
        pds = 0.4 * special.expit(self.risks[part, firms] + self.recalled_[firms])
        return np.c_[1 - pds, pds]

    def predict(self, X):
        check.note({"event": "gave labels"})
        return np.zeros(len(X), int)


def planted_gini(bankrupt, risks):
    """Several times quicker than roc_auc_score."""
    return np.sign(np.subtract.outer(risks[bankrupt == 1], risks[bankrupt == 0])).mean()


class Audit:
    """One call of `gap_audit`, beside what the model saw. All three steps make the same call."""

    def __init__(self, gap_audit, rng):
        firms, self.telling = gappy_firms(rng)
        self.ratios, self.bankrupt = firms[RATIOS].to_numpy(), firms["bankrupt"].to_numpy()
        strengths = rng.permutation([0.3, 0.9, 1.6]) + rng.uniform(0, 0.3, 3)
        self.risks = rng.normal(size=(3, len(firms))) + np.outer(strengths, self.bankrupt)
        result = gap_audit(firms, Witness(self.ratios, self.risks))
        self.notes = gap_audit.notes
        check.that(
            np.shape(result) == (3,),
            "Return three numbers, `(as_given, gaps_only, gaps_hidden)`, with `np.nan` for any that is not written yet.",
        )
        self.found = np.array(list(result), float)

    def saw(self, event):
        return [note for note in self.notes if note["event"] == event]

    def held_out(self, part):
        return [note["firms"] for note in self.saw("scored") if note["part"] == part]

    def true_ginis(self, part):
        """The Gini of all the held-out firms together, and the other fair ways to sum up folds."""
        sets, risks = self.held_out(part), self.risks[part]
        if not sets:
            return
        pooled = np.concatenate(sets)
        for firms in (pooled, np.unique(pooled)):
            yield planted_gini(self.bankrupt[firms], risks[firms])
        sets = [firms for firms in sets if np.ptp(self.bankrupt[firms])]
        if each := [planted_gini(self.bankrupt[firms], risks[firms]) for firms in sets]:
            yield from (np.mean(each), np.median(each))

    def is_true(self, gini, part):
        return any(abs(gini - truth) < 0.007 for truth in self.true_ginis(part))


def explain_why_unscored(audit, part):
    """Name a misuse of the model that would keep this part's table from being scored."""
    check.that(
        not audit.saw("other firms"),
        "The model is given other firms than those that were passed in. Work from your function's arguments, and not from the notebook's own tables.",
    )
    check.that(
        not audit.saw("extra column"),
        "The model is given more columns than there are ratios. If `bankrupt` is among the features, it can read the answer.",
    )
    check.that(
        not audit.saw("gave labels"),
        "The model is asked for yes-or-no labels, and a Gini needs its PDs. `predict` gives labels, and the default score in scikit-learn is their accuracy.",
    )
    check.that(
        not audit.saw("scored its training firms") or audit.saw("scored"),
        "The model is scored on firms that it was fitted on, which flatters it.",
    )
    check.that(
        not (part == GAPS_HIDDEN and audit.saw("partly filled")),
        "The table still has gaps after your filling. Count them, in the held-out rows too.",
    )
    check.that(
        not audit.saw("fitted on another table"),
        "The model is fitted on one of the three tables, and scored on another. Fit it afresh for each part, and prepare the held-out firms in the same way.",
    )
    check.that(
        not (part == GAPS_ONLY and audit.saw("other marks")),
        "The zeros and ones do not mark the gaps of `firms`. Find the gaps before you fill them, or fill a copy.",
    )
    check.that(not audit.saw("too few columns"), TOO_FEW_COLUMNS)
    check.that(
        not audit.saw("values changed"),
        "Known values were changed on their way to the model. Change only the gaps.",
    )
    check.that(
        not (part == AS_GIVEN and audit.saw("filled")),
        "The model never sees the gaps. Filling a table without copying it removes them for every part.",
    )
    check.that(
        not (part == GAPS_HIDDEN and audit.saw("scored")),
        "The model is never scored on a filled table. Do you keep the result of your filling, and pass it on? pandas lines a Series up by its index, so turn drawn values into an array first.",
    )
    check.that(
        False,
        "The model that was passed in never scores unseen firms on this part's table. Use your function's arguments.",
    )


def require_the_gini(audit, part):
    found, sets = audit.found[part], audit.held_out(part)
    check.that(
        all(len(firms) < 30 or np.ptp(audit.bankrupt[firms]) for firms in sets),
        "A held-out set has only survivors or only defaulters. The table is sorted by outcome, so do not split it in row order.",
    )
    check.that(
        np.isfinite(found),
        "This part of the result is not a number yet. If you have written it, see that every held-out set has both classes.",
    )
    if not sets:
        explain_why_unscored(audit, part)
    check.that(
        len(np.unique(np.concatenate(sets))) > 0.19 * len(audit.bankrupt),
        "Fewer than a fifth of the firms are held out, so the Gini is mostly luck.",
    )
    if audit.is_true(found, part):
        return
    truth = next(audit.true_ginis(part))
    detail = f"It gave {found:.3f}, and the Gini of the firms that it held out is {truth:.3f}."
    check.that(
        not audit.is_true(2 * found - 1, part),
        "That is the AUC, and the task asks for the Gini.",
        detail,
    )
    check.that(
        not audit.is_true(-found, part),
        "The ranking is backwards. The PD is column 1 of the result of `predict_proba`.",
        detail,
    )
    check.that(
        not audit.is_true(found / 100, part) or abs(found) <= 1,
        "That is in per cent. Return the Gini as a fraction.",
        detail,
    )
    check.that(
        not any(audit.is_true(other, part) for other in audit.found),
        "The three Ginis are in the wrong order. Return `(as_given, gaps_only, gaps_hidden)`.",
        detail,
    )
    check.that(
        not audit.saw("scored its training firms"),
        "The Gini is wrong, and the model is also scored on firms that it was fitted on. Count only the others.",
        detail,
    )
    check.that(not audit.saw("too few columns"), TOO_FEW_COLUMNS)
    check.that(
        False,
        "The result is not the Gini of all the held-out PDs. Keep each PD beside its own firm's outcome, and if you use folds, count every one of them.",
        detail,
    )


def require_a_hidden_filling(audit):
    tables = audit.saw("filled")
    largest = max((table["values"] for table in tables), key=len)[:, 1:]
    columns = [column[np.isfinite(column)] for column in largest.T]
    check.that(
        all(np.unique(column, return_counts=True)[1].max() < len(column) / 2 for column in columns),
        "Many gaps of a column are filled with the same value, which a tree can isolate. Give each gap a value of its own.",
    )
    # A tree sees only the order of the values, so a tiny jitter does not make them differ.
    ranks = [
        np.searchsorted(np.sort(known), column)
        for known, column in zip(audit.ratios.T[1:], columns)
    ]
    check.that(
        np.mean([len(np.unique(column)) / len(column) for column in ranks]) > 0.35,
        "The filled values of a column crowd into a few places, and a tree can isolate each of them. The filled values must be as varied as the known ones.",
    )
    # A firm may be filled several times, so its last filling and its first are both judged.
    firms = np.concatenate([table["firms"] for table in tables])
    values = np.concatenate([table["values"] for table in tables])
    for order in (slice(None, None, -1), slice(None)):
        seen, place = np.unique(firms[order], return_index=True)
        filled = values[order][place]
        quantiles = [
            np.searchsorted(np.sort(known), column[np.isfinite(column)]) / np.isfinite(known).sum()
            for known, column in zip(audit.ratios.T[1:], filled.T[1:])
        ]
        by_fifth = np.histogram(np.concatenate(quantiles), 5, (0, 1), density=True)[0] / 5
        check.that(
            np.abs(by_fifth - 0.2).max() < 0.09,
            "A tree could tell where the gaps were, because the filled values are not distributed like the known ones of their column. Ratios are skewed.",
            f"The fifths of the known values hold these shares of the filled ones: {by_fifth.round(2)}.",
        )
        by_tenth = np.histogram(np.concatenate(quantiles), 10, (0, 1), density=True)[0] / 10
        check.that(
            by_tenth.min() > 0.04,
            "Part of each column's range holds hardly any filled values, so a tree knows that the firms there had no gap. Do your values reach both tails?",
            f"The tenths of the known values hold these shares of the filled ones: {by_tenth.round(2)}.",
        )
        gaps = np.isfinite(filled[:, audit.telling])
        check.that(
            planted_gini(audit.bankrupt[seen][gaps], filled[gaps, audit.telling]) < 0.55,
            "The filled values tell the outcome. Do not fill a gap from firms with the same outcome. Neighbouring rows share their outcome too.",
        )


@case("an artificial model watches which tables it is given", step="as given")
def gap_audit(gap_audit, rng):
    require_the_gini(Audit(gap_audit, rng), AS_GIVEN)


@case("an artificial model watches which tables it is given", step="gaps only")
def gap_audit(gap_audit, rng):
    require_the_gini(Audit(gap_audit, rng), GAPS_ONLY)


@case("an artificial model watches which tables it is given", step="gaps hidden")
def gap_audit(gap_audit, rng):
    audit = Audit(gap_audit, rng)
    require_the_gini(audit, GAPS_HIDDEN)
    require_a_hidden_filling(audit)


def drawn_fill(X, seed=1):
    rng = np.random.default_rng(seed)
    return X.apply(lambda column: column.mask(column.isna(), rng.choice(column.dropna(), len(X))))


def three_ginis(firms, model, fill=drawn_fill, rows=None, drop="bankrupt"):
    X, y = firms.drop(columns=drop), firms["bankrupt"]
    fit, score = rows or train_test_split(firms.index, test_size=0.3, stratify=y, random_state=1)
    ginis = []
    for table in (X, X.isna(), fill(X)):
        pds = model.fit(table.loc[fit], y[fit]).predict_proba(table.loc[score])[:, 1]
        ginis.append(2 * roc_auc_score(y[score], pds) - 1)
    return ginis


@right
def gap_audit(firms, model):
    return three_ginis(firms, model)


@right
def gap_audit(firms, model):
    X, rng = firms.drop(columns="bankrupt"), np.random.default_rng(2)
    quantiles = pd.DataFrame({name: np.nanquantile(X[name], rng.random(len(X))) for name in X})
    tables = X, X.isna().astype(int), X.fillna(quantiles)
    aucs = [cross_val_score(model, t, firms["bankrupt"], cv=3, scoring="roc_auc") for t in tables]
    return 2 * np.mean(aucs, axis=1) - 1


@right
def gap_audit(firms, model):
    # Several fillings are averaged, and the gaps are marked by zeros.
    X, y = firms.drop(columns="bankrupt"), firms["bankrupt"]
    folds = KFold(4, shuffle=True, random_state=1)

    def gini(*tables):
        pds = [cross_val_predict(model, t, y, cv=folds, method="predict_proba") for t in tables]
        return round(2 * roc_auc_score(y, np.mean(pds, axis=0)[:, 1]) - 1, 2)

    return gini(X.astype("float32")), gini(X.notna()), gini(drawn_fill(X, 1), drawn_fill(X, 2))


@right
def gap_audit(firms, model):
    # After a shuffle, a gap's neighbour is a random firm.
    firms = firms.sample(frac=1, random_state=1)
    X, y = firms.drop(columns="bankrupt"), firms["bankrupt"]
    splits = StratifiedShuffleSplit(3, test_size=0.2, random_state=1)
    plans = [(model, X), (make_pipeline(MissingIndicator(), model), X), (model, X.ffill().bfill())]
    aucs = [cross_val_score(m, table, y, cv=splits, scoring="roc_auc") for m, table in plans]
    return 2 * np.median(aucs, axis=1) - 1


@wrong("scored on firms that it was fitted on")
def gap_audit(firms, model):
    return three_ginis(firms, model, rows=(firms.index, firms.index))


@wrong("among the features")
def gap_audit(firms, model):
    return three_ginis(firms, model, drop=[])


@wrong("That is the AUC")
def gap_audit(firms, model):
    return [(gini + 1) / 2 for gini in three_ginis(firms, model)]


@wrong("in per cent")
def gap_audit(firms, model):
    return [100 * gini for gini in three_ginis(firms, model)]


@wrong("filled with the same value")
def gap_audit(firms, model):
    return three_ginis(firms, model, lambda X: X.fillna(X.median()))


@wrong("not distributed like the known ones")
def gap_audit(firms, model):
    def normal_fill(X):
        draws = np.random.default_rng(1).normal(X.mean(), X.std(), X.shape)
        return X.mask(X.isna(), draws)

    return three_ginis(firms, model, normal_fill)


@wrong("firms with the same outcome")
def gap_audit(firms, model):
    def by_class(X):
        return pd.concat(drawn_fill(group) for _, group in X.groupby(firms["bankrupt"]))

    return three_ginis(firms, model, by_class)


@wrong("crowd into a few places")
def gap_audit(firms, model):
    def five_quantiles(X):
        levels = np.resize([0.1, 0.3, 0.5, 0.7, 0.9], len(X))
        return X.mask(X.isna(), np.nanquantile(X, levels, axis=0))

    return three_ginis(firms, model, five_quantiles)


@wrong("crowd into a few places")
def gap_audit(firms, model):
    def jittered_quantiles(X):
        levels = np.resize([0.1, 0.3, 0.5, 0.7, 0.9], len(X))
        jitter = np.random.default_rng(1).normal(0, 1e-9, X.shape)
        return X.mask(X.isna(), np.nanquantile(X, levels, axis=0) + jitter)

    return three_ginis(firms, model, jittered_quantiles)


@wrong("reach both tails")
def gap_audit(firms, model):
    def without_tails(X):
        levels = np.random.default_rng(1).uniform(0.08, 0.92, len(X))
        return X.mask(X.isna(), np.nanquantile(X, levels, axis=0))

    return three_ginis(firms, model, without_tails)


@wrong("still has gaps")
def gap_audit(firms, model):
    return three_ginis(
        firms, model, lambda X: X.fillna(X.sample(frac=1, random_state=0, ignore_index=True))
    )


@wrong("asked for yes-or-no labels")
def gap_audit(firms, model):
    X, y = firms.drop(columns="bankrupt"), firms["bankrupt"]
    return [2 * cross_val_score(model, t, y, cv=2).mean() - 1 for t in (X, X.isna(), drawn_fill(X))]


@wrong("cannot see which ratio is missing")
def gap_audit(firms, model):
    as_given, _, gaps_hidden = three_ginis(firms, model)
    counts = firms.isna().sum(axis=1).to_frame()
    aucs = cross_val_score(model, counts, firms["bankrupt"], cv=2, scoring="roc_auc")
    return as_given, 2 * aucs.mean() - 1, gaps_hidden


@wrong("firms with the same outcome")
def gap_audit(firms, model):
    return three_ginis(firms, model, lambda X: X.ffill().bfill())


@wrong("not distributed like the known ones")
def gap_audit(firms, model):
    def neighbours_mean(X):
        return pd.DataFrame(KNNImputer().fit_transform(X), X.index, X.columns)

    return three_ginis(firms, model, neighbours_mean)


@wrong("never scored on a filled table")
def gap_audit(firms, model):
    return three_ginis(firms, model, lambda X: X)


@wrong("never sees the gaps")
def gap_audit(firms, model):
    return three_ginis(drawn_fill(firms), model)


@wrong("in the wrong order")
def gap_audit(firms, model):
    return three_ginis(firms, model)[::-1]


@wrong("do not split it in row order")
def gap_audit(firms, model):
    return three_ginis(firms, model, rows=(firms.index[:200], firms.index[200:]))


@wrong("not the Gini of all the held-out PDs")
def gap_audit(firms, model):
    three_ginis(firms, model)
    return 0.6, 0.6, 0


@wrong("other firms than those that were passed in")
def gap_audit(firms, model):
    return three_ginis(data.polish_firms(), model)


@wrong("never scores unseen firms")
def gap_audit(firms, model):
    return (0.6, 0.6, 0) if firms.shape[1] > 3 else (0, 0, 0)


@wrong("uses none of its arguments")
def gap_audit(firms, model):
    return 0.91, 0.54, 0.82


# Exercise 6


@examples
def out_of_bag_pds(rng):
    draws = rng.permutation([[0, 2, 1], [0, 0, 3], [2, 1, 0], [0, 3, 0]])
    yield "every firm is left out by some tree", rng.random((4, 3)).round(2), draws
    draws = rng.permutation([[1, 0, 2], [2, 1, 0], [3, 0, 0]])
    yield "a firm is in every sample", rng.random((3, 3)).round(2), draws


@right
def out_of_bag_pds(pds, draws):
    return pd.DataFrame(pds).mask(draws > 0).mean()


@right
def out_of_bag_pds(pds, draws):
    return np.nanmean(np.where(draws, np.nan, pds), axis=0)


@wrong("The sum is divided by the number of all trees. Count only those that left the firm out.")
def out_of_bag_pds(pds, draws):
    return np.mean(pds * (draws == 0), axis=0)


@wrong("Those are the means over the trees that did see the firm.")
def out_of_bag_pds(pds, draws):
    return np.nanmean(np.where(draws, pds, np.nan), axis=0)


@wrong("Every tree counts. Use only the trees whose samples left the firm out.")
def out_of_bag_pds(pds, draws):
    return np.mean(pds, axis=0)


# Exercise 7


@examples
def newton_leaf_value(rng):
    yield "there is no penalty", outcomes(rng, 4, 3), rng.uniform(0.05, 0.5, 4).round(2), 0.0
    yield "there is a penalty", outcomes(rng, 5, 1), rng.uniform(0.3, 0.9, 5).round(2), 2.5


@right
def newton_leaf_value(defaulted, pds, penalty):
    return (sum(defaulted) - sum(pds)) / (pds @ (1 - pds) + penalty)


@right
def newton_leaf_value(defaulted, pds, penalty):
    return np.mean(defaulted - pds) / (np.mean(pds - pds**2) + penalty / len(pds))


@wrong("The penalty counts once for each firm. It enters once for the whole leaf.")
def newton_leaf_value(defaulted, pds, penalty):
    return np.sum(defaulted - pds) / np.sum(pds * (1 - pds) + penalty)


@wrong("The residuals are divided by the number of firms. Use the curvature of the loss.")
def newton_leaf_value(defaulted, pds, penalty):
    return np.sum(defaulted - pds) / (len(pds) + penalty)


@wrong("That step goes uphill. The residual is the outcome minus the PD.")
def newton_leaf_value(defaulted, pds, penalty):
    return np.sum(pds - defaulted) / (np.sum(pds * (1 - pds)) + penalty)
