"""Lesson 14: examples, planted cases and model-written answers."""

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.metrics import r2_score
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "r2_against_history: test_returns - forecasts → forecasts - test_returns": "The difference is squared.",
    "r2_against_history: test_returns - historical_means → historical_means - test_returns": "The difference is squared.",
    "trend_rule_sharpe: excess.rolling(window).mean → excess.rolling(window).sum": "A sum has the sign of the mean.",
    "time_the_bond: np.array(forecasts) > 0 → np.array(forecasts) >= 0": "This regression's forecast is never exactly zero.",
    "time_the_bond: ddof=1 → ddof=0": "Either standard deviation is accepted.",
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


@wrong("Each position still earns the return of a month that helped to set it.")
def trend_rule_sharpe(excess, window):
    return sharpe_of((rising(excess, window) * excess).iloc[window:])


@wrong("The positions moved the wrong way: each now comes from the following month's trend.")
def trend_rule_sharpe(excess, window):
    return sharpe_of((rising(excess, window).shift(-1) * excess).iloc[window:])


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


@wrong("The months in cash are left out. They count too, with an excess return of 0.")
def trend_rule_sharpe(excess, window):
    return sharpe_of(excess[rising(excess.shift(), window) == 1])


# Exercise 6

PREDICTORS = [
    *("level", "slope", "curvature", "last_return", "industrial_production", "payrolls_nonfarm"),
    *("initial_claims", "retail_sales", "real_personal_income", "housing_starts"),
    *("new_orders_durable_goods", "business_loans", "money_m2", "cpi", "ppi_crude_materials"),
    "unemployment_rate",
]


def planted_months(rng):
    """A table in which every predictor carries one signal, and the number of the first test row."""
    first = int(rng.integers(121, 130))
    signal = rng.permutation(np.linspace(-1.7, 1.7, first))
    signal = np.r_[signal, rng.permutation(np.linspace(-1.7, 1.7, 26))]
    values = signal[:, None] + rng.normal(0, 0.3, (len(signal), len(PREDICTORS)))
    table = pd.DataFrame(values, month_ends(len(signal)), PREDICTORS)
    noise = 0.012 * rng.choice([-1, 1], len(signal))
    table["next_return"] = 0.02 * signal + noise - noise[:first].mean()
    return table, first


def backtest(time_the_bond, table, first, cost=0.001):
    result = time_the_bond(table.copy(), first, cost)
    check.that(
        isinstance(result, (tuple, list)) and len(result) == 3,
        "Return three things: `forecasts, timing, holding`. Until you have the ratios, use 0 for them.",
    )
    forecasts = np.asarray(result[0], float).ravel()
    check.that(
        len(forecasts) == len(table) - first,
        "There must be one forecast for each row from `first` to the end. The last stretch may be shorter than twelve rows.",
        f"It gave {len(forecasts)} forecasts for {len(table) - first} rows.",
    )
    check.that(np.isfinite(forecasts).all(), "Some forecasts are missing or infinite.")
    return forecasts, *result[1:]


def check_skill(forecasts, actual):
    link = np.corrcoef(forecasts, actual)[0, 1] if np.ptp(forecasts) else 0
    found = f"Their correlation with the returns is {link:.2f}."
    check.that(
        link < 0.98,
        "The forecasts know even the noise. Either `next_return` is among the predictors, or the model was fitted on the rows that it forecasts.",
        found,
    )
    check.that(
        link > 0.45,
        "The forecasts miss a strong signal. Forecast each row's `next_return` from that row's predictors, with no further shift. A very strong penalty can also hide the signal.",
        found,
    )
    check.that(
        np.abs(forecasts).max() < 0.3,
        "The forecasts are far larger than any return. Give forecasts of `next_return` as fractions, not positions or percentages.",
    )


@case("the predictors carry a strong signal", step="the forecasts")
def time_the_bond(time_the_bond, rng):
    table, first = planted_months(rng)
    check_skill(backtest(time_the_bond, table, first)[0], table["next_return"].iloc[first:])


