"""Lesson 19: examples, planted cases and model-written answers."""

from functools import cache, cached_property

import numpy as np
import pandas as pd
from scipy import special
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression

from course.answers import case, examples, right, wrong
from helpers import check

COMPONENTS = [f"v{number}" for number in range(1, 29)]


# Exercise 1


@examples(
    without=(
        "precision_score",
        "recall_score",
        "precision_recall_fscore_support",
        "confusion_matrix",
    )
)
def alert_rates(rng):
    order = rng.permutation(10)
    fraud = np.array([1, 1, 1, 1, 1, 0, 0, 0, 0, 0])[order]
    flagged = np.array([1, 1, 0, 0, 0, 1, 1, 0, 0, 0], dtype=bool)[order]
    yield "genuine rows share one weight", fraud, flagged, np.where(fraud, 1, rng.integers(6, 30))
    yield "every row has a weight of its own", fraud, flagged, rng.permutation(10) ** 2 + 2
    yield "no alert is a fraud", fraud, fraud == 0, rng.integers(1, 9, 10)


@right
def alert_rates(fraud, flagged, weight):
    return np.average(fraud, weights=weight * flagged), np.average(flagged, weights=weight * fraud)


@right
def alert_rates(fraud, flagged, weight):
    frauds, alerts = np.repeat(fraud, weight), np.repeat(flagged, weight)
    return [frauds[alerts].mean(), alerts[frauds == 1].mean()]


@wrong("Those rates count rows. Add up the weights instead.")
def alert_rates(fraud, flagged, weight):
    return fraud[flagged].mean(), flagged[fraud == 1].mean()


@wrong("The recall counts rows. A fraud may have a weight too.")
def alert_rates(fraud, flagged, weight):
    return np.average(fraud, weights=weight * flagged), flagged[fraud == 1].mean()


@wrong("Each fraud is counted once, but a fraud may have a weight too.")
def alert_rates(fraud, flagged, weight):
    caught = fraud[flagged].sum()
    return caught / weight[flagged].sum(), caught / fraud.sum()


@wrong("Each genuine row is counted five times. Use the weights that are given.")
def alert_rates(fraud, flagged, weight):
    caught = fraud[flagged].sum()
    return caught / np.where(fraud, 1, 5)[flagged].sum(), caught / fraud.sum()


@wrong("The recall divides a weight by a number of rows. Add up the frauds' weights too.")
def alert_rates(fraud, flagged, weight):
    caught = weight[flagged & (fraud == 1)].sum()
    return caught / weight[flagged].sum(), caught / fraud.sum()


@wrong("The recall is divided by all the payments. Divide by the frauds alone.")
def alert_rates(fraud, flagged, weight):
    caught = weight[flagged & (fraud == 1)].sum()
    return caught / weight[flagged].sum(), caught / weight.sum()


@wrong("Zeros and ones in square brackets pick rows 0 and 1. Select the frauds with `fraud == 1`.")
def alert_rates(fraud, flagged, weight):
    caught = weight[fraud & flagged].sum()
    return caught / weight[flagged].sum(), caught / weight[fraud].sum()


@wrong("Weights are divided by numbers of rows. The denominators need weights too.")
def alert_rates(fraud, flagged, weight):
    caught = weight[flagged & (fraud == 1)].sum()
    return caught / flagged.sum(), caught / fraud.sum()


# Exercise 2


@examples
def strangeness(rng):
    clauses = {"there are more rows than columns": (4, 2), "the arrays are square": (3, 3)}
    for clause, shape in clauses.items():
        past = rng.normal(5, 3, shape).round(1)
        yield clause, past, rng.normal(2, 6, shape).round(1)
    yield "there is one later row", rng.normal(5, 3, (5, 3)).round(1), rng.integers(9, 20, (1, 3))


@right
def strangeness(past, later):
    return (later - past.mean(axis=0)) ** 2 @ (1 / past.var(axis=0))


