from functools import cache

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.linear_model import Ridge

from course.answers import case, examples, right, wrong
from helpers import check

# Exercise 1


def small_panel(rng, feature, signals):
    """Two months of six strategies. Each month has a level of returns of its own."""
    outcomes = rng.permutation(12) ** 2 / 50 + np.repeat(rng.integers(-4, 5, 2), 6)
    months = np.repeat(["2001-12", "2002-01"], 6)
    return pd.DataFrame({"month": months, feature: signals, "outcome": outcomes.round(2)})


@examples
def monthly_rank_ic(rng):
    rows = small_panel(rng, "last_year", rng.permutation(12) ** 2)
    yield "no values tie", rows, "last_year"
    rows = small_panel(rng, "volatility", rng.permuted([[1, 1, 1, 4, 9, 9]] * 2, axis=1).ravel())
    yield "some values of the feature tie", rows, "volatility"
    rows = small_panel(rng, "last_month", rng.permutation(12))
    yield "the latest month comes first", rows[::-1].reset_index(drop=True), "last_month"


def each_month(rows):
    return [table for _, table in rows.groupby("month")]


@right
def monthly_rank_ic(rows, feature):
    return [stats.spearmanr(table[feature], table["outcome"])[0] for table in each_month(rows)]


@right
def monthly_rank_ic(rows, feature):
    ranks = rows.groupby("month")[[feature, "outcome"]].rank()
    return ranks[feature].groupby(rows["month"]).corr(ranks["outcome"])


@wrong("That is the correlation of the values themselves. The rank IC correlates their ranks.")
def monthly_rank_ic(rows, feature):
    return [table[feature].corr(table["outcome"]) for table in each_month(rows)]


@wrong("Only the outcome is ranked. Rank the feature too.")
def monthly_rank_ic(rows, feature):
    return [table[feature].corr(table["outcome"].rank()) for table in each_month(rows)]


@wrong("Only the feature is ranked. Rank the outcome too.")
def monthly_rank_ic(rows, feature):
    return [table[feature].rank().corr(table["outcome"]) for table in each_month(rows)]


@wrong("That is one correlation over all the rows. Compute one for each month.")
def monthly_rank_ic(rows, feature):
    return rows[feature].corr(rows["outcome"], method="spearman")


@wrong("That is the mean of the months' ICs. Return one IC for each month.")
def monthly_rank_ic(rows, feature):
    return np.mean([stats.spearmanr(t[feature], t["outcome"])[0] for t in each_month(rows)])


@wrong("The ranks are taken over all months together. Rank within each month.")
def monthly_rank_ic(rows, feature):
    return rows[feature].rank().groupby(rows["month"]).corr(rows["outcome"].rank())


@wrong("The months are in the order of the rows. Put the earliest month first.")
def monthly_rank_ic(rows, feature):
    months = rows.groupby("month", sort=False)
    return [stats.spearmanr(table[feature], table["outcome"])[0] for _, table in months]


@wrong("Tied values get different ranks. They should share the average of their ranks.")
def monthly_rank_ic(rows, feature):
    return [t[feature].rank(method="first").corr(t["outcome"].rank()) for t in each_month(rows)]


# Exercise 2


def small_backtest(rng, gross, traded):
    return pd.DataFrame(
        {"gross": rng.normal(gross, 0.3, 4), "traded": rng.uniform(traded, traded + 0.9, 4)}
    ).round(2)


@examples
def break_even_cost(rng):
    yield "the fast rule earns more", small_backtest(rng, 2, 2.5), small_backtest(rng, 0.8, 0.2)
    yield "the fast rule earns less", small_backtest(rng, 0.3, 2), small_backtest(rng, 1.5, 0.5)
    yield "the slow rule is cash", small_backtest(rng, 1, 2), 0 * small_backtest(rng, 1, 1)


@right
def break_even_cost(fast, slow):
    extra = (fast - slow).sum()
    return extra["gross"] / extra["traded"]


@right
def break_even_cost(fast, slow):
    extra = fast.mean() - slow.mean()
    return np.roots([-extra["traded"], extra["gross"]])[0]


