"""The capstone: examples, planted cases and model-written answers."""

import math

import numpy as np
import pandas as pd
from scipy import special
from sklearn.compose import make_column_transformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import confusion_matrix, roc_auc_score
from sklearn.model_selection import StratifiedKFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

from course.answers import case, examples, right, wrong
from helpers import check, data

EQUIVALENT = {
    "refusal_reasons: (0, 1) → (-1, 1)": "There is only one row.",
    "refusal_reasons: (0, 1) → (-1, 1) (again)": "There is only one row.",
}

STATUS = ["PAY_0", "PAY_2", "PAY_3", "PAY_4", "PAY_5", "PAY_6"]


def gini(defaulted, pds):
    return 2 * roc_auc_score(defaulted, pds) - 1


class KnownLogit:
    """A fitted logit whose weights are planted."""

    def __init__(self, weights, intercept=-1.0):
        self.weights, self.intercept = np.asarray(weights), intercept

    def __repr__(self):
        return f"a logit with the weights {self.weights.tolist()}"

    def log_odds(self, X):
        return X @ self.weights + self.intercept

    def predict_proba(self, X):
        pds = special.expit(self.log_odds(np.asarray(X, float)))
        return np.c_[1 - pds, pds]

    def predict(self, X):
        return (self.predict_proba(X)[:, 1] > 0.5).astype(int)


# Exercise 1


class Memoriser(KnownLogit):
    """Perfect on the clients that built it. It ranks all others by the first feature."""

    def __init__(self, features, defaulted):
        super().__init__([0.5, 0], -8)
        known = np.asarray(features, float)[:, 0]
        self.good, self.bad = (known[np.asarray(defaulted) == kind] for kind in (0, 1))

    def log_odds(self, X):
        remembered = 1.0 * np.isin(X[:, 0], self.bad) - np.isin(X[:, 0], self.good)
        return super().log_odds(X) + 15 * remembered


def build_memoriser(features, defaulted):
    return Memoriser(features, defaulted)


def build_logit(features, defaulted):
    return KnownLogit([0.5, 0], -8)


def planted_clients(rng, clients, strength):
    """Two features of which the first predicts default, the outcomes, and its true Gini."""
    defaulted = pd.Series(rng.permutation(np.arange(clients) < 0.4 * clients).astype(int))
    features = pd.DataFrame(rng.normal(size=(clients, 2)), columns=["risk", "noise"])
    features["risk"] += strength * defaulted
    return features, defaulted, gini(defaulted, features["risk"])


@case("the model is a logit whose PDs are all small")
def forecast_gini(forecast_gini, rng):
    features, defaulted, truth = planted_clients(rng, 2000, rng.uniform(0.6, 0.9))
    got = forecast_gini(build_logit, features, defaulted)
    found = f"It gave {got:.2f}, and the true Gini is {truth:.2f}."
    check.that(
        abs(got - (truth + 1) / 2) > 0.03, "That is the AUC. The committee wants the Gini.", found
    )
    check.that(
        abs(got) > 1e-9,
        "The ranking gets no credit at all. Score the PDs: labels from `predict` lose their order.",
        found,
    )
    check.that(
        abs(got + truth) > 0.03,
        "The forecast has the wrong sign. Column 1 of `predict_proba` holds the PD.",
        found,
    )
    check.that(
        abs(got - (truth - 1)) > 0.03,
        "The forecast is too low by 1, as 2 × (AUC − 1) would be. Double the AUC before you subtract.",
        found,
    )
    check.that(
        got <= 1,
        "No Gini is above 1. Return the mean over the folds, and not their sum.",
        found,
    )
    check.that(
        abs(got - truth) < 0.15,
        "The forecast is far from the true Gini. It should be the mean, over the folds, of 2 × AUC − 1.",
        found,
    )


