"""Lesson 4: examples, planted cases and model-written answers."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "exam_scores: zip(precisions, recalls) → zip(recalls, precisions)": "F1 is symmetric.",
    "exam_scores: f1(p, r) → f1(r, p)": "F1 is symmetric.",
    "exam_scores: f1(macro_precision, macro_recall) → f1(macro_recall, macro_precision)": "F1 is symmetric.",
    "plan_calls: fitted.predict_proba(test[features].to_numpy())[:, 1] >= cutoff → fitted.predict_proba(test[features].to_numpy())[:, 1] > cutoff": "With continuous PDs, no test client lies exactly on the cut-off.",
}


# Exercise 1


@examples(without=("confusion_matrix", "crosstab"))
def count_confusions(rng):
    def drawn(labels):
        """The first class is mistaken for the second more often than the reverse."""
        actual, predicted = rng.choice(labels, (2, len(labels)))
        first, second = labels[:2]
        return np.r_[[first] * 3, labels, actual], np.r_[[second] * 3, labels, predicted]

    yield "the labels are 0 and 1", *drawn([0, 1]), [0, 1]
    yield "the labels are text", *drawn(["A", "B", "C"]), ["A", "B", "C"]
    yield "`labels` is not in sorted order", *drawn([2, 0, 1]), [2, 0, 1]
    yield "a class never occurs", *drawn([10, 30]), [10, 20, 30]


def tally(actual, predicted, labels):
    pairs = Counter(zip(actual, predicted))
    return np.array([[pairs[row, column] for column in labels] for row in labels])


@right
def count_confusions(actual, predicted, labels):
    table = np.zeros((len(labels), len(labels)))
    for truth, guess in zip(actual, predicted):
        table[labels.index(truth), labels.index(guess)] += 1
    return table


@right
def count_confusions(actual, predicted, labels):
    return tally(actual, predicted, labels).tolist()


@wrong("The matrix is transposed. Actual classes belong in the rows.")
def count_confusions(actual, predicted, labels):
    return tally(predicted, actual, labels)


@wrong("The classes are in sorted order. Follow the order of `labels`.")
def count_confusions(actual, predicted, labels):
    return tally(actual, predicted, sorted(labels))


@wrong(
    "The matrix is transposed, and its classes are sorted. Put actual classes in the rows, in the order of `labels`."
)
def count_confusions(actual, predicted, labels):
    return tally(predicted, actual, sorted(labels))


@wrong("The classes are taken from the data. Take them, and their order, from `labels`.")
def count_confusions(actual, predicted, labels):
    return tally(actual, predicted, np.unique(actual))


@wrong("A class that never occurs still needs its row and its column.")
def count_confusions(actual, predicted, labels):
    return tally(actual, predicted, [label for label in labels if label in actual])


@wrong("No cell counts beyond 1. Every observation must add 1 to its cell.")
def count_confusions(actual, predicted, labels):
    return tally(actual, predicted, labels).clip(max=1)


@wrong("Only the right predictions are counted. The errors belong off the diagonal.")
def count_confusions(actual, predicted, labels):
    return tally(actual, predicted, labels) * np.eye(len(labels))


@wrong("A label is used as a row or column number. Look up its position in `labels`.")
def count_confusions(actual, predicted, labels):
    table = np.zeros((len(labels), len(labels)))
    for truth, guess in zip(actual, predicted):
        table[truth, guess] += 1
    return table


@wrong(
    "Every actual label is paired with every prediction. Pair each with its own prediction only."
)
def count_confusions(actual, predicted, labels):
    counts = tally(actual, predicted, labels)
    return np.outer(counts.sum(axis=1), counts.sum(axis=0))


# Exercise 2


@examples
def draw_precision_recall(rng):
    defaulted = rng.permutation(np.arange(11) < rng.integers(3, 5)).astype(int)
    score = rng.choice(np.arange(1, 75), 11, replace=False) / 100 + 0.205 * defaulted
    yield "all scores differ", defaulted, score
    yield "some scores tie", defaulted, rng.integers(1, 4, 11) + defaulted


def curve_at(cutoffs, defaulted, score):
    flagged = score >= np.array(cutoffs)[:, None]
    return flagged @ defaulted / defaulted.sum(), flagged @ defaulted / flagged.sum(axis=1)


def draw_curve(ax, recall, precision, benchmark):
    ax.scatter(recall, precision, label="Model")
    ax.plot([0, 1], [benchmark, benchmark], label="Random flags")
    ax.set(xlabel="Recall", ylabel="Precision")
    ax.legend()


@right
def draw_precision_recall(ax, defaulted, score):
    draw_curve(ax, *curve_at(np.unique(score), defaulted, score), defaulted.mean())


@right
def draw_precision_recall(ax, defaulted, score):
    recall, precision = curve_at(sorted(set(score), reverse=True), defaulted, score)
    ax.plot(recall, precision, "o-", label="precision-recall curve")
    ax.hlines(precision[-1], 0, 1, label="precision of a random model")
    ax.set(xlabel="share of defaulters caught", ylabel="share of alarms that are true")
    ax.legend()


@wrong("The dot at recall 0 and precision 1 belongs to no cut-off. Leave it out.")
def draw_precision_recall(ax, defaulted, score):
    precision, recall, _ = metrics.precision_recall_curve(defaulted, score)
    draw_curve(ax, recall, precision, defaulted.mean())


@wrong("A client whose score equals the cut-off is not flagged. Use `>=`, and not `>`.")
def draw_precision_recall(ax, defaulted, score):
    recall, precision = curve_at(np.unique(score)[1:], defaulted, score)
    draw_curve(ax, [*recall, 0], [*precision, 0], defaulted.mean())


@wrong("The dot that flags everybody is missing. A score that equals the cut-off is flagged too.")
def draw_precision_recall(ax, defaulted, score):
    draw_curve(ax, *curve_at(np.unique(score)[1:], defaulted, score), defaulted.mean())


@wrong("The dots have precision on the horizontal axis. Recall belongs there.")
def draw_precision_recall(ax, defaulted, score):
    draw_curve(ax, *curve_at(np.unique(score), defaulted, score)[::-1], defaulted.mean())


@wrong("The line is at ½. Random flags are right only as often as clients default.")
def draw_precision_recall(ax, defaulted, score):
    draw_curve(ax, *curve_at(np.unique(score), defaulted, score), 0.5)


@wrong("The line is at the share of good clients. Precision counts the flagged who default.")
def draw_precision_recall(ax, defaulted, score):
    draw_curve(ax, *curve_at(np.unique(score), defaulted, score), 1 - defaulted.mean())


@wrong("Tied clients give the same dot several times. Use each distinct score once.")
def draw_precision_recall(ax, defaulted, score):
    draw_curve(ax, *curve_at(score, defaulted, score), defaulted.mean())


@wrong("Tied clients are flagged one by one. A cut-off flags them together, and gives one dot.")
def draw_precision_recall(ax, defaulted, score):
    caught = defaulted[np.argsort(-score)].cumsum()
    draw_curve(ax, caught / caught[-1], caught / np.arange(1, len(score) + 1), defaulted.mean())


@wrong(
    "The line is at the average score. Random flags ignore the scores, so only the outcomes matter."
)
def draw_precision_recall(ax, defaulted, score):
    draw_curve(ax, *curve_at(np.unique(score), defaulted, score), score.mean())


@wrong(
    "The line is at the average height of the dots. Random flags are right as often as clients default."
)
def draw_precision_recall(ax, defaulted, score):
    recall, precision = curve_at(np.unique(score), defaulted, score)
    draw_curve(ax, recall, precision, precision.mean())


@wrong("The line is at the mean of all the precisions. Random flags have the base rate.")
def draw_precision_recall(ax, defaulted, score):
    precision, recall, _ = metrics.precision_recall_curve(defaulted, score)
    draw_curve(ax, recall[:-1], precision[:-1], precision.mean())


@wrong("The dots have the cut-off on the horizontal axis. Recall belongs there.")
def draw_precision_recall(ax, defaulted, score):
    cutoffs = np.unique(score)
    draw_curve(ax, cutoffs, curve_at(cutoffs, defaulted, score)[1], defaulted.mean())


@wrong("The dot of the lowest cut-off is missing. The point to leave out is the last, at recall 0.")
def draw_precision_recall(ax, defaulted, score):
    precision, recall, _ = metrics.precision_recall_curve(defaulted, score)
    draw_curve(ax, recall[1:], precision[1:], defaulted.mean())


@wrong("The shares are drawn in per cent. Draw them as fractions.")
def draw_precision_recall(ax, defaulted, score):
    recall, precision = curve_at(np.unique(score), defaulted, score)
    draw_curve(ax, 100 * recall, 100 * precision, 100 * defaulted.mean())


@wrong("The dots show the share of alarms that are false. Precision is the share that are true.")
def draw_precision_recall(ax, defaulted, score):
    recall, precision = curve_at(np.unique(score), defaulted, score)
    draw_curve(ax, recall, 1 - precision, defaulted.mean())


@wrong("Across, the dots show the share of defaulters missed. Recall is the share caught.")
def draw_precision_recall(ax, defaulted, score):
    recall, precision = curve_at(np.unique(score), defaulted, score)
    draw_curve(ax, 1 - recall, precision, defaulted.mean())


@wrong("The lowest scores are flagged. A higher score means a riskier client.")
def draw_precision_recall(ax, defaulted, score):
    draw_curve(ax, *curve_at(np.unique(-score), defaulted, -score), defaulted.mean())


@wrong("The axes are swapped, and the dot that belongs to no cut-off is still there.")
def draw_precision_recall(ax, defaulted, score):
    precision, recall, _ = metrics.precision_recall_curve(defaulted, score)
    draw_curve(ax, precision, recall, defaulted.mean())


@wrong("That is the ROC curve. Draw precision against recall.")
def draw_precision_recall(ax, defaulted, score):
    false_rate, recall, _ = metrics.roc_curve(defaulted, score, drop_intermediate=False)
    draw_curve(ax, false_rate[1:], recall[1:], defaulted.mean())


# Exercise 3


@examples
def per_class_scores(rng):
    def counts(classes):
        return rng.integers(1, 5, (classes, classes)) + 4 * np.tri(classes, dtype=int)

    yield "there are two classes", counts(2)
    yield "there are four classes", counts(4)
    yield "a class is never predicted", counts(3) * [1, 0, 1]
    yield "a class never occurs", counts(3) * [[1], [1], [0]]
    yield "a class has a single member", np.diag([rng.integers(2, 9), 1])


def shares(hits, totals, empty=0.0):
    return np.where(totals > 0, hits / np.maximum(totals, 1), empty)


@right
def per_class_scores(matrix):
    return [np.nan_to_num(matrix.diagonal() / matrix.sum(axis)) for axis in (0, 1)]


@right
def per_class_scores(matrix):
    precisions, recalls = [], []
    for k, row in enumerate(matrix):
        precisions.append(row[k] / sum(matrix[:, k]) if row[k] else 0)
        recalls.append(row[k] / sum(row) if row[k] else 0)
    return precisions, recalls


@wrong("The two are swapped. Precision comes first, and divides by how often a class is predicted.")
def per_class_scores(matrix):
    return shares(np.diag(matrix), matrix.sum(1)), shares(np.diag(matrix), matrix.sum(0))


@wrong("An empty row or column gives 0/0, which is NaN. That score must be 0.")
def per_class_scores(matrix):
    return np.diag(matrix) / matrix.sum(0), np.diag(matrix) / matrix.sum(1)


@wrong("A class that never occurs gives a recall of NaN. Recall needs the same care as precision.")
def per_class_scores(matrix):
    return shares(np.diag(matrix), matrix.sum(0)), np.diag(matrix) / matrix.sum(1)


@wrong("Those are averages over the classes. Return one value for each class.")
def per_class_scores(matrix):
    return tuple(shares(np.diag(matrix), matrix.sum(axis)).mean() for axis in (0, 1))


@wrong("The fractions are cut off, as happens when they are stored in an array of integers.")
def per_class_scores(matrix):
    return tuple(shares(np.diag(matrix), matrix.sum(axis)).astype(int) for axis in (0, 1))


@wrong("The true positives are counted twice below the line. A total already includes them.")
def per_class_scores(matrix):
    return tuple(shares(np.diag(matrix), matrix.sum(axis) + np.diag(matrix)) for axis in (0, 1))


@wrong("Those are shares of the whole matrix. Each class has its own row and column totals.")
def per_class_scores(matrix):
    return np.diag(matrix) / matrix.sum(), np.diag(matrix) / matrix.sum()


@wrong("Every total is raised by 1, which changes every score. Guard only the totals that are 0.")
def per_class_scores(matrix):
    return tuple(np.diag(matrix) / (matrix.sum(axis) + 1) for axis in (0, 1))


@wrong("A class with an empty row or column is left out. It keeps its place, with a score of 0.")
def per_class_scores(matrix):
    return tuple(shares(np.diag(matrix), matrix.sum(axis))[matrix.sum(axis) > 0] for axis in (0, 1))


@wrong("Both results are the recalls. The precisions need their own totals, and their own array.")
def per_class_scores(matrix):
    return (shares(np.diag(matrix), matrix.sum(1)),) * 2


@wrong("Both results are the precisions. The recalls need their own totals, and their own array.")
def per_class_scores(matrix):
    return (shares(np.diag(matrix), matrix.sum(0)),) * 2


@wrong(
    "Precision and recall are swapped: a precision divides by a column's total. Also, a total of 0 needs a guard."
)
def per_class_scores(matrix):
    return np.diag(matrix) / matrix.sum(axis=1), np.diag(matrix) / matrix.sum(axis=0)


# Exercise 4


@examples
def exam_scores(rng):
    def counts(classes):
        """The first class is the largest, and the errors above the diagonal are the rarer ones."""
        matrix = rng.integers(1, 4, (classes, classes)) + 3 * np.tri(classes, dtype=int)
        matrix[0, 0] += rng.integers(20, 30)
        return matrix

    def scored(matrix):
        return matrix, *(np.diag(matrix) / matrix.sum(axis) for axis in (0, 1))

    yield "there are two classes", *scored(counts(2))
    yield "there are four classes", *scored(counts(4))
    yield (
        "one class has a precision and a recall of 0",
        *scored(counts(3) * (1 - np.diag([0, 1, 0]))),
    )
    yield "every precision and recall is 0", *scored(counts(2) * [[0, 1], [1, 0]])


def harmonic(p, r):
    return np.nan_to_num(2 * p * r / (p + r))


def five_scores(matrix, precisions, recalls, **replaced):
    p, r = precisions.mean(), recalls.mean()
    scores = {
        "accuracy": matrix.diagonal().sum() / matrix.sum(),
        "precision": p,
        "recall": r,
        "mean_of_f1s": harmonic(precisions, recalls).mean(),
        "f1_of_means": harmonic(p, r),
    }
    return tuple((scores | replaced).values())


@right
def exam_scores(matrix, precisions, recalls):
    return list(five_scores(matrix, precisions, recalls))


@right
def exam_scores(matrix, precisions, recalls):
    table = np.array([precisions, recalls])
    macros, accuracy = table.mean(axis=1), np.average(recalls, weights=matrix.sum(axis=1))
    return accuracy, *macros, stats.hmean(table).mean(), stats.hmean(macros)


@wrong("The first result is the balanced accuracy. Plain accuracy counts every pupil equally.")
def exam_scores(matrix, precisions, recalls):
    return five_scores(matrix, precisions, recalls, accuracy=recalls.mean())


@wrong("The first result is the number of right answers. Accuracy is their share.")
def exam_scores(matrix, precisions, recalls):
    return five_scores(matrix, precisions, recalls, accuracy=np.trace(matrix))


@wrong("Macro precision and macro recall are swapped. Precision comes first.")
def exam_scores(matrix, precisions, recalls):
    return five_scores(matrix, recalls, precisions)


@wrong("The two F1s are swapped. The mean of the F1s comes first.")
def exam_scores(matrix, precisions, recalls):
    *others, mean_of_f1s, f1_of_means = five_scores(matrix, precisions, recalls)
    return *others, f1_of_means, mean_of_f1s


@wrong("A precision and a recall of 0 give 0/0, which is NaN. Their F1 must be 0.")
def exam_scores(matrix, precisions, recalls):
    p, r = precisions.mean(), recalls.mean()
    each = 2 * precisions * recalls / (precisions + recalls)
    return five_scores(
        matrix, precisions, recalls, mean_of_f1s=each.mean(), f1_of_means=2 * p * r / (p + r)
    )


@wrong("The F1 of the means is NaN when both means are 0. It needs the same guard as the others.")
def exam_scores(matrix, precisions, recalls):
    p, r = precisions.mean(), recalls.mean()
    return five_scores(matrix, precisions, recalls, f1_of_means=2 * p * r / (p + r))


@wrong("A class with an F1 of 0 is left out of the mean, which flatters the model.")
def exam_scores(matrix, precisions, recalls):
    found = harmonic(precisions, recalls)[precisions > 0]
    return five_scores(matrix, precisions, recalls, mean_of_f1s=found.mean() if len(found) else 0)


@wrong("A class with an F1 of 0 is left out of the mean, which flatters the model.")
def exam_scores(matrix, precisions, recalls):
    found = harmonic(precisions, recalls)[precisions > 0]
    return five_scores(matrix, precisions, recalls, mean_of_f1s=found.sum() / len(found))


@wrong("The last result is the ordinary average of the two means. An F1 is a harmonic mean.")
def exam_scores(matrix, precisions, recalls):
    p, r = precisions.mean(), recalls.mean()
    return five_scores(matrix, precisions, recalls, f1_of_means=(p + r) / 2)


@wrong("The fourth result holds every class's F1. Return their mean.")
def exam_scores(matrix, precisions, recalls):
    return five_scores(matrix, precisions, recalls, mean_of_f1s=harmonic(precisions, recalls))


@wrong(
    "The last two results are half of the F1s. A harmonic mean of two numbers has a factor of 2."
)
def exam_scores(matrix, precisions, recalls):
    return tuple(np.array(five_scores(matrix, precisions, recalls)) / [1, 1, 1, 2, 2])


@wrong(
    "A denominator below 1 is raised to 1. That suits counts, but P + R can lie between 0 and 1."
)
def exam_scores(matrix, precisions, recalls):
    p, r = np.r_[precisions, precisions.mean()], np.r_[recalls, recalls.mean()]
    *each, of_means = 2 * p * r / np.maximum(p + r, 1)
    return five_scores(matrix, precisions, recalls, mean_of_f1s=np.mean(each), f1_of_means=of_means)


# Exercises 5 and 6: planted clients, and a model that reports how it is used.

FIRST_NUMBER = 1000


def planted_clients(rng, defaulted):
    """A table whose features tell only each client's number. The planted model holds the PDs."""
    count, width = len(defaulted), rng.integers(2, 5)
    features = FIRST_NUMBER + np.arange(count)[:, None] + rng.random((count, width)) / 2
    names = [f"feature_{number}" for number in range(width)]
    return pd.DataFrame(features, rng.permutation(count), names).assign(default=defaulted)


