"""Lesson 4: examples, planted cases and model-written answers."""

from collections import Counter

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "exam_scores: zip(precisions, recalls) → zip(recalls, precisions)": "F1 is symmetric.",
    "exam_scores: f1(p, r) → f1(r, p)": "F1 is symmetric.",
    "exam_scores: f1(macro_precision, macro_recall) → f1(macro_recall, macro_precision)": "F1 is symmetric.",
    "plan_calls: fitted.predict_proba(test[features])[:, 1] >= cutoff → fitted.predict_proba(test[features])[:, 1] > cutoff": "With continuous PDs, no test client lies exactly on the cut-off.",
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


@wrong("The dots have the cut-off on the horizontal axis. Recall belongs there.")
def draw_precision_recall(ax, defaulted, score):
    cutoffs = np.unique(score)
    draw_curve(ax, cutoffs, curve_at(cutoffs, defaulted, score)[1], defaulted.mean())


@wrong("The dot of the lowest cut-off is missing. The point to leave out is the last, at recall 0.")
def draw_precision_recall(ax, defaulted, score):
    precision, recall, _ = metrics.precision_recall_curve(defaulted, score)
    draw_curve(ax, recall[1:], precision[1:], defaulted.mean())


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


# Exercise 5: planted clients and models, whose true scores are known.


def planted_clients(rng, clients, rate, strength):
    """The first feature is normal, and higher by `strength` for defaulters. The rest are noise."""
    features = ["PAY_0", "PAY_3", "LIMIT_BAL", "BILL_AMT1", "PAY_AMT1", "PAY_AMT2"]
    values, labels = rng.normal(size=(clients, 6)), rng.permutation(clients)
    default = (rng.random(clients) < rate).astype(int)
    values[:, 0] += strength * default
    table = pd.DataFrame(values, labels, features)
    table["default"] = default
    return table


