"""Each container codes text in its own way, and all give the same column."""

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rocval as rv
from rocval.inputs.containers import as_column

CONTAINERS = {
    "list": list,
    "NumPy": lambda texts: np.array(texts, dtype=str),
    "strided": lambda texts: np.array(texts, dtype=str).repeat(2)[::2],
    "big-endian": lambda texts: np.array(texts, dtype=">U3"),
    "Polars": lambda texts: pl.Series([text or None for text in texts], dtype=pl.String),
    "categorical": lambda texts: pl.Series(texts, dtype=pl.Categorical),
}


@pytest.fixture(autouse=True)
def query_polars_for_few_rows(monkeypatch):
    monkeypatch.setattr("rocval.inputs.series._FEWEST_ROWS_FOR_A_QUERY", 5)


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
@given(texts=st.lists(st.text("ab é\N{GRINNING FACE}", max_size=3), max_size=30))
def test_rows_point_to_their_own_text_and_blanks_are_missing(container, texts):
    column = as_column(container(texts), "text")
    present = [text for text in texts if text.strip()]
    missing = column.missing()

    assert ([False] * len(texts) if missing is None else list(missing)) == [
        not text.strip() for text in texts
    ]
    if present:
        assert list(column.categories) == sorted(set(present))
        codes = column.values if missing is None else column.values[~missing]
        assert list(column.categories[codes]) == present


def test_a_cluster_is_one_however_its_accents_are_stored():
    def curve(ids):
        return rv.roc([0, 1, 0, 1, 0, 1], [1, 2, 4, 3, 5, 6], cluster=[*ids, *"aabb"])

    assert curve(["Zo\u00eb", "Zoe\u0308"]).auc() == curve("zz").auc()
    assert curve(["Zo\u00eb", "Zoe\u0308"]).n_clusters == 3
    assert curve(["Zo\u00eb", "Zoe"]).n_clusters == 4
