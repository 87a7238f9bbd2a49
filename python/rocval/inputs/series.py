"""pandas, Polars and Arrow columns that NumPy cannot take as they are."""

from typing import Any

import narwhals as nw
import numpy as np

from rocval import _core
from rocval.errors import InputError
from rocval.inputs.column import Column
from rocval.inputs.containers import as_column, frame_names, from_codes, from_objects, library_of

# Python goes through fewer in less time than it takes to call on Arrow.
_FEWEST_ROWS_FOR_ARROW = 2000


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
        if getattr(values.dtype, "storage", None) == "pyarrow":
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
    if library_of(values) == "polars" and series.dtype == nw.Enum:
        codes = values.to_physical().cast(int).fill_null(-1).to_numpy()
        return from_codes(codes, values.dtype.categories.to_list(), name, ordered=True)
    # What pandas still holds is Python's own text.
    is_arrow_text = library_of(values) != "pandas" and series.dtype in (nw.String, nw.Categorical)
    if is_arrow_text and len(series) >= _FEWEST_ROWS_FOR_ARROW:
        # Arrow's own chunks may hold too much to be joined as they are.
        array = values if library_of(values) == "pyarrow" else series.to_arrow()
        return _from_arrow_text(array, name)
    return _column(series, name)


def _from_arrow_text(array: Any, name: str) -> Column:
    import pyarrow as pa

    # One buffer with 64-bit offsets, in which a gap is an empty text.
    array = array.cast(pa.large_string())
    array = array.combine_chunks() if isinstance(array, pa.ChunkedArray) else array
    array = array.fill_null("") if array.null_count else array
    _, offsets, text = array.buffers()
    offsets = np.frombuffer(offsets, np.uint64, len(array) + 1, 8 * array.offset)
    codes, first_rows = _core.arrow_codes(np.frombuffer(text, np.uint8), offsets)
    return from_codes(codes, array.take(first_rows).to_pylist(), name)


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
    return from_objects(series.to_list(), name)
