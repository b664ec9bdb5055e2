"""What only a real kernel shows: a calm blank that nbgrader still fails, and the next day."""

import nbformat
import pytest
from nbclient import NotebookClient
from nbgrader.utils import determine_grade


@pytest.fixture(scope="module")
def ran(kinds, shipped, tmp_path_factory):
    folder = tmp_path_factory.mktemp("student")
    (folder / "checks").mkdir()
    (folder / "checks" / f"{kinds.name}.py").write_bytes(shipped.read_bytes())
    notebook = nbformat.from_dict(kinds.released)
    first = kinds.coding[0]
    next_day = [first.tests[0].visible, first.reference, first.tests[0].visible]
    notebook.cells[:0] = map(nbformat.v4.new_code_cell, next_day)
    return NotebookClient(notebook, allow_errors=True).execute(cwd=str(folder)).cells


def printed(cell):
    return "".join(output.get("text", "") for output in cell.outputs)


def test_a_new_kernel_is_told_to_run_the_cells_above(ran):
    undefined, answer, defined = ran[:3]
    assert "Run the cells above first" in printed(undefined)
    assert answer.outputs == []
    assert "Run the cells above first" in printed(defined)


def test_a_blank_shows_nothing_red_and_earns_nothing(ran):
    tests = [cell for cell in ran if cell.metadata.get("nbgrader", {}).get("grade")]
    assert len(tests) == 5
    for cell in tests:
        assert "not attempted" in printed(cell)
        assert {output.get("name", "stdout") for output in cell.outputs} == {"stdout"}
        assert determine_grade(cell) == (0, 1)
