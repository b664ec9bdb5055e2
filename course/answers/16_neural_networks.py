"""Lesson 16: examples, planted cases and model-written answers."""

import operator
import pickle
from copy import deepcopy

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.metrics import get_scorer, roc_auc_score
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.utils.validation import check_is_fitted

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "price_option_book: np.maximum(quotes, np.maximum(book['spot'] - book['strike'], 0)) → np.maximum(np.maximum(book['spot'] - book['strike'], 0), quotes)": "The function is symmetric.",
    "price_option_book: np.maximum(book['spot'] - book['strike'], 0) → np.maximum(0, book['spot'] - book['strike'])": "The function is symmetric.",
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


@wrong("The slope of tanh lacks its square. It is 1 − h², not 1 − h.")
def network_gradients(X, y, W, b, v, c):
    return backward(X, y, W, b, v, c, slope=lambda h: 1 - h)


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

    def __init__(self, size=40):
        self.size = size

    def predict(self, options):
        spot, maturity, volatility = np.asarray(options, float).T
        return self.size * volatility * np.logaddexp(0, (spot - 100) / (10 * maturity))


def some_options(rng, count):
    values = rng.uniform([85, 0.4, 0.1], [115, 1, 0.4], (count, 3)).round(2)
    return pd.DataFrame(
        values, rng.permutation(30 + count)[:count], ["spot", "maturity", "volatility"]
    )


@examples
def draw_network_deltas(rng):
    for clause, bump in [("the bump is one dollar", 1.0), ("the bump is larger", 2.5)]:
        options, true_deltas = some_options(rng, 4).sort_values("spot"), np.sort(rng.random(4))
        yield (
            clause,
            CurvedPricer(int(rng.integers(25, 40) + 6 * bump)),
            options,
            true_deltas.round(2),
            bump,
        )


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


@wrong("The pricer's deltas have the wrong sign. Subtract the price at the lower spot.")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    fall = price_after(pricer, options, -bump) - price_after(pricer, options, bump)
    draw_both(ax, options, true_deltas, fall / (2 * bump))


@wrong("The spot is bumped by a percentage. `bump` is an amount in dollars.")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    step = options["spot"].to_numpy() * bump / 100
    rise = price_after(pricer, options, step) - price_after(pricer, options, -step)
    draw_both(ax, options, true_deltas, rise / (2 * bump))


@wrong("Those are the pricer's prices. Draw their slopes with respect to the spot.")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    draw_both(ax, options, true_deltas, pricer.predict(options))


@wrong("Every column is bumped. Move the spot alone, and keep the maturity and the volatility.")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    rise = pricer.predict(options + bump) - pricer.predict(options - bump)
    draw_both(ax, options, true_deltas, rise / (2 * bump))


@wrong(
    "Every column is bumped, not the spot alone. Also, the two spots are two bumps apart, not one."
)
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    rise = pricer.predict(options + bump) - pricer.predict(options - bump)
    draw_both(ax, options, true_deltas, rise / bump)


@wrong("Those slopes compare neighbouring rows, which are other options. Bump each option's spot.")
def draw_network_deltas(ax, pricer, options, true_deltas, bump):
    draw_both(ax, options, true_deltas, np.gradient(pricer.predict(options), options["spot"]))


# Exercise 5


class RoughPricer(BaseEstimator):
    """Prices calls with a strike of 100, but too cheaply where the spot is far from it."""

    def __init__(self, softness=30):
        self.softness = softness

    def predict(self, options):
        spot, maturity, volatility = np.asarray(options, float).T
        width = self.softness * volatility * np.sqrt(maturity)
        return 0.7 * width * np.logaddexp(0, (spot - 100) / width) - 0.6


def some_calls(rng, strikes, spots_over_strikes):
    book = pd.DataFrame({"strike": np.array(strikes, float)})
    book["days"] = rng.integers(150, 300, len(book))
    book["percent"] = rng.integers(20, 30, len(book))
    book["spot"] = book["strike"] * spots_over_strikes
    return RoughPricer(int(rng.integers(25, 35))), book