class Planted(ClassifierMixin, BaseEstimator):
    """Looks up each client's PD by their number, but remembers the outcomes that it was fitted on."""

    def __init__(self, pds, width):
        self.pds = pds
        self.width = width

    def numbers(self, X):
        features = np.asarray(X, float)
        # The number is a client's largest value, so the order of the columns does not matter.
        numbers = features.max(axis=1) - FIRST_NUMBER
        if not np.all((numbers >= 0) & (numbers < len(self.pds))):
            check.note({"event": "other clients"})
            return np.zeros(len(numbers), int)
        if features.shape[1] > self.width:
            check.note({"event": "extra column"})
        return numbers.astype(int)

    def fit(self, X, y):
        self.classes_ = np.array([0, 1])
        self.clients_, self.outcomes_ = self.numbers(X), np.ravel(y).astype(int)
        check.note({"event": "fitted", "clients": self.clients_, "outcomes": self.outcomes_})
        return self

    def look_up(self, X, method):
        numbers = self.numbers(X)
        check.note(
            {"event": "scored", "method": method, "clients": numbers, "learnt": self.clients_}
        )
        pds = self.pds.copy()
        pds[self.clients_] = 0.01 + 0.98 * self.outcomes_
        return pds[numbers]

    def predict_proba(self, X):
        pds = self.look_up(X, "predict_proba")
        return np.c_[1 - pds, pds]

    def predict(self, X):
        return (self.look_up(X, "predict") > 0.5).astype(int)


