"""Change each reference solution in one small way, and see whether its tests notice."""

import ast
import copy
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from course.audit.proof import Failures, Trial, only, run
from course.grade.pool import Grader
from course.model.answers import Answers
from course.model.exercise import Quiz
from course.model.unit import Unit

#: The share of behaviour-changing mutants that must lose points.
TARGET = 0.95

_OPERATORS: dict[type, list[type]] = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mod],
    ast.Mod: [ast.FloorDiv],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitAnd: [ast.BitOr],
    ast.BitOr: [ast.BitAnd],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
_PAIRS = [
    ("min", "max"),
    ("argmin", "argmax"),
    ("minimum", "maximum"),
    ("sum", "mean"),
    ("any", "all"),
]
_OPPOSITES = dict(_PAIRS) | {second: first for first, second in _PAIRS}


@dataclass(frozen=True)
class Tally:
    """Of `tried` mutants, those that kept full marks: `equivalent` ones rightly, `missed` not."""

    tried: int
    equivalent: int
    missed: list[str]

    @property
    def caught_share(self) -> float:
        return 1 - len(self.missed) / max(self.tried - self.equivalent, 1)


def grade_mutants(grader: Grader, unit: Unit, answers: Answers) -> Tally:
    """A mutant that keeps full marks counts as missed, unless the answers file explains it."""

    def review(label: str, failures: Failures) -> Iterator[str]:
        if not failures:
            yield label

    trials = [
        Trial(only(unit, item), {item.id: source}, partial(review, f"{item.names[0]}: {change}"))
        for item in unit.exercises
        if item.tests and item.names and not isinstance(item, Quiz)
        for change, source in mutants(item.reference).items()
    ]
    survivors = run(grader, trials)
    missed = [label for label in survivors if label not in answers.equivalent]
    return Tally(len(trials), len(survivors) - len(missed), missed)


def mutants(reference: str) -> dict[str, str]:
    """The source of each mutant of a solution, by a description of its one change."""
    inside, lines = False, set()
    for number, line in enumerate(reference.split("\n"), start=1):
        inside = "BEGIN SOLUTION" in line or (inside and "END SOLUTION" not in line)
        lines |= {number} if inside else set()

    found: dict[str, str] = {}
    tree = ast.parse(reference)
    for parent in ast.walk(tree):
        for field, value in ast.iter_fields(parent):
            for position, node in enumerate(value if isinstance(value, list) else [value]):
                if getattr(node, "lineno", 0) not in lines or field in ("annotation", "returns"):
                    continue
                # A bare constant says little, so it is described with what surrounds it.
                shown = parent if isinstance(node, ast.Constant | ast.Name) else None
                before = _brief(shown or node)
                for changed in _changes(node):
                    _put(parent, field, position, changed)
                    label = f"{before} → {_brief(shown or changed)}"
                    while label in found:
                        label += " (again)"
                    if before != _brief(shown or changed):
                        found[label] = ast.unparse(tree)
                    _put(parent, field, position, node)
    return found


def _changes(node: ast.AST) -> Iterator[ast.AST]:
    def like(**fields: object) -> ast.AST:
        changed = copy.copy(node)
        vars(changed).update(fields)
        return changed

    match node:
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (like(op=other()) for other in _OPERATORS.get(type(op), []))
            if isinstance(node, ast.BinOp) and isinstance(op, ast.Sub | ast.Div | ast.MatMult):
                yield like(left=node.right, right=node.left)
        case ast.Compare(ops=[first, *rest]):
            yield from (like(ops=[other(), *rest]) for other in _OPERATORS.get(type(first), []))
        case ast.UnaryOp(operand=operand):
            yield operand
        case ast.Constant(bool(value)):
            yield like(value=not value)
        case ast.Constant(int(value) | float(value)):
            # Both neighbours, which also swaps the axes 0 and 1.
            yield from (like(value=value + step) for step in (1, -1))
        case ast.Attribute(attr=name) if name in _OPPOSITES:
            yield like(attr=_OPPOSITES[name])
        case ast.Name(name, ast.Load()) if name in _OPPOSITES:
            yield like(id=_OPPOSITES[name])
        case ast.Call(args=[first_argument, second, *others]):
            yield like(args=[second, first_argument, *others])


def _put(parent: ast.AST, field: str, position: int, node: ast.AST) -> None:
    if isinstance(value := getattr(parent, field), list):
        value[position] = node
    else:
        setattr(parent, field, node)


def _brief(node: ast.AST) -> str:
    return " ".join(ast.unparse(node).split())
