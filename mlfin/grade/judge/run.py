"""One run of a notebook in a student process, with its tests here, out of the student's reach."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from mlfin.checks.key import key_of
from mlfin.grade.judge.plan import Dependencies
from mlfin.grade.judge.test_cell import errors_behind, run_test, verdict_of
from mlfin.grade.repair.cells import RepairedCell
from mlfin.grade.repair.code import Statement
from mlfin.grade.sandbox.remote import Step, Stopped, Student
from mlfin.model import limits, outputs
from mlfin.model.exercise import Exercise, Quiz, Test
from mlfin.model.notebook import Role
from mlfin.model.outputs import Output
from mlfin.model.unit import Unit
from mlfin.model.verdict import NOT_ATTEMPTED, PASSED, Outcome, Verdict


@dataclass(frozen=True)
class TestReport:
    """One test's verdict, and what happened on the way to it."""

    exercise: Exercise
    verdict: Verdict = PASSED
    outputs: list[Output] = field(default_factory=list)
    #: What the student's code raised, if that ended the test, or the limit that stopped it.
    errors: tuple[BaseException, ...] = ()
    #: Whether the test was left out, because the function to be mended is still as handed out.
    unmended: bool = False
    #: The failure as the checker raised it, and which start of the student's process it was in.
    failure: Exception | None = None
    process: int = 0


class Run:
    """Runs the chosen statements of each cell, and each test where its cell stands."""

    def __init__(
        self,
        unit: Unit,
        notebook: Dependencies,
        chosen: Mapping[RepairedCell, Collection[Statement]],
        student: Student,
    ) -> None:
        self.unit, self.notebook, self.chosen, self.student = unit, notebook, chosen, student
        self.reports: dict[str, TestReport] = {}
        #: The statements that raised an error or were stopped.
        self.failures: dict[Statement, BaseException] = {}
        self.notes: list[str] = []
        self._key = key_of(unit)
        self._history: list[Statement] = []

    def grade(self, tests: Mapping[str, tuple[Exercise, Test]], needed: set[Statement]) -> None:
        """Try these tests. `needed` holds the statements that their answers lean on."""
        reached: dict[str, int] = {}
        for cell in self.notebook.cells:
            if cell.id in tests:
                self.reports[cell.id] = self._test(*tests[cell.id])
                reached[cell.id] = len(self._history)
            self._run(cell, needed)

        # People run cells in any order: the answer, or something it needs, may stand lower down.
        for key, (exercise, test) in tests.items():
            if not (first := self.reports.get(key)):
                self.reports[key] = self._test(exercise, test)
            elif not first.verdict.passed and self._changed_since(reached[key], first):
                again = self._test(exercise, test)
                if again.verdict.passed:
                    self.notes.append(f"{exercise.title}: passes with code from below its test.")
                # That a name was missing says less than what went wrong once it was there.
                if (
                    again.verdict.passed
                    or first.verdict == NOT_ATTEMPTED
                    or first.verdict.error == "NameError"
                ):
                    self.reports[key] = again

    def _changed_since(self, position: int, first: TestReport) -> bool:
        if isinstance(first.exercise, Quiz) and first.verdict != NOT_ATTEMPTED:
            return False  # A quiz has one guess.
        _, statements = self.notebook.leaned_on(first.exercise.names)
        return not statements.isdisjoint(self._history[position:])

    def _run(self, cell: RepairedCell, needed: set[Statement]) -> None:
        statements = self.chosen[cell]
        self._history += statements
        is_set_up = cell.role is Role.SETUP
        is_ours = is_set_up or (cell.role is Role.LESSON and cell.id)
        allowance = limits.CELLS_PER_LESSON_STATEMENT if is_ours else 1
        steps = [Step(s.cell, s.bytecode, is_set_up or s in needed, allowance) for s in statements]
        problems = [cell.code.error] if cell.code.error else []
        for statement, problem in zip(statements, self.student.run(steps)):
            if isinstance(problem, Stopped):
                problems.append(f"Line {statement.node.lineno} {problem}, and was left out.")
                name = cell.id or f"Cell {self.notebook.cells.index(cell) + 1}, added"
                self.notes.append(f"{name}: {problems[-1]}")
            elif problem:
                problems.append(f"{type(problem).__name__}: {problem.args[0]}")
            if problem:
                self.failures[statement] = problem
        whole = len(statements) == len(cell.code.statements)
        # Drawing is slow, and the lesson's own figures tell the marker nothing new.
        is_drawn = whole and (cell.own or not is_ours)
        shown = outputs.safe(self.student.outputs(draw=is_drawn))
        # Where we could not do all that the student did, the marker sees what the student saw.
        if cell.outputs and (problems or not is_drawn):
            shown = cell.outputs
        elif not set(cell.attempts) <= set(statements):
            problems.append("Lines that use the lesson's results were not run while grading.")
        cell.outputs = shown + outputs.safe([["text", f"{problem}\n"] for problem in problems])

    def _test(self, exercise: Exercise, test: Test) -> TestReport:
        self.student.prepare()
        visible_outputs: list[list[Output]] = []

        def after_visible() -> None:
            visible_outputs.append(outputs.safe(self.student.outputs()))
            self.student.renew()  # The hidden half gets as much time again.

        try:
            failure, visible = run_test(self._key, exercise, test, self.student, after_visible)
        except Stopped as stop:
            verdict = Verdict(Outcome.FAILED, f"Your code {stop}.", visible=not visible_outputs)
            report = TestReport(exercise, verdict, errors=(stop,))
        else:
            report = self._failed(exercise, failure, visible) if failure else TestReport(exercise)
        self.student.outputs(draw=False)
        return replace(report, outputs=visible_outputs[0] if visible_outputs else [])

    def _failed(self, exercise: Exercise, failure: Exception, visible: bool) -> TestReport:
        return TestReport(
            exercise,
            verdict_of(failure, visible),
            errors=tuple(errors_behind(failure, self.student)),
            failure=failure,
            process=self.student.starts,
        )
