"""From ``adjust=`` to the terms of a regression."""

from __future__ import annotations

from collections.abc import Mapping, Set
from itertools import compress
from numbers import Integral
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rocval.association.scores import as_floats
from rocval.errors import InputError, option, quoted
from rocval.inputs import gate
from rocval.inputs.containers import frame_names, is_number, is_several, library_of
from rocval.inputs.labels import as_labels, caseless, fold, rows_of_each

if TYPE_CHECKING:
    from rocval._core.association import Predictor
    from rocval.inputs.column import Column, Kind

MOST_TERMS = 500


class Covariate(NamedTuple):
    name: Any
    """What the user calls it."""
    value: Any
    """Its values, or with ``data=`` its name."""
    is_categorical: bool
    """Whether the user said so. Text is categorical without that."""

    @property
    def label(self) -> str:
        """How results name it. A bare number would not read as a name."""
        return f"covariate {self.name}" if isinstance(self.name, int) else str(self.name)

    @property
    def argument(self) -> str:
        return f"the covariate {quoted(self.name, 200)}"


def named(adjust: Any, categorical: Any, data: Any) -> list[Covariate]:
    """The covariates in the order given. Those without names are numbered from 0."""
    pairs = _pairs(adjust, data)
    names = [name for name, _ in pairs]
    if len(names) > MOST_TERMS:
        raise InputError(
            f"adjust holds {len(names):,} covariates, and at most {MOST_TERMS} can be fitted. "
            "Give each covariate as a column, with a value for each row."
        )
    for name in names:
        if names.count(name) > 1:
            raise InputError(f"adjust names {quoted(name)} twice. Give each covariate once.")
    declared = _as_list(categorical)
    for name in declared:
        if not isinstance(name, str | Integral) or name not in names:
            raise InputError(
                f"{option('categorical')} names {quoted(name)}, which is not a covariate. "
                f"Give the names of those among {option('adjust')} whose numbers are only codes."
            )
    return [
        Covariate(name, value, name in declared or _is_pandas_categorical(value, data))
        for name, value in pairs
    ]


def _as_list(names: Any) -> list[Any]:
    return [] if names is None else list(names) if is_several(names) else [names]


def _pairs(adjust: Any, data: Any) -> list[tuple[Any, Any]]:
    if isinstance(adjust, Set):
        raise InputError("adjust is a set, which has no order. Give a list.")
    if isinstance(adjust, Mapping):
        return list(adjust.items())
    if (names := frame_names(adjust)) is not None:
        return [(name, adjust[name]) for name in names]
    if adjust is None or data is not None:
        given = _as_list(adjust)
        if not all(isinstance(name, str | int) for name in given):
            raise InputError("With data=, adjust is a column's name or a list of names.")
        return [(name, name) for name in given]
    if isinstance(adjust, np.ndarray) and adjust.ndim == 2:
        return list(enumerate(np.asarray(adjust.T) if isinstance(adjust, np.matrix) else adjust.T))
    if isinstance(adjust, list | tuple) and all(map(is_several, adjust)):
        return list(enumerate(adjust))
    return [(getattr(adjust, "name", None) or 0, adjust)]


def _is_pandas_categorical(value: Any, data: Any) -> bool:
    """Its numbers would otherwise arrive as quantities."""
    if library_of(data) == "pandas" and isinstance(value, str | int):
        value = data.get(value)
    return library_of(value) == "pandas" and str(getattr(value, "dtype", "")) == "category"


def gather(
    y_true: Any,
    scores: Mapping[str, Any],
    covariates: list[Covariate],
    given: gate.DataOptions,
    others: Mapping[str, tuple[Any, Kind]] | None = None,
) -> gate.Sample:
    """The sample, whose extra columns are the covariates and then any others."""
    extra: dict[str, tuple[Any, Kind]] = {
        c.argument: (c.value, "label" if c.is_categorical else "either") for c in covariates
    }
    return gate.gather(y_true, scores, given, {**extra, **(others or {})})


def _refuse_numerals(covariate: Covariate, column: Column) -> None:
    """One stray word would otherwise make a category of every age."""
    labels, codes = as_labels(column)
    are_numerals = np.array([is_number(fold(x)) and str(x)[-1:].isdigit() for x in labels], bool)
    if (rows := are_numerals[codes]).any():
        row = column.first(rows if rows.all() else ~rows)
        raise InputError(
            f"There are numbers as text or among text in {column.name}, which has "
            f"{quoted(labels[codes[row]])} at {column.place(row)}. Make them all numbers, or if "
            f"they are only codes, use {option('categorical', [covariate.name])}."
        )


def as_term(covariate: Covariate, column: Column) -> tuple[Predictor, list[str]]:
    """A clean column as the core takes it, and a name for each of its coefficients."""
    name = covariate.label
    if not covariate.is_categorical:
        if column.categories is None:
            return (column.name, as_floats(column.values), ()), [name]
        if all(map(is_number, column.categories)):
            return (column.name, as_floats(column.categories)[column.values], ()), [name]
        if not column.ordered:
            _refuse_numerals(covariate, column)
    labels, codes = as_labels(column)
    present = list(map(bool, rows_of_each(labels, codes)))
    # "Male" and "male" are one category. The ids 01 and 1 are two.
    keys = list(map(caseless, labels))
    spellings: dict[object, object] = {}
    for key, label in compress(zip(keys, labels, strict=True), present):
        spellings.setdefault(key, label)
    if not column.ordered and all(isinstance(key, str) for key in spellings):
        # A stray capital would otherwise change the reference category.
        spellings = {key: spellings[key] for key in sorted(spellings, key=str)}
    if len(spellings) == 1:
        raise InputError(f"Collinearity: {column.name} is the same for everybody. Leave it out.")
    places = {key: place for place, key in enumerate(spellings)}
    recoded = np.array([places.get(key, 0) for key in keys], dtype=np.uint32)[codes]
    shown = list(spellings.values())
    names = [f"{name}: {label} against {shown[0]}" for label in shown[1:]]
    return (column.name, recoded, list(map(quoted, shown))), names
