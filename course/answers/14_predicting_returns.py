"""Lesson 14: examples, planted cases and model-written answers."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, RegressorMixin, clone
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict, cross_validate

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "r2_against_history: test_returns - forecasts → forecasts - test_returns": "The difference is squared.",
    "r2_against_history: test_returns - historical_means → historical_means - test_returns": "The difference is squared.",
    "trend_rule_sharpe: excess.rolling(window).mean → excess.rolling(window).sum": "A sum has the sign of the mean.",
    "time_the_bond: forecasts > 0 → forecasts >= 0": "This regression's forecast is never exactly zero.",
    "mean_variance_positions: np.clip(unlimited_positions, 0, 1.5) → np.clip(0, unlimited_positions, 1.5)": "Both take the larger of the two, and then cap it.",
}


def some_returns(rng, months):
    return rng.choice(np.r_[-45:0, 1:60], months, replace=False) / 1000


def month_ends(months):
    return pd.date_range("2001-01-31", periods=months, freq="ME", name="date")


# Exercise 1


@examples
def r2_against_history(rng):
    yield "there is one forecast", some_returns(rng, 4), some_returns(rng, 1)
    returns = some_returns(rng, 7)
    yield "the forecasts are good", returns, (returns[-3:] * 0.7).round(3) + 0.002
    yield "the forecasts are worse than the mean", returns, -returns[-4:] - 0.011
    yield "only one month comes before the forecasts", some_returns(rng, 5), some_returns(rng, 4)


def r2_with(benchmark, returns, forecasts):
    actual = returns[-len(forecasts) :]
    return 1 - np.mean((actual - forecasts) ** 2) / np.mean((actual - benchmark) ** 2)


def running_means(returns):
    return returns.cumsum() / np.arange(1, len(returns) + 1)


@right
def r2_against_history(returns, forecasts):
    means = pd.Series(returns).expanding().mean().shift().to_numpy()
    return r2_with(means[-len(forecasts) :], returns, forecasts)


@right
def r2_against_history(returns, forecasts):
    past, model, benchmark = list(returns), 0, 0
    for forecast in forecasts[::-1]:
        actual = past.pop()
        model += (actual - forecast) ** 2
        benchmark += (actual - sum(past) / len(past)) ** 2
    return (benchmark - model) / benchmark


@wrong("Each historical mean includes the month that it forecasts. Use earlier months only.")
def r2_against_history(returns, forecasts):
    return r2_with(running_means(returns)[-len(forecasts) :], returns, forecasts)


@wrong("The benchmark is the mean of the test months, which nobody knew in advance.")
def r2_against_history(returns, forecasts):
    return r2_with(returns[-len(forecasts) :].mean(), returns, forecasts)


@wrong("That is `r2_score`, whose benchmark is the mean of the test months.")
def r2_against_history(returns, forecasts):
    return r2_score(returns[-len(forecasts) :], forecasts)


@wrong("The benchmark is the mean of the whole history, which includes the future.")
def r2_against_history(returns, forecasts):
    return r2_with(returns.mean(), returns, forecasts)


@wrong("The benchmark stays at the mean before the first forecast. Update it every month.")
def r2_against_history(returns, forecasts):
    return r2_with(returns[: -len(forecasts)].mean(), returns, forecasts)


@wrong("The benchmark is a forecast of zero. It should be the mean of the earlier returns.")
def r2_against_history(returns, forecasts):
    return r2_with(0, returns, forecasts)


@wrong("The errors are not squared: the result compares absolute errors.")
def r2_against_history(returns, forecasts):
    actual, means = returns[-len(forecasts) :], running_means(returns)[-len(forecasts) - 1 : -1]
    return 1 - np.abs(actual - forecasts).sum() / np.abs(actual - means).sum()


@wrong("The benchmark forgets the oldest months. The historical mean uses all the earlier returns.")
def r2_against_history(returns, forecasts):
    means = pd.Series(returns).rolling(len(returns) - len(forecasts)).mean().shift()
    return r2_with(means.to_numpy()[-len(forecasts) :], returns, forecasts)


@wrong(
    "The errors' variances are compared. A variance removes the mean error, which must count too."
)
def r2_against_history(returns, forecasts):
    actual, means = returns[-len(forecasts) :], running_means(returns)[-len(forecasts) - 1 : -1]
    return 1 - np.var(actual - forecasts) / np.var(actual - means)


@wrong(
    "The means start after `len(forecasts)` months. That is the number of test months, not of earlier ones."
)
def r2_against_history(returns, forecasts):
    means = [returns[: len(forecasts) + t].mean() for t in range(len(forecasts))]
    return r2_with(means, returns, forecasts)


@wrong(
    "That is the ratio of the errors, and R² is 1 minus it. Also, each historical mean includes the month that it forecasts."
)
def r2_against_history(returns, forecasts):
    return 1 - r2_with(running_means(returns)[-len(forecasts) :], returns, forecasts)


# Exercise 2


@examples
def purged_rows(rng):
    n, first = int(rng.integers(17, 21)), int(rng.integers(5, 8))
    yield "targets do not overlap, and there is no embargo", n - 6, first, first + 2, 1, 0
    yield "targets overlap, and there is no embargo", n, first, first + 1, 4, 0
    yield "there is an embargo", n, first, first + 2, 2, 3
    yield "the block is near the start", n, 1, first - 2, 3, 2
    yield "the block is near the end", n, n - first, n - 2, 3, 1


def all_but(n, low, high):
    return [row for row in range(n) if not low <= row <= high]


@right
def purged_rows(n, first, last, horizon, embargo):
    used = set(range(first + 1, last + horizon + 1))
    clear = [t for t in range(n) if used.isdisjoint(range(t + 1, t + horizon + 1))]
    return [t for t in clear if t < first] + [t for t in clear if t > last][embargo:]


@right
def purged_rows(n, first, last, horizon, embargo):
    return np.setdiff1d(range(n), range(first - horizon + 1, last + horizon + embargo))


@wrong("One row too many goes on each side. Rows that are `horizon` apart share no month.")
def purged_rows(n, first, last, horizon, embargo):
    return all_but(n, first - horizon, last + horizon + embargo)


@wrong("The rows after the block are not purged. Their targets overlap with the block's too.")
def purged_rows(n, first, last, horizon, embargo):
    return all_but(n, first - horizon + 1, last + embargo)


@wrong("The rows before the block are not purged. Their targets reach into the block's months.")
def purged_rows(n, first, last, horizon, embargo):
    return all_but(n, first, last + horizon + embargo - 1)


@wrong("The embargo is applied on both sides. It belongs after the block only.")
def purged_rows(n, first, last, horizon, embargo):
    return all_but(n, first - horizon - embargo + 1, last + horizon + embargo - 1)


@wrong("The embargo is counted from the block's end. It starts where the purged rows end.")
def purged_rows(n, first, last, horizon, embargo):
    return all_but(n, first - horizon + 1, last + max(horizon - 1, embargo))


@wrong("Only the rows before the block are kept. Later rows that are clear of it stay too.")
def purged_rows(n, first, last, horizon, embargo):
    return all_but(n, first - horizon + 1, n)


@wrong("Those are the rows to remove. Return the rows that remain for training.")
def purged_rows(n, first, last, horizon, embargo):
    return list(range(max(first - horizon + 1, 0), min(last + horizon + embargo, n)))


@wrong("Near the start, a slice ends at a negative number, which counts from the end of the rows.")
def purged_rows(n, first, last, horizon, embargo):
    rows = list(range(n))
    return rows[: first - horizon + 1] + rows[last + horizon + embargo :]


@wrong(
    "Near the start, nothing is removed. A slice that begins at a negative number counts from the end."
)
def purged_rows(n, first, last, horizon, embargo):
    return np.delete(np.arange(n), slice(first - horizon + 1, last + horizon + embargo))


# Exercise 3


@examples
def returns_after_costs(rng):
    cost = int(rng.integers(2, 9)) / 1000
    yield "trading is free", np.array([1.0, 0, 1, 1]), some_returns(rng, 4), 0.0
    yield "the fund only buys", np.array([0.0, 0, 1, 1]), some_returns(rng, 4), cost
    yield "the fund sells", np.array([0.0, 1, 1, 0, 1]), some_returns(rng, 5), cost
    yield "the fund buys in the first month", np.ones(3), some_returns(rng, 3), cost
    sizes = rng.choice(np.arange(2, 10), 4, replace=False) / 10 * [-1, 1, 1, -1]
    yield "positions are fractions or short sales", sizes, some_returns(rng, 4), cost


@right
def returns_after_costs(positions, returns, cost):
    return [w * r - cost * abs(w - old) for w, r, old in zip(positions, returns, [0, *positions])]


@right
def returns_after_costs(positions, returns, cost):
    held = pd.Series(positions)
    return held * returns - cost * (held - held.shift(fill_value=0)).abs()


@wrong("The first month's trade is free. The fund starts in cash, so it must pay for that too.")
def returns_after_costs(positions, returns, cost):
    return positions * returns - cost * np.abs(np.diff(positions, prepend=positions[0]))


@wrong("A sale earns the cost instead of paying it. The amount traded is never negative.")
def returns_after_costs(positions, returns, cost):
    return positions * returns - cost * np.diff(positions, prepend=0)


@wrong("The cost is charged on the position held. Charge it on the change in the position.")
def returns_after_costs(positions, returns, cost):
    return positions * returns - cost * np.abs(positions)


@wrong("Every trade costs the same. The cost is in proportion to the amount traded.")
def returns_after_costs(positions, returns, cost):
    return positions * returns - cost * (np.diff(positions, prepend=0) != 0)


@wrong("Each return is earned by the previous position. These arrays are already aligned.")
def returns_after_costs(positions, returns, cost):
    return np.r_[0, positions[:-1]] * returns - cost * np.abs(np.diff(positions, prepend=0))


@wrong("The first position is compared with the last one. Before the first month it was 0.")
def returns_after_costs(positions, returns, cost):
    return positions * returns - cost * np.abs(positions - np.roll(positions, 1))


@wrong("Each trade is charged a month early. Compare each position with the one before it.")
def returns_after_costs(positions, returns, cost):
    return positions * returns - cost * np.abs(np.diff(positions, append=0))


@wrong("The first month is NaN, because it has no earlier position. The fund starts at 0.")
def returns_after_costs(positions, returns, cost):
    return positions * returns - cost * np.abs(np.diff(positions, prepend=np.nan))


@wrong("The absolute value is taken of the positions. Take it of their changes.")
def returns_after_costs(positions, returns, cost):
    return positions * returns - cost * np.diff(np.abs(positions), prepend=0)


@wrong(
    "Each return is earned by the previous position, but these arrays are already aligned. Also, the first month's trade is free, although the fund starts in cash."
)
def returns_after_costs(positions, returns, cost):
    traded = np.abs(np.diff(positions, prepend=positions[0]))
    return np.r_[0, positions[:-1]] * returns - cost * traded


# Exercise 4


@examples
def draw_high_water_mark(rng):
    # The lowest wealth, the worst month, and the largest falls in money and in per cent all differ.
    path = np.array([-0.06, 0.2, -0.15, -0.17, 0.9, 0.5, -0.21, 0.1])
    yield "the first month is a loss", path + rng.integers(-9, 10, 8) / 1000
    path = np.array([0.05, -0.1, 0.4, -0.07, -0.08, -0.06, 0.04])
    yield "the first month is a gain", path + rng.integers(-9, 10, 7) / 1000


def draw_path(ax, wealth, mark=None, worst=None):
    mark = pd.Series(wealth).cummax() if mark is None else mark
    worst = np.argmax(1 - wealth / mark) if worst is None else worst
    ax.plot(range(len(wealth)), wealth, label="Wealth")
    ax.plot(range(len(wealth)), mark, label="High-water mark")
    ax.scatter(worst, wealth[worst], label="Largest drawdown")
    ax.set(xlabel="Month", ylabel="Wealth")
    ax.legend()


def compounded(returns):
    return np.cumprod([1, *(1 + returns)])


@right
def draw_high_water_mark(ax, returns):
    draw_path(ax, compounded(returns))


@right
def draw_high_water_mark(ax, returns):
    wealth = pd.Series(np.exp(np.log1p([0, *returns]).cumsum()))
    worst = (wealth / wealth.cummax()).idxmin()
    wealth.cummax().plot(ax=ax, label="peak so far")
    wealth.plot(ax=ax, label="fund", xlabel="t", ylabel="value")
    ax.plot(worst, wealth[worst], "rv", label="trough")
    ax.legend()


@wrong("The returns are added up. Wealth compounds: each month multiplies it.")
def draw_high_water_mark(ax, returns):
    draw_path(ax, 1 + np.r_[0, returns.cumsum()])


@wrong("The starting wealth of 1 at month 0 is missing.")
def draw_high_water_mark(ax, returns):
    draw_path(ax, compounded(returns)[1:])


@wrong("The dot is at the lowest wealth. A drawdown is measured from the high-water mark.")
def draw_high_water_mark(ax, returns):
    draw_path(ax, compounded(returns), worst=compounded(returns).argmin())


@wrong("The dot is at the largest fall in money. A drawdown is a fraction of the high-water mark.")
def draw_high_water_mark(ax, returns):
    wealth = compounded(returns)
    draw_path(ax, wealth, worst=np.argmax(np.maximum.accumulate(wealth) - wealth))


@wrong("The dot follows the worst single month. A drawdown can build up over several months.")
def draw_high_water_mark(ax, returns):
    draw_path(ax, compounded(returns), worst=returns.argmin() + 1)


@wrong("The high-water mark is the highest wealth of all time. Use the highest so far.")
def draw_high_water_mark(ax, returns):
    wealth = compounded(returns)
    draw_path(ax, wealth, mark=np.full(len(wealth), wealth.max()))


@wrong("The returns are treated as log returns. Each month multiplies wealth by 1 plus its return.")
def draw_high_water_mark(ax, returns):
    draw_path(ax, np.exp(np.r_[0, returns.cumsum()]))


@wrong("The high-water mark looks back only one month. It is the highest of all months so far.")
def draw_high_water_mark(ax, returns):
    wealth = compounded(returns)
    draw_path(ax, wealth, mark=np.maximum(wealth, np.r_[1, wealth[:-1]]))


@wrong("The dot's height is the size of the drawdown. It belongs on the wealth line.")
def draw_high_water_mark(ax, returns):
    wealth = compounded(returns)
    drawdown = 1 - wealth / np.maximum.accumulate(wealth)
    draw_path(ax, wealth)
    ax.collections[0].set_offsets([drawdown.argmax(), drawdown.max()])


@wrong(
    "The starting wealth of 1 at month 0 is missing. Also, the dot is at the largest fall in money, and not as a fraction."
)
def draw_high_water_mark(ax, returns):
    wealth = compounded(returns)[1:]
    draw_path(ax, wealth, worst=np.argmax(np.maximum.accumulate(wealth) - wealth))


@wrong("Wealth starts at 100. It should start at 1.")
def draw_high_water_mark(ax, returns):
    draw_path(ax, 100 * compounded(returns))


@wrong("The lines show the gain so far, which is wealth minus 1. Draw wealth itself.")
def draw_high_water_mark(ax, returns):
    wealth = compounded(returns)
    draw_path(ax, wealth - 1, worst=np.argmin(wealth / np.maximum.accumulate(wealth)))


@wrong("The dot is where the drawdown is smallest. Check the sign of your drawdowns.")
def draw_high_water_mark(ax, returns):
    draw_path(ax, compounded(returns), worst=0)


@wrong("The high-water mark is drawn as stairs. Join its monthly values with an ordinary line.")
def draw_high_water_mark(ax, returns):
    draw_path(ax, compounded(returns))
    ax.lines[1].set_drawstyle("steps-post")


@wrong("The axes are swapped. The months go across, and wealth goes up.")
def draw_high_water_mark(ax, returns):
    draw_path(ax, compounded(returns))
    for line in ax.lines:
        line.set_data(line.get_ydata(), line.get_xdata())
    ax.collections[0].set_offsets(ax.collections[0].get_offsets()[:, ::-1])
    ax.set(xlim=(0, 3), ylim=(-1, 9))


# Exercise 5


@examples
def trend_rule_sharpe(rng):
    for clause, window in [("one month", 1), ("two months", 2), ("four months", 4)]:
        # Only gains have a fourth decimal, so no trend is zero, where rounding would decide.
        gains = np.array([1, 1, 1, 0, 1, 0, 0, 0, 1, 1, 0]) == 1
        sizes = rng.integers(11, 40, 11) / 1000
        excess = pd.Series(np.where(gains, sizes + 0.0001, -sizes).round(4), month_ends(11))
        yield f"the window is {clause}", excess, window
    yield "a trend is exactly zero", pd.Series([0, *some_returns(rng, 2), 0.02, 0.01]), 1


def sharpe_of(monthly, ddof=1):
    return 12**0.5 * np.mean(monthly) / np.std(monthly, ddof=ddof)


def rising(excess, window):
    return 1.0 * (excess.rolling(window).mean() > 0)


@right
def trend_rule_sharpe(excess, window):
    r = excess.to_numpy()
    return sharpe_of([r[t] * (r[t - window : t].sum() > 0) for t in range(window, len(r))])


@right
def trend_rule_sharpe(excess, window):
    return sharpe_of((rising(excess, window) * excess.shift(-1)).iloc[window - 1 : -1])


@wrong(
    "The result is the same as before your change, so the harmful step is still there. With a window of 1, can this fund ever lose money?"
)
def trend_rule_sharpe(excess, window):
    return sharpe_of((rising(excess, window) * excess).iloc[window:])


@wrong("The positions moved the wrong way: each now comes from the following month's trend.")
def trend_rule_sharpe(excess, window):
    return sharpe_of((rising(excess, window).shift(-1) * excess).iloc[window:])


@wrong("The positions wait for `window` months. A trend is known as soon as its last month ends.")
def trend_rule_sharpe(excess, window):
    # The filling of the given code stays, and now reaches months that are counted.
    position = 1.0 * (excess.rolling(window).mean().bfill() > 0)
    return sharpe_of((position.shift(window) * excess).iloc[window:])


@wrong("Each position now earns the return of the month before it was chosen.")
def trend_rule_sharpe(excess, window):
    return sharpe_of((rising(excess, window) * excess.shift()).iloc[window:])


@wrong("The timing is right, but the return of the first month after the window is left out.")
def trend_rule_sharpe(excess, window):
    return sharpe_of((rising(excess, window) * excess.shift(-1)).iloc[window:])


@wrong("The fund waits a month too long. A return is known at the end of its own month.")
def trend_rule_sharpe(excess, window):
    return sharpe_of((rising(excess.shift(2), window) * excess).iloc[window:])


@wrong("The timing is right, but the first `window` months are counted, before any trend is known.")
def trend_rule_sharpe(excess, window):
    return sharpe_of(rising(excess.shift(), window) * excess)


@wrong("The products are moved, so each position still earns a return that helped to set it.")
def trend_rule_sharpe(excess, window):
    return sharpe_of((rising(excess, window) * excess).shift().iloc[window:])


@wrong("The positions wait for a whole window. The trend is known at the end of its last month.")
def trend_rule_sharpe(excess, window):
    return sharpe_of((rising(excess, window).shift(window) * excess).iloc[window:])


@wrong("The timing is right, but the standard deviation divides by n. Keep pandas' n − 1.")
def trend_rule_sharpe(excess, window):
    return sharpe_of((rising(excess.shift(), window) * excess).iloc[window:], ddof=0)


@wrong(
    "The returns and the positions move together, so each position still earns a return that helped to set it."
)
def trend_rule_sharpe(excess, window):
    return sharpe_of((rising(excess.shift(-1), window) * excess.shift(-1)).iloc[window:])


@wrong("The months in cash are left out. They count too, with an excess return of 0.")
def trend_rule_sharpe(excess, window):
    return sharpe_of(excess[rising(excess.shift(), window) == 1])


# Exercise 6

FIRST_NUMBER = 1000


def numbered_table(rng):
    """A table whose predictors give each row's number, and the row on which the fund starts."""
    first = int(rng.integers(30, 70))
    size = first + 12 * int(rng.integers(2, 4)) + int(rng.integers(2, 11))
    economy = ["cpi", "housing_starts", "retail_sales"][: rng.integers(1, 4)]
    names = ["level", "slope", "curvature", "last_return", *economy]
    numbers = FIRST_NUMBER + np.arange(size)[:, None] + rng.uniform(0, 0.4, (size, len(names)))
    table = pd.DataFrame(numbers, month_ends(size), names)
    table["next_return"] = rng.normal(0, 0.02, size)
    return table, first