@case("the model memorises the clients that it is built on")
def forecast_gini(forecast_gini, rng):
    features, defaulted, truth = planted_clients(rng, 2000, rng.uniform(0, 0.2))
    got = forecast_gini(build_memoriser, features, defaulted)
    check.that(
        got < truth + 0.2,
        "A model that only memorises looks good, so it is scored on clients that it was built on. Build a new model in each fold, from the other folds alone.",
        f"It gave {got:.2f}, and the true Gini is {truth:.2f}.",
    )


@case("the check watches which clients `build` is given")
def forecast_gini(forecast_gini, rng):
    features, defaulted, _ = planted_clients(rng, 1000, 0.5)

    def build(features, defaulted):
        check.note(np.asarray(defaulted))
        return build_logit(features, defaulted)

    forecast_gini(build, features, defaulted)
    given = forecast_gini.notes
    check.that(given, "`build` is never called. Use it, and no other model, in each fold.")
    smallest = min(map(len, given))
    found = f"Models built: {len(given)}. The smallest had {smallest} of the 1000 clients."
    check.that(
        smallest > 300,
        "A model is built on a small part of the clients. Build on all the folds but one, and score that one.",
        found,
    )
    check.that(len(given) >= 5, "Use at least 5 folds, and build a model for each.", found)
    check.that(
        all(abs(outcomes.mean() - 0.4) < 0.003 for outcomes in given),
        "The default rate differs from fold to fold. The folds must be stratified.",
    )


@case("the files are small")
def forecast_gini(forecast_gini, rng):
    for strength in (0.2, 0.6, 1.0):
        features, defaulted, truth = planted_clients(rng, 300, strength)
        got = forecast_gini(build_logit, features, defaulted)
        check.that(
            abs(got - truth) < 0.06,
            "The forecast is further from the truth than an average of all the folds would be. One fold is too noisy, and the best fold flatters.",
            f"It gave {got:.2f}, and the true Gini is {truth:.2f}.",
        )


@case("the file is sorted by risk, and its index is not 0, 1, 2, …")
def forecast_gini(forecast_gini, rng):
    features, defaulted, truth = planted_clients(rng, 1000, rng.uniform(0.4, 0.7))
    rows, index = features["risk"].sort_values().index, 5000 + rng.permutation(1000)
    got = forecast_gini(build_logit, *(t.loc[rows].set_axis(index) for t in (features, defaulted)))
    check.that(
        abs(got - truth) < 0.08,
        "Sorting the file changes the forecast. The folds must be stratified, and drawn from shuffled rows.",
        f"It gave {got:.2f}, and the true Gini is {truth:.2f}.",
    )


def fold_ginis(build, features, defaulted, shuffle=True, folds=5):
    splitter = StratifiedKFold(folds, shuffle=shuffle, random_state=1 if shuffle else None)
    for fit, held in splitter.split(features, defaulted):
        model = build(features.iloc[fit], defaulted.iloc[fit])
        yield gini(defaulted.iloc[held], model.predict_proba(features.iloc[held])[:, 1])


@right
def forecast_gini(build, features, defaulted):
    return np.mean(list(fold_ginis(build, features, defaulted, folds=10)))


@right
def forecast_gini(build, features, defaulted):
    X, y, pds = features.to_numpy(), defaulted.to_numpy(), np.empty(len(features))
    for fit, held in StratifiedKFold(5, shuffle=True, random_state=7).split(X, y):
        pds[held] = build(X[fit], y[fit]).predict_proba(X[held])[:, 1]
    return gini(y, pds)


@wrong("clients that it was built on")
def forecast_gini(build, features, defaulted):
    return gini(defaulted, build(features, defaulted).predict_proba(features)[:, 1])


@wrong("labels from `predict`")
def forecast_gini(build, features, defaulted):
    return gini(defaulted, build(features[::2], defaulted[::2]).predict(features))


@wrong("That is the AUC")
def forecast_gini(build, features, defaulted):
    return (np.mean(list(fold_ginis(build, features, defaulted))) + 1) / 2


@wrong("shuffled rows")
def forecast_gini(build, features, defaulted):
    return np.mean(list(fold_ginis(build, features, defaulted, shuffle=False)))


