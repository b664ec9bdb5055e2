"""Lesson 18: examples, planted cases and model-written answers."""

from dataclasses import dataclass
from functools import cache
from itertools import product
from numbers import Real

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn.base import BaseEstimator, ClassifierMixin, clone

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "published_pd: np.clip(paths, 3.9, 10) → np.clip(3.9, paths, 10)": "Both take the larger of the first two, up to 10.",
}

# Exercise 1


@examples
def kaplan_meier_pd(rng):
    def loans_ending_at(ages):
        """At each of these ages, some loans default and some are censored."""
        counts = rng.integers(1, 4, 2 * len(ages))
        years = np.repeat(np.repeat(ages, 2), counts)
        defaulted = np.repeat(np.tile([0, 1], len(ages)), counts)
        order = rng.permutation(len(years))
        return years[order], defaulted[order]

    yield "loans default and are censored at every age", *loans_ending_at([1, 2, 3]), 3
    yield "some loans are watched beyond the horizon", *loans_ending_at([1, 2, 3, 5]), 2
    yield "there are ages at which no loan ends", *loans_ending_at([2, 4, 5]), 5


@right
def kaplan_meier_pd(years, defaulted, horizon):
    lives = stats.CensoredData.right_censored(years, defaulted == 0)
    return stats.ecdf(lives).cdf.evaluate(np.arange(1, horizon + 1))


@right
def kaplan_meier_pd(years, defaulted, horizon):
    left, so_far, pds = len(years), 0, []
    for age in range(1, horizon + 1):
        ending = defaulted[years == age]
        so_far += (1 - so_far) * ending.sum() / left
        left -= len(ending)
        pds.append(so_far)
    return pds


def defaults_by_age(years, defaulted, horizon):
    return np.array([defaulted[years == age].sum() for age in range(1, horizon + 1)])


def watched_by_age(years, horizon):
    return np.array([np.sum(years >= age) for age in range(1, horizon + 1)])


def hazards_by_age(years, defaulted, horizon):
    return defaults_by_age(years, defaulted, horizon) / watched_by_age(years, horizon)


def chained(hazards):
    return 1 - np.cumprod(1 - hazards)


@wrong("Those are the chances of survival. The cumulative PD is one minus each of them.")
def kaplan_meier_pd(years, defaulted, horizon):
    return 1 - chained(hazards_by_age(years, defaulted, horizon))


@wrong("Those are the hazards of single years. Combine them into the chance of default so far.")
def kaplan_meier_pd(years, defaulted, horizon):
    return hazards_by_age(years, defaulted, horizon)


@wrong("The hazards are added up, but a loan cannot default twice. Multiply chances of survival.")
def kaplan_meier_pd(years, defaulted, horizon):
    return hazards_by_age(years, defaulted, horizon).cumsum()


@wrong("The hazards are multiplied. It is the chances of surviving each year that multiply.")
def kaplan_meier_pd(years, defaulted, horizon):
    return 1 - hazards_by_age(years, defaulted, horizon).cumprod()


@wrong(
    "Censored loans are counted as good. They must leave the loans at risk after their last year."
)
def kaplan_meier_pd(years, defaulted, horizon):
    return defaults_by_age(years, defaulted, horizon).cumsum() / len(years)


@wrong("Each hazard is a share of all the loans. Divide by those still at risk at that age.")
def kaplan_meier_pd(years, defaulted, horizon):
    return chained(defaults_by_age(years, defaulted, horizon) / len(years))


@wrong(
    "Those are chances of survival, not of default. Also, each hazard is a share of all the loans, and not of those still at risk."
)
def kaplan_meier_pd(years, defaulted, horizon):
    return 1 - chained(defaults_by_age(years, defaulted, horizon) / len(years))


@wrong("Censored loans are left out. They are at risk for as long as we watched them.")
def kaplan_meier_pd(years, defaulted, horizon):
    return defaults_by_age(years, defaulted, horizon).cumsum() / defaulted.sum()


@wrong("Every loan that ends is counted as a default. A censored loan leaves without one.")
def kaplan_meier_pd(years, defaulted, horizon):
    return chained(hazards_by_age(years, np.ones(len(years)), horizon))


@wrong("A loan is not counted as at risk in its last year, but it was watched in that year too.")
def kaplan_meier_pd(years, defaulted, horizon):
    return chained(defaults_by_age(years, defaulted, horizon) / watched_by_age(years - 1, horizon))


@wrong("A censored loan leaves a year too early. It is at risk in its last year too.")
def kaplan_meier_pd(years, defaulted, horizon):
    return chained(hazards_by_age(years - 1 + defaulted, defaulted, horizon))


