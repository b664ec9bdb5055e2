"""Lesson 10: examples, planted cases and model-written answers."""

import re
from collections import defaultdict
from numbers import Real

import numpy as np
import pandas as pd
from scipy import special, stats
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.linear_model import Lasso, Ridge
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    ParameterSampler,
    RandomizedSearchCV,
    StratifiedKFold,
    cross_val_score,
)
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import KBinsDiscretizer, StandardScaler

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "winsorise: np.clip(new, lower_limits, upper_limits) → np.clip(lower_limits, new, upper_limits)": "Clipping first takes the maximum of these two.",
    "nested_scores: cross_val_score(model, X[seen], y[seen], cv=inner).mean → cross_val_score(model, X[seen], y[seen], cv=inner).sum": "Every candidate has the same number of folds.",
}


def features(rng, rows, columns):
    """Each column has its own level and spread."""
    return (rng.normal(1, 1, (rows, columns)) * 4.0 ** np.arange(1, columns + 1)).round(1)


# Exercise 1


@examples(without=("StandardScaler", "zmap"))
def standardise(rng):
    train = features(rng, 4, 1)
    yield "there is one column, and `new` equals `train`", train, train.copy()
    yield "there is one column, and `new` holds other rows", train, features(rng, 3, 1)
    yield "there are several columns", features(rng, 4, 2), features(rng, 2, 2)
    yield "`new` has a single row", features(rng, 3, 3), features(rng, 1, 3)
    yield "the columns vary very little", features(rng, 4, 2) / 1000, features(rng, 2, 2) / 1000
    train = np.c_[features(rng, 3, 1), np.full(3, rng.integers(2, 9))]
    yield "a column is constant in `train`", train, features(rng, 2, 2)


def spreads(table, ddof=0):
    return np.where(np.ptp(table, axis=0) == 0, 1, table.std(axis=0, ddof=ddof))


@right
def standardise(train, new):
    columns = [(b - a.mean()) / (a.std() or 1) for a, b in zip(train.T, new.T)]
    return np.column_stack(columns)


@right
def standardise(train, new):
    known = pd.DataFrame(train)
    return ((pd.DataFrame(new) - known.mean()) / known.std(ddof=0).replace(0, 1)).to_numpy()


@wrong("`new` is standardised by its own means and spreads. Both must come from `train`.")
def standardise(train, new):
    return (new - new.mean(axis=0)) / spreads(new)


@wrong("The means come from `new`. They must come from `train`, as the spreads do.")
def standardise(train, new):
    return (new - new.mean(axis=0)) / spreads(train)


@wrong("One spread is used for the whole table. Each column needs its own.")
def standardise(train, new):
    return (new - train.mean(axis=0)) / train.std()


@wrong("The new rows help to set the means and spreads. Learn them from `train` alone.")
def standardise(train, new):
    both = np.r_[train, new]
    return (new - both.mean(axis=0)) / spreads(both)


@wrong("That standard deviation divides by n − 1, as pandas does. The task asks for n.")
def standardise(train, new):
    return (new - train.mean(axis=0)) / spreads(train, ddof=1)


@wrong("One mean and one spread are used for the whole table. Each column needs its own.")
def standardise(train, new):
    return (new - train.mean()) / train.std()


@wrong("A constant column is divided by its standard deviation, which is 0.")
def standardise(train, new):
    return (new - train.mean(axis=0)) / train.std(axis=0)


@wrong("A constant column is set to 0. It should keep each value's distance from the mean.")
def standardise(train, new):
    return (new - train.mean(axis=0)) / spreads(train) * (train.std(axis=0) > 0)


@wrong("The values are divided by the variance. Divide by the standard deviation.")
def standardise(train, new):
    return (new - train.mean(axis=0)) / spreads(train) ** 2


@wrong(
    "A tiny number is added to each standard deviation. That distorts columns that vary very little, and makes a constant column explode. Treat a constant column separately."
)
def standardise(train, new):
    return (new - train.mean(axis=0)) / (train.std(axis=0) + 1e-8)


@wrong("A constant column is left as it was. Its mean must still be subtracted.")
def standardise(train, new):
    return np.where(train.std(axis=0) > 0, (new - train.mean(axis=0)) / spreads(train), new)


# Exercise 2


@examples
def winsorise(rng):
    train = features(rng, 6, 1)
    yield "there is one column, and `new` equals `train`", train, train.copy(), 0.15
    train = features(rng, 7, 2)
    middle = np.median(train, axis=0)
    yield "no new value is extreme", train, middle[None], 0.1
    yield "new values are extreme on both sides", train, middle + [[500, -500], [-500, 500]], 0.2
    yield "`new` has a single row", train, middle[None] + [0, 900], 0.05


def limits(table, share, axis=0):
    return np.quantile(table, [share, 1 - share], axis=axis)


@right
def winsorise(train, new, share):
    low, high = np.percentile(train, [100 * share, 100 - 100 * share], axis=0)
    return np.where(new < low, low, np.minimum(new, high))


@right
def winsorise(train, new, share):
    known = pd.DataFrame(train)
    return pd.DataFrame(new).clip(known.quantile(share), known.quantile(1 - share), axis=1).values


@wrong("The limits are quantiles of `new`. They must be learned from `train`.")
def winsorise(train, new, share):
    return np.clip(new, *limits(new, share))


@wrong("The new rows help to set the limits. Learn them from `train` alone.")
def winsorise(train, new, share):
    return np.clip(new, *limits(np.r_[train, new], share))


@wrong("One pair of limits is used for the whole table. Each column needs its own.")
def winsorise(train, new, share):
    return np.clip(new, *limits(train, share, None))


@wrong("`share` is split between the two tails. Here each tail gets the whole of it.")
def winsorise(train, new, share):
    return np.clip(new, *limits(train, share / 2))


@wrong("Only the large values are limited. Winsorise both tails.")
def winsorise(train, new, share):
    return np.minimum(new, limits(train, share)[1])


@wrong("Both limits lie at the very bottom of the data. `np.percentile` counts from 0 to 100.")
def winsorise(train, new, share):
    return np.clip(new, *np.percentile(train, [share, 1 - share], axis=0))


