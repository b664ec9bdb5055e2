"""Lesson 6: examples, planted cases and model-written answers."""

from itertools import combinations, combinations_with_replacement, product

import numpy as np
import pandas as pd
from scipy import optimize, spatial, stats
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.isotonic import IsotonicRegression
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import KFold, cross_val_predict, train_test_split
from sklearn.utils.validation import check_is_fitted

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "choose_policy: StratifiedKFold(3, shuffle=True, random_state=0) → StratifiedKFold(4, shuffle=True, random_state=0)": "The folds are the student's choice.",
    "choose_policy: StratifiedKFold(3, shuffle=True, random_state=0) → StratifiedKFold(2, shuffle=True, random_state=0)": "The folds are the student's choice.",
    "choose_policy: np.arange(101) / 100 → np.arange(101) / 101": "The grid is the student's choice.",
    "choose_policy: np.arange(101) / 100 → np.arange(101) / 99": "The grid is the student's choice.",
    "choose_policy: np.arange(101) → np.arange(102)": "The grid is the student's choice.",
    "choose_policy: np.arange(101) → np.arange(100)": "The grid is the student's choice.",
    "choose_policy: if_granted @ (pds < tau) → (pds < tau) @ if_granted": "Both are vectors.",
    "choose_policy: pds < tau → pds <= tau": "No fitted PD lies exactly on a cut-off.",
    "choose_policy: fitted.predict_proba(test.drop(columns='bankrupt').to_numpy())[:, 1] < cutoff → fitted.predict_proba(test.drop(columns='bankrupt').to_numpy())[:, 1] <= cutoff": "No fitted PD lies exactly on a cut-off.",
    "bump_features: X - centre → centre - X": "The difference is squared.",
    "calibration_table: firms > 0 → firms >= 0": "0/0 is NaN too.",
    "calibration_table: firms > 0 → firms > -1": "0/0 is NaN too.",
}


# Exercise 1


@examples(without=("PolynomialFeatures",))
def quadratic_features(rng):
    def table(firms, features):
        return rng.choice(np.r_[-9:-1, 2:10], (firms, features), replace=False) / 2

    yield "there is one feature", table(3, 1)
    yield "there are two features", table(2, 2)
    yield "there are more than two features", table(2, 4)
    yield "there is one firm", table(1, 3)


def products(X, pairs):
    return [X[:, j] * X[:, k] for j, k in pairs]


def every_term(X):
    return products(X, combinations_with_replacement(range(X.shape[1]), 2))


@right
def quadratic_features(X):
    first, second = np.triu_indices(X.shape[1])
    return np.hstack([X, X[:, first] * X[:, second]])


@right
def quadratic_features(X):
    return [[*row, *(a * b for a, b in combinations_with_replacement(row, 2))] for row in X]


@wrong("The cross terms are missing. Multiply each feature by every later one too.")
def quadratic_features(X):
    return np.hstack([X, X**2])


@wrong("The squares are missing. The formula includes j = k.")
def quadratic_features(X):
    return np.column_stack([X, *products(X, combinations(range(X.shape[1]), 2))])


@wrong("Each cross term appears twice. Take only the pairs with j ≤ k.")
def quadratic_features(X):
    return np.column_stack([X, *products(X, product(range(X.shape[1]), repeat=2))])


@wrong("The original columns are missing. They come first.")
def quadratic_features(X):
    return np.column_stack(every_term(X))


@wrong("Leave out the column of ones. The logit has an intercept of its own.")
def quadratic_features(X):
    return np.column_stack([np.ones(len(X)), X, *every_term(X)])


@wrong("The terms are right, but all the squares come first. Order the products by j, then by k.")
def quadratic_features(X):
    return np.column_stack([X, X**2, *products(X, combinations(range(X.shape[1]), 2))])


@wrong(
    "The terms are right, but they are ordered by the later feature. Order them by j, then by k."
)
def quadratic_features(X):
    return np.column_stack([X, *products(X, zip(*np.tril_indices(X.shape[1])))])


# Exercise 2


@examples
def worth_lending(rng):
    def loans(funding, distances):
        """Each PD lies at a chosen multiple of its own loan's break-even point."""
        interest, lgd = rng.integers(10, 17, 4) / 100, rng.integers(3, 7, 4) / 10
        pds = rng.permutation(distances) * (interest - funding) / (interest + lgd)
        return pds.round(3), interest, lgd, funding

    yield "the decisions are clear", *loans(0.01, [0.1, 0.2, 3, 3.5])
    yield "funding is free and the decisions are close", *loans(0.0, [0.9, 0.97, 1.03, 1.1])
    yield "funding has a cost and the decisions are close", *loans(0.06, [0.9, 0.97, 1.03, 1.1])
    # Each usual mistake about the funding stops lending at a different one of these PDs.
    ladder = rng.permutation([0.13, 0.145, 0.157, 0.165, 0.175, 0.2, 0.28, 0.35])
    yield (
        "funding has a cost and only the PDs differ",
        ladder,
        *np.full((8, 2), [0.15, 0.5]).T,
        0.06,
    )
    exact = np.array([0.25, 0.125]), np.full(2, 0.25), np.full(2, 0.75), 0.0
    yield "an expected profit is exactly zero", *exact


@right
def worth_lending(pds, interest, lgd, funding):
    return pds < (interest - funding) / (interest + lgd)


@right
def worth_lending(pds, interest, lgd, funding):
    return [
        (1 - p) * (1 + r) + p * (1 - lost) > 1 + funding for p, r, lost in zip(pds, interest, lgd)
    ]


@wrong("A loan with an expected profit of exactly zero is accepted. It must be strictly positive.")
def worth_lending(pds, interest, lgd, funding):
    return pds <= (interest - funding) / (interest + lgd)


@wrong("The cost of funding is left out. The bank pays it in both outcomes.")
def worth_lending(pds, interest, lgd, funding):
    return (1 - pds) * interest > pds * lgd


@wrong("The funding is paid only when the loan is repaid. The bank owes it after a default too.")
def worth_lending(pds, interest, lgd, funding):
    return (1 - pds) * (interest - funding) > pds * lgd


