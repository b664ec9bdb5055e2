"""Lesson 5: examples, planted cases and model-written answers."""

import math
from functools import cached_property, partial

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve
from sklearn.model_selection import (
    KFold,
    RepeatedStratifiedKFold,
    StratifiedKFold,
    StratifiedShuffleSplit,
    cross_val_predict,
    cross_val_score,
    train_test_split,
)

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "compare: StratifiedKFold(5, shuffle=True, random_state=0) → StratifiedKFold(6, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
    "compare: StratifiedKFold(5, shuffle=True, random_state=0) → StratifiedKFold(4, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
    "compare: (200, len(y)) → (201, len(y))": "The number of resamples is the student's choice.",
    "compare: (200, len(y)) → (199, len(y))": "The number of resamples is the student's choice.",
    "logit_log_likelihood: np.logaddexp(0, log_odds_against_each_outcome) → np.logaddexp(log_odds_against_each_outcome, 0)": "The function is symmetric.",
    "cap_summary: [0, *firms] → [1, *firms]": "The whole curve moves sideways and keeps its area.",
    "cap_summary: [0, *firms] → [-1, *firms]": "The whole curve moves sideways and keeps its area.",
}


def outcomes(rng, firms, defaulters):
    return rng.permutation(np.arange(firms) < defaulters).astype(int)


def distinct_scores(rng, firms):
    return rng.choice(np.arange(1, 100), firms, replace=False) / 100


# Exercise 1


@examples(without=("expit", "logistic"))
def logit_probabilities(rng):
    clauses = {
        "there are more firms than features": (3, 2),
        "there are as many firms as features": (3, 3),
        "there is one firm": (1, 4),
    }
    for clause, (firms, features) in clauses.items():
        X, w = rng.normal(size=(firms, features)).round(1), rng.normal(size=features).round(1)
        yield clause, X, w, round(rng.uniform(-2, -0.5), 1)


@right
def logit_probabilities(X, w, b):
    return (1 + np.tanh((np.dot(X, w) + b) / 2)) / 2


@right
def logit_probabilities(X, w, b):
    zs = [b + sum(row * w) for row in X]
    return [math.exp(z) / (1 + math.exp(z)) for z in zs]


@wrong("Those are probabilities of survival. A larger z must mean more risk.")
def logit_probabilities(X, w, b):
    return 1 / (1 + np.exp(X @ w + b))


@wrong("Those are the log-odds. Turn them into probabilities.")
def logit_probabilities(X, w, b):
    return X @ w + b


@wrong("Those are the odds. Turn them into probabilities.")
def logit_probabilities(X, w, b):
    return np.exp(X @ w + b)


@wrong("The intercept is left out of the log-odds.")
def logit_probabilities(X, w, b):
    return 1 / (1 + np.exp(-X @ w))


@wrong("The intercept is added once for each feature. A firm's log-odds hold it only once.")
def logit_probabilities(X, w, b):
    return 1 / (1 + np.exp(-np.sum(X * w + b, axis=1)))


@wrong("Each feature gets a probability of its own. Add up a firm's products first.")
def logit_probabilities(X, w, b):
    return 1 / (1 + np.exp(-(X * w + b)))


@wrong("The products of all the firms are added together. Each row needs its own sum.")
def logit_probabilities(X, w, b):
    return 1 / (1 + np.exp(-(np.sum(X * w) + b)))


@wrong("Only the 1 is in the denominator. Put brackets round the whole of it.")
def logit_probabilities(X, w, b):
    return 1 / 1 + np.exp(-(X @ w + b))


@wrong("The intercept has the wrong sign. The minus applies to the whole of z.")
def logit_probabilities(X, w, b):
    return 1 / (1 + np.exp(-X @ w + b))


# Exercise 2


@examples
def cutoff_rates(rng):
    defaulted, score = outcomes(rng, 8, 3), distinct_scores(rng, 8)
    # Five are flagged and seven survive, so dividing by the wrong count shows.
    odd, spread = outcomes(rng, 9, 2), distinct_scores(rng, 9)
    yield "the cut-off lies between two scores", odd, spread, np.sort(spread)[3] + 0.005
    yield "a defaulter's score equals the cut-off", defaulted, score, score[defaulted == 1][0]
    yield "a survivor's score equals the cut-off", defaulted, score, score[defaulted == 0][0]
    yield "scores are not probabilities", outcomes(rng, 11, 7), rng.integers(-9, 9, 11), -1.5
    yield "nobody is flagged", defaulted, score, 2.0


@right
def cutoff_rates(defaulted, score, tau):
    (tn, fp), (fn, tp) = confusion_matrix(defaulted, score >= tau)
    return [fp / (fp + tn), tp / (tp + fn)]


@right
def cutoff_rates(defaulted, score, tau):
    return pd.Series(score >= tau).groupby(defaulted).mean().to_numpy()


@wrong("A firm whose score equals the cut-off must be flagged too.")
def cutoff_rates(defaulted, score, tau):
    return np.mean(score[defaulted == 0] > tau), np.mean(score[defaulted == 1] > tau)


@wrong("Both rates are shares of all the firms. Divide each by the size of its own class.")
def cutoff_rates(defaulted, score, tau):
    return np.mean((score >= tau) & (defaulted == 0)), np.mean((score >= tau) & (defaulted == 1))


@wrong("Those are shares of the flagged firms. Divide each count by the size of its own class.")
def cutoff_rates(defaulted, score, tau):
    flagged = defaulted[score >= tau]
    return 1 - flagged.mean(), flagged.mean()


@wrong("Each count is divided by the number of flagged firms. Divide by the size of its class.")
def cutoff_rates(defaulted, score, tau):
    flagged = defaulted[score >= tau]
    return (1 - flagged.mean(), flagged.mean()) if len(flagged) else (0, 0)


@wrong("The firms below the cut-off are flagged. A higher score means a riskier firm.")
def cutoff_rates(defaulted, score, tau):
    return np.mean(score[defaulted == 0] <= tau), np.mean(score[defaulted == 1] <= tau)


@wrong("Those are counts of firms. A rate is a count divided by the size of its class.")
def cutoff_rates(defaulted, score, tau):
    return np.sum(score[defaulted == 0] >= tau), np.sum(score[defaulted == 1] >= tau)


@wrong("An array of zeros and ones picks rows by position. To pick a class, use `defaulted == 1`.")
def cutoff_rates(defaulted, score, tau):
    return np.mean(score[1 - defaulted] >= tau), np.mean(score[defaulted] >= tau)


@wrong(
    "An array of zeros and ones picks rows by position, and `~` turns it into −1 and −2. To pick a class, compare `defaulted` with 0 or 1."
)
def cutoff_rates(defaulted, score, tau):
    flagged = score >= tau
    return flagged[~defaulted].mean(), flagged[defaulted].mean()


# Exercise 3


@examples(without=("roc_curve", "det_curve", "confusion_matrix_at_thresholds"))
def roc_points(rng):
    yield "all scores differ", outcomes(rng, 5, 2), distinct_scores(rng, 5)
    yield "scores are not probabilities", outcomes(rng, 7, 4), distinct_scores(rng, 7) * 100 - 40
    yield "some scores tie", outcomes(rng, 8, 3), rng.integers(1, 4, 8)
    yield "all scores tie", outcomes(rng, 3, 1), np.full(3, 0.2)


