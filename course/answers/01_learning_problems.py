"""Model-written answers for lesson 1."""

import math
import re
from collections import Counter

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.neighbors import KernelDensity, KNeighborsRegressor

from course.answers import right, wrong

EQUIVALENT = {
    "neighbour_average: x - x_new → x_new - x": "The absolute value removes the sign.",
    "assign_clusters: (((centres - point) / scales) ** 2).sum → "
    "(((centres - point) / scales) ** 2).mean": "Dividing all distances by D keeps their order.",
    "play_bandit: tries[offer] += 1 → tries[offer] += 2": "Halving all means keeps their order.",
    "assign_clusters: centres - point → point - centres": "The gap is squared.",
    "play_bandit: rng.random() < epsilon → rng.random() <= epsilon": (
        "A uniform draw equals epsilon with probability zero."
    ),
}


@right
def features_and_target(table, target):
    return table[[name for name in table.columns if name != target]], table[target].to_numpy()


@right
def features_and_target(table, target):
    y = table.pop(target)
    return [table, y]


@wrong("still among the features")
def features_and_target(table, target):
    return table, table[target]


@wrong("order is reversed")
def features_and_target(table, target):
    return table[target], table.drop(columns=target)


@wrong("features alone")
def features_and_target(table, target):
    return table.drop(columns=target)


@wrong("in any position")
def features_and_target(table, target):
    return table.iloc[:, :-1], table.iloc[:, -1]


@wrong("with any name")
def features_and_target(table, target):
    return table.drop(columns="default"), table["default"]


@right
def neighbour_average(x, y, x_new, k):
    pairs = sorted(zip(x, y), key=lambda pair: abs(pair[0] - x_new))
    return sum(target for _, target in pairs[:k]) / k


@right
def neighbour_average(x, y, x_new, k):
    return pd.Series(y)[pd.Series((x - x_new) ** 2).nsmallest(k).index].mean()


@wrong("A distance has no sign")
def neighbour_average(x, y, x_new, k):
    return y[np.argsort(x - x_new)[:k]].mean()


@wrong("Average their targets")
def neighbour_average(x, y, x_new, k):
    return x[np.argsort(abs(x - x_new))[:k]].mean()


@wrong("nearest row alone")
def neighbour_average(x, y, x_new, k):
    return y[np.argmin(abs(x - x_new))]


@wrong("neighbours' total")
def neighbour_average(x, y, x_new, k):
    return y[np.argsort(abs(x - x_new))[:k]].sum()


@wrong("Write this one yourself")
def neighbour_average(x, y, x_new, k):
    return KNeighborsRegressor(k).fit(x[:, None], y).predict([[x_new]])[0]


@wrong("not the nearest. Order")
def neighbour_average(x, y, x_new, k):
    return y[np.argsort(np.sort(abs(x - x_new)))[:k]].mean()


@right
def one_hot_rows(values, categories):
    return [[1 if value == category else 0 for category in categories] for value in values]


@right
def one_hot_rows(values, categories):
    return pd.DataFrame({category: values == category for category in categories})


@wrong("reads as amounts")
def one_hot_rows(values, categories):
    return [categories.index(value) for value in values]


@wrong("follow the order")
def one_hot_rows(values, categories):
    return values[:, None] == np.sort(categories)


@wrong("on its side")
def one_hot_rows(values, categories):
    return [values == category for category in categories]


@wrong("put in the last category")
def one_hot_rows(values, categories):
    return np.eye(len(categories))[pd.Index(categories).get_indexer(values)]


@wrong("row of the unseen value is missing")
def one_hot_rows(values, categories):
    return [[value == kind for kind in categories] for value in values if value in categories]


@wrong("Write this one yourself")
def one_hot_rows(values, categories):
    return pd.get_dummies(values).reindex(columns=categories, fill_value=False)


@right
def bag_of_words(texts, vocabulary):
    bags = [Counter(re.findall(r"\w+", text.lower())) for text in texts]
    return [[bag[word] for word in vocabulary] for bag in bags]


@right
def bag_of_words(texts, vocabulary):
    counts = np.zeros((len(texts), len(vocabulary)))
    for row, text in enumerate(texts):
        for word in text.replace(",", "").replace(".", "").lower().split(" "):
            if word in vocabulary:
                counts[row, vocabulary.index(word)] += 1
    return counts


