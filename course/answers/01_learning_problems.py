"""Lesson 1: examples, planted cases and model-written answers."""

from functools import reduce

import numpy as np
import pandas as pd
from scipy import stats
from scipy.linalg import null_space
from scipy.spatial.distance import cdist
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import train_test_split
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.tree import DecisionTreeClassifier

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "neighbour_average: x - x_new → x_new - x": "A distance has no sign.",
    "play_bandit: rng.random() < epsilon → rng.random() <= epsilon": "Equality has no probability.",
    "play_bandit: tries[offer] += 1 → tries[offer] += 2": "Every mean is halved, and their order stays.",
    "assign_clusters: (((centres - point) / scales) ** 2).sum → (((centres - point) / scales) ** 2).mean": "The same centre is nearest.",
    "assign_clusters: centres - point → point - centres": "The gap is squared.",
}


# Exercise 1


@examples(keeps_arguments=True)
def features_and_target(rng):
    table = pd.DataFrame(rng.integers(20, 70, (3, 2)), [7, 2, 5], ["limit", "age"])
    table["default"] = rng.permutation([0, 0, 1])
    yield "the target is the last column, `default`", table, "default"
    yield "the target is another column", table, "limit"
    similar = table.rename(columns={"limit": "default_before"})
    yield "a feature's name contains the target's name", similar, "default"
    yield "the target's name contains a feature's name", similar, "default_before"


@right
def features_and_target(table, target):
    features = table.copy()
    outcome = features.pop(target)
    return features, outcome


@right
def features_and_target(table, target):
    return [table[[name for name in table if name != target]], table[target].to_numpy()]


@wrong("The target is still among the features, so a model could simply read the answer.")
def features_and_target(table, target):
    return table, table[target]


@wrong("The order is reversed. Return the features first, and then the target.")
def features_and_target(table, target):
    return table[target], table.drop(columns=target)


@wrong("Those are the features alone. Return the target too, after a comma.")
def features_and_target(table, target):
    return table.drop(columns=target)


@wrong("The target is always the same column. Use the one that the argument `target` names.")
def features_and_target(table, target):
    return table.iloc[:, :-1], table.iloc[:, -1]


@wrong("The second part is the target's name. Return the column of that name.")
def features_and_target(table, target):
    return table.drop(columns=target), target


@wrong("A feature with a similar name is lost too. Compare whole names.")
def features_and_target(table, target):
    return table[[name for name in table if target not in name]], table[target]


@wrong("The features always lack the last column. Leave out the one that `target` names.")
def features_and_target(table, target):
    return table.iloc[:, :-1], table[target]


# Exercise 2


@examples(without=("KNeighborsRegressor", "NearestNeighbors"))
def neighbour_average(rng):
    x, y = rng.choice(np.arange(1, 40), 7, replace=False), rng.integers(10, 99, 7)
    middle = np.median(x) + 0.3
    yield "`x_new` is below every `x`", x, y, 0.0, 3
    yield "`x_new` lies among the `x`", x, y, middle, 4
    yield "`k` is 1", x, y, middle, 1
    yield "`x_new` equals one of the `x`", x, y, x.max(), 2
    yield "`k` is the number of rows", x[:3], y[:3], middle, 3


@right
def neighbour_average(x, y, x_new, k):
    rows = sorted(zip(x, y), key=lambda row: abs(row[0] - x_new))
    return sum(target for _, target in rows[:k]) / k


@right
def neighbour_average(x, y, x_new, k):
    return y[pd.Series((x - x_new) ** 2).nsmallest(k).index].mean()


@wrong("Those are the rows with the smallest `x`, not the nearest. A distance has no sign.")
def neighbour_average(x, y, x_new, k):
    return y[np.argsort(x - x_new)[:k]].mean()


@wrong("That is the mean of the neighbours' features. Average their targets.")
def neighbour_average(x, y, x_new, k):
    return x[np.argsort(abs(x - x_new))[:k]].mean()


@wrong("That is the mean distance to the neighbours. Use the distances only to choose the rows.")
def neighbour_average(x, y, x_new, k):
    return np.sort(abs(x - x_new))[:k].mean()


@wrong("That is the target of the nearest row alone. Average the `k` nearest.")
def neighbour_average(x, y, x_new, k):
    return y[np.argmin(abs(x - x_new))]


@wrong("Those are the farthest rows. The nearest have the smallest distances.")
def neighbour_average(x, y, x_new, k):
    return y[np.argsort(abs(x - x_new))[-k:]].mean()


@wrong("Those are the first `k` rows of the table. Keep each target with its own distance.")
def neighbour_average(x, y, x_new, k):
    return y[:k].mean()


@wrong("The nearest row is left out. It is one of the `k` neighbours, and positions start at 0.")
def neighbour_average(x, y, x_new, k):
    return y[np.argsort(abs(x - x_new))[1 : k + 1]].mean()


@wrong("Those are the rows within a distance of `k`. But `k` is the number of neighbours.")
def neighbour_average(x, y, x_new, k):
    return y[abs(x - x_new) <= k].mean()


# Exercise 3


@examples
def draw_rates_by_group(rng):
    for clause, codes in [("the codes are 1, 2, 3", [1, 2, 3]), ("codes have gaps", [-1, 0, 4])]:
        sizes = rng.permutation([3, 5, 8])
        defaulted = np.concatenate([np.arange(n) < rng.integers(1, 3) for n in sizes]).astype(int)
        rows = np.r_[15, rng.permutation(15)]
        yield clause, np.repeat(codes, sizes)[rows], defaulted[rows]


def draw_bars(ax, heights, level):
    ax.bar(range(len(heights)), heights)
    ax.axhline(level)
    ax.set(xlabel="Code", ylabel="Share who default")


@right
def draw_rates_by_group(ax, groups, defaulted):
    pd.Series(defaulted).groupby(groups).mean().plot.bar(ax=ax, xlabel="Code", ylabel="Rate")
    ax.axhline(np.mean(defaulted), label="All clients")
    ax.legend()


