"""Lesson 0: examples, planted cases and model-written answers."""

from itertools import pairwise

import numpy as np
import pandas as pd

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "yearly_risk: np.sqrt(252) → np.sqrt(253)": "One day changes the result no more than the choice of ddof does.",
    "yearly_risk: np.sqrt(252) → np.sqrt(251)": "One day changes the result no more than the choice of ddof does.",
}


# Exercise 1


def prices_with(rng, up, unchanged, down):
    directions = rng.permutation(np.repeat([1, 0, -1], [up, unchanged, down]))
    steps = directions * rng.integers(1, 9, len(directions))
    return np.cumsum([rng.integers(60, 90), *steps]) / 4


@examples
def move_shares(rng):
    yield "the price moves every day", prices_with(rng, rng.integers(2, 5), 0, 1)
    yield "the price is sometimes unchanged", prices_with(rng, 2, 1, rng.integers(3, 6))
    yield "the price never falls", prices_with(rng, 1, rng.integers(2, 5), 0)
    yield "the moves are tiny", 1 + prices_with(rng, 3, 2, 1) / 2500


@right
def move_shares(prices):
    directions = [np.sign(today - before) for before, today in pairwise(prices)]
    return [directions.count(direction) / len(directions) for direction in (1, 0, -1)]


@right
def move_shares(prices):
    returns = pd.Series(prices).pct_change().dropna()
    return np.array([returns.gt(0).mean(), returns.eq(0).mean(), returns.lt(0).mean()])


def direction_counts(changes):
    return np.array([np.sum(changes > 0), np.sum(changes == 0), np.sum(changes < 0)])


@wrong("The counts are divided by the number of prices. There is one move fewer than that.")
def move_shares(prices):
    return direction_counts(np.diff(prices)) / len(prices)


@wrong("Those are counts. A share is a count divided by the number of moves.")
def move_shares(prices):
    return direction_counts(np.diff(prices))


@wrong("Up and down are swapped. A move is today's price minus yesterday's, and up comes first.")
def move_shares(prices):
    return direction_counts(-np.diff(prices)) / (len(prices) - 1)


@wrong(
    "Those are counts, and up and down are swapped. A move is today's price minus yesterday's, and a share is a count divided by the number of moves."
)
def move_shares(prices):
    return direction_counts(-np.diff(prices))


@wrong(
    "Up and down are swapped, and the counts are divided by the number of prices. A move is today's price minus yesterday's, and there is one move fewer than there are prices."
)
def move_shares(prices):
    return direction_counts(-np.diff(prices)) / len(prices)


@wrong("An unchanged price is also counted as up. The three shares must add up to 1.")
def move_shares(prices):
    changes = np.diff(prices)
    return np.mean(changes >= 0), np.mean(changes == 0), np.mean(changes < 0)


@wrong("An unchanged price is also counted as down. Not every day that is not up is down.")
def move_shares(prices):
    changes = np.diff(prices)
    return np.mean(changes > 0), np.mean(changes == 0), np.mean(changes <= 0)


@wrong("Every day counts as up, as if prices were compared with zero. Compare their changes.")
def move_shares(prices):
    return direction_counts(prices) / len(prices)


@wrong("The first day is compared with the last, since position -1 is the end. It has no move.")
def move_shares(prices):
    return direction_counts(prices - np.roll(prices, 1)) / len(prices)


@wrong(
    "One move too many is counted: the first day is compared with the last, since position -1 is the end. Start from position 1."
)
def move_shares(prices):
    return direction_counts(prices - np.roll(prices, 1)) / (len(prices) - 1)


@wrong("Each price is compared with the first one. Compare it with the day before.")
def move_shares(prices):
    return direction_counts(prices[1:] - prices[0]) / (len(prices) - 1)


@wrong("Those are the mean sizes of the moves. A share is the mean of the mask itself.")
def move_shares(prices):
    changes = np.diff(prices)
    return [pd.Series(changes[m]).mean() for m in (changes > 0, changes == 0, changes < 0)]


