"""The command that prepares a lecture."""

from course.cli.common import Units, here, say


def slides(units: Units = None) -> None:
    """Make each lesson's slides, and its teaching notes."""
    from course.slides.write import write_slides

    for line in write_slides(here(), units or ()):
        say(line)
