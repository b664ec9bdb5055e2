"""Find the place of a mistake: try small edits of the student's code on the visible examples."""

import ast
import copy
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, count
from typing import Any

import numpy as np

from helpers import source
from helpers.task import TooSlow, agrees, call, limited, quiet

#: The most telling first.
SENTENCES = {
    "integers": "An array of whole numbers cannot hold fractions, so they are cut off. Make it an array of floats.",
    "tilde": "`~` does not turn 0 and 1 into each other. It needs True and False, as a comparison gives them.",
    "boundary": "A comparison treats equal values the wrong way: think again about `<` and `<=`, or `>` and `>=`.",
    "axis": "A calculation runs along the wrong axis, or over the whole array at once.",
    "discarded": "A result is computed and then thrown away. Such a call returns a new value; it changes nothing in place.",
    "logic": '"And" and "or" are confused: must both conditions hold, or is one enough?',
    "refit": "A transformer is fitted again on rows that it should only transform.",
    "rounding": "A value is rounded, or rounded the wrong way.",
    "one": "A count, a position or a limit is off by one.",
    "entry": "The wrong row, column or entry is picked.",
    "extra": "There is a step or a term that the task does not ask for.",
    "inside": "A line stands inside a loop or an `if`, but belongs outside it.",
    "outside": "A line stands outside a loop, but must be done in every round.",
    "overwritten": "A value is overwritten where it should be added to, or the reverse.",
    "shared": "One object is changed or fitted again and again, where each use needs its own copy.",
    "sequence": "Two steps are done in the wrong order.",
    "option": "A function's setting is not the one that the task needs. Read about its options.",
    "flag": "A True or False should be the opposite.",
    "extreme": "The largest is taken where the smallest is needed, or the reverse.",
    "summary": "The values are summed up in the wrong way: is it their sum, mean, median, count or largest that you need?",
    "position": "A position is used where a value or a label is needed, or the reverse.",
    "spread": "The variance and the standard deviation are confused.",
    "logarithm": "The wrong logarithm is used. `np.log` is the natural one.",
    "percent": "`percentile` counts from 0 to 100, and `quantile` from 0 to 1.",
    "function": "A related function is needed here, not this one.",
    "comparison": "A comparison points the wrong way, or picks the wrong group.",
    "brackets": "The operations happen in the wrong order: look at the brackets.",
    "end": "A slice takes the wrong part of an array.",
    "order": "Two values are the wrong way round.",
    "variable": "The wrong variable is used in one place.",
    "fixed": "A fixed value stands where an argument or a variable belongs.",
    "number": "A fixed number is wrong.",
    "product": "`*` multiplies entry by entry, and `@` forms weighted sums. The other one is needed here.",
    "divide": "It multiplies where it should divide, or the reverse.",
    "sign": "One term has the wrong sign.",
    "operator": "An arithmetic operator is not the one that the formula needs.",
    "sorting": "The values are taken in the wrong order: they are not sorted, or are sorted the wrong way.",
    "repeats": "Values that occur several times are used several times, where each distinct one is needed once.",
    "mask": "A selection picks the wrong rows. A mask must be True or False, and True for the rows that you want.",
    "total": "Values are used one by one, where their sum or mean is needed.",
    "shape": "An array lies the wrong way: a row where a column is needed, or the reverse.",
    "complement": "A probability or a share is used where its complement is needed.",
    "size": "A value keeps its sign where only its size should count.",
    "power": "A square or a square root is missing.",
    "scale": "A logarithm or an exponential is missing.",
    "factor": "A factor of 2 is missing, or is there once too often.",
    "inverse": "A ratio is upside down.",
    "term": "A term of 1 is missing from the formula.",
}  # fmt: skip
_OPERATORS: dict[type, list[type]] = {
    **{a: [b] for pair in [(ast.Add, ast.Sub), (ast.BitAnd, ast.BitOr), (ast.And, ast.Or), (ast.Eq, ast.NotEq), (ast.In, ast.NotIn), (ast.FloorDiv, ast.Mod)] for a, b in (pair, pair[::-1])},
    ast.Mult: [ast.Div, ast.Add], ast.Div: [ast.Mult, ast.FloorDiv], ast.Pow: [ast.Mult], ast.MatMult: [ast.Mult],
    ast.Lt: [ast.LtE, ast.Gt], ast.LtE: [ast.Lt, ast.GtE], ast.Gt: [ast.GtE, ast.Lt], ast.GtE: [ast.Gt, ast.LtE],
}  # fmt: skip
_OPPOSITES = {"extreme": "min max,argmin argmax,minimum maximum,idxmin idxmax", "summary": "sum mean", "logic": "any all"}  # fmt: skip
_RELATED = {
    "summary": "sum mean median len size count max", "spread": "std var", "logarithm": "log log10 log2 log1p",
    "rounding": "floor ceil round int", "position": "argmax max idxmax,argmin min idxmin,sort argsort,loc iloc",
    "refit": "transform fit_transform", "percent": "percentile quantile",
    "function": "append extend,sum cumsum prod cumprod cummax,ffill bfill,diff pct_change,zeros ones,pdf cdf logpdf,pmf logpmf,max maximum,min minimum,mean nanmean",
}  # fmt: skip
# The expression stands for `_`.
_WRAPPERS = {
    "integers": ["_whole(_).astype(float)"],
    "one": ["_whole(_) + 1", "_whole(_) - 1"], "term": ["_ + 1", "_ - 1"], "sign": ["-_"], "shared": ["_copy(_)", "_clone(_)"],
    "shape": ["_.T", "_[:, None]"], "sorting": ["_[::-1]", "_np.sort(_)", "sorted(_)"], "repeats": ["list(dict.fromkeys(_))"], "mask": ["~_", "_ == 1"],
    "total": ["_np.sum(_)", "_np.mean(_)"], "complement": ["1 - _"], "size": ["abs(_)"], "power": ["_ ** 2", "_np.sqrt(_positive(_))"],
    "scale": ["_np.log(_positive(_))", "_np.exp(_)"], "factor": ["_ / 2", "2 * _"], "inverse": ["1 / _positive(_)"],
}  # fmt: skip
_OPTIONS = {"axis": ["axis=0", "axis=1", "axis=1, keepdims=True"], "shape": ["keepdims=True"], "option": ["ddof=0", "ddof=1", "ascending=False", "reverse=True", "side='right'", "replace=False"], "integers": ["dtype=float"]}  # fmt: skip
Edits = Iterator[tuple[str, Any]]


