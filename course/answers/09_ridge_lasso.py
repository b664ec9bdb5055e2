"""Lesson 9: examples, planted cases and model-written answers."""

from itertools import permutations

import numpy as np
import pandas as pd
from sklearn.base import clone
from sklearn.linear_model import Lasso, LassoCV, LinearRegression, Ridge, RidgeCV
from sklearn.metrics import r2_score
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    cross_validate,
    train_test_split,
    validation_curve,
)

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "soft_threshold: np.maximum(np.abs(z) - t, 0) → np.maximum(0, np.abs(z) - t)": "A maximum ignores order.",
    "lasso_sweep: np.clip(rho, -alpha, alpha) → np.clip(-alpha, rho, alpha)": "Clipping first takes the maximum of these two.",
    "emptying_alpha: y - y.mean() → y.mean() - y": "Only the size of the covariance is used.",
    "penalty_contest: np.geomspace(0.1, 100000.0, 15) → np.geomspace(100000.0, 0.1, 15)": "The grid is the student's choice.",
    "penalty_contest: np.geomspace(0.1, 100000.0, 15) → np.geomspace(1.1, 100000.0, 15)": "The grid is the student's choice.",
    "penalty_contest: np.geomspace(0.1, 100000.0, 15) → np.geomspace(0.1, 100001.0, 15)": "The grid is the student's choice.",
    "penalty_contest: np.geomspace(0.1, 100000.0, 15) → np.geomspace(0.1, 99999.0, 15)": "The grid is the student's choice.",
    "penalty_contest: np.geomspace(0.1, 100000.0, 15) → np.geomspace(0.1, 100000.0, 16)": "The grid is the student's choice.",
    "penalty_contest: np.geomspace(0.1, 100000.0, 15) → np.geomspace(0.1, 100000.0, 14)": "The grid is the student's choice.",
    "penalty_contest: np.geomspace(0.01, 10, 15) → np.geomspace(10, 0.01, 15)": "The grid is the student's choice.",
    "penalty_contest: np.geomspace(0.01, 10, 15) → np.geomspace(0.01, 11, 15)": "The grid is the student's choice.",
    "penalty_contest: np.geomspace(0.01, 10, 15) → np.geomspace(0.01, 9, 15)": "The grid is the student's choice.",
    "penalty_contest: np.geomspace(0.01, 10, 15) → np.geomspace(0.01, 10, 16)": "The grid is the student's choice.",
    "penalty_contest: np.geomspace(0.01, 10, 15) → np.geomspace(0.01, 10, 14)": "The grid is the student's choice.",
}


def features(rng, rows, columns):
    return rng.normal(rng.uniform(1, 3, columns), 2, (rows, columns)).round(1)


def targets(rng, X):
    return (5 - 1.5 * X[:, 0] + rng.normal(size=len(X))).round(1)


# Exercise 1


@case("the target is a copy of the first feature")
def shuffled_r2(shuffled_r2, rng):
    X, repeats = rng.normal(size=(41, 12)), int(rng.integers(2, 4))
    luck = np.asarray(shuffled_r2(X, X[:, 0].copy(), repeats, rng), float)
    found = f"With {repeats} repeats, it gave {luck.round(2)}."
    check.that(luck.shape == (repeats,), "Return one score for each repeat.", found)
    check.that(
        luck.min() < 0.99,
        "The fit is still perfect, so each row has kept its own target. Fit to the shuffled `y`, and leave the rows of `X` alone.",
        found,
    )
    check.that(np.ptp(luck) > 1e-9, "The scores are all alike. Shuffle afresh each time.", found)


@case("there are six rows, so that every possible shuffle can be listed")
def shuffled_r2(shuffled_r2, rng):
    X, y = rng.normal(1, 1, (6, 2)), rng.normal(4, 2, 6)
    orders = np.array(list(permutations(y - y.mean())))
    basis = np.linalg.qr(X - X.mean(axis=0))[0]
    possible = ((orders @ basis) ** 2).sum(axis=1) / (orders**2).sum(axis=1)
    luck = np.asarray(shuffled_r2(X, y, 5, rng), float)
    check.that(luck.shape == (5,), "Return one score for each repeat.")

    def all_possible(scores):
        return np.abs(scores[:, None] - possible).min(axis=1).max() < 1e-7

    check.that(
        not all_possible(1 / (2 - luck)),
        "The arguments of `r2_score` are swapped. The targets come first, and then the predictions.",
    )
    check.that(
        luck.min() >= 0,
        "A training R² of OLS is never negative. Score each fit on the same rows and shuffled targets that it was fitted to.",
        f"It gave {luck.round(2)}.",
    )
    check.that(
        all_possible(luck),
        "No shuffle of the targets gives these scores. Use each target exactly once, fit with an intercept, and return the R² unrounded.",
    )


def training_r2(X, y):
    return LinearRegression().fit(X, y).score(X, y)


@right
def shuffled_r2(X, y, repeats, rng):
    return [training_r2(X[rng.permutation(len(X))], y) for _ in range(repeats)]


@right
def shuffled_r2(X, y, repeats, rng):
    scores, y = np.zeros(repeats), y.copy()
    for k in range(repeats):
        rng.shuffle(y)
        scores[k] = r2_score(y, LinearRegression().fit(X, y).predict(X))
    return scores


@wrong("each row has kept its own target")
def shuffled_r2(X, y, repeats, rng):
    orders = [rng.permutation(len(y)) for _ in range(repeats)]
    return [training_r2(X[order], y[order]) for order in orders]


@wrong("never negative")
def shuffled_r2(X, y, repeats, rng):
    return [LinearRegression().fit(X, rng.permutation(y)).score(X, y) for _ in range(repeats)]


@wrong("are swapped")
def shuffled_r2(X, y, repeats, rng):
    shuffles = [rng.permutation(y) for _ in range(repeats)]
    return [r2_score(LinearRegression().fit(X, z).predict(X), z) for z in shuffles]


@wrong("all alike")
def shuffled_r2(X, y, repeats, rng):
    return [training_r2(X, rng.permutation(y))] * repeats


@wrong("one score for each repeat")
def shuffled_r2(X, y, repeats, rng):
    return np.mean([training_r2(X, rng.permutation(y)) for _ in range(repeats)])


