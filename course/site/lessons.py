"""Turn a released notebook into a page for reading, with its figures drawn."""

import base64
import mimetypes
import re
from pathlib import Path
from urllib.parse import unquote

import nbformat
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

from course.model.errors import CourseError
from course.model.exercise import Quiz
from course.model.notebook import Cell, Notebook, Role, role
from course.model.unit import Unit

_WIDGET = "application/vnd.jupyter.widget-view+json"
_HEADING = re.compile(r"^#+ +(.+)$", re.M)
_PICTURE = re.compile(r"(!\[[^\]]*\]\()(attachment:|data/)([^)]+)\)")
_NOTE = """:::{{tip}}
This page is for reading. To move the sliders, run the checks and hand in, download
{{download}}`the notebooks <../mlfin-students.zip>` and open `{unit}.ipynb`.
:::"""


def lesson_page(unit: Unit, released: Path) -> Notebook:
    """`released` is the unit's notebook where it lies in the unpacked ZIP."""
    notebook = nbformat.read(released, as_version=4)
    quiz = {exercise.id for exercise in unit.exercises if isinstance(exercise, Quiz)}
    cells = notebook.cells = [
        cell
        for cell in notebook.cells
        if cell.id not in quiz
        and role(cell) not in (Role.TEST, Role.WRITTEN)
        and not cell.source.startswith("check.progress(")
    ]
    _run_with_references(notebook, unit, released.parent)

    section = unit.title
    for cell in cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if _is_shown(output, cell)]
            alt = cell.metadata.get("alt") or f"A figure in the section: {section}"
            cell.metadata["mystnb"] = {"image": {"alt": alt}}
        else:
            section = (_HEADING.findall(cell.source) or [section])[-1]
            _embed_pictures(cell, released.parent)
    # A heading at the very end belonged to the hand-in cell.
    closing, _, last_line = cells[-1].source.rstrip().rpartition("\n")
    if len(cells) > 1 and role(cells[-1]) is Role.TEXT and last_line.startswith("#"):
        cells[-1].source = closing
    # Sphinx lists a page by its title.
    if not (role(cells[0]) is Role.TEXT and cells[0].source.startswith("#")):
        cells.insert(0, nbformat.v4.new_markdown_cell(f"# `{unit.name}`"))
    title, _, opening = cells[0].source.partition("\n")
    cells[0].source = f"{title}\n\n{_NOTE.format(unit=unit.name)}\n{opening}"
    return notebook


def _run_with_references(notebook: nbformat.NotebookNode, unit: Unit, folder: Path) -> None:
    """Some figures are drawn by the student's own function. The reference stands in for it."""
    references = {exercise.id: exercise.reference for exercise in unit.coding}
    stubs = [(cell, cell.source) for cell in notebook.cells if cell.id in references]
    for cell, _ in stubs:
        cell.source = references[cell.id]
    # Stored widget state would make the page fetch scripts from another host.
    client = NotebookClient(
        notebook, store_widget_state=False, extra_arguments=["--log-level=ERROR"]
    )
    try:
        client.execute(cwd=str(folder))
    except CellExecutionError as error:
        raise CourseError(f"release/{unit.name} stops with {error.ename}: {error.evalue}") from None
    for cell, stub in stubs:
        cell.update(source=stub, outputs=[])


def _is_shown(output: dict, cell: Cell) -> bool:
    kinds = output.get("data", {})
    # What the reference prints could answer a question, and a warning quotes a line of its code.
    if "check.passed(" in cell["source"]:
        return any(kind.startswith("image/") for kind in kinds)
    return _WIDGET not in kinds and output.get("name") != "stderr"


def _embed_pictures(cell: Cell, folder: Path) -> None:
    """Sphinx knows neither a cell's attachments nor a unit's `data/`."""
    attachments = {unquote(name): data for name, data in cell.pop("attachments", {}).items()}

    def embedded(link: re.Match) -> str:
        name = unquote(link[3])
        if link[2] == "attachment:" and name in attachments:
            kind, data = next(iter(attachments[name].items()))
        elif link[2] == "data/" and (folder / "data" / name).is_file():
            kind = mimetypes.guess_type(name)[0]
            data = base64.b64encode((folder / "data" / name).read_bytes()).decode()
        else:
            return link[0]
        return f"{link[1]}data:{kind};base64,{''.join(data.split())})"

    cell["source"] = _PICTURE.sub(embedded, cell["source"])