def worded(kind: str, whole: bool) -> str:
    """An edit that works may only cancel the mistake, so most kinds are named with caution."""
    sentence = SENTENCES[kind]
    is_sure = list(SENTENCES).index(kind) <= list(SENTENCES).index("rounding")
    opening = "The likeliest cause" if whole else "One likely cause"
    return sentence if is_sure and whole else f"{opening}: {sentence[0].lower()}{sentence[1:]}"


def slips(node: ast.AST) -> Edits:
    """The smallest changes to one node. The audit makes its mutants with these."""
    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            for other in _OPERATORS.get(type(op), []):
                yield _between(type(op), other), _like(node, op=other())
            if isinstance(node, ast.BinOp) and isinstance(op, ast.Sub | ast.Div | ast.MatMult):
                yield "order", _like(node, left=node.right, right=node.left)
        case ast.Compare(ops=[first, *rest]):
            others = _OPERATORS.get(type(first), [])
            for kind, other in zip(("comparison", "boundary"), others[::-1]):
                yield kind, _like(node, ops=[other(), *rest])
        case ast.UnaryOp(op, operand):
            yield "sign" if isinstance(op, ast.USub) else "comparison", operand
        case ast.Constant(bool(value)):
            yield "flag", _like(node, value=not value)
        case ast.Constant(int(value) | float(value)):
            yield from (("one", _like(node, value=value + step)) for step in (1, -1))
        case ast.Call(args=[first_argument, second, *rest]):
            yield "order", _like(node, args=[second, first_argument, *rest])
    yield from _renamed(node, _OPPOSITES)


