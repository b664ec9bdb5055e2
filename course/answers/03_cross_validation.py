"""Lesson 3: examples, planted cases and model-written answers."""

import random

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold, TimeSeriesSplit, cross_val_score

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "forecast_istanbul: TimeSeriesSplit(3) → TimeSeriesSplit(4)": "The number of folds is the student's choice.",
    "forecast_istanbul: TimeSeriesSplit(3) → TimeSeriesSplit(2)": "The number of folds is the student's choice.",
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


@wrong(
    "The model is fitted on all the rows, and the scores are averaged. Fit it on each fold's training rows, and return one score for each fold."
)
def score_each_fold(model, X, y, folds):
    return np.mean([model.fit(X, y).score(X[b], y[b]) for _, b in folds])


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
def draw_validation_curve(rng):
    # The smallest gap, the best mean, the luckiest fold, the worst mean and the best training
    # score each have a k of their own.
    for clause, folds in [("there are more values of k than folds", 3), ("the table is square", 5)]:
        training = np.c_[[0.6, 0.84, 0.88, 0.92, 0.96]] + rng.uniform(0, 0.03, (5, folds))
        validation = np.c_[[0.57, 0.73, 0.63, 0.5, 0.55]] + rng.uniform(0, 0.03, (5, folds))
        validation[2, 0] = 0.79
        order = rng.permutation(5)
        ks = np.array([7, 15, 25, 41, 61]) + 2 * rng.integers(10)
        yield clause, ks, training[order].round(2), validation[order].round(2)


def draw_parts(ax, ks, training, validation, chosen, summary=np.mean):
    ax.plot(ks, summary(training, axis=1), label="mean training score")
    ax.plot(ks, summary(validation, axis=1), label="mean validation score")
    ax.scatter(np.tile(ks, validation.shape[1]), validation.T.ravel(), label="folds")
    ax.axvline(chosen, label="chosen k")
    ax.set(xlabel="k", ylabel="score")
    ax.legend()


@right
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, ks, training, validation, ks[validation.sum(axis=1).argmax()])


@right
def draw_validation_curve(ax, ks, training, validation):
    ax.plot(ks, validation, "o", color="grey")[0].set_label("validation, one fold")
    ax.plot(ks, validation.mean(axis=1), "s-", label="cross-validated")
    ax.plot(ks, training.mean(axis=1), "o-", label="train")
    ax.vlines(ks[validation.mean(axis=1).argmax()], 0.5, 1, label="best")
    ax.set(xlabel="k", ylabel="Accuracy")
    ax.legend()


@wrong("The vertical line is at a position in `ks`. Put it at the k that stands there.")
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, ks, training, validation, validation.mean(axis=1).argmax())


@wrong("The vertical line marks the best training score. Choose by the validation score.")
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, ks, training, validation, ks[training.mean(axis=1).argmax()])


@wrong("The vertical line marks the best single fold. Choose by the mean over the folds.")
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, ks, training, validation, ks[validation.max(axis=1).argmax()])


@wrong("The horizontal axis shows positions 0, 1, 2, … Plot the scores against `ks`.")
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, np.arange(len(ks)), training, validation, validation.mean(axis=1).argmax())


@wrong("The lines show the best fold at each k. Draw the mean over the folds.")
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, ks, training, validation, ks[validation.mean(axis=1).argmax()], np.max)


@wrong(
    "The vertical line marks the smallest gap between the curves. Choose by the validation score alone."
)
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, ks, training, validation, ks[(training - validation).mean(axis=1).argmin()])


@wrong("The vertical line marks the lowest validation score. Higher is better.")
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, ks, training, validation, ks[validation.mean(axis=1).argmin()])


@wrong(
    "The vertical line is at a position plus 1. The values of k need not be 1, 2, 3, so look it up in `ks`."
)
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, ks, training, validation, validation.mean(axis=1).argmax() + 1)


@wrong(
    "The dots are paired with the wrong values of k. `ravel` goes row by row, so each k must be repeated before the next begins."
)
def draw_validation_curve(ax, ks, training, validation):
    means, mixed = validation.mean(axis=1), np.tile(ks, validation.shape[1])
    ax.plot(ks, training.mean(axis=1), label="training")
    ax.plot(ks, means, label="validation")
    ax.scatter(mixed, validation.ravel(), label="folds")
    ax.axvline(ks[means.argmax()], label="chosen")
    ax.set(xlabel="k", ylabel="Score")
    ax.legend()