@wrong("The gain is counted as certain. Only a survivor brings it, so weight it by 1 − PD.")
def worth_lending(pds, interest, lgd, funding):
    return interest - funding > pds * (lgd + funding)


@wrong("The interest is counted as certain. A defaulter pays none.")
def worth_lending(pds, interest, lgd, funding):
    return interest - funding > pds * lgd


@wrong("The LGD is treated as the share recovered. It is the share that is lost.")
def worth_lending(pds, interest, lgd, funding):
    return (1 - pds) * (1 + interest) + pds * lgd > 1 + funding


@wrong("The repaid loan itself is counted as a gain. The bank pays that 1 back to its own lender.")
def worth_lending(pds, interest, lgd, funding):
    return (1 - pds) * (1 + interest - funding) > pds * (lgd + funding)


@wrong("Those are the expected profits. Return True or False for each loan.")
def worth_lending(pds, interest, lgd, funding):
    return (1 - pds) * interest - pds * lgd - funding


@wrong("The funding makes the loss smaller. After a default, it adds to what the bank loses.")
def worth_lending(pds, interest, lgd, funding):
    return (1 - pds) * (interest - funding) > pds * (lgd - funding)


@wrong("The funding is counted as income. The bank pays back the whole of `1 + funding`.")
def worth_lending(pds, interest, lgd, funding):
    return (1 - pds) * interest - pds * lgd + funding > 0


# Exercise 3


def outcomes(rng, firms, defaulters):
    return rng.permutation(np.arange(firms) < defaulters).astype(int)


@examples
def book_profit(rng):
    order = rng.permutation(5)
    defaulted = np.array([0, 1, 0, 1, 0])[order]
    pds = np.sort(rng.choice(np.arange(1, 40), 5, replace=False))[order] / 100
    ead, terms = (
        10 * rng.choice(np.arange(2, 30), 5, replace=False),
        (rng.integers(6, 13) / 100, rng.integers(6, 9) / 10),
    )
    yield "there is only one firm", defaulted[:1], pds[:1], ead[:1], 0.9, *terms
    yield "every firm gets a loan of 1", defaulted, pds, np.ones(5), 0.9, *terms
    yield "every firm gets a loan of its own size", defaulted, pds, ead, 0.9, 0.15, 0.4
    yield "some firms are refused", defaulted, pds, ead, np.median(pds) + 0.005, *terms
    yield "a PD equals the cut-off", defaulted, pds, ead, np.median(pds), *terms
    yield "every firm is refused", defaulted, pds, ead, 0.005, *terms


def earned(chances, lent, margin, lgd):
    return lent @ (margin - chances * (margin + lgd))


@right
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    return [earned(chances, ead * (pds < tau), margin, lgd) for chances in (pds, defaulted)]


@right
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    expected = realised = 0
    for failed, p, amount in zip(defaulted, pds, ead):
        if p < tau:
            expected += amount * ((1 - p) * margin - p * lgd)
            realised += -amount * lgd if failed else amount * margin
    return expected, realised


@wrong("A firm whose PD equals the cut-off gets a loan. It must be refused.")
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    return tuple(earned(chances, ead * (pds <= tau), margin, lgd) for chances in (pds, defaulted))


@wrong("That is the profit on the refused firms. The bank lends below the cut-off.")
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    return tuple(earned(chances, ead * (pds >= tau), margin, lgd) for chances in (pds, defaulted))


@wrong("Every loan is counted as 1. Gains and losses are shares of each loan's EAD.")
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    return tuple(earned(chances, 1.0 * (pds < tau), margin, lgd) for chances in (pds, defaulted))


@wrong("The expected profit counts the margin as certain. Only a repaid loan earns it.")
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    lent = ead * (pds < tau)
    return lent @ (margin - pds * lgd), earned(defaulted, lent, margin, lgd)


@wrong("The first result is the expected loss. Return the expected profit, with the margin.")
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    lent = ead * (pds < tau)
    return lent @ pds * lgd, earned(defaulted, lent, margin, lgd)


@wrong("The expected profit includes the refused firms. They get no loan, and add nothing.")
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    return earned(pds, ead, margin, lgd), earned(defaulted, ead * (pds < tau), margin, lgd)


@wrong("The LGD is treated as the share recovered. It is the share that is lost.")
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    return tuple(earned(p, ead * (pds < tau), margin, 1 - lgd) for p in (pds, defaulted))


@wrong("The realised profit includes the refused firms. They get no loan, and add nothing.")
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    return earned(pds, ead * (pds < tau), margin, lgd), earned(defaulted, ead, margin, lgd)


@wrong("Those are averages over the loans. Return the totals.")
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    lent = ead * (pds < tau)
    return tuple(earned(p, lent, margin, lgd) / np.sum(pds < tau) for p in (pds, defaulted))


@wrong("In the realised profit, a default costs only `lgd`. That is a share of the loan's EAD.")
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    each = np.where(defaulted == 1, -lgd, ead * margin)
    return earned(pds, ead * (pds < tau), margin, lgd), each @ (pds < tau)


@wrong("Only the last loan is counted. Add each loan to the totals.")
def book_profit(defaulted, pds, ead, tau, margin, lgd):
    last = np.flatnonzero(pds < tau)[-1:]
    return tuple(earned(p[last], ead[last], margin, lgd) for p in (pds, defaulted))


# Exercise 4


@examples
def draw_profit_curve(rng):
    defaulted, cutoffs = outcomes(rng, 9, 3), np.array([0.05, 0.15, 0.25, 0.4, 0.5])
    pds = rng.choice(np.arange(2, 60, 2), 9, replace=False) / 100 + 0.001
    yield "no PD equals a cut-off", defaulted, pds, cutoffs, 1, rng.integers(4, 9)
    yield "some PDs equal a cut-off", defaulted, rng.choice(cutoffs, 9), cutoffs[1:], 3, 11