@wrong("each target exactly once")
def shuffled_r2(X, y, repeats, rng):
    return [training_r2(X, rng.choice(y, len(y))) for _ in range(repeats)]


# Exercise 2


@examples(without=("Ridge", "RidgeCV", "ridge_regression", "ElasticNet", "KernelRidge"))
def ridge_fit(rng):
    X = features(rng, 4, 1)
    yield "there is one feature", X, targets(rng, X), 3.0
    X = features(rng, 2, 2)
    X = np.r_[X, -X]
    yield "the features are already centred", X, targets(rng, X), 1.5
    X = features(rng, 5, 2)
    yield "there are several features, not centred", X, targets(rng, X), 7.5
    X = features(rng, 3, 4)
    yield "there are more features than rows", X, targets(rng, X), 0.3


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
    return [list(w), y.mean() - X.mean(axis=0) @ w]


@wrong("The intercept has been penalised along with the weights. It must be free.")
def ridge_fit(X, y, alpha):
    both = solved(np.column_stack([np.ones(len(y)), X]), y, alpha)
    return both[1:], both[0]


@wrong("The weights are right, but that intercept suits centred features only.")
def ridge_fit(X, y, alpha):
    return solved(X - X.mean(axis=0), y, alpha), y.mean()


@wrong("The weights are right, but the intercept is 0. It needs the means from before centring.")
def ridge_fit(X, y, alpha):
    return solved(X - X.mean(axis=0), y, alpha), 0.0


@wrong("The weights come from data that are not centred. Centre the columns before you solve.")
def ridge_fit(X, y, alpha):
    w = solved(X, y, alpha)
    return w, np.mean(y - X @ w)


@wrong(
    "The weights come from columns that are not centred, and the intercept suits centred features only."
)
def ridge_fit(X, y, alpha):
    return solved(X, y, alpha), y.mean()


@wrong("`alpha` is added to every entry of the matrix. It belongs on the diagonal alone.")
def ridge_fit(X, y, alpha):
    centred = X - X.mean(axis=0)
    w = np.linalg.solve(centred.T @ centred + alpha, centred.T @ (y - y.mean()))
    return w, np.mean(y - X @ w)


@wrong("The mean of the whole table is subtracted. Centre each column on its own mean.")
def ridge_fit(X, y, alpha):
    w = solved(X - X.mean(), y - y.mean(), alpha)
    return w, y.mean() - X.mean(axis=0) @ w


@wrong(
    "The penalty is n times too strong. Ridge adds it to the sum of squared errors, not the mean."
)
def ridge_fit(X, y, alpha):
    w = solved(X - X.mean(axis=0), y, len(y) * alpha)
    return w, np.mean(y - X @ w)


@wrong("Write this one yourself")
def ridge_fit(X, y, alpha):
    model = Ridge(alpha=alpha).fit(X, y)
    return model.coef_, model.intercept_


@wrong(
    "Those are the weights and intercept for standardised features. Only centre the columns, and give the intercept for the original data."
)
def ridge_fit(X, y, alpha):
    scaled = (X - X.mean(axis=0)) / X.std(axis=0)
    w = np.linalg.solve(scaled.T @ scaled + alpha * np.eye(X.shape[1]), scaled.T @ y)
    return w, y.mean()


# Exercise 3


@examples
def soft_threshold(rng):
    t = round(rng.uniform(0.6, 0.9), 2)
    yield "every entry is above the threshold", rng.uniform(1, 4, 3).round(1), t
    yield "an entry is below minus the threshold", rng.uniform(1, 4, 3).round(1) * [1, -1, -1], t
    yield "entries are small", rng.uniform(0.1, 0.5, 3).round(1) * [1, -1, 0], t
    yield "a small entry comes before a large one", rng.uniform(0.2, 0.5, 2).round(2) * [1, 9], t
    yield "z is an array of integers", rng.integers(2, 9, 3), t
    yield "z is a single number", round(rng.uniform(3, 6), 1), 1.7


@right
def soft_threshold(z, t):
    return np.where(z > t, z - t, np.where(z < -t, z + t, 0))


@right
def soft_threshold(z, t):
    return z - np.clip(z, -t, t)


@wrong("That is a hard threshold. The weights that survive must shrink as well.")
def soft_threshold(z, t):
    return np.where(np.abs(z) > t, z, 0)


@wrong("Every negative weight is set to zero. A large one should survive, and stay negative.")
def soft_threshold(z, t):
    return np.maximum(z - t, 0)


@wrong("The sizes are right, but the signs have been lost.")
def soft_threshold(z, t):
    return np.maximum(np.abs(z) - t, 0)


@wrong("A small weight is pushed past zero. It should stop there.")
def soft_threshold(z, t):
    return z - t * np.sign(z)


@wrong("A negative weight is pushed away from zero. The penalty pulls both signs towards it.")
def soft_threshold(z, t):
    return np.where(np.abs(z) > t, z - t, 0)


@wrong("Small weights are left as they were. Those are the ones that the lasso drops.")
def soft_threshold(z, t):
    return np.where(np.abs(z) > t, z - t * np.sign(z), z)


@wrong("Every entry gets the largest size. `np.max` gives one number for the whole array.")
def soft_threshold(z, t):
    return np.sign(z) * max(np.max(np.abs(z) - t), 0)


@wrong("The decimals are cut off. An array of integers cannot hold them, so work with floats.")
def soft_threshold(z, t):
    return (z - np.clip(z, -t, t)).astype(np.asarray(z).dtype)


# Exercise 4


@examples
def draw_penalty_curves(rng):
    X = features(rng, 12, 2)
    y, alphas = targets(rng, X), np.array([0.05, 0.4, 2.5])
    yield "the model is ridge", Ridge(), 30 * alphas, X, y, KFold(3, shuffle=True, random_state=1)
    noise = rng.normal(0, 2, 12).round(1)
    yield "the model is a lasso", Lasso(tol=1e-10), alphas, X, noise, KFold(2)


def fold_scores(model, alphas, X, y, folds, **options):
    return validation_curve(
        model, X, y, param_name="alpha", param_range=alphas, cv=folds, **options
    )


