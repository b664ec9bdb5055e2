"""Lesson 15: examples, planted cases and model-written answers."""

import re
from collections import Counter

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin, clone
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import ShuffleSplit, cross_val_predict, train_test_split
from sklearn.preprocessing import normalize

from course.answers import case, examples, right, wrong
from helpers import check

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


@wrong("The text is cut at spaces only. Any character that is not a letter must separate tokens.")
def ngrams_of(text, n):
    return runs(unmasked([word.strip(".,!?") for word in text.lower().split()]), n)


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


@wrong(
    "The idf counts every use of a word, and not the texts that contain it. Also, each row is divided by its sum, and not by the root of its sum of squares."
)
def tf_idf_rows(counts):
    weights = counts * (1 + np.log((1 + len(counts)) / (1 + counts.sum(axis=0))))
    totals = weights.sum(axis=1, keepdims=True)
    return weights / np.where(totals == 0, 1, totals)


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


# Exercise 4


def some_words(rng, count):
    words = ["bank", "Loan", "late", "fee", "card", "DEBT", "paid", "never", "owed", "isn't"]
    return rng.choice(words, count, replace=False).tolist()


def prepared(prepare_email, email):
    text = prepare_email(email)
    check.that(isinstance(text, str), "Return the prepared text as one string.")
    return text, f"For {email[:90]!r} it gave {text[:90]!r}."


@case("an email has several lines")
def prepare_email(prepare_email, rng):
    words = some_words(rng, 5)
    text, found = prepared(prepare_email, " ".join(words))
    check.that(
        text == " ".join(words),
        "Even a plain line of words is changed. Its words, capitals, apostrophes and spaces must all stay.",
        found,
    )
    text, found = prepared(prepare_email, "\n".join(words))
    check.that(
        text != "".join(words),
        "Words that stood apart in the email are still joined into one. Which step removes what stood between them?",
        found,
    )
    check.that(
        text == " ".join(words),
        "The lines of an email must become one line, with all its words and one space between them.",
        found,
    )
    text, found = prepared(prepare_email, "{}\t{}\u00a0{}\r\n{}  {}".format(*words))
    check.that(
        text.replace(" ", "") != "".join(words) or len(text.split()) == len(words),
        "Line breaks are mended, but other white space still joins words. Emails also hold tabs and no-break spaces.",
        found,
    )
    check.that(
        text == " ".join(words),
        "Tabs, no-break spaces or repeated spaces are not dealt with. Each gap must become one ordinary space.",
        found,
    )


@case("an email needs each of the other steps")
def prepare_email(prepare_email, rng):
    first, second, third = some_words(rng, 3)
    text, found = prepared(prepare_email, f"{first} {second}\nSent from my {third}")
    check.that(
        text == f"{first} {second}",
        "The phone's footer is not cut off cleanly. That step must stay, and it needs the line break to be still there.",
        found,
    )
    text, found = prepared(prepare_email, f"<p>{first}<br>{second}</p> {third}")
    check.that(
        text == f"{first} {second} {third}",
        "Each HTML tag must become a gap, and the words between tags must stay. That step did no harm.",
        found,
    )
    account, amount = rng.integers(100_000, 1_000_000), rng.integers(10_000, 100_000)
    text, found = prepared(prepare_email, f"{first} {account}, ${amount}.")
    check.that(
        text == f"{first} XXXX, ${amount}.",
        "A number of six digits or more must become XXXX, and shorter numbers and punctuation must stay.",
        found,
    )
    symbol = chr(rng.integers(0x1F600, 0x1F640))
    text, found = prepared(prepare_email, f"{first} {symbol} {second}\u00ae {third}\x07")
    check.that(
        text.isascii() and text.isprintable(),
        "A character that the archive cannot store gets through. That rule must still hold, so mend its line and do not drop it.",
        found,
    )
    check.that(
        text.split() == [first, second, third],
        "Only the characters that the archive cannot store should go. The words beside them must stay as they are.",
        found,
    )
    check.that(
        text == f"{first} {second} {third}",
        "A removed symbol leaves two spaces behind. Tidy the spaces after the symbols have gone.",
        found,
    )


def without_extras(email):
    text = re.sub("<[^>]*>", " ", email.split("\nSent from my")[0])
    return re.sub("[0-9]{6,}", "XXXX", text)


