"""Collect a download: keep every attempt, and put each student's latest in `submitted/`."""

import shutil
from datetime import UTC, datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from nbgrader import api

from course.collect import archive, files
from course.collect.download import Download, DownloadedFile, sort_download
from course.collect.files import File, Files
from course.collect.folders import choose_folders
from course.collect.summary import Collected
from course.lms import known, plain
from course.lms.model import split_name
from course.lms.times import spelt_time
from course.model import limits
from course.model.errors import CourseError
from course.model.submitted import Unreadable, read_cells
from course.store import gradebook
from course.store.attempts import Attempt, History, load_ledger, save_ledger
from course.store.deadlines import read_settings
from course.store.enrolments import Enrolment, class_list
from course.store.folder import Course
from course.store.roster import Roster, Sender
from course.store.submissions import TIMESTAMP

# The grader breaks ties by a file's date, which must not depend on when it was downloaded.
_FIXED_DATE = int(datetime(2000, 1, 1, tzinfo=UTC).timestamp())


def collect(
    course: Course,
    wanted: str,
    source: Path,
    sheet_path: Path | None = None,
    *,
    matches: list[str] | None = None,
    lms: str | None = None,
) -> Collected:
    """Collect `source` for one unit. Nothing in `submitted/` changes until all of it is read."""
    (unit,) = course.unit_names([wanted])
    zone = read_settings(course).zone
    sheet = known.read_grade_sheet(sheet_path) if sheet_path else None
    if course.root.resolve().is_relative_to(source.resolve()):
        raise CourseError(f"{source} holds the course itself. Name the folder of students' work.")
    with course.locked(), archive.opened(source) as entries:
        roster, before = Roster.load(course), load_ledger(course, unit)
        listed = set(roster.enrol(sheet, unit) if sheet else ())
        chosen = known.named(lms) if lms else None
        download = sort_download(source.name, entries, unit, roster.by_handle(), chosen)
        times = _sheet_times(sheet, download, source.name) if sheet else {}
        senders = [*download.attempts, *(history.latest.sender for history in before.values())]
        roster.settle(matches or [], [(sender, unit) for sender in senders])

        result, ledger = Collected(unit, download.lms, download.strays, zone), dict(before)
        folders = choose_folders(course, unit, download, roster, before)
        for sender, attempts in download.attempts.items():
            student = folders[sender]
            notes = result.notes.setdefault(student, [])
            history, kept = ledger.get(student, History()), course.attempts(student, unit)
            for handed in attempts:
                time = handed[0].upload.time or times.get(sender.key)
                attempt, content = _attempt(sender, handed, time, zone, notes)
                earlier, history = history, history.with_attempt(attempt)
                if not (folder := kept / (history.find(attempt) or attempt).folder).exists():
                    files.write_folder(folder, content)
            notes += _doubts(earlier, history, attempt)
            ledger[student] = history

        for student in dict.fromkeys(folders.values()):
            _place(course, unit, student, before.get(student), ledger[student], result)
        save_ledger(course, unit, ledger)
        # Another class's sheet would leave its students on the roster as absent all term.
        found = roster.match(download.attempts, unit).values()
        result.sheet_fits = not sheet or any({m.person, *m.candidates} & listed for m in found)
        if result.sheet_fits:
            roster.save(course)
        result.enrolments = class_list(course, unit, Roster.load(course), ledger)
        _name_students(course, result.enrolments)
    return result


def _sheet_times(sheet: known.GradeSheet, download: Download, name: str) -> dict[str, datetime]:
    """The times on a sheet, once it is known to go with the download."""
    if plain.LMS not in (sheet.lms, download.lms) and sheet.lms is not download.lms:
        raise CourseError(
            f"{name} is from {download.lms.name}, but {sheet.sheet.name} is from {sheet.lms.name}."
        )
    if not (sheet.lms is download.lms and sheet.lms.per_assignment):
        return {}
    keys = {sender.key for sender in download.attempts}
    rows = [(row, entry) for row, entry in sheet.students if entry.key in keys]
    if not rows:
        raise CourseError(
            f"Nobody in {name} is on {sheet.sheet.name}. {sheet.lms.name} numbers students anew "
            "for each assignment, so give this assignment's own worksheet."
        )
    times = {}
    for row, entry in rows:
        if time := spelt_time(entry.time):
            times[entry.key] = time
        elif entry.time:
            raise CourseError(
                f"{sheet.sheet.name}, line {row.line}: {entry.time!r} is not a time such as "
                "'Tuesday, 6 October 2026, 9:05 PM'. Download the worksheet again, in English."
            )
    return times


