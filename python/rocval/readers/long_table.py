"""A rating or LROC study from a table with a row for each reading."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from rocval.errors import InputError, option, quoted
from rocval.inputs import outcome
from rocval.inputs.column import Column
from rocval.inputs.labels import as_labels, fold
from rocval.readers import columns as table
from rocval.readers.columns import Columns
from rocval.readers.labels import Factor, constant, factor
from rocval.readers.parts import Flags, Readings
from rocval.readers.ratings import oriented
from rocval.statistics.counted import dropped_notes

_FOUND: dict[object, bool] = {1: True, "yes": True, 0: False, "no": False}


def from_columns(
    columns: Columns, given: Mapping[str, Any], notes: tuple[str, ...] = ()
) -> dict[str, Any]:
    """The fields of the study."""
    if "localized" in columns:
        columns = {**columns, "localized": _excused(columns, given.get("pos_label"))}
    columns, n_dropped = table.complete(columns, given)
    n_rows = len(columns["case"])
    if not n_rows:
        raise InputError("The study has no readings. Give a row for each rating of a case.")
    factors = {
        role: table.one_spelling(columns[role]) if role in columns else constant(n_rows)
        for role in ("modality", "reader", "occasion")
    }
    factors["case"] = factor(columns["case"])
    if len(factors["occasion"].labels) > 1:
        once = {**factors, "occasion": constant(n_rows)}
        if table.in_order(table.combined(once.values()))[1] is None:
            factors, notes = once, (*notes, "No reading is repeated, so occasions play no part.")
    modality, reader, occasion, case = factors.values()
    diseased = outcome.cases(columns["truth"], given.get("pos_label"))
    truth = table.truth_of(case, diseased, columns["truth"])
    key = table.combined(factors.values())
    order, repeat = table.in_order(key)
    if repeat is not None:
        raise InputError(_repeated(factors, columns, *repeat))
    ratings, scale = oriented(
        columns["rating"], given.get("direction", "higher"), given.get("levels")
    )
    localized = _localized(columns["localized"], diseased) if "localized" in columns else None
    codes = [each.codes for each in factors.values()]
    if not isinstance(order, slice):
        # Each column that is fetched in a new order misses the cache at every row.
        codes, ratings = table.separated(np.sort(key), factors.values()), ratings.take(order)
    return {
        "modalities": modality.labels,
        "readers": reader.labels,
        "cases": case.labels,
        "occasions": occasion.labels,
        "truth": truth,
        **table.groups_of(reader, columns.get("group")),
        "readings": Readings._make(
            [*codes, ratings, None if localized is None else localized[order]]
        ),
        "n_dropped": n_dropped,
        "notes": (*notes, *dropped_notes(n_dropped)),
        "_scale": scale,
    }


def _repeated(factors: dict[str, Factor], columns: Columns, one: int, other: int) -> str:
    def label(role: str) -> str:
        return quoted(factors[role].label(one))

    place = columns["rating"].place
    setting = f" under modality {label('modality')}" if "modality" in columns else ""
    remedy = f"If these are repeat readings, number them in a column named by {option('occasion')}"
    if "occasion" in columns:
        setting += f" on occasion {label('occasion')}"
        remedy = "Give each reading an occasion of its own"
    elif "modality" not in columns:
        remedy += f"; if they are modalities, name their column with {option('modality')}"
    return (
        f"Reader {label('reader')} rates case {label('case')} twice{setting}, at {place(one)} and "
        f"at {place(other)}. {remedy}."
    )


def _excused(columns: Columns, pos_label: object) -> Column:
    """A normal case has nothing to localise, so its empty cell is no missing value."""
    column, truth = columns["localized"], columns["truth"]
    empty, unknown = column.missing(), truth.missing()
    if empty is None:
        return column
    known = np.arange(len(truth)) if unknown is None else np.flatnonzero(~unknown)
    diseased = np.zeros(len(truth), bool)
    diseased[known] = outcome.cases(truth.take(known), pos_label)
    values, categories = np.where(empty, 0, column.values), column.categories
    if categories is not None:
        values[empty] = len(categories)
        categories = np.append(categories, 0)
    return replace(column, values=values, categories=categories, absent=empty & diseased)


def _localized(column: Column, diseased: Flags) -> Flags:
    rows = np.flatnonzero(diseased)
    column = column.take(rows)
    labels, codes = as_labels(column)
    meanings = np.array([_FOUND.get(fold(label), -1) for label in labels], np.int8)[codes]
    if (meanings < 0).any():
        row = int(meanings.argmin())
        raise InputError(
            f"{column.name} has {quoted(labels[codes[row]])} at {column.place(row)}. Give 1 or yes "
            "where the reader found the disease, and 0 or no elsewhere."
        )
    localized = np.zeros(len(diseased), bool)
    localized[rows] = meanings
    return localized
