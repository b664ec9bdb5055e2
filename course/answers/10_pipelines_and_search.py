"""Lesson 10: examples, planted cases and model-written answers."""

import re

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.base import clone
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Lasso, LogisticRegression, Ridge, RidgeClassifier
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import (
    GridSearchCV,
    KFold,
    RandomizedSearchCV,
    StratifiedKFold,
    StratifiedShuffleSplit,
    cross_val_score,
)
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    QuantileTransformer,
    RobustScaler,
    StandardScaler,
)

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "winsorise: np.clip(new, lower_limits, upper_limits) → np.clip(lower_limits, new, upper_limits)": "Clipping first takes the maximum of these two.",
    "timing_accuracy: make_pipeline(SelectKBest(k=k), StandardScaler(), model) → make_pipeline(StandardScaler(), SelectKBest(k=k), model)": "The selection does not depend on a signal's scale.",
    "tune_logit: n_quantiles=100 → n_quantiles=101": "The steps are the student's choice.",
    "tune_logit: n_quantiles=100 → n_quantiles=99": "The steps are the student's choice.",
    "tune_logit: [0.1, 10] → [1.1, 10]": "The grid is the student's choice.",
    "tune_logit: [0.1, 10] → [0.1, 11]": "The grid is the student's choice.",
    "tune_logit: [0.1, 10] → [0.1, 9]": "The grid is the student's choice.",
    "tune_logit: StratifiedKFold(3, shuffle=True, random_state=0) → StratifiedKFold(4, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
    "tune_logit: StratifiedKFold(3, shuffle=True, random_state=0) → StratifiedKFold(2, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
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
    yield "`new` holds other rows", features(rng, 4, 2), features(rng, 2, 2)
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


@examples
def timing_accuracy(rng):
    signals = (rng.normal(size=(61, 40)) * rng.choice([0.1, 1, 30], 40)).round(3)
    rose, model = rng.permutation(61) % 2, RidgeClassifier(alpha=20)
    yield "the signals are noise", model, signals, rose, 6, KFold(3, shuffle=True, random_state=1)
    signals = signals + np.outer(rose, signals.std(axis=0) * (np.arange(40) > 36))
    yield "a few signals are real", model, signals, rose, 4, KFold(4)


@right
def timing_accuracy(model, signals, rose, k, folds):
    steps = [("scale", StandardScaler()), ("keep", SelectKBest(k=k)), ("model", model)]
    return np.mean(cross_val_score(Pipeline(steps), signals, rose, cv=folds, scoring="accuracy"))


@right
def timing_accuracy(model, signals, rose, k, folds):
    scores = []
    for seen, unseen in folds.split(signals, rose):
        kept = signals[:, SelectKBest(k=k).fit(signals[seen], rose[seen]).get_support()]
        scaled = StandardScaler().fit(kept[seen]).transform(kept)
        scores.append(model.fit(scaled[seen], rose[seen]).score(scaled[unseen], rose[unseen]))
    return sum(scores) / len(scores)


@wrong("The fault remains: the validation months help to decide which signals are kept.")
def timing_accuracy(model, signals, rose, k, folds):
    shortlist = SelectKBest(k=k).fit(signals, rose).transform(signals)
    strategy = make_pipeline(SelectKBest(k=k), StandardScaler(), model)
    return cross_val_score(strategy, shortlist, rose, cv=folds).mean()


@wrong("The model now gets every signal. The method must still keep only `k` of them.")
def timing_accuracy(model, signals, rose, k, folds):
    return cross_val_score(make_pipeline(StandardScaler(), model), signals, rose, cv=folds).mean()


@wrong("The selection is now honest, but the kept signals are no longer standardised.")
def timing_accuracy(model, signals, rose, k, folds):
    return cross_val_score(make_pipeline(SelectKBest(k=k), model), signals, rose, cv=folds).mean()


@wrong("That is the accuracy on the months that were used for fitting. Cross-validate it.")
def timing_accuracy(model, signals, rose, k, folds):
    strategy = make_pipeline(SelectKBest(k=k), StandardScaler(), model)
    return strategy.fit(signals, rose).score(signals, rose)


@wrong("These are scikit-learn's default folds. Pass on the `folds` that you are given.")
def timing_accuracy(model, signals, rose, k, folds):
    strategy = make_pipeline(SelectKBest(k=k), StandardScaler(), model)
    return cross_val_score(strategy, signals, rose).mean()