@wrong("A default is counted at every age up to its own. It belongs to the loan's last year only.")
def kaplan_meier_pd(years, defaulted, horizon):
    return chained(np.array([defaulted[years > age].mean() for age in range(horizon)]))


@wrong(
    "Those are chances of survival, not of default. Also, a default is counted at every age up to its own, but it belongs to the loan's last year only."
)
def kaplan_meier_pd(years, defaulted, horizon):
    return 1 - chained(np.array([defaulted[years > age].mean() for age in range(horizon)]))


@wrong("Only the loans that end at an age are counted as at risk. Those that last longer are too.")
def kaplan_meier_pd(years, defaulted, horizon):
    endings = defaults_by_age(years, np.ones(len(years)), horizon)
    return chained(defaults_by_age(years, defaulted, horizon) / endings.clip(1))


@wrong("The last age is missing. The ages run from 1 up to and including `horizon`.")
def kaplan_meier_pd(years, defaulted, horizon):
    return chained(hazards_by_age(years, defaulted, horizon - 1))


@wrong("That is the PD at the horizon alone. Return one for each age.")
def kaplan_meier_pd(years, defaulted, horizon):
    return chained(hazards_by_age(years, defaulted, horizon))[-1]


@wrong("Ages at which no loan ends are skipped. They need a PD too, and their hazard is 0.")
def kaplan_meier_pd(years, defaulted, horizon):
    pds = chained(hazards_by_age(years, defaulted, horizon))
    return pds[np.unique(years[years <= horizon]) - 1]


# Planted loans, for Exercises 2 and 5


def planted_rows(rng, size, first_vintage, span):
    """Loan-years of loans that default often, watched until `span` years after the first is made."""
    vintages = first_vintage + rng.permutation(np.arange(size) % span)
    lives = rng.geometric(rng.uniform(0.15, 0.25), size)
    records = [
        (loan, vintage, age, vintage + age, int(age == life))
        for loan, (vintage, life) in enumerate(zip(vintages, lives))
        for age in range(1, min(life, first_vintage + span - vintage) + 1)
    ]
    return pd.DataFrame(records, columns=["loan", "vintage", "age", "year", "defaulted"])


# Exercise 2


@examples
def draw_hazards(rng):
    for clause, wait in [("the split comes early", 4), ("the split comes late", 5)]:
        first_vintage = int(rng.integers(1990, 2000))
        yield clause, planted_rows(rng, 90, first_vintage, 6), first_vintage + wait


def by_age(rows):
    return rows.groupby("age")["defaulted"]


def periods(rows, is_later):
    return rows[~is_later], rows[is_later]


def hazards_of(parts):
    return [by_age(part).mean() for part in parts]


def draw_lines(ax, lines):
    for line, name in zip(lines, ["Earlier", "Later"]):
        ax.plot(line.index, line.to_numpy(), "o-", label=name)
    ax.set(xlabel="Age", ylabel="Hazard")
    ax.legend()


@right
def draw_hazards(ax, rows, split_year):
    draw_lines(ax, hazards_of(periods(rows, rows["year"] >= split_year)))


@right
def draw_hazards(ax, rows, split_year):
    period = np.where(rows["year"] < split_year, "before", "after")
    rows.pivot_table("defaulted", "age", period).plot(ax=ax, ylabel="Hazard")


@wrong("The rows are split by vintage. Split them by the calendar year in which they took place.")
def draw_hazards(ax, rows, split_year):
    draw_lines(ax, hazards_of(periods(rows, rows["vintage"] >= split_year)))


@wrong("`split_year` itself is in the earlier period. It belongs to the later one.")
def draw_hazards(ax, rows, split_year):
    draw_lines(ax, hazards_of(periods(rows, rows["year"] > split_year)))


@wrong("`split_year` itself is in neither period. It belongs to the later one.")
def draw_hazards(ax, rows, split_year):
    parts = rows[rows["year"] < split_year], rows[rows["year"] > split_year]
    draw_lines(ax, hazards_of(parts))


@wrong("Those are counts of defaults. A hazard divides them by the loans at risk at that age.")
def draw_hazards(ax, rows, split_year):
    draw_lines(ax, [by_age(part).sum() for part in periods(rows, rows["year"] >= split_year)])


@wrong("Those are counts of defaults, not hazards. Also, `split_year` belongs to the later period.")
def draw_hazards(ax, rows, split_year):
    draw_lines(ax, [by_age(part).sum() for part in periods(rows, rows["year"] > split_year)])


