"""Lesson 3: examples, planted cases and model-written answers."""

import random

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, clone
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_predict, cross_val_score
from sklearn.pipeline import make_pipeline

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "choose_refit_test: cross_val_score(m, X, y, cv=folds).mean → cross_val_score(m, X, y, cv=folds).sum": "Every candidate has the same number of folds, so the same one wins.",
    "forecast_istanbul: (25, []) → (26, [])": "How often to refit is the student's choice.",
    "forecast_istanbul: (25, []) → (24, [])": "How often to refit is the student's choice.",
}

# Exercise 1


def three_sets(result):
    check.that(len(result) == 3, "Return three arrays: `(training, validation, test)`.")
    sets = [np.array(list(part)) for part in result]
    check.that(
        all(part.dtype.kind in "iu" for part in sets if part.size),
        "The arrays must hold row positions, which are whole numbers, and not True and False.",
    )
    return [part.tolist() for part in sets]


@case("the three sets have different sizes", without=("train_test_split", "ShuffleSplit"))
def three_way_split(three_way_split, rng):
    n, n_validation, n_test = (int(size) for size in rng.integers(0, 3, 3) + [40, 11, 6])
    sets = three_sets(three_way_split(n, n_validation, n_test, 5))
    sizes, wanted = [len(part) for part in sets], [n - n_validation - n_test, n_validation, n_test]
    rows = [row for part in sets for row in part]
    found = f"three_way_split({n}, {n_validation}, {n_test}, 5) gave sets of sizes {sizes}."
    check.that(
        sizes == wanted or sorted(sizes) != sorted(wanted),
        "The sets are in the wrong order. Return `(training, validation, test)`.",
        found,
    )
    check.that(
        all(len(set(part)) == len(part) for part in sets),
        "A row appears twice in one set. Draw without replacement.",
    )
    check.that(
        sizes[1:] == wanted[1:],
        "The validation set or the test set has the wrong size. A cut is made at a position, which need not be a set's length.",
        f"{found} They should be {wanted}.",
    )
    check.that(
        len(set(rows)) == len(rows),
        "The sets overlap. Each row belongs to exactly one of them.",
        found,
    )
    check.that(len(rows) == n, "Some rows are in no set. Training takes all the rest.", found)
    check.that(sorted(rows) == list(range(n)), "The positions must run from 0 to n − 1.")


@case("it is called several times")
def three_way_split(three_way_split, rng):
    seed = int(rng.integers(1000))
    one, again, other = (three_sets(three_way_split(90, 30, 20, s)) for s in (seed, seed, seed + 1))
    check.that(
        all(max(part) - min(part) >= len(part) for part in one),
        "A set is one block of consecutive rows. Shuffle all the rows before you cut them.",
    )
    check.that(
        one == again,
        "The same seed gives different splits. Draw every random number from a generator made with `seed`.",
    )
    check.that(
        all(set(a) != set(b) for a, b in zip(one, other)),
        "Another seed gives the same split. Use the argument `seed`.",
    )


@right
def three_way_split(n, n_validation, n_test, seed):
    rows = list(range(n))
    random.Random(seed).shuffle(rows)
    return rows[: -n_validation - n_test], rows[-n_validation - n_test : -n_test], rows[-n_test:]


@right
def three_way_split(n, n_validation, n_test, seed):
    np.random.seed(seed)
    roles = np.repeat([0, 1, 2], [n - n_validation - n_test, n_validation, n_test])
    np.random.shuffle(roles)
    return [np.flatnonzero(roles == role) for role in range(3)]


@wrong("sets overlap")
def three_way_split(n, n_validation, n_test, seed):
    rng = np.random.default_rng(seed)
    return [
        rng.choice(n, size, replace=False)
        for size in (n - n_validation - n_test, n_validation, n_test)
    ]


@wrong("consecutive rows")
def three_way_split(n, n_validation, n_test, seed):
    return np.split(np.arange(n), [n - n_validation - n_test, n - n_test])


@wrong("same seed gives different")
def three_way_split(n, n_validation, n_test, seed):
    return np.split(np.random.default_rng().permutation(n), [n - n_validation - n_test, n - n_test])


@wrong("Another seed gives the same")
def three_way_split(n, n_validation, n_test, seed):
    return np.split(
        np.random.default_rng(0).permutation(n), [n - n_validation - n_test, n - n_test]
    )


@wrong("wrong order")
def three_way_split(n, n_validation, n_test, seed):
    return np.split(
        np.random.default_rng(seed).permutation(n), [n_validation, n_validation + n_test]
    )


@wrong("wrong size")
def three_way_split(n, n_validation, n_test, seed):
    return np.split(np.random.default_rng(seed).permutation(n), [n_test, n_validation])[::-1]


