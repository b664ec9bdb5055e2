"""Lesson 2: examples, planted cases and model-written answers."""

import math

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from sklearn.linear_model import PoissonRegressor

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "constrained_mle: min(max(share_of_ones, low), high) → min(high, max(share_of_ones, low))": "The function is symmetric.",
    "constrained_mle: max(share_of_ones, low) → max(low, share_of_ones)": "The function is symmetric.",
    "draw_peak: 1 - mle → mle - 1": "The difference is squared.",
    "draw_peak: thetas - mle → mle - thetas": "The difference is squared.",
    "degrees_of_freedom: returns - returns.mean() → returns.mean() - returns": "The density is symmetric.",
    "degrees_of_freedom: stats.t.logpdf(z, nu, scale=np.sqrt((nu - 2) / nu)).sum → stats.t.logpdf(z, nu, scale=np.sqrt((nu - 2) / nu)).mean": "The same candidate wins.",
    "forecast_peaks: cases[:last] - means[:last] → means[:last] - cases[:last]": "The difference is squared.",
}


def tosses(rng, n, ones):
    return rng.permutation(np.arange(n) < ones).astype(int)


def fraction(rng, low, high):
    return round(rng.uniform(low, high), 2)


# Exercise 1


@examples(without=("bernoulli", "binom", "log_loss"))
def log_likelihood(rng):
    yield "there are a few clients", tosses(rng, 7, 2), fraction(rng, 0.1, 0.4)
    yield "there are a few clients", tosses(rng, 5, 4), fraction(rng, 0.55, 0.9)
    yield "there are thousands of clients", tosses(rng, 3000, 800), fraction(rng, 0.1, 0.4)
    for theta in (0, 1):
        yield "theta is 0 or 1 and the data are certain", np.full(3, theta), float(theta)
        yield "theta is 0 or 1 and the data are impossible", tosses(rng, 4, 1), float(theta)


@right
def log_likelihood(outcomes, theta):
    s = outcomes.sum()
    return special.xlogy(s, theta) + special.xlogy(len(outcomes) - s, 1 - theta)


@right
def log_likelihood(outcomes, theta):
    chances = [theta if y else 1 - theta for y in outcomes]
    return -math.inf if 0 in chances else sum(map(math.log, chances))


@wrong("Only the defaulters are counted. Clients who paid are evidence too.")
def log_likelihood(outcomes, theta):
    return special.xlogy(outcomes, theta).sum()


@wrong("That is the likelihood itself. Return its logarithm.")
def log_likelihood(outcomes, theta):
    return np.where(outcomes == 1, theta, 1 - theta).prod()


@wrong("A long product underflows to zero before its logarithm is taken. Add up logarithms.")
def log_likelihood(outcomes, theta):
    return np.log(np.where(outcomes == 1, theta, 1 - theta).prod())


@wrong("0 × log 0 gives NaN. An outcome that never occurred should add nothing.")
def log_likelihood(outcomes, theta):
    return np.sum(outcomes * np.log(theta) + (1 - outcomes) * np.log(1 - theta))


@wrong("0 × log 0 gives NaN when the data are certain. A count of zero should add nothing.")
def log_likelihood(outcomes, theta):
    return outcomes.sum() * np.log(theta) + (1 - outcomes).sum() * np.log(1 - theta)


@wrong("A theta of 0 or 1 does not always make the data impossible. It may make them certain.")
def log_likelihood(outcomes, theta):
    return np.log(np.where(outcomes == 1, theta, 1 - theta)).sum() if 0 < theta < 1 else -np.inf


@wrong("That is the average for one client. The log-likelihood is the sum over all of them.")
def log_likelihood(outcomes, theta):
    return np.log(np.where(outcomes == 1, theta, 1 - theta)).mean()


@wrong("The outcomes are swapped. `theta` is the probability of a 1.")
def log_likelihood(outcomes, theta):
    return np.log(np.where(outcomes == 0, theta, 1 - theta)).sum()


@wrong("Write this one yourself")
def log_likelihood(outcomes, theta):
    return stats.bernoulli.logpmf(outcomes, theta).sum()


@wrong("Outcomes with probability 0 are skipped. One of them makes all the data impossible.")
def log_likelihood(outcomes, theta):
    chances = np.where(outcomes == 1, theta, 1 - theta)
    return np.log(chances[chances > 0]).sum()


@wrong("The probabilities are added before the logarithm is taken. Take the logarithms first.")
def log_likelihood(outcomes, theta):
    return np.log(np.where(outcomes == 1, theta, 1 - theta).sum())


@wrong(
    "`theta` is kept slightly away from 0 and 1, so impossible data get a finite value. Their log-likelihood is minus infinity."
)
def log_likelihood(outcomes, theta):
    theta = np.clip(theta, 1e-15, 1 - 1e-15)
    return np.log(np.where(outcomes == 1, theta, 1 - theta)).sum()


@wrong(
    "`theta` is kept slightly away from 0 and 1, so impossible data get a finite value. Their log-likelihood is minus infinity."
)
def log_likelihood(outcomes, theta):
    theta = np.clip(theta, 1e-12, 1 - 1e-12)
    return np.log(np.where(outcomes == 1, theta, 1 - theta)).sum()


@wrong(
    "`theta` is kept slightly away from 0 and 1, so impossible data get a finite value. Their log-likelihood is minus infinity."
)
def log_likelihood(outcomes, theta):
    theta = np.clip(theta, 1e-10, 1 - 1e-10)
    return np.log(np.where(outcomes == 1, theta, 1 - theta)).sum()


# Exercise 2


@examples
def constrained_mle(rng):
    low, high = fraction(rng, 0.2, 0.3), fraction(rng, 0.65, 0.75)
    yield "the peak lies inside the interval", tosses(rng, 11, rng.integers(4, 8)), low, high
    yield "the peak lies below the interval", tosses(rng, 7, 1), low, high
    yield "the peak lies above the interval", tosses(rng, 9, 8), low, high
    yield "all the outcomes are the same", np.zeros(4, int), 0.0, high
    yield "all the outcomes are the same", np.ones(3, int), low, 1.0