class Planted(RegressorMixin, BaseEstimator):
    """Guesses afresh for each training set, and reports how it is used."""

    def __init__(self, targets, predictors):
        self.targets = targets
        self.predictors = predictors

    def rows(self, X):
        values = np.asarray(X, float)
        if values.ndim != 2:
            raise ValueError("A model needs a table, even for one row. Use a slice of rows.")
        if np.isin(values, self.targets).any():
            check.note({"event": "target among the predictors"})
        elif values.shape[1] < self.predictors:
            check.note({"event": "fewer predictors"})
        numbers = values.max(axis=1) - FIRST_NUMBER
        if not np.all((numbers >= 0) & (numbers < len(self.targets))):
            check.note({"event": "other rows"})
            return np.zeros(len(numbers), int)
        return numbers.astype(int)

    def fit(self, X, y):
        self.trained_on_ = self.rows(X)
        if not np.array_equal(np.ravel(y), self.targets[self.trained_on_]):
            check.note({"event": "other targets"})
        check.note({"event": "fitted", "trained_on": self.trained_on_.tolist()})
        luck = np.random.default_rng([len(self.trained_on_), self.trained_on_.sum()])
        self.guesses_ = luck.normal(0, 0.01, len(self.targets))
        return self

    def predict(self, X):
        rows = self.rows(X)
        guesses, trained_on = self.guesses_[rows], self.trained_on_.tolist()
        check.note(
            {"event": "forecast", "rows": rows, "guesses": guesses, "trained_on": trained_on}
        )
        return guesses


