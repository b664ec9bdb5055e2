"""What the judge can tell from a student's code without running it."""

import ast
import re
import sys
from collections.abc import Sequence
from functools import lru_cache

from IPython.core.inputtransformer2 import TransformerManager

from course.model import names

_WRAPPING_MAGIC = re.compile(r"\A\s*%%(time|capture|prun)\b.*")
_FIELD_LINE = re.compile(r"""\bf(["']).*""")
_LOOKS_ANYWHERE = {"globals", "eval", "exec", "vars"}
#: IPython rereads a cell for each magic in it, which is too slow for pasted data.
_LONGEST_WITH_MAGICS = 20_000


@lru_cache(maxsize=512)
def python(source: str) -> str:
    """A cell as plain Python, with IPython's magics and stray indentation translated."""
    source = _WRAPPING_MAGIC.sub("", source)
    if names.statements(source) or len(source) > _LONGEST_WITH_MAGICS:
        return source
    if names.statements(requoted := _FIELD_LINE.sub(_requote, source)):
        return requoted
    try:
        # IPython drops leading blank lines, which would shift the line numbers that we report.
        blank = source[: len(source) - len(source.lstrip("\n"))]
        return blank + TransformerManager().transform_cell(source)
    except (SyntaxError, RuntimeError, ValueError):
        return source


def _requote(line: re.Match[str]) -> str:
    """Python 3.12 allows f"{row["x"]}". Before that, the inner quotes had to be the other kind."""
    other = "'" if line[1] == '"' else '"'
    return re.sub(r"\{[^{}]*\}", lambda field: field[0].replace(line[1], other), line[0])


def needs_newer_python(source: str) -> bool:
    """Whether a cell that this Python cannot read may be right in a later one."""
    has_f_string = bool(_FIELD_LINE.search(source))
    return sys.version_info < (3, 12) and has_f_string and bool(syntax_error(source))


def syntax_error(source: str) -> str:
    """Why a cell cannot run at all, or nothing if it can."""
    if not names.statements(python(source)):
        try:
            ast.parse(python(source))
        except SyntaxError as error:
            return f"{type(error).__name__} in line {error.lineno}"
        except (ValueError, RecursionError, MemoryError):
            return "SyntaxError"
    return ""


def _is_placeholder(node: ast.stmt) -> bool:
    """Whether a statement is an answer as it was handed out."""
    match node:
        case ast.Assign(value=ast.Constant("?")):
            return True
        case ast.FunctionDef(body=[ast.Expr(ast.Constant()), only] | [only]):
            return _is_placeholder(only)
        case ast.ClassDef(body=body):
            methods = [part for part in body if isinstance(part, ast.FunctionDef)]
            return bool(methods) and all(map(_is_placeholder, methods))
        case ast.Raise(exc=ast.Call(ast.Name("NotImplementedError"))):
            return True
    return False


@lru_cache(maxsize=512)
def attempts(source: str) -> str:
    """A cell as plain Python, with its placeholders blanked out."""
    lines = python(source).split("\n")
    for node in filter(_is_placeholder, names.statements(python(source))):
        for number in range(node.lineno - 1, node.end_lineno or 0):
            lines[number] = ""
    return "\n".join(lines)


def defined(source: str) -> set[str]:
    """The names that a cell binds, other than with a placeholder."""
    return {name for node in names.statements(attempts(source)) for name in names.defines(node)}


def needed_lessons(lessons: Sequence[str], own: Sequence[str]) -> set[str]:
    """The unchanged lesson cells that make or touch something that the student's cells use."""
    made = {name for cell in lessons for name in defined(cell)}
    wanted = {name for cell in own for name in _inputs(cell)}
    if wanted & _LOOKS_ANYWHERE:
        return set(lessons)
    # A magic such as %time carries its code as text.
    wanted |= {
        word for cell in own if "get_ipython" in _inputs(cell) for word in re.findall(r"\w+", cell)
    }
    needed: set[str] = set()
    while (
        more := {cell for cell in lessons if wanted & made & (defined(cell) | _changes(cell))}
        - needed
    ):
        needed |= more
        wanted |= {name for cell in more for name in _inputs(cell)}
    return needed


@lru_cache(maxsize=512)
def _inputs(source: str) -> frozenset[str]:
    """The globals that a cell reads before it has bound them."""
    read: set[str] = set()
    bound: set[str] = set()
    for node in names.statements(python(source)):
        looped = names.defines(node.target) if isinstance(node, ast.For) else set()
        read |= names.reads(node) - bound - looped
        bound |= names.defines(node)
    return frozenset(read)


@lru_cache(maxsize=512)
def _changes(source: str) -> frozenset[str]:
    """The names whose objects a cell may alter, by assigning into them or calling their methods."""
    changed = set()
    for part in (part for node in names.statements(python(source)) for part in ast.walk(node)):
        match part:
            case (
                ast.Subscript(target, ctx=ast.Store() | ast.Del())
                | ast.Attribute(target, ctx=ast.Store())
                | ast.Call(ast.Attribute(target))
            ):
                while isinstance(target, ast.Attribute):
                    target = target.value
                if isinstance(target, ast.Name):
                    changed.add(target.id)
    return frozenset(changed)
