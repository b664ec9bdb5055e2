"""Lesson 7: examples, planted cases and model-written answers."""

import math
from collections import Counter

import numpy as np
import pandas as pd
from scipy import special
from sklearn import metrics
from sklearn.base import clone
from sklearn.dummy import DummyClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from course.answers import case, examples, right, wrong
from helpers import check, data

STATUSES = ["current", "one month", "two months", "three or more"]


def chances(rng, rows, classes):
    """Rows of whole percentages that add up to 1."""
    shares = rng.dirichlet(np.ones(classes), rows)
    return (rng.multinomial(100 - classes, shares) + 1) / 100


# Exercise 1


class Neighbours(KNeighborsClassifier):
    """Favours the classes of the nearest rows. Its yes-or-no copies' scores do not add up to 1."""

    def predict_proba(self, X):
        votes = (self.n_neighbors * super().predict_proba(X) + 1) ** 2
        return votes / votes.sum(axis=1, keepdims=True)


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


@wrong("The heights are in alphabetical order, so they stand over the wrong names.")
def draw_class_scores(ax, actual, predicted, classes):
    draw_bars(ax, classes, *recall_and_precision(actual, predicted, np.sort(classes)))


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
        yield clause, tree, rng.permutation(3)[:, None], rng.integers(1, 9, 3) * 100, statuses


@right
def arrears_forecast(fitted, X, balances, statuses):
    return dict(zip(fitted.classes_, balances @ fitted.predict_proba(X)))


@right
def arrears_forecast(fitted, X, balances, statuses):
    probabilities = fitted.predict_proba(X)
    return {s: balances @ probabilities[:, sorted(statuses).index(s)] for s in statuses}


@wrong("The amounts are right, but some stand under the wrong status. The fault remains.")
def arrears_forecast(fitted, X, balances, statuses):
    return dict(zip(statuses, balances @ fitted.predict_proba(X)))


@wrong("Swapping two columns suits one list of statuses only. Ask the model for its own order.")
def arrears_forecast(fitted, X, balances, statuses):
    totals = balances @ fitted.predict_proba(X)
    return dict(zip(statuses, totals[[0, 1, 3, 2]] if len(totals) == 4 else totals))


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


# Exercise 6: four groups of invented clients, whose chances of each status are known.

GROUP_SHARES = [0.55, 0.15, 0.15, 0.15]
GROUP_CHANCES = np.array([[0.99, 0.01, 0], [0.65, 0.35, 0], [0.8, 0, 0.2], [0.2, 0.76, 0.04]])


def planted_book(rng, statuses, actions, size, scale, new_shares=GROUP_SHARES):
    """A history, new clients and costs, and each new client's group."""
    groups = np.r_[rng.choice(4, size, p=GROUP_SHARES), rng.choice(4, 100, p=new_shares)]
    table = pd.DataFrame(np.eye(4)[groups], columns=[f"in_group_{n}" for n in range(4)])
    outcomes = rng.multinomial(1, GROUP_CHANCES[groups[:size]]).argmax(axis=1)
    history = table[:size].assign(status=np.array(statuses)[outcomes])
    costs = pd.DataFrame([[0, 3, 20], [30, 6, 22], [200, 190, 30]], statuses, actions) * scale
    return (history, table[size:], costs), groups[size:]


def named_actions(actions, clients, costs):
    actions = np.asarray(actions)
    check.that(actions.shape == (len(clients),), "Return one action for each row of `clients`.")
    check.that(
        set(actions) <= set(costs.columns),
        "Each action must be the name of a column of `costs`, not a position or a status.",
    )
    return actions


def realised_cost(actual, chosen, costs):
    pairs = Counter(zip(actual, chosen))
    return sum(costs.loc[pair] * count for pair, count in pairs.items()) / pairs.total()


