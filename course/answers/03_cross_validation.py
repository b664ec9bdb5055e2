"""Model-written answers for lesson 3."""

import random

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.model_selection import KFold, StratifiedKFold, cross_val_score, train_test_split

from course.answers import right, wrong

EQUIVALENT = {
    "choose_refit_test: cross_val_score(candidates[name], X, y, cv=folds).mean"
    " → cross_val_score(candidates[name], X, y, cv=folds).sum": (
        "Every candidate has the same number of folds, so sums and means rank them alike."
    ),
}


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
    sizes = n - n_validation - n_test, n_validation, n_test
    return [rng.choice(n, size, replace=False) for size in sizes]


@wrong("still in file order")
def three_way_split(n, n_validation, n_test, seed):
    return np.split(np.arange(n), [n - n_validation - n_test, n - n_test])


@wrong("last two are swapped")
def three_way_split(n, n_validation, n_test, seed):
    rows = np.random.default_rng(seed).permutation(n)
    return np.split(rows, [n - n_validation - n_test, n - n_validation])


@wrong("come out of the training set")
def three_way_split(n, n_validation, n_test, seed):
    rows = np.random.default_rng(seed).permutation(n)
    return rows[:-n_test], rows[:n_validation], rows[-n_test:]


@wrong("two different splits")
def three_way_split(n, n_validation, n_test, seed):
    return np.split(np.random.permutation(n), [n - n_validation - n_test, n - n_test])


@wrong("Another seed")
def three_way_split(n, n_validation, n_test, seed):
    rows = np.random.default_rng(42).permutation(n)
    return np.split(rows, [n - n_validation - n_test, n - n_test])


@wrong("Write this one yourself")
def three_way_split(n, n_validation, n_test, seed):
    rest, test = train_test_split(np.arange(n), test_size=n_test, random_state=seed)
    return *train_test_split(rest, test_size=n_validation, random_state=seed), test


@right
def winners_curse(validation, test):
    falls = [max(before) - after[np.argmax(before)] for before, after in zip(validation, test)]
    return sum(falls) / len(falls)


@right
def winners_curse(validation, test):
    later = np.take_along_axis(test, validation.argmax(axis=1, keepdims=True), axis=1)
    return validation.max(axis=1).mean() - later.mean()


@wrong("new winner on the test scores")
def winners_curse(validation, test):
    return np.mean(validation.max(axis=1) - test.max(axis=1))


@wrong("over all the candidates")
def winners_curse(validation, test):
    return np.mean(validation - test)


@wrong("sign is reversed")
def winners_curse(validation, test):
    return np.mean(
        [after[before.argmax()] - max(before) for before, after in zip(validation, test)]
    )


@wrong("the first in a tie")
def winners_curse(validation, test):
    falls = [(a - b)[a == a.max()].mean() for a, b in zip(validation, test)]
    return np.mean(falls)


@wrong("read in every row")
def winners_curse(validation, test):
    return (validation - test)[:, validation.argmax(axis=1)].mean()


@right
def k_fold_splits(n, k):
    start = 0
    for fold in range(k):
        stop = start + n // k + (fold < n % k)
        yield [*range(start), *range(stop, n)], list(range(start, stop))
        start = stop


@right
def k_fold_splits(n, k):
    owner = np.sort(np.arange(n) % k)
    return [(np.flatnonzero(owner != fold), np.flatnonzero(owner == fold)) for fold in range(k)]


@wrong("never validated")
def k_fold_splits(n, k):
    blocks = np.arange(n - n % k).reshape(k, -1)
    return [(np.setdiff1d(np.arange(n), block), block) for block in blocks]