@examples
def price_option_book(rng):
    low, high = 4 * rng.integers(10, 20), 4 * rng.integers(32, 45)
    yield "every call is close to its strike", *some_calls(rng, [low, high], [1.02, 0.97])
    yield "a quote is below what the call pays today", *some_calls(rng, [low, high], 1.18)
    ends = [0.795, 0.805, 1.195, 1.205]
    yield "some calls are outside the tested range", *some_calls(rng, [high, low] * 2, ends)


def network_spot(book):
    return 100 * book["spot"] / book["strike"]


def network_prices(pricer, book, spot=None, year=365):
    spot = network_spot(book) if spot is None else spot
    return pricer.predict(np.c_[spot, book["days"] / year, book["percent"] / 100])


def in_dollars(prices, book):
    return prices * book["strike"] / 100


def floored(quotes, book):
    return np.maximum(quotes, (book["spot"] - book["strike"]).clip(lower=0))


def in_range(quotes, book):
    return pd.Series(quotes).where(network_spot(book).between(80, 120))


def guarded(quotes, book):
    return in_range(floored(quotes, book), book)


@right
def price_option_book(pricer, book):
    return guarded(in_dollars(network_prices(pricer, book), book), book)


@right
def price_option_book(pricer, book):
    spot = network_spot(book)
    prices = np.maximum(network_prices(pricer, book), np.maximum(spot - 100, 0))
    return list(in_range(prices * book["spot"] / spot, book))


@wrong("The quotes are still those of calls with a strike of 100, not of the calls in the book.")
def price_option_book(pricer, book):
    return guarded(network_prices(pricer, book), book)


@wrong(
    "The first safeguard is gone, which did no harm, and the quotes are still for a strike of 100."
)
def price_option_book(pricer, book):
    return in_range(network_prices(pricer, book), book)


@wrong("Both safeguards are gone, which did no harm, and the quotes are still for a strike of 100.")
def price_option_book(pricer, book):
    return network_prices(pricer, book)


@wrong(
    "The network is given the book's own spot, as if every strike were 100. That line was right."
)
def price_option_book(pricer, book):
    quotes = floored(network_prices(pricer, book, book["spot"]), book)
    return quotes.where(book["spot"].between(80, 120))


@wrong(
    "The spot is shifted, not scaled. A dollar above a small strike is a larger move than a dollar above a large one."
)
def price_option_book(pricer, book):
    spot = book["spot"] - book["strike"] + 100
    return floored(network_prices(pricer, book, spot), book).where(spot.between(80, 120))


@wrong(
    "The quotes are scaled the wrong way. A call on a dearer share, with a strike to match, is worth more."
)
def price_option_book(pricer, book):
    return guarded(network_prices(pricer, book) * 100 / book["strike"], book)


@wrong(
    "The floor is scaled along with the quote, but it was in dollars already. Which step must come first?"
)
def price_option_book(pricer, book):
    return in_dollars(guarded(network_prices(pricer, book), book), book)


@wrong("The first safeguard is gone. The network can quote less than the call would pay today.")
def price_option_book(pricer, book):
    return in_range(in_dollars(network_prices(pricer, book), book), book)


@wrong(
    "Some quotes are negative. A call never pays less than 0, so the floor must not be below it."
)
def price_option_book(pricer, book):
    quotes = in_dollars(network_prices(pricer, book), book)
    return in_range(np.maximum(quotes, book["spot"] - book["strike"]), book)


@wrong("The second safeguard is gone. A call outside the tested range must get NaN.")
def price_option_book(pricer, book):
    return floored(in_dollars(network_prices(pricer, book), book), book)


@wrong("The year now has 252 days. The book counts calendar days, so 365 was right.")
def price_option_book(pricer, book):
    return guarded(network_prices(pricer, book, year=252), book)


@wrong("The quotes are scaled by the spot over 100. By what factor was the network's input scaled?")
def price_option_book(pricer, book):
    return guarded(network_prices(pricer, book) * book["spot"] / 100, book)


# Exercise 6


class PackedClass:
    """Pickles as the class itself. `pickle` alone can save only a class that can be imported."""

    def __init__(self, kind):
        self.kind = kind

    def __reduce__(self):
        import cloudpickle  # here, because an older joblib does not install it

        return cloudpickle.loads, (cloudpickle.dumps(self.kind),)

    def __deepcopy__(self, memo):
        return self.kind

    def __call__(self):
        return self.kind()