def require_proper_use(notes):
    events = {note["event"] for note in notes}
    check.that(
        "target among the predictors" not in events,
        "`next_return` is among the predictors, so the model can read its answer.",
    )
    check.that(
        "other rows" not in events,
        "The model is given values that are not in `table`. Use that argument, and not `months`, and leave any scaling to the model.",
    )
    check.that(
        "fewer predictors" not in events,
        "Some predictors are left out. Give the model every column of `table` but the last: choosing among them is the model's job.",
    )
    check.that(
        "other targets" not in events,
        "The model is not fitted on each row's own `next_return`. That column is already the following month's return, so it needs no shift.",
    )


def origins_of(forecasts, notes):
    """Which row each forecast was made for, and on which rows its model had been fitted."""
    made = [note for note in notes if note["event"] == "forecast"]
    fits = [note["trained_on"] for note in notes if note["event"] == "fitted"]
    check.that(
        all(note["trained_on"] in fits for note in made),
        "The model forecasts from training rows that `fit` was never given. Refit it by calling `fit`, and leave its attributes alone.",
    )
    rows, training_sets = [], []
    for forecast in forecasts:
        sources = [note for note in made if forecast in note["guesses"]]
        check.that(
            sources,
            "Some forecasts are not the model's own. Return them as `predict` gives them, and not rounded or turned into positions.",
        )
        rows.append(sources[0]["rows"][sources[0]["guesses"] == forecast][0])
        training_sets.append(set(sources[0]["trained_on"]))
    return rows, training_sets