@right
def draw_rates_by_group(ax, groups, defaulted):
    for code in sorted(set(groups)):
        ax.bar(str(code), sum(defaulted[groups == code]) / sum(groups == code))
    ax.plot([-0.5, 2.5], [defaulted.mean()] * 2)
    ax.set(xlabel="Group", ylabel="Default rate")


@wrong("The line is the mean of the bars. The groups differ in size, so use all the clients.")
def draw_rates_by_group(ax, groups, defaulted):
    rates = pd.Series(defaulted).groupby(groups).mean()
    draw_bars(ax, rates, rates.mean())


@wrong("The bars count the defaulters. A rate divides that count by the size of the group.")
def draw_rates_by_group(ax, groups, defaulted):
    draw_bars(ax, pd.Series(defaulted).groupby(groups).sum(), defaulted.mean())


@wrong(
    "The bars count the defaulters, and the line is the mean of the bars. Divide each count by the size of its group, and take the line from all the clients."
)
def draw_rates_by_group(ax, groups, defaulted):
    counts = pd.Series(defaulted).groupby(groups).sum()
    draw_bars(ax, counts, counts.mean())


@wrong("Each bar is divided by the number of all the clients. Divide by the size of its group.")
def draw_rates_by_group(ax, groups, defaulted):
    draw_bars(ax, pd.Series(defaulted).groupby(groups).sum() / len(groups), defaulted.mean())


@wrong("Each bar is a share of all the defaulters. It should be a share of the group's clients.")
def draw_rates_by_group(ax, groups, defaulted):
    draw_bars(ax, pd.Series(defaulted).groupby(groups).sum() / defaulted.sum(), defaulted.mean())


@wrong("There is a bar for each client. Work out each group's rate first, and draw one bar for it.")
def draw_rates_by_group(ax, groups, defaulted):
    ax.bar(groups, defaulted)
    ax.axhline(defaulted.mean())
    ax.set(xlabel="Code", ylabel="Default rate")


@wrong("The bars show the sizes of the groups, and not how often they default.")
def draw_rates_by_group(ax, groups, defaulted):
    draw_bars(ax, np.unique(groups, return_counts=True)[1], defaulted.mean())


@wrong("The rates are in per cent. Give the bars and the line as fractions.")
def draw_rates_by_group(ax, groups, defaulted):
    draw_bars(ax, 100 * pd.Series(defaulted).groupby(groups).mean(), 100 * defaulted.mean())


@wrong(
    "The rates are in per cent, and the line is the mean of the bars. Give fractions, and take the line from all the clients, because the groups differ in size."
)
def draw_rates_by_group(ax, groups, defaulted):
    rates = 100 * pd.Series(defaulted).groupby(groups).mean()
    draw_bars(ax, rates, rates.mean())


@wrong("The bars are in per cent, while the line is a fraction. Give both as fractions.")
def draw_rates_by_group(ax, groups, defaulted):
    draw_bars(ax, 100 * pd.Series(defaulted).groupby(groups).mean(), defaulted.mean())


@wrong("Those are the shares who did not default. A defaulter is marked 1.")
def draw_rates_by_group(ax, groups, defaulted):
    draw_bars(ax, 1 - pd.Series(defaulted).groupby(groups).mean(), 1 - defaulted.mean())


@wrong("The axes are swapped. The bars should stand upright, with the rate as their height.")
def draw_rates_by_group(ax, groups, defaulted):
    rates = pd.Series(defaulted).groupby(groups).mean()
    ax.barh(rates.index, rates)
    ax.axvline(defaulted.mean())
    ax.set(xlabel="Default rate", ylabel="Code")


@wrong(
    "Each bar is a share of all the defaulters, and the line is the mean of the bars. A rate is a share of clients: those of one group for a bar, and all of them for the line."
)
def draw_rates_by_group(ax, groups, defaulted):
    shares = pd.Series(defaulted).groupby(groups).sum() / defaulted.sum()
    draw_bars(ax, shares, shares.mean())


@wrong("The bars are for the codes 0, 1, 2 and so on. Use the codes that occur in `groups`.")
def draw_rates_by_group(ax, groups, defaulted):
    rates = pd.Series(defaulted).groupby(groups).mean()
    draw_bars(ax, rates.reindex(range(len(rates)), fill_value=0), defaulted.mean())


# Exercise 4


class Rewards:
    """Each offer pays the numbers in its own list in turn, and then starts the list again."""

    def __init__(self, *lists):
        self.lists, self.calls = [list(map(float, own)) for own in lists], [0] * len(lists)

    def __repr__(self):
        return "a function by which " + " and ".join(
            f"offer {offer} pays {own} in turn"
            if own[1:]
            else f"offer {offer} always pays {own[0]:g}"
            for offer, own in enumerate(self.lists)
        )

    def __call__(self, offer):
        own = self.lists[offer]
        self.calls[offer] += 1
        return own[(self.calls[offer] - 1) % len(own)]


@examples(step="exploiting")
def play_bandit(rng):
    luck = np.random.default_rng(0)
    steady = Rewards(*rng.permutation([[1], [4], [2]]))
    yield "each offer always pays the same", steady, 3, 6, 0, luck
    fading = Rewards(*rng.permutation([[9, 7, 1, 0, 0, 0], [4.6] * 6]))
    yield "the leader's rewards fall", fading, 2, 9, 0, luck
    stumbling = Rewards([8, 8, 3, 8, 8], [4.6])
    yield "the leader has one poor reward", stumbling, 2, 6, 0, luck
    losing = Rewards(*rng.permutation([[-2], [-5], [-3]]))
    yield "every reward is negative", losing, 3, 7, 0, luck
    yield "two offers tie", Rewards([-1], [0], [0]), 3, 5, 0, luck
    small = Rewards(*rng.permutation([[0.3, 0.9], [0.7, 0.2], [0.5, 0.45]]))
    yield "the rewards are fractions", small, 3, 8, 0, luck