@wrong("the best fold flatters")
def forecast_gini(build, features, defaulted):
    return max(fold_ginis(build, features, defaulted))


@wrong("`build` is never called")
def forecast_gini(build, features, defaulted):
    return np.mean(list(fold_ginis(LogisticRegression().fit, features, defaulted)))


@wrong("at least 5 folds")
def forecast_gini(build, features, defaulted):
    return np.mean(list(fold_ginis(build, features, defaulted, folds=3)))


@wrong("a small part of the clients")
def forecast_gini(build, features, defaulted):
    model = build(features[:200], defaulted[:200])
    return gini(defaulted[200:], model.predict_proba(features[200:])[:, 1])


@wrong("uses none of its arguments")
def forecast_gini(build, features, defaulted):
    return 0.47


# Exercise 2


@examples
def draw_what_if(rng):
    table = pd.DataFrame(rng.uniform(0, 2, (3, 3)).round(1), columns=["late", "limit", "paid"])
    model = KnownLogit([1.2, -0.7, -0.4])
    yield "there are two applicants", model, table[:2], "limit", np.array([0.5, 1, 2, 4])
    values = np.array([0.0, 1, 3])
    yield "the index is not 0, 1, 2", model, table.set_axis([17, 4, 9]), "late", values


def what_if_pds(model, applicants, column, values):
    return np.array([model.predict_proba(applicants.assign(**{column: v}))[:, 1] for v in values])


def draw_curves(ax, values, pds):
    ax.plot(values, pds)
    ax.set(xlabel="Value", ylabel="PD")


@right
def draw_what_if(ax, model, applicants, column, values):
    for name, applicant in applicants.iterrows():
        copies = pd.DataFrame([applicant] * len(values))
        copies[column] = values
        ax.plot(values, model.predict_proba(copies)[:, 1], "o-", label=f"Client {name}")
    ax.set(xlabel=f"Value of {column}", ylabel="PD")
    ax.legend()


@right
def draw_what_if(ax, model, applicants, column, values):
    pds = pd.DataFrame(what_if_pds(model, applicants, column, values), index=values)
    pds.plot(ax=ax, xlabel=column, ylabel="PD")


