"""The students' ZIP, built from an explicit list of files."""

import io
import json
import zipfile
from collections.abc import Mapping
from pathlib import Path

import yaml

import helpers

FOLDER = "mlfin-students"
_HELPERS = ("*.py", "datasets/*.csv.gz", "datasets/*.xlsx", "datasets/CREDITS.md")

# With this in it, pip can install the ZIP itself: that is how Colab and JupyterHub get `helpers`.
_PYPROJECT = """\
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"

[project]
name = "mlfin-helpers"
version = "0.1.0"
requires-python = ">=3.11"
dependencies = {dependencies}

[tool.hatch.build.targets.wheel]
packages = ["helpers"]
"""


def build(root: Path, notebooks: Mapping[str, bytes]) -> bytes:
    """Pack student notebooks, by unit name, with all that they need. The bytes are repeatable."""
    environment = (root / "environment.yml").read_bytes()
    packages = [p for p in yaml.safe_load(environment)["dependencies"] if isinstance(p, str)]
    packages = [package for package in packages if not package.startswith("python>")]
    libraries = [package for package in packages if not package.startswith("jupyterlab")]
    package = Path(helpers.__file__).parent
    files = {
        "START_HERE.md": Path(__file__).with_name("START_HERE.md").read_bytes(),
        **{f"{unit}.ipynb": content for unit, content in sorted(notebooks.items())},
        "environment.yml": environment,
        "requirements.txt": "".join(f"{package}\n" for package in packages).encode(),
        "pyproject.toml": _PYPROJECT.format(dependencies=json.dumps(libraries)).encode(),
        "LICENSE": (root / "LICENSE").read_bytes(),
        **{
            path.relative_to(package.parent).as_posix(): path.read_bytes()
            for pattern in _HELPERS
            for path in sorted(package.glob(pattern))
        },
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(f"{FOLDER}/{name}", date_time=(2027, 1, 1, 0, 0, 0))
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return packed.getvalue()