@wrong("The defaults are divided by all the rows of the period. Divide by those of the same age.")
def draw_hazards(ax, rows, split_year):
    parts = periods(rows, rows["year"] >= split_year)
    draw_lines(ax, [by_age(part).sum() / len(part) for part in parts])


@wrong("The hazards are in per cent. Draw them as fractions.")
def draw_hazards(ax, rows, split_year):
    draw_lines(ax, [100 * line for line in hazards_of(periods(rows, rows["year"] >= split_year))])


@wrong(
    "The hazards are in per cent, not fractions. Also, `split_year` belongs to the later period."
)
def draw_hazards(ax, rows, split_year):
    draw_lines(ax, [100 * line for line in hazards_of(periods(rows, rows["year"] > split_year))])


@wrong(
    "The hazards are in per cent, not fractions. Also, the rows are split by vintage, and not by their calendar year."
)
def draw_hazards(ax, rows, split_year):
    parts = periods(rows, rows["vintage"] >= split_year)
    draw_lines(ax, [100 * line for line in hazards_of(parts)])


@wrong("Those are cumulative PDs. Draw the hazard of each single age.")
def draw_hazards(ax, rows, split_year):
    draw_lines(ax, map(chained, hazards_of(periods(rows, rows["year"] >= split_year))))


@wrong("The hazards are drawn against the calendar year. Group each period's rows by age.")
def draw_hazards(ax, rows, split_year):
    parts = periods(rows, rows["year"] >= split_year)
    draw_lines(ax, [part.groupby("year")["defaulted"].mean() for part in parts])


@wrong("The lines begin at 0, not at age 1. Give `ax.plot` the ages as well as the hazards.")
def draw_hazards(ax, rows, split_year):
    lines = hazards_of(periods(rows, rows["year"] >= split_year))
    draw_lines(ax, [line.reset_index(drop=True) for line in lines])


# Exercise 3


@examples
def credit_losses(rng):
    for clause, years in [("the loan lasts three years", 3), ("the loan lasts five years", 5)]:
        hazards = rng.choice(np.arange(2, 30), years, replace=False) / 100
        balances = np.sort(rng.choice(np.arange(10.0, 500, 10), years, replace=False))[::-1]
        yield clause, hazards, balances, rng.integers(55, 90) / 100, rng.integers(3, 12) / 100


@right
def credit_losses(hazards, balances, lgd, rate):
    value = 0
    for hazard, balance in zip(hazards[::-1], balances[::-1]):
        value = (hazard * lgd * balance + (1 - hazard) * value) / (1 + rate)
    return hazards[0] * lgd * balances[0] / (1 + rate), value


@right
def credit_losses(hazards, balances, lgd, rate):
    return ecls(first_defaults(hazards), lgd * balances, rate)


def first_defaults(hazards):
    return np.diff(chained(hazards), prepend=0)


def ecls(chances, losses, rate, first_year=1):
    values = chances * losses / (1 + rate) ** (first_year + np.arange(len(chances)))
    return values[0], values.sum()


@wrong("Each hazard is used as the chance of default in its year. The loan must reach it first.")
def credit_losses(hazards, balances, lgd, rate):
    return ecls(hazards, lgd * balances, rate)


@wrong(
    "The loan must survive the very year in which it defaults. Use survival up to the year before."
)
def credit_losses(hazards, balances, lgd, rate):
    return ecls(hazards * np.cumprod(1 - hazards), lgd * balances, rate)


@wrong("Only the previous year must be survived here. A loan must survive all the earlier years.")
def credit_losses(hazards, balances, lgd, rate):
    return ecls(hazards * np.append(1, 1 - hazards[:-1]), lgd * balances, rate)


@wrong("Each year uses the cumulative PD, so early defaults are counted again in later years.")
def credit_losses(hazards, balances, lgd, rate):
    return ecls(chained(hazards), lgd * balances, rate)


@wrong("Each loss is discounted by one year too few. Python counts from 0, but the years from 1.")
def credit_losses(hazards, balances, lgd, rate):
    return ecls(first_defaults(hazards), lgd * balances, rate, first_year=0)


@wrong(
    "The loan must survive the very year in which it defaults. Also, each loss is discounted by one year too few."
)
def credit_losses(hazards, balances, lgd, rate):
    return ecls(hazards * np.cumprod(1 - hazards), lgd * balances, rate, first_year=0)


@wrong(
    "A loan must survive all the earlier years, not only the previous one. Also, each loss is discounted by one year too few."
)
def credit_losses(hazards, balances, lgd, rate):
    return ecls(hazards * np.append(1, 1 - hazards[:-1]), lgd * balances, rate, first_year=0)


@wrong("The losses are not discounted.")
def credit_losses(hazards, balances, lgd, rate):
    return ecls(first_defaults(hazards), lgd * balances, 0)