@wrong("Rows with an extreme value are removed, which is trimming. Winsorising keeps every row.")
def winsorise(train, new, share):
    low, high = limits(train, share)
    return new[((new >= low) & (new <= high)).all(axis=1)]


@wrong("Every value becomes the lower limit, so the two limits are the wrong way round.")
def winsorise(train, new, share):
    return np.clip(new, *limits(train, 1 - share))


@wrong(
    "The tails are 100 times too thin. `share` is a fraction, and `np.percentile` takes percentages."
)
def winsorise(train, new, share):
    return np.clip(new, *limits(train, share / 100))


@wrong("Only the small values are limited. Winsorise both tails.")
def winsorise(train, new, share):
    return np.maximum(new, limits(train, share)[0])


# Exercise 3


def raw_ratios(rng, firms):
    return rng.normal(rng.uniform(0, 0.5, 5), rng.uniform(0.5, 2, 5), (firms, 5))


@examples
def quote_pds(rng):
    model, known = GaussianNB(var_smoothing=1), raw_ratios(rng, 14)
    known[3, 2], known[5, 1] = np.nan, 0
    middle = np.nanmedian(known, axis=0)
    alike = middle + rng.normal(0, 0.6, (4, 5))
    bankrupt = rng.permutation(14) % 2
    yield "the applicants are ordinary firms", model, known, bankrupt, alike
    bankrupt = rng.permutation(bankrupt)
    unusual = middle + [[40, 0.1, -40, np.nan, -0.3], [np.nan, -40, np.nan, 0.2, 40]]
    yield "the applicants have gaps and extreme ratios", model, known, bankrupt, unusual


def limited(known, rows):
    filled = np.where(np.isnan(rows), np.nanmedian(known, axis=0), rows)
    return np.clip(filled, *np.nanquantile(known, [0.05, 0.95], axis=0))


def quotes_with(band_of, model, known, bankrupt, applicants, limit=limited):
    """`band_of` gets the known firms' EBIT and the EBIT to put into bands, both winsorised."""

    def prepare(rows):
        ratios = limit(known, rows)
        band = band_of(limited(known, known)[:, 2], ratios[:, 2])
        return np.column_stack([np.arcsinh(ratios), band, (ratios < 0).sum(1), ratios.std(1)])

    return clone(model).fit(prepare(known), bankrupt).predict_proba(prepare(applicants))[:, 1]


def remembered_bands(old, new):
    return np.digitize(new, np.linspace(old.min(), old.max(), 11)[1:-1])


@right
def quote_pds(model, known, bankrupt, applicants):
    return quotes_with(remembered_bands, model, known, bankrupt, applicants)


@right
def quote_pds(model, known, bankrupt, applicants):
    def band_of(old, new):
        return pd.cut(new, pd.cut(old, 10, retbins=True)[1], labels=False)

    return list(quotes_with(band_of, model, known, bankrupt, applicants))


@right
def quote_pds(model, known, bankrupt, applicants):
    def band_of(old, new):
        bands = KBinsDiscretizer(10, encode="ordinal", strategy="uniform").fit(old[:, None])
        return bands.transform(new[:, None])

    return quotes_with(band_of, model, known, bankrupt, applicants)


@right
def quote_pds(model, known, bankrupt, applicants):
    def band_of(old, new):
        # Winsorising keeps every applicant inside the known range, so none can move an edge.
        return pd.cut(np.r_[old, new], 10, labels=False)[len(old) :]

    return quotes_with(band_of, model, known, bankrupt, applicants)


@wrong(
    "Prepare one firm in two different queues, and compare its features column by column. The step to mend is the one whose column moves."
)
def quote_pds(model, known, bankrupt, applicants):
    def band_of(old, new):
        return pd.cut(new, 10, labels=False, include_lowest=True)

    return quotes_with(band_of, model, known, bankrupt, applicants)


@wrong(
    "A feature has been removed, so this is no longer the approved model. Keep the feature, and give every firm the value that it would have had as a known firm."
)
def quote_pds(model, known, bankrupt, applicants):
    return quotes_with(lambda old, new: np.empty((len(new), 0)), model, known, bankrupt, applicants)


@wrong(
    "EBIT itself now stands in place of its band, so this is no longer the approved model. Keep the ten bands."
)
def quote_pds(model, known, bankrupt, applicants):
    return quotes_with(lambda old, new: new, model, known, bankrupt, applicants)


@wrong(
    "Only the ratios themselves reach the model. The approved model has three more features, and they must stay."
)
def quote_pds(model, known, bankrupt, applicants):
    fitted = clone(model).fit(np.arcsinh(limited(known, known)), bankrupt)
    return fitted.predict_proba(np.arcsinh(limited(known, applicants)))[:, 1]


@wrong(
    "The edges span the known firms' raw EBIT. The approved bands span their EBIT after it is winsorised."
)
def quote_pds(model, known, bankrupt, applicants):
    raw = known[~np.isnan(known[:, 2]), 2]
    return quotes_with(
        lambda old, new: remembered_bands(raw, new), model, known, bankrupt, applicants
    )


@wrong("There are now nine bands. Ten bands need eleven edges.")
def quote_pds(model, known, bankrupt, applicants):
    def band_of(old, new):
        return np.digitize(new, np.linspace(old.min(), old.max(), 10)[1:-1])

    return quotes_with(band_of, model, known, bankrupt, applicants)


@wrong(
    "A firm at the upper limit gets an eleventh band of its own. It belongs in the highest of the ten."
)
def quote_pds(model, known, bankrupt, applicants):
    def band_of(old, new):
        return np.digitize(new, np.linspace(old.min(), old.max(), 11))

    return quotes_with(band_of, model, known, bankrupt, applicants)


@wrong("The bands now hold equal numbers of firms. The approved bands have equal widths.")
def quote_pds(model, known, bankrupt, applicants):
    def band_of(old, new):
        edges = np.quantile(old, np.linspace(0, 1, 11))
        return pd.cut(new, edges, labels=False, include_lowest=True, duplicates="drop")

    return quotes_with(band_of, model, known, bankrupt, applicants)