@wrong("Those are percentages. Give shares, which add up to 1.")
def move_shares(prices):
    return 100 * direction_counts(np.diff(prices)) / (len(prices) - 1)


@wrong("The order is up, down, unchanged. The unchanged share belongs in the middle.")
def move_shares(prices):
    return direction_counts(np.diff(prices))[[0, 2, 1]] / (len(prices) - 1)


@wrong(
    "The rises are also counted as down. After two separate `if`s, `else` belongs to the second."
)
def move_shares(prices):
    changes = np.diff(prices)
    return np.mean(changes > 0), np.mean(changes == 0), np.mean(changes != 0)


# Exercise 2


@examples
def cash_in_euros(rng):
    for clause, days, currencies in [
        ("there are as many days as currencies", 2, 2),
        ("there are more days than currencies", 3, 2),
        ("there is one day", 1, 3),
        ("there is one currency", 3, 1),
    ]:
        quotes = rng.choice(np.arange(11, 60), (days, currencies), replace=False) / 10
        yield clause, quotes, 10 * rng.choice(np.arange(1, 30), currencies, replace=False)


@right
def cash_in_euros(quotes, holdings):
    return (1 / quotes) @ holdings


@right
def cash_in_euros(quotes, holdings):
    return [sum(units / rate for units, rate in zip(holdings, day)) for day in quotes]


@wrong("The holdings are multiplied by the rates. A rate is in units per euro, not euros per unit.")
def cash_in_euros(quotes, holdings):
    return quotes @ holdings


@wrong(
    "The holdings are multiplied by the rates, and added up for each currency. Divide by the rates, and add up each day's row."
)
def cash_in_euros(quotes, holdings):
    return (quotes * holdings).sum(axis=0)


@wrong("The division is upside down. Holding more units must give more euros.")
def cash_in_euros(quotes, holdings):
    return (quotes / holdings).sum(axis=1)


@wrong("That is one total for each currency. The axis that you name is the one that disappears.")
def cash_in_euros(quotes, holdings):
    return (holdings / quotes).sum(axis=0)


@wrong("All the days are added together. Give the sum an `axis`, to get one total for each day.")
def cash_in_euros(quotes, holdings):
    return (holdings / quotes).sum()


@wrong("Those are the values of the separate currencies. Add them up for each day.")
def cash_in_euros(quotes, holdings):
    return holdings / quotes


@wrong("Different currencies are added before they are converted. Convert each to euros first.")
def cash_in_euros(quotes, holdings):
    return holdings.sum() / quotes.sum(axis=1)


@wrong("That is the average over the currencies. The company owns their sum.")
def cash_in_euros(quotes, holdings):
    return (holdings / quotes).mean(axis=1)


@wrong("The rates are added up before the division. Divide first, in brackets, and then add.")
def cash_in_euros(quotes, holdings):
    return holdings / quotes.sum(axis=1)


# Exercise 3


@examples(keeps_arguments=True)
def rebased_rates(rng):
    days = pd.bdate_range("2021-03-01", periods=3)
    table = pd.DataFrame(rng.uniform(1, 9, (3, 3)).round(2), days, ["NZD", "DKK", "PLN"])
    yield "there is one currency", table[["PLN"]].copy()
    yield "there are several currencies", table
    yield "the rows are numbered", table[["PLN", "DKK"]].set_axis([7, 8, 9])


@right
def rebased_rates(table):
    rebased = table.copy()
    for currency in table.columns:
        rebased[currency] = 100 * table[currency] / table[currency].iloc[0]
    return rebased


@right
def rebased_rates(table):
    return table.apply(lambda column: column / column.iloc[0] * 100)


@wrong("changes its argument")
def rebased_rates(table):
    rebased = table
    for currency in table.columns:
        rebased[currency] = 100 * table[currency] / table[currency].iloc[0]
    return rebased


@wrong("Your function hands back nothing. `print` only shows a value: the caller needs `return`.")
def rebased_rates(table):
    print(100 * table / table.iloc[0])


@wrong("Only the first column is rebased. A `return` inside the loop ends it in the first round.")
def rebased_rates(table):
    first = table.columns[0]
    return table.assign(**{first: 100 * table[first] / table[first].iloc[0]})


