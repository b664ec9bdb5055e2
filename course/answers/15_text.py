"""Lesson 15: examples, planted cases and model-written answers."""

import re
from collections import Counter
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import balanced_accuracy_score, f1_score
from sklearn.model_selection import (
    GroupKFold,
    GroupShuffleSplit,
    KFold,
    StratifiedKFold,
    cross_val_predict,
    cross_val_score,
    train_test_split,
)
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import normalize

from course.answers import case, examples, right, wrong
from helpers import check

EQUIVALENT = {
    "accuracy_on_new_wording: KFold(3, shuffle=True, random_state=0) → KFold(2, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
    "accuracy_on_new_wording: KFold(3, shuffle=True, random_state=0) → KFold(4, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
    "route_complaints: StratifiedKFold(3, shuffle=True, random_state=0) → StratifiedKFold(2, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
    "route_complaints: StratifiedKFold(3, shuffle=True, random_state=0) → StratifiedKFold(4, shuffle=True, random_state=0)": "The number of folds is the student's choice.",
    "route_complaints: min_df=2 → min_df=1": "The model is the student's choice.",
    "route_complaints: min_df=2 → min_df=3": "The model is the student's choice.",
    "route_complaints: C=10 → C=9": "The model is the student's choice.",
    "route_complaints: C=10 → C=11": "The model is the student's choice.",
    "route_complaints: max_iter=300 → max_iter=299": "The model is the student's choice.",
    "route_complaints: max_iter=300 → max_iter=301": "The model is the student's choice.",
    "route_complaints: correct[confidence >= c].mean() >= target → correct[confidence >= c].mean() > target": "It moves the estimated cut-off by very little, which is just as sound.",
    "route_complaints: confidence >= c → confidence > c": "It moves the estimated cut-off by very little, which is just as sound.",
    "route_complaints: new.max(axis=1) >= cutoff → new.max(axis=1) > cutoff": "It moves the estimated cut-off by very little, which is just as sound.",
}


# Exercise 1


@examples
def ngrams_of(rng):
    words = ["bank", "loan", "late", "fee", "card", "debt", "paid", "never", "owed", "sent"]
    a, b, c, d = (str(word) for word in rng.choice(words, 4, replace=False))
    yield "the text is plain", f"{a} {b} {c}", 1
    yield "the text is plain", f"{a} {b} {c} {d} {a} {b}", 3
    yield "there are capitals and repeats", f"I {a.upper()} a {b.title()} a {b}", 1
    yield "there are digits or punctuation", f"{a}, {b}-{c}: $35 {d}2go!", 2
    yield "there are masks", f"{a} XXXX {b} XX/XX/XXXX {c} X XXXXXX {d}", 2
    yield "a real word contains an x", f"Exxon tax XXXX Xerox {d}", 1
    yield "the text has fewer than n tokens", f"{c} {d}", 4


def runs(tokens, n):
    return [" ".join(run) for run in zip(*(tokens[i:] for i in range(n)))]


def unmasked(tokens):
    return [token for token in tokens if token.strip("x")]


def letters(text):
    return re.findall("[a-z]+", text.lower())


@right
def ngrams_of(text, n):
    spaced = "".join(c if c.isalpha() else " " for c in text.lower())
    return runs(unmasked(spaced.split()), n)


@right
def ngrams_of(text, n):
    return runs(re.findall("[a-z]*[a-wyz][a-z]*", text.lower()), n)


@wrong("The text is cut at spaces only, so digits and punctuation stay in the tokens.")
def ngrams_of(text, n):
    return runs(unmasked(text.lower().split()), n)


@wrong("The masks are still there. Drop each token that consists only of x's.")
def ngrams_of(text, n):
    return runs(letters(text), n)


@wrong("Real words with an x are dropped too. A mask consists only of x's.")
def ngrams_of(text, n):
    return runs([token for token in letters(text) if "x" not in token], n)


