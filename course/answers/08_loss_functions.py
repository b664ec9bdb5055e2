"""Model-written answers for lesson 8."""

import math

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from sklearn import metrics

from course.answers import right, wrong

EQUIVALENT = {
    "error_sizes: y - forecast → forecast - y": "The sign is removed next.",
    "error_sizes: y - forecast → forecast - y (again)": "The sign is removed next.",
    "line_for_loss: np.mean → np.sum": "A total and an average have the same minimiser.",
    "r_squared: y - forecast → forecast - y": "The difference is squared.",
    "r_squared: y - benchmark → benchmark - y": "The difference is squared.",
    "snr_decibels: observed - signal → signal - observed": "The difference is squared.",
    "kl_divergence: q.all → q.any": "Dividing by a zero in q gives infinity too, with a warning.",
}


@right
def error_sizes(y, forecast):
    return [math.dist(y, forecast) / math.sqrt(len(y)), sum(abs(y - forecast)) / len(y)]


@right
def error_sizes(y, forecast):
    sizes = pd.Series(forecast - y).abs()
    return np.array([sizes.pow(2).mean() ** 0.5, sizes.mean()])


@wrong("Take its root")
def error_sizes(y, forecast):
    return np.mean((y - forecast) ** 2), np.mean(abs(y - forecast))


@wrong("have cancelled")
def error_sizes(y, forecast):
    return np.mean((y - forecast) ** 2) ** 0.5, abs(np.mean(y - forecast))


@wrong("built from totals")
def error_sizes(y, forecast):
    return np.linalg.norm(y - forecast), np.sum(abs(y - forecast))


@wrong("Write this one yourself")
def error_sizes(y, forecast):
    return metrics.root_mean_squared_error(y, forecast), metrics.mean_absolute_error(y, forecast)


@wrong("standard deviation forgives")
def error_sizes(y, forecast):
    return np.std(y - forecast), np.mean(abs(y - forecast))


@right
def line_for_loss(x, y, loss):
    return optimize.minimize(lambda p: loss(y - p[0] * x - p[1]).sum(), [0, 0]).x


@right
def line_for_loss(x, y, loss):
    def objective(p):
        return loss(y - np.polyval(p, x)).mean()

    return list(optimize.minimize(objective, [0, 0], method="Nelder-Mead").x)


@wrong("wrong sign")
def line_for_loss(x, y, loss):
    return optimize.minimize(lambda p: loss(p[0] * x + p[1] - y).mean(), [0, 0]).x


@wrong("least-squares line")
def line_for_loss(x, y, loss):
    return np.polyfit(x, y, 1)


@wrong("slope comes first")
def line_for_loss(x, y, loss):
    return optimize.minimize(lambda p: loss(y - p[0] - p[1] * x).mean(), [0, 0]).x


@wrong("must return the slope and intercept")
def line_for_loss(x, y, loss):
    return optimize.minimize(lambda p: loss(y - p[0] * x - p[1]).mean(), [0, 0])


def gaussian(errors, s):
    return np.sum(-np.log(s * math.sqrt(2 * math.pi)) - errors**2 / (2 * s**2))


def double_exponential(errors, s):
    return np.sum(-np.log(2 * s) - abs(errors) / s)


def rms(values):
    return np.mean(values**2) ** 0.5


@right
def noise_log_likelihoods(errors):
    return gaussian(errors, rms(errors)), double_exponential(errors, abs(errors).mean())


@right
def noise_log_likelihoods(errors):
    def peak(log_lik):
        return -optimize.minimize_scalar(lambda t: -log_lik(errors, np.exp(t))).fun

    return [peak(gaussian), peak(double_exponential)]


@wrong("measured from the mean")
def noise_log_likelihoods(errors):
    return gaussian(errors, errors.std()), double_exponential(errors, abs(errors).mean())


@wrong("scale of its own")
def noise_log_likelihoods(errors):
    return gaussian(errors, rms(errors)), double_exponential(errors, rms(errors))


