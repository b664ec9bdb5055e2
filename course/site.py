"""Build the course site from `release/` and `docs/`: `python -m course.site FOLDER`."""

import re
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError
from sphinx.cmd.build import build_main

from course.model.errors import CourseError
from course.model.exercise import Quiz
from course.model.notebook import Notebook, Role, role
from course.model.unit import Unit
from course.release import leaks
from course.store.folder import Course, write_whole
from course.store.masters import load_unit, notebook_file

#: What the manual includes from outside docs/.
_INCLUDED = ("course/release/START_HERE.md", "helpers/datasets/CREDITS.md")
_WIDGET = "application/vnd.jupyter.widget-view+json"
_NOTE = """:::{{tip}}
This page is for reading. To move the sliders, run the checks and hand in, download
{{download}}`the notebooks <../{archive}>` and open `{unit}.ipynb`.
:::"""


def build(course: Course, folder: Path) -> None:
    """Put the site in `folder`. An earlier site there stays until the new one has passed."""
    if folder.exists() and any(folder.iterdir()) and not (folder / "searchindex.js").exists():
        raise CourseError(f"{folder} holds something other than a site. Name a new folder.")
    if not (course.root / "docs" / "conf.py").exists():
        raise CourseError("There is no docs/conf.py here. Copy docs/ from the repository.")
    names = [name for name in course.unit_names() if course.release(name).exists()]
    if not names:
        raise CourseError("Nothing has been released yet. Run `mlfin release` first.")
    released = {name: course.release(name).read_bytes() for name in names}
    units = {name: load_unit(course.source(name)) for name in course.unit_names()}

    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=folder.parent, prefix=".site-") as temporary:
        work = Path(temporary)
        pages, site = shutil.copytree(course.root / "docs", work / "docs"), work / "site"
        for included in _INCLUDED:
            write_whole(work / included, (Path(__file__).parents[1] / included).read_bytes())
        archive = course.students_zip.name
        write_whole(pages / archive, course.students_zip.read_bytes())
        for name, content in released.items():
            print(f"Running {name}")
            notebook = _executed(name, content, work)
            _tidy(notebook, units[name], _NOTE.format(archive=archive, unit=name))
            write_whole(pages / "lessons" / f"{name}.ipynb", notebook_file(notebook))
        _sphinx(pages, site)
        _refuse_leaks([pages, site], list(units.values()))
        if folder.exists():
            folder.rename(work / "earlier")
        site.rename(folder)


def _executed(name: str, content: bytes, place: Path) -> Notebook:
    notebook = nbformat.reads(content.decode(), as_version=4)
    notebook.cells = [
        cell for cell in notebook.cells if role(cell) not in (Role.TEST, Role.WRITTEN)
    ]
    # Stored widget state would make the page fetch scripts from another host.
    client = NotebookClient(
        notebook, store_widget_state=False, extra_arguments=["--log-level=ERROR"]
    )
    try:
        return client.execute(cwd=str(place))
    except CellExecutionError as error:
        raise CourseError(f"release/{name} stops with {error.ename}: {error.evalue}") from None


def _tidy(notebook: Notebook, unit: Unit, note: str) -> None:
    """Leave out what is of use only in Jupyter, and put `note` under the title."""
    quiz = {exercise.id for exercise in unit.exercises if isinstance(exercise, Quiz)}
    cells = notebook["cells"] = [
        cell
        for cell in notebook["cells"]
        if cell["id"] not in quiz and not cell["source"].startswith("check.progress(")
    ]
    title, _, opening = cells[0]["source"].partition("\n")
    cells[0]["source"] = f"{title}\n\n{note}\n{opening}"
    # A heading at the very end belonged to the hand-in cell.
    closing, _, last_line = cells[-1]["source"].rstrip().rpartition("\n")
    if role(cells[-1]) == Role.TEXT and last_line.startswith("#"):
        cells[-1]["source"] = closing
    for cell in cells:
        if "outputs" in cell:
            cell["outputs"] = [out for out in cell["outputs"] if _WIDGET not in out.get("data", {})]


def _sphinx(pages: Path, site: Path) -> None:
    """A warning, such as a link to a missing page, is only shown. An error spoils a page."""
    log, doctrees = site.with_name("sphinx.log"), site.with_name("doctrees")
    options = ["--quiet", f"--warning-file={log}", f"--doctree-dir={doctrees}"]
    failed = build_main([*options, str(pages), str(site)])
    if failed or re.search(rb"\b(ERROR|CRITICAL): ", log.read_bytes()):
        raise CourseError("Sphinx could not build the site, for the reason above.")


def _refuse_leaks(folders: list[Path], units: list[Unit]) -> None:
    """Search the pages' sources as well as the site, since Sphinx rewrites prose and formulae."""
    files = {}
    for folder in folders:
        for path in filter(Path.is_file, sorted(folder.rglob("*"))):
            name = path.relative_to(folder.parent).as_posix()
            files[name] = path.read_bytes()
            if path.suffix == ".html":
                # Highlighting splits code into many tags, which hides it from a plain search.
                text = BeautifulSoup(files[name], "html.parser").get_text()
                files[f"The text of {name}"] = text.encode()
    # The manual has to show nbgrader's markers. Only in a lesson are they a sign of a leak.
    markers = leaks.secrets([])
    leaks.refuse_leaks(files, [secret for secret in leaks.secrets(units) if secret not in markers])
    lessons = {name: files[name] for name in files if "/lessons/" in name or name.endswith(".zip")}
    leaks.refuse_leaks(lessons, markers)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit("Usage: python -m course.site FOLDER")
    try:
        build(Course.around(Path.cwd()), Path(sys.argv[1]).resolve())
    except (CourseError, OSError) as error:
        sys.exit(f"Error: {error}")
    print(f"Open {Path(sys.argv[1], 'index.html')}")