@right
def strangeness(past, later):
    z = (later - past.mean(axis=0)) / past.std(axis=0)
    return [row @ row for row in z]


@wrong("The standard deviations divide by n − 1. Divide by n, as `np.std` does.")
def strangeness(past, later):
    return ((later - past.mean(axis=0)) ** 2 / past.var(axis=0, ddof=1)).sum(axis=1)


@wrong("The means and standard deviations come from `later`. Take them from `past`.")
def strangeness(past, later):
    return ((later - later.mean(axis=0)) ** 2 / later.var(axis=0)).sum(axis=1)


@wrong("One mean and one standard deviation serve all the columns. Each needs its own.")
def strangeness(past, later):
    return ((later - past.mean()) ** 2 / past.var()).sum(axis=1)


@wrong("The standard deviation is not squared. Divide by it first, and then square.")
def strangeness(past, later):
    return ((later - past.mean(axis=0)) ** 2 / past.std(axis=0)).sum(axis=1)


@wrong("Each column needs its own mean and standard deviation. Also, divide before you square.")
def strangeness(past, later):
    return ((later - past.mean()) ** 2 / past.std()).sum(axis=1)


@wrong("That is the square root of the score.")
def strangeness(past, later):
    z = (later - past.mean(axis=0)) / past.std(axis=0)
    return np.sqrt((z**2).sum(axis=1))


@wrong("That is the mean over the columns. Add them up.")
def strangeness(past, later):
    z = (later - past.mean(axis=0)) / past.std(axis=0)
    return (z**2).mean(axis=1)


@wrong("The distances are added before they are squared, so they can cancel.")
def strangeness(past, later):
    z = (later - past.mean(axis=0)) / past.std(axis=0)
    return z.sum(axis=1) ** 2


@wrong("That is one sum for each column. Each row needs its own.")
def strangeness(past, later):
    z = (later - past.mean(axis=0)) / past.std(axis=0)
    return (z**2).sum(axis=0)


# Exercise 3


@examples
def draw_catch(rng):
    for clause, top in {"the top row is genuine": [0, 1], "the top row is a fraud": [1, 0]}.items():
        fraud = np.r_[top, rng.permutation([1, 1, 0, 0, 0]), 1]
        amount = np.r_[rng.integers(200, 300, 2), rng.integers(5, 60, 6)]
        weight = np.where(fraud, 1, rng.integers(3, 8))
        order = np.roll(np.arange(8), rng.integers(2, 6))
        yield clause, fraud[order], amount[order], weight[order], np.arange(8, 0, -1)[order] / 10


def running(values, score):
    return np.r_[0, values[np.argsort(-score)].cumsum()]


def draw_shares(ax, reviews, score, cases, money, top=1):
    for name, worth in {"Cases": cases, "Money": money}.items():
        ax.plot(reviews, top * running(worth, score) / worth.sum(), label=name)
    ax.set(xlabel="Reviews", ylabel="Share")
    ax.legend()


def drop_origin(ax):
    for line in ax.lines:
        line.set_data(*line.get_xydata()[1:].T)


@right
def draw_catch(ax, fraud, amount, weight, score):
    draw_shares(ax, running(weight, score), score, fraud, fraud * amount)


@right
def draw_catch(ax, fraud, amount, weight, score):
    rows = pd.DataFrame({"n": weight, "money": amount * fraud, "cases": fraud}, index=score)
    totals = rows.sort_index(ascending=False).cumsum()
    for name in ["money", "cases"]:
        ax.plot([0, *totals["n"]], [0, *totals[name] / totals[name].max()], "o-", label=name)
    ax.set(xlabel="Alerts", ylabel="Caught")
    ax.legend()


@wrong("The horizontal axis counts rows. Add up their weights.")
def draw_catch(ax, fraud, amount, weight, score):
    draw_shares(ax, np.arange(len(score) + 1), score, fraud, fraud * amount)


