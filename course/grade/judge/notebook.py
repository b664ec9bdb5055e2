"""Run a repaired notebook in a student process, and its tests here, out of the student's reach."""

import ast
from contextlib import suppress

from course.grade.judge.test_cell import run_test
from course.grade.repair import code
from course.grade.repair.cells import RepairedCell
from course.grade.sandbox.remote import Stopped, Student
from course.model import names, outputs
from course.model.exercise import Exercise, Quiz, Test
from course.model.unit import Unit
from course.model.verdict import NOT_ATTEMPTED, Outcome, Verdict

_CODE = ("setup", "lesson", "solution", "added")


class Judge:
    """Grades one notebook. It fills in each cell's outputs as it goes."""

    def __init__(self, unit: Unit, cells: list[RepairedCell], student: Student) -> None:
        self.unit, self.cells, self.student = unit, cells, student
        self.verdicts: dict[str, Verdict] = {}
        self.notes: list[str] = []
        self._history: list[str] = []
        self._setup = {
            name for node in names.statements(unit.setup) for name in names.defines(node)
        }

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
            elif cell.id in tests and not self._test(cell, *tests[cell.id]).passed:
                failed.append((cell, len(self._history)))

        # People run cells in any order: the answer, or something it needs, may stand lower down.
        for cell, position in failed:
            exercise, test = tests[cell.id]
            if isinstance(exercise, Quiz) and self.verdicts[test.id] != NOT_ATTEMPTED:
                continue
            later = {n for s in self._history[position:] for n in code.defined(s)}
            if later & self._leans_on(exercise):
                first = self.verdicts[test.id], cell.outputs
                if self._test(cell, exercise, test).passed:
                    self.notes.append(f"{exercise.title}: passes with code from below its test.")
                elif first[0] != NOT_ATTEMPTED:
                    self.verdicts[test.id], cell.outputs = first
        for cell, _ in failed:
            if self.verdicts[cell.id] == NOT_ATTEMPTED:
                self.verdicts[cell.id] = Verdict.of(self._why_missing(tests[cell.id][0]))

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

    def _run(self, cell: RepairedCell) -> None:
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

    def _test(self, cell: RepairedCell, exercise: Exercise, test: Test) -> Verdict:
        self.student.prepare()
        cell.outputs = []

        def keep_outputs() -> None:
            cell.outputs = self._shown()

        try:
            verdict = run_test(self.unit, exercise, test, self.student, keep_outputs)
        except Stopped as stop:
            verdict = Verdict(Outcome.FAILED, f"Your code {stop}.")
        self._shown(draw=False)
        self.verdicts[test.id] = verdict
        return verdict

    def _why_missing(self, exercise: Exercise) -> str:
        cell = next(cell for cell in self.cells if cell.id == exercise.id)
        if not cell.own:
            return NOT_ATTEMPTED.diagnosis
        if error := code.syntax_error(cell.source):
            return f"The answer's cell cannot run: {error}."
        if isinstance(exercise, Quiz):
            return f"No letter was found: the cell must set {exercise.names[0]} to one, in quotes."
        return (
            f"No finished answer was found: `{exercise.names[0]}` was renamed, or it still reaches"
            " a `raise NotImplementedError()`, perhaps in another exercise that it calls."
        )
