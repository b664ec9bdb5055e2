"""Run a repaired notebook in a student process, and its tests here, out of the student's reach."""

import ast
import io
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import lru_cache
from types import CodeType
from typing import Any

from course.grade import code, outputs
from course.grade.laid import Laid
from course.grade.remote import Stopped, Student
from course.unit import Exercise, Test, Unit
from helpers import check, names
from helpers.check import NOT_ATTEMPTED

_CODE = ("setup", "lesson", "solution", "added")


class Judge:
    """Grades one notebook. It fills in each cell's outputs as it goes."""

    def __init__(self, unit: Unit, cells: list[Laid], student: Student) -> None:
        self.unit, self.cells, self.student = unit, cells, student
        #: For each test cell, why it failed; empty if it ran to its end.
        self.diagnoses: dict[str, str] = {}
        self.notes: list[str] = []
        self._history: list[str] = []
        self._setup: dict[str, Any] = {"__name__": "__main__"}
        exec(_compiled(unit.setup), self._setup)

    def grade(self) -> None:
        tests = {test.id: (item, test) for item in self.unit.exercises for test in item.tests}
        own = [cell for cell in self.cells if cell.own and cell.role in _CODE]
        needed = code.needed_lessons(
            [cell.source for cell in self.cells if cell.role == "lesson" and not cell.own],
            [cell.source for cell in own],
        )
        # Placeholders go first and are skipped later, so that one never replaces an attempt.
        for source in [self.unit.setup, *(e.stub for e in self.unit.exercises if e.tests)]:
            self._history.append(source)
            for position in range(len(names.statements(source))):
                self.student.run(source, position)

        failed = []
        first_own = self.cells.index(own[0]) if own else len(self.cells)
        for cell in self.cells:
            # The set-up has run already, but a cell above it may have undone its work.
            again = cell.role == "setup" and self.cells.index(cell) > first_own
            if again or (cell.role in _CODE and (cell.own or cell.source in needed)):
                self._run(cell)
            elif cell.id in tests and self._test(cell, *tests[cell.id]):
                failed.append((cell, len(self._history)))

        # People run cells in any order: the answer, or something it needs, may stand lower down.
        for cell, position in failed:
            exercise, test = tests[cell.id]
            if exercise.quiz and self.diagnoses[test.id] != NOT_ATTEMPTED:
                continue
            later = {n for s in self._history[position:] for n in code.defined(s)}
            if later & self._leans_on(exercise):
                first = self.diagnoses[test.id], cell.outputs
                if not self._test(cell, exercise, test):
                    self.notes.append(f"{exercise.title}: passes with code from below its test.")
                elif first[0] != NOT_ATTEMPTED:
                    self.diagnoses[test.id], cell.outputs = first
        for cell, _ in failed:
            if self.diagnoses[cell.id] == NOT_ATTEMPTED:
                self.diagnoses[cell.id] = self._why_missing(tests[cell.id][0])

    def answer(self, exercise: Exercise) -> str:
        """What the student wrote for an exercise, with the cells of theirs that it leans on."""
        used = self._leans_on(exercise)
        return "\n\n".join(
            cell.source
            for cell in self.cells
            if cell.own
            and (
                cell.id == exercise.id or (cell.role in _CODE and used & code.defined(cell.source))
            )
        )

    def _leans_on(self, exercise: Exercise) -> set[str]:
        """The globals that an answer uses, other than the libraries that every answer shares."""
        return {
            used
            for name in exercise.names
            for used, node in names.reached(name, self._history).items()
            if not (used in self._setup and isinstance(node, ast.Import | ast.ImportFrom))
        }

    def _run(self, cell: Laid) -> None:
        self._history.append(source := code.attempts(cell.source))
        problems = [code.syntax_error(cell.source)]
        for position, node in enumerate(names.statements(source)):
            try:
                problems.append(self.student.run(source, position))
            except Stopped as stop:
                problems.append(f"Line {node.lineno} {stop}, and was left out.")
                self.notes.append(f"{cell.id or 'An added cell'}: {problems[-1]}")
        errors = [["text", f"{problem}\n"] for problem in problems if problem]
        cell.outputs = self._shown() + outputs.safe(errors)

    def _shown(self, draw: bool = True) -> list[outputs.Output]:
        with suppress(Exception, Stopped):
            return outputs.safe(self.student.ask("outputs", draw))
        return []

    def _test(self, cell: Laid, exercise: Exercise, test: Test) -> str:
        self.student.prepare()
        check.results.clear()
        check.history = lambda: self._history
        cell.outputs = []
        try:
            scope = self._setup | {name: self.student.ask("read", name) for name in exercise.names}
            with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
                exec(_compiled(test.visible), scope)
                cell.outputs = self._shown()
                seen = next(filter(None, check.results.values()), None)
                # Where the visible check cannot name the mistake, the hidden tests may.
                if not (seen and _is_named(seen)):
                    exec(_compiled(test.hidden), scope)
            diagnosis = _diagnosis(seen) if seen else ""
        except Stopped as stop:
            diagnosis = f"Your code {stop}."
        except Exception as error:
            diagnosis = _diagnosis(error)
        self._shown(draw=False)
        self.diagnoses[test.id] = diagnosis
        return diagnosis

    def _why_missing(self, exercise: Exercise) -> str:
        cell = next(cell for cell in self.cells if cell.id == exercise.id)
        if not cell.own:
            return NOT_ATTEMPTED
        if error := code.syntax_error(cell.source):
            return f"The answer's cell cannot run: {error}."
        if exercise.quiz:
            return f"No letter was found: the cell must set {exercise.names[0]} to one, in quotes."
        return (
            f"No finished answer was found: `{exercise.names[0]}` was renamed, or it still reaches"
            " a `raise NotImplementedError()`, perhaps in another exercise that it calls."
        )


def _is_named(error: Exception) -> bool:
    return error.named if isinstance(error, check.Mistake) else type(error) is NotImplementedError


def _diagnosis(error: Exception) -> str:
    """A sentence with no value in it: a student's code could have stored a hidden input there."""
    advice = "" if _is_named(error) else "It fails the check that you can run in your notebook."
    return f"{check.cause(error)} {advice}".strip()


@lru_cache(maxsize=1024)
def _compiled(source: str) -> CodeType:
    return compile(source, "<test>", "exec")
