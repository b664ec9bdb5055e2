"""Model-written answers for lesson 6."""

import itertools
import math
import random

import numpy as np
import pandas as pd
from scipy import optimize, spatial, special
from sklearn.linear_model import LogisticRegression
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, PolynomialFeatures

from course.answers import right, wrong

EQUIVALENT = {
    "bump_features: X - centre → centre - X": "The difference is squared.",
    "expanded_logit: C=1000000.0 → C=1000001.0": "Any huge C gives the MLE.",
    "expanded_logit: C=1000000.0 → C=999999.0": "Any huge C gives the MLE.",
    "calibration_table: firms > 0 → firms >= 0": "An empty grade then gives 0/0, which is NaN too.",
    "calibration_table: firms > 0 → firms > -1": "An empty grade then gives 0/0, which is NaN too.",
    "mean_learning_curve: np.random.default_rng(0) → np.random.default_rng(1)": (
        "The task allows any seed."
    ),
}


@right
def quadratic_features(X):
    j, k = np.tril_indices(X.shape[1])
    return np.hstack([X[:, j] * X[:, k], X])


@right
def quadratic_features(X):
    return [[*row, *row**2, *(a * b for a, b in itertools.combinations(row, 2))] for row in X]


@wrong("cross terms are missing")
def quadratic_features(X):
    return np.hstack([X, X**2])


@wrong("appears twice")
def quadratic_features(X):
    return np.column_stack([X, *(a * b for a in X.T for b in X.T)])


@wrong("squares are missing")
def quadratic_features(X):
    return np.column_stack([X, *(a * b for a, b in itertools.combinations(X.T, 2))])


@wrong("for any width")
def quadratic_features(X):
    return np.hstack([X, X**2, X[:, :-1] * X[:, 1:]])


@wrong("Write this one yourself")
def quadratic_features(X):
    return PolynomialFeatures(2, include_bias=False).fit_transform(X)


@wrong("column of ones")
def quadratic_features(X):
    j, k = np.tril_indices(X.shape[1])
    return np.c_[np.ones(len(X)), X, X[:, j] * X[:, k]]


@right
def bump_features(X, centres, width):
    return np.exp(-0.5 * (spatial.distance.cdist(X, centres) / width) ** 2)


@right
def bump_features(X, centres, width):
    return [[math.exp(-(math.dist(x, m) ** 2) / 2 / width**2) for m in centres] for x in X]


@wrong("distance must be squared")
def bump_features(X, centres, width):
    return np.exp(-np.linalg.norm(X[:, None] - centres, axis=2) / (2 * width**2))


@wrong("width must be squared")
def bump_features(X, centres, width):
    return np.exp(-((X[:, None] - centres) ** 2).sum(axis=2) / (2 * width))


@wrong("on its side")
def bump_features(X, centres, width):
    return [np.exp(-((X - m) ** 2).sum(axis=1) / (2 * width**2)) for m in centres]


@wrong("Write this one yourself")
def bump_features(X, centres, width):
    return rbf_kernel(X, centres, gamma=0.5 / width**2)


@wrong("far too narrow")
def bump_features(X, centres, width):
    return np.exp(-((X[:, None] - centres) ** 2).sum(axis=2) / 2 * width**2)


@right
def expanded_logit(expand, X_train, y_train, X_new):
    logit = LogisticRegression(C=np.inf, solver="newton-cholesky")
    model = make_pipeline(FunctionTransformer(expand), logit).fit(X_train, y_train)
    return special.expit(model.decision_function(X_new))


@right
def expanded_logit(expand, X_train, y_train, X_new):
    train, new = (np.c_[np.ones(len(rows)), expand(rows)] for rows in (X_train, X_new))
    w = np.zeros(train.shape[1])
    for _ in range(20):
        p = special.expit(train @ w)
        w += np.linalg.solve(train.T * p * (1 - p) @ train, train.T @ (y_train - p))
    return special.expit(new @ w)


@wrong("holds the weights back")
def expanded_logit(expand, X_train, y_train, X_new):
    return LogisticRegression().fit(expand(X_train), y_train).predict_proba(expand(X_new))[:, 1]


@wrong("never expanded")
def expanded_logit(expand, X_train, y_train, X_new):
    return LogisticRegression(C=1e9).fit(X_train, y_train).predict_proba(X_new)[:, 1]


@wrong("chances of survival")
def expanded_logit(expand, X_train, y_train, X_new):
    model = LogisticRegression(C=1e9).fit(expand(X_train), y_train)
    return model.predict_proba(expand(X_new))[:, 0]


@wrong("Those are labels")
def expanded_logit(expand, X_train, y_train, X_new):
    return LogisticRegression(C=1e9).fit(expand(X_train), y_train).predict(expand(X_new))


