"""Common slips and Python's errors, in a student's words. They are the same in any exercise.

The functions run beside the student's code, so they answer with keys of `SENTENCES`, not with text.
"""

import ast
import builtins
import linecache
import re
import traceback
from typing import Any

import numpy as np
import pandas as pd

from helpers import source

#: By a pattern that the error's name and message match. The first that fits is taken.
ERRORS = {
    "^TooSlow": "Your code was stopped, because it took too long. Look for a loop that never ends.",
    "bitwise_xor|for \\^|'r?xor_?'": "In Python `^` is not a power. Write `**`.",
    "truth value of an? .*ambiguous": "A whole array stands where Python needs one True or False (`if`, `and`, `or`, `not`, `max`, or `a < x < b`). Use `&`, `|`, `~` or `np.where`.",
    "bitwise_(and|or)|'r?(and|or)_'|for [&|]:": "`&` and `|` are worked out before comparisons. Put brackets round each comparison.",
    "broadcast|mismatch in its core dimension|not aligned": "Two arrays do not fit together. Print each `.shape`: look for a wrong axis, a missing `[:, None]` or `.T`, or `*` in place of `@`.",
    "boolean index did not match|wrong length|inconsistent numbers of samples|same (first dimension|size|length)|does not match length|Lengths must match|Unalignable": "Two things that should have one entry for each row differ in length. Take the same rows of both.",
    "can be converted to Python scalars|convert the series to": "A function for one number (`math.…`, `float`, `int`) was given an array. Use NumPy's version.",
    "None of \\[.*Index|KeyError: '?\\[[\\d, ]+\\] not in index|KeyError: (np.int\\d+\\()?-?\\d": "Square brackets look up a label or key here, and it does not exist. To take rows of a table by position, use `.iloc[…]`.",
    "InvalidIndexError|KeyError: \\(": "A table was indexed like a NumPy array. Use `.iloc[…]`, or turn it into an array first.",
    "not found in axis": "`drop` did not find that label. It looks among the rows, unless you write `columns=…`.",
    "has no attribute '\\w+_'": "A model is used before it has been fitted. If you fit a copy, keep that copy and use it.",
    "KeyError: None": "A key is still None when it is looked up. If a loop should have set it, look at the starting value that the loop compares with.",
    "KeyError": "A column or key is looked up that this input does not have. Do not type in a name that the arguments should supply.",
    "out of bounds for array of dimension|too many indices|No axis named": "An array has fewer dimensions than the code assumes.",
    "out of bounds|out-of-bounds|index out of range": "An index goes past the end. Positions start at 0 and stop at the length minus 1.",
    "valid indices|must be integers|must be of integer|interpreted as an integer": "A position or a count must be a whole number. `/` always gives a float: use `//` or `int`.",
    "'(builtin_function_or_)?method'|'function' object": "A function is named but not called. Add the brackets: `()`.",
    "required positional argument: '(self|X|y)'": "A model's method lacks an argument, or is called on the class itself: make the model with `()` first.",
    "not callable": "Something that is not a function is called. Look for `()` in place of `[]`, a missing `*`, or a variable that hides a function's name.",
    "'NoneType'": "A value is None. Methods such as `.append` and `.sort` change a thing in place and return None, and so does a function with no `return`.",
    "'list' object has no|'list' and|type 'list'|concatenate list|multiply sequence|only integer scalar arrays": "A Python list is used as if it were an array. Turn it into one with `np.array`.",
    "'numpy.ndarray' object has no": "A NumPy array is used as if it were a list or a pandas table.",
    "values to unpack|cannot unpack": "The number of names left of `=` (or after `for`) differs from the number of values.",
    "NotFittedError": "A model or transformer is used before it has been fitted.",
    "Expected (a )?2": "scikit-learn wants the features as a table with one row for each case, even if there is only one column or row.",
    "should be a 1d array": "Several columns are given where one is wanted. `predict_proba` has a column for each class.",
    "continuous": "Scores or amounts are given where class labels belong. Is this the right metric or model, and does the truth come first?",
    "contains? (NaN|inf)": "Missing or infinite values reach a step that cannot take them.",
    "convert string to float": "A column of text reaches a step that needs numbers.",
    "feature names|features, but": "The model is given other columns than those that it was fitted on.",
    "Invalid parameter": "A hyperparameter's name is wrong. In a pipeline it is the step's name, two underscores, and its own name.",
    "ZeroDivisionError": "Something is divided by zero. Decide what the task wants when a group is empty.",
    "math (domain|range) error|expected a positive input": "`math` refuses a value that is out of its range, such as the logarithm of 0.",
    "UnboundLocalError": "A variable is used before it has a value. Give it one before the loop or the `if`.",
    "NameError": "A name is used that does not exist. Check its spelling, and run the cell that makes it.",
    "positional argument|keyword argument": "A function is called with the wrong arguments. Keep the `def` line as it was given.",
    "RecursionError": "The function calls itself without end.",
}  # fmt: skip
SENTENCES = ERRORS | {
    "typed": "Your function uses none of its arguments, so its result is fixed. Compute it from them.",
    "outside": "Your function uses `{0}` from the notebook, in place of its own argument `{1}`.",
    "global": "Your function uses `{0}` from the notebook. It must work from its arguments alone.",
    "unused": "Your function never uses its argument `{1}`.",
    "return": "`return` stands inside the loop, so the function ends in the first round.",
    "same rows": "`[[…]] * n` repeats one and the same list, so changing one row changes them all.",
    "column": "Column 0 of `predict_proba` is the probability of the first class, which is not the event that you forecast.",
    "percentile": "`np.percentile` counts from 0 to 100. For a share such as 0.95, use `np.quantile`.",
    "discarded": "A result is computed and then thrown away. This method returns a new value, and changes nothing in place.",
    "best": "The best value so far is never updated, so each candidate is compared with the starting value.",
    "emptied": "`{0}` is emptied in every round of the loop, so only the last round remains.",
    "len": "`len` counts every entry of a comparison, True or False. `.sum()` counts the True ones.",
}
_RETURNING = {"dropna", "fillna", "drop", "sort_values", "reset_index", "astype", "clip", "lower", "replace", "reshape", "shift"}  # fmt: skip


