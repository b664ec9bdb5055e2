"""Lesson 6: examples, planted cases and model-written answers."""

from itertools import combinations, combinations_with_replacement, product

import numpy as np
import pandas as pd
from scipy import optimize, spatial, special
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score, roc_curve
from sklearn.model_selection import KFold, cross_val_predict, train_test_split

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "approve_loans: make_pipeline(SimpleImputer(strategy='median'), QuantileTransformer(), LogisticRegression()) → make_pipeline(QuantileTransformer(), SimpleImputer(strategy='median'), LogisticRegression())": "The median of the ranks is the rank of the median.",
    "approve_loans: pds < gain / (gain + loss) → pds <= gain / (gain + loss)": "No fitted PD lies exactly on the cut-off.",
    "choose_policy: np.arange(100) / 100 → np.arange(100) / 101": "The grid is the student's choice.",
    "choose_policy: np.arange(100) / 100 → np.arange(100) / 99": "The grid is the student's choice.",
    "choose_policy: np.arange(100) → np.arange(101)": "The grid is the student's choice.",
    "choose_policy: np.arange(100) → np.arange(99)": "The grid is the student's choice.",
    "choose_policy: pds < tau → pds <= tau": "No fitted PD lies exactly on a cut-off.",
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
        (0.08, rng.integers(6, 9) / 10),
    )
    yield "there is only one firm", defaulted[:1], pds[:1], ead[:1], 0.9, *terms
    yield "every firm gets a loan of 1", defaulted, pds, np.ones(5), 0.9, *terms
    yield "every firm gets a loan of its own size", defaulted, pds, ead, 0.9, *terms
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
    yield "some PDs equal a cut-off", defaulted, rng.choice(cutoffs, 9), cutoffs, 3, 7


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


# Exercise 5: planted firms, whose true PDs are known.


def uniform_firms(rng, firms, intercept=0.2):
    ratios = pd.DataFrame(rng.random((firms, 5)), columns=list(data.ALTMAN))
    return ratios, special.expit(intercept - 4 * ratios["ebit"] - 2 * ratios["sales"]).to_numpy()


@case("the firms' true PDs follow a logit")
def approve_loans(approve_loans, rng):
    (train, risks), (applicants, pds) = uniform_firms(rng, 9000), uniform_firms(rng, 500)
    train["bankrupt"] = (rng.random(len(train)) < risks).astype(int)
    costs = [(1, 3), (2, 70)]
    given = np.array([approve_loans(train, applicants, *pair) for pair in costs])
    check.that(
        given.shape == (2, len(pds)) and np.isin(given, [0, 1]).all(),
        "Return one True or False for each applicant.",
    )
    cutoffs = np.array([[gain / (gain + loss)] for gain, loss in costs])
    best = pds < cutoffs
    found = "With cheap and then with costly defaults, it lent to {:.0%} and {:.0%} of the firms, where {:.0%} and {:.0%} are worth it."
    found = found.format(*given.mean(axis=1), *best.mean(axis=1))
    inflated = special.expit(special.logit(pds) - special.logit(risks.mean()))
    for rule, sentence in [
        (~best, "The decisions are reversed. True means that the firm gets a loan."),
        (
            inflated < cutoffs,
            "The PDs are still far too high, so profitable firms are refused. Compare their average with the default rate.",
        ),
        (
            special.logit(pds) < 2 * special.logit(cutoffs),
            "The bank is cautious twice, as when the costs set both the class weights and the cut-off. Count them exactly once.",
        ),
        (
            pds < risks.mean(),
            "The bank refuses every firm that is riskier than average, whatever the costs. The cut-off must follow `gain` and `loss`, and needs calibrated PDs.",
        ),
        (
            pds < 1 - cutoffs,
            "Nearly every firm gets a loan, even when defaults are very costly. The formula for τ* was not at fault.",
        ),
    ]:
        check.that(np.mean(given == rule) < 0.94, sentence, found)
    check.that(
        (given == best).mean(axis=1).min() > 0.85,
        "Many decisions differ from those that the true PDs and τ* give.",
        found,
    )


