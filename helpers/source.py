"""Look at a student's function as it stands: its source, and what its names really refer to."""

import ast
import inspect
import linecache
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np
import pandas as pd

_UNKNOWN = object()
_NAMING = (ast.Name, ast.Attribute, ast.Call, ast.arg, ast.Import, ast.ImportFrom)


def beside(answer: Any, probe: Callable[..., Any], *arguments: Any) -> Any:
    """Call `probe(answer, *arguments)` where the answer lives: in grading, another process."""
    return answer._beside(probe, *arguments) if is_remote(answer) else probe(answer, *arguments)


def is_remote(answer: Any) -> bool:
    return hasattr(type(answer), "_beside")


def parsed(function: Any) -> ast.Module | None:
    """A function's syntax tree, with the line numbers that it has in its cell."""
    with suppress(AttributeError, SyntaxError), warnings.catch_warnings(action="ignore"):
        # inspect.getsource would search every loaded module for the cell, and then tokenize it.
        code = function.__code__
        cell = ast.parse("".join(linecache.getlines(code.co_filename)))
        for nodes in (cell.body, ast.walk(cell)):
            if found := [_as_statement(node) for node in nodes if _is_source_of(code, node)]:
                return ast.Module(found, [])
    return None


def _is_source_of(code: CodeType, node: ast.AST) -> bool:
    """Lambdas that share a line cannot be told apart, so each of them counts."""
    if not isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda):
        return False
    opening = [*getattr(node, "decorator_list", ()), node][0]
    name = getattr(node, "name", "<lambda>")
    return name == code.co_name and opening.lineno == code.co_firstlineno


def _as_statement(node: Any) -> ast.stmt:
    return ast.copy_location(ast.Expr(node), node) if isinstance(node, ast.Lambda) else node


def place(function: FunctionType, node: Any) -> tuple[int, str]:
    """A node's line in its cell: the number and the text."""
    return node.lineno, linecache.getline(function.__code__.co_filename, node.lineno).strip()


def piece(function: FunctionType, node: Any) -> str:
    """A node as the student typed it, if it is all on one line."""
    line = linecache.getline(function.__code__.co_filename, node.lineno).encode()
    one_line = node.lineno == node.end_lineno
    return line[node.col_offset : node.end_col_offset].decode(errors="replace") * one_line


def own_functions(answer: Any) -> list[FunctionType]:
    """An answer's function, and then the notebook's functions that it calls."""
    found = [f for f in [inspect.unwrap(answer)] if isinstance(f, FunctionType) and is_own(f)]
    for function in found:
        used = (value for value in _referred_to(function) if isinstance(value, FunctionType))
        found += [value for value in dict.fromkeys(used) if is_own(value) and value not in found]
    return found


def rebuilt(
    functions: list[FunctionType], changed: FunctionType, tree: ast.Module, tools: dict[str, Any]
) -> FunctionType:
    """The first of `functions`, in a copy of the notebook's variables with one of them changed."""
    scope = changed.__globals__ | tools
    for f in functions:
        scope[f.__name__] = FunctionType(f.__code__, scope, None, f.__defaults__, f.__closure__)
    exec(compile(tree, "<edited>", "exec"), scope)
    return scope[functions[0].__name__]


def is_as_given(answer: Any, stub: str) -> bool:
    """Whether an answer is still the code that was handed out."""
    alike = isinstance(answer, FunctionType) and all(n in stub for n in answer.__code__.co_names)
    tree = alike and parsed(answer)
    return bool(tree) and ast.dump(tree.body[0]) in map(ast.dump, ast.parse(stub).body)  # type: ignore[union-attr]


def is_own(value: Any) -> bool:
    """Whether a function or class was defined in the notebook."""
    if isinstance(value, FunctionType):
        return value.__globals__.get("__name__") == "__main__"
    return isinstance(value, type) and value.__module__ == "__main__"


def borrowed(answer: Any) -> set[str]:
    """The library functions that an answer uses, under any name and through any helper."""
    found: set[str] = set()
    seen, pending = {}, [answer]
    while pending:
        if id(value := pending.pop()) in seen:
            continue
        seen[id(value)] = value
        if isinstance(value, _Method):
            found.add(value)
        elif is_own(value):
            pending += vars(value).values() if isinstance(value, type) else _referred_to(value)
        else:
            found |= _library_names(value)
            pending += _wrapped(value)
    return found


class _Method(str):
    """The name of a library's method, called on a value that only a run would reveal."""


def _referred_to(function: FunctionType) -> Iterator[Any]:
    code = function.__code__
    yield from [*(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()]
    nodes = [n for n in ast.walk(parsed(function) or ast.Pass()) if isinstance(n, _NAMING)]
    stored = {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}
    stored |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    scope = function.__globals__ | dict.fromkeys(stored, _UNKNOWN)
    for name, cell in zip(code.co_freevars, function.__closure__ or ()):
        with suppress(ValueError):
            scope[name] = cell.cell_contents
    for node in nodes:
        if isinstance(node, ast.Import | ast.ImportFrom):
            with suppress(Exception):
                exec(ast.unparse(node), scope)

    def resolve(node: ast.AST) -> Any:
        match node:
            case ast.Name(name):
                return scope.get(name, _UNKNOWN)
            case ast.Attribute(owner, name) | ast.Call(
                ast.Name("getattr"), [owner, ast.Constant(str(name)), *_]
            ):
                if isinstance(holder := resolve(owner), ModuleType | type):
                    return getattr(holder, name, _UNKNOWN)
        return _UNKNOWN

    yield from (values := [value for value in map(resolve, nodes) if value is not _UNKNOWN])
    kinds = [np.ndarray, pd.DataFrame, *filter(_is_distribution, values)]
    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(owner, name)):
                holder = resolve(owner)
                has_method = any(hasattr(kind, name) for kind in kinds)
                if has_method if holder is _UNKNOWN else _is_distribution(holder):
                    yield _Method(name)


def _is_distribution(value: Any) -> bool:
    return type(value).__module__.startswith("scipy.stats")


def _library_names(value: Any) -> set[str]:
    if _is_distribution(value) and not isinstance(value, type):
        return {type(value).__name__.removesuffix("_gen"), str(getattr(value, "name", ""))}
    if not callable(value) or not isinstance(name := getattr(value, "__name__", None), str):
        return set()
    # `special.binom` is a coefficient. A task that rules out `binom` means the distribution.
    if isinstance(value, np.ufunc):
        return (
            set()
            if _is_distribution(vars(sys.modules.get("scipy.stats", sys)).get(name))
            else {name}
        )
    # scikit-learn offers one computation through several doors, such as RocCurveDisplay.
    inner = inspect.unwrap(getattr(value, "__func__", value))
    if isinstance(inner, FunctionType) and inner.__module__.startswith("sklearn."):
        return {name, *(n for n in inner.__code__.co_names if n in inner.__globals__)}
    return {name}


def _wrapped(value: Any) -> list[Any]:
    """What a decorator, a partial, a method or a container holds."""
    if isinstance(value, partial):
        return [value.func, *value.args]
    if isinstance(value, dict | list | tuple):
        return [*filter(callable, value.values() if isinstance(value, dict) else value)]
    if isinstance(value, ModuleType) or not (callable(value) or isinstance(value, classmethod)):
        return [type(value)] if is_own(type(value)) else []
    return [getattr(value, name, None) for name in ("__wrapped__", "__func__", "pyfunc")]
