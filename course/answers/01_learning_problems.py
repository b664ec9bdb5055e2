"""Lesson 1: examples, planted cases and model-written answers."""

from functools import reduce

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial.distance import cdist
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import cross_val_score, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "neighbour_average: x - x_new → x_new - x": "A distance has no sign.",
    "play_bandit: rng.random() < epsilon → rng.random() <= epsilon": "Equality has no probability.",
    "play_bandit: tries[offer] += 1 → tries[offer] += 2": "Every mean is halved, and their order stays.",
    "predict_limits: make_column_transformer((OneHotEncoder(sparse_output=False), ['EDUCATION']), (StandardScaler(), ['BILL_AMT1'])) → make_column_transformer((StandardScaler(), ['BILL_AMT1']), (OneHotEncoder(sparse_output=False), ['EDUCATION']))": "The order of the features does not matter.",
    "predict_limits: sparse_output=False → sparse_output=True": "The same numbers, stored differently.",
    "first_model: make_column_transformer((OneHotEncoder(handle_unknown='ignore', sparse_output=False), ['EDUCATION']), (StandardScaler(), ['PAY_0', 'PAY_2', 'PAY_3', 'LIMIT_BAL', 'BILL_AMT1', 'PAY_AMT1'])) → make_column_transformer((StandardScaler(), ['PAY_0', 'PAY_2', 'PAY_3', 'LIMIT_BAL', 'BILL_AMT1', 'PAY_AMT1']), (OneHotEncoder(handle_unknown='ignore', sparse_output=False), ['EDUCATION']))": "The order of the features does not matter.",
    "first_model: sparse_output=False → sparse_output=True": "The same numbers, stored differently.",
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
        chosen = np.asarray(play_bandit(Rewards(*np.eye(4)[best][:, None]), 4, 4000, epsilon, rng))
        check.that(chosen.shape == (4000,), "Return a list with one offer for each round.")
        check.that(
            list(chosen[:4]) == [0, 1, 2, 3], "Try each offer once, in order, before you explore."
        )
        shares = np.bincount(chosen[4:].astype(int), minlength=4) / 3996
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


def some_clients(rng, codes):
    """Limits rise with the bill, and are high for education codes 1, 4 and 20."""
    table = pd.DataFrame({"BILL_AMT1": rng.choice(90, len(codes), False), "EDUCATION": codes})
    limit = (
        60
        + table["BILL_AMT1"]
        + 90 * np.isin(codes, [1, 4, 20])
        + rng.integers(30, size=len(codes))
    )
    return table.assign(LIMIT_BAL=limit).set_axis(rng.permutation(50)[: len(codes)])


@examples(tol=1e-3)
def predict_limits(rng):
    two = some_clients(rng, [1, 2, 2, 1, 2])
    yield "there are only two education codes", two, some_clients(rng, [2, 1])
    known = some_clients(rng, [3, 1, 4, 2, 2, 1, 3, 4, 2])
    yield "there are four education codes", known, some_clients(rng, [4, 2, 1, 3])
    yield "`new` lacks some of the codes in `known`", known, some_clients(rng, [4, 2])
    other_bank = some_clients(rng, [30, 10, 20, 20, 30, 10])
    yield "the table has other codes", other_bank, some_clients(rng, [20, 30, 10])


def regression_on(design, known, new):
    return LinearRegression().fit(design(known), known["LIMIT_BAL"]).predict(design(new))


def dummies(table, column, known):
    return 1.0 * (table[[column]].to_numpy() == np.unique(known[column]))


@right
def predict_limits(known, new):
    both = pd.concat([known, new])[["BILL_AMT1", "EDUCATION"]]
    design = pd.get_dummies(both, columns=["EDUCATION"], drop_first=True)
    model = LinearRegression().fit(design.iloc[: len(known)], known["LIMIT_BAL"])
    return model.predict(design.iloc[len(known) :])


@right
def predict_limits(known, new):
    return regression_on(
        lambda t: np.c_[t["BILL_AMT1"], dummies(t, "EDUCATION", known)], known, new
    )


@wrong("The education code is still used as an amount, with one slope. The fault remains.")
def predict_limits(known, new):
    return regression_on(lambda t: t[["BILL_AMT1", "EDUCATION"]], known, new)


@wrong("Education no longer affects the predictions. Keep it, in a form that suits a category.")
def predict_limits(known, new):
    return regression_on(lambda t: t[["BILL_AMT1"]], known, new)


@wrong("The bill no longer affects the predictions. A column transformer drops unnamed columns.")
def predict_limits(known, new):
    return regression_on(lambda t: dummies(t, "EDUCATION", known), known, new)