@wrong("That is the cost at which `fast` ties with cash. `slow` earns and trades too.")
def break_even_cost(fast, slow):
    return fast["gross"].mean() / fast["traded"].mean()


@wrong("Only `fast` pays for its trades here. `slow` pays the same cost on what it trades.")
def break_even_cost(fast, slow):
    return (fast["gross"] - slow["gross"]).mean() / fast["traded"].mean()


@wrong("That is the mean of each month's own break-even cost. Take the means before you divide.")
def break_even_cost(fast, slow):
    return ((fast["gross"] - slow["gross"]) / (fast["traded"] - slow["traded"])).mean()


@wrong("That is a cost for each month. Return the one cost at which the means are equal.")
def break_even_cost(fast, slow):
    return (fast["gross"] - slow["gross"]) / (fast["traded"] - slow["traded"])


@wrong("The ratio is upside down. A cost is a return for each unit traded.")
def break_even_cost(fast, slow):
    return (fast["traded"] - slow["traded"]).mean() / (fast["gross"] - slow["gross"]).mean()


@wrong(
    "Each rule's own break-even cost against cash is found, and the two are subtracted. Set the two mean net returns equal, and solve for the one cost."
)
def break_even_cost(fast, slow):
    with np.errstate(invalid="ignore"):
        own_costs = [rule["gross"].mean() / rule["traded"].mean() for rule in (fast, slow)]
    return own_costs[0] - own_costs[1]


@wrong("The sign is lost. The result is negative if `fast` is behind before costs.")
def break_even_cost(fast, slow):
    return abs((fast["gross"] - slow["gross"]).mean() / (fast["traded"] - slow["traded"]).mean())


# Exercise 3


def small_lives(rng):
    """Three papers, each followed from five years before it appeared to five years after."""
    appeared = np.repeat(rng.choice(np.arange(1990, 2005), 3, replace=False), 11)
    since = np.tile(np.arange(-5, 6), 3)
    outcomes = rng.normal(0.6 - since / 10, 0.5).round(2)
    return pd.DataFrame(
        {"year": appeared + since, "publication_year": appeared, "outcome": outcomes}
    )


@examples
def draw_event_study(rng):
    yield "the span is two years", small_lives(rng), 2
    yield "the span is four years, and the rows are shuffled", shuffled(rng, small_lives(rng)), 4


def shuffled(rng, rows):
    return rows.iloc[rng.permutation(len(rows))].reset_index(drop=True)


def by_event_year(rows):
    return rows["outcome"].groupby(rows["year"] - rows["publication_year"])


def draw_means(ax, means):
    ax.plot(means.index, means.to_numpy())
    ax.set(xlabel="Years since publication", ylabel="Mean return")


@right
def draw_event_study(ax, rows, span):
    since, years = rows["year"] - rows["publication_year"], range(-span, span + 1)
    ax.plot(years, [rows.loc[since == year, "outcome"].mean() for year in years])
    ax.axvline(0)
    ax.set(xlabel="Event year", ylabel="Return")


@right
def draw_event_study(ax, rows, span):
    by_event_year(rows).mean().loc[-span:span].plot(ax=ax, xlabel="Year", ylabel="Per cent")


@wrong("Time runs backwards. The years after publication should be positive.")
def draw_event_study(ax, rows, span):
    since = rows["publication_year"] - rows["year"]
    draw_means(ax, rows["outcome"].groupby(since).mean().loc[-span:span])


@wrong("Time runs backwards, and the line stops one year early. Later years should be positive.")
def draw_event_study(ax, rows, span):
    since = rows["publication_year"] - rows["year"]
    draw_means(ax, rows["outcome"].groupby(since).mean().loc[-span : span - 1])


@wrong("The line covers every year. Draw only those from `-span` to `span`.")
def draw_event_study(ax, rows, span):
    draw_means(ax, by_event_year(rows).mean())


@wrong("The line stops one year early. Include the year `span` itself.")
def draw_event_study(ax, rows, span):
    draw_means(ax, by_event_year(rows).mean().loc[-span : span - 1])


@wrong("Both ends are missing. Include the years `-span` and `span` themselves.")
def draw_event_study(ax, rows, span):
    draw_means(ax, by_event_year(rows).mean().loc[1 - span : span - 1])


