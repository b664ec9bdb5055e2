"""The class for one unit: each person beside their folder, and those who have only one of them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from course.lms import plain
from course.model.errors import CourseError
from course.store.attempts import History
from course.store.folder import Course
from course.store.roster import Person, Roster, Sender


@dataclass(frozen=True, eq=False)
class Enrolment:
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


def class_list(
    course: Course,
    unit: str,
    roster: Roster,
    ledger: dict[str, History],
    graded: Iterable[str] = (),
) -> list[Enrolment]:
    """Work that was not collected from a download is known by its folder's name."""
    present = set(course.students(unit))
    senders = {
        folder: ledger[folder].latest.sender if folder in ledger else by_folder(folder)
        for folder in sorted(present.union(graded))
    }
    matches = roster.match(senders.values(), unit)
    enrolments: dict[Person | str, Enrolment] = {}
    for folder in sorted(senders, key=lambda folder: folder not in present):
        match = matches[senders[folder]]
        enrolment = Enrolment(
            folder, match.person, senders[folder], ledger.get(folder), match.candidates
        )
        first = enrolments.setdefault(match.person or folder, enrolment)
        if first is not enrolment and folder in present and match.person:
            raise CourseError(
                f"submitted/{first.folder}/{unit} and submitted/{folder}/{unit} are both matched "
                f"to {match.person.label}. Give one to its student with --match "
                f"{senders[folder].key}=STUDENT, or move it out of submitted/."
            )
    doubted = {person for enrolment in enrolments.values() for person in enrolment.candidates}
    for person in roster.people:
        enrolments.setdefault(person, Enrolment("", person, in_doubt=person in doubted))
    return sorted(enrolments.values(), key=lambda enrolment: enrolment.id.casefold())


def by_folder(folder: str) -> Sender:
    return Sender(plain.LMS.name, folder, folder)


def unmatched_lines(enrolments: list[Enrolment]) -> Iterator[str]:
    """What to tell the instructor about work that belongs to nobody on the roster."""
    if not any(enrolment.person for enrolment in enrolments):
        return
    work = [enrolment for enrolment in enrolments if enrolment.sender]
    unmatched = [
        (enrolment, enrolment.sender.key)
        for enrolment in work
        if enrolment.sender and not enrolment.person
    ]
    for enrolment, key in unmatched:
        option = f'--match "{key}=STUDENT"' if " " in key else f"--match {key}=STUDENT"
        if enrolment.candidates:
            people = " or ".join(person.id for person in enrolment.candidates)
            yield f"Ambiguous  {enrolment.label}: may be {people}. Say which with {option}"
        else:
            yield f"Unknown    {enrolment.label}: not on the roster. If they are, add {option}"
    if len(unmatched) > max(2, len(work) / 5) or len(unmatched) == len(work) > 0:
        yield (
            f"Warning    {len(unmatched)} of {len(work)} submissions match nobody on the roster. "
            "Check that the sheet is this class's, that it has the students' names, "
            "and that marking is not anonymous or by group."
        )