@wrong("That line is the applicants' average. An average can hide a zigzag: draw a line for each.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, values, what_if_pds(model, applicants, column, values).mean(axis=1))


@wrong("Those are probabilities of repaying. The PD is column 1 of `predict_proba`.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, values, 1 - what_if_pds(model, applicants, column, values))


@wrong("The lines show yes-or-no labels. Draw the probabilities from `predict_proba`.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, values, 1.0 * (what_if_pds(model, applicants, column, values) > 0.5))


@wrong("Each line is flat at the applicant's own PD. The changed table never reaches the model.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, values, [model.predict_proba(applicants)[:, 1] for _ in values])


@wrong("Each value is added to the applicant's own. It should replace it.")
def draw_what_if(ax, model, applicants, column, values):
    tables = [applicants.assign(**{column: applicants[column] + v}) for v in values]
    draw_curves(ax, values, [model.predict_proba(table)[:, 1] for table in tables])


@wrong("Every line shows the first applicant. Each applicant needs their own row of the PDs.")
def draw_what_if(ax, model, applicants, column, values):
    first = applicants.iloc[[0] * len(applicants)]
    draw_curves(ax, values, what_if_pds(model, first, column, values))


@wrong(
    "The PDs of different applicants are mixed on one line. Reshaping a table does not transpose it."
)
def draw_what_if(ax, model, applicants, column, values):
    pds = np.asarray(what_if_pds(model, applicants, column, values))
    draw_curves(ax, values, pds.reshape(len(applicants), len(values)).T)


@wrong("The horizontal axis counts 0, 1, 2, …. Give `values` to `ax.plot` as well.")
def draw_what_if(ax, model, applicants, column, values):
    draw_curves(ax, range(len(values)), what_if_pds(model, applicants, column, values))


# Exercise 3. These cases draw nothing at random, so grading gives the verdict that the check gave.


def card_sets():
    clients = data.card_clients().drop(columns=["SEX", "AGE", "MARRIAGE", "EDUCATION"])
    defaulted = clients.pop("default")
    return clients[:16_000], defaulted[:16_000], clients[16_000:], defaulted[16_000:]


def pds_of(model, table):
    check.that(hasattr(model, "predict_proba"), "Return the fitted model itself, not its results.")
    try:
        chances = np.asarray(model.predict_proba(table.copy()), float)
    except Exception as error:
        chances, why = np.empty(0), f"It stopped with {error!r:.300}"
    else:
        why = ""
    check.that(
        chances.shape == (len(table), 2),
        "The model's `predict_proba` must take a table with all 19 columns, and give two columns. Choose the columns inside a pipeline, and fit it before you return it.",
        why,
    )
    return chances[:, 1]


def within_the_rules(fit_scorecard):
    """Test rules 1 and 2 by giving clients each other's values, in one column at a time."""
    X_train, y_train, X_valid, y_valid = card_sets()
    model, some = fit_scorecard(X_train, y_train), X_valid[:500]
    others = X_valid[500:1000]
    # The first block of rows is unchanged. Each later block has one column from the other clients.
    blocks = {
        name: np.concatenate([others[name] if name == n else some[name] for n in ["", *some]])
        for name in some
    }
    before, *after = pds_of(model, pd.DataFrame(blocks)).reshape(-1, len(some))
    used, backwards = [], []
    for column, pds in zip(some, after):
        direction = -1 if column.startswith(("LIMIT", "PAY_AMT")) else 1
        moves = (pds - before) * np.sign(others[column].to_numpy() - some[column].to_numpy())
        moves *= direction
        used += [column] if np.abs(moves).max() > 1e-9 else []
        backwards += [column] if moves.min() < -1e-9 else []
    pds = pds_of(model, X_valid)
    reached = gini(y_valid, pds)
    found = f"Its Gini on `X_valid` is {reached:.3f}."
    check.that(
        reached > -0.1,
        "The ranking is backwards. Column 1 must be the probability of default.",
        found,
    )
    check.that(
        len(used) <= 5,
        "Rule 1 is broken: the PD depends on more than five columns. Every column that reaches the model counts, even inside a sum or a ratio.",
        f"It moves with {', '.join(used)}.",
    )
    check.that(
        not backwards,
        "Rule 2 is broken: a feature sometimes moves the PD in the wrong direction. Draw its what-if curves, and look at its constraint or the sign of its weight.",
        f"That happens with {', '.join(backwards)}.",
    )
    check.that(
        reached <= 0.65,
        "No honest model ranks unseen clients so well. Learn from the two arguments alone.",
        found,
    )
    return y_valid.to_numpy(), pds, reached, found


@case("it is fitted on `X_train` and tested on `X_valid`", step="the rules")
def fit_scorecard(fit_scorecard, rng):
    *_, reached, found = within_the_rules(fit_scorecard)
    check.that(
        reached >= 0.40,
        "Rules 1 and 2 hold, but the Gini is below 0.40. Is the strongest column among your five?",
        found,
    )


@case(
    "it is fitted on `X_train` and tested on `X_valid`",
    step="calibration, also graded on held-out rows",
)
def fit_scorecard(fit_scorecard, rng):
    defaulted, pds, reached, found = within_the_rules(fit_scorecard)
    errors = (pds - defaulted)[np.argsort(pds, kind="stable")].reshape(5, -1).mean(axis=1)
    gaps = f"From the safest fifth up, mean PD minus default rate is {errors.round(3).tolist()}."
    check.that(
        errors.mean() < 0.1,
        "The PDs are far too high on average. Class weights and resampling have that effect.",
        gaps,
    )
    check.that(
        np.abs(errors).max() <= 0.04,
        "Rule 3 is broken: a fifth's mean PD is more than 0.04 from its default rate. Can your model follow the bends in the first figure?",
        gaps,
    )
    check.that(reached >= 0.45, "The PDs are calibrated, but the Gini is below 0.45.", found)


@case("the clients default half as often", step="calibration, also graded on held-out rows")
def fit_scorecard(fit_scorecard, rng):
    features, defaulted, *_ = card_sets()
    rows = ((defaulted == 0) | (features.index % 7 < 3)) & (features.index < 6000)
    mean_pd = pds_of(fit_scorecard(features[rows], defaulted[rows]), features[rows]).mean()
    check.that(
        abs(mean_pd - defaulted[rows].mean()) < 0.04,
        "The PDs do not follow the default rate of the clients that are passed in. Fit on the two arguments, not on the notebook's tables.",
        f"The mean PD is {mean_pd:.2f}, and the default rate is {defaulted[rows].mean():.2f}.",
    )


@case(
    "it is fitted on `X_train` and tested on `X_valid`",
    step="ranking, also graded on held-out rows",
)
def fit_scorecard(fit_scorecard, rng):
    *_, reached, found = within_the_rules(fit_scorecard)
    check.that(
        reached >= 0.51,
        "Rules 1 and 2 hold, but the Gini is below 0.51. Choose columns that do not repeat each other, and let their effects bend.",
        found,
    )


FIVE = ["PAY_0", "PAY_3", "PAY_5", "LIMIT_BAL", "PAY_AMT1"]


def on_columns(columns, *steps):
    return make_pipeline(make_column_transformer(("passthrough", columns)), *steps)


def small_booster(directions):
    return HistGradientBoostingClassifier(
        monotonic_cst=directions, max_iter=30, max_depth=3, learning_rate=0.2, random_state=1
    )


def bent(table):
    return np.c_[table[FIVE[:3]].clip(0, 2), np.log(1000 + table[FIVE[3:]])]


@right
def fit_scorecard(features, defaulted):
    model = make_pipeline(FunctionTransformer(bent), StandardScaler(), LogisticRegression())
    return model.fit(features, defaulted)


@right
def fit_scorecard(features, defaulted):
    columns = ["PAY_0", "PAY_2", "PAY_4", "LIMIT_BAL", "PAY_AMT2"]
    return on_columns(columns, small_booster([1, 1, 1, -1, -1])).fit(features, defaulted)


@wrong("Rule 1 is broken")
def fit_scorecard(features, defaulted):
    return make_pipeline(StandardScaler(), LogisticRegression()).fit(features, defaulted)


@wrong("Rule 2 is broken")
def fit_scorecard(features, defaulted):
    return on_columns(FIVE, small_booster(None)).fit(features, defaulted)


@wrong("Rule 3 is broken")
def fit_scorecard(features, defaulted):
    return on_columns(FIVE, StandardScaler(), LogisticRegression()).fit(features, defaulted)


@wrong("Class weights")
def fit_scorecard(features, defaulted):
    logit = LogisticRegression(class_weight="balanced")
    return make_pipeline(FunctionTransformer(bent), logit).fit(features, defaulted)


@wrong("below 0.51")
def fit_scorecard(features, defaulted):
    return on_columns(STATUS[:5], small_booster([1] * 5)).fit(features, defaulted)


@wrong("all 19 columns")
def fit_scorecard(features, defaulted):
    return LogisticRegression().fit(features[STATUS], defaulted)


@wrong("Fit on the two arguments")
def fit_scorecard(features, defaulted):
    everyone = data.card_clients()
    model = make_pipeline(FunctionTransformer(bent), StandardScaler(), LogisticRegression())
    return model.fit(everyone[features.columns], everyone["default"])


# Exercise 4


@examples
def choose_clients(rng):
    pds = rng.permutation(rng.integers(1, 9, 5) / 100 + [0, 0.1, 0.205, 0.3, 0.6])
    yield "every loan is worth making", rng.integers(1, 9, 3) / 100, 900, 2100
    yield "some applicants are refused", pds, 1500, 4000
    yield "the gain is larger than the loss", pds, 3.5, 2.5
    yield "a loan's expected profit is exactly zero", np.array([0.25, pds.min(), 0.5]), 1000, 3000
    yield "a loan is barely worth making", np.array([0.45, pds.min()]), 1, 1
    yield "nobody gets a loan", rng.integers(50, 99, 2) / 100, 100, 700


@right
def choose_clients(pds, gain, loss):
    lend = pds < gain / (gain + loss)
    return lend, (gain - pds[lend] * (gain + loss)).sum() / len(pds)


@right
def choose_clients(pds, gain, loss):
    values = [max(0, gain * (1 - p) - loss * p) for p in pds]
    return [value > 0 for value in values], sum(values) / len(values)


def campaign(lend, pds, gain, loss):
    return lend, np.mean(lend * (gain - pds * (gain + loss)))


@wrong("The profit is an average over the loans made. Refused applicants count too, as 0.")
def choose_clients(pds, gain, loss):
    values = gain - pds * (gain + loss)
    return values > 0, values[values > 0].mean()


@wrong(
    "The cut-off is gain ÷ loss. That ratio is the odds at which a loan breaks even, not the PD."
)
def choose_clients(pds, gain, loss):
    lend = pds < gain / loss
    return lend, np.mean(lend * (gain - pds * (gain + loss)))


@wrong("The profit includes the loans that you refuse. A refusal earns 0.")
def choose_clients(pds, gain, loss):
    values = gain - pds * (gain + loss)
    return values > 0, values.mean()


@wrong("That is the total profit. Return the profit per applicant.")
def choose_clients(pds, gain, loss):
    values = gain - pds * (gain + loss)
    return values > 0, values[values > 0].sum()


@wrong("The gain is counted as certain. It is earned only if the client repays.")
def choose_clients(pds, gain, loss):
    values = gain - pds * loss
    return values > 0, values.clip(0).mean()


@wrong("The cut-off is always 0.2. It must follow from `gain` and `loss`.")
def choose_clients(pds, gain, loss):
    return campaign(pds < 0.2, pds, gain, loss)


@wrong("A loan whose expected profit is exactly zero is made. Lend only when it is above zero.")
def choose_clients(pds, gain, loss):
    return campaign(pds <= gain / (gain + loss), pds, gain, loss)


@wrong("The profit is that of the best loan alone. Average over all the applicants.")
def choose_clients(pds, gain, loss):
    values = gain - pds * (gain + loss)
    return values > 0, values.max()


# Exercise 5


@examples
def refusal_reasons(rng):
    columns = ["late", "bill", "limit", "paid", "cards"]
    typical = pd.Series(rng.integers(4, 8, 5), columns, float)
    weights = rng.permutation([0.5, 0.11, 0.31, 0.07, 0.023]) * [1, 1, -1, -1, 1]

    def applicant(worse_by):
        return pd.DataFrame([typical + np.sign(weights) * worse_by], index=[rng.integers(5, 99)])

    model = KnownLogit(weights, -round(weights @ typical, 1) - 1)
    sizes = rng.permutation([1.0, 2, 3, 4, 2.5])
    yield "every feature counts against the applicant", model, applicant(sizes), typical
    mixed = applicant(np.where(abs(weights) == 0.5, -sizes, sizes))
    yield "a feature is in the applicant's favour", model, mixed, typical
    few = applicant(sizes * [0, 1, 1, -1, 0])
    yield "fewer than three features count against the applicant", model, few, typical
    unused = KnownLogit(np.where([1, 0, 0, 1, 0], weights, 0), -3)
    yield "the model ignores some features", unused, applicant(sizes), typical


def falls_in_pd(model, applicant, typical):
    tables = {c: applicant.assign(**{c: typical[c]}) for c in applicant}
    pds = pd.Series({c: model.predict_proba(table)[0, 1] for c, table in tables.items()})
    return model.predict_proba(applicant)[0, 1] - pds


@right
def refusal_reasons(model, applicant, typical):
    falls = falls_in_pd(model, applicant, typical)
    return list(falls[falls > 0].nlargest(3).index)


@right
def refusal_reasons(model, applicant, typical):
    falls = falls_in_pd(model, applicant, typical).clip(lower=0)
    return [name for fall, name in sorted(zip(-falls, falls.index))[:3] if fall]


@wrong("A feature that is in the applicant's favour is still given as a reason. The fault remains.")
def refusal_reasons(model, applicant, typical):
    sizes = falls_in_pd(model, applicant, typical).abs()
    return list(sizes[sizes > 0].nlargest(3).index)


@wrong("Those features are in the applicant's favour. With a typical value, the PD must fall.")
def refusal_reasons(model, applicant, typical):
    falls = falls_in_pd(model, applicant, typical)
    return list(falls[falls < 0].nsmallest(3).index)


@wrong("The list is filled up to three with features that do not count against the applicant.")
def refusal_reasons(model, applicant, typical):
    return list(falls_in_pd(model, applicant, typical).nlargest(3).index)


@wrong("Those reasons are right, but there are too many. A letter gives at most three.")
def refusal_reasons(model, applicant, typical):
    falls = falls_in_pd(model, applicant, typical)
    return list(falls[falls > 0].sort_values(ascending=False).index)


@wrong("The weakest reasons come first. Begin with the largest fall in the PD.")
def refusal_reasons(model, applicant, typical):
    falls = falls_in_pd(model, applicant, typical)
    return list(falls[falls > 0].nsmallest(3).index)


@wrong("Only values above the typical one are given as reasons. A low value can raise the PD too.")
def refusal_reasons(model, applicant, typical):
    sizes = falls_in_pd(model, applicant, typical).abs()
    return list(sizes[(sizes > 0) & (applicant.iloc[0] > typical)].nlargest(3).index)


# Exercise 6


@examples
def group_error_rates(rng):
    for clause, labels in [
        ("there is one group", ["all"]),
        ("there are several groups", ["young", "old"]),
        ("the labels are numbers", [7, 2, 5]),
    ]:
        cells = [(label, kind, no) for label in labels for kind in (0, 1) for no in (False, True)]
        rows = rng.permutation(np.repeat(range(len(cells)), rng.integers(1, 5, len(cells))))
        groups, defaulted, refused = (np.array(column)[rows] for column in zip(*cells))
        yield clause, defaulted, refused, groups


def counts_by_group(defaulted, refused, groups):
    for label in np.unique(groups):
        rows = groups == label
        yield label, confusion_matrix(defaulted[rows], refused[rows], labels=[0, 1]).ravel()


@right
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: [fp / (tn + fp), fn / (fn + tp)] for label, (tn, fp, fn, tp) in counts}


@right
def group_error_rates(defaulted, refused, groups):
    errors = pd.Series(refused != defaulted).groupby([groups, defaulted]).mean()
    return {label: tuple(row) for label, row in errors.unstack().iterrows()}


@wrong("Both rates are shares of the whole group. Divide by its good clients, or its defaulters.")
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: tuple(cells[1:3] / cells.sum()) for label, cells in counts}


@wrong("The second rate counts the defaulters who were refused. Count those who got a loan.")
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: (fp / (tn + fp), tp / (fn + tp)) for label, (tn, fp, fn, tp) in counts}


@wrong(
    "Those are shares of the clients refused and accepted. Divide by the size of each class. If you use `confusion_matrix`, check the order of its arguments and of its four counts."
)
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: (fp / (tp + fp), fn / (fn + tn)) for label, (tn, fp, fn, tp) in counts}