@wrong("column for each class")
def expanded_logit(expand, X_train, y_train, X_new):
    return LogisticRegression(C=1e9).fit(expand(X_train), y_train).predict_proba(expand(X_new))


@right
def loosest_cutoff(defaulted, p, allowed):
    return max(tau for tau in [*p, math.inf] if sum(defaulted[p < tau]) <= allowed)


@right
def loosest_cutoff(defaulted, p, allowed):
    for risk, outcome in sorted(zip(p, defaulted)):
        allowed -= outcome
        if allowed < 0:
            return risk
    return float("inf")


@wrong("misses nobody")
def loosest_cutoff(defaulted, p, allowed):
    return np.sort(p[defaulted == 1])[allowed - 1]


@wrong("with the lowest p")
def loosest_cutoff(defaulted, p, allowed):
    return np.sort(p[defaulted == 1])[::-1][allowed]


@wrong("survivor's probability")
def loosest_cutoff(defaulted, p, allowed):
    return np.sort(p)[allowed]


@wrong("count as two misses")
def loosest_cutoff(defaulted, p, allowed):
    queue = np.unique(p[defaulted == 1])
    return queue[allowed] if allowed < len(queue) else np.inf


@wrong("budget covers them all")
def loosest_cutoff(defaulted, p, allowed):
    return np.sort(p[defaulted == 1])[: allowed + 1][-1]


@right
def worth_lending(p, interest, recovery, funding):
    return (1 - p) * (interest - funding) + p * (recovery - 1 - funding) > 0


@right
def worth_lending(p, interest, recovery, funding):
    return [1 + i - q * (1 + i - r) > 1 + funding for q, i, r in zip(p, interest, recovery)]


@wrong("costs are swapped")
def worth_lending(p, interest, recovery, funding):
    return p < (1 + funding - recovery) / (1 + interest - recovery)


@wrong("cut-off of ½")
def worth_lending(p, interest, recovery, funding):
    return p < 0.5


@wrong("funding is missing")
def worth_lending(p, interest, recovery, funding):
    return p < interest / (interest + 1 - recovery)


@wrong("only if the firm survives")
def worth_lending(p, interest, recovery, funding):
    return interest - funding > p * (1 + funding - recovery)


@wrong("after a default too")
def worth_lending(p, interest, recovery, funding):
    return (1 - p) * (interest - funding) > p * (1 - recovery)


@wrong("only breaks even")
def worth_lending(p, interest, recovery, funding):
    return p <= (interest - funding) / (1 + interest - recovery)


@right
def book_profit(defaulted, p, amounts, tau, margin, loss):
    lent = amounts * (p < tau)
    return margin * lent.sum() - (margin + loss) * (lent @ defaulted)


@right
def book_profit(defaulted, p, amounts, tau, margin, loss):
    return sum(a * (-loss if y else margin) for y, q, a in zip(defaulted, p, amounts) if q < tau)


@wrong("exactly at the cut-off")
def book_profit(defaulted, p, amounts, tau, margin, loss):
    return (amounts * np.where(defaulted, -loss, margin))[p <= tau].sum()


@wrong("the refused firms")
def book_profit(defaulted, p, amounts, tau, margin, loss):
    return (amounts * np.where(defaulted, -loss, margin))[p >= tau].sum()


@wrong("pays no margin")
def book_profit(defaulted, p, amounts, tau, margin, loss):
    return (amounts * (margin - loss * defaulted))[p < tau].sum()


@wrong("shares are swapped")
def book_profit(defaulted, p, amounts, tau, margin, loss):
    return (amounts * np.where(defaulted, -margin, loss))[p < tau].sum()


@wrong("actual gains and losses")
def book_profit(defaulted, p, amounts, tau, margin, loss):
    return (amounts * ((1 - p) * margin - p * loss))[p < tau].sum()


@right
def cautious_cutoff(utility, capital, gain, loss):
    c_fp = utility(capital + gain) - utility(capital)
    c_fn = utility(capital) - utility(capital - loss)
    return c_fp / (c_fp + c_fn)


@right
def cautious_cutoff(utility, capital, gain, loss):
    def advantage(p):
        return p * utility(capital - loss) + (1 - p) * utility(capital + gain) - utility(capital)

    return optimize.bisect(advantage, 0, 1, xtol=1e-5)


@wrong("risk-neutral cut-off")
def cautious_cutoff(utility, capital, gain, loss):
    return gain / (gain + loss)


@wrong("chance of being repaid")
def cautious_cutoff(utility, capital, gain, loss):
    worst = utility(capital - loss)
    return (utility(capital) - worst) / (utility(capital + gain) - worst)


@wrong("odds of default")
def cautious_cutoff(utility, capital, gain, loss):
    now = utility(capital)
    return (utility(capital + gain) - now) / (now - utility(capital - loss))