def one_line(text):
    return " ".join(text.split())


@right
def prepare_email(email):
    return one_line(re.sub(r"[^ -~\s]", "", without_extras(email)))


@right
def prepare_email(email):
    text = re.sub(r"\s", " ", without_extras(email))
    return one_line("".join(c for c in text if c.isascii() and c.isprintable()))


@right
def prepare_email(email):
    return " ".join(re.findall("[!-~]+", without_extras(email)))


@wrong("still joined into one")
def prepare_email(email):
    return one_line(re.sub("[^ -~]", "", email))


@wrong("cannot store gets through")
def prepare_email(email):
    return one_line(without_extras(email))


@wrong("must become one line")
def prepare_email(email):
    return email


@wrong("other white space still joins words")
def prepare_email(email):
    return one_line(re.sub(r"[^ -~\n]", "", without_extras(email)))


@wrong("footer is not cut off")
def prepare_email(email):
    return one_line(without_extras(re.sub("[^ -~]", " ", email)))


@wrong("leaves two spaces behind")
def prepare_email(email):
    return re.sub("[^ -~]", "", one_line(without_extras(email)))


@wrong("Each gap must become one ordinary space")
def prepare_email(email):
    return re.sub("[^ -~]", " ", without_extras(email))


@wrong("Even a plain line")
def prepare_email(email):
    return one_line(re.sub("[^a-z]", " ", without_extras(email).lower()))


@wrong("Each HTML tag")
def prepare_email(email):
    return one_line(re.sub("[^ -~]", " ", email.split("\nSent from my")[0]))


@wrong("six digits or more")
def prepare_email(email):
    return one_line(re.sub("[^ -~]", " ", re.sub("[0-9]+", "XXXX", without_extras(email))))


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


@wrong(
    "The right decisions are divided by all complaints, and not by the routed ones. Also, a complaint whose confidence equals the cut-off must be routed."
)
def draw_coverage_curve(ax, confidence, correct, target):
    routed = confidence > np.unique(confidence)[:, None]
    draw_curve(ax, [(m.mean(), np.mean(correct & m)) for m in routed], target)


@wrong("Tied complaints are routed one by one. A cut-off routes them together.")
def draw_coverage_curve(ax, confidence, correct, target):
    routed = np.arange(1, len(correct) + 1)
    accuracy = correct[np.argsort(-confidence)].cumsum() / routed
    draw_curve(ax, zip(routed / len(correct), accuracy), target)


@wrong("The coverage is in per cent. Draw it as a fraction.")
def draw_coverage_curve(ax, confidence, correct, target):
    draw_curve(ax, [(100 * m.mean(), correct[m].mean()) for m in masks(confidence)], target)


@wrong("The coverage and the accuracy are in per cent. Draw both as fractions.")
def draw_coverage_curve(ax, confidence, correct, target):
    points = [(100 * m.mean(), 100 * correct[m].mean()) for m in masks(confidence)]
    draw_curve(ax, points, 100 * target)


@wrong("The axes are swapped. Coverage is horizontal, and accuracy is vertical.")
def draw_coverage_curve(ax, confidence, correct, target):
    draw_curve(ax, [(correct[m].mean(), m.mean()) for m in masks(confidence)], target)


@wrong("The horizontal axis shows the share left to a person. Coverage is the share routed.")
def draw_coverage_curve(ax, confidence, correct, target):
    draw_curve(ax, [(1 - m.mean(), correct[m].mean()) for m in masks(confidence)], target)


@wrong("The horizontal axis counts the routed complaints. Divide by the number of all complaints.")
def draw_coverage_curve(ax, confidence, correct, target):
    draw_curve(ax, [(m.sum(), correct[m].mean()) for m in masks(confidence)], target)


@wrong("The line shows the share of errors. It should show the share that is right.")
def draw_coverage_curve(ax, confidence, correct, target):
    draw_curve(ax, [(m.mean(), 1 - correct[m].mean()) for m in masks(confidence)], target)


@wrong("The line shows the mean confidence. The accuracy comes from `correct`.")
def draw_coverage_curve(ax, confidence, correct, target):
    draw_curve(ax, [(m.mean(), confidence[m].mean()) for m in masks(confidence)], target)