@case("the rewards never change, and `epsilon` is above 0", step="exploring")
def play_bandit(play_bandit, rng):
    for epsilon, best in zip([0.3, 0.7], rng.permutation(4)):
        chosen = np.asarray(play_bandit(Rewards(*np.eye(4)[best][:, None]), 4, 2500, epsilon, rng))
        check.that(chosen.shape == (2500,), "Return a list with one offer for each round.")
        check.that(
            list(chosen[:4]) == [0, 1, 2, 3], "Try each offer once, in order, before you explore."
        )
        shares = np.bincount(chosen[4:].astype(int), minlength=4) / 2496
        elsewhere, wanted = 1 - shares[best], np.eye(4)[best] * (1 - epsilon) + epsilon / 4
        found = f"With epsilon = {epsilon}, the offers got the shares {shares.round(2).tolist()}, and not about {wanted.round(2).tolist()}."
        check.that(
            elsewhere > 0, "The agent never leaves the best offer: it never explores.", found
        )
        check.that(
            shares.min() > 0,
            "An offer is never explored. Draw among all the offers, the first and last included.",
            found,
        )
        check.that(
            abs(elsewhere - 0.75 * (1 - epsilon)) > 0.035,
            "The agent explores with probability 1 − `epsilon`. Look at your comparison.",
            found,
        )
        check.that(
            abs(elsewhere - epsilon) > 0.03 or np.ptp(np.delete(shares, best)) > 0.05,
            "The agent leaves the best offer too often. Explore among all offers, the best included.",
            found,
        )
        check.that(
            np.abs(shares - wanted).max() < 0.04,
            "The offers are not chosen as often as they should be. Decide afresh in each round, and give every offer the same chance when you explore.",
            found,
        )


@case("the best offer is unlucky at its first try", step="exploring")
def play_bandit(play_bandit, rng):
    chosen = play_bandit(Rewards([1], [0] + [3] * 400), 2, 400, 0.3, rng)
    check.that(
        np.mean(chosen[200:]) > 0.6,
        "The agent does not move to the offer that proves better. Compare mean rewards, and update them after exploring too.",
    )


def played(reward, offers, rounds, value, explore=lambda best: best):
    history, values, chosen = [[] for _ in range(offers)], [0] * offers, []
    for turn in range(rounds):
        offer = turn if turn < offers else explore(values.index(max(values)))
        history[offer].append(reward(offer))
        values[offer] = value(history[offer])
        chosen.append(offer)
    return chosen


def mean(numbers):
    return sum(numbers) / len(numbers)


@right
def play_bandit(reward, offers, rounds, epsilon, rng):
    def explore(best):
        return best if rng.random() >= epsilon else int(rng.random() * offers)

    return np.array(played(reward, offers, rounds, mean, explore))


@right
def play_bandit(reward, offers, rounds, epsilon, rng):
    chosen, tries = list(range(offers)), [1] * offers
    means = [reward(offer) for offer in chosen]
    for exploring in rng.random(rounds - offers) < epsilon:
        offer = rng.integers(offers) if exploring else means.index(max(means))
        tries[offer] += 1
        means[offer] += (reward(offer) - means[offer]) / tries[offer]
        chosen.append(offer)
    return chosen


@wrong("The offers are compared by their total rewards, which depend on how often each was tried.")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return played(reward, offers, rounds, sum)


@wrong("The offers are compared by their latest rewards. Use the mean of all their rewards.")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return played(reward, offers, rounds, lambda own: own[-1])


@wrong("The agent stays with the early leader when its rewards fall. Update its mean every round.")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return played(reward, offers, rounds, lambda own: own[0])


@wrong("Recent rewards count for more than early ones. In a mean, all of them count equally.")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return played(reward, offers, rounds, lambda own: reduce(lambda a, b: (a + b) / 2, own[-20:]))


@wrong("Offer 0 is chosen whenever no mean is above 0. The best mean may be 0, or negative.")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return played(reward, offers, rounds, lambda own: max(mean(own), 0))


@wrong("There are too many rounds. The first tries count towards `rounds`.")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return played(reward, offers, rounds + offers, mean)


@wrong("The first tries are missing from the list. They are rounds too.")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return played(reward, offers, rounds, mean)[offers:]


@wrong("The rewards lose their decimals. An array made of whole numbers cannot hold fractions.")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return played(lambda offer: int(reward(offer)), offers, rounds, mean)


@wrong("An offer is never explored")
def play_bandit(reward, offers, rounds, epsilon, rng):
    def explore(best):
        return rng.integers(offers - 1) if rng.random() < epsilon else best

    return played(reward, offers, rounds, mean, explore)


@wrong("never explores")
def play_bandit(reward, offers, rounds, epsilon, rng):
    return played(reward, offers, rounds, mean)


@wrong("the best included")
def play_bandit(reward, offers, rounds, epsilon, rng):
    def explore(best):
        return (best + rng.integers(1, offers)) % offers if rng.random() < epsilon else best

    return played(reward, offers, rounds, mean, explore)


@wrong(
    "The opening rounds are missing, so an offer that was never tried counts as paying 0. Begin by trying each offer once, in order."
)
def play_bandit(reward, offers, rounds, epsilon, rng):
    paid, chosen = [[] for _ in range(offers)], []
    for _ in range(rounds):
        best = np.argmax([np.mean(own or [0]) for own in paid])
        chosen.append(rng.integers(offers) if rng.random() < epsilon else best)
        paid[chosen[-1]].append(reward(chosen[-1]))
    return chosen


# Exercise 5


