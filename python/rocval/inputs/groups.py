"""From one or more columns of labels to numbered groups, in an order that a reader expects."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from rocval import _core
from rocval.errors import InputError, listed, option
from rocval.inputs.containers import for_core
from rocval.inputs.labels import caseless, numbered

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from rocval._core.groups import Codes
    from rocval.inputs.column import Column

MOST_GROUPS = 100_000
_MOST_CODES = 1 << 20


class Grouping(NamedTuple):
    codes: Codes
    """Each row's group."""
    labels: NDArray[np.object_]
    """Each group's text. No two are alike."""
    parts: list[NDArray[np.object_]]
    """For each column, its text in each group."""


def crossed(columns: Sequence[Column]) -> Grouping:
    """A group for each combination of values that occurs, ordered by the first column first."""
    codes, texts = _coded(columns[0])
    parts = [texts]
    for number, column in enumerate(columns[1:], 2):
        own, texts = _coded(column)
        codes, pairs = _ranked(codes.astype(np.int64) * len(texts) + own, columns[:number])
        parts = [*(part[pairs // len(texts)] for part in parts), texts[pairs % len(texts)]]
    if len(parts) == 1:
        return Grouping(codes, parts[0], parts)
    labels = [", ".join(map(_in_a_list, texts)) for texts in zip(*parts, strict=True)]
    return Grouping(codes, np.array(labels, dtype=object), parts)


def _ranked(values: NDArray[Any], columns: Sequence[Column]) -> tuple[Codes, NDArray[Any]]:
    """Each row's place among the distinct values, and those values."""
    if values.dtype.kind == "i" and 0 <= values.min() <= values.max() < _MOST_CODES:
        occurs = np.bincount(values) > 0  # Several times as fast as ranking them.
        distinct = np.flatnonzero(occurs).astype(values.dtype)
        _require_few(len(distinct), columns)
        return (occurs.cumsum() - 1).astype(np.uint32)[values], distinct
    codes, n_distinct = _core.groups.ranks(for_core(values))
    _require_few(n_distinct, columns)
    distinct = np.empty(n_distinct, values.dtype)
    distinct[codes] = values
    return codes, distinct


def _require_few(n_groups: int, columns: Sequence[Column]) -> None:
    if n_groups > MOST_GROUPS:
        raise InputError(
            f"There are {n_groups:,} groups by {listed(column.name for column in columns)}, and "
            f"at most {MOST_GROUPS:,} are analysed. Band a column of measurements first; a column "
            f"of ids belongs in {option('cluster')}."
        )


def _coded(column: Column) -> tuple[Codes, NDArray[np.object_]]:
    codes, distinct = _ranked(column.values, [column])
    if column.categories is None:
        # Through NumPy's own text, a float32 is the 0.7 that it stands for.
        values = (
            [float(str(v)) for v in distinct] if distinct.dtype.kind == "f" else distinct.tolist()
        )
        return codes, _texts(values, column)
    values = column.categories[distinct].tolist()
    if not column.ordered:
        values = _as_mostly_spelt(values, np.bincount(codes, column.repeats))
    kept, places = numbered(values, keep_order=column.ordered)
    return places[codes], _texts(kept, column)


def _as_mostly_spelt(values: list[Any], sizes: NDArray[Any]) -> list[Any]:
    """Yes, yes and YES are one group, as they are one outcome and one value in a condition."""
    values = [value.strip() if isinstance(value, str) else value for value in values]
    keys = list(map(caseless, values))
    spelling: dict[Any, Any] = {}
    for place in np.argsort(-sizes, kind="stable").tolist():
        spelling.setdefault(keys[place], values[place])
    return [spelling[key] for key in keys]


def _texts(values: list[Any], column: Column) -> NDArray[np.object_]:
    """A value that reads as an earlier one does, as 1 and "1" do, is numbered."""
    names = column.value_labels or {}
    texts = [str(names.get(value, _whole(value))) for value in values]
    taken, seen = set(texts), set()
    for place, text in enumerate(texts):
        if text in seen:
            others = (f"{text} ({number})" for number in count(2))
            texts[place] = next(other for other in others if other not in taken)
            taken.add(texts[place])
        seen.add(text)
    return np.array(texts, dtype=object)


def _whole(value: object) -> object:
    """The year 2019 becomes a float in a column that has a gap."""
    return (
        int(value)
        if isinstance(value, float) and value.is_integer() and abs(value) < 1e16
        else value
    )


def _in_a_list(text: str) -> str:
    """In quotes if a comma would hide where it ends, as in a CSV."""
    return '"' + text.replace('"', '""') + '"' if "," in text or '"' in text else text