def happened(notes, event):
    return [note for note in notes if note["event"] == event]


def unseen_in(scoring):
    """The scored clients that this copy of the model was not fitted on."""
    return scoring["clients"][~np.isin(scoring["clients"], scoring["learnt"])]


def require_proper_use(notes, defaulted):
    check.that(
        not happened(notes, "other clients"),
        "The model is given rows that are not those of your function's arguments. Do not use the notebook's own tables, and pass the features just as they are.",
    )
    check.that(
        not happened(notes, "extra column"),
        "The model is given an extra column. If `default` is among the features, it can read the answer.",
    )
    check.that(
        happened(notes, "scored"),
        "The model that was passed in is never asked for a prediction. Use the argument `model`, and not one of the notebook's own.",
    )
    for fit in happened(notes, "fitted"):
        check.that(
            np.array_equal(fit["outcomes"], defaulted[fit["clients"]]),
            "The model is fitted on features and outcomes that belong to different clients. Take both from the same table, in the same order.",
        )


def scores_of(defaulted, flagged):
    caught = defaulted[flagged].sum()
    return caught / np.maximum([flagged.sum(), defaulted.sum()], 1)


def agree(found, truth):
    return np.allclose(found, truth, rtol=0, atol=0.006)


def require_scores(found, defaulted, flagged):
    """Name the slips that turn the right flags into other scores than precision and recall."""
    truth = scores_of(defaulted, flagged)
    of_class_0 = scores_of(1 - defaulted, ~flagged)
    detail = "It gave ({:.3f}, {:.3f}), and the truth is ({:.3f}, {:.3f}).".format(*found, *truth)
    if agree(found, truth):
        return
    check.that(
        not agree(found, truth[::-1]),
        "Precision and recall are swapped. Precision comes first, and a metric takes the outcomes before the flags.",
        detail,
    )
    check.that(
        not agree(np.divide(found, 100), truth), "Those are per cents. Return fractions.", detail
    )
    check.that(
        not agree(found, (truth + of_class_0) / 2),
        "Those are averages over both classes. Return the scores of class 1 alone.",
        detail,
    )
    check.that(
        not agree(found, scores_of(defaulted, ~flagged)),
        "The safe clients are flagged. Flag a client whose PD, in column 1 of `predict_proba`, reaches the cut-off.",
        detail,
    )
    check.that(
        not agree(found[1], truth[1]),
        "The recall is right, but the precision is not. It is the share of the flagged clients who default.",
        detail,
    )
    check.that(
        not agree(found[0], truth[0]),
        "The precision is right, but the recall is not. It is the share of the defaulters who are flagged.",
        detail,
    )
    check.that(
        False,
        "Those are not the precision and recall of the model's flags on the held-out clients.",
        detail,
    )


