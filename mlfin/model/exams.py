"""An exam as plain data: its forms, the problems on each, and any marks from a sheet."""

import re
from dataclasses import dataclass, field
from enum import StrEnum, auto

from mlfin.model.errors import CourseError

QUESTION_MINUTES, QUESTION_POINTS = 6, 2
TASK_MINUTES, TASK_POINTS = 12, 4


class Sitting(StrEnum):
    #: Each form is a unit.
    COMPUTER = auto()
    #: One of the instructor's own units, which is the only form.
    OWN_UNIT = auto()
    #: These two have no unit. Their marks come in a sheet.
    PAPER = auto()
    VIVA = auto()


def source_of(lesson: str, name: str) -> str:
    """How a question or a task is named in the whole bank."""
    return f"{lesson}.{name}"


@dataclass(frozen=True)
class Problem:
    """One draw of a question, or one coding task. All text is Markdown."""

    lesson: str
    #: The name of the question or task in that lesson's bank.
    name: str
    title: str
    text: str = ""
    solution: str = ""
    #: A letter, or a number as it is to be shown. A coding task has none.
    key: str = ""
    #: By letter.
    options: dict[str, str] = field(default_factory=dict)
    #: How far a number may lie from the key.
    within: float = 0
    #: From a wrong letter or number to the sentence for it.
    mistakes: dict[str, str] = field(default_factory=dict)
    #: Its figure, as a data URL.
    picture: str = ""
    is_task: bool = False

    @property
    def source(self) -> str:
        return source_of(self.lesson, self.name)

    @property
    def points(self) -> int:
        return TASK_POINTS if self.is_task else QUESTION_POINTS

    @property
    def statement(self) -> str:
        """All that a student reads."""
        figure = f"![The figure of this question]({self.picture})" if self.picture else ""
        options = "\n".join(f"- **{letter})** {text}" for letter, text in self.options.items())
        return "\n\n".join(filter(None, [self.text, figure, options]))

    @property
    def worked(self) -> str:
        """The key, and how to reach it."""
        if self.is_task:
            code = [line for line in self.solution.splitlines() if "###" not in line]
            return "\n".join(["```", *code, "```"])
        return f"**The answer is {self.key}.** {self.solution}" if self.key else self.solution

    @property
    def for_feedback(self) -> str:
        """A coding task is the same in every exam that has it, so its solution stays with staff."""
        return "" if self.is_task else self.worked

    @property
    def draw(self) -> tuple[str, ...]:
        """Equal for two problems that differ at most in the order of their options."""
        return self.source, self.text, self.solution, *sorted(self.options.values())


@dataclass(frozen=True)
class SheetMarks:
    """One student's row of a sheet: a mark for each problem, or else just the total."""

    form: str
    marks: list[float]


@dataclass(frozen=True)
class Exam:
    name: str
    sitting: Sitting
    #: By letter. The problems at one place have the same lesson and points on every form.
    forms: dict[str, list[Problem]] = field(default_factory=dict)
    minutes: int = 0
    seed: int = 0
    released: bool = False
    #: The sources of the problems that may not be drawn, and of those that earn everyone's points.
    struck: list[str] = field(default_factory=list)
    voided: list[str] = field(default_factory=list)
    #: By student.
    marks: dict[str, SheetMarks] = field(default_factory=dict)
    #: The students of a viva for a sample. Everyone else is excused.
    sample: list[str] = field(default_factory=list)

    @property
    def is_marked_on_sheet(self) -> bool:
        return self.sitting in (Sitting.PAPER, Sitting.VIVA)

    @property
    def units(self) -> list[str]:
        """Those that are graded for it."""
        if self.sitting is Sitting.OWN_UNIT:
            return [self.name]
        return [] if self.is_marked_on_sheet else list(map(self.form_name, self.forms))

    @property
    def points(self) -> list[int]:
        """Those of each place on a form."""
        return [problem.points for problem in self.forms.get("a", [])]

    @property
    def has_totals_only(self) -> bool:
        return any(len(row.marks) != len(self.points) for row in self.marks.values())

    def form_name(self, letter: str) -> str:
        return f"{self.name}-form-{letter}"

    def title(self, letter: str) -> str:
        """For 30_midterm, "Midterm, form A"."""
        words = re.sub(r"^\d+_", "", self.name).replace("_", " ")
        words = words[:1].upper() + words[1:]
        return f"{words}, form {letter.upper()}" if len(self.forms) > 1 else words

    def places(self) -> dict[str, Problem]:
        """Every problem, by what the staff's copy calls it: B3, for example."""
        return {
            f"{letter.upper()}{number}": problem
            for letter, problems in self.forms.items()
            for number, problem in enumerate(problems, start=1)
        }

    def problem_at(self, place: str) -> Problem:
        if not (problem := self.places().get(place.upper())):
            raise CourseError(f"{self.name} has no question {place}. Give a form and number: A3.")
        return problem
