"""The report's plots, as `data:` addresses, so that the page is one file."""

import base64
import io
import math
import textwrap
from collections.abc import Callable

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from course.report.analysis import Analysis
from helpers import plots

_MOST_BARS = 40


def picture(draw: Callable[[Analysis], Figure], analysis: Analysis) -> str:
    """What `draw` makes of the analysis, in the course's style."""
    svg = io.BytesIO()
    with matplotlib.rc_context({"svg.hashsalt": "mlfin", "text.parse_math": False}):
        plots.style()
        draw(analysis).savefig(svg, format="svg", metadata={"Date": None})
    return f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def scores(analysis: Analysis) -> Figure:
    """A histogram whose bars are a whole number of points wide."""
    low, high = min(0, *analysis.totals), max(1, analysis.max_points, *analysis.totals)
    width = math.ceil((high - low) / _MOST_BARS)
    edges = np.arange(math.floor(low) - 0.5, high + width, width)
    figure = Figure(figsize=(8, 2.8))
    ax = figure.subplots()
    ax.hist(analysis.totals, edges.tolist(), color=plots.BLUE, edgecolor="white")
    ax.axvline(analysis.median, color=plots.ORANGE, linestyle="--", label="Median")
    ax.set(xlabel=f"Points out of {analysis.max_points:g}", ylabel="Students")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.yaxis.set_major_locator(MaxNLocator(5, integer=True))
    ax.legend()
    return figure


def exercises(analysis: Analysis) -> Figure:
    """Each exercise's difficulty and, where the class gives any, its discrimination."""
    items = [item for item in analysis.items if item.difficulty is not None]
    rows = range(len(items))
    correlations = {
        row: item.discrimination
        for row, item in zip(rows, items)
        if item.discrimination is not None
    }
    figure = Figure(figsize=(8, 0.8 + 0.27 * len(items)))
    axes = figure.subplots(1, 2 if correlations else 1, sharey=True, squeeze=False)[0]
    colours = [plots.RED if item in analysis.hardest else plots.SKY for item in items]
    axes[0].barh(rows, [item.difficulty for item in items], color=colours)
    labels = [textwrap.shorten(item.exercise.title, 44, placeholder="…") for item in items]
    axes[0].set_yticks(rows, labels)
    axes[0].set(title="Difficulty", xlabel="Share of points lost", xlim=(0, 1))
    axes[0].xaxis.set_major_formatter(PercentFormatter(1))
    axes[0].invert_yaxis()
    if correlations:
        axes[1].barh(list(correlations), list(correlations.values()), color=plots.BLUE)
        axes[1].axvline(0, color=plots.GREY, linewidth=1)
        axes[1].set(title="Discrimination", xlabel="Correlation with the rest")
        axes[1].set_xlim(min(-0.1, *correlations.values()) - 0.05, 1)
        axes[1].tick_params(left=False)
    return figure
