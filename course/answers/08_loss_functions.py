"""Lesson 8: examples, planted cases and model-written answers."""

import math

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, QuantileRegressor, Ridge
from sklearn.model_selection import train_test_split

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "line_for_loss: np.mean → np.sum": "A total and an average have the same minimiser.",
    "r_squared: y - forecast → forecast - y": "The difference is squared.",
    "r_squared: y - benchmark → benchmark - y": "The difference is squared.",
    "backtest_r2: y[n_train:] - test_forecasts → test_forecasts - y[n_train:]": "The difference is squared.",
    "backtest_r2: y[n_train:] - y[:n_train].mean() → y[:n_train].mean() - y[n_train:]": "The difference is squared.",
    "asymmetric_loss: np.maximum(y - forecast, 0) → np.maximum(0, y - forecast)": "The function is symmetric.",
    "asymmetric_loss: np.maximum(forecast - y, 0) → np.maximum(0, forecast - y)": "The function is symmetric.",
    "draw_breaches: linewidth=0.5 → linewidth=1.5": "The look is the student's choice.",
    "draw_breaches: linewidth=0.5 → linewidth=-0.5": "The look is the student's choice.",
    "plan_reserves: losses.abs().rolling(20).mean → losses.abs().rolling(20).sum": "The regression undoes the feature's scale.",
    "plan_reserves: losses.abs().rolling(20) → losses.abs().rolling(21)": "The window is the student's choice.",
    "plan_reserves: losses.abs().rolling(20) → losses.abs().rolling(19)": "The window is the student's choice.",
    "kl_divergence: q.all → q.any": "Dividing by a zero in q gives infinity too, with a warning.",
}


def returns(rng, days, mean=0):
    """Distinct values with one decimal, none of which equals the mean."""
    return mean + rng.choice(np.r_[-30:0, 1:31], days, replace=False) / 10


# Exercise 1


def gentle_on_outliers(errors):
    return np.sqrt(1 + errors**2)


def harsh_when_too_low(errors):
    return np.where(errors > 0, 9, 1) * errors**2


@examples(tol=0.01)
def line_for_loss(rng):
    x = rng.permutation(7) - 2.0
    y = (rng.uniform(1.5, 3) * x - rng.uniform(1, 3) + returns(rng, 7)).round(1)
    yield "the loss is the squared error", x, y, np.square
    yield "the loss is gentle on an outlier", x, y + 15 * (x == 3), gentle_on_outliers
    yield "the loss treats the two signs differently", x, -y, harsh_when_too_low


def lowest(objective):
    return tuple(optimize.minimize(objective, [0.5, 0.5], method="Nelder-Mead").x)


@right
def line_for_loss(x, y, loss):
    return optimize.minimize(lambda p: loss(y - p[0] * x - p[1]).sum(), [0, 0]).x


@right
def line_for_loss(x, y, loss):
    def objective(p):
        return loss(y - np.polyval(p, x)).mean()

    return list(optimize.minimize(objective, [0, 0], method="Nelder-Mead").x)


@wrong("The errors have the wrong sign. An error is the truth minus the forecast.")
def line_for_loss(x, y, loss):
    return lowest(lambda p: loss(p[0] * x + p[1] - y).mean())


@wrong("That is the least-squares line, whatever the loss. The objective must call `loss`.")
def line_for_loss(x, y, loss):
    return tuple(np.polyfit(x, y, 1))


@wrong("The intercept has the wrong sign. Subtract the whole forecast from the truth.")
def line_for_loss(x, y, loss):
    return lowest(lambda p: loss(y - p[0] * x + p[1]).mean())


@wrong("The loss is given only the sizes of the errors. It needs their signs too.")
def line_for_loss(x, y, loss):
    return lowest(lambda p: loss(abs(y - p[0] * x - p[1])).mean())


@wrong("The losses are squared before they are averaged. Average them as they come.")
def line_for_loss(x, y, loss):
    return lowest(lambda p: np.mean(loss(y - p[0] * x - p[1]) ** 2))


@wrong("That is the lowest average loss. Return the slope and intercept that achieve it.")
def line_for_loss(x, y, loss):
    return optimize.minimize(lambda p: loss(y - p[0] * x - p[1]).mean(), [0, 0]).fun


