"""Grade what is new or changed in `submitted/`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from course.grade.pool import Grader
from course.model.result import Result
from course.model.submitted import Files
from course.model.unit import Unit
from course.store import gradebook
from course.store.folder import Course
from course.store.recorder import RecordedResult, Recorder
from course.store.submissions import fingerprint_of, read_submission, tests_digest


@dataclass
class Summary:
    graded: list[RecordedResult] = field(default_factory=list)
    #: Every submission without a score, whether this run or an earlier one found that.
    unreadable: list[RecordedResult] = field(default_factory=list)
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

    def keep(recorded: RecordedResult) -> None:
        (summary.unreadable if recorded.problem else summary.graded).append(recorded)
        advance()

    def jobs(recorder: Recorder, students: list[str]) -> Iterator[tuple[tuple, Unit, Files]]:
        unit, settled = recorder.unit, {} if force else recorder.settled()
        tests = tests_digest(unit)
        for student in students:
            try:
                files, handed_in = read_submission(course.submitted(student, unit.name))
            except (OSError, ValueError) as error:
                keep(recorder.record(student, Result(problem=str(error)), "", None))
                continue
            fingerprint = fingerprint_of(tests, files, handed_in)
            known, problem = settled.get(student, ("", ""))
            if known != fingerprint:
                yield (student, fingerprint, handed_in), unit, files
            elif problem:
                keep(RecordedResult(unit.name, student, None, None, problem, []))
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
