"""Counts and sampling weights."""

import numpy as np
from numpy.typing import NDArray

from rocval.errors import InputError, option, plural, quoted
from rocval.inputs.column import Column
from rocval.inputs.containers import is_number


def as_floats(column: Column) -> NDArray[np.float64]:
    if column.categories is None:
        return column.values.astype(np.float64, copy=False)
    for label in column.categories:
        if not is_number(label) or abs(label) > 1e300:
            raise InputError(f"{column.name} holds {quoted(label)}. Give ordinary numbers.")
    floats: NDArray[np.float64] = column.categories.astype(np.float64)[column.values]
    return floats


def checked(column: Column, whole: bool, otherwise: str = "") -> NDArray[np.float64]:
    """Finite numbers of zero or more, whole if they count people."""
    values = as_floats(column)
    faults = [(~((values >= 0) & (values < np.inf)), "Give finite numbers of zero or more.")]
    if whole:
        faults.append((np.floor(values) != values, f"Counts are whole numbers.{otherwise}"))
    for wrong, remedy in faults:
        if wrong.any():
            first, others = column.first(wrong), column.n_rows(wrong) - 1
            more = f", and {plural(others, 'more row')} like it" if others else ""
            raise InputError(
                f"{column.name} has {values[first]:g} at {column.place(first)}{more}. {remedy}"
            )
    return values


def counts(column: Column) -> NDArray[np.float64]:
    hint = f" For survey or inverse-probability weights, use {option('sample_weight')}."
    return checked(column, whole=True, otherwise=hint)


def has_weight(count: Column | None, sample_weight: Column | None) -> NDArray[np.bool_] | None:
    """Which rows stand for anybody; None if all do."""
    nonzero = []
    if count is not None:
        nonzero.append(counts(count) > 0)
    if sample_weight is not None:
        nonzero.append(checked(sample_weight, whole=False) > 0)
    return None if all(rows.all() for rows in nonzero) else np.logical_and.reduce(nonzero)
