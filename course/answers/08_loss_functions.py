"""Lesson 8: examples, planted cases and model-written answers."""

import math

import numpy as np
import pandas as pd
from scipy import optimize, special, stats
from sklearn import metrics
from sklearn.base import clone
from sklearn.linear_model import LinearRegression, QuantileRegressor, Ridge
from sklearn.tree import DecisionTreeRegressor

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "line_for_loss: np.mean → np.sum": "A total and an average have the same minimiser.",
    "r_squared: y - forecast → forecast - y": "The difference is squared.",
    "r_squared: y - benchmark → benchmark - y": "The difference is squared.",
    "backtest_r2: y[n_train:] - np.clip(forecast, -2, 2) → np.clip(forecast, -2, 2) - y[n_train:]": "The difference is squared.",
    "backtest_r2: y[n_train:] - y[:n_train].mean() → y[:n_train].mean() - y[n_train:]": "The difference is squared.",
    "asymmetric_loss: np.maximum(y - forecast, 0) → np.maximum(0, y - forecast)": "The function is symmetric.",
    "asymmetric_loss: np.maximum(forecast - y, 0) → np.maximum(0, forecast - y)": "The function is symmetric.",
    "draw_breaches: linewidth=0.5 → linewidth=1.5": "The look is the student's choice.",
    "draw_breaches: linewidth=0.5 → linewidth=-0.5": "The look is the student's choice.",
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


@wrong("The slope and the intercept are swapped. Return the slope first.")
def line_for_loss(x, y, loss):
    return lowest(lambda p: loss(y - p[0] * x - p[1]).mean())[::-1]


@wrong(
    "The errors are the forecast minus the truth, and the intercept is returned first. Both must be the other way round."
)
def line_for_loss(x, y, loss):
    return lowest(lambda p: loss(p[0] + p[1] * x - y).mean())


@wrong("The errors are averaged before the loss is applied, so they cancel. Average the losses.")
def line_for_loss(x, y, loss):
    return optimize.minimize(
        lambda p: loss(np.mean(y - p[0] * x - p[1])), [1, 1], method="Nelder-Mead"
    ).x


@wrong(
    "The errors are averaged before the loss is applied, so they cancel. Also, the intercept is returned first."
)
def line_for_loss(x, y, loss):
    return optimize.minimize(
        lambda p: loss(np.mean(y - p[0] - p[1] * x)), [1, 1], method="Nelder-Mead"
    ).x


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


@wrong("That is the share of the benchmark's error that remains. R² is one minus it.")
def r_squared(y, forecast, benchmark=None):
    return mse_of(y, forecast) / mse_of(y, benchmark)


@wrong(
    "That is the share of error that remains, and R² is one minus it. Also, the usual benchmark is the mean of the truth, not of the forecast."
)
def r_squared(y, forecast, benchmark=None):
    return mse_of(y, forecast) / mse_of(y, forecast.mean() if benchmark is None else benchmark)


@wrong("The errors enter by their sizes. R² compares squared errors.")
def r_squared(y, forecast, benchmark=None):
    centre = y.mean() if benchmark is None else benchmark
    return 1 - abs(y - forecast).sum() / abs(y - centre).sum()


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
    X = returns(rng, 11)[:, None] / 4
    y = (X[:, 0] + returns(rng, 11) / 3).round(1)
    yield "all the returns are small", LinearRegression(), X, y, 7
    X = np.r_[rng.permutation([-3, -1, 0, 1, 3, 2]), -4, 4, -3, 0.5, 3][:, None]
    y = (2 * X[:, 0] + returns(rng, 11) / 3).round(1)
    yield "some returns and forecasts are beyond the limits", Ridge(alpha=8), X, y, 8