@wrong(
    "Each applicant is now put into bands that are made from that firm alone, so all get the same band. The edges must be those of the known firms."
)
def quote_pds(model, known, bankrupt, applicants):
    def band_of(old, new):
        return pd.cut(new, 10, labels=False)

    return [quotes_with(band_of, model, known, bankrupt, row[None])[0] for row in applicants]


@wrong(
    "A step that did no harm has been changed, and the fault remains. Which of the firm's features differs between the two days?"
)
def quote_pds(model, known, bankrupt, applicants):
    def prepare(rows):
        ratios = limited(known, rows)
        return np.c_[np.arcsinh(ratios), pd.cut(ratios[:, 2], 10, labels=False), ratios.std(1)]

    return clone(model).fit(prepare(known), bankrupt).predict_proba(prepare(applicants))[:, 1]


# Exercise 4

DEGREE, C, AUC = "param_expand__degree", "param_logit__C", "mean_test_score"


def search_results(rng, degrees, penalties):
    rows = [(degree, c, round(rng.uniform(0.55, 0.8), 3)) for degree in degrees for c in penalties]
    return pd.DataFrame(rows, columns=["param_expand__degree", "param_logit__C", "mean_test_score"])


@examples
def draw_search(rng):
    yield "the rows are in order, with degrees 1 to 3", search_results(rng, [1, 2, 3], [0.1, 1, 5])
    shuffled = search_results(rng, [2, 4], [0.5, 8, 0.02, 2]).sample(frac=1, random_state=rng)
    yield "the rows are shuffled, with other degrees", shuffled


@case("the degrees first appear in the order 5, 2, 4")
def draw_search(draw_search, rng):
    results = search_results(rng, [5, 2, 4], [0.1, 1, 5])
    series = draw_search(results)["series"]
    for degree, rows in results.groupby("param_expand__degree"):
        gini = 2 * rows["mean_test_score"] - 1
        names = [name for _, name, xy in series if len(xy) == 3 and np.allclose(xy[:, 1], gini)]
        # Matplotlib's own names begin with "_". A legend that is built apart cannot be read.
        names = [name for name in names if not name.startswith("_")]
        check.that(
            not names or str(degree) in re.findall(r"\d+", " ".join(names)),
            "The legend does not give each line its own degree. Take each name from the rows that the line shows.",
            f"The line for degree {degree} is named {names}.",
        )


def draw_groups(ax, groups, height=lambda auc: 2 * auc - 1, across=lambda c: c):
    for name, rows in groups:
        ax.plot(across(rows[C]), height(rows[AUC]), label=str(name))
    ax.set(xlabel="C", ylabel="Gini")
    ax.legend()


@right
def draw_search(ax, results):
    wide = 2 * results.pivot(index=C, columns=DEGREE, values=AUC) - 1
    wide.plot(ax=ax, logx=True, ylabel="Gini")


@right
def draw_search(ax, results):
    ordered = results.sort_values(C)
    draw_groups(ax, [(d, ordered[ordered[DEGREE] == d]) for d in set(results[DEGREE])])


@wrong("The heights are AUCs. The task asks for the Gini.")
def draw_search(ax, results):
    draw_groups(ax, results.sort_values(C).groupby(DEGREE), height=lambda auc: auc)


@wrong("The points are joined in the order of the rows, so the lines zigzag. Sort them by C.")
def draw_search(ax, results):
    draw_groups(ax, results.groupby(DEGREE))


@wrong("The horizontal values are logarithms. Plot C itself, on a log axis.")
def draw_search(ax, results):
    draw_groups(ax, results.sort_values(C).groupby(DEGREE), across=np.log10)


@wrong("The values of C are sorted, but the scores are not moved with them. Sort whole rows.")
def draw_search(ax, results):
    draw_groups(ax, results.groupby(DEGREE), across=np.sort)


@wrong("The heights are AUC − ½, which is only half of the Gini.")
def draw_search(ax, results):
    draw_groups(ax, results.sort_values(C).groupby(DEGREE), height=lambda auc: auc - 0.5)


@wrong("The heights are the Gini in per cent. Draw it as a fraction.")
def draw_search(ax, results):
    draw_groups(ax, results.sort_values(C).groupby(DEGREE), height=lambda auc: 200 * auc - 100)


@wrong("The heights are 2 (AUC − 1). The Gini is 2 AUC − 1, with no brackets.")
def draw_search(ax, results):
    draw_groups(ax, results.sort_values(C).groupby(DEGREE), height=lambda auc: 2 * (auc - 1))


@wrong("All the rows are joined into a single line. Each degree needs its own.")
def draw_search(ax, results):
    draw_groups(ax, [("All", results.sort_values(C))])


@wrong("The points are joined in the order of their scores. Sort them by C.")
def draw_search(ax, results):
    draw_groups(ax, results.sort_values(AUC).groupby(DEGREE))


@wrong(
    "The legend does not give each line its own degree. Take each name from the rows that the line shows."
)
def draw_search(ax, results):
    lines = [rows for _, rows in results.sort_values(C).groupby(DEGREE)]
    draw_groups(ax, zip(results[DEGREE].unique(), lines))


@wrong(
    "The legend does not give each line its own degree. Take each name from the rows that the line shows."
)
def draw_search(ax, results):
    draw_groups(ax, [("Degree", rows) for _, rows in results.sort_values(C).groupby(DEGREE)])


# Exercise 5


@examples(tol=1e-5)
def tuned_forecast(rng):
    X, new = features(rng, 12, 2), features(rng, 1, 2)[0]
    y = (X @ [1, -0.2] + rng.normal(size=12)).round(1)
    yield "the model is ridge", Ridge(), [0.5, 900], X, y, new, KFold(2)
    folds = KFold(2, shuffle=True, random_state=1)
    yield "the model is a lasso", Lasso(tol=1e-10), [5, 0.2], X, y, new, folds


def alpha_search(model, alphas, X, y, folds, scaler=None, **options):
    pipeline = Pipeline([("scale", scaler or StandardScaler()), ("model", model)])
    search = GridSearchCV(pipeline, {"model__alpha": alphas}, cv=folds, **options).fit(X, y)
    return search.best_params_["model__alpha"], search.best_score_, search.best_estimator_


