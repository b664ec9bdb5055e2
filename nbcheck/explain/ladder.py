"""The ladder of explanations for a wrong result. The first rung that is sure of itself speaks.

A rung is a function from the `Evidence` to an `Explanation`, or to None. To add one, write it here
and put it into `RUNGS`: above each rung that would say something vaguer about the same answer, and
above `edit` if it does not need that slow search. A rung that raises is passed over.
"""

import logging
from collections.abc import Callable
from dataclasses import replace

from nbcheck import compare, describe
from nbcheck.calls import beside
from nbcheck.explain import errors, figures, listed, parts, relations, series, tracing
from nbcheck.explain.evidence import Evidence, Explanation, Tried
from nbcheck.failures import NOT_RIGHT
from nbcheck.figures import matching
from nbcheck.figures.figure import Figure

log = logging.getLogger(__name__)
Rung = Callable[[Evidence], Explanation | None]


def figure_out_of_sight(evidence: Evidence) -> Explanation | None:
    """It is first, since a series that does not show looks like a listed mistake that omits it."""
    if not (fault := _figure_fault(evidence)):
        return None
    sentence = figures.why_it_does_not_show(fault, evidence.shown.outcome.value)
    return Explanation(sentence) if sentence else None


def listed_mistake(evidence: Evidence) -> Explanation | None:
    """A wrong answer of the author's, if it agrees with the student's on every example."""
    if all(example.outcome.error for example in evidence.examples):
        return None  # An error alone has too many causes.
    fitting = listed.agreeing(evidence)
    return Explanation(fitting[0].sentence) if fitting else None


def variable_for_argument(evidence: Evidence) -> Explanation | None:
    """It comes before an error, because it often causes one in a line that is right."""
    return evidence.variable_for_argument()


def edit_that_ends_an_error(evidence: Evidence) -> Explanation | None:
    """Where an error says only that things do not fit, the line that stops is seldom the cause."""
    error = evidence.shown.outcome.error
    if error and errors.is_vague(error) and evidence.edit and evidence.edit.fits_all:
        return edit(evidence)
    return None


def error(evidence: Evidence) -> Explanation | None:
    if not (raised := evidence.shown.outcome.error):
        return None
    return Explanation(errors.sentence(raised), evidence.pointer_to_error(raised))


def no_result(evidence: Evidence) -> Explanation | None:
    if evidence.shown.outcome.value is not None:
        return None
    if all(example.outcome.value is None for example in evidence.examples):
        return Explanation(describe.NO_RESULT)
    return Explanation(
        "One way through your `if`s reaches no `return`, so the result is then None."
    )


def habit(evidence: Evidence) -> Explanation | None:
    """A slip that shows in the source, such as a `return` inside a loop."""
    return evidence.sure_habit()


def listed_mistake_in_one_series(evidence: Evidence) -> Explanation | None:
    """A wrong figure of the author's, if it agrees with the student's on the first wrong series."""
    if not ((fault := _figure_fault(evidence)) and fault.series):
        return None
    name = series.name(fault.series)
    fitting = {mistake.sentence for mistake in listed.sharing_series(evidence, name)}
    # Two that fit differ in some other series, and either may be speaking of that one.
    if len(fitting) != 1:
        return None
    return Explanation(f"One likely cause, seen in {name}:\n{fitting.pop()}")


def figure_fault(evidence: Evidence) -> Explanation | None:
    if not (fault := _figure_fault(evidence)):
        return None
    sentence = figures.sentence(fault, evidence.shown.outcome.value, evidence.shown.expected)
    if fault.lack in figures.LABELLING:
        return Explanation(sentence)
    # A figure's fault is only a symptom, so an unused argument is worth saying beside it.
    if unused := unused_argument(evidence):
        sentence = f"{sentence}\n{unused.sentence}"
    return _with_any_edit(sentence, evidence)


def relation(evidence: Evidence) -> Explanation | None:
    """A relation to the right result that holds on every example, such as the wrong sign."""
    sentence = _relation_in_words(evidence)
    return _with_any_edit(sentence, evidence) if sentence else None


def edit(evidence: Evidence) -> Explanation | None:
    """A small change that mends the code. Its line and its kind are told, never the change."""
    if not (mend := evidence.edit):
        return None
    sentence = mend.sentence
    if mend.leaves is not None:
        first = evidence.telling_mistakes[mend.leaves].sentence
        sentence = f"{first}\nThere seems to be a second mistake. {sentence}"
    return Explanation(sentence, evidence.pointer(mend.place, mend.function))


def unused_argument(evidence: Evidence) -> Explanation | None:
    return evidence.unused_argument()