@wrong("Each pair is in the wrong order. The good clients who were refused come first.")
def group_error_rates(defaulted, refused, groups):
    counts = counts_by_group(defaulted, refused, groups)
    return {label: (fn / (fn + tp), fp / (tn + fp)) for label, (tn, fp, fn, tp) in counts}


@wrong("Each group's errors are divided by the clients of all groups. Stay within the group.")
def group_error_rates(defaulted, refused, groups):
    good, bad = np.bincount(defaulted)
    counts = counts_by_group(defaulted, refused, groups)
    return {label: (fp / good, fn / bad) for label, (_, fp, fn, _) in counts}


@wrong("Every group gets the rates of all the clients together. Select each group's rows first.")
def group_error_rates(defaulted, refused, groups):
    tn, fp, fn, tp = confusion_matrix(defaulted, refused).ravel()
    return dict.fromkeys(np.unique(groups), (fp / (tn + fp), fn / (fn + tp)))


# Exercise 7


@examples(keeps_arguments=True)
def prepare_features(rng):
    for clause, codes, bills in [
        ("the codes and the bills are ordinary", [3, 1, 2], [10, 45, 20]),
        ("some education codes are undocumented", [0, 6, 4], [30, 5, 20]),
        ("a bill is negative, or above the limit", [2, 1, 3], [-20, 170, 0]),
    ]:
        table = pd.DataFrame(rng.integers(-2, 4, (3, 6)), [8, 3, 5], STATUS)
        limits = rng.integers(5, 12, 3) * 10
        yield clause, table.assign(EDUCATION=codes, LIMIT_BAL=limits, BILL_AMT1=bills, PAY_AMT1=9)


