"""The class for one unit: each person beside their folder, and those who have only one of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from course.collect.ledger import History
from course.collect.roster import Person, Roster, Sender
from course.folder import Course, CourseError
from course.lms import plain


@dataclass(frozen=True, eq=False)
class Seat:
    #: In `submitted/` and the gradebook; empty for someone with no work.
    folder: str
    person: Person | None
    sender: Sender | None = None
    history: History | None = None
    #: For work that is not matched: whose it may be.
    candidates: tuple[Person, ...] = ()
    #: For someone with no work: whether unmatched work may be theirs.
    in_doubt: bool = False

    @property
    def name(self) -> str:
        return (self.person and self.person.name) or (self.sender.name if self.sender else "")

    @property
    def id(self) -> str:
        return self.person.id if self.person else self.folder

    @property
    def label(self) -> str:
        where = self.folder or self.id
        return f"{self.name} ({where})" if self.name not in ("", where) else where


def seat_class(
    course: Course,
    unit: str,
    roster: Roster,
    ledger: dict[str, History],
    graded: Iterable[str] = (),
) -> list[Seat]:
    """Work that was not collected from a download is known by its folder's name."""
    present = set(course.students(unit))
    senders = {
        folder: ledger[folder].latest.sender if folder in ledger else by_folder(folder)
        for folder in sorted(present.union(graded))
    }
    matches = roster.match(senders.values(), unit)
    seats: dict[Person | str, Seat] = {}
    for folder in sorted(senders, key=lambda folder: folder not in present):
        match = matches[senders[folder]]
        seat = Seat(folder, match.person, senders[folder], ledger.get(folder), match.candidates)
        first = seats.setdefault(match.person or folder, seat)
        if first is not seat and folder in present and match.person:
            raise CourseError(
                f"submitted/{first.folder}/{unit} and submitted/{folder}/{unit} are both matched "
                f"to {match.person.label}. Give one to its student with --match "
                f"{senders[folder].key}=STUDENT, or move it out of submitted/."
            )
    doubted = {person for seat in seats.values() for person in seat.candidates}
    for person in roster.people:
        seats.setdefault(person, Seat("", person, in_doubt=person in doubted))
    return sorted(seats.values(), key=lambda seat: seat.id.casefold())


def by_folder(folder: str) -> Sender:
    return Sender(plain.LMS.name, folder, folder)


def unmatched_lines(seats: list[Seat]) -> Iterator[str]:
    """What to tell the instructor about work that belongs to nobody on the roster."""
    if not any(seat.person for seat in seats):
        return
    work = [seat for seat in seats if seat.sender]
    unmatched = [(seat, seat.sender.key) for seat in work if seat.sender and not seat.person]
    for seat, key in unmatched:
        option = f'--match "{key}=STUDENT"' if " " in key else f"--match {key}=STUDENT"
        if seat.candidates:
            people = " or ".join(person.id for person in seat.candidates)
            yield f"Ambiguous  {seat.label}: may be {people}. Say which with {option}"
        else:
            yield f"Unknown    {seat.label}: not on the roster. If they are, add {option}"
    if len(unmatched) > max(2, len(work) / 5) or len(unmatched) == len(work) > 0:
        yield (
            f"Warning    {len(unmatched)} of {len(work)} submissions match nobody on the roster. "
            "Check that the sheet is this class's, that it has the students' names, "
            "and that marking is not anonymous or by group."
        )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def some(names: list[str], most: int = 20) -> str:
    """A list that stays readable for a class of any size."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
