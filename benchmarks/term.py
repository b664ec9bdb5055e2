"""Every command of a week, on classes of growing size."""

from benchmarks import classes, downloads
from benchmarks.tools import copy_with, header, released, row, timed

UNIT = "02_maximum_likelihood"
#: The class on which feedback is compared with nbgrader's.
COMPARED = 300


def growing(sizes: list[int]) -> None:
    """From a Moodle download to its filled worksheet."""
    steps = {
        "collect": ["collect", UNIT, "download.zip", "--roster", "sheet.csv"],
        "grade": ["grade"],
        "grade again": ["grade"],
        "feedback": ["feedback"],
        "export": ["export", UNIT, "--into", "sheet.csv", "-o", "upload.csv", "--autograded-only"],
        "report": ["report"],
    }
    header("Students", *(f"{step} (s)" for step in steps), "Peak memory of grade (MB)")
    comparison = ""
    for size in sizes:
        with released(UNIT) as (drafts, unit):
            course = copy_with(drafts, "term", [])
            students = downloads.synthetic_class(size)
            files = [
                drafts.submitted(name, UNIT) / f"{UNIT}.ipynb"
                for name in classes.mixed(drafts, unit, size)
            ]
            work = [
                downloads.Submission(student, {path.name: path.read_bytes()})
                for student, path in zip(students, files)
            ]
            downloads.write_download(course.root / "download.zip", "moodle", work)
            downloads.write_sheet(course.root / "sheet.csv", "moodle", students, work)
            times = {
                step: timed(course.root, "mlfin", *words, memory=step == "grade")
                for step, words in steps.items()
            }
            row(size, *(time.seconds for time in times.values()), round(times["grade"].megabytes))
            if size == COMPARED:
                (course.root / "nbgrader_config.py").unlink()
                theirs = timed(
                    course.root, "nbgrader", "generate_feedback", UNIT, "--force"
                ).seconds
                ratio = theirs / times["feedback"].seconds
                comparison = (
                    f"\nnbgrader's feedback for {size}: {theirs:.1f} s, {ratio:.1f} times ours."
                )
    print(comparison)
