"""Find the place of a mistake by the values on the way: which one, put right, mends the result."""

import ast
import copy
from collections.abc import Callable
from contextlib import suppress
from itertools import product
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
    answer: Any, examples: list[tuple[tuple, Any, dict[str, Any]]], tol: float
) -> tuple[str, tuple[int, str], str]:
    """A value of the reference's that the answer lacks, and where it should have been found.

    Each example has its arguments, its result and its values on the way. A place counts only if
    every example comes out right once it is given that value there.
    """
    arguments, _, on_the_way = examples[0]
    steps = values_on_the_way(answer, arguments)
    found = {
        name: next((node for node, own in steps if compare.same(own, value, tol)), None)
        for name, value in on_the_way.items()
    }
    missing = [name for name, node in found.items() if not node]
    unmatched = [node for node, _ in steps if node not in found.values()]

    def mends(node: ast.expr, name: str, given: tuple, right: Any, values: dict[str, Any]) -> bool:
        def note(seen: ast.expr, own: Any) -> Any:
            return _in_the_form_of(own, values[name]) if _span(seen) == _span(node) else own

        with suppress(Exception):
            result = _watched(answer, note)(*copy.deepcopy(given))
            return compare.same(compare.settled(result), right, tol)
        return False

    with suppress(TooSlow), limited(0.5), quiet():
        for name, node in product(missing, unmatched):
            if all(mends(node, name, *example) for example in examples if name in example[2]):
                function = source.own_functions(answer)[0]
                return name, source.place(function, node), source.piece(function, node)
    return "".join(missing[:1]), (0, ""), ""


def _span(node: ast.expr) -> tuple:
    return node.lineno, node.col_offset, node.end_col_offset


def _in_the_form_of(own: Any, value: np.ndarray) -> Any:
    if np.all(value % 1 == 0) and (kind := np.asarray(own).dtype).kind in "bi":
        value = value.astype(kind)
    if isinstance(own, pd.Series):
        return pd.Series(value, own.index if len(own) == len(value) else None)
    return list(value) if isinstance(own, list) else value.copy()
