"""The ids of clusters, in one form whatever container they came in."""

from dataclasses import replace

import numpy as np

from rocval import _core
from rocval.inputs.column import Column
from rocval.inputs.containers import from_objects, places_in
from rocval.inputs.labels import tidy


def as_ids(column: Column) -> Column:
    return _by_size(_merged(column))


def _merged(column: Column) -> Column:
    """Ids that differ only by stray spaces, or by how their accents are stored, are one id."""
    given = [] if column.categories is None else column.categories.tolist()
    if all(tidy(given[at]) == given[at] for at in _core.maybe_untidy(given)):
        return column
    ids = [tidy(id_) if isinstance(id_, str) else id_ for id_ in given]
    if len(set(ids)) == len(ids):
        return column
    merged = from_objects(ids, column.name)
    return replace(column, values=merged.values[column.values], categories=merged.categories)


def _by_size(column: Column) -> Column:
    """Clusters are resampled in the order of their ids, and a CSV's "10" must follow its "9"."""
    if column.categories is None or not len(column.categories):
        return column
    try:
        order = column.categories.astype(np.float64).argsort(kind="stable")
    except (ValueError, TypeError, OverflowError):
        return column
    codes = places_in(order).astype(column.values.dtype)[column.values]
    return replace(column, values=codes, categories=column.categories[order])