@wrong("Ten signals are kept, which is the default. Pass `k` on to `SelectKBest`.")
def timing_accuracy(model, signals, rose, k, folds):
    strategy = make_pipeline(SelectKBest(), StandardScaler(), model)
    return cross_val_score(strategy, signals, rose, cv=folds).mean()


@wrong("The signals are chosen once, in the first fold. Each fold must choose from its own months.")
def timing_accuracy(model, signals, rose, k, folds):
    seen, _ = next(folds.split(signals, rose))
    shortlist = SelectKBest(k=k).fit(signals[seen], rose[seen]).transform(signals)
    return cross_val_score(make_pipeline(StandardScaler(), model), shortlist, rose, cv=folds).mean()


@wrong("The scaler is fitted again on the validation months. It must remember the training scale.")
def timing_accuracy(model, signals, rose, k, folds):
    scores = []
    for seen, unseen in folds.split(signals, rose):
        kept = SelectKBest(k=k).fit(signals[seen], rose[seen]).transform(signals)
        old, new = (StandardScaler().fit_transform(kept[rows]) for rows in (seen, unseen))
        scores.append(model.fit(old, rose[seen]).score(new, rose[unseen]))
    return np.mean(scores)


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
    yield "the model is ridge", Ridge(), [30, 0.5, 900], X, y, new, KFold(3)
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


@wrong("The forecast comes from the last alpha in the list. Refit with the winner.")
def tuned_forecast(model, alphas, X, y, new, folds):
    alpha, score, _ = alpha_search(model, alphas, X, y, folds)
    return alpha, score, alpha_search(model, alphas[-1:], X, y, folds)[2].predict([new])[0]


# Exercise 6


def planted_firms(rng, firms, shift):
    """A quarter of the firms default, and their five ratios are moved by `shift`."""
    bankrupt = (rng.permutation(firms) < firms / 4).astype(int)
    values = rng.normal(size=(firms, 5)) + np.outer(bankrupt, shift)
    return pd.DataFrame(values, columns=list(data.ALTMAN)).assign(bankrupt=bankrupt)


def ratios(firms):
    return firms.drop(columns="bankrupt")


def gini_of(firms, score):
    return 2 * roc_auc_score(firms["bankrupt"], score) - 1


def pds_from(search, firms):
    check.that(
        hasattr(search, "best_estimator_"),
        "The first part of the result must be the fitted search itself, not its best model or its settings.",
    )
    check.that(
        search.n_features_in_ == 5,
        "The search must take the five ratios as its features, and not the column `bankrupt`.",
    )
    return np.asarray(search.predict_proba(ratios(firms)))[:, 1]


def validation_scores(search):
    """Each candidate's mean score, by the measure that chooses the winner."""
    return search.cv_results_[f"mean_test_{search.refit if search.multimetric_ else 'score'}"]


@case("the search is examined, and then run again with other test firms", step="the search")
def tune_logit(tune_logit, rng):
    shift = rng.choice([-0.9, 0.9], 5)
    train, test, new = (planted_firms(rng, firms, shift) for firms in (300, 200, 600))
    search, _ = tune_logit(train, test)
    pds = pds_from(search, new)
    check.that(
        hasattr(search.best_estimator_, "named_steps"),
        "The search must be over a pipeline, so that every step is refitted in every fold.",
    )
    check.that(
        np.isfinite(validation_scores(search)).sum() >= 4,
        "Compare at least four candidates. One whose settings are invalid gets no score, and does not count.",
    )
    scoring = search.scoring
    if search.multimetric_:
        scoring = scoring[search.refit] if isinstance(scoring, dict) else search.refit
    check.that(
        scoring not in (None, "accuracy"),
        "The candidates are compared by accuracy, which says little when defaults are rare. Set `scoring`.",
    )
    check.that(
        not isinstance(scoring, str) or scoring.startswith("roc_auc"),
        "The candidates must be compared by AUC. Check `scoring`.",
    )
    check.that(
        gini_of(new, pds) > 0.65,
        "The search misses a strong pattern in `train`. Fit it to the raw ratios of the table that you are given.",
        f"Its Gini on new firms is {gini_of(new, pds):.2f}, and about 0.85 is possible.",
    )
    changed = (3 * ratios(test) + 1).assign(bankrupt=1 - test["bankrupt"])

    def is_repeated_with(firms):
        again, _ = tune_logit(train, firms)
        scores = validation_scores(search), validation_scores(again)
        return np.allclose(pds, pds_from(again, new)) and np.allclose(*scores, equal_nan=True)

    if not is_repeated_with(changed):
        check.that(
            is_repeated_with(test),
            "Two calls with the same data give different searches. Fix your random seeds: shuffled folds and a random search each need a `random_state`.",
        )
        check.that(
            False,
            "The model changes with the test firms. Fit and choose everything on `train` alone, with fixed random seeds.",
        )