def planted_limits(rng):
    """Known and new clients, whose limit is a slope on the bill plus a level for each code.

    Every code has the same bills. The known limits have noise, which cancels out in a regression.
    The new clients lack two codes, and come in another order.
    """
    codes = rng.choice(np.arange(1, 40), 6, replace=False)
    levels = dict(zip(np.sort(codes), rng.permuted([[1, 2, 3], [5, 6, 8]], axis=1).T.ravel()))
    slope, step = rng.uniform(0.5, 1.5), rng.integers(2000, 4000)

    def clients(education, bills, noise=0):
        table = pd.DataFrame({"BILL_AMT1": bills, "EDUCATION": education})
        table["LIMIT_BAL"] = slope * bills + step * table["EDUCATION"].map(levels) + noise
        return table.sample(frac=1, random_state=rng)

    # With larger bills, an unscaled LinearRegression may take the codes' columns for rounding error.
    bills = 100 * rng.choice(np.arange(1, 200), 7, replace=False)
    # These three patterns have a mean of 0, and no correlation with the bills.
    patterns = null_space([np.ones(5), bills[:5] / 100])
    noise = rng.normal(0, 1500, (6, 3)) @ patterns.T
    known = clients(np.repeat(codes, 5), np.tile(bills[:5], 6), noise.ravel())
    new = clients(np.repeat(np.sort(codes)[[1, 2, 4, 5]], 2), np.tile(bills[5:], 4))
    return known, new


@case("the limits follow the bill and the education, with some noise")
def predict_limits(predict_limits, rng):
    known, new = planted_limits(rng)
    truth = new.pop("LIMIT_BAL").to_numpy()
    found = np.ravel(predict_limits(known, new)).astype(float)
    check.that(
        len(found) == len(new),
        "There is not one prediction for each client. Predict for the rows of `new`.",
        f"It gave {len(found)} predictions for {len(new)} clients.",
    )
    if np.allclose(found, truth, rtol=0.005):
        return
    detail = f"It gave {found[:4].round().tolist()}, and the best predictions are {truth[:4].round().tolist()}."
    check.that(
        not np.allclose(np.sort(found), np.sort(truth), rtol=0.005),
        "The predictions are right, but in the wrong order. Keep the order of the rows of `new`.",
        detail,
    )
    predictions = pd.Series(found, new.index).round(3)
    check.that(
        predictions.groupby(new["BILL_AMT1"]).nunique().max() > 1,
        "Clients with different education codes get the same prediction. Is education left out, or are codes merged? This bank has other codes than ours, so take them from `known`, and keep each one apart.",
        detail,
    )
    check.that(
        predictions.groupby(new["EDUCATION"]).nunique().max() > 1,
        "The bill no longer affects the predictions. It is an amount, and needs its slope.",
        detail,
    )
    among_others = np.ravel(predict_limits(known, pd.concat([known[new.columns], new])))
    check.that(
        np.allclose(among_others[-len(new) :], found),
        "A client's prediction depends on who else is in `new`, so that table is encoded or scaled by itself. Fit every step on `known`, and use it on both tables.",
        detail,
    )
    codes = np.unique(known["EDUCATION"])
    swaps = {"EDUCATION": dict(zip(codes, np.roll(codes, 1)))}
    after_swap = np.ravel(predict_limits(known.replace(swaps), new.replace(swaps)))
    check.that(
        np.allclose(after_swap, found),
        "The predictions change when the same groups of clients are given each other's codes. So some step still reads a code as an amount, or treats certain codes specially.",
        detail,
    )
    check.that(
        False,
        "The predictions are not those of a linear regression of the limit, in TWD, on the bill and the education.",
        detail,
    )


def regression_on(design, known, new):
    return LinearRegression().fit(design(known), known["LIMIT_BAL"]).predict(design(new))


def dummies(table, column, known):
    return 1.0 * (table[[column]].to_numpy() == np.unique(known[column]))


def with_bill(encode):
    return lambda table: np.c_[table["BILL_AMT1"] / 1000, encode(table)]


@right
def predict_limits(known, new):
    known = known.sort_values("LIMIT_BAL")
    encoder = OneHotEncoder(sparse_output=False).fit(known[["EDUCATION"]])

    def features(table):
        bill = (table["BILL_AMT1"] - known["BILL_AMT1"].max()) / 1000
        return np.column_stack([bill, encoder.transform(table[["EDUCATION"]])])

    model = make_pipeline(StandardScaler(), LinearRegression())
    return model.fit(features(known), known["LIMIT_BAL"]).predict(features(new))


@right
def predict_limits(known, new):
    both = pd.concat([known, new])[["BILL_AMT1", "EDUCATION"]]
    design = pd.get_dummies(both, columns=["EDUCATION"], drop_first=True)
    model = LinearRegression().fit(design.iloc[: len(known)], known["LIMIT_BAL"])
    return model.predict(design.iloc[len(known) :])


@right
def predict_limits(known, new):
    columns = make_column_transformer(
        (OneHotEncoder(), ["EDUCATION"]), (StandardScaler(), ["BILL_AMT1"])
    )
    return make_pipeline(columns, LinearRegression()).fit(known, known["LIMIT_BAL"]).predict(new)


@right
def predict_limits(known, new):
    def slope_for_each_code(table):
        groups = dummies(table, "EDUCATION", known)
        return np.c_[groups, groups * table[["BILL_AMT1"]].to_numpy()]

    return regression_on(slope_for_each_code, known, new).tolist()


@right
def predict_limits(known, new):
    means = known.groupby("EDUCATION")["LIMIT_BAL"].mean()
    return regression_on(with_bill(lambda table: table["EDUCATION"].map(means)), known, new)


@wrong("still reads a code as an amount")
def predict_limits(known, new):
    return regression_on(with_bill(lambda table: table["EDUCATION"]), known, new)


@wrong("still reads a code as an amount")
def predict_limits(known, new):
    return regression_on(with_bill(lambda table: np.vander(table["EDUCATION"], 3)), known, new)


@wrong("are codes merged")
def predict_limits(known, new):
    return regression_on(with_bill(lambda table: table["EDUCATION"].clip(upper=4)), known, new)