@right
def roc_points(defaulted, score):
    counts = pd.crosstab(score, defaulted).iloc[::-1]
    shares = counts.cumsum() / counts.sum()
    return np.r_[0, shares[0]], np.r_[0, shares[1]]


@right
def roc_points(defaulted, score):
    flagged = score >= np.array([np.inf, *sorted(set(score), reverse=True)])[:, None]
    return flagged[:, defaulted == 0].mean(axis=1), flagged[:, defaulted == 1].mean(axis=1)


def rates_at(cutoffs, defaulted, score):
    flagged = score >= np.array(cutoffs)[:, None]
    return flagged[:, defaulted == 0].mean(axis=1), flagged[:, defaulted == 1].mean(axis=1)


@wrong("The starting point (0, 0) is missing.")
def roc_points(defaulted, score):
    return rates_at(np.unique(score)[::-1], defaulted, score)


@wrong("After (0, 0) the points run backwards. Begin with the highest score.")
def roc_points(defaulted, score):
    return rates_at([np.inf, *np.unique(score)], defaulted, score)


@wrong(
    "After (0, 0) the points run backwards, and tied firms repeat a point. Use each distinct score once, from the highest to the lowest."
)
def roc_points(defaulted, score):
    return rates_at([np.inf, *np.sort(score)], defaulted, score)


@wrong(
    "The points run backwards, and (0, 0) is missing. Begin there, and then with the highest score."
)
def roc_points(defaulted, score):
    return rates_at(np.unique(score), defaulted, score)


@wrong("Tied firms give the same point several times. Use each distinct score once.")
def roc_points(defaulted, score):
    return rates_at([np.inf, *np.sort(score)[::-1]], defaulted, score)


@wrong("Tied firms are flagged one by one. They must be flagged together, and give one point.")
def roc_points(defaulted, score):
    ranked = defaulted[np.argsort(-score)]
    return np.r_[0, np.cumsum(1 - ranked) / sum(1 - ranked)], np.r_[
        0, ranked.cumsum() / sum(ranked)
    ]


@wrong("The curve never reaches (1, 1). A firm whose score equals the cut-off is flagged too.")
def roc_points(defaulted, score):
    return rates_at([np.inf, *np.unique(score)[::-1] + 1e-9], defaulted, score)


@wrong("A cut-off of 1 does not always flag nobody, since a score may be any number.")
def roc_points(defaulted, score):
    return rates_at([1, *np.unique(score)[::-1]], defaulted, score)


@wrong("That is a list of points. Return two arrays: all the FPRs, and then all the TPRs.")
def roc_points(defaulted, score):
    return list(zip(*rates_at([np.inf, *np.unique(score)[::-1]], defaulted, score)))


@wrong("Write this one yourself")
def roc_points(defaulted, score):
    return roc_curve(defaulted, score, drop_intermediate=False)[:2]


@wrong(
    "The starting point (0, 0) is missing. Also, tied firms are flagged one by one: they must give one point."
)
def roc_points(defaulted, score):
    ranked = defaulted[np.argsort(-score)]
    return np.cumsum(1 - ranked) / np.sum(1 - ranked), np.cumsum(ranked) / np.sum(ranked)


# Exercise 4


@examples(without=("roc_auc_score", "roc_curve", "mannwhitneyu", "somersd"))
def pairwise_auc(rng):
    defaulted = outcomes(rng, 8, 3)
    yield "all scores differ", defaulted, distinct_scores(rng, 8) + 0.205 * defaulted
    yield "the score ranks backwards", defaulted, distinct_scores(rng, 8) - 0.605 * defaulted
    yield "some scores tie", outcomes(rng, 9, 5), rng.integers(1, 4, 9)


@right
def pairwise_auc(defaulted, score):
    pairs = [(bad, good) for bad in score[defaulted == 1] for good in score[defaulted == 0]]
    return sum(1 if bad > good else 0.5 * (bad == good) for bad, good in pairs) / len(pairs)


@right
def pairwise_auc(defaulted, score):
    bad = defaulted.sum()
    return (stats.rankdata(score)[defaulted == 1].mean() - (bad + 1) / 2) / (len(score) - bad)


def pair_gaps(defaulted, score):
    return score[defaulted == 1][:, None] - score[defaulted == 0]


@wrong("A tied pair earns nothing, yet part of its tile lies under the curve.")
def pairwise_auc(defaulted, score):
    return np.mean(pair_gaps(defaulted, score) > 0)


@wrong("A tied pair earns full credit, so a constant score would look perfect.")
def pairwise_auc(defaulted, score):
    return np.mean(pair_gaps(defaulted, score) >= 0)


@wrong(
    "Tied pairs are left out. They count as pairs, and part of each one's tile is under the curve."
)
def pairwise_auc(defaulted, score):
    gaps = pair_gaps(defaulted, score)
    return np.mean(gaps[gaps != 0] > 0)


@wrong("That is the share of pairs ranked wrongly. The defaulter should have the higher score.")
def pairwise_auc(defaulted, score):
    return np.mean(1 - np.sign(pair_gaps(defaulted, score))) / 2


@wrong("Each defaulter meets only one survivor. Compare it with every survivor.")
def pairwise_auc(defaulted, score):
    return np.mean(1 + np.sign(np.diag(pair_gaps(defaulted, score)))) / 2


@wrong("Each defaulter meets only one survivor, as with `zip`. Compare it with every survivor.")
def pairwise_auc(defaulted, score):
    gaps = pair_gaps(defaulted, score)
    return np.sum(1 + np.sign(np.diag(gaps))) / 2 / gaps.size


@wrong("That is a count of pairs. Return their share of all defaulter-survivor pairs.")
def pairwise_auc(defaulted, score):
    return np.sum(1 + np.sign(pair_gaps(defaulted, score))) / 2


@wrong(
    "The count is divided by all the pairs of firms. Count only the pairs of one defaulter and one survivor."
)
def pairwise_auc(defaulted, score):
    return np.sum(1 + np.sign(pair_gaps(defaulted, score))) / 2 / len(score) ** 2


@wrong("The count is divided by the number of firms. Divide by the number of pairs.")
def pairwise_auc(defaulted, score):
    return np.sum(1 + np.sign(pair_gaps(defaulted, score))) / 2 / len(score)


# Exercise 5


@examples
def draw_cap(rng):
    defaulted = outcomes(rng, 13, rng.integers(3, 6))
    yield "all scores differ", defaulted, distinct_scores(rng, 13) + 0.205 * defaulted
    yield "some scores tie", defaulted, rng.integers(1, 4, 13) + defaulted


def cap_points(defaulted, score):
    flagged = score >= np.array([np.inf, *np.unique(score)[::-1]])[:, None]
    return flagged.mean(axis=1), flagged[:, defaulted == 1].mean(axis=1)


def cap_firm_by_firm(ranked_outcomes):
    caught = np.r_[0, ranked_outcomes.cumsum()] / ranked_outcomes.sum()
    return np.linspace(0, 1, len(caught)), caught


def draw_lines(ax, curve, corner):
    ax.plot(*curve, label="Model")
    ax.plot([0, corner, 1], [0, 1, 1], label="Perfect")
    ax.plot([0, 1], [0, 1], label="Random")
    ax.set(xlabel="Share of all firms flagged", ylabel="Share of defaulters caught")
    ax.legend()


@right
def draw_cap(ax, defaulted, score):
    ax.axline((0, 0), slope=1, linestyle=":", label="guessing")
    ax.plot(*cap_points(defaulted, score), "o-", label="cumulative accuracy")
    ax.plot(*cap_firm_by_firm(np.sort(defaulted)[::-1]), label="ideal")
    ax.set(xlabel="x", ylabel="TPR")
    ax.legend()