def require_the_whole_past(rows, training_sets):
    newest = np.array([max(training) for training in training_sets])
    # How many rows each forecast lies beyond the newest row that its model was fitted on.
    ages = rows - newest
    found = f"Row {rows[ages.argmin()]} was forecast after a fit up to row {newest[ages.argmin()]}."
    check.that(
        ages.min() >= 0,
        "A forecast comes from a model that was fitted on later rows, which lie in the fund's future.",
        found,
    )
    check.that(
        ages.min() > 0,
        "A row is forecast by a model that was fitted on that same row. Its target is known only a month later.",
        found,
    )
    check.that(
        len(set(newest)) > 1,
        "Every forecast comes from the same training rows. The fund must fit again every twelve rows, on all that it knows by then.",
    )
    check.that(
        ages.min() == 1,
        "The newest known target is left out of the training rows. One-month targets do not overlap, so they need no gap.",
        found,
    )
    check.that(
        all(len(training) == max(training) + 1 for training in training_sets),
        "Some older rows are left out of the training rows. An expanding window keeps them all.",
    )
    check.that(
        np.array_equal(ages, np.resize(np.arange(1, 13), len(ages))),
        "The model is not refitted on the fund's dates, which are row `first` and every twelfth row after it.",
    )


@case("an artificial model reports how it is used", step="the forecasts")
def time_the_bond(time_the_bond, rng):
    table, first = numbered_table(rng)
    model = Planted(table["next_return"].to_numpy(), table.shape[1] - 1)
    try:
        result = time_the_bond(model, table, first, 0.001)
    finally:
        # The wrong table often ends in an error further on, which would hide the cause.
        require_proper_use(time_the_bond.notes)
    check.that(
        any(note["event"] == "forecast" for note in time_the_bond.notes),
        "The model that was passed in is never asked for a forecast. Use the argument `model`.",
    )
    check.that(
        isinstance(result, (tuple, list)) and len(result) == 3,
        "Return three things: `forecasts, timing, holding`. Until you have the ratios, use 0 for them.",
    )
    check.that(
        np.iterable(result[0]) and all(np.size(item) == 1 for item in result[0]),
        "`forecasts` must come first, as one flat array. Join the years' forecasts together.",
    )
    forecasts = np.asarray(result[0], float).ravel()
    check.that(
        len(forecasts) == len(table) - first,
        "There must be one forecast for each row from `first` to the end. The last stretch may be shorter than twelve rows.",
        f"It gave {len(forecasts)} forecasts for {len(table) - first} rows.",
    )
    rows, training_sets = origins_of(forecasts, time_the_bond.notes)
    check.that(
        rows == list(range(first, len(table))),
        "The forecasts belong to other rows. Each row's forecast comes from its own predictors, with no further shift.",
        f"They are for rows {rows[0]} to {rows[-1]}, and `first` is {first}.",
    )
    require_the_whole_past(rows, training_sets)