@right
def constrained_mle(outcomes, low, high):
    return np.clip(np.mean(outcomes), low, high)


@right
def constrained_mle(outcomes, low, high):
    return sorted([low, sum(outcomes) / len(outcomes), high])[1]


@wrong("That is the peak without limits. It may lie outside the allowed interval.")
def constrained_mle(outcomes, low, high):
    return outcomes.mean()


@wrong("The upper limit matters too, when the peak lies above it.")
def constrained_mle(outcomes, low, high):
    return max(outcomes.mean(), low)


@wrong("The lower limit matters too, when the peak lies below it.")
def constrained_mle(outcomes, low, high):
    return min(outcomes.mean(), high)


@wrong("That is the count of ones, cut off at the limits. The MLE is their share.")
def constrained_mle(outcomes, low, high):
    return np.clip(outcomes.sum(), low, high)


@wrong("A peak above the interval gives the lower limit. The nearer end has the higher likelihood.")
def constrained_mle(outcomes, low, high):
    return outcomes.mean() if low <= outcomes.mean() <= high else low


@wrong("That is the share of zeros, within the limits. `theta` is the probability of a 1.")
def constrained_mle(outcomes, low, high):
    return np.clip(1 - outcomes.mean(), low, high)


@wrong(
    "The result is always the lower limit. If you use `min` and `max`, see which limit each one needs."
)
def constrained_mle(outcomes, low, high):
    return low


@wrong(
    "The result is always the upper limit. If you use `min` and `max`, see which limit each one needs."
)
def constrained_mle(outcomes, low, high):
    return high


@wrong(
    "The share is squeezed into the interval. A peak that already lies inside must stay where it is."
)
def constrained_mle(outcomes, low, high):
    return low + (high - low) * outcomes.mean()


@wrong("That is the middle of the interval. The MLE depends on the outcomes.")
def constrained_mle(outcomes, low, high):
    return (low + high) / 2


@wrong(
    "A peak outside the interval gives the interval's middle. The likelihood is highest at the allowed point that is nearest to the peak."
)
def constrained_mle(outcomes, low, high):
    return outcomes.mean() if low <= outcomes.mean() <= high else (low + high) / 2


@wrong("That is the height of the peak. The MLE is the theta at which the peak lies.")
def constrained_mle(outcomes, low, high):
    return stats.bernoulli.logpmf(outcomes, np.clip(outcomes.mean(), low, high)).sum()


@wrong("That is the better of the two ends. The peak may lie between them.")
def constrained_mle(outcomes, low, high):
    return max(low, high, key=lambda theta: stats.bernoulli.logpmf(outcomes, theta).sum())


@wrong(
    "That is the best point of a grid, which only comes near the peak. The peak has an exact formula."
)
def constrained_mle(outcomes, low, high):
    grid = np.linspace(low, high, 100)
    return grid[stats.binom.logpmf(outcomes.sum(), len(outcomes), grid).argmax()]


@wrong(
    "That is the best point of a grid, which only comes near the peak. The peak has an exact formula."
)
def constrained_mle(outcomes, low, high):
    grid = np.linspace(low, high, 101)
    return grid[stats.binom.logpmf(outcomes.sum(), len(outcomes), grid).argmax()]


@wrong(
    "That is the best point of a grid, which only comes near the peak. The peak has an exact formula."
)
def constrained_mle(outcomes, low, high):
    grid = np.linspace(low, high, 1000)
    return grid[stats.binom.logpmf(outcomes.sum(), len(outcomes), grid).argmax()]


# Exercise 3


@examples
def draw_peak(rng):
    yield "defaults are common", tosses(rng, 23, rng.integers(7, 11)), np.linspace(0.1, 0.8, 15)
    yield "defaults are rare", tosses(rng, 17, rng.integers(1, 3)), np.linspace(0.02, 0.4, 9)


def peak_parts(outcomes, thetas):
    curve = stats.bernoulli.logpmf(outcomes[:, None], thetas).sum(axis=0)
    top = stats.bernoulli.logpmf(outcomes, outcomes.mean()).sum()
    return curve, top, outcomes.mean(), stats.sem(outcomes, ddof=0)


def draw_parts(ax, thetas, exact, mle, se, reach=2, height=-2, factor=-0.5):
    ax.plot(thetas, exact, label="log-likelihood")
    ax.plot(thetas, factor * ((thetas - mle) / se) ** 2, label="quadratic approximation")
    ax.scatter([mle - reach * se, mle + reach * se], np.broadcast_to(height, 2), label="± 2 SE")
    ax.set(xlabel="theta", ylabel="relative log-likelihood")
    ax.legend()


@right
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, se)


@right
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    ax.axvline(mle)
    ax.plot(thetas, -((thetas - mle) ** 2) / (2 * se**2), label="parabola")
    ax.plot(thetas, curve - top, ".-", label="exact")
    ax.plot(mle + 2 * se, -2, "o", label="upper end")
    ax.plot(mle - 2 * se, -2, "o", label="lower end")
    ax.set(xlabel="PD", ylabel="drop")
    ax.legend()


@wrong("That is ℓ(θ) itself. Subtract its value at the MLE, so that the peak is at height 0.")
def draw_peak(ax, outcomes, thetas):
    curve, _, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve, mle, se)


@wrong(
    "That is ℓ(θ) itself: subtract its value at the MLE, so that the peak is at height 0. Also, the dots are at height 0: put them on the parabola."
)
def draw_peak(ax, outcomes, thetas):
    curve, _, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve, mle, se, height=0)


