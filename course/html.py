"""The package's HTML templates. Whatever is put into one is escaped."""

from jinja2 import Environment, PackageLoader, StrictUndefined

_templates = Environment(
    loader=PackageLoader("course", "."),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_templates.filters["points"] = lambda value: f"{round(value, 2):g}"

template = _templates.get_template