def draw_lines(ax, cutoffs, profits, everybody, break_even):
    ax.plot(cutoffs, profits, "o-", label="Profit")
    ax.plot([0, 1], [everybody, everybody], label="No model")
    ax.plot([break_even, break_even], [-5, 5], label="Break-even PD")
    ax.set(xlabel="τ", ylabel="Profit")
    ax.legend()


@right
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    each = gain - defaulted * (gain + loss)
    draw_lines(ax, cutoffs, (pds < cutoffs[:, None]) @ each, each.sum(), gain / (gain + loss))


@right
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    def profit(tau):
        return gain * sum(pds[defaulted == 0] < tau) - loss * sum(pds[defaulted == 1] < tau)

    ax.plot(cutoffs, [profit(tau) for tau in cutoffs], label="profit at each cut-off")
    ax.hlines(profit(2), 0, 0.5, label="profit of lending to all")
    ax.vlines(1 / (1 + loss / gain), -10, 10, label="cut-off from the costs")
    ax.set(xlabel="cut-off for the PD", ylabel="realised profit")
    ax.legend()


@wrong("A firm whose PD equals the cut-off gets a loan. It must be refused.")
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    each = gain - defaulted * (gain + loss)
    draw_lines(ax, cutoffs, (pds <= cutoffs[:, None]) @ each, each.sum(), gain / (gain + loss))


@wrong("The curve shows the profit on the refused firms. The bank lends below the cut-off.")
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    each = gain - defaulted * (gain + loss)
    draw_lines(ax, cutoffs, (pds >= cutoffs[:, None]) @ each, each.sum(), gain / (gain + loss))


@wrong("The vertical line is at the gain over the loss. That gives odds, and τ* is a probability.")
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    each = gain - defaulted * (gain + loss)
    draw_lines(ax, cutoffs, (pds < cutoffs[:, None]) @ each, each.sum(), gain / loss)


@wrong("The profits are those that the PDs predict. Draw the realised ones, from the outcomes.")
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    each = gain - pds * (gain + loss)
    draw_lines(ax, cutoffs, (pds < cutoffs[:, None]) @ each, each.sum(), gain / (gain + loss))


@wrong("The horizontal line is at the last cut-off's profit, but that still refuses some firms.")
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    profits = (pds < cutoffs[:, None]) @ (gain - defaulted * (gain + loss))
    draw_lines(ax, cutoffs, profits, profits[-1], gain / (gain + loss))


@wrong("A default adds to the profit. `loss` is a positive number, so subtract it.")
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    each = np.where(defaulted == 1, loss, gain)
    draw_lines(ax, cutoffs, (pds < cutoffs[:, None]) @ each, each.sum(), gain / (gain + loss))


@wrong(
    "The vertical line is at the curve's highest point. τ* comes from the gain and the loss alone."
)
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    each = gain - defaulted * (gain + loss)
    profits = (pds < cutoffs[:, None]) @ each
    draw_lines(ax, cutoffs, profits, each.sum(), cutoffs[profits.argmax()])


@wrong("The vertical line is at the lesson's 1/11. Work τ* out from `gain` and `loss`.")
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    each = gain - defaulted * (gain + loss)
    profits = (pds < cutoffs[:, None]) @ each
    draw_lines(ax, cutoffs, profits, each.sum(), 1 / 11)


@wrong(
    "The horizontal line assumes that every firm repays. Lending to everybody includes the defaulters."
)
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    each = gain - defaulted * (gain + loss)
    profits = (pds < cutoffs[:, None]) @ each
    draw_lines(ax, cutoffs, profits, gain * len(pds), gain / (gain + loss))


@wrong("In the horizontal line, the defaulters earn `gain` too. Only a repaid loan does.")
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    profits = (pds < cutoffs[:, None]) @ (gain - defaulted * (gain + loss))
    draw_lines(ax, cutoffs, profits, np.sum(gain - defaulted * loss), gain / (gain + loss))


@wrong("The profits are averages per applicant. Draw the totals.")
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    each = (gain - defaulted * (gain + loss)) / len(pds)
    draw_lines(ax, cutoffs, (pds < cutoffs[:, None]) @ each, each.sum(), gain / (gain + loss))


@wrong("The vertical line is at 1 − τ*. The gain belongs on top of the fraction.")
def draw_profit_curve(ax, defaulted, pds, cutoffs, gain, loss):
    each = gain - defaulted * (gain + loss)
    draw_lines(ax, cutoffs, (pds < cutoffs[:, None]) @ each, each.sum(), loss / (gain + loss))


# Exercise 5


def credit_lines(rng, safe_grade_defaults, percent_used=(70, 96)):
    """The defaulters agree on their shares, so that every sound way to average them is right."""
    grade = np.repeat([1, 2], [3, 5])
    defaulted = np.array([safe_grade_defaults, 0, 0, 1, 1, 1, 0, 0])
    secured = np.array([1, 0, 1, 0, 1, 0, 1, 1])
    limit = 100 * rng.choice(np.arange(2, 20), 8, replace=False)
    # All survivors but one agree too, so the commonest share need not be the defaulters'.
    used_by_survivors = np.r_[np.full(7, rng.integers(1, 4) / 10), 1]
    owed = (
        limit * np.where(defaulted, rng.integers(*percent_used) / 100, used_by_survivors)
    ).round()
    lgds = np.array([rng.integers(55, 90), rng.integers(10, 45)]) / 100
    lost = np.where(defaulted, owed * lgds[secured], np.nan)
    history = pd.DataFrame({"grade": grade, "secured": secured, "limit": limit})
    history = history.assign(defaulted=defaulted, owed=owed, lost=lost)
    history = history.sample(frac=1, random_state=rng, ignore_index=True)
    limits = 100 * rng.integers(2, 20, 3)
    return history, pd.DataFrame({"grade": [2, 1, 2], "secured": [1, 0, 0], "limit": limits})


@examples
def loss_provisions(rng):
    yield "every grade has had a default", *credit_lines(rng, 1)
    yield "one grade has never had a default", *credit_lines(rng, 0)
    yield "firms use little of their limits", *credit_lines(rng, 1, percent_used=(3, 10))


def defaulters(history):
    return history[history["defaulted"] == 1]