def two_forecasts(model, X, y, n_train, cap=4):
    """The long and the recent fit's forecasts for the later days, as two columns."""
    capped = np.clip(y, -cap, cap)
    fits = [
        clone(model).fit(X[first:n_train], capped[first:n_train]) for first in (0, n_train // 2)
    ]
    return np.column_stack([fit.predict(X[n_train:]) for fit in fits])


def blend(model, X, y, n_train, cap=4):
    return two_forecasts(model, X, y, n_train, cap) @ [0.7, 0.3]


def later_r2(forecast, y, n_train, limit=2):
    later = y[n_train:]
    return 1 - mse_of(later, np.clip(forecast, -limit, limit)) / mse_of(later, y[:n_train].mean())


@right
def backtest_r2(model, X, y, n_train):
    return later_r2(blend(model, X, y, n_train), y, n_train)


@right
def backtest_r2(model, X, y, n_train):
    forecast = (two_forecasts(model, X, y, n_train) @ [[0.7], [0.3]]).clip(-2, 2)
    later = y[n_train:, None]
    return 1 - np.sum((later - forecast) ** 2) / np.sum((later - y[:n_train].mean()) ** 2)


@wrong("The desk's cap on the training returns has gone, and the fault remains. The cap is sound.")
def backtest_r2(model, X, y, n_train):
    return later_r2(blend(model, X, y, n_train, cap=np.inf)[:, None], y, n_train)


@wrong("The desk's limit on the forecasts has gone, and the fault remains. The limit is sound.")
def backtest_r2(model, X, y, n_train):
    return later_r2(blend(model, X, y, n_train)[:, None], y, n_train, limit=np.inf)


@wrong("The cap and the limit have both gone, and the fault remains. Both are sound.")
def backtest_r2(model, X, y, n_train):
    return later_r2(blend(model, X, y, n_train, cap=np.inf)[:, None], y, n_train, limit=np.inf)


@wrong("The benchmark is now the test mean, and the fault remains. The training mean was right.")
def backtest_r2(model, X, y, n_train):
    forecast = blend(model, X, y, n_train).clip(-2, 2)[:, None]
    return 1 - mse_of(y[n_train:], forecast) / y[n_train:].var()


@wrong("The fault has gone, but so has the cap on the training returns, which the desk needs.")
def backtest_r2(model, X, y, n_train):
    return later_r2(blend(model, X, y, n_train, cap=np.inf), y, n_train)


@wrong("The fault has gone, but so has the limit on the forecasts, which the desk needs.")
def backtest_r2(model, X, y, n_train):
    return later_r2(blend(model, X, y, n_train), y, n_train, limit=np.inf)


@wrong("The fault has gone, but so have the cap and the limit, which the desk needs.")
def backtest_r2(model, X, y, n_train):
    return later_r2(blend(model, X, y, n_train, cap=np.inf), y, n_train, limit=np.inf)


@wrong("That scores the long fit alone. The desk needs its blend, so mend that step and keep it.")
def backtest_r2(model, X, y, n_train):
    return later_r2(two_forecasts(model, X, y, n_train)[:, 0], y, n_train)


@wrong("The two fits count equally here. The desk's blend is 70% and 30%.")
def backtest_r2(model, X, y, n_train):
    return later_r2(two_forecasts(model, X, y, n_train).mean(axis=1), y, n_train)


@wrong("The weights of the blend are swapped. The long fit gets 70%, and the recent one 30%.")
def backtest_r2(model, X, y, n_train):
    return later_r2(two_forecasts(model, X, y, n_train) @ [0.3, 0.7], y, n_train)


@wrong("That scores one plain fit. The desk needs its cap, its blend and its limit.")
def backtest_r2(model, X, y, n_train):
    forecast = model.fit(X[:n_train], y[:n_train]).predict(X[n_train:])
    return later_r2(forecast, y, n_train, limit=np.inf)


@wrong("The forecast is right, but the benchmark is the test mean, which `r2_score` also uses.")
def backtest_r2(model, X, y, n_train):
    return metrics.r2_score(y[n_train:], blend(model, X, y, n_train).clip(-2, 2))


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


@wrong("That is the total cost. Return the average over the days.")
def asymmetric_loss(y, forecast, c_under, c_over):
    return daily_costs(y, forecast, c_under, c_over).sum()


@wrong("The two prices are swapped, and the costs are added up where they should be averaged.")
def asymmetric_loss(y, forecast, c_under, c_over):
    return daily_costs(y, forecast, c_over, c_under).sum()


@wrong("A forecast that is too high earns money here, and the costs are added up, not averaged.")
def asymmetric_loss(y, forecast, c_under, c_over):
    return np.sum(np.where(y > forecast, c_under, c_over) * (y - forecast))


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


@wrong(
    "The dots are at the height of the reserve, and belong at that of the loss. Also, a loss that equals the reserve is not a breach."
)
def draw_breaches(ax, losses, reserves):
    days = np.flatnonzero(losses >= reserves)
    draw_days(ax, losses, reserves, days, reserves[days])


@wrong("The breaches are numbered 0, 1, 2 among themselves. Each must stay on its own day.")
def draw_breaches(ax, losses, reserves):
    draw_days(ax, losses, reserves, range(sum(losses > reserves)), losses[losses > reserves])


@wrong("A large gain is marked as a breach. Only a loss can exceed the reserve.")
def draw_breaches(ax, losses, reserves):
    days = np.flatnonzero(abs(losses) > reserves)
    draw_days(ax, losses, reserves, days, losses[days])


@wrong("The dots show by how much the reserve is exceeded. Put them at the height of the loss.")
def draw_breaches(ax, losses, reserves):
    days = np.flatnonzero(losses > reserves)
    draw_days(ax, losses, reserves, days, (losses - reserves)[days])


@wrong("Every day has a dot. Mark only the days on which the loss exceeds the reserve.")
def draw_breaches(ax, losses, reserves):
    draw_days(ax, losses, reserves, np.arange(len(losses)), losses)


@wrong("The days without a breach have a dot at zero. Leave them out.")
def draw_breaches(ax, losses, reserves):
    draw_days(ax, losses, reserves, np.arange(len(losses)), np.where(losses > reserves, losses, 0))


# Exercise 6


class Market:
    """Invented days on which one signal, drawn afresh, sets the size of the next day's loss.

    A loss is its day's volatility times a draw from the distribution `shape`. The signal adds
    between 0 and 1 to a floor drawn from `floors`, so a high floor makes it a weak signal.
    """

    def __init__(self, rng, shares, shape=stats.norm, floors=(0.12, 0.18)):
        self.start, self.shape = int(rng.integers(900, 1100)), shape
        days = pd.date_range("2001-01-01", periods=self.start + 90)
        readings = rng.random((len(days), 3))
        self.useful = rng.integers(3)
        warning = readings[:, self.useful]
        if rng.random() < 0.5:
            warning = 1 - warning
        self.volatility = rng.uniform(0.5, 5) * (rng.uniform(*floors) + np.roll(warning, 1))
        draws = shape.rvs(size=len(days), random_state=rng)
        self.losses = pd.Series(self.volatility * draws, days, name="loss")
        readings = (readings + rng.random(3)) * rng.uniform(0.3, 1, 3)
        self.signals = pd.DataFrame(readings, days, ["first", "second", "third"])

        total = int(rng.integers(60, 200))
        self.c_under = round(total * rng.uniform(*shares))
        self.c_over, self.share = total - self.c_under, self.c_under / total

    def reserves(self, plan_reserves, changed_from=None):
        """The answer's reserves, perhaps after all that is known from one day on has changed."""
        signals, losses = self.signals.copy(), self.losses.copy()
        if changed_from is not None:
            signals.iloc[changed_from:] += 3
            losses.iloc[changed_from:] += 50
        planned = plan_reserves(signals, losses, self.start, self.c_under, self.c_over)
        reserves, days = np.asarray(planned, float), len(losses) - self.start
        check.that(
            reserves.shape == (days,),
            "Return a one-dimensional array with one reserve for each day from position `start` on.",
            f"It has the shape {reserves.shape}, and there are {days} such days.",
        )
        check.that(
            np.isfinite(reserves).all(),
            "Some reserves are NaN or infinite. Is the table cut at `start` before it is shifted, or does the first day's gap reach a calculation?",
        )
        return reserves

    def covered(self, reserves):
        """The share of days that these reserves would cover in the long run."""
        return self.shape.cdf(reserves / self.volatility[self.start :]).mean()

    def covers_its_share(self, reserves):
        error = np.sqrt(self.share * (1 - self.share) / self.start)
        return abs(self.covered(reserves) - self.share) < 0.01 + 4 * error

    def coverage_in_words(self, reserves):
        return (
            f"With costs of {self.c_under} and {self.c_over}, they cover"
            f" {self.covered(reserves):.0%} of the days. About {self.share:.0%} is right."
        )


def refuse_hindsight(market, reserves, plan_reserves, rng):
    day = rng.integers(20, 80)
    altered = market.reserves(plan_reserves, changed_from=market.start + day)
    moved = ~np.isclose(reserves, altered)[: day + 1]
    if moved.any():
        check.that(
            np.allclose(reserves, market.reserves(plan_reserves)),
            "The same input gives different reserves. Fix your random seeds.",
        )
    check.that(
        moved[:day].sum() < 2,
        "Reserves change when later days are changed. Every fit, quantile and average must use earlier days only.",
    )
    check.that(
        not moved[:day].any(),
        "A reserve depends on the day after it. Is something shifted the wrong way?",
    )
    check.that(
        not moved[day],
        "A day's reserve depends on that same day's signals or loss, which are not known the evening before.",
    )


def require_following(market, reserves):
    calm, _, turbulent = np.array_split(reserves[market.volatility[market.start :].argsort()], 3)
    found = f"They average {calm.mean():.2f} on the calmest third of the days, and {turbulent.mean():.2f} on the most turbulent."
    check.that(
        np.ptp(reserves) > 1e-9,
        "The reserve is the same on every day, so the signals have no effect. Are they used? If so, does a penalty (`alpha`) set their weights to zero?",
        found,
    )
    check.that(
        calm.mean() < 0.6 * turbulent.mean(),
        "The reserves do not follow the risk that the signals announce. Does the fit pair each loss with all the signals of the day before? Does it aim at a quantile or a size, since the mean loss cannot be forecast?",
        found,
    )


def refuse_overreaction(market, reserves):
    for name, signal in market.signals.iloc[market.start - 1 : -1].items():
        low, _, high = np.array_split(reserves[signal.to_numpy().argsort()], 3)
        smaller, larger = sorted([low.mean(), high.mean()])
        check.that(
            smaller > 0.55 * larger,
            "The reserves swing with a signal that hardly changes the risk. Is the strength of its effect learnt from the training days? If so, does the model overfit them?",
            f"They average {low.mean():.2f} when the {name} signal is low, and {high.mean():.2f} when it is high.",
        )


def require_the_upper_tail(market, reserves):
    covered, found = market.covered(reserves), market.coverage_in_words(reserves)
    check.that(
        covered > 0.38,
        "The reserves lie in the lower tail of the losses. An expensive shortfall calls for a high quantile: are the two costs swapped?",
        found,
    )
    check.that(
        abs(covered - 0.5) > 0.07,
        "The reserves cover about half of the days, as a mean or a median does. Aim at the quantile that the costs call for.",
        found,
    )


def require_its_share(market, reserves):
    if market.covers_its_share(reserves):
        return
    covered, found = market.covered(reserves), market.coverage_in_words(reserves)
    check.that(
        abs(covered - 0.95) > 0.025 or market.share > 0.9,
        "The reserves cover about 95% of the days, as they would for costs of 19 to 1. Work the share out from the two costs that are given.",
        found,
    )
    check.that(
        covered < market.share,
        "The reserves cover too many days. Is the quantile taken of the losses' sizes? A large gain needs no reserve, so the losses must keep their signs.",
        found,
    )
    check.that(
        False,
        "The reserves cover too few days. A forecast of the typical size is not yet a quantile: is it scaled to the share that the costs call for? Or does a flexible model overfit its training days?",
        found,
    )


def require_the_useful_signal(market, reserves):
    known = market.signals.to_numpy()[market.start - 1 : -1]
    strengths = abs(np.corrcoef(reserves, known.T)[0, 1:])
    useful, others = strengths[market.useful], np.delete(strengths, market.useful).max()
    check.that(
        useful > max(0.5, others + 0.25),
        "The reserves move with noise nearly as much as with the one useful signal. Are the signals' weights learnt from the training days? If so, does the model overfit them?",
        f"Their correlation with the useful signal is {useful:.2f} in size, and with another {others:.2f}.",
    )


def try_a_mild_market(plan_reserves, rng):
    market = Market(rng, shares=(0.73, 0.86))
    reserves = market.reserves(plan_reserves)
    refuse_hindsight(market, reserves, plan_reserves, rng)
    require_the_upper_tail(market, reserves)
    require_following(market, reserves)
    require_its_share(market, reserves)
    require_the_useful_signal(market, reserves)


@case("a shortfall costs a few times as much as an excess", step="bell-shaped losses")
def plan_reserves(plan_reserves, rng):
    try_a_mild_market(plan_reserves, rng)


@case("the signal is weak, and a shortfall costs far more", step="bell-shaped losses")
def plan_reserves(plan_reserves, rng):
    market = Market(rng, shares=(0.85, 0.985), floors=(6, 12))
    reserves = market.reserves(plan_reserves)
    refuse_overreaction(market, reserves)
    require_its_share(market, reserves)


@case("a shortfall costs a few times as much as an excess", step="skewed losses")
def plan_reserves(plan_reserves, rng):
    try_a_mild_market(plan_reserves, rng)


def try_a_skewed_market(plan_reserves, market):
    reserves = market.reserves(plan_reserves)
    check.that(
        market.covers_its_share(reserves),
        "The reserves cover the wrong share of days. Does a formula assume a bell shape, even for the losing days alone, or treat gains like losses? Take the quantile from the data, with their signs.",
        market.coverage_in_words(reserves),
    )
    require_following(market, reserves)


@case("most days bring a loss, and a few bring a large gain", step="skewed losses")
def plan_reserves(plan_reserves, rng):
    shape = stats.weibull_max(1, loc=rng.uniform(1.2, 1.8))
    try_a_skewed_market(plan_reserves, Market(rng, shares=(0.82, 0.85), shape=shape))


@case("gains are small, and a few losses are very large", step="skewed losses")
def plan_reserves(plan_reserves, rng):
    shape = stats.lognorm(rng.uniform(0.8, 1), loc=-rng.uniform(0.3, 0.6))
    try_a_skewed_market(plan_reserves, Market(rng, shares=(0.74, 0.8), shape=shape))


def evening_before(signals, losses, start, lag=1):
    """The training features, their losses, and the features of the later days."""
    known = signals.shift(lag).bfill().ffill().to_numpy()
    return known[1:start], losses.to_numpy()[1:start], known[start:]


def by_quantile_regression(X, y, X_later, share, alpha=0):
    return QuantileRegressor(quantile=share, alpha=alpha).fit(X, y).predict(X_later)


def typical_size(X, y, X_later):
    return LinearRegression().fit(X, abs(y)).predict(X_later)


def by_scaled_size(X, y, X_later, share):
    return np.quantile(y / typical_size(X, y, X), share) * typical_size(X, y, X_later)


@right
def plan_reserves(signals, losses, start, c_under, c_over):
    share = c_under / (c_under + c_over)
    return by_quantile_regression(*evening_before(signals, losses, start), share)


@right
def plan_reserves(signals, losses, start, c_under, c_over):
    # The desk's own cost is minimised directly.
    X, y, X_later = evening_before(signals, losses, start)

    def objective(p):
        return daily_costs(y, p[0] + X @ p[1:], c_under, c_over).mean()

    best = optimize.minimize(objective, np.zeros(X.shape[1] + 1)).x
    return list(best[0] + X_later @ best[1:])


@right
def plan_reserves(signals, losses, start, c_under, c_over):
    # A tree sorts the days into groups, and each group has its own quantile.
    X, y, X_later = evening_before(signals, losses, start)
    tree = DecisionTreeRegressor(max_leaf_nodes=4, min_samples_leaf=150, random_state=0)
    groups = pd.Series(y).groupby(tree.fit(X, abs(y)).apply(X))
    return groups.quantile(c_under / (c_under + c_over))[tree.apply(X_later)]


@right
def plan_reserves(signals, losses, start, c_under, c_over):
    # A model of the logarithm of the size, which is fitted again every 30 days.
    share, pieces = c_under / (c_under + c_over), []
    for today in range(start, len(losses), 30):
        X, y, X_later = evening_before(signals, losses, today)
        model = LinearRegression().fit(X, np.log(abs(y) + 0.01))
        multiple = np.quantile(y / np.exp(model.predict(X)), share)
        pieces.append(multiple * np.exp(model.predict(X_later[:30])))
    return np.concatenate(pieces)


@wrong("as a mean or a median does")
def plan_reserves(signals, losses, start, c_under, c_over):
    X, y, X_later = evening_before(signals, losses, start)
    return LinearRegression().fit(X, y).predict(X_later)


@wrong("in the lower tail")
def plan_reserves(signals, losses, start, c_under, c_over):
    return by_scaled_size(*evening_before(signals, losses, start), c_over / (c_under + c_over))


@wrong("that same day's signals")
def plan_reserves(signals, losses, start, c_under, c_over):
    share = c_under / (c_under + c_over)
    return by_scaled_size(*evening_before(signals, losses, start, lag=0), share)


@wrong("shifted the wrong way")
def plan_reserves(signals, losses, start, c_under, c_over):
    share = c_under / (c_under + c_over)
    return by_scaled_size(*evening_before(signals, losses, start, lag=-1), share)


@wrong("when later days are changed")
def plan_reserves(signals, losses, start, c_under, c_over):
    X, y, _ = evening_before(signals, losses, len(losses))
    return by_scaled_size(X, y, X[start - 1 :], c_under / (c_under + c_over))


@wrong("the same on every day")
def plan_reserves(signals, losses, start, c_under, c_over):
    share = c_under / (c_under + c_over)
    return by_quantile_regression(*evening_before(signals, losses, start), share, alpha=1)


@wrong("the same on every day")
def plan_reserves(signals, losses, start, c_under, c_over):
    return [losses.iloc[:start].quantile(c_under / (c_under + c_over))] * (len(losses) - start)


@wrong("do not follow the risk")
def plan_reserves(signals, losses, start, c_under, c_over):
    return losses.rolling(40).quantile(c_under / (c_under + c_over)).shift(1).iloc[start:]


@wrong("do not follow the risk")
def plan_reserves(signals, losses, start, c_under, c_over):
    # Nothing is fitted: the signals are simply taken for the volatility.
    size = signals.sum(axis=1).shift(1)
    return (losses / size).iloc[:start].quantile(c_under / (c_under + c_over)) * size.iloc[start:]


@wrong("move with noise")
def plan_reserves(signals, losses, start, c_under, c_over):
    # Nothing is fitted, and all the signals happen to point the right way.
    size = signals.prod(axis=1).shift(1)
    return (losses / size).iloc[:start].quantile(c_under / (c_under + c_over)) * size.iloc[start:]


@wrong("do not follow the risk")
def plan_reserves(signals, losses, start, c_under, c_over):
    # The forecast of the mean, plus a buffer.
    X, y, X_later = evening_before(signals, losses, start)
    line = LinearRegression().fit(X, y)
    return line.predict(X_later) + np.quantile(y - line.predict(X), c_under / (c_under + c_over))


@wrong("cut at `start` before it is shifted")
def plan_reserves(signals, losses, start, c_under, c_over):
    X, y, _ = evening_before(signals, losses, start)
    line = QuantileRegressor(quantile=c_under / (c_under + c_over), alpha=0).fit(X, y)
    return line.intercept_ + signals.iloc[start:].shift(1) @ line.coef_


@wrong("the two costs that are given")
def plan_reserves(signals, losses, start, c_under, c_over):
    return by_scaled_size(*evening_before(signals, losses, start), 0.95)


@wrong("must keep their signs")
def plan_reserves(signals, losses, start, c_under, c_over):
    share = c_under / (c_under + c_over)
    return by_scaled_size(*evening_before(signals, losses.abs(), start), share)


@wrong("not yet a quantile")
def plan_reserves(signals, losses, start, c_under, c_over):
    return typical_size(*evening_before(signals, losses, start))


@wrong("not yet a quantile")
def plan_reserves(signals, losses, start, c_under, c_over):
    # Two memorised factors stand for the quantile.
    factor = 1.9 if c_under > 9 * c_over else 0.89
    return factor * typical_size(*evening_before(signals, losses, start))


@wrong("hardly changes the risk")
def plan_reserves(signals, losses, start, c_under, c_over):
    # The constant quantile is tilted by a memorised slope.
    X, y, X_later = evening_before(signals, losses, start)
    links = np.corrcoef(abs(y), X.T)[0, 1:]
    best = abs(links).argmax()
    warning = np.sign(links[best]) * (X_later[:, best] - X[:, best].mean()) / X[:, best].std()
    return np.quantile(y, c_under / (c_under + c_over)) * (1.05 + 0.4 * warning)


@wrong("assume a bell shape")
def plan_reserves(signals, losses, start, c_under, c_over):
    deviation = np.sqrt(np.pi / 2) * typical_size(*evening_before(signals, losses, start))
    return stats.norm.ppf(c_under / (c_under + c_over)) * deviation


@wrong("assume a bell shape")
def plan_reserves(signals, losses, start, c_under, c_over):
    # The Gaussian formula, with the size of the losing days alone.
    X, y, X_later = evening_before(signals, losses, start)
    deviation = np.sqrt(np.pi / 2) * typical_size(X[y > 0], y[y > 0], X_later)
    return stats.norm.ppf(c_under / (c_under + c_over)) * deviation


@wrong("assume a bell shape")
def plan_reserves(signals, losses, start, c_under, c_over):
    # The Gaussian formula, with the mean and the spread of the scaled losses.
    X, y, X_later = evening_before(signals, losses, start)
    scaled = y / typical_size(X, y, X)
    multiple = stats.norm.ppf(c_under / (c_under + c_over), scaled.mean(), scaled.std())
    return multiple * typical_size(X, y, X_later)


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
