"""Choose each student's folder in `submitted/`."""

from course.collect import files
from course.collect.download import Download
from course.lms import plain
from course.store.attempts import History
from course.store.enrolments import by_folder
from course.store.folder import Course
from course.store.roster import Roster, Sender


def choose_folders(
    course: Course, unit: str, download: Download, roster: Roster, ledger: dict[str, History]
) -> dict[Sender, str]:
    """A folder for each sender. Once given, it stays theirs, whoever they turn out to be."""
    given = {a.sender.scoped(unit): name for name, past in ledger.items() for a in past.attempts}
    owners = {name: by_folder(name) for name in course.students(unit)}
    owners |= {name: past.latest.sender for name, past in ledger.items()}
    fresh = {sender.scoped(unit) for sender in download.attempts}
    others = [sender for sender in owners.values() if sender.scoped(unit) not in fresh]
    matches = roster.match([*download.attempts, *others], unit)
    # Work that is sent by email joins the same person's work from the LMS.
    joins = {
        matches[sender].person: name
        for name, sender in owners.items()
        if sender in matches and plain.LMS.name in (sender.lms, download.lms.name)
    }
    taken, folders = set(ledger), {}
    for sender in download.attempts:
        person = matches[sender].person
        name = given.get(sender.scoped(unit)) or (person and joins.get(person))
        if not name:
            lasting = download.lms is not plain.LMS and not download.lms.per_assignment
            label = sender.key if lasting or not person else person.id
            if download.lms.per_assignment and not person:
                label = f"{sender.name} {sender.key}"
            name = files.folder_name(label)
            if name in taken and not _is_same(owners.get(name), sender, person is None):
                name += f"-{files.short_hash(sender.scoped(unit))}"
        taken.add(name)
        folders[sender] = name
        if person and download.lms is plain.LMS:
            joins[person] = name
    return folders


def _is_same(owner: Sender | None, sender: Sender, unmatched: bool) -> bool:
    """With no roster to go by, a plain folder that bears a student's LMS id is that student's."""
    if not owner or not unmatched or owner.lms == sender.lms:
        return False
    return owner.key.casefold() == sender.key.casefold()
