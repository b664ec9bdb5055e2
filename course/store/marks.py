"""Each student's mark for a unit: the gradebook's points under the deadlines as they are now."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

from nbgrader import api

from course.model.errors import CourseError
from course.model.exercise import Written
from course.model.scores import UnitScores
from course.model.unit import Unit
from course.model.wording import counted, listed
from course.store.attempts import load_ledger
from course.store.deadlines import Deadline, Lateness, Settings, read_settings
from course.store.enrolments import Enrolment, class_list, unmatched_lines
from course.store.folder import Course
from course.store.roster import Roster, words
from course.store.scores import unit_scores
from course.store.submissions import ungraded


@dataclass(frozen=True)
class Mark:
    enrolment: Enrolment
    standing: UnitScores | None
    lateness: Lateness
    #: The most that each cell that counts can earn.
    cells: dict[str, float]

    @property
    def status(self) -> str:
        """One of graded, excused, unreadable, absent and unmatched. Only graded has points."""
        if self.lateness.excused:
            return "excused"
        if self.standing:
            return "unreadable" if self.standing.problem else "graded"
        return "unmatched" if self.enrolment.in_doubt else "absent"

    @property
    def scores(self) -> dict[str, float | None]:
        if not self.standing or self.status != "graded":
            return {}
        return {cell: self.standing.scores[cell] for cell in self.cells}

    @property
    def max_points(self) -> float:
        return sum(self.cells.values())

    @property
    def earned(self) -> float:
        return sum(score or 0 for score in self.scores.values())

    @property
    def penalty(self) -> float:
        return self.lateness.penalty(self.earned, self.max_points)

    @property
    def points(self) -> float:
        return self.earned - self.penalty


@dataclass(frozen=True)
class ClassMarks:
    unit: Unit
    marks: list[Mark]
    #: What the instructor should read.
    notes: list[str]

    @property
    def unmarked(self) -> int:
        return sum(score is None for mark in self.marks for score in mark.scores.values())

    @property
    def tally(self) -> str:
        counts = Counter(mark.status for mark in self.marks)
        return ", ".join(f"{number} {status}" for status, number in counts.most_common())


class ClassDeadline:
    """A unit's deadline, with the students that it names found in the class."""

    def __init__(self, settings: Settings, unit: str, enrolments: list[Enrolment]) -> None:
        self.zone, self.unit = settings.zone or UTC, unit
        self.deadline = settings.units.get(unit, Deadline())
        self.has_roster = any(enrolment.person for enrolment in enrolments)
        self.notes: list[str] = []
        self._called: dict[str, set[Enrolment]] = defaultdict(set)
        self._named: dict[str, set[Enrolment]] = defaultdict(set)
        for enrolment in enrolments:
            self._named[words(enrolment.name)].add(enrolment)
            own = [enrolment.folder, enrolment.sender.key] if enrolment.sender else []
            for handle in [*own, *(enrolment.person.known_as if enrolment.person else ())]:
                self._called[handle.casefold()].add(enrolment)
        self._excused = self._find(dict.fromkeys(self.deadline.excused))
        self._extended = self._find(self.deadline.extensions)
        self._timed = self._find(self.deadline.handed_in)

    def _find(self, names: Iterable[str]) -> dict[Enrolment, str]:
        found: dict[Enrolment, str] = {}
        for name in names:
            enrolments = self._called.get(name.strip().casefold()) or self._named.get(
                words(name), set()
            )
            where = f"deadlines.toml names {name!r} under {self.unit}"
            if len(enrolments) > 1:
                labels = " or ".join(sorted(enrolment.label for enrolment in enrolments))
                raise CourseError(f"{where}, which may be {labels}. Use a username.")
            if not enrolments and self.has_roster:
                raise CourseError(f"{where}, but the roster has no such student.")
            if not enrolments:
                self.notes.append(f"Warning    {where}, but no work so far has that id.")
            for enrolment in enrolments:
                if found.setdefault(enrolment, name) != name:
                    raise CourseError(f"{where}, and again as {found[enrolment]!r}. Remove one.")
        return found

    def lateness(self, enrolment: Enrolment, standing: UnitScores | None) -> Lateness:
        if enrolment in self._excused:
            return Lateness(excused=True)
        extension = self.deadline.extensions.get(self._extended.get(enrolment, ""))
        return self.deadline.lateness(
            self._handed_in(enrolment, standing) if standing else None, extension
        )

    def _handed_in(self, enrolment: Enrolment, standing: UnitScores) -> datetime | None:
        if enrolment in self._timed:
            return self.deadline.handed_in[self._timed[enrolment]]
        if not standing.handed_in:
            return None
        # An LMS's times have no zone, so they follow the setting, even one made after collecting.
        for attempt in reversed(enrolment.history.attempts if enrolment.history else ()):
            if attempt.stamp == standing.handed_in.isoformat():
                return datetime.fromisoformat(attempt.time).replace(tzinfo=self.zone)
        return standing.handed_in.replace(tzinfo=UTC).astimezone(self.zone)