def share_used(rows):
    return (rows["owed"] / rows["limit"]).mean()


def shares_lost(rows, of="owed"):
    return (rows["lost"] / rows[of]).groupby(rows["secured"]).mean()


def provisions(history, loans, used, lgds=None, floor=0.0003):
    pds = history.groupby("grade")["defaulted"].mean().clip(lower=floor)
    lgds = shares_lost(history) if lgds is None else lgds
    return loans["grade"].map(pds) * loans["secured"].map(lgds) * used * loans["limit"]


@right
def loss_provisions(history, loans):
    failed = history.dropna()
    return list(provisions(history, loans, failed["owed"].sum() / failed["limit"].sum()))


@right
def loss_provisions(history, loans):
    return provisions(history, loans, 1, shares_lost(history, of="limit")).to_numpy()


@right
def loss_provisions(history, loans):
    used = history["owed"] / history["limit"]
    _, at_default = np.polyval(np.polyfit(history["defaulted"], used, 1), [0, 1])
    return provisions(history, loans, at_default)


@wrong(
    "One estimate still mixes survivors with defaulters, although its definition is about defaulters alone."
)
def loss_provisions(history, loans):
    return provisions(history, loans, share_used(history))


@wrong(
    "One estimate still mixes survivors with defaulters, although its definition is about defaulters alone."
)
def loss_provisions(history, loans):
    return provisions(history, loans, history["owed"].sum() / history["limit"].sum())


@wrong("The floor on the PD is gone, which did no harm, and the provisions are still too low.")
def loss_provisions(history, loans):
    return provisions(history, loans, share_used(history), floor=0)


@wrong("The floor on the PD is gone. It did no harm, and a grade without defaults needs it.")
def loss_provisions(history, loans):
    return provisions(history, loans, share_used(defaulters(history)), floor=0)


@wrong("The EAD is the whole limit. Estimate from the history what share of it is owed.")
def loss_provisions(history, loans):
    return provisions(history, loans, 1)


@wrong(
    "The PDs come from the defaulters alone, so they are 1. A default rate needs the survivors too."
)
def loss_provisions(history, loans):
    return provisions(defaulters(history), loans, share_used(defaulters(history)))


@wrong("Survivors now count as losses of 0 in the LGD. It is the loss *given* a default.")
def loss_provisions(history, loans):
    return provisions(history, loans, share_used(history), shares_lost(history.fillna(0)))


@wrong(
    "The EAD is now right, but survivors count as losses of 0 in the LGD, which was sound before."
)
def loss_provisions(history, loans):
    return provisions(
        history, loans, share_used(defaulters(history)), shares_lost(history.fillna(0))
    )


@wrong("The EAD is a high quantile over all firms. Whose debts does its definition speak of?")
def loss_provisions(history, loans):
    return provisions(history, loans, (history["owed"] / history["limit"]).quantile(0.75))


@wrong("The EAD comes from the survivors. It is the amount that is owed at a default.")
def loss_provisions(history, loans):
    return provisions(history, loans, share_used(history[history["defaulted"] == 0]))


@wrong(
    "The result is scaled up by a fixed factor. Another history would need another factor, so find the estimate that is wrong."
)
def loss_provisions(history, loans):
    return provisions(history, loans, share_used(history)) / 0.58


@wrong(
    "The provisions are rescaled until their total fits the history. That hides the fault, so find the estimate that is wrong."
)
def loss_provisions(history, loans):
    return provisions(history, loans, history["lost"].sum() / provisions(history, history, 1).sum())


@wrong("The LGD is now a share of the limit, so the share that is used counts twice.")
def loss_provisions(history, loans):
    return provisions(history, loans, share_used(history), shares_lost(history, of="limit"))


@wrong(
    "Every loan gets the same EAD, the defaulters' average debt. Keep it as a share of each loan's own limit."
)
def loss_provisions(history, loans):
    return provisions(history, loans.assign(limit=defaulters(history)["owed"].mean()), 1)


@wrong(
    "The EAD is now right, but all loans get the same LGD. It must still depend on the collateral."
)
def loss_provisions(history, loans):
    lgd = (history["lost"] / history["owed"]).mean()
    return provisions(history, loans, share_used(defaulters(history)), {0: lgd, 1: lgd})


@wrong("That is the total. Return the expected loss of each loan.")
def loss_provisions(history, loans):
    return provisions(history, loans, share_used(defaulters(history))).sum()


# Exercise 6


class Planted(ClassifierMixin, BaseEstimator):
    """Looks up each firm's PD by its number, but is certain about firms that it was fitted on."""

    def __init__(self, pds=None, training_firms=0):
        self.pds, self.training_firms = pds, training_firms

    def numbers(self, X):
        X = np.asarray(X, float)
        if X.shape[1] > 5:
            check.note("given the outcome")
        numbers = X.max(axis=1)
        if not np.all((numbers % 1 == 0) & (numbers >= 0) & (numbers < len(self.pds))):
            check.note("given other numbers")
            return np.zeros(len(X), int)
        return numbers.astype(int)

    def fit(self, X, y):
        firms = self.numbers(X)
        if firms.max() >= self.training_firms:
            check.note("fitted on test")
        if np.ptp(np.asarray(y, float)) == 0:
            check.note("fitted on one class")
        self.classes_, self.known_ = np.array([0, 1]), np.full(len(self.pds), np.nan)
        self.known_[firms] = np.ravel(y)
        return self

    def predict_proba(self, X):
        check_is_fitted(self)
        firms = self.numbers(X)
        is_new = np.isnan(self.known_[firms])
        if held_out := np.count_nonzero(is_new & (firms < self.training_firms)):
            check.note({"held out": held_out})
        if not is_new.all():
            check.note("scored its own firms")
        pds = np.where(is_new, self.pds[firms], 0.001 + 0.998 * self.known_[firms])
        return np.column_stack([1 - pds, pds])

    def predict(self, X):
        check.note("gave labels")
        return (self.predict_proba(X)[:, 1] > 0.5).astype(int)