@wrong("The line passes through the origin. Search for the intercept too.")
def line_for_loss(x, y, loss):
    return optimize.minimize_scalar(lambda w: loss(y - w * x).mean()).x, 0


# Exercise 2


@examples(without=("r2_score",))
def r_squared(rng):
    y = returns(rng, 5, mean=1)
    forecast = (0.6 * y + returns(rng, 5) / 4 + 0.7).round(1)
    yield "no benchmark is given", y, forecast
    yield "the forecast is worse than the mean", y, (3 - y).round(1)
    yield "the benchmark is a number", y, forecast, rng.integers(21, 30) / 10
    yield "the benchmark is zero", y, forecast, 0
    yield "the benchmark is an array", y, forecast, returns(rng, 5)


def mse_of(y, forecast):
    return np.mean((y - (y.mean() if forecast is None else forecast)) ** 2)


@right
def r_squared(y, forecast, benchmark=None):
    rival = y.var() if benchmark is None else np.mean((y - benchmark) ** 2)
    return (rival - np.mean((y - forecast) ** 2)) / rival


@right
def r_squared(y, forecast, benchmark=None):
    rival = np.broadcast_to(sum(y) / len(y) if benchmark is None else benchmark, len(y))
    return 1 - (math.dist(y, forecast) / math.dist(y, rival)) ** 2


@wrong("That is the squared correlation, which ignores the level and the scale of the forecast.")
def r_squared(y, forecast, benchmark=None):
    return np.corrcoef(y, forecast)[0, 1] ** 2


@wrong("With no benchmark given, the forecast's mean is used. It must be the mean of the truth.")
def r_squared(y, forecast, benchmark=None):
    return 1 - mse_of(y, forecast) / mse_of(y, forecast.mean() if benchmark is None else benchmark)


@wrong("The variance of the errors forgives their mean. Use the squared errors themselves.")
def r_squared(y, forecast, benchmark=None):
    return 1 - np.var(y - forecast) / mse_of(y, benchmark)


@wrong("The result stops at zero. A forecast that is worse than its benchmark has a negative R².")
def r_squared(y, forecast, benchmark=None):
    return max(0, 1 - mse_of(y, forecast) / mse_of(y, benchmark))


@wrong("Zero is a benchmark too, and so is an array. Only `None` means that there is none.")
def r_squared(y, forecast, benchmark=None):
    return 1 - mse_of(y, forecast) / mse_of(y, benchmark or None)


@wrong("The mean of `y` is the benchmark even when another is given.")
def r_squared(y, forecast, benchmark=None):
    return 1 - mse_of(y, forecast) / y.var()


@wrong("An array of benchmarks is replaced by its mean. Compare each day with its own benchmark.")
def r_squared(y, forecast, benchmark=None):
    return 1 - mse_of(y, forecast) / mse_of(y, np.mean(y if benchmark is None else benchmark))


@wrong(
    "Both sums are variances, which forgive a constant error. Use the squared errors themselves."
)
def r_squared(y, forecast, benchmark=None):
    return 1 - np.var(y - forecast) / np.var(y - (0 if benchmark is None else benchmark))


@wrong("The denominator compares the benchmark with the forecast. Compare it with the truth.")
def r_squared(y, forecast, benchmark=None):
    return 1 - mse_of(y, forecast) / mse_of(forecast, y.mean() if benchmark is None else benchmark)


@wrong(
    "That is the explained sum of squares over the total. It equals R² only for least squares on its own training days. Start from the forecast's errors."
)
def r_squared(y, forecast, benchmark=None):
    centre = np.mean(y) if benchmark is None else benchmark
    return np.sum((forecast - centre) ** 2) / np.sum((y - centre) ** 2)


# Exercise 3


@examples
def backtest_r2(rng):
    X = returns(rng, 9)[:, None]
    y = (2 * X[:, 0] + returns(rng, 9)).round(1)
    yield "the feature has a signal", LinearRegression(), X, y, 6
    X, y = returns(rng, 20).reshape(10, 2), returns(rng, 10)
    yield "the features are noise", LinearRegression(), X, y, 5
    yield "the model is not plain least squares", Ridge(alpha=20), X, y, 7


def r2_on(scored, model, X, y, fitted, benchmark):
    forecast = clone(model).fit(X[fitted], y[fitted]).predict(X[scored])
    return 1 - mse_of(y[scored], forecast) / mse_of(y[scored], benchmark)


