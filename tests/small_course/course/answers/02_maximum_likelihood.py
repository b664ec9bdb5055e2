"""Model-written answers for lesson 2."""

import math
from collections import Counter

import numpy as np
import pandas as pd
from scipy import optimize, special, stats

from course.answers import right, wrong

EQUIVALENT = {
    "constrained_mle: np.clip(outcomes.mean(), low, high) → np.clip(low, outcomes.mean(), high)": (
        "Both are min(max(mean, low), high)."
    ),
}


@right
def binomial_probability(s, n, theta):
    orders = math.factorial(n) / (math.factorial(s) * math.factorial(n - s))
    return orders * theta**s * (1 - theta) ** (n - s)


@right
def binomial_probability(s, n, theta):
    chances = np.array([1.0])
    for _ in range(n):
        chances = np.convolve(chances, [1 - theta, theta])
    return chances[s]


@wrong("one particular sequence")
def binomial_probability(s, n, theta):
    return theta**s * (1 - theta) ** (n - s)


@wrong("n − s of them")
def binomial_probability(s, n, theta):
    return math.comb(n, s) * theta**s * (1 - theta) ** (1 - s)


@wrong("roles are swapped")
def binomial_probability(s, n, theta):
    return math.comb(n, s) * theta ** (n - s) * (1 - theta) ** s


@wrong("Write this one yourself")
def binomial_probability(s, n, theta):
    return stats.binom.pmf(s, n, theta)


@right
def log_likelihood(outcomes, theta):
    s = sum(outcomes)
    return special.xlogy(s, theta) + special.xlogy(len(outcomes) - s, 1 - theta)


@right
def log_likelihood(outcomes, theta):
    total = 0.0
    for y in outcomes:
        chance = theta if y else 1 - theta
        if chance == 0:
            return -math.inf
        total += math.log(chance)
    return total


@wrong("sign is reversed")
def log_likelihood(outcomes, theta):
    return -np.log(np.where(outcomes, theta, 1 - theta)).sum()


@wrong("their term is missing")
def log_likelihood(outcomes, theta):
    return special.xlogy(outcomes, theta).sum()


@wrong("average per client")
def log_likelihood(outcomes, theta):
    return np.log(np.where(outcomes, theta, 1 - theta)).mean()


@wrong("underflows")
def log_likelihood(outcomes, theta):
    return np.log(np.prod(np.where(outcomes, theta, 1 - theta)))


@wrong("An outcome that never occurred")
def log_likelihood(outcomes, theta):
    return np.sum(outcomes * np.log(theta) + (1 - outcomes) * np.log(1 - theta))


@wrong("at one end of the range")
def log_likelihood(outcomes, theta):
    return np.sum(special.xlogy(outcomes, theta) + (1 - outcomes) * np.log(1 - theta))


@wrong("finite stand-in")
def log_likelihood(outcomes, theta):
    theta = np.clip(theta, 1e-12, 1 - 1e-12)
    return np.log(np.where(outcomes, theta, 1 - theta)).sum()


@right
def grid_mle(log_lik, grid):
    return max(grid, key=log_lik)


@right
def grid_mle(log_lik, grid):
    return pd.Series({theta: log_lik(theta) for theta in grid}).idxmax()


@wrong("least likely")
def grid_mle(log_lik, grid):
    return min(grid, key=log_lik)


@wrong("a position in the grid")
def grid_mle(log_lik, grid):
    return np.argmax([log_lik(theta) for theta in grid])


@wrong("height of the peak")
def grid_mle(log_lik, grid):
    return max(log_lik(theta) for theta in grid)


@wrong("for any log-likelihood")
def grid_mle(log_lik, grid):
    best, height = None, -999
    for theta in grid:
        if log_lik(theta) > height:
            best, height = theta, log_lik(theta)
    return best


@wrong("one value at a time")
def grid_mle(log_lik, grid):
    return grid[np.argmax(log_lik(grid))]


@right
def optimiser_mle(log_lik, low, high):
    start = [(low + high) / 2]
    return optimize.minimize(lambda x: -log_lik(x[0]), start, bounds=[(low, high)]).x


@right
def optimiser_mle(log_lik, low, high):
    while high - low > 1e-5:
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        low, high = (left, high) if log_lik(left) < log_lik(right) else (low, right)
    return low


@right
def optimiser_mle(log_lik, low, high):
    return optimize.minimize(lambda t: -log_lik(t), (low + high) / 2, bounds=[(low, high)]).x[0]


@wrong("SciPy minimises")
def optimiser_mle(log_lik, low, high):
    return optimize.minimize_scalar(log_lik, bounds=(low, high)).x


@wrong("objective's value")
def optimiser_mle(log_lik, low, high):
    return optimize.minimize_scalar(lambda t: -log_lik(t), bounds=(low, high)).fun


@wrong("stuck between 0 and 1")
def optimiser_mle(log_lik, low, high):
    return optimize.minimize_scalar(lambda t: -log_lik(t), bounds=(0, 1)).x


@right
def constrained_mle(outcomes, low, high):
    return min(max(sum(outcomes) / len(outcomes), low), high)


@right
def constrained_mle(outcomes, low, high):
    return sorted([low, np.mean(outcomes), high])[1]


