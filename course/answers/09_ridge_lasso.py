"""Model-written answers for lesson 9."""

import numpy as np
import pandas as pd
from sklearn.linear_model import Lasso, LinearRegression, Ridge

from course.answers import right, wrong

EQUIVALENT = {
    "ridge_fit: X.mean(axis=0) @ w → w @ X.mean(axis=0)": "A dot product of vectors commutes.",
    "effective_parameters: X - X.mean(axis=0) → X.mean(axis=0) - X": "The two signs cancel.",
    "effective_parameters: centred.T @ centred → centred @ centred.T": (
        "Both products have the same non-zero eigenvalues, and only those count."
    ),
    "soft_threshold: np.maximum(np.abs(z) - t, 0) → np.maximum(0, np.abs(z) - t)": (
        "A maximum ignores order."
    ),
    "lasso_sweep: max(abs(rho) - alpha, 0) → max(0, abs(rho) - alpha)": "A maximum ignores order.",
    "fit_by_sweeps: means @ w → w @ means": "A dot product of vectors commutes.",
    "fit_by_sweeps: w - before → before - w": "Only the size of the move is used.",
    "emptying_alpha: y - y.mean() → y.mean() - y": "Only the size of the covariance is used.",
    "choose_alpha: log.groupby('alpha')['validation'].mean"
    " → log.groupby('alpha')['validation'].sum": "Every alpha has the same number of folds.",
}


def training_r2(X, y):
    return LinearRegression().fit(X, y).score(X, y)


@right
def shuffled_r2(X, y, repeats, rng):
    scores = []
    for _ in range(repeats):
        rng.shuffle(y)
        scores.append(training_r2(X, y))
    return scores


@right
def shuffled_r2(X, y, repeats, rng):
    return pd.Series([training_r2(X, y[np.argsort(rng.random(len(y)))]) for _ in range(repeats)])


@wrong("link survives")
def shuffled_r2(X, y, repeats, rng):
    orders = [rng.permutation(len(y)) for _ in range(repeats)]
    return [training_r2(X[order], y[order]) for order in orders]


@wrong("same shuffled targets")
def shuffled_r2(X, y, repeats, rng):
    return [LinearRegression().fit(X, rng.permutation(y)).score(X, y) for _ in range(repeats)]


@wrong("Shuffle anew")
def shuffled_r2(X, y, repeats, rng):
    fake = rng.permutation(y)
    return [training_r2(X, fake) for _ in range(repeats)]


@wrong("one score for each repeat")
def shuffled_r2(X, y, repeats, rng):
    return np.mean([training_r2(X, rng.permutation(y)) for _ in range(repeats)])


def solved(X, y, alpha):
    return np.linalg.solve(X.T @ X + alpha * np.eye(X.shape[1]), X.T @ y)


@right
def ridge_fit(X, y, alpha):
    design = np.column_stack([np.ones(len(y)), X])
    penalty = np.diag([0] + [alpha] * X.shape[1])
    both = np.linalg.inv(design.T @ design + penalty) @ design.T @ y
    return both[1:], both[0]


@right
def ridge_fit(X, y, alpha):
    u, s, vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    w = vt.T @ (s / (s**2 + alpha) * (u.T @ (y - y.mean())))
    return [list(w), np.mean(y - X @ w)]


@wrong("intercept has been penalised")
def ridge_fit(X, y, alpha):
    both = solved(np.column_stack([np.ones(len(y)), X]), y, alpha)
    return both[1:], both[0]


@wrong("centred features only")
def ridge_fit(X, y, alpha):
    return solved(X - X.mean(axis=0), y, alpha), y.mean()


@wrong("diagonal alone")
def ridge_fit(X, y, alpha):
    centred = X - X.mean(axis=0)
    w = np.linalg.solve(centred.T @ centred + alpha, centred.T @ y)
    return w, np.mean(y - X @ w)


@wrong("its own mean")
def ridge_fit(X, y, alpha):
    w = solved(X - X.mean(), y - y.mean(), alpha)
    return w, np.mean(y - X @ w)


@wrong("Write this one yourself")
def ridge_fit(X, y, alpha):
    model = Ridge(alpha=alpha).fit(X, y)
    return model.coef_, model.intercept_


@right
def effective_parameters(X, alpha):
    return sum(Ridge(alpha=alpha).fit(X, y).predict(X)[i] for i, y in enumerate(np.eye(len(X))))


@right
def effective_parameters(X, alpha):
    s = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    return 1 + np.sum(s**2 / (s**2 + alpha))


@wrong("intercept follows")
def effective_parameters(X, alpha):
    centred = X - X.mean(axis=0)
    return np.trace(solved(centred, centred, alpha))


