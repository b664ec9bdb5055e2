"""Lesson 7: examples, planted cases and model-written answers."""

import math

import numpy as np
import pandas as pd
from scipy import special
from sklearn import metrics
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, ShuffleSplit, cross_val_predict, train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sklearn.utils.class_weight import compute_sample_weight

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "plan_collections: StratifiedKFold(4, shuffle=True, random_state=0) → StratifiedKFold(5, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
    "plan_collections: StratifiedKFold(4, shuffle=True, random_state=0) → StratifiedKFold(3, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
}

STATUSES = ["current", "one month", "two months", "three or more"]


def chances(rng, rows, classes):
    """Rows of whole percentages that add up to 1."""
    shares = rng.dirichlet(np.ones(classes), rows)
    return (rng.multinomial(100 - classes, shares) + 1) / 100


# Exercise 1


class Neighbours(ClassifierMixin, BaseEstimator):
    """Favours the classes of the nearest rows. Its yes-or-no copies' scores do not add up to 1."""

    def __init__(self, n_neighbors):
        self.n_neighbors = n_neighbors

    def fit(self, X, y):
        self.places_, self.labels_, self.classes_ = np.ravel(X), np.ravel(y), np.unique(y)
        return self

    def predict_proba(self, X):
        distances = abs(np.asarray(X) - self.places_)
        nearest = self.labels_[distances.argsort(axis=1, kind="stable")[:, : self.n_neighbors]]
        votes = (np.sum(nearest[..., None] == self.classes_, axis=1) + 1) ** 2
        return votes / votes.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


@examples(without=("OneVsRestClassifier",))
def one_vs_rest_scores(rng):
    X = rng.permutation(2.0 ** np.arange(8))[:, None]
    X_new = rng.integers([0, 7, 45], [3, 15, 130])[:, None] + 0.1
    numbers = np.array([0, 1, 2, *rng.permutation([0, 0, 0, 1, 2])])
    yield "the classes are 0, 1 and 2", Neighbours(3), X, numbers, X_new
    yield "the classes are other numbers", Neighbours(3), X, np.array([3, 10, 25])[numbers], X_new
    ratings = np.array(["C", "A", "D", "B", *rng.choice(["A", "C"], 4)])
    yield (
        "the classes are text, and first appear out of order",
        Neighbours(4),
        X,
        ratings,
        X_new[1:],
    )


def members(model, X, labels, classes):
    return [clone(model).fit(X, labels == label) for label in classes]


def yes_columns(fitted, X_new):
    return np.column_stack([one.predict_proba(X_new)[:, 1] for one in fitted])


@right
def one_vs_rest_scores(model, X, labels, X_new):
    classes = sorted(set(labels))
    scores = np.zeros((len(X_new), len(classes)))
    for column, label in enumerate(classes):
        model.fit(X, np.where(labels == label, 1, 0))
        scores[:, column] = 1 - model.predict_proba(X_new)[:, 0]
    return scores


@right
def one_vs_rest_scores(model, X, labels, X_new):
    targets = pd.get_dummies(labels)
    columns = {k: clone(model).fit(X, targets[k]).predict_proba(X_new)[:, -1] for k in targets}
    return pd.DataFrame(columns).to_numpy()


@wrong("Those are the probabilities of no. Each column must be the probability of its own class.")
def one_vs_rest_scores(model, X, labels, X_new):
    return 1 - yes_columns(members(model, X, labels, np.unique(labels)), X_new)


@wrong("Those are yes-or-no answers. A score is the probability of yes.")
def one_vs_rest_scores(model, X, labels, X_new):
    fitted = members(model, X, labels, np.unique(labels))
    return np.column_stack([one.predict(X_new) for one in fitted])


@wrong("Every column comes from the last fit. Fitting a model again erases what it had learned.")
def one_vs_rest_scores(model, X, labels, X_new):
    return yes_columns([model.fit(X, labels == label) for label in np.unique(labels)], X_new)


@wrong(
    "There is one row for each class, and every row comes from the last fit. Each class needs a column, and its own copy of the model."
)
def one_vs_rest_scores(model, X, labels, X_new):
    return yes_columns([model.fit(X, labels == label) for label in np.unique(labels)], X_new).T


@wrong("The columns follow the order in which the classes first appear. They must be sorted.")
def one_vs_rest_scores(model, X, labels, X_new):
    return yes_columns(members(model, X, labels, pd.unique(labels)), X_new)


@wrong("The scores were rescaled to add up to 1. Return them as the models give them.")
def one_vs_rest_scores(model, X, labels, X_new):
    scores = yes_columns(members(model, X, labels, np.unique(labels)), X_new)
    return scores / scores.sum(axis=1, keepdims=True)


@wrong("That is one model fitted to all the classes. Each class needs its own yes-or-no target.")
def one_vs_rest_scores(model, X, labels, X_new):
    return clone(model).fit(X, labels).predict_proba(X_new)


@wrong("Those are the scores of the training rows. Ask the fitted models about `X_new`.")
def one_vs_rest_scores(model, X, labels, X_new):
    return yes_columns(members(model, X, labels, np.unique(labels)), X)


@wrong("The scores are right, but scattered. Reshaping does not turn rows into columns.")
def one_vs_rest_scores(model, X, labels, X_new):
    scores = yes_columns(members(model, X, labels, np.unique(labels)), X_new)
    return scores.T.reshape(scores.shape)


@wrong("Write this one yourself")
def one_vs_rest_scores(model, X, labels, X_new):
    return yes_columns(OneVsRestClassifier(model).fit(X, labels).estimators_, X_new)


# Exercise 2


@examples(without=("softmax", "log_softmax"))
def softmax_rows(rng):
    def z(rows, classes):
        return rng.normal(0, 1.5, (rows, classes)).round(1)

    yield "there is one row", z(1, 3)
    yield "there are as many rows as classes", z(3, 3)
    yield "there are more classes than rows", z(2, 4)
    yield "the scores are whole numbers", rng.integers(-3, 4, (2, 3))
    yield "all the scores are huge", z(1, 3) + 2000
    yield "the rows differ hugely", z(2, 3) + [[3000], [-3000]]
    yield "the scores in one row differ hugely", z(1, 3) + [-2000, 2000, 2000]


@right
def softmax_rows(z):
    return np.exp(z - special.logsumexp(z, axis=1, keepdims=True))


@right
def softmax_rows(z):
    return [[1 / np.exp(row - score).sum() for score in row] for row in z]