@wrong("Every loss is discounted by one year only. A loss in year t is discounted t times.")
def credit_losses(hazards, balances, lgd, rate):
    return ecls(first_defaults(hazards), lgd * balances / (1 + rate), 0)


@wrong("That is what the bank recovers. The LGD is the share that it loses.")
def credit_losses(hazards, balances, lgd, rate):
    return ecls(first_defaults(hazards), (1 - lgd) * balances, rate)


@wrong("The whole balance is lost in a default. Only the share `lgd` of it should be.")
def credit_losses(hazards, balances, lgd, rate):
    return ecls(first_defaults(hazards), balances, rate)


@wrong(
    "The 12-month ECL adds up twelve entries, but each entry is a year. It needs the first only."
)
def credit_losses(hazards, balances, lgd, rate):
    _, lifetime = ecls(first_defaults(hazards), lgd * balances, rate)
    return lifetime, lifetime


# Exercise 4


@examples
def published_pd(rng):
    def committee(scenarios, years, lowest, highest):
        log_odds = rng.uniform(-5.5, -4, years).round(1)
        levels = rng.permutation(np.linspace(lowest, highest, scenarios))
        paths = (levels[:, None] + rng.uniform(-0.5, 0.5, (scenarios, years))).round(1)
        votes = rng.choice(np.arange(1, 9), scenarios, replace=False)
        return log_odds, rng.integers(25, 40) / 100, paths, votes

    yield "there are two scenarios", *committee(2, 3, 4.5, 9.4)
    yield "some unemployment lies outside the limits", *committee(3, 4, 2.5, 12)
    yield "there is one scenario", *committee(1, 3, 6, 6)


def limited(paths):
    return np.clip(paths, 3.9, 10)


def over_life(hazards):
    return 1 - np.prod(1 - hazards, axis=-1)


def pds_along(age_log_odds, slope, paths):
    return over_life(special.expit(age_log_odds + slope * paths))


@right
def published_pd(age_log_odds, slope, paths, votes):
    hazards = special.expit(age_log_odds + slope * limited(paths))
    return votes @ -np.expm1(np.log1p(-hazards).sum(axis=-1)) / votes.sum()


@right
def published_pd(age_log_odds, slope, paths, votes):
    pds = [pds_along(age_log_odds, slope, limited(path)) for path in paths]
    return np.repeat(pds, votes).mean()


@wrong(
    "The scenarios' hazards are averaged, as if a new scenario were drawn each year. One scenario holds for the loan's whole life."
)
def published_pd(age_log_odds, slope, paths, votes):
    hazards = special.expit(age_log_odds + slope * limited(paths))
    return over_life(votes @ hazards / votes.sum())


@wrong(
    "That is still the figure that the function gave at first. Is it right for one scenario? And for two?"
)
def published_pd(age_log_odds, slope, paths, votes):
    return pds_along(age_log_odds, slope, votes @ limited(paths) / votes.sum())


@wrong("The limits on unemployment are gone, and the figure is still that of one average path.")
def published_pd(age_log_odds, slope, paths, votes):
    return pds_along(age_log_odds, slope, votes @ paths / votes.sum())


@wrong("The scenarios are combined rightly, but the bank's limits on unemployment are gone.")
def published_pd(age_log_odds, slope, paths, votes):
    return np.average(pds_along(age_log_odds, slope, paths), weights=votes)


@wrong("All the scenarios count equally. Their chances must follow the votes.")
def published_pd(age_log_odds, slope, paths, votes):
    return pds_along(age_log_odds, slope, limited(paths)).mean()


@wrong("The votes are used as chances, but they do not add up to 1.")
def published_pd(age_log_odds, slope, paths, votes):
    return votes @ pds_along(age_log_odds, slope, limited(paths))


@wrong("Those are the PDs of the separate scenarios. The bank publishes one number.")
def published_pd(age_log_odds, slope, paths, votes):
    return pds_along(age_log_odds, slope, limited(paths))


@wrong("The logarithms of survival are averaged over the scenarios. Only chances can be averaged.")
def published_pd(age_log_odds, slope, paths, votes):
    log_survival = np.log1p(-pds_along(age_log_odds, slope, limited(paths)))
    return -np.expm1(np.average(log_survival, weights=votes))


@wrong(
    "The hazards are now added up, but a loan cannot default twice. That step was right before, and the first fault is still there."
)
def published_pd(age_log_odds, slope, paths, votes):
    return special.expit(age_log_odds + slope * votes @ limited(paths) / votes.sum()).sum()


