"""Students sign their work, so take their names and ids out of the pages for assistants.

A name may also be an ordinary word, as Will, May and Price are. Such a word is hidden where it
stands as a signature does, and is left alone inside a sentence.
"""

import calendar
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

HIDDEN = "NAME"
_WORD = re.compile(r"[^\W\d_]+")
_PICTURE = r"data:image/[\w;,+/=]+"
#: What may stand between two parts of one name.
_BETWEEN_PARTS = re.compile(r"[ ,_-]*(?:\b[A-Z]\.? +)?")
_INTRODUCTION = re.compile(
    r"\b(?:by|name|name is|author|student|i am|i'm|signed|regards|thanks)\b[ :,=\"'*]*$", re.I
)
_WORD_BEFORE = re.compile(r"\w\w,? +$")
_WORD_AFTER = re.compile(r"(?:'s|,)?[ -]+(?![A-Z]\b\.?\W*$)[\w$`]")
_INITIAL = re.compile(rf"(?<={HIDDEN})(,? )[A-Z](?=\.|\)|$)|\b[A-Z](?=\. ?{HIDDEN})", re.M)
#: How far to look either side of a word, so that a long line takes no longer for each word.
_CONTEXT = 40


class Vocabulary:
    """The words that a unit and its class use, which tell an ordinary word from a name."""

    def __init__(self, lesson: str, answers: Iterable[str]) -> None:
        months = [_folded(month) for month in calendar.month_name]
        self._known = {*ENGLISH_STOP_WORDS, *months, *map(_folded, _WORD.findall(lesson))}
        self._users = Counter(
            word
            for answer in answers
            for word in {_folded(word) for word in _WORD.findall(answer) if word.islower()}
        )

    def __contains__(self, word: str) -> bool:
        # One answer with the word in small letters may only be its owner's signature.
        return word in self._known or self._users[word] > 1


def name_hider(
    names: Sequence[str], ids: Sequence[str], vocabulary: Vocabulary
) -> Callable[[str], str]:
    """A function that hides these students' names, and the ids by which they are known."""
    handles = {*ids, *(handle.partition("@")[0] for handle in ids)}
    words = {handle for handle in handles if _WORD.fullmatch(handle)}
    parts = {_folded(part) for name in [*names, *words] for part in _WORD.findall(name)}
    parts = {part for part in parts if len(part) > 1}
    # The longest goes first, so that an address is hidden whole.
    exact = sorted((one for one in handles - words if len(one) > 2), key=len, reverse=True)
    any_id = "|".join(map(re.escape, exact)) or "(?!)"
    id_pattern = re.compile(rf"(?<![^\W_])(?:{any_id})(?![^\W_])", re.I)

    def hide(text: str) -> str:
        pieces = re.split(f"({_PICTURE})", unicodedata.normalize("NFC", text))
        pieces[::2] = [
            _hide_parts(id_pattern.sub(HIDDEN, piece), parts, vocabulary) for piece in pieces[::2]
        ]
        return "".join(pieces)

    return hide


def _hide_parts(text: str, parts: set[str], vocabulary: Vocabulary) -> str:
    pieces, done = [], 0
    for run in _runs(text, parts):
        if len(run) > 1 or _is_name(run[0], vocabulary):
            pieces += [text[done : run[0].start()], HIDDEN]
            done = run[-1].end()
    if not pieces:
        return text
    return _INITIAL.sub(lambda initial: (initial[1] or "") + HIDDEN, "".join(pieces) + text[done:])


def _runs(text: str, parts: set[str]) -> list[list[re.Match[str]]]:
    """The parts of a name in the text, with different parts that stand together in one list."""
    runs: list[list[re.Match[str]]] = []
    for word in _WORD.finditer(text):
        if _folded(word[0]) not in parts:
            continue
        last = runs[-1][-1] if runs else None
        is_another_part = last and _folded(last[0]) != _folded(word[0])
        if last and is_another_part and _BETWEEN_PARTS.fullmatch(text, last.end(), word.start()):
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _is_name(word: re.Match[str], vocabulary: Vocabulary) -> bool:
    """Whether one part of a name, standing by itself, is used as the name."""
    is_ordinary, is_small = _folded(word[0]) in vocabulary, word[0].islower()
    if not (is_ordinary or is_small):
        return True
    before = word.string[max(word.start() - _CONTEXT, 0) : word.start()].rpartition("\n")[2]
    after = word.string[word.end() : word.end() + _CONTEXT].partition("\n")[0]
    if is_ordinary and is_small:
        return False
    if _WORD_AFTER.match(after):
        return False
    return bool(_INTRODUCTION.search(before)) or not _WORD_BEFORE.search(before)


@lru_cache(maxsize=2**16)
def _folded(word: str) -> str:
    """Without capitals and accents, since a class list and its students may differ in both."""
    letters = unicodedata.normalize("NFKD", word.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
