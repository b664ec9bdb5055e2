"""Lesson 12: examples, planted cases and model-written answers."""

import numpy as np
import pandas as pd
from scipy import special
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, clone
from sklearn.linear_model import LinearRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.tree import DecisionTreeClassifier

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "draw_early_stopping: best = stop = 0 → best = stop = -1": "The first pass of the loop sets both to 0.",
    "gap_audit: StratifiedKFold(5, shuffle=True, random_state=0) → StratifiedKFold(6, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
    "gap_audit: StratifiedKFold(5, shuffle=True, random_state=0) → StratifiedKFold(4, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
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


# Exercise 3


@examples
def draw_early_stopping(rng):
    def losses(*shape):
        return (np.array(shape) / 20 + rng.uniform(0, 0.02, len(shape))).round(3)

    training = losses(11, 9, 7, 6, 5, 4, 3, 2, 1, 0)
    valley = losses(12, 9, 5, 6, 7, 8, 10, 11, 13, 14)
    yield "the validation loss falls and then rises", training, valley, 2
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
        ("there are several groups", {"size": ["sales"], "profit": ["ebit"], "cash": ["cash"]}),
        ("groups share a column", {"both": ["cash", "ebit"], "profit": ["ebit"]}),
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


# Exercise 5: planted tables, in which we know where the information is.

PARTS = ("as_given", "gaps_only", "gaps_hidden")


class RowMemoriser(Planted):
    """Perfect on the rows that it was fitted on, and ignorant of all others."""

    def keys(self, X):
        return (np.nan_to_num(np.asarray(X, float)) * np.sqrt(np.arange(X.shape[1]) + 2.1)).sum(1)

    def fit(self, X, y):
        self.defaulters_ = self.keys(X)[np.ravel(y) == 1].round(8)
        return super().fit(X, y)

    def risk(self, X):
        return 1.0 * np.isin(self.keys(X).round(8), self.defaulters_)


class GapCounter(Planted):
    def risk(self, X):
        return 1.0 * np.isnan(X).sum(axis=1)


class SmallTree(Planted):
    def fit(self, X, y):
        self.tree_ = DecisionTreeClassifier(max_depth=3, min_samples_leaf=20, random_state=0)
        self.tree_.fit(np.asarray(X, float), y)
        return super().fit(X, y)

    def risk(self, X):
        return self.tree_.predict_proba(X)[:, 1]


def gappy_firms(rng, firms=2400, ratios=2, strength=0.0, gaps=(0.5, 0.5)):
    """Only the first ratio may matter. `gaps` is its missing share, of survivors and defaulters."""
    bankrupt = (np.arange(firms) >= 0.6 * firms).astype(int)
    values = rng.lognormal(size=(firms, ratios))
    values[:, 0] *= np.exp(strength * bankrupt)
    missing = np.full((firms, ratios), 0.5 if ratios > 2 else 0.02)
    missing[:, 0] = np.take(gaps, bankrupt)
    values[rng.random(values.shape) < missing] = np.nan
    names = [f"Attr{n + 1}" for n in range(ratios)]
    return pd.DataFrame(values, columns=names).assign(bankrupt=bankrupt)


def one_part(audit, part, firms, model):
    result = audit(firms, model)
    check.that(
        np.shape(result) == (3,),
        "Return three numbers, `(as_given, gaps_only, gaps_hidden)`, with `np.nan` for any that is not written yet.",
    )
    gini = list(result)[PARTS.index(part)]
    check.that(
        gini is not None and np.isfinite(gini),
        "This part of the result is not a number yet. If you have written it, see that every held-out set has both classes.",
    )
    return gini, f"It gave {part} = {gini:.2f}."


def expect_no_skill(audit, part, rng):
    class Watched(RowMemoriser):
        def predict(self, X):
            check.note("labels")
            return super().predict(X)

        def predict_proba(self, X):
            check.note("PDs")
            return super().predict_proba(X)

    gini, found = one_part(audit, part, gappy_firms(rng, 800, 24), Watched())
    check.that(
        set(audit.notes) != {"labels"},
        "The model is asked only for yes-or-no labels, and a Gini needs its PDs. `predict` gives labels, and the default score in scikit-learn is their accuracy.",
        found,
    )
    check.that(
        abs(gini - 0.5) > 0.03,
        "A model with no skill gets ½. That is its AUC, and the task asks for the Gini.",
        found,
    )
    check.that(
        gini < 0.2,
        "A model that only memorises looks good, so it is scored on firms that it was fitted on.",
        found,
    )
    check.that(gini > -0.2, "A model with no skill should get a Gini near 0.", found)


def expect_the_gaps_to_tell(audit, part, model, rng):
    firms = gappy_firms(rng, gaps=(0.1, rng.uniform(0.75, 0.85)))
    gini, found = one_part(audit, part, firms, model)
    check.that(gini > -0.4, "The ranking is backwards. The PD is column 1 of the result.", found)
    check.that(
        gini > 0.5,
        "The gaps should give a Gini near 0.7 here. Do they reach the model? Filling a table without copying it removes the gaps for every part.",
        found,
    )
    check.that(gini < 0.9, "The gaps cannot give so high a Gini. Is `bankrupt` a feature?", found)


@case("the model only memorises", step="as given")
def gap_audit(gap_audit, rng):
    expect_no_skill(gap_audit, "as_given", rng)