def _like(node: ast.AST, **fields: object) -> ast.AST:
    changed = copy.copy(node)
    vars(changed).update(fields)
    return changed


def _between(*operators: type) -> str:
    """The kind of slip that it is to confuse two operators."""
    pairs: dict[str, set[type]] = {"sign": {ast.Add, ast.Sub}, "divide": {ast.Mult, ast.Div}, "product": {ast.Mult, ast.MatMult}, "logic": {ast.And, ast.Or, ast.BitAnd, ast.BitOr}}  # fmt: skip
    return next((kind for kind, pair in pairs.items() if pair >= set(operators)), "operator")


def _renamed(node: ast.AST, families: dict[str, str]) -> Edits:
    field = "attr" if isinstance(node, ast.Attribute) else "id"
    own = getattr(node, field, None)
    if own and not isinstance(vars(node)["ctx"], ast.Store):
        for kind, family in ((k, f.split()) for k in families for f in families[k].split(",")):
            others = [name for name in family if name != own and own in family]
            yield from ((kind, _like(node, **{field: name})) for name in others)


def _code(template: str, node: ast.AST) -> ast.expr:
    text = re.sub(r"\b_\b", lambda _: f"({ast.unparse(node)})", template)
    return ast.parse(text, mode="eval").body


def _positive(value: Any) -> Any:
    """LAPACK prints complaints about a NaN, so an edit must not make one."""
    return value if np.all(np.asarray(value) >= 0) and np.any(value) else None


def _whole(value: Any) -> Any:
    return value if np.asarray(value).dtype.kind in "iu" else None


def _rewrites(node: ast.AST, variables: list[str]) -> Edits:
    yield from _renamed(node, _RELATED)
    match node:
        case ast.keyword("axis", ast.Constant(int(axis))):
            yield from (("axis", _like(node, value=ast.Constant(a))) for a in (1 - axis, None))
        case ast.Name(name, ast.Load()) if name in variables:
            yield from (("variable", _like(node, id=other)) for other in variables if other != name)
        case ast.Constant():
            yield from (("fixed", ast.Name(other, ast.Load())) for other in variables)
        case ast.UnaryOp(ast.Invert(), operand):
            yield "tilde", _code("~(_whole(_) > 0)", operand)
        case ast.Slice(lower, upper, None) if bool(lower) != bool(upper):
            yield "end", ast.Slice(upper, lower, None)
            yield "end", ast.Slice(upper and _code("-_", upper), lower and _code("-_", lower), None)
        case ast.Tuple([first, second], ast.Load() | ast.Store()):
            yield "order", _like(node, elts=[second, first])
        case ast.Call(ast.Name("_guarded")):
            pass
        case ast.Call(function, [*arguments], [*keywords]):
            for kind, option in ((k, o) for k, options in _OPTIONS.items() for o in options):
                added = vars(ast.parse(f"f({option})", mode="eval").body)["keywords"]
                yield kind, _like(node, keywords=keywords + added)
            for keyword in keywords:
                yield "option", _like(node, keywords=[k for k in keywords if k is not keyword])
            inner = [
                *arguments,
                *([function.value] if isinstance(function, ast.Attribute) else []),
            ]
            rounds = ast.unparse(function).endswith(("round", "int", "floor", "ceil"))
            yield from (("rounding" if rounds else "extra", part) for part in inner)
        case ast.BinOp(left, op, right):
            yield from (("extra", left), ("extra", right))
            for other in (ast.Div, ast.MatMult, ast.Sub, ast.Mult):
                yield _between(type(op), other), _like(node, op=other())
            if isinstance(right, ast.Constant):
                yield "operator", _like(node, op=ast.Pow())
            if isinstance(left, ast.BinOp):
                yield "brackets", ast.BinOp(left.left, left.op, ast.BinOp(left.right, op, right))
            if isinstance(left, ast.UnaryOp):
                yield "brackets", ast.UnaryOp(left.op, ast.BinOp(left.operand, op, right))
            if isinstance(right, ast.BinOp):
                yield "brackets", ast.BinOp(ast.BinOp(left, op, right.left), right.op, right.right)
        case ast.Expr(ast.Call(ast.Attribute(ast.Name(name)), arguments) as value):
            for target in [name, *(a.id for a in arguments[:1] if isinstance(a, ast.Name))]:
                yield "discarded", ast.Assign([ast.Name(target, ast.Store())], value)
        case ast.Assign([ast.Name() | ast.Subscript() as target], value):
            yield "overwritten", ast.AugAssign(target, ast.Add(), value)
            yield "extra", ast.Pass()
        case ast.AugAssign(target, _, value):
            yield "overwritten", ast.Assign([target], value)