@right
def backtest_r2(model, X, y, n_train):
    return r2_on(slice(n_train, None), model, X, y, slice(n_train), y[:n_train].mean())


@right
def backtest_r2(model, X, y, n_train):
    days = pd.DataFrame({"forecast": model.fit(X[:n_train], y[:n_train]).predict(X)})
    errors = days.assign(benchmark=np.mean(y[:n_train])).sub(y, axis=0)[n_train:]
    return 1 - errors["forecast"].pow(2).sum() / errors["benchmark"].pow(2).sum()


@wrong("The model has seen the days that it is scored on. The fault remains.")
def backtest_r2(model, X, y, n_train):
    return r2_on(slice(n_train, None), model, X, y, slice(None), y[:n_train].mean())


@wrong("The benchmark was right before, and now it is the test mean. The fault is in the fit.")
def backtest_r2(model, X, y, n_train):
    return r2_on(slice(n_train, None), model, X, y, slice(None), None)


@wrong("The model is fitted on the test days, so this R² is still in sample.")
def backtest_r2(model, X, y, n_train):
    return r2_on(slice(n_train, None), model, X, y, slice(n_train, None), y[:n_train].mean())


@wrong("That is the R² on the training days, which flatters the model. Score the later days.")
def backtest_r2(model, X, y, n_train):
    return r2_on(slice(n_train), model, X, y, slice(n_train), None)


@wrong("The fit is right, but the benchmark is the test mean. It must be the training mean.")
def backtest_r2(model, X, y, n_train):
    return r2_on(slice(n_train, None), model, X, y, slice(n_train), None)


@wrong("The fit is right, but the training days are scored too. Score only the later days.")
def backtest_r2(model, X, y, n_train):
    return r2_on(slice(None), model, X, y, slice(n_train), y[:n_train].mean())


@wrong(
    "The fit is right, but the benchmark is the mean of all the days. It must not see the test days."
)
def backtest_r2(model, X, y, n_train):
    return r2_on(slice(n_train, None), model, X, y, slice(n_train), y.mean())


@wrong("The first test day is in the fit. Only the first `n_train` days may be.")
def backtest_r2(model, X, y, n_train):
    return r2_on(slice(n_train, None), model, X, y, slice(n_train + 1), y[:n_train].mean())


@wrong(
    "The days are shuffled before the split, so the model learns from the future. Fit on the first `n_train` days."
)
def backtest_r2(model, X, y, n_train):
    fit, test = train_test_split(np.arange(len(y)), train_size=n_train, random_state=0)
    return r2_on(test, model, X, y, fit, y[fit].mean())


@wrong(
    "The days are shuffled before the split, so the model learns from the future. Fit on the first `n_train` days."
)
def backtest_r2(model, X, y, n_train):
    fit, test = train_test_split(np.arange(len(y)), train_size=n_train, random_state=42)
    return r2_on(test, model, X, y, fit, y[fit].mean())


# Exercise 4


@examples(without=("mean_pinball_loss",))
def asymmetric_loss(rng):
    y, gaps = returns(rng, 5), abs(returns(rng, 5))
    mixed = (y + gaps * rng.permutation([1, 1, -1, -1, -1])).round(1)
    yield "the two prices are 1", y, mixed, 1, 1
    yield "every forecast is too low", y, (y - gaps).round(1), 7, 2
    yield "every forecast is too high", y, (y + gaps).round(1), 7, 2
    yield "the errors have both signs", y, mixed, 3, 5
    yield "the forecast is one number, and once exactly right", y, np.median(y), 9, 2


def daily_costs(y, forecast, c_under, c_over):
    return np.where(y > forecast, c_under, c_over) * abs(y - forecast)


@right
def asymmetric_loss(y, forecast, c_under, c_over):
    return daily_costs(y, forecast, c_under, c_over).mean()


@right
def asymmetric_loss(y, forecast, c_under, c_over):
    return sum(max(c_under * e, -c_over * e) for e in y - forecast) / len(y)


@wrong("The two prices are swapped. `c_under` applies when the forecast is below the truth.")
def asymmetric_loss(y, forecast, c_under, c_over):
    return daily_costs(y, forecast, c_over, c_under).mean()