class PlantedNetwork(ClassifierMixin, BaseEstimator):
    """Looks up each client's risk by the client's number and by the epochs that it has had.

    On its own training clients it improves for ever. Its PDs also sink with every epoch.
    """

    def __init__(
        self, risks=None, max_iter=200, warm_start=False, early_stopping=False, random_state=None
    ):
        self.risks, self.max_iter, self.warm_start = risks, max_iter, warm_start
        self.early_stopping, self.random_state = early_stopping, random_state

    def __reduce__(self):
        """An answer may take its snapshots with `pickle`."""
        return operator.call, (PackedClass(type(self)),), vars(self)

    def numbers(self, X):
        X = np.asarray(X, float)
        if not np.all((X % 1 == 0) & (X >= 0) & (X < self.risks.shape[1])):
            check.note({"event": "given other numbers"})
            return np.zeros(len(X), int)
        return X[:, 0].astype(int)

    def start(self):
        # The count of epochs stands for the weights, so that saving and restoring them works.
        self.coefs_, self.intercepts_ = [np.zeros(1, int)], [np.zeros(1)]
        self.classes_, self.known_ = np.array([0, 1]), np.full(self.risks.shape[1], np.nan)

    def train(self, X, y, epochs):
        self.coefs_[0] += epochs
        self.known_[self.numbers(X)] = np.ravel(y)
        return self

    def partial_fit(self, X, y, classes=None):
        if not hasattr(self, "coefs_"):
            if classes is None or set(classes) != {0, 1}:
                raise ValueError("The first call of partial_fit needs classes=[0, 1].")
            self.start()
        return self.train(X, y, 1)

    def fit(self, X, y):
        if not (self.warm_start and hasattr(self, "coefs_")):
            self.start()
        return self.train(X, y, self.max_iter)

    def predict_proba(self, X):
        check_is_fitted(self)
        clients, epochs = self.numbers(X), int(self.coefs_[0][0])
        is_new = np.isnan(self.known_[clients])
        check.note({"event": "scored", "epochs": epochs, "new": clients[is_new]})
        if not is_new.all():
            check.note({"event": "scored its own clients"})
        pds = planted_pds(self.risks, epochs)[clients]
        memory = 0.4 * epochs * (self.known_[clients] - 0.5)
        learnt = special.expit(self.risks[0, clients] + memory - 2 - 0.3 * epochs)
        pds = np.where(is_new, pds, learnt)
        return np.column_stack([1 - pds, pds])

    def predict(self, X):
        check.note({"event": "gave labels"})
        return (self.predict_proba(X)[:, 1] > 0.5).astype(int)


def planted_pds(risks, epochs):
    epochs = min(epochs, 3 * len(risks))
    return special.expit(risks[min(epochs, len(risks) - 1)] - 2 - 0.3 * epochs)


class Training:
    """One call of the answer, with a network that ranks new clients best after `peak` epochs."""

    def __init__(self, stop_early, rng, peak, max_epochs):
        size = rng.integers(500, 600)
        defaulted = (rng.random(size + 30) < 0.4).astype(int)
        strengths = 1.5 - 0.16 * np.abs(np.arange(max_epochs + 1) - peak)
        strengths[peak - 1] -= 0.4  # the Gini dips before its peak, as real ones do
        if peak < max_epochs:  # a later slump, so that the largest change does not mark the peak
            strengths[rng.integers(peak + 1, max_epochs + 1)] -= rng.uniform(0.5, 0.9)
        risks = rng.normal(size=len(defaulted)) + np.outer(strengths, defaulted)
        spreads = rng.uniform(0.8, 1.2, (max_epochs + 1, 1))  # drawn, so that they tell nothing
        self.risks = spreads * stats.zscore(risks, axis=1)
        self.peak, self.max_epochs, self.size = peak, max_epochs, size

        X = np.outer(np.arange(len(defaulted)), np.ones(3))
        network = PlantedNetwork(self.risks)
        result = stop_early(network, X[:size], defaulted[:size], X[size:], max_epochs)
        self.events = [note["event"] for note in stop_early.notes]
        self.scored = [note for note in stop_early.notes if note["event"] == "scored"]
        check.that(
            isinstance(result, tuple | list) and len(result) == 2 and np.ndim(result[0]) == 0,
            "Return two things: the number of epochs, and then the PDs.",
        )
        self.epochs, self.pds = result

    def validations(self):
        """The notes of the times when held-out clients of `X_train` were scored."""
        return [note for note in self.scored if np.any(note["new"] < self.size)]

    def test_pds(self, epochs):
        return planted_pds(self.risks, epochs)[self.size :]