@wrong("The vertical line is at the best score. Put it at the k that has this score.")
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, ks, training, validation, validation.mean(axis=1).max())


@wrong("The scores are drawn in per cent. Draw them as they are given.")
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, ks, 100 * training, 100 * validation, ks[validation.mean(axis=1).argmax()])


@wrong("The figure shows one minus each score. Draw the scores as they are given.")
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, ks, 1 - training, 1 - validation, ks[validation.mean(axis=1).argmax()])


@wrong("The dots and the chosen k come from the training scores. Take both from `validation`.")
def draw_validation_curve(ax, ks, training, validation):
    draw_parts(ax, ks, validation, training, ks[training.mean(axis=1).argmax()])


@wrong("The axes are swapped. Put k along the horizontal axis, and the scores up the vertical one.")
def draw_validation_curve(ax, ks, training, validation):
    means = validation.mean(axis=1)
    ax.plot(training.mean(axis=1), ks, label="training")
    ax.plot(means, ks, label="validation")
    ax.scatter(validation.ravel(), np.repeat(ks, validation.shape[1]), label="folds")
    ax.axhline(ks[means.argmax()], label="chosen")
    ax.set(xlabel="Score", ylabel="k")
    ax.legend()


@wrong("The dots show only the mean for each k. Draw one dot for every fold's validation score.")
def draw_validation_curve(ax, ks, training, validation):
    means = validation.mean(axis=1, keepdims=True)
    draw_parts(ax, ks, training, means, ks[means.argmax()])


# Exercise 5


class Nearest(BaseEstimator):
    """Copies the nearest training row, so that its training score is perfect."""

    def fit(self, X, y):
        self.X_, self.y_ = np.asarray(X), np.asarray(y)
        return self

    def predict(self, X):
        distances = np.abs(np.asarray(X)[:, None] - self.X_).sum(axis=2)
        return self.y_[distances.argmin(axis=1)]

    def score(self, X, y):
        return -np.mean((np.asarray(y) - self.predict(X)) ** 2)


@examples
def choose_and_test(rng):
    models = [Slope(0), Slope(1), Nearest(), Slope(2)]
    [naming] = rng.spawn(1)
    shuffled = KFold(2, shuffle=True, random_state=int(rng.integers(100)))
    forward = TimeSeriesSplit(2, max_train_size=2)
    for clause, test, strength, splitter in [
        ("the test rows come first, and follow another pattern", np.arange(8), 2, shuffled),
        ("the test rows are scattered", rng.permutation(16)[:7], 0, shuffled),
        ("the test rows come last, and the folds differ", np.arange(9, 16), 0, forward),
    ]:
        X, y = rng.normal(size=(16, 3)).round(2), rng.normal(size=16).round(2)
        usual, in_the_test = X[:, rng.permutation(3)[:2]].T
        y += strength * np.where(np.isin(np.arange(16), test), 3 * in_the_test, usual)
        candidates = dict(zip(naming.permutation(list("abcd")).tolist(), models))
        yield clause, candidates, X, y, test, splitter


def other_rows(y, test):
    return np.delete(np.arange(len(y)), test)


def fold_scores(candidates, X, y, rows, splitter):
    """A column for each candidate, and a row for each fold of `rows`."""
    folds = [(rows[a], rows[b]) for a, b in splitter.split(rows)]
    return pd.DataFrame({name: scores_on(m, X, y, folds) for name, m in candidates.items()})


def scores_on(model, X, y, folds):
    return [model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in folds]


def refitted_scores(candidates, X, y, fitted_rows, scored_rows):
    folds = [(fitted_rows, scored_rows)]
    return pd.Series({name: scores_on(m, X, y, folds)[0] for name, m in candidates.items()})


def validated(candidates, X, y, test, splitter):
    return fold_scores(candidates, X, y, other_rows(y, test), splitter).mean()


