"""The commands that tell students and staff how it went."""

from course.cli.common import Units, here, say


def feedback(units: Units = None) -> None:
    """Write each student's feedback page, and pack the pages for the LMS."""
    from course.feedback.pages import write_feedback

    for returned in write_feedback(here(), units or ()):
        for line in returned.lines():
            say(line)


def report(units: Units = None) -> None:
    """Show how the class did, and what to go over again."""
    from course.report.page import write_report

    say(f"Wrote {write_report(here(), units or ())}")


COMMANDS = (feedback, report)