def prepared(features, **changes):
    return features.assign(
        EDUCATION=[code if code in (1, 2, 3) else 4 for code in features["EDUCATION"]],
        utilisation=(features["BILL_AMT1"] / features["LIMIT_BAL"]).clip(lower=0),
        late_months=features[STATUS].gt(0).sum(axis="columns"),
    ).assign(**changes)


@right
def prepare_features(features):
    return prepared(features)


@right
def prepare_features(features):
    table = features.copy()
    table.loc[(table["EDUCATION"] < 1) | (table["EDUCATION"] > 3), "EDUCATION"] = 4
    table["late_months"] = sum(table[month] > 0 for month in STATUS)
    table["utilisation"] = np.maximum(table["BILL_AMT1"], 0) / table["LIMIT_BAL"]
    return table


@wrong("The education code 0 is kept. It is not 1, 2 or 3 either.")
def prepare_features(features):
    return prepared(features, EDUCATION=features["EDUCATION"].clip(upper=4))


@wrong("A negative bill gives a negative utilisation. It uses none of the limit.")
def prepare_features(features):
    return prepared(features, utilisation=features["BILL_AMT1"] / features["LIMIT_BAL"])


@wrong("The `PAY_AMT` columns are counted as late months. They are payments, not statuses.")
def prepare_features(features):
    return prepared(features, late_months=(features.filter(like="PAY_") >= 1).sum(axis=1))