@wrong(
    "That is ℓ(θ) itself: subtract its value at the MLE, so that the peak is at height 0. Also, the dots are one standard error from the MLE, but the interval reaches two."
)
def draw_peak(ax, outcomes, thetas):
    curve, _, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve, mle, se, reach=1, height=-0.5)


@wrong("The highest value on the grid is subtracted. The MLE itself need not be on the grid.")
def draw_peak(ax, outcomes, thetas):
    curve, _, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - curve.max(), mle, se)


@wrong(
    "The highest value on the grid is subtracted, but the MLE need not be on the grid. Also, the dots are at height 0: put them on the parabola."
)
def draw_peak(ax, outcomes, thetas):
    curve, _, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - curve.max(), mle, se, height=0)


@wrong("Your standard error is the variance of the estimate. A square root is missing.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, se**2)


@wrong("Your standard error is the spread of one outcome. It must shrink as the sample grows.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, _ = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, outcomes.std())


@wrong("Your standard error is upside down. A sharper peak must give a smaller error.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, 1 / se)


@wrong("The dots are at height 0. Put them on the parabola.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, se, height=0)


@wrong("The dots are one standard error from the MLE. The interval reaches two.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, se, reach=1, height=-0.5)


@wrong("The dots are on the exact curve. Put them on the parabola.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    heights = np.interp([mle - 2 * se, mle + 2 * se], thetas, curve - top)
    draw_parts(ax, thetas, curve - top, mle, se, height=heights)


@wrong("Your standard error divides by n − 1. The curvature gives n.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, _ = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, stats.sem(outcomes))


@wrong(
    "The exact curve is a ratio of log-likelihoods. Subtract the maximum, and do not divide by it."
)
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve / top, mle, se)


@wrong("The exact curve is the likelihood as a share of its peak. Draw the logarithm of that.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, np.exp(curve - top), mle, se)


@wrong("The parabola divides by the standard error. It must divide by its square.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, se**0.5, reach=2 * se**0.5)


@wrong(
    "The best point of the grid is taken as the MLE. The MLE need not be on the grid: find it from the outcomes."
)
def draw_peak(ax, outcomes, thetas):
    curve = peak_parts(outcomes, thetas)[0]
    best = thetas[curve.argmax()]
    draw_parts(ax, thetas, curve - curve.max(), best, np.sqrt(best * (1 - best) / len(outcomes)))


@wrong(
    "Your standard error is the spread of one outcome, but it must shrink as the sample grows. Also, the dots are at height 0: put them on the parabola."
)
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, se * len(outcomes) ** 0.5, height=0)


@wrong("θ is drawn in per cent. Keep it as a fraction, like `thetas`.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, 100 * thetas, curve - top, 100 * mle, 100 * se)


@wrong("The horizontal axis shows 1 − θ. θ is the probability of a 1.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, 1 - thetas, curve - top, 1 - mle, se)


@wrong("The axes are swapped. θ belongs on the horizontal axis.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, se)
    for line in ax.lines:
        line.set_data(line.get_ydata(), line.get_xdata())
    ax.collections[0].set_offsets(ax.collections[0].get_offsets()[:, ::-1])


@wrong("The parabola falls twice too fast. Its formula has a factor of ½.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, se, height=-4, factor=-1)


@wrong("The parabola falls twice too fast. Its formula has a factor of ½.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, se, factor=-1)


@wrong("The parabola opens upwards. It must fall on both sides of the peak.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, se, height=2, factor=0.5)


@wrong("The dots are 1.96 standard errors from the MLE. This task uses exactly 2.")
def draw_peak(ax, outcomes, thetas):
    curve, top, mle, se = peak_parts(outcomes, thetas)
    draw_parts(ax, thetas, curve - top, mle, se, reach=1.96, height=-(1.96**2) / 2)


# Exercise 4


@examples(without=("dirichlet",))
def category_probabilities(rng):
    def observed(labels, counts):
        return rng.permutation(np.repeat(labels, counts))

    seen, grades = observed(["A", "B", "C"], rng.permutation([1, 2, 4])), ["AAA", "AA", "A", "BBB"]
    yield "the categories are sorted and alpha is 0", seen, ["A", "B", "C"], 0
    yield "alpha is positive", seen, ["A", "B", "C"], fraction(rng, 0.2, 0.9)
    yield (
        "the categories are not sorted",
        observed(grades, rng.permutation([1, 2, 3, 5])),
        grades,
        0,
    )
    for alpha in (0, 2):
        numbers = observed([10, 30], rng.permutation([2, 3]))
        yield "a category never occurs", numbers, [10, 20, 30], alpha


@right
def category_probabilities(observed, categories, alpha):
    counts = pd.Series(observed).value_counts().reindex(categories, fill_value=0)
    return (counts + alpha) / (len(observed) + alpha * len(categories))


@right
def category_probabilities(observed, categories, alpha):
    total = len(observed) + alpha * len(categories)
    return [(list(observed).count(label) + alpha) / total for label in categories]


def tally(observed, categories):
    return np.array([np.sum(observed == label) for label in categories])


@wrong("Those are counts. Probabilities add up to 1.")
def category_probabilities(observed, categories, alpha):
    return tally(observed, categories) + alpha


@wrong("Those are the sorted labels that occur. Go through `categories`, seen or not, in order.")
def category_probabilities(observed, categories, alpha):
    counts = np.unique(observed, return_counts=True)[1] + alpha
    return counts / counts.sum()


@wrong("That is alphabetical order. Follow the order of `categories`.")
def category_probabilities(observed, categories, alpha):
    counts = tally(observed, sorted(categories)) + alpha
    return counts / counts.sum()


@wrong("The extra observations belong in the total as well.")
def category_probabilities(observed, categories, alpha):
    return (tally(observed, categories) + alpha) / len(observed)


@wrong("The total grows by alpha for every category, not just once.")
def category_probabilities(observed, categories, alpha):
    return (tally(observed, categories) + alpha) / (len(observed) + alpha)


@wrong("The total must also grow by alpha for a category that never occurs.")
def category_probabilities(observed, categories, alpha):
    return (tally(observed, categories) + alpha) / (len(observed) + alpha * len(set(observed)))


@wrong("Alpha is added to the shares. It is a number of observations, so add it to the counts.")
def category_probabilities(observed, categories, alpha):
    padded = tally(observed, categories) / len(observed) + alpha
    return padded / padded.sum()


@wrong("Only the categories that never occur get extra observations. Every category gets alpha.")
def category_probabilities(observed, categories, alpha):
    counts = tally(observed, categories)
    padded = np.where(counts == 0, alpha, counts)
    return padded / padded.sum()


@wrong("The fraction in alpha is lost. An array of whole numbers cuts off whatever is put in it.")
def category_probabilities(observed, categories, alpha):
    padded = tally(observed, categories) + int(alpha)
    return padded / padded.sum()


# Exercise 5


@examples
def degrees_of_freedom(rng):
    def returns(days):
        return (0.3 + rng.standard_t(rng.uniform(4, 8), days)).round(2)

    candidates = np.r_[rng.uniform(2.6, 3) * 1.15 ** np.arange(10), 30].round(2)
    yield "there is one year of returns", returns(250), candidates
    yield "there are many years of returns", returns(3001), candidates
    yield "many returns are given as fractions", returns(1000) / 100, candidates
    yield "there are many returns and unsorted candidates", returns(1001), np.roll(candidates, 1)
    # The crash raises the variance of the sample far above that of its ordinary days.
    with_crash = rng.normal(0.3, 1, 250).round(2)
    with_crash[rng.integers(250)] = -rng.integers(22, 28)
    yield "one calm year holds a crash", with_crash, candidates


def densities_under(returns, candidates):
    """One row for each candidate, and one column for each standardised return."""
    nus = candidates[:, None]
    return stats.t.pdf(stats.zscore(returns), nus, scale=np.sqrt(1 - 2 / nus))


def log_likelihoods(returns, candidates):
    return np.log(densities_under(returns, candidates)).sum(axis=1)


@right
def degrees_of_freedom(returns, candidates):
    roots = densities_under(returns, candidates) ** (1 / len(returns))
    return candidates[roots.prod(axis=1).argmax()]


@right
def degrees_of_freedom(returns, candidates):
    mean, spread = returns.mean(), returns.std()
    return min(
        candidates, key=lambda nu: stats.t.nnlf((nu, mean, spread * math.sqrt(1 - 2 / nu)), returns)
    )


@right
def degrees_of_freedom(returns, candidates):
    return candidates[stats.gmean(densities_under(returns, candidates), axis=1).argmax()]


@wrong(
    "On a long sample the smallest candidate still wins, because all the fits tie. Print them, and go back to the first value that is the same for all."
)
def degrees_of_freedom(returns, candidates):
    ordered = np.sort(candidates)
    return ordered[densities_under(returns, ordered).prod(axis=1).argmax()]


@wrong(
    "On a long sample the first candidate still wins, because all the fits tie. Print them, and go back to the first value that is the same for all."
)
def degrees_of_freedom(returns, candidates):
    return candidates[np.log(densities_under(returns, candidates).prod(axis=1)).argmax()]


@wrong("Only the latest returns are used. The model must work on all of them.")
def degrees_of_freedom(returns, candidates):
    return candidates[log_likelihoods(returns[-250:], candidates).argmax()]


@wrong("Only the latest returns are used. The model must work on all of them.")
def degrees_of_freedom(returns, candidates):
    return candidates[log_likelihoods(returns[-500:], candidates).argmax()]


@wrong("Only the earliest returns are used. The model must work on all of them.")
def degrees_of_freedom(returns, candidates):
    return candidates[log_likelihoods(returns[:250], candidates).argmax()]


@wrong("Only the earliest returns are used. The model must work on all of them.")
def degrees_of_freedom(returns, candidates):
    return candidates[log_likelihoods(returns[:500], candidates).argmax()]


@wrong(
    "The smallest candidate wins even on one year of returns, so the fits are no longer likelihoods. Print them. Two usual causes are adding the densities themselves, and taking a root of a negative log-likelihood."
)
def degrees_of_freedom(returns, candidates):
    return candidates[densities_under(returns, candidates).sum(axis=1).argmax()]


@wrong(
    "The largest candidate wins, whatever the tails. Each density needs its `scale=`: leaving it out, or dividing the returns by it instead, changes the likelihood."
)
def degrees_of_freedom(returns, candidates):
    nus = candidates[:, None]
    rescaled = stats.zscore(returns) / np.sqrt(1 - 2 / nus)
    return candidates[stats.t.logpdf(rescaled, nus).sum(axis=1).argmax()]


@wrong(
    "The centre and the scale are fitted too, as `stats.t.fit` does. Here every candidate keeps the sample's mean and variance, so compare the candidates themselves."
)
def degrees_of_freedom(returns, candidates):
    nu, _, _ = stats.t.fit(stats.zscore(returns))
    return candidates[abs(candidates - nu).argmin()]


@wrong("That candidate matches the sample's kurtosis. It need not be the most likely one.")
def degrees_of_freedom(returns, candidates):
    return candidates[abs(candidates - 4 - 6 / stats.kurtosis(returns)).argmin()]


@wrong("The logarithms are multiplied. The logarithm of a product is a sum.")
def degrees_of_freedom(returns, candidates):
    return candidates[np.log(densities_under(returns, candidates)).prod(axis=1).argmax()]


@wrong("That is the least likely candidate. Look for the highest log-likelihood.")
def degrees_of_freedom(returns, candidates):
    return candidates[log_likelihoods(returns, candidates).argmin()]


@wrong("That is the highest log-likelihood. Return the candidate that has it.")
def degrees_of_freedom(returns, candidates):
    return log_likelihoods(returns, candidates).max()


@wrong("The returns are no longer standardised, so the result depends on their units and mean.")
def degrees_of_freedom(returns, candidates):
    nus = candidates[:, None]
    return candidates[stats.t.logpdf(returns, nus, scale=np.sqrt(1 - 2 / nus)).sum(axis=1).argmax()]


@wrong("That is a position in `candidates`. Return the value that stands there.")
def degrees_of_freedom(returns, candidates):
    return log_likelihoods(returns, candidates).argmax()


@wrong("The position is found among the sorted candidates, but looked up among the unsorted ones.")
def degrees_of_freedom(returns, candidates):
    return candidates[log_likelihoods(returns, np.sort(candidates)).argmax()]


@wrong(
    "The smallest candidate wins even on one year of returns, so the fits are no longer likelihoods. Print them. Two usual causes are adding the densities themselves, and taking a root of a negative log-likelihood."
)
def degrees_of_freedom(returns, candidates):
    ordered = np.sort(candidates)
    return ordered[np.argmax(log_likelihoods(returns, ordered) ** (1 / len(returns)))]


# Exercise 6: planted waves, whose best curve is known.


def wave(rng, peak_day, height, ripple=False):
    """Features of a family that is drawn afresh, and the means of one curve of that family."""
    time = np.arange(1, rng.integers(90, 120)) / peak_day
    slow, fast = rng.uniform(0.3, 0.6), rng.uniform(1.4, 2)
    features = np.column_stack([time**slow, time**fast])
    means = height * np.exp(3 * (features - 1) @ [1 / slow, -1 / fast])
    if ripple:
        # A third column, in any position, whose crest falls on the day of the peak.
        crests = np.cos(20 * (time - 1))
        means *= np.exp(rng.uniform(0.1, 0.2) * (crests - 1))
        features = rng.permutation(np.c_[features, crests], axis=1)
    return features, means


def counted(means):
    return means.round().astype(int)


def with_noise(rng, features, means, size):
    """Counts with waves of error in them, arranged so that `means` is still the best fit."""
    days = len(means)
    errors = size * np.sign(np.sin(np.arange(1, days + 1) / 3.5 + rng.uniform(0, 0.5)))
    # Take out the part of the errors that another curve of this family could follow.
    basis = np.linalg.qr(np.sqrt(means)[:, None] * np.c_[np.ones(days), features[:days]]).Q
    errors -= basis @ (basis.T @ (np.sqrt(means) * errors)) / np.sqrt(means)
    return counted(means * (1 + errors).clip(0))


def column(table, name, rows):
    check.that(
        hasattr(table, "keys") and name in table,
        "Return a DataFrame with the columns `peak_day`, `peak_cases` and `dispersion`.",
        f"The column `{name}` is missing.",
    )
    values = np.array(list(table[name]), float).ravel()
    check.that(len(values) == rows, "The table must have one row for each of the `last_days`.")
    return values


def near(got, wanted):
    """Wide enough for an average over n less the number of coefficients, as in some textbooks."""
    return abs(got / wanted - 1) < 0.08


def same(one, other):
    return np.isclose(one, other, rtol=1e-3)


def one_peak(forecast_peaks, cases, last, features):
    table = forecast_peaks(cases, [last], features)
    [day], [top] = column(table, "peak_day", 1), column(table, "peak_cases", 1)
    return day, top


def tripled(cases, days):
    changed = cases.copy()
    changed[days] *= 3
    return changed


def refuse_penalty(forecast_peaks, cases, last, features, height, found):
    """A penalty spoils the fit to small counts, but hardly touches the fit to large ones."""
    _, top = one_peak(forecast_peaks, 1000 * cases, last, features)
    check.that(
        not abs(top / (1000 * height) - 1) < 0.001,
        "The fit is not the Poisson MLE: it is right only when the counts are very large. The usual cause is a penalty, which `alpha=0` switches off.",
        found,
    )


@case("the counts lie on a curve, and its peak has passed", step="the peak")
def forecast_peaks(forecast_peaks, rng):
    peak_day, height = rng.integers(28, 40), rng.integers(3000, 7000)
    features, means = wave(rng, peak_day, height, ripple=True)
    cases, last = counted(means), int(rng.integers(55, 65))
    day, top = one_peak(forecast_peaks, cases, last, features)
    found = (
        f"It gave {top:,.0f} cases on day {day:g}. The true peak is {height:,} on day {peak_day}."
    )
    check.that(
        abs(top - np.log(height)) > 0.5,
        "That is the logarithm of the peak's height. Return a number of cases.",
        found,
    )
    check.that(
        day not in (last, last + 1),
        "The peak is sought only from the last known day on. It may lie in the past.",
        found,
    )
    if not abs(top / height - 1) < 0.003:
        _, top_after = one_peak(forecast_peaks, tripled(cases, slice(last, None)), last, features)
        check.that(
            not abs(top_after / top - 1) > 1e-4,
            "The peak is wrong, and it moves when later counts change, so the fit uses hindsight. Fit the counts up to the last day, with no smoothing.",
            found,
        )
        refuse_penalty(forecast_peaks, cases, last, features, height, found)
        check.that(
            False,
            "The counts lie exactly on a curve, but the fit misses its top. Fit the unsmoothed counts on all the columns of `features`, with an intercept and no features of your own.",
            found,
        )
    check.that(
        abs(day + 1 - peak_day) > 0.4,
        "The peak is one day early. Positions start at 0, but the days start at 1.",
        found,
    )
    check.that(abs(day - peak_day) < 0.6, "The height is right, but the day is not.", found)


@case("the counts are scattered widely around the curve", step="the peak")
def forecast_peaks(forecast_peaks, rng):
    features, means = wave(rng, rng.integers(22, 26), rng.integers(300, 600))
    # One more count lies on the curve. A fit that uses it is told so under "no hindsight".
    cases = np.r_[with_noise(rng, features, means[:60], 0.6), counted(means[60])]
    _, top = one_peak(forecast_peaks, cases, 60, features)
    found = f"It gave a height of {top:,.0f}, and maximum likelihood gives {means.max():,.0f}."
    if not abs(top / means.max() - 1) < 0.01:
        check.that(
            not same(top, cases.max()),
            "That is the highest count, not the top of a fitted curve.",
            found,
        )
        refuse_penalty(forecast_peaks, cases, 60, features, means.max(), found)
        check.that(
            False,
            "For scattered counts, the height is not that of the Poisson MLE. Least squares, on the counts or on their logarithms, weighs the errors differently.",
            found,
        )


@case("the peak comes after the last count", step="the peak")
def forecast_peaks(forecast_peaks, rng):
    for peak_day in (rng.integers(48, 60), 150):
        features, means = wave(rng, peak_day, rng.integers(400_000, 900_000))
        day, top = one_peak(forecast_peaks, counted(means[:41]), 40, features)
        true_day = means.argmax() + 1
        found = f"It gave {top:,.0f} cases on day {day:g}. The true curve is highest on day {true_day}, with {means.max():,.0f}."
        check.that(
            day > 41,
            "The peak is sought only among days that have counts. Extend the fitted curve over all the rows of `features`.",
            found,
        )
        check.that(
            abs(day - true_day) < 2.5 and abs(top / means.max() - 1) < 0.05,
            "That is not the highest point of the fitted curve among the days of `features`. A curve that is still rising is highest on its last day.",
            found,
        )


@case("some counts are changed, and the forecasts are made again", step="no hindsight")
def forecast_peaks(forecast_peaks, rng):
    # The last day comes before the peak. After it, a day's count may leave the height unmoved.
    features, means = wave(rng, rng.integers(32, 36), rng.integers(3000, 7000))
    cases, last = counted(means), int(rng.integers(24, 29))

    def heights(changed_days):
        table = forecast_peaks(tripled(cases, changed_days), [last + 15, last], features)
        return column(table, "peak_cases", 2)

    def moves_with(changed_days):
        _, top = one_peak(forecast_peaks, tripled(cases, changed_days), last, features)
        return not same(top, plain)

    _, plain = one_peak(forecast_peaks, cases, last, features)
    longer, shorter = heights(slice(last, None))
    check.that(
        same(shorter, plain) or not same(longer, plain),
        "The rows are not in the order of `last_days`.",
    )
    if not same(shorter, plain):
        check.that(
            not moves_with(slice(last + 1, None)),
            "A forecast moves when later counts change, so it uses hindsight. Fit only on the days up to each last day.",
        )
        check.that(
            not moves_with(last),
            "A forecast uses the count of the next day. Day 1 is at position 0.",
        )
        check.that(
            False,
            "A row depends on the other days in `last_days`. Each needs its own fit, and its own new row.",
        )
    check.that(
        moves_with(last - 1),
        "A forecast ignores the count of its own last day, which is known by the evening.",
    )
    check.that(
        not same(longer, shorter),
        "Two different last days give the same row. Each needs its own fit, and its own new row.",
    )
    check.that(
        moves_with(slice(3)),
        "A forecast ignores the first days. Fit the curve to all the days that are known.",
    )
    # A rule of thumb could pass the tests above, but only a good fit finds a peak through noise.
    features, means = wave(rng, rng.integers(32, 36), rng.integers(300_000, 700_000), ripple=True)
    _, ahead = one_peak(forecast_peaks, with_noise(rng, features, means[:20], 0.3), 20, features)
    check.that(
        abs(ahead / means.max() - 1) < 0.02,
        "The forecasts are far from the true peak. Get the peak right first.",
    )


@case("the scatter around the curve is known", step="the dispersion")
def forecast_peaks(forecast_peaks, rng):
    for size, last_days in [(rng.uniform(0.3, 0.6), [45, 60]), (rng.uniform(0.02, 0.05), [60])]:
        # Where the scatter is small, only a fit to all the features can tell it from the ripple.
        features, means = wave(rng, rng.integers(26, 34), rng.integers(3000, 7000), size < 0.1)
        means = means[:60]
        cases = with_noise(rng, features, means, size)
        truth = stats.chisquare(cases, means * cases.sum() / means.sum()).statistic / 60
        table = forecast_peaks(np.r_[cases, np.full(len(features) - 60, 9000)], last_days, features)
        *earlier, got = column(table, "dispersion", len(last_days))
        found = f"It gave {got:,.1f}, and the true dispersion is {truth:,.1f}."
        squares = (cases - means) ** 2
        for mistaken, sentence in [
            (60 * truth, "That is a sum over the days. The dispersion is an average."),
            (truth**0.5, "That is the square root of the dispersion."),
            (squares.mean(), "Each squared error must be divided by that day's fitted mean."),
            (
                np.mean(squares / means**2),
                "Each squared error is divided by the square of the fitted mean. Divide by the mean itself.",
            ),
        ]:
            # Near a dispersion of 1, a slightly wrong fit could give the same number.
            is_distinct = not 1 / 3 < mistaken / truth < 3
            check.that(not (is_distinct and near(got, mistaken)), sentence, found)
        check.that(
            near(got, truth) or abs(got * cases.mean() / cases.var() - 1) > 0.02,
            "That is the counts' variance over their mean. Compare each count with its own day's fitted mean.",
            found,
        )
        check.that(
            near(got, truth) or abs(got / np.mean(squares / cases.clip(1)) - 1) > 0.005,
            "Each squared error is divided by that day's count. Divide by its fitted mean.",
            found,
        )
        ratio_of_averages = squares.mean() / means.mean()
        check.that(
            near(got, truth) or abs(got / ratio_of_averages - 1) > 0.005,
            "The average squared error is divided by the average of the means. Divide day by day, and only then average.",
            found,
        )
        check.that(
            near(got, truth),
            "The dispersion is wrong. It should be each squared error divided by that day's fitted mean, averaged over the fitted days only.",
            found,
        )
        check.that(
            got not in earlier, "Every row has the last fit's dispersion. Each needs its own."
        )


def by_scikit_learn(features, known, alpha=0):
    model = PoissonRegressor(alpha=alpha)
    return model.fit(features[: len(known)], known).predict(features)


def with_intercept(features):
    return np.c_[np.ones(len(features)), features]


def by_logarithms(features, known):
    design = with_intercept(features)
    return np.exp(design @ np.linalg.lstsq(design[: len(known)], np.log(known + 0.5))[0])


def by_optimiser(features, known):
    seen = with_intercept(features)[: len(known)]
    start = np.linalg.lstsq(seen, np.log(known + 1))[0]
    best = optimize.minimize(
        lambda w: np.sum(np.exp(seen @ w) - known * (seen @ w)), start, method="Nelder-Mead"
    )
    return np.exp(with_intercept(features) @ best.x)


def by_reweighting(features, known):
    seen, means = with_intercept(features)[: len(known)], known + 1.0
    for _ in range(12):
        target = np.log(means) + known / means - 1
        weights = np.linalg.solve(seen.T * means @ seen, seen.T * means @ target)
        means = np.exp(seen @ weights)
    return np.exp(with_intercept(features) @ weights)


def peak_table(cases, last_days, features, fit=by_reweighting, spread=np.mean):
    rows = []
    for last in last_days:
        means = fit(features, cases[:last])
        dispersion = spread((cases[:last] - means[:last]) ** 2 / means[:last])
        rows.append(
            {"peak_day": means.argmax() + 1, "peak_cases": means.max(), "dispersion": dispersion}
        )
    return pd.DataFrame(rows)


@right
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, last_days, features, by_scikit_learn)


@right
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, last_days, features, by_optimiser, lambda e: e.sum() / (len(e) - 4))


@right
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, last_days, features).set_axis(last_days)


@right
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, last_days, stats.zscore(features), by_scikit_learn).round(2)


@wrong("uses hindsight")
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, [len(cases)] * len(last_days), features)


@wrong("with no smoothing")
def forecast_peaks(cases, last_days, features):
    smooth = pd.Series(cases).rolling(7, center=True, min_periods=1).mean().to_numpy()
    return peak_table(smooth, last_days, features)


@wrong("count of the next day")
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, [last + 1 for last in last_days], features)


@wrong("ignores the count of its own last day")
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, [last - 1 for last in last_days], features)


@wrong("Least squares")
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, last_days, features, by_logarithms)


@wrong("Least squares")
def forecast_peaks(cases, last_days, features):
    def by_weighted_logarithms(features, known):
        design, weights = with_intercept(features), np.sqrt(known)
        seen = weights[:, None] * design[: len(known)]
        return np.exp(design @ np.linalg.lstsq(seen, weights * np.log(known + 0.5))[0])

    return peak_table(cases, last_days, features, by_weighted_logarithms)


@wrong("penalty")
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, last_days, features, lambda X, y: by_scikit_learn(X, y, alpha=1))


@wrong("no features of your own")
def forecast_peaks(cases, last_days, features):
    days = np.arange(1, len(features) + 1)
    return peak_table(cases, last_days, np.c_[days, days**2])


@wrong("all the columns")
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, last_days, features[:, :2])


@wrong("all the columns")
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, last_days, features[:, -2:])


@wrong("divided by that day's count")
def forecast_peaks(cases, last_days, features):
    spreads = []
    for last in last_days:
        known = cases[:last]
        spreads.append(np.mean((known - by_reweighting(features, known)[:last]) ** 2 / known))
    return peak_table(cases, last_days, features).assign(dispersion=spreads)


@wrong("Extend the fitted curve")
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, last_days, features[: len(cases)])


@wrong("one day early")
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, last_days, features).eval("peak_day = peak_day - 1")


