"""Import, once, what every submission would otherwise spend seconds importing."""

import os
from importlib import import_module

#: One core for each submission: the parallel work is the class.
SETTINGS = {
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "MKL_NUM_THREADS": "1",
    "JOBLIB_MULTIPROCESSING": "0",
    "MPLBACKEND": "agg",
}
_SKLEARN = (
    "calibration cluster compose datasets decomposition dummy ensemble feature_extraction.text "
    "feature_selection impute kernel_approximation linear_model metrics mixture model_selection "
    "multiclass neighbors pipeline preprocessing tree"
)

os.environ.update(SETTINGS)
for _name in ("helpers.check", "helpers.data", "helpers.plots", "scipy.stats", "openpyxl"):
    import_module(_name)
for _name in _SKLEARN.split():
    import_module(f"sklearn.{_name}")