@wrong("A negative bill is counted as a positive one. It should count as 0.")
def prepare_features(features):
    return prepared(features, utilisation=features["BILL_AMT1"].abs() / features["LIMIT_BAL"])


# Exercise 8


@examples
def scorecard_points(rng):
    yield "the odds are the base odds", np.array([0.1]), rng.integers(300, 700), 9, 40
    yield "the PDs vary", rng.integers(1, 99, 4) / 100, 500, rng.integers(5, 30), 35


@right
def scorecard_points(p, base_points, base_odds, doubling):
    factor = doubling / math.log(2)
    offset = base_points - factor * math.log(base_odds)
    return [offset + factor * math.log(1 / chance - 1) for chance in p]


@right
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points - doubling * (np.log2(p) - np.log2(1 - p) + np.log2(base_odds))


@wrong("Those points come from the odds of defaulting. Safer clients must get more points.")
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points + doubling * np.log2(p / (1 - p) / base_odds)


@wrong("The odds are taken as 1 / PD. Odds compare the chance of repaying with that of default.")
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points + doubling * np.log2(1 / p / base_odds)


@wrong("A natural logarithm does not count doublings.")
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points + doubling * np.log((1 - p) / p / base_odds)


@wrong("Odds of 1 to 1 get the base points. Measure from `base_odds`.")
def scorecard_points(p, base_points, base_odds, doubling):
    return base_points + doubling * np.log2((1 - p) / p)
