"""Model-written answers for lesson 7."""

import math

import numpy as np
import pandas as pd
from scipy import special
from sklearn import metrics
from sklearn.base import clone
from sklearn.multiclass import OneVsRestClassifier

from course.answers import right, wrong


@right
def rest_targets(labels):
    return {k: [int(label == k) for label in labels] for k in set(labels.tolist())}


@right
def rest_targets(labels):
    return {k: pd.Series(labels).eq(k) for k in pd.unique(labels)}


@wrong("keys are positions")
def rest_targets(labels):
    return {i: labels == k for i, k in enumerate(np.unique(labels))}


@wrong("are swapped")
def rest_targets(labels):
    return {k: labels != k for k in np.unique(labels)}


@wrong("row numbers")
def rest_targets(labels):
    return {k: np.flatnonzero(labels == k) for k in np.unique(labels)}


@wrong("Write this one yourself")
def rest_targets(labels):
    return dict(pd.get_dummies(labels).items())


@wrong("but unlabelled")
def rest_targets(labels):
    return [labels == k for k in np.unique(labels)]


@right
def one_vs_rest_scores(make_model, X, labels, X_new):
    kinds = sorted(set(labels))
    scores = np.zeros((len(X_new), len(kinds)))
    for column, kind in enumerate(kinds):
        model = make_model()
        model.fit(X, np.where(labels == kind, 1, 0))
        scores[:, column] = 1 - model.predict_proba(X_new)[:, 0]
    return scores


@right
def one_vs_rest_scores(make_model, X, labels, X_new):
    base, targets = make_model(), pd.get_dummies(labels)
    return pd.DataFrame(
        {k: clone(base).fit(X, targets[k]).predict_proba(X_new)[:, -1] for k in targets}
    )


def members(make_model, X, labels, kinds):
    return [make_model().fit(X, labels == k) for k in kinds]


@wrong("probabilities of no")
def one_vs_rest_scores(make_model, X, labels, X_new):
    fitted = members(make_model, X, labels, np.unique(labels))
    return np.column_stack([one.predict_proba(X_new)[:, 0] for one in fitted])


@wrong("transposed")
def one_vs_rest_scores(make_model, X, labels, X_new):
    fitted = members(make_model, X, labels, np.unique(labels))
    return np.array([one.predict_proba(X_new)[:, 1] for one in fitted])


@wrong("yes-or-no answers")
def one_vs_rest_scores(make_model, X, labels, X_new):
    fitted = members(make_model, X, labels, np.unique(labels))
    return np.column_stack([one.predict(X_new) for one in fitted])


@wrong("from the last fit")
def one_vs_rest_scores(make_model, X, labels, X_new):
    model = make_model()
    fitted = [model.fit(X, labels == k) for k in np.unique(labels)]
    return np.column_stack([one.predict_proba(X_new)[:, 1] for one in fitted])


@wrong("first appear")
def one_vs_rest_scores(make_model, X, labels, X_new):
    fitted = members(make_model, X, labels, pd.unique(labels))
    return np.column_stack([one.predict_proba(X_new)[:, 1] for one in fitted])


@wrong("were rescaled")
def one_vs_rest_scores(make_model, X, labels, X_new):
    fitted = members(make_model, X, labels, np.unique(labels))
    scores = np.column_stack([one.predict_proba(X_new)[:, 1] for one in fitted])
    return scores / scores.sum(axis=1, keepdims=True)


@wrong("one model fitted to all")
def one_vs_rest_scores(make_model, X, labels, X_new):
    return make_model().fit(X, labels).predict_proba(X_new)


@wrong("Write this one yourself")
def one_vs_rest_scores(make_model, X, labels, X_new):
    return OneVsRestClassifier(make_model()).fit(X, labels).predict_proba(X_new)


@wrong("scores of the training rows")
def one_vs_rest_scores(make_model, X, labels, X_new):
    fitted = members(make_model, X, labels, np.unique(labels))
    return np.column_stack([one.predict_proba(X)[:, 1] for one in fitted])


@right
def random_yes(scores, classes, rng):
    return classes[(rng.random(scores.shape) + (scores >= 0.5)).argmax(axis=1)]