@wrong("The table comes back as it went in. Return the one that holds the rebased values.")
def rebased_rates(table):
    return table.copy()


@wrong("Each column starts at 1. It should start at 100.")
def rebased_rates(table):
    return table / table.iloc[0]


@wrong("Each column starts at 0. Scale the rates, and do not subtract anything.")
def rebased_rates(table):
    return 100 * (table / table.iloc[0] - 1)


@wrong(
    "Only the last column is rebased. Copy the table once, and write every column into that copy."
)
def rebased_rates(table):
    last = table.columns[-1]
    return table.assign(**{last: 100 * table[last] / table[last].iloc[0]})


@wrong(
    "Only the first row has values. Two tables are matched by their row labels, so divide by a row and not by a table."
)
def rebased_rates(table):
    return 100 * table / table.head(1)


# Exercise 4


@examples
def draw_big_days(rng):
    small, big = rng.uniform(0.1, 0.6, 4).round(2), rng.uniform(2.1, 4, 3).round(2)
    yield "big moves go both ways", np.r_[0.3, rng.permutation([*-small, *big * [1, -1, 1]])], 0.8
    yield "a move equals the limit", np.r_[-1.2, rng.permutation([2, -2, big[0], -big[1]])], 2


def draw_moves(ax, moves, days, heights, start=0):
    ax.plot(np.arange(len(moves)) + start, moves, label="returns")
    ax.plot(days + start, heights, "o", label="big days")
    ax.set(xlabel="Day", ylabel="Per cent")
    ax.legend()


@right
def draw_big_days(ax, moves, limit):
    days = np.flatnonzero((moves > limit) | (moves < -limit))
    draw_moves(ax, moves, days, moves[days])


@right
def draw_big_days(ax, moves, limit):
    series = pd.Series(moves)
    series.plot(ax=ax, label="all days")
    series[series.abs() > limit].plot(ax=ax, style="x", label="outliers", xlabel="t", ylabel="r")
    ax.axhline(limit)
    ax.legend()


@right
def draw_big_days(ax, moves, limit):
    ax.plot(moves, label="returns")
    ax.scatter(range(len(moves)), moves, s=np.where(abs(moves) > limit, 30, 0), label="big days")
    ax.set(xlabel="Day", ylabel="Per cent")
    ax.legend()


@wrong("The line shows the sizes of the returns. Choose the days by size, but keep the signs.")
def draw_big_days(ax, moves, limit):
    days = np.flatnonzero(np.abs(moves) > limit)
    draw_moves(ax, np.abs(moves), days, np.abs(moves[days]))


@wrong("Only the big rises have dots. A big fall counts too.")
def draw_big_days(ax, moves, limit):
    days = np.flatnonzero(moves > limit)
    draw_moves(ax, moves, days, moves[days])


@wrong("The dots of the falls are above zero. Choose the days by size, but draw the return itself.")
def draw_big_days(ax, moves, limit):
    days = np.flatnonzero(np.abs(moves) > limit)
    draw_moves(ax, moves, days, np.abs(moves[days]))


@wrong("The dots are numbered 0, 1, 2 among themselves. Each belongs at its own day.")
def draw_big_days(ax, moves, limit):
    big = moves[np.abs(moves) > limit]
    draw_moves(ax, moves, np.arange(len(big)), big)


@wrong(
    "Only the big rises have dots, and they are numbered 0, 1, 2 among themselves. Mark the big falls too, and put each dot at its own day."
)
def draw_big_days(ax, moves, limit):
    big = moves[moves > limit]
    draw_moves(ax, moves, np.arange(len(big)), big)


@wrong("A move that equals the limit has a dot. Only greater moves should have one.")
def draw_big_days(ax, moves, limit):
    days = np.flatnonzero(np.abs(moves) >= limit)
    draw_moves(ax, moves, days, moves[days])


@wrong("The days are numbered from 1. Number them from 0.")
def draw_big_days(ax, moves, limit):
    days = np.flatnonzero(np.abs(moves) > limit)
    draw_moves(ax, moves, days, moves[days], start=1)