@right
def draw_cap(ax, defaulted, score):
    fpr, tpr, _ = roc_curve(defaulted, score)
    rate = defaulted.mean()
    draw_lines(ax, (rate * tpr + (1 - rate) * fpr, tpr), rate)


@wrong("That is a perfect ROC curve. A perfect CAP curve must flag the defaulters to catch them.")
def draw_cap(ax, defaulted, score):
    draw_lines(ax, cap_points(defaulted, score), 0)


@wrong("The perfect curve reaches the top at the survivors' share. It flags the defaulters first.")
def draw_cap(ax, defaulted, score):
    draw_lines(ax, cap_points(defaulted, score), 1 - defaulted.mean())


@wrong("The model's line is its ROC curve. Across, a CAP curve has the share of all firms flagged.")
def draw_cap(ax, defaulted, score):
    fpr, tpr, _ = roc_curve(defaulted, score)
    draw_lines(ax, (fpr, tpr), defaulted.mean())


@wrong("Those are ROC curves. Across, a CAP curve has the share of all firms that are flagged.")
def draw_cap(ax, defaulted, score):
    fpr, tpr, _ = roc_curve(defaulted, score)
    draw_lines(ax, (fpr, tpr), 0)


@wrong("The CAP curve takes tied firms one by one. A cut-off flags them together.")
def draw_cap(ax, defaulted, score):
    draw_lines(ax, cap_firm_by_firm(defaulted[np.argsort(-score)]), defaulted.mean())


@wrong("The CAP curve takes tied firms one by one. A cut-off flags them together.")
def draw_cap(ax, defaulted, score):
    draw_lines(ax, cap_firm_by_firm(defaulted[np.argsort(score)[::-1]]), defaulted.mean())


@wrong("The safest firms are flagged first. Begin with the highest score, and keep ties together.")
def draw_cap(ax, defaulted, score):
    draw_lines(ax, cap_firm_by_firm(defaulted[np.argsort(score)]), defaulted.mean())


@wrong("The safest firms are flagged first, and the perfect line is that of a ROC curve.")
def draw_cap(ax, defaulted, score):
    draw_lines(ax, cap_firm_by_firm(defaulted[np.argsort(score)]), 0)


@wrong(
    "The points are evenly spaced, but a step may flag several firms. Count the firms that each cut-off flags."
)
def draw_cap(ax, defaulted, score):
    _, tpr, _ = roc_curve(defaulted, score)
    draw_lines(ax, (np.linspace(0, 1, len(tpr)), tpr), defaulted.mean())


@wrong("A firm whose score equals the cut-off is missing from the share flagged.")
def draw_cap(ax, defaulted, score):
    _, tpr, cutoffs = roc_curve(defaulted, score)
    draw_lines(ax, ([np.mean(score > tau) for tau in cutoffs], tpr), defaulted.mean())


@wrong("The weights of the two rates are swapped. Defaulters are the share that goes with the TPR.")
def draw_cap(ax, defaulted, score):
    fpr, tpr, _ = roc_curve(defaulted, score)
    rate = defaulted.mean()
    draw_lines(ax, (rate * fpr + (1 - rate) * tpr, tpr), rate)


# Planted firms and models, for Exercises 6 and 7

FIRST_NUMBER = 1000


def planted_firms(rng, defaulted):
    """A table whose ratios are noise, except that `sales` gives each firm its number."""
    table = pd.DataFrame(rng.normal(size=(len(defaulted), 5)), columns=list(data.ALTMAN))
    table["sales"] = FIRST_NUMBER + np.arange(len(defaulted), dtype=float)
    table["bankrupt"] = defaulted
    return table


def planted_pds(risks):
    return np.where(risks == -np.inf, 0, 0.002 + 0.02 * special.expit(risks / 2))


def places_of(size):
    """Where a planted model keeps each firm's risk."""
    return np.random.default_rng(size).permutation(size)


class Planted(ClassifierMixin, BaseEstimator):
    """Looks up each firm's risk by its number, and reports how it is used.

    Its PDs are small, as real ones are. It is perfect on the firms that it was fitted on. With
    `luck`, each training set adds its own noise to the risks. `risks` is shuffled, and says
    nothing about any firm until `fit` puts it in order.
    """

    def __init__(self, name, risks, luck=0):
        self.name = name
        self.risks = risks
        self.luck = luck

    def numbers(self, X):
        ratios = np.asarray(X, float)
        # The number is a firm's largest value, so the order of the columns does not matter.
        numbers = ratios.max(axis=1) - FIRST_NUMBER
        if ratios.shape[1] > 5:
            check.note({"event": "extra column"})
        if not np.all((numbers >= 0) & (numbers < len(self.risks))):
            is_another_table = len(numbers) > len(self.risks)
            check.note({"event": "other firms" if is_another_table else "ratios changed"})
            return np.zeros(len(numbers), int)
        return numbers.astype(int)

    def fit(self, X, y):
        numbers = self.numbers(X)
        self.classes_ = np.array([0, 1])
        self.seen_ = np.zeros(len(self.risks), bool)
        self.seen_[numbers] = True
        noise = np.random.default_rng([len(self.name), np.sum(numbers**2)])
        in_order = self.risks[places_of(len(self.risks))]
        self.risks_ = in_order + self.luck * noise.normal(size=len(self.risks))
        self.risks_[numbers] = np.where(np.ravel(y) == 1, 30, -30)
        check.note({"event": "fitted", "left_out": np.flatnonzero(~self.seen_)})
        return self

    def predict_proba(self, X):
        numbers = self.numbers(X)
        unseen = numbers[~self.seen_[numbers]]
        if len(unseen) < len(numbers):
            check.note({"event": "scored its training firms"})
        if len(unseen):
            risks = self.risks_[unseen]
            check.note({"event": "scored", "model": self.name, "firms": unseen, "risks": risks})
        pds = planted_pds(self.risks_[numbers])
        return np.c_[1 - pds, pds]

    def predict(self, X):
        check.note({"event": "gave labels"})
        return np.zeros(len(X), int)


def planted_model(name, risks, luck=0):
    shuffled = np.empty(len(risks))
    shuffled[places_of(len(risks))] = risks
    return Planted(name, shuffled, luck)


def happened(notes, event):
    return [note for note in notes if note["event"] == event]


def require_proper_use(notes):
    check.that(
        not happened(notes, "other firms"),
        "The model is given other firms than those that were passed in. Work from your function's arguments, and not from the notebook's own tables.",
    )
    check.that(
        not happened(notes, "extra column"),
        "The model is given more than the five ratios. If `bankrupt` is among the features, it can read the answer.",
    )
    check.that(
        not happened(notes, "ratios changed"),
        "The ratios were changed on their way to the model. Pass all five just as they are.",
    )
    if happened(notes, "scored"):
        return
    check.that(
        not happened(notes, "scored its training firms"),
        "The model is scored on firms that it was fitted on, which flatters it.",
    )
    check.that(
        not happened(notes, "gave labels"),
        "`predict` gives yes-or-no labels, which lose the ranking. A Gini needs the PDs.",
    )
    check.that(
        False,
        "No model that was passed in was asked for its PDs. Use your function's arguments.",
    )