class Reader(ClassifierMixin, BaseEstimator):
    """Its PD rises with the first feature. Given the outcome as a feature, it reads that too."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def log_odds(self, first):
        return first - 1

    def predict_proba(self, X):
        X = np.asarray(X, float)
        pds = special.expit(self.log_odds(X[:, 0]))
        if X.shape[1] > 6:
            pds = (pds + 2 * X[:, -1]) / 3
        return np.c_[1 - pds, pds]

    def predict(self, X):
        return (self.predict_proba(X)[:, 1] > 0.5).astype(int)


class Memoriser(Reader):
    """Almost certain about the clients that it was fitted on."""

    def fit(self, X, y):
        first = np.asarray(X, float)[:, 0]
        self.bad_, self.good_ = first[np.ravel(y) == 1], first[np.ravel(y) == 0]
        return super().fit(X, y)

    def log_odds(self, first):
        return first - 1 + 6 * np.isin(first, self.bad_) - 6 * np.isin(first, self.good_)


class Follower(Reader):
    """Like a real model, it gives higher PDs when defaulters are common in its training set."""

    def fit(self, X, y):
        self.shift_ = special.logit(np.mean(np.ravel(y)))
        return super().fit(X, y)

    def log_odds(self, first):
        return first - 0.5 + self.shift_


class Hungry(Reader):
    """It flags everybody, unless it is fitted on at least 1,500 rows of each class."""

    def fit(self, X, y):
        self.starved_ = np.unique(y, return_counts=True)[1].min() < 1500
        return super().fit(X, y)

    def log_odds(self, first):
        return first - 1 + 20 * self.starved_


class Watched(Reader):
    """A Reader that reports what it and its copies are asked to do."""

    def fit(self, X, y):
        check.note(np.asarray(X, float)[:, 0])
        return super().fit(X, y)

    def predict(self, X):
        check.note("labels")
        return super().predict(X)


def true_scores(clients, boundary):
    """The precision and recall of flagging every client whose first feature reaches `boundary`."""
    flagged, defaulted = clients["PAY_0"].to_numpy() >= boundary, clients["default"].to_numpy() == 1
    return defaulted[flagged].mean(), flagged[defaulted].mean()


def compared(got, truth):
    return "It gave ({:.2f}, {:.2f}), and the truth is ({:.2f}, {:.2f}).".format(*got, *truth)


@case("the model memorises the clients that it is fitted on")
def oversampled_scores(oversampled_scores, rng):
    clients = planted_clients(rng, 15000, 0.2, rng.uniform(0.9, 1.1))
    (precision, recall), truth = oversampled_scores(Memoriser(), clients), true_scores(clients, 1)
    found = compared((precision, recall), truth)
    check.that(
        recall < truth[1] + 0.2,
        "The recall is far too high. The model already knows the outcomes of clients that it is scored on.",
        found,
    )


@case("the model's PDs follow the share of defaulters in its training set")
def oversampled_scores(oversampled_scores, rng):
    clients = planted_clients(rng, 24000, rng.uniform(0.15, 0.2), rng.uniform(1.8, 2.2))
    (precision, recall), truth = oversampled_scores(Follower(), clients), true_scores(clients, 0.5)
    found = compared((precision, recall), truth)
    if abs(precision - truth[0]) < 0.05 and abs(recall - truth[1]) < 0.08:
        return
    flagged, defaulted = clients["PAY_0"] >= 0.5, clients["default"] == 1
    of_good = np.mean(~defaulted[~flagged]), np.mean(~flagged[~defaulted])
    for mistaken, sentence in [
        (truth[::-1], "The two scores are swapped. Return `(precision, recall)`."),
        (
            true_scores(clients, 0.5 - special.logit(defaulted.mean())),
            "Those are the scores of a model fitted without oversampling. Its training set must still have equal classes.",
        ),
        (
            (truth[1] / (truth[1] + 1 - of_good[1]), truth[1]),
            "That is the precision where half of the clients default. The scored clients must have the real base rate.",
        ),
        (
            np.add(truth, of_good) / 2,
            "Those are averages over both classes. Return the scores of class 1 alone.",
        ),
    ]:
        check.that(not np.allclose((precision, recall), mistaken, atol=0.035), sentence, found)
    check.that(
        abs(recall - truth[1]) < 0.08,
        "The recall is not that of `predict` on held-out clients, after a fit on equal classes.",
        found,
    )
    check.that(
        False,
        "The recall is right, but the precision is not. It is the share of the flagged clients who default.",
        found,
    )


@case("the model needs many rows of each class")
def oversampled_scores(oversampled_scores, rng):
    _, recall = oversampled_scores(Hungry(), planted_clients(rng, 8000, 0.1, 1))
    check.that(
        recall < 0.9,
        "The model is fitted on too few rows. Oversampling keeps every good client of the training set, and repeats the defaulters.",
    )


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
    learn, held = train_test_split(clients, test_size=0.2, random_state=1)
    return scores_at(0.5, fitted_on(model, balanced(learn)), held)


@right
def oversampled_scores(model, clients):
    folds = StratifiedKFold(3, shuffle=True, random_state=1).split(clients, clients["default"])
    each = [
        scores_at(0.5, fitted_on(model, balanced(clients.iloc[learn])), clients.iloc[held])
        for learn, held in folds
    ]
    return np.mean(each, axis=0)


@wrong("already knows the outcomes")
def oversampled_scores(model, clients):
    _, held = train_test_split(clients, random_state=1)
    return scores_at(0.5, fitted_on(model, balanced(clients)), held)


@wrong("already knows the outcomes")
def oversampled_scores(model, clients):
    learn, held = train_test_split(balanced(clients), random_state=1)
    return scores_at(0.5, fitted_on(model, learn), held.drop_duplicates())


@wrong("must have the real base rate")
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients, random_state=1)
    return scores_at(0.5, fitted_on(model, balanced(learn)), balanced(held))


@wrong("fitted without oversampling")
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients, random_state=1)
    return scores_at(0.5, fitted_on(model, learn), held)


@wrong("are swapped")
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients, random_state=1)
    return scores_at(0.5, fitted_on(model, balanced(learn)), held)[::-1]


@wrong("fitted on too few rows")
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients, random_state=1)
    fewer = learn.groupby("default").sample(learn["default"].sum(), random_state=1)
    return scores_at(0.5, fitted_on(model, fewer), held)


@wrong("averages over both classes")
def oversampled_scores(model, clients):
    learn, held = train_test_split(clients, random_state=1)
    flags = pds_of(fitted_on(model, balanced(learn)), held) > 0.5
    return metrics.precision_recall_fscore_support(held["default"], flags, average="macro")[:2]


# Exercise 6


def scores_of_cutoff(clients, cutoff):
    """What a cut-off achieves with either planted model, on clients that it has not seen."""
    return true_scores(clients, special.logit(np.clip(cutoff, 0, 1)) + 1)


def aimed(history, cutoff, target):
    reached = scores_of_cutoff(history, cutoff)[1]
    said = (
        f"A cut-off of {cutoff:.3f} has a true recall of {reached:.2f}, for a target of {target}."
    )
    return reached, said


@case("the test clients are like the earlier ones", step="the cut-off")
def plan_calls(plan_calls, rng):
    for target, strength in [(0.85, rng.uniform(1.45, 1.6)), (0.65, rng.uniform(0.6, 1))]:
        history, test = (planted_clients(rng, n, 0.35, strength) for n in (15000, 3000))
        cutoff, precision, recall = plan_calls(Watched(), history, test, target)
        reached, found = aimed(history, cutoff, target)
        pds = pds_of_reader(history)
        for mistaken, sentence in [
            (
                precision == 1 and recall >= 0.5,
                "No alarm is false, as happens when the column `default` is among the features.",
            ),
            (
                cutoff in (0, 1) and any(isinstance(note, str) for note in plan_calls.notes),
                "The cut-off comes from the zeros and ones of `predict`. It needs the PDs of `predict_proba`.",
            ),
            (
                cutoff < 0.025,
                "The cut-off is so low that it flags nearly everybody. Of the cut-offs that reach the target, you need the highest.",
            ),
            (
                abs(reached - (1 - target)) < 0.04,
                "The cut-off misses the share `target` of the defaulters. It should catch that share.",
            ),
            (
                target + 0.07 < reached < 0.995
                and abs(np.mean(1 - pds[history["default"] == 1] >= cutoff) - target) < 0.025,
                "The cut-off fits column 0 of `predict_proba`. The PDs are in column 1.",
            ),
            (
                reached > 0.995,
                "The cut-off catches nearly every defaulter. `target` is a fraction: `np.quantile` takes one, but `np.percentile` takes a number out of 100.",
            ),
            (
                abs(reached - target) > 0.07 and abs(np.mean(pds >= cutoff) - target) < 0.02,
                "The cut-off flags the share `target` of all clients. Recall is a share of the defaulters alone.",
            ),
        ]:
            check.that(not mistaken, sentence, found)
        check.that(
            abs(reached - target) < 0.07,
            "On new clients, the cut-off's recall is more than 0.07 away from `target`.",
            found,
        )


def pds_of_reader(clients):
    return special.expit(Reader().log_odds(clients["PAY_0"]))


@case("the model memorises the clients that it is fitted on", step="the cut-off")
def plan_calls(plan_calls, rng):
    history, test = (planted_clients(rng, n, 0.35, 1.2) for n in (15000, 3000))
    cutoff, _, _ = plan_calls(Memoriser(), history, test, 0.75)
    reached, found = aimed(history, cutoff, 0.75)
    check.that(
        reached > 0.68,
        "The cut-off is too high for new clients. Choose it from PDs of clients that the model was not fitted on.",
        found,
    )


@case("the test defaulters are harder to find than the earlier ones", step="the cut-off")
def plan_calls(plan_calls, rng):
    history, test = planted_clients(rng, 15000, 0.35, 2), planted_clients(rng, 15000, 0.35, 0)
    cutoff, _, _ = plan_calls(Reader(), history, test, 0.6)
    reached, found = aimed(history, cutoff, 0.6)
    check.that(
        abs(reached - 0.6) < 0.07,
        "The cut-off moves with the test clients. Choose it from `history` alone.",
        found,
    )


@case("the test defaulters are rarer and harder to find than the earlier ones", step="the report")
def plan_calls(plan_calls, rng):
    history = planted_clients(rng, 6000, 0.35, 2.2)
    test = planted_clients(rng, 3000, rng.uniform(0.1, 0.15), 1.2)
    cutoff, precision, recall = plan_calls(Watched(), history, test, 0.8)
    fitted_on_rows = [note for note in plan_calls.notes if not isinstance(note, str)]
    check.that(
        not any(test["PAY_0"].isin(rows).any() for rows in fitted_on_rows),
        "The model is fitted on test clients. Fit it on `history` alone, and only predict for `test`.",
    )
    truth = scores_of_cutoff(test, cutoff)
    found = compared((precision, recall), truth)
    check.that(
        precision < 1 or recall < 0.2,
        "No alarm is false, as happens when the column `default` is among the features.",
        found,
    )
    check.that(
        0.02 < truth[1] < 0.98,
        "The cut-off flags nearly everybody or nearly nobody. Get the cut-off right first.",
        found,
    )
    if not np.allclose((precision, recall), truth, atol=0.006):
        check.that(
            not np.allclose((recall, precision), truth, atol=0.006),
            "The two scores are swapped. Return `(cutoff, precision, recall)`.",
            found,
        )
        check.that(
            not np.allclose((precision, recall), scores_of_cutoff(test, 0.5), atol=1e-6),
            "Those are the scores of `predict`, which uses a cut-off of ½. Use your own cut-off.",
            found,
        )
        check.that(
            abs(recall - 0.8) > 0.04,
            "That recall is the one that you aimed for. Measure both scores on `test`.",
            found,
        )
    check.that(
        np.allclose((precision, recall), truth, atol=0.006),
        "Those are not the scores of your cut-off on `test`. Flag each test client whose PD of class 1 reaches it, and do not round.",
        found,
    )
    check.that(
        abs(recall - 0.8) > 0.06,
        "The target is met even on these harder clients, so the cut-off is too low or was tuned on `test`. Get the cut-off right first.",
        found,
    )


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


@wrong("moves with the test clients")
def plan_calls(model, history, test, target):
    fitted = fitted_on(model, history)
    cutoff = cutoff_on(fitted, test, target)
    return cutoff, *scores_at(cutoff, fitted, test)


@wrong("clients that the model was not fitted on")
def plan_calls(model, history, test, target):
    fitted = fitted_on(model, history)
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


@wrong("uses none of its arguments")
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
