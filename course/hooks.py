"""nbgrader's extension points, so that its commands and Formgrader's buttons do as `mlfin` does."""

import weakref
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbgrader.converters import NbGraderException
from traitlets import Bool, default
from traitlets.config import Config

from course.feedback.pages import page_for
from course.grade import batch
from course.grade.pool import Grader
from course.model.errors import CourseError
from course.model.unit import Unit
from course.release import leaks
from course.store import gradebook
from course.store.folder import Course
from course.store.masters import load_unit, notebook_file
from course.store.scores import unit_scores

Resources = dict[str, Any]


def configure(config: Config, root: Path) -> None:
    """Set up nbgrader for the course in `root`. `nbgrader_config.py` calls this."""
    gradebook.find_alembic()
    config.CourseDirectory.root = str(root)
    config.CourseDirectory.course_id = gradebook.COURSE_ID
    config.GenerateAssignment.preprocessors = []
    config.GenerateAssignment.exporter_class = Release
    config.Autograde.pre_convert_hook = _expect_one_notebook
    config.Autograde.sanitize_preprocessors = []
    config.Autograde.autograde_preprocessors = []
    config.Autograde.exporter_class = Grade
    config.GenerateFeedback.preprocessors = []
    config.GenerateFeedback.exporter_class = Feedback
    # nbgrader skips any folder that it finds, even one that `mlfin` made from an earlier attempt.
    config.Autograde.force = config.GenerateFeedback.force = True
    config.HTMLExporter.filters = {"markdown2html": _markdown}


class _Step(NotebookExporter):
    """Takes the place of nbgrader's exporter, and so of all its work on one notebook."""

    @property
    def course(self) -> Course:
        return Course(Path(self.parent.coursedir.root))  # type: ignore[union-attr]

    def from_filename(  # type: ignore[override]
        self, filename: str, resources: Resources, **_: Any
    ) -> tuple[str, Resources]:
        ids = resources["nbgrader"]
        with _explained():
            unit = load_unit(self.course.source(ids["assignment"]))
            text = self.convert(unit, ids["student"], Path(filename))
        return text, resources | {"output_extension": self.file_extension}

    def convert(self, unit: Unit, student: str, given: Path) -> str:
        raise NotImplementedError


class Release(_Step):
    def convert(self, unit: Unit, student: str, given: Path) -> str:
        content = notebook_file(unit.released)
        leaks.refuse_leaks({given.name: content}, leaks.secrets([unit]))
        with self.course.locked(), gradebook.opened(self.course) as book:
            gradebook.register(book, unit)
        return content.decode()


class Grade(_Step):
    trusted = Bool(False, help="Grade even where students' code cannot be confined.").tag(
        config=True
    )

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        # Made now, so that a machine without confinement refuses before anything has changed.
        with _explained():
            self._grader = Grader(self.course.root, trusted=self.trusted, jobs=1)
        weakref.finalize(self, self._grader.close)

    def convert(self, unit: Unit, student: str, given: Path) -> str:
        graded = self.course.autograded(student, unit.name)
        # nbgrader passes each notebook twice: from submitted/, and then from autograded/.
        if given != graded:
            summary = batch.grade(self.course, self._grader, [(unit, [student])], force=True)
            for line in summary.lines():
                self.log.info(line)
            if summary.unreadable:
                raise CourseError(f"{student} has no score: {summary.unreadable[0].problem}")
        return graded.read_text(encoding="utf-8")


class Feedback(_Step):
    @default("file_extension")
    def _file_extension_default(self) -> str:
        return ".html"

    def convert(self, unit: Unit, student: str, given: Path) -> str:
        with gradebook.opened(self.course) as book:
            if not (found := unit_scores(book, unit.name, student)):
                raise CourseError(f"{student} has not been graded. Run `nbgrader autograde` first.")
        return page_for(self.course, unit, found[0])


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except CourseError as error:
        raise NbGraderException(str(error)) from None


def _markdown(source: str) -> str:
    """Formgrader's Markdown, but a student's `javascript:` link leads nowhere."""
    renderer = IPythonRenderer(escape=False, allow_harmful_protocols=False)
    return MarkdownWithMath(renderer=renderer).render(source)


def _expect_one_notebook(notebooks: list[str], **_: Any) -> None:
    """Stop nbgrader from refusing a renamed file: the grader reads the whole folder itself."""
    folder = Path(notebooks[0]).parent
    notebooks[:] = [str(folder / f"{folder.name}.ipynb")]
    course = Course.around(folder)
    with course.locked(), gradebook.opened(course) as book:
        gradebook.register(book, load_unit(course.source(folder.name)))