@wrong("unconstrained peak")
def constrained_mle(outcomes, low, high):
    return outcomes.mean()


@wrong("upper limit binds")
def constrained_mle(outcomes, low, high):
    return max(outcomes.mean(), low)


@wrong("count of ones")
def constrained_mle(outcomes, low, high):
    return np.clip(outcomes.sum(), low, high)


def peak(sample):
    return stats.bernoulli.logpmf(sample, np.mean(sample)).sum()


def peaks(groups, outcomes):
    return sum(peak(outcomes[groups == label]) for label in set(groups))


@right
def grouping_gain(groups, outcomes):
    rates = pd.Series(outcomes).groupby(groups).transform("mean")
    return stats.bernoulli.logpmf(outcomes, rates).sum() - peak(outcomes)


@right
def grouping_gain(groups, outcomes):
    def entropy(sample):
        return len(sample) * stats.entropy(list(Counter(sample).values()))

    return entropy(outcomes) - sum(entropy(outcomes[groups == g]) for g in set(groups))


@wrong("subtraction is reversed")
def grouping_gain(groups, outcomes):
    return peak(outcomes) - peaks(groups, outcomes)


@wrong("grouped model alone")
def grouping_gain(groups, outcomes):
    return peaks(groups, outcomes)


@wrong("not the mean of the rates")
def grouping_gain(groups, outcomes):
    shared = pd.Series(outcomes).groupby(groups).mean().mean()
    return peaks(groups, outcomes) - stats.bernoulli.logpmf(outcomes, shared).sum()


@wrong("0 × log 0 again")
def grouping_gain(groups, outcomes):
    rates = pd.Series(outcomes).groupby(groups).transform("mean").to_numpy()
    return np.sum(outcomes * np.log(rates) + (1 - outcomes) * np.log(1 - rates)) - peak(outcomes)


@wrong("Only the last group")
def grouping_gain(groups, outcomes):
    for label in np.unique(groups):
        apart = peak(outcomes[groups == label])
    return apart - peak(outcomes)


@right
def category_probabilities(observed, categories, alpha):
    seen = Counter(observed)
    return [(seen[k] + alpha) / (len(observed) + alpha * len(categories)) for k in categories]


@right
def category_probabilities(observed, categories, alpha):
    padded = pd.Series(observed).value_counts().reindex(categories, fill_value=0) + alpha
    return padded / padded.sum()


@wrong("Those are counts")
def category_probabilities(observed, categories, alpha):
    return [np.sum(observed == k) + alpha for k in categories]


@wrong("still needs its place")
def category_probabilities(observed, categories, alpha):
    padded = np.unique(observed, return_counts=True)[1] + alpha
    return padded / padded.sum()


@wrong("alphabetical order")
def category_probabilities(observed, categories, alpha):
    padded = np.array([np.sum(observed == k) + alpha for k in sorted(categories)])
    return padded / padded.sum()


@wrong("belong in the total")
def category_probabilities(observed, categories, alpha):
    return [(np.sum(observed == k) + alpha) / len(observed) for k in categories]


@wrong("not just once")
def category_probabilities(observed, categories, alpha):
    return [(np.sum(observed == k) + alpha) / (len(observed) + alpha) for k in categories]


@right
def poisson_log_likelihood(counts, means):
    return sum(y * math.log(mu) - mu - math.lgamma(y + 1) for y, mu in zip(counts, means))


@right
def poisson_log_likelihood(counts, means):
    log_factorials = [np.log(np.arange(1, y + 1)).sum() for y in counts]
    return counts @ np.log(means) - means.sum() - sum(log_factorials)


@wrong("factorial is missing")
def poisson_log_likelihood(counts, means):
    return np.sum(counts * np.log(means) - means)


@wrong("exp(−μ) is missing")
def poisson_log_likelihood(counts, means):
    return np.sum(counts * np.log(means) - special.gammaln(counts + 1))


@wrong("one factor short")
def poisson_log_likelihood(counts, means):
    return np.sum(counts * np.log(means) - means - special.gammaln(counts))


@wrong("large count overflows")
def poisson_log_likelihood(counts, means):
    return np.log(means**counts * np.exp(-means) / special.factorial(counts)).sum()


@right
def beds_needed(cases, share, stay):
    return share * pd.Series(cases).rolling(stay, min_periods=1).sum()


@right
def beds_needed(cases, share, stay):
    beds = [0.0] * len(cases)
    for admitted, count in enumerate(cases):
        for day in range(admitted, min(admitted + stay, len(cases))):
            beds[day] += share * count
    return beds


@wrong("Those are admissions")
def beds_needed(cases, share, stay):
    return share * cases


@wrong("one day too long")
def beds_needed(cases, share, stay):
    return [share * cases[max(0, t - stay) : t + 1].sum() for t in range(len(cases))]


@wrong("Nobody ever leaves")
def beds_needed(cases, share, stay):
    return share * np.cumsum(cases)


@wrong("first days are lost")
def beds_needed(cases, share, stay):
    return [share * cases[t - stay + 1 : t + 1].sum() for t in range(len(cases))]


@wrong("not yet full")
def beds_needed(cases, share, stay):
    return share * pd.Series(cases).rolling(stay).sum()
