"""Read a submitted file as a list of cells, whichever program saved it."""

import hashlib
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from course.model import limits, outputs

#: A submission's files by name, oldest first.
Files = Mapping[str, bytes]

PICTURE_NAME = re.compile(r"picture-[0-9a-f]{12}")
_PICTURE = re.compile(r"data:image/(?:png|jpeg|gif);base64,[A-Za-z0-9+/=]+|attachment:[^\s)\"']+")


class Unreadable(Exception):
    """A submission that can have no score. The message gives the cause."""


@dataclass(frozen=True)
class SubmittedCell:
    """What we take from a submitted cell. Its tags, flags and points count for nothing."""

    kind: str
    source: str
    grade_id: str
    ids: tuple[str, ...]
    outputs: list[outputs.Output]
    #: Whether the student last ran it without an error.
    ran: bool
    #: Pasted pictures as data URLs, by the name that stands for each in `source`.
    pictures: dict[str, str]


def read_cells(content: bytes) -> list[SubmittedCell]:
    """The cells of a notebook file.

    nbformat would refuse a whole file over one odd cell, so this takes only what it needs.
    """
    try:
        notebook = json.loads(content)
    except (ValueError, RecursionError):
        raise Unreadable(_what_it_is(content)) from None
    cells = _field(notebook, "cells", list)
    if not cells:
        raise Unreadable("it has no notebook cells")
    if len(cells) > limits.CELLS:
        raise Unreadable(f"it has more than {limits.CELLS:,} cells")
    handed = [_cell(cell) for cell in cells if isinstance(cell, dict)]
    if sum(len(cell.source) for cell in handed) > limits.SOURCE:
        raise Unreadable(f"its cells hold more than {limits.SOURCE:,} characters")
    return handed


def _cell(cell: dict[str, Any]) -> SubmittedCell:
    metadata = _field(cell, "metadata", dict)
    saved = []
    for output in _field(cell, "outputs", list):
        data = _field(output, "data", dict)
        if png := _text(data, "image/png"):
            saved.append(["png", png])
        elif text := _text(output, "text") or _text(data, "text/plain"):
            saved.append(["text", text])
    grade_id = _field(_field(metadata, "nbgrader", dict), "grade_id", str)
    kind = "code" if cell.get("cell_type") == "code" else "markdown"
    source = _text(cell, "source").replace("\r\n", "\n").replace("\r", "\n")
    source, pictures = (source, {}) if kind == "code" else _take_pictures(source, cell)
    failed = any(
        _field(out, "output_type", str) == "error" for out in _field(cell, "outputs", list)
    )
    return SubmittedCell(
        kind=kind,
        source=source,
        grade_id=grade_id,
        ids=(_field(cell, "id", str), _field(metadata, "id", str)),
        outputs=outputs.safe(saved),
        ran=bool(cell.get("execution_count")) and not failed,
        pictures=pictures,
    )


def _take_pictures(source: str, cell: dict[str, Any]) -> tuple[str, dict[str, str]]:
    """Name each picture by its content, whether Jupyter attached it or Colab wrote it inline."""
    pictures = {}

    def named(found: re.Match[str]) -> str:
        url = found[0]
        attached = _field(_field(cell, "attachments", dict), url.removeprefix("attachment:"), dict)
        for form in attached:
            url = f"data:{form};base64,{''.join(_text(attached, form).split())}"
        if not (url.startswith("data:") and _PICTURE.fullmatch(url)):
            return found[0]
        pictures[name := f"picture-{hashlib.sha256(url.encode()).hexdigest()[:12]}"] = url
        return name

    return _PICTURE.sub(named, source, count=limits.OUTPUT_PICTURES), pictures


def _field(holder: Any, key: str, kind: type) -> Any:
    value = holder.get(key) if isinstance(holder, dict) else None
    return value if isinstance(value, kind) else kind()


def _text(holder: Any, key: str) -> str:
    lines = _field(holder, key, list) or [_field(holder, key, str)]
    text = "".join(line for line in lines if isinstance(line, str))
    return text.encode(errors="replace").decode()


def _what_it_is(content: bytes) -> str:
    start = content[:200].lstrip(b"\xef\xbb\xbf \t\r\n")
    for opening, cause in (
        (b"%PDF", "it is a PDF, not a notebook"),
        (b"PK", "it is a ZIP or Office file, not a notebook"),
        (b"<", "it is a web page, not a notebook"),
        (b"{", "it is cut short or damaged"),
    ):
        if start.startswith(opening):
            return cause
    return "it is not a notebook" if start else "it is empty"