@wrong("capital that the bank ends with")
def cautious_cutoff(utility, capital, gain, loss):
    return utility(gain) / (utility(gain) + utility(loss))


@wrong("for the logarithm")
def cautious_cutoff(utility, capital, gain, loss):
    return np.log(1 + gain / capital) / np.log((capital + gain) / (capital - loss))


def grade_rows(defaulted, p, grade, grades):
    groups = [grade == k for k in grades]
    return tuple(zip(*[(rows.sum(), p[rows].mean(), defaulted[rows].mean()) for rows in groups]))


@right
def calibration_table(defaulted, p, boundaries):
    grade = np.searchsorted(boundaries, p, side="right")
    return grade_rows(defaulted, p, grade, range(len(boundaries) + 1))


@right
def calibration_table(defaulted, p, boundaries):
    grade = pd.cut(p, [0, *boundaries, np.inf], right=False)
    groups = pd.DataFrame({"p": p, "y": defaulted}).groupby(grade, observed=False)
    return groups.size(), groups["p"].mean(), groups["y"].mean()


@wrong("riskier grade")
def calibration_table(defaulted, p, boundaries):
    return grade_rows(defaulted, p, np.searchsorted(boundaries, p), range(len(boundaries) + 1))


@wrong("top grade is lost")
def calibration_table(defaulted, p, boundaries):
    return grade_rows(defaulted, p, np.digitize(p, boundaries), range(len(boundaries)))


@wrong("have vanished")
def calibration_table(defaulted, p, boundaries):
    grade = np.digitize(p, boundaries)
    return grade_rows(defaulted, p, grade, np.unique(grade))


@wrong("claims that the grade is safe")
def calibration_table(defaulted, p, boundaries):
    grade = np.digitize(p, boundaries)
    return np.nan_to_num(grade_rows(defaulted, p, grade, range(len(boundaries) + 1)))


@wrong("top grade is missing")
def calibration_table(defaulted, p, boundaries):
    grade = np.digitize(p, boundaries)
    return grade_rows(defaulted, p, grade, range(grade.max() + 1))


def one_draw(evaluate, n, size, rng, replace=False):
    train = rng.choice(n, size, replace=replace)
    return evaluate(train, np.setdiff1d(np.arange(n), train))


@right
def mean_learning_curve(evaluate, n, sizes, repeats):
    rng = np.random.default_rng(4)
    scores = [[one_draw(evaluate, n, size, rng) for size in sizes] for _ in range(repeats)]
    return pd.DataFrame(scores).mean()


@right
def mean_learning_curve(evaluate, n, sizes, repeats):
    totals = [0] * len(sizes)
    for seed in range(repeats):
        rows = np.array(random.Random(seed).sample(range(n), n))
        for k, size in enumerate(sizes):
            totals[k] += evaluate(rows[-size:], rows[:-size])
    return [total / repeats for total in totals]


@wrong("different rows")
def mean_learning_curve(evaluate, n, sizes, repeats):
    rng = np.random.default_rng(4)
    return [np.mean([one_draw(evaluate, n, s, rng, True) for _ in range(repeats)]) for s in sizes]


@wrong("also tested on")
def mean_learning_curve(evaluate, n, sizes, repeats):
    rng = np.random.default_rng(4)
    shuffles = [rng.permutation(n) for _ in range(repeats)]
    return [np.mean([evaluate(rows[:size], rows) for rows in shuffles]) for size in sizes]


@wrong("score of one draw")
def mean_learning_curve(evaluate, n, sizes, repeats):
    return [one_draw(evaluate, n, size, np.random.default_rng(4)) for size in sizes]


@wrong("all the other rows")
def mean_learning_curve(evaluate, n, sizes, repeats):
    rng = np.random.default_rng(4)
    shuffles = [rng.permutation(n) for _ in range(repeats)]
    return [np.mean([evaluate(rows[:s], rows[max(sizes) :]) for rows in shuffles]) for s in sizes]


@wrong("earlier sizes")
def mean_learning_curve(evaluate, n, sizes, repeats):
    rng, scores, means = np.random.default_rng(4), [], []
    for size in sizes:
        scores += [one_draw(evaluate, n, size, rng) for _ in range(repeats)]
        means.append(np.mean(scores))
    return means


@wrong("sets are swapped")
def mean_learning_curve(evaluate, n, sizes, repeats):
    rng = np.random.default_rng(4)
    return [np.mean([one_draw(evaluate, n, n - s, rng) for _ in range(repeats)]) for s in sizes]


@wrong("all the scores")
def mean_learning_curve(evaluate, n, sizes, repeats):
    rng = np.random.default_rng(4)
    return [[one_draw(evaluate, n, size, rng) for _ in range(repeats)] for size in sizes]
