"""Read the work in `submitted/`, and tell whether the gradebook's result is about it."""

import hashlib
import re
from datetime import datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path

import sqlalchemy as sql
from nbgrader import api
from nbgrader.utils import parse_utc

import course as package
import helpers
from course.model import limits
from course.model.notebook import to_bytes
from course.model.submitted import Files
from course.model.unit import Unit
from course.store import gradebook
from course.store.folder import Course

# nbgrader's exchange and `mlfin collect` put these beside the work.
TIMESTAMP = "timestamp.txt"
_NOT_WORK = {TIMESTAMP, "submission_secret.txt", "__MACOSX", "__pycache__"}


def ungraded(course: Course, book: api.Gradebook, unit: Unit) -> list[str]:
    """Who has work in `submitted/` that the gradebook's result, if it has one, is not about."""
    table, tests, behind = gradebook.OUTCOMES, tests_digest(unit), []
    outcomes = sql.select(table.c.student, table.c.fingerprint).filter_by(unit=unit.name)
    known = {student: fingerprint for student, fingerprint in book.db.execute(outcomes)}
    for student in course.students(unit.name):
        try:
            now = fingerprint_of(tests, *read_submission(course.submitted(student, unit.name)))
        except (OSError, ValueError):
            now = ""
        # Work that the grader failed on has no fingerprint, and no score that could be stale.
        if known.get(student) not in (now, ""):
            behind.append(student)
    return behind


def tests_digest(unit: Unit) -> bytes:
    return _digest([_grader_digest(), to_bytes(unit.master)])


def fingerprint_of(tests: bytes, files: Files, handed_in: datetime | None) -> str:
    return _digest([tests, repr([*files, handed_in]).encode(), *files.values()]).hex()


def read_submission(folder: Path) -> tuple[Files, datetime | None]:
    """A submission's files, oldest first, and when it was handed in (in UTC), if that is known."""
    paths = [
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not path.is_symlink()
        and not any(p.startswith(".") or p in _NOT_WORK for p in path.relative_to(folder).parts)
    ]
    if len(paths) > limits.SUBMITTED_FILES:
        raise ValueError(f"it has more than {limits.SUBMITTED_FILES:,} files")
    if sum(path.stat().st_size for path in paths) > limits.SUBMITTED_BYTES:
        raise ValueError(f"it is larger than {limits.SUBMITTED_BYTES // limits.MB} MB")

    def age(path: Path) -> tuple[int, int, Path]:
        # Files unpacked together have one time, and a browser numbers its later downloads.
        copy = re.search(r"(?:\(|-|Copy)(\d+)\)?$", path.stem)
        return int(path.stat().st_mtime), int(copy[1]) if copy else 0, path

    files = {
        path.relative_to(folder).as_posix().encode(errors="replace").decode(): path.read_bytes()
        for path in sorted(paths, key=age)
    }
    stamp = folder / TIMESTAMP
    try:
        return files, parse_utc(stamp.read_text().strip()) if stamp.is_file() else None
    except (ValueError, OverflowError):
        raise ValueError(f"its {TIMESTAMP} does not hold a date and time") from None


@cache
def _grader_digest() -> bytes:
    """Changes with anything besides the unit and the submission that could change a score."""
    code = [
        *Path(helpers.__file__).parent.rglob("*.*"),
        *Path(package.__file__).parent.glob("grade/**/*.py"),
    ]
    versions = [version(name).encode() for name in ("numpy", "pandas", "scipy", "scikit-learn")]
    return _digest(
        [*versions, *(path.read_bytes() for path in sorted(code) if path.suffix != ".pyc")]
    )


def _digest(parts: list[bytes]) -> bytes:
    return hashlib.sha256(b"".join(hashlib.sha256(part).digest() for part in parts)).digest()
