"""Files that hidden tests may read, and that students never get."""

from functools import cache
from pathlib import Path

import pandas as pd

_OURS = Path(__file__).parent


def path(name: str) -> Path:
    """A file in `course/heldout/` of the course folder in which the test is running."""
    folders = [place / "course" / "heldout" for place in (Path.cwd(), *Path.cwd().parents)]
    for folder in (*folders, _OURS):
        if (folder / name).exists():
            return folder / name
    raise FileNotFoundError(f"There is no {name} in course/heldout/.")


def clients() -> pd.DataFrame:
    """The capstone's 6,000 held-out clients, with the columns of `helpers.data.card_clients()`."""
    return _clients().copy()


@cache
def _clients() -> pd.DataFrame:
    return pd.read_csv(_OURS / "card_clients.csv.gz")