@wrong(
    "The horizontal axis shows the cut-off, and not the share that is routed. Also, the right decisions are divided by all complaints, and not by the routed ones."
)
def draw_coverage_curve(ax, confidence, correct, target):
    points = [(confidence[m].min(), np.mean(correct & m)) for m in masks(confidence)]
    draw_curve(ax, points, target)


# Exercise 6

DESKS = np.array(["bank_account", "card", "loan", "mortgage"])


class Reader(ClassifierMixin, BaseEstimator):
    """Looks up a letter's probabilities by its number, but is never wrong on one that it has seen."""

    def __init__(self, chances):
        self.chances = chances

    def fit(self, X, y):
        self.classes_, self.answers_ = np.unique(y, return_inverse=True)
        self.letters_ = letter_numbers(X)
        return self

    def predict_proba(self, X):
        letters = letter_numbers(X)
        check.note(np.setdiff1d(letters, self.letters_))
        chances = self.chances.copy()
        chances[self.letters_] = np.where(np.eye(len(DESKS))[self.answers_], 0.97, 0.01)
        return chances[letters]

    def predict(self, X):
        return self.classes_[self.predict_proba(X).argmax(axis=1)]


def letter_numbers(texts):
    return np.array([int(text.split()[-1]) for text in np.ravel(texts)])