def _attempt(
    sender: Sender,
    handed: list[DownloadedFile],
    time: datetime | None,
    zone: ZoneInfo | None,
    notes: list[str],
) -> tuple[Attempt, Files]:
    """Read one attempt. Its files come with a timestamp.txt, if there is a time."""
    orders = sorted({file.upload.order for file in handed})
    named, room = [], limits.SUBMITTED_BYTES - limits.MB
    for file in sorted(handed, key=lambda file: (file.entry.size, file.path)):
        own_date = sender.lms == plain.LMS.name
        mtime = file.entry.mtime if own_date else _FIXED_DATE + orders.index(file.upload.order)
        if file.entry.size <= room:
            room -= file.entry.size
            named.append((file.upload.file, File(file.entry.read(), mtime)))
        else:
            size = f"{file.entry.size / limits.MB:,.0f} MB"
            notes.append(f"{file.upload.file} ({size}) is too large, and was not collected.")
            named.append((f"{file.upload.file} was too large.txt", File(size.encode(), mtime)))
    content = files.safely_named(named)
    digest, stamp = files.digest(content), ""
    if time:
        utc = time.replace(tzinfo=zone or UTC).astimezone(UTC).replace(tzinfo=None)
        stamp = utc.isoformat()
        text = f"{utc:%Y-%m-%d %H:%M:%S.%f} UTC" if zone else f"{utc:%Y-%m-%d %H:%M:%S}"
        content[TIMESTAMP] = File(text.encode(), _FIXED_DATE)
    main = max(handed, key=lambda f: (f.path.lower().endswith(".ipynb"), f.upload.order, f.path))
    when = f"{time:%Y-%m-%d-%H%M%S}" if time else orders[-1] or "undated"
    attempt = Attempt(
        sender,
        folder=f"{when}-{digest[:8]}",
        digest=digest,
        origin=main.path,
        time=time.isoformat() if time else "",
        stamp=stamp,
        order=orders[-1],
        packed=max(file.entry.mtime for file in handed),
        late=any(file.upload.late for file in handed),
    )
    return attempt, content


def _doubts(before: History, after: History, attempt: Attempt) -> list[str]:
    """What is odd about a download's latest attempt, beside those that were collected before."""
    if after.find(attempt) is not after.latest:
        return ["this download holds an earlier attempt, so the later one stays."]
    if not before.attempts or before.find(attempt) or not attempt.time:
        return []
    same_time = attempt.time == before.latest.time
    same_work = attempt.digest == before.latest.digest
    if known.KNOWN[attempt.sender.lms].per_assignment and same_time != same_work:
        changed, same = ("work", "time") if same_time else ("time", "work")
        return [f"the {changed} changed but not the {same}. Are the ZIP and the sheet both new?"]
    return []


def _place(
    course: Course, unit: str, student: str, old: History | None, new: History, result: Collected
) -> None:
    """Unpack the latest attempt, unless it is there already: changes made by hand then stay."""
    target, kept = course.submitted(student, unit), course.attempts(student, unit)
    if old and old.latest.folder == new.latest.folder and target.exists():
        result.unchanged.append(student)
        return
    content, notes = _for_grading(kept / new.latest.folder)
    if not any(map(_is_notebook, content.values())):
        notes.append("no notebook can be read in the latest attempt.")
        if len(new.attempts) > 1:
            notes[-1] += f" Earlier ones are in {kept.relative_to(course.root).as_posix()}/."
    (result.replaced if target.exists() else result.new).append(student)
    if target.exists():
        there = files.digest(files.read_folder(target))
        ours = [content, _for_grading(kept / old.latest.folder)[0]] if old else [content]
        if there in map(files.digest, ours):
            shutil.rmtree(target)
        else:
            aside = kept / f"by-hand-{there[:8]}"
            shutil.rmtree(aside, ignore_errors=True)
            shutil.move(target, aside)
            where = aside.relative_to(course.root).as_posix()
            notes.append(f"what was in submitted/ is now in {where}/.")
    files.write_folder(target, content)
    result.notes[student] += notes


def _for_grading(attempt: Path) -> tuple[Files, list[str]]:
    handed = files.read_folder(attempt)
    stamp = {TIMESTAMP: handed.pop(TIMESTAMP)} if TIMESTAMP in handed else {}
    content, notes = files.unpacked(handed)
    return content | stamp, notes


def _is_notebook(file: File) -> bool:
    try:
        return bool(read_cells(file.content))
    except Unreadable:
        return False


def _name_students(course: Course, enrolments: list[Enrolment]) -> None:
    """Put names into nbgrader's student table, where Formgrader finds them."""
    with gradebook.opened(course) as book:
        rows = {row.id: row for row in book.db.query(api.Student)}
        for enrolment in enrolments:
            if not enrolment.folder or enrolment.name == enrolment.folder:
                continue
            if not (row := rows.get(enrolment.folder)):
                book.db.add(row := api.Student(id=enrolment.folder))
            person = enrolment.person
            names = (
                (person.first, person.last)
                if person and person.name
                else split_name(enrolment.name)
            )
            # Formgrader puts some names into its pages as they are.
            first, last = (name.replace("<", "‹").replace(">", "›") for name in names)
            if enrolment.name:
                row.first_name, row.last_name = first, last
            if person:
                row.email = next((h for h in person.handles if "@" in h), row.email)
        book.db.commit()