@wrong("Only masks of certain lengths are dropped. A mask may have any number of x's.")
def ngrams_of(text, n):
    return runs([token for token in letters(text) if token not in ("xx", "xxxx")], n)


@wrong("Digits are kept in the tokens. A token has only the letters a to z.")
def ngrams_of(text, n):
    return runs(unmasked(re.findall(r"\w+", text.lower())), n)


@wrong("The last n-gram is missing. Check where your loop ends.")
def ngrams_of(text, n):
    return runs(unmasked(letters(text)), n)[:-1]


@wrong("The last entries have fewer than `n` tokens. Stop when a whole n-gram no longer fits.")
def ngrams_of(text, n):
    tokens = unmasked(letters(text))
    return [" ".join(tokens[i : i + n]) for i in range(len(tokens))]


@wrong("Punctuation and digits are deleted, which joins words. They should separate tokens.")
def ngrams_of(text, n):
    return runs(unmasked(re.sub("[^a-z ]", "", text.lower()).split()), n)


@wrong("A real word that begins with x is dropped too. A mask consists only of x's.")
def ngrams_of(text, n):
    return runs([token for token in letters(text) if not token.startswith("x")], n)


@wrong("A real word with two x's in it is dropped too. A mask consists only of x's.")
def ngrams_of(text, n):
    return runs([token for token in letters(text) if "xx" not in token], n)


@wrong("The n-grams do not overlap. A new one starts at every token.")
def ngrams_of(text, n):
    return runs(unmasked(letters(text)), n)[::n]


@wrong("Repeated n-grams are listed only once. Keep every one.")
def ngrams_of(text, n):
    return list(dict.fromkeys(runs(unmasked(letters(text)), n)))


# Exercise 2


@examples(without=("TfidfTransformer", "TfidfVectorizer"))
def tf_idf_rows(rng):
    yield "every text has every word", rng.integers(1, 7, (2, 3))
    yield "no word is repeated in a text", rng.permutation([[1, 1, 0], [1, 0, 0], [1, 1, 1]])
    present = np.array([[1, 0, 1, 0], [1, 1, 0, 0], [1, 1, 0, 1]])
    yield "some words are rarer than others", present * rng.integers(2, 7, (3, 4))
    yield "a text has no words", np.array([[1, 1], [0, 0], [0, 1]]) * rng.integers(1, 7, (3, 2))


def smooth_idf(counts, log=np.log):
    return 1 + log((1 + len(counts)) / (1 + np.count_nonzero(counts, axis=0)))


@right
def tf_idf_rows(counts):
    return normalize(counts * smooth_idf(counts))


@right
def tf_idf_rows(counts):
    rows = counts @ np.diag(smooth_idf(counts))
    return [row / (np.sqrt(row @ row) or 1) for row in rows]


@wrong("The idf counts every use of a word. It should count the texts that contain the word.")
def tf_idf_rows(counts):
    return normalize(counts * (1 + np.log((1 + len(counts)) / (1 + counts.sum(axis=0)))))


@wrong("The rows are not divided by their lengths.")
def tf_idf_rows(counts):
    return counts * smooth_idf(counts)


@wrong("Each row is divided by its sum. Divide by the root of its sum of squares.")
def tf_idf_rows(counts):
    return normalize(counts * smooth_idf(counts), "l1")


@wrong("The rows are scaled before the idf is applied, so their final length is not 1.")
def tf_idf_rows(counts):
    return normalize(counts) * smooth_idf(counts)


@wrong("A text with no words gives 0 / 0, which is NaN. Its row must stay zero.")
def tf_idf_rows(counts):
    weights = counts * smooth_idf(counts)
    return weights / np.linalg.norm(weights, axis=1, keepdims=True)


@wrong("The idf lacks its leading 1, so a word that is in every text gets no weight.")
def tf_idf_rows(counts):
    return normalize(counts * (smooth_idf(counts) - 1))


@wrong("N is taken as the number of words. It is the number of texts, which are the rows.")
def tf_idf_rows(counts):
    return normalize(counts * (1 + np.log((1 + counts.shape[1]) / (1 + (counts > 0).sum(axis=0)))))