@wrong("A forecast that is too high earns money here. No day's cost may be negative.")
def asymmetric_loss(y, forecast, c_under, c_over):
    return np.mean(np.where(y > forecast, c_under, c_over) * (y - forecast))


@wrong("Each side is averaged over its own days. Take one average over all the days.")
def asymmetric_loss(y, forecast, c_under, c_over):
    errors = y - forecast
    return c_under * np.mean(errors[errors > 0]) - c_over * np.mean(errors[errors < 0])


@wrong("Each day costs a fixed price here. The price is for each euro of the error.")
def asymmetric_loss(y, forecast, c_under, c_over):
    return np.mean(np.where(y > forecast, c_under, c_over))


@wrong("The errors are squared. This cost grows in proportion to the size of the error.")
def asymmetric_loss(y, forecast, c_under, c_over):
    return np.mean(daily_costs(y, forecast, c_under, c_over) * abs(y - forecast))


@wrong("That is the pinball loss, which is divided by the sum of the prices. Return the full cost.")
def asymmetric_loss(y, forecast, c_under, c_over):
    return daily_costs(y, forecast, c_under, c_over).mean() / (c_under + c_over)


@wrong("The price is chosen by the sign of `y`. It depends on whether `y` is above the forecast.")
def asymmetric_loss(y, forecast, c_under, c_over):
    return np.mean(np.where(y > 0, c_under, c_over) * abs(y - forecast))


@wrong("Each day with an error costs a fixed price here. The price is for each euro of the error.")
def asymmetric_loss(y, forecast, c_under, c_over):
    return np.mean(c_under * (y > forecast) + c_over * (y < forecast))


# Exercise 5


@examples
def draw_breaches(rng):
    reserves = rng.integers(10, 20, 9) / 10
    gaps = rng.permutation([-3.6, -2.1, -1.3, -0.8, -0.4, 0.3, 0.9])
    yield "no loss equals its reserve", (reserves + np.r_[-1, -0.5, gaps]).round(1), reserves
    yield "a loss equals its reserve", (reserves + np.r_[-1, 0, gaps[::-1]]).round(1), reserves


def draw_days(ax, losses, reserves, days, heights):
    ax.plot(losses, label="daily loss")
    ax.plot(reserves, label="VaR")
    ax.plot(days, heights, "o", label="exceptions")
    ax.set(xlabel="Day", ylabel="Amount")
    ax.legend()


@right
def draw_breaches(ax, losses, reserves):
    draw_days(ax, losses, reserves, np.flatnonzero(losses > reserves), losses[losses > reserves])


@right
def draw_breaches(ax, losses, reserves):
    table = pd.DataFrame({"losses": losses, "reserves": reserves})
    table.plot(ax=ax, xlabel="day", ylabel="euros")
    breaches = table.query("losses > reserves")
    ax.scatter(breaches.index, breaches["losses"], label="breaches")
    ax.legend()


@right
def draw_breaches(ax, losses, reserves):
    days, over = np.arange(len(losses)), losses > reserves
    ax.plot(days, losses, label="loss")
    ax.step(days, reserves, where="mid", label="reserve")
    ax.scatter(days[over], losses[over], label="breach")
    ax.set(xlabel="Day", ylabel="Euros")
    ax.legend()


@wrong("A day on which the loss equals the reserve is marked. That is not a breach.")
def draw_breaches(ax, losses, reserves):
    draw_days(ax, losses, reserves, np.flatnonzero(losses >= reserves), losses[losses >= reserves])


@wrong("The dots are on the days that were covered. Mark those when the loss exceeds the reserve.")
def draw_breaches(ax, losses, reserves):
    draw_days(ax, losses, reserves, np.flatnonzero(losses < reserves), losses[losses < reserves])


@wrong("The dots are at the height of the reserve. Put them at the height of the loss.")
def draw_breaches(ax, losses, reserves):
    draw_days(ax, losses, reserves, np.flatnonzero(losses > reserves), reserves[losses > reserves])


@wrong("The breaches are numbered 0, 1, 2 among themselves. Each must stay on its own day.")
def draw_breaches(ax, losses, reserves):
    draw_days(ax, losses, reserves, range(sum(losses > reserves)), losses[losses > reserves])


@wrong("A large gain is marked as a breach. Only a loss can exceed the reserve.")
def draw_breaches(ax, losses, reserves):
    days = np.flatnonzero(abs(losses) > reserves)
    draw_days(ax, losses, reserves, days, losses[days])


