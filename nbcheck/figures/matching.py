"""Decide whether a figure shows all that the reference's does. Anything more does no harm."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from nbcheck.figures.figure import Figure, Series, Shape

#: The steps of `np.linspace` by default.
_FINE_STEPS = 49


class Lack(Enum):
    ANY_DRAWING = auto()
    SERIES = auto()
    ROOM_IN_VIEW = auto()
    LEGEND_ORDER = auto()
    BAR_NAMES = auto()
    HORIZONTAL_LABEL = auto()
    VERTICAL_LABEL = auto()
    LABEL_ORDER = auto()
    LEGEND_ENTRY = auto()


@dataclass(frozen=True)
class Fault:
    lack: Lack
    #: The reference's series that is missing or out of view, if that is the fault.
    series: Series | None = None


def first_fault(got: Figure, expected: Figure) -> Fault | None:
    if not (got.series or got.other_readings or got.invisible):
        return Fault(Lack.ANY_DRAWING)
    labels, misnamed = [series.label for series in expected.series], 0
    for series in expected.series:
        if not (found := showing(series, got)):
            return Fault(Lack.SERIES, series)
        if series.is_in_view and not any(own.is_in_view for own in found):
            return Fault(Lack.ROOM_IN_VIEW, series)
        if all(_fits_another(own.label, series.label, labels) for own in found):
            misnamed += 1
    # One name may share a word with another series by chance. Two that do were exchanged.
    if expected.legend_entries and misnamed > 1:
        return Fault(Lack.LEGEND_ORDER)
    if expected.bar_names and not _are_named(got.bar_names, expected.bar_names):
        return Fault(Lack.BAR_NAMES)
    pairs = list(zip(got.axis_labels, expected.axis_labels))
    for (own, wanted), lack in zip(pairs, (Lack.HORIZONTAL_LABEL, Lack.VERTICAL_LABEL)):
        if wanted and not own:
            return Fault(lack)
    if all(_fits_another(own, wanted, expected.axis_labels) for own, wanted in pairs):
        return Fault(Lack.LABEL_ORDER)
    if got.legend_entries < expected.legend_entries:
        return Fault(Lack.LEGEND_ENTRY)
    return None


def showing(wanted: Series, got: Figure) -> list[Series]:
    """The student's series that show the points of `wanted`."""
    readings = got.series + got.other_readings
    candidates = [series for series in readings if series.shape == wanted.shape]
    if wanted.shape == Shape.LINE:
        allowed = candidates if wanted.must_be_line else readings
        return [series for series in allowed if _is_same_line(wanted.points, series.points)]
    pieces = _pieces(wanted, got)
    if pieces or not candidates:
        together = np.vstack([np.empty((0, 2)), *(piece.points for piece in pieces)])
        cut_off = sum(piece.cut_off for piece in pieces)
        candidates.append(Series(wanted.shape, "", together, cut_off))
    # Where bars stand is the student's choice, so only their lengths are compared.
    compared = slice(1, 2) if wanted.shape == Shape.BARS else slice(2)
    points = in_order(wanted.points)[:, compared]
    return [one for one in candidates if close(in_order(one.points)[:, compared], points)]


def _pieces(wanted: Series, got: Figure) -> list[Series]:
    """Dots and bars may have been drawn one at a time, or a colour at a time."""
    pieces = [series for series in got.series if series.shape == wanted.shape]
    if wanted.shape == Shape.BARS:
        return pieces
    places = set(map(tuple, wanted.points.round(6)))
    belonging = [one for one in pieces if places.issuperset(map(tuple, one.points.round(6)))]
    # A few other sets of dots may stand beside them. More than that are surplus dots of this set.
    return belonging if len(pieces) - len(belonging) <= 2 else pieces


def _is_same_line(points: np.ndarray, own: np.ndarray) -> bool:
    if len(own) < 2:
        return False
    if close(own, points):
        return True
    wanted = _corners(points)
    if close(_corners(own), wanted) or close(_corners(own[::-1]), wanted) or _traces(points, own):
        return True
    # A straight guide, such as a diagonal, may be drawn to any length.
    return len(points) == 2 == len(_corners(own)) and _in_line(points, own)


def _are_named(ticks: list[str], names: list[str]) -> bool:
    """A tick may say more after the name, such as a count in brackets."""
    return len(ticks) == len(names) and all(
        re.match(rf"{re.escape(name)}(?! ?\w)", tick) for tick, name in zip(ticks, names)
    )


def _fits_another(own: str, wanted: str, labels: Sequence[str]) -> bool:
    """Whether a label has clearly more words in common with another of the reference's labels."""

    def words(label: str) -> set[str]:
        return set(re.findall(r"[a-z]+|\d+", label.lower()))

    if own.startswith("_"):  # Matplotlib's name for a series that has none.
        return False
    with_wanted = len(words(own) & words(wanted))
    most = max(len(words(own) & words(label)) for label in labels)
    return most - with_wanted > (1 if with_wanted > 1 else 0)


def _traces(points: np.ndarray, xy: np.ndarray) -> bool:
    """Whether `xy` is a fine grid along this line, which need not hit its corners."""
    across, own = points[:, 0], xy[:, 0]
    if not (np.all(np.diff(across) > 0) and close(own[[0, -1]], across[[0, -1]])):
        return False
    is_fine = np.abs(np.diff(own)).max() <= np.ptp(across) / _FINE_STEPS
    return is_fine and close(xy[:, 1], np.interp(own, across, points[:, 1]))


def _corners(points: np.ndarray) -> np.ndarray:
    """A line without the points that do not change its course."""
    points = points[np.r_[True, np.abs(np.diff(points, axis=0)).sum(axis=1) > 1e-12][: len(points)]]
    if len(points) < 3:
        return points
    steps = np.diff(points, axis=0) / (np.ptp(points, axis=0) + 1e-12)
    turns = np.diff(np.arctan2(steps[:, 1], steps[:, 0]))
    return points[np.r_[True, np.abs(turns) > 1e-7, True]]


def _in_line(ends: np.ndarray, points: np.ndarray) -> bool:
    (across, up), offsets = ends[1] - ends[0], points - ends[0]
    return close(offsets[:, 0] * up, offsets[:, 1] * across)


def in_order(points: np.ndarray) -> np.ndarray:
    return points[np.lexsort(points.round(6).T[::-1])]


def close(one: np.ndarray, other: np.ndarray) -> bool:
    return one.shape == other.shape and np.allclose(one, other, 1e-5, 1e-7, equal_nan=True)