@wrong("Is education left out")
def predict_limits(known, new):
    return regression_on(lambda table: table[["BILL_AMT1"]], known, new)


@wrong("The bill no longer affects")
def predict_limits(known, new):
    return regression_on(lambda table: dummies(table, "EDUCATION", known), known, new)


@wrong("encoded or scaled by itself")
def predict_limits(known, new):
    def in_order_of_appearance(table):
        numbers, _ = pd.factorize(table["EDUCATION"])
        return np.eye(known["EDUCATION"].nunique())[numbers]

    return regression_on(with_bill(in_order_of_appearance), known, new)


@wrong("encoded or scaled by itself")
def predict_limits(known, new):
    def design(table):
        return np.c_[stats.zscore(table["BILL_AMT1"]), dummies(table, "EDUCATION", known)]

    return regression_on(design, known, new)


@wrong("not those of a linear regression")
def predict_limits(known, new):
    ends = known.sort_values("BILL_AMT1").groupby("EDUCATION")[["BILL_AMT1", "LIMIT_BAL"]]
    rises = (ends.last() - ends.first()).mean()
    slope = rises["LIMIT_BAL"] / rises["BILL_AMT1"]
    levels = ends.first()["LIMIT_BAL"] - slope * ends.first()["BILL_AMT1"]
    return slope * new["BILL_AMT1"] + new["EDUCATION"].map(levels)


@wrong("Predict for the rows of `new`")
def predict_limits(known, new):
    return regression_on(with_bill(lambda table: dummies(table, "EDUCATION", known)), known, known)


# Exercise 6

FIRST_NUMBER = 1000


class Planted(ClassifierMixin, BaseEstimator):
    """Looks up its guess by a client's number, and reports how it is used.

    It is perfect on the clients that it was fitted on.
    """

    def __init__(self, guesses):
        self.guesses = guesses

    def numbers(self, X):
        values = np.asarray(X, float)
        # The number is a client's largest value, so the order of the columns does not matter.
        numbers = values.max(axis=1) - FIRST_NUMBER
        if values.shape[1] != 2:
            check.note({"event": "other columns"})
        if numbers.min() < 0 or numbers.max() >= len(self.guesses):
            check.note({"event": "features changed"})
            return np.zeros(len(numbers), int)
        return numbers.astype(int)

    def fit(self, X, y):
        numbers = self.numbers(X)
        self.classes_ = np.array([0, 1])
        self.answers_ = self.guesses.copy()
        self.answers_[numbers] = np.ravel(y)
        check.note({"event": "fitted", "clients": numbers})
        return self

    def predict(self, X):
        check.note({"event": "predicted"})
        return self.answers_[self.numbers(X)]

    def predict_proba(self, X):
        return np.eye(2)[self.predict(X)]


class Clients:
    """A planted table, and a model's guesses for it.

    On both sides of the cut-off `best`, values with only payers are followed by values with only
    defaulters. So no two neighbouring values show where it is: the mistakes must be counted.
    """

    def __init__(self, rng):
        # Each pair gives the payers and the defaulters at one value.
        false_starts, safest, riskiest = rng.integers([0, 50, 36], [4, 130, 80])
        below = [(6, 0), (0, 2)] * false_starts + [(safest, 14), (60, 0), (0, 22), (55, 5), (22, 0)]
        above = [(0, 28), (2, 0), (0, riskiest), (8, 0)] + [(0, 3), (1, 0)] * (3 - false_starts)
        counts = np.array(below + above)
        payers, defaulters = np.transpose(counts + (counts > 0) * rng.integers(0, 3, counts.shape))
        # Even levels leave room for one more between any two.
        levels = 2 * np.sort(rng.choice(np.arange(-20, 90), len(counts), replace=False))
        self.next_below, self.best = levels[len(below) - 1], levels[len(below)]

        size = payers.sum() + defaulters.sum()
        order = rng.permutation(size)
        self.values = np.r_[np.repeat(levels, payers), np.repeat(levels, defaulters)][order]
        self.defaulted = np.repeat([0, 1], [payers.sum(), defaulters.sum()])[order]
        self.guesses = np.where(rng.random(size) < 0.4, 1 - self.defaulted, self.defaulted)
        self.column = str(rng.choice(["PAY_2", "PAY_3", "PAY_4"]))
        self.noise = rng.normal(size=size)
        self.index = rng.permutation(size)
        # The notebook's own tables have these columns too, so an answer that uses them can be told so.
        self.noise_column = f"PAY_AMT{rng.integers(1, 7)}"
        self.number_column = f"BILL_AMT{rng.integers(1, 7)}"

    def table(self):
        columns = {
            self.noise_column: self.noise,
            "default": self.defaulted,
            self.column: self.values,
            self.number_column: FIRST_NUMBER + np.arange(len(self.values)),
        }
        return pd.DataFrame(columns, self.index)


def run_contest(hold_contest, clients):
    """The answer's dictionary, and a mask of the clients that it held out from the model."""
    features = [clients.number_column, clients.noise_column]
    result = hold_contest(clients.table(), Planted(clients.guesses), features, clients.column)
    events = {note["event"] for note in hold_contest.notes}
    check.that(hasattr(result, "keys"), "Return a dictionary, with the keys that the task names.")
    check.that(
        "other columns" not in events,
        "The model is not given exactly the columns in `features`. If `default` is among its columns, it can read the answer.",
    )
    check.that(
        "features changed" not in events,
        "The model is given values that are not in `table`. Split the argument `table`, and do not use the notebook's `train` or `test`. Pass the features just as they are, with no scaling.",
    )
    check.that(
        {"fitted", "predicted"} <= events,
        "The model that was passed in is not both fitted and asked for predictions. Use the argument `model`.",
    )
    everyone = np.arange(len(clients.values))
    fits = [note["clients"] for note in hold_contest.notes if note["event"] == "fitted"]
    splits = {tuple(~np.isin(everyone, fitted)) for fitted in fits}
    splits = [np.array(split) for split in splits if any(split)]
    check.that(
        splits,
        "The model is fitted on the whole table, so it is scored on clients whom it has seen. Hold some out first.",
    )
    check.that(
        len(splits) == 1,
        "The model is fitted on several different splits. Split once, so that no split can be chosen for its result.",
    )
    [held_out] = splits
    check.that(
        0.19 < held_out.mean() < 0.51,
        "Hold out between a fifth and a half of the clients, and fit on the rest.",
        f"It held out {held_out.mean():.0%}.",
    )
    return result, held_out