@wrong("Those are averages")
def noise_log_likelihoods(errors):
    both = gaussian(errors, rms(errors)), double_exponential(errors, abs(errors).mean())
    return tuple(total / len(errors) for total in both)


@wrong("use s = 1")
def noise_log_likelihoods(errors):
    return gaussian(errors, 1), double_exponential(errors, 1)


@wrong("Write this one yourself")
def noise_log_likelihoods(errors):
    laws = stats.norm, stats.laplace
    return [law.logpdf(errors, *law.fit(errors, floc=0)).sum() for law in laws]


@wrong("Constants matter")
def noise_log_likelihoods(errors):
    return -len(errors) * (np.log(rms(errors)) + 0.5), double_exponential(
        errors, abs(errors).mean()
    )


@right
def r_squared(y, forecast, benchmark=None):
    rival = y.var() if benchmark is None else np.mean((y - benchmark) ** 2)
    return (rival - np.mean((y - forecast) ** 2)) / rival


@right
def r_squared(y, forecast, benchmark=None):
    rival = np.broadcast_to(sum(y) / len(y) if benchmark is None else benchmark, len(y))
    return 1 - (math.dist(y, forecast) / math.dist(y, rival)) ** 2


@wrong("squared correlation")
def r_squared(y, forecast, benchmark=None):
    return np.corrcoef(y, forecast)[0, 1] ** 2


@wrong("spread of the truth")
def r_squared(y, forecast, benchmark=None):
    return 1 - np.mean((y - forecast) ** 2) / forecast.var()


@wrong("forgives their mean")
def r_squared(y, forecast, benchmark=None):
    return 1 - np.var(y - forecast) / y.var()


@wrong("Do not stop at zero")
def r_squared(y, forecast, benchmark=None):
    return max(0, 1 - np.mean((y - forecast) ** 2) / y.var())


@wrong("Zero is a benchmark")
def r_squared(y, forecast, benchmark=None):
    return 1 - np.sum((y - forecast) ** 2) / np.sum((y - (benchmark or y.mean())) ** 2)


@wrong("error that remains")
def r_squared(y, forecast, benchmark=None):
    return np.mean((y - forecast) ** 2) / y.var()


@right
def snr_decibels(observed, signal):
    return 20 * np.log10(rms(signal) / rms(observed - signal))


@right
def snr_decibels(observed, signal):
    noise = sum((a - b) ** 2 for a, b in zip(observed, signal))
    return math.inf if noise == 0 else 10 * (math.log10(signal @ signal) - math.log10(noise))


@wrong("compares amplitudes")
def snr_decibels(observed, signal):
    return 10 * np.log10(rms(signal) / rms(observed - signal))


@wrong("base 10")
def snr_decibels(observed, signal):
    return 20 * np.log(rms(signal) / rms(observed - signal))


@wrong("leaves out the mean")
def snr_decibels(observed, signal):
    return 10 * np.log10(signal.var() / np.var(observed - signal))


@wrong("not a large number")
def snr_decibels(observed, signal):
    return 20 * np.log10(rms(signal) / (rms(observed - signal) + 1e-12))


@wrong("all that is observed")
def snr_decibels(observed, signal):
    return 20 * np.log10(rms(observed) / rms(observed - signal))


@right
def hit_ratio(y, forecast):
    calls = [(a > 0) == (b > 0) for a, b in zip(y, forecast) if a and b]
    return sum(calls) / len(calls) if calls else math.nan


@right
def hit_ratio(y, forecast):
    return np.sum(y * forecast > 0) / np.sum(y * forecast != 0)


@wrong("is a hit too")
def hit_ratio(y, forecast):
    return np.mean((y > 0) & (forecast > 0))


@wrong("still in the denominator")
def hit_ratio(y, forecast):
    return np.mean(y * forecast > 0)


@wrong("Two zeros are not a hit")
def hit_ratio(y, forecast):
    return np.mean(np.sign(y) == np.sign(forecast))