# Exercise 6

START = 600


def dated(values):
    return pd.Series(values, pd.date_range("2001-01-01", periods=len(values)), name="loss")


def reserves_for(plan_reserves, losses, c_under, c_over):
    reserves = np.asarray(plan_reserves(losses, START, c_under, c_over), float)
    check.that(
        reserves.shape == (len(losses) - START,),
        "Return a one-dimensional array with one reserve for each day from position `start` on.",
        f"It has the shape {reserves.shape}, and there are {len(losses) - START} such days.",
    )
    check.that(
        np.isfinite(reserves).all(),
        "Some reserves are NaN or infinite. Compute moving windows on the whole series, before you cut it at `start`.",
    )
    return reserves


def refuse_hindsight(plan_reserves, rng):
    """Turn a large gain into a huge loss, and raise all the later losses too."""
    rate = data.euro_rates()[rng.choice(["USD", "JPY", "GBP"])]
    losses = (100 * (1 - rate.shift(1) / rate)).iloc[rng.integers(1, 5000) :].iloc[: START + 200]
    day = 40 + losses.iloc[START + 40 : START + 60].argmin()
    altered = losses + 20 * (np.arange(len(losses)) >= START + day)
    before, after = (reserves_for(plan_reserves, one, 9, 1) for one in (losses, altered))
    moved = ~np.isclose(before, after)[: day + 1]
    if moved.any():
        check.that(
            np.allclose(before, reserves_for(plan_reserves, losses, 9, 1)),
            "The same input gives different reserves. Fix your random seeds.",
        )
    check.that(
        not moved[:day].any(),
        "Reserves change when later losses are changed. Every fit, quantile and average must use earlier days only.",
    )
    check.that(
        not moved[day],
        "A day's reserve depends on that same day's loss, which is not known the evening before. A rolling window includes its own day.",
    )


@case("the losses are Gaussian, with a steady volatility", step="the level")
def plan_reserves(plan_reserves, rng):
    losses = dated(rng.normal(0, rng.uniform(2, 5), START + 1000))
    covered = np.mean(losses.iloc[START:] <= reserves_for(plan_reserves, losses, 14, 6))
    found = f"With costs of 14 and 6, they cover {covered:.0%} of the days. About 70% is right."
    check.that(
        covered > 0.38,
        "The reserves lie in the lower tail of the losses. An expensive shortfall calls for a high quantile.",
        found,
    )
    check.that(
        abs(covered - 0.5) > 0.05,
        "The reserves cover about half of the days, as a mean or a median does. Aim at the quantile that the costs call for.",
        found,
    )
    check.that(
        covered < 0.895,
        "The reserves cover nearly all the days, as they would for costs of 19 to 1. Work the share out from the two costs that are given.",
        found,
    )
    check.that(
        covered < 0.8,
        "The reserves cover as many days as that quantile of the losses' sizes would. A large gain needs no reserve: take the quantile of the losses with their signs, not of their sizes.",
        found,
    )
    check.that(0.61 < covered < 0.79, "The reserves cover the wrong share of days.", found)


@case("the losses are skewed, and the two costs are close", step="the level")
def plan_reserves(plan_reserves, rng):
    losses = dated(rng.lognormal(0, 1.3, START + 1000) + 0.5)
    covered = np.mean(losses.iloc[START:] <= reserves_for(plan_reserves, losses, 3, 2))
    check.that(
        abs(covered - 0.6) < 0.08,
        "The reserves cover the wrong share of days. Take the quantile from the data: a formula that assumes a bell shape does not suit skewed losses.",
        f"With costs of 3 and 2, they cover {covered:.0%} of the days. About 60% is right.",
    )


@case("real losses are changed from one day on", step="the level")
def plan_reserves(plan_reserves, rng):
    refuse_hindsight(plan_reserves, rng)


@case("real losses are changed from one day on", step="following the market")
def plan_reserves(plan_reserves, rng):
    refuse_hindsight(plan_reserves, rng)