@wrong("The logarithm has base 10. The formula uses the natural logarithm.")
def tf_idf_rows(counts):
    return normalize(counts * smooth_idf(counts, np.log10))


@wrong("Write this one yourself")
def tf_idf_rows(counts):
    return TfidfTransformer().fit_transform(counts).toarray()


@wrong(
    "Each row is divided by its number of words. Divide by its length after the idf is applied: the root of its sum of squares."
)
def tf_idf_rows(counts):
    idf = 1 + np.log((1 + len(counts)) / (1 + np.count_nonzero(counts, axis=0)))
    return counts * idf / np.maximum(counts.sum(axis=1, keepdims=True), 1)


@wrong(
    "The weights lose their decimals before the rows are scaled. An array of whole numbers, such as a copy of `counts`, cannot hold fractions."
)
def tf_idf_rows(counts):
    idf = 1 + np.log((1 + len(counts)) / (1 + np.count_nonzero(counts, axis=0)))
    weights = np.floor(counts * idf)
    return weights / np.maximum(np.linalg.norm(weights, axis=1, keepdims=True), 1)


# Exercise 3


@examples(without=("MultinomialNB",))
def word_probabilities(rng):
    yield "each desk has one text, and alpha is 0", rng.integers(1, 7, (2, 3)), np.arange(2), 0
    yield "each desk has one text", rng.integers(0, 7, (2, 2)), np.arange(2), 1
    yield "a desk has several texts", rng.integers(0, 6, (5, 4)), np.array([2, 0, 1, 2, 0]), 1
    counts = rng.integers(1, 6, (4, 3)) * [[1, 0, 1], [1, 1, 0], [1, 0, 1], [0, 0, 1]]
    yield "alpha is a fraction", counts, np.array([1, 0, 1, 1]), int(rng.integers(2, 8)) / 10


def desk_totals(counts, desks):
    return np.eye(desks.max() + 1)[desks].T @ counts


@right
def word_probabilities(counts, desks, alpha):
    return normalize(desk_totals(counts, desks) + alpha, "l1")


@right
def word_probabilities(counts, desks, alpha):
    totals = pd.DataFrame(counts).groupby(desks).sum()
    return (totals + alpha).div(totals.sum(axis=1) + alpha * counts.shape[1], axis=0).to_numpy()


@wrong("The denominator gains alpha only once. It is added for each of the V words.")
def word_probabilities(counts, desks, alpha):
    totals = desk_totals(counts, desks)
    return (totals + alpha) / (totals.sum(axis=1, keepdims=True) + alpha)


@wrong("Alpha is missing from the denominator, so the rows add up to more than 1.")
def word_probabilities(counts, desks, alpha):
    totals = desk_totals(counts, desks)
    return (totals + alpha) / totals.sum(axis=1, keepdims=True)


@wrong(
    "A desk with several texts is smoothed too much. Add up its texts' counts, without averaging, and only then add alpha."
)
def word_probabilities(counts, desks, alpha):
    return normalize(desk_totals(counts + alpha, desks), "l1")


@wrong("Each word is shared out among the desks. Each desk's row should add up to 1 instead.")
def word_probabilities(counts, desks, alpha):
    return normalize(desk_totals(counts, desks) + alpha, "l1", axis=0)


@wrong("The denominator counts the desk's texts. It should count all the words in them.")
def word_probabilities(counts, desks, alpha):
    texts = np.bincount(desks)[:, None]
    return (desk_totals(counts, desks) + alpha) / (texts + alpha * counts.shape[1])


@wrong("The desks are in order of first appearance. Row k must belong to desk k.")
def word_probabilities(counts, desks, alpha):
    return normalize(desk_totals(counts, desks) + alpha, "l1")[pd.unique(desks)]


@wrong("A word counts only once in each text. Count every use of it.")
def word_probabilities(counts, desks, alpha):
    return normalize(desk_totals(counts > 0, desks) + alpha, "l1")


