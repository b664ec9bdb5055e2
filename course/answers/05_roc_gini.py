"""Lesson 5: examples, planted cases and model-written answers."""

import math

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.dummy import DummyClassifier
from sklearn.impute import SimpleImputer
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve
from sklearn.model_selection import StratifiedKFold, cross_val_score, train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.tree import DecisionTreeClassifier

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


# Exercise 2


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


# Exercise 3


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


@wrong("That is a count of pairs. Return their share of all defaulter-survivor pairs.")
def pairwise_auc(defaulted, score):
    return np.sum(1 + np.sign(pair_gaps(defaulted, score))) / 2


@wrong("The count is divided by the number of firms. Divide by the number of pairs.")
def pairwise_auc(defaulted, score):
    return np.sum(1 + np.sign(pair_gaps(defaulted, score))) / 2 / len(score)


# Exercise 4


@examples
def draw_roc_and_cap(rng):
    defaulted = outcomes(rng, 13, rng.integers(3, 6))
    yield "all scores differ", defaulted, distinct_scores(rng, 13) + 0.205 * defaulted
    yield "some scores tie", defaulted, rng.integers(1, 4, 13) + defaulted


def draw_lines(ax, *lines):
    for label, line in zip(["ROC", "CAP", "Perfect CAP"], lines):
        ax.plot(*line, label=label)
    ax.set(xlabel="Share flagged", ylabel="True positive rate")
    ax.legend()


@right
def draw_roc_and_cap(ax, defaulted, score):
    cutoffs = [np.inf, *np.unique(score)[::-1]]
    fpr, tpr = rates_at(cutoffs, defaulted, score)
    ax.plot([0, 1], [0, 1], ":")
    ax.plot([np.mean(score >= tau) for tau in cutoffs], tpr, "o-", label="cumulative accuracy")
    ax.plot(fpr, tpr, label="receiver operating characteristic")
    best = np.r_[0, np.sort(defaulted)[::-1].cumsum()] / defaulted.sum()
    ax.plot(np.linspace(0, 1, len(best)), best, label="ideal")
    ax.set(xlabel="x", ylabel="TPR")
    ax.legend()


@right
def draw_roc_and_cap(ax, defaulted, score):
    fpr, tpr, cutoffs = roc_curve(defaulted, score)
    flagged = [np.mean(score >= tau) for tau in cutoffs]
    draw_lines(ax, (fpr, tpr), (flagged, tpr), ([0, np.mean(defaulted), 1], [0, 1, 1]))


@wrong("That is a perfect ROC curve. A perfect CAP curve must flag the defaulters to catch them.")
def draw_roc_and_cap(ax, defaulted, score):
    fpr, tpr, cutoffs = roc_curve(defaulted, score)
    flagged = [np.mean(score >= tau) for tau in cutoffs]
    draw_lines(ax, (fpr, tpr), (flagged, tpr), ([0, 0, 1], [0, 1, 1]))


@wrong("The CAP curve takes tied firms one by one. A cut-off flags them together.")
def draw_roc_and_cap(ax, defaulted, score):
    caught = np.r_[0, defaulted[np.argsort(-score)].cumsum()] / defaulted.sum()
    cap, perfect = (np.linspace(0, 1, len(caught)), caught), ([0, defaulted.mean(), 1], [0, 1, 1])
    draw_lines(ax, roc_curve(defaulted, score)[:2], cap, perfect)


@wrong("The weights of the two rates are swapped. Defaulters are the share that goes with the TPR.")
def draw_roc_and_cap(ax, defaulted, score):
    (fpr, tpr, _), rate = roc_curve(defaulted, score), defaulted.mean()
    draw_lines(ax, (fpr, tpr), (rate * fpr + (1 - rate) * tpr, tpr), ([0, rate, 1], [0, 1, 1]))


# Exercise 5: planted models, whose true Gini is known.


class Reader(ClassifierMixin, BaseEstimator):
    """Ranks firms by one column. Its PDs are all small, as real ones are."""

    def __init__(self, column=0):
        self.column = column

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        return self

    def risk(self, X):
        return X[:, self.column]

    def predict_proba(self, X):
        pds = 0.02 * special.expit(self.risk(np.asarray(X, float)))
        return np.c_[1 - pds, pds]

    def predict(self, X):
        return np.zeros(len(X), int)