def class_marks(
    course: Course,
    book: api.Gradebook,
    unit: Unit,
    roster: Roster,
    settings: Settings,
    *,
    autograded_only: bool = False,
) -> ClassMarks:
    """Everyone's mark. Refuses if any result is not about the work and tests as they are now."""
    graded = {standing.student: standing for standing in unit_scores(book, unit.name)}
    behind = set(ungraded(course, book, unit)) | (set(course.students(unit.name)) - graded.keys())
    if behind:
        raise CourseError(
            f"{unit.name}: {counted(len(behind), 'submission')} not graded since the work or the "
            f"tests changed ({listed(sorted(behind), 5)}). Run `mlfin grade` first."
        )
    if old := [
        s for s in graded.values() if not s.problem and s.scores.keys() != unit.points.keys()
    ]:
        raise CourseError(
            f"{unit.name} has changed since it was graded, and the work of "
            f"{listed([s.student for s in old], 5)} has left submitted/. "
            "Collect it again, and run `mlfin grade`."
        )
    cells = {
        cell: max_points
        for exercise in unit.exercises
        if not (autograded_only and isinstance(exercise, Written))
        for cell, max_points in exercise.points.items()
    }
    enrolments = class_list(course, unit.name, roster, load_ledger(course, unit.name), graded)
    terms = ClassDeadline(settings, unit.name, enrolments)
    marks = [
        Mark(
            enrolment,
            standing := graded.get(enrolment.folder),
            terms.lateness(enrolment, standing),
            cells,
        )
        for enrolment in enrolments
    ]
    return ClassMarks(
        unit, marks, [*unmatched_lines(enrolments), *terms.notes, *_late_lines(marks)]
    )


def _late_lines(marks: list[Mark]) -> list[str]:
    graded = [mark for mark in marks if mark.status == "graded"]
    untimed = [mark for mark in graded if not mark.lateness.handed_in]
    lines = []
    if late := [
        f"{mark.enrolment.label} by {counted(mark.lateness.days, 'day')}"
        for mark in graded
        if mark.lateness.days
    ]:
        lines.append(f"Late       {listed(late)}")
    if any(mark.lateness.due for mark in untimed):
        lines.append(f"No time    for {counted(len(untimed), 'submission')}, so no late penalty.")
    if flagged := [
        m.enrolment.label
        for m in untimed
        if m.enrolment.history and m.enrolment.history.latest.late
    ]:
        lines.append(f"Late       by an unknown time, and not penalised: {listed(flagged)}")
    return lines


def one_lateness(course: Course, unit: str, standing: UnitScores) -> tuple[Enrolment, Lateness]:
    """One student's place and lateness. The class is read again only when it may have changed."""
    sources = [course.deadlines, course.roster, course.ledger(unit), course.gradebook]
    state = tuple((s.st_mtime_ns, s.st_size) for p in sources if p.exists() for s in [p.stat()])
    enrolments, terms = _class(course, unit, state)
    enrolment = enrolments.get(standing.student) or Enrolment(standing.student, None)
    return enrolment, terms.lateness(enrolment, standing)


@lru_cache(maxsize=1)
def _class(course: Course, unit: str, state: object) -> tuple[dict[str, Enrolment], ClassDeadline]:
    graded = [path.parent.name for path in course.root.glob(f"autograded/*/{unit}/")]
    enrolments = class_list(course, unit, Roster.load(course), load_ledger(course, unit), graded)
    return {enrolment.folder: enrolment for enrolment in enrolments}, ClassDeadline(
        read_settings(course), unit, enrolments
    )
