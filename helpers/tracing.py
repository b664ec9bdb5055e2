"""Find the place of a mistake by the values on the way: which are right, and which one matters."""

import ast
import copy
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd

from helpers import compare, source
from helpers.task import TooSlow, limited, quiet

_COMPUTING = (ast.Call, ast.BinOp, ast.Subscript, ast.Compare, ast.ListComp, ast.UnaryOp)


def _watched(answer: Any, note: Callable[[ast.expr, Any], Any]) -> Callable[..., Any]:
    """The answer, with each value that it works out passed through `note`."""
    nodes: list[ast.expr] = []

    class Watch(ast.NodeTransformer):
        def visit(self, node: Any) -> Any:
            self.generic_visit(node)
            if not isinstance(node, _COMPUTING) or isinstance(
                vars(node).get("ctx"), ast.Store | ast.Del
            ):
                return node
            nodes.append(node)
            arguments: list[ast.expr] = [ast.Constant(len(nodes) - 1), node]
            return ast.copy_location(ast.Call(ast.Name("_note", ast.Load()), arguments, []), node)

    functions = source.own_functions(answer)
    tree = ast.fix_missing_locations(Watch().visit(source.parsed(functions[0])))
    tools = {"_note": lambda number, value: note(nodes[number], value)}
    return source.rebuilt(functions, functions[0], tree, tools)


def values_on_the_way(answer: Any, arguments: tuple) -> list[tuple[ast.expr, np.ndarray]]:
    """Each expression that the answer works out, in order, with the first value that it has."""
    seen: dict[ast.expr, Any] = {}

    def note(node: ast.expr, value: Any) -> Any:
        if node not in seen:
            seen[node] = compare.array(value) if isinstance(value, compare.VALUES) else None
        return value

    with suppress(Exception, TooSlow), limited(1), quiet():
        _watched(answer, note)(*copy.deepcopy(arguments))
    return [(node, value) for node, value in seen.items() if value is not None]


def turning_point(
    answer: Any, arguments: tuple, right: Any, on_the_way: dict[str, Any], tol: float
) -> tuple[str, str, tuple[int, str], str]:
    """A value of the reference's that the answer lacks, and a place in the answer.

    The place is "wrong" if the result comes out right once it is given that value. Failing that, it
    is "near": the most like that value. If no value is lacking, it is the last that is "right".
    """
    steps = values_on_the_way(answer, arguments)
    found = {
        name: next((node for node, own in steps if compare.same(own, value, tol)), None)
        for name, value in on_the_way.items()
    }
    missing = [name for name, node in found.items() if not node]
    unmatched = [(node, own) for node, own in steps if node not in found.values()]

    def at(node: ast.expr) -> tuple[tuple[int, str], str]:
        function = source.own_functions(answer)[0]
        return source.place(function, node), source.piece(function, node)

    def note(node: ast.expr, own: Any) -> Any:
        same_place = (node.lineno, node.col_offset, node.end_col_offset) == place
        return _in_the_form_of(own, on_the_way[name]) if same_place else own

    with suppress(Exception, TooSlow), limited(0.5), quiet():
        patched = _watched(answer, note)
        for name, (node, _) in ((name, step) for name in missing for step in unmatched):
            place = node.lineno, node.col_offset, node.end_col_offset
            with suppress(Exception):
                if compare.same(compare.settled(patched(*copy.deepcopy(arguments))), right, tol):
                    return name, "wrong", *at(node)
    if missing:
        wanted = on_the_way[missing[0]]
        alike = [
            (np.abs(own - wanted).sum(), node)
            for node, own in unmatched
            if own.dtype.kind == "f" and own.shape == np.shape(wanted) and np.isfinite(own).all()
        ]
        nearest = min(alike, key=lambda pair: pair[0], default=None)
        return missing[0], "near", *(at(nearest[1]) if nearest else ((0, ""), ""))
    # A small whole number may turn up by chance.
    sure = [node for name, node in found.items() if node and np.size(on_the_way[name]) > 1]
    return "", "right", *(at(sure[-1]) if sure else ((0, ""), ""))


def _in_the_form_of(own: Any, value: np.ndarray) -> Any:
    if np.all(value % 1 == 0) and (kind := np.asarray(own).dtype).kind in "bi":
        value = value.astype(kind)
    if isinstance(own, pd.Series):
        return pd.Series(value, own.index if len(own) == len(value) else None)
    return list(value) if isinstance(own, list) else value.copy()