@case("the true probabilities are known", step="the actions")
def plan_collections(plan_collections, rng):
    names = ["good", "late", "lost"], ["wait", "text", "phone"]
    given, groups = planted_book(rng, *names, 3000, 1, new_shares=[0.15, 0.15, 0.55, 0.15])
    actions = named_actions(plan_collections(*given)[0], *given[1:])

    def follows(*by_group):
        return np.mean(actions == np.array(by_group)[groups]) > 0.95

    check.that(
        not follows("wait", "wait", "wait", "text"),
        "Each client is treated as if the likeliest status were certain. Weigh every status by its probability.",
    )
    check.that(
        not follows("wait", "text", "phone", "phone"),
        "Clients with a small risk of the worst status are phoned, so that risk is overstated. Class weights and oversampling have this effect.",
    )
    check.that(
        not (
            follows("phone", "phone", "text", "wait") or follows("phone", "phone", "wait", "wait")
        ),
        "Each client gets the action with the highest expected cost. Take the lowest.",
    )
    check.that(
        len(set(actions)) > 1,
        "Every client gets the same action, although their risks differ greatly. Print a few clients' probabilities, and their expected costs.",
    )
    if not follows("wait", "text", "phone", "text"):
        history, clients, costs = given
        crowd = pd.concat([clients, history.drop(columns="status")], ignore_index=True)
        in_a_crowd = np.asarray(plan_collections(history, crowd, costs)[0])[: len(clients)]
        check.that(
            np.mean(in_a_crowd == np.array(["wait", "text", "phone", "text"])[groups]) <= 0.95,
            "The actions are right only when the new clients are as risky as the old ones. The model and any scaler must be fitted on `history` alone.",
        )
        check.that(False, "Many clients do not get the action with the lowest expected cost.")


@case("the rows of `costs` are not in alphabetical order", step="the actions")
def plan_collections(plan_collections, rng):
    given, groups = planted_book(rng, ["paid", "late", "bad"], ["leave", "write", "visit"], 3000, 2)
    actions = named_actions(plan_collections(*given)[0], *given[1:])
    check.that(
        np.mean(actions == np.array(["leave", "write", "visit", "write"])[groups]) > 0.8,
        "The actions are wrong when only the names have changed. Check that each column of probabilities meets its own row of `costs`.",
    )


@case("the clients are real", step="the actions")
def plan_collections(plan_collections, rng):
    cards = data.card_clients().sample(5000, random_state=rng)
    book = cards[["PAY_2", "PAY_3"]].clip(0, 4).set_axis(["august", "july"], axis="columns")
    status = np.array(STATUSES)[cards["PAY_0"].clip(0, 3)]
    table = [[0, 2, 15], [10, 5, 16], [60, 40, 25], [300, 250, 100]]
    costs = pd.DataFrame(table, STATUSES, ["wait", "text", "phone"])
    actions, _ = plan_collections(book[:2500].assign(status=status[:2500]), book[2500:], costs)
    spent = realised_cost(status[2500:], named_actions(actions, book[2500:], costs), costs)
    simplest = costs.loc[status[2500:]].mean().min()
    check.that(
        spent < 0.92 * simplest,
        "The plan saves little or nothing over giving everybody the same action.",
        f"It costs {spent:.2f} per client, against {simplest:.2f}.",
    )


@case("the true cost of the plan is known", step="the budget")
def plan_collections(plan_collections, rng):
    names = ["paid", "late", "bad"], ["wait", "text", "phone"]
    given, groups = planted_book(rng, *names, 4000, rng.integers(10, 40))
    actions, budget = plan_collections(*given)
    by_group = pd.DataFrame(GROUP_CHANCES, columns=names[0]).dot(given[2])
    chosen = pd.Series(named_actions(actions, *given[1:])).groupby(groups)
    truth = sum(GROUP_SHARES[group] * by_group.loc[group, own].mean() for group, own in chosen)
    found = f"It gave {budget:.1f}, and the plan's true cost is {truth:.1f} per client."
    check.that(
        budget < 50 * truth,
        "The budget is as large as a total over many clients. Return the cost per client.",
        found,
    )
    with_foresight = GROUP_SHARES @ GROUP_CHANCES @ given[2].min(axis=1)
    check.that(
        abs(budget / with_foresight - 1) > 0.25,
        "The budget is about what you would pay if you knew each status in advance. Choose the held-out clients' actions from their probabilities, and use their statuses only to find the cost.",
        found,
    )
    check.that(
        abs(budget / truth - 1) < 0.35,
        "The budget is far from the plan's true cost. It should be the average cost of the actions that the same plan chooses for held-out clients.",
        found,
    )