def tested(candidates, X, y, test):
    return refitted_scores(candidates, X, y, other_rows(y, test), test)


@right
def choose_and_test(candidates, X, y, test, splitter):
    name = validated(candidates, X, y, test, splitter).idxmax()
    return name, tested(candidates, X, y, test)[name]


@right
def choose_and_test(candidates, X, y, test, splitter):
    kept = ~np.isin(np.arange(len(y)), test)
    *_, name = sorted(
        candidates,
        key=lambda c: cross_val_score(candidates[c], X[kept], y[kept], cv=splitter).sum(),
    )
    return [name, candidates[name].fit(X[kept], y[kept]).score(X[test], y[test])]


@wrong(
    "Test rows still take part in the choice. Which rows of `X` are scored in each fold? Compare them with `test`."
)
def choose_and_test(candidates, X, y, test, splitter):
    name = fold_scores(candidates, X, y, np.arange(len(y) - len(test)), splitter).mean().idxmax()
    return name, tested(candidates, X, y, test)[name]


@wrong("The folds are cut from all the rows, so the test rows help to choose the model.")
def choose_and_test(candidates, X, y, test, splitter):
    name = fold_scores(candidates, X, y, np.arange(len(y)), splitter).mean().idxmax()
    return name, tested(candidates, X, y, test)[name]


@wrong("The test rows pick the winner, so its score is the best of many. Let the folds choose.")
def choose_and_test(candidates, X, y, test, splitter):
    results = tested(candidates, X, y, test)
    return results.idxmax(), results.max()


@wrong("That is the validation score that won, so it includes the winner's luck. Use the test set.")
def choose_and_test(candidates, X, y, test, splitter):
    means = validated(candidates, X, y, test, splitter)
    return means.idxmax(), means.max()


@wrong("The name is right, but the score is the best test score of all. Give the chosen model's.")
def choose_and_test(candidates, X, y, test, splitter):
    name = validated(candidates, X, y, test, splitter).idxmax()
    return name, tested(candidates, X, y, test).max()


@wrong("The chosen model is refitted on all the rows, so it has seen those that it is tested on.")
def choose_and_test(candidates, X, y, test, splitter):
    name = validated(candidates, X, y, test, splitter).idxmax()
    return name, refitted_scores(candidates, X, y, np.arange(len(y)), test)[name]


@wrong("The chosen model is fitted on the test rows. Refit it on the others.")
def choose_and_test(candidates, X, y, test, splitter):
    name = validated(candidates, X, y, test, splitter).idxmax()
    return name, refitted_scores(candidates, X, y, test, test)[name]


@wrong("The candidate is chosen by its training score, which rewards overfitting. Use the folds.")
def choose_and_test(candidates, X, y, test, splitter):
    others = other_rows(y, test)
    name = refitted_scores(candidates, X, y, others, others).idxmax()
    return name, tested(candidates, X, y, test)[name]


@wrong("The name is right, but the score belongs to the last candidate. Refit the chosen one.")
def choose_and_test(candidates, X, y, test, splitter):
    name = validated(candidates, X, y, test, splitter).idxmax()
    return name, tested(candidates, X, y, test).iloc[-1]


@wrong("That is the candidate with the lowest validation score. Higher is better.")
def choose_and_test(candidates, X, y, test, splitter):
    name = validated(candidates, X, y, test, splitter).idxmin()
    return name, tested(candidates, X, y, test)[name]


@wrong("The candidate is chosen by its best single fold. Choose by the mean over the folds.")
def choose_and_test(candidates, X, y, test, splitter):
    name = fold_scores(candidates, X, y, other_rows(y, test), splitter).max().idxmax()
    return name, tested(candidates, X, y, test)[name]


@wrong("The chosen model is fitted on one fold's training rows only. Refit it on all the others.")
def choose_and_test(candidates, X, y, test, splitter):
    name, others = validated(candidates, X, y, test, splitter).idxmax(), other_rows(y, test)
    *_, (training, _) = splitter.split(others)
    return name, refitted_scores(candidates, X, y, others[training], test)[name]


# Exercise 6

UNKNOWN = -1


def habit(columns, days):
    """A fixed series of calls, +1 or −1, which differs from one set of columns to the next."""
    return np.random.default_rng(columns).choice([-1, 1], days)