@wrong("The dots are on the small moves. Mark those whose size is greater than the limit.")
def draw_big_days(ax, moves, limit):
    days = np.flatnonzero(np.abs(moves) <= limit)
    draw_moves(ax, moves, days, moves[days])


@wrong("The calm days have dots too, at height 0. Leave those days out.")
def draw_big_days(ax, moves, limit):
    draw_moves(ax, moves, np.arange(len(moves)), moves * (np.abs(moves) > limit))


@wrong("Every day has a dot. Use a mask to choose the big days.")
def draw_big_days(ax, moves, limit):
    draw_moves(ax, moves, np.arange(len(moves)), moves)


@wrong("Only the big falls have dots. A big rise counts too.")
def draw_big_days(ax, moves, limit):
    days = np.flatnonzero(moves < -limit)
    draw_moves(ax, moves, days, moves[days])


# Exercise 5


def planted_quotes(rng, last_day="12-31"):
    """Four years of rates for three currencies, and the volatilities that are planted in them."""
    first = int(rng.integers(2001, 2018))
    days = pd.date_range(f"{first}-01-01", f"{first + 3}-{last_day}")
    days = days[days.dayofweek < 5]
    order = [*rng.permutation(3), rng.integers(3)]
    planted = np.array([np.roll([14, 8, 4], n) for n in order]) * rng.uniform(0.85, 1.15, (4, 3))
    truth = pd.DataFrame(planted, range(first, first + 4), ["NZD", "DKK", "PLN"])
    # Shuffling a fixed pattern, whose spread is 1, leaves no luck in a year's volatility.
    pattern = np.resize([0.2, -1.4, 1.4, -0.2], (len(days), 1)).repeat(3, axis=1)
    steps = np.vstack([rng.permuted(pattern[days.year == year], axis=0) for year in truth.index])
    steps *= truth.loc[days.year].to_numpy() / 1587.5
    return pd.DataFrame([1.6, 7.4, 40] * np.exp(steps.cumsum(axis=0)), days, truth.columns), truth


def two_parts(result):
    check.that(
        isinstance(result, tuple | list) and len(result) == 2,
        "Return two things: `return table, riskiest`. For now, `riskiest` may be `{}`.",
    )
    return result


def volatilities(result, truth):
    table, _ = two_parts(result)
    check.that(
        hasattr(table, "columns"),
        "The first part must be a DataFrame, with a row for each year and a column for each currency.",
    )
    has_columns = f"Its columns begin {[str(label) for label in table.columns[:4]]}."
    check.that(
        "USD" not in table.columns,
        "The table has the currencies of the notebook's `rates`. Use the argument `quotes`, which has others.",
        has_columns,
    )
    check.that(
        set(table.index) != set(truth.columns),
        "The table has a row for each currency. The years belong in the rows: `.T` swaps rows and columns.",
    )
    check.that(
        not set(table.columns) > set(truth.columns),
        "The table has a column that is not a currency. The years belong in its index.",
        has_columns,
    )
    check.that(
        set(table.columns) == set(truth.columns),
        "The table needs one column for each currency in `quotes`, under the same name.",
        has_columns,
    )
    check.that(
        not set(table.index) < set(truth.index),
        "A year is missing from the table. The first and the last year count too.",
        f"It has {table.index.tolist()}, and the rates cover {truth.index.tolist()}.",
    )
    check.that(
        len(table) == len(truth) and set(table.index) == set(truth.index),
        "The table needs one row for each year in `quotes`, with the year's number as its label. A date index has `.year`.",
        f"Its index begins {[str(label) for label in table.index[:4]]}.",
    )
    values = table.loc[truth.index, truth.columns].astype(float)
    check.that(
        values.notna().all(axis=None),
        "The table contains NaN. The first day has no return, and slices of a table are matched by date: use `pct_change` or `shift`.",
    )
    return values


def is_proportional(table, other, tolerance):
    factors = (table / other).to_numpy()
    return np.ptp(factors) < tolerance * abs(factors.mean())


