import json
import shutil
import zipfile
from urllib.parse import unquote, urlsplit

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import expect

from course import site
from course.model.errors import CourseError
from course.model.notebook import new_cell, role, to_bytes
from course.store.folder import write_whole


@pytest.fixture(scope="module")
def built(released_course, checkout, run, tmp_path_factory):
    """The site of a one-lesson course with the real manual, built over an earlier site."""
    root = shutil.copytree(released_course.root, tmp_path_factory.mktemp("site") / "course")
    shutil.copytree(checkout.root / "docs", root / "docs")
    with (root / "docs" / "jupyterhub.md").open("a") as manual:
        manual.write("\nA manual may mention `### BEGIN SOLUTION`.\n")
    for name in ("searchindex.js", "stale.html"):
        write_whole(root / "build" / "site" / name, b"")
    run(root, "python", "-m", "course.site", "build/site")
    return root / "build" / "site"


def parsed(path):
    return BeautifulSoup(path.read_bytes(), "html.parser")


def test_the_front_page_leads_to_every_page_and_the_zip(built, checkout, released_course, unit):
    links = {tag["href"] for tag in parsed(built / "index.html").select("article a")}
    manual = {f"{path.stem}.html" for path in checkout.root.glob("docs/*.md")} - {"index.html"}
    assert manual | {f"lessons/{unit.name}.html"} <= links
    [download] = [link for link in links if link.endswith(".zip")]
    with zipfile.ZipFile(built / download) as archive:
        notebook = archive.read(f"mlfin-students/{unit.name}.ipynb")
    assert notebook == released_course.release(unit.name).read_bytes()
    assert not (built / "stale.html").exists()
    assert list(built.parent.iterdir()) == [built]


def test_all_that_a_page_loads_is_in_the_site(built):
    for path in [*built.glob("*.html"), *built.glob("lessons/*.html")]:
        for tag in parsed(path).select("[src], link[href]"):
            address = urlsplit(tag.get("src") or tag["href"])
            assert not address.netloc and (path.parent / unquote(address.path)).exists(), tag


def test_a_lesson_has_its_figures_and_none_of_jupyters_clutter(built, unit):
    article = parsed(built / "lessons" / f"{unit.name}.html").article
    lesson = [cell["source"] for cell in unit.released["cells"] if role(cell) == "lesson"]
    assert len(article.select(".cell_output img")) == sum("plt.subplots" in s for s in lesson)
    assert "plots.slider" in article.get_text() and "def grid_mle" in article.get_text()
    for clutter in ("Slider(", "not attempted", "check.", "you hand in", "YOUR ANSWER", "quiz_1"):
        assert clutter not in article.get_text()


@pytest.mark.parametrize("width", [1280, 375])
def test_a_lesson_reads_with_no_network(built, unit, page, width):
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.set_viewport_size({"width": width, "height": 800})
    page.goto((built / "lessons" / f"{unit.name}.html").as_uri())

    formulae = page.locator("article .math")
    assert formulae.count() > 50
    expect(formulae.locator("mjx-container > svg")).to_have_count(formulae.count())
    assert page.locator("[data-mjx-error]").count() == 0
    hint = page.get_by_text("Start with one particular sequence")
    expect(hint).to_be_hidden()
    page.get_by_text("Hint 1").first.click()
    expect(hint).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert {urlsplit(address).scheme for address in requests} <= {"file", "data"}


def test_the_menu_opens_on_a_phone(built, page):
    page.set_viewport_size({"width": 375, "height": 800})
    page.goto((built / "index.html").as_uri())
    page.locator(".primary-toggle:visible").click()
    link = page.locator(".bd-docs-nav").get_by_role("link", name="JupyterHub")
    expect(link).to_be_in_viewport()


def test_search_finds_a_lesson(built, page):
    page.goto((built / "search.html").as_uri() + "?q=underflow")
    expect(page.locator("#search-results a", has_text="Maximum likelihood").first).to_be_visible()


@pytest.fixture
def small(course, checkout, unit):
    """A course that builds quickly, with an earlier site that a failed build must leave alone."""
    write_whole(course.root / "docs" / "conf.py", (checkout.root / "docs" / "conf.py").read_bytes())
    write_whole(course.root / "docs" / "index.md", b"# Front\n")
    short = unit.released | {"cells": unit.released["cells"][:1]}
    course.release(unit.name).write_bytes(to_bytes(short))
    earlier = course.root / "build" / "site" / "searchindex.js"
    write_whole(earlier, b"earlier")
    yield course
    assert sorted((course.root / "build").rglob("*")) == [earlier.parent, earlier]
    assert earlier.read_bytes() == b"earlier"


def add_cell(course, unit, kind, source):
    notebook = json.loads(course.release(unit.name).read_bytes())
    notebook["cells"].append(new_cell(kind, source, "planted"))
    course.release(unit.name).write_bytes(to_bytes(notebook))


def test_a_leak_is_refused_even_when_highlighted(small, unit):
    solution = unit.exercises[0].reference.split("SOLUTION\n")[1].split("###")[0]
    (small.root / "docs" / "authors.md").write_text(f"# Authors\n\n```python\n{solution}\n```\n")
    with pytest.raises(CourseError) as refusal:
        site.build(small, small.root / "build" / "site")
    assert f"The text of site/authors.html holds the answer to {unit.name}" in str(refusal.value)
    assert "\n  site/authors.html" not in str(refusal.value), "the plain search should miss it"


def test_a_marker_in_a_lesson_is_refused(small, unit):
    add_cell(small, unit, "code", "### BEGIN SOLUTION")
    with pytest.raises(CourseError, match=f"lessons/{unit.name}.html holds a nbgrader marker"):
        site.build(small, small.root / "build" / "site")


def test_a_lesson_that_fails_is_named(small, unit):
    add_cell(small, unit, "code", "1 / 0")
    with pytest.raises(CourseError, match=f"{unit.name} stops with ZeroDivisionError"):
        site.build(small, small.root / "build" / "site")


def test_a_page_with_a_hole_in_it_fails_the_build(small):
    (small.root / "docs" / "index.md").write_text("# Front\n\n```{include} missing.md\n```\n")
    with pytest.raises(CourseError, match="Sphinx could not build"):
        site.build(small, small.root / "build" / "site")


def test_a_folder_of_other_things_is_never_replaced(small):
    with pytest.raises(CourseError, match="something other than a site"):
        site.build(small, small.root / "source")
