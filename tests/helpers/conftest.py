import linecache

import pytest


@pytest.fixture
def notebook():
    """Run cells as a kernel does, and return the student's variables."""

    def run(*cells, scope=None):
        scope = scope or {"__name__": "__main__"}
        for cell in ("import numpy as np, pandas as pd\nfrom scipy import special, stats", *cells):
            name = f"<cell {hash(cell)}>"
            linecache.cache[name] = len(cell), None, cell.splitlines(keepends=True), name
            exec(compile(cell, name, "exec"), scope)
        return scope

    return run