@case("defaults are common, and the loss is little more than the gain")
def approve_loans(approve_loans, rng):
    (train, risks), (applicants, pds) = uniform_firms(rng, 4000, 3), uniform_firms(rng, 500, 3)
    train["bankrupt"] = (rng.random(len(train)) < risks).astype(int)
    given, best = np.asarray(approve_loans(train, applicants, 3, 4)), pds < 3 / 7
    check.that(
        np.mean(given == best) > 0.85,
        "The cut-off is not where the expected profit is zero. Compare it with the formula for τ*.",
        f"It lent to {given.mean():.0%} of the firms, where {best.mean():.0%} are worth it.",
    )


@case("only the very riskiest firms should be refused")
def approve_loans(approve_loans, rng):
    (train, risks), (applicants, pds) = uniform_firms(rng, 9000), uniform_firms(rng, 2000)
    train["bankrupt"] = (rng.random(len(train)) < risks).astype(int)
    refused, unprofitable = (
        1 - np.mean(approve_loans(train, applicants, 1, 2)),
        np.mean(pds >= 1 / 3),
    )
    check.that(
        refused > unprofitable / 5,
        "The riskiest firms get loans, so their PDs are too low. A right average is not enough: class weights multiply the odds, not the PDs.",
        f"It refused {refused:.1%} of the firms, where {unprofitable:.1%} are not worth a loan.",
    )


def logit_pds(train, applicants, **options):
    model = LogisticRegression(**options).fit(train.drop(columns="bankrupt"), train["bankrupt"])
    return model.predict_proba(applicants)[:, 1]


@right
def approve_loans(train, applicants, gain, loss):
    return list(logit_pds(train, applicants, class_weight={0: gain, 1: loss}) < 0.5)


@right
def approve_loans(train, applicants, gain, loss):
    inflated, rate = logit_pds(train, applicants, class_weight="balanced"), train["bankrupt"].mean()
    return inflated / (1 - inflated) * rate / (1 - rate) < gain / loss


@wrong("still far too high")
def approve_loans(train, applicants, gain, loss):
    return logit_pds(train, applicants, class_weight="balanced", C=1e6) < gain / (gain + loss)


@wrong("riskier than average")
def approve_loans(train, applicants, gain, loss):
    return logit_pds(train, applicants, class_weight="balanced") < 0.5


@wrong("Nearly every firm gets a loan")
def approve_loans(train, applicants, gain, loss):
    return logit_pds(train, applicants) < 0.5


@wrong("cautious twice")
def approve_loans(train, applicants, gain, loss):
    return logit_pds(train, applicants, class_weight={0: gain, 1: loss}) < gain / (gain + loss)


@wrong("are reversed")
def approve_loans(train, applicants, gain, loss):
    return logit_pds(train, applicants) >= gain / (gain + loss)


@wrong("not where the expected profit is zero")
def approve_loans(train, applicants, gain, loss):
    return logit_pds(train, applicants) < gain / loss


@wrong("A right average is not enough")
def approve_loans(train, applicants, gain, loss):
    inflated = logit_pds(train, applicants, class_weight="balanced")
    return inflated * train["bankrupt"].mean() / inflated.mean() < gain / (gain + loss)


# Exercise 6: planted models, whose true profits are known.


class Reader(ClassifierMixin, BaseEstimator):
    """Takes one column, plus `shift`, as its log-odds. Given the outcome, it reads that instead."""

    def __init__(self, column=0, shift=0):
        self.column, self.shift = column, shift

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def log_odds(self, own):
        return own + self.shift

    def predict_proba(self, X):
        X = np.asarray(X, float)
        pds = special.expit(
            self.log_odds(X[:, self.column]) if X.shape[1] == 5 else 9 * X[:, -1] - 6
        )
        return np.c_[1 - pds, pds]

    def predict(self, X):
        return (self.predict_proba(X)[:, 1] > 0.5).astype(int)


class Memoriser(Reader):
    """Certain about the firms that it was fitted on."""

    def fit(self, X, y):
        own = np.asarray(X, float)[:, self.column]
        self.defaulters_, self.survivors_ = own[np.ravel(y) == 1], own[np.ravel(y) == 0]
        return super().fit(X, y)

    def log_odds(self, own):
        return own + 30 * np.isin(own, self.defaulters_) - 30 * np.isin(own, self.survivors_)