def worst_entry(table, truth):
    worst = (table / truth - 1).abs().stack().idxmax()
    return f"For {worst[1]} in {worst[0]} it gave {table.loc[worst]:.4g}, and the truth is about {truth.loc[worst]:.1f}."


def refuse_table(table, truth, quotes):
    """Say what is wrong with a table that is far from the truth."""
    found = worst_entry(table, truth)
    root = np.sqrt(252)

    def refuse(symptom, sentence):
        check.that(not np.allclose(table, symptom, rtol=0.08), sentence, found)

    refuse(truth / 100, "The volatilities are fractions. Give them in per cent.")
    refuse(truth * 100, "The volatilities are 100 times too large. Multiply by 100 only once.")
    refuse(truth / root, "Those are daily standard deviations. Annualise them.")
    refuse(
        truth / root / 100,
        "Those are daily standard deviations, as fractions. Annualise them, and give them in per cent.",
    )
    refuse(
        truth * root,
        "The standard deviation is multiplied by 252. It grows with the square root of time.",
    )
    refuse(
        truth * root / 100,
        "The standard deviation is multiplied by 252, and is not in per cent. It needs the root of 252, and a factor of 100.",
    )
    refuse(
        truth * 0.6, "Those match the spread of the returns' sizes. Keep the signs of the returns."
    )
    refuse(
        np.sqrt((truth**2).expanding().mean()),
        "The earlier years are mixed into each row. Use only that year's own returns.",
    )
    refuse(
        table.iloc[[0]], "Every year has the same volatilities. Use only that year's own returns."
    )
    refuse(
        truth * 1.2,
        "The volatilities are a fifth too high, as with 365 days a year. Count trading days.",
    )
    by_year = quotes.groupby(quotes.index.year)
    refuse(
        truth * by_year.mean(),
        "Those measure changes in units of currency. A return is a change relative to the previous rate.",
    )
    refuse(
        100 * root * by_year.std(),
        "That is the spread of the rates themselves. Turn them into returns first.",
    )
    check.that(
        not np.allclose(table / truth, [[1], [1], [1], [0.71]], rtol=0.05),
        "An incomplete year must be annualised like the others. Use the length of a full year, not the number of its rows.",
    )
    check.that(
        (table > 0).all(axis=None),
        "A volatility is zero or negative, but the rates move. Is it a standard deviation, or a mean or a sum?",
        found,
    )
    check.that(
        not is_proportional(table, truth**2, 0.2),
        "Those grow like variances. Volatility is a standard deviation.",
        found,
    )
    check.that(
        not is_proportional(table, truth, 0.1),
        "All the volatilities are wrong by about the same factor. Each should be a standard deviation, times the square root of 252, times 100.",
        found,
    )
    check.that(
        False,
        "A volatility is wrong. Each should come from the standard deviation of one currency's daily returns in one year.",
        found,
    )


@case("volatilities change from year to year, and the last year ends in June", step="the table")
def yearly_risk(yearly_risk, rng):
    quotes, truth = planted_quotes(rng, "06-30")
    table = volatilities(yearly_risk(quotes), truth)
    if not np.allclose(table, truth, rtol=0.05):
        refuse_table(table, truth, quotes)
    check.that(
        abs(np.mean(table.to_numpy() / truth.to_numpy()) - 1) < 0.006,
        "The volatilities are close, but slightly off. Use 252 days for every year, and do not round.",
        worst_entry(table, truth),
    )


@case("a rate jumps on the first trading day of a year", step="the table")
def yearly_risk(yearly_risk, rng):
    quotes, truth = planted_quotes(rng)
    year = truth.index[2]
    currency = truth.loc[year].idxmin()
    quotes.loc[str(year) :, currency] *= 1.07
    found = volatilities(yearly_risk(quotes), truth).loc[year, currency]
    with_jump = np.hypot(truth.loc[year, currency], 6.8)
    check.that(
        abs(found / with_jump - 1) < 0.12,
        "The move over New Year must count, in full, for the new year. Find the returns before you split the rows into years, and keep the outliers.",
        f"For {currency} in {year} it gave {found:.1f}, and the truth is about {with_jump:.1f}.",
    )