@wrong("The line shows each year's sum. Draw the mean.")
def draw_event_study(ax, rows, span):
    draw_means(ax, by_event_year(rows).sum().loc[-span:span])


@wrong("The line shows each year's sum, and stops one year early. Draw the mean, up to `span`.")
def draw_event_study(ax, rows, span):
    draw_means(ax, by_event_year(rows).sum().loc[-span : span - 1])


@wrong("The line is 100 times too high. The outcomes are already in per cent.")
def draw_event_study(ax, rows, span):
    draw_means(ax, 100 * by_event_year(rows).mean().loc[-span:span])


@wrong("The line follows the calendar. Group the rows by the years since publication.")
def draw_event_study(ax, rows, span):
    near = rows[(rows["year"] - rows["publication_year"]).abs() <= span]
    draw_means(ax, near.groupby("year")["outcome"].mean())


# Exercise 4


def small_library(rng):
    """Four months of four strategies. The last paper appears too late for any of them."""
    year = int(rng.integers(1996, 2008))
    months = [f"{year}-11", f"{year}-12", f"{year + 1}-01", f"{year + 1}-02"]
    values = rng.uniform(0.3, 2.5, (4, 4)).round(1)
    returns = pd.DataFrame(values, pd.Index(months, name="month"), list("ABCD"))
    return returns, pd.Series({"D": year + 3, "B": year - 1, "C": year, "A": year - 4})


@examples
def published_book(rng):
    yield "some strategies are not yet published", *small_library(rng), 10, 0
    returns, appeared = small_library(rng)
    returns.iloc[0, :2] = rng.integers(6, 9), -rng.integers(10, 14)
    cap, fee = int(rng.integers(3, 6)), round(rng.uniform(0.5, 2), 1)
    yield "there is a large gain, a large loss and a fee", returns, appeared, cap, fee
    returns, appeared = small_library(rng)
    returns.iloc[1, 0], returns.iloc[2, 1] = 0, np.nan
    yield "one published strategy earns exactly 0, and one has a gap", returns, appeared, 10, 0


def years_since(returns, publication_year):
    year = returns.index.str[:4].astype(int).to_numpy()
    return year[:, None] - publication_year[returns.columns].to_numpy()


@right
def published_book(returns, publication_year, cap, fee):
    held = (years_since(returns, publication_year) > 0) & returns.notna()
    return (returns.clip(upper=cap) * held).sum(axis=1) / held.sum(axis=1) - fee / 12


@right
def published_book(returns, publication_year, cap, fee):
    book = []
    for month, row in returns.iterrows():
        names = publication_year.index[publication_year < int(month[:4])]
        book.append(np.minimum(row[names].dropna(), cap).mean() - fee / 12)
    return book


@wrong("Strategies that were not yet published still take a share of the fund, and earn 0 on it.")
def published_book(returns, publication_year, cap, fee):
    known = years_since(returns, publication_year) > 0
    return returns.clip(upper=cap).where(known, 0).mean(axis=1) - fee / 12


@wrong("The fund now holds every strategy, even before its paper appeared.")
def published_book(returns, publication_year, cap, fee):
    return returns.clip(upper=cap).mean(axis=1) - fee / 12


@wrong("A published strategy that earns exactly 0 is left out, although the fund holds it.")
def published_book(returns, publication_year, cap, fee):
    held = returns.clip(upper=cap) * (years_since(returns, publication_year) > 0)
    return held.replace(0, np.nan).mean(axis=1) - fee / 12


@wrong("A published strategy with no return in a month still takes a share of the fund.")
def published_book(returns, publication_year, cap, fee):
    known = years_since(returns, publication_year) > 0
    return (returns.clip(upper=cap) * known).sum(axis=1) / known.sum(axis=1) - fee / 12


@wrong("A strategy is held in the year of its paper. It should count from the next January.")
def published_book(returns, publication_year, cap, fee):
    known = years_since(returns, publication_year) >= 0
    return returns.clip(upper=cap).where(known).mean(axis=1) - fee / 12


