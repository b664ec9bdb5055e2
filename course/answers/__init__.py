"""Model-written answers that `mlfin audit` grades, one file for each unit.

The files are read, never imported: each marked definition takes the place of the exercise's answer
cell, along with the file's imports and any unmarked definitions.
"""

from collections.abc import Callable
from typing import TypeVar

Answer = TypeVar("Answer")


def right(answer: Answer) -> Answer:
    """Mark another right answer. It must score full marks."""
    return answer


def wrong(diagnosis: str) -> Callable[[Answer], Answer]:
    """Mark a wrong answer. It must lose points, with these words in its feedback."""
    return right