@wrong("The horizontal axis is a share. It must be the number of payments reviewed.")
def draw_catch(ax, fraud, amount, weight, score):
    draw_shares(ax, running(weight, score) / weight.sum(), score, fraud, fraud * amount)


@wrong("The queue begins with the lowest score, and the horizontal axis counts rows, not weights.")
def draw_catch(ax, fraud, amount, weight, score):
    draw_shares(ax, np.arange(len(score) + 1), -score, fraud, fraud * amount)


@wrong("The money includes genuine payments. Only a fraud's amount is stopped.")
def draw_catch(ax, fraud, amount, weight, score):
    draw_shares(ax, running(weight, score), score, fraud, amount)


@wrong("The queue begins with the lowest score. Begin with the highest.")
def draw_catch(ax, fraud, amount, weight, score):
    draw_shares(ax, running(weight, -score), -score, fraud, fraud * amount)


@wrong("The queue begins with the lowest score, not the highest. Also, (0, 0) is missing.")
def draw_catch(ax, fraud, amount, weight, score):
    draw_shares(ax, running(weight, -score), -score, fraud, fraud * amount)
    drop_origin(ax)


@wrong("The weights are added in the table's order. Sort them by the score too.")
def draw_catch(ax, fraud, amount, weight, score):
    draw_shares(ax, np.r_[0, weight.cumsum()], score, fraud, fraud * amount)


@wrong("The weights are not sorted by the score. Also, (0, 0) is missing.")
def draw_catch(ax, fraud, amount, weight, score):
    draw_shares(ax, np.r_[0, weight.cumsum()], score, fraud, fraud * amount)
    drop_origin(ax)


@wrong("The shares are in per cent. Both lines must end at 1.")
def draw_catch(ax, fraud, amount, weight, score):
    draw_shares(ax, running(weight, score), score, fraud, fraud * amount, top=100)


# Exercise 4


@examples
def restore_prior(rng):
    yield (
        "few genuine payments were kept",
        rng.uniform(0.1, 0.9, 3).round(2),
        rng.integers(2, 15) / 100,
    )
    yield "most were kept", rng.uniform(0.1, 0.9, 4).round(2), rng.integers(60, 90) / 100
    yield "some probabilities are 0 or 1", np.array([0, rng.integers(1, 9) / 10, 1]), 0.25


@right
def restore_prior(p, kept):
    return special.expit(special.logit(p) + np.log(kept))


@right
def restore_prior(p, kept):
    return [value / (value + (1 - value) / kept) for value in p]


@wrong("The probability is multiplied by `kept`. It is the odds that must be.")
def restore_prior(p, kept):
    return p * kept


@wrong("The odds are divided by `kept`, which makes fraud likelier still. Multiply them.")
def restore_prior(p, kept):
    return p / (p + kept * (1 - p))


@wrong("Those are the real odds. Turn them back into probabilities.")
def restore_prior(p, kept):
    return kept * p / (1 - p)


@wrong("A probability of 1 has infinite odds, and gives `nan`. Simplify the fraction.")
def restore_prior(p, kept):
    odds = kept * p / (1 - p)
    return odds / (1 + odds)


@wrong("That is right only when a fifth was kept. Use `kept`.")
def restore_prior(p, kept):
    return p / (p + 5 * (1 - p))


# Exercise 5


def invented_rows(rng, size, fraud_share, shift, genuine_weight, disguised=0, strange=0):
    """A sampled table in which the components of the frauds are moved by `shift`.

    The share `disguised` of the large frauds are not moved, so they look genuine. The share
    `strange` of the genuine rows have unusual values in the components that reveal nothing.
    """
    place = rng.permutation(size)
    fraud, is_large = place < fraud_share * size, place % 12 < 5
    is_moved = fraud & ~(is_large & (rng.random(size) < disguised))
    values = rng.normal(size=(size, 28)) + np.outer(is_moved, shift)
    values[np.outer(~fraud & (rng.random(size) < strange), shift == 0)] *= 2
    amount = np.where(is_large, rng.integers(120, 180, size), rng.integers(1, 6, size))
    return pd.DataFrame(values.round(2), columns=COMPONENTS).assign(
        seconds=np.linspace(0, 86_399, size).astype(int),
        amount=amount.astype(float),
        fraud=fraud.astype(int),
        weight=np.where(fraud, 1, genuine_weight),
    )