def first_contest(hold_contest, rng):
    clients = Clients(rng)
    return clients, *run_contest(hold_contest, clients)


def number_under(key, result):
    check.that(
        key in result and np.size(result[key]) == 1 and np.ravel(result[key])[0] is not None,
        "A key of the dictionary is missing, or does not hold one number.",
        f'Look at "{key}".',
    )
    return float(np.ravel(result[key])[0])


def agree(first, second):
    """Equal, but for rounding to three decimals."""
    return abs(first - second) < 0.00051


def require_accuracy(key, result, is_right, held_out, sentence):
    """`is_right` says for every client whether this rival predicts the outcome."""
    found, truth = number_under(key, result), is_right[held_out].mean()
    if agree(found, truth):
        return
    detail = (
        f'It gave {found:.3f} for "{key}", and the accuracy on its held-out clients is {truth:.3f}.'
    )
    check.that(
        found <= 1, "Give each accuracy as a fraction, not in per cent or as a count.", detail
    )
    check.that(
        not agree(found, 1 - truth),
        "An accuracy is one minus what it should be. It counts the mistakes, or its rival predicts the opposite outcome. The commoner outcome may be either 0 or 1, and is found among the training clients.",
        detail,
    )
    check.that(
        not agree(found, is_right[~held_out].mean()),
        "A rival is scored on the clients that it learned from. Score it on the held-out clients.",
        detail,
    )
    check.that(
        not agree(found, is_right.mean()),
        "A rival is scored on the whole table. Score all the rivals on the same held-out clients.",
        detail,
    )
    check.that(False, sentence, detail)


def require_model_and_baseline(clients, result, held_out):
    model_is_right = (clients.guesses == clients.defaulted) | ~held_out
    require_accuracy(
        "model",
        result,
        model_is_right,
        held_out,
        "The model's accuracy is not its share of right predictions for the held-out clients. Compare each prediction with the same client's outcome.",
    )
    require_accuracy(
        "baseline",
        result,
        clients.defaulted == round(clients.defaulted[~held_out].mean()),
        held_out,
        "The baseline is not the share of the held-out clients who have the training clients' commoner outcome.",
    )


@case("most of the clients pay", step="the model and the baseline")
def hold_contest(hold_contest, rng):
    require_model_and_baseline(*first_contest(hold_contest, rng))


@case("most of the training clients default", step="the model and the baseline")
def hold_contest(hold_contest, rng):
    clients, _, held_out = first_contest(hold_contest, rng)
    # An answer with a fixed seed splits as it did before, and most of its held-out clients pay.
    default_rates = np.where(held_out, 0.3, 0.95)
    clients.defaulted = (rng.random(len(held_out)) < default_rates).astype(int)
    require_model_and_baseline(clients, *run_contest(hold_contest, clients))

    # Now the defaulters are a narrow majority in training, and a minority in the whole table.
    training = np.flatnonzero(~held_out)
    clients.defaulted = np.zeros(len(held_out), int)
    clients.defaulted[rng.choice(training, int(0.55 * len(training)), replace=False)] = 1
    require_model_and_baseline(clients, *run_contest(hold_contest, clients))


def require_rule_accuracy(clients, result, held_out):
    cutoff, found = number_under("cutoff", result), number_under("rule", result)
    is_right = (clients.values >= cutoff) == clients.defaulted
    is_right_if_strict = (clients.values > cutoff) == clients.defaulted
    check.that(
        agree(found, is_right[held_out].mean())
        or not agree(found, is_right_if_strict[held_out].mean()),
        "The rule is scored without flagging the clients whose value equals the cut-off. Compare with `>=`.",
    )
    require_accuracy(
        "rule",
        result,
        is_right,
        held_out,
        "The rule's accuracy is not that of your own cut-off on the clients who were held out from the model. Use one split for all the rivals.",
    )


@case("one cut-off is clearly the best", step="the rule")
def hold_contest(hold_contest, rng):
    clients, result, held_out = first_contest(hold_contest, rng)
    cutoff, next_below = number_under("cutoff", result), clients.next_below
    detail = f"It gave a cut-off of {cutoff:g}, and the best is {clients.best}."
    check.that(
        cutoff != next_below,
        "The cut-off is one value too low. The rule also flags a client whose value equals the cut-off, so compare with `>=`.",
        detail,
    )
    check.that(
        next_below < cutoff <= clients.best or cutoff in clients.values,
        "The cut-off is not the one with the fewest mistakes, nor any client's value. Try every value of `column` that the training clients have, and return the best value itself, not its position.",
        detail,
    )
    check.that(
        next_below < cutoff <= clients.best,
        "The cut-off is not the one with the fewest mistakes. Try every value of `column` that the training clients have, and keep the one with the highest accuracy.",
        detail,
    )
    require_rule_accuracy(clients, result, held_out)