def row_shares(weights):
    return weights / weights.sum(axis=1, keepdims=True)


@wrong("The formula is right, but huge scores put the exponentials out of range. Shift them first.")
def softmax_rows(z):
    return row_shares(np.exp(z))


@wrong("One shift for the whole array is not enough. Each row needs its own.")
def softmax_rows(z):
    return row_shares(np.exp(z - z.max()))


@wrong("After a shift by the row's mean, a score can still be large enough to overflow.")
def softmax_rows(z):
    return row_shares(np.exp(z - z.mean(axis=1, keepdims=True)))


@wrong("The whole array adds up to 1. Each row needs its own total.")
def softmax_rows(z):
    weights = np.exp(z - z.max(axis=1, keepdims=True))
    return weights / weights.sum()


@wrong("The columns add up to 1. The classes compete within each row.")
def softmax_rows(z):
    return row_shares(np.exp(z - z.max(axis=0)).T).T


@wrong("Each column is divided by a row's total. Keep the totals as a column, with `keepdims`.")
def softmax_rows(z):
    weights = np.exp(z - z.max(axis=1, keepdims=True))
    return weights / weights.sum(axis=1)


@wrong(
    "Huge scores come out equal, so their differences were lost. Shift them instead of clipping."
)
def softmax_rows(z):
    return row_shares(np.exp(z.clip(-500, 500)))


@wrong(
    "Each column is divided by a row's total: keep the totals as a column, with `keepdims`. Also, huge scores must be shifted first."
)
def softmax_rows(z):
    return np.exp(z) / np.exp(z).sum(axis=1)


@wrong("Those are separate sigmoids, which do not add up to 1.")
def softmax_rows(z):
    return special.expit(z)


@wrong("The scores are divided by their totals as they are. Take exponentials first.")
def softmax_rows(z):
    return row_shares(z)


@wrong(
    "Dividing the scores changes their differences, and so the probabilities. Only a shift is harmless."
)
def softmax_rows(z):
    return row_shares(np.exp(z / abs(z).max(axis=1, keepdims=True)))


@wrong(
    "The columns add up to 1, but the classes compete within each row. Each row needs its own total, and its own shift."
)
def softmax_rows(z):
    exponentials = np.exp(z - z.max())
    return exponentials / exponentials.sum(axis=0)


# Exercise 3


def labels_from(counts, classes):
    """The actual and predicted labels that give this confusion matrix."""
    actual, predicted = np.divmod(np.repeat(np.arange(counts.size), counts.ravel()), len(classes))
    return classes[actual], classes[predicted], classes


@examples
def draw_class_scores(rng):
    counts = rng.integers(0, 2, (3, 3)) + [[5, 2, 0], [0, 1, 0], [0, 3, 2]]
    yield "every class is predicted", *labels_from(counts, np.array(["buy", "hold", "sell"]))
    counts = (rng.integers(0, 2, (3, 3)) + [[5, 1, 0], [3, 2, 0], [1, 0, 0]]) * [1, 1, 0]
    clause = "the classes are not in alphabetical order, and one is never predicted"
    yield clause, *labels_from(counts, np.array(["low", "medium", "high"]))


def draw_bars(ax, classes, recall, precision):
    places = np.arange(len(classes))
    ax.bar(places - 0.2, recall, 0.4, label="recall")
    ax.bar(places + 0.2, precision, 0.4, label="precision")
    ax.set_xticks(places, classes)
    ax.set(xlabel="Status", ylabel="Score")
    ax.legend()


def recall_and_precision(actual, predicted, classes):
    counts = metrics.confusion_matrix(actual, predicted, labels=classes)
    return counts.diagonal() / counts.sum(axis=1), counts.diagonal() / counts.sum(axis=0).clip(1)


@right
def draw_class_scores(ax, actual, predicted, classes):
    draw_bars(ax, classes, *recall_and_precision(actual, predicted, classes))


@right
def draw_class_scores(ax, actual, predicted, classes):
    report = metrics.classification_report(actual, predicted, output_dict=True, zero_division=0)
    pd.DataFrame(report).T.loc[classes, ["precision", "recall"]].plot.bar(ax=ax, rot=0)
    ax.set(xlabel="class", ylabel="precision and recall")


@wrong("Recall and precision are swapped. In scikit-learn's metrics, the true labels come first.")
def draw_class_scores(ax, actual, predicted, classes):
    draw_bars(ax, classes, *recall_and_precision(actual, predicted, classes)[::-1])


@wrong(
    "Recall and precision are swapped: in scikit-learn's metrics, the true labels come first. The axes need labels too."
)
def draw_class_scores(ax, actual, predicted, classes):
    draw_bars(ax, classes, *recall_and_precision(actual, predicted, classes)[::-1])
    ax.set(xlabel="", ylabel="")


@wrong("The heights are in alphabetical order, so they stand over the wrong names.")
def draw_class_scores(ax, actual, predicted, classes):
    draw_bars(ax, classes, *recall_and_precision(actual, predicted, np.sort(classes)))


@wrong(
    "Recall and precision are swapped: in scikit-learn's metrics, the true labels come first. Also, the heights are in alphabetical order, and not in that of `classes`."
)
def draw_class_scores(ax, actual, predicted, classes):
    draw_bars(ax, classes, *recall_and_precision(actual, predicted, np.sort(classes))[::-1])


@wrong("The classes are drawn in alphabetical order. Keep the order of `classes`.")
def draw_class_scores(ax, actual, predicted, classes):
    draw_bars(ax, np.sort(classes), *recall_and_precision(actual, predicted, np.sort(classes)))


@wrong("Every class shows the macro average. Each needs its own recall and precision.")
def draw_class_scores(ax, actual, predicted, classes):
    draw_bars(ax, classes, *np.mean(recall_and_precision(actual, predicted, classes), axis=1))


@wrong("A class that is never predicted has a precision of 1 here. The task asks for 0.")
def draw_class_scores(ax, actual, predicted, classes):
    recall, precision = recall_and_precision(actual, predicted, classes)
    draw_bars(ax, classes, recall, np.where(np.isin(classes, predicted), precision, 1))


@wrong("The precisions are in alphabetical order, so they stand over the wrong names.")
def draw_class_scores(ax, actual, predicted, classes):
    recall, precision = recall_and_precision(actual, predicted, classes)
    draw_bars(ax, classes, recall, precision[np.argsort(classes)])