@wrong("counts twice")
def bag_of_words(texts, vocabulary):
    return [[word in re.findall(r"\w+", text.lower()) for word in vocabulary] for text in texts]


@wrong("Part of a longer word")
def bag_of_words(texts, vocabulary):
    return [[text.lower().count(word) for word in vocabulary] for text in texts]


@wrong("capital letter")
def bag_of_words(texts, vocabulary):
    return [[re.findall(r"\w+", text).count(word) for word in vocabulary] for text in texts]


@wrong("comma or a full stop")
def bag_of_words(texts, vocabulary):
    return [[text.lower().split().count(word) for word in vocabulary] for text in texts]


@wrong("comma after it")
def bag_of_words(texts, vocabulary):
    bags = [text.lower().replace(".", "").split() for text in texts]
    return [[bag.count(word) for word in vocabulary] for bag in bags]


@wrong("full stop after it")
def bag_of_words(texts, vocabulary):
    bags = [text.lower().replace(",", "").split() for text in texts]
    return [[bag.count(word) for word in vocabulary] for bag in bags]


@wrong("Write this one yourself")
def bag_of_words(texts, vocabulary):
    return CountVectorizer(vocabulary=vocabulary).transform(texts).toarray()


@right
def assign_clusters(points, centres, scales):
    return np.linalg.norm((points[:, None] - centres) / scales, axis=2).argmin(axis=1)


@right
def assign_clusters(points, centres, scales):
    return cdist(points / scales, centres / scales).argmin(axis=1)


@right
def assign_clusters(points, centres, scales):
    return [
        min(range(len(centres)), key=lambda k: math.dist(point / scales, centres[k] / scales))
        for point in points
    ]


@wrong("big numbers decided alone")
def assign_clusters(points, centres, scales):
    return cdist(points, centres).argmin(axis=1)


@wrong("farthest centres")
def assign_clusters(points, centres, scales):
    return cdist(points / scales, centres / scales).argmax(axis=1)


@wrong("a point for each centre")
def assign_clusters(points, centres, scales):
    return cdist(points / scales, centres / scales).argmin(axis=0)


@wrong("not absolute ones")
def assign_clusters(points, centres, scales):
    return abs((points[:, None] - centres) / scales).sum(axis=2).argmin(axis=1)


@wrong("then square it")
def assign_clusters(points, centres, scales):
    return ((points[:, None] - centres) ** 2 / scales).sum(axis=2).argmin(axis=1)


@right
def move_centres(points, labels, centres):
    return [
        points[labels == k].mean(axis=0) if k in labels else centre
        for k, centre in enumerate(centres)
    ]


@right
def move_centres(points, labels, centres):
    for label, mean in pd.DataFrame(points).groupby(labels).mean().iterrows():
        centres[label] = mean
    return centres


@wrong("Those are totals")
def move_centres(points, labels, centres):
    return [points[labels == k].sum(axis=0) for k in range(len(centres))]


@wrong("averaged together")
def move_centres(points, labels, centres):
    for k in set(labels):
        centres[k] = points[labels == k].mean()
    return centres


@wrong("mean of no points")
def move_centres(points, labels, centres):
    return [points[labels == k].mean(axis=0) for k in range(len(centres))]


@wrong("has vanished")
def move_centres(points, labels, centres):
    return pd.DataFrame(points).groupby(labels).mean()


@wrong("jumped to zero")
def move_centres(points, labels, centres):
    moved = np.zeros_like(centres)
    for k in set(labels):
        moved[k] = points[labels == k].mean(axis=0)
    return moved


@wrong("last centre has not moved")
def move_centres(points, labels, centres):
    for k in range(labels.max()):
        if k in labels:
            centres[k] = points[labels == k].mean(axis=0)
    return centres


@right
def bump_density(sample, grid, h):
    area = len(sample) * h * math.sqrt(2 * math.pi)
    return [sum(math.exp(-(((x - value) / h) ** 2) / 2) for value in sample) / area for x in grid]


@right
def bump_density(sample, grid, h):
    return stats.norm.pdf((grid[:, None] - sample) / h).mean(axis=1) / h


@wrong("The area is n")
def bump_density(sample, grid, h):
    return sum(stats.norm.pdf(grid, value, h) for value in sample)