@case("the held-out clients would prefer another cut-off", step="the rule")
def hold_contest(hold_contest, rng):
    clients, _, held_out = first_contest(hold_contest, rng)
    usual_values, disputed = clients.values, clients.best - 1
    clients.column = "PAY_5"  # No first table has this one, so a fixed name cannot suit both.
    # The new value belongs below the cut-off in one table, and above it in the next. An answer with
    # a fixed seed splits as it did before, so these two are enough for it.
    for table in range(8):
        # The value goes to a few training clients, and to more held-out clients who differ.
        outcome = table % 2
        is_alike = clients.defaulted == outcome
        clients.values = usual_values.copy()
        clients.values[np.flatnonzero(is_alike & ~held_out)[:3]] = disputed
        clients.values[np.flatnonzero(~is_alike & held_out)[:5]] = disputed
        earlier_split = held_out
        result, held_out = run_contest(hold_contest, clients)

        cutoff = number_under("cutoff", result)
        lessons = clients.defaulted[(clients.values == disputed) & ~held_out]
        mistakes = np.sum(lessons != (disputed >= cutoff))
        check.that(
            mistakes <= len(lessons) / 2 and clients.next_below < cutoff <= clients.best,
            "The cut-off is not the best one for the training clients. Count the mistakes at each of their values. If the held-out clients help to choose it, they flatter the rule, so choose it without them.",
            f"It gave a cut-off of {cutoff:g}.",
        )
        require_rule_accuracy(clients, result, held_out)
        if table > 0 and np.array_equal(held_out, earlier_split):
            return


def accuracy_of(cutoff, rows, column):
    return np.mean((rows[column] >= cutoff) == rows["default"])


def best_cutoff(rows, column):
    return max(set(rows[column]), key=lambda cutoff: accuracy_of(cutoff, rows, column))


def contest_on(known, held_out, model, features, column, cutoff=None):
    if cutoff is None:
        cutoff = best_cutoff(known, column)
    model.fit(known[features], known["default"])
    return {
        "baseline": np.mean(held_out["default"] == known["default"].mode()[0]),
        "model": model.score(held_out[features], held_out["default"]),
        "cutoff": cutoff,
        "rule": accuracy_of(cutoff, held_out, column),
    }


def usual_split(table):
    return train_test_split(table, random_state=1)


@right
def hold_contest(table, model, features, column):
    known, held_out = train_test_split(
        table, test_size=0.2, stratify=table["default"], random_state=3
    )
    result = contest_on(known, held_out, clone(model), features, column)
    model.fit(table[features], table["default"])
    return pd.Series(result).round(3)


@right
def hold_contest(table, model, features, column):
    half = len(table) // 2
    return contest_on(table[:half], table[half:], model, sorted(features), column)


@right
def hold_contest(table, model, features, column):
    return contest_on(*train_test_split(table, test_size=0.4), model, features, column)


@right
def hold_contest(table, model, features, column):
    known, held_out = usual_split(table)
    stump = DecisionTreeClassifier(max_depth=1).fit(known[[column]], known["default"])
    return contest_on(known, held_out, model, features, column, stump.tree_.threshold[0])


@right
def hold_contest(table, model, features, column):
    X, y, values = table[features].to_numpy(), table["default"].to_numpy(), table[column].to_numpy()
    known = np.random.default_rng(5).random(len(y)) < 0.65
    predicted = model.fit(X[known], y[known]).predict_proba(X)[:, 1] > 0.5
    gains = pd.Series(2 * y[known] - 1).groupby(values[known]).sum()
    cutoff = gains.iloc[::-1].cumsum().idxmax()
    rivals = {"baseline": y[known].mean() > 0.5, "model": predicted, "rule": values >= cutoff}
    return {name: (guess == y)[~known].mean() for name, guess in rivals.items()} | {
        "cutoff": cutoff
    }


@wrong("fitted on the whole table")
def hold_contest(table, model, features, column):
    return contest_on(table, usual_split(table)[1], model, features, column)


@wrong("not given exactly the columns")
def hold_contest(table, model, features, column):
    return contest_on(*usual_split(table), model, list(table), column)


@wrong("scored on the clients that it learned from")
def hold_contest(table, model, features, column):
    known, _ = usual_split(table)
    return contest_on(known, known, model, features, column)


@wrong("scored on the whole table")
def hold_contest(table, model, features, column):
    known, _ = usual_split(table)
    return contest_on(known, table, model, features, column)


@wrong("The commoner outcome may be either")
def hold_contest(table, model, features, column):
    known, held_out = usual_split(table)
    result = contest_on(known, held_out, model, features, column)
    return result | {"baseline": 1 - held_out["default"].mean()}


@wrong("found among the training clients")
def hold_contest(table, model, features, column):
    known, held_out = usual_split(table)
    result = contest_on(known, held_out, model, features, column)
    return result | {"baseline": held_out["default"].value_counts(normalize=True).max()}


@wrong("found among the training clients")
def hold_contest(table, model, features, column):
    known, held_out = usual_split(table)
    result = contest_on(known, held_out, model, features, column)
    return result | {"baseline": np.mean(held_out["default"] == table["default"].mode()[0])}


@wrong("values that are not in `table`")
def hold_contest(table, model, features, column):
    other_clients = table.assign(**dict.fromkeys(features, 50_000))
    return contest_on(*usual_split(other_clients), model, features, column)


@wrong("several different splits")
def hold_contest(table, model, features, column):
    splits = [train_test_split(table, random_state=seed) for seed in range(3)]
    results = [contest_on(*split, model, features, column) for split in splits]
    return max(results, key=lambda result: result["model"])


@wrong("between a fifth and a half")
def hold_contest(table, model, features, column):
    held_out, known = usual_split(table)
    return contest_on(known, held_out, model, features, column)


@wrong("choose it without them")
def hold_contest(table, model, features, column):
    return contest_on(*usual_split(table), model, features, column, best_cutoff(table, column))


@wrong("choose it without them")
def hold_contest(table, model, features, column):
    known, held_out = usual_split(table)
    return contest_on(known, held_out, model, features, column, best_cutoff(held_out, column))


@wrong("not the one with the fewest mistakes")
def hold_contest(table, model, features, column):
    return contest_on(*usual_split(table), model, features, column, cutoff=2)


@wrong("not the one with the fewest mistakes")
def hold_contest(table, model, features, column):
    known, held_out = usual_split(table)
    values = known.loc[known["default"] == 1, column]
    cutoff = values[values > known[column].min()].min()
    return contest_on(known, held_out, model, features, column, cutoff)