def numbered_firms(numbers, defaulted):
    """Every ratio holds the firm's number, and the defaulters come last."""
    firms = pd.DataFrame(dict.fromkeys(data.ALTMAN, numbers.astype(float)))
    return firms.assign(bankrupt=defaulted[numbers]).sort_values("bankrupt", kind="stable")


class Market:
    """Safe, doubtful and bad firms, and three models that tell different kinds apart.

    A view gives the place of each kind in one model's order. A sound policy earns at least
    `share_of_peak` of what the best one does.
    """

    def __init__(self, rng, shares, risky_rates, views, lowest_pd, costs, share_of_peak):
        size, unit = rng.integers(3800, 4200), int(rng.integers(1, 6))
        self.gain, self.loss = (unit * cost for cost in costs)
        kinds, rates = rng.choice(3, size, p=shares), np.array([0.01, *risky_rates])
        self.profitable_share = np.mean(rates[kinds] * self.loss < (1 - rates[kinds]) * self.gain)
        self.share_of_peak = share_of_peak
        defaulted = rng.random(size) < rates[kinds]
        defaulted = np.r_[defaulted, rng.random(200) < 0.5].astype(int)

        self.best, self.second, self.decoy = (f"model {x}" for x in rng.permutation(list("ABC")))
        self.pds = {}
        for name, view in zip([self.best, self.second, self.decoy], [*views, (0, 0, 0)]):
            places = stats.rankdata(np.array(view)[kinds] + rng.random(size)) / size
            # Only the decoy, which guesses on `train`, knows anything about `test`.
            later = (
                (defaulted[size:] + rng.random(200)) / 2 if name == self.decoy else rng.random(200)
            )
            self.pds[name] = rng.uniform(*lowest_pd) + rng.uniform(0.4, 0.45) * np.r_[places, later]
        self.models = {name: Planted(self.pds[name], size) for name in sorted(self.pds)}
        self.train = numbered_firms(np.arange(size), defaulted)
        self.test = numbered_firms(size + np.arange(200), defaulted)

    def pds_of(self, name, firms):
        return self.pds[name][firms["ebit"].to_numpy(int)]

    def if_granted(self, firms):
        return self.gain - firms["bankrupt"].to_numpy() * (self.gain + self.loss)

    def peak(self):
        """Where the best model passes from profitable kinds of firm to the others."""
        return np.quantile(self.pds_of(self.best, self.train), self.profitable_share)

    def earned(self, name, cutoff, firms):
        return self.if_granted(firms) * (self.pds_of(name, firms) < cutoff)


def harsh_market(rng):
    """Only the safe firms pay, although most of the doubtful ones repay too."""
    safe = rng.uniform(0.25, 0.3)
    views = [(0, 1, 2), (0, 0, 1)]
    return Market(
        rng, [safe, 0.2, 0.8 - safe], (0.4, 0.95), views, (0.3, 0.55), (1, 9), share_of_peak=0.55
    )


def mild_market(rng):
    """The doubtful firms pay too. The model that mixes them with the bad has the higher Gini."""
    bad = rng.uniform(0.09, 0.11)
    views = [(0, 0, 1), (0, 1, 1)]
    return Market(
        rng, [0.27, 0.73 - bad, bad], (0.38, 0.98), views, (0.005, 0.06), (11, 9), share_of_peak=0.9
    )


def lookalike_market(rng):
    """A mild market's costs, but here the doubtful firms do not pay, and their share varies."""
    doubtful, bad = rng.uniform(0.2, 0.5), rng.uniform(0.06, 0.12)
    shares = [1 - doubtful - bad, doubtful, bad]
    views = [(0, 1, 1), (0, 0, 1)]
    return Market(rng, shares, (0.85, 0.95), views, (0.005, 0.06), (11, 9), share_of_peak=0.91)


def require_proper_use(notes, training_firms):
    check.that(
        "given other numbers" not in notes,
        "A model is given numbers that are not the ratios of `train` or `test`. Use those two tables, not the notebook's `X` or `polish`, and do not rescale them.",
    )
    check.that(
        "given the outcome" not in notes,
        "A model is given more than the five ratios. Is `bankrupt` among the features?",
    )
    check.that(
        "fitted on test" not in notes,
        "A model is fitted on firms of `test`. They may only measure the finished policy.",
    )
    check.that(
        "fitted on one class" not in notes,
        "A model is fitted on survivors alone, or on defaulters alone. The table is sorted by outcome, so do not split it in row order.",
    )
    check.that(
        notes,
        "None of `models` is asked for the PD of a firm of `train`, so nothing there can guide the choice. Does your code choose on `test`, or use the notebook's own `candidates` or `forecasts`?",
    )
    held_out = sum(note["held out"] for note in notes if isinstance(note, dict))
    check.that(
        held_out,
        "Within `train`, the models are scored only on firms that they were fitted on, where a flexible model looks perfect. Hold some out.",
    )
    check.that(
        held_out > 0.19 * training_firms,
        "Too few held-out firms are scored to guide the choice. Use at least a fifth of `train`.",
    )