def require_validation(run):
    check.that(
        "given other numbers" not in run.events,
        "The network is given numbers that are not rows of `X_train` or `X_test`. Use those two arrays as they are, without scaling.",
    )
    check.that(
        run.scored,
        "The argument `network` is never asked for PDs. Train and score it, or a clone of it, and not a network of your own.",
    )
    check.that(
        run.validations(),
        "No held-out client of `X_train` is ever scored. On its own training clients a network goes on improving, so keep some out of every `partial_fit`.",
    )
    held_out = np.unique(np.concatenate([note["new"] for note in run.validations()]))
    check.that(
        np.sum(held_out < run.size) > 0.19 * run.size,
        "Fewer than a fifth of the clients are held out, so the best epoch is largely luck.",
    )
    epochs_seen = {note["epochs"] for note in run.validations()}
    check.that(
        len(epochs_seen) > 1,
        "The held-out clients are always scored after the same number of epochs. Is the scoring inside your loop? Does the network start afresh each time, through `clone` or `fit`?",
    )
    check.that(
        max(epochs_seen) <= run.max_epochs,
        "The search goes on beyond `max_epochs` epochs. Each call of `partial_fit` is one epoch, and `fit` makes `max_iter` of them.",
        f"It reached epoch {max(epochs_seen)}, and `max_epochs` is {run.max_epochs}.",
    )
    check.that(
        run.peak in epochs_seen,
        "The best epoch is never scored. Do you score after every epoch, up to and including `max_epochs`? Do you stop at the first fall, although a Gini can dip and recover?",
        f"It scored epochs {sorted(epochs_seen)}, and the best is {run.peak}.",
    )


def sound_training(stop_early, rng, peak, max_epochs):
    run = Training(stop_early, rng, peak, max_epochs)
    require_validation(run)
    if run.epochs == peak:
        return run
    detail = f"It gave {run.epochs}, and the best of the {max_epochs} epochs is {peak}."
    for seen, sentence in [
        (
            "gave labels" in run.events,
            "The network is asked for yes-or-no labels, which hide how it ranks clients. Score its PDs by Gini or AUC, not accuracy.",
        ),
        (
            run.epochs not in range(max_epochs + 1),
            "The first result is not a whole number from 1 to `max_epochs`. Return the best epoch, not its score.",
        ),
        (
            "scored its own clients" in run.events and run.epochs > peak,
            "The result is past the best epoch, and the network is also scored on its own training clients, where it goes on improving. Does the choice rest on the held-out clients alone?",
        ),
        (
            run.epochs == peak - 1,
            "The result is one epoch too few. Positions in a list count from 0, but epochs count from 1.",
        ),
        (
            run.epochs == peak + 1,
            "The result is one epoch too many. Is it the epoch at which you stopped, or was 1 added twice?",
        ),
        (
            run.epochs >= max_epochs - 1,
            "The result is at the end of the training, well past the best epoch. Do you keep the *highest* held-out Gini, and update your record of it? Do you return its epoch, and not the loop's last?",
        ),
    ]:
        check.that(not seen, sentence, detail)
    check.that(
        False,
        "Another epoch has a higher Gini on the held-out clients. Do you keep the highest AUC or Gini of the PDs of class 1? The log-loss would also judge their level.",
        detail,
    )


def peak_and_last_epoch(rng):
    """Both kinds of training draw these, so that only the held-out Ginis tell them apart."""
    last = int(rng.integers(7, 10))
    return int(rng.integers(3, last - 2)), last


