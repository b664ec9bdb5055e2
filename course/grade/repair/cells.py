"""A repaired notebook: the release's cells, with the student's laid onto them."""

from dataclasses import dataclass, field

from course.model.outputs import Output


@dataclass(eq=False)
class RepairedCell:
    """One cell. `own` cells hold something that the student wrote.

    Besides a released cell's role, it may be `added` code or an added `remark`.
    """

    role: str
    source: str
    id: str = ""
    own: bool = False
    outputs: list[Output] = field(default_factory=list)


@dataclass(frozen=True)
class Repaired:
    cells: list[RepairedCell]
    notes: list[str]
    #: How many exercises have an attempt.
    answered: int
    #: The pictures pasted into Markdown cells: each data URL by the name that stands for it.
    pictures: dict[str, str]