@wrong("a sum over the days")
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, last_days, features, spread=np.sum)


@wrong("not in the order")
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, sorted(last_days), features)


@wrong("ignores the count of its own last day")
def forecast_peaks(cases, last_days, features):
    return pd.DataFrame([{"peak_day": 34, "peak_cases": 5000, "dispersion": 110}] * len(last_days))


@wrong("the highest count")
def forecast_peaks(cases, last_days, features):
    days = [cases[:last].argmax() + 1 for last in last_days]
    heights = [cases[:last].max() for last in last_days]
    return pd.DataFrame({"peak_day": days, "peak_cases": heights, "dispersion": 1})


@wrong("misses its top")
def forecast_peaks(cases, last_days, features):
    known = [cases[:last] for last in last_days]
    heights = [counts.max() + counts.mean() / 100 for counts in known]
    return pd.DataFrame({"peak_day": 30, "peak_cases": heights, "dispersion": heights})


@wrong("Divide day by day")
def forecast_peaks(cases, last_days, features):
    spreads = []
    for last in last_days:
        means = by_reweighting(features, cases[:last])[:last]
        spreads.append(np.mean((cases[:last] - means) ** 2) / means.mean())
    return peak_table(cases, last_days, features).assign(dispersion=spreads)


@wrong("variance over their mean")
def forecast_peaks(cases, last_days, features):
    spreads = [cases[:last].var() / cases[:last].mean() for last in last_days]
    return peak_table(cases, last_days, features).assign(dispersion=spreads)