@case("there are many features, and all are noise", step="the budget")
def plan_collections(plan_collections, rng):
    table = pd.DataFrame(rng.normal(size=(260, 80))).add_prefix("noise_")
    history = table[:240].assign(status=rng.permutation(["good", "late", "lost"] * 80))
    costs = pd.DataFrame(3 - 3 * np.eye(3), ["good", "late", "lost"], ["wait", "text", "phone"])
    _, budget = plan_collections(history, table[240:], costs)
    found = f"It gave {budget:.2f}, but here every plan costs 2 per client."
    check.that(
        budget > 1.2,
        "The budget is too hopeful. An overfitted model flatters itself, both on its training set and in its own expected costs. Use the true statuses of clients that it was not fitted on.",
        found,
    )
    check.that(budget < 2.8, "The budget is far above the plan's true cost per client.", found)


def fitted_on(table, **options):
    model = make_pipeline(StandardScaler(), LogisticRegression(**options))
    return model.fit(table.drop(columns="status"), table["status"])


def by_expected_cost(fitted, clients, costs):
    chances = pd.DataFrame(fitted.predict_proba(clients), columns=fitted.classes_)
    return chances.dot(costs).idxmin(axis=1)


def rehearsed(history, clients, costs, fit=fitted_on, choose=by_expected_cost):
    train, test = train_test_split(history, stratify=history["status"], random_state=1)
    fitted = fit(train)
    trial = choose(fitted, test.drop(columns="status"), costs)
    return choose(fitted, clients, costs), realised_cost(test["status"], trial, costs)


@right
def plan_collections(history, clients, costs):
    return rehearsed(history, clients, costs)


@right
def plan_collections(history, clients, costs):
    def fit(table):
        tree = DecisionTreeClassifier(min_samples_leaf=30, random_state=0)
        return tree.fit(table.drop(columns="status"), table["status"])

    actions, budget = rehearsed(history, clients, costs, fit)
    return [list(actions), float(budget)]


@wrong("as if the likeliest status were certain")
def plan_collections(history, clients, costs):
    def choose(fitted, X, costs):
        return costs.idxmin(axis=1)[fitted.predict(X)]

    return rehearsed(history, clients, costs, choose=choose)


@wrong("that risk is overstated")
def plan_collections(history, clients, costs):
    return rehearsed(history, clients, costs, lambda t: fitted_on(t, class_weight="balanced"))


@wrong("meets its own row")
def plan_collections(history, clients, costs):
    def choose(fitted, X, costs):
        return costs.columns[(fitted.predict_proba(X) @ costs.to_numpy()).argmin(axis=1)]

    return rehearsed(history, clients, costs, choose=choose)


@wrong("the highest expected cost")
def plan_collections(history, clients, costs):
    return rehearsed(history, clients, costs, choose=lambda f, X, c: by_expected_cost(f, X, -c))


@wrong("knew each status in advance")
def plan_collections(history, clients, costs):
    return rehearsed(history, clients, costs)[0], costs.min(axis=1)[history["status"]].mean()


@wrong("Every client gets the same action")
def plan_collections(history, clients, costs):
    return rehearsed(history, clients, costs, lambda t: DummyClassifier().fit(t, t["status"]))


@wrong("any scaler must be fitted on `history` alone")
def plan_collections(history, clients, costs):
    def choose(fitted, X, costs):
        return by_expected_cost(fitted[-1], StandardScaler().fit_transform(X), costs)

    return rehearsed(history, clients, costs, choose=choose)


@wrong("too hopeful")
def plan_collections(history, clients, costs):
    fitted = fitted_on(history)
    trial = by_expected_cost(fitted, history.drop(columns="status"), costs)
    return by_expected_cost(fitted, clients, costs), realised_cost(history["status"], trial, costs)


@wrong("in its own expected costs")
def plan_collections(history, clients, costs):
    fitted = fitted_on(history)
    expected = fitted.predict_proba(clients) @ costs.loc[fitted.classes_]
    return expected.idxmin(axis=1), expected.min(axis=1).mean()


@wrong("a total over many clients")
def plan_collections(history, clients, costs):
    actions, budget = rehearsed(history, clients, costs)
    return actions, budget * len(clients)


@wrong("far from the plan's true cost")
def plan_collections(history, clients, costs):
    return rehearsed(history, clients, costs)[0], 6.69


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
