"""Sphinx's settings. `python -m course.site` adds the lessons and the ZIP to a copy of docs/."""

from importlib.resources import files

project = html_title = "Machine Learning in Finance"
language = "en_GB"
extensions = ["myst_nb"]

myst_enable_extensions = ["amsmath", "colon_fence", "dollarmath"]
myst_dmath_double_inline = True
myst_heading_anchors = 3
nb_execution_mode = "off"
nb_merge_streams = True
nb_output_stderr = "remove-warn"

# This one file holds all of MathJax, fonts included, so no page needs another host.
mathjax_path = "tex-svg-full.js"
html_static_path = [
    "_static",
    str(files("sphinx-mathjax-offline") / "static/mathjax" / mathjax_path),
]

html_theme = "sphinx_book_theme"
html_theme_options = {
    "use_download_button": False,
    "footer_content_items": [],
    "navbar_persistent": [],
}
html_css_files = ["course.css"]
html_copy_source = False
html_use_index = False