@wrong("give the same row")
def forecast_peaks(cases, last_days, features):
    return peak_table(cases, [last_days[-1]] * len(last_days), features)


@wrong("the last fit's dispersion")
def forecast_peaks(cases, last_days, features):
    table = peak_table(cases, last_days, features)
    return table.assign(dispersion=table["dispersion"].iloc[-1])


@wrong("It may lie in the past")
def forecast_peaks(cases, last_days, features):
    table = peak_table(cases, last_days, features)
    return table.assign(peak_day=np.maximum(table["peak_day"], last_days))


# Exercise 7


@examples(without=("binom", "binomtest", "bdtr"))
def binomial_probability(rng):
    yield "some clients default", int(rng.integers(2, 4)), 7, fraction(rng, 0.15, 0.4)
    yield "nobody defaults", 0, int(rng.integers(3, 7)), fraction(rng, 0.1, 0.3)
    yield "everybody defaults", 4, 4, fraction(rng, 0.6, 0.9)


@right
def binomial_probability(s, n, theta):
    return special.binom(n, s) * theta**s * (1 - theta) ** (n - s)


@right
def binomial_probability(s, n, theta):
    return (np.polynomial.Polynomial([1 - theta, theta]) ** n).coef[s]


@wrong("That is one particular sequence. The defaults can fall in several orders.")
def binomial_probability(s, n, theta):
    return theta**s * (1 - theta) ** (n - s)