@wrong("row's own")
def effective_parameters(X, alpha):
    return sum(Ridge(alpha=alpha).fit(X, y).predict(X).sum() for y in np.eye(len(X)))


@wrong("centred columns")
def effective_parameters(X, alpha):
    return 1 + np.trace(solved(X, X, alpha))


@wrong("count for OLS")
def effective_parameters(X, alpha):
    return 1 + np.count_nonzero(Ridge(alpha=alpha).fit(X, np.arange(len(X))).coef_)


@wrong("average over the rows")
def effective_parameters(X, alpha):
    return Ridge(alpha=alpha).fit(X, np.eye(len(X))).predict(X).diagonal().mean()


@right
def soft_threshold(z, t):
    return np.where(z > t, z - t, np.where(z < -t, z + t, 0))


@right
def soft_threshold(z, t):
    return z - np.clip(z, -t, t)


@right
def soft_threshold(z, t):
    def one(value):
        return max(value - t, 0) + min(value + t, 0)

    return [one(value) for value in z] if np.ndim(z) else one(z)


@wrong("hard threshold")
def soft_threshold(z, t):
    return np.where(np.abs(z) > t, z, 0)


@wrong("stay negative")
def soft_threshold(z, t):
    return np.maximum(z - t, 0)


@wrong("sign has been lost")
def soft_threshold(z, t):
    return np.maximum(np.abs(z) - t, 0)


@wrong("overshot")
def soft_threshold(z, t):
    return z - t * np.sign(z)


def shrink(z, t):
    return z - np.clip(z, -t, t)


def covariance(X, y, w, j):
    return np.mean(X[:, j] * (y - X @ w + X[:, j] * w[j]))


@right
def lasso_sweep(X, y, w, alpha):
    w, residual = list(w), y - X @ w
    for j, column in enumerate(X.T):
        residual = residual + column * w[j]
        size = column @ column
        w[j] = shrink(column @ residual, len(y) * alpha) / size if size else 0
        residual = residual - column * w[j]
    return w


@right
def lasso_sweep(X, y, w, alpha):
    w = w.copy()
    for j in range(len(w)):
        rho = covariance(X, y, w, j)
        w[j] = 0 if abs(rho) <= alpha else (rho - np.copysign(alpha, rho)) / X[:, j].var()
    return w


@wrong("divides the SSE by 2n")
def lasso_sweep(X, y, w, alpha):
    for j in range(len(w)):
        w[j] = shrink(len(y) * covariance(X, y, w, j), alpha) / np.sum(X[:, j] ** 2)
    return w


@wrong("own part")
def lasso_sweep(X, y, w, alpha):
    for j in range(len(w)):
        w[j] = shrink(np.mean(X[:, j] * (y - X @ w)), alpha) / X[:, j].var()
    return w


@wrong("Use the newest")
def lasso_sweep(X, y, w, alpha):
    return [shrink(covariance(X, y, w, j), alpha) / X[:, j].var() for j in range(len(w))]


@wrong("variance 1")
def lasso_sweep(X, y, w, alpha):
    for j in range(len(w)):
        w[j] = shrink(covariance(X, y, w, j), alpha)
    return w


@wrong("gave 0/0")
def lasso_sweep(X, y, w, alpha):
    for j in range(len(w)):
        w[j] = shrink(covariance(X, y, w, j), alpha) / X[:, j].var()
    return w


@wrong("kept its old weight")
def lasso_sweep(X, y, w, alpha):
    for j in np.flatnonzero(X.var(axis=0)):
        w[j] = shrink(covariance(X, y, w, j), alpha) / X[:, j].var()
    return w


@wrong("Write this one yourself")
def lasso_sweep(X, y, w, alpha):
    return Lasso(alpha=alpha, max_iter=1).fit(X, y).coef_


def settle(sweep, X, y, alpha, tol, judge=max):
    history = [np.zeros(X.shape[1])]
    while len(history) == 1 or judge(abs(history[-1] - history[-2])) > tol:
        history.append(sweep(X, y, history[-1], alpha))
    return history[-1]


@right
def fit_by_sweeps(sweep, X, y, alpha, tol):
    w = settle(sweep, X - X.mean(axis=0), y - y.mean(), alpha, tol)
    return w, np.mean(y - X @ w)


@right
def fit_by_sweeps(sweep, X, y, alpha, tol):
    x_bar, y_bar = X.mean(axis=0), y.mean()
    X -= x_bar
    y -= y_bar
    w = np.zeros_like(x_bar)
    for _ in range(10_000):
        old, w = w, sweep(X, y, w, alpha)
        if np.allclose(old, w, rtol=0, atol=tol):
            break
    return [w, y_bar - np.dot(w, x_bar)]


