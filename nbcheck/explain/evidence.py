"""All that is known about an answer that failed some examples. Each rung of the ladder reads it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any

from nbcheck import compare
from nbcheck.calls import CallResult, beside
from nbcheck.describe import brief
from nbcheck.errors import Error
from nbcheck.explain import habits
from nbcheck.explain.edits import search
from nbcheck.failures import WrongResults
from nbcheck.source import Place
from nbcheck.task import Clues, ListedMistake, Task

#: A longer call is shown with each argument on a line of its own.
_LONGEST_CALL = 90


@dataclass(frozen=True)
class Explanation:
    #: It quotes no value, since it also goes into feedback.
    sentence: str
    #: Lines that point into the student's code.
    pointer: str = ""
    #: A line with values, which goes below the example.
    worked: str = ""
    #: Whether the sentence tells the cause, and not only a symptom.
    named: bool = True


@dataclass(frozen=True, eq=False)
class Tried:
    """One example, and what the answer made of it."""

    number: int
    clause: str
    arguments: tuple
    expected: Any
    outcome: CallResult
    passed: bool

    @property
    def expects_an_argument(self) -> bool:
        """Whether the right result is only a number that was passed in."""
        numbers = [argument for argument in self.arguments if isinstance(argument, Real)]
        return any(compare.same(self.expected, number, 1e-9) for number in numbers)


@dataclass(frozen=True)
class Suspect:
    """A failing answer, and what may be learnt from its code."""

    answer: Any
    task: Task
    #: Whether a text is the student's own. In grading, nothing else may be quoted, or their code
    #: could pass a hidden input into their feedback.
    may_quote: Callable[[str], bool]
    #: The arguments of one of its calls, which show what sort of thing each parameter is.
    arguments: tuple

    @cached_property
    def habit(self) -> habits.Found | None:
        supplied = [None] * len(self.task.kind.supplied)
        found = beside(self.answer, habits.find, [*supplied, *self.arguments])
        return found if found and (not found.name or self.may_quote(found.name)) else None

    def sure_habit(self) -> Explanation | None:
        """An unused argument is not a sure cause, because some right methods do without one."""
        return self._habit_among(set(habits.Habit) - {habits.Habit.UNUSED_ARGUMENT})

    def unused_argument(self) -> Explanation | None:
        return self._habit_among({habits.Habit.UNUSED_ARGUMENT})

    def variable_for_argument(self) -> Explanation | None:
        return self._habit_among({habits.Habit.VARIABLE_FOR_ARGUMENT})

    def _habit_among(self, wanted: set[habits.Habit]) -> Explanation | None:
        if not self.habit or habits.Habit(self.habit.habit) not in wanted:
            return None
        parameters = [*self.task.kind.supplied, *self.task.parameters]
        pointer = self.pointer(self.habit.place, self.habit.function)
        return Explanation(self.habit.sentence(parameters), pointer)

    def pointer(
        self, place: Place | None, function: str = "", opening: str = "Look again at"
    ) -> str:
        """`function` holds the line. It is named if it is another than the exercise's own."""
        if not (place and place.text and self.may_quote(place.text)):
            return ""
        is_small_piece = place.piece in place.text and 0 < 2 * len(place.piece) < len(place.text)
        at = f", at `{place.piece}`" if is_small_piece else ""
        within = f" of the cell that defines `{function}`" if self._is_other(function) else ""
        return f"{opening} line {int(place.line)}{within}{at}:  `{place.text}`"

    def pointer_to_error(self, error: Error) -> str:
        pointer = self.pointer(error.place, error.function)
        if pointer and self._is_other(error.function):
            pointer += f"\nThat line may be right, so look also at what `{error.function}` gets."
        return pointer

    def _is_other(self, function: str) -> bool:
        stub = self.task.stub
        if not stub or f"def {function}(" in stub:
            return False
        return function.isidentifier() and self.may_quote(function)

    def call_in_words(self, arguments: tuple) -> str:
        given = [f"{name} = {brief(value)}" for name, value in zip(self.task.parameters, arguments)]
        line = "With " + ", ".join(given)
        if len(line) <= _LONGEST_CALL and "\n" not in line:
            return line
        return "With " + "\n       ".join(part.rstrip() for part in given)


@dataclass(frozen=True)
class Evidence(Suspect):
    examples: list[Tried]
    #: The answer is run again only on visible examples.
    hidden: bool

    @classmethod
    def of(cls, failure: WrongResults, may_quote: Callable[[str], bool]) -> "Evidence":
        task = failure.task
        examples = [
            Tried(n, example.clause, example.arguments, right, outcome, n not in failure.failing)
            for n, (example, right, outcome) in enumerate(
                zip(task.examples, task.expected, failure.outcomes)
            )
        ]
        return cls(failure.answer, task, may_quote, examples[0].arguments, examples, failure.hidden)

    def only(self, examples: list[Tried]) -> "Evidence":
        return replace(self, examples=examples)

    @cached_property
    def clues(self) -> Clues:
        return self.task.clues()

    @cached_property
    def telling_mistakes(self) -> list[ListedMistake]:
        """The listed mistakes that may be one of several in this answer.

        Their results vary, so other code would not hit on them, and they pass wherever it does.
        """
        return [mistake for mistake in self.clues.mistakes if self._is_telling(mistake)]

    def _is_telling(self, mistake: ListedMistake) -> bool:
        outcomes = [mistake.outcomes[example.number] for example in self.examples]
        if any(outcome.error for outcome in outcomes):
            return False
        if all(self.task.accepts(outcome, outcomes[0].value) for outcome in outcomes):
            return False
        return all(
            self.task.accepts(outcome, example.expected)
            for outcome, example in zip(outcomes, self.examples)
            if example.passed
        )

    @cached_property
    def failing(self) -> list[Tried]:
        return [example for example in self.examples if not example.passed]

    @cached_property
    def plainest(self) -> list[Tried]:
        """The failing examples of the first clause that fails. Authors put the plainest first."""
        return [example for example in self.failing if example.clause == self.failing[0].clause]

    @cached_property
    def is_plainest_telling(self) -> bool:
        """Whether a cause is unlikely to fit the plainest examples by chance."""
        # Almost any edit that cancels a term makes a function hand back one of its arguments.
        return len(self.plainest) > 2 and not all(e.expects_an_argument for e in self.plainest)

    @cached_property
    def shown(self) -> Tried:
        """The example that the message shows: the smallest, from the first seed if possible."""
        per_seed = len(self.task.examples) / len(self.task.seeds)
        candidates = [example for example in self.plainest if example.number < per_seed]
        return min(candidates or self.plainest, key=lambda e: len(self.call_in_words(e.arguments)))

    @cached_property
    def edit(self) -> search.Mend | None:
        """The most telling small edit that mends the answer. The search takes up to a second."""
        if self.hidden:
            return None
        # With two mistakes, no one edit mends every example. So an edit is worth telling if it
        # mends the plainest, which may show just one mistake, and spoils none that passed.
        if self.is_plainest_telling:
            required = [e for e in self.examples if e.passed or e in self.plainest]
        else:
            required = self.failing
        # The search stops at the first example that fails, so the required ones come first.
        in_order = dict.fromkeys([self.shown, *required, *self.examples])
        goal = search.Goal(
            examples=[example.arguments for example in in_order],
            right=[example.expected for example in in_order],
            enough=len(required),
            kind=self.task.kind,
            tol=self.task.tol,
            listed=[
                [mistake.outcomes[example.number].value for example in in_order]
                for mistake in self.telling_mistakes
            ],
        )
        return beside(self.answer, search.find_mend, goal, search.SECONDS)