@case("there are gaps, tiny numbers and four wild outliers among 800 firms", step="new firms")
def tune_logit(tune_logit, rng):
    shift = pd.Series(0.0, index=list(data.ALTMAN))
    tiny, spoilt = rng.choice(shift.index[:4], 2, replace=False)
    shift[[tiny, spoilt]] = rng.choice([-1.8, 1.8], 2)
    train, test, new = (planted_firms(rng, firms, shift) for firms in (800, 100, 1000))
    for firms in (train, test, new):
        firms[tiny] *= 1e-6
    wild = train.groupby("bankrupt").head(2).index
    train.loc[wild, spoilt] = shift[spoilt] * np.where(train.loc[wild, "bankrupt"], -3000, 3000)
    train.loc[790:, "sales"] = np.nan
    search, _ = tune_logit(train, test)
    # Two ratios predict default. With one of them silenced, the model must rank by the other.
    for silenced, sentence in {
        spoilt: "The model misses a ratio whose numbers are tiny. The pipeline itself must put the features on a common scale.",
        tiny: "A few outliers have ruined the model. A scaler does not limit them: the pipeline needs a step that does, before any scaler.",
    }.items():
        found = gini_of(new, pds_from(search, new.assign(**{silenced: 0.0})))
        check.that(
            found > 0.55,
            sentence,
            f"Where only `{spoilt if silenced == tiny else tiny}` tells new firms apart, the Gini is {found:.2f}, not about 0.8.",
        )
    try:
        copes = np.isfinite(pds_from(search, new.head(1).assign(sales=np.nan))).all()
    except ValueError:
        copes = False
    check.that(
        copes, "The search cannot score a new firm with a gap. Fill gaps inside the pipeline."
    )


@case("the firms are a sample of the real ones, and some test firms have a gap", step="the Gini")
def tune_logit(tune_logit, rng):
    firms = data.altman_firms().dropna().groupby("bankrupt").sample(350, random_state=rng)
    train, test = firms.iloc[::2], firms.iloc[1::2].copy()
    # Wrong outcomes for a fifth of the test firms set their Gini well apart from any other.
    test.loc[test.index[::5], "bankrupt"] = 1 - test["bankrupt"]
    # With the high values missing, the test firms' own medians are far from the training ones.
    columns = ratios(test).columns[:4]
    test[columns] = test[columns].mask(test[columns] > test[columns].quantile(0.6))
    search, gini = tune_logit(train, test)
    pds = pds_from(search, test)
    if abs(gini - (truth := gini_of(test, pds))) < 0.001:
        return
    found = f"It gave {gini:.3f}, and the search's Gini on `test` is {truth:.3f}."
    for mistaken, sentence in [
        ((truth + 1) / 2, "That is the AUC. Convert it to a Gini."),
        (
            2 * search.best_score_ - 1,
            "That is the search's own best score, which includes the winner's luck. Score it on `test`.",
        ),
        (
            gini_of(train, pds_from(search, train)),
            "That is the Gini on the training set. Score the search on `test`.",
        ),
        (gini_of(test, pds > 0.5), "The Gini comes from yes-or-no labels. Use the probabilities."),
        (
            gini_of(test.dropna(), pds_from(search, test.dropna())),
            "The test firms with a gap are left out. Score them all: the pipeline fills their gaps.",
        ),
        *(
            (
                gini_of(test, pds_from(search, test.fillna(filling))),
                "The test firms' gaps are filled from the test set itself. Leave them to the pipeline, which remembers the training values.",
            )
            for filling in (test.median(), test.mean())
        ),
        (-truth, "The sign is wrong. Rank by column 1 of `predict_proba`."),
        (
            gini,
            "That is not the Gini that your search gets on the raw ratios in `test`. Leave all their preparation to the pipeline.",
        ),
    ]:
        check.that(abs(gini - mistaken) > 0.001, sentence, found)


