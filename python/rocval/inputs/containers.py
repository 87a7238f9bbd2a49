"""From lists, arrays and the series of any frame library to a :class:`Column`."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Set
from dataclasses import replace
from itertools import compress, count
from numbers import Integral, Number
from operator import not_
from typing import Any, TypeGuard

import numpy as np
from numpy.typing import NDArray

from rocval import _core
from rocval.errors import InputError, quoted
from rocval.inputs.column import Column

_EXACT_INTEGERS = 2**53
_NOT_REAL = (complex, np.complexfloating, np.timedelta64)

NEVER_ROUNDED = (Integral, np.floating)
"""These mean their exact value, whereas ``Decimal("0.1")`` may stand for the float 0.1."""


def as_column(values: Any, name: str) -> Column:
    """Never a copy where the user's memory will serve."""
    if is_masked(values):
        mask = _one_dimension(np.ma.getmaskarray(values), name)
        column = as_column(values.data, name)
        return replace(column, absent=mask if column.absent is None else mask | column.absent)
    if not isinstance(getattr(values, "dtype", None), np.dtype):
        if library_of(values) in ("pandas", "polars", "pyarrow"):
            from rocval.inputs.series import series_column

            return series_column(values, name)
        if not hasattr(values, "__array__"):
            return _from_iterable(values, name)
    array = _one_dimension(np.asarray(values), name)
    if array.dtype.kind in "biuf":
        return _from_numbers(array, name)
    if array.dtype.kind in "mM":
        distinct, codes = np.unique(array, return_inverse=True)
        labels = distinct[~np.isnat(distinct)].astype("U40").tolist()
        return from_codes(np.where(np.isnat(array), -1, codes), labels, name)
    if array.dtype.kind in "US" and array.itemsize:
        text = np.ascontiguousarray(array).view(np.uint8)
        codes, first_rows = _core.text_codes(text, array.itemsize)
        return from_codes(codes, array[first_rows].tolist(), name)
    return from_objects(array.tolist(), name)


def is_masked(values: object) -> TypeGuard["np.ma.MaskedArray[Any, Any]"]:
    """Spares other arrays the import of ``np.ma``, which takes 8 ms."""
    is_subclass = isinstance(values, np.ndarray) and type(values) is not np.ndarray
    return is_subclass and isinstance(values, np.ma.MaskedArray)


def library_of(value: object) -> str:
    modules = (kind.__module__.partition(".")[0] for kind in type(value).__mro__[-2::-1])
    return next((name for name in modules if name in ("pandas", "polars", "pyarrow")), "")


def frame_names(value: Any) -> list[Any] | None:
    """The names of a frame's columns, each of which ``value[name]`` gives. None if not a frame."""
    if not library_of(value) or len(getattr(value, "shape", ())) != 2:
        return None
    return list(value.column_names if library_of(value) == "pyarrow" else value.columns)


def is_several(value: object) -> bool:
    """Whether it holds values to go through, as text and an array without axes do not."""
    single = isinstance(value, str | bytes) or getattr(value, "ndim", None) == 0
    return isinstance(value, Iterable) and not single


def _from_iterable(values: Any, name: str) -> Column:
    if isinstance(values, str):
        raise InputError(
            f"{name} is the text {quoted(values)}. If that is a column's name, give data= too."
        )
    if isinstance(values, Mapping | Set) or not is_several(values):
        raise InputError(
            f"{name} is of type {type(values).__name__}. Give a list, an array or a series."
        )
    values = values if isinstance(values, list) else list(values)
    if values and (numbers := _core.list_numbers(values)) is not None:
        return Column(name, numbers)
    if values and isinstance(values[0], str):
        return from_objects(values, name)
    try:
        array = _one_dimension(np.array(values), name)
    except InputError:
        raise
    except ValueError:
        raise InputError(f"{name} holds lists of unequal length. Give one value a row.") from None
    # NumPy would round large integers that stand among floats, and turn numbers among text to text.
    finite = array[np.isfinite(array)] if array.dtype.kind == "f" else np.zeros(0)
    rounded = float(np.abs(finite).max(initial=0)) >= _EXACT_INTEGERS
    if array.dtype.kind in "biuf" and not rounded:
        return _from_numbers(array, name)
    return from_objects(values, name)


def _one_dimension(array: NDArray[Any], name: str) -> NDArray[Any]:
    if array.dtype.names:
        raise InputError(f"{name} holds records. Give one of their fields.")
    if array.ndim == 2 and array.shape[1] == 1:
        return array[:, 0]
    if array.ndim != 1:
        raise InputError(f"{name} has the shape {array.shape}. Give one value a row.")
    return array


