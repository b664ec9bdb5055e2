"""Decide whether a result equals the expected one, whichever container it came in."""

from collections.abc import Iterator, Mapping
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd


def same(got: Any, expected: Any, tol: float) -> bool:
    """Compare by value. The form of `expected` says what matters.

    A dict is compared by key, a tuple part by part, a DataFrame by column name and row order,
    and anything else as an array. `got` is never asked whether it equals something.
    """
    if isinstance(expected, pd.DataFrame):
        return isinstance(got, pd.DataFrame) and same(dict(got.items()), dict(expected), tol)
    if isinstance(expected, Mapping):
        return (
            isinstance(got, Mapping | pd.Series)
            and len(got) == len(expected)
            and set(got.keys()) == set(expected)
            and all(same(got[key], value, tol) for key, value in expected.items())
        )
    if isinstance(expected, tuple):
        parts = list(got) if isinstance(got, list | tuple | pd.Series) or shape(got) else None
        return (
            parts is not None
            and len(parts) == len(expected)
            and all(same(part, value, tol) for part, value in zip(parts, expected))
        )
    if expected is None:
        return got is None
    actual, wanted = _array(got), _array(expected)
    if wanted is None:
        raise TypeError(f"Cannot compare with {expected!r}: give parts of unequal size as a tuple.")
    if actual is not None and wanted.ndim == 0 and actual.size == 1:
        actual = actual.reshape(())
    if actual is None or actual.shape != wanted.shape:
        return False
    if wanted.dtype.kind == actual.dtype.kind == "f":
        return bool(np.allclose(actual, wanted, rtol=tol, atol=tol, equal_nan=True))
    return actual.dtype.kind == wanted.dtype.kind and bool(np.all(actual == wanted))


def settled(value: Any) -> Any:
    """Run a generator out, so that its items can be compared more than once."""
    return list(value) if isinstance(value, Iterator) else value


def shape(value: Any) -> tuple[int, ...] | None:
    """The shape of a number or an array of numbers or labels; None for anything else."""
    array = _array(value)
    return None if array is None else array.shape


def has_nan(value: Any) -> bool:
    """Whether a number, or any entry of an array, is NaN."""
    array = _array(value)
    return array is not None and array.dtype.kind == "f" and bool(np.isnan(array).any())


def _array(value: Any) -> np.ndarray | None:
    try:
        array = np.asarray(value)
        if array.dtype.kind in "biuf":
            return array.astype(float)
        if array.dtype.kind in "UM":
            return array
        if all(isinstance(item, Number | np.bool_) for item in array.flat):
            return array.astype(float)
        if all(isinstance(item, str) for item in array.flat):
            return array.astype(str)
        if all(isinstance(item, pd.Timestamp) for item in array.flat):
            return array.astype("datetime64[us]")
    except (TypeError, ValueError, OverflowError):
        pass
    return None
