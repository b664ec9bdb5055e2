"""Search for the most telling edit that makes an answer's examples come out right."""

import ast
import copy
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count
from types import FunctionType
from typing import Any

import numpy as np

from nbcheck import source
from nbcheck.borrowing import own_functions
from nbcheck.calls import quiet
from nbcheck.explain.copies import with_edit
from nbcheck.explain.edits import editing, guards, rules
from nbcheck.explain.edits.editing import Edit
from nbcheck.explain.edits.slips import Slip
from nbcheck.kinds import Kind
from nbcheck.randomness import repeatable
from nbcheck.record import Record
from nbcheck.source import Place
from nbcheck.time_limit import TooSlow, within

SECONDS = 1.0


@dataclass(frozen=True)
class Goal:
    #: Each example's arguments, and then the right results.
    examples: list[tuple]
    right: list[Any]
    #: An edit that mends only this many, from the first on, is still worth telling.
    enough: int
    kind: Kind
    tol: float
    #: What each listed mistake gives for the examples.
    listed: list[list[Any]]


@dataclass(frozen=True)
class Mend(Record):
    slip: Slip
    place: Place
    #: Whether every example comes out right, once any listed mistake that it leaves is mended too.
    fits_all: bool
    #: The function that holds the place.
    function: str = ""
    #: The position of that listed mistake.
    leaves: int | None = None

    @property
    def mends_all(self) -> bool:
        return self.fits_all and self.leaves is None

    @property
    def merit(self) -> tuple[bool, bool, int]:
        """An account of every example beats one of a few, and one mistake beats two."""
        return self.mends_all, self.fits_all, -self.slip.rank

    @property
    def sentence(self) -> str:
        # This record may come from a student's process, so only a sentence of ours is accepted.
        slip = Slip(self.slip)
        if self.leaves is not None or (slip.is_sure and self.mends_all):
            return slip.value
        opening = "The likeliest cause" if self.mends_all else "One likely cause"
        return f"{opening}: {slip[0].lower()}{slip[1:]}"


def find_mend(answer: Any, goal: Goal, seconds: float) -> Mend | None:
    """The best edit that is found in the time. The notebook's own objects are never touched."""
    search = _Search(own_functions(answer), goal)
    with suppress(TooSlow), repeatable(), quiet(), np.errstate(all="ignore"):
        within(seconds, search.run)
    return search.best


@dataclass(frozen=True)
class _Halfway:
    """An answer after an edit, which now gives the results of a listed mistake."""

    function: FunctionType
    tree: ast.Module
    mend: Mend


class _Search:
    def __init__(self, functions: list[FunctionType], goal: Goal) -> None:
        self._functions, self._goal = functions, goal
        self._tools = guards.tools()
        self._halfway: list[_Halfway] = []
        self.best: Mend | None = None

    def run(self) -> None:
        trees = {f: guards.Guard().visit(t) for f in self._functions if (t := source.parsed(f))}
        # Wraps are so many that one could fit a few examples by chance. So they must mend them all.
        stages = [(_likely_edits, self._goal.enough), (_wraps, len(self._goal.examples))]
        for edits, enough in stages:
            for function, tree in trees.items():
                for edit in edits(tree):
                    self._try(function, tree, edit, enough)
            if self.best and self.best.mends_all:
                return
            while self._halfway:
                self._try_a_second_edit(self._halfway.pop(0))

    def _try(self, function: FunctionType, tree: ast.Module, edit: Edit, enough: int) -> None:
        goal = self._goal
        mend = Mend(edit.slip, source.place_of(function, edit.old), True, function.__name__)
        if not self._is_better(mend):
            return
        listed = goal.listed if edit.slip.shows_beside_another else []
        mended, *like_listed = self._count_agreeing(function, tree, [goal.right, *listed])
        if mended == len(goal.examples):
            self.best = mend
            return
        if len(goal.examples) in like_listed:
            leaving = replace(mend, leaves=like_listed.index(len(goal.examples)))
            self._halfway.append(_Halfway(function, copy.deepcopy(tree), leaving))
        # A step often does nothing in the plainest examples, so leaving it out proves little there.
        if mended >= enough and edit.slip is not Slip.EXTRA_STEP:
            partly = replace(mend, fits_all=False)
            if self._is_better(partly):
                self.best = partly

    def _try_a_second_edit(self, halfway: _Halfway) -> None:
        """An edit can cause a listed mistake as well as uncover one. A second tells them apart."""
        if not self._is_better(halfway.mend):
            return
        for edit in _likely_edits(halfway.tree):
            if source.place_of(halfway.function, edit.old) != halfway.mend.place:
                [mended] = self._count_agreeing(halfway.function, halfway.tree, [self._goal.right])
                if mended == len(self._goal.examples):
                    self.best = halfway.mend
                    return

    def _is_better(self, mend: Mend) -> bool:
        return not self.best or mend.merit > self.best.merit

    def _count_agreeing(
        self, function: FunctionType, tree: ast.Module, targets: list[list[Any]]
    ) -> list[int]:
        """For each list of results, how many examples give them before the first that does not."""
        kind, counts = self._goal.kind, [0] * len(targets)
        with suppress(Exception):
            edited = with_edit(self._functions[0], function, tree, self._tools)
            for number, arguments in enumerate(self._goal.examples):
                if number not in counts:
                    break
                edited.__globals__["_count"] = count()
                result = kind.result(edited, copy.deepcopy(arguments))
                for position, target in enumerate(targets):
                    if counts[position] == number:
                        counts[position] += kind.agrees(result, target[number], self._goal.tol)
        return counts


def _likely_edits(tree: ast.Module) -> Iterator[Edit]:
    return chain(
        editing.replacing(tree, rules.smallest),
        editing.moving(tree),
        editing.replacing(tree, partial(rules.rewrites, variables=_variables(tree))),
    )


def _wraps(tree: ast.Module) -> Iterator[Edit]:
    return editing.replacing(tree, partial(rules.wraps, variables=_variables(tree)))


def _variables(tree: ast.Module) -> list[str]:
    nodes = list(ast.walk(tree))
    names = [n.arg for n in nodes if isinstance(n, ast.arg)]
    names += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    return list(dict.fromkeys(names))
