import pandas as pd
from pytest import approx

from course import heldout
from helpers import data


def test_the_workbook_is_the_generated_table():
    pd.testing.assert_frame_equal(pd.read_excel(data.MLDATA_XLSX), data.mldata())
    assert data.mldata()["binary"].mean() == approx(0.27)


def test_no_held_out_client_is_in_the_students_data():
    kept, given = heldout.clients(), data.card_clients()
    assert (len(kept), len(given)) == (6000, 24_000)
    assert kept["default"].sum() + given["default"].sum() == 6636
    assert kept.merge(given, on=list(given.columns.drop("default"))).empty


def test_the_data_sets_have_their_documented_sizes():
    assert (data.polish_firms().shape, data.altman_firms()["bankrupt"].sum()) == ((5850, 65), 408)
    assert list(data.polish_ratios().index) == list(data.polish_firms())
    sizes = [len(load()) for load in (data.istanbul_returns, data.euro_rates, data.covid_italy)]
    assert sizes == [536, 6528, 1781]
    exam = data.exam()
    assert [(exam[model] == exam["actual"]).sum() for model in exam] == [230, 201, 126]


def test_changing_a_copy_spoils_no_other():
    clients = data.card_clients()
    clients.loc[:, "default"] = 9
    assert data.card_clients()["default"].max() == 1
