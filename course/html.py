"""The package's HTML templates. Whatever is put into one is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from course.model.exercise import Written

_templates = Environment(
    loader=PackageLoader("course", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters["points"] = lambda value: f"{round(value, 2):g}"
_templates.tests["written"] = lambda exercise: isinstance(exercise, Written)

template = _templates.get_template