@right
def random_yes(scores, classes, rng):
    return [rng.choice([k for k, s in zip(classes, row) if s >= 0.5] or classes) for row in scores]


@wrong("column numbers")
def random_yes(scores, classes, rng):
    return (rng.random(scores.shape) + (scores >= 0.5)).argmax(axis=1)


@wrong("one always wins")
def random_yes(scores, classes, rng):
    return classes[scores.argmax(axis=1)]


@wrong("exactly 0.5")
def random_yes(scores, classes, rng):
    return classes[(rng.random(scores.shape) + (scores > 0.5)).argmax(axis=1)]


@wrong("fails when nobody says yes")
def random_yes(scores, classes, rng):
    return [rng.choice(classes[row >= 0.5]) for row in scores]


@wrong("must have its chance")
def random_yes(scores, classes, rng):
    return classes[(rng.random(scores.shape) * (scores >= 0.5)).argmax(axis=1)]


@wrong("however high its score")
def random_yes(scores, classes, rng):
    return classes[(rng.random(scores.shape) * scores + (scores >= 0.5)).argmax(axis=1)]


@wrong("its seed decides")
def random_yes(scores, classes, rng):
    return classes[(np.random.default_rng(3).random(scores.shape) + (scores >= 0.5)).argmax(axis=1)]


@wrong("same seed gave other labels")
def random_yes(scores, classes, rng):
    return classes[(np.random.default_rng().random(scores.shape) + (scores >= 0.5)).argmax(axis=1)]


@right
def top_two(scores, classes):
    best = scores.argmax(axis=1)
    scores[np.arange(len(scores)), best] = -1
    return classes[best], classes[scores.argmax(axis=1)]


@right
def top_two(scores, classes):
    ranked = [sorted(zip(row, classes), reverse=True) for row in scores]
    return [[row[place][1] for row in ranked] for place in (0, 1)]


@wrong("column numbers")
def top_two(scores, classes):
    return np.argsort(-scores).T[:2]


@wrong("two lowest")
def top_two(scores, classes):
    return classes[np.argsort(scores).T[:2]]


@wrong("order is reversed")
def top_two(scores, classes):
    return classes[np.argsort(scores).T[-2:]]


@wrong("label from `classes`")
def top_two(scores, classes):
    return np.argsort(-scores).T[:2] + 1


@wrong("one pair per row")
def top_two(scores, classes):
    return classes[np.argsort(-scores)[:, :2]]


@right
def expected_random_accuracy(actual, scores, classes):
    pool = scores >= 0.5
    pool[~pool.any(axis=1)] = True
    return np.mean(pool[actual[:, None] == classes] / pool.sum(axis=1))


@right
def expected_random_accuracy(actual, scores, classes):
    total = 0
    for label, row in zip(actual, scores):
        pool = [k for k, s in zip(classes, row) if s >= 0.5] or list(classes)
        total += (label in pool) / len(pool)
    return total / len(actual)


@wrong("not sure to be drawn")
def expected_random_accuracy(actual, scores, classes):
    return np.mean(scores[actual[:, None] == classes] >= 0.5)


@wrong("has no chance")
def expected_random_accuracy(actual, scores, classes):
    return np.mean([1 / (sum(row >= 0.5) or len(classes)) for row in scores])


@wrong("gave 0/0")
def expected_random_accuracy(actual, scores, classes):
    pool = scores >= 0.5
    return np.mean(pool[actual[:, None] == classes] / pool.sum(axis=1))


@wrong("not always lost")
def expected_random_accuracy(actual, scores, classes):
    pool = scores >= 0.5
    return np.mean(pool[actual[:, None] == classes] / pool.sum(axis=1).clip(1))


@wrong("exactly 0.5")
def expected_random_accuracy(actual, scores, classes):
    pool = scores > 0.5
    pool[~pool.any(axis=1)] = True
    return np.mean(pool[actual[:, None] == classes] / pool.sum(axis=1))


@right
def expected_balances(scores, balances):
    return sum(owed * row / sum(row) for row, owed in zip(scores, balances))


@right
def expected_balances(scores, balances):
    return pd.DataFrame(scores).mul(balances / scores.sum(axis=1), axis=0).sum()