# Exercise 5


def is_oversampled(learnt, defaulted):
    outcomes = defaulted[learnt]
    return abs(outcomes.mean() - 0.5) < 0.06 and keeps_the_good(learnt, defaulted)


def keeps_the_good(learnt, defaulted):
    return defaulted[np.unique(learnt)].mean() < 0.4


def has_real_mix(clients, defaulted):
    """Whether these rows, with and without their repeats, could be a random sample."""
    distinct = np.unique(clients)
    if len(distinct) < 50:
        return False
    shares = np.array([defaulted[clients].mean(), defaulted[distinct].mean()])
    error = defaulted.std() / np.sqrt(len(distinct))
    return np.all(np.abs(shares - defaulted.mean()) < 4 * error)


@case("the model remembers the clients that it is fitted on")
def oversampled_scores(oversampled_scores, rng):
    count = rng.integers(1200, 1800)
    defaulted = rng.permutation(np.arange(count) < count * rng.uniform(0.15, 0.2)).astype(int)
    chances = np.where(defaulted, rng.uniform(0.55, 0.8), rng.uniform(0.2, 0.35))
    flagged = rng.random(count) < chances
    # No PD is near ½, so rounding changes no flag.
    pds = rng.uniform(0.05, 0.4, count) + 0.55 * flagged
    clients = planted_clients(rng, defaulted)
    precision, recall = oversampled_scores(Planted(pds, clients.shape[1] - 1), clients)
    require_proper_use(oversampled_scores.notes, defaulted)

    scorings = happened(oversampled_scores.notes, "scored")
    oversampled = [one for one in scorings if is_oversampled(one["learnt"], defaulted)]
    held_out = [unseen_in(one) for one in oversampled if has_real_mix(unseen_in(one), defaulted)]
    if held_out:
        each = [scores_of(defaulted[rows], flagged[rows]) for rows in held_out]
        pooled = np.concatenate(held_out)
        summaries = [np.mean(each, axis=0), np.median(each, axis=0)]
        summaries.append(scores_of(defaulted[pooled], flagged[pooled]))
        if any(agree((precision, recall), summary) for summary in summaries):
            return

    last = scorings[-1]
    scored_again = len(unseen_in(last)) < len(last["clients"])
    real_mix = has_real_mix(last["clients"], defaulted)
    check.that(
        real_mix or not scored_again,
        "The scored rows are still unlike new clients in two ways: the model was fitted on some of them, and they do not have the real base rate.",
    )
    check.that(
        not scored_again,
        "The model is scored on clients that it was fitted on, or on copies of them, so it already knows their outcomes.",
    )
    check.that(len(last["clients"]) >= 50, "Too few clients are held out to measure the scores.")
    check.that(
        real_mix,
        "The share of defaulters among the scored rows has been changed, and precision depends on it. They must have the real base rate.",
    )
    check.that(
        keeps_the_good(last["learnt"], defaulted),
        "Good clients are thrown away, which is undersampling. Keep those of the training set, and repeat its defaulters.",
    )
    check.that(
        oversampled,
        "The model is not fitted on equal classes. Keep the oversampling, and fit on its result.",
    )
    check.that(held_out, "The model that is scored on held-out clients is not the oversampled one.")
    check.that(
        len(each) == 1 or not any(agree((precision, recall), scores) for scores in each),
        "Several splits are scored, and only one is reported. Use one split, or average them all.",
    )
    require_scores((precision, recall), defaulted[pooled], flagged[pooled])