def planted_gini(defaulted, risks):
    """Several times quicker than roc_auc_score."""
    bad, good = risks[defaulted == 1], risks[defaulted == 0]
    wins = stats.mannwhitneyu(bad, good, method="asymptotic").statistic
    return 2 * wins / (len(bad) * len(good)) - 1


# Exercise 6


def read_report(report, test):
    check.that(
        isinstance(report, tuple | list) and len(report) == 2,
        "The report needs two things. Return the Gini, and then the points of the firms of `test`.",
    )
    found, points = report
    check.that(
        np.shape(points) == (len(test),),
        "The second part of the result must hold the points of each firm of `test`.",
    )
    return float(found), np.asarray(points, float)


@case("the model is artificial, with small PDs that all differ")
def validation_gini(validation_gini, rng):
    size = rng.integers(40, 60)
    defaulted = np.r_[outcomes(rng, 20, 8), outcomes(rng, size, rng.integers(9, 15)), 0, 0, 1]
    firms = planted_firms(rng, defaulted)
    train, test = firms[:20], firms[20:]
    risks = rng.normal(size=len(firms)) + rng.uniform(1.5, 2) * defaulted
    # One firm has a PD of 0. The next safest two hardly differ, and later they change places.
    risks[-3:] = risks.min() - np.array([np.inf, 0.1, 0.101])
    swapped = np.r_[risks[:-2], risks[-1], risks[-2]]

    report = validation_gini(planted_model("model", risks), train, test)
    require_proper_use(validation_gini.notes)
    found, points = read_report(report, test)
    found_after_swap, _ = validation_gini(planted_model("model", swapped), train[1:], test)
    check.that(
        any(0 in note["left_out"] for note in happened(validation_gini.notes, "fitted")),
        "The model is fitted on a firm that is not in `train`. Fit it on that argument alone.",
    )
    pds = planted_pds(risks[20:])
    truth = planted_gini(defaulted[20:], pds)
    detail = f"It gave {found:.4f}, and the model's Gini is {truth:.4f}."
    check.that(
        found != found_after_swap,
        "Two firms with different PDs are treated alike, so some step still turns different PDs into a tie.",
        detail,
    )
    check.that(
        len(set(points)) == len(points),
        "Customers with different PDs still get the same points. Mend the step that ties them, and do not only take the Gini before it.",
    )
    check.that(
        abs(found + truth) > 1e-6,
        "The Gini has the wrong sign. The class that is marked 1 must be the one with the higher scores.",
        detail,
    )
    check.that(
        abs(found - (1 + truth) / 2) > 1e-6,
        "That is the AUC. The report asks for the Gini.",
        detail,
    )
    check.that(
        abs(found - truth) < 1e-6,
        "The result is not the Gini of the model's PDs on all the firms of `test`.",
        detail,
    )
    pds_behind_points = 1 / (1 + 2 ** ((points - 500) / 20))
    check.that(
        np.allclose(3 * pds_behind_points[pds > 0], pds[pds > 0]),
        "The Gini is right, but the points are not the bank's. An adjustment that did no harm has been removed or changed.",
    )
    check.that(
        abs(points[-3] - 734) < 0.5,
        "A firm with a PD of 0 gets the wrong points. Each adjustment must stay, and do what its comment says.",
        f"It got {points[-3]:.0f} points.",
    )


def fitted_on(model, table):
    return clone(model).fit(table.drop(columns="bankrupt"), table["bankrupt"])


def pds_of(fitted, table):
    return fitted.predict_proba(table.drop(columns="bankrupt"))[:, 1]


def gini_on(table, score):
    return 2 * roc_auc_score(table["bankrupt"], score) - 1


def points_for(pds, floor=0.0003):
    pds = np.clip(pds / 3, floor, 0.9997)
    return 500 + 20 * np.log2((1 - pds) / pds)


def report_on(table, pds, floor=0.0003):
    points = points_for(pds, floor)
    return gini_on(table, -points), points


@right
def validation_gini(model, train, test):
    return report_on(test, pds_of(fitted_on(model, train), test))


@right
def validation_gini(model, train, test):
    model.fit(train.iloc[:, :-1].to_numpy(), train["bankrupt"].to_numpy())
    pds = model.predict_proba(test.iloc[:, :-1].to_numpy())[:, 1]
    log_odds = special.logit(np.maximum(pds / 3, 3e-4))
    points = pd.Series(500 - 20 / np.log(2) * log_odds, index=test.index)
    return [stats.somersd(test["bankrupt"], pds).statistic, points]


@wrong("still turns different PDs into a tie")
def validation_gini(model, train, test):
    return report_on(test, pds_of(fitted_on(model, train), test), floor=0.003)


@wrong("still turns different PDs into a tie")
def validation_gini(model, train, test):
    return report_on(test, pds_of(fitted_on(model, train), test).round(4))


@wrong("still get the same points")
def validation_gini(model, train, test):
    pds = pds_of(fitted_on(model, train), test)
    return gini_on(test, pds), points_for(pds, floor=0.03)


@wrong("The report needs two things")
def validation_gini(model, train, test):
    return gini_on(test, pds_of(fitted_on(model, train), test))


@wrong("the points are not the bank's")
def validation_gini(model, train, test):
    pds = pds_of(fitted_on(model, train), test)
    return gini_on(test, pds), pds


@wrong("the points are not the bank's")
def validation_gini(model, train, test):
    return report_on(test, 3 * pds_of(fitted_on(model, train), test))


@wrong("A firm with a PD of 0")
def validation_gini(model, train, test):
    pds = pds_of(fitted_on(model, train), test)
    return gini_on(test, pds), points_for(pds, floor=0)


@wrong("yes-or-no labels")
def validation_gini(model, train, test):
    return report_on(test, fitted_on(model, train).predict(test.drop(columns="bankrupt")))


@wrong("wrong sign")
def validation_gini(model, train, test):
    points = points_for(pds_of(fitted_on(model, train), test))
    return gini_on(test, points), points


@wrong("scored on firms that it was fitted on")
def validation_gini(model, train, test):
    return report_on(train, pds_of(fitted_on(model, train), train))


@wrong("scored on firms that it was fitted on")
def validation_gini(model, train, test):
    return report_on(test, pds_of(fitted_on(model, pd.concat([train, test])), test))


@wrong("That is the AUC")
def validation_gini(model, train, test):
    pds = pds_of(fitted_on(model, train), test)
    return roc_auc_score(test["bankrupt"], pds), points_for(pds)


# Exercise 7


