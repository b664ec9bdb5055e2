"""Build the students' site from a course folder's released units."""

import io
import json
import re
import zipfile
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from bs4 import BeautifulSoup
from sphinx.cmd.build import build_main

from mlfin.masters.reading import load_units, notebook_file
from mlfin.model.errors import CourseError
from mlfin.model.unit import Unit
from mlfin.release import bundle, leaks
from mlfin.release.files import released_files
from mlfin.release.solved import side_by_side
from mlfin.site.lessons import lesson_page
from mlfin.site.output import write_site
from mlfin.site.pages import other_pages
from mlfin.site.practice import practice_page
from mlfin.store.folder import Course, read_files, write_whole


def build(course: Course, folder: Path, progress: Callable[[str], None] = print) -> None:
    """Put the site in `folder`. An earlier site there stays until the new one has passed."""
    private = [course.root / name for name in ("source", "course", "release")]
    if course.root.is_relative_to(folder) or any(map(folder.is_relative_to, private)):
        raise CourseError(f"{folder} holds the course's own files. Name a folder for the site.")
    names = [name for name in course.lesson_names() if course.is_released(name)]
    if not names:
        raise CourseError("Nothing has been released yet. Run `mlfin release` first.")
    units = load_units(course, names)
    packed = _students_zip(course)
    # The theme puts the title into its pages as it is.
    title = course.settings.title.replace("<", "‹").replace(">", "›")

    with TemporaryDirectory() as temporary:
        work = Path(temporary)
        pages = work / "pages"
        notebooks = bundle.unpack(packed, work / "unpacked")
        released = {name: json.loads(notebooks[name].read_bytes()) for name in names}
        write_whole(pages / course.students_zip.name, packed)
        practice = {unit.name: text for unit in units if (text := practice_page(course, unit))}
        for name, text in other_pages(title, released, practice, _notices(units)).items():
            write_whole(pages / name, text.encode())
        for unit, page in side_by_side(lambda unit: lesson_page(unit, notebooks[unit.name]), units):
            progress(f"Ran {unit.name}")
            write_whole(pages / "lessons" / f"{unit.name}.ipynb", notebook_file(page))
        site = _sphinx(pages, work / "site", title)
        site |= {f"practice/{name}.html": text.encode() for name, text in practice.items()}
        # The pages' sources are searched as well, since Sphinx rewrites prose and formulae.
        _refuse_leaks(course, units, site | read_files(pages, "lessons"))
    write_site(folder, site)


def _notices(units: list[Unit]) -> list[str]:
    paths = (unit.folder / "data" / "NOTICE.md" for unit in units)
    return [path.read_text(encoding="utf-8-sig") for path in paths if path.exists()]


def _students_zip(course: Course) -> bytes:
    """The ZIP that students were given, unless it is missing or has other notebooks."""
    names = filter(course.is_released, course.weekly_names())
    units = {name: released_files(course.release(name)) for name in names}
    notebooks = {own[name] for own in units.values() for name in own if name.endswith(".ipynb")}
    if zipfile.is_zipfile(course.students_zip):
        packed = course.students_zip.read_bytes()
        with zipfile.ZipFile(io.BytesIO(packed)) as archive:
            given = {archive.read(name) for name in archive.namelist() if name.endswith(".ipynb")}
        if given == notebooks:
            return packed
    return bundle.build(course, units)


def _sphinx(pages: Path, site: Path, title: str) -> dict[str, bytes]:
    """A warning, such as a link to a missing page, is only shown. An error spoils a page."""
    log, doctrees = site.with_name("sphinx.log"), site.with_name("doctrees")
    options = ["--quiet", f"--warning-file={log}", f"--doctree-dir={doctrees}"]
    options += [f"--conf-dir={Path(__file__).parent}", f"--define=html_title={title}"]
    failed = build_main([*options, str(pages), str(site)])
    if failed or re.search(rb"\b(ERROR|CRITICAL): ", log.read_bytes()):
        raise CourseError("Sphinx could not build the site, for the reason above.")
    # Without this file, GitHub Pages leaves out the folders whose names begin with `_`.
    return read_files(site, *(path.name for path in site.iterdir())) | {".nojekyll": b""}


def _refuse_leaks(course: Course, units: list[Unit], files: Mapping[str, bytes]) -> None:
    # Highlighting splits code into many tags, which hides it from a plain search.
    texts = {
        f"The text of {name}": BeautifulSoup(content, "html.parser").get_text().encode()
        for name, content in files.items()
        if name.endswith(".html") and not name.startswith("_static/")
    }
    ours = {name: content for name, content in files.items() if not name.startswith("_static/")}
    leaks.refuse_leaks(ours | texts, leaks.secrets(units), leaks.private_files(course, units))