def balanced(table):
    bad = table[table["default"] == 1]
    return pd.concat([table, bad.sample(len(table) - 2 * len(bad), replace=True, random_state=1)])


def fitted_on(model, table):
    return clone(model).fit(table.drop(columns="default"), table["default"])


def pds_of(fitted, table):
    return fitted.predict_proba(table.drop(columns="default"))[:, 1]


def scores_at(cutoff, fitted, table):
    flagged, defaulted = pds_of(fitted, table) >= cutoff, table["default"].to_numpy() == 1
    return defaulted[flagged].mean(), flagged[defaulted].mean()


@right
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients.sample(frac=1), test_size=0.5, random_state=0)
    flags = pds_of(fitted_on(model, balanced(learn)), held).round(2) >= 0.5
    return metrics.precision_recall_fscore_support(held["default"], flags, average="binary")[:2]


@right
def oversampled_scores(model, clients):
    folds = StratifiedKFold(10, shuffle=True, random_state=1).split(clients, clients["default"])
    each = [
        scores_at(0.5, fitted_on(model, balanced(clients.iloc[learn])), clients.iloc[held])
        for learn, held in folds
    ]
    return np.mean(each, axis=0)


@right
def oversampled_scores(model, clients):
    X, y = clients.drop(columns="default").to_numpy(), clients["default"].to_numpy()
    flags = np.zeros(len(y))
    for learn, held in StratifiedKFold(3).split(X, y):
        good, bad = learn[y[learn] == 0], learn[y[learn] == 1]
        rows = np.r_[good, np.resize(bad, len(good))]
        flags[held] = model.fit(X[rows], y[rows]).predict(X)[held]
    return metrics.precision_score(y, flags), metrics.recall_score(y, flags)


@right
def oversampled_scores(model, clients):
    held = clients.sample(frac=0.2)
    learn = clients.drop(held.index).groupby("default").sample(len(clients), replace=True)
    return np.round(scores_at(0.5, fitted_on(model, learn), held), 2)


@wrong("unlike new clients in two ways")
def oversampled_scores(model, clients):
    learn, held = train_test_split(balanced(clients), test_size=0.2, random_state=1)
    return scores_at(0.5, fitted_on(model, learn), held)


@wrong("already knows their outcomes")
def oversampled_scores(model, clients):
    _, held = train_test_split(clients, random_state=1)
    return scores_at(0.5, fitted_on(model, balanced(clients)), held)


@wrong("the model was fitted on some of them")
def oversampled_scores(model, clients):
    learn, held = train_test_split(balanced(clients), random_state=1)
    return scores_at(0.5, fitted_on(model, learn), held.drop_duplicates())


@wrong("must have the real base rate")
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients, random_state=1)
    return scores_at(0.5, fitted_on(model, balanced(learn)), balanced(held))


@wrong("must have the real base rate")
def oversampled_scores(model, clients):
    learn, held = train_test_split(balanced(clients), test_size=0.5, random_state=1)
    return scores_at(0.5, fitted_on(model, learn), held[~held.index.isin(learn.index)])


@wrong("not fitted on equal classes")
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients, random_state=1)
    return scores_at(0.5, fitted_on(model, learn), held)


@wrong("are swapped")
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients, random_state=1)
    return scores_at(0.5, fitted_on(model, balanced(learn)), held)[::-1]


@wrong("which is undersampling")
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients, random_state=1)
    fewer = learn.groupby("default").sample(learn["default"].sum(), random_state=1)
    return scores_at(0.5, fitted_on(model, fewer), held)


@wrong("averages over both classes")
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients, random_state=1)
    flags = pds_of(fitted_on(model, balanced(learn)), held) > 0.5
    return metrics.precision_recall_fscore_support(held["default"], flags, average="macro")[:2]


@wrong("belong to different clients")
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients, random_state=1)
    table = balanced(learn)
    model.fit(table.drop(columns="default").sample(frac=1, random_state=1), table["default"])
    return scores_at(0.5, model, held)


@wrong("only one is reported")
def oversampled_scores(model, clients):
    splits = [train_test_split(clients, random_state=seed) for seed in range(4)]
    return max(scores_at(0.5, fitted_on(model, balanced(learn)), held) for learn, held in splits)


@wrong("never asked for a prediction")
def oversampled_scores(model, clients):
    flagged, defaulted = clients.iloc[:, 0] >= 0.55, clients["default"] == 1
    return defaulted[flagged].mean(), flagged[defaulted].mean()


@wrong("not the precision and recall of the model's flags")
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients, random_state=1)
    pds_of(fitted_on(model, balanced(learn)), held)
    return 0.52, 0.59