class Contest:
    """What one call of `compare` returned, beside what the planted models saw it do."""

    def __init__(self, result, notes, defaulted, share_of_luck):
        lead, (low, high) = result
        self.lead, self.low, self.high = float(lead), float(low), float(high)
        self.notes, self.defaulted = notes, defaulted
        # The right width for these two models, as a share of that for two unrelated guesses.
        self.share_of_luck = share_of_luck

    def scored_sets(self, model):
        """Each different set of unseen firms that this model scored, with its note."""
        scored = [note for note in happened(self.notes, "scored") if note["model"] == model]
        return {tuple(np.sort(note["firms"]).tolist()): note for note in scored}

    def gini_of(self, notes):
        firms = np.concatenate([note["firms"] for note in notes])
        risks = np.concatenate([note["risks"] for note in notes])
        return planted_gini(self.defaulted[firms], risks)

    @cached_property
    def old(self):
        return self.scored_sets("incumbent")

    @cached_property
    def new(self):
        return self.scored_sets("challenger")

    @cached_property
    def held_out(self):
        """The outcomes of the held-out firms, each counted once."""
        return self.defaulted[list(set().union(*self.old))]

    @cached_property
    def pooled_lead(self):
        """The true lead over everything that was scored."""
        return self.gini_of(self.new.values()) - self.gini_of(self.old.values())

    @cached_property
    def set_leads(self):
        """The true lead in each set of firms that both models scored, if it has both outcomes."""
        return [
            self.gini_of([self.new[firms]]) - self.gini_of([self.old[firms]])
            for firms in self.old
            if firms in self.new and np.ptp(self.defaulted[list(firms)])
        ]

    def pools_one_pass(self):
        """Whether each held-out firm is scored once, and the lead comes from all of them."""
        scored_once = sum(map(len, self.old)) == len(self.held_out)
        return scored_once and abs(self.lead - self.pooled_lead) < 0.005

    @cached_property
    def share_in_a_set(self):
        """The share of all the held-out firms that one split or fold holds."""
        return np.mean([len(firms) for firms in self.old]) / len(self.held_out)

    def repeats_large_splits(self):
        """Whether splits overlap, and each is so large that its own luck is a fair upper limit."""
        return sum(map(len, self.old)) > len(self.held_out) and self.share_in_a_set > 0.28

    def relative_width(self):
        """The interval's width, where 1 is right for the firms that were held out."""
        return (self.high - self.low) / (self.share_of_luck * width_for_guesses(self.held_out))

    def spans_the_sets(self):
        """Whether the interval's ends are quantiles of the leads in the splits or folds."""
        return len(self.old) > 1 and any(
            np.allclose([self.low, self.high], np.quantile(self.set_leads, ends), atol=0.001)
            for ends in ([0, 1], [0.025, 0.975], [0.05, 0.95])
        )

    def margin_in_spreads(self):
        """Half of the width, in standard deviations of the leads in the splits or folds."""
        return (self.high - self.low) / 2 / np.std(self.set_leads, ddof=1)

    def detail(self):
        given = f"It gave a lead of {self.lead:.3f}, and ({self.low:.3f}, {self.high:.3f})."
        return f"{given} The true lead on the firms that it held out is {self.pooled_lead:.3f}."


def run_contest(compare, rng, defaulted, old_risks, new_risks, share_of_luck=1, luck=0):
    incumbent = planted_model("incumbent", old_risks, luck)
    challenger = planted_model("challenger", new_risks, luck)
    result = compare(planted_firms(rng, defaulted), incumbent, challenger)
    notes = compare.notes
    require_proper_use(notes)
    for note in happened(notes, "fitted"):
        left_out = defaulted[note["left_out"]]
        check.that(
            len(left_out) < 30 or 0 < left_out.mean() < 1,
            "A held-out set has only survivors or only defaulters. The table is sorted by outcome, so do not split it in row order.",
        )
    contest = Contest(result, notes, defaulted, share_of_luck)
    check.that(contest.old and contest.new, "Only one of the two models is asked for its PDs.")
    check.that(
        set().union(*contest.old) == set().union(*contest.new),
        "The comparison is not paired: the two models are scored on different firms.",
    )
    check.that(
        len(contest.held_out) > 0.19 * len(defaulted),
        "Fewer than a fifth of the firms are held out, so the lead is mostly luck.",
    )
    return contest


def sorted_outcomes(rng, fewest, most, survivors=(0.5, 0.65)):
    # Each table has a new size: an answer with a fixed seed would otherwise repeat its luck.
    size = rng.integers(fewest, most)
    return (np.arange(size) >= rng.uniform(*survivors) * size).astype(int)


def variance_left(shift):
    """A Gini's variance if the defaulters' normal scores are shifted, as a share of a guess's."""
    auc = special.ndtr(shift / np.sqrt(2))
    return 12 * (auc * (1 - auc) - 2 * special.owens_t(shift / np.sqrt(2), 1 / np.sqrt(3)))


def unequal_contest(compare, rng, challenger_wins=False):
    defaulted = sorted_outcomes(rng, 300, 400)
    shifts = np.array([rng.uniform(1.8, 2.8), rng.uniform(-1, 0.2)])
    scales, levels = rng.uniform(1, 3, (2, 1)), rng.uniform(0, 8, (2, 1))
    if challenger_wins:
        shifts = np.array([rng.uniform(-0.6, 0.3), rng.uniform(0.9, 1.6)])
        scales[1], levels[1] = 5, 22  # a few of its PDs tower above the rest
    risks = rng.normal(size=(2, len(defaulted))) + np.outer(shifts, defaulted)
    # Each model's PDs have a level and a skew of their own, so only their order shows its Gini.
    old_risks, new_risks = risks * scales - levels
    share_of_luck = np.sqrt(variance_left(shifts).mean())
    return run_contest(compare, rng, defaulted, old_risks, new_risks, share_of_luck)


def guessing_contest(compare, rng):
    """Two models that know nothing, on a small table."""
    defaulted = sorted_outcomes(rng, 140, 180)
    old_risks, new_risks = rng.normal(size=(2, len(defaulted)))
    return run_contest(compare, rng, defaulted, old_risks, new_risks, luck=0.7)


def close_contest(compare, rng, disputed, gaps):
    """Two models that differ only a little, and only on the firms whose outcome is `disputed`.

    Defaulters are few, so a dispute over them adds far more luck than one over the survivors.
    Neither the table's size nor the correlation of the PDs shows that.
    """
    defaulted = sorted_outcomes(rng, 1000, 1300, survivors=(0.73, 0.78))
    is_disputed, gap = defaulted == disputed, rng.uniform(*gaps)
    old_risks, noise = rng.normal(size=(2, len(defaulted)))
    new_risks = np.where(is_disputed, (old_risks + gap * noise) / np.hypot(1, gap), old_risks)
    rank_correlation = 6 / np.pi * np.arcsin(0.5 / np.hypot(1, gap))
    share_of_luck = np.sqrt((1 - rank_correlation) * np.mean(~is_disputed))
    return run_contest(compare, rng, defaulted, old_risks, new_risks, share_of_luck)


def width_for_guesses(held_out):
    """The width of an exact 95% interval for the lead of one random score over another."""
    size, defaulters = len(held_out), held_out.sum()
    variance_of_one_gini = (size + 1) / (3 * defaulters * (size - defaulters))
    return 2 * 1.96 * np.sqrt(2 * variance_of_one_gini)


def require_the_lead(contest):
    lead, truth = contest.lead, contest.pooled_lead
    if abs(lead - truth) < 0.06:
        return
    # Of several splits, the median's lead or a single one's is honest too.
    if any(abs(lead - one) < 0.001 for one in [*contest.set_leads, np.median(contest.set_leads)]):
        return
    check.that(
        abs(lead + truth) > 0.06,
        "The lead has the wrong sign. Subtract the incumbent's Gini from the challenger's, and rank by the PD of class 1.",
        contest.detail(),
    )
    check.that(
        not happened(contest.notes, "scored its training firms"),
        "The lead is wrong, and the models are also scored on firms that they were fitted on. Count only the others.",
        contest.detail(),
    )
    check.that(
        abs(lead / 100 - truth) > 0.06,
        "The lead is in per cent. Give it as a difference of two Ginis, each between −1 and 1.",
        contest.detail(),
    )
    check.that(
        abs(lead - truth / 2) > 0.03,
        "The lead is half of the true one. That is a difference in AUC, not in Gini.",
        contest.detail(),
    )
    check.that(
        False,
        "The lead is not the difference between the Ginis of the held-out PDs. Keep each PD beside its own firm's outcome, and do not round it or apply a cut-off.",
        contest.detail(),
    )