def _wraps(node: ast.AST, variables: list[str]) -> Edits:
    is_value = isinstance(node, ast.Call | ast.BinOp | ast.Subscript | ast.Compare)
    if (is_value or getattr(node, "id", "") in variables) and not isinstance(
        vars(node).get("ctx"), ast.Store
    ):
        yield from ((kind, _code(t, node)) for kind, some in _WRAPPERS.items() for t in some)


def _moves(body: list[ast.stmt]) -> Iterator[tuple[str, ast.stmt, list[ast.AST]]]:
    for n, block in enumerate(body):
        before, after = body[:n], body[n + 1 :]
        if isinstance(block, ast.For | ast.While | ast.If):
            inner = block.body
            if len(inner) > 1:
                yield (
                    "inside",
                    inner[-1],
                    [*before, _like(block, body=inner[:-1]), inner[-1], *after],
                )
                yield "inside", inner[0], [*before, inner[0], _like(block, body=inner[1:]), *after]
            if after:
                yield (
                    "outside",
                    after[0],
                    [*before, _like(block, body=[*inner, after[0]]), *after[1:]],
                )
            for earlier in before:
                yield "outside", earlier, [*before, _like(block, body=[earlier, *inner]), *after]
        if after:
            yield "sequence", block, [*before, after[0], block, *after[1:]]


def edited(tree: ast.AST, rule: Callable[[ast.AST], Edits]) -> Iterator[tuple[str, Any, Any, Any]]:
    """Make each edit in the tree in turn. Yield its kind, the old node, the new and their parent."""
    for parent in sorted(ast.walk(tree), key=lambda node: getattr(node, "lineno", 0)):
        for field, value in ast.iter_fields(parent):
            nodes = value if isinstance(value, list) else [value]
            for n, node in enumerate(nodes):
                if hasattr(node, "lineno") and field not in ("annotation", "returns"):
                    for kind, new in rule(node):
                        new = ast.fix_missing_locations(ast.copy_location(new, node))
                        setattr(
                            parent,
                            field,
                            new if nodes is not value else [*nodes[:n], new, *nodes[n + 1 :]],
                        )
                        yield kind, node, new, parent
                    setattr(parent, field, value)


def _moved(tree: ast.Module) -> Iterator[tuple[str, Any, Any, Any]]:
    blocks = [node for node in ast.walk(tree) if isinstance(getattr(node, "body", None), list)]
    for block in blocks[1:]:
        for kind, moved, body in list(_moves(original := vars(block)["body"])):
            vars(block)["body"] = body
            yield kind, moved, moved, block
        vars(block)["body"] = original


def _rounds(tree: ast.Module) -> list[Iterator[tuple[str, Any, Any, Any]]]:
    nodes = list(ast.walk(tree))
    variables = [n.arg for n in nodes if isinstance(n, ast.arg)]
    variables += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    variables = list(dict.fromkeys(variables))
    return [
        chain(edited(tree, slips), _moved(tree), edited(tree, lambda n: _rewrites(n, variables))),
        edited(tree, lambda node: _wraps(node, variables)),
    ]