@wrong("V is taken as the number of desks. It is the number of words, which are the columns.")
def word_probabilities(counts, desks, alpha):
    totals = desk_totals(counts, desks)
    return (totals + alpha) / (totals.sum(axis=1, keepdims=True) + alpha * len(totals))


@wrong("V is taken as the number of texts. It is the number of words, which are the columns.")
def word_probabilities(counts, desks, alpha):
    totals = desk_totals(counts, desks)
    return (totals + alpha) / (totals.sum(axis=1, keepdims=True) + alpha * len(counts))


@wrong("V counts only the words that the desk has seen. It is the size of the whole vocabulary.")
def word_probabilities(counts, desks, alpha):
    totals = desk_totals(counts, desks)
    return (totals + alpha) / (totals + alpha * (totals > 0)).sum(axis=1, keepdims=True)


# Exercise 4: a planted model, whose true accuracy is known.

KEYWORDS = {
    "card": ["card", "visa", "rewards", "cashback", "merchant"],
    "debt_collection": ["debt", "collector", "harass", "owed", "agency"],
    "loan": ["loan", "student", "vehicle", "lease", "payday"],
    "mortgage": ["mortgage", "escrow", "foreclosure", "house", "refinance"],
}
FILLERS = np.array(["".join(word) for word in product("bdklmprstv", "aeiou", "gnz", "aeiou", "kt")])


def invented_complaints(rng, size, clear_share):
    """Clear complaints begin with three of their desk's keywords. Vague ones hold only noise."""
    desks = rng.choice(list(KEYWORDS), size)
    clear = rng.permutation(np.arange(size) < clear_share * size)
    keywords, noise = rng.integers(5, size=(size, 3)), rng.choice(FILLERS, (size, 8))
    texts = [
        " ".join([KEYWORDS[desk][k] for k in chosen if is_clear] + list(rest))
        for desk, is_clear, chosen, rest in zip(desks, clear, keywords, noise)
    ]
    dates = pd.date_range("2018-01-01", periods=size)
    table = pd.DataFrame({"date_received": dates, "narrative": texts, "product": desks.tolist()})
    return table.set_axis(table.index + 5000), clear


class LetterReader(ClassifierMixin, BaseEstimator):
    """Knows the keywords of the desks it has met, and each training text but for its last word."""

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.seen_ = {text.rsplit(" ", 1)[0]: desk for text, desk in zip(X, y)}
        return self

    def predict(self, X):
        desk_of = {word: desk for desk in self.classes_ for word in KEYWORDS[desk]}
        guesses = [desk_of.get(text.split()[0], self.classes_[0]) for text in X]
        desks = [str(self.seen_.get(t.rsplit(" ", 1)[0], g)) for t, g in zip(X, guesses)]
        check.note(([str(text) for text in X], desks))
        return np.array(desks)


def form_letters(rng, clear_share):
    """Each letter is sent three times, with another last word. Also gives the true accuracy."""
    letters, clear = invented_complaints(rng, 600, clear_share)
    copies = [
        letters.assign(narrative=letters["narrative"] + ending, family=range(len(letters)))
        for ending in (" thanks", " regards", " sincerely")
    ]
    table = pd.concat(copies).iloc[rng.permutation(3 * len(letters))]
    table = table.assign(date_received=np.sort(table["date_received"])).reset_index(drop=True)
    return table, np.mean(clear | (letters["product"] == "card"))