@wrong("The recalls are in alphabetical order, so they stand over the wrong names.")
def draw_class_scores(ax, actual, predicted, classes):
    recall, precision = recall_and_precision(actual, predicted, classes)
    draw_bars(ax, classes, recall[np.argsort(classes)], precision)


@wrong("The precision is divided by all the clients. Divide by those predicted to be in the class.")
def draw_class_scores(ax, actual, predicted, classes):
    hits = [np.mean((actual == k) & (predicted == k)) for k in classes]
    draw_bars(ax, classes, recall_and_precision(actual, predicted, classes)[0], hits)


@wrong("The bars for recall show an accuracy over all the clients. Count only the class's members.")
def draw_class_scores(ax, actual, predicted, classes):
    accuracies = [np.mean((actual == k) == (predicted == k)) for k in classes]
    draw_bars(ax, classes, accuracies, recall_and_precision(actual, predicted, classes)[1])


@wrong("The heights are percentages. The task asks for fractions, between 0 and 1.")
def draw_class_scores(ax, actual, predicted, classes):
    recall, precision = recall_and_precision(actual, predicted, classes)
    draw_bars(ax, classes, 100 * recall, 100 * precision)


@wrong("The bars show the shares of mistakes, which are one minus the recall and the precision.")
def draw_class_scores(ax, actual, predicted, classes):
    recall, precision = recall_and_precision(actual, predicted, classes)
    draw_bars(ax, classes, 1 - recall, 1 - precision)


@wrong("The bars for precision show the F1 score, which mixes precision with recall.")
def draw_class_scores(ax, actual, predicted, classes):
    f1 = metrics.f1_score(actual, predicted, labels=classes, average=None)
    draw_bars(ax, classes, recall_and_precision(actual, predicted, classes)[0], f1)


@wrong("Both bars show the recall. Precision divides by those predicted to be in the class.")
def draw_class_scores(ax, actual, predicted, classes):
    recall, _ = recall_and_precision(actual, predicted, classes)
    draw_bars(ax, classes, recall, recall)


@right
def draw_class_scores(ax, actual, predicted, classes):
    recall, precision = recall_and_precision(actual, predicted, classes)
    table = pd.DataFrame({"recall": recall, "precision": precision}, index=classes)
    table.plot.barh(ax=ax, xlabel="Score", ylabel="Status")


# Exercise 4


@examples
def arrears_forecast(rng):
    for clause, statuses in [
        ("the statuses are A, B and C", ["A", "B", "C"]),
        ("the statuses are the bank's", STATUSES),
        ("the statuses are low, medium and high", ["low", "medium", "high"]),
    ]:
        labels = np.r_[statuses, rng.choice(statuses, 60 - len(statuses))]
        tree = DecisionTreeClassifier(random_state=0).fit(np.arange(60)[:, None] % 3, labels)
        balances = (rng.integers(1, 4, 3) + [0, 6, 3]) * 100
        yield clause, tree, rng.permutation(3)[:, None], balances, statuses


@right
def arrears_forecast(fitted, X, balances, statuses):
    return dict(zip(fitted.classes_, balances @ fitted.predict_proba(X)))


@right
def arrears_forecast(fitted, X, balances, statuses):
    probabilities = fitted.predict_proba(X)
    return {s: balances @ probabilities[:, sorted(statuses).index(s)] for s in statuses}


@right
def arrears_forecast(fitted, X, balances, statuses):
    floored = np.maximum(fitted.predict_proba(X), 1e-12)
    order = np.argsort(-balances)
    table = pd.DataFrame(row_shares(floored)[order], columns=fitted.classes_)
    return table.mul(balances[order], axis="index").sum().to_dict()


@wrong("The balances are sorted but the probabilities are not, so they belong to other clients.")
def arrears_forecast(fitted, X, balances, statuses):
    return dict(zip(fitted.classes_, np.sort(balances)[::-1] @ fitted.predict_proba(X)))


@wrong("The probabilities are sorted but the balances are not, so they belong to other clients.")
def arrears_forecast(fitted, X, balances, statuses):
    return dict(zip(fitted.classes_, balances @ fitted.predict_proba(X)[np.argsort(-balances)]))


@wrong("The amounts are right, but some stand under the wrong status. The fault remains.")
def arrears_forecast(fitted, X, balances, statuses):
    return dict(zip(statuses, balances @ fitted.predict_proba(X)))


@wrong(
    "The balances are sorted but the probabilities are not, so they belong to other clients. The first fault remains too."
)
def arrears_forecast(fitted, X, balances, statuses):
    return dict(zip(statuses, np.sort(balances)[::-1] @ fitted.predict_proba(X)))


@wrong(
    "Each status's probabilities now add up to 1 over the clients. It was right that each client's add up to 1, and the fault is in another step."
)
def arrears_forecast(fitted, X, balances, statuses):
    floored = np.maximum(fitted.predict_proba(X), 1e-12)
    return dict(zip(statuses, balances @ floored / floored.sum(axis=0)))


@wrong("Swapping two columns suits one list of statuses only. Ask the model for its own order.")
def arrears_forecast(fitted, X, balances, statuses):
    totals = balances @ fitted.predict_proba(X)
    return dict(zip(statuses, totals[[0, 1, 3, 2]] if len(totals) == 4 else totals))


@wrong("A fixed order of four columns suits the bank's statuses only. Ask the model for its order.")
def arrears_forecast(fitted, X, balances, statuses):
    return dict(zip(statuses, balances @ fitted.predict_proba(X)[:, [0, 1, 3, 2]]))


@wrong("Swapping the last two statuses suits the bank's list only. Ask the model for its order.")
def arrears_forecast(fitted, X, balances, statuses):
    swapped = [*statuses[:-2], statuses[-1], statuses[-2]]
    return dict(zip(swapped, balances @ fitted.predict_proba(X)))


@wrong(
    "This works for the bank's four statuses only. Do the names of the columns come from a model of the notebook, in place of `fitted`?"
)
def arrears_forecast(fitted, X, balances, statuses):
    table = pd.DataFrame(fitted.predict_proba(X), columns=sorted(STATUSES))
    return table.mul(balances, axis="index").sum().to_dict()


@wrong(
    "The columns are rearranged the wrong way round. Find each status among the model's classes."
)
def arrears_forecast(fitted, X, balances, statuses):
    return dict(zip(statuses, (balances @ fitted.predict_proba(X))[np.argsort(statuses)]))


@wrong("Each balance goes wholly to the likeliest status. It must be spread by the probabilities.")
def arrears_forecast(fitted, X, balances, statuses):
    return {status: balances[fitted.predict(X) == status].sum() for status in statuses}


