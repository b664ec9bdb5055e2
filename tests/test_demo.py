"""What plain `make` runs."""

import re
import subprocess
import sys
from pathlib import Path


def test_the_module_that_make_names_grades_and_returns_a_class(checkout, tmp_path):
    [module] = re.findall(r"-m (\S+) build/sample-course", (checkout.root / "Makefile").read_text())
    command = [sys.executable, "-m", module, tmp_path / "sample", "00_python_for_data"]
    shown = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert "6 graded, 0 unchanged, 0 unreadable." in shown
    paths = re.findall(r"(?:page|ZIP): +(.+)", shown)
    assert len(paths) == 2 and all(Path(path).is_file() for path in paths)
