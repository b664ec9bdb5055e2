"""Put answers that use the same words next to each other, so that they get alike marks."""

from functools import lru_cache

from scipy.cluster.hierarchy import leaves_list, linkage
from scipy.spatial.distance import squareform
from sklearn.feature_extraction.text import TfidfVectorizer

from course.store.written import Answer


def in_order(answers: list[Answer]) -> list[Answer]:
    if len(answers) < 3:
        return answers
    return [answers[place] for place in _order(tuple(answer.text for answer in answers))]


@lru_cache(maxsize=16)
def _order(texts: tuple[str, ...]) -> list[int]:
    # Any character counts as a word, so that even answers without letters have some.
    words = TfidfVectorizer(token_pattern=r"\w+|\W", sublinear_tf=True).fit_transform(texts)
    distances = 1 - squareform((words @ words.T).toarray(), checks=False)
    return leaves_list(linkage(distances.clip(0), "average")).tolist()
