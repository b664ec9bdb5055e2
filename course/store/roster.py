"""Who is in the class, from every grade sheet given so far, and whose work is whose."""

import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field

from course.lms import plain
from course.lms.known import KNOWN, GradeSheet
from course.lms.model import Listed
from course.model.errors import CourseError
from course.store.folder import Course, read_record, write_whole


@dataclass(frozen=True)
class Sender:
    """A student as a download knows them."""

    lms: str
    key: str
    name: str

    def scoped(self, unit: str) -> str:
        """The key, with whatever it takes to mean one student all term."""
        where = f"{self.lms} {unit}" if KNOWN[self.lms].per_assignment else self.lms
        return f"{where}: {self.key.casefold()}"


@dataclass(eq=False)
class Person:
    id: str
    first: str = ""
    last: str = ""
    handles: list[str] = field(default_factory=list)
    #: Scoped keys that a sheet gave.
    keys: list[str] = field(default_factory=list)
    #: Whether the latest sheet lists them.
    current: bool = True

    @property
    def name(self) -> str:
        return f"{self.first} {self.last}".strip()

    @property
    def label(self) -> str:
        return f"{self.name} ({self.id})" if self.name not in ("", self.id) else self.id

    @property
    def known_as(self) -> set[str]:
        return {handle.casefold() for handle in [self.id, *self.handles]}


@dataclass(frozen=True)
class Match:
    """Whose work it is. If that is in doubt, `candidates` are the people it may be."""

    person: Person | None = None
    candidates: tuple[Person, ...] = ()


