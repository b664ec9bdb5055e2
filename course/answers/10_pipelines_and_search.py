"""Model-written answers for lesson 10."""

import itertools
import math
import random

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn.base import clone
from sklearn.model_selection import ParameterGrid, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course.answers import right, wrong

EQUIVALENT = {
    "normal_scores: np.clip(ranks, 0.5 / n, 1 - 0.5 / n) → np.clip(0.5 / n, ranks, 1 - 0.5 / n)": (
        "Both are min(max(rank, low), high)."
    ),
    "best_on_grid: evaluate(settings).mean → evaluate(settings).sum": (
        "All settings are scored on the same folds, so sums and means rank them alike."
    ),
    "nested_scores: cross_val_score(model, X[seen], y[seen], cv=inner).mean"
    " → cross_val_score(model, X[seen], y[seen], cv=inner).sum": (
        "Every candidate has the same number of folds, so sums and means rank them alike."
    ),
}


@right
def standardise(train, new):
    columns = [(b - a.mean()) / (a.std() or 1) for a, b in zip(train.T, new.T)]
    return np.column_stack(columns)


@right
def standardise(train, new):
    frame = pd.DataFrame(train)
    return (pd.DataFrame(new) - frame.mean()) / frame.std(ddof=0).replace(0, 1)


@wrong("refitted on the new rows")
def standardise(train, new):
    return (new - new.mean(axis=0)) / new.std(axis=0)


@wrong("divided by the variance")
def standardise(train, new):
    return (new - train.mean(axis=0)) / train.var(axis=0)


@wrong("divides by n − 1")
def standardise(train, new):
    return (new - train.mean(axis=0)) / train.std(axis=0, ddof=1)


@wrong("columns were pooled")
def standardise(train, new):
    return (new - train.mean()) / train.std()


@wrong("standard deviation of zero")
def standardise(train, new):
    return (new - train.mean(axis=0)) / train.std(axis=0)


@wrong("Dividing by a tiny number")
def standardise(train, new):
    return (new - train.mean(axis=0)) / (train.std(axis=0) + 1e-8)


@wrong("Write this one yourself")
def standardise(train, new):
    return StandardScaler().fit(train).transform(new)


@right
def in_original_units(w, b, means, sds):
    return [a / s for a, s in zip(w, sds)], b - sum(a * m / s for a, m, s in zip(w, means, sds))


@right
def in_original_units(w, b, means, sds):
    def forecast(x):
        return b + ((x - means) / sds) @ w

    at_zero = forecast(np.zeros(len(w)))
    return [forecast(np.eye(len(w))) - at_zero, at_zero]


@wrong("multiplied by the spread")
def in_original_units(w, b, means, sds):
    return w * sds, b - (w * sds) @ means


@wrong("intercept changes too")
def in_original_units(w, b, means, sds):
    return w / sds, b


@wrong("only one intercept")
def in_original_units(w, b, means, sds):
    return w / sds, b - w * means / sds


@wrong("wrong sign")
def in_original_units(w, b, means, sds):
    return w / sds, b + (w / sds) @ means


@wrong("go with the new weights")
def in_original_units(w, b, means, sds):
    return w / sds, b - w @ means


@right
def uniform_scores(train, new):
    train.sort()
    return (np.searchsorted(train, new) + np.searchsorted(train, new, "right")) / (2 * len(train))


@right
def uniform_scores(train, new):
    return [sum(1 if t < v else 0.5 if t == v else 0 for t in train) / len(train) for v in new]


@wrong("Those are counts")
def uniform_scores(train, new):
    return np.searchsorted(np.sort(train), new)


@wrong("only when `train` is sorted")
def uniform_scores(train, new):
    return np.searchsorted(train, new) / len(train)


@wrong("among themselves")
def uniform_scores(train, new):
    return (stats.rankdata(new) - 0.5) / len(new)


@wrong("distance along the range")
def uniform_scores(train, new):
    return (new - train.min()) / np.ptp(train)


@wrong("are left out")
def uniform_scores(train, new):
    return [np.mean(train < value) for value in new]


@wrong("count in full")
def uniform_scores(train, new):
    return [np.mean(train <= value) for value in new]


@wrong("Write this one yourself")
def uniform_scores(train, new):
    return stats.percentileofscore(train, new, kind="mean") / 100


@right
def normal_scores(ranks, n):
    return special.ndtri(np.clip(ranks, 1 / (2 * n), (2 * n - 1) / (2 * n)))


@right
def normal_scores(ranks, n):
    limit = -stats.norm.ppf(0.5 / n)
    return [-limit if u == 0 else limit if u == 1 else stats.norm.ppf(u) for u in ranks]


@wrong("became infinite")
def normal_scores(ranks, n):
    return stats.norm.ppf(ranks)


@wrong("pulled in too far")
def normal_scores(ranks, n):
    return stats.norm.ppf(np.clip(ranks, 1 / n, 1 - 1 / n))


@wrong("too far out")
def normal_scores(ranks, n):
    return stats.norm.ppf(np.clip(ranks, 1e-7, 1 - 1e-7))


