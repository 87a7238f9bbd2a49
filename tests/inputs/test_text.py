"""Each container codes text in its own way, and all give the same column."""

import re

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import rocval as rv
from rocval.inputs.containers import as_column
from rocval.inputs.labels import numbered


def with_nulls(texts):
    return [text or None for text in texts]


CONTAINERS = {
    "list": list,
    "list with None": with_nulls,
    "objects with NaN": lambda texts: np.array([text or np.nan for text in texts], dtype=object),
    "NumPy": lambda texts: np.array(texts, dtype=str),
    "strided": lambda texts: np.array(texts, dtype=str).repeat(2)[::2],
    "big-endian": lambda texts: np.array(texts, dtype=">U3"),
    "Polars": lambda texts: pl.Series(with_nulls(texts), dtype=pl.String),
    "categorical": lambda texts: pl.Series(texts, dtype=pl.Categorical),
    "pandas on Arrow": lambda texts: pd.Series(with_nulls(texts), dtype="string[pyarrow]"),
    "pandas on Python": lambda texts: pd.Series(with_nulls(texts), dtype="string[python]"),
    "pandas' Arrow type": lambda texts: pd.Series(texts, dtype=pd.ArrowDtype(pa.string())),
    "chunks": lambda texts: pa.chunked_array([texts[:3], with_nulls(texts[3:])], pa.string()),
    "a slice": lambda texts: pa.array(["cut", *texts, "off"], pa.large_string())[1:-1],
    "views": lambda texts: pa.array(with_nulls(texts), pa.string_view()),
}


@pytest.fixture(autouse=True)
def call_on_arrow_for_few_rows(monkeypatch):
    monkeypatch.setattr("rocval.inputs.series._FEWEST_ROWS_FOR_ARROW", 5)


@pytest.mark.parametrize("container", CONTAINERS.values(), ids=CONTAINERS)
@example(texts=[""] * 9)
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


@given(st.lists(st.text("a\0\ud800\uffff\N{GRINNING FACE}", max_size=3), max_size=20))
def test_any_text_is_sorted_as_python_sorts_it(ends):
    texts = [start + end for end in ends for start in ("x", "a long start that many ids share")]
    column = as_column(["x", *texts], "text")

    assert list(column.categories) == sorted({"x", *texts})
    assert list(column.categories[column.values]) == ["x", *texts]


@given(st.lists(st.text("a\0b", max_size=14), max_size=20), st.sampled_from(["x", "patient 000"]))
def test_texts_that_all_start_alike_are_sorted_by_the_rest(ends, start):
    texts = [start + "a" * padding + end for end in ["", *ends] for padding in (0, 9)]

    assert list(as_column(texts, "text").categories) == sorted(set(texts))


@pytest.mark.parametrize("stray", [" ", "\t", "\x1c", "\N{NO-BREAK SPACE}"])
@pytest.mark.parametrize("id_", ["a000", "a255", "a256", "a599"])
def test_a_stray_space_is_found_among_many_ids(stray, id_):
    for untidy in (stray + id_, id_ + stray):
        ids = [*(f"a{it:03}" for it in range(600)), untidy]
        assert rv.roc(np.arange(601) % 2, np.arange(601), cluster=ids).n_clusters == 600


def reading_key(text):
    pieces = re.split("([0-9]+)", text.lower())
    pieces[1::2] = map(int, pieces[1::2])
    is_number = re.fullmatch(r"-?[0-9]*\.?[0-9]+", text)
    return not is_number, float(text) if is_number else 0, pieces, text


@given(st.lists(st.text("aB\N{LATIN CAPITAL LETTER E WITH ACUTE} -.019", max_size=5), max_size=20))
def test_labels_are_numbered_in_reading_order(texts):
    distinct, codes = numbered(texts, keep_order=False)

    assert distinct == sorted(set(texts), key=reading_key)
    assert [distinct[code] for code in codes] == texts


def test_a_number_and_its_text_are_in_one_order_whichever_comes_first():
    for values in ([1, "1", "a"], ["a", "1", 1]):
        assert list(as_column(values, "ids").categories) == [1, "1", "a"]


def test_a_cluster_is_one_however_its_accents_are_stored():
    def curve(ids):
        return rv.roc([0, 1, 0, 1, 0, 1], [1, 2, 4, 3, 5, 6], cluster=[*ids, *"aabb"])

    assert curve(["Zo\u00eb", "Zoe\u0308"]).auc() == curve("zz").auc()
    assert curve(["Zo\u00eb", "Zoe\u0308"]).n_clusters == 3
    assert curve(["Zo\u00eb", "Zoe"]).n_clusters == 4


def test_a_column_may_hold_more_text_than_32_bits_can_count():
    rows, width = 2200, 10**6
    offsets, text = np.arange(rows + 1) * width, np.zeros(rows * width, np.uint8)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(text)]
    column = as_column(pa.Array.from_buffers(pa.large_string(), rows, buffers), "id")
    assert (len(column), len(column.categories)) == (rows, 1)