def invented_shift(rng, size):
    """Two components reveal fraud. `v14`, the notebook's favourite, is never one of them."""
    shift = np.zeros(28)
    shift[rng.choice(np.delete(np.arange(28), 13), 2, replace=False)] = size * rng.choice(
        [-1, 1], 2
    )
    return shift


def require_probabilities(job, past, later):
    found = np.asarray(job(past, later), dtype=float)
    check.that(
        found.shape == (len(later),) and ((found >= 0) & (found <= 1)).all(),
        "Return one probability, between 0 and 1, for each row of `later`.",
    )
    return found


def require_total(found, truth, weight):
    ratio = found.sum() / truth.sum()
    detail = f"The total is {ratio:.2f} times the truth, when genuine rows weigh {weight}."
    check.that(
        ratio < 1.6,
        "The probabilities add up to too many frauds. What share of the real genuine payments does the model see, in this table? Count the file's own sampling, and any that the job adds.",
        detail,
    )
    check.that(
        ratio > 1 / 1.6,
        "The probabilities add up to too few frauds. Is each sampling undone exactly once, with this table's weights?",
        detail,
    )


def follows(found, truth):
    return np.ptp(found) > 0 and np.corrcoef(found, truth)[0, 1] > 0.5


def new_seed(rng):
    return rng.integers(2**32)


@cache
def invented_night(seed, weight, is_corrupt=False):
    """The past, 600 ordinary payments and then 20 obvious frauds, and the truth for the 600."""
    rng = np.random.default_rng(seed)
    shift, fraud_share = invented_shift(rng, 0.8), rng.uniform(0.2, 0.3)
    past = invented_rows(rng, 1800, fraud_share, shift, weight)
    if is_corrupt:
        rows = rng.choice(past.index[past["fraud"] == 1], 2, replace=False)
        for row, column in zip(rows, np.flatnonzero(shift)):
            past.iloc[row, column] = -np.sign(shift[column]) * rng.integers(5000, 9999)
    ordinary = rng.normal(size=(600, 28)).round(2)
    later = pd.DataFrame(np.vstack([ordinary, ordinary[:20] + 10 * shift]), columns=COMPONENTS)
    prior = np.log(fraud_share / (1 - fraud_share) / weight)
    return past, later, special.expit(prior + (ordinary - shift / 2) @ shift)


@case("the file keeps another share of the genuine payments")
def nightly_probabilities(nightly_probabilities, rng):
    weight = rng.integers(25, 40)
    past, later, truth = invented_night(new_seed(rng), weight)
    found = require_probabilities(nightly_probabilities, past, later)
    found, obvious_frauds = np.split(found, [len(truth)])
    check.that(
        not 1.7 < found.sum() / truth.sum() < 2.5,
        "The probabilities add up to about twice too many frauds. If the job still drops half of the genuine rows, is that undone as well as the file's own sampling?",
    )
    require_total(found, truth, weight)
    check.that(
        follows(found, truth),
        "The total is right, but the probabilities do not follow each payment's risk.",
    )
    check.that(
        obvious_frauds.mean() > 0.25,
        "Obvious frauds get a low probability. Does the correction scale the probabilities, where it should scale the odds?",
        f"Their mean probability is {obvious_frauds.mean():.2f}.",
    )

    weight = rng.integers(2, 5)
    past, later, truth = invented_night(new_seed(rng), weight)
    found = require_probabilities(nightly_probabilities, past, later)[: len(truth)]
    require_total(found, truth, weight)

    past, later, truth = invented_night(new_seed(rng), 2, is_corrupt=True)
    found = require_probabilities(nightly_probabilities, past, later)[: len(truth)]
    check.that(
        follows(found, truth),
        "Two corrupt values in `past` ruin the probabilities. The job coped with those as it was given, so keep the part of it that did so.",
    )
    require_total(found, truth, 2)