@right
def tuned_forecast(model, alphas, X, y, new, folds):
    tried = [make_pipeline(StandardScaler(), clone(model).set_params(alpha=a)) for a in alphas]
    scores = [cross_val_score(pipeline, X, y, cv=folds).mean() for pipeline in tried]
    best = np.argmax(scores)
    return [alphas[best], scores[best], tried[best].fit(X, y).predict(new[None])[0]]


@right
def tuned_forecast(model, alphas, X, y, new, folds):
    alpha, score, winner = alpha_search(model, alphas, X, y, folds, scoring="r2")
    return alpha, score, winner.predict(new.reshape(1, -1))


@wrong(
    "The scaler is fitted before the folds are cut, so it sees the validation rows. Give the search a pipeline that holds the scaler."
)
def tuned_forecast(model, alphas, X, y, new, folds):
    scaler = StandardScaler().fit(X)
    alpha, score, winner = alpha_search(model, alphas, scaler.transform(X), y, folds, "passthrough")
    return alpha, score, winner.predict(scaler.transform([new]))[0]


@wrong("The features are not standardised. The search must be given the whole pipeline.")
def tuned_forecast(model, alphas, X, y, new, folds):
    alpha, score, winner = alpha_search(model, alphas, X, y, folds, "passthrough")
    return alpha, score, winner.predict([new])[0]


@wrong("The new row is scaled twice. The pipeline scales it itself, so give it the raw row.")
def tuned_forecast(model, alphas, X, y, new, folds):
    alpha, score, winner = alpha_search(model, alphas, X, y, folds)
    return alpha, score, winner.predict(winner[0].transform([new]))[0]


@wrong(
    "The forecast is just the mean of `y`. A scaler that is refitted on one row turns it into zeros."
)
def tuned_forecast(model, alphas, X, y, new, folds):
    alpha, score, winner = alpha_search(model, alphas, X, y, folds)
    return alpha, score, winner[-1].predict(StandardScaler().fit_transform([new]))[0]


@wrong("That is the winner's training R². The search keeps its mean validation score for you.")
def tuned_forecast(model, alphas, X, y, new, folds):
    alpha, _, winner = alpha_search(model, alphas, X, y, folds)
    return alpha, winner.score(X, y), winner.predict([new])[0]


@wrong("The search uses five folds in row order. Pass on the `folds` that you are given.")
def tuned_forecast(model, alphas, X, y, new, folds):
    alpha, score, winner = alpha_search(model, alphas, X, y, 5)
    return alpha, score, winner.predict([new])[0]


@wrong("These are ridge's results even when `model` is a lasso. Use the model that you are given.")
def tuned_forecast(model, alphas, X, y, new, folds):
    alpha, score, winner = alpha_search(Ridge(), alphas, X, y, folds)
    return alpha, score, winner.predict([new])[0]


@wrong("That score is the mean over all the alphas. Return the winner's own.")
def tuned_forecast(model, alphas, X, y, new, folds):
    alpha, _, winner = alpha_search(model, alphas, X, y, folds)
    scores = [alpha_search(model, [one], X, y, folds)[1] for one in alphas]
    return alpha, np.mean(scores), winner.predict([new])[0]


@wrong("The new row reaches the model without being scaled. Predict with the whole pipeline.")
def tuned_forecast(model, alphas, X, y, new, folds):
    alpha, score, winner = alpha_search(model, alphas, X, y, folds)
    return alpha, score, winner[-1].predict([new])[0]


@wrong(
    "The scaler is fitted before the folds are cut, and the new row is never scaled. A pipeline that holds the scaler mends both."
)
def tuned_forecast(model, alphas, X, y, new, folds):
    scaled = StandardScaler().fit_transform(X)
    alpha, score, winner = alpha_search(model, alphas, scaled, y, folds, "passthrough")
    return alpha, score, winner.predict([new])[0]


@wrong("That score is minus the mean squared error. Search by R², a regression's default score.")
def tuned_forecast(model, alphas, X, y, new, folds):
    alpha, score, winner = alpha_search(
        model, alphas, X, y, folds, scoring="neg_mean_squared_error"
    )
    return alpha, score, winner.predict([new])[0]


@wrong("The forecast comes from the last alpha in the list. Refit with the winner.")
def tuned_forecast(model, alphas, X, y, new, folds):
    alpha, score, _ = alpha_search(model, alphas, X, y, folds)
    return alpha, score, alpha_search(model, alphas[-1:], X, y, folds)[2].predict([new])[0]


# Exercise 6

FIRST_NUMBER = 1000


class Planted(ClassifierMixin, BaseEstimator):
    """Looks up each firm's risk by its number, and reports how it is used.

    Each new pair of settings takes the next row of `risks`, and `met` lists the pairs so far.
    The model is perfect on the firms that it was fitted on.
    """

    def __init__(self, risks, met, penalty=0.0, degree=0):
        self.risks = risks
        self.met = met
        self.penalty = penalty
        self.degree = degree

    def __sklearn_clone__(self):
        # All copies share `met`.
        return Planted(self.risks, self.met, self.penalty, self.degree)

    def __repr__(self):
        return f"Planted(penalty={self.penalty}, degree={self.degree})"

    def numbers(self, X):
        ratios = np.asarray(X, float)
        # The number is a firm's largest value, so the order of the columns does not matter.
        numbers = ratios.max(axis=1) - FIRST_NUMBER
        if ratios.shape[1] > 5:
            check.note({"event": "extra column"})
        if not np.all((numbers >= 0) & (numbers < self.risks.shape[1])):
            check.note({"event": "other ratios"})
            return np.zeros(len(numbers), int)
        return numbers.astype(int)

    def report(self, event, firms, **more):
        check.note({"event": event, "settings": self.settings_, "firms": firms, **more})

    def fit(self, X, y):
        self.classes_ = np.array([0, 1])
        self.settings_ = float(self.penalty), int(self.degree)
        if self.settings_ not in self.met:
            self.met.append(self.settings_)
        self.seen_ = self.numbers(X)
        self.risks_ = self.risks[self.met.index(self.settings_) % len(self.risks)].copy()
        self.risks_[self.seen_] = np.where(np.ravel(y) == 1, 9, -9)
        self.report("fitted", self.seen_)
        return self

    def risks_of(self, X, event):
        numbers = self.numbers(X)
        unseen = numbers[~np.isin(numbers, self.seen_)]
        if len(unseen):
            self.report(event, unseen, risks=self.risks_[unseen], fitted_on=len(self.seen_))
        return self.risks_[numbers]

    def decision_function(self, X):
        return self.risks_of(X, "scored")

    def predict_proba(self, X):
        pds = special.expit(self.decision_function(X))
        return np.c_[1 - pds, pds]

    def predict(self, X):
        return (self.risks_of(X, "gave labels") > 2).astype(int)