@case("later rows are changed", step="the forecasts")
def time_the_bond(time_the_bond, rng):
    table, first = planted_months(rng)
    # With twin rows a year apart, even a nearest-neighbour model shows that it was refitted.
    table.iloc[first + 12, :-1] = table.iloc[first, :-1]
    before = backtest(time_the_bond, table, first)[0]

    def moved(changed):
        return np.abs(backtest(time_the_bond, changed, first)[0] - before) > 1e-9

    def check_unmoved(rows, sentence):
        if rows.any():
            check.that(
                not moved(table).any(),
                "The same table gives different forecasts each time. Fix `random_state`.",
            )
        check.that(not rows.any(), sentence)

    for known in (0, 12):
        changed = table.copy()
        changed.iloc[first + known :, -1] *= -1.5
        differs = moved(changed)
        check_unmoved(
            differs[: known + 1],
            "A forecast moves when the target of its own row or a later row changes. Fit and tune on earlier rows only, and do not choose the model by its test score.",
        )
        check.that(
            known > 0 or differs[:13].any(),
            "The forecasts ignore a year of new returns. Refit at least every twelve rows, and include the latest rows.",
        )
    changed = table.copy()
    changed.iloc[first + 5 :, :-1] = changed.iloc[first + 5 :, :-1] * rng.uniform(2, 9, 16) + 3
    check_unmoved(
        moved(changed)[:5],
        "A forecast moves when the predictors of later rows change. Fit every step, such as scaling or clipping, on the training rows only.",
    )


def reports(reported, monthly, factor=1.0):
    """Whether this is the Sharpe ratio of these returns, with either kind of standard deviation."""
    ratios = [factor * sharpe_of(monthly, ddof) for ddof in (0, 1)]
    return np.isclose(reported, ratios, rtol=0, atol=1e-6).any()


@case("the ratios are worked out again from your forecasts", step="the Sharpe ratios")
def time_the_bond(time_the_bond, rng):
    (table, first), cost = planted_months(rng), rng.uniform(0.002, 0.004)
    # The best month comes first, so that the fund starts with a purchase.
    order = np.r_[:first, first + np.roll(range(26), -table["level"].iloc[first:].argmax())]
    table = table.iloc[order].set_axis(table.index)
    forecasts, timing, holding = backtest(time_the_bond, table, first, cost)
    actual = table["next_return"].to_numpy()[first:]
    check_skill(forecasts, actual)
    held = forecasts > 0
    gross, trades = np.where(held, actual, 0), held != np.r_[False, held[:-1]]
    net = np.where(trades, gross - cost, gross)
    sides, late = np.sign(forecasts), np.r_[0, held[:-1]]
    found = f"It gave {timing:.3f} and {holding:.3f}. Your forecasts give {sharpe_of(net):.3f}, and buy-and-hold {sharpe_of(actual):.3f}."
    if reports(timing, net) and reports(holding, actual):
        return
    for mistaken, sentence in [
        (reports(holding, net), "The two ratios are swapped. Return `timing` before `holding`."),
        (reports(holding, actual, 12**-0.5), "The ratios are monthly. Annualise them."),
        (reports(holding, actual, 12**0.5), "The ratios are annualised with 12, not its root."),
        (
            reports(holding, table["next_return"]),
            "`holding` covers the whole table. Use the same rows as for the forecasts.",
        ),
        (
            reports(holding, table["last_return"].iloc[first:]),
            "The fund earns `last_return`, which is already past. A row's decision earns its `next_return`.",
        ),
        (
            reports(holding, np.r_[actual[0] - cost, actual[1:]]),
            "`holding` pays for its first purchase. Give it without costs.",
        ),
        (
            not reports(holding, actual),
            "`holding` is not the annual Sharpe ratio of `next_return` from row `first` on, without costs.",
        ),
        (reports(timing, gross), "`timing` is before costs. Charge `cost` for each trade."),
        (
            reports(timing, gross - 0.0005 * trades),
            "The cost is fixed at five basis points. Use the argument `cost`.",
        ),
        (
            reports(timing, np.r_[gross[0], net[1:]]),
            "The first purchase is free. The fund starts in cash, so it pays for that too.",
        ),
        (
            reports(timing, gross - cost * held),
            "The cost is charged in every month in bonds. Charge it when the position changes.",
        ),
        (
            reports(timing, forecasts * actual - cost * abs(np.diff(forecasts, prepend=0))),
            "The forecasts themselves are used as positions. Our rule's position is 1 or 0.",
        ),
        (
            reports(timing, net[held]),
            "The months in cash are left out of `timing`. They count too.",
        ),
        (
            reports(timing, np.where(held, forecasts, 0) - cost * trades),
            "The fund earns its forecasts. It earns the actual `next_return`.",
        ),
        (
            reports(timing, sides * actual - cost * abs(sides - np.r_[0, sides[:-1]])),
            "The fund sells short when a forecast is negative. Our rule holds cash then.",
        ),
        (
            reports(timing, late * actual - cost * (late != np.r_[0, late[:-1]])),
            "The positions are a month late. `next_return` is already the following month's return.",
        ),
    ]:
        check.that(not mistaken, sentence, found)
    check.that(
        False,
        "`holding` is right, but `timing` is not the Sharpe ratio that section 4's rule earns from your forecasts, after costs.",
        found,
    )


