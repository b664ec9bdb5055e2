"""Files that hidden tests may read, and that students never get."""

import operator
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

import pandas as pd

from nbcheck.calls import beside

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
    return _table(_OURS / "card_clients.csv.gz").copy()


def tables(given: str, held_out: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A table from the unit's folder, and the held-out one. Each is read once for a whole class."""
    return _table(Path(given)).copy(), _table(path(held_out)).copy()


def baseline(model: Callable[..., Any], given: str, held_out: str) -> Any:
    """What `model` of the set-up cell makes of the two `tables`. It runs once for a whole class."""
    changed = Path(given).stat().st_mtime_ns, path(held_out).stat().st_mtime_ns
    return _baseline(model, given, held_out, changed).copy()


def asked_once(answer: Callable[..., Any]) -> Callable[..., Any]:
    """The answer, but the grader runs it only once if several tests give it the same arguments."""
    return partial(beside, answer, operator.call)


def _table(file: Path) -> pd.DataFrame:
    return _read(file.resolve(), file.stat().st_mtime_ns)


# The times at which the files were changed are arguments, so that an edited file is read again.
@cache
def _baseline(model: Callable[..., Any], given: str, held_out: str, changed: tuple) -> Any:
    return model(*tables(given, held_out))


@cache
def _read(file: Path, changed: int) -> pd.DataFrame:
    return pd.read_csv(file)