@wrong("need its inverse")
def normal_scores(ranks, n):
    return stats.norm.cdf(np.clip(ranks, 0.5 / n, 1 - 0.5 / n))


@wrong("whatever n is")
def normal_scores(ranks, n):
    return stats.norm.ppf(np.clip(ranks, 0.05, 0.95))


@right
def chain_predict(steps, model, X_train, y_train, X_new):
    fitted = []
    for step in steps:
        fitted.append(clone(step).fit(X_train, y_train))
        X_train = fitted[-1].transform(X_train)
    model.fit(X_train, y_train)
    for step in fitted:
        X_new = step.transform(X_new)
    return list(model.predict(X_new))


@right
def chain_predict(steps, model, X_train, y_train, X_new):
    if not steps:
        return model.fit(X_train, y_train).predict(X_new)
    first = steps[0].fit(X_train, y_train)
    return chain_predict(
        steps[1:], model, first.transform(X_train), y_train, first.transform(X_new)
    )


@wrong("refitted on the new rows")
def chain_predict(steps, model, X_train, y_train, X_new):
    for step in steps:
        X_train, X_new = step.fit_transform(X_train, y_train), step.fit_transform(X_new)
    return model.fit(X_train, y_train).predict(X_new)


@wrong("untransformed")
def chain_predict(steps, model, X_train, y_train, X_new):
    for step in steps:
        X_train = step.fit_transform(X_train, y_train)
    return model.fit(X_train, y_train).predict(X_new)


@wrong("had no effect")
def chain_predict(steps, model, X_train, y_train, X_new):
    for step in steps:
        step.fit_transform(X_train, y_train)
        step.transform(X_new)
    return model.fit(X_train, y_train).predict(X_new)


@wrong("helped to fit a step")
def chain_predict(steps, model, X_train, y_train, X_new):
    both = np.vstack([X_train, X_new])
    for step in steps:
        both = step.fit_transform(both)
    return model.fit(both[: len(y_train)], y_train).predict(both[len(y_train) :])


@wrong("with the training targets")
def chain_predict(steps, model, X_train, y_train, X_new):
    for step in steps:
        X_train, X_new = step.fit_transform(X_train), step.transform(X_new)
    return model.fit(X_train, y_train).predict(X_new)


@wrong("fitted in order")
def chain_predict(steps, model, X_train, y_train, X_new):
    old, new = X_train, X_new
    for step in steps:
        old, new = step.fit_transform(X_train, y_train), step.transform(X_new)
    return model.fit(old, y_train).predict(new)


@wrong("Write this one yourself")
def chain_predict(steps, model, X_train, y_train, X_new):
    return make_pipeline(*steps, model).fit(X_train, y_train).predict(X_new)


@right
def leak_free_scores(step, model, X, y, folds):
    for a, b in folds:
        table = clone(step).fit(X[a], y[a]).transform(X)
        yield clone(model).fit(table[a], y[a]).score(table[b], y[b])


@right
def leak_free_scores(step, model, X, y, folds):
    def one(a, b):
        step.fit(X[a], y[a])
        return model.fit(step.transform(X[a]), y[a]).score(step.transform(X[b]), y[b])

    return pd.Series([one(*fold) for fold in folds])


@wrong("fitted on all the rows")
def leak_free_scores(step, model, X, y, folds):
    X = step.fit_transform(X, y)
    return [model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in folds]


@wrong("refitted on the validation rows")
def leak_free_scores(step, model, X, y, folds):
    for a, b in folds:
        model.fit(step.fit_transform(X[a], y[a]), y[a])
        yield model.score(step.fit_transform(X[b], y[b]), y[b])


@wrong("untransformed")
def leak_free_scores(step, model, X, y, folds):
    return [model.fit(step.fit_transform(X[a], y[a]), y[a]).score(X[b], y[b]) for a, b in folds]


@wrong("mean over the folds")
def leak_free_scores(step, model, X, y, folds):
    scores = []
    for a, b in folds:
        table = step.fit(X[a], y[a]).transform(X)
        scores.append(model.fit(table[a], y[a]).score(table[b], y[b]))
    return np.mean(scores)


@wrong("Step and model must both")
def leak_free_scores(step, model, X, y, folds):
    for a, b in folds:
        table = step.fit(X[a], y[a]).transform(X)
        yield model.fit(table, y).score(table[b], y[b])


@wrong("Write this one yourself")
def leak_free_scores(step, model, X, y, folds):
    return cross_val_score(make_pipeline(step, model), X, y, cv=folds)


def every(grid):
    return [dict(zip(grid, values)) for values in itertools.product(*grid.values())]


@right
def best_on_grid(evaluate, grid):
    partial = [{}]
    for name in sorted(grid):
        partial = [settings | {name: value} for settings in partial for value in grid[name]]
    return partial[np.argmax([np.mean(evaluate(settings)) for settings in partial])]


@right
def best_on_grid(evaluate, grid):
    best, height = None, -math.inf
    for settings in every(grid):
        scores = evaluate(settings)
        if sum(scores) / len(scores) > height:
            best, height = settings, sum(scores) / len(scores)
    return best