class Watched(RegressorMixin, BaseEstimator):
    """Recognises each return by its size, and reports what it is fitted on and asked for.

    It guesses, with fresh luck for every fit. If it is `steady`, it follows its columns' habit on
    the days after its training days. The columns `hindsight` know all the other days.
    """

    def __init__(self, returns, target, steady=False, hindsight=None):
        self.returns = returns
        self.target = target
        self.steady = steady
        self.hindsight = hindsight

    def __sklearn_clone__(self):
        return Watched(self.returns, self.target, self.steady, self.hindsight)

    def locate(self, X):
        """The day of each row of X, and the columns that X holds."""
        X = np.asarray(X, float)
        if X.ndim != 2 or not X.size:
            raise ValueError("The model needs a table with at least one row and one column.")
        if np.isnan(X).any():
            check.note({"event": "missing value"})
        sizes = np.abs(self.returns).ravel()
        order = np.argsort(sizes)
        places = order[np.searchsorted(sizes[order], np.abs(X)).clip(max=len(sizes) - 1)]
        days, columns = np.divmod(places, self.returns.shape[1])
        known = (sizes[places] == np.abs(X)).all(axis=1) & (np.ptp(days, axis=1) == 0)
        return np.where(known, days[:, 0], UNKNOWN), np.unique(columns[known]).tolist()

    def training(self):
        """The columns that it was fitted on, the number of days, and the newest day."""
        return list(self.columns_), len(self.days_), int(self.days_.max())

    def fit(self, X, y):
        if len(X) != len(y):
            raise ValueError(f"X has {len(X)} rows, but y has {len(y)}.")
        feature_days, self.columns_ = self.locate(X)
        self.days_, target = self.locate(np.reshape(np.asarray(y), (-1, 1)))
        known = feature_days != UNKNOWN
        lags = np.sort((self.days_ - feature_days)[known])
        check.note(
            {
                "event": "fitted",
                # The first day has no features, so it may have been filled in.
                "has_returns": bool(known.any() and np.sum(~known) <= 2),
                "has_target": target == [self.target],
                "lags": np.unique(lags[1:]).tolist(),
                "training": self.training(),
            }
        )
        return self

    def predict(self, X):
        feature_days, columns = self.locate(X)
        days = np.minimum(feature_days + 1, len(self.returns) - 1)
        rng = np.random.default_rng([len(self.days_), abs(self.days_.sum()), *self.columns_])
        luck = rng.uniform(-1, 1, len(self.returns))[days]
        is_ahead, outcomes = days > self.days_.max(), self.returns[days, self.target]
        values = np.sign(luck)
        if self.steady:
            calls = habit(self.columns_, len(self.returns))[days]
            values = np.where(is_ahead, calls * np.abs(outcomes), values)
        if self.columns_ == self.hindsight:
            values = np.where(is_ahead, values, outcomes)
        values = values * (1 + luck / 100)
        check.note(
            {
                "event": "asked",
                "values": values,
                "days": feature_days + 1,
                "columns": columns,
                "training": self.training(),
            }
        )
        return values

    def score(self, X, y):
        y = np.ravel(y)
        return 1 - np.mean((y - self.predict(X)) ** 2) / y.var()


def planted_markets(rng, test_days):
    """A table of noise, and the row at which its test begins."""
    first = int(rng.integers(150, 180))
    dates = pd.date_range("2015-01-05", periods=first + test_days, name="date")
    names = rng.permutation(["ISE_TL", "SP", "DAX", "FTSE", "NIKKEI"]).tolist()
    return pd.DataFrame(rng.normal(size=(len(dates), 5)), dates, names), first


def planted_candidates(rng, count):
    lists = [["ISE_TL", "SP"], ["DAX", "FTSE"], ["NIKKEI"], ["SP", "DAX", "NIKKEI"]]
    return {" and ".join(lists[one]): lists[one] for one in rng.permutation(4)[:count]}


def positions(returns, columns):
    return sorted(returns.columns.get_loc(column) for column in columns)


def happened(notes, event):
    return [note for note in notes if note["event"] == event]