def expect_whole_accuracy(estimate, table, notes):
    """Compare the estimate with other scores of the very predictions that the model made."""
    desk_of = dict(zip(table["narrative"], table["product"]))
    folds = [([desk_of.get(text, "") for text in texts], desks) for texts, desks in notes]
    hits = [np.equal(*fold) for fold in folds]
    if not hits:
        return
    accuracies = [fold.mean() for fold in hits]
    averages = np.array([np.mean(accuracies), np.median(accuracies), np.concatenate(hits).mean()])
    if np.abs(averages - estimate).min() < 1e-9:
        return
    found = f"It gave {estimate:.3f}, and the folds' mean accuracy is {averages[0]:.3f}."
    scored = [text for texts, _ in notes for text in texts]
    # Rounding can turn an average into one fold's score. Sets that overlap are not folds.
    if np.abs(averages - estimate).min() > 0.005 and len(set(scored)) == len(scored):
        check.that(
            np.abs(np.subtract(accuracies, estimate)).min() > 1e-9,
            "That is the score of a single fold. The best fold flatters the model, and the worst wrongs it. Average them all.",
            found,
        )
    pooled = [np.concatenate(part) for part in zip(*folds)]
    for name, measure in [
        ("a macro F1", partial(f1_score, average="macro")),
        ("a weighted F1", partial(f1_score, average="weighted")),
        ("a balanced accuracy", balanced_accuracy_score),
    ]:
        scores = np.array([np.mean([measure(*fold) for fold in folds]), measure(*pooled)])
        check.that(
            np.abs(scores - estimate).min() > 1e-9,
            "That is another measure. The task asks for the accuracy: the share of complaints that get the right desk.",
            f"It gave {estimate:.3f}, which is {name}.",
        )


@case("the model can do little but remember letters")
def accuracy_on_new_wording(accuracy_on_new_wording, rng):
    table, truth = form_letters(rng, 0.1)
    estimate = accuracy_on_new_wording(LetterReader(), table)
    found = f"It gave {estimate:.2f}, and the true accuracy is {truth:.2f}."
    check.that(estimate <= 1, "Return the accuracy as a fraction.", found)
    check.that(
        estimate < truth + 0.2,
        "The model is still scored on wording that it was fitted on. Texts need not be identical to be copies of one letter. (If you pass `groups`, note that only a splitter made for groups reads them.)",
        found,
    )
    check.that(
        estimate > truth - 0.2,
        "The estimate is far too low. Return the accuracy, and let every desk occur in the training rows.",
        found,
    )
    expect_whole_accuracy(estimate, table, accuracy_on_new_wording.notes)


@case("the model really understands most letters")
def accuracy_on_new_wording(accuracy_on_new_wording, rng):
    table, truth = form_letters(rng, 0.8)
    estimate = accuracy_on_new_wording(LetterReader(), table)
    check.that(
        abs(estimate - truth) < 0.14,
        "The estimate misses the skill of a good model. Score the given model, and keep each text beside its own desk.",
        f"It gave {estimate:.2f}, and the true accuracy is {truth:.2f}.",
    )
    expect_whole_accuracy(estimate, table, accuracy_on_new_wording.notes)


def mean_accuracy(model, rows, folds, groups=None):
    return cross_val_score(
        model, rows["narrative"], rows["product"], cv=folds, groups=groups
    ).mean()


@right
def accuracy_on_new_wording(model, table):
    return mean_accuracy(model, table, GroupKFold(5), table["family"])


@right
def accuracy_on_new_wording(model, table):
    split = GroupShuffleSplit(1, test_size=0.25, random_state=1)
    return mean_accuracy(model, table, split, table["family"])


@wrong("still scored on wording")
def accuracy_on_new_wording(model, table):
    return mean_accuracy(model, table, StratifiedKFold(5, shuffle=True, random_state=0))


@wrong("still scored on wording")
def accuracy_on_new_wording(model, table):
    return mean_accuracy(model, table.sort_values("date_received"), KFold(3))


@wrong("still scored on wording")
def accuracy_on_new_wording(model, table):
    return mean_accuracy(model, table, GroupKFold(3), table["narrative"])


@wrong("still scored on wording")
def accuracy_on_new_wording(model, table):
    rows = table.drop_duplicates("family")
    fitted = clone(model).fit(rows["narrative"], rows["product"])
    return fitted.score(rows["narrative"], rows["product"])


@wrong("misses the skill of a good model")
def accuracy_on_new_wording(model, table):
    return table["product"].value_counts(normalize=True).max()