# Exercise 6


class Campaign:
    """One call of `plan_calls`. The test defaulters are rarer, and harder or easier to find."""

    def __init__(self, plan_calls, rng, target, test_shift, good_shift):
        known, new = rng.integers(2500, 3500), rng.integers(1500, 2000)
        self.target = round(target, 2)
        self.in_test = np.arange(known + new) >= known
        rates = np.where(self.in_test, rng.uniform(0.2, 0.25), rng.uniform(0.35, 0.4))
        self.defaulted = (rng.random(known + new) < rates).astype(int)
        strength = rng.uniform(1.2, 1.8) + test_shift * self.in_test
        # The good clients move too, so that the share of clients to flag cannot be guessed.
        risks = rng.normal(size=known + new) + np.where(self.defaulted, strength, good_shift)
        # The PDs' level and spread vary, so that no formula in `target` can guess the cut-off.
        self.pds = special.expit(rng.uniform(0.6, 1) * (risks - rng.uniform(0, 2.2)))

        clients = planted_clients(rng, self.defaulted)
        model = Planted(self.pds, clients.shape[1] - 1)
        history, test = clients.iloc[:known], clients.iloc[known:]
        self.cutoff, self.precision, self.recall = plan_calls(model, history, test, self.target)
        self.notes = list(plan_calls.notes)
        require_proper_use(self.notes, self.defaulted)

        scorings = happened(self.notes, "scored")
        with_pds = [one for one in scorings if one["method"] == "predict_proba"]
        check.that(
            with_pds,
            "`predict` gives only zeros and ones. A cut-off needs the PDs of `predict_proba`.",
        )
        check.that(
            all(len(one["learnt"]) > 0.09 * known for one in with_pds),
            "The model is fitted on too few clients to learn from. Give it at least a tenth of `history`.",
        )
        self.scored_history = any(not self.in_test[one["clients"]].all() for one in with_pds)
        unseen = np.concatenate([unseen_in(one) for one in with_pds])
        self.held_out = np.unique(unseen[~self.in_test[unseen]])

    def scores(self, rows, cutoff=None):
        cutoff = self.cutoff if cutoff is None else cutoff
        return scores_of(self.defaulted[rows], self.pds[rows] >= cutoff)

    def recall_among(self, rows):
        _, recall = self.scores(rows)
        return recall

    def meets_the_target(self):
        """Whether the cut-off does so on the held-out clients, or on all those of `history`."""
        recalls = self.recall_among(self.held_out), self.recall_among(~self.in_test)
        return len(self.held_out) > 0 and any(abs(one - self.target) <= 0.05 for one in recalls)

    def mistaken_aims(self):
        """The shares, other than the recall, that the cut-off brings to the target."""
        if len(self.held_out) == 0:
            return set()
        pds, bad = self.pds[self.held_out], self.defaulted[self.held_out] == 1
        precision, recall = self.scores(self.held_out)
        shares = {
            "missed": 1 - recall,
            "flagged": np.mean(pds >= self.cutoff),
            "spared": np.mean(pds < self.cutoff),
            "column 0": np.mean(1 - pds[bad] >= self.cutoff),
            "precision": precision,
        }
        return {name for name, share in shares.items() if abs(share - self.target) < 0.02}


def two_campaigns(plan_calls, rng):
    """Both steps begin here, since neither can be earned with a cut-off that `history` did not set."""
    good_shifts = rng.permutation([rng.uniform(-1.5, -0.5), rng.uniform(0.5, 1)])
    harder = Campaign(
        plan_calls, rng, rng.uniform(0.8, 0.9), rng.uniform(-1.1, -0.9), good_shifts[0]
    )
    easier = Campaign(
        plan_calls, rng, rng.uniform(0.35, 0.45), rng.uniform(0.9, 1.1), good_shifts[1]
    )
    check.that(
        harder.scored_history and easier.scored_history,
        "The model is never asked for the PDs of clients in `history`, so the cut-off is either fixed or tuned on `test`. Choose it from `history` alone.",
    )
    check.that(
        any(abs(one.recall_among(one.in_test) - one.target) > 0.05 for one in (harder, easier)),
        "The cut-off meets the target on test clients who are unlike the earlier ones, so it moves with them. Choose it from `history` alone.",
    )
    return harder, easier


@case("the test clients differ from the earlier ones", step="the cut-off")
def plan_calls(plan_calls, rng):
    harder, easier = two_campaigns(plan_calls, rng)
    # One campaign alone could hit another share by chance.
    aims = harder.mistaken_aims() & easier.mistaken_aims()
    for campaign in (harder, easier):
        if campaign.meets_the_target():
            continue
        target, cutoff, held_out = campaign.target, campaign.cutoff, campaign.held_out
        reached = campaign.recall_among(held_out)
        overall = campaign.recall_among(~campaign.in_test)
        detail = f"A cut-off of {cutoff:.3f} has a recall of {overall:.2f} on clients like those of `history`, for a target of {target}."
        check.that(
            len(held_out) and cutoff < 0.98,
            "The cut-off comes from the model's own training rows, about which it is too sure. Choose it from PDs of clients that the model was not fitted on.",
            detail,
        )
        check.that(
            "missed" not in aims,
            "The cut-off misses the share `target` of the defaulters. It should catch that share.",
            detail,
        )
        check.that(
            "flagged" not in aims,
            "The cut-off flags the share `target` of all clients. Recall is a share of the defaulters alone.",
            detail,
        )
        check.that(
            "spared" not in aims,
            "The share `target` of all clients lies below the cut-off. Recall counts only the defaulters, and that share of them must lie above it.",
            detail,
        )
        check.that(
            "column 0" not in aims,
            "The cut-off fits column 0 of `predict_proba`. The PDs are in column 1.",
            detail,
        )
        check.that(
            "precision" not in aims,
            "The cut-off has a precision of `target`. It is the recall that must reach it.",
            detail,
        )
        check.that(
            cutoff > campaign.pds[held_out].min(),
            "The cut-off flags everybody. Of the cut-offs that reach the target, you need the highest.",
            detail,
        )
        check.that(
            reached < 0.99,
            "The cut-off catches nearly every defaulter. You need the highest that reaches `target`. Did you give a fraction to `np.percentile`, which takes a number out of 100?",
            detail,
        )
        check.that(
            False,
            "On the held-out clients of `history`, the cut-off's recall is more than 0.05 away from `target`. Does it come from the PDs of the defaulters among them? Do not round it, and keep `test` out of the choice.",
            detail,
        )