@wrong("A scenario's hazards are added up, but a loan cannot default twice.")
def published_pd(age_log_odds, slope, paths, votes):
    hazards = special.expit(age_log_odds + slope * limited(paths))
    return np.average(hazards.sum(axis=1), weights=votes)


# Exercise 5


class Planted(ClassifierMixin, BaseEstimator):
    """Reports how it is used. It bends, so that one average year cannot stand for several."""

    def __init__(self, per_age, per_economy):
        self.per_age = per_age
        self.per_economy = per_economy

    def exponent(self, ages, economy):
        """Minus the logarithm of the chance of surviving one year."""
        return self.per_age * ages**2 / 6 + self.per_economy * economy**2 / 6

    def is_readable(self, X):
        if not isinstance(X, pd.DataFrame) or not {"age", "economy"} <= set(X.columns):
            check.note({"event": "wrong columns"})
            return False
        if X[["age", "economy"]].isna().any(axis=None):
            check.note({"event": "gaps"})
            return False
        return True

    def fit(self, X, y):
        self.classes_ = np.array([0, 1])
        if self.is_readable(X):
            seen = {name: X[name].to_numpy() for name in ("age", "economy")}
            check.note({"event": "fitted", "defaulted": np.ravel(y), **seen})
        return self

    def predict_proba(self, X):
        if not self.is_readable(X):
            return np.full((len(X), 2), 0.5)
        check.note({"event": "asked" if hasattr(self, "classes_") else "asked before fitting"})
        ages, economy = X["age"].to_numpy(float), X["economy"].to_numpy(float)
        survival = np.exp(-self.exponent(ages, economy))
        return np.c_[survival, 1 - survival]

    def predict(self, X):
        check.note({"event": "gave labels"})
        return np.zeros(len(X), int)


@dataclass(frozen=True)
class Replay:
    """One call of `replay_book`: what it was given, what it returned, and what the model saw."""

    model: Planted
    rows: pd.DataFrame
    economy: pd.Series
    last_year: int
    expected: object
    actual: object
    notes: list

    def happened(self, event):
        return [note for note in self.notes if note["event"] == event]

    def by_vintage(self):
        """The number of rows and of defaults for each vintage and year."""
        return self.rows.groupby(["vintage", "year"])["defaulted"].agg(["size", "sum"])


@cache
def invented_book(seed):
    """The arguments of `replay_book`. They serve every submission, so do not change them."""
    rng = np.random.default_rng(seed)
    first_vintage, span = int(rng.integers(1980, 2000)), int(rng.integers(8, 11))
    rows = planted_rows(rng, rng.integers(250, 400), first_vintage, span)
    years = np.arange(first_vintage, first_vintage + span + 3)
    economy = pd.Series(rng.uniform(1, 9, len(years)), years)
    last_year = first_vintage + span - int(rng.integers(3, 5))
    model = Planted(rng.uniform(0.005, 0.015), rng.uniform(0.01, 0.03))
    return model, rows, economy, last_year


def run_replay(replay_book, rng):
    arguments = invented_book(rng.integers(2**32))
    result = replay_book(*arguments)
    check.that(
        isinstance(result, tuple | list) and len(result) == 2,
        "Return two numbers: the expected defaults, and then the actual ones.",
    )
    replay = Replay(*arguments, *result, replay_book.notes)
    require_a_frozen_fit(replay)
    return replay


def require_a_frozen_fit(replay):
    check.that(
        not replay.happened("wrong columns"),
        "The model needs a DataFrame with columns named `age` and `economy`.",
    )
    check.that(
        not replay.happened("gaps"),
        "The model's features have gaps. Was `economy` matched to each row's year, or to its index?",
    )
    check.that(
        replay.happened("fitted"),
        "The model that was passed in is never fitted. Use your function's arguments, and not the notebook's own model.",
    )
    rows, economy = replay.rows, replay.economy
    year_of_value = pd.Series(economy.index, economy.to_numpy())
    for fit in replay.happened("fitted"):
        years = year_of_value.reindex(fit["economy"]).to_numpy()
        check.that(
            not np.isnan(years).any(),
            "The column `economy` holds values that are not in the Series that was passed in.",
        )
        check.that(
            len(years) != np.sum(rows["vintage"] <= replay.last_year)
            and len(years) != np.sum(rows["vintage"] < replay.last_year),
            "The training rows are chosen by vintage, so they include later years of old loans. Those were not yet known.",
        )
        check.that(
            years.max() <= replay.last_year,
            "The model is fitted on values of `economy` from after `last_year`. Those years were not yet known.",
        )
        check.that(
            len(years) != np.sum(rows["year"] < replay.last_year),
            "The rows of `last_year` itself are left out of the fit. At its end they are known.",
        )
        known = rows.loc[rows["year"] <= replay.last_year, ["year", "age", "defaulted"]]
        check.that(
            sorted(zip(years, fit["age"], fit["defaulted"]))
            == sorted(map(tuple, known.to_numpy())),
            "The training rows differ from the loan-years up to `last_year`. Is every one there, with its own age, economy and outcome?",
            f"The model got {len(years)} rows, and {len(known)} were known.",
        )


