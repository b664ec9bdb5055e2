import pytest

from benchmarks.downloads import LMS_NAMES, Student, write_sheet
from course.lms.known import read_grade_sheet
from course.lms.sheet import as_text, number
from course.model.errors import CourseError

HEADER = "Student,ID,SIS User ID,SIS Login ID,Section,Homework 1 (77301)"
ROW = '"Núñez, Synthetic",40001,0007,syn1,A,18.5'


def read(tmp_path, content):
    path = tmp_path / "sheet.csv"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return read_grade_sheet(path)


@pytest.mark.parametrize("lms", LMS_NAMES)
def test_each_sheet_is_known_and_written_back_byte_for_byte(lms, tmp_path):
    path = write_sheet(tmp_path / "sheet.csv", lms, [Student(1, "Synthetic", "Núñez")])
    found = read_grade_sheet(path)
    ((_, entry),) = found.students
    assert (found.lms.name.lower(), entry.first, entry.last) == (lms, "Synthetic", "Núñez")
    assert number(found.lms.columns(found.sheet)[-1].max_points) == 20
    assert found.sheet.written([row.cells for row in found.sheet.rows]) == path.read_bytes()


@pytest.mark.parametrize(
    "text",
    [
        f"\ufeff{HEADER}\r\n{ROW}\r\n",
        f"{HEADER}\r{ROW}",
        f"Grades, autumn\n\n{HEADER}\n\n{ROW}\n,,,,,\n",
        f"{HEADER.upper()},,\n{ROW},,\n",
        f"{HEADER}\n{ROW.removesuffix(',18.5')}\n",
        f"sep=;\n{HEADER.replace(',', ';')}\nNúñez, Synthetic;40001;0007;syn1;A;18,5\n",
        HEADER.replace(",", "\t") + "\nNúñez, Synthetic\t40001\t0007\tsyn1\tA\t18.5\n",
        f'{HEADER.replace(",", ", ")}\n"Núñez, Synthetic", 40001, "0007", syn1, A, 18.5\n',
        "LastName,FirstName,ID,SIS User ID,SIS Login ID,Section\nNúñez,Synthetic,40001,0007,syn1,A",
    ],
)
def test_the_ways_a_sheet_is_saved(text, tmp_path):
    ((_, entry),) = read(tmp_path, text).students
    assert (entry.id, entry.first, entry.last) == ("40001", "Synthetic", "Núñez")
    assert entry.handles == ("syn1", "0007")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (f"{HEADER}\n{ROW}".encode("cp1252"), "CSV UTF-8"),
        (f"{HEADER}\n{ROW}".encode("utf-16"), "CSV UTF-8"),
        (b"PK\x03\x04\x14\x00\x9c\xff", "CSV UTF-8"),
        ("", "no header"),
        ("Identificativo,Nome completo,Valutazione\nPartecipante 1,Synthetic,", "English"),
        (HEADER, "no students"),
        (f"{HEADER}\n{ROW}\n{ROW}", "line 3: 40001 is on line 2 too"),
        (f"{HEADER}\n{ROW.replace('18.5', '18,5')}", "line 2 has more cells"),
        (f'{HEADER}\n{ROW}\n"Open,40002,,,A,', "line 3 is not valid CSV"),
        (f"{HEADER}\n{ROW.replace('40001', '1.23457E+14')}", "line 2: .* into the number"),
    ],
)
def test_a_sheet_that_cannot_be_trusted_is_refused_with_the_cause(content, cause, tmp_path):
    with pytest.raises(CourseError, match=cause):
        read(tmp_path, content)


def test_headers_in_other_spellings_and_rows_that_are_not_students(tmp_path):
    found = read(tmp_path, "Org Defined ID,End of Line Indicator\n#007,#\nTotal,\n")
    assert (found.lms.name, [entry.id for _, entry in found.students]) == ("Brightspace", ["007"])
    text = "Identifier,Full name,Grade,Last modified （submission）\nP 1,Synthetic\xa0One,,then"
    ((_, entry),) = read(tmp_path, text).students
    assert (entry.first, entry.last, entry.time) == ("Synthetic", "One", "then")


def test_numbers_in_any_locale():
    spelt = ["2.0E+01", "20,00", " 18.5 ", "1,000.00", "1.000,00", "1 000,0", "1,000", "EX", "nan"]
    assert list(map(number, spelt)) == [20, 20, 18.5, 1000, 1000, 1000, None, None, None]


def test_only_what_would_run_is_made_text():
    assert [as_text(c) for c in ["=1+1", " @A1", "-2+3"]] == ["'=1+1", "' @A1", "'-2+3"]
    assert [as_text(c) for c in ["-", "-2.5", "O'Test", ""]] == ["-", "-2.5", "O'Test", ""]
