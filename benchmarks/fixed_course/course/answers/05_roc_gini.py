"""Model-written answers for lesson 5."""

import math
import random

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn.metrics import confusion_matrix, roc_auc_score, roc_curve
from sklearn.utils import resample

from course.answers import right, wrong

EQUIVALENT = {
    "logit_log_likelihood: np.logaddexp(0, against_outcome) → np.logaddexp(against_outcome, 0)": (
        "The function is symmetric."
    ),
    "cap_summary: [0, *firms] → [1, *firms]": "The whole curve moves sideways and keeps its area.",
    "cap_summary: [0, *firms] → [-1, *firms]": "The whole curve moves sideways and keeps its area.",
    "bootstrap_interval: np.random.default_rng(0) → np.random.default_rng(1)": (
        "The task allows any seed."
    ),
}


@right
def logit_probabilities(X, w, b):
    return (1 + np.tanh((np.dot(X, w) + b) / 2)) / 2


@right
def logit_probabilities(X, w, b):
    zs = [b + sum(row * w) for row in X]
    return [1 / (1 + math.exp(-z)) if z > 0 else math.exp(z) / (1 + math.exp(z)) for z in zs]


@wrong("chances of survival")
def logit_probabilities(X, w, b):
    return 1 / (1 + np.exp(X @ w + b))


@wrong("intercept is missing")
def logit_probabilities(X, w, b):
    return 1 / (1 + np.exp(-X @ w))


@wrong("Those are the log-odds")
def logit_probabilities(X, w, b):
    return X @ w + b


@wrong("Infinity over infinity")
def logit_probabilities(X, w, b):
    odds = np.exp(X @ w + b)
    return odds / (1 + odds)


@wrong("Write this one yourself")
def logit_probabilities(X, w, b):
    return special.expit(X @ w + b)


@wrong("wrong sign")
def logit_probabilities(X, w, b):
    return 1 / (1 + np.exp(-X @ w + b))


@right
def logit_log_likelihood(defaulted, log_odds):
    return np.sum(defaulted * log_odds - np.logaddexp(0, log_odds))


@right
def logit_log_likelihood(defaulted, log_odds):
    signed = [z if y else -z for y, z in zip(defaulted, log_odds)]
    return sum(min(z, 0) - math.log1p(math.exp(-abs(z))) for z in signed)


@wrong("That is the loss")
def logit_log_likelihood(defaulted, log_odds):
    return np.sum(np.logaddexp(0, log_odds) - defaulted * log_odds)


@wrong("survivors' terms are missing")
def logit_log_likelihood(defaulted, log_odds):
    return np.sum(defaulted * special.log_expit(log_odds))


@wrong("classes are swapped")
def logit_log_likelihood(defaulted, log_odds):
    return -np.logaddexp(0, (2 * defaulted - 1) * log_odds).sum()


@wrong("average per firm")
def logit_log_likelihood(defaulted, log_odds):
    return np.mean(defaulted * log_odds - np.logaddexp(0, log_odds))


@wrong("rounded to 0 or 1")
def logit_log_likelihood(defaulted, log_odds):
    p = special.expit(log_odds)
    return np.sum(defaulted * np.log(p) + (1 - defaulted) * np.log(1 - p))


@wrong("ran out of range")
def logit_log_likelihood(defaulted, log_odds):
    return np.sum(defaulted * log_odds - np.log(1 + np.exp(log_odds)))


@wrong("has been capped")
def logit_log_likelihood(defaulted, log_odds):
    p = np.clip(special.expit(log_odds), 1e-15, 1 - 1e-15)
    return np.sum(defaulted * np.log(p) + (1 - defaulted) * np.log(1 - p))


@right
def cutoff_rates(defaulted, score, tau):
    return confusion_matrix(defaulted, score >= tau, normalize="true")[:, 1]


@right
def cutoff_rates(defaulted, score, tau):
    flagged = [y for y, s in zip(defaulted, score) if s >= tau]
    return [flagged.count(y) / list(defaulted).count(y) for y in (0, 1)]