@wrong("The area is h")
def bump_density(sample, grid, h):
    return stats.norm.pdf((grid[:, None] - sample) / h).mean(axis=1)


@wrong("bandwidth is unused")
def bump_density(sample, grid, h):
    return stats.norm.pdf(grid[:, None], sample).mean(axis=1)


@wrong("one bump on the mean")
def bump_density(sample, grid, h):
    return stats.norm.pdf(grid, sample.mean(), h)


@wrong("Write this one yourself")
def bump_density(sample, grid, h):
    return np.exp(KernelDensity(bandwidth=h).fit(sample[:, None]).score_samples(grid[:, None]))


@wrong("not of grid values")
def bump_density(sample, grid, h):
    return sum(stats.norm.pdf(grid, value, h) for value in sample) / len(grid)


@right
def variance_kept(points, direction):
    covariance = np.cov(points.T)
    return direction @ covariance @ direction / (direction @ direction) / np.trace(covariance)


@right
def variance_kept(points, direction):
    centred = points - points.mean(axis=0)
    unit = direction / math.hypot(*direction)
    return sum(np.dot(row, unit) ** 2 for row in centred) / (centred**2).sum()


@wrong("length has crept in")
def variance_kept(points, direction):
    return np.var(points @ direction) / points.var(axis=0).sum()


@wrong("as a share of the total")
def variance_kept(points, direction):
    return np.var(points @ direction / np.linalg.norm(direction))


@wrong("not the whole table's")
def variance_kept(points, direction):
    return np.var(points @ direction / np.linalg.norm(direction)) / points.var()


@wrong("Weights that add up to 1")
def variance_kept(points, direction):
    return np.var(points @ direction / direction.sum()) / points.var(axis=0).sum()


@wrong("Treat them alike")
def variance_kept(points, direction):
    return np.var(points @ direction / np.linalg.norm(direction)) / pd.DataFrame(points).var().sum()


def agent(reward, offers, rounds, explores, explore, worth=np.mean):
    seen = [[reward(offer)] for offer in range(offers)]
    chosen = list(range(offers))
    while len(chosen) < rounds:
        best = max(range(offers), key=lambda offer: worth(seen[offer]))
        chosen.append(explore(best) if explores() else best)
        seen[chosen[-1]].append(reward(chosen[-1]))
    return chosen


@right
def play_bandit(reward, offers, rounds, epsilon, rng):
    return agent(
        reward, offers, rounds, lambda: rng.binomial(1, epsilon), lambda best: rng.choice(offers)
    )


@right
def play_bandit(reward, offers, rounds, epsilon, rng):
    means, chosen = np.zeros(offers), np.zeros(rounds, int)
    for turn in range(rounds):
        chances = np.full(offers, epsilon / offers)
        chances[means.argmax()] += 1 - epsilon
        offer = chosen[turn] = turn if turn < offers else rng.choice(offers, p=chances)
        means[offer] += (reward(offer) - means[offer]) / np.sum(chosen[: turn + 1] == offer)
    return chosen


@wrong("never explores")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return agent(reward, offers, rounds, lambda: False, None)


@wrong("chance of exploring")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return agent(
        reward, offers, rounds, lambda: rng.random() > epsilon, lambda best: rng.integers(offers)
    )


@wrong("the best included")
def play_bandit(reward, offers, rounds, epsilon, rng):
    def another(best):
        return (best + rng.integers(1, offers)) % offers

    return agent(reward, offers, rounds, lambda: rng.random() < epsilon, another)


@wrong("not totals")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return agent(
        reward, offers, rounds, lambda: rng.random() < epsilon, lambda _: rng.integers(offers), sum
    )


@wrong("not by the latest")
def play_bandit(reward, offers, rounds, epsilon, rng):
    latest, chosen = np.zeros(offers), []
    for turn in range(rounds):
        offer = rng.integers(offers) if rng.random() < epsilon else latest.argmax()
        chosen.append(turn if turn < offers else offer)
        latest[chosen[-1]] = reward(chosen[-1])
    return chosen


@wrong("too many rounds")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return agent(
        reward,
        offers,
        offers + rounds,
        lambda: rng.random() < epsilon,
        lambda _: rng.integers(offers),
    )