@wrong("Count the clients who pay: there are n − s of them, not 1 − s.")
def binomial_probability(s, n, theta):
    return math.comb(n, s) * theta**s * (1 - theta) ** (1 - s)


@wrong("The roles are swapped: theta is the probability of a default.")
def binomial_probability(s, n, theta):
    return math.comb(n, s) * theta ** (n - s) * (1 - theta) ** s


@wrong("Write this one yourself")
def binomial_probability(s, n, theta):
    return stats.binom.pmf(s, n, theta)


@wrong("All n clients are counted as payers. Only those who do not default are.")
def binomial_probability(s, n, theta):
    return math.comb(n, s) * theta**s * (1 - theta) ** n


@wrong("Each choice of clients is counted once for every order. Count combinations.")
def binomial_probability(s, n, theta):
    return math.perm(n, s) * theta**s * (1 - theta) ** (n - s)


# Exercise 8


@examples
def grouping_gain(rng):
    def shuffled(labels, sizes, defaults):
        order = rng.permutation(sum(sizes))
        outcomes = np.concatenate([tosses(rng, n, s) for n, s in zip(sizes, defaults)])
        return np.repeat(labels, sizes)[order], outcomes[order]

    yield "there are two groups", *shuffled(["late", "punctual"], [3, rng.integers(5, 9)], [2, 1])
    yield "there are three groups", *shuffled([7, 2, 40], [4, 3, rng.integers(4, 8)], [1, 2, 3])
    yield (
        "a group has only one outcome",
        *shuffled([1, 2, 3], [2, rng.integers(3, 6), 1], [0, 1, 1]),
    )