@wrong("exactly at the cut-off")
def cutoff_rates(defaulted, score, tau):
    return np.mean(score[defaulted == 0] > tau), np.mean(score[defaulted == 1] > tau)


@wrong("share of the survivors, not of all firms")
def cutoff_rates(defaulted, score, tau):
    return np.mean((score >= tau) & (defaulted == 0)), np.mean(score[defaulted == 1] >= tau)


@wrong("wrong order")
def cutoff_rates(defaulted, score, tau):
    return np.mean(score[defaulted == 1] >= tau), np.mean(score[defaulted == 0] >= tau)


@wrong("shares of the flagged firms")
def cutoff_rates(defaulted, score, tau):
    return np.mean(defaulted[score >= tau] == 0), np.mean(defaulted[score >= tau] == 1)


@wrong("index by position")
def cutoff_rates(defaulted, score, tau):
    return np.mean(score[~defaulted] >= tau), np.mean(score[defaulted] >= tau)


def rates_at(defaulted, score, taus):
    return [[np.mean(score[defaulted == y] >= tau) for tau in taus] for y in (0, 1)]


@right
def roc_points(defaulted, score):
    counts = pd.crosstab(score, defaulted).sort_index(ascending=False)
    shares = counts.cumsum() / counts.sum()
    return [0, *shares[0]], [0, *shares[1]]


@right
def roc_points(defaulted, score):
    return np.array(rates_at(defaulted, score, [max(score) + 1, *sorted(set(score))[::-1]]))


@wrong("(0, 0) is missing")
def roc_points(defaulted, score):
    return rates_at(defaulted, score, np.unique(score)[::-1])


@wrong("never reaches (1, 1)")
def roc_points(defaulted, score):
    taus = np.unique(score)[::-1]
    return [[np.mean(score[defaulted == y] > tau) for tau in taus] for y in (0, 1)]


@wrong("run backwards")
def roc_points(defaulted, score):
    return rates_at(defaulted, score, [np.inf, *np.unique(score)])


@wrong("number of survivors, not of firms")
def roc_points(defaulted, score):
    ranked = defaulted[np.argsort(-score)]
    return np.cumsum([0, *(1 - ranked)]) / len(ranked), np.cumsum([0, *ranked]) / ranked.sum()


@wrong("Tied firms are flagged together")
def roc_points(defaulted, score):
    ranked = defaulted[np.argsort(-score)]
    return [np.cumsum([0, *group]) / group.sum() for group in (1 - ranked, ranked)]


@wrong("whatever their range")
def roc_points(defaulted, score):
    return rates_at(defaulted, score, [1, *np.unique(score)[::-1]])


@wrong("Write this one yourself")
def roc_points(defaulted, score):
    return roc_curve(defaulted, score, drop_intermediate=False)[:2]


@wrong("list of points")
def roc_points(defaulted, score):
    return list(zip(*rates_at(defaulted, score, [np.inf, *np.unique(score)[::-1]])))


@right
def area_under(xs, ys):
    auc = 0
    for i in range(1, len(xs)):
        auc += (xs[i] - xs[i - 1]) * (ys[i] + ys[i - 1]) / 2
    return auc


@right
def area_under(xs, ys):
    return np.diff(xs) @ ys[:-1] + np.diff(xs) @ np.diff(ys) / 2


@wrong("Left-hand heights")
def area_under(xs, ys):
    return np.diff(xs) @ ys[:-1]


@wrong("Right-hand heights")
def area_under(xs, ys):
    return np.diff(xs) @ ys[1:]


@wrong("differ in width")
def area_under(xs, ys):
    return np.mean(ys[:-1] + ys[1:]) / 2


@wrong("Write this one yourself")
def area_under(xs, ys):
    return np.trapezoid(ys, xs)