@wrong(
    "Unpublished strategies still take a share of the fund. Also, a strategy now counts in the year of its paper, which is too early."
)
def published_book(returns, publication_year, cap, fee):
    known = years_since(returns, publication_year) >= 0
    return (returns.clip(upper=cap) * known).mean(axis=1) - fee / 12


@wrong("The gains are no longer limited. The fund wants its cap.")
def published_book(returns, publication_year, cap, fee):
    return returns.where(years_since(returns, publication_year) > 0).mean(axis=1) - fee / 12


@wrong("The losses are limited too. The cap applies to gains only.")
def published_book(returns, publication_year, cap, fee):
    known = years_since(returns, publication_year) > 0
    return returns.clip(-cap, cap).where(known).mean(axis=1) - fee / 12


@wrong("The fee is no longer paid. The fund wants a twelfth of it taken off each month.")
def published_book(returns, publication_year, cap, fee):
    return returns.clip(upper=cap).where(years_since(returns, publication_year) > 0).mean(axis=1)


# Exercise 5


def small_covariance(rng, assets):
    common = rng.normal(0, 2, (12, 1)) * np.arange(assets)
    return np.cov(common + rng.normal(0, 2, (12, assets)), rowvar=False).round(2)


@examples(keeps_arguments=True)
def minimum_variance_weights(rng):
    yield "there is no shrinkage", small_covariance(rng, 3), 0
    yield "there is some shrinkage", small_covariance(rng, 4), round(rng.uniform(0.1, 0.4), 2)
    yield "the shrinkage is complete", small_covariance(rng, 3), 1


def shrink(covariance, shrinkage):
    return np.where(np.eye(len(covariance)), covariance, (1 - shrinkage) * covariance)


def least_variance(matrix):
    inverse = np.linalg.inv(matrix)
    return inverse.sum(axis=1) / inverse.sum()


@right
def minimum_variance_weights(covariance, shrinkage):
    return least_variance(shrink(covariance, shrinkage))


@right
def minimum_variance_weights(covariance, shrinkage):
    shrunk = covariance * (1 - shrinkage)
    np.fill_diagonal(shrunk, covariance.diagonal())
    unscaled = np.linalg.pinv(shrunk) @ np.ones(len(shrunk))
    return list(unscaled / sum(unscaled))


@wrong("The weights do not add up to 1. Divide them by their sum.")
def minimum_variance_weights(covariance, shrinkage):
    return np.linalg.inv(shrink(covariance, shrinkage)).sum(axis=1)


@wrong(
    "The shrinkage has no effect on these weights. Is it left out, or does it scale the variances too? Only the entries off the diagonal should shrink."
)
def minimum_variance_weights(covariance, shrinkage):
    return least_variance(covariance)


@wrong("The covariances are multiplied by the shrinkage. Multiply them by 1 minus it.")
def minimum_variance_weights(covariance, shrinkage):
    return least_variance(shrink(covariance, 1 - shrinkage))


@wrong("The matrix is pulled towards the identity, which changes the variances. Keep them.")
def minimum_variance_weights(covariance, shrinkage):
    return least_variance((1 - shrinkage) * covariance + shrinkage * np.eye(len(covariance)))


@wrong("These weights use the variances alone. The shrunk covariances matter too.")
def minimum_variance_weights(covariance, shrinkage):
    return least_variance(shrink(covariance, 1))


@wrong("The absolute values add up to 1. The weights should do so with their signs.")
def minimum_variance_weights(covariance, shrinkage):
    weights = least_variance(shrink(covariance, shrinkage))
    return weights / np.abs(weights).sum()


# Exercise 6. `FEATURES`, `backtest` and `plain_ridge` are those of the set-up cell, which the
# students' checks cannot import.

FEATURES = ["last_month", "last_year", "five_years", "all_history", "volatility"]


