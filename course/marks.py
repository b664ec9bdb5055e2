"""Each student's mark for a unit: the gradebook's points under the deadlines as they are now."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import lru_cache

from nbgrader import api

from course.collect.ledger import load_ledger
from course.collect.roster import Roster, words
from course.collect.seats import Seat, counted, seat_class, some, unmatched_lines
from course.deadlines import Deadline, Lateness, Settings, read_settings
from course.folder import Course, CourseError
from course.grade.batch import ungraded
from course.standings import Standing, standings
from course.unit import Unit


@dataclass(frozen=True)
class Mark:
    seat: Seat
    standing: Standing | None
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
        return "unmatched" if self.seat.in_doubt else "absent"

    @property
    def scores(self) -> dict[str, float | None]:
        if not self.standing or self.status != "graded":
            return {}
        return {cell: self.standing.scores[cell] for cell in self.cells}

    @property
    def most(self) -> float:
        return sum(self.cells.values())

    @property
    def earned(self) -> float:
        return sum(score or 0 for score in self.scores.values())

    @property
    def penalty(self) -> float:
        return self.lateness.penalty(self.earned, self.most)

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


class Terms:
    """A unit's deadline, with the students that it names found in the class."""

    def __init__(self, settings: Settings, unit: str, seats: list[Seat]) -> None:
        self.zone, self.unit = settings.zone or UTC, unit
        self.deadline = settings.units.get(unit, Deadline())
        self.has_roster = any(seat.person for seat in seats)
        self.notes: list[str] = []
        self._called: dict[str, set[Seat]] = defaultdict(set)
        self._named: dict[str, set[Seat]] = defaultdict(set)
        for seat in seats:
            self._named[words(seat.name)].add(seat)
            own = [seat.folder, seat.sender.key] if seat.sender else []
            for handle in [*own, *(seat.person.known_as if seat.person else ())]:
                self._called[handle.casefold()].add(seat)
        self._excused = self._find(dict.fromkeys(self.deadline.excused))
        self._extended = self._find(self.deadline.extensions)
        self._timed = self._find(self.deadline.handed_in)

    def _find(self, names: Iterable[str]) -> dict[Seat, str]:
        found: dict[Seat, str] = {}
        for name in names:
            seats = self._called.get(name.strip().casefold()) or self._named.get(words(name), set())
            where = f"deadlines.toml names {name!r} under {self.unit}"
            if len(seats) > 1:
                labels = " or ".join(sorted(seat.label for seat in seats))
                raise CourseError(f"{where}, which may be {labels}. Use a username.")
            if not seats and self.has_roster:
                raise CourseError(f"{where}, but the roster has no such student.")
            if not seats:
                self.notes.append(f"Warning    {where}, but no work so far has that id.")
            for seat in seats:
                if found.setdefault(seat, name) != name:
                    raise CourseError(f"{where}, and again as {found[seat]!r}. Remove one.")
        return found

    def lateness(self, seat: Seat, standing: Standing | None) -> Lateness:
        if seat in self._excused:
            return Lateness(excused=True)
        extension = self.deadline.extensions.get(self._extended.get(seat, ""))
        return self.deadline.lateness(
            self._handed_in(seat, standing) if standing else None, extension
        )

    def _handed_in(self, seat: Seat, standing: Standing) -> datetime | None:
        if seat in self._timed:
            return self.deadline.handed_in[self._timed[seat]]
        if not standing.handed_in:
            return None
        # An LMS's times have no zone, so they follow the setting, even one made after collecting.
        for attempt in reversed(seat.history.attempts if seat.history else ()):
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
    graded = {standing.student: standing for standing in standings(book, unit.name)}
    behind = set(ungraded(course, book, unit)) | (set(course.students(unit.name)) - graded.keys())
    if behind:
        raise CourseError(
            f"{unit.name}: {counted(len(behind), 'submission')} not graded since the work or the "
            f"tests changed ({some(sorted(behind), 5)}). Run `mlfin grade` first."
        )
    if old := [
        s for s in graded.values() if not s.problem and s.scores.keys() != unit.points.keys()
    ]:
        raise CourseError(
            f"{unit.name} has changed since it was graded, and the work of "
            f"{some([s.student for s in old], 5)} has left submitted/. "
            "Collect it again, and run `mlfin grade`."
        )
    cells = {
        cell: most
        for exercise in unit.exercises
        if not (autograded_only and exercise.written)
        for cell, most in exercise.points.items()
    }
    seats = seat_class(course, unit.name, roster, load_ledger(course, unit.name), graded)
    terms = Terms(settings, unit.name, seats)
    marks = [
        Mark(seat, standing := graded.get(seat.folder), terms.lateness(seat, standing), cells)
        for seat in seats
    ]
    return ClassMarks(unit, marks, [*unmatched_lines(seats), *terms.notes, *_late_lines(marks)])


def _late_lines(marks: list[Mark]) -> list[str]:
    graded = [mark for mark in marks if mark.status == "graded"]
    untimed = [mark for mark in graded if not mark.lateness.handed_in]
    lines = []
    if late := [
        f"{mark.seat.label} by {counted(mark.lateness.days, 'day')}"
        for mark in graded
        if mark.lateness.days
    ]:
        lines.append(f"Late       {some(late)}")
    if any(mark.lateness.due for mark in untimed):
        lines.append(f"No time    for {counted(len(untimed), 'submission')}, so no late penalty.")
    if flagged := [m.seat.label for m in untimed if m.seat.history and m.seat.history.latest.late]:
        lines.append(f"Late       by an unknown time, and not penalised: {some(flagged)}")
    return lines


def one_lateness(course: Course, unit: str, standing: Standing) -> tuple[Seat, Lateness]:
    """One student's place and lateness. The class is read again only when it may have changed."""
    sources = [course.deadlines, course.roster, course.ledger(unit), course.gradebook]
    state = tuple((s.st_mtime_ns, s.st_size) for p in sources if p.exists() for s in [p.stat()])
    seats, terms = _class(course, unit, state)
    seat = seats.get(standing.student) or Seat(standing.student, None)
    return seat, terms.lateness(seat, standing)


@lru_cache(maxsize=1)
def _class(course: Course, unit: str, state: object) -> tuple[dict[str, Seat], Terms]:
    graded = [path.parent.name for path in course.root.glob(f"autograded/*/{unit}/")]
    seats = seat_class(course, unit, Roster.load(course), load_ledger(course, unit), graded)
    return {seat.folder: seat for seat in seats}, Terms(read_settings(course), unit, seats)