@case("the riskiest currency changes, and calm ones sometimes jump", step="the riskiest")
def yearly_risk(yearly_risk, rng):
    quotes, truth = planted_quotes(rng)
    # A small jump is its year's largest move, but only a large jump decides its year.
    years = rng.permutation(truth.index)
    for year, jump in zip(years, [7, 7, 22, 22]):
        currency = truth.loc[year].idxmin()
        quotes.loc[f"{year}-{rng.integers(3, 11)}" :, currency] *= np.exp(jump / 100)
        truth.loc[year, currency] = np.hypot(truth.loc[year, currency], jump)
    # A steady trend takes a calm rate far, but adds nothing to its volatility.
    trend_year = years[0]
    trend = np.cumsum(quotes.index.year == trend_year) * 0.002
    quotes[truth.loc[trend_year].idxmin()] *= np.exp(trend)
    _, riskiest = two_parts(yearly_risk(quotes))
    check.that(
        hasattr(riskiest, "keys") and len(riskiest) > 0,
        "The second part must be a Series or a dict, with an entry for each year.",
    )
    named = dict(riskiest)
    check.that(
        set(named) != set(truth.columns),
        "That has one entry for each currency. You want one for each year: use the other axis.",
    )
    check.that(set(named) == set(truth.index), "The labels of `riskiest` must be the year numbers.")
    names = [named[year] for year in truth.index]
    ranked = truth.columns.to_numpy()[np.argsort(truth.to_numpy())]
    found = f"It gave {', '.join(map(str, names))}, and the truth is {', '.join(ranked[:, -1])}."
    check.that(
        set(names) <= set(truth.columns),
        "Give the currency's name, not its volatility or its position.",
        found,
    )
    check.that(names != list(ranked[:, 0]), "Those are the calmest currencies.", found)
    check.that(
        len(set(names)) > 1,
        "Every year names the same currency. Compare that year's volatilities, and not the names or the whole table.",
        found,
    )
    check.that(
        names == list(ranked[:, -1]),
        "Those are not the currencies with the highest volatility in each year. Does each name come from that year's row of the table?",
        found,
    )


def spread_by_year(table):
    return table.groupby(table.index.year).std()


def with_riskiest(table):
    return table, table.idxmax(axis=1)


@right
def yearly_risk(quotes):
    returns, rows = np.log(quotes).diff().iloc[1:], {}
    for year in sorted(set(quotes.index.year)):
        rows[year] = np.std(returns.loc[str(year)], axis=0) * 100 * 252**0.5
    return pd.DataFrame(rows).T, {year: row.idxmax() for year, row in rows.items()}


@right
def yearly_risk(quotes):
    variance = (quotes / quotes.shift(1) - 1).resample("YE").var()
    return with_riskiest(100 * np.sqrt(252 * variance).set_axis(variance.index.year))


@wrong("spread of the rates themselves")
def yearly_risk(quotes):
    return with_riskiest(100 * np.sqrt(252) * spread_by_year(quotes))


@wrong("changes in units of currency")
def yearly_risk(quotes):
    return with_riskiest(100 * np.sqrt(252) * spread_by_year(quotes.diff()))


@wrong("square root of time")
def yearly_risk(quotes):
    return with_riskiest(100 * 252 * spread_by_year(quotes.pct_change()))


@wrong("are fractions")
def yearly_risk(quotes):
    return with_riskiest(np.sqrt(252) * spread_by_year(quotes.pct_change()))


@wrong("The move over New Year")
def yearly_risk(quotes):
    returns = quotes.groupby(quotes.index.year).pct_change()
    return with_riskiest(100 * np.sqrt(252) * spread_by_year(returns))


@wrong("An incomplete year")
def yearly_risk(quotes):
    by_year = quotes.pct_change().groupby(quotes.index.year)
    return with_riskiest(100 * by_year.std() * np.sqrt(by_year.count()))


@wrong("use the other axis")
def yearly_risk(quotes):
    table = 100 * np.sqrt(252) * spread_by_year(quotes.pct_change())
    return table, table.idxmax()