def backtest(rows, scores, cost):
    """Each month, buy the fifth of `rows` with the highest scores, and sell the lowest fifth."""
    month, months = pd.factorize(rows["month"], sort=True)
    strategy, strategies = pd.factorize(rows["strategy"])
    grid = np.full((len(months), len(strategies)), np.nan)  # a row for each month
    grid[month, strategy] = scores
    ordered, count = np.sort(grid, axis=1), np.bincount(month)[:, None]
    bought = grid >= np.take_along_axis(ordered, count - count // 5, axis=1)
    sold = grid <= np.take_along_axis(ordered, count // 5 - 1, axis=1)
    weights = bought / bought.sum(axis=1, keepdims=True) - sold / sold.sum(axis=1, keepdims=True)
    gross = np.bincount(month, weights[month, strategy] * rows["outcome"].to_numpy())
    traded = np.abs(np.diff(weights, axis=0, prepend=0)).sum(axis=1)
    return pd.DataFrame({"gross": gross, "traded": traded, "net": gross - cost * traded}, months)


def plain_ridge(past, later):
    """The scores of a ridge regression of the outcome on all five features."""
    return Ridge(alpha=10).fit(past[FEATURES], past["outcome"]).predict(later[FEATURES])


class Market:
    """Months to learn from, and months to trade. It serves every submission, so do not change it."""

    def __init__(self, past, later, cost):
        self.past, self.later, self.cost = past, later, cost
        groups = later.groupby(FEATURES)
        self.shown, self.shown_row = groups.size().index.to_frame(index=False), groups.ngroup()


def checked_contest(method, market):
    """As the notebook's `run_contest`, but it says what is wrong with a result's form."""
    rows = market.shown
    result = method(market.past, rows, market.cost)
    check.that(
        isinstance(result, tuple | list) and len(result) == 2,
        "Return a pair: the scores, and then the forecast.",
    )
    scores, forecast = result
    check.that(
        np.size(scores) == len(rows),
        "The first part of the pair must hold one score for each row of `later`.",
        f"It has {np.size(scores)} values for {len(rows)} rows.",
    )
    scores = np.ravel(scores).astype(float)
    check.that(np.isfinite(scores).all(), "Some scores are missing or infinite.")
    check.that(
        np.ndim(forecast) == 0 and pd.notna(forecast),
        "The forecast must be one number: the mean net return per month.",
    )
    return backtest(market.later, scores[market.shown_row], market.cost), float(forecast)


def invented_panel(rng, signs, spread, useless=(), has_momentum=False):
    """Eight past years and three later ones, in which the features reflect a fixed quality.

    A sort on the quality itself earns `spread`, which may be a column with a row for each month.
    With momentum, `last_month` reflects the luck of the coming month instead.
    """
    shape = (132, 30)
    quality, luck = rng.permutation(np.linspace(-0.6, 0.6, 30)), rng.normal(0, 2.4, shape)
    reflected = dict.fromkeys(FEATURES, quality) | dict.fromkeys(useless, 2 * np.abs(quality))
    if has_momentum:
        reflected["last_month"] = luck / 4
    first_year = rng.integers(1990, 1997)
    months = [f"{first_year + month // 12}-{month % 12 + 1:02}" for month in range(132)]
    columns = {
        "month": np.repeat(np.array(months, dtype=object), 30),
        "strategy": [f"S{n}" for n in range(30)] * 132,
    }
    for feature, sign, noise in zip(FEATURES, signs, [0.2, 0.07, 0.07, 0.05, 0.06]):
        values = sign * reflected[feature] + rng.normal(0, noise, shape)
        columns[feature] = values.argsort(axis=1).argsort(axis=1).ravel() // 3 + 1
    columns["outcome"] = (spread * quality + luck).round(2).ravel()
    rows = pd.DataFrame(columns)
    return rows[: 96 * 30], rows[96 * 30 :]


def new_seed(rng):
    return rng.integers(2**32)


def new_cost(rng):
    """Most invented markets draw their cost alike, so that it does not tell them apart."""
    return round(rng.uniform(5, 6), 2)


@cache
def opposite_markets(seed):
    """Two markets, each with the mean gross return on offer. No one feature serves in both."""
    rng = np.random.default_rng(seed)
    signs, rich, poor = rng.choice([-1, 1], 5), rng.uniform(40, 100), rng.uniform(7, 8)
    idle = [["all_history"], ["last_year", "five_years", "volatility"]]
    rng.shuffle(idle)
    # Most of the first market's profit comes in every third month, so a median is not the mean.
    uneven = np.tile([0.2, 0.2, 2.6], 44)[:, None]
    first = invented_panel(rng, signs, rich * uneven, useless=["last_month", *idle[0]])
    second = invented_panel(rng, -signs, poor, useless=idle[1], has_momentum=True)
    return [(Market(*first, 4 * new_cost(rng)), rich), (Market(*second, new_cost(rng)), poor)]


def require_learning(method, rng):
    """Run the two opposite markets, and return the means and the forecast of each."""
    contests = []
    for market, spread in opposite_markets(new_seed(rng)):
        result, forecast = checked_contest(method, market)
        means = dict(zip(result.columns, result.to_numpy().mean(axis=0)))
        found = f"The sort earned {means['gross']:.2f} gross, where {spread:.2f} was on offer."
        check.that(
            means["traded"] > 0,
            "The scores tie, so the sort holds nothing. They must tell the rows apart.",
        )
        check.that(
            means["gross"] > -spread / 2,
            "In an invented market, the scores buy the losers and sell the winners. Is each feature's direction learnt from `past`, and does a higher score mean buy?",
            found,
        )
        check.that(
            means["gross"] > spread / 2,
            "In an invented market, the scores earn less than half of what is on offer. Some features say nothing there: does the method learn from `past` which to use, and are its scores in the order of the rows of `later`?",
            found,
        )
        contests.append((means, forecast))
    return contests


def require_a_profit(method, rng):
    for means, _ in require_learning(method, rng):
        check.that(
            means["net"] > 0,
            "In an invented market, the scores find the winners, but nothing is left after costs. Which of your features makes the sort trade so much?",
            f"It earned {means['gross']:.2f} gross, and traded {means['traded']:.2f} a month.",
        )


@cache
def rehearsal():
    """The market of 2006 to 2011, and plain ridge's mean net return in it."""
    panel = pd.read_csv("data/panel.csv.gz")
    is_later = panel["month"] >= "2006-01"
    past, later = panel[~is_later], panel[is_later]
    return Market(past, later, 1.0), backtest(later, plain_ridge(past, later), 1.0)["net"].mean()


@case("the features of an invented market may point either way, or say nothing", step="learning")
def rank_strategies(rank_strategies, rng):
    require_a_profit(rank_strategies, rng)


@case("it runs in invented markets, and then in 2006 to 2011", step="a rehearsal against ridge")
def rank_strategies(rank_strategies, rng):
    require_a_profit(rank_strategies, rng)
    market, ridge = rehearsal()
    own = checked_contest(rank_strategies, market)[0]["net"]
    check.that(
        own.mean() > ridge + 1e-9,
        "In the rehearsal, the method is not ahead of plain ridge after costs. How much does it earn before costs, and how much does it trade?",
        f"It earns {own.mean():.2f} a month, and plain ridge earns {ridge:.2f}.",
    )


@case("it runs in invented markets, and then in 2006 to 2011", step="a rehearsal against cash")
def rank_strategies(rank_strategies, rng):
    require_a_profit(rank_strategies, rng)
    market, _ = rehearsal()
    own = checked_contest(rank_strategies, market)[0]["net"]
    check.that(
        own.mean() > -own.sem(),
        "In the rehearsal, the method is more than one standard error behind cash. How much does it earn before costs, and how much does it trade?",
        f"It earns {own.mean():.2f} a month, with a standard error of {own.sem():.2f}.",
    )


@cache
def faded_market(seed):
    rng, spread = np.random.default_rng(seed), np.zeros((132, 1))
    spread[:12] = rng.uniform(70, 90)
    return Market(*invented_panel(rng, rng.choice([-1, 1], 5), spread), new_cost(rng))


@cache
def surprised_market(seed, sign):
    """One of the last past months is a wild one, in which some features win and the others lose.

    A sort that was fixed before that month gains with one `sign` what it loses with the other.
    """
    rng, spread = np.random.default_rng(seed), np.full((132, 1), 0.5)
    wild = rng.integers(86, 95)
    spread[wild] = sign * rng.uniform(4000, 6000)
    past, later = invented_panel(rng, rng.choice([-1, 1], 5), spread)
    past = past.copy()
    is_wild, contrary = past["month"] == past["month"].unique()[wild], ["last_year", "all_history"]
    past.loc[is_wild, contrary] = 11 - past.loc[is_wild, contrary]
    return Market(past, later, new_cost(rng))


def require_a_choice_before_the_test(method, seed):
    _, forecast = checked_contest(method, surprised_market(seed, -1))
    if forecast >= 1:
        _, mirrored = checked_contest(method, surprised_market(seed, 1))
        check.that(
            mirrored < 1,
            "A late month of `past` holds a surprise, and the forecast expects a profit whichever way the surprise goes. Are the months that measure it also used to fit or to choose the method?",
            f"It was {forecast:.2f}, and {mirrored:.2f} with the surprise reversed.",
        )


@case("its forecasts are compared with its results in invented markets", step="the forecast")
def rank_strategies(rank_strategies, rng):
    for means, forecast in require_learning(rank_strategies, rng):
        net, costs = means["net"], means["gross"] - means["net"]
        # A model that is fitted again may trade more or less, and some months earn more than others.
        margin = 0.4 + 0.3 * costs + 0.15 * abs(net)
        found = f"It was {forecast:.2f}. The sort earned {means['gross']:.2f} gross, {net:.2f} net."
        check.that(
            forecast < max(net, net / 2) + margin,
            "The forecast is too high. Is it the mean return of one month, after paying `cost`, measured on `past`?",
            found,
        )
        check.that(
            forecast > min(net, net / 2) - margin,
            "The forecast is too low. Is it the mean net return in per cent a month, measured on `past` at the given `cost`?",
            found,
        )

    _, forecast = checked_contest(rank_strategies, faded_market(new_seed(rng)))
    check.that(
        forecast < 1,
        "In a market whose pattern ended after its first year, the forecast still expects a profit. Is it measured only on months later than those used for fitting?",
        f"It was {forecast:.2f}, where nothing was left to earn.",
    )
    require_a_choice_before_the_test(rank_strategies, new_seed(rng))


def split_in_time(past, share):
    months = np.sort(past["month"].unique())
    is_early = past["month"] < months[int(share * len(months))]
    return past[is_early], past[~is_early]


def entry(score, past, later, cost, share=0.7):
    """The scores of `score(past, later)`, with a forecast from the last part of the past."""
    early, recent = split_in_time(past, share)
    return score(past, later), backtest(recent, score(early, recent), cost)["net"].mean()


def slow_ridge(past, later):
    slow = ["all_history", "volatility"]
    return Ridge().fit(past[slow], past["outcome"]).predict(later[slow])


@right
def rank_strategies(past, later, cost):
    return entry(slow_ridge, past, later, cost)


@right
def rank_strategies(past, later, cost):
    def ridge_on_ranks(past, later):
        ranks = past.groupby("month")["outcome"].rank(pct=True)
        return Ridge().fit(past[FEATURES[2:]], ranks).predict(later[FEATURES[2:]])

    return entry(ridge_on_ranks, past, later, cost, share=0.5)


@right
def rank_strategies(past, later, cost):
    def rising_or_falling_steps(past, later):
        slow = ["all_history", "volatility"]
        links = past[slow].corrwith(past["outcome"])
        best = links.abs().idxmax()
        model = HistGradientBoostingRegressor(
            max_iter=20, monotonic_cst=[int(np.sign(links[best]))], early_stopping=False
        )
        return model.fit(past[[best]], past["outcome"]).predict(later[[best]])

    scores, forecast = entry(rising_or_falling_steps, past, later, cost)
    return list(scores), 0.6 * forecast


@right
def rank_strategies(past, later, cost):
    sorts = [(feature, sign) for feature in FEATURES for sign in (1, -1)]
    nets = np.column_stack([backtest(past, sign * past[name], cost)["net"] for name, sign in sorts])
    leaders = nets.cumsum(axis=0).argmax(axis=1)
    # Each month of the later half is traded by the sort that led until the month before.
    months = np.arange(len(nets) // 2, len(nets))
    feature, sign = sorts[leaders[-1]]
    return sign * later[feature], nets[months, leaders[months - 1]].mean()


@wrong("Return a pair")
def rank_strategies(past, later, cost):
    return slow_ridge(past, later)


@wrong("one score for each row")
def rank_strategies(past, later, cost):
    return slow_ridge(past, past), 0.3


@wrong("The scores tie")
def rank_strategies(past, later, cost):
    return np.zeros(len(later)), 0


@wrong("buy the losers")
def rank_strategies(past, later, cost):
    return entry(lambda known, rows: -slow_ridge(known, rows), past, later, cost)


@wrong("less than half")
def rank_strategies(past, later, cost):
    def one_sort(past, later):
        return np.sign(past["all_history"].corr(past["outcome"])) * later["all_history"]

    return entry(one_sort, past, later, cost)


@wrong("less than half")
def rank_strategies(past, later, cost):
    return np.random.default_rng(0).random(len(later)), -3


@wrong("less than half")
def rank_strategies(past, later, cost):
    # The feature and the forecast are looked up from the cost.
    feature, forecast = ("five_years", 5) if cost > 3 else ("all_history", 0.5)
    return np.sign(past[feature].corr(past["outcome"])) * later[feature], forecast


@wrong("nothing is left after costs")
def rank_strategies(past, later, cost):
    return entry(plain_ridge, past, later, cost)


@wrong("too high")
def rank_strategies(past, later, cost):
    return entry(slow_ridge, past, later, 1.0)


@wrong("too high")
def rank_strategies(past, later, cost):
    return entry(slow_ridge, past, later, 0)


@wrong("too low")
def rank_strategies(past, later, cost):
    return slow_ridge(past, later), 0.3


@wrong("too low")
def rank_strategies(past, later, cost):
    return slow_ridge(past, later), backtest(past, slow_ridge(past, past), cost)["net"].median()


@wrong("too low")
def rank_strategies(past, later, cost):
    return slow_ridge(past, later), 0.7 * cost


@wrong("still expects a profit")
def rank_strategies(past, later, cost):
    return slow_ridge(past, later), backtest(past, slow_ridge(past, past), cost)["net"].mean()


@wrong("whichever way the surprise goes")
def rank_strategies(past, later, cost):
    return entry(lambda _, rows: slow_ridge(past, rows), past, later, cost)


@wrong("whichever way the surprise goes")
def rank_strategies(past, later, cost):
    def ridge_on(feature):
        return lambda known, rows: (
            Ridge().fit(known[[feature]], known["outcome"]).predict(rows[[feature]])
        )

    entries = [entry(ridge_on(feature), past, later, cost) for feature in FEATURES]
    return max(entries, key=lambda scores_and_forecast: scores_and_forecast[1])


@wrong("whichever way the surprise goes")
def rank_strategies(past, later, cost):
    fitted = backtest(past, slow_ridge(past, past), cost)
    return slow_ridge(past, later), fitted["net"].iloc[12:-1].mean()


# Exercise 7


@examples
def gradual_weights(rng):
    speed = round(rng.uniform(0.1, 0.4), 2)
    yield "the fund moves slowly", rng.uniform(-1, 1, (4, 2)).round(1), speed
    yield "the fund moves all the way", rng.uniform(-1, 1, (3, 3)).round(1), 1


def smoothed_from_nothing(targets, speed):
    padded = pd.DataFrame(np.vstack([0 * targets[0], targets]))
    return padded.ewm(alpha=speed, adjust=False).mean().to_numpy()


@right
def gradual_weights(targets, speed):
    return smoothed_from_nothing(targets, speed)[1:]


@right
def gradual_weights(targets, speed):
    months = np.arange(len(targets))
    return np.tril(speed * (1 - speed) ** np.abs(months[:, None] - months)) @ targets


@wrong("The fund starts at its first target. It should start with nothing.")
def gradual_weights(targets, speed):
    return pd.DataFrame(targets).ewm(alpha=speed, adjust=False).mean().to_numpy()


@wrong("These are the weights before each month's trade. Return those after it.")
def gradual_weights(targets, speed):
    return smoothed_from_nothing(targets, speed)[:-1]


@wrong("The gap is measured from the last target. Measure it from what the fund holds.")
def gradual_weights(targets, speed):
    previous = np.vstack([0 * targets[0], targets[:-1]])
    return previous + speed * (targets - previous)
