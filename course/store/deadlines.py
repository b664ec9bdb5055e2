"""Read `deadlines.toml`, and check every setting in it."""

import difflib
import re
import tomllib
from collections.abc import Collection
from datetime import date, datetime
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

from course.model.deadlines import Deadline, Settings
from course.model.errors import CourseError
from course.store.folder import Course

_POLICY = {"grace_minutes": 7 * 24 * 60, "percent_per_day": 100}
_TIME = re.compile(r"\d{4}-\d\d-\d\d(?P<clock>[ T]\d\d:\d\d(:\d\d)?(Z|[+-]\d\d:\d\d)?)?")


def read_settings(course: Course) -> Settings:
    """The course's settings, all checked. With no file, nothing is due."""
    path = course.deadlines
    if not path.exists():
        return Settings()
    try:
        return _settings(course, tomllib.loads(path.read_text(encoding="utf-8-sig")))
    except UnicodeDecodeError:
        raise CourseError(f"{path.name} is not UTF-8 text. Save it again as UTF-8.") from None
    except tomllib.TOMLDecodeError as error:
        raise CourseError(
            f"{path.name}: {error}. Times and students go in straight quotes, "
            'as in "student2" = "2026-10-09 23:59", and nothing may be set twice.'
        ) from None
    except CourseError as error:
        raise CourseError(f"{path.name}: {error}") from None


def _settings(course: Course, top: dict[str, Any]) -> Settings:
    _only(top, ["timezone", "units", *_POLICY], "")
    zone = _zone(top["timezone"]) if "timezone" in top else None
    shared = _policy(top, "")
    units = {}
    for wanted, table in _table(top, "units", "").items():
        (name,), where = course.unit_names([wanted]), f"units.{wanted}."
        if name in units:
            raise CourseError(f"{name} has two sections.")
        table = _table(top["units"], wanted, "units.")
        _only(table, ["due", "excused", "extensions", "handed_in", *_POLICY], where)
        excused = table.get("excused", [])
        if not isinstance(excused, list) or any(type(who) not in (str, int) for who in excused):
            raise CourseError(f'{where}excused must be a list, such as ["student1"].')
        deadline = units[name] = Deadline(
            due=_time(table["due"], zone, f"{where}due") if "due" in table else None,
            excused=tuple(map(str, excused)),
            extensions=_times(table, "extensions", zone, where),
            handed_in=_times(table, "handed_in", zone, where),
            **(shared | _policy(table, where)),
        )
        for student, until in deadline.extensions.items():
            if deadline.due is None:
                raise CourseError(f"{student} has an extension, but {where}due is not set.")
            if until < deadline.due:
                raise CourseError(f"the extension of {student} ends before {where}due.")
    return Settings(zone, units)


def _only(table: dict[str, Any], known: Collection[str], where: str) -> None:
    for key in table:
        if key not in known:
            close = difflib.get_close_matches(key.lower(), known, 1)
            hint = f"Did you mean {close[0]}?" if close else f"Here you can set {', '.join(known)}."
            raise CourseError(f"{where}{key} is not a setting. {hint}")


def _table(holder: dict[str, Any], key: str, where: str) -> dict[str, Any]:
    if not isinstance(table := holder.get(key, {}), dict):
        raise CourseError(
            f"{where}{key} must be a section, such as [units.02.extensions] or [units.02]."
        )
    return table


def _zone(name: object) -> ZoneInfo:
    zones = available_timezones()
    if not isinstance(name, str) or name not in zones:
        example = next(iter(difflib.get_close_matches(str(name), zones, 1)), "Europe/London")
        raise CourseError(f'timezone {name!r} is not known. Write one such as "{example}".')
    return ZoneInfo(name)


def _policy(table: dict[str, Any], where: str) -> dict[str, Any]:
    given = {key: table[key] for key in _POLICY if key in table}
    for key, value in given.items():
        if type(value) not in (int, float) or not 0 <= value <= _POLICY[key]:
            raise CourseError(
                f"{where}{key} is {value!r}. Write a number from 0 to {_POLICY[key]}, unquoted."
            )
    if 0 < (percent := given.get("percent_per_day", 0)) < 1:
        raise CourseError(
            f"{where}percent_per_day is {percent:g}, which is less than 1%. "
            f"For {percent:.0%}, write {percent * 100:g}."
        )
    return given


def _times(table: dict[str, Any], key: str, zone: ZoneInfo | None, where: str) -> dict:
    times = {}
    for student, value in _table(table, key, where).items():
        if isinstance(value, dict):
            raise CourseError(f"{where}{key}: put quotes round the name that starts {student}.")
        if student in ("due", "excused", *_POLICY):
            raise CourseError(f"move {student} above the line [{where}{key}].")
        times[student] = _time(value, zone, f"{where}{key}.{student}")
    return times


def _time(value: object, zone: ZoneInfo | None, where: str) -> datetime:
    text = value.isoformat() if isinstance(value, date) else str(value).strip()
    try:
        if not (found := _TIME.fullmatch(text)):
            raise ValueError
        time = datetime.fromisoformat(text if found["clock"] else f"{text} 23:59")
    except ValueError:
        raise CourseError(
            f'{where} is "{text}". Write year, month, day and time, as in "2026-10-06 23:59".'
        ) from None
    if zone is None:
        raise CourseError(f'{where} needs a time zone. At the top, set timezone = "Europe/London".')
    return time.astimezone(zone) if time.tzinfo else time.replace(tzinfo=zone)