@wrong("the score of a single fold")
def accuracy_on_new_wording(model, table):
    X, y = table["narrative"], table["product"]
    return cross_val_score(model, X, y, cv=GroupKFold(3), groups=table["family"]).max()


@wrong("The task asks for the accuracy")
def accuracy_on_new_wording(model, table):
    rows = table.drop_duplicates("family")
    return cross_val_score(model, rows["narrative"], rows["product"], scoring="f1_macro").mean()


@wrong("let every desk occur")
def accuracy_on_new_wording(model, table):
    return mean_accuracy(model, table, GroupKFold(3), table["product"])


# Exercise 5


@examples
def draw_coverage_curve(rng):
    confidence = np.sort(rng.choice(np.arange(30, 100), 7, replace=False)) / 100
    correct, order = np.array([0, 0, 1, 1, 0, 1, 1]) == 1, rng.permutation(7)
    yield "all confidences differ", confidence[order], correct[order], rng.integers(70, 80) / 100
    tied = confidence[[0, 1, 1, 3, 3, 3, 6]]
    yield "some confidences tie", tied[order], correct[order], rng.integers(81, 89) / 100


def draw_curve(ax, points, target):
    ax.plot(*zip(*points), label="Model")
    ax.plot([0, 1], [target, target], label="Target")
    ax.set(xlabel="Coverage", ylabel="Accuracy")
    ax.legend()


def masks(confidence):
    return confidence >= np.unique(confidence)[:, None]


@right
def draw_coverage_curve(ax, confidence, correct, target):
    draw_curve(ax, [(m.mean(), correct[m].mean()) for m in masks(confidence)[::-1]], target)


@right
def draw_coverage_curve(ax, confidence, correct, target):
    totals = pd.Series(correct).groupby(-confidence).agg(["sum", "size"]).cumsum()
    ax.plot(totals["size"] / len(correct), totals["sum"] / totals["size"], "o-", label="router")
    ax.hlines(target, 0, 1, label="required")
    ax.set(xlabel="share routed", ylabel="share right")
    ax.legend()


@wrong("The horizontal axis shows the cut-off. It should show the share that is routed.")
def draw_coverage_curve(ax, confidence, correct, target):
    draw_curve(ax, [(confidence[m].min(), correct[m].mean()) for m in masks(confidence)], target)


@wrong("The right decisions are divided by all complaints. Divide by the routed ones.")
def draw_coverage_curve(ax, confidence, correct, target):
    draw_curve(ax, [(m.mean(), np.mean(correct & m)) for m in masks(confidence)], target)


@wrong("The least confident complaints are routed first. Route those at or above the cut-off.")
def draw_coverage_curve(ax, confidence, correct, target):
    draw_curve(ax, [(m.mean(), correct[m].mean()) for m in masks(-confidence)], target)


@wrong("Full coverage is missing. A complaint whose confidence equals the cut-off is routed too.")
def draw_coverage_curve(ax, confidence, correct, target):
    draw_curve(ax, [(m.mean(), correct[m].mean()) for m in masks(confidence)[1:]], target)


@wrong("Tied complaints are routed one by one. A cut-off routes them together.")
def draw_coverage_curve(ax, confidence, correct, target):
    routed = np.arange(1, len(correct) + 1)
    accuracy = correct[np.argsort(-confidence)].cumsum() / routed
    draw_curve(ax, zip(routed / len(correct), accuracy), target)


# Exercise 6


def routed_by(route_complaints, history, texts, target):
    result = route_complaints(history.copy(), texts.copy(), target)
    check.that(
        isinstance(result, (tuple, list)) and len(result) == 2,
        "Return two arrays: `desks, automatic`. Until you have a cut-off, make `automatic` all True.",
    )
    desks, automatic = map(np.asarray, result)
    check.that(
        desks.shape == automatic.shape == (len(texts),),
        "Both arrays need one entry for each of the new texts, routed or not.",
    )
    check.that(
        set(desks) <= set(history["product"]),
        "Each entry of `desks` must be a name from the column `product`, also for a doubtful text.",
    )
    check.that(set(automatic) <= {True, False}, "Each entry of `automatic` must be True or False.")
    return desks, automatic.astype(bool)


