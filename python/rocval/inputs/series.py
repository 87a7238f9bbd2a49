"""pandas, Polars and Arrow columns that NumPy cannot take as they are."""

from typing import Any

import narwhals as nw
import numpy as np

from rocval.errors import InputError
from rocval.inputs.column import Column
from rocval.inputs.containers import as_column, frame_names, from_codes, from_objects, library_of

_TEXT = (nw.String, nw.Categorical, nw.Enum)
# Polars takes longer to plan its queries than Python does to go through fewer.
_FEWEST_ROWS_FOR_A_QUERY = 5000


def series_column(values: Any, name: str) -> Column:
    if (names := frame_names(values)) is not None:
        if len(names) != 1:
            raise InputError(f"{name} is a frame of {len(names)} columns. Give one of them.")
        return as_column(values[names[0]], name)
    if library_of(values) == "pandas":
        import pandas as pd

        values = pd.Series(values)
        if isinstance(values.dtype, pd.CategoricalDtype):
            labels = values.cat.categories.tolist()
            return from_codes(values.cat.codes.to_numpy(), labels, name, bool(values.cat.ordered))
        # Only Arrow's storage: pandas' own hash table ends a string at a NUL.
        if isinstance(values.dtype, pd.StringDtype) and values.dtype.storage == "pyarrow":
            codes, distinct = values.array.factorize()
            return from_codes(codes, distinct.tolist(), name)
        if isinstance(values.dtype, pd.ArrowDtype):
            values = values.array.__arrow_array__()
    if library_of(values) == "pyarrow":
        import pyarrow as pa

        values = pa.chunked_array([values]) if isinstance(values, pa.Array) else values
        if isinstance(values, pa.ChunkedArray) and pa.types.is_dictionary(values.type):
            return _from_dictionary(values.combine_chunks(), name)
    series = nw.from_native(values, series_only=True, pass_through=True)
    if not isinstance(series, nw.Series):
        raise InputError(
            f"{name} is of type {type(values).__name__}. Give a list, an array or a series."
        )
    if library_of(values) == "polars" and series.dtype in _TEXT:
        return _from_polars_text(values, name)
    return _column(series, name)


def _from_polars_text(values: Any, name: str) -> Column:
    import polars as pl

    ordered = values.dtype == pl.Enum
    if not ordered and len(values) < _FEWEST_ROWS_FOR_A_QUERY:
        return from_objects(values.to_list(), name)
    if not ordered:
        text = values.cast(pl.String)
        values = text.cast(pl.Enum(text.unique().drop_nulls()))
    codes = values.to_physical()
    codes = codes.cast(pl.Int64).fill_null(-1) if codes.null_count() else codes
    return from_codes(
        codes.to_numpy().astype(np.int64, copy=False),
        values.dtype.categories.to_list(),
        name,
        ordered,
    )


def _from_dictionary(array: Any, name: str) -> Column:
    if not array.type.ordered:
        return as_column(array.dictionary_decode(), name)
    codes = array.indices.cast("int64").fill_null(-1).to_numpy()
    return from_codes(codes, array.dictionary.to_pylist(), name, ordered=True)


def _column(series: nw.Series[Any], name: str) -> Column:
    dtype = series.dtype
    machine_number = dtype.is_float() or (
        dtype.is_integer() and dtype not in (nw.Int128, nw.UInt128)
    )
    if machine_number or dtype == nw.Boolean:
        # Among floats a null becomes NaN, which is missing too.
        if dtype.is_float() or not series.null_count():
            return as_column(series.to_numpy(), name)
        # Left in, a null would turn integers into floats.
        filled = series.fill_null(False if dtype == nw.Boolean else 0).to_numpy()
        return as_column(np.ma.masked_array(filled, series.is_null().to_numpy()), name)
    if dtype not in _TEXT:
        return from_objects(series.to_list(), name)
    text = series.cast(nw.String)
    labels = text.drop_nulls().unique().to_list()
    if not labels:
        return Column(name, np.full(len(series), np.nan))
    codes = text.replace_strict(labels, list(range(len(labels))), default=-1, return_dtype=nw.Int64)
    return from_codes(codes.fill_null(-1).to_numpy(), labels, name)