ONE_SPLIT = StratifiedShuffleSplit(1, test_size=0.5, random_state=1)


def logit_search(train, *steps, scoring="roc_auc"):
    pipeline = make_pipeline(*steps, LogisticRegression())
    grid = {"logisticregression__C": [0.01, 0.1, 1, 10]}
    search = GridSearchCV(pipeline, grid, cv=ONE_SPLIT, scoring=scoring)
    return search.fit(ratios(train), train["bankrupt"])


def ranking_steps():
    return SimpleImputer(), QuantileTransformer(n_quantiles=50)


def with_gini(search, firms):
    return search, 2 * search.score(ratios(firms), firms["bankrupt"]) - 1


@right
def tune_logit(train, test):
    pipeline = Pipeline(
        [("fill", SimpleImputer()), ("scale", StandardScaler()), ("logit", LogisticRegression())]
    )
    grid = {"scale": [StandardScaler(), QuantileTransformer(n_quantiles=50)], "logit__C": [0.1, 1]}
    search = GridSearchCV(pipeline, grid, cv=3, scoring="roc_auc")
    return with_gini(search.fit(ratios(train), train["bankrupt"]), test)


@right
def tune_logit(train, test):
    steps = SimpleImputer(), RobustScaler(), FunctionTransformer(np.tanh), LogisticRegression()
    ranges = {"logisticregression__C": stats.loguniform(0.01, 10)}
    folds = StratifiedKFold(2, shuffle=True, random_state=1)
    search = RandomizedSearchCV(
        make_pipeline(*steps), ranges, n_iter=4, cv=folds, scoring="roc_auc", random_state=1
    ).fit(ratios(train).to_numpy(), train["bankrupt"].to_numpy())
    return [search, gini_of(test, search.predict_proba(ratios(test).to_numpy())[:, 1])]


@right
def tune_logit(train, test):
    pipeline = make_pipeline(*ranking_steps(), LogisticRegression())
    grid, measures = {"logisticregression__C": [0.01, 0.1, 1, 10]}, ["accuracy", "roc_auc"]
    search = GridSearchCV(pipeline, grid, cv=ONE_SPLIT, scoring=measures, refit="roc_auc")
    return with_gini(search.fit(ratios(train), train["bankrupt"]), test)


@wrong("filled from the test set itself")
def tune_logit(train, test):
    return with_gini(logit_search(train, *ranking_steps()), test.fillna(test.median()))


@wrong("changes with the test firms")
def tune_logit(train, test):
    return with_gini(logit_search(pd.concat([train, test]), *ranking_steps()), test)


@wrong("compared by accuracy")
def tune_logit(train, test):
    search = logit_search(train, *ranking_steps(), scoring=None)
    return search, gini_of(test, search.predict_proba(ratios(test))[:, 1])


@wrong("outliers have ruined")
def tune_logit(train, test):
    return with_gini(logit_search(train, SimpleImputer(), StandardScaler()), test)


@wrong("numbers are tiny")
def tune_logit(train, test):
    return with_gini(logit_search(train, SimpleImputer()), test)


@wrong("Fill gaps inside")
def tune_logit(train, test):
    return with_gini(logit_search(train.dropna(), QuantileTransformer(n_quantiles=50)), test)


@wrong("own best score")
def tune_logit(train, test):
    search = logit_search(train, *ranking_steps())
    return search, 2 * search.best_score_ - 1


@wrong("fitted search itself")
def tune_logit(train, test):
    search, gini = with_gini(logit_search(train, *ranking_steps()), test)
    return search.best_estimator_, gini


@wrong("not the Gini that your search gets")
def tune_logit(train, test):
    return logit_search(train, *ranking_steps()), 0.9


@wrong("with a gap are left out")
def tune_logit(train, test):
    return with_gini(logit_search(train, *ranking_steps()), test.dropna())


# Exercise 7


@examples(without=("GridSearchCV", "RandomizedSearchCV"))
def nested_scores(rng):
    X = rng.normal(size=(15, 3)).round(1)
    y, candidates = (X[:, 0] + rng.normal(size=15)).round(1), [Ridge(a) for a in (3, 0.01, 40)]
    yield (
        "there is one candidate, a classifier",
        [RidgeClassifier()],
        X,
        y > np.median(y),
        StratifiedKFold(2),
        KFold(2),
    )
    yield "there are several candidates", candidates, X, y, KFold(3), KFold(2)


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