@wrong("The bill is treated as a category too. It is an amount, and needs one slope.")
def predict_limits(known, new):
    def design(table):
        return np.c_[dummies(table, "BILL_AMT1", known), dummies(table, "EDUCATION", known)]

    return regression_on(design, known, new)


@wrong("Only a fixed list of codes is told apart. Take the codes from `known`, whatever they are.")
def predict_limits(known, new):
    return regression_on(
        lambda t: np.c_[t["BILL_AMT1"], t[["EDUCATION"]].to_numpy() == [2, 3, 4]], known, new
    )


@wrong("Those are predictions for the `known` clients. Predict for the rows of `new`.")
def predict_limits(known, new):
    def design(table):
        return np.c_[table["BILL_AMT1"], dummies(table, "EDUCATION", known)]

    return regression_on(design, known, known)


# Exercise 6


def tried_on(first_model, known, newcomers):
    """The answer's three results, and the accuracy that its predictions really have."""
    predictions, accuracy, baseline = first_model(known, newcomers.drop(columns="default"))
    predictions = np.ravel(predictions)
    check.that(
        len(predictions) == len(newcomers),
        "Return one prediction for each row of `newcomers`, not for the rows that you held out.",
    )
    check.that(set(predictions) <= {0, 1}, "Each prediction must be 0 or 1, not a probability.")
    return predictions, accuracy, baseline, np.mean(predictions == newcomers["default"].to_numpy())


def real_tables(rng):
    """Always the same clients, so that luck cannot part the check from the grading."""
    clients = data.card_clients()
    return clients[:6000], clients[-6000:].sample(frac=1, random_state=rng)


@case("the clients are real", step="the predictions")
def first_model(first_model, rng):
    known, newcomers = real_tables(rng)
    predictions, *_, reached = tried_on(first_model, known, newcomers)
    baseline = 1 - newcomers["default"].mean()
    found = f"Their accuracy is {reached:.3f}, and the baseline's is {baseline:.3f}."
    check.that(
        predictions.mean() > 0.01,
        "The model almost never predicts a default, so it only matches the baseline. Does it have the features that matter? If it needs scaled features, are the training rows and the newcomers scaled in the same way?",
        found,
    )
    check.that(
        reached >= baseline,
        "The predictions do not reach the baseline. Look for unscaled or weak features, a model that overfits (a tree with no limit on its depth), or predictions in the wrong order.",
        found,
    )
    check.that(
        reached >= baseline + 0.02,
        "The predictions beat the baseline by less than 0.02. Try other features, another model, or other hyperparameters.",
        found,
    )


@case("every outcome is reversed", step="the predictions")
def first_model(first_model, rng):
    known, newcomers = (t.assign(default=1 - t["default"])[:2000] for t in real_tables(rng))
    *_, reached = tried_on(first_model, known, newcomers)
    check.that(
        reached > 0.6,
        "The predictions do not follow the outcomes in `known`. Fit a model on that argument, not on the notebook's tables.",
        f"Their accuracy is {reached:.2f}.",
    )


@case("most of the clients default", step="the forecast")
def first_model(first_model, rng):
    clients = data.card_clients()
    table = clients[(clients["default"] == 1) | (rng.random(len(clients)) < 0.17)]
    known, newcomers = table[:4500], table[4500:]
    _, accuracy, baseline, reached = tried_on(first_model, known, newcomers)
    rate = known["default"].mean()
    found = f"It gave an accuracy of {accuracy:.2f} and a baseline of {baseline:.2f}. Its predictions reach {reached:.2f}, and a share of {rate:.2f} default."
    check.that(max(accuracy, baseline) <= 1, "Give fractions, not percentages or counts.", found)
    check.that(
        abs(baseline - (1 - rate)) > 0.07,
        "The baseline predicts the rarer outcome. Find out from `known` which outcome is commoner.",
        found,
    )
    check.that(
        abs(baseline - rate) < 0.06,
        "The baseline is not the share of the commoner outcome in `known`.",
        found,
    )
    check.that(
        abs(accuracy - reached) < 0.07,
        "The accuracy that you expect is far from what your predictions reach. Measure it for the same kind of model, on rows of `known` that it was not fitted on. On too few rows, an accuracy is mostly luck.",
        found,
    )