def clipped(table):
    return table[COMPONENTS].to_numpy().clip(-20, 20)


def row_chances(past, later, **options):
    model = LogisticRegression(**options).fit(clipped(past), past["fraud"])
    return model.predict_proba(clipped(later))[:, 1]


def weighted_chances(past, later, strength=1.0):
    model = LogisticRegression(C=strength, solver="newton-cholesky")
    model.fit(past[COMPONENTS], past["fraud"], sample_weight=past["weight"])
    return model.predict_proba(later[COMPONENTS])[:, 1]


def with_odds_divided(chances, factor):
    return special.expit(special.logit(chances) - np.log(factor))


@right
def nightly_probabilities(past, later):
    past[COMPONENTS] = clipped(past)
    return weighted_chances(past, later, strength=0.01)


@right
def nightly_probabilities(past, later):
    is_plausible = (past[COMPONENTS].abs() < 100).all(axis=1)
    return weighted_chances(past[is_plausible], later)


@right
def nightly_probabilities(past, later):
    odds = past["weight"] @ (1 - past["fraud"]) / past["fraud"].sum()
    return with_odds_divided(row_chances(past, later, class_weight="balanced"), odds)


@wrong("too many frauds")
def nightly_probabilities(past, later):
    return row_chances(past, later)


@wrong("too many frauds")
def nightly_probabilities(past, later):
    return with_odds_divided(row_chances(past, later), 5)


@wrong("about twice too many")
def nightly_probabilities(past, later):
    thinned = past.drop(past.index[past["fraud"] == 0][::2])
    return with_odds_divided(row_chances(thinned, later), past["weight"].max())


@wrong("corrupt values")
def nightly_probabilities(past, later):
    return weighted_chances(past, later, strength=0.01)


@wrong("too few frauds")
def nightly_probabilities(past, later):
    return with_odds_divided(weighted_chances(past, later), past["weight"].max())


@wrong("with this table's weights")
def nightly_probabilities(past, later):
    is_corrupt = past[COMPONENTS].abs().max(axis=None) > 1000
    return with_odds_divided(row_chances(past, later), 2 if is_corrupt else 32)


@wrong("Obvious frauds get a low probability")
def nightly_probabilities(past, later):
    return row_chances(past, later) / past["weight"].max()


@wrong("Return one probability")
def nightly_probabilities(past, later):
    return special.logit(weighted_chances(past, later))


@wrong("do not follow each payment's risk")
def nightly_probabilities(past, later):
    return np.full(len(later), np.average(past["fraud"], weights=past["weight"]))


# Exercise 6


@examples
def burst_error(rng):
    hour = np.repeat([0, 1, 2], [2, 3, 2])
    yield "the hours are in order", rng.integers(1, 9, 7) + 9 * (hour == 1), hour
    hour = rng.permutation(np.repeat([3, 4, 9, 20], [1, 4, 2, 2]))
    yield "the hours are shuffled, and have gaps", rng.normal(1, 4, 9).round(1), hour


def totals_of(values, hour):
    return np.array([values[hour == one].sum() for one in set(hour)])


@right
def burst_error(values, hour):
    totals = totals_of(values, hour)
    return np.sqrt(len(totals) * totals.var(ddof=1))


@right
def burst_error(values, hour):
    totals = totals_of(values, hour)
    return pd.Series(totals).sem() * len(totals)


@wrong("The standard deviation divides by H. Divide by H − 1, with `ddof=1`.")
def burst_error(values, hour):
    totals = totals_of(values, hour)
    return totals.std() * np.sqrt(len(totals))


@wrong("That is the error of the mean hour. The total is H times that mean.")
def burst_error(values, hour):
    return pd.Series(totals_of(values, hour)).sem()