def table_with_a_signal(rng, first, later):
    """The slope predicts returns so well that the fund starts with a purchase, and later sells."""
    signs = np.r_[np.resize([1, -1], first), 1, rng.permutation(np.resize([1, -1, 1], later - 1))]
    slope = signs * rng.integers(10, 30, len(signs)) / 1000
    table = pd.DataFrame({"slope": slope}, month_ends(len(signs)))
    returns = (slope + rng.integers(-6, 7, len(signs)) / 1000).round(3)
    # One month goes against its forecast, so a fund that knew the returns would earn more.
    returns[first + rng.integers(1, 5)] *= -1
    table["next_return"] = returns
    return table


@examples(step="the Sharpe ratios")
def time_the_bond(rng):
    first, cost = int(rng.integers(6, 10)), int(rng.integers(2, 9)) / 1000
    yield "trading is free", LinearRegression(), table_with_a_signal(rng, 6, 5), 6, 0.0
    yield "trading has a cost", LinearRegression(), table_with_a_signal(rng, first, 15), first, cost


def walked(model, table, first, every=12, peek=0, window=10_000):
    X, y = table.iloc[:, :-1].to_numpy(), table["next_return"].to_numpy()
    forecasts = []
    for row in range(first, len(table), every):
        known = slice(max(row - window, 0), row + peek)
        forecasts.extend(model.fit(X[known], y[known]).predict(X[row : row + every]))
    return np.array(forecasts)