@case("the test clients differ from the earlier ones", step="the report")
def plan_calls(plan_calls, rng):
    for campaign in two_campaigns(plan_calls, rng):
        in_test, found = campaign.in_test, (campaign.precision, campaign.recall)
        check.that(
            not any(in_test[fit["clients"]].any() for fit in happened(campaign.notes, "fitted")),
            "The model is fitted on test clients. Fit it on `history` alone, and only predict for `test`.",
        )
        check.that(
            campaign.meets_the_target(),
            "The cut-off does not meet the target on held-out clients of `history`. Get the cut-off right first.",
        )
        if agree(found, campaign.scores(in_test)):
            continue
        check.that(
            not agree(found, campaign.scores(in_test, 0.5)),
            "Those are the scores of `predict`, which uses a cut-off of ½. Use your own cut-off.",
        )
        check.that(
            not agree(found, campaign.scores(campaign.held_out)),
            "Those are the scores on the held-out clients of `history`. Measure both scores on `test`.",
        )
        check.that(
            abs(campaign.recall - campaign.target) > 0.02,
            "That recall is the one that you aimed for. Measure both scores on `test`.",
        )
        require_scores(found, campaign.defaulted[in_test], campaign.pds[in_test] >= campaign.cutoff)


def cutoff_on(fitted, table, target):
    return np.quantile(pds_of(fitted, table[table["default"] == 1]), 1 - target)


def held_out_plan(model, history, target):
    learn, held = train_test_split(history, test_size=0.2, random_state=1)
    fitted = fitted_on(model, learn)
    return cutoff_on(fitted, held, target), fitted, held


@right
def plan_calls(model, history, test, target):
    X, y = history.drop(columns="default").to_numpy(), history["default"].to_numpy()
    pds = cross_val_predict(model, X, y, cv=3, method="predict_proba")[:, 1]
    _, recalls, cutoffs = metrics.precision_recall_curve(y, pds)
    cutoff = cutoffs[recalls[:-1] >= target].max()
    return [cutoff, *scores_at(cutoff, fitted_on(model, history), test)]


@right
def plan_calls(model, history, test, target):
    learn, held = train_test_split(history, test_size=0.3, random_state=1)
    fitted = fitted_on(model, learn)
    pds = pds_of(fitted, held)[held["default"] == 1]
    cutoff = max(tau for tau in np.arange(100) / 100 if np.mean(pds >= tau) >= target)
    return cutoff, *scores_at(cutoff, fitted, test)


@right
def plan_calls(model, history, test, target):
    cutoff, _, _ = held_out_plan(model, history, target)
    return cutoff, *scores_at(cutoff, fitted_on(model, history), test)


@right
def plan_calls(model, history, test, target):
    cutoffs = []
    for learn, held in StratifiedKFold(4).split(history, history["default"]):
        fitted = fitted_on(model, history.iloc[learn])
        cutoffs.append(cutoff_on(fitted, history.iloc[held], target))
    return np.median(cutoffs), *scores_at(np.median(cutoffs), fitted, test)


@wrong("so it moves with them")
def plan_calls(model, history, test, target):
    _, fitted, _ = held_out_plan(model, history, target)
    cutoff = cutoff_on(fitted, test, target)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("keep `test` out of the choice")
def plan_calls(model, history, test, target):
    _, fitted, held = held_out_plan(model, history, target)
    cutoff = cutoff_on(fitted, pd.concat([held, test]), target)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("Use your own cut-off")
def plan_calls(model, history, test, target):
    cutoff, fitted, _ = held_out_plan(model, history, target)
    return cutoff, *scores_at(0.5, fitted, test)


@wrong("Do not use the notebook's own tables")
def plan_calls(model, history, test, target):
    cards = data.card_clients()[["PAY_0", "AGE", "default"]]
    cutoff, fitted, _ = held_out_plan(model, cards, target)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("fixed or tuned on `test`")
def plan_calls(model, history, test, target):
    fitted = fitted_on(model, history)
    cutoff = cutoff_on(fitted, test, target)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("clients that the model was not fitted on")
def plan_calls(model, history, test, target):
    fitted = fitted_on(model, history)
    cutoff = cutoff_on(fitted, history, target)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("too few clients to learn from")
def plan_calls(model, history, test, target):
    fitted = fitted_on(model, history[:2])
    cutoff = cutoff_on(fitted, history, target)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("It should catch that share")
def plan_calls(model, history, test, target):
    cutoff, fitted, _ = held_out_plan(model, history, 1 - target)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("a share of the defaulters alone")
def plan_calls(model, history, test, target):
    _, fitted, held = held_out_plan(model, history, target)
    cutoff = np.quantile(pds_of(fitted, held), 1 - target)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("that share of them must lie above it")
def plan_calls(model, history, test, target):
    _, fitted, held = held_out_plan(model, history, target)
    cutoff = np.quantile(pds_of(fitted, held), target)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("the PDs of the defaulters among them")
def plan_calls(model, history, test, target):
    _, fitted, held = held_out_plan(model, history, target)
    guessed_share = np.interp(target, [0.35, 0.45, 0.8, 0.9], [0.15, 0.2, 0.46, 0.6])
    cutoff = np.quantile(pds_of(fitted, held), 1 - guessed_share)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("Measure both scores on `test`")
def plan_calls(model, history, test, target):
    cutoff, fitted, held = held_out_plan(model, history, target)
    return cutoff, *scores_at(cutoff, fitted, held)


@wrong("fitted on test clients")
def plan_calls(model, history, test, target):
    cutoff, _, _ = held_out_plan(model, history, target)
    return cutoff, *scores_at(cutoff, fitted_on(model, pd.concat([history, test])), test)


@wrong("among the features")
def plan_calls(model, history, test, target):
    learn, held = train_test_split(history, random_state=1)
    fitted = clone(model).fit(learn, learn["default"])
    cutoff = np.quantile(fitted.predict_proba(held[held["default"] == 1])[:, 1], 1 - target)
    flagged = fitted.predict_proba(test)[:, 1] >= cutoff
    return cutoff, test["default"][flagged].mean(), flagged[test["default"] == 1].mean()