def cause_in_one_clause(evidence: Evidence) -> Explanation | None:
    """With two mistakes, no cause fits every example. The plainest clause may show just one."""
    examples = evidence.plainest
    if len(examples) <= 2 or any(example.outcome.error for example in examples):
        return None
    if all(map(_is_decisions, examples)):
        return None  # A few decisions, each True or False, could agree by chance.
    if all(_is_same_number(example, examples[0]) for example in examples):
        return None  # Many mistakes lead to one and the same result, such as the last candidate.
    clause = evidence.only(examples)
    possible = [one for one in listed.agreeing(clause) if not listed.is_ruled_out(one, evidence)]
    if not (sentence := possible[0].sentence if possible else _relation_in_words(clause)):
        return None
    return Explanation(f"One likely cause, seen when {examples[0].clause}:\n{sentence}")


def value_on_the_way(evidence: Evidence) -> Explanation | None:
    """A value that the reference finds on its way, and the line at which it would mend the rest."""
    if evidence.hidden:
        return None
    # Only the first few examples have such values.
    values_by_example = dict(enumerate(evidence.clues.on_the_way))
    shown_values = values_by_example.get(evidence.shown.number, {})
    traced = [
        tracing.Traced(one.arguments, one.expected, values_by_example.get(one.number, {}))
        for one in dict.fromkeys([evidence.shown, *evidence.examples[: len(values_by_example)]])
    ]
    found = beside(evidence.answer, tracing.find_turning_point, traced, evidence.task.tol)
    if not found or found.name not in shown_values:
        return None
    worked = ""
    if found.name not in evidence.clues.parts:
        value = describe.brief(shown_values[found.name])
        worked = f"On the way, one right method finds {found.name.replace('_', ' ')} = {value}"
    pointer = evidence.pointer(found.place, opening="A value goes wrong at or before")
    return replace(symptom(evidence), pointer=pointer, worked=worked)


def symptom(evidence: Evidence) -> Explanation:
    """The last rung always speaks: what is wrong with the result's form, if anything is."""
    words = describe.symptom(evidence.shown.outcome.value, evidence.shown.expected)
    return Explanation(words or NOT_RIGHT, named=False)


RUNGS: list[Rung] = [
    figure_out_of_sight,
    listed_mistake,
    variable_for_argument,
    edit_that_ends_an_error,
    error,
    no_result,
    habit,
    listed_mistake_in_one_series,
    figure_fault,
    relation,
    edit,
    unused_argument,
    cause_in_one_clause,
    value_on_the_way,
    symptom,
]


def climb(evidence: Evidence) -> Explanation:
    """A result can be so odd that it breaks a rung. That is logged, and the next rung is tried."""
    for rung in RUNGS:
        try:
            if found := rung(evidence):
                return found
        except Exception:
            log.debug("The rung %s raised an error.", rung.__name__, exc_info=True)
    return Explanation(NOT_RIGHT, named=False)


def _figure_fault(evidence: Evidence) -> matching.Fault | None:
    got = evidence.shown.outcome.value
    return matching.first_fault(got, evidence.shown.expected) if isinstance(got, Figure) else None


def _with_any_edit(sentence: str, evidence: Evidence) -> Explanation:
    mend = evidence.edit
    if not (mend and mend.mends_all):
        return Explanation(sentence)
    return Explanation(
        sentence, f"{evidence.pointer(mend.place, mend.function)}\n{mend.sentence}".strip()
    )


def _is_same_number(one: Tried, other: Tried) -> bool:
    value = other.outcome.value
    return compare.shape(value) == () and compare.same(one.outcome.value, value, 0)


def _is_decisions(example: Tried) -> bool:
    values = compare.array(example.expected)
    return values is not None and set(values.flat) <= {0, 1}


def _relation_in_words(evidence: Evidence) -> str:
    examples, tol = evidence.examples, evidence.task.tol
    got = [example.outcome.value for example in examples]
    expected = [example.expected for example in examples]
    sizes = [_rows(example.arguments) for example in examples]
    if not (result_parts := parts.split(examples, evidence.clues.parts)):
        words = relations.relation(got, expected, sizes, tol)
        return f"Your result {words}." if words else ""
    pairs = zip(got, expected)
    if all(isinstance(e, tuple) and compare.same(own, e[::-1], tol) for own, e in pairs):
        return "The parts of your result are right, but in the wrong order."
    related = {
        part.name: words
        for part in result_parts
        if (words := relations.relation(part.got, part.expected, sizes, tol))
    }
    if len(related) == len(result_parts) > 1 and len(set(related.values())) == 1:
        return f"Every part of your result {next(iter(related.values()))}."
    return " ".join(f"The {name} of your result {w}." for name, w in list(related.items())[:2])


def _rows(arguments: tuple) -> int:
    """The length of the first argument that is an array or a table."""
    shapes = filter(None, map(compare.shape, arguments))
    return next(shapes, (1,))[0]