@case("volatility rises and falls", step="following the market")
def plan_reserves(plan_reserves, rng):
    volatility = np.exp(1.2 * np.sin(2 * np.pi * np.arange(START + 1200) / 400))
    losses = dated(volatility * rng.normal(size=len(volatility)))
    reserves, later = reserves_for(plan_reserves, losses, 19, 1), losses.iloc[START:]
    constant = np.full(len(later), losses.iloc[:START].quantile(0.95))
    own, fixed = (
        20 * metrics.mean_pinball_loss(later, r, alpha=0.95) for r in (reserves, constant)
    )
    found = f"They cost {own:.2f} a day, against {fixed:.2f} for a constant."
    check.that(
        np.mean(later <= reserves) > 0.75,
        "The reserves are breached far too often. Get the level right first.",
        found,
    )
    check.that(
        reserves.std() > 0.1 * reserves.mean(),
        "The reserves hardly move. Look at three things: does a feature measure the size of recent losses, does the model fit a high quantile and not the mean, and is it free of a penalty?",
        found,
    )
    check.that(
        own < 0.9 * fixed,
        "The reserves do not save a tenth of a constant's cost. Check that they follow the size of recent losses: a window of a few days is too noisy, and one of a year is too slow.",
        found,
    )


def by_regression(model, losses, start, fit_to=None):
    size = losses.abs().rolling(20).mean().shift(1).to_numpy()[:, None]
    end = fit_to or start
    return model.fit(size[20:end], losses.iloc[20:end]).predict(size[start:])


@right
def plan_reserves(losses, start, c_under, c_over):
    return losses.rolling(40).quantile(c_under / (c_under + c_over)).shift(1).iloc[start:]


@right
def plan_reserves(losses, start, c_under, c_over):
    volatility = np.sqrt((losses**2).ewm(alpha=0.06).mean()).shift(1)
    multiple = (losses / volatility).iloc[20:start].quantile(c_under / (c_under + c_over))
    return list(multiple * volatility.iloc[start:])


@wrong("as a mean or a median does")
def plan_reserves(losses, start, c_under, c_over):
    return by_regression(LinearRegression(), losses, start)


@wrong("in the lower tail")
def plan_reserves(losses, start, c_under, c_over):
    return losses.rolling(40).quantile(c_over / (c_under + c_over)).shift(1).iloc[start:]


@wrong("that same day's loss")
def plan_reserves(losses, start, c_under, c_over):
    return losses.rolling(40).quantile(c_under / (c_under + c_over)).iloc[start:]


@wrong("when later losses are changed")
def plan_reserves(losses, start, c_under, c_over):
    model = QuantileRegressor(quantile=c_under / (c_under + c_over), alpha=0)
    return by_regression(model, losses, start, fit_to=len(losses))


@wrong("hardly move")
def plan_reserves(losses, start, c_under, c_over):
    return by_regression(QuantileRegressor(quantile=c_under / (c_under + c_over)), losses, start)


@wrong("does not suit skewed losses")
def plan_reserves(losses, start, c_under, c_over):
    window, z = losses.shift(1).rolling(40), stats.norm.ppf(c_under / (c_under + c_over))
    return (window.mean() + z * window.std()).iloc[start:]


@wrong("too slow")
def plan_reserves(losses, start, c_under, c_over):
    return losses.rolling(250).quantile(c_under / (c_under + c_over)).shift(1).iloc[start:]


@wrong("the two costs that are given")
def plan_reserves(losses, start, c_under, c_over):
    return losses.rolling(40).quantile(0.95).shift(1).iloc[start:]


@wrong("not of their sizes")
def plan_reserves(losses, start, c_under, c_over):
    return losses.abs().rolling(40).quantile(c_under / (c_under + c_over)).shift(1).iloc[start:]


# Exercise 7


@examples
def cheapest_reserve(rng):
    yield "the two costs are equal", returns(rng, 5), 2, 2
    yield "a shortfall costs more", returns(rng, 7), 4, 1
    yield "a shortfall costs more, and there are nine days", returns(rng, 9), 4, 1
    yield "an excess costs more", returns(rng, 9), 2, 5
    yield "a shortfall costs a little more", returns(rng, 8), 3, 2


@right
def cheapest_reserve(y, c_under, c_over):
    return min(y, key=lambda reserve: daily_costs(y, reserve, c_under, c_over).sum())


@right
def cheapest_reserve(y, c_under, c_over):
    return sorted(y)[math.ceil(len(y) * c_under / (c_under + c_over)) - 1]