def sound_policy(choose_policy, market):
    """The answer's result, once its policy is known to earn nearly as much as the best."""
    result = choose_policy(market.train, market.test, market.models, market.gain, market.loss)
    notes = choose_policy.notes
    require_proper_use(notes, len(market.train))
    check.that(
        isinstance(result, tuple | list) and len(result) == 3,
        "Return three things: the name, the cut-off and the profits.",
    )
    name, cutoff, profits = result
    check.that(
        isinstance(name, str) and name in market.models,
        "The first result must be a name: one of the keys of `models`.",
    )
    check.that(
        np.ndim(cutoff) == 0 and cutoff is not None and 0 <= cutoff <= 1.01,
        "The second result must be one cut-off from 0 to 1. Is it a position in your grid, or a percentage?",
    )
    own = market.earned(name, cutoff, market.train).mean()
    most = market.earned(market.best, market.peak(), market.train).mean()
    if own >= market.share_of_peak * most:
        return name, cutoff, profits

    detail = f"On unseen firms like those of `train`, {name} at {cutoff:.2f} earns {own:.2f} per applicant, and {market.best} at {market.peak():.2f} earns {most:.2f}."
    pds = market.pds_of(name, market.train)
    # Where loans pay on average, lending to everybody can be the best that the second model offers.
    limited_by_model = name == market.second and own > 0
    for seen, sentence in [
        (
            "gave labels" in notes,
            "The models are asked for yes-or-no labels. A search for a cut-off needs their PDs, from `predict_proba`.",
        ),
        (
            abs(cutoff - market.gain / (market.gain + market.loss)) < 1e-9,
            "The cut-off is τ*, but these PDs are not calibrated. Search by the realised profit, from the outcomes, and not by the profit that the PDs predict.",
        ),
        (
            cutoff > pds.max() and not limited_by_model,
            "The policy lends to everybody, although refusing some firms would earn more. Does a default lower your profit? Does the bank lend *below* the cut-off? Is the highest profit the one that you keep?",
        ),
        (
            np.mean(pds < cutoff) < 0.1 and name == market.decoy,
            "The policy refuses nearly everybody, with a model that only guesses on `train`. Do you keep the best model, or just the first or the last? Does your grid reach 1? Do you add up the firms *below* the cut-off, and keep `test` out of the choice?",
        ),
        (
            np.mean(pds < cutoff) < 0.1,
            "The policy refuses nearly everybody, although many firms are worth a loan. Does your grid reach 1? Do you add up the firms *below* the cut-off, with `-loss` for a default? Do you compare total profits, not the profit per loan? Do you use the PD of class 1, and keep `test` out of the choice?",
        ),
        (
            name == market.decoy,
            "The chosen model only guesses on `train`, although it does well on `test`. Does `test` affect your choice? Do you return the best model's name, or just the first or the last?",
        ),
        (
            name == market.second,
            "Another model earns clearly more at these costs. Do you compare the models by profit, each at its own best cut-off, and not by Gini or accuracy? Do you return the winner's name?",
        ),
    ]:
        check.that(not seen, sentence, detail)
    check.that(
        False,
        "The model is right, but another cut-off earns clearly more. Do you choose it by the profit at the given `gain` and `loss`, on held-out firms of `train`, from the whole range?",
        detail,
    )


@case("defaults are costly, and the PDs are too high", step="the policy")
def choose_policy(choose_policy, rng):
    sound_policy(choose_policy, harsh_market(rng))


@case("defaults are cheap, and the ROC curves cross", step="the policy")
def choose_policy(choose_policy, rng):
    sound_policy(choose_policy, mild_market(rng))


@case("defaults are cheap, but only the safe firms pay", step="the policy")
def choose_policy(choose_policy, rng):
    sound_policy(choose_policy, lookalike_market(rng))


def require_true_profits(market, name, cutoff, profits):
    truth, if_granted = market.earned(name, cutoff, market.test), market.if_granted(market.test)
    check.that(
        np.ndim(profits) > 0,
        "The third result is a single number. Return an array, with one profit for each firm of `test`.",
    )
    profits = np.ravel(profits).astype(float)
    check.that(
        len(profits) != np.count_nonzero(truth),
        "The refused firms are left out of the profits. Each keeps its place, with a profit of 0.",
    )
    check.that(
        len(profits) == len(truth),
        "The profits must have one entry for each firm of `test`.",
        f"It gave {len(profits)} for {len(truth)} firms.",
    )
    if np.allclose(profits, truth):
        return
    others = [market.earned(other, cutoff, market.test) for other in market.models]
    for mistaken, sentence in [
        ([if_granted], "The profits are those of lending to everybody. A refused firm brings 0."),
        (
            [if_granted - truth],
            "The profits come from the refused firms. The bank lends below the cut-off.",
        ),
        (
            [np.abs(truth)],
            "In the profits, a default brings `loss`. That is a positive number, so subtract it.",
        ),
        (
            others,
            "The profits come from another model than the one that you name. After a loop, its variable holds the last model, not the best.",
        ),
    ]:
        check.that(not any(np.allclose(profits, one) for one in mistaken), sentence)
    check.that(
        np.all((profits == 0) | np.isclose(profits, if_granted)),
        "Some profits are not what the firm really brought. Each is `gain` for a survivor of `test`, `-loss` for a defaulter, or 0 for a refusal.",
    )
    check.that(
        False,
        "The firms of `test` that get loans are not those whose PD is below your cut-off. Do you use the cut-off that you return, and the PDs of class 1?",
    )


@case("defaults are cheap, and the test firms behave unlike the others", step="the profits")
def choose_policy(choose_policy, rng):
    market = mild_market(rng)
    require_true_profits(market, *sound_policy(choose_policy, market))


@case("only the safe firms pay, and the test firms behave unlike the others", step="the profits")
def choose_policy(choose_policy, rng):
    market = lookalike_market(rng)
    require_true_profits(market, *sound_policy(choose_policy, market))


def ratios_of(firms):
    return firms.drop(columns="bankrupt")


def fitted_pds(model, train, test):
    fitted = clone(model).fit(ratios_of(train), train["bankrupt"])
    return fitted.predict_proba(ratios_of(test))[:, 1]


def each_profit(firms, gain, loss):
    return np.where(firms["bankrupt"] == 1, -loss, gain)


def out_of_fold(train, models, method="predict_proba"):
    X, y, folds = ratios_of(train), train["bankrupt"], KFold(5, shuffle=True, random_state=1)
    found = {n: cross_val_predict(m, X, y, cv=folds, method=method) for n, m in models.items()}
    return {name: pds.reshape(len(y), -1)[:, -1] for name, pds in found.items()}


GRID = np.linspace(0, 1, 101)


def best_pair(forecasts, each, cutoffs=GRID):
    table = pd.DataFrame({n: (p < cutoffs[:, None]) @ each for n, p in forecasts.items()}, cutoffs)
    cutoff, name = table.stack().idxmax()
    return name, cutoff


def searched(train, models, gain, loss, cutoffs=GRID):
    return best_pair(out_of_fold(train, models), each_profit(train, gain, loss), cutoffs)


