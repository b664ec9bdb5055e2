"""The container's recipe, as far as it can be checked without Docker."""

import tomllib
from fnmatch import fnmatch
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


def reaches_the_image(name):
    lines = (ROOT / ".dockerignore").read_text().splitlines()
    matching = [line for line in lines if fnmatch(name, line.removeprefix("!"))]
    return not matching or matching[-1].startswith("!")


def test_the_image_gets_all_that_the_package_is_built_from():
    settings = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = settings["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = [*wheel["packages"], *wheel["force-include"], settings["project"]["readme"]]
    for path in [*needed, "pyproject.toml", "constraints.txt"]:
        assert reaches_the_image(Path(path).parts[0]), path


@pytest.mark.parametrize("name", ["submitted", "gradebook.db", "rosters", "grades.csv", ".venv"])
def test_students_work_and_grades_stay_out_of_the_image(name):
    assert not reaches_the_image(name)