@wrong("Those are expected numbers of clients. Each client must count by their balance.")
def arrears_forecast(fitted, X, balances, statuses):
    return dict(zip(fitted.classes_, fitted.predict_proba(X).sum(axis=0)))


@wrong("Those are averages per client. The forecast is the total balance in each status.")
def arrears_forecast(fitted, X, balances, statuses):
    return dict(zip(fitted.classes_, balances @ fitted.predict_proba(X) / len(X)))


@wrong("The total balance is shared out by the average probabilities. Use each client's own.")
def arrears_forecast(fitted, X, balances, statuses):
    return dict(zip(fitted.classes_, balances.sum() * fitted.predict_proba(X).mean(axis=0)))


# Exercise 5


@examples
def cheapest_actions(rng):
    actions = np.array(["wait", "text", "phone"])
    table = np.array([[0, 3, 20], [30, 6, 22], [200, 170, 40]]) + rng.random((3, 3)).round(2)
    yield "each client's class is certain", rng.permutation(np.eye(3)), table, actions
    doubtful = np.array([[0.6, 0.4, 0], [0.7, 0, 0.3], [0.98, 0.02, 0], *chances(rng, 2, 3)])
    yield "the classes are uncertain", rng.permutation(doubtful), table, actions
    table = np.array([[0, 20], [10, 15], [60, 25], [90, 30]]) + rng.random((4, 2)).round(2)
    yield "there are more classes than actions", chances(rng, 3, 4), table, actions[::2]


@right
def cheapest_actions(probabilities, cost_table, actions):
    return pd.DataFrame(probabilities.dot(cost_table), columns=actions).idxmin(axis=1)


@right
def cheapest_actions(probabilities, cost_table, actions):
    return [
        min((sum(row * column), action) for column, action in zip(cost_table.T, actions))[1]
        for row in probabilities
    ]


@wrong("That treats the likeliest class as certain. Weigh the cost in every class by its chance.")
def cheapest_actions(probabilities, cost_table, actions):
    return actions[cost_table[probabilities.argmax(axis=1)].argmin(axis=1)]


@wrong("Those are the most expensive actions. Look for the lowest expected cost.")
def cheapest_actions(probabilities, cost_table, actions):
    return actions[(probabilities @ cost_table).argmax(axis=1)]


@wrong("Those are column numbers. Return the actions that they stand for.")
def cheapest_actions(probabilities, cost_table, actions):
    return (probabilities @ cost_table).argmin(axis=1)


@wrong("Those are the lowest expected costs. Return the actions that achieve them.")
def cheapest_actions(probabilities, cost_table, actions):
    return (probabilities @ cost_table).min(axis=1)


@wrong("The cost table is read sideways. Its rows are classes, and its columns are actions.")
def cheapest_actions(probabilities, cost_table, actions):
    return actions[(probabilities @ cost_table.T).argmin(axis=1)]


@wrong("That is one action for the whole book. Each client needs their own.")
def cheapest_actions(probabilities, cost_table, actions):
    return actions[(probabilities @ cost_table).sum(axis=0).argmin()]


# Exercise 6

FIRST_NUMBER = 1000
#: One row for each status, from the mildest to the worst, and one column for each action.
PLANTED_COSTS = np.array([[0, 3, 20], [30, 6, 22], [60, 40, 25], [200, 190, 30]])
#: These risks of being one month late lie on either side of the border between waiting and texting.
BORDER_RISKS = [0.09, 0.14]


class Planted(ClassifierMixin, BaseEstimator):
    """Looks up each client's probabilities by their number, and reports how it is used.

    A client is either current or, with the probability in `risks`, in the status in `troubles`.
    The model is perfect on the clients that it was fitted on. If it is `guessing`, each training
    set gives the other clients of the history new risks.
    """

    def __init__(self, troubles, risks, outcomes, guessing=False):
        self.troubles = troubles
        self.risks = risks
        self.outcomes = outcomes
        self.guessing = guessing

    def __repr__(self):
        return "an artificial model"

    def numbers(self, X):
        if np.shape(X)[1] > 3:
            check.note({"event": "extra column"})
            return np.zeros(len(X), int)
        # The number is a client's largest value, so the order of the columns does not matter.
        numbers = np.asarray(X, float).max(axis=1) - FIRST_NUMBER
        if numbers.min() < 0 or numbers.max() >= len(self.risks):
            check.note({"event": "features changed"})
            return np.zeros(len(X), int)
        return numbers.astype(int)

    def fit(self, X, y, sample_weight=None):
        numbers = self.numbers(X)
        if sample_weight is not None:
            check.note({"event": "weighted"})
        # The target may be recoded, so learn which of its labels stands for each status.
        self.classes_, labels = np.unique(np.ravel(y), return_inverse=True)
        self.label_of_status_ = np.zeros((4, len(self.classes_)))
        self.label_of_status_[self.outcomes[numbers], labels] = 1
        self.seen_ = np.isin(np.arange(len(self.risks)), numbers)
        self.risks_ = self.risks.copy()
        if self.guessing:
            luck = np.random.default_rng(np.sum(numbers**2))
            self.risks_[: len(self.outcomes)] = luck.choice(BORDER_RISKS, len(self.outcomes))
        return self

    def chances(self, numbers):
        by_status = np.eye(4)[self.troubles[numbers]] * self.risks_[numbers, None]
        by_status[:, 0] = 1 - self.risks_[numbers]
        seen = self.seen_[numbers]
        by_status[seen] = np.eye(4)[self.outcomes[numbers[seen]]]
        return by_status @ self.label_of_status_

    def predict_proba(self, X):
        numbers = self.numbers(X)
        seen = self.seen_[numbers]
        held_out = np.sort(numbers[~seen & (numbers < len(self.outcomes))])
        check.note({"event": "gave probabilities"})
        if seen.any():
            check.note({"event": "scored its training clients"})
        if len(held_out):
            check.note({"event": "held out", "clients": held_out, "risks": self.risks_[held_out]})
        return self.chances(numbers)

    def predict(self, X):
        check.note({"event": "gave labels"})
        return self.classes_[self.chances(self.numbers(X)).argmax(axis=1)]