@wrong("forecast of zero")
def hit_ratio(y, forecast):
    return np.mean((y * forecast)[y != 0] > 0)


@wrong("return NaN, not 0")
def hit_ratio(y, forecast):
    return np.sum(y * forecast > 0) / max(np.count_nonzero(y * forecast), 1)


@right
def kl_divergence(p, q):
    return np.sum(special.xlogy(p, p) - special.xlogy(p, q))


@right
def kl_divergence(p, q):
    return sum(a * math.log(a / b) if b else math.inf for a, b in zip(p, q) if a)


@wrong("roles are reversed")
def kl_divergence(p, q):
    return np.sum(q * np.log(q / p))


@wrong("includes the entropy")
def kl_divergence(p, q):
    return -np.sum(p * np.log(q))


@wrong("in bits")
def kl_divergence(p, q):
    return np.sum(p * np.log2(p / q))


@wrong("upside down")
def kl_divergence(p, q):
    return np.sum(p * np.log(q / p))


@wrong("0 × log 0 gave NaN")
def kl_divergence(p, q):
    return np.sum(p * np.log(p / q))


@wrong("rules out something")
def kl_divergence(p, q):
    return sum(a * math.log(a / b) for a, b in zip(p, q) if a and b)


@wrong("zero in both")
def kl_divergence(p, q):
    return special.xlogy(p, p / q).sum()


@wrong("Write this one yourself")
def kl_divergence(p, q):
    return stats.entropy(p, q)


@wrong("never happens gave infinity")
def kl_divergence(p, q):
    return special.xlogy(p, p / q).sum() if q.all() else np.inf


def daily_costs(y, forecast, c_under, c_over):
    return np.where(y > forecast, c_under, c_over) * abs(y - forecast)


@right
def asymmetric_loss(y, forecast, c_under, c_over):
    return daily_costs(y, forecast, c_under, c_over).mean()


@right
def asymmetric_loss(y, forecast, c_under, c_over):
    return sum(max(c_under * e, -c_over * e) for e in y - forecast) / len(y)


@wrong("costs are swapped")
def asymmetric_loss(y, forecast, c_under, c_over):
    return daily_costs(y, forecast, c_over, c_under).mean()


@wrong("That is the total")
def asymmetric_loss(y, forecast, c_under, c_over):
    return daily_costs(y, forecast, c_under, c_over).sum()


@wrong("earned money")
def asymmetric_loss(y, forecast, c_under, c_over):
    return np.mean(np.where(y > forecast, c_under, c_over) * (y - forecast))


@wrong("its own days")
def asymmetric_loss(y, forecast, c_under, c_over):
    errors = y - forecast
    return c_under * errors[errors > 0].mean() - c_over * errors[errors < 0].mean()


@right
def cheapest_reserve(y, c_under, c_over):
    return min(y, key=lambda reserve: daily_costs(y, reserve, c_under, c_over).sum())


@right
def cheapest_reserve(y, c_under, c_over):
    return sorted(y)[math.ceil(len(y) * c_under / (c_under + c_over)) - 1]


@wrong("costs are swapped")
def cheapest_reserve(y, c_under, c_over):
    return np.quantile(y, c_over / (c_under + c_over), method="inverted_cdf")


@wrong("That is the median")
def cheapest_reserve(y, c_under, c_over):
    return np.median(y)


@wrong("interpolates")
def cheapest_reserve(y, c_under, c_over):
    return np.quantile(y, c_under / (c_under + c_over))


@wrong("lowest average asymmetric cost")
def cheapest_reserve(y, c_under, c_over):
    return np.quantile(y, c_under / (c_under + c_over), method="higher")


@wrong("Return its value")
def cheapest_reserve(y, c_under, c_over):
    return np.argmin([daily_costs(y, reserve, c_under, c_over).mean() for reserve in y])


@wrong("That is the lowest cost")
def cheapest_reserve(y, c_under, c_over):
    return min(daily_costs(y, reserve, c_under, c_over).mean() for reserve in y)
