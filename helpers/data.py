"""The course's data, read from `datasets/` with no network. CREDITS.md there names the sources.

Every call returns a fresh copy, so that changing one cannot spoil the next.
"""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parent / "datasets"
MLDATA_XLSX = FOLDER / "mldata.xlsx"

#: Altman's five ratios, and their columns in the Polish data.
ALTMAN = {
    "working_capital": "Attr3",
    "retained_earnings": "Attr6",
    "ebit": "Attr7",
    "equity_to_debt": "Attr8",
    "sales": "Attr36",
}

_EXAM_COUNTS = {
    "optimistic": [[198, 2, 0, 0], [7, 1, 0, 2], [0, 8, 1, 1], [2, 3, 4, 1]],
    "pessimistic": [[100, 80, 10, 10], [0, 9, 0, 1], [0, 1, 8, 1], [0, 1, 0, 9]],
}


@cache
def _read(name: str, dated: bool = False) -> pd.DataFrame:
    path = FOLDER / f"{name}.csv.gz"
    return pd.read_csv(path, index_col="date", parse_dates=True) if dated else pd.read_csv(path)


def card_clients() -> pd.DataFrame:
    """24,000 Taiwanese credit-card clients in 2005; `default` is 1 if they defaulted next month."""
    return _read("card_clients").copy()


def polish_firms() -> pd.DataFrame:
    """5,850 Polish firms: 64 ratios, with gaps, and `bankrupt` a year later. Failures come last."""
    return _read("polish_firms").copy()


def polish_ratios() -> pd.Series:
    """What each column of `polish_firms()` means."""
    return _read("polish_ratios").set_index("column")["meaning"]


def altman_firms() -> pd.DataFrame:
    """The Polish firms with Altman's five ratios, and `bankrupt`. A few values are missing.

    `equity_to_debt` is book equity over total liabilities; the others are shares of total assets.
    """
    firms = _read("polish_firms")[[*ALTMAN.values(), "bankrupt"]]
    return firms.set_axis([*ALTMAN, "bankrupt"], axis="columns").copy()


def istanbul_returns() -> pd.DataFrame:
    """Daily returns of the Istanbul index and seven others, January 2009 to February 2011."""
    return _read("istanbul_returns", dated=True).copy()


def euro_rates() -> pd.DataFrame:
    """The ECB's daily reference rates, in units of eight currencies per euro, 1999 to June 2024."""
    return _read("euro_rates", dated=True).copy()


def covid_italy() -> pd.DataFrame:
    """Italy's daily coronavirus counts from 24 February 2020."""
    return _read("covid_italy", dated=True).copy()


def mldata() -> pd.DataFrame:
    """The simulated table in `MLDATA_XLSX`: 1,000 rows, features x1 to x100, and three targets."""
    random = np.random.RandomState(0)
    table = pd.DataFrame(random.normal(0, 2, (1000, 100)), columns=[f"x{i}" for i in range(1, 101)])
    z = 3 * np.sin(2 * table["x1"]) + 2.5 * random.normal(size=1000)
    return table.assign(
        continuous=table["x1"] + z,
        binary=(z > 2).astype(int),
        categorical=np.select([z > 2, z <= -2], ["A", "B"], "C"),
    )


def exam() -> pd.DataFrame:
    """230 invented pupils: the `actual` grade, and an `optimistic` and a `pessimistic` forecast."""
    grades = np.array(list("ABCD"))
    forecasts = {
        model: np.repeat(np.tile(grades, 4), np.ravel(counts))
        for model, counts in _EXAM_COUNTS.items()
    }
    return pd.DataFrame({"actual": np.repeat(grades, [200, 10, 10, 10]), **forecasts})


def nine_firms() -> pd.DataFrame:
    """Nine invented firms by falling risk `score`; five `defaulted`."""
    return pd.DataFrame(
        {
            "score": [0.95, 0.85, 0.75, 0.65, 0.55, 0.45, 0.35, 0.25, 0.15],
            "defaulted": [1, 1, 1, 0, 1, 1, 0, 0, 0],
        }
    )
