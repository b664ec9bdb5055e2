"""The 6,000 card clients who are in no student file. The capstone's hidden tests read them."""

from pathlib import Path

import pandas as pd


def clients() -> pd.DataFrame:
    """The held-out clients, with the columns of `helpers.data.card_clients()`."""
    return pd.read_csv(Path(__file__).with_name("card_clients.csv.gz"))
