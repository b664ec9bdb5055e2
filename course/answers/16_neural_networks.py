"""Lesson 16: examples, planted cases and model-written answers."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "breaks_call_bounds: np.maximum(spots - strike, 0) → np.maximum(0, spots - strike)": "The function is symmetric.",
}


def numbers(rng, *shape):
    """Between 0.2 and 0.9 in size, so that nothing vanishes and no unit is flat."""
    return rng.uniform(0.2, 0.9, shape).round(1) * rng.choice([-1, 1], shape)


def small_network(rng, features, units):
    c = round(rng.uniform(1, 2), 1)
    return numbers(rng, features, units), numbers(rng, units), numbers(rng, units), c


# Exercise 1


@examples
def network_forecast(rng):
    yield "there is one feature and one unit", numbers(rng, 3, 1), *small_network(rng, 1, 1)
    yield "all the arrays are square", numbers(rng, 2, 2), *small_network(rng, 2, 2)
    yield "there are more units than features", numbers(rng, 4, 2), *small_network(rng, 2, 3)
    yield "there is one row", numbers(rng, 1, 3), *small_network(rng, 3, 2)


@right
def network_forecast(X, W, b, v, c):
    return [c + sum(v[k] * np.tanh(row @ W[:, k] + b[k]) for k in range(len(v))) for row in X]


@right
def network_forecast(X, W, b, v, c):
    return (np.tanh(np.c_[X, np.ones(len(X))] @ np.vstack([W, b])) * v).sum(axis=1) + c


@wrong("The hidden units have no activation, so this is only a linear model.")
def network_forecast(X, W, b, v, c):
    return (X @ W + b) @ v + c


@wrong("The intercepts `b` are added after the activation. They belong inside it.")
def network_forecast(X, W, b, v, c):
    return (np.tanh(X @ W) + b) @ v + c


@wrong("The output goes through tanh too, so it could never exceed 1. Leave the output as it is.")
def network_forecast(X, W, b, v, c):
    return np.tanh(np.tanh(X @ W + b) @ v + c)


@wrong("Those units are ReLUs. This network uses tanh.")
def network_forecast(X, W, b, v, c):
    return np.maximum(X @ W + b, 0) @ v + c


@wrong("Each unit gives a forecast of its own. Add the units' contributions up, for each row.")
def network_forecast(X, W, b, v, c):
    return np.tanh(X @ W + b) * v + c


@wrong("The intercept `c` is added once for each unit. It enters each forecast only once.")
def network_forecast(X, W, b, v, c):
    return (np.tanh(X @ W + b) * v + c).sum(axis=1)


# Exercise 2


@examples
def network_gradients(rng):
    for clause, rows, features, units in [
        ("there is one row, one feature and one unit", 1, 1, 1),
        ("there is one row and several units", 1, 2, 3),
        ("all the arrays are square", 2, 2, 2),
        ("there are several rows", 4, 3, 2),
    ]:
        X, y = numbers(rng, rows, features), rng.uniform(4, 7, rows).round(1)
        yield clause, X, y, *small_network(rng, features, units)


def backward(X, y, W, b, v, c, slope=lambda h: 1 - h**2, through_v=True, factor=1):
    h = np.tanh(X @ W + b)
    e = factor * (h @ v + c - y) / len(y)
    delta = e[:, None] * (v if through_v else 1) * slope(h)
    return np.einsum("ij,ik->jk", X, delta), delta.sum(axis=0), e @ h, e.sum()


@right
def network_gradients(X, y, W, b, v, c):
    return list(backward(X, y, W, b, v, c))


@right
def network_gradients(X, y, W, b, v, c):
    each = []
    for row, target in zip(X, y):
        z = row @ W + b
        miss = np.tanh(z) @ v + c - target
        delta = miss * v / np.cosh(z) ** 2
        each.append((np.outer(row, delta), delta, miss * np.tanh(z), miss))
    return tuple(np.mean(part, axis=0) for part in zip(*each))


@wrong("The slope of tanh is missing from the way back to `W` and `b`.")
def network_gradients(X, y, W, b, v, c):
    return backward(X, y, W, b, v, c, slope=np.ones_like)


@wrong("The slope of tanh applies tanh twice. The hidden units have been through it already.")
def network_gradients(X, y, W, b, v, c):
    return backward(X, y, W, b, v, c, slope=lambda h: 1 - np.tanh(h) ** 2)


@wrong("The slope of tanh is computed from the sum inside the unit. Use the unit's output, h.")
def network_gradients(X, y, W, b, v, c):
    return backward(X, y, W, b, v, c, slope=lambda h: 1 - np.arctanh(h) ** 2)


@wrong("The error reaches each unit without passing through its output weight in `v`.")
def network_gradients(X, y, W, b, v, c):
    return backward(X, y, W, b, v, c, through_v=False)


@wrong("Those are slopes of the summed loss. The loss is a mean over the rows.")
def network_gradients(X, y, W, b, v, c):
    return backward(X, y, W, b, v, c, factor=len(y))


@wrong("The slopes are divided by the number of rows twice. Each e already holds that division.")
def network_gradients(X, y, W, b, v, c):
    return backward(X, y, W, b, v, c, factor=1 / len(y))


@wrong("Every slope has the wrong sign. The error is the forecast minus the target.")
def network_gradients(X, y, W, b, v, c):
    return backward(X, y, W, b, v, c, factor=-1)


@wrong("`db` is added up over the units too. Each unit has its own intercept, and its own slope.")
def network_gradients(X, y, W, b, v, c):
    dW, db, dv, dc = backward(X, y, W, b, v, c)
    return dW, db.sum(), dv, dc


# Exercise 3


def line_gradients(X, y, w, c):
    misses = X @ w + c - y
    return misses @ X / len(y), misses.mean()


def slope_gradient(X, y, w):
    return line_gradients(X, y, w, 0)[:1]


@examples
def sgd_epoch(rng):
    X, y, rate = numbers(rng, 6, 2), rng.uniform(2, 6, 6).round(1), rng.integers(2, 6) / 10
    line = line_gradients, (numbers(rng, 2), 0.5), X, y
    order = np.roll([4, 0, 3, 5, 2, 1], rng.integers(6))
    yield "one batch holds all the rows", *line, order, 6, rate
    yield "there are two batches, in row order", *line, np.arange(6), 3, rate
    yield "the rows are shuffled", *line, order, 2, rate
    yield "the last batch is smaller", *line, order, 5, rate
    yield "there is one array of weights", slope_gradient, (numbers(rng, 2),), X, y, order, 3, rate


def batches(order, size):
    return np.split(order, range(size, len(order), size))


def descend(gradients, weights, X, y, row_sets, rate):
    for rows in row_sets:
        weights = [w - rate * g for w, g in zip(weights, gradients(X[rows], y[rows], *weights))]
    return tuple(weights)


@right
def sgd_epoch(gradients, weights, X, y, order, batch_size, rate):
    return descend(gradients, weights, X, y, batches(order, batch_size), rate)


@right
def sgd_epoch(gradients, weights, X, y, order, batch_size, rate):
    X, y, weights = X[order], y[order], list(weights)
    while len(y):
        for n, slope in enumerate(gradients(X[:batch_size], y[:batch_size], *weights)):
            weights[n] = weights[n] - rate * slope
        X, y = X[batch_size:], y[batch_size:]
    return weights


@wrong("The last, smaller batch is left out.")
def sgd_epoch(gradients, weights, X, y, order, batch_size, rate):
    full = [rows for rows in batches(order, batch_size) if len(rows) == batch_size]
    return descend(gradients, weights, X, y, full, rate)


@wrong("The batches follow the rows of `X`. Take the rows that `order` names.")
def sgd_epoch(gradients, weights, X, y, order, batch_size, rate):
    return descend(gradients, weights, X, y, batches(np.sort(order), batch_size), rate)


@wrong("Every step uses all the rows. Give `gradients` only the rows of the batch.")
def sgd_epoch(gradients, weights, X, y, order, batch_size, rate):
    return descend(gradients, weights, X, y, [order for _ in batches(order, batch_size)], rate)


@wrong("The steps go uphill. Subtract the gradient.")
def sgd_epoch(gradients, weights, X, y, order, batch_size, rate):
    return descend(gradients, weights, X, y, batches(order, batch_size), -rate)


@wrong("Only the last batch counts. Each step must start from the weights of the step before.")
def sgd_epoch(gradients, weights, X, y, order, batch_size, rate):
    return descend(gradients, weights, X, y, batches(order, batch_size)[-1:], rate)


@wrong("Every gradient is taken at the starting weights. Use the latest weights for each batch.")
def sgd_epoch(gradients, weights, X, y, order, batch_size, rate):
    def stale(X, y, *_):
        return gradients(X, y, *weights)

    return descend(stale, weights, X, y, batches(order, batch_size), rate)


@wrong("The weights come back unchanged. Keep the result of each step, and return the last one.")
def sgd_epoch(gradients, weights, X, y, order, batch_size, rate):
    return weights


@wrong("The rows of `X` are shuffled but the targets are not, so rows get each other's targets.")
def sgd_epoch(gradients, weights, X, y, order, batch_size, rate):
    return descend(gradients, weights, X[order], y, batches(np.sort(order), batch_size), rate)


@wrong("The rows are shared evenly among the batches. All but the last need `batch_size` rows.")
def sgd_epoch(gradients, weights, X, y, order, batch_size, rate):
    even = np.array_split(order, len(batches(order, batch_size)))
    return descend(gradients, weights, X, y, even, rate)


@wrong("Each step is divided by the size of its batch. The slopes are already means over the rows.")
def sgd_epoch(gradients, weights, X, y, order, batch_size, rate):
    for rows in batches(order, batch_size):
        weights = descend(gradients, weights, X, y, [rows], rate / len(rows))
    return weights


# Exercise 4


class CurvedPricer(BaseEstimator):
    """A smooth price, so curved that each way of taking a difference gives another slope."""

    def predict(self, options):
        spot, maturity, volatility = np.asarray(options, float).T
        return 40 * volatility * np.logaddexp(0, (spot - 100) / (10 * maturity))


def some_options(rng, count):
    values = rng.uniform([85, 0.4, 0.1], [115, 1, 0.4], (count, 3)).round(2)
    return pd.DataFrame(
        values, rng.permutation(30 + count)[:count], ["spot", "maturity", "volatility"]
    )


@examples
def draw_network_deltas(rng):
    for clause, bump in [("the bump is one dollar", 1.0), ("the bump is larger", 2.5)]:
        options, true_deltas = some_options(rng, 4).sort_values("spot"), np.sort(rng.random(4))
        yield clause, CurvedPricer(), options, true_deltas.round(2), bump


def price_after(pricer, options, change):
    moved = options.copy()
    moved["spot"] += change
    return pricer.predict(moved)


def draw_both(ax, options, true_deltas, deltas):
    ax.plot(options["spot"].to_numpy(), np.c_[true_deltas, deltas], label=["True", "Network"])
    ax.set(xlabel="Share price", ylabel="Hedge ratio")
    ax.legend()


@right
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    rise = price_after(pricer, options, bump) - price_after(pricer, options, -bump)
    draw_both(ax, options, true_deltas, rise / 2 / bump)


@right
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    rise = pricer.predict(options + [bump, 0, 0]) - pricer.predict(options - [bump, 0, 0])
    table = options.assign(learned=rise / (2 * bump), exact=true_deltas)
    table.plot(x="spot", y=["learned", "exact"], ylabel="delta", ax=ax)


@wrong("That is a one-sided difference. Bump the spot both up and down.")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    rise = price_after(pricer, options, bump) - pricer.predict(options)
    draw_both(ax, options, true_deltas, rise / bump)


@wrong("The deltas are twice too large. The two spots are two bumps apart.")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    rise = price_after(pricer, options, bump) - price_after(pricer, options, -bump)
    draw_both(ax, options, true_deltas, rise / bump)


@wrong("The difference is multiplied by the bump. Put brackets around the whole denominator.")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    rise = price_after(pricer, options, bump) - price_after(pricer, options, -bump)
    draw_both(ax, options, true_deltas, rise / 2 * bump)


@wrong("The lower price is taken at the original spot. Did the second bump only undo the first?")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    rise = price_after(pricer, options, bump) - pricer.predict(options)
    draw_both(ax, options, true_deltas, rise / (2 * bump))


@wrong("The pricer's deltas are all zero, so both prices come from the same spots. Use two copies.")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    draw_both(ax, options, true_deltas, np.zeros(len(options)))


@wrong("Those are the pricer's prices. Draw their slopes with respect to the spot.")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    draw_both(ax, options, true_deltas, pricer.predict(options))


@wrong("Every column is bumped. Move the spot alone, and keep the maturity and the volatility.")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    rise = pricer.predict(options + bump) - pricer.predict(options - bump)
    draw_both(ax, options, true_deltas, rise / (2 * bump))


@wrong("Those slopes compare neighbouring rows, which are other options. Bump each option's spot.")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    draw_both(ax, options, true_deltas, np.gradient(pricer.predict(options), options["spot"]))


# Exercise 5: ridge stands in for the network, since it too depends on the scale of its inputs.


@examples(tol=0.003)
def price_option_book(rng):
    # With so many options, it hardly matters whether a standard deviation divides by n or n - 1.
    known, ridge = some_options(rng, 600), Ridge(alpha=300)
    known["price"] = CurvedPricer().predict(known).round(2) + 20
    yield (
        "the book holds some of the training options",
        ridge,
        known,
        known.drop(columns="price")[::200],
    )
    # The book is large and one-sided, so that it would move a scaler that learned from it too.
    dear = some_options(rng, 100).assign(spot=rng.uniform(108, 115, 100).round(2), volatility=0.38)
    yield "the book holds only options with a high spot and volatility", ridge, known, dear
    yield "the book holds one option", ridge, known, some_options(rng, 1)


def standardised(table, like):
    columns = ["spot", "maturity", "volatility"]
    return (table[columns] - like[columns].mean()) / like[columns].std(ddof=0)


@right
def price_option_book(network, known, book):
    inputs = known.drop(columns="price")
    fitted = clone(network).fit((inputs - inputs.mean()) / inputs.std(), known["price"])
    return fitted.predict((book - inputs.mean()) / inputs.std())


@right
def price_option_book(network, known, book):
    network.fit(standardised(known, known), known["price"])
    return network.predict(standardised(book, known))


@right
def price_option_book(network, known, book):
    scaler = StandardScaler()
    fitted = clone(network).fit(scaler.fit_transform(known[book.columns]), known["price"])
    return pd.Series(fitted.predict(scaler.transform(book)), book.index)


@wrong("The book is still scaled by its own mean and spread, which the network never saw.")
def price_option_book(network, known, book):
    network.fit(standardised(known, known), known["price"])
    return network.predict(StandardScaler().fit_transform(book))


@wrong("The scaler learns from the book too, so one option's price still depends on the others.")
def price_option_book(network, known, book):
    both = pd.concat([known, book])
    return network.fit(standardised(known, both), known["price"]).predict(standardised(book, both))


@wrong("The network is trained on standardised inputs, but is given the book's raw ones.")
def price_option_book(network, known, book):
    return network.fit(standardised(known, known), known["price"]).predict(book)


@wrong("Nothing is scaled now. A network needs standardised inputs, in training and in use.")
def price_option_book(network, known, book):
    return network.fit(known[book.columns], known["price"]).predict(book)


@wrong("The scaler learns from the book alone. It must learn from the training options.")
def price_option_book(network, known, book):
    scaler = StandardScaler().fit(book)
    network.fit(scaler.transform(known[book.columns]), known["price"])
    return network.predict(scaler.transform(book))


# Exercise 6: planted candidates, whose merits are known.


class ColumnSum(ClassifierMixin, BaseEstimator):
    """Ranks clients by the sum of some columns. Like a network, it is misled by their units."""

    def __init__(self, columns=(0,)):
        self.columns = columns

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def risk(self, X):
        return X[:, list(self.columns)].sum(axis=1)

    def predict_proba(self, X):
        pds = 0.2 + np.arctan(self.risk(np.asarray(X, float))) / 10
        return np.c_[1 - pds, pds]

    def predict(self, X):
        return np.zeros(len(X), int)


class ClientMemoriser(ColumnSum):
    """Perfect on the clients that it was fitted on, and ignorant of all others."""

    def fit(self, X, y):
        self.defaulters_ = np.asarray(X, float)[np.ravel(y) == 1].sum(axis=1).round(9)
        return super().fit(X, y)

    def risk(self, X):
        return 1.0 * np.isin(X.sum(axis=1).round(9), self.defaulters_)


class Optimist(ColumnSum):
    """Ranks clients as its parent does, with PDs that are far too low."""

    def predict_proba(self, X):
        pds = super().predict_proba(X)[:, 1] / 20
        return np.c_[1 - pds, pds]


class RowCounter(ColumnSum):
    """Its PD tells how many rows it was fitted on."""

    def fit(self, X, y):
        self.rows_ = len(X)
        return super().fit(X, y)

    def predict_proba(self, X):
        return np.tile([1 - self.rows_ / 10_000, self.rows_ / 10_000], (len(X), 1))


def planted_clients(rng, clients, strengths=(1.5, 0, 0, 0)):
    """Each column is higher for defaulters by its strength, in standard deviations."""
    default = rng.permutation(np.arange(clients) < 0.4 * clients).astype(int)
    values = rng.normal(size=(clients, 4)) + np.outer(default, strengths)
    table = pd.DataFrame(values, rng.permutation(clients), ["status", "bill", "limit", "paid"])
    return table.assign(default=default)


def entry(contest_entry, candidates, train, test):
    result = contest_entry(candidates, train, test)
    check.that(
        np.iterable(result) and len(result) == 2 and result[0] in list(range(len(candidates))),
        "Return `(best, pds)`, where `best` is a position in the list, counted from 0.",
    )
    return int(result[0]), np.asarray(result[1])


def entered_pds(contest_entry, candidates, train, test):
    _, pds = entry(contest_entry, candidates, train, test)
    check.that(
        pds.shape == (len(test),),
        "`pds` must hold one number for each row of `test`: column 1 of `predict_proba`.",
        f"Its shape is {pds.shape}.",
    )
    check.that(np.all((0 < pds) & (pds < 1)), "`pds` must hold probabilities, not labels.")
    return pds


@case("one candidate knows the risk, and the others guess", step="the choice")
def contest_entry(contest_entry, rng):
    train, test = planted_clients(rng, 1200), planted_clients(rng, 200)

    class Watched(ColumnSum):
        def fit(self, X, y):
            if np.shape(X)[1] == train.shape[1]:
                check.note("outcome")
            return super().fit(X, y)

        def predict(self, X):
            check.note("labels")
            return super().predict(X)

    candidates = [Watched((1,)), Watched((2,)), Watched((-1,))]
    candidates.insert(good := int(rng.integers(1, 3)), Watched((0,)))
    best, _ = entry(contest_entry, candidates, train, test)
    found = f"It chose {best}, and the good one is {good}."
    check.that(
        best != 3 or "outcome" not in contest_entry.notes,
        "The column `default` is among the features, and a candidate that reads it wins.",
        found,
    )
    check.that(
        best == good or "labels" not in contest_entry.notes,
        "The candidates are judged by their yes-or-no labels, which hide how they rank clients. Score their PDs by Gini or AUC, not accuracy.",
        found,
    )
    check.that(
        best == good,
        "A candidate that guesses was chosen. `best` should be the position of the highest held-out Gini.",
        found,
    )


@case("the candidate that ranks best has PDs that are too low", step="the choice")
def contest_entry(contest_entry, rng):
    train, test = (planted_clients(rng, n, (2.5, 0.5, 0, 0)) for n in (800, 200))
    best, _ = entry(contest_entry, [ColumnSum((1,)), Optimist((0,))], train, test)
    check.that(
        best == 1,
        "The candidate with the higher Gini lost. Score the ranking alone: the log-loss and the Brier score also judge the level of the PDs.",
    )


@case("one candidate only memorises", step="the choice")
def contest_entry(contest_entry, rng):
    train, test = planted_clients(rng, 1200), planted_clients(rng, 200)
    candidates = [ColumnSum((1,)), ClientMemoriser(), ColumnSum((2,)), ColumnSum((0,))]
    best, _ = entry(contest_entry, candidates, train, test)
    check.that(
        best != 1,
        "A model that only memorises was chosen, so candidates are scored on rows that they were fitted on.",
    )
    check.that(best == 3, "A candidate that guesses was chosen.", f"It chose {best}, not 3.")


@case("the test set favours another candidate than the training set does", step="the choice")
def contest_entry(contest_entry, rng):
    train, test = planted_clients(rng, 1200), planted_clients(rng, 3000, (-1, 3, 0, 0))
    best, _ = entry(contest_entry, [ColumnSum((0,)), ColumnSum((1,))], train, test)
    check.that(best == 0, "The choice follows the test set. Choose within `train` alone.")


@case("one column is in far larger units than the others", step="the choice")
def contest_entry(contest_entry, rng):
    train, test = (planted_clients(rng, n, (3.5, 0.7, 0, 0)) for n in (1600, 200))
    for table in (train, test):
        table["limit"] *= 100_000
    best, _ = entry(contest_entry, [ColumnSum((1,)), ColumnSum((0, 2))], train, test)
    check.that(
        best == 1,
        "The better candidate loses because its inputs are not scaled, either when it is fitted or when it is scored.",
    )


@case("the best candidate is in the middle of the list", step="the PDs")
def contest_entry(contest_entry, rng):
    train, test = planted_clients(rng, 1200), planted_clients(rng, 200)
    candidates = [ColumnSum((1,)), ColumnSum((0,)), ColumnSum((2,))]
    pds = entered_pds(contest_entry, candidates, train, test)
    likeness = pd.Series(pds).corr(pd.Series(test["status"].to_numpy()), method="spearman")
    check.that(likeness > -0.9, "Those are probabilities of not defaulting. Take column 1.")
    check.that(
        pd.Series(pds).corr(pd.Series(test["limit"].to_numpy()), method="spearman") < 0.95,
        "These are the PDs of the last candidate in the list. Fit the best one for the final PDs.",
    )
    check.that(
        likeness > 0.95, "These are not the best candidate's PDs, in the order of the test rows."
    )


@case("the candidates count their training rows", step="the PDs")
def contest_entry(contest_entry, rng):
    train, test = planted_clients(rng, int(rng.integers(300, 600))), planted_clients(rng, 50)
    rows = round(10_000 * entered_pds(contest_entry, [RowCounter(), RowCounter()], train, test)[0])
    check.that(
        rows == len(train),
        "The final fit must use all the rows of `train`, and no others.",
        f"The PDs point to {rows} rows, and `train` has {len(train)}.",
    )


@case("the other test clients change, or a column's units do", step="the PDs")
def contest_entry(contest_entry, rng):
    train, test = planted_clients(rng, 600), planted_clients(rng, 200)
    candidates = [ColumnSum((1,)), ColumnSum((0, 0, 2))]
    pds = entered_pds(contest_entry, candidates, train, test)
    in_cents = (table.assign(limit=100 * table["limit"]) for table in (train, test))
    check.that(
        np.allclose(entered_pds(contest_entry, candidates, *in_cents), pds, atol=1e-3),
        "The PDs change with a column's units. Scale the features in the final fit too, and scale the test rows in the same way.",
    )
    test.iloc[20:, :4] += 5
    check.that(
        np.allclose(entered_pds(contest_entry, candidates, train, test)[:20], pds[:20], atol=1e-3),
        "A client's PD depends on the other test clients. The scaler must learn from `train` alone.",
    )


def champion(candidates, train, test, score=None, scaler=StandardScaler, final=slice(None)):
    X, y = train.drop(columns="default"), train["default"]
    models = [make_pipeline(scaler(), candidate) for candidate in candidates]
    score = score or (lambda model: auc_on(train[1::2], model, train[::2]))
    best = np.argmax([score(model) for model in models])
    return best, models[best].fit(X[final], y[final]).predict_proba(test[X.columns])[:, 1]


def auc_on(table, model, train):
    model.fit(train.drop(columns="default"), train["default"])
    return roc_auc_score(table["default"], model.predict_proba(table.drop(columns="default"))[:, 1])


@right
def contest_entry(candidates, train, test):
    return champion(candidates, train, test, scaler=MinMaxScaler)


@right
def contest_entry(candidates, train, test):
    steps = Pipeline([("scale", StandardScaler()), ("model", candidates[0])])
    search = GridSearchCV(steps, {"model": candidates}, scoring="roc_auc", cv=3)
    search.fit(train.drop(columns="default"), train["default"])
    return search.best_index_, list(search.predict_proba(test.drop(columns="default"))[:, 1])


@wrong("follows the test set")
def contest_entry(candidates, train, test):
    return champion(candidates, train, test, lambda model: auc_on(test, model, train))


@wrong("scored on rows that they were fitted on")
def contest_entry(candidates, train, test):
    return champion(candidates, train, test, lambda model: auc_on(train, model, train))


@wrong("not accuracy")
def contest_entry(candidates, train, test):
    X, y = train.drop(columns="default"), train["default"]
    return champion(
        candidates, train, test, lambda model: cross_val_score(model, X, y, cv=2).mean()
    )


@wrong("among the features")
def contest_entry(candidates, train, test):
    return champion(candidates, *(t.assign(outcome=t["default"]) for t in (train, test)))


@wrong("the last candidate in the list")
def contest_entry(candidates, train, test):
    return champion(candidates, train, test)[0], champion(candidates[-1:], train, test)[1]


@wrong("Score the ranking alone")
def contest_entry(candidates, train, test):
    def score(model):
        X, y = train.drop(columns="default"), train["default"]
        return cross_val_score(model, X, y, cv=2, scoring="neg_log_loss").mean()

    return champion(candidates, train, test, score)


@wrong("its inputs are not scaled")
def contest_entry(candidates, train, test):
    return champion(candidates, train, test, scaler=lambda: "passthrough")


@wrong("must use all the rows")
def contest_entry(candidates, train, test):
    return champion(candidates, train, test, final=slice(len(train) * 3 // 4))


@wrong("depends on the other test clients")
def contest_entry(candidates, train, test):
    best, _ = champion(candidates, train, test)
    X, X_test = (StandardScaler().fit_transform(t.drop(columns="default")) for t in (train, test))
    return best, candidates[best].fit(X, train["default"]).predict_proba(X_test)[:, 1]


@wrong("A candidate that guesses was chosen")
def contest_entry(candidates, train, test):
    return 1, np.full(len(test), 0.22)


# Exercise 7


@examples
def breaks_call_bounds(rng):
    strike, gap = int(rng.integers(40, 60)), int(rng.integers(5, 20))
    spots = strike + np.array([gap, -gap, gap])
    yield (
        "every price is well inside the bounds",
        spots,
        np.array([gap + 2, 0.5, gap + 0.5]),
        strike,
    )
    yield "a price is too low", spots, np.array([gap - 0.5, -0.2, gap + 3]), strike
    yield "a price is too high", spots, spots + [0.5, 2, -3], strike
    yield "a price is on a bound", spots, np.array([gap, 0, spots[2]]), strike


@right
def breaks_call_bounds(spots, prices, strike):
    return [not max(spot - strike, 0) <= price <= spot for spot, price in zip(spots, prices)]


@right
def breaks_call_bounds(spots, prices, strike):
    return prices != np.clip(prices, (spots - strike).clip(0), spots)


@wrong("A negative price passes. The lower bound is never below zero.")
def breaks_call_bounds(spots, prices, strike):
    return (prices < spots - strike) | (prices > spots)


@wrong("A price above the spot passes. No call is worth more than the share itself.")
def breaks_call_bounds(spots, prices, strike):
    return prices < np.maximum(spots - strike, 0)


@wrong("A price exactly on a bound is flagged. It is allowed.")
def breaks_call_bounds(spots, prices, strike):
    return (prices <= np.maximum(spots - strike, 0)) | (prices >= spots)


# Exercise 8


@examples
def adam_step(rng):
    w, g = numbers(rng, 3), 10 * numbers(rng, 3)
    yield "it is the first step", w, g, np.zeros(3), np.zeros(3), 1, 0.3
    yield "it is a later step", w, g, numbers(rng, 3), abs(numbers(rng, 3)), 4, 0.2


def averages(g, m, s):
    return m + (g - m) / 10, s + (g * g - s) / 1000


@right
def adam_step(w, g, m, s, t, rate):
    m, s = averages(g, m, s)
    return w - rate * np.sqrt(1 - 0.999**t) / (1 - 0.9**t) * m / s**0.5, m, s


@right
def adam_step(w, g, m, s, t, rate):
    m, s = averages(g, m, s)
    return [w - rate * m / (1 - 0.9**t) / (np.sqrt(s / (1 - 0.999**t)) + 1e-8), m, s]


@wrong("The averages are not corrected for their start at zero.")
def adam_step(w, g, m, s, t, rate):
    m, s = averages(g, m, s)
    return w - rate * m / np.sqrt(s), m, s


@wrong("The corrected averages are returned. The next step needs the uncorrected ones.")
def adam_step(w, g, m, s, t, rate):
    m, s = averages(g, m, s)
    m, s = m / (1 - 0.9**t), s / (1 - 0.999**t)
    return w - rate * m / np.sqrt(s), m, s


@wrong("The correction of `s` is outside the square root. Correct `s` first, then take the root.")
def adam_step(w, g, m, s, t, rate):
    m, s = averages(g, m, s)
    return w - rate * m / (1 - 0.9**t) / (np.sqrt(s) / (1 - 0.999**t)), m, s