class Memoriser(Reader):
    """Perfect on the firms that it was fitted on. Given the outcome, it ranks exactly backwards."""

    def fit(self, X, y):
        known = np.asarray(X, float)[:, self.column]
        self.defaulters_, self.survivors_ = known[np.ravel(y) == 1], known[np.ravel(y) == 0]
        return super().fit(X, y)

    def risk(self, X):
        if X.shape[1] > 5:
            return -X[:, -1]
        own = X[:, self.column]
        return own + 20 * np.isin(own, self.defaulters_) - 20 * np.isin(own, self.survivors_)


def planted_firms(rng, firms, strength):
    """The first ratio predicts default, and the others are noise. The defaulters come last."""
    table = pd.DataFrame(rng.normal(size=(firms, 5)), columns=list(data.ALTMAN))
    table["bankrupt"] = (np.arange(firms) >= 0.6 * firms).astype(int)
    table["working_capital"] += strength * table["bankrupt"]
    return table


@examples
def validation_gini(rng):
    train, test = planted_firms(rng, 40, 1), planted_firms(rng, 25, 1)
    tree = DecisionTreeClassifier(min_samples_leaf=6, random_state=0)
    yield "the model is a small tree", tree, train, test
    yield "every PD is small", Reader(), train, test
    yield "the model memorises its training set", Memoriser(), train, test


def fitted_on(model, table):
    return clone(model).fit(table.drop(columns="bankrupt"), table["bankrupt"])


def gini_of(fitted, table):
    pds = fitted.predict_proba(table.drop(columns="bankrupt"))[:, 1]
    return 2 * roc_auc_score(table["bankrupt"], pds) - 1


@right
def validation_gini(model, train, test):
    return gini_of(fitted_on(model, train), test)


@right
def validation_gini(model, train, test):
    model.fit(train.iloc[:, :-1].to_numpy(), train["bankrupt"].to_numpy())
    pds = model.predict_proba(test.iloc[:, :-1].to_numpy())[:, 1]
    return stats.somersd(test["bankrupt"], pds).statistic


@wrong("The Gini is computed from yes-or-no flags, so most pairs of firms tie. The fault remains.")
def validation_gini(model, train, test):
    pds = fitted_on(model, train).predict_proba(test.drop(columns="bankrupt"))[:, 1]
    return 2 * roc_auc_score(test["bankrupt"], pds >= test["bankrupt"].mean()) - 1


@wrong("A cut-off of ½ gives yes-or-no labels too, so most pairs of firms still tie.")
def validation_gini(model, train, test):
    labels = fitted_on(model, train).predict(test.drop(columns="bankrupt"))
    return 2 * roc_auc_score(test["bankrupt"], labels) - 1


@wrong("That is the Gini on the training set, which flatters the model. Score it on `test`.")
def validation_gini(model, train, test):
    return gini_of(fitted_on(model, train), train)


@wrong("The model is fitted on the firms that it is scored on. Fit it on `train` alone.")
def validation_gini(model, train, test):
    return gini_of(fitted_on(model, test), test)


@wrong("The test firms help to fit the model, which flatters it. Fit it on `train` alone.")
def validation_gini(model, train, test):
    return gini_of(fitted_on(model, pd.concat([train, test])), test)


@wrong("Another cut-off still turns the PDs into yes-or-no flags, so many pairs of firms tie.")
def validation_gini(model, train, test):
    pds = fitted_on(model, train).predict_proba(test.drop(columns="bankrupt"))[:, 1]
    return 2 * roc_auc_score(test["bankrupt"], pds >= np.median(pds)) - 1


@wrong("That is the AUC. The report asks for the Gini.")
def validation_gini(model, train, test):
    return (gini_of(fitted_on(model, train), test) + 1) / 2


# Exercise 6


def true_lead(firms):
    """Of a model that reads the first ratio, over one that reads the second."""
    ratios, failed = firms.iloc[:, :2].to_numpy(), firms["bankrupt"].to_numpy() == 1
    first, second = stats.mannwhitneyu(ratios[failed], ratios[~failed]).statistic
    return 2 * (first - second) / (failed.sum() * (~failed).sum())