def expect_lowest_cutoff(choose_cutoff, rng, target, least_confidence):
    """The model is nearly always right above some confidence, and mostly wrong below it."""
    # All cases get the same seed. With draws of its own for each, one lucky guess cannot pass all.
    rng = np.random.default_rng([rng.integers(10**6), round(100 * target)])
    size = rng.integers(400, 500)
    rank = rng.permutation(size) / size
    confidence = least_confidence + 0.4 * rank ** rng.uniform(0.8, 1.25)
    hit_rate = np.where(rank > rng.uniform(0.3, 0.78), 0.99, rng.uniform(0.2, 0.35))
    # The surest guess is wrong, so the accuracy does not simply fall as the cut-off is lowered.
    correct = (rng.random(size) < hit_rate) & (rank < rank.max())
    guesses = rng.integers(4, size=size)
    chances = np.where(np.eye(4)[guesses], confidence[:, None], (1 - confidence[:, None]) / 3)
    index = 5000 + np.arange(size)
    texts = pd.Series([f"letter {number}" for number in range(size)], index)
    desks = pd.Series(DESKS[(guesses + ~correct * rng.integers(1, 4, size)) % 4].tolist(), index)

    cutoff = choose_cutoff(Reader(chances), texts, desks, target)
    check.that(isinstance(cutoff, int | float | np.number), "Return the cut-off as one number.")
    check.that(
        choose_cutoff.notes,
        "The given `model` was never asked for its probabilities. The cut-off must come from its confidences on these texts.",
    )
    unseen = np.unique(np.concatenate(choose_cutoff.notes))
    check.that(
        len(unseen),
        "The model is scored only on texts that it was fitted on, where it is too sure and too often right. Hold texts out.",
    )
    check.that(len(unseen) >= size // 5, "Too few texts are held out. Use at least a fifth.")
    surest_first = unseen[np.argsort(-confidence[unseen])]
    hits, routed = correct[surest_first], confidence[surest_first] >= cutoff
    found = f"For a target of {target:.2f} it gave {cutoff:.3f}"
    check.that(
        routed.any(),
        "No held-out text reaches this cut-off, though the target can be met. Does your search stop at the first cut-off that misses, although a lower one may succeed? If not, print your accuracies: do they compare names with names, among the routed texts alone?",
        f"{found}.",
    )
    found += f", which routes {routed.mean():.0%} with an accuracy of {hits[routed].mean():.0%}."
    spare_hits = np.cumsum(hits - target)
    widest = (np.flatnonzero(spare_hits >= -1e-9).max(initial=-1) + 1) / len(hits)
    meets_target = hits[routed].mean() > target - 0.025
    if meets_target and routed.mean() > widest - 0.07:
        return
    check.that(
        cutoff != target,
        "That is the target itself. The target is an accuracy, and the cut-off is the confidence at which that accuracy is reached.",
        found,
    )
    check.that(
        abs(cutoff - widest) > 1e-9,
        "That is the coverage. Return the confidence at which it is reached.",
        found,
    )
    routes_enough = routed.sum() > 0.15 * widest * len(hits)
    check.that(
        routes_enough or hits[routed].any(),
        "Every text that this cut-off routes goes to a wrong desk. How do you turn a column's number into a name? The columns are in the sorted order of `np.unique(desks)`. If your names are right, does your search stop too early?",
        found,
    )
    check.that(
        routes_enough,
        "Hardly any text is routed, though a far lower cut-off meets the target. Did you take the highest good cut-off, or stop at the first bad one? Take the lowest good one.",
        found,
    )
    check.that(
        not meets_target,
        "A lower cut-off would route more of the held-out texts, and still meet the target. Do your candidates cover all the confidences, finely enough?",
        found,
    )
    check.that(
        False,
        "The routed held-out texts miss the target. Are your routed texts those at or above the cut-off, and do you judge them by held-out guesses and by the argument `target`?",
        found,
    )


@case("the target is high, and the model is modest")
def choose_cutoff(choose_cutoff, rng):
    expect_lowest_cutoff(choose_cutoff, rng, rng.integers(83, 89) / 100, rng.uniform(0.27, 0.37))


@case("the target is lower, and the model is bolder")
def choose_cutoff(choose_cutoff, rng):
    expect_lowest_cutoff(choose_cutoff, rng, rng.integers(68, 77) / 100, rng.uniform(0.42, 0.55))


@case("the target lies in between")
def choose_cutoff(choose_cutoff, rng):
    expect_lowest_cutoff(choose_cutoff, rng, rng.integers(77, 83) / 100, rng.uniform(0.3, 0.55))


def judged(chances, desks):
    return chances.max(axis=1), np.unique(desks)[chances.argmax(axis=1)] == np.asarray(desks)


def out_of_fold(model, texts, desks, folds=3):
    return judged(cross_val_predict(model, texts, desks, cv=folds, method="predict_proba"), desks)


def good_cutoffs(confidence, correct, target):
    return [c for c in confidence if correct[confidence >= c].mean() >= target]


@right
def choose_cutoff(model, texts, desks, target):
    X, X_valid, y, y_valid = train_test_split(texts, desks, test_size=0.25, random_state=1)
    confidence = model.fit(X, y).predict_proba(X_valid).max(axis=1)
    return min(good_cutoffs(confidence, model.predict(X_valid) == y_valid, target))


@right
def choose_cutoff(model, texts, desks, target):
    confidence, correct = out_of_fold(model, texts.tolist(), desks.tolist(), 5)
    for cutoff in np.arange(0, 1, 0.01):
        if correct[confidence >= cutoff].mean() >= target:
            return cutoff


@right
def choose_cutoff(model, texts, desks, target):
    cut = int(0.7 * len(texts))
    model = clone(model).fit(texts.iloc[:cut], desks.iloc[:cut])
    confidence, correct = judged(model.predict_proba(texts.iloc[cut:]), desks.iloc[cut:])
    ranked = pd.Series(correct, confidence).sort_index(ascending=False).expanding().mean()
    return ranked[ranked > target].index[-1]


@wrong("never asked for its probabilities")
def choose_cutoff(model, texts, desks, target):
    return 0.6


@wrong("would route more")
def choose_cutoff(model, texts, desks, target):
    # A guess at the coverage, which never looks at the right desks.
    confidence, _ = out_of_fold(model, texts, desks)
    return np.quantile(confidence, target - 0.1)


@wrong("only on texts that it was fitted on")
def choose_cutoff(model, texts, desks, target):
    return min(good_cutoffs(*judged(model.fit(texts, desks).predict_proba(texts), desks), target))


@wrong("Take the lowest good one")
def choose_cutoff(model, texts, desks, target):
    return max(good_cutoffs(*out_of_fold(model, texts, desks), target))


@wrong("No held-out text reaches")
def choose_cutoff(model, texts, desks, target):
    confidence, correct = out_of_fold(model, texts, desks)
    return min((c for c in confidence if np.mean(correct & (confidence >= c)) >= target), default=1)


@wrong("That is the coverage")
def choose_cutoff(model, texts, desks, target):
    confidence, correct = out_of_fold(model, texts, desks)
    return np.mean(confidence >= min(good_cutoffs(confidence, correct, target)))


@wrong("miss the target")
def choose_cutoff(model, texts, desks, target):
    confidence, _ = out_of_fold(model, texts, desks)
    return min(good_cutoffs(confidence, model.fit(texts, desks).predict(texts) == desks, target))


@wrong("would route more")
def choose_cutoff(model, texts, desks, target):
    return min(good_cutoffs(*out_of_fold(model, texts, desks), 0.93))


@wrong("as one number")
def choose_cutoff(model, texts, desks, target):
    return good_cutoffs(*out_of_fold(model, texts, desks), target)


# Exercise 7


class Learner(ClassifierMixin, BaseEstimator):
    """Has a hidden skill with each table, and luck that depends on the rows that it learns from.

    Column 0 of a table numbers the rows, and column 1 says which table it is.
    """

    def __init__(self, desks, skills, luck, seed):
        self.desks, self.skills, self.luck, self.seed = desks, skills, luck, seed

    def fit(self, X, y):
        self.classes_ = np.unique(y)
        self.rows_, self.table_ = rows_and_table(X)
        # The answer may have numbered the desks, so each desk is known by the label that it came with.
        self.label_of_ = dict(zip(self.desks[self.rows_], y))
        labels = [self.label_of_[desk] for desk in self.desks[self.rows_]]
        one_desk_each = len(self.label_of_) == len(self.classes_)
        self.labels_fit_ = one_desk_each and np.array_equal(labels, y)
        return self

    def predict(self, X):
        rows, table = rows_and_table(X)
        shared_luck = np.random.default_rng([self.seed, self.rows_.sum()]).uniform(-0.15, 0.15)
        rng = np.random.default_rng([self.seed, self.rows_.sum(), table + 1])
        skill = self.skills[table] + shared_luck + rng.uniform(-self.luck, self.luck)
        knows = rng.random(len(self.desks)) < skill
        seen = sorted(self.label_of_)
        knows &= np.isin(self.desks, seen)
        guesses = np.where(knows, self.desks, rng.choice(seen, len(self.desks)))[rows]
        check.note(
            {
                "table": table,
                "same table": table == self.table_,
                "labels fit": self.labels_fit_,
                "learnt": np.sort(self.rows_).tolist(),
                "scored": rows,
                "guesses": guesses.tolist(),
            }
        )
        return np.array([self.label_of_[desk] for desk in guesses])

    def predict_proba(self, X):
        return np.where(self.predict(X)[:, None] == self.classes_, 1.0, 0.0)


def rows_and_table(X):
    X = X.toarray() if sparse.issparse(X) else np.asarray(X)
    return X[:, 0].astype(int), int(X[0, 1])


def measures_of(desks, guesses):
    actual, guessed = (np.asarray(labels)[:, None] == DESKS for labels in (desks, guesses))
    f1 = 2 * (actual & guessed).sum(axis=0) / (actual.sum(axis=0) + guessed.sum(axis=0))
    return {
        "macro": f1.mean(),
        "weighted": f1 @ actual.mean(axis=0),
        "accuracy": (actual & guessed).sum() / len(actual),
    }


def require_fair_draws(notes, desks, later, size):
    check.that(notes, "The given `model` never made a prediction. Fit it, and call its `predict`.")
    for note in notes:
        check.that(
            note["same table"],
            "A model that was fitted on one table is asked about the other. Predict before you fit again, or use `clone`.",
        )
        check.that(
            not later[note["learnt"]].any(),
            "The model learns from some of the later complaints, which are the test. Draw only among the others.",
        )
        check.that(
            len(note["learnt"]) == size,
            "The model does not learn from exactly `size` complaints.",
            f"It learnt from {len(note['learnt'])}, and `size` is {size}.",
        )
        check.that(
            len(set(note["learnt"])) == size,
            "A draw holds the same complaint twice, so it has fewer labels than were paid for. Draw without replacement.",
        )
        check.that(
            note["labels fit"],
            "The training rows do not have their own desks. Pick the features and the desks by the same row numbers.",
        )


def watch_contest(label_contest, rng):
    """The result, and for each table the measures of each draw on the later complaints."""
    archive, size = rng.integers(120, 160), int(rng.integers(30, 45))
    later = np.arange(archive + rng.integers(120, 160)) >= archive
    desks = rng.permutation(np.resize(DESKS.repeat([6, 2, 1, 1]), len(later)))
    tfidf, vectors = (np.c_[np.arange(len(later)), np.full(len(later), k)] for k in (0.0, 1.0))
    skills = rng.permutation([rng.uniform(0.25, 0.4), rng.uniform(0.6, 0.75)])
    model = Learner(desks, skills, rng.uniform(0.03, 0.2), int(rng.integers(10**6)))
    result = label_contest(model, sparse.csr_matrix(tfidf), vectors, desks, later, size)
    check.that(
        isinstance(result, tuple | list | np.ndarray)
        and len(result) == 3
        and not any(map(np.ndim, result)),
        "Return three numbers: `tfidf_f1, vectors_f1, spread`. Until you have the spread, give 0 for it.",
    )
    require_fair_draws(label_contest.notes, desks, later, size)
    tables = [[], []]
    for note in label_contest.notes:
        tested = later[note["scored"]]
        if tested.sum() == later.sum():
            measures = measures_of(desks[note["scored"]][tested], np.array(note["guesses"])[tested])
            tables[note["table"]].append({"draw": tuple(note["learnt"]), **measures})
    check.that(any(tables), "No model is scored on all the later complaints, which are the test.")
    check.that(all(tables), "Only one of `tfidf` and `vectors` is tested. Fit and score on both.")
    tables = [{score["draw"]: score for score in scores} for scores in tables]
    for scores in tables:
        check.that(
            len(scores) >= 5,
            "There are fewer than five different draws. If you have a loop, does each round start again from the same seed?",
            f"The model saw {len(scores)}.",
        )
        check.that(
            any(np.ptp(np.diff(draw)) > 1 for draw in scores),
            "Each draw is a block of neighbouring rows, or takes rows at even steps. Draw at random from the whole archive.",
        )
        fifths = np.concatenate(list(scores)) * 5 // np.sum(~later)
        check.that(
            len(set(fifths)) == 5,
            "Part of the archive is never drawn. Each of its complaints must have the same chance.",
        )
        mixes = [np.sum(desks[list(draw), None] == DESKS, axis=0) for draw in scores]
        check.that(
            np.ptp(mixes, axis=0).max() > 1,
            "Every draw has the same mix of desks. The lender cannot stratify, because it does not know a desk until it has paid for the label.",
        )
    return result, tables


def is_close(found, truth):
    return np.allclose(found, truth, rtol=0, atol=0.0006)


def twice_if_rounded(require, label_contest, rng):
    """A rounded result might be a lucky or a copied number, so it must fit a second contest too."""
    if not np.allclose(*require(label_contest, rng), rtol=0, atol=1e-12):
        require(label_contest, rng)


def require_the_scores(label_contest, rng):
    """Returns the scores that were found, and the true ones."""
    (*found, _), tables = watch_contest(label_contest, rng)

    def summary(measure, over_draws=np.mean):
        return [over_draws([score[measure] for score in scores.values()]) for scores in tables]

    truth = summary("macro")
    if is_close(found, truth):
        return found, truth
    detail = "It gave {:.3f} and {:.3f}, and not {:.3f} and {:.3f}.".format(*found, *truth)
    check.that(
        not is_close(found[::-1], truth),
        "The two scores have changed places. TF-IDF comes first.",
        detail,
    )
    check.that(
        not is_close(found, summary("accuracy")),
        "Those are accuracies, which hide the small desks. The task asks for macro F1.",
        detail,
    )
    check.that(
        not is_close(found, summary("weighted")),
        "Those are weighted F1 scores. In macro F1 every desk counts the same.",
        detail,
    )
    check.that(
        not is_close(found, summary("macro", max)),
        "Those are the scores of the best draws. The lender gets one draw and cannot pick it, so report the mean.",
        detail,
    )
    check.that(
        False,
        "The draws are sound, but the scores are not the means, over all of them, of the macro F1 on the later complaints. Is every draw's score kept, unrounded?",
        detail,
    )


def require_the_spread(label_contest, rng):
    """Returns the spread that was found, and the true one."""
    (*_, spread), (with_tfidf, with_vectors) = watch_contest(label_contest, rng)
    check.that(
        with_tfidf.keys() == with_vectors.keys(),
        "The two tables get different labelled complaints, so the lead includes the luck of two draws. Pair them: use each draw for both.",
    )
    old, new = (
        np.array([scores[draw]["macro"] for draw in with_tfidf])
        for scores in (with_tfidf, with_vectors)
    )
    truths = np.array([np.std(new - old, ddof=ddof) for ddof in (0, 1)])
    nearest = truths[np.argmin(abs(truths - spread))]
    if is_close(spread, nearest):
        return spread, nearest
    detail = f"It gave {spread:.4f}, and not {truths[1]:.4f}."
    check.that(
        not np.isclose(spread, truths**2, rtol=1e-6).any(),
        "That is the variance of the lead. Give its square root, the standard deviation.",
        detail,
    )
    check.that(
        not is_close(spread, np.mean(new - old)),
        "That is the mean lead. Give the standard deviation of the draws' leads.",
        detail,
    )
    check.that(
        not any(is_close(spread, truth / np.sqrt(len(old))) for truth in truths),
        "That is the standard error of the mean lead. The lender gets only one draw, so give the standard deviation.",
        detail,
    )
    check.that(
        False,
        "The spread is not the standard deviation of the lead. Did you first subtract the two macro F1 scores within each draw?",
        detail,
    )


@case("the model is artificial, and reports how it is used", step="the scores")
def label_contest(label_contest, rng):
    twice_if_rounded(require_the_scores, label_contest, rng)


@case("the model is artificial, and reports how it is used", step="the spread")
def label_contest(label_contest, rng):
    twice_if_rounded(require_the_spread, label_contest, rng)


def macro_f1(desks, guesses):
    return f1_score(desks, guesses, average="macro")


def some_draws(rows, size, seed=1, count=5, replace=False):
    rng = np.random.default_rng(seed)
    return [rng.choice(np.flatnonzero(rows), size, replace=replace) for _ in range(count)]


def scores_of(model, X, desks, tested, draws, measure=macro_f1):
    guesses = [model.fit(X[rows], desks[rows]).predict(X[tested]) for rows in draws]
    return np.array([measure(desks[tested], guess) for guess in guesses])


def both_scores(model, tfidf, vectors, desks, tested, draws, measure=macro_f1):
    return [scores_of(model, X, desks, tested, draws, measure) for X in (tfidf, vectors)]


def report(old, new):
    return old.mean(), new.mean(), np.std(new - old)


@right
def label_contest(model, tfidf, vectors, desks, later, size):
    draws = some_draws(~later, size, count=8)
    return np.round(report(*both_scores(model, tfidf.toarray(), vectors, desks, later, draws)), 3)


@right
def label_contest(model, tfidf, vectors, desks, later, size):
    splits = ShuffleSplit(5, train_size=size, random_state=0).split(desks[~later])
    draws = [rows for rows, _ in splits]
    return list(report(*both_scores(model, tfidf, vectors, desks, later, draws)))


@right
def label_contest(model, tfidf, vectors, desks, later, size):
    scores = []
    for seed in range(6):
        bought = pd.Series(desks)[~later].sample(size, random_state=seed)
        guesses = [clone(model).fit(X[bought.index], bought).predict(X) for X in (tfidf, vectors)]
        scores.append([macro_f1(desks[later], guess[later]) for guess in guesses])
    table = pd.DataFrame(scores, columns=["old", "new"])
    return *table.mean(), (table["old"] - table["new"]).std()


@right
def label_contest(model, tfidf, vectors, desks, later, size):
    numbers, draws = pd.factorize(desks)[0], some_draws(~later, size)
    return report(*both_scores(model, tfidf, vectors, numbers, later, draws))


@right
def label_contest(model, tfidf, vectors, desks, later, size):
    def score(X, rows):
        chances = model.fit(X[rows], desks[rows]).predict_proba(X[later])
        return macro_f1(desks[later], model.classes_[chances.argmax(axis=1)])

    draws = some_draws(~later, size)
    return report(*np.array([[score(X, rows) for rows in draws] for X in (tfidf, vectors)]))


@wrong("at even steps")
def label_contest(model, tfidf, vectors, desks, later, size):
    draws = [first + 2 * np.arange(size) for first in range(0, 25, 5)]
    return report(*both_scores(model, tfidf, vectors, desks, later, draws))


@wrong("Part of the archive is never drawn")
def label_contest(model, tfidf, vectors, desks, later, size):
    draws = some_draws(np.arange(len(desks)) < 2 * size, size)
    return report(*both_scores(model, tfidf, vectors, desks, later, draws))


@wrong("never made a prediction")
def label_contest(model, tfidf, vectors, desks, later, size):
    return 0.3, 0.5, 0.05


@wrong("learns from some of the later")
def label_contest(model, tfidf, vectors, desks, later, size):
    return report(
        *both_scores(model, tfidf, vectors, desks, later, some_draws(later | ~later, size))
    )


@wrong("Draw without replacement")
def label_contest(model, tfidf, vectors, desks, later, size):
    return report(
        *both_scores(model, tfidf, vectors, desks, later, some_draws(~later, size, replace=True))
    )


@wrong("exactly `size`")
def label_contest(model, tfidf, vectors, desks, later, size):
    return report(*both_scores(model, tfidf, vectors, desks, later, some_draws(~later, 50)))


@wrong("fewer than five different draws")
def label_contest(model, tfidf, vectors, desks, later, size):
    return report(
        *both_scores(model, tfidf, vectors, desks, later, 5 * some_draws(~later, size, count=1))
    )


@wrong("scored on all the later")
def label_contest(model, tfidf, vectors, desks, later, size):
    return report(*both_scores(model, tfidf, vectors, desks, ~later, some_draws(~later, size)))


@wrong("cannot stratify")
def label_contest(model, tfidf, vectors, desks, later, size):
    rows, known = np.flatnonzero(~later), desks[~later]
    draws = [
        train_test_split(rows, train_size=size, stratify=known, random_state=seed)[0]
        for seed in range(5)
    ]
    return report(*both_scores(model, tfidf, vectors, desks, later, draws))


@wrong("Those are accuracies")
def label_contest(model, tfidf, vectors, desks, later, size):
    return report(
        *both_scores(model, tfidf, vectors, desks, later, some_draws(~later, size), accuracy_score)
    )


@wrong("changed places")
def label_contest(model, tfidf, vectors, desks, later, size):
    return report(*both_scores(model, tfidf, vectors, desks, later, some_draws(~later, size))[::-1])


@wrong("the best draws")
def label_contest(model, tfidf, vectors, desks, later, size):
    old, new = both_scores(model, tfidf, vectors, desks, later, some_draws(~later, size))
    return old.max(), new.max(), np.std(new - old)


@wrong("Return three numbers")
def label_contest(model, tfidf, vectors, desks, later, size):
    old, new = both_scores(model, tfidf, vectors, desks, later, some_draws(~later, size))
    return old, new, np.std(new - old)


@wrong("Pair them")
def label_contest(model, tfidf, vectors, desks, later, size):
    old = scores_of(model, tfidf, desks, later, some_draws(~later, size, seed=1))
    new = scores_of(model, vectors, desks, later, some_draws(~later, size, seed=2))
    return report(old, new)


@wrong("standard error of the mean")
def label_contest(model, tfidf, vectors, desks, later, size):
    old, new = both_scores(model, tfidf, vectors, desks, later, some_draws(~later, size))
    return old.mean(), new.mean(), np.std(new - old) / np.sqrt(len(old))


@wrong("not the standard deviation of the lead")
def label_contest(model, tfidf, vectors, desks, later, size):
    old, new = both_scores(model, tfidf, vectors, desks, later, some_draws(~later, size))
    return old.mean(), new.mean(), 0.0777


@wrong("the variance of the lead")
def label_contest(model, tfidf, vectors, desks, later, size):
    old, new = both_scores(model, tfidf, vectors, desks, later, some_draws(~later, size))
    return old.mean(), new.mean(), np.var(new - old)


@wrong("That is the mean lead")
def label_contest(model, tfidf, vectors, desks, later, size):
    old, new = both_scores(model, tfidf, vectors, desks, later, some_draws(~later, size))
    return old.mean(), new.mean(), new.mean() - old.mean()


@wrong("first subtract")
def label_contest(model, tfidf, vectors, desks, later, size):
    old, new = both_scores(model, tfidf, vectors, desks, later, some_draws(~later, size))
    return old.mean(), new.mean(), np.hypot(old.std(), new.std())


# Exercise 8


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