def newest_day_of(note):
    *_, newest_day = note["training"]
    return newest_day


def require_sound_fits(notes):
    fits = happened(notes, "fitted")
    check.that(fits, "The `model` that was passed in is never fitted. Use it, or a clone of it.")
    trainings = [fit["training"] for fit in fits]
    check.that(
        all(note["training"] in trainings for note in happened(notes, "asked")),
        "The model forecasts from training days that `fit` was never given. Refit it by calling `fit`, and leave its attributes alone.",
    )
    check.that(
        not happened(notes, "missing value"),
        "The model is given a missing value. After a shift, one day has no features, so leave it out.",
    )
    check.that(
        all(fit["has_returns"] for fit in fits),
        "The features are not one day's values from `returns`. Work from your function's argument, not from the notebook's tables, and do not rescale it.",
    )
    check.that(
        all(fit["has_target"] for fit in fits),
        "The target is not the `ISE_TL` column of `returns`. Select it by its name, and fit on the return itself, not on its direction.",
    )
    lags = {lag for fit in fits for lag in fit["lags"]}
    check.that(
        0 not in lags,
        "A fit pairs a day's target with the same day's returns, which is look-ahead. The features must come from the day before.",
    )
    check.that(
        min(lags, default=1) > 0,
        "A fit pairs a day's target with the returns of a later day. Which way does your shift move the rows, and which table does it move?",
    )
    check.that(
        lags <= {1},
        "A fit pairs a day's target with returns that are older than the day before. Are they shifted twice, or has only one of the two tables lost a row?",
    )


def read_result(result, candidates, test_days):
    check.that(
        isinstance(result, tuple | list) and len(result) == 2,
        "Return a pair: `(name, forecasts)`.",
    )
    name, forecasts = result
    check.that(
        isinstance(name, str) and name in candidates,
        "The first thing returned must be the chosen candidate's name, a key of `candidates`.",
    )
    check.that(
        all(np.size(one) == 1 for one in forecasts),
        "The forecasts are in blocks. Join them into one flat list or array.",
    )
    forecasts = np.ravel(np.array(forecasts, float))
    found = f"It gave {len(forecasts)} forecasts for {test_days} days."
    check.that(
        len(forecasts) != test_days - 1,
        "One test day has no forecast. If you drop the row that has no features, every later day moves up one position, including day `first`. Otherwise, look at where your loop starts and stops.",
        found,
    )
    check.that(
        len(forecasts) == test_days,
        "There must be one forecast for each row from `first` to the end. Is a last, shorter block kept?",
        found,
    )
    check.that(
        not np.isin(forecasts, [-1, 0, 1]).all(),
        "Those are directions or constants. Return the model's forecasts of the return itself.",
    )
    return name, forecasts


def require_a_walk_forward(notes, forecasts, first, columns):
    """Trace each forecast back to the fit and the features that it came from."""
    origins = {
        value: (note, day)
        for note in happened(notes, "asked")
        for value, day in zip(note["values"], note["days"])
    }
    check.that(
        all(value in origins for value in forecasts),
        "Some forecasts are not values that the model gave. Return what `predict` returns, without rounding or averaging it.",
    )
    for day, value in enumerate(forecasts, start=first):
        note, forecast_day = origins[value]
        fitted_columns, training_size, newest_day = note["training"]
        detail = f"The forecast for row {day} used the returns of row {forecast_day - 1}, and a fit on {training_size} days, up to row {newest_day}."
        for holds, sentence in [
            (
                note["columns"] == fitted_columns == columns,
                "The forecasts do not use exactly the columns of the candidate that is named. After a loop, are the features still those of its last candidate?",
            ),
            (
                forecast_day <= day,
                "A forecast is made from the returns of its own day or a later one, which is look-ahead. Give `predict` lagged rows too, beginning with the one for row `first`.",
            ),
            (
                forecast_day == day,
                "A forecast is made from returns that are older than the day before. The first forecast is for row `first`, from the returns of the row before it.",
            ),
            (
                newest_day != day,
                "A forecast comes from a fit that ends with that very day's outcome. Training must stop one row earlier.",
            ),
            (
                newest_day < day,
                "A forecast comes from a fit that includes later days, so the future leaks into it. Fit on earlier days only.",
            ),
            (
                newest_day >= day - 50,
                "A forecast comes from a fit whose newest day is more than 50 rows back. Refit at least that often, with the newest days included.",
            ),
            (training_size >= 100, "A forecast comes from a fit on fewer than 100 days."),
        ]:
            check.that(holds, sentence, detail)