def best_fit(outcomes):
    return -len(outcomes) * stats.entropy([outcomes.mean(), 1 - outcomes.mean()])


def best_fits(groups, outcomes):
    return [best_fit(outcomes[groups == label]) for label in np.unique(groups)]


@right
def grouping_gain(groups, outcomes):
    return sum(best_fits(groups, outcomes)) - best_fit(outcomes)


@right
def grouping_gain(groups, outcomes):
    table = pd.crosstab(groups, outcomes)
    return stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic / 2


@wrong("That is the grouped model alone. Subtract the model with one rate.")
def grouping_gain(groups, outcomes):
    return sum(best_fits(groups, outcomes))


@wrong("The shared MLE is the rate over all clients, not the mean of the groups' rates.")
def grouping_gain(groups, outcomes):
    shared = pd.Series(outcomes).groupby(groups).mean().mean()
    return sum(best_fits(groups, outcomes)) - stats.bernoulli.logpmf(outcomes, shared).sum()


@wrong("Only the last group is counted. Add up the parts of all the groups.")
def grouping_gain(groups, outcomes):
    return best_fits(groups, outcomes)[-1] - best_fit(outcomes)


@wrong("A group with a rate of 0 or 1 gives NaN. That is 0 × log 0 again.")
def grouping_gain(groups, outcomes):
    rates = pd.Series(outcomes).groupby(groups).transform("mean").to_numpy()
    return np.sum(outcomes * np.log(rates) + (1 - outcomes) * np.log(1 - rates)) - best_fit(
        outcomes
    )