def early_peak(stop_early, rng):
    return sound_training(stop_early, rng, *peak_and_last_epoch(rng))


def late_peak(stop_early, rng):
    _, last = peak_and_last_epoch(rng)
    return sound_training(stop_early, rng, last, last)


@case("the network soon begins to overfit", step="the epoch")
def stop_early(stop_early, rng):
    early_peak(stop_early, rng)


@case("the network improves up to the last epoch", step="the epoch")
def stop_early(stop_early, rng):
    late_peak(stop_early, rng)


@case("the network's PDs change with every epoch", step="the PDs")
def stop_early(stop_early, rng):
    require_best_pds(early_peak(stop_early, rng))


@case("the best network is the last one", step="the PDs")
def stop_early(stop_early, rng):
    require_best_pds(late_peak(stop_early, rng))


def require_best_pds(run):
    truth = run.test_pds(run.peak)
    check.that(
        np.shape(run.pds) == truth.shape,
        "`pds` must hold one number for each row of `X_test`: column 1 of `predict_proba`.",
        f"Its shape is {np.shape(run.pds)}, and `X_test` has {len(truth)} rows.",
    )
    pds = np.asarray(run.pds, float)
    if np.allclose(pds, truth):
        return
    check.that(not np.isin(pds, [0, 1]).all(), "`pds` must hold probabilities, not labels.")
    check.that(
        not np.allclose(pds, 1 - truth), "Those are probabilities of not defaulting. Take column 1."
    )
    had = [n for n in range(3 * len(run.risks) + 1) if np.allclose(pds, run.test_pds(n))]
    check.that(had, "These are not the network's PDs for the rows of `X_test`, in their order.")
    detail = f"The PDs come from a network with {had[0]} epochs, and the best is {run.peak}."
    check.that(
        had[0] != run.max_epochs,
        "The PDs come from the last epoch, not the best. `partial_fit` changes the network in place, so a second name for it is no snapshot.",
        detail,
    )
    check.that(
        had[0] < run.max_epochs,
        "The final network has had more than `max_epochs` epochs. To train again, begin with a clone, and give it only the best number.",
        detail,
    )
    check.that(
        False,
        "The final network has not had the number of epochs that you return. Count its calls of `partial_fit`.",
        detail,
    )


def auc_of(model, X, y):
    return roc_auc_score(y, model.predict_proba(X)[:, 1])


def trained(network, X, y, epochs):
    for _ in range(epochs):
        network.partial_fit(X, y, classes=[0, 1])
    return network


def held_out_scores(network, X, y, epochs, score=auc_of, share=0.2):
    X_fit, X_check, y_fit, y_check = train_test_split(X, y, test_size=share, random_state=1)
    return [score(trained(network, X_fit, y_fit, 1), X_check, y_check) for _ in range(epochs)]


def best_epoch(network, X, y, epochs, **options):
    return np.argmax(held_out_scores(clone(network), X, y, epochs, **options)) + 1


def retrained(network, X_train, y_train, X_test, epochs):
    return epochs, trained(clone(network), X_train, y_train, epochs).predict_proba(X_test)[:, 1]


@right
def stop_early(network, X_train, y_train, X_test, max_epochs):
    epochs = best_epoch(network, X_train, y_train, max_epochs)
    return retrained(network, X_train, y_train, X_test, epochs)


@right
def stop_early(network, X_train, y_train, X_test, max_epochs):
    grid = {"max_iter": range(1, max_epochs + 1)}
    search = GridSearchCV(network, grid, scoring="roc_auc", cv=2).fit(X_train, y_train)
    return [search.best_params_["max_iter"], list(search.predict_proba(X_test)[:, 1])]


@right
def stop_early(network, X_train, y_train, X_test, max_epochs):
    network.set_params(warm_start=True, max_iter=1)
    best_auc, best = 0, 0
    for epoch in range(1, max_epochs + 1):
        auc = auc_of(network.fit(X_train[::2], y_train[::2]), X_train[1::2], y_train[1::2])
        if auc > best_auc:
            best_auc, best = auc, epoch
            weights = deepcopy((network.coefs_, network.intercepts_))
        elif epoch - best == 3:
            break
    network.coefs_, network.intercepts_ = weights
    return best, network.predict_proba(X_test)[:, 1]