def tested(name, cutoff, train, test, models, gain, loss):
    lent = fitted_pds(models[name], train, test) < cutoff
    return name, cutoff, lent * each_profit(test, gain, loss)


@right
def choose_policy(train, test, models, gain, loss):
    fitting, validation = train_test_split(train, test_size=0.2, random_state=1)
    forecasts = {name: fitted_pds(model, fitting, validation) for name, model in models.items()}
    policy = best_pair(forecasts, each_profit(validation, gain, loss))
    return tested(*policy, fitting, test, models, gain, loss)


@right
def choose_policy(train, test, models, gain, loss):
    y, found = train["bankrupt"], []
    for name, pds in out_of_fold(train, models).items():
        fpr, tpr, cutoffs = roc_curve(y, pds)
        profits = gain * (1 - fpr) * (1 - y.mean()) - loss * (1 - tpr) * y.mean()
        found.append((profits.max(), name, cutoffs[profits.argmax()]))
    _, name, cutoff = max(found)
    _, _, profits = tested(name, cutoff, train, test, models, gain, loss)
    return [name, cutoff, pd.Series(profits, test.index)]


@right
def choose_policy(train, test, models, gain, loss):
    found = []
    for name, pds in out_of_fold(train, models).items():
        corrected = IsotonicRegression().fit_transform(pds, train["bankrupt"])
        cutoff = np.min(pds[corrected >= gain / (gain + loss)], initial=1)
        found.append((each_profit(train, gain, loss) @ (pds < cutoff), name, cutoff))
    _, name, cutoff = max(found)
    return tested(name, cutoff, train, test, models, gain, loss)


@right
def choose_policy(train, test, models, gain, loss):
    policy = searched(train, models, gain, loss, np.arange(1, 50) / 50)
    name, cutoff, profits = tested(*policy, train, test, models, gain, loss)
    return name, cutoff, profits.tolist()


@wrong("scored only on firms that they were fitted on")
def choose_policy(train, test, models, gain, loss):
    forecasts = {name: fitted_pds(model, train, train) for name, model in models.items()}
    policy = best_pair(forecasts, each_profit(train, gain, loss))
    return tested(*policy, train, test, models, gain, loss)


@wrong("Does your code choose on `test`")
def choose_policy(train, test, models, gain, loss):
    forecasts = {name: fitted_pds(model, train, test) for name, model in models.items()}
    policy = best_pair(forecasts, each_profit(test, gain, loss))
    return tested(*policy, train, test, models, gain, loss)


@wrong("`test`")
def choose_policy(train, test, models, gain, loss):
    name, _ = searched(train, models, gain, loss)
    forecasts = {name: fitted_pds(models[name], train, test)}
    policy = best_pair(forecasts, each_profit(test, gain, loss))
    return tested(*policy, train, test, models, gain, loss)


@wrong("fitted on firms of `test`")
def choose_policy(train, test, models, gain, loss):
    policy = searched(pd.concat([train, test]), models, gain, loss)
    return tested(*policy, train, test, models, gain, loss)


@wrong("among the features")
def choose_policy(train, test, models, gain, loss):
    train = train.assign(outcome=train["bankrupt"])
    return tested(*searched(train, models, gain, loss), train, test, models, gain, loss)


@wrong("yes-or-no labels")
def choose_policy(train, test, models, gain, loss):
    policy = best_pair(out_of_fold(train, models, "predict"), each_profit(train, gain, loss))
    return tested(*policy, train, test, models, gain, loss)


@wrong("not by Gini or accuracy")
def choose_policy(train, test, models, gain, loss):
    forecasts = out_of_fold(train, models)
    name = max(forecasts, key=lambda name: roc_auc_score(train["bankrupt"], forecasts[name]))
    policy = best_pair({name: forecasts[name]}, each_profit(train, gain, loss))
    return tested(*policy, train, test, models, gain, loss)


@wrong("The cut-off is τ*")
def choose_policy(train, test, models, gain, loss):
    policy = searched(train, models, gain, loss, np.array([gain / (gain + loss)]))
    return tested(*policy, train, test, models, gain, loss)


@wrong("Does your grid reach 1")
def choose_policy(train, test, models, gain, loss):
    policy = searched(train, models, gain, loss, np.arange(30) / 100)
    return tested(*policy, train, test, models, gain, loss)


@wrong("Does a default lower your profit")
def choose_policy(train, test, models, gain, loss):
    return tested(*searched(train, models, gain, -loss), train, test, models, gain, loss)


@wrong("at the given `gain` and `loss`")
def choose_policy(train, test, models, gain, loss):
    name, _ = searched(train, models, gain, loss)
    policy = searched(train, {name: models[name]}, 1, 1)
    return tested(*policy, train, test, models, gain, loss)


@wrong("another cut-off earns clearly more")
def choose_policy(train, test, models, gain, loss):
    forecasts = out_of_fold(train, models)
    name, _ = searched(train, models, gain, loss)
    return tested(name, np.quantile(forecasts[name], 0.25), train, test, models, gain, loss)


@wrong("another cut-off earns clearly more")
def choose_policy(train, test, models, gain, loss):
    name, _ = searched(train, models, gain, loss)
    refused = train["bankrupt"].mean() * (1.3 if loss > gain else 0.7)
    cutoff = np.quantile(out_of_fold(train, models)[name], 1 - refused)
    return tested(name, cutoff, train, test, models, gain, loss)


@wrong("earns clearly more")
def choose_policy(train, test, models, gain, loss):
    # No search for the cut-off: a fixed share of the firms gets a loan.
    each, share = each_profit(train, gain, loss), 0.27 if loss > gain else 0.75
    forecasts = out_of_fold(train, models)
    cutoffs = {name: np.quantile(pds, share) for name, pds in forecasts.items()}
    name = max(models, key=lambda name: each @ (forecasts[name] < cutoffs[name]))
    return tested(name, cutoffs[name], train, test, models, gain, loss)