class Study:
    """One call of `search_and_test` on planted firms, and what the planted model saw it do."""

    def __init__(self, search_and_test, rng, best):
        self.known, unknown = int(rng.integers(80, 120)), int(rng.integers(50, 80))
        self.defaulted = (rng.permutation(self.known + unknown) % 3 == 0).astype(int)
        self.budget = int(rng.integers(3, 5))
        self.lowest = 10 ** rng.uniform(-4, 3)
        self.degrees = rng.choice(np.arange(1, 9), 3, replace=False).tolist()
        ranges = {
            "penalty": stats.loguniform(self.lowest, 30 * self.lowest),
            "degree": self.degrees,
        }
        folds = StratifiedKFold(2, shuffle=True, random_state=int(rng.integers(1000)))
        firms = self.planted_firms(rng)
        train, test = firms.iloc[: self.known], firms.iloc[self.known :]
        self.fold_sets = {frozenset(rows) for _, rows in folds.split(train, train["bankrupt"])}

        model = Planted(self.planted_risks(rng, best), [])
        result = search_and_test(model, ranges, self.budget, folds, train, test)
        self.notes = search_and_test.notes
        check.that(
            isinstance(result, tuple | list) and len(result) == 3,
            "Return three things: the settings, the validation Gini and the test Gini.",
        )
        settings, self.validated, self.tested = result
        check.that(
            isinstance(settings, dict | pd.Series) and set(settings.keys()) == set(ranges),
            "The first part of the result must be a dict with the winner's value for each key of `ranges`, and not a model or a search.",
        )
        check.that(
            isinstance(self.validated, Real) and isinstance(self.tested, Real),
            "The second and third parts of the result must each be a single number.",
        )
        self.winner = settings["penalty"], settings["degree"]

    def planted_firms(self, rng):
        size = len(self.defaulted)
        ratios = rng.normal(size=(size, 5))
        ratios[:, rng.integers(5)] = FIRST_NUMBER + np.arange(size)
        firms = pd.DataFrame(ratios, rng.permutation(size), list(data.ALTMAN))
        return firms.assign(bankrupt=self.defaulted)

    def planted_risks(self, rng, best):
        """Candidate number `best` is far the best in validation, but much weaker on test firms."""
        skills = np.tile(rng.uniform(0, 0.6, (12, 1)), len(self.defaulted))
        skills[best, : self.known] = rng.uniform(1.6, 2.2)
        skills[best, self.known :] = rng.uniform(0.1, 1.1)
        return rng.normal(size=skills.shape) + skills * self.defaulted

    def happened(self, *events):
        return [note for note in self.notes if note["event"] in events]

    def on_test(self, *events):
        return [note for note in self.happened(*events) if note["firms"].max() >= self.known]

    def on_train(self, *events):
        return [note for note in self.happened(*events) if note["firms"].max() < self.known]

    def gini_of(self, *notes):
        defaulted = self.defaulted[np.concatenate([note["firms"] for note in notes])]
        risks = np.concatenate([note["risks"] for note in notes])
        return np.sign(risks[defaulted == 1, None] - risks[defaulted == 0]).mean()

    def validations(self):
        """For each candidate, the note of each set of training firms that it scored unseen."""
        found = defaultdict(dict)
        for note in self.on_train("scored"):
            found[note["settings"]][frozenset(note["firms"])] = note
        return found

    def fold_ginis(self):
        return {
            settings: [self.gini_of(note) for note in notes.values()]
            for settings, notes in self.validations().items()
        }


def candidates_in(notes):
    return {note["settings"] for note in notes}


def is_near(found, truth):
    return abs(found - truth) < 0.006


def honest_study(search_and_test, rng, best):
    """A study that has searched, and has kept the test firms out of its choice."""
    study = Study(search_and_test, rng, best)
    check.that(
        not study.happened("other ratios"),
        "The model is given ratios that are not those of `train` or `test`. Use your function's arguments, and pass all five ratios just as they are.",
    )
    check.that(
        not study.happened("extra column"),
        "The model is given more than the five ratios. If `bankrupt` is among the features, it can read the answer.",
    )
    check.that(
        study.happened("fitted"),
        "The model that was passed in is never fitted. Use your function's arguments.",
    )
    check.that(
        not study.on_test("fitted"),
        "A model is fitted on test firms, so they are no longer unseen. Search and fit on `train` alone.",
    )
    check.that(
        len(candidates_in(study.on_test("scored", "gave labels"))) < 2,
        "Several candidates are scored on the test firms. Only the winner may meet them, because the best of several test scores includes luck.",
    )
    check.that(
        len(candidates_in(study.happened("fitted"))) > 1,
        "Only one set of settings is ever fitted, so nothing is searched. Does each candidate get a new draw, and does that draw reach the model?",
    )
    check.that(
        len(candidates_in(study.on_train("scored", "gave labels"))) > 1,
        "The candidates are not validated: they are not scored on training firms that were left out of their fit.",
    )
    return study