def watch(forecast_istanbul, returns, candidates, first, **settings):
    """The name and the forecasts, once it is clear that they come from walking forward."""
    model = Watched(returns.to_numpy(), returns.columns.get_loc("ISE_TL"), **settings)
    result = forecast_istanbul(returns, model, candidates, first)
    notes = forecast_istanbul.notes
    require_sound_fits(notes)
    name, forecasts = read_result(result, candidates, len(returns) - first)
    require_a_walk_forward(notes, forecasts, first, positions(returns, candidates[name]))
    return name, forecasts


def reversed_test(returns, first):
    """Istanbul's test days change sign, so the luckiest guesses become the unluckiest."""
    changed = returns.copy()
    changed.loc[returns.index[first:], "ISE_TL"] *= -1
    return changed


@case("there is one candidate, and the model only guesses", step="walking forward")
def forecast_istanbul(forecast_istanbul, rng):
    returns, first = planted_markets(rng, int(rng.choice([103, 107, 109, 113])))
    candidates = planted_candidates(rng, 1)
    _, before = watch(forecast_istanbul, returns, candidates, first)
    _, after = watch(forecast_istanbul, reversed_test(returns, first), candidates, first)
    check.that(
        np.array_equal(before, after),
        "The model is fitted on other days when the test outcomes change. Do the test days choose a setting, such as the window or how often to refit? Fix it beforehand, along with any random seed.",
    )


def require_the_best(forecast_istanbul, returns, candidates, first, best, decoy):
    """Istanbul follows the habit of `best` before the test, and that of `decoy` during it.

    The first candidate is best in hindsight. The others' training scores say nothing about them.
    """
    columns = {name: positions(returns, listed) for name, listed in candidates.items()}
    early, late = (habit(columns[name], len(returns)) for name in (best, decoy))
    returns = returns.assign(ISE_TL=returns["ISE_TL"].abs() * np.r_[early[:first], late[first:]])
    hindsight = next(iter(columns.values()))
    name, _ = watch(forecast_istanbul, returns, candidates, first, steady=True, hindsight=hindsight)

    asked = happened(forecast_istanbul.notes, "asked")
    on_early_days = [note for note in asked if note["days"].min() < first]
    rivals = [note for note in asked if note["columns"] != columns[name]]
    detail = f'It chose "{name}". On the days before `first`, only "{best}" can forecast.'
    check.that(
        name != decoy or all(note["days"].max() < first for note in rivals),
        "The candidates are run on the test days, and the winner is the one that does best there. Choosing on the days that are then scored flatters the result. Choose on the days before `first`.",
        detail,
    )
    check.that(
        all(any(note["columns"] == one for note in on_early_days) for one in columns.values()),
        "Not every candidate is validated on the days before `first`. Score each of them there, with the `model` that is passed in.",
    )
    check.that(
        any(np.any(note["days"][note["days"] < first] > newest_day_of(note)) for note in asked),
        "Before `first`, no candidate is scored on a day that comes after its training days. Validate forward in time.",
    )
    check.that(
        name == best or all(note["days"].min() > newest_day_of(note) for note in on_early_days),
        "The wrong candidate wins, and candidates are scored on days that do not come after their training days. Training scores and ordinary folds both do that. Validate forward in time.",
        detail,
    )
    check.that(
        name == best,
        "The winner is not the candidate that validates best before `first`. Is a higher or a lower value of your score better? Is each forecast compared with its own day's return?",
        detail,
    )


@case("one candidate has skill before the test, and another during it", step="the choice")
def forecast_istanbul(forecast_istanbul, rng):
    returns, first = planted_markets(rng, 263)
    candidates = planted_candidates(rng, 4)
    one, other = rng.permutation(list(candidates)[1:])[:2].tolist()
    # Both calls get the same model, so the winner shows only in how its forecasts meet the outcomes.
    require_the_best(forecast_istanbul, returns, candidates, first, one, other)
    require_the_best(forecast_istanbul, returns, candidates, first, other, one)


