"""Read a CSV sheet as text, and write it back in the form that it came in."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from course.model.errors import CourseError

_SEPARATORS = ",;\t|"
_RESAVE = "Download it again as CSV, or save it from Excel as “CSV UTF-8”."
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d\d?)?")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    """A header and the rows below it, each as long as the header."""

    name: str
    header: list[str]
    rows: list[Row]
    separator: str
    newline: str
    marked: bool
    quoted: bool

    def column(self, *titles: str) -> int | None:
        """The place of the first of these titles that the header has."""
        found = [tidy(cell) for cell in self.header]
        return next((found.index(title) for title in titles if title in found), None)

    def values(self, *titles: str) -> list[str]:
        """One column, trimmed; blanks if the sheet lacks it."""
        place = self.column(*titles)
        return ["" if place is None else row.cells[place].strip() for row in self.rows]

    def written(self, rows: list[list[str]]) -> bytes:
        """The header and these rows, with the sheet's separator, quotes and byte-order mark."""
        text = io.StringIO()
        writer = csv.writer(
            text,
            delimiter=self.separator,
            lineterminator=self.newline,
            quoting=csv.QUOTE_ALL if self.quoted else csv.QUOTE_MINIMAL,
        )
        writer.writerows([self.header, *rows])
        return text.getvalue().encode("utf-8-sig" if self.marked else "utf-8")


def read_sheet(path: Path, is_header: Callable[[list[str]], bool]) -> Sheet | None:
    """The sheet from the first row whose tidied cells `is_header` accepts; None if none does."""
    content = path.read_bytes()
    try:
        lines = list(io.StringIO(content.decode("utf-8-sig"), newline=""))
    except UnicodeDecodeError:
        raise CourseError(f"{path.name} is not a CSV file in UTF-8. {_RESAVE}") from None
    for start, line in enumerate(lines[:20]):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:100_000]], delimiter=separator, skipinitialspace=True))
            if is_header([tidy(cell) for cell in cells]):
                header, *rows = _rows(path.name, lines, start, separator)
                bare = line.rstrip("\r\n")
                return Sheet(
                    path.name,
                    header.cells,
                    [_fitted(path.name, row, header) for row in rows],
                    separator,
                    newline=line.removeprefix(bare) or "\r\n",
                    marked=content.startswith(codecs.BOM_UTF8),
                    quoted=bare.count(f'"{separator}"') == len(cells) - 1 > 0,
                )
    return None


def _rows(name: str, lines: list[str], start: int, separator: str) -> list[Row]:
    # Canvas indents "Points Possible", so spaces are skipped only where the header is padded.
    padded = f"{separator} " in lines[start] and f'{separator}"' not in lines[start]
    reader = csv.reader(lines[start:], delimiter=separator, strict=True, skipinitialspace=padded)
    rows, line = [], start + 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append(Row(line, cells))
            line = start + reader.line_num + 1
    except csv.Error as error:
        raise CourseError(f"{name}, line {line} is not valid CSV: {error}. {_RESAVE}") from None
    return rows


def _fitted(name: str, row: Row, header: Row) -> Row:
    width = len(header.cells)
    if any(cell.strip() for cell in row.cells[width:]):
        raise CourseError(
            f"{name}, line {row.line} has more cells than the header has. "
            "Put quotes round any name or number that holds the separator."
        )
    return Row(row.line, (row.cells + [""] * width)[:width])


def tidy(text: str) -> str:
    """Text as it is compared: without case, wide letters, hyphens or extra spaces."""
    return " ".join(re.sub("[_-]", " ", unicodedata.normalize("NFKC", text)).casefold().split())


def number(text: str) -> float | None:
    """A number with a decimal point or comma. None for `1,000` too, which could be either."""
    text = re.sub(r"\s", "", text)
    if grouped := re.fullmatch(r"(\d{1,3}([.,])\d{3})(?!\2)([.,]\d+)", text):
        text = grouped[1].replace(grouped[2], "") + grouped[3]
    elif re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", text):
        return None
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


def as_text(cell: str) -> str:
    """A cell that a spreadsheet will show and not run."""
    bare = cell.strip()
    runs = len(bare) > 1 and bare[0] in "=+-@" and not _NUMBER.fullmatch(bare)
    return f"'{cell}" if runs else cell