@case("the challenger knows the risk and the incumbent guesses", step="the lead")
def compare(compare, rng):
    firms = planted_firms(rng, 3000, rng.uniform(2, 2.6))
    (lead, _), truth = compare(firms, Reader(1), Reader(0)), true_lead(firms)
    found = f"It gave {lead:.2f}, and the true lead is {truth:.2f}."
    check.that(
        abs(lead + truth) > 0.2,
        "The lead has the wrong sign. Subtract the incumbent's Gini from the challenger's, and rank by the PD of class 1.",
        found,
    )
    check.that(
        lead != 0,
        "The two models come out exactly equal. Score each one's own PDs: labels from `predict` or from a cut-off lose the ranking.",
        found,
    )
    check.that(
        abs(lead - truth / 2) > 0.12,
        "The lead is half of the true one. That is a difference in AUC, not in Gini.",
        found,
    )
    check.that(
        abs(lead - truth) < 0.22,
        "The lead is far from the true one. It should be the challenger's Gini minus the incumbent's, on held-out firms.",
        found,
    )


@case("the challenger only memorises the firms that it is fitted on", step="the lead")
def compare(compare, rng):
    firms = planted_firms(rng, 3000, rng.uniform(1, 1.3))
    (lead, _), truth = compare(firms, Reader(0), Memoriser(1)), -true_lead(firms)
    found = f"It gave {lead:.2f}, and the true lead is {truth:.2f}."
    check.that(
        lead > truth - 0.6,
        "The column `bankrupt` is among the features, so the models can read the answer.",
        found,
    )
    check.that(
        abs(lead + truth) > 0.07,
        "A challenger that is worse must have a negative lead, and it must be scored on firms that it was not fitted on.",
        found,
    )
    check.that(
        lead < truth + 0.25,
        "A model that only memorises looks good, so it is scored on firms that it was fitted on.",
        found,
    )


@case("the firms are real, and the incumbent gives them all the same PD", step="the lead")
def compare(compare, rng):
    firms = data.altman_firms()
    firms = firms[(firms["bankrupt"] == 1) | (rng.random(len(firms)) < 0.2)].reset_index(drop=True)
    tree = make_pipeline(SimpleImputer(), DecisionTreeClassifier(max_depth=3, random_state=0))
    lead, _ = compare(firms, DummyClassifier(), tree)
    check.that(
        0.2 < lead < 0.85,
        "A small tree should lead a constant PD by about 0.5.",
        f"It gave {lead:.2f}.",
    )


@case("the challenger is clearly better", step="the interval")
def compare(compare, rng):
    firms = planted_firms(rng, 3000, rng.uniform(1.2, 2.4))
    (lead, (low, high)), truth = compare(firms, Reader(1), Reader(0)), true_lead(firms)
    found = (
        f"It gave a lead of {lead:.3f}, and ({low:.3f}, {high:.3f}). The true lead is {truth:.2f}."
    )
    check.that(
        low <= high, "The ends of the interval are in the wrong order. Return `(low, high)`.", found
    )
    check.that(
        high - low > 1e-9,
        "The interval has no width, so every resample holds the same firms. Draw afresh each time, with replacement.",
        found,
    )
    check.that(
        low <= lead <= high or not low < 0 < high,
        "The interval lies around 0, as if the scores told nothing about the outcomes. Resample the outcomes and both models' PDs with the same row numbers.",
        found,
    )
    check.that(
        low <= lead <= high,
        "The interval does not contain your own lead. It should cover the middle 95% of the resampled differences in Gini.",
        found,
    )
    check.that(
        high - low > 0.02,
        "The interval is far too narrow. The spread of the resampled leads is the uncertainty itself: do not divide it by the number of resamples.",
        found,
    )
    check.that(
        high - low < 0.5,
        "The interval is far too wide. Each resample must be as large as the held-out set.",
        found,
    )
    check.that(
        low - 0.2 < truth < high + 0.2,
        "The interval is far from the true lead. Get the lead right first.",
        found,
    )