@case("all the candidates guess, and the test outcomes are reversed", step="the choice")
def forecast_istanbul(forecast_istanbul, rng):
    returns, first = planted_markets(rng, 73)
    candidates = planted_candidates(rng, 3)
    before, _ = watch(forecast_istanbul, returns, candidates, first)
    after, _ = watch(forecast_istanbul, reversed_test(returns, first), candidates, first)
    check.that(
        before == after,
        "Another candidate wins when only the test outcomes change. Does a row from `first` on take part in the choice? If you validate at random, fix the seed.",
    )


def walked(returns, model, columns, first, step=50, lag=1, window=10_000, peek=0):
    X, y = returns[columns].shift(lag).fillna(0), returns["ISE_TL"]
    blocks = []
    for start in range(first, len(X), step):
        past = slice(max(0, start - window), start + peek)
        fitted = clone(model).fit(X.iloc[past], y.iloc[past])
        blocks.append(fitted.predict(X.iloc[start : start + step]))
    return pd.Series(np.concatenate(blocks), returns.index[first:])


def hit_rate(returns, forecasts):
    return np.mean((forecasts > 0) == (returns["ISE_TL"][forecasts.index] > 0))


def cross_validated(returns, model, candidates, splitter):
    X, y = returns.shift(1).iloc[1:], returns["ISE_TL"].iloc[1:]
    means = {
        name: cross_val_score(model, X[columns], y, cv=splitter).mean()
        for name, columns in candidates.items()
    }
    return pd.Series(means)


def chosen_and_walked(returns, model, candidates, first, **settings):
    name = cross_validated(returns[:first], model, candidates, TimeSeriesSplit(2)).idxmax()
    return name, walked(returns, model, candidates[name], first, **settings)


@right
def forecast_istanbul(returns, model, candidates, first):
    return chosen_and_walked(returns, model, candidates, first, window=100)


@right
def forecast_istanbul(returns, model, candidates, first):
    # One walk for each candidate, of which only the part before the test is used to choose.
    walks = {name: walked(returns, model, cols, 100, 40) for name, cols in candidates.items()}
    name = max(walks, key=lambda name: hit_rate(returns, walks[name][: first - 100]))
    return name, walks[name][first - 100 :]


@right
def forecast_istanbul(returns, model, candidates, first):
    y, errors = returns["ISE_TL"].to_numpy()[1:], {}
    for name, columns in candidates.items():
        X, held = returns[columns].to_numpy()[:-1], slice(first - 31, first - 1)
        misses = model.fit(X[: held.start], y[: held.start]).predict(X[held]) - y[held]
        errors[name] = np.abs(misses).mean()
    name = min(errors, key=errors.get)
    X = returns[candidates[name]].to_numpy()[:-1]
    return name, [model.fit(X[:t], y[:t]).predict(X[[t]]) for t in range(first - 1, len(y))]


@wrong("same day's returns")
def forecast_istanbul(returns, model, candidates, first):
    return chosen_and_walked(returns, model, candidates, first, lag=0)


@wrong("returns of a later day")
def forecast_istanbul(returns, model, candidates, first):
    return chosen_and_walked(returns, model, candidates, first, lag=-1)


@wrong("older than the day before")
def forecast_istanbul(returns, model, candidates, first):
    return chosen_and_walked(returns, model, candidates, first, lag=2)


@wrong("more than 50 rows back")
def forecast_istanbul(returns, model, candidates, first):
    return chosen_and_walked(returns, model, candidates, first, step=len(returns))


@wrong("training days that `fit` was never given")
def forecast_istanbul(returns, model, candidates, first):
    # One fit, after which the planted model is told that it is fresh.
    name = next(iter(candidates))
    X, y = returns[candidates[name]].shift(1), returns["ISE_TL"]
    model.fit(X[1:first], y[1:first])
    forecasts = []
    for day in range(first, len(y), 50):
        model.days_ = np.arange(day)
        forecasts.extend(model.predict(X[day : day + 50]))
    return name, forecasts