@case("the challenger is clearly worse than the incumbent", step="the lead")
def compare(compare, rng):
    require_the_lead(unequal_contest(compare, rng))


@case("the challenger is clearly better than the incumbent", step="the lead")
def compare(compare, rng):
    require_the_lead(unequal_contest(compare, rng, challenger_wins=True))


@case("both models guess, so that any lead is luck", step="the lead")
def compare(compare, rng):
    # An honest lead is above the average split's only by chance, so not ten times running.
    for _ in range(10):
        contest = guessing_contest(compare, rng)
        true_leads = [contest.pooled_lead]
        if not contest.pools_one_pass():
            true_leads += contest.set_leads
        check.that(
            min(true_leads) - 0.2 < contest.lead < max(true_leads) + 0.2,
            "The lead is not the difference between the Ginis of the held-out PDs.",
            contest.detail(),
        )
        if contest.pools_one_pass():
            return
        if len(contest.set_leads) < 2 or contest.lead < np.mean(contest.set_leads) + 0.001:
            return
    check.that(
        False,
        "Several splits are tried, and the lead comes from those that favour the challenger. Choosing by the result turns luck into a lead: use them all, or fix one beforehand.",
    )


def require_an_interval(contest):
    low, high = contest.low, contest.high
    check.that(
        np.isfinite([low, high]).all(),
        "The interval is not a pair of numbers. Does every set that you score hold both defaulters and survivors?",
        contest.detail(),
    )
    check.that(
        low <= high,
        "The ends of the interval are in the wrong order. Return `(low, high)`.",
        contest.detail(),
    )
    check.that(
        high - low > 1e-9,
        "The interval has no width, so every resample holds the same firms. Draw afresh each time, with replacement.",
        contest.detail(),
    )
    if not low <= contest.lead <= high:
        check.that(
            not low < 0 < high,
            "The interval lies around 0, as if the PDs told nothing about the outcomes. Resample the outcomes and both models' PDs with the same row numbers.",
            contest.detail(),
        )
        check.that(
            not happened(contest.notes, "scored its training firms"),
            "The interval misses your own lead, and the models are scored on firms that they were fitted on. If you resample before you split, copies of one firm land on both sides.",
            contest.detail(),
        )
        check.that(
            False,
            "The interval does not contain your own lead. It should cover the middle 95% of the differences in Gini.",
            contest.detail(),
        )


def sound_margins(contest):
    """The least and the most that a margin may be, in standard deviations of the sets' leads."""
    sets, share = len(contest.set_leads), contest.share_in_a_set
    least = 1.9 * np.sqrt(share * (1 - 1 / sets))
    most = 1.02 * stats.t.ppf(0.975, sets - 1) * np.sqrt(1 / sets + share / (1 - share))
    return least, max(most, 2.3) if contest.repeats_large_splits() else most


def follows_the_sets(contests):
    """Whether the width is the same multiple of the spread of the sets' leads on every table."""
    margins = []
    for contest in contests:
        if len(contest.set_leads) < 2:
            return False
        margins.append(contest.margin_in_spreads())
        if not max(margins) < 1.1 * min(margins):
            return False
    return True


ONE_FOLD = "The interval shows how the lead varies from one small fold or split to another. Your lead rests on all of them together, so it is known more precisely than that."


@case("the tables differ in size, and in how much the two models agree", step="the interval")
def compare(compare, rng):
    kinds = [
        unequal_contest,
        guessing_contest,
        partial(close_contest, disputed=0, gaps=(0.25, 0.35)),
        partial(close_contest, disputed=1, gaps=(0.45, 0.6)),
    ]
    contests = [unequal_contest(compare, rng)]
    require_an_interval(contests[0])
    contests += [kind(compare, rng) for kind in kinds[1:]]
    first = contests[0]

    # A width that comes from a few folds is erratic, so it is judged by those folds' own leads.
    if all(contest.spans_the_sets() for contest in contests):
        check.that(first.repeats_large_splits(), ONE_FOLD, first.detail())
        check.that(
            len(first.set_leads) >= 20,
            "So few splits cannot show where the middle 95% of the leads ends.",
        )
        return
    uses_sets = follows_the_sets(contests)
    if uses_sets:
        least, most = sound_margins(first)
        if least < first.margin_in_spreads() < most:
            return

    # Any other width must be right on each kind of table. While in doubt, more are averaged.
    widest = 1.25 / np.sqrt(first.share_in_a_set) if first.repeats_large_splits() else 1.25
    widths = [[contest.relative_width()] for contest in contests]
    for tables in range(4, 15):
        by_kind, overall = np.array([np.mean(one) for one in widths]), np.mean(sum(widths, []))
        misfit = np.abs(np.log(by_kind / by_kind.mean()))
        is_steady = misfit.max() < 0.25
        if is_steady and 0.84 + 0.21 / np.sqrt(tables) < overall < widest:
            return
        if tables == 14 or not misfit.max() < 1 or not 0.6 < overall < 1.5 * widest:
            break
        again = tables % 4 if is_steady else np.argmax(misfit / np.sqrt([len(w) for w in widths]))
        widths[again].append(kinds[again](compare, rng).relative_width())

    if uses_sets:
        check.that(
            first.margin_in_spreads() > least,
            "The interval is too narrow for the spread of your folds. Repeats use the same firms again, so do not divide by their number. And leave out only 2.5% at each end.",
            first.detail(),
        )
        check.that(False, ONE_FOLD, first.detail())
    unequal, guessing, close, other_close = by_kind
    detail = f"Its width is {guessing:.2f} times the right one on a small table, {unequal:.2f} times where one model is far better, and {close:.2f} and {other_close:.2f} times on two large tables where they nearly agree."
    check.that(
        not close > 3 * max(unequal, guessing),
        "The interval does not narrow when two models agree, so it is not paired. Take its width from differences in Gini, with the same rows for both models.",
        detail,
    )
    check.that(
        misfit.max() < 0.35,
        "The width does not follow the luck in the lead, which depends on the number of firms and on the models. Measure it on the held-out firms. A resample must be as large as the held-out set.",
        detail,
    )
    check.that(
        overall > 0.6,
        "The interval is far too narrow. It must show how the lead itself varies over samples of firms, each as large as the held-out set.",
        detail,
    )
    check.that(
        overall > 1,
        "The interval is too narrow for 95%. Leave out 2.5% at each end, and not 5%. If you bootstrap, draw 200 resamples or more, each exactly as large as the held-out set.",
        detail,
    )
    check.that(
        False,
        "The interval is too wide for 95%. Leave out 2.5% at each end. If you bootstrap, each resample must be as large as the held-out set.",
        detail,
    )


def held_out_scores(firms, incumbent, challenger, seed=1, share=0.3):
    train, test = train_test_split(
        firms, test_size=share, stratify=firms["bankrupt"], random_state=seed
    )
    old, new = (pds_of(fitted_on(model, train), test) for model in (incumbent, challenger))
    return test["bankrupt"].to_numpy(), old, new


def out_of_fold_scores(firms, incumbent, challenger, folds):
    X, y = firms.drop(columns="bankrupt"), firms["bankrupt"].to_numpy()
    old = cross_val_predict(incumbent, X, y, cv=folds, method="predict_proba")[:, 1]
    new = cross_val_predict(challenger, X, y, cv=folds, method="predict_proba")[:, 1]
    return y, old, new