def planted_firms(rng):
    """The first ratio is the true log-odds, and the others are noise. The defaulters come last."""
    firms = pd.DataFrame(rng.normal(size=(6000, 5)), columns=list(data.ALTMAN))
    firms["bankrupt"] = (np.arange(6000) >= 4200).astype(int)
    firms["working_capital"] = 2 * firms["working_capital"] + 4 * firms["bankrupt"] - 2.85
    return firms


def true_profit(firms, shift, cutoff, gain, loss):
    """Per applicant, for a model that reads the first ratio."""
    lent = special.expit(firms["working_capital"] + shift) < cutoff
    return np.mean(lent * (gain - firms["bankrupt"] * (gain + loss)))


def refuse_perfection(firms, profit, gain):
    check.that(
        abs(profit / gain - np.mean(firms["bankrupt"] == 0)) > 0.045,
        "That is the profit of a bank that never meets a default. Is `bankrupt` among the features, or is the loss left out?",
        f"It gave {profit:.2f}.",
    )


@case("the ROC curves cross, so the best model depends on the costs", step="the model")
def choose_policy(choose_policy, rng):
    firms = planted_firms(rng)
    failed, jitter = firms["bankrupt"] == 1, rng.normal(0, 0.1, (2, len(firms)))
    # One ratio exposes half of the defaulters. Another clears most survivors, for a higher Gini.
    firms["working_capital"] = np.where(failed & (rng.random(6000) < 0.5), 3, -1.5) + jitter[0]
    firms["retained_earnings"] = np.where(~failed & (rng.random(6000) < 0.6), -4, 0) + jitter[1]
    sharp, broad = (f"model {letter}" for letter in rng.permutation(list("BC")))
    useless = {"model A": Reader(2), "model D": Reader(3)}
    models = dict(sorted({sharp: Reader(0), broad: Reader(1), **useless}.items()))
    (mild, mild_cutoff, _), (harsh, harsh_cutoff, profit) = (
        choose_policy(firms, models, 2, loss) for loss in (2, 20)
    )
    found = f"It chose {mild!r} and {harsh!r}, and the best are {sharp!r} and {broad!r}."
    check.that(
        all(isinstance(name, str) and name in models for name in (mild, harsh)),
        "The first result must be a name: one of the keys of `models`.",
    )
    if (mild, harsh) == (sharp, broad):
        return
    refuse_perfection(firms, profit, 2)
    for mistaken, sentence in [
        (
            abs(profit - 2) < 0.01,
            "The profit equals `gain`, as a mean over a few repaid loans does. Divide by all applicants, refused or not, before you compare policies.",
        ),
        (
            5 < profit < 8,
            "A default adds to the profit. `loss` is a positive number, so subtract it.",
        ),
        (
            harsh_cutoff > mild_cutoff + 0.3 and abs(profit) < 0.1,
            "The cut-off rises when defaults cost more, as if the bank lent to the firms above it. It lends to those below.",
        ),
        (
            mild == harsh == "model D",
            "The last model wins at both costs, although it is useless. Print each model's best profit per applicant, and see how your code picks among them.",
        ),
        (
            mild == harsh == "model A",
            "The first model wins at both costs, although it is useless. Print each model's best profit per applicant: every model needs its own PDs, and its own profit.",
        ),
        (
            mild == harsh == broad,
            "The model with the highest Gini wins at both costs. Choose by the profit at the given `gain` and `loss`.",
        ),
        (
            mild == harsh == sharp,
            "The model that is most accurate at ½ wins at both costs. Choose by the profit at the given `gain` and `loss`, over all the cut-offs.",
        ),
    ]:
        check.that(not mistaken, sentence, found)
    check.that(False, "That is not the model that earns most at its own best cut-off.", found)