@case("half of the complaints are clear", step="the desks")
def route_complaints(route_complaints, rng):
    (history, _), (new, clear) = (invented_complaints(rng, size, 0.5) for size in (800, 300))
    texts = new["narrative"]
    desks, _ = routed_by(route_complaints, history, texts, 0.8)
    accuracy = np.mean((desks == new["product"])[clear])
    check.that(
        accuracy > 0.85,
        "Clear complaints go to the wrong desks. Use one fitted vocabulary for old and new texts, keep their order, and take the desks' names from `classes_`.",
        f"It was right for {accuracy:.0%} of them.",
    )


@case("half of the complaints are vague", step="the cut-off")
def route_complaints(route_complaints, rng):
    (history, clear), (new, _) = (invented_complaints(rng, 800, 0.5) for _ in range(2))
    desks, strict = routed_by(route_complaints, history, new["narrative"], 0.9)
    _, lenient = routed_by(route_complaints, history, new["narrative"], 0.5)
    accuracy = np.sum((desks == new["product"]) & strict) / max(strict.sum(), 1)
    outcome = (
        f"{strict.mean():.0%}, with an accuracy of {accuracy:.0%}" if strict.any() else "nothing"
    )
    found = f"For a target of 90% it routed {outcome}. For a target of 50% it routed {lenient.mean():.0%}."
    check.that(
        lenient.mean() > 0.3,
        "Few complaints are routed even for a low target, so the cut-off is too high. Of the cut-offs that reach the target, take the lowest.",
        found,
    )
    if (strict == lenient).all():
        # If the vague complaints share a few wordings, a model cannot memorise their desks.
        wordings = rng.choice(FILLERS[:20], len(history))
        alike = history.assign(narrative=history["narrative"].where(clear, wordings))
        high, low = (routed_by(route_complaints, alike, alike["narrative"], t) for t in (0.9, 0.5))
        check.that(
            (high[1] == low[1]).all(),
            "The cut-off is chosen on rows that the model has memorised, where every target seems to be reached. Use rows that the model was not fitted on.",
            found,
        )
        check.that(
            False,
            "The same complaints are routed whatever the target is. The cut-off is not a fixed number: find it from `target`.",
            found,
        )
    check.that(
        lenient.mean() > 0.88,
        "A low target should let nearly everything be routed. The cut-off is not the target itself: it is the lowest confidence at which the held-out accuracy reaches the target.",
        found,
    )
    check.that(
        strict.mean() > 0.3,
        "Too few complaints are routed for a high target, although half of them are clear. The accuracy that must reach the target is that of the routed rows alone.",
        found,
    )
    check.that(
        strict.mean() < 0.85,
        "Nearly everything is routed, and the target is missed. Both the confidences and the desks that you judge must come from rows that the model was not fitted on.",
        found,
    )
    check.that(accuracy > 0.75, "The routed complaints fall well short of the target.", found)
    other_mail = new["narrative"].copy()
    other_mail.iloc[400:] = " ".join(rng.choice(FILLERS, 150))
    other_desks, other_strict = routed_by(route_complaints, history, other_mail, 0.9)
    if ((other_desks != desks) | (other_strict != strict))[:400].any():
        again = routed_by(route_complaints, history, new["narrative"], 0.9)
        check.that(
            np.array_equal(again[0], desks) and np.array_equal(again[1], strict),
            "The same complaints give different decisions each time. Fix `random_state`.",
        )
        check.that(
            False,
            "A decision changes when other new texts change. Learn the vocabulary, the idfs and the cut-off from `history` alone.",
        )


def tfidf_logit(C=10):
    return make_pipeline(TfidfVectorizer(), LogisticRegression(C=C))


