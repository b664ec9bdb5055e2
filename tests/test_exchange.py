"""JupyterHub's route, as docs/jupyterhub.md gives it: plain nbgrader and a local exchange."""

import getpass
import shutil
import subprocess
import sys

from course.audit.answers import filled, references
from course.feedback.pages import write_feedback
from course.grade import batch
from course.release import leaks
from course.store import gradebook, scaffold
from course.store.scores import unit_scores
from helpers import data

WRONG = {"u02-grid": "def grid_mle(log_lik, grid):\n    return np.argmax(list(map(log_lik, grid)))"}


def test_a_unit_goes_out_and_a_second_attempt_comes_back(tmp_path, unit, grader, run, monkeypatch):
    course = scaffold.create(tmp_path / "course", [unit.name])
    exchange, home, shared = (tmp_path / name for name in ("exchange", "home", "etc"))
    for folder in (exchange, home, shared):
        folder.mkdir()
    (shared / "nbgrader_config.py").write_text(
        f"c.Exchange.root = {str(exchange)!r}\nc.CourseDirectory.course_id = 'mlfin'\n"
    )
    monkeypatch.setenv("JUPYTER_CONFIG_DIR", str(shared))
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path / "data"))

    def nbgrader(folder, *commands):
        for command in commands:
            run(folder, "nbgrader", *command.split(), unit.name)

    nbgrader(course.root, "generate_assignment", "release_assignment")
    nbgrader(home, "fetch_assignment")
    notebook = home / unit.name / f"{unit.name}.ipynb"
    assert list(notebook.parent.iterdir()) == [notebook]
    leaks.refuse_leaks({notebook.name: notebook.read_bytes()}, leaks.secrets([unit]))

    # What `mlfin` makes of a first, blank attempt must not pass for the second attempt's result.
    first = shutil.copytree(notebook.parent, course.submitted(getpass.getuser(), unit.name))
    (first / "timestamp.txt").write_text("2020-01-01 09:00:00.000000 UTC")
    batch.grade(course, grader, [(unit, course.students(unit.name))])
    write_feedback(course)

    notebook.write_bytes(filled(unit, references(unit) | WRONG))
    nbgrader(home, "submit")
    nbgrader(course.root, "collect --update", "autograde", "generate_feedback", "release_feedback")
    nbgrader(home, "fetch_feedback")

    with gradebook.opened(course) as book:
        [standing] = unit_scores(book, unit.name)
    assert (standing.student, standing.total) == (getpass.getuser(), 20)
    [page] = home.glob(f"{unit.name}/feedback/*/{unit.name}.html")
    assert page.parent.name.startswith(str(standing.handed_in.replace(microsecond=0)))
    assert "20 / 24" in page.read_text(encoding="utf-8")
    assert "That is a position in the grid." in page.read_text(encoding="utf-8")


def test_helpers_install_alone_from_the_students_zip(released_course, unit, tmp_path):
    target = tmp_path / "site-packages"
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", target, released_course.students_zip], check=True)

    installed = [path.name for path in target.iterdir() if path.suffix != ".dist-info"]
    assert installed == ["helpers"]
    files = {str(path): path.read_bytes() for path in target.rglob("*") if path.is_file()}
    leaks.refuse_leaks(files, leaks.secrets([unit]))

    lesson = f"{unit.setup}\nprint(len(data.card_clients()), data.__file__)"
    script = f"import sys; sys.path.insert(0, {str(target)!r})\n{lesson}"
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, text=True)
    assert printed.strip() == f"{len(data.card_clients())} {target / 'helpers' / 'data.py'}"