@case("one model is poorly calibrated, and one only memorises its firms", step="the model")
def choose_policy(choose_policy, rng):
    models = {"memoriser": Memoriser(1), "inflated": Reader(0, 3), "weak": Reader(2, -2.5)}
    firms = planted_firms(rng)
    firms["ebit"] += 1.2 * firms["bankrupt"]
    name, _, _ = choose_policy(firms, models, 1, 3)
    check.that(
        name != "memoriser",
        "A model that only memorises wins, so models are scored on firms that they were fitted on.",
    )
    check.that(
        name == "inflated",
        "The best model loses when its PDs are too high. Compare the models by realised profit, each at its own best cut-off from the whole range.",
    )


@case("the model's PDs are too high or too low", step="the cut-off")
def choose_policy(choose_policy, rng):
    for shift, gain, loss in [(rng.uniform(2, 2.4), 1, 3), (rng.uniform(-2.9, -2.6), 2, 3)]:
        firms, formula = planted_firms(rng), gain / (gain + loss)
        _, cutoff, profit = choose_policy(firms, {"only": Reader(0, shift)}, gain, loss)
        best = special.expit(special.logit(formula) + shift)
        own, most = (true_profit(firms, shift, tau, gain, loss) for tau in (cutoff, best))
        found = (
            f"A cut-off of {cutoff:.3f} earns {own:.2f}, and one of {best:.3f} earns {most:.2f}."
        )
        if own < most - 0.07 * gain:
            refuse_perfection(firms, profit, gain)
            check.that(
                abs(cutoff - formula) > 1e-9,
                "That is the cut-off from the formula, where the expected profit is highest. These PDs are not calibrated, so search by the realised profit.",
                found,
            )
        check.that(
            own >= most - 0.07 * gain,
            "Another cut-off earns clearly more. Try the whole range, and return the one that belongs to the highest profit.",
            found,
        )


@case("the model memorises the firms that it is fitted on", step="the cut-off")
def choose_policy(choose_policy, rng):
    firms = planted_firms(rng)
    _, cutoff, _ = choose_policy(firms, {"only": Memoriser()}, 1, 3)
    own, most = (true_profit(firms, 0, tau, 1, 3) for tau in (cutoff, 0.25))
    check.that(
        own >= most - 0.07,
        "The cut-off does badly on unseen firms. Choose it from PDs of firms that the model was not fitted on.",
        f"A cut-off of {cutoff:.3f} earns {own:.2f}, and one of 0.25 earns {most:.2f}.",
    )


@case("the model's PDs are too high", step="the profit")
def choose_policy(choose_policy, rng):
    firms, gain = planted_firms(rng), int(rng.integers(3, 30))
    _, cutoff, profit = choose_policy(firms, {"only": Reader(0, 1.5)}, gain, 4 * gain)
    truth = true_profit(firms, 1.5, cutoff, gain, 4 * gain)
    found = f"It gave {profit:.2f}, and its cut-off earns {truth:.2f} per applicant."
    check.that(
        profit < 5 * gain, "That is a total. Divide by the number of held-out applicants.", found
    )
    if profit > truth + 0.11 * gain:
        share_lent = np.mean(special.expit(firms["working_capital"] + 1.5) < cutoff)
        check.that(
            abs(profit * share_lent - truth) > 0.06 * gain,
            "That is the profit per loan. Divide by all applicants, refused or not.",
            found,
        )
        refuse_perfection(firms, profit, gain)
    check.that(
        truth > 0.15 * gain, "The cut-off earns very little. Get the cut-off right first.", found
    )
    check.that(
        abs(profit - truth) < 0.11 * gain,
        "That is not what your cut-off earns. It should be the held-out firms' realised profit, divided by the number of held-out firms.",
        found,
    )


@case("the model memorises the firms that it is fitted on", step="the profit")
def choose_policy(choose_policy, rng):
    firms = planted_firms(rng)
    _, cutoff, profit = choose_policy(firms, {"only": Memoriser()}, 1, 3)
    truth = true_profit(firms, 0, cutoff, 1, 3)
    found = f"It gave {profit:.2f}, and its cut-off earns {truth:.2f} per unseen applicant."
    check.that(
        profit < truth + 0.12,
        "The profit is too high. Measure it on firms that the model was not fitted on.",
        found,
    )


