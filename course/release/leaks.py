"""Search what students will get for solutions, hidden tests and marking schemes."""

import io
import json
import re
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass

from course.model.errors import CourseError
from course.model.exercise import Written
from course.model.unit import Unit

#: Shorter passages, such as `return total`, are too common to prove a leak.
SHORTEST = 24
_SOLUTION = re.compile(r"### BEGIN SOLUTION\n(.*?)### END SOLUTION", re.S)
_MARKERS = ("BEGIN SOLUTION", "BEGIN HIDDEN TESTS", "BEGIN MARK SCHEME")


@dataclass(frozen=True)
class Secret:
    """A passage that no student may see, without its white space."""

    what: str
    text: str


def secrets(units: Iterable[Unit]) -> list[Secret]:
    """Each solution and hidden test whole, and each of their parts that is theirs alone."""
    found = [Secret("a nbgrader marker", _squeeze(marker)) for marker in _MARKERS]
    for unit in units:
        for exercise in unit.exercises:
            where = f"{unit.name}, {exercise.title}"
            for solution in _SOLUTION.findall(exercise.reference) or [exercise.reference]:
                parts = solution.splitlines() if isinstance(exercise, Written) else [solution]
                found += _passages(f"the answer to {where}", parts)
            for test in exercise.tests:
                sentences = re.findall(r'(?:expecting\(\s*|\b[a-d]=)"(.+?)"', test.hidden)
                shown = "".join(other.visible for other in exercise.tests)
                parts = [test.hidden, *(text for text in sentences if text not in shown)]
                found += _passages(f"a hidden test of {where}", parts)
    return found


def refuse_leaks(files: Mapping[str, bytes], hidden: list[Secret]) -> None:
    """Raise if any file holds a secret. Notebooks are decoded, and ZIP files opened."""
    leaks = {
        f"{name} holds {secret.what}.": None
        for name, text in _texts(files)
        for secret in hidden
        if secret.text in text
    }
    if leaks:
        raise CourseError("\n  ".join(["Nothing was published, since it would leak:", *leaks]))


def _passages(what: str, parts: Iterable[str]) -> list[Secret]:
    return [Secret(what, text) for part in parts if len(text := _squeeze(part)) >= SHORTEST]


def _texts(files: Mapping[str, bytes]) -> Iterator[tuple[str, str]]:
    for name, content in files.items():
        if name.endswith(".zip"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from _texts({f"{name}/{n}": archive.read(n) for n in archive.namelist()})
        elif name.endswith(".ipynb"):
            yield name, _squeeze("".join(_strings(json.loads(content))))
        elif not name.endswith((".gz", ".xlsx", ".png")):
            yield name, _squeeze(content.decode(errors="replace"))


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _squeeze(text: str) -> str:
    return "".join(text.split())