def require_none_of(found, slips, detail):
    """Name the slip whose result is the one that was found."""
    for sentence, result in slips.items():
        check.that(not np.isclose(found, result, rtol=1e-4), sentence, detail)


@case("the loans and the model are artificial", step="the fit and the count")
def replay_book(replay_book, rng):
    replay = run_replay(replay_book, rng)
    check.that(isinstance(replay.actual, Real), "`actual` must be one number, for all the years.")
    counts, last_year = replay.by_vintage().reset_index(), replay.last_year

    def defaults(made_before, from_year):
        chosen = (counts["vintage"] < made_before) & (counts["year"] >= from_year)
        return counts.loc[chosen, "sum"].sum()

    truth = defaults(last_year, last_year + 1)
    if replay.actual == truth:
        return
    detail = f"It gave {replay.actual:g}, and the book had {truth} defaults."
    slips = {
        "`actual` includes loans that are not in the book, because they have no row in `last_year`.": defaults(
            np.inf, last_year + 1
        ),
        "`actual` includes the loans made in `last_year`. They have no row in it, so they are not in the book.": defaults(
            last_year + 1, last_year + 1
        ),
        "`actual` includes the defaults of `last_year` itself. Those loans are not in the book.": defaults(
            last_year, last_year
        ),
    }
    require_none_of(replay.actual, slips, detail)
    check.that(
        False,
        "The second result is not the number of the book's loans that defaulted later.",
        detail,
    )


@case("the loans and the model are artificial", step="the forecast")
def replay_book(replay_book, rng):
    replay = run_replay(replay_book, rng)
    check.that(
        not replay.happened("asked before fitting"),
        "The forecast comes from a copy of the model that was not fitted.",
    )
    check.that(
        replay.happened("asked") or not replay.happened("gave labels"),
        "`predict` gives yes-or-no labels. An expected count needs probabilities.",
    )
    check.that(replay.happened("asked"), "The fitted model is never asked for its probabilities.")
    check.that(
        isinstance(replay.expected, Real), "`expected` must be one number, for the whole book."
    )

    model, last_year, counts = replay.model, replay.last_year, replay.by_vintage()
    latest = counts.xs(last_year, level="year")
    sizes, ages = (latest["size"] - latest["sum"]).to_numpy(), last_year - latest.index.to_numpy()
    path = replay.economy.loc[last_year + 1 : replay.rows["year"].max()].to_numpy()
    steps = np.arange(1, len(path) + 1)

    def exponents(steps, path):
        return model.exponent(np.add.outer(ages, steps), path)

    def total(steps, path, sizes=sizes):
        # This shortcut holds for the planted model only.
        return sizes @ -np.expm1(-exponents(steps, path).sum(axis=1))

    truth = total(steps, path)
    if np.isclose(replay.expected, truth, rtol=1e-4):
        return
    later = replay.rows[replay.rows["year"] > last_year]
    later_exponents = model.exponent(later["age"], later["year"].map(replay.economy))
    in_book = later_exponents[later["vintage"] < last_year]
    beyond = replay.economy.loc[last_year + 1 :].to_numpy()
    slips = {
        "`expected` adds up hazards over the table's later rows. Which rows exist depends on which loans survived, and that was not yet known.": -np.expm1(
            -in_book
        ).sum(),
        "`expected` adds up hazards over all the later rows. These include new loans, and reveal which loans survived.": -np.expm1(
            -later_exponents
        ).sum(),
        "Each loan's forecast stops where its rows stop, which reveals when it defaulted. Forecast every year for every loan of the book.": -np.expm1(
            -in_book.groupby(later["loan"]).sum()
        ).sum(),
        "Each loan's hazards are added up, but a loan cannot default twice.": sizes
        @ -np.expm1(-exponents(steps, path)).sum(axis=1),
        "The forecast stops one year early. Also, each loan's hazards are added up, but a loan cannot default twice.": sizes
        @ -np.expm1(-exponents(steps[:-1], path[:-1])).sum(axis=1),
        "The two columns of `predict_proba` are swapped. Column 1 is the hazard, and column 0 is the chance of surviving the year.": sizes
        @ (1 - (-np.expm1(-exponents(steps, path))).prod(axis=1)),
        "The forecast includes `last_year` itself, which every loan of the book has already survived.": total(
            np.r_[0, steps], np.r_[replay.economy[last_year], path]
        ),
        "The loans do not grow older. Each keeps its age of `last_year`.": total(0 * steps, path),
        "The loans are one year too young in each year of the forecast.": total(steps - 1, path),
        "The economy stays as it was in `last_year`. Give the model each later year's value.": total(
            steps, replay.economy[last_year]
        ),
        "The forecast stops one year early. It must include the last year in `rows`.": total(
            steps[:-1], path[:-1]
        ),
        "The forecast runs to the end of `economy`. It must stop at the last year in `rows`.": total(
            np.arange(1, len(beyond) + 1), beyond
        ),
        "The forecast covers the next year only. It must run to the last year in `rows`.": total(
            steps[:1], path[:1]
        ),
        "The forecast covers the last year only. Carry each loan's chance of survival from one year to the next.": total(
            steps[-1:], path[-1:]
        ),
        "One average year stands for all the years. Ask the model about each year's own age and economy.": total(
            np.full(len(steps), steps.mean()), path.mean()
        ),
        "The forecast includes loans that defaulted in `last_year`. They are not in the book.": total(
            steps, path, latest["size"].to_numpy()
        ),
        "That is the number of loans expected to survive, not to default.": sizes.sum() - truth,
        "That is the expected share of the book. Return a number of loans.": truth / sizes.sum(),
    }
    detail = f"It gave {replay.expected:.2f}, and the model expects {truth:.2f}."
    require_none_of(replay.expected, slips, detail)
    check.that(
        False,
        "The first result is not the model's forecast for the book. Which ages and values of `economy` does one loan meet, and how do you combine its hazards?",
        detail,
    )


