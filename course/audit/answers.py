"""Read a unit's answers file, and put answers into a student notebook."""

import ast
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from course.model import names
from course.model.errors import CourseError
from course.model.exercise import Exercise
from course.model.notebook import to_bytes
from course.model.unit import Unit


@dataclass(frozen=True)
class Answer:
    """The source of one answer cell. A wrong one has the `diagnosis` that it must get."""

    exercise: Exercise
    source: str
    line: int
    diagnosis: str | None


@dataclass(frozen=True)
class Answers:
    listed: list[Answer]
    #: Mutants that behave as the reference does, each with the reason.
    equivalent: dict[str, str]

    def right(self, exercise: Exercise) -> list[Answer]:
        return [a for a in self.listed if a.exercise == exercise and a.diagnosis is None]

    def wrong(self, exercise: Exercise) -> list[Answer]:
        return [a for a in self.listed if a.exercise == exercise and a.diagnosis is not None]


def read_answers(path: Path, unit: Unit) -> Answers:
    """The answers listed in `path`; none if there is no such file yet."""
    text = path.read_text(encoding="utf-8") if path.exists() else ""
    try:
        nodes = ast.parse(text).body
    except SyntaxError as error:
        raise CourseError(f"{path.name}, line {error.lineno}: {error.msg}") from error
    exercises = {name: exercise for exercise in unit.exercises for name in exercise.names}
    shared, marked, equivalent = [], [], {}
    for node in nodes:
        match node:
            case ast.ImportFrom(module="course.answers") | ast.Expr():
                pass
            case ast.Assign([ast.Name("EQUIVALENT")], value):
                equivalent = ast.literal_eval(value)
            case ast.FunctionDef(decorator_list=[_]) | ast.ClassDef(decorator_list=[_]):
                marked.append(node)
            case _ if names.defines(node) & exercises.keys():
                raise CourseError(
                    f'{path.name}, line {node.lineno}: mark it @right or @wrong("…").'
                )
            case _:
                shared.append(node)

    listed = []
    for node in marked:
        match node.decorator_list.pop():
            case ast.Name("right"):
                diagnosis = None
            case ast.Call(ast.Name("wrong"), [ast.Constant(str(diagnosis))]) if diagnosis:
                pass
            case _:
                raise CourseError(
                    f'{path.name}, line {node.lineno}: mark it @right or @wrong("…").'
                )
        if node.name not in exercises:
            raise CourseError(f"{path.name}, line {node.lineno}: no exercise asks for {node.name}.")
        used = names.reached(node.name, [ast.unparse(part) for part in [*shared, node]]).keys()
        parts = [part for part in shared if names.defines(part) & used]
        source = "\n".join(ast.unparse(part) for part in [*parts, node])
        listed.append(Answer(exercises[node.name], source, node.lineno, diagnosis))
    return Answers(listed, equivalent)


def references(unit: Unit) -> dict[str, str]:
    """The master's own answer to each autograded exercise."""
    return {exercise.id: exercise.reference for exercise in unit.exercises if exercise.tests}


def filled(unit: Unit, answers: Mapping[str, str]) -> bytes:
    """The student notebook with these sources, by exercise id, in its answer cells."""
    cells = [c | {"source": answers.get(c["id"], c["source"])} for c in unit.released["cells"]]
    return to_bytes(unit.released | {"cells": cells})
