"""Makes `nbgrader` and Formgrader release, grade and give feedback as `mlfin` does."""

from pathlib import Path

from course.hooks import configure

c = get_config()
configure(c, Path(__file__).resolve().parent)
