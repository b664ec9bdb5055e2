"""Try an answer, and explain a failure by the first rung of the ladder that is sure of itself."""

from collections.abc import Callable, Mapping
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from helpers import compare, drawing, edits, habits, relations, source, tracing
from helpers.task import Mistake, Task, TooSlow, attempts, limited, quiet

Outcome = dict[str, Any]
#: For the search among edits of the student's code.
SEARCH_SECONDS = 1.0
BARE = "The result is not right."
_SOMETIMES_NONE = "One way through your `if`s reaches no `return`, so the result is then None."
_ORDINALS = "first second third fourth fifth sixth".split()  # noqa: SIM905


@dataclass
class Trial:
    """One answer against one task.

    Text from the student's process enters a sentence only if `vouch` finds it in their notebook,
    so that no hidden input can be passed into their feedback.
    """

    answer: Any
    task: Task
    visible: bool = True
    vouch: Callable[[str], bool] = bool

    def run(self) -> str:
        """Raise a Mistake or NotImplementedError, or else return any remark on the pass."""
        task = self.task
        if self.visible and source.beside(self.answer, source.is_as_given, task.stub):
            blank = "NotImplementedError" in task.stub
            raise NotImplementedError(
                "" if blank else "The code is as it was given. Find its fault, and correct it."
            )
        if self.visible and task.without:
            refuse_borrowing(self.answer, task.without)
        remark = self._examples() if task.generators else ""
        for clause, case in task.cases:
            first, *others = task.seeds
            try:
                self._case(clause, case, first)
            except Mistake:
                # A method that passed the visible case must not lose to one unlucky hidden draw.
                if self.visible or not others:
                    raise
                for seed in others:
                    self._case(clause, case, seed)
        return remark

    def _attempts(self, calls: list[tuple]) -> list[Outcome]:
        task = self.task
        # The grader's machine may be slower than the one on which the check passed.
        seconds = task.seconds * (2 if source.is_remote(self.answer) else 1)
        outcomes = source.beside(self.answer, attempts, calls, task.draws, seconds)
        for outcome in outcomes:
            if outcome.get("error") == "NotImplementedError":
                within = str(outcome.get("within", ""))
                if f"def {within}(" in task.stub or not self.vouch(within):
                    raise NotImplementedError("Remove the line `raise NotImplementedError()`.")
                raise Mistake(f"Your function calls `{within}`, which is not written yet.")
        return outcomes

    def _examples(self) -> str:
        task = self.task
        outcomes = self._attempts([arguments for _, arguments in task.examples])
        failing = [n for n, right in enumerate(task.expected) if not self._is(outcomes[n], right)]
        if failing:
            raise self._diagnosis(outcomes, failing)
        changed = [n for outcome in outcomes for n in outcome["changed"]]
        if not changed:
            return ""
        said = f"Your function changes its argument `{task.parameters[task.draws + changed[0]]}`"
        if task.keeps_arguments:
            raise Mistake(f"{said}, so the caller's data are spoilt. Work on a copy.")
        return f"{said}. That costs no points, but a caller would not expect it: work on a copy."

    def _is(self, outcome: Outcome, expected: Any) -> bool:
        return "value" in outcome and self.task.agrees(outcome["value"], expected)

    def _diagnosis(self, outcomes: list[Outcome], failing: list[int]) -> Mistake:
        task = self.task
        # The author puts the plainest clause first. Of its failing examples, show the smallest.
        first = task.examples[failing[0]][0]
        plainest = [n for n in failing if task.examples[n][0] == first]
        alike = [n for n in plainest if n < len(outcomes) / len(task.seeds)] or plainest
        shown = min(alike, key=lambda n: len(self._call(task.examples[n][1])))
        outcome, right = outcomes[shown], task.expected[shown]
        # With two mistakes, no one cause fits every example. The plainest may show just one.
        simple = [shown, *(n for n in range(len(outcomes)) if n in plainest or n not in failing)]
        simple = list(dict.fromkeys(simple)) if len(plainest) > 2 else [shown, *failing]
        sentence, place = self._listed(outcomes), ""
        if not sentence and "error" in outcome:
            sentence, place = self._error(outcome)
            # The line that stops is often not the line that is wrong.
            if self.visible and habits.is_vague(outcome["key"]):
                edit, cause, whole = self._edit(simple)
                sentence, place = (edit, cause) if whole else (sentence, place)
        if not sentence and not task.draws and outcome["value"] is None:
            always = all(other.get("value") is None for other in outcomes)
            sentence = compare.symptom(None, right) if always else _SOMETIMES_NONE
        if not sentence:
            sentence, place = self._habit(sure=True)
        if not sentence:
            sentence = self._relation(outcomes, outcome, right)
            # No edit of the arithmetic would label an axis.
            if self.visible and not sentence.startswith(drawing.DATA_ARE_RIGHT):
                edit, cause, whole = self._edit(simple)
                if whole and sentence:
                    place = f"{cause}\n{edit}".strip()
                elif not sentence:
                    sentence, place = edit, cause
            # A figure's fault is only a symptom, so an unused argument is worth saying beside it.
            if not sentence or (task.draws and not sentence.startswith(drawing.DATA_ARE_RIGHT)):
                sentence = f"{sentence}\n{self._habit(sure=False)[0]}".strip()
            if not (sentence or task.draws) and len(plainest) > 2:
                sentence = self._in_one_clause(outcomes, plainest)
        detail = f"  {self._call(task.examples[shown][1])}{self._result(outcome, right)}"
        if not (sentence or task.draws) and self.visible:
            place, worked = self._turning_point(shown)
            detail += worked
        named = bool(sentence)
        sentence = sentence or compare.symptom(outcome["value"], right) or BARE
        lines = [sentence, self._parts(outcomes, shown), self._clauses(failing), place]
        mistake = Mistake("\n".join(filter(None, lines)), detail, named=named)
        mistake.__cause__ = next(filter(None, map(_raised, [outcome, *outcomes])), None)
        mistake.add_note(str(outcome.get("traceback", "")))
        return mistake

    def _listed(self, outcomes: list[Outcome]) -> str:
        """A listed mistake, if it agrees on every example. An error alone has too many causes."""
        if all("error" in outcome for outcome in outcomes):
            return ""
        for sentence, results in self.task.mistakes:
            if all(
                outcome.get("kind") == result.args[0]
                if isinstance(result, Exception)
                else self._is(outcome, result)
                for outcome, result in zip(outcomes, results)
            ):
                return sentence
        return ""

    def _in_one_clause(self, outcomes: list[Outcome], numbers: list[int]) -> str:
        """A listed mistake or a relation that fits these examples, though not all the others."""
        part = replace(self, task=self.task.only(numbers))
        own = [outcomes[n] for n in numbers]
        # A few decisions, each True or False, could agree by chance.
        arrays = [compare.array(right) for right in part.task.expected]
        decisions = all(a is not None and set(a.flat) <= {0, 1} for a in arrays)
        if decisions or any("error" in outcome for outcome in own):
            return ""
        said = part._listed(own) or part._relation(own, own[0], part.task.expected[0])
        return said and f"One likely cause, seen when {part.task.examples[0][0]}:\n{said}"

    def _error(self, outcome: Outcome) -> tuple[str, str]:
        stopped = f"Your code stopped with {type(_raised(outcome)).__name__}."
        return habits.ERRORS.get(outcome["key"], stopped), self._place(outcome.get("place"))

    def _habit(self, sure: bool) -> tuple[str, str]:
        """An unused argument is only a last resort: some right methods do without one."""
        match source.beside(self.answer, habits.habit):
            case key, name, position, place if (key != "unused") == sure:
                parameter = [*self.task.parameters[position:], ""][0]
                if key in habits.SENTENCES and (not name or self.vouch(name)):
                    return habits.SENTENCES[key].format(name, parameter), self._place(place)
        return "", ""

    def _relation(self, outcomes: list[Outcome], shown: Outcome, right: Any) -> str:
        task = self.task
        if task.draws:
            return drawing.fault(shown["value"], right)
        got = [outcome.get("value") for outcome in outcomes]
        sizes = [
            next((s[0] for a in given if (s := compare.shape(a))), 1) for _, given in task.examples
        ]
        if not (columns := self._by_part(got, task.expected)):
            words = relations.relation(got, task.expected, sizes, task.tol)
            return words and f"Your result {words}."
        if all(
            compare.same(one, e[::-1], task.tol)
            for one, e in zip(got, task.expected)
            if isinstance(e, tuple)
        ) and isinstance(right, tuple):
            return "The parts of your result are right, but in the wrong order."
        found = {
            name: words
            for name, (own, wanted) in columns.items()
            if (words := relations.relation(own, wanted, sizes, task.tol))
        }
        if len(found) == len(columns) > 1 and len(set(found.values())) == 1:
            found = {"every part": found.popitem()[1]}
        subjects = (name.capitalize() if "every" in name else f"The {name}" for name in found)
        return " ".join(
            f"{s} of your result {w}." for s, w in list(zip(subjects, found.values()))[:2]
        )

    def _by_part(self, got: list[Any], expected: list[Any]) -> dict[str, tuple[list, list]]:
        """For a result in parts: each part's name, with its values and the right ones."""
        if any(
            compare.symptom(one, right) for one, right in zip(got, expected) if one is not right
        ):
            return {}
        if all(isinstance(e, tuple) and len(e) == len(expected[0]) for e in expected):
            size = len(expected[0])
            names = self.task.parts if len(self.task.parts) == size else [""] * size
            keys: dict[Any, str] = {
                n: f"{ordinal} part" + f" ({name})" * bool(name)
                for n, (ordinal, name) in enumerate(zip(_ORDINALS, names))
            }
            got = [list(one) for one in got]
        elif all(hasattr(e, "columns") or isinstance(e, Mapping) for e in expected):
            keys = {key: f"entry `{key}`" for key in expected[0] if all(key in e for e in expected)}
        else:
            return {}
        return {
            name: ([one[k] for one in got], [e[k] for e in expected]) for k, name in keys.items()
        }

    def _parts(self, outcomes: list[Outcome], shown: int) -> str:
        """Which parts are wrong: in all the examples, or failing that in the one that is shown."""
        if self.task.draws:
            return ""
        for opening, numbers in (("Only", range(len(outcomes))), ("Here, only", [shown])):
            got = [outcomes[n].get("value") for n in numbers]
            columns = self._by_part(got, [self.task.expected[n] for n in numbers])
            wrong = [
                name
                for name, (own, wanted) in columns.items()
                if not compare.same(own, tuple(wanted), self.task.tol)
            ]
            if 0 < len(wrong) < min(len(columns), 3):
                verb = "is" if len(wrong) == 1 else "are"
                return f"{opening} the {' and the '.join(wrong)} {verb} wrong."
        return ""

    def _clauses(self, failing: list[int]) -> str:
        clauses = [clause for clause, _ in self.task.examples]
        failed = list(dict.fromkeys(clauses[n] for n in failing))
        passed = [clause for clause in dict.fromkeys(clauses) if clause not in failed]
        if not passed:
            return ""
        return f"It passes when {passed[0]}. It fails when {', and when '.join(failed[:2])}."

    def _edit(self, first: list[int]) -> tuple[str, str, bool]:
        """An edit's sentence and place, and whether it mends all examples or only the `first`."""
        task = self.task
        order = dict.fromkeys([*first, *range(len(task.examples))])
        examples = [(task.examples[n][1], task.expected[n]) for n in order]
        search = examples, len(set(first)), task.tol, task.draws, SEARCH_SECONDS
        match source.beside(self.answer, edits.mending_edit, *search):
            case kind, place, piece, bool(whole) if kind in edits.SENTENCES:
                return edits.worded(kind, whole), self._place(place, piece), whole
        return "", "", False

    def _turning_point(self, shown: int) -> tuple[str, str]:
        task = self.task
        on_the_way = dict(enumerate(task.on_the_way))
        examples = [
            (task.examples[n][1], task.expected[n], on_the_way.get(n, {}))
            for n in dict.fromkeys([shown, *on_the_way])
        ]
        name, place, piece = source.beside(self.answer, tracing.turning_point, examples, task.tol)
        worked = ""
        if name in examples[0][2] and name not in task.parts:
            value = compare.brief(examples[0][2][name])
            worked = f"\n  On the way, one right method finds {name.replace('_', ' ')} = {value}"
        return self._place(place, piece, "A value goes wrong at or before"), worked

    def _place(self, place: Any, piece: str = "", opening: str = "Look again at") -> str:
        line, text = place or (0, "")
        if not (text and self.vouch(text)):
            return ""
        at = f", at `{piece}`" if piece and piece in text and 2 * len(piece) < len(text) else ""
        return f"{opening} line {int(line)}{at}:  `{text}`"

    def _call(self, arguments: tuple) -> str:
        given = zip(self.task.parameters[self.task.draws :], arguments)
        return "With " + ", ".join(f"{name} = {compare.brief(value)}" for name, value in given)

    def _result(self, outcome: Outcome, right: Any) -> str:
        printed = f"\n  It printed: {outcome['printed'].strip()}" * bool(outcome.get("printed"))
        if "error" in outcome:
            return f"\n  it stopped with {outcome['message']}{printed}"
        if self.task.draws:
            return drawing.values(outcome["value"], right) + printed
        got, wanted = compare.brief(outcome["value"]), compare.brief(right)
        return f"\n  it gave {got}, expected {wanted}.{printed}"

    def _case(self, clause: str, case: Callable[..., None], seed: int) -> None:
        calls: list[tuple[tuple, Outcome]] = []

        def answer(*arguments: Any) -> Any:
            [outcome] = self._attempts([arguments])
            calls.append((arguments, outcome))
            vars(answer)["notes"] = outcome["notes"]
            if "error" in outcome:
                sentence, place = self._error(outcome)
                raise Mistake(f"{sentence}\n{place}".strip(), outcome["message"]) from _raised(
                    outcome
                )
            if outcome["value"] is None:
                raise Mistake(compare.symptom(None, 0))
            return outcome["value"]

        # Another process is stopped by the grader's own watchdog.
        limit = (
            nullcontext if source.is_remote(self.answer) else partial(limited, self.task.seconds)
        )
        try:
            with limit(), quiet():
                case(answer, np.random.default_rng(seed))
            return
        except TooSlow:
            failure = Mistake(habits.ERRORS["^TooSlow"])
        except Mistake as found:
            failure = found
        except NotImplementedError:
            raise
        except Exception as error:
            form = "The result does not have the form that the task asks for. Read what to return."
            failure = Mistake(form, f"The check stopped with {error!r:.200}", named=False)
        habit, place = ("", "") if failure.__cause__ else self._habit(sure=True)
        habit = habit or self._habit(sure=False)[0]
        lines = [habit, failure.sentence, f"This was seen when {clause}.", place]
        mistake = Mistake("\n".join(filter(None, lines)), failure.detail)
        for given, outcome in calls[-2:]:
            result = outcome.get("traceback") or compare.brief(outcome["value"])
            mistake.add_note(f"{self._call(given)}\nit gave {result}")
        raise mistake from failure.__cause__


def refuse_borrowing(answer: Any, library_names: Any) -> None:
    if used := sorted(source.beside(answer, source.borrowed) & set(library_names)):
        raise Mistake(f"Write this one yourself: an answer that uses {used[0]} earns no points.")


def _raised(outcome: Outcome) -> Exception | None:
    """The built-in error that an attempt names, if it names any."""
    if "error" not in outcome:
        return None
    return habits.builtin_error(outcome["error"], str(outcome["message"]).partition(": ")[2])
