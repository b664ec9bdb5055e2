"""What `mlfin status` prints: a table, the students to worry about, and the next command."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext

from mlfin.model.deadlines import TermRules
from mlfin.model.wording import counted, listed
from mlfin.status.standing import Standing, read_standing
from mlfin.store import gradebook
from mlfin.store.deadlines import read_term_rules
from mlfin.store.folder import Course
from mlfin.store.roster import Roster

_TITLES = ("collected", "graded", "held", "to mark", "feedback")
#: A student is failing a unit below this share of its points.
_PASS = 0.5
_SEVERAL, _MOST_STUDENTS = 2, 10


def status(course: Course) -> Iterator[str]:
    term, roster = read_term_rules(course), Roster.load(course)
    names = list(dict.fromkeys([*course.assessments(), *course.exams]))
    with gradebook.copy_of(course) if course.gradebook.exists() else nullcontext() as book:
        standings = [read_standing(course, book, name, roster, term) for name in names]
    begun = [one for one in standings if one.is_begun]
    if begun:
        yield from _table(begun)
        yield from (
            f"Held in {one.name}: {listed(sorted(one.held), 5)}" for one in begun if one.held
        )
        yield ""
    if waiting := [one.name for one in standings if not one.is_begun]:
        waiting.sort(key=lambda name: name not in course.exams)
        yield f"Not released: {listed(waiting, 3)}\n"
    yield from _behind(course, begun, term)
    yield f"Next: {_next_command(course, standings)}"


def _table(standings: list[Standing]) -> Iterator[str]:
    width = max(len(one.name) for one in standings)
    yield f"{'Released':<{width}}" + "".join(f"{title:>11}" for title in _TITLES)
    for one in standings:
        counts = [len(one.collected), len(one.graded), len(one.held), sum(one.to_mark.values())]
        counts.append(len(one.with_feedback))
        yield f"{one.name:<{width}}" + "".join(f"{count or '-':>11}" for count in counts)


def _behind(course: Course, standings: list[Standing], term: TermRules) -> Iterator[str]:
    """Not everyone owes work for a resit or a viva, so nobody counts as absent from those."""
    optional = {name for name, exam in course.exams.items() if exam.sample}
    optional |= set(term.final.resits if term.final else ())
    labels = {one.id: one.label for standing in standings for one in standing.enrolments}
    gone = {
        one.id for s in standings for one in s.enrolments if one.person and not one.person.current
    }
    troubles: dict[str, list[str]] = defaultdict(list)
    for standing in (one for one in standings if one.collected):
        number = standing.name.partition("_")[0]
        short = number if number.isdigit() else standing.name
        work = {one.id: one.folder for one in standing.enrolments if one.folder or one.in_doubt}
        for student in labels.keys() - standing.excused - gone:
            if student not in work and standing.name not in optional:
                troubles[student].append(f"{short} absent")
            elif (share := standing.shares.get(work.get(student, ""), 1)) < _PASS:
                troubles[student].append(f"{short} at {share:.0%}")
    behind = [student for student, found in troubles.items() if len(found) >= _SEVERAL]
    behind.sort(key=lambda student: (-len(troubles[student]), student))
    if behind:
        yield f"Absent or under {_PASS:.0%} in several units: {counted(len(behind), 'student')}"
        for student in behind[:_MOST_STUDENTS]:
            yield f"  {labels[student]}: {', '.join(troubles[student])}"
        if behind[_MOST_STUDENTS:]:
            yield "  For the others, see `mlfin export --autograded-only -o term.xlsx`."
        yield ""


def _next_command(course: Course, standings: list[Standing]) -> str:
    """Work that has come in goes first, and then the next unit to collect or release."""
    for one in standings:
        name = _quoted(one.name)
        if one.to_grade:
            return f"mlfin grade {name}"
        if one.to_mark:
            return f"mlfin mark {_quoted(min(one.to_mark))}"
        if one.graded - one.with_feedback:
            return f"mlfin feedback {name}, and then mlfin export {name}"
    for one in (one for one in standings if one.held):
        unit = min(one.held.values())
        if len(course.units_of(unit)) > 1:
            return f"keep one form of {unit} for {listed(sorted(one.held))}"
        return f"mlfin mark {_quoted(unit)}, which settles held work or says why it has no score"
    for one in (one for one in standings if one.released and not one.collected):
        source = "DOWNLOAD.zip" if course.units_of(one.name) else "MARKS.csv"
        return f"mlfin collect {_quoted(one.name)} {source}, once the work is in"
    # A lesson that was passed over is not next.
    lessons_begun = (
        n for n, one in enumerate(standings) if one.is_begun and one.name not in course.exams
    )
    for one in (one for one in standings[max(lessons_begun, default=0) :] if not one.is_begun):
        return f"mlfin release {_quoted(one.name)}"
    return "mlfin export -o term.xlsx"


def _quoted(name: str) -> str:
    return f'"{name}"' if " " in name else name
