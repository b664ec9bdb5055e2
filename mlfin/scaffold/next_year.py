"""Make next year's course folder from this year's: the lessons and settings, and no student."""

import json
import tomllib
from collections.abc import Iterator
from pathlib import Path

from mlfin.model.errors import CourseError
from mlfin.model.exams import Exam, Sitting
from mlfin.scaffold.digests import digests
from mlfin.scaffold.new_course import OWN_FILES, TOOL_FILES, bank_sources, refuse_used, unit_sources
from mlfin.store import formats, gradebook, origins
from mlfin.store.deadlines import read_term_rules
from mlfin.store.folder import Course, read_files, write_whole
from mlfin.store.installed import TEMPLATE
from mlfin.store.rubrics import restore_rubrics, stored_rubrics

_CONTENT = ("source", "course/answers", "course/questions", "course/slides", "course/heldout")
_POLICY = ("grace_minutes", "percent_per_day")


def create_from(folder: Path, place: Path) -> Course:
    old = Course(place.resolve())
    if not (old.root / "source").is_dir():
        raise CourseError(f"{place} is not a course folder.")
    if folder.resolve().is_relative_to(old.root):
        raise CourseError(f"{folder} is inside {place}. Name a folder beside it.")
    refuse_used(folder)
    formats.check(old)
    drawn = [exam for exam in old.exams.values() if exam.sitting is not Sitting.OWN_UNIT]
    files = read_files(TEMPLATE.root, *TOOL_FILES, *OWN_FILES)
    files |= _content(old, [form for exam in drawn for form in exam.units])
    files["deadlines.toml"] = _lasting_rules(old, {exam.name for exam in drawn}).encode()
    files["course.toml"] = _without_exams(files["course.toml"], old, drawn)
    ours, rubrics = _origins(old, files), _rubrics(old)

    new = Course(folder.resolve())
    for name, content in files.items():
        write_whole(new.root / name, content)
    origins.save(new, ours)
    for exam in (exam for exam in old.exams.values() if exam not in drawn):
        new.save_exam(Exam(exam.name, exam.sitting))
    if rubrics:
        with gradebook.opened(new) as book, book.transaction():
            restore_rubrics(book, rubrics)
    return new


def _content(old: Course, forms: list[str]) -> dict[str, bytes]:
    files = read_files(old.root, *_CONTENT, *TOOL_FILES, *OWN_FILES)
    of_forms = tuple(f"{top}/{form}" for form in forms for top in ("source", "course/answers"))
    # In a clone, `course/` is also a package of the installed release.
    is_package = {f"{top}/__init__.py" for top in _CONTENT}
    return {n: files[n] for n in files if not n.startswith(of_forms) and n not in is_package}


def _without_exams(settings: bytes, old: Course, drawn: list[Exam]) -> bytes:
    """An exam need not be listed among the units, and one that is not drawn cannot be."""
    names = {exam.name for exam in drawn}
    listed = old.settings.units
    kept = [one for one in listed if old.assessments([one])[0] not in names]
    if len(kept) == len(listed):
        return settings
    values = tomllib.loads(settings.decode("utf-8-sig")) | {"units": kept}
    return "".join(f"{key} = {_toml(value)}\n" for key, value in values.items()).encode()


def _lasting_rules(old: Course, drawn: set[str]) -> str:
    """The file is written anew, since even its comments may name a student."""
    read_term_rules(old)
    text = old.deadlines.read_text(encoding="utf-8-sig") if old.deadlines.exists() else ""
    rules = tomllib.loads(text)
    general = [f"{key} = {_toml(rules[key])}" for key in ("timezone", *_POLICY) if key in rules]
    lines: list[str] = []

    def line(text: str, *units: object) -> str:
        is_drawn = drawn.intersection(old.assessments([str(unit) for unit in units]))
        return f"# {text}  # For when this exam has been drawn again." if is_drawn else text

    for unit, section in rules.get("units", {}).items():
        if policy := [f"{key} = {section[key]}" for key in _POLICY if key in section]:
            lines += ["", *(line(one, unit) for one in [f"[units.{_toml(unit)}]", *policy])]
    if "final" in rules:
        final = rules["final"]
        lines += ["", "[final]", f"drop_lowest = {final.get('drop_lowest', 0)}", "never_drop = ["]
        lines += [line(f"  {_toml(unit)},", unit) for unit in final.get("never_drop", [])]
        lines += ["]", "", "[final.weights]"]
        lines += [line(f"{_toml(u)} = {w}", u) for u, w in final.get("weights", {}).items()]
        lines += ["", "[final.resits]"]
        for unit, resit in final.get("resits", {}).items():
            rule = f"{{ of = {_toml(resit['of'])}, cap_percent = {resit['cap_percent']} }}"
            lines.append(line(f"{_toml(unit)} = {rule}", unit, resit["of"]))
    guide = TEMPLATE.deadlines.read_text(encoding="utf-8")
    # A line belongs to the last section above it, so the guide's own lines must come before those.
    parts = [_as_kept(general), guide.strip(), _as_kept(lines[1:])]
    return "\n\n".join(filter(None, parts)) + "\n"


def _as_kept(lines: list[str]) -> str:
    title = "# Kept from last year, without its dates and students. To change it, edit it here."
    return "\n".join([title, *lines]) if lines else ""


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _origins(old: Course, files: dict[str, bytes]) -> origins.Origins:
    """A clone keeps no record, so what equals the installed release counts as ours too."""
    known, have = dict(origins.load(old).files), digests(files)
    for name, digest in digests(dict(_installed())).items():
        if have.get(name) == digest:
            known[name] = [digest]
    return origins.Origins(known)


def _installed() -> Iterator[tuple[str, bytes]]:
    yield from read_files(TEMPLATE.root, *TOOL_FILES, *OWN_FILES).items()
    for unit in TEMPLATE.all_units():
        yield from (unit_sources(TEMPLATE, unit) | bank_sources(TEMPLATE, unit)).items()


def _rubrics(old: Course) -> list[dict]:
    if not old.gradebook.exists():
        return []
    with gradebook.copy_of(old) as book:
        return stored_rubrics(book)
