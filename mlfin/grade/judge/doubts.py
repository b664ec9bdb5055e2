"""Gather what bears on a failed test, and tell whether our shortcuts may have caused it."""

import re
from dataclasses import dataclass

from mlfin.grade.judge.run import Run, TestReport
from mlfin.grade.repair.cells import Repaired, SavedCheck
from mlfin.grade.repair.code import Statement
from mlfin.grade.sandbox.remote import Stopped
from mlfin.model.exercise import CodeExercise, Quiz
from mlfin.model.verdict import NOT_ATTEMPTED


@dataclass(frozen=True)
class Failure:
    """A failed test, with all that bears on its cause."""

    report: TestReport
    saved_check: SavedCheck
    #: The names and statements that the answer leans on.
    names: set[str]
    statements: set[Statement]
    #: What went wrong in those statements, and then in the test.
    errors: list[BaseException]

    @classmethod
    def of(cls, run: Run, test: str, saved_check: SavedCheck) -> "Failure":
        report = run.reports[test]
        names, statements = run.notebook.leaned_on(report.exercise.names)
        lacks_a_name = any(isinstance(error, NameError) for error in report.errors)

        def may_be_the_cause(statement: Statement, error: BaseException) -> bool:
            if lacks_a_name or report.verdict == NOT_ATTEMPTED:
                return True
            if isinstance(error, ImportError):
                return "*" not in statement.defines
            return isinstance(error, PermissionError | Stopped)

        earlier = [
            error
            for statement, error in run.failures.items()
            if statement in statements and may_be_the_cause(statement, error)
        ]
        return cls(report, saved_check, names, statements, [*earlier, *report.errors])

    @property
    def fails_visibly(self) -> bool:
        verdict = self.report.verdict
        return verdict.visible or (verdict == NOT_ATTEMPTED and not self.report.unmended)

    @property
    def seen_by_student(self) -> bool:
        """Whether the same check failed for the student too."""
        return self.saved_check is SavedCheck.FAILED and self.report.verdict.visible

    @property
    def passed_for_student(self) -> bool:
        return self.saved_check is SavedCheck.PASSED and self.fails_visibly

    @property
    def limit(self) -> str:
        """The limit at which the answer was stopped, in words that follow "it". Empty if none."""
        for error in self.errors:
            if isinstance(error, Stopped):
                return str(error)
            if isinstance(error, TimeoutError):
                return "ran for longer than the time limit allows"
        return ""

    def quoted_by(self, kind: type[Exception]) -> set[str]:
        """The names in the messages of the errors of exactly this kind."""
        messages = (str(error.args[0]) for error in self.errors if type(error) is kind)
        return {name for message in messages for name in re.findall(r"'([\w.]+)'", message)}


def may_come_from_our_changes(failure: Failure, run: Run, repaired: Repaired) -> bool:
    """Whether the test could pass in the notebook as the student had it."""
    exercise = failure.report.exercise
    if isinstance(exercise, Quiz) and not failure.fails_visibly:
        return False
    if failure.passed_for_student:
        return True
    if failure.seen_by_student:
        return False
    ours = {statement for cell in repaired.cells for statement in cell.code.statements}
    theirs = [statement for cell in repaired.as_submitted for statement in cell.code.statements]
    bound = {name for statement in theirs for name in statement.defines}
    bound -= {name for statement in run.failures for name in statement.defines}
    # Joining two cells turns the names of the second into local ones.
    joined = {name for statement in theirs if statement not in ours for name in statement.defines}
    skipped = ours.difference(*run.chosen.values())
    variables = failure.names - run.notebook.libraries
    helpers = {
        name
        for statement in ours - failure.statements
        if statement.changes_when_called & variables
        for name in statement.defines
    }
    handed_over = {name for statement in skipped for name in statement.passes}
    by_student = {name for cell in repaired.cells for own in cell.attempts for name in own.passes}
    if isinstance(exercise, CodeExercise) and exercise.function not in by_student:
        # A lesson may put the student's function to use, but it never alters it.
        handed_over.discard(exercise.function)
    return bool(
        failure.quoted_by(NameError) & bound
        or failure.quoted_by(UnboundLocalError) & joined
        or handed_over & variables
        or any(statement.reads & helpers for statement in skipped)
    )
