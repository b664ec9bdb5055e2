"""Model-written answers for lesson 4."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy import stats
from sklearn import metrics

from course.answers import right, wrong

EQUIVALENT = {
    "both_f1s: f1(p, r) → f1(r, p)": "F1 is symmetric in precision and recall.",
    "both_f1s: f1(precisions.mean(), recalls.mean()) → f1(recalls.mean(), precisions.mean())": (
        "F1 is symmetric in precision and recall."
    ),
    "both_f1s: zip(precisions, recalls) → zip(recalls, precisions)": (
        "F1 is symmetric in precision and recall."
    ),
}


@right
def share_correct(actual, predicted):
    return sum(a == p for a, p in zip(actual, predicted)) / len(actual)


@right
def share_correct(actual, predicted):
    return 1 - np.count_nonzero(actual != predicted) / actual.size


@wrong("number of right answers")
def share_correct(actual, predicted):
    return np.sum(actual == predicted)


@wrong("error rate")
def share_correct(actual, predicted):
    return np.mean(actual != predicted)


@wrong("a percentage")
def share_correct(actual, predicted):
    return 100 * np.mean(actual == predicted)


@wrong("Write this one yourself")
def share_correct(actual, predicted):
    return metrics.accuracy_score(actual, predicted)


@wrong("is rounded")
def share_correct(actual, predicted):
    return round(np.mean(actual == predicted), 2)


@right
def baseline_accuracy(held_out, training):
    return list(held_out).count(Counter(training).most_common(1)[0][0]) / len(held_out)


@right
def baseline_accuracy(held_out, training):
    return metrics.accuracy_score(held_out, [pd.Series(training).mode()[0]] * len(held_out))


@wrong("uses hindsight")
def baseline_accuracy(held_out, training):
    return pd.Series(held_out).value_counts(normalize=True).max()


@wrong("score on the training rows")
def baseline_accuracy(held_out, training):
    return pd.Series(training).value_counts(normalize=True).max()


@wrong("not its position")
def baseline_accuracy(held_out, training):
    return np.mean(held_out == np.unique(training, return_counts=True)[1].argmax())


@wrong("not the commonest")
def baseline_accuracy(held_out, training):
    return np.mean(held_out == max(training))


@right
def count_confusions(actual, predicted, labels):
    table = np.zeros((len(labels), len(labels)))
    for a, p in zip(actual, predicted):
        table[labels.index(a), labels.index(p)] += 1
    return table


@right
def count_confusions(actual, predicted, labels):
    pairs = Counter(zip(actual, predicted))
    return pd.DataFrame([[pairs[a, p] for p in labels] for a in labels], labels, labels)


@wrong("transposed")
def count_confusions(actual, predicted, labels):
    return [[np.sum((actual == a) & (predicted == p)) for a in labels] for p in labels]


@wrong("alphabetical order")
def count_confusions(actual, predicted, labels):
    labels = np.unique(actual)
    return [[np.sum((actual == a) & (predicted == p)) for p in labels] for a in labels]


@wrong("counted only once")
def count_confusions(actual, predicted, labels):
    table = np.zeros((len(labels), len(labels)))
    table[[labels.index(a) for a in actual], [labels.index(p) for p in predicted]] += 1
    return table


@wrong("still needs its row and column")
def count_confusions(actual, predicted, labels):
    labels = [label for label in labels if label in actual]
    return [[np.sum((actual == a) & (predicted == p)) for p in labels] for a in labels]


@wrong("Write this one yourself")
def count_confusions(actual, predicted, labels):
    return metrics.confusion_matrix(actual, predicted, labels=labels)


def tallies(actual, predicted, positive):
    real, flagged = actual == positive, predicted == positive
    return np.sum(real & flagged), flagged.sum(), real.sum()


@right
def precision_and_recall(actual, predicted, positive):
    hits, flagged, real = tallies(actual, predicted, positive)
    return hits / max(flagged, 1), hits / max(real, 1)


@right
def precision_and_recall(actual, predicted, positive):
    hits = sum(a == p == positive for a, p in zip(actual, predicted))
    if hits == 0:
        return [0, 0]
    return [hits / list(labels).count(positive) for labels in (predicted, actual)]


@wrong("two are swapped")
def precision_and_recall(actual, predicted, positive):
    hits, flagged, real = tallies(actual, predicted, positive)
    return hits / max(real, 1), hits / max(flagged, 1)


@wrong("not always 1")
def precision_and_recall(actual, predicted, positive):
    hits, flagged, real = tallies(actual, predicted, 1)
    return hits / max(flagged, 1), hits / max(real, 1)


@wrong("Nothing was flagged")
def precision_and_recall(actual, predicted, positive):
    hits, flagged, real = tallies(actual, predicted, positive)
    return hits / flagged, hits / real


@wrong("Recall needs the same care")
def precision_and_recall(actual, predicted, positive):
    hits, flagged, real = tallies(actual, predicted, positive)
    return hits / max(flagged, 1), hits / real


@wrong("That is one number")
def precision_and_recall(actual, predicted, positive):
    hits, flagged, real = tallies(actual, predicted, positive)
    return (hits / flagged, hits / real) if hits else 0


@right
def precision_elsewhere(matrix, base_rate):
    flagged = matrix[:, 1] / matrix.sum(axis=1) * [1 - base_rate, base_rate]
    return flagged[1] / flagged.sum()


@right
def precision_elsewhere(matrix, base_rate):
    sound, failing = matrix.sum(axis=1)
    odds = matrix[1, 1] / matrix[0, 1] * sound / failing * base_rate / (1 - base_rate)
    return odds / (1 + odds)


@wrong("base rate has changed")
def precision_elsewhere(matrix, base_rate):
    return matrix[1, 1] / matrix[:, 1].sum()


@wrong("not the whole portfolio")
def precision_elsewhere(matrix, base_rate):
    flagged = matrix[:, 1] / matrix.sum(axis=1) * [1, base_rate]
    return flagged[1] / flagged.sum()


@wrong("not of all firms")
def precision_elsewhere(matrix, base_rate):
    flagged = matrix[:, 1] / [matrix.sum(), matrix[1].sum()] * [1 - base_rate, base_rate]
    return flagged[1] / flagged.sum()


@wrong("read by columns")
def precision_elsewhere(matrix, base_rate):
    flagged = matrix[1] / matrix.sum(axis=0) * [1 - base_rate, base_rate]
    return flagged[1] / flagged.sum()


@wrong("each row into shares")
def precision_elsewhere(matrix, base_rate):
    flagged = matrix[:, 1] * [1 - base_rate, base_rate]
    return flagged[1] / flagged.sum()


@right
def f1_from_matrix(matrix):
    hits = matrix[1, 1]
    if hits == 0:
        return 0
    return stats.hmean([hits / matrix[:, 1].sum(), hits / matrix[1].sum()])


@right
def f1_from_matrix(matrix):
    return 2 * matrix[1, 1] / max(matrix[1].sum() + matrix[:, 1].sum(), 1)


@wrong("arithmetic mean")
def f1_from_matrix(matrix):
    (tn, fp), (fn, tp) = matrix
    return (tp / (tp + fp) + tp / (tp + fn)) / 2 if tp else 0


@wrong("half of F1")
def f1_from_matrix(matrix):
    (tn, fp), (fn, tp) = matrix
    return tp / (2 * tp + fp + fn) if tp else 0


@wrong("F1 of class 0")
def f1_from_matrix(matrix):
    (tp, fn), (fp, tn) = matrix
    return 2 * tp / (2 * tp + fp + fn) if tp else 0


@wrong("still leads to 0/0")
def f1_from_matrix(matrix):
    (tn, fp), (fn, tp) = matrix
    return 2 * tp / (2 * tp + fp + fn)


@right
def per_class_scores(matrix):
    return [np.nan_to_num(np.diag(matrix) / matrix.sum(axis=axis)) for axis in (0, 1)]


@right
def per_class_scores(matrix):
    def shares(table):
        return [row[k] / sum(row) if any(row) else 0 for k, row in enumerate(table)]

    return shares(matrix.T), shares(matrix)


@wrong("two are swapped")
def per_class_scores(matrix):
    return [np.nan_to_num(np.diag(matrix) / matrix.sum(axis=axis)) for axis in (1, 0)]


@wrong("averages over the classes")
def per_class_scores(matrix):
    return [np.mean(np.diag(matrix) / matrix.sum(axis=axis)) for axis in (0, 1)]


@wrong("never predicted gave NaN")
def per_class_scores(matrix):
    return [np.diag(matrix) / matrix.sum(axis=axis) for axis in (0, 1)]


@wrong("never occurs needs the same care")
def per_class_scores(matrix):
    hits = np.diag(matrix)
    return np.nan_to_num(hits / matrix.sum(axis=0)), hits / matrix.sum(axis=1)


@wrong("array of integers")
def per_class_scores(matrix):
    scores = np.zeros_like(matrix[:2])
    for axis in (0, 1):
        scores[axis] = np.diag(matrix) / matrix.sum(axis=axis).clip(1)
    return scores


def harmonic(p, r):
    return 2 * p * r / (p + r)


@right
def both_f1s(precisions, recalls):
    each = np.nan_to_num(harmonic(precisions, recalls))
    return each.mean(), np.nan_to_num(harmonic(precisions.mean(), recalls.mean()))


@right
def both_f1s(precisions, recalls):
    each = [stats.hmean(pair) for pair in zip(precisions, recalls)]
    return [sum(each) / len(each), stats.hmean([np.mean(precisions), np.mean(recalls)])]


@wrong("order is reversed")
def both_f1s(precisions, recalls):
    return harmonic(precisions.mean(), recalls.mean()), harmonic(precisions, recalls).mean()


@wrong("arithmetic mean of the two macros")
def both_f1s(precisions, recalls):
    return harmonic(precisions, recalls).mean(), (precisions.mean() + recalls.mean()) / 2


@wrong("never found gave NaN")
def both_f1s(precisions, recalls):
    return harmonic(precisions, recalls).mean(), harmonic(precisions.mean(), recalls.mean())


@wrong("flatters the model")
def both_f1s(precisions, recalls):
    return np.nanmean(harmonic(precisions, recalls)), harmonic(precisions.mean(), recalls.mean())


@wrong("needs the guard too")
def both_f1s(precisions, recalls):
    each = np.nan_to_num(harmonic(precisions, recalls))
    return each.mean(), harmonic(precisions.mean(), recalls.mean())


def scored(candidates):
    rows = {
        name: (table[1, 1] / table[1].sum(), table[1, 1] / max(table[:, 1].sum(), 1))
        for name, table in candidates.items()
    }
    return pd.DataFrame(list(rows.values()), list(rows), ["recall", "precision"])


@right
def choose_screen(candidates, min_precision):
    ranked = scored(candidates).sort_values(["recall", "precision"])
    allowed = ranked.index[ranked["precision"] >= min_precision]
    return allowed[-1] if len(allowed) else None


@right
def choose_screen(candidates, min_precision):
    winner, best = None, (0, 0)
    for name, table in candidates.items():
        recall, precision = table[1, 1] / table[1].sum(), table[1, 1] / table[:, 1].sum()
        if precision >= min_precision and (recall, precision) > best:
            winner, best = name, (recall, precision)
    return winner


@wrong("not precise enough")
def choose_screen(candidates, min_precision):
    return scored(candidates)["recall"].idxmax()


@wrong("catches more failures")
def choose_screen(candidates, min_precision):
    return scored(candidates)["precision"].idxmax()


@wrong("exactly min_precision")
def choose_screen(candidates, min_precision):
    ranked = scored(candidates).sort_values(["recall", "precision"])
    allowed = ranked.index[ranked["precision"] > min_precision]
    return allowed[-1] if len(allowed) else None


@wrong("Prefer the one with the higher precision")
def choose_screen(candidates, min_precision):
    table = scored(candidates)
    allowed = table.loc[table["precision"] >= min_precision, "recall"]
    return allowed.idxmax() if len(allowed) else None


@wrong("went to the last screen")
def choose_screen(candidates, min_precision):
    table = scored(candidates)[::-1]
    allowed = table.loc[table["precision"] >= min_precision, "recall"]
    return allowed.idxmax() if len(allowed) else None
