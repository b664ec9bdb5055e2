import random

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.utils import resample

from nbcheck.judge import judge_hidden
from nbcheck.kinds import Kind
from nbcheck.randomness import repeatable
from nbcheck.task import Case, Task


def reseeded(seed, draw):
    seed()
    return draw()


UNSEEDED = {
    "default_rng": lambda: np.random.default_rng().random(),
    "RandomState": lambda: np.random.RandomState().rand(),
    "a bit generator": lambda: np.random.Generator(np.random.Philox()).random(),
    "SeedSequence": lambda: np.random.SeedSequence().entropy,
    "NumPy's global one": lambda: np.random.rand(),  # noqa: NPY002
    "np.random.seed()": lambda: reseeded(np.random.seed, np.random.rand),  # noqa: NPY002
    "Random": lambda: random.Random().random(),
    "SystemRandom": lambda: random.SystemRandom().random(),
    "Python's global one": lambda: random.random(),
    "random.seed()": lambda: reseeded(random.seed, random.random),
    "pandas": lambda: tuple(pd.Series(range(99)).sample(9)),
    "SciPy": lambda: stats.norm.rvs(),
    "scikit-learn": lambda: tuple(resample(range(99))),
}


@pytest.mark.parametrize("source", UNSEEDED)
def test_successive_draws_differ_and_are_the_same_on_every_run(source):
    def two_draws(seed):
        with repeatable(seed):
            return UNSEEDED[source](), UNSEEDED[source]()

    first, second = two_draws(1)
    assert first != second
    assert two_draws(1) == (first, second) != two_draws(2)


def test_a_students_own_seed_is_obeyed():
    usual = np.random.default_rng(5).random(), random.Random(5).random()
    with repeatable():
        assert (np.random.default_rng(5).random(), random.Random(5).random()) == usual


def test_the_notebooks_own_generators_go_on_as_if_nothing_had_happened():
    def draws(interruption):
        random.seed(3)
        np.random.seed(3)  # noqa: NPY002
        interruption()
        return random.random(), np.random.rand()  # noqa: NPY002

    def check():
        with repeatable():
            return [draw() for draw in UNSEEDED.values()]

    assert draws(check) == draws(lambda: None)
    assert np.random.default_rng().random() != np.random.default_rng().random()


def test_a_case_gives_an_unseeded_answer_the_same_numbers_in_grading():
    draws = []
    case = Case("it draws twice", lambda answer, rng: draws.append((answer(), answer())))
    for seeds in [(0,), (7301,)]:
        task = Task(label="", kind=Kind(), parameters=(), seeds=seeds, seconds=60, cases=[case])
        judge_hidden(UNSEEDED["default_rng"], task)
    seen, graded = draws
    assert seen == graded and seen[0] != seen[1]