def require_the_winner(study):
    validations = study.validations()
    check.that(
        validations,
        "The candidates are compared by their yes-or-no labels, as accuracy does. A Gini needs the PDs, so set `scoring`.",
    )
    drawn = [
        penalty
        for penalty, degree in validations
        if study.lowest <= penalty <= 30 * study.lowest and degree in study.degrees
    ]
    check.that(
        drawn,
        "The candidates do not come from `ranges`. Draw every setting from the dict that is passed in.",
    )
    check.that(
        len(drawn) == len(set(drawn)) == study.budget,
        "The number of different draws from `ranges` is not `budget`.",
        f"The budget was {study.budget}, and {len(set(drawn))} penalties were drawn.",
    )
    check.that(
        all(set(notes) == study.fold_sets for notes in validations.values()),
        "The candidates are not validated on the `folds` that were passed in.",
    )
    ginis = study.fold_ginis()
    check.that(
        study.winner in ginis,
        "The settings that are returned are not those of any candidate. Return the winner's, without rounding them.",
    )
    means = {settings: np.mean(of_folds) for settings, of_folds in ginis.items()}
    check.that(
        means[study.winner] > max(means.values()) - 1e-9,
        "The settings that are returned are not those with the highest mean validation Gini.",
    )


def sound_studies(search_and_test, rng):
    """The winner stands at two different places, so it cannot be picked by its place."""
    for best in rng.permutation([1, 2]):
        study = honest_study(search_and_test, rng, best)
        require_the_winner(study)
        yield study


def require_the_validation_gini(study):
    ginis = study.fold_ginis()
    truth = np.mean(ginis[study.winner])
    pooled = study.gini_of(*study.validations()[study.winner].values())
    if is_near(study.validated, truth) or is_near(study.validated, pooled):
        return
    detail = f"It gave {study.validated:.3f}, and the winner's mean is {truth:.3f}."
    slips = {
        "`validated` is an AUC. Convert it to a Gini.": (1 + truth) / 2,
        "`validated` is the AUC less ½, which is only half of the Gini.": truth / 2,
        "`validated` is in per cent. Return the Gini as a fraction.": 100 * truth,
        "`validated` is the Gini on the firms that the winner was fitted on.": 1,
        "`validated` is the Gini of the winner's best fold, and not the mean of its folds.": max(
            ginis[study.winner]
        ),
        "`validated` is the mean over all the candidates. Return the winner's own.": np.mean(
            list(ginis.values())
        ),
    }
    for note in study.on_test("scored"):
        slips["`validated` is the test Gini. Is the result in the right order?"] = study.gini_of(
            note
        )
    for sentence, slip in slips.items():
        check.that(abs(study.validated - slip) > 0.001, sentence, detail)
    check.that(False, "`validated` is not the winner's mean Gini on the validation folds.", detail)


@case("one candidate is far the best in validation", step="the search")
def search_and_test(search_and_test, rng):
    for study in sound_studies(search_and_test, rng):
        require_the_validation_gini(study)


def require_the_test_gini(study):
    scored = study.on_test("scored")
    check.that(
        scored or not study.on_test("gave labels"),
        "The test firms get yes-or-no labels, as from `predict` or an accuracy. A Gini needs their PDs.",
    )
    check.that(
        scored,
        "The test firms are never scored. A score on `train`, even a cross-validated one, comes from firms that helped to choose the winner.",
    )
    check.that(
        candidates_in(scored) == {study.winner},
        "The model that meets the test firms does not have the settings that are returned.",
    )
    refitted = [note for note in scored if note["fitted_on"] == study.known]
    check.that(
        refitted,
        "The model that meets the test firms was fitted on only a part of `train`. Fit the winner again on all of it.",
    )
    check.that(
        len(set().union(*(note["firms"] for note in refitted)))
        == len(study.defaulted) - study.known,
        "Some of the test firms are left out. Score them all.",
    )
    truth = study.gini_of(*refitted)
    if is_near(study.tested, truth):
        return
    detail = f"It gave {study.tested:.3f}, and the winner's Gini on `test` is {truth:.3f}."
    slips = {
        "`tested` is an AUC. Convert it to a Gini.": (1 + truth) / 2,
        "`tested` has the wrong sign. Rank the firms by column 1 of `predict_proba`.": -truth,
        "`tested` is the AUC less ½, which is only half of the Gini.": truth / 2,
        "`tested` is in per cent. Return the Gini as a fraction.": 100 * truth,
        "`tested` is the Gini on the firms that the winner was fitted on.": 1,
    }
    for sentence, slip in slips.items():
        check.that(abs(study.tested - slip) > 0.001, sentence, detail)
    check.that(
        not is_near(study.validated, truth),
        "The test Gini is in second place. Return `settings, validated, tested`.",
        detail,
    )
    check.that(
        False,
        "`tested` is not the Gini of the winner's PDs on `test`. Is each PD, with no cut-off, compared with its own firm's outcome?",
        detail,
    )


@case("the winner is weaker on the test firms than in validation", step="the test")
def search_and_test(search_and_test, rng):
    for study in sound_studies(search_and_test, rng):
        require_the_test_gini(study)


def ratios(firms):
    return firms.drop(columns="bankrupt")


def gini_on(firms, fitted):
    return 2 * roc_auc_score(firms["bankrupt"], fitted.predict_proba(ratios(firms))[:, 1]) - 1


def searched(model, ranges, budget, folds, firms, **options):
    options = {"scoring": "roc_auc", "random_state": 1} | options
    search = RandomizedSearchCV(model, ranges, n_iter=budget, cv=folds, **options)
    return search.fit(ratios(firms), firms["bankrupt"])


def summary(search, test):
    return search.best_params_, 2 * search.best_score_ - 1, gini_on(test, search)


def fitted_with(settings, model, firms):
    return clone(model).set_params(**settings).fit(ratios(firms), firms["bankrupt"])


@right
def search_and_test(model, ranges, budget, folds, train, test):
    search = searched(model, ranges, budget, folds, train, return_train_score=True, n_jobs=-1)
    tested = 2 * search.score(ratios(test), test["bankrupt"]) - 1
    return [search.best_params_, round(2 * search.best_score_ - 1, 2), round(tested, 2)]