@wrong("not the one with the fewest mistakes")
def hold_contest(table, model, features, column):
    known, held_out = usual_split(table)
    cutoff = known.loc[known["default"] == 1, column].mode()[0]
    return contest_on(known, held_out, model, features, column, cutoff)


@wrong("not the one with the fewest mistakes")
def hold_contest(table, model, features, column):
    known, held_out = usual_split(table)
    is_risky = known.groupby(column)["default"].mean() > 0.5
    return contest_on(known, held_out, model, features, column, is_risky.idxmax())


@wrong("not the one with the fewest mistakes")
def hold_contest(table, model, features, column):
    known, held_out = usual_split(table)
    rise_in_risk = known.groupby(column)["default"].mean().diff()
    return contest_on(known, held_out, model, features, column, rise_in_risk.idxmax())


@wrong("The cut-off is not the")
def hold_contest(table, model, features, column):
    known, held_out = usual_split(table)
    cutoff = known[column].quantile(0.78, interpolation="higher")
    return contest_on(known, held_out, model, features, column, cutoff)


@wrong("one value too low")
def hold_contest(table, model, features, column):
    known, held_out = usual_split(table)
    cutoff = max(set(known[column]), key=lambda value: accuracy_of(value + 0.5, known, column))
    return contest_on(known, held_out, model, features, column, cutoff)


@wrong("without flagging the clients whose value equals")
def hold_contest(table, model, features, column):
    known, held_out = usual_split(table)
    result = contest_on(known, held_out, model, features, column)
    return result | {"rule": accuracy_of(result["cutoff"] + 0.5, held_out, column)}


@wrong("Use the argument `model`")
def hold_contest(table, model, features, column):
    return {"baseline": 0.78, "model": 0.82, "cutoff": 2, "rule": 0.82}


# Exercise 7


@examples(without=("KMeans", "pairwise_distances_argmin", "vq"))
def assign_clusters(rng):
    points, centres = rng.normal(size=(9, 2)).round(2), rng.normal(size=(3, 2)).round(2)
    yield "every scale is 1", points, centres, np.ones(2)
    scales = np.array([50, 0.5, 4])
    points, centres = (rng.normal(size=(n, 3)).round(2) * scales for n in (12, 4))
    yield "the features have different scales", points, centres, scales


@right
def assign_clusters(points, centres, scales):
    return cdist(points / scales, centres / scales).argmin(axis=1)


@right
def assign_clusters(points, centres, scales):
    return np.linalg.norm((points[:, None] - centres) / scales, axis=2).argmin(axis=1)


@wrong("The gaps are not scaled, so the feature with the largest numbers decides alone.")
def assign_clusters(points, centres, scales):
    return cdist(points, centres).argmin(axis=1)


@wrong("The absolute gaps are added up. Straight-line distance adds up their squares.")
def assign_clusters(points, centres, scales):
    return cdist(points / scales, centres / scales, "cityblock").argmin(axis=1)


@wrong("The squared gap is divided by the scale. Divide the gap first, and then square it.")
def assign_clusters(points, centres, scales):
    return ((points[:, None] - centres) ** 2 / scales).sum(axis=2).argmin(axis=1)


# Exercise 8


@examples(without=("KernelDensity", "gaussian_kde"))
def bump_density(rng):
    grid = np.sort(rng.uniform(-2, 2, 3)).round(1)
    yield "there is one observation", rng.normal(size=1).round(1), grid, 0.7
    yield "there are several observations", rng.normal(size=4).round(1), grid, 0.4


@right
def bump_density(sample, grid, h):
    return [np.exp(-(((x - sample) / h) ** 2) / 2).mean() / h / np.sqrt(2 * np.pi) for x in grid]


@right
def bump_density(sample, grid, h):
    return stats.norm.pdf(grid[:, None], sample, h).mean(axis=1)


@wrong("The area under the curve is the number of observations. It must be 1.")
def bump_density(sample, grid, h):
    return stats.norm.pdf(grid[:, None], sample, h).sum(axis=1)


@wrong("The area under the curve is `h`. A wider bump must also be lower.")
def bump_density(sample, grid, h):
    return stats.norm.pdf((grid[:, None] - sample) / h).mean(axis=1)


@wrong("That is one bump on the sample's mean. Every observation gets its own.")
def bump_density(sample, grid, h):
    return stats.norm.pdf(grid, sample.mean(), h)


# Exercise 9


@examples
def variance_kept(rng):
    points = rng.normal([0, 5], [1, 3], (4, 2)).round(1)
    yield "the direction has length 1", points, np.array([0.6, -0.8])
    yield "the direction is longer", rng.normal(size=(3, 3)).round(1), rng.integers(1, 5, 3)


@right
def variance_kept(points, direction):
    covariance = np.cov(points.T)
    return direction @ covariance @ direction / (direction @ direction) / np.trace(covariance)


@right
def variance_kept(points, direction):
    table = pd.DataFrame(points)
    return table.dot(direction / np.sqrt(sum(direction**2))).var() / table.var().sum()


@wrong("The direction's length changes the result. Bring it to length 1 first.")
def variance_kept(points, direction):
    return np.var(points @ direction) / points.var(axis=0).sum()


@wrong("That is the projection's variance. Give it as a share of the total.")
def variance_kept(points, direction):
    return np.var(points @ direction) / (direction @ direction)


@wrong("The total is the variance of the whole table. Add up the columns' own variances.")
def variance_kept(points, direction):
    return np.var(points @ direction) / (direction @ direction) / points.var()


@wrong(
    "The projection's variance divides by n, and the total by n − 1. Either will do, but use the same for both."
)
def variance_kept(points, direction):
    unit = direction / np.linalg.norm(direction)
    return np.var(points @ unit) / np.var(points, axis=0, ddof=1).sum()