@wrong("after one sweep")
def fit_by_sweeps(sweep, X, y, alpha, tol):
    w = sweep(X - X.mean(axis=0), y - y.mean(), np.zeros(X.shape[1]), alpha)
    return w, np.mean(y - X @ w)


@wrong("All of them must")
def fit_by_sweeps(sweep, X, y, alpha, tol):
    w = settle(sweep, X - X.mean(axis=0), y - y.mean(), alpha, tol, min)
    return w, np.mean(y - X @ w)


@wrong("needs centred data")
def fit_by_sweeps(sweep, X, y, alpha, tol):
    w = settle(sweep, X, y, alpha, tol)
    return w, np.mean(y - X @ w)


@wrong("centred features only")
def fit_by_sweeps(sweep, X, y, alpha, tol):
    return settle(sweep, X - X.mean(axis=0), y - y.mean(), alpha, tol), y.mean()


@wrong("before the last sweep")
def fit_by_sweeps(sweep, X, y, alpha, tol):
    w = np.zeros(X.shape[1])
    while True:
        new = sweep(X - X.mean(axis=0), y - y.mean(), w, alpha)
        if abs(new - w).max() <= tol:
            return w, np.mean(y - X @ w)
        w = new


@right
def emptying_alpha(X, y):
    return max(abs(np.cov(column, y, ddof=0)[0, 1]) for column in X.T)


@right
def emptying_alpha(X, y):
    return np.linalg.norm(y @ (X - X.mean(axis=0)) / len(X), np.inf)


@wrong("scale of a sum")
def emptying_alpha(X, y):
    return np.abs(X.T @ (y - y.mean())).max()


@wrong("Convert it")
def emptying_alpha(X, y):
    return 2 * np.abs(X.T @ (y - y.mean())).max()


@wrong("whatever the signs")
def emptying_alpha(X, y):
    return abs((X.T @ (y - y.mean())).max()) / len(y)


@wrong("negative covariance")
def emptying_alpha(X, y):
    return (X.T @ (y - y.mean())).max() / len(y)


@wrong("centre the data")
def emptying_alpha(X, y):
    return np.abs(X.T @ y).max() / len(y)


@wrong("as np.cov does")
def emptying_alpha(X, y):
    return max(abs(np.cov(column, y)[0, 1]) for column in X.T)


@right
def entry_order(alphas, path):
    entry = {j: alphas[column != 0].max() for j, column in enumerate(path.T) if column.any()}
    return sorted(entry, key=lambda j: (-entry[j], j))


@right
def entry_order(alphas, path):
    active = pd.DataFrame(path != 0, index=alphas).sort_index(ascending=False)
    return active.idxmax()[active.any()].sort_values(ascending=False, kind="stable").index.values


def first_seen(rows):
    return list(dict.fromkeys(j for row in rows for j in np.flatnonzero(row)))


@wrong("Begin with the largest")
def entry_order(alphas, path):
    return first_seen(path[np.argsort(alphas)])


@wrong("size of the weights")
def entry_order(alphas, path):
    return np.argsort(-np.abs(path).max(axis=0))


@wrong("negative weight")
def entry_order(alphas, path):
    return first_seen(path[np.argsort(-alphas)] > 0)


@wrong("in any row order")
def entry_order(alphas, path):
    return first_seen(path[::-1])


@wrong("never enters")
def entry_order(alphas, path):
    return np.argsort(-((path != 0) * alphas[:, None]).max(axis=0), kind="stable")


@right
def choose_alpha(log):
    return max(set(log["alpha"]), key=lambda a: (log["validation"][log["alpha"] == a].mean(), a))


@right
def choose_alpha(log):
    wide = log.pivot(index="alpha", columns="fold", values="validation")
    return wide.sort_index(ascending=False).mean(axis=1).idxmax()


@wrong("wins on the test set")
def choose_alpha(log):
    return log.groupby("alpha")["test"].mean().idxmax()


@wrong("wins in training")
def choose_alpha(log):
    return log.groupby("alpha")["train"].mean().idxmax()


@wrong("best single fold")
def choose_alpha(log):
    return log.loc[log["validation"].idxmax(), "alpha"]


@wrong("worst average")
def choose_alpha(log):
    return log.groupby("alpha")["validation"].mean().idxmin()


@wrong("Return the alpha")
def choose_alpha(log):
    return log.groupby("alpha")["validation"].mean().max()


@wrong("more complex model")
def choose_alpha(log):
    return log.groupby("alpha")["validation"].mean().idxmax()


@wrong("winner's position")
def choose_alpha(log):
    return log.groupby("alpha")["validation"].mean().argmax()
