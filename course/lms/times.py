"""Read the dates that Moodle and Brightspace spell out."""

import re
from datetime import datetime

# Not strptime: it follows this machine's locale, and reads Brightspace's "105 PM" as 22:05.
_MONTHS = "january february march april may june july august september october november december"
_DAY_MONTH = r"(?:(?P<day>\d\d?) (?P<month>[a-z]{3,})|(?P<month2>[a-z]{3,}) (?P<day2>\d\d?))"
_CLOCK = r"(?P<hour>\d\d?)[:_]?(?P<minute>\d\d)(?::\d\d)? ?(?P<half>[ap]m)?"
_SPELT = re.compile(rf"(?:[a-z]+ )?{_DAY_MONTH} (?P<year>\d{{4}}) {_CLOCK}")


def spelt_time(text: str) -> datetime | None:
    """The time in "Tuesday, 6 October 2026, 9:05 PM" or "Oct 6, 2026 905 PM", or else None."""
    found = _SPELT.fullmatch(" ".join(text.lower().replace(",", " ").replace(".", "").split()))
    if not found:
        return None
    word, hour = found["month"] or found["month2"], int(found["hour"])
    if found["half"]:
        hour = hour % 12 + 12 * (found["half"] == "pm")
    month = next((n for n, name in enumerate(_MONTHS.split(), 1) if name.startswith(word)), 0)
    day = int(found["day"] or found["day2"])
    try:
        return datetime(int(found["year"]), month, day, hour, int(found["minute"]))
    except ValueError:
        return None