def fold_leads(firms, incumbent, challenger, folds):
    X, y = firms.drop(columns="bankrupt"), firms["bankrupt"]
    old = cross_val_score(incumbent, X, y, cv=folds, scoring="roc_auc")
    new = cross_val_score(challenger, X, y, cv=folds, scoring="roc_auc")
    return 2 * (new - old)


def placements(y, score):
    """For each defaulter the share of survivors below it, and for each survivor the reverse."""
    wins = (np.sign(score[y == 1][:, None] - score[y == 0]) + 1) / 2
    return wins.mean(axis=1), wins.mean(axis=0)


def delong(y, old, new, z=1.96):
    gaps = [2 * (b - a) for a, b in zip(placements(y, old), placements(y, new))]
    lead, margin = gaps[0].mean(), z * np.sqrt(sum(gap.var() / len(gap) for gap in gaps))
    return lead, (lead - margin, lead + margin)


def resampled_leads(y, old, new, size):
    draws = np.random.default_rng(1).integers(len(y), size=(200, size))
    gains = stats.rankdata(new[draws], axis=1) - stats.rankdata(old[draws], axis=1)
    bad = y[draws]
    return 2 * (gains * bad).sum(axis=1) / bad.sum(axis=1) / (1 - bad).sum(axis=1)


@right
def compare(firms, incumbent, challenger):
    return delong(*held_out_scores(firms, incumbent, challenger))


@right
def compare(firms, incumbent, challenger):
    y, old, new = held_out_scores(firms, incumbent, challenger, share=0.2)
    leads = resampled_leads(y, old, new, len(y))
    return np.mean(leads), np.percentile(leads, [2.5, 97.5])


@right
def compare(firms, incumbent, challenger):
    y, old, new = held_out_scores(firms, incumbent, challenger, share=0.2)
    lead, _ = delong(y, old, new)
    return lead, np.percentile(resampled_leads(y, old, new, len(y)), [2.5, 97.5])


@right
def compare(firms, incumbent, challenger):
    folds = StratifiedKFold(5, shuffle=True, random_state=1)
    leads = fold_leads(firms, incumbent, challenger, folds)
    margin = stats.t.ppf(0.975, 4) * stats.sem(leads)
    return leads.mean(), [leads.mean() - margin, leads.mean() + margin]


@right
def compare(firms, incumbent, challenger):
    # Nadeau and Bengio's correction, for repeated splits that share their firms.
    splits = StratifiedShuffleSplit(9, test_size=0.25, random_state=1)
    leads = fold_leads(firms, incumbent, challenger, splits)
    margin = stats.t.ppf(0.975, 8) * leads.std(ddof=1) * np.sqrt(1 / 9 + 1 / 3)
    return np.median(leads), (leads.mean() - margin, leads.mean() + margin)


@right
def compare(firms, incumbent, challenger):
    shuffles = [KFold(3, shuffle=True, random_state=seed) for seed in range(3)]
    repeats = [out_of_fold_scores(firms, incumbent, challenger, folds) for folds in shuffles]
    return delong(*np.mean(repeats, axis=0))


@wrong("scored on firms that it was fitted on")
def compare(firms, incumbent, challenger):
    old, new = (pds_of(fitted_on(model, firms), firms) for model in (incumbent, challenger))
    return delong(firms["bankrupt"].to_numpy(), old, new)


@wrong("also scored on firms that they were fitted on")
def compare(firms, incumbent, challenger):
    train, _ = train_test_split(firms, random_state=1)
    old, new = (pds_of(fitted_on(model, train), firms) for model in (incumbent, challenger))
    return delong(firms["bankrupt"].to_numpy(), old, new)


@wrong("among the features")
def compare(firms, incumbent, challenger):
    train, test = train_test_split(firms, random_state=1)
    fitted = [clone(model).fit(train, train["bankrupt"]) for model in (incumbent, challenger)]
    return delong(test["bankrupt"].to_numpy(), *(m.predict_proba(test)[:, 1] for m in fitted))


@wrong("do not split it in row order")
def compare(firms, incumbent, challenger):
    return delong(*out_of_fold_scores(firms, incumbent, challenger, KFold(5)))


@wrong("wrong sign")
def compare(firms, incumbent, challenger):
    return delong(*held_out_scores(firms, challenger, incumbent))


@wrong("wrong sign")
def compare(firms, incumbent, challenger):
    lead, interval = delong(*held_out_scores(firms, incumbent, challenger))
    return -abs(lead), interval


@wrong("in per cent")
def compare(firms, incumbent, challenger):
    lead, (low, high) = delong(*held_out_scores(firms, incumbent, challenger))
    return 100 * lead, (100 * low, 100 * high)


@wrong("The lead is")
def compare(firms, incumbent, challenger):
    # A correlation with a fudge factor stands in for a Gini.
    y, old, new = held_out_scores(firms, incumbent, challenger)
    lead = 1.1 * (np.corrcoef(y, new)[0, 1] - np.corrcoef(y, old)[0, 1])
    return lead, (lead - 0.1, lead + 0.1)


@wrong("The lead is")
def compare(firms, incumbent, challenger):
    y, old, new = out_of_fold_scores(firms, incumbent, challenger, StratifiedKFold(2))
    lead = 1.2 * (np.corrcoef(y, new)[0, 1] - np.corrcoef(y, old)[0, 1])
    return lead, (lead - 0.1, lead + 0.1)


@wrong("not the difference between the Ginis of the held-out PDs")
def compare(firms, incumbent, challenger):
    # The models are run for show, and the lead is read from the planted models' settings.
    y, _, _ = out_of_fold_scores(firms, incumbent, challenger, StratifiedKFold(2))
    return delong(y, incumbent.risks, challenger.risks)


@wrong("difference in AUC")
def compare(firms, incumbent, challenger):
    lead, (low, high) = delong(*held_out_scores(firms, incumbent, challenger))
    return lead / 2, (low / 2, high / 2)


@wrong("Choosing by the result")
def compare(firms, incumbent, challenger):
    return max(delong(*held_out_scores(firms, incumbent, challenger, seed)) for seed in range(3))


@wrong("Choosing by the result")
def compare(firms, incumbent, challenger):
    shuffles = [StratifiedKFold(2, shuffle=True, random_state=seed) for seed in range(4)]
    return max(delong(*out_of_fold_scores(firms, incumbent, challenger, one)) for one in shuffles)


@wrong("not paired")
def compare(firms, incumbent, challenger):
    y, old, new = held_out_scores(firms, incumbent, challenger)
    lead, _ = delong(y, old, new)
    variance = sum(4 * p.var() / len(p) for score in (old, new) for p in placements(y, score))
    return lead, (lead - 1.96 * np.sqrt(variance), lead + 1.96 * np.sqrt(variance))


@wrong("far too narrow")
def compare(firms, incumbent, challenger):
    return delong(*held_out_scores(firms, incumbent, challenger), z=1.96 / np.sqrt(200))


@wrong("does not follow the luck")
def compare(firms, incumbent, challenger):
    lead, _ = delong(*held_out_scores(firms, incumbent, challenger))
    margin = min(3 * abs(lead), 0.4)
    return round(lead, 4), (lead - margin, lead + margin)