@wrong("best single fold")
def best_on_grid(evaluate, grid):
    return max(every(grid), key=lambda settings: evaluate(settings).max())


@wrong("lowest mean")
def best_on_grid(evaluate, grid):
    return min(every(grid), key=lambda settings: evaluate(settings).mean())


@wrong("combinations were missed")
def best_on_grid(evaluate, grid):
    diagonal = [dict(zip(grid, values)) for values in zip(*grid.values())]
    return max(diagonal, key=lambda settings: evaluate(settings).mean())


@wrong("That is the best score")
def best_on_grid(evaluate, grid):
    return max(evaluate(settings).mean() for settings in every(grid))


@wrong("best start at 0")
def best_on_grid(evaluate, grid):
    best, height = None, 0
    for settings in every(grid):
        if evaluate(settings).mean() > height:
            best, height = settings, evaluate(settings).mean()
    return best


@wrong("every combination of any grid")
def best_on_grid(evaluate, grid):
    best = {name: values[0] for name, values in grid.items()}
    for name, values in grid.items():
        best[name] = max(values, key=lambda value: evaluate(best | {name: value}).mean())
    return best


@wrong("Write this one yourself")
def best_on_grid(evaluate, grid):
    return max(ParameterGrid(grid), key=lambda settings: evaluate(settings).mean())


@right
def log_uniform_draws(low, high, size, seed):
    return np.exp(np.random.default_rng(seed).uniform(np.log(low), np.log(high), size))


@right
def log_uniform_draws(low, high, size, seed):
    chance = random.Random(seed)
    return [10 ** chance.uniform(math.log10(low), math.log10(high)) for _ in range(size)]


@wrong("on a linear scale")
def log_uniform_draws(low, high, size, seed):
    return np.random.default_rng(seed).uniform(low, high, size)


@wrong("still logarithms")
def log_uniform_draws(low, high, size, seed):
    return np.random.default_rng(seed).uniform(np.log(low), np.log(high), size)


@wrong("with the same base")
def log_uniform_draws(low, high, size, seed):
    return 10 ** np.random.default_rng(seed).uniform(np.log(low), np.log(high), size)


@wrong("depend on `seed`")
def log_uniform_draws(low, high, size, seed):
    return np.exp(np.random.default_rng(0).uniform(np.log(low), np.log(high), size))


@wrong("must be random")
def log_uniform_draws(low, high, size, seed):
    return np.geomspace(low, high, size)


@wrong("Write this one yourself")
def log_uniform_draws(low, high, size, seed):
    return stats.loguniform.rvs(low, high, size=size, random_state=seed)


def looped(model, X, y, folds):
    return np.mean([model.fit(X[a], y[a]).score(X[b], y[b]) for a, b in folds])


@right
def nested_scores(candidates, X, y, outer, inner):
    for a, b in outer.split(X, y):
        folds = [(a[c], a[d]) for c, d in inner.split(X[a], y[a])]
        best = max(candidates, key=lambda model: looped(model, X, y, folds))  # noqa: B023
        yield clone(best).fit(X[a], y[a]).score(X[b], y[b])


@right
def nested_scores(candidates, X, y, outer, inner):
    def tuned(X, y):
        ranked = sorted(candidates, key=lambda m: cross_val_score(m, X, y, cv=inner).mean())
        return ranked[-1].fit(X, y)

    return [tuned(X[a], y[a]).score(X[b], y[b]) for a, b in outer.split(X, y)]


def picked(candidates, X, y, folds):
    folds = list(folds)
    return max(candidates, key=lambda model: looped(model, X, y, folds))


@wrong("as best_score_ is")
def nested_scores(candidates, X, y, outer, inner):
    for a, b in outer.split(X, y):
        yield max(looped(model, X[a], y[a], inner.split(a)) for model in candidates)


@wrong("one winner on all the rows")
def nested_scores(candidates, X, y, outer, inner):
    return cross_val_score(picked(candidates, X, y, inner.split(X)), X, y, cv=outer)


@wrong("may only judge it")
def nested_scores(candidates, X, y, outer, inner):
    return [max(looped(model, X, y, [fold]) for model in candidates) for fold in outer.split(X)]


@wrong("Inner positions count")
def nested_scores(candidates, X, y, outer, inner):
    for a, b in outer.split(X, y):
        yield picked(candidates, X, y, inner.split(a)).fit(X[a], y[a]).score(X[b], y[b])


@wrong("used the outer splitter")
def nested_scores(candidates, X, y, outer, inner):
    for a, b in outer.split(X, y):
        best = picked(candidates, X[a], y[a], outer.split(X[a], y[a]))
        yield best.fit(X[a], y[a]).score(X[b], y[b])


@wrong("refit the winner")
def nested_scores(candidates, X, y, outer, inner):
    for a, b in outer.split(X, y):
        yield picked(candidates, X[a], y[a], inner.split(a)).score(X[b], y[b])


@wrong("choose by inner means")
def nested_scores(candidates, X, y, outer, inner):
    for a, b in outer.split(X, y):
        yield picked(candidates, X, y, [(a, a)]).score(X[b], y[b])