@dataclass
class Roster:
    people: list[Person] = field(default_factory=list)
    #: What the instructor settled with `--match`: from a scoped key to a person's id.
    matches: dict[str, str] = field(default_factory=dict)

    @classmethod
    def load(cls, course: Course) -> "Roster":
        def build(saved: dict) -> "Roster":
            return cls([Person(**person) for person in saved["people"]], saved["matches"])

        return read_record(course.roster, build) or cls()

    def save(self, course: Course) -> None:
        write_whole(course.roster, json.dumps(asdict(self), indent=1).encode())

    def by_handle(self) -> dict[str, list[Person]]:
        """People by id, username, email address or number. An id outranks the others."""
        found = _index((handle, p) for p in self.people for handle in p.known_as)
        return found | {person.id.casefold(): [person] for person in self.people}

    def enrol(self, sheet: GradeSheet, unit: str) -> list[Person]:
        """Take in a sheet, and return the person on each of its rows.

        Those on earlier sheets stay: one section's sheet must not hide a namesake in another.
        """
        by_id = {person.id.casefold(): person for person in self.people}
        by_key = {key: person for person in self.people for key in person.keys}
        listed = {entry.id.casefold() for _, entry in sheet.students}
        others = [person for person in self.people if person.id.casefold() not in listed]
        by_handle = _index((handle, person) for person in others for handle in person.known_as)
        zeroless = {p.id.lstrip("0"): p.id for p in others if re.fullmatch(r"0\d+", p.id)}
        for person in self.people:
            person.current = False
        enrolled = []
        for row, entry in sheet.students:
            key = entry.key and Sender(sheet.lms.name, entry.key, "").scoped(unit)
            found, owner = by_id.get(entry.id.casefold()), by_key.get(key)
            if not found and entry.id in zeroless:
                raise _lost_zeros(zeroless[entry.id])
            if owner and found is not owner and (found or not _may_be(owner, entry)):
                raise CourseError(
                    f"{sheet.sheet.name}, line {row.line}: {entry.key} was {owner.label} on an "
                    "earlier sheet. Is this the sheet of another assignment or course?"
                )
            shared = {p for h in entry.handles for p in by_handle.get(h.casefold(), [])}
            shared = {p for p in shared if not p.current and _may_be(p, entry)}
            found = found or owner or (shared.pop() if len(shared) == 1 else None)
            if not found:
                self.people.append(found := Person(entry.id))
            if entry.first or entry.last:
                found.first, found.last = entry.first, entry.last
            found.handles = list(filter(None, dict.fromkeys([*found.handles, *entry.handles])))
            found.keys = list(filter(None, dict.fromkeys([*found.keys, key])))
            found.current = True
            enrolled.append(found)
        return enrolled

    def settle(self, pairs: list[str], senders: Iterable[tuple[Sender, str]]) -> None:
        """Remember each `KEY=STUDENT`. `senders` come with the unit that they handed in."""
        keys = _index((sender.key.casefold(), sender.scoped(unit)) for sender, unit in senders)
        handles = self.by_handle()
        for pair in pairs:
            key, _, handle = (part.strip() for part in pair.rpartition("="))
            if key.casefold() not in keys:
                raise CourseError(
                    f"--match {pair}: write KEY=STUDENT, with a key that is listed as unmatched."
                )
            if len(people := handles.get(handle.casefold(), [])) != 1:
                raise CourseError(f"--match {pair}: {handle!r} is not one student on the roster.")
            self.matches |= dict.fromkeys(keys[key.casefold()], people[0].id)

    def match(self, senders: Iterable[Sender], unit: str) -> dict[Sender, Match]:
        """Go by key where the sheet has such keys, and else by a name that only one person has."""
        by_id = {person.id: person for person in self.people}
        by_key = {key: person for person in self.people for key in person.keys}
        keyed = {key.partition(": ")[0] for key in by_key}
        by_key |= {key: by_id[who] for key, who in self.matches.items() if who in by_id}
        by_handle = self.by_handle()
        by_name = _index((name, person) for person in self.people for name in _spellings(person))
        sure: dict[Sender, Person] = {}
        likely: dict[Sender, list[Person]] = {}
        for sender in senders:
            key, handle = sender.scoped(unit), sender.key.casefold()
            # Brightspace's and Moodle's numbers are their own, and may equal a student number.
            is_handle = sender.lms in (plain.LMS.name, "Blackboard")
            if key in by_key:
                sure[sender] = by_key[key]
            elif is_handle and handle.startswith("0") and handle not in by_handle:
                if handle.lstrip("0") in by_handle:
                    raise _lost_zeros(sender.key)
                likely[sender] = []
            elif key.partition(": ")[0] in keyed:
                likely[sender] = []
            else:
                people = by_handle.get(handle) if is_handle else None
                likely[sender] = people or by_name.get(words(sender.name), [])

        found = {sender: Match(person) for sender, person in sure.items()}
        claims = _index(
            [((sender.lms, person), sender) for sender, person in sure.items()]
            + [((s.lms, people[0]), s) for s, people in likely.items() if len(people) == 1]
        )
        for sender, people in likely.items():
            # One person may name two files differently, but has only one account in an LMS.
            alone = len(people) == 1 and (
                sender.lms == plain.LMS.name or len(claims[sender.lms, people[0]]) == 1
            )
            found[sender] = Match(people[0]) if alone else Match(candidates=tuple(people))
        return found


def words(name: str) -> str:
    """A name without its case, accents, punctuation or order."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    bare = "".join(c for c in letters if not unicodedata.combining(c) and c not in "'’")
    return " ".join(sorted(re.findall(r"[^\W_]+", bare)))


def _spellings(person: Person) -> set[str]:
    """Canvas runs the names together, and some sites put a username or number beside them."""
    joined = re.sub(r"\W", "", person.last + person.first)
    beside = [f"{person.name} {handle}" for handle in person.known_as]
    return {words(name) for name in [person.name, joined, *beside]} if person.name else set()


def _may_be(person: Person, entry: Listed) -> bool:
    name = f"{entry.first} {entry.last}".strip()
    return not name or not person.name or words(name) == words(person.name)


def _lost_zeros(full: str) -> CourseError:
    return CourseError(
        f"The sheet has {full.lstrip('0')} for the student {full}: a spreadsheet has dropped its "
        "leading zeros. Download the sheet again, and use it without saving it in Excel."
    )


def _index(pairs: Iterable[tuple]) -> dict:
    found = defaultdict(list)
    for key, value in pairs:
        found[key].append(value)
    return dict(found)