def builtin_name(error: BaseException) -> str:
    """The nearest of Python's own error types. Any other type's name could carry data."""
    return next(kind for kind in type(error).__mro__ if kind.__module__ == "builtins").__name__


def builtin_error(name: str, message: str) -> Exception:
    """One of Python's own errors, rebuilt from its name. Any other name gives a RuntimeError."""
    kind = vars(builtins).get(name)
    known = isinstance(kind, type) and issubclass(kind, Exception) and kind is not ExceptionGroup
    made: Any = kind if known else RuntimeError
    error = made.__new__(made)
    error.args = (message,)
    return error


def is_vague(key: str) -> bool:
    """Whether an error tells only that things do not fit, and not why."""
    return not key or any(word in key for word in ("broadcast", "wrong length", "out of bounds"))


def explained(error: BaseException) -> dict[str, Any]:
    """An error as plain data, with the last line of the student's own that led to it."""
    message = f"{type(error).__name__}: {error}"[:2000]
    found = {
        "error": builtin_name(error),
        "kind": type(error).__name__,
        "message": message.strip()[:300],
        "key": next((key for key in ERRORS if re.search(key, message)), ""),
        "traceback": "".join(traceback.format_exception(error)[2:])[-3000:],
    }
    for frame, line in traceback.walk_tb(error.__traceback__):
        if frame.f_globals.get("__name__") == "__main__" and frame.f_code.co_name != "<module>":
            text = linecache.getline(frame.f_code.co_filename, line).strip()
            found |= {"place": (line, text), "within": frame.f_code.co_qualname.split(".")[0]}  # type: ignore[dict-item]
    return found


def habit(answer: Any) -> tuple[str, str, int, tuple[int, str]] | None:
    """A slip that shows in the source: its key, a name, an argument's position, and its place."""
    function = next(iter(source.own_functions(answer)), None)
    if not (function and (tree := source.parsed(function))):
        return None
    code, nodes = function.__code__, list(ast.walk(tree))
    read = {n.id: n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Load)}
    # pandas reads a variable from inside a query's text.
    used = {*read, *re.findall(r"@(\w+)", ast.unparse(tree))}
    unused = [n for n, name in enumerate(code.co_varnames[: code.co_argcount]) if name not in used]
    for name in read.keys() - {*code.co_varnames, *code.co_cellvars} & set(function.__globals__):
        value = function.__globals__[name]
        if isinstance(value, np.ndarray | pd.DataFrame | pd.Series) and (unused or value.size > 20):
            place = source.place(function, read[name])
            return "outside" if unused else "global", name, [*unused, 0][0], place
    if len(unused) == code.co_argcount > 0:
        return "typed", "", 0, (0, "")
    for node in nodes:
        match node:
            case ast.For(body=[*before, ast.Return() as found]) if "continue" not in "".join(
                map(ast.unparse, before)
            ):
                return "return", "", 0, source.place(function, found)
            case ast.BinOp(ast.List([ast.List() | ast.BinOp(ast.List())]), ast.Mult()):
                return "same rows", "", 0, source.place(function, node)
            case ast.Call(ast.Name("len"), [ast.Compare()]):
                return "len", "", 0, source.place(function, node)
            case ast.Subscript(
                ast.Call(ast.Attribute(attr="predict_proba")), ast.Tuple([_, ast.Constant(0)])
            ) if "-" not in source.place(function, node)[1]:
                return "column", "", 0, source.place(function, node)
            case ast.Call(
                ast.Attribute(attr="percentile"),
                [_, ast.Constant(float(share)) | ast.List([*_, ast.Constant(float(share))])],
            ) if share < 1:
                return "percentile", "", 0, source.place(function, node)
            case ast.Expr(ast.Call(ast.Attribute(attr=method))) if (
                method in _RETURNING and "inplace" not in ast.unparse(node)
            ):
                return "discarded", "", 0, source.place(function, node)
            case ast.For() if found_in_loop := _loop_slip(node, nodes):
                return *found_in_loop[:2], 0, source.place(function, found_in_loop[2])
    return ("unused", "", unused[0], (0, "")) if unused else None


def _loop_slip(loop: ast.For, function: list[ast.AST]) -> tuple[str, str, ast.AST] | None:
    def bound(nodes: Any) -> set[str]:
        return {n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)}

    later = [n for n in function if getattr(n, "lineno", 0) > (loop.end_lineno or 0)]
    for node in loop.body:
        match node:
            case ast.If(
                ast.Compare(_, [ast.Gt() | ast.GtE() | ast.Lt() | ast.LtE()], [ast.Name(best)]),
                [ast.Assign(), *_],
                [],
            ):
                starts = [
                    n for n in function if isinstance(n, ast.Assign) and best in bound(ast.walk(n))
                ]
                if best not in bound(ast.walk(loop)) and any(
                    "inf" in ast.unparse(n) or "best" in best for n in starts
                ):
                    return "best", "", node
            case ast.Assign([ast.Name(name)], ast.List([]) | ast.Dict([])):
                if any(getattr(n, "id", "") == name for n in later) and name not in bound(later):
                    return "emptied", name, node
    return None
