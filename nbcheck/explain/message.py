"""Put together what a student is told about a failure."""

from collections.abc import Callable

from nbcheck.describe import brief
from nbcheck.explain import cases, errors, figures, ladder, parts
from nbcheck.explain.evidence import Evidence, Suspect, Tried
from nbcheck.failures import AnswerStopped, CallsBlank, FailedCase, Mistake, WrongResults
from nbcheck.figures.figure import Figure


def explained(failure: Mistake, may_quote: Callable[[str], bool] = bool) -> Mistake:
    """The same failure in better words, with notes for staff.

    A result can be so odd that it breaks an explanation. The plain words must then do.
    """
    try:
        match failure:
            case WrongResults() if failure.task.is_exam:
                return _without_help(Evidence.of(failure, may_quote))
            case WrongResults():
                return _wrong_results(Evidence.of(failure, may_quote))
            case FailedCase():
                return _failed_case(failure, may_quote)
            case CallsBlank(function=function) if may_quote(function):
                return Mistake(f"Your function calls `{function}`, which is not written yet.")
    except Exception as error:
        failure.add_note(f"The explanation stopped with {error!r:.200}")
    return failure


def _wrong_results(evidence: Evidence) -> Mistake:
    found, shown = ladder.climb(evidence), evidence.shown
    lines = [found.sentence, parts.which_are_wrong(evidence), _clauses(evidence), found.pointer]
    detail = f"  {evidence.call_in_words(shown.arguments)}{_both_results(shown)}"
    if printed := shown.outcome.printed.strip():
        detail += f"\n  It printed: {printed}"
    if found.worked:
        detail += f"\n  {found.worked}"
    mistake = Mistake("\n".join(filter(None, lines)), detail, named=found.named)
    if shown.outcome.error:
        mistake.add_note(str(shown.outcome.error.traceback))
    return mistake


def _without_help(evidence: Evidence) -> Mistake:
    shown = evidence.shown
    detail = f"  {evidence.call_in_words(shown.arguments)}{_both_results(shown)}"
    return Mistake("It fails the task's example.", detail)


def _clauses(evidence: Evidence) -> str:
    failed = list(dict.fromkeys(example.clause for example in evidence.failing))
    passed = [example.clause for example in evidence.examples if example.clause not in failed]
    if not passed:
        return ""
    return f"It passes when {passed[0]}. It fails when {', and when '.join(failed[:2])}."


def _both_results(example: Tried) -> str:
    outcome = example.outcome
    if outcome.error:
        return f"\n  it stopped with {outcome.error.message}"
    if isinstance(example.expected, Figure):
        return figures.in_numbers(outcome.value, example.expected)
    return f"\n  it gave {brief(outcome.value)}, expected {brief(example.expected)}."


def _failed_case(failure: FailedCase, may_quote: Callable[[str], bool]) -> Mistake:
    arguments = failure.calls[0].arguments if failure.calls else ()
    suspect, reason = Suspect(failure.answer, failure.task, may_quote, arguments), failure.reason
    sentence, habit = reason.sentence, None
    match reason:
        case AnswerStopped() if habit := suspect.variable_for_argument():
            pass  # It often causes an error in a line that is right, so no such line is shown.
        case AnswerStopped(error=error):
            sentence = f"{errors.sentence(error)}\n{suspect.pointer_to_error(error)}".strip()
        case CallsBlank():
            sentence = explained(reason, suspect.may_quote).sentence
        case _ if cases.fails_by_rounding(failure):
            sentence = f"{cases.ROUNDED}\nThe rounding alone causes this: {sentence}"
        case _ if cases.is_still_as_given(failure):
            sentence = f"{cases.STILL_AS_GIVEN}\n{sentence}"
        case _:
            habit = suspect.sure_habit()
    lines = [sentence, f"This was seen when {failure.clause}."]
    if habit:
        lines = [habit.sentence, *lines, habit.pointer]
    elif unused := suspect.unused_argument():
        # It need not be the cause, so the case speaks first.
        lines += [unused.sentence, unused.pointer]
    mistake = Mistake("\n".join(filter(None, lines)), reason.detail)
    for call in failure.calls[-2:]:
        outcome = call.outcome
        result = outcome.error.traceback if outcome.error else brief(outcome.value)
        mistake.add_note(f"{suspect.call_in_words(call.arguments)}\nit gave {result}")
    return mistake
