"""Judge a figure by the data in its axes and by its labels, never by its look."""

import re
from typing import Any

import numpy as np

from helpers import compare, relations

Drawing = dict[str, Any]
DATA_ARE_RIGHT = "The data are right"
#: The steps of `np.linspace` by default.
_FINE_STEPS = 49


def drawn(answer: Any, arguments: tuple) -> Drawing:
    """What `answer(ax, *arguments)` puts into new axes."""
    import matplotlib.pyplot as plt
    from matplotlib.category import StrCategoryFormatter
    from matplotlib.collections import PathCollection
    from matplotlib.container import BarContainer
    from matplotlib.ticker import FixedFormatter, FuncFormatter

    before = set(plt.get_fignums())
    try:
        answer(ax := plt.subplots()[1], *arguments)
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)
    series: list[tuple[str, Any, Any]] = []
    # Other readings count in the student's favour: a line's markers, or all bars of one colour.
    also: list[tuple[str, Any, Any]] = []
    for line in ax.lines:
        to_data = (line.get_transform() - ax.transData).transform
        joined, points = line.get_linestyle() != "None", to_data(line.get_xydata())
        marked = points[_marked(line)]
        series.append(
            ("line", line, to_data(line.get_path().vertices)) if joined else ("dots", line, marked)
        )
        also += [("line", line, points)] * (line.get_drawstyle() != "default")
        also += [("dots", line, marked)] * (joined and line.get_marker() not in ("None", "", None))
    for group in ax.collections:
        segments: list = getattr(group, "get_segments", list)()
        kind = "dots" if isinstance(group, PathCollection) else "shading"
        series += [("line", group, s) for s in segments] or [(kind, group, group.get_offsets())]
    ticks: list[str] = []
    groups = [group for group in ax.containers if isinstance(group, BarContainer) and len(group)]
    by_colour: dict[Any, tuple[Any, list]] = {}
    for bars in groups:
        along = int(bars.orientation == "horizontal")
        places = [bar.get_center()[along] for bar in bars]
        series.append(("bars", bars, np.c_[places, np.asarray(bars.datavalues)]))
        for bar, point in zip(bars, series[-1][2]):
            by_colour.setdefault(bar.get_facecolor(), (bars, []))[1].append(point)
        ticks = [tick.get_text() for tick in (ax.xaxis, ax.yaxis)[along].get_ticklabels()]
    also += [("bars", *one) for one in by_colour.values()]
    if isinstance(
        ax.xaxis.get_major_formatter(), StrCategoryFormatter | FuncFormatter | FixedFormatter
    ):
        also += [
            (kind, artist, _by_tick_text(ax, xy))
            for kind, artist, xy in series + also
            if kind != "bars"
        ]
    legend = ax.get_legend() or next(iter(ax.figure.legends), None)
    texts = [text.get_text() for text in legend.get_texts()] if legend else []
    # However a legend was made, a reader finds each name by the look of the sample beside it.
    samples = [_look(handle) for handle in legend.legend_handles] if legend else []
    looks = [_look(artist) for _, artist, _ in series]
    for sample, text in zip(samples, texts):
        if sample and samples.count(sample) == looks.count(sample) == 1:
            series[looks.index(sample)][1].set_label(text)
    return {
        "series": [_plain(*one) for one in series],
        "also": [_plain(*one) for one in also],
        "names": [tick for tick in ticks if re.search("[a-zA-Z]", tick) and "$" not in tick],
        "axes": (ax.get_xlabel().strip(), ax.get_ylabel().strip()),
        "legend": len(texts),
    }


def _marked(line: Any) -> Any:
    """Which of a line's points have a marker."""
    match every := line.get_markevery():
        case int() | np.integer():
            return slice(None, None, every)
        case (int(start), int(step)) if isinstance(every, tuple):
            return slice(start, None, step)
        case slice() | list() | np.ndarray():
            return every
    return slice(None)


def _look(artist: Any) -> tuple:
    """What tells a line, a set of dots or a group of bars from the others."""
    from matplotlib.colors import to_rgba

    artist = artist[0] if isinstance(artist, tuple) else artist
    if hasattr(artist, "get_marker"):
        return to_rgba(artist.get_color()), artist.get_linestyle(), str(artist.get_marker())
    return tuple(np.ravel(getattr(artist, "get_facecolor", tuple)())[:4].tolist())