@case("the two models rank the firms almost alike", step="the interval")
def compare(compare, rng):
    firms = planted_firms(rng, 1000, 0.5)
    firms["retained_earnings"] = firms["working_capital"] + rng.normal(0, 0.04, len(firms))
    _, (low, high) = compare(firms, Reader(0), Reader(1))
    check.that(
        high - low < 0.06,
        "The comparison is not paired. On the same firms these two models hardly differ: use the same split and the same resampled rows for both.",
        f"It gave ({low:.3f}, {high:.3f}).",
    )


class Watched(Reader):
    """A Reader that reports which firms it scores. It passes over resamples, which repeat firms."""

    def risk(self, X):
        own = X[:, self.column]
        if len(np.unique(own)) == len(own):
            check.note(np.sort(own))
        return own


def relative_width(compare, rng):
    """For two models that guess, the interval's width over that of an exact 95% interval.

    It is None if the held-out firms are unknown, or if the interval may come from the spread of a
    few folds, which is too erratic to judge.
    """
    firms = planted_firms(rng, 2000, 0)
    lead, (low, high) = compare(firms, Reader(1), Watched(0))
    scored = {tuple(values) for values in compare.notes}
    if not 0 < len(scored) <= 20 or not set().union(*scored) <= set(firms["working_capital"]):
        return None
    folds = [firms["working_capital"].isin(values) for values in scored]
    held_out = firms[np.any(folds, axis=0)]
    # Unless there is one plain split, only the lead can show which firms were held out.
    if len(folds) > 1 or len(held_out) == len(firms):
        if abs(lead - true_lead(held_out)) > 1e-9:
            return None
        centres = np.array([lead, np.mean([true_lead(firms[fold]) for fold in folds])])
        if np.abs(centres - (low + high) / 2).min() < 1e-9:
            return None
    # The AUC of a guess has the variance of the Mann-Whitney statistic.
    size, defaulters = len(held_out), held_out["bankrupt"].sum()
    auc_variance = (size + 1) / (12 * defaulters * (size - defaulters))
    return (high - low) / (2 * 1.96 * np.sqrt(8 * auc_variance))


@case("both models guess, so that the right width is known", step="the interval")
def compare(compare, rng):
    widths = []
    # A bootstrap's width is itself random. While there is doubt, more tables are averaged.
    while len(widths) < 8:
        if (width := relative_width(compare, rng)) is None:
            return
        widths.append(width)
        doubt = 1 / np.sqrt(len(widths))
        if 0.83 + 0.13 * doubt < np.mean(widths) < 1.18 - 0.07 * doubt:
            return
    found = f"On average it is {np.mean(widths):.2f} times as wide as a 95% interval."
    check.that(
        np.mean(widths) > 1,
        "The interval is too narrow for 95%. Leave out 2.5% at each end, and not 5%. If you bootstrap, draw 200 resamples or more, each exactly as large as the held-out set.",
        found,
    )
    check.that(
        False,
        "The interval is too wide for 95%. Leave out 2.5% at each end. If you bootstrap, each resample must be as large as the held-out set.",
        found,
    )


def held_out_scores(firms, incumbent, challenger):
    train, test = train_test_split(firms, test_size=0.3, stratify=firms["bankrupt"], random_state=1)
    X = test.drop(columns="bankrupt")
    old, new = (fitted_on(model, train).predict_proba(X)[:, 1] for model in (incumbent, challenger))
    return test["bankrupt"].to_numpy(), old, new


def placements(y, score):
    """For each defaulter the share of survivors below it, and for each survivor the reverse."""
    wins = (np.sign(score[y == 1][:, None] - score[y == 0]) + 1) / 2
    return wins.mean(axis=1), wins.mean(axis=0)


def delong(y, old, new, z=1.96):
    gaps = [2 * (b - a) for a, b in zip(placements(y, old), placements(y, new))]
    lead, margin = gaps[0].mean(), z * np.sqrt(sum(gap.var() / len(gap) for gap in gaps))
    return lead, (lead - margin, lead + margin)


@right
def compare(firms, incumbent, challenger):
    return delong(*held_out_scores(firms, incumbent, challenger))


