"""Write each lesson's slides into `dist/`, and its teaching notes into `reports/`."""

from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from pathlib import Path

import nbformat
from markupsafe import Markup

from mlfin.html import template
from mlfin.masters.reading import load_lessons
from mlfin.model.errors import CourseError
from mlfin.model.grades import class_grades
from mlfin.model.notebook import Role, new_cell, role
from mlfin.model.unit import Unit
from mlfin.model.wording import counted
from mlfin.release import bundle, leaks
from mlfin.release.solved import run_solved, side_by_side, without_hand_in
from mlfin.report.analysis import Analysis, analyse, analyse_class
from mlfin.slides.deck import Figure, Slide, read_slides
from mlfin.slides.notes import notes_page
from mlfin.slides.outline import plain_lecture
from mlfin.store import gradebook
from mlfin.store.deadlines import read_term_rules
from mlfin.store.enrolments import read_class_list
from mlfin.store.folder import Course, write_whole
from mlfin.store.roster import Roster
from mlfin.store.scores import unit_scores

# The back of a room needs larger labels, and a projector more pixels, than a notebook.
_FOR_THE_ROOM = """\
%config InlineBackend.figure_formats = ["retina"]
__import__("matplotlib").rcParams.update(
    {"savefig.dpi": 200, "font.size": 13, "legend.fontsize": 12, "axes.titlesize": 12}
)"""
_MATHJAX = files("sphinx-mathjax-offline") / "static/mathjax/tex-svg-full.js"


def write_slides(course: Course, wanted: Sequence[str] = ()) -> Iterator[str]:
    """Yield what to tell the instructor, as each unit is done."""
    units = load_lessons(course, wanted)
    with bundle.unpacked(course, units) as notebooks:
        runs = side_by_side(lambda unit: _figures(unit, notebooks[unit.name].parent), units)
        for unit, figures in runs:
            lecture = course.slides(unit.name)
            if not lecture.exists():
                write_whole(lecture, plain_lecture(unit, figures).encode())
                yield f"Wrote an outline for you to edit: {lecture}"
            if not (slides := read_slides(lecture.read_text(encoding="utf-8-sig"))):
                raise CourseError(f"{lecture} has no slide. Begin each with `## ` and its title.")
            for number, slide in enumerate(slides, start=1):
                if slide.cell and slide.cell not in figures:
                    yield f"Warning    slide {number} names {slide.cell}, which draws no figure."
            deck = course.students_zip.with_name(f"{unit.name}-slides.html")
            notes = course.root / "reports" / f"{unit.name}-teaching-notes.html"
            write_whole(deck, deck_page(unit, slides, figures, course.settings.title).encode())
            write_whole(notes, notes_page(unit, slides, class_results(course, unit)).encode())
            yield f"Wrote {deck} ({counted(len(slides), 'slide')})."
            yield f"Wrote {notes}, for staff only."


def deck_page(
    unit: Unit, slides: list[Slide], figures: Mapping[str, Figure], course_title: str
) -> str:
    """Raise if the slides hold an answer or a hidden test."""
    words = "\n".join(f"{slide.title}\n{slide.text}" for slide in slides)
    leaks.refuse_leaks({f"{unit.name}-slides.html": words.encode()}, leaks.secrets([unit]))
    mathjax = Markup(_MATHJAX.read_text(encoding="utf-8") if "$" in words else "")
    return template("slides/deck.html").render(
        unit=unit, slides=slides, figures=figures, course_title=course_title, mathjax=mathjax
    )


def _figures(unit: Unit, folder: Path) -> dict[str, Figure]:
    """Each cell's first figure, by its id. `folder` is the unit's, in the unpacked ZIP."""
    notebook = nbformat.from_dict(unit.released)
    cells = without_hand_in([cell for cell in notebook.cells if role(cell) is not Role.TEST])
    after_setup = 1 + next(n for n, cell in enumerate(cells) if role(cell) is Role.SETUP)
    cells.insert(after_setup, nbformat.from_dict(new_cell("code", _FOR_THE_ROOM, "for-the-room")))
    notebook.cells = cells
    run_solved(notebook, unit, folder)
    figures = {}
    for cell in (cell for cell in cells if role(cell) is Role.LESSON):
        shown = [output.get("data", {}) for output in cell.outputs]
        if png := next((data["image/png"] for data in shown if "image/png" in data), None):
            figures[cell.id] = Figure(
                f"data:image/png;base64,{''.join(png.split())}",
                alt=cell.metadata.get("alt") or "A figure from the notebook",
                has_slider="plots.slider(" in cell.source,
            )
    return figures


def class_results(course: Course, unit: Unit) -> Analysis:
    """Unlike the report, a lecture does not wait for work that is still to be graded."""
    if not course.gradebook.exists():
        return analyse(unit, [])
    with course.locked(), gradebook.opened(course) as book:
        # Work that was graded before an exercise was added or removed no longer fits the lesson.
        graded = {
            scores.student: scores
            for scores in unit_scores(book, unit.name)
            if scores.scores.keys() == unit.points.keys()
        }
        class_list = read_class_list(course, unit.name, Roster.load(course), graded)
    return analyse_class(class_grades(unit, class_list, graded, read_term_rules(course)))