def out_of_fold(firms, models):
    X, y = firms.drop(columns="bankrupt").to_numpy(), firms["bankrupt"].to_numpy()
    folds = KFold(3, shuffle=True, random_state=1)
    return y, {
        name: cross_val_predict(model, X, y, cv=folds, method="predict_proba")[:, 1]
        for name, model in models.items()
    }


def best_policy(y, forecasts, gain, loss, cutoffs=None):
    cutoffs = np.arange(1, 100) / 100 if cutoffs is None else np.array(cutoffs)
    each = (gain - np.asarray(y) * (gain + loss)) / len(y)
    table = pd.DataFrame({n: (p < cutoffs[:, None]) @ each for n, p in forecasts.items()}, cutoffs)
    cutoff, name = table.stack().idxmax()
    return name, cutoff, table.loc[cutoff, name]


def scored(models, train, test, features):
    fitted = {name: clone(m).fit(train[features], train["bankrupt"]) for name, m in models.items()}
    return test["bankrupt"], {n: m.predict_proba(test[features])[:, 1] for n, m in fitted.items()}


@right
def choose_policy(firms, models, gain, loss):
    train, test = train_test_split(firms, test_size=0.3, random_state=1)
    return best_policy(*scored(models, train, test, firms.columns[:-1]), gain, loss)


@right
def choose_policy(firms, models, gain, loss):
    y, forecasts = out_of_fold(firms, models)
    found = []
    for name, pds in forecasts.items():
        fpr, tpr, cutoffs = roc_curve(y, pds)
        profits = gain * (1 - fpr) * (1 - y.mean()) - loss * (1 - tpr) * y.mean()
        found.append([name, cutoffs[profits.argmax()], profits.max()])
    return max(found, key=lambda policy: policy[2])


@wrong("scored on firms that they were fitted on")
def choose_policy(firms, models, gain, loss):
    return best_policy(*scored(models, firms, firms, firms.columns[:-1]), gain, loss)


@wrong("among the features")
def choose_policy(firms, models, gain, loss):
    train, test = train_test_split(firms, test_size=0.5, random_state=1)
    return best_policy(*scored(models, train, test, firms.columns), gain, loss)


@wrong("the highest Gini wins at both costs")
def choose_policy(firms, models, gain, loss):
    y, forecasts = out_of_fold(firms, models)
    name = max(forecasts, key=lambda name: roc_auc_score(y, forecasts[name]))
    return best_policy(y, {name: forecasts[name]}, gain, loss)


@wrong("the cut-off from the formula")
def choose_policy(firms, models, gain, loss):
    return best_policy(*out_of_fold(firms, models), gain, loss, [gain / (gain + loss)])


@wrong("That is a total")
def choose_policy(firms, models, gain, loss):
    name, cutoff, profit = best_policy(*out_of_fold(firms, models), gain, loss)
    return name, cutoff, profit * len(firms)


@wrong("Divide by all applicants")
def choose_policy(firms, models, gain, loss):
    y, forecasts = out_of_fold(firms, models)
    name, cutoff, profit = best_policy(y, forecasts, gain, loss)
    return name, cutoff, profit / np.mean(forecasts[name] < cutoff)


@wrong("The last model wins at both costs")
def choose_policy(firms, models, gain, loss):
    return best_policy(*out_of_fold(firms, dict([models.popitem()])), gain, loss)


@wrong("A default adds to the profit")
def choose_policy(firms, models, gain, loss):
    return best_policy(*out_of_fold(firms, models), gain, -loss)


@wrong("uses none of its arguments")
def choose_policy(firms, models, gain, loss):
    return "Quadratic", 0.12, 0.54


@wrong("The profit equals `gain`")
def choose_policy(firms, models, gain, loss):
    y, forecasts = out_of_fold(firms, models)
    each = gain - np.asarray(y) * (gain + loss)
    profit, name, cutoff = max(
        (each[pds < tau].mean(), name, tau)
        for name, pds in forecasts.items()
        for tau in np.arange(1, 100) / 100
        if pds.min() < tau
    )
    return name, cutoff, profit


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