@right
def compare(firms, incumbent, challenger):
    X, y = firms.drop(columns="bankrupt"), firms["bankrupt"]
    folds = StratifiedKFold(10, shuffle=True, random_state=1)
    old, new = (
        cross_val_score(m, X, y, cv=folds, scoring="roc_auc") for m in (incumbent, challenger)
    )
    leads = 2 * (new - old)
    margin = stats.t.ppf(0.975, 9) * stats.sem(leads)
    return leads.mean(), [leads.mean() - margin, leads.mean() + margin]


@wrong("scored on firms that it was fitted on")
def compare(firms, incumbent, challenger):
    X = firms.drop(columns="bankrupt")
    old, new = (fitted_on(model, firms).predict_proba(X)[:, 1] for model in (incumbent, challenger))
    return delong(firms["bankrupt"].to_numpy(), old, new)


@wrong("among the features")
def compare(firms, incumbent, challenger):
    train, test = train_test_split(firms, random_state=1)
    fitted = [clone(model).fit(train, train["bankrupt"]) for model in (incumbent, challenger)]
    return delong(test["bankrupt"].to_numpy(), *(m.predict_proba(test)[:, 1] for m in fitted))


@wrong("difference in AUC")
def compare(firms, incumbent, challenger):
    lead, (low, high) = delong(*held_out_scores(firms, incumbent, challenger))
    return lead / 2, (low / 2, high / 2)


@wrong("not paired")
def compare(firms, incumbent, challenger):
    y, old, new = held_out_scores(firms, incumbent, challenger)
    lead, _ = delong(y, old, new)
    variance = sum(4 * p.var() / len(p) for score in (old, new) for p in placements(y, score))
    return lead, (lead - 1.96 * np.sqrt(variance), lead + 1.96 * np.sqrt(variance))


@wrong("too narrow for 95%")
def compare(firms, incumbent, challenger):
    return delong(*held_out_scores(firms, incumbent, challenger), z=1.645)


@wrong("too wide for 95%")
def compare(firms, incumbent, challenger):
    y, old, new = held_out_scores(firms, incumbent, challenger)
    draws = np.random.default_rng(1).integers(len(y), size=(200, len(y) // 3))
    gaps, bad = stats.rankdata(new[draws], axis=1) - stats.rankdata(old[draws], axis=1), y[draws]
    leads = 2 * (gaps * bad).sum(axis=1) / bad.sum(axis=1) / (1 - bad).sum(axis=1)
    return delong(y, old, new)[0], np.quantile(leads, [0.025, 0.975])


@wrong("uses none of its arguments")
def compare(firms, incumbent, challenger):
    return 0.07, (0.04, 0.11)


# Exercise 7


@examples(without=("expit", "logistic"))
def logit_probabilities(rng):
    for firms, features in [(3, 2), (3, 3), (1, 4)]:
        X, w = rng.normal(size=(firms, features)).round(1), rng.normal(size=features).round(1)
        yield "the log-odds are moderate", X, w, round(rng.uniform(-2, -0.5), 1)
    yield "the log-odds are huge", np.array([[-500.0], [500.0]]), np.array([2.0]), 0.5


@right
def logit_probabilities(X, w, b):
    return (1 + np.tanh((np.dot(X, w) + b) / 2)) / 2


@right
def logit_probabilities(X, w, b):
    zs = [b + sum(row * w) for row in X]
    return [1 / (1 + math.exp(-z)) if z > 0 else math.exp(z) / (1 + math.exp(z)) for z in zs]


@wrong("Those are probabilities of survival. A larger z must mean more risk.")
def logit_probabilities(X, w, b):
    return 1 / (1 + np.exp(X @ w + b))


@wrong("Those are the log-odds. Turn them into probabilities.")
def logit_probabilities(X, w, b):
    return X @ w + b


@wrong("Infinity divided by infinity gave NaN. Keep the exponential out of the numerator.")
def logit_probabilities(X, w, b):
    odds = np.exp(X @ w + b)
    return odds / (1 + odds)


@wrong("The intercept has the wrong sign. The minus applies to the whole of z.")
def logit_probabilities(X, w, b):
    return 1 / (1 + np.exp(-X @ w + b))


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