def _from_numbers(array: NDArray[Any], name: str) -> Column:
    if array.dtype.itemsize > 8:
        with np.errstate(all="ignore"):
            narrowed = array.astype(np.float64)
        if not np.array_equal(narrowed, array, equal_nan=True):
            categories, codes = np.unique(array, return_inverse=True)
            return Column(name, codes, categories.astype(object), absent=np.isnan(array))
        array = narrowed
    if not (array.flags.c_contiguous and array.flags.aligned and array.dtype.isnative):
        array = np.array(array, dtype=array.dtype.newbyteorder("="))
    return Column(name, array)


def for_core(values: NDArray[Any]) -> NDArray[Any]:
    """A column's values in a type that the core reads."""
    return values.astype(np.float32) if values.dtype == np.float16 else values


def from_objects(values: list[Any], name: str) -> Column:
    """Python objects of any kind. Work other than hashing is done once for each distinct one."""
    try:
        coded = as_first_seen(values)
    except TypeError:
        raise InputError(f"{name} holds lists or other containers. Give one value a row.") from None
    return from_codes(*coded, name)


def as_first_seen(values: list[Any]) -> tuple[NDArray[np.int64], list[Any]]:
    """Each value's index among the distinct ones, and those. Among text a gap may become ""."""
    if (coded := _core.list_codes(values)) is not None:
        return coded
    code_of: dict[Any, int] = defaultdict(count().__next__)
    return np.fromiter(map(code_of.__getitem__, values), np.int64, len(values)), list(code_of)


def from_codes(codes: NDArray[Any], labels: list[Any], name: str, ordered: bool = False) -> Column:
    """Rows as indices into ``labels``, and -1 where missing. A label may stand for missing too."""
    # Ids may be many, and plain text needs no look at each in Python.
    is_text = set(map(type, labels)) == {str}
    is_blank = map(not_, map(str.strip, labels)) if is_text else map(is_missing, labels)
    present = list(map(not_, is_blank))
    if not all(present):
        codes = np.where([*present, False], np.cumsum([*present, False]) - 1, -1)[codes]
        labels = list(compress(labels, present))
    absent = codes < 0
    if not is_text:
        labels = [label.item() if isinstance(label, np.generic) else label for label in labels]
    if not labels:
        return Column(name, np.full(len(codes), np.nan))
    numeric = all(map(is_number, labels))
    if numeric and (not ordered or labels == sorted(labels)):
        if (numbers := _exactly(labels)) is not None:
            return Column(name, numbers[codes], absent=absent if absent.any() else None)
        ordered = False
    if not ordered:
        places, labels = _by_size(labels) if numeric else _core.in_text_order(labels)
        codes = places.take(codes)
    categories = np.fromiter(labels, dtype=object, count=len(labels))
    return Column(name, codes, categories, ordered, absent if absent.any() else None)


def _by_size(numbers: list[Any]) -> tuple[NDArray[Any], list[Any]]:
    order = sorted(range(len(numbers)), key=numbers.__getitem__)
    return places_in(np.array(order)), [numbers[at] for at in order]


def places_in(order: NDArray[Any]) -> NDArray[np.intp]:
    """Where each index stands in an order. This is its ``argsort``, without the sort."""
    places = np.empty(len(order), np.intp)
    places[order] = np.arange(len(order))
    return places


def is_number(value: object) -> bool:
    return isinstance(value, Number | np.bool_) and not isinstance(value, _NOT_REAL)


def is_missing(value: Any) -> bool:
    if isinstance(value, str):
        return not value.strip()
    try:
        same = value == value
    except ArithmeticError:  # a signalling NaN
        return True
    # NaN differs from itself, and pandas' NA will not say.
    return value is None or not isinstance(same, bool | np.bool_) or not same


def _exactly(numbers: list[Any]) -> NDArray[Any] | None:
    """The numbers in a machine type, unless that would merge two or round an exact one."""
    if all(isinstance(number, bool) for number in numbers):
        return np.array(numbers)
    if all(isinstance(number, Integral) for number in numbers):
        low, high = min(numbers), max(numbers)
        fitting = (
            t for t in (np.int64, np.uint64) if np.iinfo(t).min <= low <= high <= np.iinfo(t).max
        )
        return next((np.array(numbers, dtype=dtype) for dtype in fitting), None)
    try:
        floats = list(map(float, numbers))
    except OverflowError:
        return None
    rounds = any(
        isinstance(a, NEVER_ROUNDED) and a != b for a, b in zip(numbers, floats, strict=True)
    )
    return None if rounds or len(set(floats)) < len(numbers) else np.array(floats)