def draw_lines(ax, alphas, training, validation, pick=np.argmax):
    ax.plot(alphas, training, label="train R2")
    ax.plot(alphas, validation, "o-", label="validation R2")
    ax.scatter(alphas[pick(validation)], validation[pick(validation)], label="best alpha")
    ax.set(xlabel="alpha", ylabel="R2")
    ax.legend()


@right
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    models = [clone(model).set_params(alpha=alpha) for alpha in alphas]
    runs = [cross_validate(one, X, y, cv=folds, return_train_score=True) for one in models]
    means = pd.DataFrame([pd.DataFrame(run).mean() for run in runs])
    draw_lines(ax, alphas, means["train_score"], means["test_score"])


@right
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    search = GridSearchCV(model, {"alpha": alphas}, cv=folds, return_train_score=True).fit(X, y)
    ax.axhline(0)
    ax.semilogx(alphas, search.cv_results_["mean_test_score"], label="held out")
    ax.semilogx(alphas, search.cv_results_["mean_train_score"], label="training folds")
    ax.plot(search.best_params_["alpha"], search.best_score_, "*", label="highest validation score")
    ax.set(xlabel="penalty", ylabel="score")
    ax.legend()


@wrong("The training line comes from a fit to all the rows. Average the folds' training scores.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    _, unseen = fold_scores(model, alphas, X, y, folds)
    whole = [model.set_params(alpha=alpha).fit(X, y).score(X, y) for alpha in alphas]
    draw_lines(ax, alphas, whole, unseen.mean(axis=1))


@wrong("The dot marks the lowest validation score. A higher R² is better.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    draw_lines(ax, alphas, *np.mean(fold_scores(model, alphas, X, y, folds), axis=2), np.argmin)


@wrong("These scores come from five folds in row order. Pass on the `folds` that you are given.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    draw_lines(ax, alphas, *np.mean(fold_scores(model, alphas, X, y, 5), axis=2))


@wrong("These are ridge's scores even when `model` is a lasso. Use the model that you are given.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    draw_lines(ax, alphas, *np.mean(fold_scores(Ridge(), alphas, X, y, folds), axis=2))


@wrong("The horizontal values are logarithms. Plot the alphas themselves, on a log axis.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    draw_lines(ax, np.log10(alphas), *np.mean(fold_scores(model, alphas, X, y, folds), axis=2))


@wrong("The lines are flat, because the model keeps its first penalty. Set each alpha in turn.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    same = [model.alpha] * len(alphas)
    draw_lines(ax, alphas, *np.mean(fold_scores(model, same, X, y, folds), axis=2))


@wrong(
    "The dot is at the smallest alpha, where the training score is best. Mark the validation peak."
)
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    draw_lines(ax, alphas, *np.mean(fold_scores(model, alphas, X, y, folds), axis=2), lambda _: 0)


@wrong(
    "The dot is drawn at the best score's position in the array. Use the alpha at that position."
)
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    training, validation = np.mean(fold_scores(model, alphas, X, y, folds), axis=2)
    draw_lines(ax, alphas, training, validation)
    ax.collections[0].set_offsets([[validation.argmax(), validation.max()]])


@wrong(
    "The dot is drawn at the best score's position in the array. Use the alpha at that position, and label both axes."
)
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    training, validation = np.mean(fold_scores(model, alphas, X, y, folds), axis=2)
    draw_lines(ax, alphas, training, validation)
    ax.collections[0].set_offsets([[validation.argmax(), validation.max()]])
    ax.set(xlabel="", ylabel="")


@wrong("The lines show the last fold alone. Average each alpha's scores over all the folds.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    draw_lines(ax, alphas, *np.array(fold_scores(model, alphas, X, y, folds))[:, :, -1])


@wrong("Each mean includes the scores of the earlier alphas. Start afresh for each alpha.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    means = np.mean(fold_scores(model, alphas, X, y, folds), axis=2)
    draw_lines(ax, alphas, *(means.cumsum(axis=1) / np.arange(1, len(alphas) + 1)))


@wrong("The scores are in per cent. Plot each R² as it is, so that a perfect fit is 1.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    draw_lines(ax, alphas, *(100 * np.mean(fold_scores(model, alphas, X, y, folds), axis=2)))


@wrong("The lines show one minus R², which is a share of error. Plot R² itself.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    errors = 1 - np.mean(fold_scores(model, alphas, X, y, folds), axis=2)
    draw_lines(ax, alphas, *errors, np.argmin)


@wrong("The lines show mean squared errors. Plot R², which is a regression's default score.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    scores = fold_scores(model, alphas, X, y, folds, scoring="neg_mean_squared_error")
    draw_lines(ax, alphas, *-np.mean(scores, axis=2), np.argmin)


@wrong("The lines show negative mean squared errors. Plot R², a regression's default score.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    scores = fold_scores(model, alphas, X, y, folds, scoring="neg_mean_squared_error")
    draw_lines(ax, alphas, *np.mean(scores, axis=2))


@wrong("The axes are swapped. The alphas go across, and the scores go up.")
def draw_penalty_curves(ax, model, alphas, X, y, folds):
    training, validation = np.mean(fold_scores(model, alphas, X, y, folds), axis=2)
    ax.plot(training, alphas, label="Training")
    ax.plot(validation, alphas, label="Validation")
    ax.plot(validation.max(), alphas[validation.argmax()], "o", label="Best")
    ax.set(xlabel="R2", ylabel="alpha")
    ax.legend()


# Exercise 5


def model_with(name, alpha):
    return LinearRegression() if name == "OLS" else {"Ridge": Ridge, "Lasso": Lasso}[name](alpha)


def penalties(results):
    check.that(
        set(results) == {"OLS", "Ridge", "Lasso"},
        'Return a dict with the keys "OLS", "Ridge" and "Lasso".',
    )
    check.that(results["OLS"][0] == 0, "Each pair is `(alpha, r2)`, and the alpha of OLS is 0.")
    alphas = {name: float(results[name][0]) for name in ("Ridge", "Lasso")}
    check.that(min(alphas.values()) > 0, "Ridge and the lasso each need a positive alpha.")
    return alphas


def is_same_choice(first, second):
    return all(np.isclose(first[name], second[name]) for name in first)


def require_true_scores(results, X, y, X_new, y_new):
    for name in ("OLS", "Ridge", "Lasso"):
        alpha, r2 = results[name]
        model = model_with(name, alpha).fit(X, y)
        if abs(r2 - (truth := model.score(X_new, y_new))) < 0.006:
            continue
        found = f"For {name} with alpha = {alpha:.3g} it gave {r2:.3f}, not {truth:.3f}."
        check.that(
            abs(r2 - model.score(X, y)) > 0.001,
            "That is the R² on the training set. Report the score on the test set.",
            found,
        )
        check.that(
            abs(r2 - 100 * truth) > 0.01,
            "That R² is in per cent. Return it as a fraction, so that a perfect fit is 1.",
            found,
        )
        check.that(
            abs(r2 - r2_score(model.predict(X_new), y_new)) > 1e-6,
            "The arguments of `r2_score` are swapped. The targets come first, and then the predictions.",
            found,
        )
        check.that(
            abs(r2 - r2_score(y_new, np.full(len(y_new), y.mean()))) > 1e-6,
            "That is the score of a model whose weights are all zero. Refit with the alpha that you chose, not the last one that you tried.",
            found,
        )
        check.that(
            abs(r2 - model.fit(X_new, y_new).score(X_new, y_new)) > 0.001,
            "The model is fitted on the test set. Fit it on the training set alone.",
            found,
        )
        check.that(
            False,
            "A score is not the test R² of the model with the alpha beside it. Refit with that alpha on the whole training set, and report the test score, not a validation score.",
            found,
        )


def chosen_models(penalty_contest, X, y, training):
    """Ridge and the lasso, fitted to the first `training` rows with the answer's penalties."""
    results = penalty_contest(X[:training], y[:training], X[training:], y[training:])
    return {
        name: model_with(name, alpha).fit(X[:training], y[:training])
        for name, alpha in penalties(results).items()
    }


def standardised(y, training):
    """So that neither the level nor the size of a target tells which penalty it needs."""
    return (y - y[:training].mean()) / y[:training].std()


def signs(rng, size):
    return rng.choice([-1, 1], size)


def described(name, alpha, r2):
    return f"{name} with alpha = {alpha:.3g} has a test R² of {r2:.2f}."


def require_weak_penalties(penalty_contest, rng):
    """Many rows, on which each of many features matters a little. Returns the table and alphas."""
    training, columns = rng.integers(150, 200), rng.integers(14, 19)
    X = rng.normal(size=(training + 100, columns))
    y = standardised(X @ signs(rng, columns) + rng.normal(0, 2, len(X)), training)
    X *= rng.uniform(2, 4)
    split = X[:training], y[:training], X[training:], y[training:]
    results = penalty_contest(*split)
    alphas = penalties(results)
    require_true_scores(results, *split)
    for name, alpha in alphas.items():
        r2 = results[name][1]
        check.that(
            r2 > 0.4,
            "A penalty is far too strong for so many rows. Is each one chosen afresh for each table, by the score on validation rows, from a wide grid on a log scale?",
            described(name, alpha, r2),
        )
    return split, alphas


def require_strong_penalties(penalty_contest, rng):
    # A sound search sometimes fits an accident, so each model has several tables on which to refuse.
    overfitting = ["Ridge", "Lasso"]
    for _ in range(10):
        training = rng.integers(28, 36)
        X = rng.normal(0, rng.uniform(8, 12), (training + 20, training - 4))
        y = standardised(rng.normal(size=len(X)), training)
        models = chosen_models(penalty_contest, X, y, training)
        scores = {name: models[name].score(X[:training], y[:training]) for name in overfitting}
        overfitting = [name for name in overfitting if scores[name] > 0.3]
        if not overfitting:
            return
    name = overfitting[0]
    check.that(
        False,
        "A penalty is far too weak for a target that no feature predicts. Is each one chosen afresh for each target, by the score on validation rows, from a grid that reaches large values?",
        f"{name} with alpha = {models[name].alpha:.3g} has a training R² of {scores[name]:.2f}, all of it luck.",
    )


@case("there are many rows, and every feature matters", step="the test scores")
def penalty_contest(penalty_contest, rng):
    require_weak_penalties(penalty_contest, rng)


@case("the target is pure noise", step="the test scores")
def penalty_contest(penalty_contest, rng):
    require_strong_penalties(penalty_contest, rng)


def require_good_penalties(penalty_contest, rng, scale):
    """Many noisy readings of one factor, for which too weak and too strong a penalty both fail.

    Returns the table on which the answer succeeded, and its models there.
    """
    # A sound search can be unlucky on so few rows, so it has four tables on which to succeed.
    for _ in range(4):
        training = rng.integers(28, 36)
        factor = rng.normal(size=training + 200)
        readings = factor[:, None] + rng.normal(size=(len(factor), training - 4))
        X = scale * readings * signs(rng, training - 4)
        y = standardised(factor + rng.normal(0, 0.5, len(factor)), training)
        models = chosen_models(penalty_contest, X, y, training)
        scores = {name: model.score(X[training:], y[training:]) for name, model in models.items()}
        poor = [name for name, least in [("Ridge", 0.6), ("Lasso", 0.45)] if scores[name] < least]
        if not poor:
            return X, y, training, models
    name = poor[0]
    found = described(name, models[name].alpha, scores[name])
    check.that(
        models[name].score(X[:training], y[:training]) < 0.8,
        "A penalty is far too weak, so the model overfits. Choose it by the score on validation rows, where a higher R² is better, from a wide grid on a log scale.",
        found,
    )
    check.that(
        False,
        "A penalty is far too strong, so the model underfits. Choose it by the score on validation rows, where a higher R² is better, from a wide grid on a log scale.",
        found,
    )


@case("there are many rows, and then other test targets", step="the penalties")
def penalty_contest(penalty_contest, rng):
    (*given, y_test), first = require_weak_penalties(penalty_contest, rng)
    # The true test targets reward a weak penalty, and their opposites reward the strongest.
    second = penalties(penalty_contest(*given, -y_test))
    if not is_same_choice(first, second):
        found = " ".join(f"{name}: {first[name]:.3g}, then {second[name]:.3g}." for name in first)
        check.that(
            is_same_choice(first, penalties(penalty_contest(*given, y_test))),
            "Two calls with the same data choose different penalties. Fix your random seeds.",
            found,
        )
        check.that(
            False,
            "The choice of alpha changes with the test targets. Choose it from the training set alone, with fixed random seeds.",
            found,
        )


def require_a_stronger_penalty_for_noise(penalty_contest, rng, X, training, earlier_alpha):
    """The features stay the same, so only the target can tell that there is nothing to learn."""
    for _ in range(12):
        y = standardised(rng.normal(size=len(X)), training)
        alpha = chosen_models(penalty_contest, X, y, training)["Ridge"].alpha
        if alpha > 2 * earlier_alpha:
            return
    check.that(
        False,
        "Ridge's penalty does not rise when the same features get a target of pure noise. Choose it afresh for each target, by the score on validation rows.",
        f"It was {earlier_alpha:.3g} for a target that they predict, and {alpha:.3g} for noise.",
    )


@case("the same few rows of small features get several targets", step="the penalties")
def penalty_contest(penalty_contest, rng):
    X, _, training, noisy = require_good_penalties(penalty_contest, rng, rng.uniform(0.5, 0.8))
    require_a_stronger_penalty_for_noise(penalty_contest, rng, X, training, noisy["Ridge"].alpha)
    for _ in range(4):
        first, second = rng.choice(X.shape[1], 2, replace=False)
        y = standardised(X[:, first] - X[:, second], training)
        exact = chosen_models(penalty_contest, X, y, training)
        scores = {name: model.score(X[training:], y[training:]) for name, model in exact.items()}
        if min(scores.values()) > 0.85 and exact["Ridge"].alpha < noisy["Ridge"].alpha / 2:
            return
    name = min(scores, key=scores.get)
    check.that(
        False,
        "A penalty is far too strong for a target without noise. Is it chosen afresh for each target, by the score on validation rows, from a grid that reaches small values?",
        described(name, exact[name].alpha, scores[name]),
    )


@case("the target is pure noise", step="the penalties")
def penalty_contest(penalty_contest, rng):
    require_strong_penalties(penalty_contest, rng)


def contest_by(merit, X_train, y_train, X_test, y_test):
    """A contest in which the model with the highest `merit(model)` gives the penalty."""
    grids = {"OLS": [0], "Ridge": np.logspace(-1, 5, 7), "Lasso": np.logspace(-2, 1, 7)}
    results = {}
    for name, grid in grids.items():
        alpha = max(grid, key=lambda alpha: merit(model_with(name, alpha)))
        results[name] = alpha, model_with(name, alpha).fit(X_train, y_train).score(X_test, y_test)
    return results


@right
def penalty_contest(X_train, y_train, X_test, y_test):
    X, X_held, y, y_held = train_test_split(X_train, y_train, test_size=0.3, random_state=1)
    return contest_by(lambda m: m.fit(X, y).score(X_held, y_held), X_train, y_train, X_test, y_test)


@right
def penalty_contest(X_train, y_train, X_test, y_test):
    results = {"OLS": [0, LinearRegression().fit(X_train, y_train).score(X_test, y_test)]}
    folds = KFold(3, shuffle=True, random_state=1)
    for model, grid in [(Ridge(), np.logspace(-1, 5, 5)), (Lasso(), np.logspace(-2, 1, 4))]:
        search = GridSearchCV(model, {"alpha": grid}, cv=folds).fit(X_train, y_train)
        results[type(model).__name__] = [search.best_params_["alpha"], search.score(X_test, y_test)]
    return results


@right
def penalty_contest(X_train, y_train, X_test, y_test):
    ridge = RidgeCV(alphas=np.logspace(-1, 5, 15))
    lasso = LassoCV(alphas=np.logspace(-2, 1, 15), cv=KFold(10, shuffle=True, random_state=3))
    models = {"OLS": LinearRegression(), "Ridge": ridge, "Lasso": lasso}
    scores = {name: m.fit(X_train, y_train).score(X_test, y_test) for name, m in models.items()}
    return {name: (getattr(m, "alpha_", 0), scores[name]) for name, m in models.items()}


@right
def penalty_contest(X_train, y_train, X_test, y_test):
    # The strongest penalty whose error is within one standard error of the lowest.
    lasso = LassoCV(alphas=np.logspace(-2, 1, 15)).fit(X_train, y_train)
    errors = lasso.mse_path_.mean(axis=1)
    limit = errors.min() + lasso.mse_path_[errors.argmin()].std() / np.sqrt(5)
    ridge = RidgeCV(alphas=np.logspace(-1, 5, 15)).fit(X_train, y_train)
    alphas = {"OLS": 0, "Ridge": ridge.alpha_, "Lasso": lasso.alphas_[errors <= limit].max()}
    return {
        name: (alpha, model_with(name, alpha).fit(X_train, y_train).score(X_test, y_test))
        for name, alpha in alphas.items()
    }


@wrong("changes with the test targets")
def penalty_contest(X_train, y_train, X_test, y_test):
    split = X_train, y_train, X_test, y_test
    return contest_by(lambda m: m.fit(X_train, y_train).score(X_test, y_test), *split)


@wrong("far too weak")
def penalty_contest(X_train, y_train, X_test, y_test):
    split = X_train, y_train, X_test, y_test
    return contest_by(lambda m: m.fit(X_train, y_train).score(X_train, y_train), *split)


@wrong("far too weak")
def penalty_contest(X_train, y_train, X_test, y_test):
    models = {"OLS": LinearRegression(), "Ridge": RidgeCV(), "Lasso": LassoCV(alphas=[0.01, 1])}
    scores = {name: m.fit(X_train, y_train).score(X_test, y_test) for name, m in models.items()}
    return {name: (getattr(m, "alpha_", 0), scores[name]) for name, m in models.items()}


@wrong("are swapped")
def penalty_contest(X_train, y_train, X_test, y_test):
    results = {}
    for name, alpha in [("OLS", 0), ("Ridge", 100), ("Lasso", 0.5)]:
        predictions = model_with(name, alpha).fit(X_train, y_train).predict(X_test)
        results[name] = alpha, r2_score(predictions, y_test)
    return results


@wrong("far too")
def penalty_contest(X_train, y_train, X_test, y_test):
    alphas = (100, 0.1) if X_train.shape[1] > 15 else (0.1, 0.01)
    return {
        name: (alpha, model_with(name, alpha).fit(X_train, y_train).score(X_test, y_test))
        for name, alpha in zip(["OLS", "Ridge", "Lasso"], [0, *alphas])
    }


@wrong("far too strong")
def penalty_contest(X_train, y_train, X_test, y_test):
    return {
        name: (alpha, model_with(name, alpha).fit(X_train, y_train).score(X_test, y_test))
        for name, alpha in [("OLS", 0), ("Ridge", 1000), ("Lasso", 1)]
    }


@wrong("does not rise")
def penalty_contest(X_train, y_train, X_test, y_test):
    # No search: the penalties follow the size of the features.
    size = X_train.std()
    return {
        name: (alpha, model_with(name, alpha).fit(X_train, y_train).score(X_test, y_test))
        for name, alpha in [("OLS", 0), ("Ridge", 10 * size**2), ("Lasso", 0.04 * size)]
    }


@wrong("for a target that no feature predicts")
def penalty_contest(X_train, y_train, X_test, y_test):
    # Only ridge's penalty is searched for.
    ridge = RidgeCV(np.logspace(-1, 5, 15)).fit(X_train, y_train)
    return {
        name: (alpha, model_with(name, alpha).fit(X_train, y_train).score(X_test, y_test))
        for name, alpha in [("OLS", 0), ("Ridge", ridge.alpha_), ("Lasso", 0.05 * X_train.std())]
    }


@wrong("far too strong for so many rows")
def penalty_contest(X_train, y_train, X_test, y_test):
    # No search: a formula, with a weak penalty wherever OLS fits exactly.
    size = X_train.std() * (1 if training_r2(X_train, y_train) < 0.9999 else 0.01)
    return {
        name: (alpha, model_with(name, alpha).fit(X_train, y_train).score(X_test, y_test))
        for name, alpha in [("OLS", 0), ("Ridge", 150 * size**2), ("Lasso", 0.3 * size)]
    }


@wrong("does not rise")
def penalty_contest(X_train, y_train, X_test, y_test):
    # No search: one fixed pair for large features, one for an exact fit and one for the rest.
    alphas = (15, 0.08) if training_r2(X_train, y_train) < 0.9999 else (0.1, 0.01)
    if X_train.std() > 6:
        alphas = (1e5, 10)
    return {
        name: (alpha, model_with(name, alpha).fit(X_train, y_train).score(X_test, y_test))
        for name, alpha in zip(["OLS", "Ridge", "Lasso"], [0, *alphas])
    }


@wrong("in per cent")
def penalty_contest(X_train, y_train, X_test, y_test):
    return {
        name: (alpha, 100 * model_with(name, alpha).fit(X_train, y_train).score(X_test, y_test))
        for name, alpha in [("OLS", 0), ("Ridge", 100), ("Lasso", 0.1)]
    }


@wrong("on a log scale")
def penalty_contest(X_train, y_train, X_test, y_test):
    ridge, lasso = RidgeCV(np.linspace(0.1, 1e5, 15)), LassoCV(alphas=np.linspace(0.01, 10, 15))
    models = {"OLS": LinearRegression(), "Ridge": ridge, "Lasso": lasso}
    scores = {name: m.fit(X_train, y_train).score(X_test, y_test) for name, m in models.items()}
    return {name: (getattr(m, "alpha_", 0), scores[name]) for name, m in models.items()}


@wrong("R² on the training set")
def penalty_contest(X_train, y_train, X_test, y_test):
    X, X_held, y, y_held = train_test_split(X_train, y_train, test_size=0.3, random_state=1)
    split = X_train, y_train, X_train, y_train
    return contest_by(lambda m: m.fit(X, y).score(X_held, y_held), *split)


@wrong("uses none of its arguments")
def penalty_contest(X_train, y_train, X_test, y_test):
    return {"OLS": (0, -0.27), "Ridge": (1000, 0.09), "Lasso": (1, 0.26)}


# Exercise 6


@examples
def system_hedge(rng):
    X = features(rng, 5, 2)
    yield "there are two indices", X / 100, targets(rng, X) / 100, round(rng.uniform(5, 15), 1)
    X = features(rng, 6, 3)
    yield "there are three indices, and a mild penalty", X / 100, targets(rng, X) / 100, 0.5


def ridge_weights(X, y, alpha):
    return Ridge(alpha=alpha).fit(X, y).coef_


@right
def system_hedge(X, y, alpha):
    return ridge_weights(100 * X, 100 * y, alpha)


@right
def system_hedge(X, y, alpha):
    return ridge_weights(-X[::-1] - 0.0001, -y[::-1] - 0.0001, alpha * 0.0001)


@wrong("The fault remains: the weights are those of a penalty that is 100 times too strong.")
def system_hedge(X, y, alpha):
    return ridge_weights(X, y, alpha / 100)


@wrong(
    "The penalty is now 10,000 times too strong. It suits per cent, but the returns are decimals."
)
def system_hedge(X, y, alpha):
    return ridge_weights(X, y, alpha)


@wrong("The penalty is now a million times too strong. Smaller errors need a smaller penalty.")
def system_hedge(X, y, alpha):
    return ridge_weights(X, y, alpha * 100)


@wrong("The penalty is still 10 times too strong. By what factor do the squared errors shrink?")
def system_hedge(X, y, alpha):
    return ridge_weights(X, y, alpha / 1000)


@wrong("The penalty is now 100 times too weak. `alpha` must stay in step with the squared errors.")
def system_hedge(X, y, alpha):
    return ridge_weights(100 * X, 100 * y, alpha / 100)


@wrong("Those are the weights of OLS. The fund wants ridge, with the penalty that is passed in.")
def system_hedge(X, y, alpha):
    return LinearRegression().fit(X, y).coef_


@wrong("The weights are multiplied by 100, but the penalty that shrank them is still too strong.")
def system_hedge(X, y, alpha):
    return 100 * ridge_weights(X, y, alpha / 100)


@wrong(
    "Only `X` is put into per cent, so the weights are 100 times too small. `y` needs the same units."
)
def system_hedge(X, y, alpha):
    return ridge_weights(100 * X, y, alpha)


@wrong(
    "The weights are 100 times those of a penalty that is far too strong. If you put `y` into per cent, `X` needs the same units."
)
def system_hedge(X, y, alpha):
    return ridge_weights(X, 100 * y, alpha)


@wrong("The days of `X` and `y` no longer match. Reverse both, or neither.")
def system_hedge(X, y, alpha):
    return ridge_weights(X[::-1], y, alpha / 100**2)


@wrong(
    "The penalty has been adjusted twice: the returns are in per cent, and `alpha` suits decimals."
)
def system_hedge(X, y, alpha):
    return ridge_weights(100 * X, 100 * y, alpha / 100**2)


# Exercise 7


def market(rng, days, hedges):
    X = features(rng, days, hedges)
    return X, targets(rng, X)


@examples(step="the first hedge")
def hedged_returns(rng):
    yield "one hedge is held to the end", LinearRegression(), *market(rng, 7, 1), 4, 3
    ridge = Ridge(alpha=round(rng.uniform(2, 9), 1))
    yield "the model is ridge, with two features", ridge, *market(rng, 7, 2), 5, 2


@examples(step="the later hedges")
def hedged_returns(rng):
    yield "a new hedge is set every day", LinearRegression(), *market(rng, 7, 1), 4, 1
    ridge = Ridge(alpha=round(rng.uniform(2, 9), 1))
    yield "each hedge is held for several days", ridge, *market(rng, 9, 2), 5, 2
    yield "the last hedge is held for fewer days", ridge, *market(rng, 11, 2), 4, 3


def walk(X, y, window, every, hedge):
    """Each day's return, less `hedge(today, held)`: what the hedge set today earns on those rows."""
    pieces = []
    for today in range(window, len(y), every):
        held = slice(today, today + every)
        pieces.append(y[held] - hedge(today, X[held]))
    return np.concatenate(pieces)


def fitted_between(model, X, y, first, end):
    return clone(model).fit(X[first:end], y[first:end])


def usual_walk(model, X, y, window, every):
    def hedge(today, held):
        return held @ fitted_between(model, X, y, today - window, today).coef_

    return walk(X, y, window, every, hedge)


@right
def hedged_returns(model, X, y, window, every):
    returns = []
    for day in range(window, len(y)):
        if (day - window) % every == 0:
            fitted = fitted_between(model, X, y, day - window, day)
        returns.append(y[day] - fitted.predict(X[[day]])[0] + fitted.intercept_)
    return returns


@right
def hedged_returns(model, X, y, window, every):
    weights = pd.DataFrame(np.nan, range(len(y)), range(X.shape[1]))
    for day in range(window, len(y), every):
        weights.loc[day] = fitted_between(model, X, y, day - window, day).coef_
    return (y - (weights.ffill() * X).sum(axis=1)).iloc[window:]


@wrong("The intercept is subtracted too, as `predict` includes it. A hedge earns only wᵀx.")
def hedged_returns(model, X, y, window, every):
    def hedge(today, held):
        return fitted_between(model, X, y, today - window, today).predict(held)

    return walk(X, y, window, every, hedge)


@wrong("The later hedges are fitted to all the earlier days. Use only the last `window` of them.")
def hedged_returns(model, X, y, window, every):
    def hedge(today, held):
        return held @ fitted_between(model, X, y, 0, today).coef_

    return walk(X, y, window, every, hedge)


@wrong("The intercept is subtracted too. Also, each fit must use only the last `window` days.")
def hedged_returns(model, X, y, window, every):
    def hedge(today, held):
        return fitted_between(model, X, y, 0, today).predict(held)

    return walk(X, y, window, every, hedge)


@wrong("The fit includes the day on which the hedge is set. That morning, its return is unknown.")
def hedged_returns(model, X, y, window, every):
    def hedge(today, held):
        return held @ fitted_between(model, X, y, today - window, today + 1).coef_

    return walk(X, y, window, every, hedge)


@wrong("The window is one day late, so it includes the day on which the hedge is set.")
def hedged_returns(model, X, y, window, every):
    def hedge(today, held):
        return held @ fitted_between(model, X, y, today - window + 1, today + 1).coef_

    return walk(X, y, window, every, hedge)


@wrong(
    "The hedge is added, where it must be subtracted. Also, the window is one day late, so it includes the day on which the hedge is set."
)
def hedged_returns(model, X, y, window, every):
    def hedge(today, held):
        return -held @ fitted_between(model, X, y, today - window + 1, today + 1).coef_

    return walk(X, y, window, every, hedge)


@wrong("The loop stops one hedge too early. The last hedge counts, however few days are left.")
def hedged_returns(model, X, y, window, every):
    pieces = []
    for today in range(window, len(y) - every, every):
        weights = fitted_between(model, X, y, today - window, today).coef_
        pieces.append((y - X @ weights)[today : today + every])
    return np.concatenate(pieces)


@wrong("Each hedge is held for `window` days, so days are counted twice. Hold it for `every` days.")
def hedged_returns(model, X, y, window, every):
    pieces = []
    for today in range(window, len(y), every):
        weights = fitted_between(model, X, y, today - window, today).coef_
        pieces.append((y - X @ weights)[today : today + window])
    return np.concatenate(pieces)


@wrong("Each hedge is held to the last day, so days are counted twice. Hold it for `every` days.")
def hedged_returns(model, X, y, window, every):
    pieces = []
    for today in range(window, len(y), every):
        weights = fitted_between(model, X, y, today - window, today).coef_
        pieces.append((y - X @ weights)[today:])
    return np.concatenate(pieces)


@wrong("The fit leaves out yesterday. A slice already stops one row before its end.")
def hedged_returns(model, X, y, window, every):
    def hedge(today, held):
        return held @ fitted_between(model, X, y, today - window, today - 1).coef_

    return walk(X, y, window, every, hedge)


@wrong("The model is fitted to all the days, so it has seen those on which it is scored.")
def hedged_returns(model, X, y, window, every):
    return y[window:] - X[window:] @ model.fit(X, y).coef_


@wrong("The first hedge is held to the end. Fit the model again every `every` days.")
def hedged_returns(model, X, y, window, every):
    return usual_walk(model, X, y, window, len(y))


@wrong(
    "Only the first day of each hedge is returned. A hedge earns a return on every day that it is held."
)
def hedged_returns(model, X, y, window, every):
    return usual_walk(model, X, y, window, every)[::every]


@wrong("A new hedge is set every day. Hold each one for `every` days.")
def hedged_returns(model, X, y, window, every):
    return usual_walk(model, X, y, window, 1)


@wrong("The last days are missing. The last hedge counts, even if it is held for fewer days.")
def hedged_returns(model, X, y, window, every):
    whole_periods = (len(y) - window) // every
    return usual_walk(model, X, y, window, every)[: whole_periods * every]


@wrong("That is wᵀx alone. The hedged return is `y` minus it.")
def hedged_returns(model, X, y, window, every):
    return y[window:] - usual_walk(model, X, y, window, every)


@wrong("The hedge is bought, which adds to the risk. The company sells it, so subtract wᵀx.")
def hedged_returns(model, X, y, window, every):
    return 2 * y[window:] - usual_walk(model, X, y, window, every)


@wrong("These are the returns of an OLS hedge, whatever `model` is. Fit the model that is given.")
def hedged_returns(model, X, y, window, every):
    return usual_walk(LinearRegression(), X, y, window, every)


# Exercise 8


@examples(without=("Lasso", "LassoCV", "ElasticNet", "lasso_path", "enet_path"))
def lasso_sweep(rng):
    X = features(rng, 3, 3)
    X[0, 1] = 0
    y = (X @ [-2, 1.5, 0.2]).round(1)
    X, y, w = np.r_[X, -X], np.r_[y, -y], rng.uniform(0.2, 1, 3).round(1)
    yield "there is one feature, and its weight starts at 0", X[:, :1], y, np.zeros(1), 0.3
    yield "there are several features", X, y, w, 0.7
    yield "the penalty is very strong", X, y, w, 500.0
    yield "a column is all zeros", X * [0, 1, 1], y, w, 0.2


def shrink(z, t):
    return z - np.clip(z, -t, t)


def partial_covariance(X, y, w, j):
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
        rho = partial_covariance(X, y, w, j)
        w[j] = 0 if abs(rho) <= alpha else (rho - np.copysign(alpha, rho)) / X[:, j].var()
    return w


@wrong("Sums have replaced the means, so the penalty is n times too weak.")
def lasso_sweep(X, y, w, alpha):
    for j in range(len(w)):
        w[j] = shrink(partial_covariance(X, y, w, j), alpha / len(y)) / (X[:, j].var() or 1)
    return w


@wrong("The partial residual must leave out the part that feature j itself predicts.")
def lasso_sweep(X, y, w, alpha):
    for j in range(len(w)):
        w[j] = shrink(np.mean(X[:, j] * (y - X @ w)), alpha) / (X[:, j].var() or 1)
    return w


@wrong("Every update uses the starting weights. Use the newest values of the others.")
def lasso_sweep(X, y, w, alpha):
    rhos = [partial_covariance(X, y, w, j) for j in range(len(w))]
    return [shrink(rho, alpha) / (column.var() or 1) for rho, column in zip(rhos, X.T)]


@wrong("The column of zeros kept its old weight, which costs a penalty and predicts nothing.")
def lasso_sweep(X, y, w, alpha):
    for j in np.flatnonzero(X.var(axis=0)):
        w[j] = shrink(partial_covariance(X, y, w, j), alpha) / X[:, j].var()
    return w


# Exercise 9


@examples(without=("Lasso", "LassoCV", "lasso_path", "lars_path", "enet_path"))
def emptying_alpha(rng):
    X = features(rng, 6, 3) * [3, 1, 1]
    yield "the strongest feature raises the target", X, -targets(rng, X)
    yield "the strongest feature lowers the target", X, targets(rng, X)


@right
def emptying_alpha(X, y):
    return max(abs(np.cov(column, y, ddof=0)[0, 1]) for column in X.T)


@right
def emptying_alpha(X, y):
    return np.linalg.norm(y @ (X - X.mean(axis=0)) / len(X), np.inf)


@wrong("That is on the scale of a sum. scikit-learn's objective divides the SSE by 2n.")
def emptying_alpha(X, y):
    return np.abs(X.T @ (y - y.mean())).max()


@wrong("A negative covariance pulls just as hard as a positive one. Compare their sizes.")
def emptying_alpha(X, y):
    return (X.T @ (y - y.mean())).max() / len(y)


@wrong("The intercept is not penalised, so centre the data first.")
def emptying_alpha(X, y):
    return np.abs(X.T @ y).max() / len(y)


# Exercise 10


@examples
def effective_parameters(rng):
    yield "there are more rows than features", features(rng, 5, 2), 6.5
    yield "there are more features than rows", features(rng, 3, 4), 0.7


@right
def effective_parameters(X, alpha):
    return sum(Ridge(alpha=alpha).fit(X, y).predict(X)[i] for i, y in enumerate(np.eye(len(X))))


@right
def effective_parameters(X, alpha):
    s = np.linalg.svd(X - X.mean(axis=0), compute_uv=False)
    return 1 + np.sum(s**2 / (s**2 + alpha))


@wrong("The intercept follows the targets too, and it is missing from the count.")
def effective_parameters(X, alpha):
    centred = X - X.mean(axis=0)
    return np.trace(solved(centred, centred, alpha))


@wrong("That adds up the moves of all the predictions. Count only the raised row's own.")
def effective_parameters(X, alpha):
    return Ridge(alpha=alpha).fit(X, np.eye(len(X))).predict(X).sum()


@wrong("The intercept is not penalised, so the algebra needs centred columns.")
def effective_parameters(X, alpha):
    return 1 + np.trace(solved(X, X, alpha))


@wrong(
    "That is the formula for ridge without an intercept. With one, the columns must be centred, and the intercept counts too."
)
def effective_parameters(X, alpha):
    squares = np.linalg.svd(X, compute_uv=False) ** 2
    return np.sum(squares / (squares + alpha))