@wrong("last strip is missing")
def area_under(xs, ys):
    return sum((xs[i + 1] - xs[i]) * (ys[i] + ys[i + 1]) / 2 for i in range(len(xs) - 2))


def pair_gaps(defaulted, score):
    return np.subtract.outer(score[defaulted == 1], score[defaulted == 0])


@right
def pairwise_auc(defaulted, score):
    credit = []
    for bad in score[defaulted == 1]:
        for good in score[defaulted == 0]:
            credit.append(0.5 if bad == good else float(bad > good))
    return sum(credit) / len(credit)


@right
def pairwise_auc(defaulted, score):
    bad = defaulted.sum()
    wins = stats.rankdata(score) @ defaulted - bad * (bad + 1) / 2
    return wins / bad / (len(score) - bad)


@wrong("ranked wrongly")
def pairwise_auc(defaulted, score):
    return np.mean(pair_gaps(defaulted, score) < 0)


@wrong("not by all pairs")
def pairwise_auc(defaulted, score):
    return np.sum(pair_gaps(defaulted, score) > 0) / math.comb(len(score), 2)


@wrong("earned nothing")
def pairwise_auc(defaulted, score):
    return np.mean(pair_gaps(defaulted, score) > 0)


@wrong("earned full credit")
def pairwise_auc(defaulted, score):
    return np.mean(pair_gaps(defaulted, score) >= 0)


@wrong("keep its AUC below")
def pairwise_auc(defaulted, score):
    return (1 + abs(np.sign(pair_gaps(defaulted, score)).mean())) / 2


@wrong("Write this one yourself")
def pairwise_auc(defaulted, score):
    return roc_auc_score(defaulted, score)


def profile_area(across, up):
    return np.trapezoid(np.cumsum([0, *up]) / sum(up), np.cumsum([0, *across]) / sum(across))


def perfect_area(firms, defaults):
    return profile_area([sum(defaults), sum(firms - defaults)], [1, 0])


@right
def cap_summary(firms, defaults):
    area = profile_area(firms, defaults)
    return [area, (area - 0.5) / (perfect_area(firms, defaults) - 0.5)]


@right
def cap_summary(firms, defaults):
    area = height = 0
    for size, bad in zip(firms / firms.sum(), defaults / defaults.sum()):
        area += size * (height + bad / 2)
        height += bad
    return area, (2 * area - 1) / (1 - sum(defaults) / sum(firms))


@wrong("first strip is missing")
def cap_summary(firms, defaults):
    area = np.trapezoid(np.cumsum(defaults) / sum(defaults), np.cumsum(firms) / sum(firms))
    return area, (area - 0.5) / (perfect_area(firms, defaults) - 0.5)


@wrong("does not reach the corner")
def cap_summary(firms, defaults):
    area = profile_area(firms, defaults)
    return area, 2 * area - 1


@wrong("not the whole areas")
def cap_summary(firms, defaults):
    area = profile_area(firms, defaults)
    return area, area / perfect_area(firms, defaults)


@wrong("the ROC curve's")
def cap_summary(firms, defaults):
    area = profile_area(firms - defaults, defaults)
    return area, 2 * area - 1


@wrong("Compare it with a perfect system's")
def cap_summary(firms, defaults):
    area = profile_area(firms, defaults)
    return area, area - 0.5


@wrong("grades' own order")
def cap_summary(firms, defaults):
    order = np.argsort(-defaults / firms)
    area = profile_area(firms[order], defaults[order])
    return area, (area - 0.5) / (perfect_area(firms, defaults) - 0.5)


@wrong("belongs to the nine firms")
def cap_summary(firms, defaults):
    area, pi = profile_area(firms, defaults), 5 / 9
    return area, (2 * area - 1) / (1 - pi)


def chance_of(model, X, bad):
    return model.predict_proba(X)[:, model.classes_ == bad].ravel()


@right
def model_gini(model, X, outcomes, bad):
    table = pd.DataFrame(model.predict_proba(X), columns=model.classes_)
    return 2 * roc_auc_score([int(y == bad) for y in outcomes], table[bad]) - 1