def net_of(positions, actual, cost):
    return positions * actual - cost * np.abs(np.diff(positions, prepend=0))


def traded(forecasts, table, cost):
    actual = table["next_return"].to_numpy()[-len(forecasts) :]
    return forecasts, sharpe_of(net_of(1.0 * (forecasts > 0), actual, cost)), sharpe_of(actual)


def walked_parts(model, table, first):
    forecasts = walked(model, table, first)
    return forecasts, 1.0 * (forecasts > 0), table["next_return"].to_numpy()[first:]


@right
def time_the_bond(model, table, first, cost):
    X, y = table[table.columns.difference(["next_return"])], table["next_return"]
    forecasts = pd.Series(np.nan, table.index[first:])
    for day in table.index[first::12]:
        model.fit(X[X.index < day], y[y.index < day])
        forecasts.loc[day:] = model.predict(X.loc[day:])
    held = (forecasts > 0).astype(int)
    net = held * y.iloc[first:] - cost * held.diff().fillna(held).abs()
    return forecasts, sharpe_of(net), sharpe_of(y.iloc[first:])


@right
def time_the_bond(model, table, first, cost):
    X, y = table.iloc[:, :-1], table.iloc[:, -1]
    forecasts, net, was_held = [], [], False
    for row in range(first, len(table)):
        if (row - first) % 12 == 0:
            fitted = clone(model).fit(X.head(row), y.head(row))
        forecasts.append(fitted.predict(X.iloc[[row]])[0])
        is_held = forecasts[-1] > 0
        net.append((y.iloc[row] if is_held else 0) - (cost if is_held != was_held else 0))
        was_held = is_held
    return [forecasts, sharpe_of(net), sharpe_of(y.iloc[first:])]