# Exercise 2


@examples(without=("KFold", "check_cv"))
def k_fold_splits(rng):
    k = int(rng.integers(3, 6))
    yield "k divides n", k * int(rng.integers(2, 4)), k
    yield "one row is left over", 3 * int(rng.integers(2, 5)) + 1, 3
    yield "several rows are left over", 4 * int(rng.integers(1, 4)) + int(rng.integers(2, 4)), 4
    yield "each fold has one row", k, k


def folds_from(n, ends):
    return [([*range(a), *range(b, n)], [*range(a, b)]) for a, b in zip([0, *ends], ends)]


def fold_ends(n, k):
    return [fold * (n // k) + min(fold, n % k) for fold in range(1, k + 1)]


@right
def k_fold_splits(n, k):
    return folds_from(n, fold_ends(n, k))


@right
def k_fold_splits(n, k):
    fold_of_row = np.sort(np.arange(n) % k)
    return [[np.where(fold_of_row != j)[0], np.where(fold_of_row == j)[0]] for j in range(k)]


@wrong("The rows that are left over are never validated. The first folds take one each.")
def k_fold_splits(n, k):
    return folds_from(n, [fold * (n // k) for fold in range(1, k + 1)])


@wrong("The last fold takes all the rows that are left over. The first folds should take one each.")
def k_fold_splits(n, k):
    return folds_from(n, [*(fold * (n // k) for fold in range(1, k)), n])


@wrong("The first fold takes all the rows that are left over. No fold may take more than one.")
def k_fold_splits(n, k):
    return folds_from(n, [fold * (n // k) + n % k for fold in range(1, k + 1)])


@wrong("Each pair is the wrong way round. The training rows come first.")
def k_fold_splits(n, k):
    return [pair[::-1] for pair in folds_from(n, fold_ends(n, k))]


@wrong("The rows are dealt out in turn. Each validation fold must be a block of consecutive rows.")
def k_fold_splits(n, k):
    return [(np.flatnonzero(np.arange(n) % k != j), np.arange(j, n, k)) for j in range(k)]


@wrong("Each training set also holds its own validation rows. Leave them out.")
def k_fold_splits(n, k):
    return [(np.arange(n), block) for _, block in folds_from(n, fold_ends(n, k))]


@wrong("Write this one yourself")
def k_fold_splits(n, k):
    return list(KFold(k).split(np.arange(n)))


@wrong("Each training set holds only the rows before its fold. The rows after it belong there too.")
def k_fold_splits(n, k):
    return [(np.arange(block[0]), block) for _, block in folds_from(n, fold_ends(n, k))]


@wrong("The rows that are left over go to the wrong folds. The first folds take one each.")
def k_fold_splits(n, k):
    return folds_from(n, [fold * n // k for fold in range(1, k + 1)])


@wrong("The folds have the right sizes, but they overlap. Each must start where the last one ends.")
def k_fold_splits(n, k):
    sizes = np.diff([0, *fold_ends(n, k)])
    blocks = [fold * size + np.arange(size) for fold, size in enumerate(sizes)]
    return [(np.setdiff1d(np.arange(n), block), block) for block in blocks]


@wrong("Each training set is a list of blocks. Join them into one array.")
def k_fold_splits(n, k):
    blocks = [block for _, block in folds_from(n, fold_ends(n, k))]
    return [(blocks[:fold] + blocks[fold + 1 :], blocks[fold]) for fold in range(k)]


# Exercise 3


class Slope(BaseEstimator):
    """A line through the origin, on one column. Its score is minus the mean squared error."""

    def __init__(self, column=0):
        self.column = column

    def fit(self, X, y):
        x = np.asarray(X)[:, self.column]
        self.slope_ = x @ np.asarray(y) / (x @ x + 0.01)
        return self

    def predict(self, X):
        return self.slope_ * np.asarray(X)[:, self.column]

    def score(self, X, y):
        return -np.mean((np.asarray(y) - self.predict(X)) ** 2)


def noise(rng, rows, features):
    return rng.normal(size=(rows, features)).round(1), rng.normal(size=rows).round(1)


@examples(without=("cross_val_score", "cross_validate"))
def score_each_fold(rng):
    X, y = noise(rng, 7, 2)
    yield "the folds are consecutive blocks", Slope(), X, y, list(KFold(3).split(X))
    shuffled = KFold(2, shuffle=True, random_state=int(rng.integers(100)))
    yield "the folds are shuffled", Slope(1), X, y, list(shuffled.split(X))
    forward = list(TimeSeriesSplit(2, gap=1).split(X))
    yield "the folds do not cover every row", Slope(), X, y, forward


@right
def score_each_fold(model, X, y, folds):
    return np.array([model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in folds])


@right
def score_each_fold(model, X, y, folds):
    X, y, scores = pd.DataFrame(X), pd.Series(y), np.zeros(len(folds))
    for number, (seen, unseen) in enumerate(folds):
        model.fit(X.iloc[seen], y.iloc[seen])
        scores[number] = model.score(X.iloc[unseen], y.iloc[unseen])
    return scores


@wrong("Those are training scores. Score each fit on its validation rows.")
def score_each_fold(model, X, y, folds):
    return [model.fit(X[a], y[a]).score(X[a], y[a]) for a, _ in folds]


@wrong("The model is fitted on all the rows, so it has seen the ones that it is scored on.")
def score_each_fold(model, X, y, folds):
    return [model.fit(X, y).score(X[b], y[b]) for _, b in folds]


@wrong("The two parts of each pair are swapped. The training rows come first.")
def score_each_fold(model, X, y, folds):
    return [model.fit(X[b], y[b]).score(X[a], y[a]) for a, b in folds]


@wrong("That is the mean over the folds. Return one score for each fold.")
def score_each_fold(model, X, y, folds):
    return np.mean([model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in folds])


@wrong("The model is fitted on every row outside the validation fold. Use the training rows given.")
def score_each_fold(model, X, y, folds):
    return [model.fit(np.delete(X, b, 0), np.delete(y, b)).score(X[b], y[b]) for _, b in folds]


@wrong("Each fit is scored on all the rows. Score it on its validation rows only.")
def score_each_fold(model, X, y, folds):
    return [model.fit(X[a], y[a]).score(X, y) for a, _ in folds]


@wrong(
    "Every score is 0. Give `model.score` the validation rows of `X` and of `y`: it makes the predictions and compares them itself."
)
def score_each_fold(model, X, y, folds):
    return [np.mean(model.fit(X[a], y[a]).predict(X[b]) == y[b]) for a, b in folds]


@wrong("Only the last fold has a score. Collect one in every round of the loop.")
def score_each_fold(model, X, y, folds):
    a, b = folds[-1]
    return [model.fit(X[a], y[a]).score(X[b], y[b])]


# Exercise 4


@examples
def draw_depth_curve(rng):
    # The smallest gap, the best mean, the luckiest fold, the worst mean and the best training
    # score each have a depth of their own.
    for clause, folds in [("there are more depths than folds", 3), ("the table is square", 5)]:
        training = np.c_[[0.6, 0.84, 0.88, 0.92, 0.96]] + rng.uniform(0, 0.03, (5, folds))
        validation = np.c_[[0.57, 0.73, 0.63, 0.5, 0.55]] + rng.uniform(0, 0.03, (5, folds))
        validation[2, 0] = 0.79
        yield clause, np.array([3, 6, 8, 12, 20]), training.round(2), validation.round(2)


def draw_parts(ax, depths, training, validation, chosen, summary=np.mean):
    ax.plot(depths, summary(training, axis=1), label="mean training score")
    ax.plot(depths, summary(validation, axis=1), label="mean validation score")
    ax.scatter(np.tile(depths, validation.shape[1]), validation.T.ravel(), label="folds")
    ax.axvline(chosen, label="chosen depth")
    ax.set(xlabel="max_depth", ylabel="score")
    ax.legend()


@right
def draw_depth_curve(ax, depths, training, validation):
    draw_parts(ax, depths, training, validation, depths[validation.sum(axis=1).argmax()])


@right
def draw_depth_curve(ax, depths, training, validation):
    ax.plot(depths, validation, "o", color="grey")[0].set_label("validation, one fold")
    ax.plot(depths, validation.mean(axis=1), "s-", label="cross-validated")
    ax.plot(depths, training.mean(axis=1), "o-", label="train")
    ax.vlines(depths[validation.mean(axis=1).argmax()], 0.5, 1, label="best")
    ax.set(xlabel="Depth", ylabel="AUC")
    ax.legend()


@wrong("The vertical line is at a position in `depths`. Put it at the depth that stands there.")
def draw_depth_curve(ax, depths, training, validation):
    draw_parts(ax, depths, training, validation, validation.mean(axis=1).argmax())


@wrong("The vertical line marks the best training score. Choose by the validation score.")
def draw_depth_curve(ax, depths, training, validation):
    draw_parts(ax, depths, training, validation, depths[training.mean(axis=1).argmax()])


@wrong("The vertical line marks the best single fold. Choose by the mean over the folds.")
def draw_depth_curve(ax, depths, training, validation):
    draw_parts(ax, depths, training, validation, depths[validation.max(axis=1).argmax()])


@wrong("The horizontal axis shows positions 0, 1, 2, … Plot the scores against `depths`.")
def draw_depth_curve(ax, depths, training, validation):
    draw_parts(ax, np.arange(len(depths)), training, validation, validation.mean(axis=1).argmax())


@wrong("The lines show the best fold at each depth. Draw the mean over the folds.")
def draw_depth_curve(ax, depths, training, validation):
    draw_parts(ax, depths, training, validation, depths[validation.mean(axis=1).argmax()], np.max)


@wrong(
    "The vertical line marks the smallest gap between the curves. Choose by the validation score alone."
)
def draw_depth_curve(ax, depths, training, validation):
    draw_parts(
        ax, depths, training, validation, depths[(training - validation).mean(axis=1).argmin()]
    )


@wrong("The vertical line marks the lowest validation score. Higher is better.")
def draw_depth_curve(ax, depths, training, validation):
    draw_parts(ax, depths, training, validation, depths[validation.mean(axis=1).argmin()])


@wrong(
    "The vertical line is at a position plus 1. The depths need not be 1, 2, 3, so look it up in `depths`."
)
def draw_depth_curve(ax, depths, training, validation):
    draw_parts(ax, depths, training, validation, validation.mean(axis=1).argmax() + 1)


@wrong(
    "The dots are paired with the wrong depths. `ravel` goes row by row, so each depth must be repeated before the next begins."
)
def draw_depth_curve(ax, depths, training, validation):
    means, mixed = validation.mean(axis=1), np.tile(depths, validation.shape[1])
    ax.plot(depths, training.mean(axis=1), label="training")
    ax.plot(depths, means, label="validation")
    ax.scatter(mixed, validation.ravel(), label="folds")
    ax.axvline(depths[means.argmax()], label="chosen")
    ax.set(xlabel="Depth", ylabel="Score")
    ax.legend()


@wrong("The vertical line is at the best score. Put it at the depth that has this score.")
def draw_depth_curve(ax, depths, training, validation):
    draw_parts(ax, depths, training, validation, validation.mean(axis=1).max())


# Exercise 5


@examples
def choose_refit_test(rng):
    candidates = {name: Slope(column) for column, name in enumerate("abcde")}
    for clause, strength in [
        ("one candidate is clearly the best", 4),
        ("no candidate has any skill", 0),
        ("no candidate has any skill", 0),
    ]:
        X, y = noise(rng, 14, 5)
        y += strength * X[:, rng.integers(5)]
        folds = list(TimeSeriesSplit(2).split(X[:9]))
        yield clause, candidates, X[:9], y[:9], folds, X[9:], y[9:]


def fold_scores(candidates, X, y, folds):
    """A column for each candidate, and a row for each fold."""
    return pd.DataFrame(
        {
            name: [model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in folds]
            for name, model in candidates.items()
        }
    )


def refitted_scores(candidates, X, y, X_new, y_new):
    return pd.Series({name: m.fit(X, y).score(X_new, y_new) for name, m in candidates.items()})


@right
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    name = fold_scores(candidates, X, y, folds).mean().idxmax()
    return name, refitted_scores(candidates, X, y, X_test, y_test)[name]


@right
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    *_, name = sorted(
        candidates, key=lambda c: cross_val_score(candidates[c], X, y, cv=folds).sum()
    )
    return [name, candidates[name].fit(X, y).score(X_test, y_test)]


@wrong("The test set still picks the winner from a shortlist, so its score is the best of several.")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    shortlist = fold_scores(candidates, X, y, folds).mean().nlargest(3).index
    results = refitted_scores(candidates, X, y, X_test, y_test)[shortlist]
    return results.idxmax(), results.max()


@wrong("The test set picks the winner, so its score is the best of many. Let the folds choose.")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    results = refitted_scores(candidates, X, y, X_test, y_test)
    return results.idxmax(), results.max()


@wrong("That is the validation score that won, so it includes the winner's luck. Use the test set.")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    validated = fold_scores(candidates, X, y, folds).mean()
    return validated.idxmax(), validated.max()


@wrong(
    "The name is right, but the score is the best on the shortlist. Give the chosen model's own."
)
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    shortlist = fold_scores(candidates, X, y, folds).mean().nlargest(3).index
    return shortlist[0], refitted_scores(candidates, X, y, X_test, y_test)[shortlist].max()


@wrong("That is the average over the shortlist. Choose one model first, and give its own score.")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    shortlist = fold_scores(candidates, X, y, folds).mean().nlargest(3).index
    results = refitted_scores(candidates, X, y, X_test, y_test)[shortlist]
    return results.idxmax(), results.mean()


@wrong("The chosen model is fitted on the test set. Refit it on `X` and `y`.")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    name = fold_scores(candidates, X, y, folds).mean().idxmax()
    return name, refitted_scores(candidates, X_test, y_test, X_test, y_test)[name]


@wrong("The candidate is chosen by its training score, which rewards overfitting. Use the folds.")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    name = refitted_scores(candidates, X, y, X, y).idxmax()
    return name, refitted_scores(candidates, X, y, X_test, y_test)[name]


@wrong("The shortlist is shorter, but the test set still picks the winner from it.")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    shortlist = fold_scores(candidates, X, y, folds).mean().nlargest(2).index
    results = refitted_scores(candidates, X, y, X_test, y_test)[shortlist]
    return results.idxmax(), results.max()


@wrong("The name is right, but the score is the shortlist's average. Give the chosen model's own.")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    shortlist = fold_scores(candidates, X, y, folds).mean().nlargest(3).index
    return shortlist[0], refitted_scores(candidates, X, y, X_test, y_test)[shortlist].mean()


@wrong("The name is right, but the score belongs to the last candidate. Refit the chosen one.")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    name = fold_scores(candidates, X, y, folds).mean().idxmax()
    return name, refitted_scores(candidates, X, y, X_test, y_test).iloc[-1]


@wrong("That is the candidate with the lowest validation score. Higher is better.")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    name = fold_scores(candidates, X, y, folds).mean().idxmin()
    return name, refitted_scores(candidates, X, y, X_test, y_test)[name]


@wrong("The chosen model is left as the last fold fitted it. Refit it on all of `X` and `y`.")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    name, (rows, _) = fold_scores(candidates, X, y, folds).mean().idxmax(), folds[-1]
    return name, refitted_scores(candidates, X[rows], y[rows], X_test, y_test)[name]


# Exercise 6: planted markets, whose pattern is known.


def planted_markets(rng, days, follows, delay=1):
    """Istanbul follows one column, `delay` days later. All else is noise."""
    dates = pd.date_range("2015-01-05", periods=2 * days, name="date")
    dates = dates[dates.dayofweek < 5][:days]
    table = pd.DataFrame(rng.normal(size=(days, 3)), dates, ["ISE_TL", "SP", "DAX"])
    table["ISE_TL"] = 0.4 * table["ISE_TL"] + np.roll(table[follows], delay)
    return table


def forecasts(forecast_istanbul, returns, first, C=1.0):
    """The probabilities, the AUC that is claimed for them, and what really happened."""
    result = forecast_istanbul(returns, LogisticRegression(C=C), first)
    check.that(
        isinstance(result, tuple | list) and len(result) == 2,
        "Return a pair: `(probabilities, auc)`.",
    )
    check.that(np.ndim(result[1]) == 0, "Return the probabilities first, and then one AUC.")
    chances, rose = np.array(result[0], float), returns["ISE_TL"].to_numpy()[first:] > 0
    check.that(
        chances.ndim == 1,
        "Give one probability for each day. Column 1 of `predict_proba` is the probability of a rise.",
    )
    check.that(
        len(chances) == len(rose),
        "There must be one forecast for each row from `first` to the end. Keep a last, shorter block, and remember that dropping a row moves every position.",
        f"It gave {len(chances)} forecasts for {len(rose)} days.",
    )
    check.that(np.all((chances >= 0) & (chances <= 1)), "Every forecast must lie between 0 and 1.")
    check.that(
        not np.isin(chances, [0, 1]).all(),
        "Those are labels of 0 and 1. Use `predict_proba` to get probabilities.",
    )
    return chances, result[1], rose


@case(
    "Istanbul moves with another market on the same day, and cannot be forecast",
    step="the forecasts",
)
def forecast_istanbul(forecast_istanbul, rng):
    chances, _, rose = forecasts(forecast_istanbul, planted_markets(rng, 243, "DAX", delay=0), 110)
    auc = roc_auc_score(rose, chances)
    check.that(
        auc < 0.75,
        "The forecasts know the day's own returns, which is look-ahead. Each day's features must come from the day before.",
        f"Their AUC is {auc:.2f}, and honest forecasts score about 0.5.",
    )


@case("Istanbul follows New York's return of the day before", step="the forecasts")
def forecast_istanbul(forecast_istanbul, rng):
    chances, _, rose = forecasts(forecast_istanbul, planted_markets(rng, 243, "SP"), 110)
    auc = roc_auc_score(rose, chances)
    found = f"Their AUC is {auc:.2f}, and the pattern allows about 0.95."
    for wrongly_aligned, sentence in [
        (
            1 - auc,
            "Those are probabilities of a fall. Column 1 of `predict_proba` belongs to a rise.",
        ),
        (
            roc_auc_score(rose[1:], chances[:-1]),
            "Each forecast is about the following day. The first must be about row `first` itself.",
        ),
        (
            roc_auc_score(rose[:-1], chances[1:]),
            "Each forecast is about the day before. In fitting and in forecasting alike, a day's outcome goes with the previous day's features, and the first forecast is about row `first` itself.",
        ),
    ]:
        check.that(wrongly_aligned < 0.8, sentence, found)
    check.that(
        auc > 0.8,
        "The forecasts miss the pattern. Pair each day's target with all the columns of the day before, in training and in forecasting.",
        found,
    )


@case("Istanbul reverses its own return of the day before", step="the forecasts")
def forecast_istanbul(forecast_istanbul, rng):
    returns = planted_markets(rng, 203, "SP")
    returns["ISE_TL"] = np.resize([1, -1], 203) * rng.uniform(0.5, 2, 203)
    chances, _, rose = forecasts(forecast_istanbul, returns, 110)
    check.that(
        roc_auc_score(rose, chances) > 0.8,
        "The forecasts miss Istanbul's own past. Yesterday's `ISE_TL` is a feature too.",
    )


@case("it is given another model, or the columns in another order", step="the forecasts")
def forecast_istanbul(forecast_istanbul, rng):
    returns = planted_markets(rng, 143, "SP")
    one, other = (forecasts(forecast_istanbul, returns, 110, C)[0] for C in (1.0, 0.01))
    check.that(
        not np.allclose(one, other),
        "Another model gives the same forecasts. Fit the `model` that your function is given.",
    )
    reordered, _, _ = forecasts(forecast_istanbul, returns[["SP", "ISE_TL", "DAX"]], 110)
    check.that(
        np.allclose(one, reordered, atol=0.01),
        "The forecasts change with the order of the columns. Select `ISE_TL` by its name.",
    )


@case("the returns are changed from some day on", step="walking forward")
def forecast_istanbul(forecast_istanbul, rng):
    returns, first = planted_markets(rng, 173, "SP"), 110
    before, _, _ = forecasts(forecast_istanbul, returns, first)
    for day in (first + 37, first):
        changed = returns.copy()
        changed.iloc[day:] *= -3
        after, _, _ = forecasts(forecast_istanbul, changed, first)
        moved = np.flatnonzero(~np.isclose(before, after, atol=1e-7)) + first
        found = f"Rows {day} and later were changed."
        check.that(
            not any(moved < day),
            "A forecast moves when later days change, so the future leaks into it. Fit, scale and tune on earlier days only.",
            found,
        )
        check.that(
            day not in moved,
            "A forecast moves when its own day's returns change. That day must be neither in its features nor in its training set.",
            found,
        )


@case("the returns of one day are changed", step="walking forward")
def forecast_istanbul(forecast_istanbul, rng):
    returns, first = planted_markets(rng, 173, "SP"), 110
    changed = returns.copy()
    changed.iloc[first] *= -3
    before, after = (forecasts(forecast_istanbul, t, first)[0] for t in (returns, changed))
    # The next day's forecast moves even without a new fit, because its features have changed.
    check.that(
        not np.allclose(before[2:55], after[2:55], rtol=0, atol=1e-9),
        "After 50 days, the model has still not learned from the first of them. Fit it again at least that often, with the newest days included.",
    )


@case("the pattern changes after the first forecast", step="walking forward")
def forecast_istanbul(forecast_istanbul, rng):
    returns = planted_markets(rng, 360, "DAX")
    returns.iloc[:110] = planted_markets(rng, 110, "SP")
    chances, _, rose = forecasts(forecast_istanbul, returns, 110)
    auc = roc_auc_score(rose[-120:], chances[-120:])
    check.that(
        auc > 0.75,
        "The late forecasts miss the new pattern. Every new fit should include the newest days.",
        f"Their AUC on the last 120 days is {auc:.2f}.",
    )


@case("Istanbul can be forecast, and is unchanged on some days", step="the score")
def forecast_istanbul(forecast_istanbul, rng):
    returns = planted_markets(rng, 203, "SP")
    returns.iloc[::9, 0] = 0.0
    chances, claimed, rose = forecasts(forecast_istanbul, returns, 110)
    auc = roc_auc_score(rose, chances)
    found = f"It gave {claimed:.4f}, and its own forecasts score {auc:.4f}."
    is_right = abs(claimed - auc) < 0.001
    for mistaken, sentence in [
        (
            roc_auc_score(returns["ISE_TL"].iloc[110:] >= 0, chances),
            "A day with a return of zero counts as a rise. A rise is a return above zero.",
        ),
        (
            roc_auc_score(rose, chances > 0.5),
            "That is the AUC of yes-or-no labels. Use the probabilities.",
        ),
        (
            roc_auc_score(returns["ISE_TL"].iloc[109:-1] > 0, chances),
            "The forecasts are scored against the day before. The target must not be shifted.",
        ),
        (np.mean(rose == (chances > 0.5)), "That is the accuracy. Return the AUC."),
    ]:
        check.that(is_right or abs(claimed - mistaken) > 1e-6, sentence, found)
    check.that(
        is_right,
        "That is not the AUC of your forecasts. Compare all of them at once with what happened on their own days, from row `first` on.",
        found,
    )
    check.that(auc > 0.7, "The forecasts miss the pattern. Get the forecasts right first.", found)


def walked(returns, model, first, step=50, lag=1, window=10_000, peek=0):
    X, y = returns.shift(lag).fillna(0), (returns["ISE_TL"] > 0).astype(int)
    blocks = []
    for start in range(first, len(X), step):
        past = slice(max(1, start - window), start + peek)
        fitted = clone(model).fit(X.iloc[past], y.iloc[past])
        blocks.append(fitted.predict_proba(X.iloc[start : start + step])[:, 1])
    chances = pd.Series(np.concatenate(blocks), returns.index[first:])
    return chances, roc_auc_score(y.iloc[first:], chances)


@right
def forecast_istanbul(returns, model, first):
    return walked(returns, model, first, step=50, window=100)


@right
def forecast_istanbul(returns, model, first):
    X, y = returns.to_numpy()[:-1], returns["ISE_TL"].to_numpy()[1:] > 0
    chances, days = np.full(len(y), np.nan), len(returns) - first
    for past, block in TimeSeriesSplit(-(-days // 30), test_size=30).split(X):
        chances[block] = model.fit(X[past], y[past]).predict_proba(X[block])[:, 1]
    return chances[-days:], roc_auc_score(y[-days:], chances[-days:])


@wrong("look-ahead")
def forecast_istanbul(returns, model, first):
    return walked(returns, model, first, lag=0)


@wrong("miss the pattern")
def forecast_istanbul(returns, model, first):
    return walked(returns, model, first, lag=-1)


@wrong("at least that often")
def forecast_istanbul(returns, model, first):
    return walked(returns, model, first, step=len(returns))


@wrong("its own day's returns")
def forecast_istanbul(returns, model, first):
    return walked(returns, model, first, peek=1)


@wrong("the future leaks")
def forecast_istanbul(returns, model, first):
    X, y = returns.shift(1).fillna(0), returns["ISE_TL"] > 0
    chances = cross_val_predict(model, X, y, cv=KFold(5), method="predict_proba")[first:, 1]
    return chances, roc_auc_score(y[first:], chances)


@wrong("the future leaks")
def forecast_istanbul(returns, model, first):
    return walked(returns / returns.std(), model, first)


@wrong("That is the accuracy")
def forecast_istanbul(returns, model, first):
    chances, _ = walked(returns, model, first)
    return chances, np.mean((chances > 0.5) == (returns["ISE_TL"].iloc[first:] > 0))


@wrong("not the AUC of your forecasts")
def forecast_istanbul(returns, model, first):
    return np.full(len(returns) - first, 0.55), 0.64


@wrong("at least that often")
def forecast_istanbul(returns, model, first):
    return walked(returns, model, first, step=60)


@wrong("Another model gives the same")
def forecast_istanbul(returns, model, first):
    return walked(returns, LogisticRegression(), first)


@wrong("own past")
def forecast_istanbul(returns, model, first):
    abroad = make_column_transformer(("drop", ["ISE_TL"]), remainder="passthrough")
    return walked(returns, make_pipeline(abroad, model), first)


@wrong("by its name")
def forecast_istanbul(returns, model, first):
    return walked(returns.set_axis(["ISE_TL", "second", "third"], axis=1), model, first)


# Exercise 7


@case("neither class divides evenly into the folds", without=("StratifiedKFold",))
def stratified_fold_numbers(stratified_fold_numbers, rng):
    for ones, zeros, k in [(4, 7, 3), (7, 31, 5), (44, 157, 7), (61, 92, 10)]:
        y = rng.permutation(np.repeat([1, 0], [ones, zeros]))
        folds = np.array(stratified_fold_numbers(y, k))
        check.that(folds.shape == y.shape, "Return one fold number for each row.")
        check.that(set(folds) == set(range(k)), "The fold numbers must run from 0 to k − 1.")
        for rows, sentence in [
            (y == 1, "The ones are not spread evenly. Deal out each class in turn."),
            (y == 0, "The zeros are not spread evenly. Deal out each class in turn."),
            (
                y >= 0,
                "Each class is even, but the folds' sizes are not. The same folds get the extra rows of both classes.",
            ),
        ]:
            counts = np.bincount(folds[rows].astype(int), minlength=k)
            check.that(np.ptp(counts) <= 1, sentence, f"The folds hold {counts.tolist()}.")


@right
def stratified_fold_numbers(y, k):
    return (pd.Series(y).rank(method="first").astype(int) % k).tolist()


@right
def stratified_fold_numbers(y, k):
    return np.where(y == 1, (y.cumsum() - 1) % k, -(1 - y).cumsum() % k)


@wrong("not spread evenly")
def stratified_fold_numbers(y, k):
    return np.arange(len(y)) % k


@wrong("extra rows of both classes")
def stratified_fold_numbers(y, k):
    return pd.Series(y).groupby(y).cumcount() % k


@wrong("from 0 to k − 1")
def stratified_fold_numbers(y, k):
    return pd.Series(y).rank(method="first") % k + 1


@wrong("not spread evenly")
def stratified_fold_numbers(y, k):
    return np.argsort(y) % k


# Exercise 8


@examples
def split_at_date(rng):
    today = np.datetime64("2020-03-01") + rng.integers(100)
    for clause, granted, resolved in [
        ("no loan is still open", [-90, -70, 5, 20, -30], [-40, -3, 50, 60, -9]),
        ("a loan is still open", [-90, -20, 5, 8, -60], [-40, 30, 50, 70, 4]),
        ("a loan is granted or resolved today", [-90, -20, 0, 7, -50], [-40, 0, 50, 30, -1]),
    ]:
        order = rng.permutation(5)
        yield clause, today + np.array(granted)[order], today + np.array(resolved)[order], today


@right
def split_at_date(granted, resolved, today):
    rows = range(len(granted))
    return [[i for i in rows if today > resolved[i]], [i for i in rows if today <= granted[i]]]


@right
def split_at_date(granted, resolved, today):
    rows = np.arange(len(granted))
    return rows[~(resolved >= today)], rows[~(granted < today)]


@wrong("Training includes loans that are still open, whose outcome is not yet known.")
def split_at_date(granted, resolved, today):
    return np.flatnonzero(granted < today), np.flatnonzero(granted >= today)


@wrong("The test set includes loans that were granted before the model existed.")
def split_at_date(granted, resolved, today):
    return np.flatnonzero(resolved < today), np.flatnonzero(resolved >= today)


@wrong("A loan that is resolved today is not yet known in the morning.")
def split_at_date(granted, resolved, today):
    return np.flatnonzero(resolved <= today), np.flatnonzero(granted >= today)


@wrong("Those are arrays of True and False. Return the row positions.")
def split_at_date(granted, resolved, today):
    return resolved < today, granted >= today


# Exercise 9


@examples(without=("TimeSeriesSplit",))
def walk_forward_splits(rng):
    first, size = int(rng.integers(3, 7)), int(rng.integers(2, 4))
    yield "the blocks fit exactly, with no gap", first + 2 * size, first, size, 0
    yield "rows are left over", first + 2 * size + 1, first, size, 0
    yield "there is a gap", first + 3 * size, first, size, 2


@right
def walk_forward_splits(n, first, size, gap):
    return [([*range(s - gap)], [*range(s, min(s + size, n))]) for s in range(first, n, size)]


@right
def walk_forward_splits(n, first, size, gap):
    blocks = np.split(np.arange(n), range(first, n, size))[1:]
    return [[np.arange(block[0] - gap), block] for block in blocks]


@wrong("The rows that are left over are lost. They form one last, shorter block.")
def walk_forward_splits(n, first, size, gap):
    return [(np.arange(s - gap), np.arange(s, s + size)) for s in range(first, n - size + 1, size)]


@wrong("The last block runs past the last row.")
def walk_forward_splits(n, first, size, gap):
    return [(np.arange(s - gap), np.arange(s, s + size)) for s in range(first, n, size)]


@wrong("There is no gap. Leave out the last rows before each block.")
def walk_forward_splits(n, first, size, gap):
    return [(np.arange(s), np.arange(n)[s : s + size]) for s in range(first, n, size)]


@wrong("The training set never grows. Each one holds the rows before its own block.")
def walk_forward_splits(n, first, size, gap):
    return [(np.arange(first - gap), np.arange(n)[s : s + size]) for s in range(first, n, size)]


@wrong("With no gap, the training sets are empty. The slice `[:-0]` keeps nothing.")
def walk_forward_splits(n, first, size, gap):
    return [(np.arange(s)[:-gap], np.arange(n)[s : s + size]) for s in range(first, n, size)]