@wrong("that very day's outcome")
def forecast_istanbul(returns, model, candidates, first):
    return chosen_and_walked(returns, model, candidates, first, peek=1)


@wrong("the future leaks")
def forecast_istanbul(returns, model, candidates, first):
    return chosen_and_walked(returns, model, candidates, first, peek=len(returns))


@wrong("fewer than 100 days")
def forecast_istanbul(returns, model, candidates, first):
    return chosen_and_walked(returns, model, candidates, first, window=50)


@wrong("Is a last, shorter block kept?")
def forecast_istanbul(returns, model, candidates, first):
    left_over = (len(returns) - first) % 20
    return chosen_and_walked(returns.iloc[: len(returns) - left_over], model, candidates, first)


@wrong("moves up one position")
def forecast_istanbul(returns, model, candidates, first):
    return chosen_and_walked(returns.iloc[1:], model, candidates, first)


@wrong("never fitted")
def forecast_istanbul(returns, model, candidates, first):
    return chosen_and_walked(returns, LinearRegression(), candidates, first)


@wrong("not from the notebook's tables")
def forecast_istanbul(returns, model, candidates, first):
    return chosen_and_walked(data.istanbul_returns(), model, candidates, first)


@wrong("Those are directions")
def forecast_istanbul(returns, model, candidates, first):
    name, forecasts = chosen_and_walked(returns, model, candidates, first)
    return name, forecasts > 0


@wrong("exactly the columns")
def forecast_istanbul(returns, model, candidates, first):
    return next(iter(candidates)), walked(returns, model, returns.columns, first)


@wrong("Do the test days choose a setting")
def forecast_istanbul(returns, model, candidates, first):
    name = cross_validated(returns[:first], model, candidates, TimeSeriesSplit(2)).idxmax()
    walks = [walked(returns, model, candidates[name], first, step) for step in (20, 35, 50)]
    return name, max(walks, key=lambda forecasts: hit_rate(returns, forecasts))


@wrong("Choosing on the days that are then scored")
def forecast_istanbul(returns, model, candidates, first):
    walks = {name: walked(returns, model, cols, first) for name, cols in candidates.items()}
    name = max(walks, key=lambda name: hit_rate(returns, walks[name]))
    return name, walks[name]


@wrong("Choosing on the days that are then scored")
def forecast_istanbul(returns, model, candidates, first):
    name = cross_validated(returns, model, candidates, TimeSeriesSplit(3)).idxmax()
    return name, walked(returns, model, candidates[name], first)


@wrong("Validate forward in time")
def forecast_istanbul(returns, model, candidates, first):
    name = cross_validated(returns[:first], model, candidates, KFold(5)).idxmax()
    return name, walked(returns, model, candidates[name], first)


@wrong("Validate forward in time")
def forecast_istanbul(returns, model, candidates, first):
    # The lowest training score wins.
    rows = np.arange(first - 1)
    name = cross_validated(returns[:first], model, candidates, [(rows, rows)]).idxmin()
    return name, walked(returns, model, candidates[name], first)


@wrong("Not every candidate is validated")
def forecast_istanbul(returns, model, candidates, first):
    name = next(iter(candidates))
    return name, walked(returns, model, candidates[name], first)


@wrong("not the candidate that validates best")
def forecast_istanbul(returns, model, candidates, first):
    cross_validated(returns[:first], model, candidates, TimeSeriesSplit(2))
    name = list(candidates)[len(candidates) // 2]
    return name, walked(returns, model, candidates[name], first)


@wrong("not the candidate that validates best")
def forecast_istanbul(returns, model, candidates, first):
    # It looks for the winner among the planted model's settings.
    cross_validated(returns[:first], model, candidates, TimeSeriesSplit(2))
    settings = [value for value in vars(model).values() if isinstance(value, list)]
    name = max(candidates, key=lambda name: positions(returns, candidates[name]) in settings)
    return name, walked(returns, model, candidates[name], first)


@wrong("higher or a lower value")
def forecast_istanbul(returns, model, candidates, first):
    name = cross_validated(returns[:first], model, candidates, TimeSeriesSplit(2)).idxmin()
    return name, walked(returns, model, candidates[name], first)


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