def _kind_in_context(kind: str, node: ast.AST, parent: ast.AST) -> str:
    if isinstance(parent, ast.keyword) and parent.arg == "axis":
        return "axis"
    if kind != "one" or not isinstance(node, ast.Constant):
        return kind
    if isinstance(parent, ast.Subscript | ast.Tuple):
        return "entry"
    counts = isinstance(parent, ast.Slice | ast.BinOp) or ast.unparse(parent).startswith("range")
    return (
        "one"
        if counts and not isinstance(vars(parent).get("op"), ast.Mult | ast.Div | ast.Pow)
        else "number"
    )


class _List(list):
    """Refuses to hold itself. NumPy would unfold such a list until the memory is full."""

    def _checked(self, item: Any) -> Any:
        if item is self:
            raise RecursionError
        for part in item if isinstance(item, list | tuple) else ():
            self._checked(part)
        return item

    def append(self, item: Any) -> None:
        super().append(self._checked(item))

    def insert(self, place: Any, item: Any) -> None:
        super().insert(place, self._checked(item))

    def extend(self, items: Any) -> None:
        super().extend(self._checked(list(items)))

    def __setitem__(self, place: Any, item: Any) -> None:
        super().__setitem__(place, self._checked(item))


class _Guard(ast.NodeTransformer):
    """Keep an edit from making a loop that never ends, or a list that holds itself."""

    def visit(self, node: Any) -> Any:
        self.generic_visit(node)
        match node:
            case ast.While():
                counted = ast.parse("next(_count) < 20000", mode="eval").body
                node.test = ast.copy_location(
                    ast.BoolOp(ast.And(), [node.test, counted]), node.test
                )
            case (
                ast.List(ctx=ast.Load())
                | ast.ListComp()
                | ast.Call(ast.Name("list"))
                | ast.BinOp(ast.Call(ast.Name("_guarded")))
            ):
                return ast.copy_location(
                    ast.Call(ast.Name("_guarded", ast.Load()), [node], []), node
                )
            case ast.Module():
                ast.fix_missing_locations(node)
        return node


def _guarded(value: Any) -> Any:
    return _List(value) if type(value) is list else value


def mending_edit(
    answer: Any,
    examples: list[tuple[tuple, Any]],
    enough: int,
    tol: float,
    draws: bool,
    seconds: float,
) -> tuple[str, tuple[int, str], str, bool] | None:
    """The most telling edit that makes every example right, or else the first `enough` of them.

    Returns its kind, its line, its piece of code, and whether it mends every example.
    """
    from sklearn.base import clone

    def mended(function: Any, tree: ast.Module) -> int:
        """How many examples come out right before the first that does not."""
        tools = {
            "_np": np,
            "_guarded": _guarded,
            "_whole": _whole,
            "_positive": _positive,
            "_copy": copy.deepcopy,
            "_clone": clone,
        }
        passed = 0
        with suppress(Exception):
            trial = source.rebuilt(functions, function, tree, tools)
            for given, right in examples:
                trial.__globals__.update(_count=count())
                if not agrees(call(trial, copy.deepcopy(given), draws), right, tol, draws):
                    break
                passed += 1
        return passed

    functions, ranks = source.own_functions(answer), list(SENTENCES)
    best = None
    with suppress(TooSlow), limited(seconds), quiet(), np.errstate(all="ignore"):
        trees = [(f, _Guard().visit(tree)) for f in functions if (tree := source.parsed(f))]
        for alike in zip(*(_rounds(tree) for _, tree in trees)):
            for (function, tree), found in zip(trees, alike):
                for kind, node, _, parent in found:
                    kind = _kind_in_context(kind, node, parent)
                    tells_more = not best or ranks.index(kind) < ranks.index(best[0])
                    was_whole = bool(best and best[3])
                    if (tells_more or not was_whole) and (n := mended(function, tree)) >= enough:
                        whole = n == len(examples)
                        if whole > was_whole or (whole == was_whole and tells_more):
                            where = source.place(function, node), source.piece(function, node)
                            best = kind, *where, whole
            if best and best[3]:
                break
            enough = len(examples)  # The later edits are so many that one could fit by chance.
    return best