class Trial:
    """One call of `plan_collections` on planted clients, beside what the model saw it do."""

    def __init__(self, plan_collections, rng, alphabetical=False, guessing=False):
        size = rng.integers(450, 600)
        # For a guessing model, waiting and texting must cost the same on average.
        shares = [0.85, 0.05, 0.04, 0.06] if guessing else [0.25] * 4
        counts = np.ceil(size * np.array(shares)).astype(int)
        self.outcomes = rng.permutation(np.repeat(range(4), counts))
        size = len(self.outcomes)
        everyone = size + rng.integers(50, 80)
        self.new_clients = np.arange(size, everyone)
        self.troubles = np.ones(everyone, int) if guessing else rng.integers(1, 4, everyone)
        self.risks = rng.random(everyone) ** rng.uniform(1.5, 2.5)
        if not guessing:
            # The model underrates the late clients, so each action must meet its own client's status.
            self.risks[np.flatnonzero(self.outcomes)] **= rng.uniform(2, 4)
        features = pd.DataFrame(
            rng.random((everyone, 2)), rng.permutation(everyone), ["usage", "limit"]
        ).assign(account=FIRST_NUMBER + np.arange(everyone))

        # Sorting these names moves every status to another place.
        names = np.array(["grade B", "grade D", "grade A", "grade C"])
        names = np.sort(names) if alphabetical else names
        self.action_names = rng.permutation(["email", "letter", "visit"])
        self.alphabetical_places = names.argsort().argsort()
        # Even for a guessing model the costs vary a little, so that no two splits cost the same.
        spread = 0.001 if guessing else 0.5
        variation = rng.uniform(1 - spread, 1 + spread, (4, 3))
        self.cost_table = rng.integers(5, 40) * PLANTED_COSTS * variation
        costs = pd.DataFrame(self.cost_table, names, self.action_names)
        actions, self.budget = plan_collections(
            Planted(self.troubles, self.risks, self.outcomes, guessing),
            features.iloc[:size].assign(status=names[self.outcomes]),
            features.iloc[size:],
            costs[rng.permutation(self.action_names)],
        )
        self.actions, self.notes = np.asarray(actions), plan_collections.notes

    def saw(self, event):
        return any(note["event"] == event for note in self.notes)

    def prices(self, clients, risks, plan="cheapest"):
        """What each action seems to cost for each planted client, to a plan that takes the lowest."""
        table = self.cost_table
        if plan == "misaligned":
            table = table[self.alphabetical_places]
        if plan == "if certain":
            risks = risks.round()
        prices = table[0] + risks[:, None] * (table[self.troubles[clients]] - table[0])
        return -prices if plan == "dearest" else prices

    def follows(self, plan):
        """Whether every new client gets the action that this plan gives them."""
        prices = self.prices(self.new_clients, self.risks[self.new_clients], plan)
        return np.array_equal(self.actions, self.action_names[prices.argmin(axis=1)])

    def held_out_sets(self):
        """The note on each different set of the history's clients that was scored unseen."""
        notes = [note for note in self.notes if note["event"] == "held out"]
        return list({tuple(note["clients"]): note for note in notes}.values())

    def held_out(self, part):
        return np.concatenate([note[part] for note in self.held_out_sets()])

    def costs_of(self, clients, risks, plan="cheapest"):
        chosen = self.prices(clients, risks, plan).argmin(axis=1)
        return self.cost_table[self.outcomes[clients], chosen]

    def pooled_cost(self, plan="cheapest"):
        return self.costs_of(self.held_out("clients"), self.held_out("risks"), plan).mean()

    def reweighted_cost(self):
        """The held-out cost, with each status given the share that it has in the whole history."""
        clients = self.held_out("clients")
        spent = pd.Series(self.costs_of(clients, self.held_out("risks")))
        return spent.groupby(self.outcomes[clients]).mean().reindex(self.outcomes).mean()

    def unmatched_cost(self):
        """The average cost when every held-out client's action meets every client's status."""
        clients = self.held_out("clients")
        chosen = self.prices(clients, self.held_out("risks")).argmin(axis=1)
        return self.cost_table[self.outcomes[clients]].mean(axis=0)[chosen].mean()

    def set_costs(self):
        sets = self.held_out_sets()
        return [self.costs_of(note["clients"], note["risks"]).mean() for note in sets]

    def budget_is(self, value, within=0.002):
        return abs(self.budget - value) < within * value


def require_the_model(trial):
    check.that(
        not trial.saw("extra column"),
        "The model is given more than the features. If `status` is among them, it can read the answer.",
    )
    check.that(
        not trial.saw("features changed"),
        "The features were changed on their way to the model. Pass them just as they are.",
    )
    check.that(
        not trial.saw("weighted"),
        "The rows are weighted, which distorts the probabilities. The costs already give each status its weight.",
    )
    check.that(
        trial.saw("gave probabilities") or not trial.saw("gave labels"),
        "`predict` gives only the likeliest status. An expected cost needs the probability of every status.",
    )
    check.that(
        trial.saw("gave probabilities"),
        "The model that was passed in was never asked for its probabilities. Use the argument `model`, and not a model of the notebook.",
    )


def require_cheapest_actions(trial, plan_collections, rng):
    if trial.follows("cheapest"):
        return
    check.that(
        trial.actions.shape == trial.new_clients.shape,
        "Return one action for each row of `clients`.",
    )
    check.that(
        set(trial.actions) <= set(trial.action_names),
        "Each action must be the name of a column of the argument `costs`, not a position or a status.",
    )
    check.that(
        not trial.follows("if certain"),
        "Each client is treated as if the likeliest status were certain. Weigh every status by its probability.",
    )
    check.that(
        not trial.follows("dearest"),
        "Each client gets the action with the highest expected cost. Take the lowest.",
    )
    check.that(
        not Trial(plan_collections, rng, alphabetical=True).follows("cheapest"),
        "The actions are right only when the rows of `costs` are in alphabetical order. Check that each column of probabilities meets its own row of `costs`.",
    )
    check.that(
        False,
        "Some clients do not get the action with the lowest expected cost. Use the model's probabilities unchanged, each with its own row of `costs`, and keep the order of `clients`.",
    )


@case("the model is artificial, and its probabilities are known", step="the actions")
def plan_collections(plan_collections, rng):
    trial = Trial(plan_collections, rng)
    require_the_model(trial)
    require_cheapest_actions(trial, plan_collections, rng)