@right
def search_and_test(model, ranges, budget, folds, train, test):
    X, y = ratios(train).to_numpy(), train["bankrupt"].to_numpy()
    tried = []
    for settings in ParameterSampler(ranges, budget):
        aucs = cross_val_score(model.set_params(**settings), X, y, cv=folds, scoring="roc_auc")
        tried.append((2 * aucs.mean() - 1, settings))
    validated, settings = max(tried, key=lambda pair: pair[0])
    scores = model.set_params(**settings).fit(X, y).decision_function(ratios(test).to_numpy())
    return settings, validated, stats.somersd(test["bankrupt"], scores).statistic


@right
def search_and_test(model, ranges, budget, folds, train, test):
    grid = [
        {name: [value] for name, value in draw.items()} for draw in ParameterSampler(ranges, budget)
    ]
    search = GridSearchCV(model, grid, cv=folds, scoring=["accuracy", "roc_auc"], refit="roc_auc")
    return summary(search.fit(ratios(train), train["bankrupt"]), test)


@right
def search_and_test(model, ranges, budget, folds, train, test):
    draws, ginis = list(ParameterSampler(ranges, budget, random_state=2)), []
    splits = list(folds.split(train, train["bankrupt"]))
    for settings in draws:
        fits = [(train.iloc[b], fitted_with(settings, model, train.iloc[a])) for a, b in splits]
        ginis.append(np.mean([gini_on(*fit) for fit in fits]))
    best = draws[np.argmax(ginis)]
    return best, max(ginis), gini_on(test, fitted_with(best, model, train))


@wrong("is fitted on test firms")
def search_and_test(model, ranges, budget, folds, train, test):
    return summary(searched(model, ranges, budget, folds, pd.concat([train, test])), test)


@wrong("Only the winner may meet them")
def search_and_test(model, ranges, budget, folds, train, test):
    results = searched(model, ranges, budget, folds, train).cv_results_
    tested = [gini_on(test, fitted_with(settings, model, train)) for settings in results["params"]]
    best = np.argmax(tested)
    return results["params"][best], 2 * results["mean_test_score"][best] - 1, tested[best]


@wrong("compared by their yes-or-no labels")
def search_and_test(model, ranges, budget, folds, train, test):
    return summary(searched(model, ranges, budget, folds, train, scoring=None), test)


@wrong("is not `budget`")
def search_and_test(model, ranges, budget, folds, train, test):
    return summary(searched(model, ranges, 10, folds, train), test)


@wrong("not validated on the `folds`")
def search_and_test(model, ranges, budget, folds, train, test):
    return summary(searched(model, ranges, budget, 2, train), test)


@wrong("do not come from `ranges`")
def search_and_test(model, ranges, budget, folds, train, test):
    own = {"penalty": stats.loguniform(0.01, 10), "degree": [9, 10]}
    return summary(searched(model, own, budget, folds, train), test)


@wrong("never scored")
def search_and_test(model, ranges, budget, folds, train, test):
    search = searched(model, ranges, budget, folds, train)
    return search.best_params_, 2 * search.best_score_ - 1, 2 * search.best_score_ - 1


@wrong("is an AUC")
def search_and_test(model, ranges, budget, folds, train, test):
    search = searched(model, ranges, budget, folds, train)
    return search.best_params_, search.best_score_, search.score(ratios(test), test["bankrupt"])


@wrong("the firms that the winner was fitted on")
def search_and_test(model, ranges, budget, folds, train, test):
    search = searched(model, ranges, budget, folds, train)
    return search.best_params_, gini_on(train, search), gini_on(test, search)


@wrong("The test firms get yes-or-no labels")
def search_and_test(model, ranges, budget, folds, train, test):
    search = searched(model, ranges, budget, folds, train)
    auc = roc_auc_score(test["bankrupt"], search.predict(ratios(test)))
    return search.best_params_, 2 * search.best_score_ - 1, 2 * auc - 1


@wrong("must be a dict")
def search_and_test(model, ranges, budget, folds, train, test):
    search = searched(model, ranges, budget, folds, train)
    return search.best_estimator_, 2 * search.best_score_ - 1, gini_on(test, search)


@wrong("does not have the settings that are returned")
def search_and_test(model, ranges, budget, folds, train, test):
    search = searched(model, ranges, budget, folds, train)
    untuned = fitted_with({}, model, train)
    return search.best_params_, 2 * search.best_score_ - 1, gini_on(test, untuned)


@wrong("not those with the highest mean")
def search_and_test(model, ranges, budget, folds, train, test):
    results = searched(model, ranges, budget, folds, train, refit=False).cv_results_
    last, validated = results["params"][-1], 2 * results["mean_test_score"].max() - 1
    return last, validated, gini_on(test, fitted_with(last, model, train))


@wrong("not those with the highest mean")
def search_and_test(model, ranges, budget, folds, train, test):
    results = searched(model, ranges, budget, folds, train, refit=False).cv_results_
    second, validated = results["params"][1], 2 * results["mean_test_score"][1] - 1
    return second, validated, gini_on(test, fitted_with(second, model, train))


@wrong("is not `budget`")
def search_and_test(model, ranges, budget, folds, train, test):
    # A token search, so that the first draw can be tested.
    first = searched(model, ranges, 2, folds, train, refit=False).cv_results_["params"][0]
    return first, 0.8, gini_on(test, fitted_with(first, model, train))


@wrong("only half of the Gini")
def search_and_test(model, ranges, budget, folds, train, test):
    search = searched(model, ranges, budget, folds, train)
    return search.best_params_, search.best_score_ - 0.5, gini_on(test, search)


@wrong("is in per cent")
def search_and_test(model, ranges, budget, folds, train, test):
    settings, validated, tested = summary(searched(model, ranges, budget, folds, train), test)
    return settings, 100 * validated, 100 * tested


@wrong("nothing is searched")
def search_and_test(model, ranges, budget, folds, train, test):
    return summary(searched(model, ranges, 1, folds, train), test)


@wrong("The candidates are not validated: they")
def search_and_test(model, ranges, budget, folds, train, test):
    draws = ParameterSampler(ranges, budget, random_state=0)
    best = max(draws, key=lambda settings: gini_on(train, fitted_with(settings, model, train)))
    return best, 0.8, gini_on(test, fitted_with(best, model, train))


