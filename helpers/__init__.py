"""What the course's notebooks import: `from helpers import check, data, plots`."""

from importlib.util import find_spec

_NEEDED = ("numpy", "pandas", "scipy", "sklearn", "matplotlib", "openpyxl", "ipywidgets")

if _missing := [name for name in _NEEDED if find_spec(name) is None]:
    raise SystemExit(
        f"This Python lacks {', '.join(_missing).replace('sklearn', 'scikit-learn')}. Run  "
        "%pip install -r requirements.txt  in a new cell, then restart the kernel."
    )
