"""The terms in which each LMS's module describes its files."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from datetime import datetime

from course.lms.sheet import Sheet


@dataclass(frozen=True)
class Listing:
    """What there is to go on when reading a download's file names."""

    paths: list[str]
    #: The start of one of the files, as text.
    peek: Callable[[str], str]
    #: The usernames and other ids on the roster, in lower case.
    handles: Collection[str]
    unit: str


@dataclass(frozen=True)
class Upload:
    """One file of a download. `key` and `name` are what the download calls its student."""

    key: str
    name: str
    file: str
    #: On the course's clock, without a zone.
    time: datetime | None = None
    #: Rises with each upload, where the LMS numbers them; otherwise 0.
    order: int = 0
    late: bool = False
    #: Written by the LMS, not by the student.
    receipt: bool = False


@dataclass(frozen=True)
class Listed:
    """One row of a grade sheet. Rows that are not students have no `id`."""

    #: The same all term.
    id: str
    first: str
    last: str
    #: Username, email address and student number, as far as the sheet gives them.
    handles: tuple[str, ...] = ()
    #: What a download calls this student, if the sheet says.
    key: str = ""
    #: When they handed in, if the sheet says.
    time: str = ""


@dataclass(frozen=True)
class Column:
    """A column that takes grades. `most` is its maximum as the sheet spells it, if it does."""

    place: int
    title: str
    max_points: str
    comments: int | None = None
    #: What it holds in place of points, if it does.
    holds: str = ""


@dataclass(frozen=True)
class Lms:
    name: str
    #: The files of a download that are named in this LMS's way, by path.
    uploads: Callable[[Listing], dict[str, Upload]]
    #: Whether a row of tidied cells is the header of its grade sheet.
    is_header: Callable[[list[str]], bool]
    #: One entry for each row of that sheet.
    listed: Callable[[Sheet], list[Listed]]
    columns: Callable[[Sheet], list[Column]]
    #: The tidied titles of the columns by which its import finds a student.
    id_titles: tuple[str, ...]
    #: From a submitted file's path to the name under which feedback goes back, if it can.
    feedback_name: Callable[[str], str] | None = None
    feedback_advice: str = ""
    #: Whether a program, and not a person, reads the filled sheet.
    imports: bool = True
    #: Whether keys and sheets belong to one assignment, not to the course.
    per_assignment: bool = False
    #: What its import reads as excused.
    excused: str = ""
    #: Whether its import drops a grade above the maximum.
    capped: bool = False


def split_name(name: str) -> tuple[str, str]:
    """First and last names, from "Quill, Ada" or "Ada Quill"."""
    name = " ".join(name.split())
    last, comma, first = name.partition(",")
    if not comma:
        first, _, last = name.rpartition(" ")
    return first.strip(), last.strip()