@wrong("Too few held-out firms")
def choose_policy(train, test, models, gain, loss):
    # One firm is held out for show, and the PDs are read from the planted models.
    fitted_pds(models["model A"], train[1:], train[:1])
    forecasts = {name: model.pds[train["ebit"].astype(int)] for name, model in models.items()}
    policy = best_pair(forecasts, each_profit(train, gain, loss))
    return tested(*policy, train, test, models, gain, loss)


@wrong("a single number")
def choose_policy(train, test, models, gain, loss):
    policy = searched(train, models, gain, loss)
    name, cutoff, profits = tested(*policy, train, test, models, gain, loss)
    return name, cutoff, profits.mean()


@wrong("refused firms are left out")
def choose_policy(train, test, models, gain, loss):
    policy = searched(train, models, gain, loss)
    name, cutoff, profits = tested(*policy, train, test, models, gain, loss)
    return name, cutoff, profits[profits != 0]


@wrong("lending to everybody")
def choose_policy(train, test, models, gain, loss):
    return *searched(train, models, gain, loss), each_profit(test, gain, loss)


@wrong("another model than the one that you name")
def choose_policy(train, test, models, gain, loss):
    name, cutoff = searched(train, models, gain, loss)
    other = max(set(models) - {name})
    _, _, profits = tested(other, cutoff, train, test, models, gain, loss)
    return name, cutoff, profits


# Exercise 7


@examples(without=("rbf_kernel", "pairwise_kernels", "RBF"))
def bump_features(rng):
    def points(rows, columns):
        return rng.random((rows, columns)).round(1)

    yield "there is one feature and the width is 1", points(3, 1), points(2, 1), 1.0
    yield "there are several features", points(2, 3), points(4, 3), 0.7
    yield "there are as many centres as firms", points(2, 2), points(2, 2), 0.4


@right
def bump_features(X, centres, width):
    return np.exp(-0.5 * (spatial.distance.cdist(X, centres) / width) ** 2)


@right
def bump_features(X, centres, width):
    return np.exp(-((X[:, None] - centres) ** 2) / 2 / width / width).prod(axis=2)


@wrong("The distance is not squared.")
def bump_features(X, centres, width):
    return np.exp(-spatial.distance.cdist(X, centres) / (2 * width**2))


@wrong("The width is not squared.")
def bump_features(X, centres, width):
    return np.exp(-spatial.distance.cdist(X, centres, "sqeuclidean") / (2 * width))


@wrong("The exponent is multiplied by the squared width. Put brackets around the denominator.")
def bump_features(X, centres, width):
    return np.exp(-spatial.distance.cdist(X, centres, "sqeuclidean") / 2 * width**2)


# Exercise 8


@examples(tol=1e-4)
def cautious_cutoff(rng):
    amounts = int(rng.integers(14, 30)), int(rng.integers(2, 4)), int(rng.integers(7, 12))
    yield "the utility is the logarithm", np.log, *amounts
    yield "the bank is risk-neutral", np.positive, *amounts
    yield "the utility is the square root", np.sqrt, *amounts


@right
def cautious_cutoff(utility, capital, gain, loss):
    good, now, bad = (utility(capital + change) for change in (gain, 0, -loss))
    return (good - now) / (good - bad)


@right
def cautious_cutoff(utility, capital, gain, loss):
    good, now, bad = (utility(capital + change) for change in (gain, 0, -loss))
    return optimize.brentq(lambda p: (1 - p) * good + p * bad - now, 0, 1)


@wrong("That is the risk-neutral cut-off. Measure the gain and the loss in utility.")
def cautious_cutoff(utility, capital, gain, loss):
    return gain / (gain + loss)


@wrong("The utility is applied to the gain and the loss. It applies to the bank's whole capital.")
def cautious_cutoff(utility, capital, gain, loss):
    return utility(gain) / (utility(gain) + utility(loss))


@wrong("That is the probability of repayment at which the bank is indifferent, not the PD.")
def cautious_cutoff(utility, capital, gain, loss):
    good, now, bad = (utility(capital + change) for change in (gain, 0, -loss))
    return (now - bad) / (good - bad)


@wrong("G and L are taken as levels of utility. Each is a change from the utility of refusing.")
def cautious_cutoff(utility, capital, gain, loss):
    return utility(capital + gain) / (utility(capital + gain) + utility(capital - loss))


# Exercise 9


@examples
def calibration_table(rng):
    defaulted, pds = outcomes(rng, 7, 3), rng.choice(np.arange(1, 60), 7, replace=False) / 100
    ranked = np.sort(pds)
    yield "every grade has firms", defaulted, pds, ranked[[0, 3]] + 0.005
    yield "a PD equals a boundary", defaulted, pds, ranked[[3]]
    yield "a grade is empty", defaulted, pds, np.array([0.005, ranked[2] + 0.005, 0.9])


def by_grade(defaulted, pds, grades, kept):
    groups = pd.DataFrame({"pd": pds, "defaulted": defaulted}).groupby(grades)
    means = groups.mean().reindex(kept)
    return groups.size().reindex(kept, fill_value=0), means["pd"], means["defaulted"]


@right
def calibration_table(defaulted, pds, boundaries):
    return by_grade(defaulted, pds, np.digitize(pds, boundaries), range(len(boundaries) + 1))


@right
def calibration_table(defaulted, pds, boundaries):
    edges = [0, *boundaries, 2]
    firms, total, defaults = (
        np.histogram(pds, edges, weights=w)[0] for w in (None, pds, defaulted)
    )
    return firms, total / firms, defaults / firms


@wrong("A PD that equals a boundary belongs to the riskier grade.")
def calibration_table(defaulted, pds, boundaries):
    return by_grade(defaulted, pds, np.searchsorted(boundaries, pds), range(len(boundaries) + 1))


@wrong("An empty grade is left out. It must keep its place.")
def calibration_table(defaulted, pds, boundaries):
    grades = np.digitize(pds, boundaries)
    return by_grade(defaulted, pds, grades, np.unique(grades))


@wrong("The riskiest grade is missing. There is one more grade than there are boundaries.")
def calibration_table(defaulted, pds, boundaries):
    return by_grade(defaulted, pds, np.digitize(pds, boundaries), range(len(boundaries)))