@right
def model_gini(model, X, outcomes, bad):
    return np.sign(pair_gaps(outcomes == bad, chance_of(model, X, bad))).mean()


@wrong("belongs to another class")
def model_gini(model, X, outcomes, bad):
    return 2 * roc_auc_score(outcomes == bad, model.predict_proba(X)[:, 1]) - 1


@wrong("hard labels")
def model_gini(model, X, outcomes, bad):
    return 2 * roc_auc_score(outcomes == bad, model.predict(X) == bad) - 1


@wrong("That is the AUC")
def model_gini(model, X, outcomes, bad):
    return roc_auc_score(outcomes == bad, chance_of(model, X, bad))


@wrong("AUC − ½")
def model_gini(model, X, outcomes, bad):
    return roc_auc_score(outcomes == bad, chance_of(model, X, bad)) - 0.5


@wrong("among any classes")
def model_gini(model, X, outcomes, bad):
    column = sorted(set(outcomes)).index(bad)
    return 2 * roc_auc_score(outcomes == bad, model.predict_proba(X)[:, column]) - 1


def resampled(defaulted, score, metric, resamples, keep=lambda drawn: len(set(drawn)) == 2):
    chooser, results = random.Random(5), []
    while len(results) < resamples:
        rows = chooser.choices(range(len(score)), k=len(score))
        if keep(defaulted[rows]):
            results.append(metric(defaulted[rows], score[rows]))
    return results


def middle(results, level):
    return np.percentile(results, [50 - 50 * level, 50 + 50 * level])


@right
def bootstrap_interval(defaulted, score, metric, level, resamples):
    return middle(resampled(defaulted, score, metric, resamples), level)


@right
def bootstrap_interval(defaulted, score, metric, level, resamples):
    state, results = np.random.RandomState(9), []
    while len(results) < resamples:
        outcomes, scores = resample(defaulted, score, random_state=state)
        if outcomes.min() < outcomes.max():
            results.append(metric(outcomes, scores))
    tail = int(resamples * (1 - level) / 2)
    return sorted(results)[tail], sorted(results)[-1 - tail]


@wrong("were parted")
def bootstrap_interval(defaulted, score, metric, level, resamples):
    rng, n = np.random.default_rng(1), len(score)
    results = [metric(rng.choice(defaulted, n), rng.choice(score, n)) for _ in range(resamples)]
    return middle(results, level)


@wrong("with replacement")
def bootstrap_interval(defaulted, score, metric, level, resamples):
    rng = np.random.default_rng(1)
    draws = [rng.permutation(len(score)) for _ in range(resamples)]
    return middle([metric(defaulted[rows], score[rows]) for rows in draws], level)


@wrong("split between two tails")
def bootstrap_interval(defaulted, score, metric, level, resamples):
    return np.quantile(resampled(defaulted, score, metric, resamples), [1 - level, level])


@wrong("a 95% interval")
def bootstrap_interval(defaulted, score, metric, level, resamples):
    return middle(resampled(defaulted, score, metric, resamples), 0.95)


@wrong("quantiles of the metric")
def bootstrap_interval(defaulted, score, metric, level, resamples):
    results = resampled(defaulted, score, metric, resamples)
    return np.mean(results) + np.std(results) * np.array(stats.norm.interval(level))


@wrong("no defaulter were kept")
def bootstrap_interval(defaulted, score, metric, level, resamples):
    return middle(resampled(defaulted, score, metric, resamples, keep=len), level)


@wrong("no survivor has no Gini")
def bootstrap_interval(defaulted, score, metric, level, resamples):
    return middle(resampled(defaulted, score, metric, resamples, keep=any), level)


@wrong("counts from 0 to 100")
def bootstrap_interval(defaulted, score, metric, level, resamples):
    results = resampled(defaulted, score, metric, resamples)
    return np.percentile(results, [(1 - level) / 2, (1 + level) / 2])
