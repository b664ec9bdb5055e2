"""Read code without running it: which names does it define, and which does it lean on?"""

import ast
from collections.abc import Iterable, Iterator
from functools import lru_cache

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)
_SCOPES = (*_DEFINITIONS, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@lru_cache(maxsize=512)
def statements(source: str) -> tuple[ast.stmt, ...]:
    """The top-level statements of a cell; none if it is not valid Python."""
    try:
        return tuple(ast.parse(source).body)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ()


def defines(node: ast.AST) -> frozenset[str]:
    """The names that a statement binds in its own scope."""
    names = set()
    for part in in_scope(node):
        if isinstance(part, _DEFINITIONS):
            names.add(part.name)
        elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            names.add(part.id)
        elif isinstance(part, ast.alias):
            names.add(part.asname or part.name.partition(".")[0])
        elif isinstance(part, ast.arg):
            names.add(part.arg)
    return frozenset(names)


def reads(node: ast.AST) -> frozenset[str]:
    """The global names that a statement reads, inside its functions too."""
    names = set()
    for part in in_scope(node):
        if isinstance(part, ast.Name) and isinstance(part.ctx, ast.Load):
            names.add(part.id)
        elif isinstance(part, ast.AugAssign) and isinstance(part.target, ast.Name):
            names.add(part.target.id)
        elif isinstance(part, _SCOPES):
            inner = list(ast.iter_child_nodes(part))
            local = set() if isinstance(part, ast.ClassDef) else set().union(*map(defines, inner))
            local -= {n for line in inner if isinstance(line, ast.Global) for n in line.names}
            for child in inner:
                # Default values are read outside the function, whatever its arguments are called.
                names |= reads(child) - (set() if isinstance(child, ast.arguments) else local)
    return frozenset(names)


def reached(name: str, cells: Iterable[str]) -> dict[str, ast.stmt | None]:
    """Each global that `name` leans on, itself included, with the last statement to bind it."""
    latest = {n: node for cell in cells for node in statements(cell) for n in defines(node)}
    found: dict[str, ast.stmt | None] = {}
    pending = [name]
    while pending:
        if (current := pending.pop()) not in found:
            node = found[current] = latest.get(current)
            pending.extend(reads(node) if node else ())
    return found


def in_scope(root: ast.AST) -> Iterator[ast.AST]:
    """The parts of a statement, without the insides of its functions and comprehensions."""
    nodes = [root]
    while nodes:
        yield (node := nodes.pop())
        if not isinstance(node, _SCOPES):
            nodes.extend(ast.iter_child_nodes(node))
