"""Grade what is new or changed in `submitted/`."""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path

import sqlalchemy as sql
from nbgrader import api
from nbgrader.utils import parse_utc

import course as package
import helpers
from course import gradebook
from course.folder import Course
from course.grade import limits
from course.grade.pool import Files, Grader
from course.grade.record import Recorded, Recorder
from course.grade.result import Result
from course.unit import Unit, to_bytes

# nbgrader's exchange and `mlfin collect` put these beside the work.
TIMESTAMP = "timestamp.txt"
_NOT_WORK = {TIMESTAMP, "submission_secret.txt", "__MACOSX", "__pycache__"}


@dataclass
class Summary:
    graded: list[Recorded] = field(default_factory=list)
    #: Every submission without a score, whether this run or an earlier one found that.
    unreadable: list[Recorded] = field(default_factory=list)
    unchanged: int = 0

    def lines(self) -> Iterator[str]:
        """What the instructor should read: repairs, changed scores, and work without a score."""
        for item in [*self.graded, *self.unreadable]:
            who = f"{item.student}, {item.unit}"
            yield from (f"Note      {who}: {note}" for note in item.notes)
            if item.before not in (None, item.after):
                after = "no score" if item.after is None else f"{item.after:g}"
                yield f"Changed   {who}: {item.before:g} -> {after}"
            if item.problem:
                yield f"No score  {who}: {item.problem}"
        graded, unreadable = len(self.graded), len(self.unreadable)
        yield f"{graded} graded, {self.unchanged} unchanged, {unreadable} unreadable."


def grade(
    course: Course,
    grader: Grader,
    work: list[tuple[Unit, list[str]]],
    *,
    force: bool = False,
    advance: Callable[[], object] = lambda: None,
) -> Summary:
    """Grade each unit for its students. `advance` is called as each submission is dealt with."""
    summary = Summary()

    def keep(recorded: Recorded) -> None:
        (summary.unreadable if recorded.problem else summary.graded).append(recorded)
        advance()

    def jobs(recorder: Recorder, students: list[str]) -> Iterator[tuple[tuple, Unit, Files]]:
        unit, settled = recorder.unit, {} if force else recorder.settled()
        tests = _tests_digest(unit)
        for student in students:
            try:
                files, handed_in = _read(course.submitted(student, unit.name))
            except (OSError, ValueError) as error:
                keep(recorder.record(student, Result(problem=str(error)), "", None))
                continue
            fingerprint = _fingerprint(tests, files, handed_in)
            known, problem = settled.get(student, ("", ""))
            if known != fingerprint:
                yield (student, fingerprint, handed_in), unit, files
            elif problem:
                keep(Recorded(unit.name, student, None, None, problem, []))
            else:
                summary.unchanged += 1
                advance()

    with course.locked(), gradebook.opened(course) as book:
        for unit, students in work:
            recorder = Recorder(course, book, unit)
            for (student, fingerprint, handed_in), result in grader.grade(jobs(recorder, students)):
                keep(recorder.record(student, result, fingerprint, handed_in))
    for group in (summary.graded, summary.unreadable):
        group.sort(key=lambda item: (item.unit, item.student))
    return summary


def ungraded(course: Course, book: api.Gradebook, unit: Unit) -> list[str]:
    """Who has work in `submitted/` that the gradebook's result, if it has one, is not about."""
    table, tests, behind = gradebook.OUTCOMES, _tests_digest(unit), []
    outcomes = sql.select(table.c.student, table.c.fingerprint).filter_by(unit=unit.name)
    known = {student: fingerprint for student, fingerprint in book.db.execute(outcomes)}
    for student in course.students(unit.name):
        try:
            now = _fingerprint(tests, *_read(course.submitted(student, unit.name)))
        except (OSError, ValueError):
            now = ""
        # Work that the grader failed on has no fingerprint, and no score that could be stale.
        if known.get(student) not in (now, ""):
            behind.append(student)
    return behind


def _tests_digest(unit: Unit) -> bytes:
    return _digest([_grader_digest(), to_bytes(unit.master)])


def _fingerprint(tests: bytes, files: Files, handed_in: datetime | None) -> str:
    return _digest([tests, repr([*files, handed_in]).encode(), *files.values()]).hex()


def _read(folder: Path) -> tuple[Files, datetime | None]:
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
