"""Find written answers. A blank one scores 0 unread, so it must really be nowhere."""

import ast
from collections.abc import Iterator

from course.grade.repair import code
from course.grade.repair.cells import RepairedCell
from course.grade.repair.matching import is_blank, plain
from course.model import names


def inserted(released: str, theirs: str) -> str:
    """The lines that a student typed into one of our Markdown cells.

    A cell that also lacks some of our text comes from before a correction, and gives nothing.
    """
    characters = iter(plain(theirs))
    if not all(character in characters for character in plain(released)):
        return ""
    ours = set(plain(released).splitlines())
    return "\n".join(line for line in plain(theirs).splitlines() if line not in ours)


def gather(cells: list[RepairedCell]) -> Iterator[str]:
    """Move text from beside a written answer into it, and yield a note for each move."""
    for answer in [cell for cell in cells if cell.role == "written"]:
        place = cells.index(answer)
        # Text above an answer that is there belongs to the task. Text below carries it on.
        above = [] if answer.own else _adjoining(cells[:place][::-1])[::-1]
        if beside := above + _adjoining(cells[place + 1 :]):
            parts = [answer] * answer.own + beside
            answer.source, answer.own = "\n\n".join(plain(cell.source) for cell in parts), True
            cells[:] = [cell for cell in cells if cell not in beside]
            yield f"Took text for the written answer {answer.id} from beside its cell."


def offer_the_rest(cells: list[RepairedCell]) -> Iterator[str]:
    """Give the marker, in place of a blank answer, all the prose that stands anywhere else."""
    prose = "\n\n".join(plain(cell.source) for cell in cells if _is_prose(cell))
    for cell in cells:
        if prose and cell.role == "written" and not cell.own:
            cell.source, cell.own = prose, True
            yield f"{cell.id} is blank, so the marker gets the text that was added elsewhere."


def _adjoining(cells: list[RepairedCell]) -> list[RepairedCell]:
    prose = []
    for cell in cells:
        if cell.role not in ("added", "remark") or cell.source.startswith("## "):
            break
        prose += [cell] * _is_prose(cell)
    return prose


def _is_prose(cell: RepairedCell) -> bool:
    """Whether an added cell is words: Markdown, or a code cell that computes nothing."""
    if cell.role == "remark":
        return not is_blank(cell.source) and "colab-badge" not in cell.source
    return cell.role == "added" and all(map(_is_words, names.statements(code.python(cell.source))))


def _is_words(node: ast.stmt) -> bool:
    match node:
        case ast.Expr(ast.Constant(str()) | ast.Call(ast.Name("print"), [ast.Constant(str())])):
            return True
    return False