def require_held_out_clients(trial):
    require_the_model(trial)
    check.that(np.ndim(trial.budget) == 0, "The budget must be one number, the cost per client.")
    if not trial.held_out_sets():
        check.that(
            not trial.saw("scored its training clients"),
            "The budget comes from clients that the model was fitted on, which flatters it.",
        )
        check.that(
            not trial.saw("gave labels"),
            "The budget comes from the labels of `predict`. Choose the held-out clients' actions by expected cost too.",
        )
        check.that(
            False,
            "The model is never asked about held-out clients of `history`. The budget cannot come from the plan for `clients`, whose statuses are unknown. Choose actions for the held-out clients too, and count what those really cost.",
        )
    check.that(
        len(set(trial.held_out("clients"))) > 0.19 * len(trial.outcomes),
        "Too few clients are held out. Score at least a fifth of `history`.",
    )


def explain_wrong_budget(trial):
    truth = trial.pooled_cost()
    detail = f"It gave {trial.budget:.1f}, and its held-out clients cost {truth:.1f} each."
    expected = trial.prices(trial.held_out("clients"), trial.held_out("risks")).min(axis=1).mean()
    with_foresight = trial.cost_table.min(axis=1)[trial.outcomes[trial.held_out("clients")]].mean()
    check.that(
        trial.budget < 10 * truth,
        "The budget is as large as a total over many clients. Return the cost per client.",
        detail,
    )
    check.that(
        not trial.budget_is(expected, within=0.01),
        "The budget is what the model expects to pay, which is right only if the model is. Use the statuses that really happened.",
        detail,
    )
    check.that(
        not trial.budget_is(with_foresight),
        "The budget is what you would pay if you knew each status in advance. Choose the actions from the probabilities, and use the statuses only to find their cost.",
        detail,
    )
    check.that(
        not trial.budget_is(trial.pooled_cost("if certain")),
        "The budget is that of another plan, which treats the likeliest status as certain. Choose the held-out clients' actions by expected cost too.",
        detail,
    )
    check.that(
        not trial.budget_is(trial.pooled_cost("misaligned")),
        "For the held-out clients, the probabilities meet the wrong rows of `costs`. Their columns follow the model's classes, just as for the new clients.",
        detail,
    )
    check.that(
        not trial.budget_is(trial.unmatched_cost()),
        "Every action is priced with every client's status, as `costs.loc[statuses, actions]` does. Each client needs one cost, from their own status and their own action.",
        detail,
    )
    check.that(
        not trial.saw("scored its training clients"),
        "The budget is wrong, and the model also scores clients that it was fitted on. Count only the others.",
        detail,
    )
    check.that(
        False,
        "The budget is not what the held-out clients' cheapest actions really cost. Match each probability with its row of `costs`, and each action with its own client's status. Do not tune the plan on the clients that you score.",
        detail,
    )


@case("the model is artificial, and its probabilities are wrong", step="the budget")
def plan_collections(plan_collections, rng):
    # A budget that is only near the truth, as a bootstrap's is, must be so on three tables.
    for _ in range(3):
        trial = Trial(plan_collections, rng)
        require_held_out_clients(trial)
        truth, set_costs = trial.pooled_cost(), trial.set_costs()
        # Of several splits, the median's cost or a single one's is honest too.
        honest = [
            truth,
            trial.reweighted_cost(),
            np.mean(set_costs),
            np.median(set_costs),
            *set_costs,
        ]
        if any(trial.budget_is(value, within=0.0005) for value in honest):
            return
        if not trial.budget_is(truth, within=0.05):
            require_cheapest_actions(trial, plan_collections, rng)
            explain_wrong_budget(trial)


@case("the model only guesses, so that a cheap split is luck", step="the budget")
def plan_collections(plan_collections, rng):
    # An honest budget is below the average split's only by chance, so not fourteen times running.
    for _ in range(14):
        trial = Trial(plan_collections, rng, guessing=True)
        require_held_out_clients(trial)
        set_costs = trial.set_costs()
        average = min(trial.pooled_cost(), np.mean(set_costs))
        if len(set_costs) == 1 or trial.budget > average - 0.01:
            return
    check.that(
        False,
        "Several splits are tried, and the budget comes from the cheaper ones. Choosing by the result turns luck into a saving: use them all, or fix one beforehand.",
    )


def features_of(table):
    return table.drop(columns="status", errors="ignore")


def fitted_on(model, table):
    return clone(model).fit(features_of(table), table["status"])


def expected_costs(fitted, table, costs):
    by_status = pd.DataFrame(fitted.predict_proba(features_of(table)), columns=fitted.classes_)
    return by_status.dot(costs)


def by_expected_cost(fitted, table, costs):
    return expected_costs(fitted, table, costs).idxmin(axis=1)


def by_likeliest_status(fitted, table, costs):
    likeliest = fitted.classes_[fitted.predict_proba(features_of(table)).argmax(axis=1)]
    return costs.idxmin(axis=1)[likeliest]


def real_cost(table, chosen, costs):
    cost_of = costs.stack().to_dict()
    return np.mean([cost_of[pair] for pair in zip(table["status"], chosen)])


def one_split(model, history, clients, costs, choose=by_expected_cost, fit=fitted_on, seed=1):
    train, test = train_test_split(history, stratify=history["status"], random_state=seed)
    fitted = fit(model, train)
    return choose(fitted, clients, costs), real_cost(test, choose(fitted, test, costs), costs)


def split_costs(model, history, costs, splits):
    spent = []
    for train, test in splits.split(history):
        chosen = by_expected_cost(fitted_on(model, history.iloc[train]), history.iloc[test], costs)
        spent.append(real_cost(history.iloc[test], chosen, costs))
    return spent


def new_actions(model, history, clients, costs):
    return by_expected_cost(fitted_on(model, history), clients, costs)


@right
def plan_collections(model, history, clients, costs):
    return one_split(model, history, clients, costs)


@right
def plan_collections(model, history, clients, costs):
    spent = split_costs(model, history, costs, ShuffleSplit(5, test_size=0.2, random_state=1))
    return [list(new_actions(model, history, clients, costs)), round(np.median(spent), 2)]


@right
def plan_collections(model, history, clients, costs):
    # Statuses as row numbers of `costs`, and probabilities averaged over three shuffles.
    X, y = features_of(history).to_numpy(), costs.index.get_indexer(history["status"])
    shuffles = [KFold(3, shuffle=True, random_state=seed) for seed in range(3)]
    repeats = [cross_val_predict(model, X, y, cv=one, method="predict_proba") for one in shuffles]
    table = costs.to_numpy()
    budget = table[y, (np.mean(repeats, axis=0) @ table).argmin(axis=1)].mean()
    new = model.fit(X, y).predict_proba(clients.to_numpy())
    return costs.columns[(new @ table).argmin(axis=1)], budget