def _by_tick_text(ax: Any, points: Any) -> np.ndarray:
    """A point that is drawn above the text "Grade 6" stands at 6."""
    numbers = {
        tick.get_position()[0]: float(found[0])
        for tick in ax.get_xticklabels()
        if (found := re.search(r"-?\d+\.?\d*", tick.get_text()))
    }
    return np.array([(numbers.get(x, np.nan), y) for x, y in np.asarray(points, float)])


def _plain(kind: str, artist: Any, points: Any) -> tuple[str, str, np.ndarray]:
    points = np.ma.filled(np.ma.asarray(points, float), np.nan).reshape(-1, 2)
    return kind, str(artist.get_label()), points[np.isfinite(points).all(axis=1)]


def fault(got: Drawing, expected: Drawing) -> str:
    """The first thing that the figure lacks, or nothing. Whatever it has besides does no harm."""
    if not got["series"]:
        return (
            "Nothing was drawn on the `ax` that your function is given. Do not make a new figure."
        )
    labels, misnamed = [label for _, label, _ in expected["series"]], 0
    for kind, label, points in expected["series"]:
        what = f"the {kind}" + ("" if label.startswith("_") else f' for "{label}"')
        if not (found := _matches(kind, points, got)):
            if kind == "dots" and _matches("line", points, got):
                return f"The points of {what} are joined by a line, and not shown as dots."
            if any(
                _close(_sorted(xy), _sorted(points)) for own, _, xy in got["series"] if own == kind
            ):
                return f"The points of {what} are right, but they are joined in the wrong order."
            for change, sentence in (
                (points[:, ::-1], f"The horizontal and vertical values of {what} are swapped."),
                (points * [1, 100], f"The values of {what} are 100 times too large."),
                (points / [1, 100], f"The values of {what} are 100 times too small."),
                (points[1:], f"The first value of {what} is missing."),
                (points[:-1], f"The last value of {what} is missing."),
            ):
                if len(change) > 1 and _matches(kind, change, got):
                    return sentence
            strays = _strays(kind, got, expected)
            for axis, name in ((0, "vertical"), (1, "horizontal")):
                for own in (xy for xy in strays if _close(xy[:, axis], points[:, axis])):
                    own, right = own[:, 1 - axis], points[:, 1 - axis]
                    if axis and len(own) > 2 and _close(own, np.arange(len(own))):
                        return f"No horizontal values were given for {what}, so they are 0, 1, 2…"
                    words = relations.relation([own], [right], [len(own)], 1e-6)
                    return f"The {name} position of {what} {words or 'is wrong'}."
            return f"Nothing in the figure matches {what}."
        misnamed += all(_fits_another(own, label, labels) for own in found)
    # One name may share a word with another series by chance. Two that do were exchanged.
    if expected["legend"] and misnamed > 1:
        return f"{DATA_ARE_RIGHT}, but the legend gives two of them each other's names."
    names = got["names"], expected["names"]
    if names[1] and not (len(names[0]) == len(names[1]) and all(map(_is_named, *names))):
        return "The bars are not named as the task asks, or not in that order."
    for own, wanted, name in zip(got["axes"], expected["axes"], ("horizontal", "vertical")):
        if wanted and not own:
            return f"{DATA_ARE_RIGHT}, but the {name} axis has no label."
    pairs = zip(got["axes"], expected["axes"])
    if all(_fits_another(own, wanted, expected["axes"]) for own, wanted in pairs):
        return f"{DATA_ARE_RIGHT}, but the labels of the two axes are swapped."
    if got["legend"] < expected["legend"]:
        return f"{DATA_ARE_RIGHT}, but the legend is incomplete. Use `label=`, then `ax.legend()`."
    return ""