def walked(model, table, first, every=12, peek=0):
    X, y = table.drop(columns="next_return").to_numpy(), table["next_return"].to_numpy()
    return np.concatenate(
        [
            model.fit(X[: row + peek], y[: row + peek]).predict(X[row : row + every])
            for row in range(first, len(table), every)
        ]
    )


def traded(forecasts, table, cost):
    actual = table["next_return"].iloc[-len(forecasts) :]
    held = pd.Series(1.0 * (forecasts > 0), actual.index)
    net = held * actual - cost * held.diff().fillna(held).abs()
    return pd.Series(forecasts, actual.index), sharpe_of(net, 0), sharpe_of(actual, 0)


@right
def time_the_bond(table, first, cost):
    return traded(
        walked(make_pipeline(StandardScaler(), Ridge(1000)), table, first, 6), table, cost
    )


@right
def time_the_bond(table, first, cost):
    model = make_pipeline(StandardScaler(), KNeighborsRegressor(30))
    return traded(walked(model, table, first), table, cost)


@wrong("target of its own row or a later row")
def time_the_bond(table, first, cost):
    return traded(walked(Ridge(), table, first, peek=1), table, cost)


@wrong("target of its own row or a later row")
def time_the_bond(table, first, cost):
    X, y = table.drop(columns="next_return"), table["next_return"]
    return traded(
        cross_val_predict(Ridge(), X, y, cv=KFold(5, shuffle=True, random_state=0))[first:],
        table,
        cost,
    )


@wrong("do not choose the model by its test score")
def time_the_bond(table, first, cost):
    tries = [walked(Ridge(alpha), table, first) for alpha in (1, 100, 10_000)]
    best = max(tries, key=lambda tried: r2_score(table["next_return"].iloc[first:], tried))
    return traded(best, table, cost)


@wrong("predictors of later rows")
def time_the_bond(table, first, cost):
    scaled = ((table - table.mean()) / table.std()).assign(next_return=table["next_return"])
    return traded(walked(Ridge(100), scaled, first), table, cost)


@wrong("Refit at least every twelve rows")
def time_the_bond(table, first, cost):
    return traded(walked(Ridge(), table, first, every=len(table)), table, cost)


@wrong("know even the noise")
def time_the_bond(table, first, cost):
    leaky = table.assign(answer=table["next_return"])
    return traded(walked(LinearRegression(), leaky, first), table, cost)


@wrong("before costs")
def time_the_bond(table, first, cost):
    return traded(walked(Ridge(), table, first), table, 0 * cost)


@wrong("miss a strong signal")
def time_the_bond(table, first, cost):
    return np.full(len(table) - first, 0.001), 0.56, 0.33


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