def lowest_cutoff(probabilities, desks, target):
    order = np.argsort(-probabilities.max(axis=1))
    hits = (np.unique(desks)[probabilities.argmax(axis=1)] == np.asarray(desks))[order]
    enough = hits.cumsum() >= target * np.arange(1, len(hits) + 1)
    return probabilities.max(axis=1)[order][enough].min(initial=1)


def decisions(model, texts, cutoff):
    return model.predict(texts), model.predict_proba(texts).max(axis=1) >= cutoff


def fitted_with_cutoff(model, history, target, seed=1):
    train, valid = train_test_split(history, test_size=0.25, random_state=seed)
    model.fit(train["narrative"], train["product"])
    return model, lowest_cutoff(model.predict_proba(valid["narrative"]), valid["product"], target)


@right
def route_complaints(history, texts, target):
    model, cutoff = fitted_with_cutoff(tfidf_logit(1), history, target)
    return [list(part) for part in decisions(model, texts, cutoff)]


@right
def route_complaints(history, texts, target):
    model = make_pipeline(CountVectorizer(ngram_range=(1, 2)), MultinomialNB())
    X, y = history["narrative"], history["product"]
    held_out = cross_val_predict(model, X, y, cv=3, method="predict_proba")
    return decisions(model.fit(X, y), texts, lowest_cutoff(held_out, y, target))


@wrong("take the lowest")
def route_complaints(history, texts, target):
    return decisions(fitted_with_cutoff(tfidf_logit(), history, target)[0], texts, 0.999)


@wrong("rows that the model has memorised")
def route_complaints(history, texts, target):
    X, y = history["narrative"], history["product"]
    model = tfidf_logit().fit(X, y)
    return decisions(model, texts, lowest_cutoff(model.predict_proba(X), y, target))


@wrong("not a fixed number")
def route_complaints(history, texts, target):
    return decisions(fitted_with_cutoff(tfidf_logit(), history, target)[0], texts, 0.7)


@wrong("is not the target itself")
def route_complaints(history, texts, target):
    return decisions(tfidf_logit().fit(history["narrative"], history["product"]), texts, target)


@wrong("other new texts change")
def route_complaints(history, texts, target):
    vectoriser = TfidfVectorizer().fit([*history["narrative"], *texts])
    X, y = vectoriser.transform(history["narrative"]), history["product"]
    held_out = cross_val_predict(MultinomialNB(), X, y, cv=3, method="predict_proba")
    cutoff = lowest_cutoff(held_out, y, target)
    return decisions(MultinomialNB().fit(X, y), vectoriser.transform(texts), cutoff)


@wrong("go to the wrong desks")
def route_complaints(history, texts, target):
    return [history["product"].mode()[0]] * len(texts), np.full(len(texts), target < 0.6)


# Exercise 7


@examples
def unknown_word_share(rng):
    a, b, c, d, e = rng.permutation(["fee", "app", "scam", "loan", "late"]).tolist()
    yield "no token is repeated", [[a, b]], [[a, c, d, e, b][: rng.integers(3, 6)]]
    yield "tokens are repeated", [[a], [b, c]], [[c, *[d] * rng.integers(2, 6), b], [a, e]]


@right
def unknown_word_share(known, new):
    uses, old = Counter(sum(new, [])), sum(known, [])
    return 1 - sum(uses[word] for word in set(old)) / uses.total()


@wrong("Each distinct word counts once. Count every token, with its repeats.")
def unknown_word_share(known, new):
    distinct = set(sum(new, []))
    return len(distinct - set(sum(known, []))) / len(distinct)


@wrong("That is the mean of the texts' own shares. Pool all the tokens first.")
def unknown_word_share(known, new):
    return np.mean([np.mean([token not in sum(known, []) for token in text]) for text in new])


@wrong("That is the share of the tokens that are known. Count those that are not.")
def unknown_word_share(known, new):
    return np.isin(sum(new, []), sum(known, [])).mean()


@right
def unknown_word_share(known, new):
    return (~pd.Series(new).explode().isin(pd.Series(known).explode())).mean()