def features_of(rows, economy):
    return rows[["age"]].assign(economy=economy.loc[rows["year"]].to_numpy())


def fitted_on(model, rows, economy):
    return clone(model).fit(features_of(rows, economy), rows["defaulted"])


def frozen_at(model, rows, economy, last_year):
    return fitted_on(model, rows[rows["year"] <= last_year], economy)


def book_at(rows, last_year):
    return rows[(rows["year"] == last_year) & (rows["defaulted"] == 0)]


def later_rows(rows, last_year):
    return rows[(rows["year"] > last_year) & (rows["vintage"] < last_year)]


def hazard_table(fitted, book, economy, end, ageing=1):
    """One row for each loan of the book, and one column for each later year."""
    steps = range(1, end - book["year"].max() + 1)
    futures = [book.assign(age=book["age"] + ageing * n, year=book["year"] + n) for n in steps]
    return np.transpose([fitted.predict_proba(features_of(f, economy))[:, 1] for f in futures])


def replayed(fitted, rows, economy, last_year, ageing=1):
    hazards = hazard_table(fitted, book_at(rows, last_year), economy, rows["year"].max(), ageing)
    return over_life(hazards).sum(), later_rows(rows, last_year)["defaulted"].sum()


@right
def replay_book(model, rows, economy, last_year):
    return replayed(frozen_at(model, rows, economy, last_year), rows, economy, last_year)


@right
def replay_book(model, rows, economy, last_year):
    rows = rows.merge(economy.rename("economy"), left_on="year", right_index=True)
    past = rows[rows["year"] <= last_year].sample(frac=1, random_state=0)
    model.fit(past[["economy", "age"]], past["defaulted"])
    running = book_at(rows, last_year)["vintage"].value_counts().astype(float)
    expected = 0
    for vintage, year in product(running.index, range(last_year + 1, rows["year"].max() + 1)):
        one_loan = pd.DataFrame({"economy": [economy[year]], "age": [year - vintage]})
        defaults = running[vintage] * model.predict_proba(one_loan)[0, 1]
        running[vintage] -= defaults
        expected += defaults
    return [round(expected, 3), float(later_rows(rows, last_year)["defaulted"].sum())]


@right
def replay_book(model, rows, economy, last_year):
    fitted = frozen_at(model, rows, economy, last_year)
    book = book_at(rows, last_year)[["loan", "vintage"]]
    future = book.merge(rows.loc[rows["year"] > last_year, ["year"]].drop_duplicates(), "cross")
    future["age"] = future["year"] - future["vintage"]
    future["survives"] = fitted.predict_proba(features_of(future, economy))[:, 0]
    outcomes = rows.groupby("loan")["defaulted"].max()
    return len(book) - future.groupby("loan")["survives"].prod().sum(), outcomes[book["loan"]].sum()