@right
def stop_early(network, X_train, y_train, X_test, max_epochs):
    aucs, saved = [], []
    for _ in range(max_epochs):
        aucs += held_out_scores(network, X_train, y_train, 1)
        saved.append(pickle.dumps(network))
    best = np.argmax(aucs)
    return best + 1, pickle.loads(saved[best]).predict_proba(X_test)[:, 1]


@wrong("Another epoch has a higher Gini")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    # The scores are computed, but the epoch is a guess.
    held_out_scores(clone(network), X_train, y_train, max_epochs)
    return retrained(network, X_train, y_train, X_test, max_epochs // 3)


@wrong("No held-out client")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    steps = (trained(network, X_train, y_train, 1) for _ in range(max_epochs))
    epochs = np.argmax([auc_of(step, X_train, y_train) for step in steps]) + 1
    return retrained(network, X_train, y_train, X_test, epochs)


@wrong("No held-out client")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    return retrained(network, X_train, y_train, X_test, max_epochs // 2)


@wrong("the held-out clients alone")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    steps = (trained(network, X_train[::2], y_train[::2], 1) for _ in range(max_epochs))
    epochs = np.argmax([auc_of(step, X_train, y_train) for step in steps]) + 1
    return retrained(network, X_train, y_train, X_test, epochs)


@wrong("without scaling")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    epochs = best_epoch(network, stats.zscore(X_train), y_train, max_epochs)
    return retrained(network, X_train, y_train, X_test, epochs)


@wrong("Fewer than a fifth")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    epochs = best_epoch(network, X_train, y_train, max_epochs, share=0.1)
    return retrained(network, X_train, y_train, X_test, epochs)


@wrong("start afresh each time")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    aucs = [held_out_scores(clone(network), X_train, y_train, 1) for _ in range(max_epochs)]
    return retrained(network, X_train, y_train, X_test, np.argmax(aucs) + 1)


@wrong("up to and including")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    epochs = best_epoch(network, X_train, y_train, max_epochs - 1)
    return retrained(network, X_train, y_train, X_test, epochs)


@wrong("dip and recover")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    learner, aucs = clone(network), [0]
    for _ in range(max_epochs):
        aucs += held_out_scores(learner, X_train, y_train, 1)
        if aucs[-1] < aucs[-2]:
            break
    return retrained(network, X_train, y_train, X_test, np.argmax(aucs))


@wrong("beyond `max_epochs`")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    return retrained(network, X_train, y_train, X_test, best_epoch(network, X_train, y_train, 25))


@wrong("one epoch too few")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    epochs = best_epoch(network, X_train, y_train, max_epochs) - 1
    return retrained(network, X_train, y_train, X_test, epochs)


@wrong("not accuracy")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    epochs = best_epoch(network, X_train, y_train, max_epochs, score=ClassifierMixin.score)
    return retrained(network, X_train, y_train, X_test, epochs)


@wrong("would also judge their level")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    epochs = best_epoch(network, X_train, y_train, max_epochs, score=get_scorer("neg_log_loss"))
    return retrained(network, X_train, y_train, X_test, epochs)


@wrong("not the loop's last")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    aucs = held_out_scores(network, X_train, y_train, max_epochs)
    return len(aucs), network.predict_proba(X_test)[:, 1]


@wrong("is no snapshot")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    aucs = held_out_scores(network, X_train, y_train, max_epochs)
    return np.argmax(aucs) + 1, network.predict_proba(X_test)[:, 1]


@wrong("begin with a clone")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    epochs = np.argmax(held_out_scores(network, X_train, y_train, max_epochs)) + 1
    return epochs, trained(network, X_train, y_train, epochs).predict_proba(X_test)[:, 1]


@wrong("Take column 1")
def stop_early(network, X_train, y_train, X_test, max_epochs):
    epochs = best_epoch(network, X_train, y_train, max_epochs)
    _, pds = retrained(network, X_train, y_train, X_test, epochs)
    return epochs, 1 - pds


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