@case("the model ranks firms by their number of gaps", step="as given")
def gap_audit(gap_audit, rng):
    expect_the_gaps_to_tell(gap_audit, "as_given", GapCounter(), rng)


@case("the values tell the risk, and the gaps fall at random", step="as given")
def gap_audit(gap_audit, rng):
    firms = gappy_firms(rng, strength=1.3, gaps=(0.05, 0.05))
    gini, found = one_part(gap_audit, "as_given", firms, SmallTree())
    check.that(
        gini < 0.95, "The column `bankrupt` is among the features, so the model reads it.", found
    )
    check.that(0.35 < gini < 0.85, "A small tree should reach a Gini near 0.6 here.", found)


@case("the model only memorises", step="gaps only")
def gap_audit(gap_audit, rng):
    expect_no_skill(gap_audit, "gaps_only", rng)


@case("only the gaps tell the risk", step="gaps only")
def gap_audit(gap_audit, rng):
    expect_the_gaps_to_tell(gap_audit, "gaps_only", SmallTree(), rng)


@case("the values tell the risk, and the gaps fall at random", step="gaps only")
def gap_audit(gap_audit, rng):
    gini, found = one_part(gap_audit, "gaps_only", gappy_firms(rng, strength=3), SmallTree())
    check.that(
        gini < 0.25,
        "These gaps say nothing, so the model still sees the values. Give it only the zeros and ones.",
        found,
    )


@case("every firm has one gap, and it matters which ratio is missing", step="gaps only")
def gap_audit(gap_audit, rng):
    firms = gappy_firms(rng, 800, gaps=(0.1, 0.8))
    firms["Attr2"] = np.where(firms["Attr1"].isna(), rng.lognormal(size=len(firms)), np.nan)
    gini, found = one_part(gap_audit, "gaps_only", firms, SmallTree())
    check.that(
        gini > 0.35,
        "The model cannot see which ratio is missing. Give it a column of zeros and ones for each ratio.",
        found,
    )


@case("the model only memorises", step="gaps hidden")
def gap_audit(gap_audit, rng):
    expect_no_skill(gap_audit, "gaps_hidden", rng)


@case("the model ranks firms by their number of gaps", step="gaps hidden")
def gap_audit(gap_audit, rng):
    gini, found = one_part(gap_audit, "gaps_hidden", gappy_firms(rng, gaps=(0, 0.9)), GapCounter())
    check.that(
        abs(gini) < 0.1,
        "The table still has gaps when the model scores it. Count them after your filling, in the held-out rows too.",
        found,
    )


@case("only the gaps tell the risk", step="gaps hidden")
def gap_audit(gap_audit, rng):
    class Watched(SmallTree):
        def fit(self, X, y):
            first = np.asarray(X, float)[:, 0]
            counts = np.unique(first[np.isfinite(first)], return_counts=True)[1]
            check.note(len(counts) > 2 and counts.max() > 0.1 * len(X))
            return super().fit(X, y)

    firms = gappy_firms(rng, 4000, gaps=(0.03, 0.8))
    gini, found = one_part(gap_audit, "gaps_hidden", firms, Watched())
    check.that(gini < 0.995, "The Gini is perfect. Is `bankrupt` among the features?", found)
    check.that(
        gini < 0.2 or not any(gap_audit.notes),
        "Many gaps of a column are filled with the same value, which a tree can isolate. Give each gap a value of its own.",
        found,
    )
    check.that(
        gini < 0.2,
        "A tree can still tell where the gaps were, so the filled values are not distributed like the known ones. The Gini should be near 0 here.",
        found,
    )


@case("the values tell the risk, and half of them are missing at random", step="gaps hidden")
def gap_audit(gap_audit, rng):
    gini, found = one_part(gap_audit, "gaps_hidden", gappy_firms(rng, strength=3), SmallTree())
    check.that(
        gini < 0.78,
        "The Gini is too high for a table with so many gaps. Do not drop firms, or fill a gap from firms with the same outcome. Neighbouring rows share their outcome too.",
        found,
    )
    check.that(
        gini > 0.22,
        "The information in the known values is lost. Keep every column, change only the gaps, and score the model's PDs.",
        found,
    )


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


@wrong("scored on firms that it was fitted on")
def gap_audit(firms, model):
    return three_ginis(firms, model, rows=(firms.index, firms.index))


@wrong("among the features")
def gap_audit(firms, model):
    return three_ginis(firms, model, drop=[])


@wrong("That is its AUC")
def gap_audit(firms, model):
    return [(gini + 1) / 2 for gini in three_ginis(firms, model)]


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


@wrong("still has gaps")
def gap_audit(firms, model):
    return three_ginis(
        firms, model, lambda X: X.fillna(X.sample(frac=1, random_state=0, ignore_index=True))
    )


@wrong("only for yes-or-no labels")
def gap_audit(firms, model):
    X, y = firms.drop(columns="bankrupt"), firms["bankrupt"]
    return [2 * cross_val_score(model, t, y, cv=2).mean() - 1 for t in (X, X.isna(), drawn_fill(X))]


@wrong("cannot see which ratio is missing")
def gap_audit(firms, model):
    as_given, _, gaps_hidden = three_ginis(firms, model)
    counts = firms.isna().sum(axis=1).to_frame()
    aucs = cross_val_score(model, counts, firms["bankrupt"], cv=2, scoring="roc_auc")
    return as_given, 2 * aucs.mean() - 1, gaps_hidden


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