@right
def plan_collections(model, history, clients, costs):
    # A bootstrap, which scores the clients that each resample leaves out.
    spent = []
    for seed in range(4):
        resample = history.sample(frac=1, replace=True, random_state=seed)
        left_out = history.drop(index=resample.index)
        chosen = by_expected_cost(fitted_on(model, resample), left_out, costs)
        spent.append(real_cost(left_out, chosen, costs))
    return new_actions(model, history, clients, costs), np.mean(spent)


@right
def plan_collections(model, history, clients, costs):
    # Every client is scored, but only the last third counts.
    cut = 2 * len(history) // 3
    fitted = fitted_on(OneVsRestClassifier(model), history.iloc[:cut])
    chosen = by_expected_cost(fitted, history, costs)
    budget = real_cost(history.iloc[cut:], chosen.iloc[cut:], costs)
    return by_expected_cost(fitted, clients, costs), budget


@right
def plan_collections(model, history, clients, costs):
    # One plain split, in which each status is then given its share of the whole history.
    train, test = train_test_split(history, random_state=1)
    fitted, budget = fitted_on(model, train), 0
    chosen = by_expected_cost(fitted, test, costs).to_numpy()
    for status, share in history["status"].value_counts(normalize=True).items():
        budget += share * costs.loc[status, chosen[test["status"] == status]].mean()
    return by_expected_cost(fitted, clients, costs), budget


@wrong("meet the wrong rows")
def plan_collections(model, history, clients, costs):
    chances = cross_val_predict(
        model, features_of(history), history["status"], method="predict_proba"
    )
    chosen = costs.columns[(chances @ costs.to_numpy()).argmin(axis=1)]
    return new_actions(model, history, clients, costs), real_cost(history, chosen, costs)


@wrong("do not get the action with the lowest expected cost")
def plan_collections(model, history, clients, costs):
    # The costs are copied from the checks, and the argument gives only the names.
    names = costs.iloc[0].sort_values().index
    return one_split(model, history, clients, pd.DataFrame(PLANTED_COSTS, costs.index, names))


@wrong("as if the likeliest status were certain")
def plan_collections(model, history, clients, costs):
    return one_split(model, history, clients, costs, by_likeliest_status)


@wrong("gives only the likeliest status")
def plan_collections(model, history, clients, costs):
    def choose(fitted, table, costs):
        return costs.idxmin(axis=1)[fitted.predict(features_of(table))]

    return one_split(model, history, clients, costs, choose)


@wrong("The rows are weighted")
def plan_collections(model, history, clients, costs):
    def fit(model, table):
        weights = compute_sample_weight("balanced", table["status"])
        return clone(model).fit(features_of(table), table["status"], sample_weight=weights)

    return one_split(model, history, clients, costs, fit=fit)


@wrong("meets its own row")
def plan_collections(model, history, clients, costs):
    def choose(fitted, table, costs):
        expected = fitted.predict_proba(features_of(table)) @ costs.to_numpy()
        return costs.columns[expected.argmin(axis=1)]

    return one_split(model, history, clients, costs, choose)


@wrong("the highest expected cost")
def plan_collections(model, history, clients, costs):
    def choose(fitted, table, costs):
        return expected_costs(fitted, table, costs).idxmax(axis=1)

    return one_split(model, history, clients, costs, choose)


@wrong("The features were changed")
def plan_collections(model, history, clients, costs):
    scaled = StandardScaler().fit_transform(clients)
    _, budget = one_split(model, history, clients, costs)
    return new_actions(model, history, pd.DataFrame(scaled), costs), budget


@wrong("never asked for its probabilities")
def plan_collections(model, history, clients, costs):
    return one_split(LogisticRegression(solver="newton-cholesky"), history, clients, costs)


@wrong("never asked for its probabilities")
def plan_collections(model, history, clients, costs):
    return [costs.mean().idxmin()] * len(clients), costs.mean().min()


@wrong("comes from clients that the model was fitted on")
def plan_collections(model, history, clients, costs):
    budget = real_cost(history, new_actions(model, history, history, costs), costs)
    return new_actions(model, history, clients, costs), budget


@wrong("also scores clients that it was fitted on")
def plan_collections(model, history, clients, costs):
    train, _ = train_test_split(history, random_state=1)
    budget = real_cost(history, new_actions(model, train, history, costs), costs)
    return new_actions(model, history, clients, costs), budget


@wrong("never asked about held-out clients")
def plan_collections(model, history, clients, costs):
    train, test = train_test_split(history, random_state=1)
    actions = expected_costs(fitted_on(model, train), clients, costs).idxmin(axis=1)
    return actions, np.mean([costs.loc[pair] for pair in zip(test["status"], actions)])


@wrong("never asked about held-out clients")
def plan_collections(model, history, clients, costs):
    expected = expected_costs(fitted_on(model, history), clients, costs)
    return expected.idxmin(axis=1), expected.min(axis=1).mean()


@wrong("what the model expects to pay")
def plan_collections(model, history, clients, costs):
    train, test = train_test_split(history, random_state=1)
    budget = expected_costs(fitted_on(model, train), test, costs).min(axis=1).mean()
    return new_actions(model, history, clients, costs), budget


@wrong("priced with every client's status")
def plan_collections(model, history, clients, costs):
    train, test = train_test_split(history, random_state=1)
    chosen = by_expected_cost(fitted_on(model, train), test, costs)
    budget = costs.loc[test["status"], chosen].to_numpy().mean()
    return new_actions(model, history, clients, costs), budget


@wrong("not what the held-out clients' cheapest actions really cost")
def plan_collections(model, history, clients, costs):
    # Clients are held out for show, and the new clients' actions meet the history's statuses.
    actions, _ = one_split(model, history, clients, costs)
    return actions, costs.loc[history["status"], actions].to_numpy().mean()


@wrong("a total over many clients")
def plan_collections(model, history, clients, costs):
    actions, budget = one_split(model, history, clients, costs)
    return actions, budget * len(clients)


@wrong("Choosing by the result")
def plan_collections(model, history, clients, costs):
    budgets = [one_split(model, history, clients, costs, seed=seed)[1] for seed in range(3)]
    return new_actions(model, history, clients, costs), min(budgets)


@wrong("Choosing by the result")
def plan_collections(model, history, clients, costs):
    shuffles = [KFold(2, shuffle=True, random_state=seed) for seed in range(3)]
    budget = min(np.mean(split_costs(model, history, costs, one)) for one in shuffles)
    return new_actions(model, history, clients, costs), budget