@wrong("taken for probabilities")
def expected_balances(scores, balances):
    return balances @ scores


@wrong("wholly to the likeliest")
def expected_balances(scores, balances):
    return np.bincount(scores.argmax(axis=1), balances, scores.shape[1])


@wrong("totals were rescaled")
def expected_balances(scores, balances):
    totals = balances @ scores
    return totals / totals.sum() * balances.sum()


@wrong("columns were rescaled")
def expected_balances(scores, balances):
    return balances @ (scores / scores.sum(axis=0))


@wrong("one total per class")
def expected_balances(scores, balances):
    return balances[:, None] * scores / scores.sum(axis=1, keepdims=True)


@right
def softmax_rows(z):
    return np.exp(z - special.logsumexp(z, axis=1, keepdims=True))


@right
def softmax_rows(z):
    return [[1 / np.exp(row - score).sum() for score in row] for row in z]


@wrong("whole array adds up")
def softmax_rows(z):
    return np.exp(z) / np.exp(z).sum()


@wrong("totals as a column")
def softmax_rows(z):
    return np.exp(z) / np.exp(z).sum(axis=1)


@wrong("overflowed")
def softmax_rows(z):
    return np.exp(z) / np.exp(z).sum(axis=1, keepdims=True)


@wrong("One shift for the whole array")
def softmax_rows(z):
    weights = np.exp(z - z.max())
    return weights / weights.sum(axis=1, keepdims=True)


@wrong("Write this one yourself")
def softmax_rows(z):
    return special.softmax(z, axis=1)


def happened(actual, probabilities, classes):
    return [row[list(classes).index(label)] for label, row in zip(actual, probabilities)]


@right
def multiclass_log_loss(actual, probabilities, classes):
    return -sum(map(math.log, happened(actual, probabilities, classes))) / len(actual)


@right
def multiclass_log_loss(actual, probabilities, classes):
    parts = [np.log(probabilities[actual == k, j]).sum() for j, k in enumerate(classes)]
    return -sum(parts) / len(actual)


@right
def multiclass_log_loss(actual, probabilities, classes):
    column = {label: k for k, label in enumerate(classes)}
    log_loss = -np.log([row[column[label]] for label, row in zip(actual, probabilities)])
    return log_loss.mean()


@wrong("sign is reversed")
def multiclass_log_loss(actual, probabilities, classes):
    return np.log(happened(actual, probabilities, classes)).mean()


@wrong("That is the total")
def multiclass_log_loss(actual, probabilities, classes):
    return -np.log(happened(actual, probabilities, classes)).sum()


@wrong("largest probability")
def multiclass_log_loss(actual, probabilities, classes):
    return -np.log(probabilities.max(axis=1)).mean()


@wrong("used as column numbers")
def multiclass_log_loss(actual, probabilities, classes):
    return -np.log(probabilities[np.arange(len(actual)), actual]).mean()


@wrong("Write this one yourself")
def multiclass_log_loss(actual, probabilities, classes):
    return metrics.log_loss(actual, probabilities[:, np.argsort(classes)], labels=sorted(classes))


@right
def cheapest_actions(probabilities, cost_table, actions):
    return pd.DataFrame(probabilities.dot(cost_table), columns=actions).idxmin(axis=1)


@right
def cheapest_actions(probabilities, cost_table, actions):
    return [
        min((sum(row * column), action) for column, action in zip(cost_table.T, actions))[1]
        for row in probabilities
    ]


@wrong("likeliest class were certain")
def cheapest_actions(probabilities, cost_table, actions):
    return actions[cost_table[probabilities.argmax(axis=1)].argmin(axis=1)]


@wrong("dearest actions")
def cheapest_actions(probabilities, cost_table, actions):
    return actions[(probabilities @ cost_table).argmax(axis=1)]


@wrong("column numbers")
def cheapest_actions(probabilities, cost_table, actions):
    return (probabilities @ cost_table).argmin(axis=1)


@wrong("one choice per action")
def cheapest_actions(probabilities, cost_table, actions):
    return actions[(probabilities @ cost_table).argmin(axis=0)]