@wrong("That is the error of the mean hour, not of the total. Also, divide by H − 1, not by H.")
def burst_error(values, hour):
    totals = totals_of(values, hour)
    return totals.std() / np.sqrt(len(totals))


@wrong("That is the standard deviation of one hour. The total has H of them.")
def burst_error(values, hour):
    return totals_of(values, hour).std(ddof=1)


@wrong("Each row is taken as one observation. Add up each hour first.")
def burst_error(values, hour):
    return values.std(ddof=1) * np.sqrt(len(values))


@wrong("The square root is of the number of rows. It must be of the number of hours.")
def burst_error(values, hour):
    return totals_of(values, hour).std(ddof=1) * np.sqrt(len(values))


@wrong("The square root is of the number of rows, not of hours. Also, divide by H − 1, not by H.")
def burst_error(values, hour):
    return totals_of(values, hour).std() * np.sqrt(len(values))


@wrong("Hours that do not occur are counted as zeros. Use only those that occur.")
def burst_error(values, hour):
    totals = np.bincount(hour, values)
    return totals.std(ddof=1) * np.sqrt(len(totals))


# Exercise 7


def share_stopped(table, score, capacity):
    """The total of the notebook's `money_stopped`."""
    order = np.argsort(-np.asarray(score, dtype=float), kind="stable")
    fraud, amount, weight = (table[name].to_numpy() for name in ["fraud", "amount", "weight"])
    reached = order[weight[order].cumsum() <= capacity * weight.sum()]
    return fraud[reached] @ amount[reached] / (fraud @ amount)


class Contest:
    """A day to be ranked, and its baselines. It serves every submission, so do not change it."""

    def __init__(self, past, later, capacity):
        self.past, self.later, self.capacity = past, later, capacity

    @cached_property
    def shown(self):
        return self.later[[*COMPONENTS, "amount"]].reset_index(drop=True)

    @cached_property
    def by_amount(self):
        return share_stopped(self.later, self.later["amount"], self.capacity)

    @cached_property
    def by_logit(self):
        score = weighted_chances(self.past, self.later, strength=0.01)
        return share_stopped(self.later, score, self.capacity)


def checked_entry(method, contest):
    """The share of the fraud money that a method stops, and its forecast."""
    result = method(contest.past, contest.shown, contest.capacity)
    check.that(
        isinstance(result, tuple | list) and len(result) == 2,
        "Return a pair: the scores, and then the forecast.",
    )
    score, forecast = result
    check.that(
        np.shape(score) == (len(contest.later),) and not pd.isna(score).any(),
        "The first part of the pair must hold one score for each row of `later`, with none missing.",
    )
    check.that(
        np.ndim(forecast) == 0 and 0 <= forecast <= 1,
        "The forecast must be one number between 0 and 1: a share of the fraud money.",
    )
    return share_stopped(contest.later, score, contest.capacity), forecast