@wrong("does not follow the luck")
def compare(firms, incumbent, challenger):
    y, old, new = held_out_scores(firms, incumbent, challenger)
    lead, _ = delong(y, old, new)
    margin = 0.3 * np.sqrt(1 - np.corrcoef(old, new)[0, 1])
    return lead, (lead - margin, lead + margin)


@wrong("does not follow the luck")
def compare(firms, incumbent, challenger):
    # A formula that is right only if the models disagree equally on both classes.
    y, old, new = held_out_scores(firms, incumbent, challenger)
    lead, _ = delong(y, old, new)
    disagreement = 0.5 if abs(lead) > 0.5 else 1 - stats.spearmanr(old, new).statistic
    margin = width_for_guesses(y) / 2 * np.sqrt(disagreement)
    return lead, (lead - margin, lead + margin)


@wrong("does not follow the luck")
def compare(firms, incumbent, challenger):
    # A width for each size of table.
    y, old, new = held_out_scores(firms, incumbent, challenger)
    lead, _ = delong(y, old, new)
    margin = width_for_guesses(y) / 2 * np.interp(len(firms), [160, 350, 1000], [1, 0.7, 0.18])
    return lead, (lead - margin, lead + margin)


@wrong("from one small fold or split to another")
def compare(firms, incumbent, challenger):
    leads = fold_leads(firms, incumbent, challenger, StratifiedKFold(5))
    return leads.mean(), np.quantile(leads, [0.025, 0.975])


@wrong("from one small fold or split to another")
def compare(firms, incumbent, challenger):
    leads = fold_leads(firms, incumbent, challenger, StratifiedKFold(10))
    return leads.mean(), (leads.mean() - 2 * leads.std(), leads.mean() + 2 * leads.std())


@wrong("Repeats use the same firms again")
def compare(firms, incumbent, challenger):
    folds = RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=1)
    leads = fold_leads(firms, incumbent, challenger, folds)
    margin = 1.96 * stats.sem(leads)
    return leads.mean(), (leads.mean() - margin, leads.mean() + margin)


@wrong("Fewer than a fifth")
def compare(firms, incumbent, challenger):
    return delong(*held_out_scores(firms, incumbent, challenger, share=0.12))


@wrong("other firms than those that were passed in")
def compare(firms, incumbent, challenger):
    return delong(*held_out_scores(data.altman_firms(), incumbent, challenger))


@wrong("does not narrow when two models agree")
def compare(firms, incumbent, challenger):
    folds = StratifiedKFold(5, shuffle=True, random_state=1)
    lead = fold_leads(firms, incumbent, challenger, folds).mean()
    return lead, (lead - 0.12, lead + 0.12)


@wrong("too narrow for 95%")
def compare(firms, incumbent, challenger):
    lead, interval = delong(*held_out_scores(firms, incumbent, challenger), z=1.645)
    return round(lead, 3), interval


@wrong("too wide for 95%")
def compare(firms, incumbent, challenger):
    y, old, new = held_out_scores(firms, incumbent, challenger)
    lead, _ = delong(y, old, new)
    return lead, np.quantile(resampled_leads(y, old, new, len(y) // 3), [0.025, 0.975])


@wrong("No model that was passed in was asked for its PDs")
def compare(firms, incumbent, challenger):
    return 0.07, (0.04, 0.11)


# Exercise 8


@examples(without=("log_loss", "bernoulli"))
def logit_log_likelihood(rng):
    yield "the log-odds are moderate", outcomes(rng, 5, 2), rng.normal(-1, 2, 5).round(1)
    wild = rng.integers(800, 1000, 4) * [1.0, -1, 1, -1]
    yield "the log-odds are huge", np.array([1, 1, 0, 0]), wild


@right
def logit_log_likelihood(defaulted, log_odds):
    return np.sum(defaulted * log_odds - np.logaddexp(0, log_odds))


@right
def logit_log_likelihood(defaulted, log_odds):
    return special.log_expit((2 * defaulted - 1) * log_odds).sum()


@wrong("That is the loss, −ℓ. A log-likelihood of zeros and ones is never positive.")
def logit_log_likelihood(defaulted, log_odds):
    return np.sum(np.logaddexp(0, log_odds) - defaulted * log_odds)


@wrong("The classes are swapped: high log-odds should suit a defaulter.")
def logit_log_likelihood(defaulted, log_odds):
    return special.log_expit((1 - 2 * defaulted) * log_odds).sum()


@wrong("A PD was rounded to 0 or 1, and 0 × log 0 is NaN. Stay with the log-odds.")
def logit_log_likelihood(defaulted, log_odds):
    p = special.expit(log_odds)
    return np.sum(defaulted * np.log(p) + (1 - defaulted) * np.log(1 - p))


@wrong("A logarithm or an exponential ran out of range. The true value is finite.")
def logit_log_likelihood(defaulted, log_odds):
    return np.log(special.expit((2 * defaulted - 1) * log_odds)).sum()


@wrong(
    "The PDs are kept slightly away from 0 and 1, so a confident mistake costs too little. Stay with the log-odds."
)
def logit_log_likelihood(defaulted, log_odds):
    pds = np.clip(special.expit(log_odds), 1e-15, 1 - 1e-15)
    return np.log(np.where(defaulted == 1, pds, 1 - pds)).sum()


@wrong(
    "The PDs are kept slightly away from 0 and 1, so a confident mistake costs too little. Stay with the log-odds."
)
def logit_log_likelihood(defaulted, log_odds):
    pds = np.clip(special.expit(log_odds), 1e-12, 1 - 1e-12)
    return np.log(np.where(defaulted == 1, pds, 1 - pds)).sum()


# Exercise 9


@examples(without=("roc_auc_score", "roc_curve", "somersd"))
def cap_summary(rng):
    firms = rng.integers(10, 20, 3) * [1, 3, 6]
    yield "the riskiest grade comes first", firms, rng.integers(1, 3, 3) + [4, 2, 0]
    yield "the grades rank backwards", firms[::-1], rng.integers(1, 3, 3) + [0, 2, 4]
    yield "a grade has no defaults", rng.integers(9, 30, 4), rng.integers(1, 9, 4) * [1, 1, 0, 1]


def cap_area(firms, defaults):
    """A defaulter sits, on average, in the middle of its grade."""
    return 1 - np.average(np.cumsum(firms) - firms / 2, weights=defaults) / firms.sum()


@right
def cap_summary(firms, defaults):
    area = cap_area(firms, defaults)
    return area, (2 * area - 1) / (1 - defaults.sum() / firms.sum())


@right
def cap_summary(firms, defaults):
    order, good = np.arange(len(firms)), firms - defaults
    ratio = defaults @ np.sign(order - order[:, None]) @ good / defaults.sum() / good.sum()
    return [0.5 + ratio * good.sum() / firms.sum() / 2, ratio]


@wrong("The first strip is missing: the curve starts at (0, 0).")
def cap_summary(firms, defaults):
    area = np.trapezoid(defaults.cumsum() / defaults.sum(), firms.cumsum() / firms.sum())
    return area, (2 * area - 1) / (1 - defaults.sum() / firms.sum())


@wrong("A perfect CAP curve does not reach the corner, so its area is less than 1.")
def cap_summary(firms, defaults):
    return cap_area(firms, defaults), 2 * cap_area(firms, defaults) - 1


@wrong("Compare the areas above the diagonal, not the whole areas.")
def cap_summary(firms, defaults):
    area = cap_area(firms, defaults)
    return area, area / (1 - defaults.sum() / firms.sum() / 2)