@wrong("The costs are swapped. An expensive shortfall calls for a large reserve.")
def cheapest_reserve(y, c_under, c_over):
    return np.quantile(y, c_over / (c_under + c_over), method="inverted_cdf")


@wrong("That quantile interpolates between two observations. The minimum lies at one of them.")
def cheapest_reserve(y, c_under, c_over):
    return np.quantile(y, c_under / (c_under + c_over))


@wrong("That is the lowest cost. Return the reserve that achieves it.")
def cheapest_reserve(y, c_under, c_over):
    return min(daily_costs(y, reserve, c_under, c_over).mean() for reserve in y)


@wrong(
    "That is the observation nearest to the interpolated quantile, which is not always the cheapest. Count the days that your value covers."
)
def cheapest_reserve(y, c_under, c_over):
    return np.quantile(y, c_under / (c_under + c_over), method="nearest")


@wrong(
    "That is the observation just below the interpolated quantile, which is not always the cheapest. Count the days that your value covers."
)
def cheapest_reserve(y, c_under, c_over):
    return np.quantile(y, c_under / (c_under + c_over), method="lower")


@wrong(
    "That is the observation just above the interpolated quantile, which is not always the cheapest. Count the days that your value covers."
)
def cheapest_reserve(y, c_under, c_over):
    return np.quantile(y, c_under / (c_under + c_over), method="higher")


# Exercise 8


@examples
def hit_ratio(rng):
    y = abs(returns(rng, 7)) * [1, -1, -1, 1, -1, 1, -1]
    forecast = abs(returns(rng, 7)) * [1, -1, 1, -1, -1, *rng.choice([-1, 1], 2)]
    yield "there are no zeros", y, forecast
    yield "a return is zero", np.r_[y, 0], np.r_[forecast, 0.4]
    yield "a forecast is zero", np.r_[y, 0.3, 0], np.r_[forecast, 0, 0]
    yield "no day remains", y[:2], np.zeros(2)


@right
def hit_ratio(y, forecast):
    calls = [(a > 0) == (b > 0) for a, b in zip(y, forecast) if a and b]
    return sum(calls) / len(calls) if calls else math.nan


@right
def hit_ratio(y, forecast):
    return np.sum(y * forecast > 0) / np.sum(y * forecast != 0)


@wrong("Days with a zero count as misses. Leave them out of the denominator too.")
def hit_ratio(y, forecast):
    return np.mean(y * forecast > 0)


@wrong("Days with a zero are still counted, and two zeros count as a hit. Leave them out.")
def hit_ratio(y, forecast):
    return np.mean(np.sign(y) == np.sign(forecast))


@wrong("A forecast of zero counts as a miss. Leave that day out too.")
def hit_ratio(y, forecast):
    return np.mean((y * forecast)[y != 0] > 0)


# Exercise 9


@examples(without=("entropy", "rel_entr", "kl_div"))
def kl_divergence(rng):
    p, q = (rng.multinomial(97, [[0.6, 0.3, 0.1], [0.2, 0.3, 0.5]]) + 1) / 100
    gap = np.array([q[0], 0, q[1] + q[2]]).round(2)
    yield "all the probabilities are positive", p, q
    yield "an outcome never happens", gap, p
    yield "the model rules out an outcome that can happen", p, gap
    yield "both give an outcome no chance", np.r_[p, 0], np.r_[q, 0]


@right
def kl_divergence(p, q):
    return np.sum(special.xlogy(p, p) - special.xlogy(p, q))


@right
def kl_divergence(p, q):
    return sum(a * math.log(a / b) if b else math.inf for a, b in zip(p, q) if a)


@wrong("The roles are reversed. The truth `p` supplies the weights.")
def kl_divergence(p, q):
    return np.sum(q[q > 0] * np.log(q / p)[q > 0])


@wrong("0 × log 0 gave NaN. An outcome that never happens must add nothing.")
def kl_divergence(p, q):
    return np.sum(p * np.log(p / q))


@wrong("A zero in the model gives infinity even for an outcome that never happens.")
def kl_divergence(p, q):
    return special.xlogy(p, p / q).sum() if q.all() else np.inf


@wrong("A zero in the model is skipped. Ruling out something that can happen gives infinity.")
def kl_divergence(p, q):
    return sum(a * math.log(a / b) for a, b in zip(p, q) if a and b)