@right
def time_the_bond(model, table, first, cost):
    X, y = table.iloc[:, :-1].to_numpy(), table["next_return"].to_numpy()
    refits = range(first, len(y), 12)
    every_row = np.array([clone(model).fit(X[:row], y[:row]).predict(X) for row in refits])
    rows = np.arange(first, len(y))
    return traded(every_row[(rows - first) // 12, rows], table, cost)


@right
def time_the_bond(model, table, first, cost):
    X, y, rows = table.iloc[:, :-1], table["next_return"], np.arange(len(table))
    splits = [(rows[:row], rows[row : row + 12]) for row in rows[first::12]]
    fitted = cross_validate(model, X, y, cv=splits, return_estimator=True)["estimator"]
    years = [one.predict(X.iloc[test]) for one, (_, test) in zip(fitted, splits)]
    return traded(np.concatenate(years), table, cost)


@wrong("A row is forecast by a model that was fitted on that same row.")
def time_the_bond(model, table, first, cost):
    return traded(walked(model, table, first, peek=1), table, cost)


@wrong("A forecast comes from a model that was fitted on later rows")
def time_the_bond(model, table, first, cost):
    X, y = table.iloc[:, :-1], table["next_return"]
    return traded(cross_val_predict(model, X, y, cv=KFold(5))[first:], table, cost)


@wrong("Every forecast comes from the same training rows.")
def time_the_bond(model, table, first, cost):
    return traded(walked(model, table, first, every=len(table)), table, cost)


@wrong("The model forecasts from training rows that `fit` was never given.")
def time_the_bond(model, table, first, cost):
    # One fit, after which the planted model is told that it is fresh.
    X, y = table.iloc[:, :-1].to_numpy(), table["next_return"].to_numpy()
    model.fit(X[:first], y[:first])
    forecasts = []
    for row in range(first, len(table), 12):
        model.trained_on_ = np.arange(row)
        forecasts.extend(model.predict(X[row : row + 12]))
    return traded(np.array(forecasts), table, cost)


@wrong("The newest known target is left out of the training rows.")
def time_the_bond(model, table, first, cost):
    return traded(walked(model, table, first, peek=-1), table, cost)


@wrong("Some older rows are left out of the training rows.")
def time_the_bond(model, table, first, cost):
    return traded(walked(model, table, first, window=first), table, cost)


@wrong("The model is not refitted on the fund's dates")
def time_the_bond(model, table, first, cost):
    return traded(walked(model, table, first, every=6), table, cost)


@wrong("The model is given values that are not in `table`.")
def time_the_bond(model, table, first, cost):
    scaled = ((table - table.mean()) / table.std()).assign(next_return=table["next_return"])
    return traded(walked(model, scaled, first), table, cost)


#: Stands in for the notebook's variable of the same name.
months = table_with_a_signal(np.random.default_rng(0), 100, 130).assign(next_return=0.01)


@wrong("Use that argument, and not `months`")
def time_the_bond(model, table, first, cost):
    return traded(walked(model, months, first), table, cost)


@wrong("Some predictors are left out.")
def time_the_bond(model, table, first, cost):
    best = table.corr()["next_return"].drop("next_return").abs().nlargest(3).index
    return traded(walked(model, table[[*best, "next_return"]], first), table, cost)


@wrong("`next_return` is among the predictors, so the model can read its answer.")
def time_the_bond(model, table, first, cost):
    leaky = table.copy()
    leaky.insert(0, "answer", table["next_return"])
    return traded(walked(model, leaky, first), table, cost)


@wrong("The model is not fitted on each row's own `next_return`.")
def time_the_bond(model, table, first, cost):
    shifted = table.assign(next_return=table["next_return"].shift(-1, fill_value=0))
    return traded(walked(model, shifted, first), table, cost)


@wrong("The model that was passed in is never asked for a forecast.")
def time_the_bond(model, table, first, cost):
    return np.full(len(table) - first, 0.001), 0.56, 0.33


@wrong("`forecasts` must come first, as one flat array.")
def time_the_bond(model, table, first, cost):
    forecasts, timing, holding = traded(walked(model, table, first), table, cost)
    return [forecasts[row : row + 12] for row in range(0, len(forecasts), 12)], timing, holding


@wrong("Both ratios are still 0. Work them out from your forecasts.")
def time_the_bond(model, table, first, cost):
    return walked(model, table, first), 0, 0


@wrong("`timing` is before costs. Charge `cost` for each trade.")
def time_the_bond(model, table, first, cost):
    return traded(walked(model, table, first), table, 0 * cost)


@wrong("The cost is fixed at five basis points. Use the argument `cost`.")
def time_the_bond(model, table, first, cost):
    return traded(walked(model, table, first), table, 0.0005)


@wrong("The two ratios are swapped. Return `timing` before `holding`.")
def time_the_bond(model, table, first, cost):
    forecasts, timing, holding = traded(walked(model, table, first), table, cost)
    return forecasts, holding, timing


@wrong("The ratios are monthly. Annualise them.")
def time_the_bond(model, table, first, cost):
    forecasts, timing, holding = traded(walked(model, table, first), table, cost)
    return forecasts, timing / 12**0.5, holding / 12**0.5


@wrong("The ratios are annualised with 12, and not with its root.")
def time_the_bond(model, table, first, cost):
    forecasts, timing, holding = traded(walked(model, table, first), table, cost)
    return forecasts, timing * 12**0.5, holding * 12**0.5


@wrong("The ratios are rounded. Return them with all their digits.")
def time_the_bond(model, table, first, cost):
    forecasts, timing, holding = traded(walked(model, table, first), table, cost)
    return forecasts, round(timing, 2), round(holding, 2)


@wrong("`holding` is rounded. Return it with all its digits.")
def time_the_bond(model, table, first, cost):
    forecasts, timing, holding = traded(walked(model, table, first), table, cost)
    return forecasts, timing, round(holding, 2)


@wrong("The standard deviations divide by n. Divide by n − 1, as `annual_sharpe` does.")
def time_the_bond(model, table, first, cost):
    forecasts, held, actual = walked_parts(model, table, first)
    return forecasts, sharpe_of(net_of(held, actual, cost), 0), sharpe_of(actual, 0)


@wrong("`holding` covers the whole table. Use the same rows as for the forecasts.")
def time_the_bond(model, table, first, cost):
    forecasts, held, actual = walked_parts(model, table, first)
    return forecasts, sharpe_of(net_of(held, actual, cost)), sharpe_of(table["next_return"])


@wrong("`holding` pays for its first purchase. Give it without costs.")
def time_the_bond(model, table, first, cost):
    forecasts, held, actual = walked_parts(model, table, first)
    return (
        forecasts,
        sharpe_of(net_of(held, actual, cost)),
        sharpe_of(net_of(np.ones(len(actual)), actual, cost)),
    )


@wrong("The first purchase is free. The fund starts in cash, so it pays for that too.")
def time_the_bond(model, table, first, cost):
    forecasts, held, actual = walked_parts(model, table, first)
    net = held * actual - cost * np.abs(np.diff(held, prepend=held[0]))
    return forecasts, sharpe_of(net), sharpe_of(actual)


@wrong("The cost is charged in every month in bonds. Charge it when the position changes.")
def time_the_bond(model, table, first, cost):
    forecasts, held, actual = walked_parts(model, table, first)
    return forecasts, sharpe_of(held * (actual - cost)), sharpe_of(actual)


@wrong("The forecasts themselves are used as positions. Our rule's position is 1 or 0.")
def time_the_bond(model, table, first, cost):
    forecasts, _, actual = walked_parts(model, table, first)
    return forecasts, sharpe_of(net_of(forecasts, actual, cost)), sharpe_of(actual)


@wrong(
    "The forecasts themselves are used as positions, which must be 1 or 0. Also, `holding` covers the whole table: use the same rows as for the forecasts."
)
def time_the_bond(model, table, first, cost):
    forecasts, _, actual = walked_parts(model, table, first)
    return forecasts, sharpe_of(net_of(forecasts, actual, cost)), sharpe_of(table["next_return"])


@wrong(
    "The positions follow the actual returns, which the fund cannot know yet. Use the forecasts."
)
def time_the_bond(model, table, first, cost):
    forecasts, _, actual = walked_parts(model, table, first)
    return forecasts, sharpe_of(net_of(1.0 * (actual > 0), actual, cost)), sharpe_of(actual)


@wrong("The months in cash are left out of `timing`. They count too.")
def time_the_bond(model, table, first, cost):
    forecasts, held, actual = walked_parts(model, table, first)
    return forecasts, sharpe_of(net_of(held, actual, cost)[held == 1]), sharpe_of(actual)


@wrong("The fund earns its forecasts. It should earn the actual `next_return`.")
def time_the_bond(model, table, first, cost):
    forecasts, held, actual = walked_parts(model, table, first)
    return forecasts, sharpe_of(net_of(held, forecasts, cost)), sharpe_of(actual)


@wrong("The fund sells short when a forecast is negative. Our rule holds cash then.")
def time_the_bond(model, table, first, cost):
    forecasts, held, actual = walked_parts(model, table, first)
    return forecasts, sharpe_of(net_of(2 * held - 1, actual, cost)), sharpe_of(actual)


@wrong(
    "The fund sells short when a forecast is negative, where our rule holds cash. Also, `holding` covers the whole table: use the same rows as for the forecasts."
)
def time_the_bond(model, table, first, cost):
    forecasts, held, actual = walked_parts(model, table, first)
    return forecasts, sharpe_of(net_of(2 * held - 1, actual, cost)), sharpe_of(table["next_return"])


@wrong("The positions are a month late. `next_return` is already the following month's return.")
def time_the_bond(model, table, first, cost):
    forecasts, held, actual = walked_parts(model, table, first)
    return forecasts, sharpe_of(net_of(np.r_[0, held[:-1]], actual, cost)), sharpe_of(actual)


@wrong(
    "The positions are a month late, since `next_return` needs no shift. Also, `holding` covers the whole table: use the same rows as for the forecasts."
)
def time_the_bond(model, table, first, cost):
    forecasts, held, actual = walked_parts(model, table, first)
    net = net_of(np.r_[0, held[:-1]], actual, cost)
    return forecasts, sharpe_of(net), sharpe_of(table["next_return"])


# Exercise 7


@examples
def mean_variance_positions(rng):
    variances, gamma = rng.integers(4, 9, 3) / 1e4, int(rng.integers(3, 7))
    small = rng.integers(2, 15, 3) / 1e4
    yield "no limit is reached", small, variances, gamma
    yield "a forecast is negative", small * [1, -1, 1], variances, gamma
    yield "a forecast is large", small + [0.02, 0, 0], variances, gamma


@right
def mean_variance_positions(forecasts, variances, gamma):
    return [min(max(f / v / gamma, 0), 1.5) for f, v in zip(forecasts, variances)]


@right
def mean_variance_positions(forecasts, variances, gamma):
    return np.where(forecasts > 0, np.minimum(forecasts / (gamma * variances), 1.5), 0)


@wrong("The positions are not limited to the range from 0 to 1.5.")
def mean_variance_positions(forecasts, variances, gamma):
    return forecasts / gamma / variances


@wrong("The forecast is divided by the standard deviation. Divide by the variance.")
def mean_variance_positions(forecasts, variances, gamma):
    return np.clip(forecasts / gamma / variances**0.5, 0, 1.5)


@wrong("The variances are squared again. They are already squares.")
def mean_variance_positions(forecasts, variances, gamma):
    return np.clip(forecasts / gamma / variances**2, 0, 1.5)
