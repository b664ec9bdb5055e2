"""Let an answer draw on new axes, and find what it drew there and what it drew elsewhere."""

import pickle
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from typing import Any

import matplotlib.pyplot as plt

from nbcheck.figures import reading
from nbcheck.figures.figure import Figure, Misplaced


def drawn(answer: Any, arguments: tuple) -> Figure:
    """What `answer(ax, *arguments)` shows on new axes."""
    before = set(plt.get_fignums())
    try:
        ax = _new_axes()
        # A lesson may give the answer one panel of several, so `ax` must not be pyplot's current
        # axes here either. A call such as `plt.plot` then lands on this second figure.
        plt.figure()
        with _nothing_shown():
            answer(ax, *arguments)
        figures = [plt.figure(number) for number in set(plt.get_fignums()) - before]
        return replace(reading.read(ax), misplaced=tuple(sorted(set(_misplaced(ax, figures)))))
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)


def _new_axes() -> Any:
    """Of the notebook's style, only the colours bear on what shows."""
    ax = pickle.loads(_pickled_axes())
    ax.set_prop_cycle(plt.rcParams["axes.prop_cycle"])
    ax.set_facecolor(plt.rcParams["axes.facecolor"])
    ax.figure.set_facecolor(plt.rcParams["figure.facecolor"])
    return ax


@cache
def _pickled_axes() -> bytes:
    """Loading axes is faster than making them."""
    with plt.style.context("default"):
        figure, ax = plt.subplots()
    pickled = pickle.dumps(ax)
    plt.close(figure)
    return pickled


@contextmanager
def _nothing_shown() -> Iterator[None]:
    """In a notebook, `plt.show()` would put each example's figure under the check."""
    show = plt.show
    plt.show = lambda *_, **__: None
    try:
        yield
    finally:
        plt.show = show


def _misplaced(ax: Any, figures: list[Any]) -> Iterator[Misplaced]:
    for other in (axes for figure in figures for axes in figure.axes if axes is not ax):
        if ax.get_shared_x_axes().joined(ax, other) or ax.get_shared_y_axes().joined(ax, other):
            if other.has_data():
                yield Misplaced.DATA_ON_SECOND_AXES
        elif other.get_label() != "<colorbar>":
            if other.has_data():
                yield Misplaced.DATA
            if other.get_xlabel() or other.get_ylabel() or other.get_legend():
                yield Misplaced.LABELS