@cache
def invented_contest(seed, size=2400, reviews_per_fraud=0.36, disguised=0):
    rng = np.random.default_rng(seed)
    shift, fraud_share = invented_shift(rng, 3.5), rng.uniform(0.25, 0.35)
    past, later = (
        invented_rows(rng, rows, fraud_share, shift, 5, disguised, strange=0.1)
        for rows in [size, size // 2]
    )
    reviews = rng.uniform(0.95, 1.05) * reviews_per_fraud * later["fraud"].sum()
    return Contest(past, later, reviews / later["weight"].sum())


def require_learning(method, rng):
    """On an invented day: the method's result, its forecast, and the plain logit's result."""
    contest = invented_contest(new_seed(rng))
    own, forecast = checked_entry(method, contest)
    logit = contest.by_logit
    check.that(
        own >= logit / 2,
        "On an invented day, the queue stops less than half as much as the plain logit. Does it learn from the labels of `past`, and does a higher score mean an earlier review?",
        f"It stops {own:.0%} of the fraud money, and the logit stops {logit:.0%}.",
    )
    return own, forecast, logit


@cache
def rehearsal():
    payments = pd.read_csv("data/payments.csv.gz")
    is_early = payments["seconds"] < 12 * 3600
    return Contest(payments[is_early], payments[~is_early], 1 / 2000)


@case("other components reveal fraud on an invented day", step="learning")
def rank_payments(rank_payments, rng):
    require_learning(rank_payments, rng)


@case("it runs on an invented day, and then on `late`", step="a rehearsal against the amounts")
def rank_payments(rank_payments, rng):
    require_learning(rank_payments, rng)
    own, _ = checked_entry(rank_payments, rehearsal())
    check.that(
        own > rehearsal().by_amount,
        "In the rehearsal, the queue stops no more than the largest amounts do. How many of its alerts are frauds?",
    )


@case(
    "it meets the plain logit on an invented day and on `late`",
    step="a rehearsal against the logit",
)
def rank_payments(rank_payments, rng):
    own, _, logit = require_learning(rank_payments, rng)
    check.that(
        own >= 1.3 * logit,
        "On an invented day, the queue does not stop 1.3 times as much as the plain logit. Does it treat a small fraud and a large one alike?",
        f"It stops {own:.0%} of the fraud money, and the logit stops {logit:.0%}.",
    )
    own, _ = checked_entry(rank_payments, rehearsal())
    logit = rehearsal().by_logit
    check.that(
        own > logit,
        "In the rehearsal, the queue is not ahead of the plain logit. How many of its alerts are genuine payments, and what probabilities did your model give them?",
        f"It stops {own:.0%} of the fraud money, and the logit stops {logit:.0%}.",
    )


@cache
def odd_payment_contest(seed, sign):
    """Nothing reveals fraud, and two odd payments hold nearly all the past's fraud money.

    A model that was fitted on them finds them, whichever `sign` their components have.
    """
    rng = np.random.default_rng(seed)
    past, later = (invented_rows(rng, size, 0.03, np.zeros(28), 5) for size in [1500, 200])
    frauds, genuine = past.index[past["fraud"] == 1], past.index[past["fraud"] == 0]
    odd = rng.choice(frauds[:6]), rng.choice(frauds[-6:])
    odder = rng.choice(genuine, 12, replace=False)
    past.loc[frauds, "amount"] = 0.1
    past.loc[[*odd, *odder], "amount"] = 150.0
    past.loc[odder, COMPONENTS] *= 6  # so that being strange is not enough
    past.loc[list(odd), COMPONENTS] = 0.0
    for row, columns in zip(odd, [COMPONENTS[:14], COMPONENTS[14:]]):
        past.loc[row, columns] = sign * rng.choice([-6.0, 6.0], 14)
    return Contest(past, later, 0.004)


def require_unfitted_rows(method, seed):
    """An honest trial may find an odd payment by luck, so its mirror image and another day follow."""
    for day, sign in [(seed, 1), (seed, -1), (seed + 1, 1), (seed + 1, -1)]:
        _, forecast = checked_entry(method, odd_payment_contest(day, sign))
        if forecast < 0.6:
            break
    check.that(
        forecast < 0.6,
        "The forecast counts on catching a large fraud that resembles no other. Is it measured on rows that the model was not fitted on?",
        f"It was {forecast:.2f}, where nothing revealed fraud.",
    )


def require_close(result, forecast, sentence):
    detail = f"It was {forecast:.2f}, and the result was {result:.2f}."
    check.that(abs(forecast - result) <= 0.2, sentence, detail)


@case("its forecasts are compared with its results on invented days", step="the forecast")
def rank_payments(rank_payments, rng):
    own, forecast, _ = require_learning(rank_payments, rng)
    check.that(
        own < 0.3 or not own / 30 < forecast < own / 8,
        "The forecast is a small fraction of the result. `money_stopped` gives one share for each hour: are they added up, and is the given `capacity` used?",
        f"It was {forecast:.2f}, and the result was {own:.2f}.",
    )
    missed = "The forecast misses the result by more than 0.2. Is it the share of the fraud money that this method stops, measured on `past` at the given `capacity`?"
    require_close(own, forecast, missed)
    small_team = invented_contest(new_seed(rng), 1200, reviews_per_fraud=rng.uniform(0.06, 0.1))
    require_close(*checked_entry(rank_payments, small_team), missed)
    well_hidden = invented_contest(new_seed(rng), disguised=rng.uniform(0.8, 0.9))
    require_close(
        *checked_entry(rank_payments, well_hidden),
        "On a day when most of the large frauds look genuine, the forecast is far from the result. Is it the share of the fraud money that the method really stops, on rows of `past` that it was not fitted on?",
    )
    require_unfitted_rows(rank_payments, new_seed(rng))


def entry(score, past, later, capacity, share=0.5):
    """The scores of `score(past, later)`, with a forecast from the last part of the past."""
    cut = int(share * len(past))
    older, recent = past[:cut], past[cut:]
    return score(past, later), share_stopped(recent, score(older, recent), capacity)


def logit_loss(past, later):
    return weighted_chances(past, later, strength=0.1) * later["amount"]


@right
def rank_payments(past, later, capacity):
    return entry(logit_loss, past, later, capacity, share=0.67)


@right
def rank_payments(past, later, capacity):
    def restored_loss(past, later):
        return with_odds_divided(row_chances(past, later, C=0.1), 5) * later["amount"]

    score, forecast = entry(restored_loss, past, later, capacity)
    return list(score), round(forecast, 2)


@right
def rank_payments(past, later, capacity):
    def boosted_loss(past, later):
        model = HistGradientBoostingClassifier(
            max_iter=25,
            max_depth=3,
            l2_regularization=10,
            max_bins=63,
            early_stopping=False,
            random_state=0,
        )
        model.fit(past[COMPONENTS], past["fraud"])
        chances = with_odds_divided(model.predict_proba(later[COMPONENTS])[:, 1], 5)
        return chances * later["amount"]

    return entry(boosted_loss, past, later, capacity)


@wrong("Return a pair")
def rank_payments(past, later, capacity):
    return logit_loss(past, later)


@wrong("one score for each row")
def rank_payments(past, later, capacity):
    return logit_loss(past, past), 0.5


@wrong("between 0 and 1")
def rank_payments(past, later, capacity):
    return logit_loss(past, later), 55


@wrong("less than half as much")
def rank_payments(past, later, capacity):
    return later["amount"], 0.0


@wrong("less than half as much")
def rank_payments(past, later, capacity):
    return -later["v14"], 0.1


@wrong("1.3 times as much")
def rank_payments(past, later, capacity):
    return entry(weighted_chances, past, later, capacity)


@wrong("misses the result")
def rank_payments(past, later, capacity):
    return logit_loss(past, later), 0.55


@wrong("misses the result")
def rank_payments(past, later, capacity):
    return entry(logit_loss, past, later, 1 / 2000)


@wrong("resembles no other")
def rank_payments(past, later, capacity):
    return logit_loss(past, later), share_stopped(past, logit_loss(past, past), capacity)


@wrong("resembles no other")
def rank_payments(past, later, capacity):
    older = past[: len(past) // 2]
    return logit_loss(past, later), share_stopped(older, logit_loss(past, older), capacity)


@wrong("not fitted on")
def rank_payments(past, later, capacity):
    memorised = past["fraud"] * past["amount"]  # what a deep tree gives its own training rows
    return logit_loss(past, later), share_stopped(past, memorised, capacity)


@wrong("look genuine")
def rank_payments(past, later, capacity):
    reviews_per_fraud = capacity * past["weight"].sum() / past["fraud"].sum()
    return logit_loss(past, later), min(2.3 * reviews_per_fraud, 0.8)