def values(got: Drawing, expected: Drawing) -> str:
    """The first series that the figure lacks, in numbers, beside the nearest that was drawn."""
    lacking = [(kind, xy) for kind, _, xy in expected["series"] if not _matches(kind, xy, got)]
    if not lacking:
        return ""
    kind, points = lacking[0]

    def distance(xy: np.ndarray) -> tuple[int, bool, float]:
        related = relations.relation([xy[:, 1]], [points[:, 1]], [len(xy)], 1e-6)
        gap = abs(xy.mean(axis=0) - points.mean(axis=0)).sum()
        return abs(len(xy) - len(points)), not related, gap

    nearest = sorted(_strays(kind, got, expected), key=distance)[:1]
    shown = [xy if kind == "line" else _sorted(xy) for xy in (points, *nearest)]
    # Where bars stand, and how far a level or upright guide runs, is the student's choice.
    axes = [1] if kind == "bars" else [0, 1]
    if kind == "line" and len(points) == 2:
        axes = [axis for axis in axes if not np.ptp(points[:, axis])] or axes
    return "".join(
        f"\n  {whose} {'xy'[axis]} = {compare.brief(xy[:, axis].round(4))}"
        for axis in axes
        for whose, xy in zip(("    expected", "your nearest"), shown)
    )


def _strays(kind: str, got: Drawing, expected: Drawing) -> list[np.ndarray]:
    """The student's series of this kind, less those that rightly show something."""

    def is_right(series: tuple) -> bool:
        alone = {"series": [series], "also": []}
        return any(_matches(kind, points, alone) for *_, points in expected["series"])

    own = (series for series in got["series"] if series[0] == kind and len(series[2]))
    return [series[2] for series in own if not is_right(series)]


def _is_named(tick: str, name: str) -> bool:
    """A tick may say more after the name, such as a count in brackets."""
    return bool(re.match(rf"{re.escape(name)}(?! ?\w)", tick))


def _traces(points: np.ndarray, xy: np.ndarray) -> bool:
    """Whether `xy` is a fine grid along this line, which need not hit its corners."""
    across, own = points[:, 0], xy[:, 0]
    if not (np.all(np.diff(across) > 0) and _close(own[[0, -1]], across[[0, -1]])):
        return False
    is_fine = np.abs(np.diff(own)).max() <= np.ptp(across) / _FINE_STEPS
    return is_fine and _close(xy[:, 1], np.interp(own, across, points[:, 1]))


def _matches(kind: str, points: np.ndarray, got: Drawing) -> list[str]:
    """The labels of the student's series that show these points."""
    shown = got["series"] + got["also"]
    if kind == "line":
        # A straight guide, such as a diagonal, may be drawn to any length.
        wanted = _corners(points)
        return [
            label
            for _, label, xy in shown
            if len(xy) > 1
            and (
                any(_close(_corners(way), wanted) for way in (xy, xy[::-1]))
                or _traces(points, xy)
                or (len(points) == 2 == len(_corners(xy)) and _in_line(points, xy))
            )
        ]
    # Dots and bars may have been drawn one at a time, or a colour at a time.
    candidates = [(label, xy) for own, label, xy in shown if own == kind]
    places = set(map(tuple, points.round(6)))
    pieces = [xy for own, _, xy in got["series"] if own == kind]
    pooled = [xy for xy in pieces if kind == "bars" or places.issuperset(map(tuple, xy.round(6)))]
    # A few other sets of dots may stand beside them. More than that are surplus dots of this set.
    pooled = pooled if len(pieces) - len(pooled) <= 2 else pieces
    candidates += [("", np.vstack(pooled))] if pooled else []
    keep = slice(1, 2) if kind == "bars" else slice(2)
    return [
        label for label, xy in candidates if _close(_sorted(xy)[:, keep], _sorted(points)[:, keep])
    ]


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
    return _close(offsets[:, 0] * up, offsets[:, 1] * across)


def _sorted(points: np.ndarray) -> np.ndarray:
    return points[np.lexsort(points.round(6).T[::-1])]


def _close(one: np.ndarray, other: np.ndarray) -> bool:
    return one.shape == other.shape and np.allclose(one, other, 1e-5, 1e-7, equal_nan=True)


def _fits_another(own: str, wanted: str, labels: list[str]) -> bool:
    def shared(label: str) -> int:
        return len(
            set(re.findall(r"[a-z]+|\d+", own.lower()))
            & set(re.findall(r"[a-z]+|\d+", label.lower()))
        )

    return not own.startswith("_") and shared(wanted) < max(map(shared, labels)) - (
        shared(wanted) > 1
    )