@wrong("columns of `predict_proba` are swapped")
def replay_book(model, rows, economy, last_year):
    fitted = frozen_at(model, rows, economy, last_year)
    hazards = hazard_table(fitted, book_at(rows, last_year), economy, rows["year"].max())
    return over_life(1 - hazards).sum(), later_rows(rows, last_year)["defaulted"].sum()


@wrong("includes `last_year` itself")
def replay_book(model, rows, economy, last_year):
    fitted, book = frozen_at(model, rows, economy, last_year), book_at(rows, last_year)
    year_before = book.assign(age=book["age"] - 1, year=last_year - 1)
    hazards = hazard_table(fitted, year_before, economy, rows["year"].max())
    return over_life(hazards).sum(), later_rows(rows, last_year)["defaulted"].sum()


@wrong("from after `last_year`")
def replay_book(model, rows, economy, last_year):
    return replayed(fitted_on(model, rows, economy), rows, economy, last_year)


@wrong("chosen by vintage")
def replay_book(model, rows, economy, last_year):
    fitted = fitted_on(model, rows[rows["vintage"] <= last_year], economy)
    return replayed(fitted, rows, economy, last_year)


@wrong("left out of the fit")
def replay_book(model, rows, economy, last_year):
    return replayed(frozen_at(model, rows, economy, last_year - 1), rows, economy, last_year)


@wrong("never fitted")
def replay_book(model, rows, economy, last_year):
    actual = later_rows(rows, last_year)["defaulted"].sum()
    return actual, actual


@wrong("features have gaps")
def replay_book(model, rows, economy, last_year):
    past = rows[rows["year"] <= last_year].assign(economy=economy)
    return replayed(
        model.fit(past[["age", "economy"]], past["defaulted"]), rows, economy, last_year
    )


@wrong("includes loans that are not in the book")
def replay_book(model, rows, economy, last_year):
    expected, _ = replayed(frozen_at(model, rows, economy, last_year), rows, economy, last_year)
    return expected, rows.loc[rows["year"] > last_year, "defaulted"].sum()


@wrong("Which rows exist depends on which loans survived")
def replay_book(model, rows, economy, last_year):
    fitted, later = frozen_at(model, rows, economy, last_year), later_rows(rows, last_year)
    return fitted.predict_proba(features_of(later, economy))[:, 1].sum(), later["defaulted"].sum()


@wrong("yes-or-no labels")
def replay_book(model, rows, economy, last_year):
    fitted, later = frozen_at(model, rows, economy, last_year), later_rows(rows, last_year)
    return fitted.predict(features_of(later, economy)).sum(), later["defaulted"].sum()


@wrong("cannot default twice")
def replay_book(model, rows, economy, last_year):
    fitted = frozen_at(model, rows, economy, last_year)
    hazards = hazard_table(fitted, book_at(rows, last_year), economy, rows["year"].max())
    return hazards.sum(), later_rows(rows, last_year)["defaulted"].sum()


@wrong("do not grow older")
def replay_book(model, rows, economy, last_year):
    fitted = frozen_at(model, rows, economy, last_year)
    return replayed(fitted, rows, economy, last_year, ageing=0)


@wrong("The economy stays as it was")
def replay_book(model, rows, economy, last_year):
    fitted = frozen_at(model, rows, economy, last_year)
    return replayed(fitted, rows, 0 * economy + economy[last_year], last_year)


# Exercise 6


@examples
def competing_pd(rng):
    for clause, years in [("there are two years", 2), ("there are five years", 5)]:
        yield clause, rng.integers(2, 20, years) / 100, rng.integers(20, 50, years) / 100


@right
def competing_pd(default_hazards, repayment_hazards):
    running = np.cumprod(1 - default_hazards - repayment_hazards)
    return default_hazards @ np.append(1, running[:-1])


@right
def competing_pd(default_hazards, repayment_hazards):
    ends = default_hazards + repayment_hazards
    return np.sum(first_defaults(ends) * default_hazards / ends)


@wrong("Repayments are ignored, so that is the PD in a world where nobody may repay.")
def competing_pd(default_hazards, repayment_hazards):
    return over_life(default_hazards)


@wrong("That is the share of loans that end in either way. Count the defaults only.")
def competing_pd(default_hazards, repayment_hazards):
    return over_life(default_hazards + repayment_hazards)


@wrong(
    "The two chances of staying are multiplied. Both hazards are shares of the same loans, so subtract both from 1."
)
def competing_pd(default_hazards, repayment_hazards):
    running = np.cumprod((1 - default_hazards) * (1 - repayment_hazards))
    return default_hazards @ np.append(1, running[:-1])