@wrong("taken all the leftover rows")
def k_fold_splits(n, k):
    owner = np.minimum(np.arange(n) // (n // k), k - 1)
    return [(np.flatnonzero(owner != fold), np.flatnonzero(owner == fold)) for fold in range(k)]


@wrong("left out of training")
def k_fold_splits(n, k):
    return [(np.arange(n), block) for block in np.array_split(np.arange(n), k)]


@wrong("are training rows too")
def k_fold_splits(n, k):
    return [(np.arange(block[0]), block) for block in np.array_split(np.arange(n), k)]


@wrong("Write this one yourself")
def k_fold_splits(n, k):
    return list(KFold(k).split(np.arange(n)))


@wrong("starves the last fold")
def k_fold_splits(n, k):
    owner = np.arange(n) // np.ceil(n / k)
    return [(np.flatnonzero(owner != fold), np.flatnonzero(owner == fold)) for fold in range(k)]


@right
def score_each_fold(model, X, y, folds):
    scores = []
    for training, validation in folds:
        fresh = clone(model)
        fresh.fit(X[training], y[training])
        scores.append(fresh.score(X[validation], y[validation]))
    return scores


@right
def score_each_fold(model, X, y, folds):
    scores = pd.Series(0.0, index=range(len(folds)))
    for number in range(len(folds)):
        model.fit(X[folds[number][0], :], y[folds[number][0]])
        scores[number] = model.score(X[folds[number][1], :], y[folds[number][1]])
    return scores


@wrong("training scores")
def score_each_fold(model, X, y, folds):
    return [model.fit(X[a], y[a]).score(X[a], y[a]) for a, b in folds]


@wrong("fitted on all the rows")
def score_each_fold(model, X, y, folds):
    model.fit(X, y)
    return [model.score(X[b], y[b]) for a, b in folds]


@wrong("only the best fold")
def score_each_fold(model, X, y, folds):
    return max(model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in folds)


@wrong("fit on its training rows")
def score_each_fold(model, X, y, folds):
    return [model.fit(np.delete(X, b, 0), np.delete(y, b)).score(X[b], y[b]) for a, b in folds]


@wrong("Write this one yourself")
def score_each_fold(model, X, y, folds):
    return cross_val_score(model, X, y, cv=folds)


@wrong("inside the loop")
def score_each_fold(model, X, y, folds):
    scores = []
    for a, b in folds:
        scores.append(model.fit(X[a], y[a]).score(X[b], y[b]))
        return scores


@right
def stratified_fold_numbers(y, k):
    numbers, dealt = [0] * len(y), 0
    for label in (1, 0):
        for row in np.random.permutation(np.flatnonzero(y == label)):
            numbers[row] = dealt % k
            dealt += 1
    return numbers


@right
def stratified_fold_numbers(y, k):
    return (pd.Series(y).rank(method="first") % k).astype(int)


@wrong("defaults are bunched")
def stratified_fold_numbers(y, k):
    return np.arange(len(y)) % k


@wrong("spare row of both classes")
def stratified_fold_numbers(y, k):
    return pd.Series(y).groupby(y).cumcount() % k


@wrong("from 0 to k − 1")
def stratified_fold_numbers(y, k):
    return np.argsort(np.argsort(y)) % k + 1


@wrong("Spread the payers")
def stratified_fold_numbers(y, k):
    return np.where(y == 1, np.cumsum(y) % k, 0)


@wrong("Write this one yourself")
def stratified_fold_numbers(y, k):
    numbers = np.zeros(len(y), int)
    for fold, (_, rows) in enumerate(StratifiedKFold(k).split(y, y)):
        numbers[rows] = fold
    return numbers


@wrong("defaults are bunched")
def stratified_fold_numbers(y, k):
    return (np.arange(len(y)) % k)[np.argsort(y, kind="stable")]


@right
def split_at_date(granted, resolved, today):
    training = [row for row, day in enumerate(resolved) if day < today]
    return training, [row for row, day in enumerate(granted) if not day < today]


@right
def split_at_date(granted, resolved, today):
    loans = pd.DataFrame({"granted": granted, "resolved": resolved})
    return loans.index[loans["resolved"] < today], loans.index[loans["granted"] >= today]


@wrong("still running")
def split_at_date(granted, resolved, today):
    return np.flatnonzero(granted < today), np.flatnonzero(granted >= today)


@wrong("before the model existed")
def split_at_date(granted, resolved, today):
    return np.flatnonzero(resolved < today), np.flatnonzero(resolved >= today)


@wrong("resolved later today")
def split_at_date(granted, resolved, today):
    return np.flatnonzero(resolved <= today), np.flatnonzero(granted >= today)


@wrong("first customer")
def split_at_date(granted, resolved, today):
    return np.flatnonzero(resolved < today), np.flatnonzero(granted > today)


@wrong("wrapped in a tuple")
def split_at_date(granted, resolved, today):
    return np.where(resolved < today), np.where(granted >= today)


@wrong("True/False masks")
def split_at_date(granted, resolved, today):
    return resolved < today, granted >= today


def returns_of(prices):
    return np.diff(prices) / prices[:-1]


def history(values, lags):
    return [values[t - lags : t][::-1] for t in range(lags, len(values))]


@right
def direction_table(prices, lags):
    return history(returns_of(prices), lags), returns_of(prices)[lags:] > 0


@right
def direction_table(prices, lags):
    X, y = [], []
    for t in range(lags + 1, len(prices)):
        X.append([prices[t - j] / prices[t - j - 1] - 1 for j in range(1, lags + 1)])
        y.append(1 if prices[t] > prices[t - 1] else 0)
    return pd.DataFrame(X), pd.Series(y)


@wrong("Look-ahead")
def direction_table(prices, lags):
    r = returns_of(prices)
    return [[r[t - j] for j in range(lags)] for t in range(lags, len(r))], r[lags:] > 0


@wrong("columns are reversed")
def direction_table(prices, lags):
    r = returns_of(prices)
    return [r[t - lags : t] for t in range(lags, len(r))], r[lags:] > 0


@wrong("changes in price")
def direction_table(prices, lags):
    return history(np.diff(prices), lags), np.diff(prices)[lags:] > 0


@wrong("a day early")
def direction_table(prices, lags):
    return history(returns_of(prices), lags), returns_of(prices)[lags - 1 : -1] > 0


@wrong("not a rise")
def direction_table(prices, lags):
    return history(returns_of(prices), lags), returns_of(prices)[lags:] >= 0


@wrong("log returns")
def direction_table(prices, lags):
    r = np.diff(np.log(prices))
    return history(r, lags), r[lags:] > 0


@right
def direction_table(prices, lags):
    r = pd.Series(prices).pct_change().dropna()
    windows = np.lib.stride_tricks.sliding_window_view(r, lags + 1)
    return windows[:, -2::-1], windows[:, -1] > 0


@right
def walk_forward_splits(n, first, size, gap):
    pairs = []
    while first < n:
        pairs.append((list(range(first - gap)), list(range(first, min(first + size, n)))))
        first += size
    return pairs


@right
def walk_forward_splits(n, first, size, gap):
    blocks = np.split(np.arange(n), np.arange(first, n, size))[1:]
    return [[np.arange(block[0] - gap), block] for block in blocks]


@wrong("train on the future")
def walk_forward_splits(n, first, size, gap):
    blocks = np.split(np.arange(n), np.arange(first, n, size))[1:]
    return [(np.setdiff1d(np.arange(n), block), block) for block in blocks]


@wrong("should grow")
def walk_forward_splits(n, first, size, gap):
    rows = np.arange(n)
    return [(rows[t - first : t - gap], rows[t : t + size]) for t in range(first, n, size)]


@wrong("newest rows are never validated")
def walk_forward_splits(n, first, size, gap):
    return [(range(t - gap), range(t, t + size)) for t in range(first, n - size + 1, size)]


@wrong("past the end")
def walk_forward_splits(n, first, size, gap):
    return [(range(t - gap), range(t, t + size)) for t in range(first, n, size)]


@wrong("not move the block")
def walk_forward_splits(n, first, size, gap):
    rows = np.arange(n)
    return [(rows[:t], rows[t + gap : t + gap + size]) for t in range(first, n, size)]


@wrong("Even one row")
def walk_forward_splits(n, first, size, gap):
    return [(range(t - gap), range(t, min(t + size, n))) for t in range(first, n - 1, size)]


def looped(model, X, y, folds):
    return [model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in folds]


@right
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    table = pd.DataFrame({name: looped(model, X, y, folds) for name, model in candidates.items()})
    name = table.mean().idxmax()
    return name, clone(candidates[name]).fit(X, y).score(X_test, y_test)


@right
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    best, height = None, -np.inf
    for name, model in candidates.items():
        mean = np.mean(cross_val_score(model, X, y, cv=folds))
        if mean > height:
            best, height = name, mean
    candidates[best].fit(X, y)
    return [best, candidates[best].score(X_test, y_test)]


@wrong("chose on the test set")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    scores = {name: model.fit(X, y).score(X_test, y_test) for name, model in candidates.items()}
    return max(scores, key=scores.get), max(scores.values())


@wrong("best single fold")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    name = max(candidates, key=lambda name: max(looped(candidates[name], X, y, folds)))
    return name, candidates[name].fit(X, y).score(X_test, y_test)


@wrong("Refit the winner")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    name = max(candidates, key=lambda name: np.mean(looped(candidates[name], X, y, folds)))
    return name, candidates[name].score(X_test, y_test)


@wrong("winner's validation score")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    scores = {name: np.mean(looped(model, X, y, folds)) for name, model in candidates.items()}
    return max(scores, key=scores.get), max(scores.values())


@wrong("`folds` that you get")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    name = max(candidates, key=lambda name: candidates[name].fit(X, y).score(X, y))
    return name, candidates[name].score(X_test, y_test)


@wrong("`folds` that you get")
def choose_refit_test(candidates, X, y, folds, X_test, y_test):
    name = max(candidates, key=lambda name: cross_val_score(candidates[name], X, y, cv=3).mean())
    return name, candidates[name].fit(X, y).score(X_test, y_test)