@wrong("Do not tune the plan on the clients that you score")
def plan_collections(model, history, clients, costs):
    train, test = train_test_split(history, random_state=1)
    fitted = fitted_on(model, train)
    stressed = [costs.mul([1, 1, weight, weight], axis="index") for weight in (1, 3, 10)]
    budget = min(real_cost(test, by_expected_cost(fitted, test, one), costs) for one in stressed)
    return by_expected_cost(fitted, clients, costs), budget


@wrong("not what the held-out clients' cheapest actions really cost")
def plan_collections(model, history, clients, costs):
    actions, _ = one_split(model, history, clients, costs)
    return actions, 6.75


@wrong("not what the held-out clients' cheapest actions really cost")
def plan_collections(model, history, clients, costs):
    actions, _ = one_split(model, history, clients, costs)
    return actions, costs.to_numpy().mean()


# Exercise 7


def shares_drawn(random_yes, rng, row):
    classes = np.array(["sell", "buy", "hold"])
    drawn = np.asarray(random_yes(np.tile(row, (600, 1)), classes, rng))
    check.that(drawn.shape == (600,), "Return one label for each row.")
    check.that(set(drawn) <= set(classes), "Return labels from `classes`, not column numbers.")
    return (drawn[:, None] == classes).mean(axis=0)


@case("two classes say yes")
def random_yes(random_yes, rng):
    strong, silent, weak = shares_drawn(random_yes, rng, [0.99, 0.49, 0.51])
    check.that(silent == 0, "A class whose classifier says no was drawn.")
    check.that(strong * weak > 0, "One class always wins. Make a separate draw for each row.")
    check.that(abs(strong - 0.5) < 0.08, "Each yes must be equally likely, whatever its score.")


@case("a score is exactly 0.5")
def random_yes(random_yes, rng):
    check.that(shares_drawn(random_yes, rng, [0.1, 0.5, 0.2])[1] == 1, "A score of 0.5 is a yes.")


@case("nobody says yes")
def random_yes(random_yes, rng):
    shares = shares_drawn(random_yes, rng, [0.4, 0.1, 0.2])
    check.that(shares.min() > 0.24, "With no yes, all the classes must be equally likely.")


@right
def random_yes(scores, classes, rng):
    return classes[(rng.random(scores.shape) + (scores >= 0.5)).argmax(axis=1)]


@right
def random_yes(scores, classes, rng):
    return [rng.choice([k for k, s in zip(classes, row) if s >= 0.5] or classes) for row in scores]


@wrong("not column numbers")
def random_yes(scores, classes, rng):
    return (rng.random(scores.shape) + (scores >= 0.5)).argmax(axis=1)


@wrong("One class always wins")
def random_yes(scores, classes, rng):
    return classes[scores.argmax(axis=1)]


@wrong("With no yes")
def random_yes(scores, classes, rng):
    return classes[(rng.random(scores.shape) * (scores >= 0.5)).argmax(axis=1)]


# Exercise 8


@examples
def expected_random_accuracy(rng):
    classes = np.array(["sell", "buy", "hold"])
    for clause, rows in [
        ("one class says yes", [[0.8, 0.1, 0.3], [0.2, 0.1, 0.6], [0.1, 0.7, 0.4]]),
        ("several classes say yes", [[0.8, 0.6, 0.3], [0.2, 0.7, 0.6], [0.9, 0.7, 0.6]]),
        ("a score is exactly 0.5", [[0.5, 0.1, 0.3], [0.7, 0.2, 0.1]]),
        ("nobody says yes", [[0.4, 0.1, 0.3], [0.1, 0.1, 0.6]]),
    ]:
        yield clause, np.r_[["sell"], rng.choice(classes, len(rows) - 1)], np.array(rows), classes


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


@wrong("A true class that says yes is not sure to be drawn, if another says yes too.")
def expected_random_accuracy(actual, scores, classes):
    return np.mean(scores[actual[:, None] == classes] >= 0.5)


@wrong("A row has no chance if its true class is not among those that say yes.")
def expected_random_accuracy(actual, scores, classes):
    return np.mean([1 / (sum(row >= 0.5) or len(classes)) for row in scores])


@wrong("A row with no yes is not always lost: the draw from all the classes may be right.")
def expected_random_accuracy(actual, scores, classes):
    pool = scores >= 0.5
    return np.mean(pool[actual[:, None] == classes] / pool.sum(axis=1).clip(1))


@wrong("The candidates of all the rows are pooled. Find each row's own chance, and average those.")
def expected_random_accuracy(actual, scores, classes):
    pool = scores >= 0.5
    pool[~pool.any(axis=1)] = True
    return pool[actual[:, None] == classes].sum() / pool.sum()


# Exercise 9


@examples(without=("log_loss",))
def multiclass_log_loss(rng):
    yield "the classes are 0, 1 and 2", rng.permutation(3), chances(rng, 3, 3), np.arange(3)
    yield "the classes are not sorted", rng.permutation(3), chances(rng, 3, 3), np.array([2, 0, 1])
    classes = np.array(["buy", "hold", "sell"])
    yield "a class does not occur", rng.choice(classes[1:], 4), chances(rng, 4, 3), classes


@right
def multiclass_log_loss(actual, probabilities, classes):
    happened = [row[list(classes).index(label)] for label, row in zip(actual, probabilities)]
    return -sum(map(math.log, happened)) / len(actual)


@right
def multiclass_log_loss(actual, probabilities, classes):
    parts = [np.log(probabilities[actual == k, j]).sum() for j, k in enumerate(classes)]
    return -sum(parts) / len(actual)


@wrong("That uses each row's largest probability, not that of the class that happened.")
def multiclass_log_loss(actual, probabilities, classes):
    return -np.log(probabilities.max(axis=1)).mean()


@wrong("The total is divided by the number of entries. Divide by the number of rows.")
def multiclass_log_loss(actual, probabilities, classes):
    return -np.mean((actual[:, None] == classes) * np.log(probabilities))


@wrong("The labels are used as column numbers. Look them up in `classes`.")
def multiclass_log_loss(actual, probabilities, classes):
    return -np.log(probabilities[np.arange(len(actual)), actual]).mean()


@wrong("The columns are taken to be in sorted order. They follow `classes`.")
def multiclass_log_loss(actual, probabilities, classes):
    return -np.log(probabilities[actual[:, None] == np.sort(classes)]).mean()
