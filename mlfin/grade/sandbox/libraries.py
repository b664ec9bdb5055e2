"""Import, once, what every submission would otherwise spend seconds importing."""

import ast
import re
from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from mlfin.model import names
from mlfin.model.answers import read_answers
from mlfin.model.unit import Unit
from mlfin.model.unit_kind import UnitKind
from mlfin.store.installed import PRIVATE_PACKAGES

SETTINGS = {
    # One core for each submission: the parallel work is the class.
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    # Otherwise each thread reserves 64 MB, which counts against the limit on memory.
    "MALLOC_ARENA_MAX": "1",
    # Freed arrays are kept for the next ones, since a fresh page costs more than most sums on it.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**26),
    "MPLBACKEND": "agg",
    "PYTHONHASHSEED": "0",
}


def import_common() -> None:
    """What judges and student processes use whatever the unit. They share one copy in memory."""
    import matplotlib.pyplot  # noqa: F401
    import sklearn.linear_model
    import sklearn.model_selection
    import sklearn.naive_bayes  # noqa: F401

    import nbcheck.notebook  # noqa: F401


def imported_by(unit: Unit) -> list[str]:
    """The modules that a student process will import. It runs no checked unit's hidden tests."""
    cells = (unit.released if unit.kind is UnitKind.CHECKED else unit.master)["cells"]
    sources = [cell["source"] for cell in cells if cell["cell_type"] == "code"]
    if not unit.is_exam:
        # A planted model brings its libraries with it. Students have this code in their ZIP.
        sources.append(read_answers(unit).check_code)
    found = set()
    for source in sources:
        statements = names.statements(re.sub(r"(?m)^[%!].*", "", source))
        for node in (node for statement in statements for node in ast.walk(statement)):
            match node:
                case ast.Import(aliases):
                    found |= {alias.name for alias in aliases}
                case ast.ImportFrom(str(module), aliases):
                    found |= {module, *(f"{module}.{alias.name}" for alias in aliases)}
    return sorted(name for name in found if name.partition(".")[0] not in PRIVATE_PACKAGES)


def preload(modules: Iterable[str]) -> None:
    for name in modules:
        # It may name a function. If it is a broken module, the cell that imports it will say so.
        with suppress(Exception, SystemExit):
            import_module(name)