@wrong("Each group is counted once for every client in it. Go through the distinct labels.")
def grouping_gain(groups, outcomes):
    return sum(best_fit(outcomes[groups == label]) for label in groups) - best_fit(outcomes)


# Exercise 9


@examples
def beds_needed(rng):
    yield "a stay lasts one day", rng.integers(1, 90, 4), fraction(rng, 0.1, 0.4), 1
    yield "a stay lasts several days", rng.integers(1, 90, 7), fraction(rng, 0.1, 0.4), 3
    yield "the series is shorter than a stay", rng.integers(1, 90, 3), fraction(rng, 0.1, 0.4), 5


@right
def beds_needed(cases, share, stay):
    return np.convolve(share * cases, np.ones(stay))[: len(cases)]


@right
def beds_needed(cases, share, stay):
    return share * pd.Series(cases).rolling(stay, min_periods=1).sum()


@wrong("Those are admissions. Yesterday's patients are still in their beds.")
def beds_needed(cases, share, stay):
    return share * cases


@wrong("Patients stay one day too long. The day of admission counts.")
def beds_needed(cases, share, stay):
    return np.convolve(share * cases, np.ones(stay + 1))[: len(cases)]


@wrong("Nobody ever leaves. Free each bed after `stay` days.")
def beds_needed(cases, share, stay):
    return share * cases.cumsum()


@wrong("The first days are NaN. A window that is not yet full still holds patients.")
def beds_needed(cases, share, stay):
    return share * pd.Series(cases).rolling(stay).sum()


@wrong("The first days are wrong. A slice that starts below 0 counts from the end of the array.")
def beds_needed(cases, share, stay):
    return [share * cases[t - stay + 1 : t + 1].sum() for t in range(len(cases))]