@wrong("The PDs are in column 1")
def plan_calls(model, history, test, target):
    _, fitted, held = held_out_plan(model, history, target)
    cutoff = np.quantile(1 - pds_of(fitted, held[held["default"] == 1]), 1 - target)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("a number out of 100")
def plan_calls(model, history, test, target):
    cutoff, fitted, _ = held_out_plan(model, history, 1 - (1 - target) / 100)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("more than 0.05 away from `target`")
def plan_calls(model, history, test, target):
    _, fitted, _ = held_out_plan(model, history, target)
    cutoff = special.expit(0.85 + stats.norm.ppf(1 - target))
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("more than 0.05 away from `target`")
def plan_calls(model, history, test, target):
    # An invented cut-off, honestly reported.
    _, fitted, held = held_out_plan(model, history, target)
    cutoff = pds_of(fitted, held).mean()
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("never asked for a prediction")
def plan_calls(model, history, test, target):
    return 0.19, 0.36, 0.7


# Exercise 7


@examples
def precision_elsewhere(rng):
    matrix = rng.integers(3, 20, (2, 2)) + [[70, 0], [0, 20]]
    yield "the base rate is that of the sample", matrix, matrix[1].sum() / matrix.sum()
    yield "defaults are rarer", matrix, rng.integers(1, 6) / 100
    yield "defaults are more common", matrix, rng.integers(55, 80) / 100


@right
def precision_elsewhere(matrix, base_rate):
    alarms = matrix[:, 1] / matrix.sum(axis=1) * [1 - base_rate, base_rate]
    return alarms[1] / alarms.sum()


@right
def precision_elsewhere(matrix, base_rate):
    false_rate, recall = (row[1] / sum(row) for row in matrix)
    return 1 / (1 + false_rate / recall * (1 / base_rate - 1))


@wrong("That is the precision on the vendor's sample. The base rate has changed.")
def precision_elsewhere(matrix, base_rate):
    return matrix[1, 1] / matrix[:, 1].sum()


@wrong("False alarms come only from the good clients, who are not the whole portfolio.")
def precision_elsewhere(matrix, base_rate):
    alarms = matrix[:, 1] / matrix.sum(axis=1) * [1, base_rate]
    return alarms[1] / alarms.sum()


@wrong("The counts carry the vendor's base rate. Turn each row into shares first.")
def precision_elsewhere(matrix, base_rate):
    alarms = matrix[:, 1] * [1 - base_rate, base_rate]
    return alarms[1] / alarms.sum()


@wrong("The matrix is read by columns. Actual classes are in its rows.")
def precision_elsewhere(matrix, base_rate):
    alarms = matrix[1] / matrix.sum(axis=0) * [1 - base_rate, base_rate]
    return alarms[1] / alarms.sum()


@wrong("The false alarms use the good clients who are not flagged. Take the share who are.")
def precision_elsewhere(matrix, base_rate):
    alarms = np.diag(matrix) / matrix.sum(axis=1) * [1 - base_rate, base_rate]
    return alarms[1] / alarms.sum()


@wrong(
    "The precision is scaled in proportion to the base rate, so it could exceed 1. What carries over is the share of each class that is flagged."
)
def precision_elsewhere(matrix, base_rate):
    (_, fp), (fn, tp) = matrix
    return tp / (tp + fp) * base_rate * matrix.sum() / (tp + fn)


# Exercise 8


@examples(without=("DummyClassifier",))
def baseline_accuracy(rng):
    def labels(kinds, counts):
        return rng.permutation(np.repeat(kinds, counts))

    most, moves = rng.integers(4, 8), ["down", "flat", "up"]
    yield (
        "both sets have the same commonest label",
        labels([0, 1], [most, 3]),
        labels([0, 1], [4, 1]),
    )
    yield "their commonest labels differ", labels([3, 7], [most, 2]), labels([3, 7], [2, 3])
    yield "the labels are text", labels(moves, [most, 1, 2]), labels(moves, [1, 4, 2])


@right
def baseline_accuracy(held_out, training):
    return list(held_out).count(Counter(training).most_common(1)[0][0]) / len(held_out)


@right
def baseline_accuracy(held_out, training):
    return (held_out == pd.Series(training).mode()[0]).mean()


@wrong("That uses hindsight. Choose the label from the training rows.")
def baseline_accuracy(held_out, training):
    return max(Counter(held_out).values()) / len(held_out)


@wrong("That is the score on the training rows. Score the label on the held-out ones.")
def baseline_accuracy(held_out, training):
    return max(Counter(training).values()) / len(training)


@wrong("That predicts the commonest label's position. Predict the label itself.")
def baseline_accuracy(held_out, training):
    return np.mean(held_out == np.unique(training, return_counts=True)[1].argmax())


@wrong("That predicts the label that sorts last. Predict the one with the largest count.")
def baseline_accuracy(held_out, training):
    return np.mean(held_out == max(training))


# Exercise 9


@examples
def f1_from_matrix(rng):
    matrix = rng.choice(np.arange(2, 40), (2, 2), replace=False)
    yield "all four counts are positive", matrix
    yield "nobody is flagged", matrix * [1, 0]
    yield "nobody is flagged and nobody defaults", matrix * [[1, 0], [0, 0]]


@right
def f1_from_matrix(matrix):
    return matrix[1, 1] and 2 * matrix[1, 1] / (matrix[1].sum() + matrix[:, 1].sum())


@right
def f1_from_matrix(matrix):
    return harmonic(matrix[1, 1] / matrix[:, 1].sum(), matrix[1, 1] / matrix[1].sum())


@wrong("That is the ordinary average of precision and recall. F1 is their harmonic mean.")
def f1_from_matrix(matrix):
    tp = matrix[1, 1]
    return tp and (tp / matrix[:, 1].sum() + tp / matrix[1].sum()) / 2


@wrong("That is the F1 of class 0. The true positives are at the bottom right.")
def f1_from_matrix(matrix):
    return 2 * matrix[0, 0] / (matrix[0].sum() + matrix[:, 0].sum())


@wrong("With no true positive, 0/0 gives NaN. Return 0 before you divide.")
def f1_from_matrix(matrix):
    p, r = matrix[1, 1] / matrix[:, 1].sum(), matrix[1, 1] / matrix[1].sum()
    return 2 * p * r / (p + r)