@case("the outcomes are coin tosses, and the tables are small", step="the forecast")
def first_model(first_model, rng):
    clients, promised = data.card_clients(), []
    for start in range(0, 1500, 100):
        known = clients[start : start + 100].assign(default=rng.permutation(100) % 2)
        promised.append(tried_on(first_model, known, known[:20])[1])
        is_coarse = set(promised) <= {0, 0.5, 1} and set(promised) != {0.5}
        # An honest accuracy is often ½ or less. More tables are needed only while there is doubt.
        unlucky = np.sum(np.array(promised) <= 0.5)
        if len(promised) >= 6 and unlucky >= 3 and np.mean(promised) < 0.53 and not is_coarse:
            return
    check.that(
        not is_coarse,
        "On tables of 100 rows, the accuracy is always 0, ½ or 1. So it is measured on too few rows. Hold out a larger share.",
    )
    check.that(
        np.mean(promised) < 0.6 and unlucky >= 2,
        "The model seems to predict coin tosses. So its accuracy is measured on rows that helped to fit it or to choose it.",
        f"On average it expects an accuracy of {np.mean(promised):.2f}, and the truth is 0.5.",
    )


@case("the clients are real", step="the forecast")
def first_model(first_model, rng):
    _, accuracy, baseline, reached = tried_on(first_model, *real_tables(rng))
    found = f"It gave an accuracy of {accuracy:.2f} and a baseline of {baseline:.2f}. Its predictions reach {reached:.2f}."
    check.that(
        abs(baseline - 0.78) < 0.06,
        "The baseline is not the share of the commoner outcome in `known`.",
        found,
    )
    check.that(
        abs(accuracy - reached) < 0.06,
        "The accuracy that you expect is far from what your predictions reach.",
        found,
    )


def held_out_report(model, known, newcomers, share=0.2):
    fit, held = train_test_split(known, test_size=share, random_state=1)
    model.fit(fit[newcomers.columns], fit["default"])
    rate = held["default"].mean()
    accuracy = model.score(held[newcomers.columns], held["default"])
    return model.predict(newcomers), accuracy, max(rate, 1 - rate)


@right
def first_model(known, newcomers):
    X, y = known[newcomers.columns].to_numpy(), known["default"].to_numpy()
    tree = DecisionTreeClassifier(max_depth=3, random_state=1)
    accuracy = cross_val_score(tree, X, y).mean()
    return (
        list(tree.fit(X, y).predict(newcomers.to_numpy())),
        accuracy,
        max(np.bincount(y)) / len(y),
    )


@right
def first_model(known, newcomers):
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(25))
    return held_out_report(model, known, newcomers[["PAY_0", "PAY_2", "PAY_3", "LIMIT_BAL"]])


@wrong("almost never predicts a default")
def first_model(known, newcomers):
    model = make_pipeline(StandardScaler(), LogisticRegression())
    return held_out_report(model, known, newcomers[["AGE", "LIMIT_BAL"]])


@wrong("a model that overfits")
def first_model(known, newcomers):
    return held_out_report(DecisionTreeClassifier(max_features=3, random_state=0), known, newcomers)


@wrong("helped to fit it")
def first_model(known, newcomers):
    X, y = known[newcomers.columns], known["default"]
    model = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, y)
    return model.predict(newcomers), model.score(X, y), max(y.mean(), 1 - y.mean())


@wrong("helped to fit it")
def first_model(known, newcomers):
    X, y = known[["PAY_0", "PAY_2"]], known["default"]
    model = DecisionTreeClassifier(max_depth=1).fit(X, y)
    return model.predict(newcomers[X.columns]), model.score(X, y), max(y.mean(), 1 - y.mean())


@wrong("or to choose it")
def first_model(known, newcomers):
    trees = [DecisionTreeClassifier(max_depth=3, max_features=4, random_state=n) for n in range(8)]
    return max((held_out_report(t, known, newcomers) for t in trees), key=lambda result: result[1])


@wrong("too few rows")
def first_model(known, newcomers):
    return held_out_report(DecisionTreeClassifier(max_depth=2), known, newcomers, share=0.01)


@wrong("predicts the rarer outcome")
def first_model(known, newcomers):
    predictions, accuracy, _ = held_out_report(
        DecisionTreeClassifier(max_depth=2), known, newcomers
    )
    return predictions, accuracy, 1 - known["default"].mean()


@wrong("far from what your predictions reach")
def first_model(known, newcomers):
    predictions, _, baseline = held_out_report(
        DecisionTreeClassifier(max_depth=2), known, newcomers
    )
    return predictions, 0.82, baseline


@wrong("do not follow the outcomes in `known`")
def first_model(known, newcomers):
    return newcomers["PAY_0"] >= 2, 0.82, 0.78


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