@wrong("not its volatility")
def yearly_risk(quotes):
    table = 100 * np.sqrt(252) * spread_by_year(quotes.pct_change())
    return table, table.max(axis=1)


@wrong("like variances")
def yearly_risk(quotes):
    return with_riskiest(100 * 252 * spread_by_year(quotes.pct_change()) ** 2)


@wrong("by about the same factor")
def yearly_risk(quotes):
    return with_riskiest(np.sqrt(100 * 252) * spread_by_year(quotes.pct_change()))


@wrong("Keep the signs")
def yearly_risk(quotes):
    return with_riskiest(100 * np.sqrt(252) * spread_by_year(quotes.pct_change().abs()))


@wrong("earlier years are mixed")
def yearly_risk(quotes):
    so_far = quotes.pct_change().expanding().std()
    return with_riskiest(100 * np.sqrt(252) * so_far.groupby(quotes.index.year).last())


@wrong("A year is missing")
def yearly_risk(quotes):
    return with_riskiest(100 * np.sqrt(252) * spread_by_year(quotes.pct_change()).iloc[:-1])


@wrong("names the same currency")
def yearly_risk(quotes):
    table = 100 * np.sqrt(252) * spread_by_year(quotes.pct_change())
    return table, {year: max(dict(row)) for year, row in table.iterrows()}


@wrong("the notebook's `rates`")
def yearly_risk(quotes):
    return with_riskiest(100 * np.sqrt(252) * spread_by_year(data.euro_rates().pct_change()))


@wrong("has a row for each currency")
def yearly_risk(quotes):
    return with_riskiest(100 * np.sqrt(252) * spread_by_year(quotes.pct_change()).T)


@wrong("a column that is not a currency")
def yearly_risk(quotes):
    table, riskiest = with_riskiest(100 * np.sqrt(252) * spread_by_year(quotes.pct_change()))
    return table.reset_index(), riskiest


@wrong("and is not in per cent")
def yearly_risk(quotes):
    return with_riskiest(252 * spread_by_year(quotes.pct_change()))


@wrong("zero or negative")
def yearly_risk(quotes):
    return with_riskiest(100 * np.sqrt(252) * quotes.pct_change().groupby(quotes.index.year).mean())


@wrong("with the highest volatility")
def yearly_risk(quotes):
    largest_moves = quotes.pct_change().abs().groupby(quotes.index.year).max()
    return 100 * np.sqrt(252) * spread_by_year(quotes.pct_change()), largest_moves.idxmax(axis=1)


@wrong("with the highest volatility")
def yearly_risk(quotes):
    mean_sizes = quotes.pct_change().abs().groupby(quotes.index.year).mean()
    return 100 * np.sqrt(252) * spread_by_year(quotes.pct_change()), mean_sizes.idxmax(axis=1)


@wrong("with the highest volatility")
def yearly_risk(quotes):
    by_year = quotes.groupby(quotes.index.year)
    ranges = by_year.max() / by_year.min()
    return 100 * np.sqrt(252) * spread_by_year(quotes.pct_change()), ranges.idxmax(axis=1)


# Exercise 6


@examples
def cross_rates(rng):
    yield "there are two currencies", rng.choice(np.arange(11, 90), 2, replace=False) / 10
    yield "there are three currencies", rng.choice(np.arange(11, 90), 3, replace=False) / 10


@right
def cross_rates(per_euro):
    return np.outer(1 / per_euro, per_euro)


@right
def cross_rates(per_euro):
    return [[bought / sold for bought in per_euro] for sold in per_euro]


@wrong("Rows and columns are swapped. Row `i` says what one unit of currency `i` buys.")
def cross_rates(per_euro):
    return per_euro[:, None] / per_euro


@wrong("Each rate is divided only by itself. Turn one of the two arrays into a column.")
def cross_rates(per_euro):
    return per_euro / per_euro


@wrong("The rates are multiplied. To change a currency into euros, divide by its rate.")
def cross_rates(per_euro):
    return np.outer(per_euro, per_euro)