@wrong("is never fitted")
def search_and_test(model, ranges, budget, folds, train, test):
    return {"penalty": 1, "degree": 2}, 0.8, 0.3


@wrong("more than the five ratios")
def search_and_test(model, ranges, budget, folds, train, test):
    train, test = (firms.assign(outcome=firms["bankrupt"]) for firms in (train, test))
    return summary(searched(model, ranges, budget, folds, train), test)


# Exercise 7


class Line(BaseEstimator):
    """A quick model: a line through the origin in one column, scored by minus its mean error."""

    def __init__(self, column=0):
        self.column = column

    def fit(self, X, y):
        x = np.asarray(X)[:, self.column]
        self.slope_ = x @ y / (x @ x)
        return self

    def predict(self, X):
        return self.slope_ * np.asarray(X)[:, self.column]

    def score(self, X, y):
        return -np.abs(y - self.predict(X)).mean()


@examples(without=("GridSearchCV", "RandomizedSearchCV"))
def nested_scores(rng):
    X, classes = rng.normal(size=(12, 3)).round(2), rng.permutation(12) % 2
    stratified = StratifiedKFold(2)
    yield (
        "there is one candidate, and the folds are stratified",
        [Line()],
        X,
        classes,
        stratified,
        stratified,
    )
    # Each half of the rows follows its own column, so the two outer folds have different winners.
    first, second = rng.permutation(3)[:2]
    y = (np.r_[X[:6, first], X[6:, second]] + rng.normal(0, 0.5, 12)).round(2)
    yield "there are several candidates", [Line(0), Line(1), Line(2)], X, y, KFold(2), KFold(3)


def winner_on(candidates, X, y, folds):
    return max(candidates, key=lambda model: cross_val_score(model, X, y, cv=folds).mean())


@right
def nested_scores(candidates, X, y, outer, inner):
    return [
        winner_on(candidates, X[a], y[a], inner).fit(X[a], y[a]).score(X[b], y[b])
        for a, b in outer.split(X, y)
    ]


@right
def nested_scores(candidates, X, y, outer, inner):
    scores = []
    for seen, unseen in outer.split(X, y):
        means = [cross_val_score(model, X[seen], y[seen], cv=inner).mean() for model in candidates]
        scores.extend(cross_val_score(candidates[np.argmax(means)], X, y, cv=[(seen, unseen)]))
    return np.array(scores)


@wrong(
    "One winner is chosen on all the rows. Each outer fold must choose from its own training rows."
)
def nested_scores(candidates, X, y, outer, inner):
    return cross_val_score(winner_on(candidates, X, y, inner), X, y, cv=outer)


@wrong(
    "Those are the best scores on the outer validation rows, which must play no part in the choice."
)
def nested_scores(candidates, X, y, outer, inner):
    return np.max([cross_val_score(model, X, y, cv=outer) for model in candidates], axis=0)


@wrong("Those are the winners' inner scores. Score each winner on its outer validation rows.")
def nested_scores(candidates, X, y, outer, inner):
    return [
        max(cross_val_score(model, X[a], y[a], cv=inner).mean() for model in candidates)
        for a, _ in outer.split(X, y)
    ]


# Exercise 8


@examples(without=("QuantileTransformer", "quantile_transform", "percentileofscore"))
def uniform_scores(rng):
    train = rng.permutation(np.r_[rng.integers(1, 20, 4), 0, 0, 0]).astype(float)
    yield "no new value equals a training value", train, rng.integers(0, 12, 3) + 0.5
    yield "new values lie beyond both ends", train, np.array([70.0, -3])
    yield "new values equal training values", train, np.array([train.max(), 0])


@right
def uniform_scores(train, new):
    sides = [np.searchsorted(np.sort(train), new, side) for side in ("left", "right")]
    return np.mean(sides, axis=0) / len(train)


@right
def uniform_scores(train, new):
    return [(1 + np.sign(value - train).mean()) / 2 for value in new]


@wrong("Equal training values are not counted. Each counts as half below.")
def uniform_scores(train, new):
    return np.mean(train < new[:, None], axis=1)


@wrong("Equal training values are counted in full. Each counts as half below.")
def uniform_scores(train, new):
    return np.mean(train <= new[:, None], axis=1)


@wrong("The new values are ranked among themselves. Rank each among the training values.")
def uniform_scores(train, new):
    return (stats.rankdata(new) - 0.5) / len(new)


@wrong("The training values are searched as if they were in order. Sort them first.")
def uniform_scores(train, new):
    return (np.searchsorted(train, new) + np.searchsorted(train, new, "right")) / (2 * len(train))


@wrong(
    "The scores are interpolated between the training values. Count the training values below each new value."
)
def uniform_scores(train, new):
    return np.interp(new, np.sort(train), np.linspace(0, 1, len(train)))


# Exercise 9


@examples
def in_original_units(rng):
    w, sds = rng.normal(size=3).round(2), rng.uniform(2, 9, 3).round(1)
    yield "every mean is 0", w, 0.7, np.zeros(3), sds
    yield "the means are not 0", w, -1.3, rng.uniform(5, 40, 3).round(1), sds


@right
def in_original_units(w, b, means, sds):
    return [weight / sd for weight, sd in zip(w, sds)], b + w @ (-means / sds)


@right
def in_original_units(w, b, means, sds):
    new_w = np.diag(1 / sds) @ w
    return [new_w, b - np.sum(new_w * means)]


@wrong("The weights are multiplied by the standard deviations. Standardising divides by them.")
def in_original_units(w, b, means, sds):
    return w * sds, b - (w * sds) @ means


@wrong("The weights are right, but the means have not been moved into the intercept.")
def in_original_units(w, b, means, sds):
    return w / sds, b


@wrong("The intercept is corrected with the old weights. The means are in the original units.")
def in_original_units(w, b, means, sds):
    return w / sds, b - w @ means


@wrong(
    "The weights are converted as if they were data. Put (x − mean) / sd into the model's formula, and collect the terms."
)
def in_original_units(w, b, means, sds):
    return w * sds + means, b
